# The script `run` builds these outside the tree. Here they get the project's warnings and lint.
add_library(test_consumers OBJECT ray_pick.c loads_a_file.c own_glad_and_stb.c)
target_link_libraries(test_consumers PRIVATE glpick::glpick example_glad glpick_stb)
glpick_warnings(test_consumers)
