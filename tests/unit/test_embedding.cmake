find_package(Threads REQUIRED)
target_link_libraries(test_embedding PRIVATE sql2sqlx Threads::Threads)
