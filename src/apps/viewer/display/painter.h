/* Antialiased boxes, lines, circles and text, in few draws. Pixels count from the top left. */
#ifndef APP_VIEWER_PAINTER_H
#define APP_VIEWER_PAINTER_H

#include "viewer/display/font.h"
#include "viewer/model/rectangle.h"

#define BATCH_QUADS 1024

typedef struct ink {
    float red, green, blue, alpha;
} ink;

typedef struct quad_vertex {
    float pixel[2], local[2];
    float box[4]; /* the rounded box that viewer_overlay.frag describes */
    ink color;
} quad_vertex;

typedef struct painter {
    const GladGLContext *gl;
    glyph_atlas atlas;
    GLuint program, array, buffer;
    size_t count;
    quad_vertex vertices[6 * BATCH_QUADS];
} painter;

/* The painter must be zeroed. After a failure there is nothing to release. */
bool painter_start(painter *paint, const GladGLContext *gl, glpick_error *error);
void painter_release(painter *paint);

/* Everything between these two goes to the bound framebuffer, in order. */
void painter_begin(painter *paint, int width, int height);
void painter_end(painter *paint);

void paint_box(painter *paint, rectangle area, double corner_radius, ink color);
void paint_line(painter *paint, const double from[2], const double to[2], double width, ink color);
/* A `width` of 0 fills it. */
void paint_circle(painter *paint, const double center[2], double radius, double width, ink color);
/* `texture` holds one byte of coverage for each pixel of `area`, top row first. */
void paint_mask(painter *paint, GLuint texture, rectangle area, ink color);

/* Paints valid UTF-8, centring its capitals on `middle`. Returns the x at which it ends. */
double paint_text(painter *paint, double left, double middle, int size, const char *string,
                  ink color);

#endif
