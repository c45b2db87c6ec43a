cmake_minimum_required(VERSION 3.20)
project(consumer C)

include(FetchContent)
FetchContent_Declare(glpick GIT_REPOSITORY ${REPOSITORY} GIT_TAG tested)
FetchContent_MakeAvailable(glpick)

add_executable(ray_pick ../ray_pick.c)
target_link_libraries(ray_pick PRIVATE glpick::glpick_static)

if(TARGET glpick::formats_static)
  add_executable(loads_a_file ../loads_a_file.c)
  target_link_libraries(loads_a_file PRIVATE glpick::formats_static)
endif()
