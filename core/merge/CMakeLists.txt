pkg_check_modules(merge_libraries REQUIRED IMPORTED_TARGET libgit2)
add_library(sql2sqlx_merge MODULE merge.c)
target_include_directories(sql2sqlx_merge PRIVATE ${PROJECT_SOURCE_DIR}/sdk/include)
target_link_libraries(sql2sqlx_merge PRIVATE PkgConfig::merge_libraries)
set_target_properties(sql2sqlx_merge PROPERTIES
    PREFIX "" OUTPUT_NAME merge LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/sql2sqlx)
install(TARGETS sql2sqlx_merge LIBRARY DESTINATION lib/sql2sqlx)
