cmake_minimum_required(VERSION 3.20)
project(joins LANGUAGES C)

find_package(sql2sqlx REQUIRED)
sql2sqlx_add_plugin(joins joins.c)
