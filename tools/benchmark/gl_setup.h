/* What the benchmark's hand-written GL passes set up alike. */
#ifndef BENCH_GL_SETUP_H
#define BENCH_GL_SETUP_H

#include "bench.h"

#include <glad/gl.h>

GLuint link_program(const char *vertex, const char *fragment);
/* Makes and binds one of the view's size, with a depth buffer. */
GLuint make_framebuffer(GLenum format);

#endif
