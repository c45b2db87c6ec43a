/* Antialiased boxes, lines, circles and text, in few draws. Pixels count from the top left. */
#ifndef APP_RENDER_PAINTER_H
#define APP_RENDER_PAINTER_H

#include "render/font.h"
#include "render/palette.h"
#include "render/rectangle.h"

#define BATCH_QUADS 1024

#define INK_TEXT ((ink){0.93f, 0.94f, 0.96f, 1})
#define INK_QUIET ((ink){0.66f, 0.69f, 0.75f, 1})
#define INK_PANEL ((ink){0.07f, 0.08f, 0.10f, 0.88f})
#define INK_SHADOW ((ink){0.02f, 0.05f, 0.08f, 0.75f})
#define INK_WARNING ((ink){1, 0.5f, 0.48f, 1})

typedef struct quad_vertex {
    float pixel[2], local[2];
    float box[4]; /* the rounded box that render_overlay.frag describes */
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

/* Everything between these two goes to the bound framebuffer, in order. Its viewport shows `shown`.
 */
void painter_begin(painter *paint, rectangle shown);
void painter_end(painter *paint);

void paint_box(painter *paint, rectangle area, double corner_radius, ink color);
void paint_line(painter *paint, const double from[2], const double to[2], double width, ink color);
/* A `width` of 0 fills it. */
void paint_circle(painter *paint, const double center[2], double radius, double width, ink color);
/* A filled circle with a dark rim. Its radius is in units of `scale`. */
void paint_dot(painter *paint, const double center[2], double radius, double scale, ink color);
/* `texture` holds one byte of coverage for each pixel of `area`, top row first. */
void paint_mask(painter *paint, GLuint texture, rectangle area, ink color);

/* Paints valid UTF-8, centring its capitals on `middle`. Returns the x at which it ends. */
double paint_text(painter *paint, double left, double middle, int size, const char *string,
                  ink color);

#endif
