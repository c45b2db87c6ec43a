/* Shows an editor. The lit scene is kept as a picture, and a frame draws the mesh again only when
 * the camera, the shape or the selection has changed; a hover frame copies the picture and paints
 * over it. The context must be current in every call. */
#ifndef APP_VIEWER_DISPLAY_H
#define APP_VIEWER_DISPLAY_H

#include "viewer/editor.h"

typedef struct display display;

/* Counts since the display was made, or for bytes, since the document was opened. */
typedef struct display_stats {
    uint64_t frames, pictures, uploaded_bytes;
} display_stats;

/* NULL on failure. */
display *display_create(glpick_gl_loader loader, glpick_error *error);
/* Takes NULL. */
void display_destroy(display *screen);

/* Whether a frame would differ from the last. */
bool display_is_behind(const editor *ed);
/* Draws a frame of the editor's size into a framebuffer, 0 for the window's. A failure becomes the
 * editor's message. */
void display_draw(display *screen, editor *ed, unsigned framebuffer);
/* The same frame as RGBA, top row first. */
bool display_read(display *screen, editor *ed, uint8_t *rgba);
display_stats display_get_stats(const display *screen);

#endif
