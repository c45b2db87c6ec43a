/* The state guard, which saves the host's GL state before a pass and restores it afterwards.
 *
 * Dithering, sRGB and multisampling do not affect a single-sampled integer target, and no pack
 * alignment pads its rows, so they are left alone. glGetError is never called, because the errors
 * that wait there are the host's. */
#ifndef GP_GL_GUARD_H
#define GP_GL_GUARD_H

#include "gl/binding.h"
#include "gl/draw_buffers.h"

enum { GP_GUARD_STORES = 12, GP_GUARD_RECTANGLES = 16, GP_GUARD_SWITCHES = 40 };

typedef enum gp_guard_kind {
    /* These two turn the depth and scissor tests on, and everything else that could change a pixel
     * off. The caller may change the program, the vertex array, the array and pack buffers, the
     * framebuffers, the depth function and, through the calls below, the viewport and scissor. */
    GP_SCENE_PASS,
    GP_HOST_PASS,
    /* This one keeps whatever decides the pixels of the host's draw, and turns off only what would
     * spoil their values. The caller may change the program, the draw framebuffer, the depth
     * function, the viewport and the scissor. */
    GP_RECORDED_DRAW
} gp_guard_kind;

/* The values that a pass may have to change. */
typedef struct gp_guard_values {
    GLint polygon_mode[2], clip_origin, clip_depth_mode, depth_function;
    GLdouble depth_range[2];
    GLboolean depth_mask, scissor_test;
    GLint rectangle_mode, rectangle_count;
} gp_guard_values;

/* What the host had. */
typedef struct gp_guard {
    gp_guard_kind kind;
    gp_guard_values values;
    gp_program_binding binding;
    struct {
        GLenum name;
        bool was_on, is_on;
    } switches[GP_GUARD_SWITCHES]; /* those that have been flipped */
    size_t switch_count;
    GLint stores[GP_GUARD_STORES]; /* the glPixelStore values */
    GLint vertex_array, array_buffer, pack_buffer, draw_framebuffer, read_framebuffer;
    GLfloat viewport[4];
    GLint scissor[4], rectangles[GP_GUARD_RECTANGLES][4];
    gp_draw_buffers draw_buffers;
    bool textures; /* whether the next four were saved */
    GLint active_texture, texture, sampler, unpack_buffer;
} gp_guard;

/* Saves the host's state, and sets up for drawing IDs. Fails, changing nothing, if the host is in
 * the middle of something that a draw would spoil. */
glpick_status gp_guard_enter(const gp_gl *gl, gp_guard *guard, gp_guard_kind kind,
                             glpick_error *error);
/* Sets a glEnable switch until gp_guard_leave. */
void gp_guard_switch(const gp_gl *gl, gp_guard *guard, GLenum name, bool on);
/* Also lets the caller bind and upload a 2D texture on unit 0. */
void gp_guard_textures(const gp_gl *gl, gp_guard *guard);
void gp_guard_leave(const gp_gl *gl, const gp_guard *guard);

/* These set viewport 0 alone, where there are several. Each takes x, y, width and height. */
void gp_gl_viewport(const gp_gl *gl, const GLfloat rectangle[4]);
void gp_gl_scissor(const gp_gl *gl, const GLint rectangle[4]);
/* Takes the front's and the back's, as GL_POLYGON_MODE gives them. */
void gp_gl_polygon_mode(const gp_gl *gl, const GLint modes[2]);

#endif
