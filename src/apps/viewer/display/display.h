/* Draws an editor. The lit scene is cached in a canvas, and is drawn again only when the camera, a
 * mesh or the selection has changed. Any other frame, such as one for a hover, copies the cache and
 * paints the overlay on it. The context must be current in every call. */
#ifndef APP_VIEWER_DISPLAY_H
#define APP_VIEWER_DISPLAY_H

#include "viewer/input/editor.h"

typedef struct display display;

/* Frames and draws count from when the display was made, and bytes from when the document was
 * opened. */
typedef struct display_stats {
    uint64_t frames, scene_draws, uploaded_bytes;
} display_stats;

/* NULL on failure. */
display *display_create(glpick_gl_loader loader, glpick_error *error);
/* Takes NULL. */
void display_destroy(display *screen);

/* Whether a frame would differ from the last. */
bool display_is_behind(const editor *ed);
/* Draws a frame of the editor's size into a framebuffer, 0 for the window's. A failure becomes the
 * editor's notice. */
void display_draw(display *screen, editor *ed, unsigned framebuffer);
/* Whether the last frame was a draft of a large cloud. Once the input has rested for a moment, call
 * display_refine, which draws a frame in full. */
bool display_waits_for_rest(const display *screen, const editor *ed);
void display_refine(display *screen, editor *ed, unsigned framebuffer);
/* Draws a progress bar into the window, whose size is given in pixels. */
void display_draw_progress(display *screen, const int size[2], double ui_scale, const char *path,
                           double fraction);
/* Draws a full frame into memory, as RGBA, top row first. */
bool display_read(display *screen, editor *ed, uint8_t *rgba);
display_stats display_get_stats(const display *screen);

#endif
