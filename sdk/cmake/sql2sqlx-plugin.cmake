# sql2sqlx_add_plugin(NAME SOURCE...) builds NAME.so, which a pipeline file can load.
function(sql2sqlx_add_plugin name)
    add_library(${name} MODULE ${ARGN})
    target_link_libraries(${name} PRIVATE sql2sqlx::kit)
    set_target_properties(${name} PROPERTIES PREFIX "" C_VISIBILITY_PRESET hidden)
    # A plugin imports nothing from the host, so a missing symbol is an error now and not at load.
    # Sanitizers leave their own symbols for the program to supply.
    if(NOT CMAKE_C_FLAGS MATCHES "-fsanitize")
        target_link_options(${name} PRIVATE LINKER:--no-undefined)
    endif()
endfunction()
