target_sources(test_vector_loops PRIVATE
    ${PROJECT_SOURCE_DIR}/core/base/utf8.c
    ${PROJECT_SOURCE_DIR}/plugins/emit-sqlx/sqlx/hazards.c)
target_include_directories(test_vector_loops PRIVATE
    ${PROJECT_SOURCE_DIR}/core ${PROJECT_SOURCE_DIR}/plugins/emit-sqlx)
