file(GLOB kit_sources CONFIGURE_DEPENDS kit/*.c)
add_library(sql2sqlx_kit STATIC ${kit_sources})
add_library(sql2sqlx::kit ALIAS sql2sqlx_kit)
target_include_directories(sql2sqlx_kit PUBLIC
    $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>
    $<INSTALL_INTERFACE:include>)
set_target_properties(sql2sqlx_kit PROPERTIES OUTPUT_NAME sql2sqlx-kit EXPORT_NAME kit)

include(cmake/sql2sqlx-plugin.cmake)
