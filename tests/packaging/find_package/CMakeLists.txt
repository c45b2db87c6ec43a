cmake_minimum_required(VERSION 3.20)
project(consumer C)

find_package(glpick 1.0 REQUIRED COMPONENTS formats headless)

# OWN is a folder with this program's own glad and stb.
add_library(own OBJECT ${OWN}/src/gl.c ${OWN}/stb.c)
target_include_directories(own PUBLIC ${OWN}/include)
target_link_libraries(own PUBLIC m)

add_executable(with_shared ../own_glad_and_stb.c)
target_link_libraries(with_shared PRIVATE own glpick::formats glpick::headless)
add_executable(with_static ../own_glad_and_stb.c)
target_link_libraries(with_static PRIVATE own glpick::formats_static glpick::headless_static)
