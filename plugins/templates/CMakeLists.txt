find_package(Threads REQUIRED)
pkg_check_modules(templates_libraries REQUIRED IMPORTED_TARGET libpcre2-8>=10.35 jansson>=2.14)

add_builtin_plugin(templates)
target_link_libraries(templates PRIVATE PkgConfig::templates_libraries Threads::Threads ${CMAKE_DL_LIBS})

add_python_helper(jinja_helper)

find_program(GO_PROGRAM go)
if(GO_PROGRAM)
    set(go_helper ${PROJECT_BINARY_DIR}/${helpers}/go_helper)
    file(GLOB go_sources CONFIGURE_DEPENDS engines/go/*)
    add_custom_command(OUTPUT ${go_helper}
        COMMAND ${CMAKE_COMMAND} -E env CGO_ENABLED=0 GOTOOLCHAIN=local GOWORK=off
            ${GO_PROGRAM} build -trimpath -buildvcs=false -ldflags=-s -o ${go_helper} .
        DEPENDS ${go_sources}
        WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}/engines/go)
    add_custom_target(go_helper ALL DEPENDS ${go_helper})
    install(PROGRAMS ${go_helper} DESTINATION ${helpers})
else()
    message(WARNING "Go is not installed, so this build cannot render the logic of Go templates.")
endif()
