target_sources(test_arena PRIVATE ${PROJECT_SOURCE_DIR}/core/base/arena.c)
target_include_directories(test_arena PRIVATE ${PROJECT_SOURCE_DIR}/core)
