pkg_check_modules(CMOCKA REQUIRED IMPORTED_TARGET cmocka)

# Each unit/test_<topic>.c is a cmocka program that links the kit. When it needs more, a file
# unit/test_<topic>.cmake beside it adds that to the target test_<topic>.
file(GLOB unit_tests CONFIGURE_DEPENDS unit/test_*.c)
foreach(source IN LISTS unit_tests)
    get_filename_component(name ${source} NAME_WE)
    add_executable(${name} ${source})
    target_link_libraries(${name} PRIVATE sql2sqlx::kit PkgConfig::CMOCKA)
    set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
    include(${CMAKE_CURRENT_SOURCE_DIR}/unit/${name}.cmake OPTIONAL)
    add_test(NAME ${name} COMMAND ${name})
endforeach()

# Each plugins/<name>.c becomes a library, which pytest finds with built_plugin("<name>").
file(GLOB test_plugins CONFIGURE_DEPENDS plugins/*.c)
foreach(source IN LISTS test_plugins)
    get_filename_component(name ${source} NAME_WE)
    sql2sqlx_add_plugin(test_plugin_${name} ${source})
    set_target_properties(test_plugin_${name} PROPERTIES
        OUTPUT_NAME ${name} LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/plugins)
endforeach()

add_subdirectory(fuzz)
