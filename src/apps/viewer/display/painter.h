/* Antialiased 2D shapes and text, batched into few draws. Positions are pixels from the top left.
 */
#ifndef APP_VIEWER_PAINTER_H
#define APP_VIEWER_PAINTER_H

#include "render/gpu.h"
#include "viewer/model/rectangle.h"

typedef struct painter painter;

typedef struct ink {
    float red, green, blue, alpha;
} ink;

/* NULL on failure. */
painter *painter_create(const GladGLContext *gl, glpick_error *error);
/* Takes NULL. */
void painter_destroy(painter *paint);

/* Everything between these two goes to the bound framebuffer, in order. */
void painter_begin(painter *paint, int width, int height);
void painter_end(painter *paint);

void paint_box(painter *paint, rectangle area, double corner_radius, ink color);
void paint_line(painter *paint, const double from[2], const double to[2], double width, ink color);
/* A `width` of 0 fills it. */
void paint_circle(painter *paint, const double center[2], double radius, double width, ink color);
/* `texture` holds one byte of coverage for each pixel of `area`, top row first. */
void paint_mask(painter *paint, GLuint texture, rectangle area, ink color);

/* Paints valid UTF-8, centring its capitals on `middle`. Returns where the next text would start.
 */
double paint_text(painter *paint, double left, double middle, int size, const char *string,
                  ink color);
double painter_text_width(const painter *paint, int size, const char *string);
/* How many bytes of the string fit in a width. One character always counts as fitting. */
size_t painter_text_fit(const painter *paint, int size, const char *string, double width);

#endif
