pkg_check_modules(EMIT_SQLX REQUIRED IMPORTED_TARGET yaml-0.1 jansson libmd)
add_builtin_plugin(emit-sqlx)
target_link_libraries(emit-sqlx PRIVATE PkgConfig::EMIT_SQLX)
