#include "render/font.h"

#include <math.h>
#include <stb/stb_truetype.h>

#define ATLAS_SIDE 1024
#define KEPT_PAIRS 4093

static const unsigned char font_file[] = {
#if GLPICK_WITH_FONT
#include "DejaVuSans.ttf.inc"
#else
    0
#endif
};

bool font_is_built_in(void) {
    return sizeof font_file > 1;
}

static const stbtt_fontinfo *font(void) {
    static stbtt_fontinfo info;
    if (!info.data)
        stbtt_InitFont(&info, font_file, 0);
    return &info;
}

static float scale_of(int size_px) {
    return stbtt_ScaleForMappingEmToPixels(font(), (float)size_px);
}

static int next_character(const char **string) {
    const unsigned char *at = (const unsigned char *)*string;
    int character = *at++;
    if (character >= 0xC0)
        character &= character >= 0xF0 ? 0x07 : character >= 0xE0 ? 0x0F : 0x1F;
    for (int extra = 0; extra < 3 && (*at & 0xC0) == 0x80; extra++)
        character = character << 6 | (*at++ & 0x3F);
    *string = (const char *)at;
    return character;
}

/* A character's advance before the next one, in the font's units. Looking that up in the font would
 * take a good share of a hover frame, so recent pairs are kept. */
static int advance_before(int character, int next) {
    static struct { int character, next, advance; } pairs[KEPT_PAIRS];
    const size_t slot = ((size_t)character * 131 + (size_t)next) % KEPT_PAIRS;
    if (pairs[slot].character != character || pairs[slot].next != next) {
        pairs[slot].character = character;
        pairs[slot].next = next;
        stbtt_GetCodepointHMetrics(font(), character, &pairs[slot].advance, NULL);
        pairs[slot].advance += next ? stbtt_GetCodepointKernAdvance(font(), character, next) : 0;
    }
    return pairs[slot].advance;
}

/* The advance is in whole pixels, so that each glyph stays on the pixel grid. */
double font_step(int size_px, const char **string, int *character) {
    *character = next_character(string);
    const char *rest = *string;
    const int advance = advance_before(*character, *rest ? next_character(&rest) : 0);
    return round(advance * (double)scale_of(size_px));
}

double font_text_width(int size_px, const char *string) {
    double width = 0;
    for (int character; *string && font_is_built_in();)
        width += font_step(size_px, &string, &character);
    return width;
}

size_t font_text_fit(int size_px, const char *string, double width) {
    const char *fitted = string;
    int character;
    for (const char *at = string; *at; fitted = at) {
        width -= font_step(size_px, &at, &character);
        if (width < 0 && fitted != string)
            break;
    }
    return (size_t)(fitted - string);
}

void atlas_clear(glyph_atlas *atlas, const GladGLContext *gl) {
    *atlas = (glyph_atlas){.texture = atlas->texture};
    if (atlas->texture)
        return;
    atlas->texture = gpu_texture(gl, GL_NEAREST, GL_NEAREST);
    gl->TexImage2D(GL_TEXTURE_2D, 0, GL_R8, ATLAS_SIDE, ATLAS_SIDE, 0, GL_RED, GL_UNSIGNED_BYTE,
                   NULL);
}

/* Shelf packing: glyphs fill a row from the left, and a full row starts another below it. */
static bool find_room(glyph_atlas *atlas, glyph *placed) {
    if (atlas->shelf_x + placed->size[0] > ATLAS_SIDE) {
        atlas->shelf_y += atlas->shelf_height;
        atlas->shelf_x = atlas->shelf_height = 0;
    }
    if (atlas->shelf_y + placed->size[1] > ATLAS_SIDE || placed->size[0] > ATLAS_SIDE)
        return false;
    placed->atlas[0] = atlas->shelf_x;
    placed->atlas[1] = atlas->shelf_y;
    atlas->shelf_x += placed->size[0];
    if (placed->size[1] > atlas->shelf_height)
        atlas->shelf_height = placed->size[1];
    return true;
}

static bool rasterise(glyph_atlas *atlas, const GladGLContext *gl, glyph *placed) {
    const float scale = scale_of(placed->size_px);
    unsigned char *bitmap =
        stbtt_GetCodepointBitmap(font(), scale, scale, placed->character, &placed->size[0],
                                 &placed->size[1], &placed->offset[0], &placed->offset[1]);
    const bool fits = !bitmap || find_room(atlas, placed);
    if (bitmap && fits) {
        /* Light text blended in sRGB comes out thin unless its coverage is raised. */
        for (int i = 0; i < placed->size[0] * placed->size[1]; i++)
            bitmap[i] = (unsigned char)lround(255 * pow(bitmap[i] / 255.0, 0.8));
        gl->BindTexture(GL_TEXTURE_2D, atlas->texture);
        gl->PixelStorei(GL_UNPACK_ALIGNMENT, 1);
        gl->TexSubImage2D(GL_TEXTURE_2D, 0, placed->atlas[0], placed->atlas[1], placed->size[0],
                          placed->size[1], GL_RED, GL_UNSIGNED_BYTE, bitmap);
    }
    if (!bitmap)
        placed->size[0] = 0;
    stbtt_FreeBitmap(bitmap, NULL);
    return fits;
}

const glyph *atlas_glyph(glyph_atlas *atlas, const GladGLContext *gl, int size_px, int character) {
    size_t slot = ((size_t)character * 31 + (size_t)size_px * 977) % ATLAS_SLOTS;
    for (; atlas->slots[slot].size_px; slot = (slot + 1) % ATLAS_SLOTS)
        if (atlas->slots[slot].size_px == size_px && atlas->slots[slot].character == character)
            return &atlas->slots[slot];
    glyph added = {.size_px = size_px, .character = character};
    if (atlas->glyph_count == ATLAS_SLOTS / 2 || !rasterise(atlas, gl, &added))
        return NULL;
    atlas->glyph_count++;
    atlas->slots[slot] = added;
    return &atlas->slots[slot];
}
