/* An antialiased offscreen render target. It is multisampled if the driver can do that, and
 * supersampled if not. */
#ifndef APP_RENDER_CANVAS_H
#define APP_RENDER_CANVAS_H

#include "render/gpu.h"

/* A zeroed canvas has no storage. */
typedef struct canvas {
    int width, height;
    int pixel_scale; /* the supersampling factor along each side, or 1 */
    GLuint drawing, drawing_buffers[2];
    GLuint resolved, resolved_color, resolved_depth; /* a framebuffer and its two textures */
    GLuint color_only; /* a framebuffer of `resolved_color`, for a pass that reads the depths */
} canvas;

/* The longest side that a canvas can have at its best quality. */
int canvas_max_side(const GladGLContext *gl);
/* Does nothing if it has that size already. */
bool canvas_resize(canvas *target, const GladGLContext *gl, int width, int height,
                   glpick_error *error);
void canvas_release(canvas *target, const GladGLContext *gl);

/* Binds it for drawing, and sets the viewport. Without antialiasing, that is `resolved` itself, and
 * there is nothing to finish. */
void canvas_begin(const canvas *target, const GladGLContext *gl, bool antialiased);
/* Resolves what was drawn into `resolved`. */
void canvas_finish(const canvas *target, const GladGLContext *gl);

/* Reads a part of the bound read framebuffer, given as for glReadPixels. It writes RGBA, top row
 * first, into rows `row_pixels` apart. */
void framebuffer_read(const GladGLContext *gl, int x, int y, int width, int height,
                      size_t row_pixels, uint8_t *rgba);

#endif
