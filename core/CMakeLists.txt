find_package(Threads REQUIRED)
pkg_check_modules(core_libraries REQUIRED IMPORTED_TARGET yaml-0.1 jansson)
find_library(CSV_LIBRARY csv REQUIRED)

file(GLOB library_sources CONFIGURE_DEPENDS base/*.c config/*.c output/*.c report/*.c run/*.c
    report/review/*.c source/*.c)
add_library(sql2sqlx SHARED ${library_sources})
target_include_directories(sql2sqlx
    PRIVATE ${CMAKE_CURRENT_SOURCE_DIR}
    INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/sdk/include> $<INSTALL_INTERFACE:include>)
target_link_libraries(sql2sqlx PRIVATE
    sql2sqlx::kit PkgConfig::core_libraries ${CSV_LIBRARY} Threads::Threads ${CMAKE_DL_LIBS})
sql2sqlx_version_symbols(sql2sqlx ${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
set_target_properties(sql2sqlx PROPERTIES VERSION 1.1.0 SOVERSION 1)

include(${PROJECT_SOURCE_DIR}/sdk/web/embed-page.cmake)
embed_page(sql2sqlx review_page ${CMAKE_CURRENT_SOURCE_DIR}/report/review/page)

add_subdirectory(merge)

# The command sees the SDK and its own folder only.
file(GLOB command_sources CONFIGURE_DEPENDS cli/*.c)
add_executable(sql2sqlx_command ${command_sources})
target_link_libraries(sql2sqlx_command PRIVATE sql2sqlx sql2sqlx::kit)
set_target_properties(sql2sqlx_command PROPERTIES OUTPUT_NAME sql2sqlx)
sql2sqlx_find_libraries_in(sql2sqlx_command ../lib)

file(GLOB pipelines CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/config/*.yaml)
foreach(pipeline IN LISTS pipelines)
    get_filename_component(name ${pipeline} NAME)
    configure_file(${pipeline} ${PROJECT_BINARY_DIR}/${SQL2SQLX_PIPELINE_FOLDER}/${name} COPYONLY)
endforeach()
