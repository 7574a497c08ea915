file(GLOB kit_sources CONFIGURE_DEPENDS kit/*.c)
pkg_check_modules(kit_libraries REQUIRED libpcre2-8>=10.35 yaml-0.1)

function(add_kit name)
    add_library(${name} STATIC ${kit_sources})
    target_include_directories(${name} PUBLIC
        $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>
        $<INSTALL_INTERFACE:include>)
    # Only a plugin that uses patterns.h links PCRE2, and only one that uses yaml.h libyaml.
    target_include_directories(${name} PRIVATE ${kit_libraries_INCLUDE_DIRS})
endfunction()

# The kit that is installed holds machine code, so that any compiler can link it.
add_kit(sql2sqlx_kit)
set_target_properties(sql2sqlx_kit PROPERTIES
    OUTPUT_NAME sql2sqlx-kit EXPORT_NAME kit INTERPROCEDURAL_OPTIMIZATION_RELEASE OFF)

# A release links a second build of it, whose small functions can be inlined into their callers.
if(CMAKE_BUILD_TYPE STREQUAL Release AND CMAKE_INTERPROCEDURAL_OPTIMIZATION_RELEASE)
    add_kit(sql2sqlx_inlined_kit)
    add_library(sql2sqlx::kit ALIAS sql2sqlx_inlined_kit)
else()
    add_library(sql2sqlx::kit ALIAS sql2sqlx_kit)
endif()

include(cmake/sql2sqlx-plugin.cmake)
