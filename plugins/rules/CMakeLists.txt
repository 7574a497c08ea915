pkg_check_modules(PCRE2 REQUIRED IMPORTED_TARGET libpcre2-8>=10.35)
pkg_check_modules(FFI REQUIRED IMPORTED_TARGET libffi)

add_builtin_plugin(rules)
target_link_libraries(rules PRIVATE PkgConfig::PCRE2 PkgConfig::FFI ${CMAKE_DL_LIBS})
