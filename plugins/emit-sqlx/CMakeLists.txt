pkg_check_modules(EMIT_SQLX REQUIRED IMPORTED_TARGET yaml-0.1 jansson libmd)
add_builtin_plugin(emit-sqlx)
target_link_libraries(emit-sqlx PRIVATE PkgConfig::EMIT_SQLX)

# --verify runs this script with Node. It lies in the plugin, so an install has nothing to find.
set(script ${CMAKE_CURRENT_SOURCE_DIR}/verify/compile.cjs)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${script})
file(READ ${script} bytes HEX)
string(REGEX REPLACE "(..)" "0x\\1," bytes "${bytes}")
file(CONFIGURE OUTPUT script.c CONTENT
    "#include \"verify/script.h\"\nconst unsigned char compile_script[] = {${bytes}0};\n")
target_sources(emit-sqlx PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/script.c)
