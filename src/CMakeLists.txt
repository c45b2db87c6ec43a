# Each library gets its own private copy of these.
glpick_add_objects(glpick_base base/error.c base/memory.c)

glpick_add_objects(glpick_core version.c)
glpick_add_library(glpick glpick OBJECTS glpick_core glpick_base LINK m)
