add_builtin_plugin(emit-lineage)

pkg_check_modules(JANSSON REQUIRED IMPORTED_TARGET jansson)
target_link_libraries(emit-lineage PRIVATE PkgConfig::JANSSON)

# The viewer goes into the plugin as one page. Globbing makes the next build notice `npm ci`.
set(viewer ${CMAKE_CURRENT_SOURCE_DIR}/viewer)
file(GLOB viewer_files CONFIGURE_DEPENDS ${viewer}/*.js ${viewer}/*.css ${viewer}/*.html)
file(GLOB layout_library CONFIGURE_DEPENDS ${viewer}/node_modules/@dagrejs/dagre/dist/dagre.min.js)
if(NOT layout_library)
    message(STATUS "The html lineage format is left out: run `npm ci` in ${viewer}")
endif()
add_custom_command(OUTPUT page.c
    COMMAND ${CMAKE_COMMAND} -DVIEWER=${viewer} -DLAYOUT_LIBRARY=${layout_library} -DOUTPUT=page.c
        -P ${CMAKE_CURRENT_SOURCE_DIR}/embed-viewer.cmake
    DEPENDS embed-viewer.cmake ${viewer_files} ${layout_library}
    COMMENT "Embedding the lineage viewer"
    VERBATIM)
target_sources(emit-lineage PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/page.c)
