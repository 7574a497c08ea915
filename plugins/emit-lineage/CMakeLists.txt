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

if(SQL2SQLX_VIEWER)
    find_viewer_packages()
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${viewer}/package-lock.json)
endif()
file(GLOB viewer_files CONFIGURE_DEPENDS
    ${viewer}/*.js ${viewer}/*.json ${viewer}/*.css ${viewer}/*.html)
add_custom_command(OUTPUT page.c
    COMMAND ${CMAKE_COMMAND} -DVIEWER=${viewer} -DPACKAGES=${packages} -DOUTPUT=page.c
        -P ${CMAKE_CURRENT_SOURCE_DIR}/embed-viewer.cmake
    DEPENDS embed-viewer.cmake ${viewer_files}
    COMMENT "Embedding the lineage viewer"
    VERBATIM)
target_sources(emit-lineage PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/page.c)
