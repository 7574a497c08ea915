pkg_check_modules(PCRE2 REQUIRED IMPORTED_TARGET libpcre2-8>=10.35)

add_builtin_plugin(templates)
target_link_libraries(templates PRIVATE PkgConfig::PCRE2)
