add_builtin_plugin(emit-lineage)

pkg_check_modules(JANSSON REQUIRED IMPORTED_TARGET jansson)
target_link_libraries(emit-lineage PRIVATE PkgConfig::JANSSON)

option(SQL2SQLX_VIEWER "Build the html lineage format, whose layout library comes from npm" ON)
set(viewer ${CMAKE_CURRENT_SOURCE_DIR}/viewer)
set(layout_file @dagrejs/dagre/dist/dagre.min.js)

# Sets `packages` to a node_modules folder: the one beside the sources, which is how to build with
# no network, or else one that npm fills in the build folder. A new lock file gets a new folder.
function(find_viewer_packages)
    file(SHA1 ${viewer}/package-lock.json lock)
    set(home ${CMAKE_CURRENT_BINARY_DIR}/npm-${lock})
    find_program(NPM npm)
    if(EXISTS ${viewer}/node_modules/${layout_file})
        set(home ${viewer})
    elseif(NPM AND NOT EXISTS ${home}/node_modules/${layout_file})
        file(COPY ${viewer}/package.json ${viewer}/package-lock.json DESTINATION ${home})
        execute_process(
            COMMAND ${NPM} ci --silent --ignore-scripts --no-audit --no-fund --prefer-offline
                --fetch-retries=0
            WORKING_DIRECTORY ${home} TIMEOUT 60)
    endif()
    if(EXISTS ${home}/node_modules/${layout_file})
        set(packages ${home}/node_modules PARENT_SCOPE)
    else()
        message(WARNING "The html lineage format is left out: `npm ci` is not there, or failed.")
    endif()
endfunction()

# Joins the layout library and its licences into one script.
function(write_layout_script path)
    file(READ ${packages}/@dagrejs/dagre/LICENSE dagre_licence)
    file(READ ${packages}/@dagrejs/graphlib/LICENSE graphlib_licence)
    file(READ ${packages}/${layout_file} library)
    string(REGEX REPLACE "//# sourceMappingURL=[^\n]*" "" library "${library}")
    file(CONFIGURE OUTPUT ${path} @ONLY CONTENT
        "/* dagre\n\n@dagre_licence@\ngraphlib\n\n@graphlib_licence@*/\n@library@")
endfunction()

if(SQL2SQLX_VIEWER)
    find_viewer_packages()
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${viewer}/package-lock.json)
endif()
include(${PROJECT_SOURCE_DIR}/sdk/web/embed-page.cmake)
if(packages)
    write_layout_script(${CMAKE_CURRENT_BINARY_DIR}/layout.js)
    embed_page(emit-lineage viewer_page ${viewer} ${CMAKE_CURRENT_BINARY_DIR}/layout.js)
else()
    embed_page(emit-lineage viewer_page "")
endif()
