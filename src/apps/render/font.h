/* The built-in font: its metrics, which need no GL, and an atlas of glyphs. Each glyph is
 * rasterised at the pixel size that it is shown at. All strings are valid UTF-8. */
#ifndef APP_RENDER_FONT_H
#define APP_RENDER_FONT_H

#include "render/gpu.h"

#define ATLAS_SLOTS 2048 /* at most half are used */

/* A build without the viewer may lack the font. Text then has no width, and is not painted. */
bool font_is_built_in(void);
/* Takes one character from a string, and returns how far it moves the pen. */
double font_step(int size_px, const char **string, int *character);
double font_text_width(int size_px, const char *string);
/* How many bytes of the string fit in a width. One character always counts as fitting. */
size_t font_text_fit(int size_px, const char *string, double width);

/* All in pixels. The offset goes from the pen, on the baseline, to the bitmap's top left. */
typedef struct glyph {
    int size_px, character; /* a size of 0 marks a free slot */
    int atlas[2], size[2], offset[2];
} glyph;

typedef struct glyph_atlas {
    GLuint texture;
    int shelf_x, shelf_y, shelf_height;
    size_t glyph_count;
    glyph slots[ATLAS_SLOTS]; /* a hash table with linear probing */
} glyph_atlas;

/* Makes an empty atlas, or empties one and keeps its texture. The caller deletes the texture. */
void atlas_clear(glyph_atlas *atlas, const GladGLContext *gl);
/* NULL if the atlas is full. In that case, draw what uses it, clear it, and ask again. */
const glyph *atlas_glyph(glyph_atlas *atlas, const GladGLContext *gl, int size_px, int character);

#endif
