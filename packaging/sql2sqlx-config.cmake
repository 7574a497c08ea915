# find_package(sql2sqlx) gives:
#   sql2sqlx_add_plugin(NAME SOURCE...)   builds a plugin
#   sql2sqlx::sql2sqlx                    the library, for a program that embeds it
include(${CMAKE_CURRENT_LIST_DIR}/sql2sqlx-targets.cmake)
include(${CMAKE_CURRENT_LIST_DIR}/sql2sqlx-plugin.cmake)
