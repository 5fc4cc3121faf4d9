cmake_minimum_required(VERSION 3.16)
project(program C CXX)

add_library(kernel STATIC kernel.c)
add_executable(program main.cpp)
target_link_libraries(program kernel)
