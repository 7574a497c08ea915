pkg_check_modules(EMIT_DBT REQUIRED IMPORTED_TARGET yaml-0.1)
add_builtin_plugin(emit-dbt)
target_link_libraries(emit-dbt PRIVATE PkgConfig::EMIT_DBT)
