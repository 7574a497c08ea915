# embed_page(TARGET NAME FOLDER [LIBRARY]) builds the web page in FOLDER into TARGET, as the arrays
# that join-page.cmake describes. The scripts and styles beside this file are what pages share.
function(embed_page target name folder)
    set(shared ${CMAKE_CURRENT_FUNCTION_LIST_DIR})
    file(GLOB parts CONFIGURE_DEPENDS ${shared}/*)
    if(folder)
        file(GLOB own_parts CONFIGURE_DEPENDS ${folder}/*.js ${folder}/*.css ${folder}/*.html)
    endif()
    add_custom_command(OUTPUT ${name}.c
        COMMAND ${CMAKE_COMMAND} -DNAME=${name} -DFOLDER=${folder} -DLIBRARY=${ARGN}
            -DOUTPUT=${name}.c -P ${shared}/join-page.cmake
        DEPENDS ${parts} ${own_parts} ${ARGN}
        COMMENT "Embedding ${name}"
        VERBATIM)
    target_sources(${target} PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/${name}.c)
endfunction()
