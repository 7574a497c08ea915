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

# Plugins find their helper programs in a folder beside their own.
set(helpers lib/sql2sqlx/helpers)

# Ships the package python/sql2sqlx/NAME as such a helper.
function(add_python_helper name)
    file(GLOB sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/python/sql2sqlx/${name}/*.py)
    foreach(source IN LISTS sources)
        get_filename_component(file ${source} NAME)
        configure_file(${source} ${PROJECT_BINARY_DIR}/${helpers}/${name}/${file} COPYONLY)
    endforeach()
    install(FILES ${sources} DESTINATION ${helpers}/${name})
endfunction()

file(GLOB plugin_lists CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(plugin_list IN LISTS plugin_lists)
    get_filename_component(plugin_folder ${plugin_list} DIRECTORY)
    add_subdirectory(${plugin_folder})
endforeach()
