# What `cmake --install` and CPack put where. Every path inside an install is relative, so it can
# be moved.

install(TARGETS sql2sqlx_command RUNTIME DESTINATION bin)
install(TARGETS sql2sqlx sql2sqlx_kit EXPORT sql2sqlx LIBRARY DESTINATION lib ARCHIVE DESTINATION lib)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/sdk/include/ DESTINATION include)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/config/ DESTINATION ${SQL2SQLX_PIPELINE_FOLDER})
install(DIRECTORY ${PROJECT_SOURCE_DIR}/docs ${PROJECT_SOURCE_DIR}/examples
    DESTINATION share/doc/sql2sqlx)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/sdk/examples DESTINATION share/doc/sql2sqlx/sdk
    PATTERN __pycache__ EXCLUDE)
install(FILES ${PROJECT_SOURCE_DIR}/README.md DESTINATION share/doc/sql2sqlx OPTIONAL)
install(FILES ${PROJECT_SOURCE_DIR}/LICENSE DESTINATION share/doc/sql2sqlx RENAME copyright)

include(CMakePackageConfigHelpers)
write_basic_package_version_file(sql2sqlx-config-version.cmake COMPATIBILITY AnyNewerVersion)
install(EXPORT sql2sqlx NAMESPACE sql2sqlx:: FILE sql2sqlx-targets.cmake
    DESTINATION lib/cmake/sql2sqlx)
install(FILES
    sql2sqlx-config.cmake
    ${CMAKE_CURRENT_BINARY_DIR}/sql2sqlx-config-version.cmake
    ${PROJECT_SOURCE_DIR}/sdk/cmake/sql2sqlx-platform.cmake
    ${PROJECT_SOURCE_DIR}/sdk/cmake/sql2sqlx-plugin.cmake
    DESTINATION lib/cmake/sql2sqlx)

foreach(module sql2sqlx sql2sqlx-plugin)
    configure_file(${module}.pc.in ${module}.pc @ONLY)
    install(FILES ${CMAKE_CURRENT_BINARY_DIR}/${module}.pc DESTINATION lib/pkgconfig)
endforeach()

# The program prints its own man page and completion, from the option rows of its plugins.
function(install_generated what path)
    set(command $<TARGET_FILE:sql2sqlx_command>)
    install(CODE "
        set(path \"\${CMAKE_INSTALL_PREFIX}/${path}\")
        message(STATUS \"Generating: \$ENV{DESTDIR}\${path}\")
        execute_process(COMMAND \"${command}\" --generate ${what}
            OUTPUT_VARIABLE text COMMAND_ERROR_IS_FATAL ANY)
        file(WRITE \"\$ENV{DESTDIR}\${path}\" \"\${text}\")
        list(APPEND CMAKE_INSTALL_MANIFEST_FILES \"\${path}\")")
endfunction()
install_generated(man share/man/man1/sql2sqlx.1)
install_generated(bash share/bash-completion/completions/sql2sqlx)
install_generated(zsh share/zsh/vendor-completions/_sql2sqlx)

set(CPACK_GENERATOR DEB TGZ)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_VENDOR "The sql2sqlx project")
set(CPACK_PACKAGE_CONTACT "The sql2sqlx project")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "Turn BigQuery SQL into a Dataform project")
set(CPACK_PACKAGE_DESCRIPTION
    "It converts what is provably safe, verifies the result, and maps its lineage.")
set(CPACK_PACKAGE_FILE_NAME sql2sqlx-${PROJECT_VERSION}-linux-${CMAKE_SYSTEM_PROCESSOR})
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION database)
set(CPACK_DEBIAN_PACKAGE_DEPENDS "python3 (>= 3.10), python3-jinja2")
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS_POLICY ">=")
include(CPack)
