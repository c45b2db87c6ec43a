# Only the headers are needed to build: both libraries are opened at run time.
glpick_require(egl HEADER EGL/egl.h PACKAGE libegl-dev)
glpick_require(osmesa HEADER GL/osmesa.h PACKAGE libosmesa6-dev)

glpick_add_objects(glpick_headless_objects headless.c library.c egl.c osmesa.c)
target_link_libraries(glpick_headless_objects PRIVATE glpick_dep::egl glpick_dep::osmesa)
glpick_add_library(glpick_headless headless OBJECTS glpick_headless_objects glpick_base USES glpick
                   LINK ${CMAKE_DL_LIBS})
