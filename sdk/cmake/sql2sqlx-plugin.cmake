include(${CMAKE_CURRENT_LIST_DIR}/sql2sqlx-platform.cmake)

# sql2sqlx_add_plugin(NAME SOURCE...) builds NAME.so, which a pipeline file can load.
function(sql2sqlx_add_plugin name)
    add_library(${name} MODULE ${ARGN})
    target_link_libraries(${name} PRIVATE sql2sqlx::kit)
    set_target_properties(${name} PROPERTIES PREFIX "" C_VISIBILITY_PRESET hidden)
    sql2sqlx_forbid_undefined_symbols(${name})
endfunction()
