/* The apps' own GL function table, and what they all do with it. */
#ifndef APP_RENDER_GPU_H
#define APP_RENDER_GPU_H

#include "common/failure.h"

#include <glad/gl.h>
#include <glpick/pick.h>
#include <stdlib.h>

/* Sources without a #version line. `geometry` may be NULL. */
typedef struct shader_sources {
    const unsigned char *vertex, *geometry, *fragment;
} shader_sources;

/* Fails unless the current context is OpenGL 3.3 or later. */
bool gpu_load(GladGLContext *gl, glpick_gl_loader loader, glpick_error *error);
/* `defines` goes before each source. Returns 0 on failure. */
GLuint gpu_link(const GladGLContext *gl, const shader_sources *sources, const char *defines,
                glpick_error *error);
/* Reports a pending GL error as one that happened while `doing` something. */
bool gpu_check(const GladGLContext *gl, const char *doing, glpick_error *error);

/* A new buffer, left bound to GL_ARRAY_BUFFER. `data` may be NULL. */
GLuint gpu_buffer(const GladGLContext *gl, const void *data, size_t size);
/* A new texture without storage, left bound. */
GLuint gpu_texture(const GladGLContext *gl, GLint min_filter, GLint mag_filter);
/* Points an attribute into the bound buffer. Integer types are normalised. */
void gpu_attribute(const GladGLContext *gl, GLuint location, GLint size, GLenum type, size_t stride,
                   size_t offset);
/* A place in a bound buffer, as GL wants it. */
const void *gpu_offset(size_t bytes);
/* Blends by source alpha, and keeps the target opaque. */
void gpu_blend(const GladGLContext *gl, bool on);

#endif
