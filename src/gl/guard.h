/* The state guard, which saves the host's GL state before a pass and restores it afterwards.
 *
 * Dithering, sRGB, multisampling and stencil state do not affect a single-sampled integer target
 * with no stencil buffer, and no pack alignment pads its rows, so they are left alone. glGetError
 * is never called, because the errors that wait there are the host's. */
#ifndef GP_GL_GUARD_H
#define GP_GL_GUARD_H

#include "gl/draw_buffers.h"

enum { GP_GUARD_STORES = 12, GP_GUARD_RECTANGLES = 16 };

typedef struct gp_guard {
    uint32_t switches;             /* a bit for each glEnable switch that was flipped */
    GLint stores[GP_GUARD_STORES]; /* the glPixelStore values */
    GLint program, vertex_array, array_buffer, pack_buffer, draw_framebuffer, read_framebuffer;
    GLfloat viewport[4];
    GLint scissor[4], polygon_mode[2], clip_origin, clip_depth_mode, depth_function;
    GLdouble depth_range[2];
    GLboolean depth_mask, scissor_test;
    GLint rectangle_mode, rectangle_count, rectangles[GP_GUARD_RECTANGLES][4];
    gp_draw_buffers draw_buffers;
    bool textures; /* whether the next four were saved */
    GLint active_texture, texture, sampler, unpack_buffer;
} gp_guard;

/* Saves the host's state, and sets up for drawing IDs into `targets` colour buffers: depth and
 * scissor tests on, everything else that could change a pixel off. Between this and gp_guard_leave,
 * the caller may change the program, the vertex array, the array and pack buffers, the
 * framebuffers, the depth function and, through the calls below, the viewport and scissor. Fails,
 * changing nothing, if the host is in the middle of something that a draw would spoil. */
glpick_status gp_guard_enter(const gp_gl *gl, gp_guard *guard, GLuint targets, glpick_error *error);
/* Also lets the caller bind and upload a 2D texture on unit 0. */
void gp_guard_textures(const gp_gl *gl, gp_guard *guard);
void gp_guard_leave(const gp_gl *gl, const gp_guard *guard);

/* These set viewport 0 alone, where there are several. Each takes x, y, width and height. */
void gp_gl_viewport(const gp_gl *gl, const GLfloat rectangle[4]);
void gp_gl_scissor(const gp_gl *gl, const GLint rectangle[4]);

#endif
