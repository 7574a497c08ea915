add_builtin_plugin(sources)
target_link_libraries(sources PRIVATE ${CMAKE_DL_LIBS})
add_python_helper(airflow_helper)
