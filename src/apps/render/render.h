/* Rendering a document to an image, without a window. */
#ifndef APP_RENDER_RENDER_H
#define APP_RENDER_RENDER_H

#include "common/selection_file.h"

/* Draws the document, lit and antialiased, into `rgba`: four bytes for each pixel of the view's
 * viewport, top row first. Unless `marked` is NULL, it adds the selection, the sets with a legend,
 * and the landmarks. An OpenGL 3.3 context must be current. An image larger than the driver's
 * framebuffers is drawn in tiles. */
glpick_status render_image(const document *doc, const annotations *marked, const glpick_view *view,
                           glpick_gl_loader loader, uint8_t *rgba, glpick_error *error);

#endif
