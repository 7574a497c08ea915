file(GLOB kit_sources CONFIGURE_DEPENDS kit/*.c)
add_library(sql2sqlx_kit STATIC ${kit_sources})
add_library(sql2sqlx::kit ALIAS sql2sqlx_kit)
target_include_directories(sql2sqlx_kit PUBLIC
    $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>
    $<INSTALL_INTERFACE:include>)
# Only a plugin that uses patterns.h links PCRE2.
pkg_check_modules(PCRE2 REQUIRED libpcre2-8>=10.35)
target_include_directories(sql2sqlx_kit PRIVATE ${PCRE2_INCLUDE_DIRS})
set_target_properties(sql2sqlx_kit PROPERTIES OUTPUT_NAME sql2sqlx-kit EXPORT_NAME kit)

include(cmake/sql2sqlx-plugin.cmake)
