cmake_minimum_required(VERSION 3.20)
project(sql2sqlx VERSION 0.1.0 LANGUAGES C)

if(NOT CMAKE_BUILD_TYPE)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
option(SQL2SQLX_WERROR "Treat compiler warnings as errors" OFF)
option(SQL2SQLX_PORTABLE "Use the portable forms of what only Linux has, to test them" OFF)
option(SQL2SQLX_TESTS "Build the unit tests, which need cmocka" OFF)

set(CMAKE_C_STANDARD 11)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
add_compile_definitions(_GNU_SOURCE SQL2SQLX_VERSION="${PROJECT_VERSION}")
if(SQL2SQLX_PORTABLE)
    add_compile_definitions(SQL2SQLX_PORTABLE)
endif()
add_compile_options(-Wall -Wextra -Wpedantic -Wshadow -Wstrict-prototypes -Wmissing-prototypes
    $<$<BOOL:${SQL2SQLX_WERROR}>:-Werror>)

# The build tree has the layout of an install, so the program runs in place.
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
set(SQL2SQLX_PLUGIN_FOLDER lib/sql2sqlx/plugins)
set(SQL2SQLX_PIPELINE_FOLDER lib/sql2sqlx/pipelines)

find_package(PkgConfig REQUIRED)

# Parsers and writers are many small functions in several files. Inlining them across files, and more
# freely than GCC would, spares one instruction in twenty.
include(CheckIPOSupported)
check_ipo_supported(RESULT CMAKE_INTERPROCEDURAL_OPTIMIZATION_RELEASE)
if(CMAKE_C_COMPILER_ID STREQUAL GNU AND CMAKE_BUILD_TYPE STREQUAL Release)
    add_compile_options(-fno-plt --param=max-inline-insns-auto=100 --param=inline-unit-growth=100)
endif()

add_subdirectory(sdk)
add_subdirectory(core)
add_subdirectory(plugins)
add_subdirectory(packaging)

if(SQL2SQLX_TESTS)
    enable_testing()
    add_subdirectory(tests)
endif()
