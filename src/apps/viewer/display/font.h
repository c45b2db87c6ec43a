/* The built-in font. Each glyph is rasterised at the pixel size that it is shown at. */
#ifndef APP_VIEWER_FONT_H
#define APP_VIEWER_FONT_H

#include "render/gpu.h"

typedef struct font font;

/* All in pixels. The offset goes from the pen, which is on the baseline, to the bitmap's top left.
 */
typedef struct glyph {
    int atlas[2], size[2], offset[2];
} glyph;

/* NULL if memory runs out. */
font *font_create(const GladGLContext *gl);
/* Takes NULL. */
void font_destroy(font *face);
GLuint font_texture(const font *face);

/* Takes one character from valid UTF-8. */
int font_next_character(const char **string);
/* How far the pen moves from `character` to `next`, which may be 0. */
double font_advance(const font *face, int size_px, int character, int next);
/* False if the atlas is full: draw what uses it, clear it, and ask again. */
bool font_glyph(font *face, int size_px, int character, glyph *found);
void font_clear_atlas(font *face);

#endif
