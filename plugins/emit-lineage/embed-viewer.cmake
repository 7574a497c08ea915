# Joins the files in VIEWER and the layout library in PACKAGES into one page, and writes it to
# OUTPUT as the two C arrays of formats/page.h.
cmake_minimum_required(VERSION 3.20)

function(append_array name text)
    string(HEX "${text}" bytes)
    string(REGEX REPLACE "(..)" "0x\\1," bytes "${bytes}")
    file(APPEND ${OUTPUT} "const unsigned char ${name}[] = {${bytes}0};\n")
endfunction()

if(PACKAGES)
    file(READ ${VIEWER}/page.css PAGE_STYLE)
    file(READ ${VIEWER}/graph.css GRAPH_STYLE)
    file(READ ${PACKAGES}/@dagrejs/dagre/LICENSE DAGRE_LICENCE)
    file(READ ${PACKAGES}/@dagrejs/graphlib/LICENSE GRAPHLIB_LICENCE)
    file(READ ${PACKAGES}/@dagrejs/dagre/dist/dagre.min.js DAGRE)
    string(REGEX REPLACE "//# sourceMappingURL=[^\n]*" "" DAGRE "${DAGRE}")
    # The modules become one, each after those that it imports.
    foreach(module dom estate scenes canvas panel search main)
        file(READ ${VIEWER}/${module}.js source)
        string(REGEX REPLACE "\nimport [^;]*;" "" source "${source}")
        string(APPEND SCRIPT "${source}")
    endforeach()

    file(READ ${VIEWER}/page.html page)
    string(FIND "${page}" "@DATA@" data_start)
    math(EXPR data_end "${data_start} + 6")
    string(SUBSTRING "${page}" 0 ${data_start} head)
    string(SUBSTRING "${page}" ${data_end} -1 tail)
    string(CONFIGURE "${head}" head @ONLY)
    string(CONFIGURE "${tail}" tail @ONLY)
endif()

file(WRITE ${OUTPUT} "#include \"formats/page.h\"\n")
append_array(page_head "${head}")
append_array(page_tail "${tail}")
