# Builds every source under the calling folder into a plugin that ships with the program. It is
# made like anyone else's: it sees the SDK and its own folder, and nothing else.
function(add_builtin_plugin name)
    file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
    file(GLOB_RECURSE headers CONFIGURE_DEPENDS *.h)
    foreach(source IN LISTS sources headers)
        file(STRINGS ${source} escapes REGEX "^#include [\"<](\\.\\.)?/")
        if(escapes)
            message(FATAL_ERROR "${source} reaches outside its plugin: ${escapes}")
        endif()
    endforeach()
    sql2sqlx_add_plugin(${name} ${sources})
    target_include_directories(${name} PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
    set_target_properties(${name} PROPERTIES
        LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/${SQL2SQLX_PLUGIN_FOLDER})
    install(TARGETS ${name} LIBRARY DESTINATION ${SQL2SQLX_PLUGIN_FOLDER})
endfunction()

file(GLOB plugin_lists CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(plugin_list IN LISTS plugin_lists)
    get_filename_component(plugin_folder ${plugin_list} DIRECTORY)
    add_subdirectory(${plugin_folder})
endforeach()
