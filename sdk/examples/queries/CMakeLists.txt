cmake_minimum_required(VERSION 3.20)
project(queries LANGUAGES C)

find_package(sql2sqlx REQUIRED)
sql2sqlx_add_plugin(queries queries.c)
