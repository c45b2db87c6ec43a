#include "viewer/display/font.h"

#include <math.h>
#include <stb/stb_truetype.h>
#include <stdlib.h>
#include <string.h>

#define ATLAS_SIDE 1024
#define SLOTS 2048 /* a power of two; at most half are used */

static const unsigned char font_file[] = {
#include "DejaVuSans.ttf.inc"
};

typedef struct slot {
    int size_px, character; /* a size of 0 is a free slot */
    glyph placed;
} slot;

struct font {
    const GladGLContext *gl;
    stbtt_fontinfo info;
    GLuint texture;
    int shelf_x, shelf_y, shelf_height;
    size_t used_slots;
    slot slots[SLOTS];
};

font *font_create(const GladGLContext *gl) {
    font *face = calloc(1, sizeof *face);
    if (!face || !stbtt_InitFont(&face->info, font_file, 0)) {
        free(face);
        return NULL;
    }
    face->gl = gl;
    face->texture = gpu_texture(gl, GL_NEAREST, GL_NEAREST);
    gl->TexImage2D(GL_TEXTURE_2D, 0, GL_R8, ATLAS_SIDE, ATLAS_SIDE, 0, GL_RED, GL_UNSIGNED_BYTE,
                   NULL);
    return face;
}

void font_destroy(font *face) {
    if (face)
        face->gl->DeleteTextures(1, &face->texture);
    free(face);
}

GLuint font_texture(const font *face) {
    return face->texture;
}

int font_next_character(const char **string) {
    const unsigned char *at = (const unsigned char *)*string;
    int character = *at++;
    if (character >= 0xC0)
        character &= character >= 0xF0 ? 0x07 : character >= 0xE0 ? 0x0F : 0x1F;
    for (int extra = 0; extra < 3 && (*at & 0xC0) == 0x80; extra++)
        character = character << 6 | (*at++ & 0x3F);
    *string = (const char *)at;
    return character;
}

static float scale_of(const font *face, int size_px) {
    return stbtt_ScaleForMappingEmToPixels(&face->info, (float)size_px);
}

/* The advance is in whole pixels, so that each glyph lands on the grid that it was rasterised for.
 */
double font_advance(const font *face, int size_px, int character, int next) {
    int advance;
    stbtt_GetCodepointHMetrics(&face->info, character, &advance, NULL);
    if (next)
        advance += stbtt_GetCodepointKernAdvance(&face->info, character, next);
    return round(advance * (double)scale_of(face, size_px));
}

void font_clear_atlas(font *face) {
    memset(face->slots, 0, sizeof face->slots);
    face->used_slots = 0;
    face->shelf_x = face->shelf_y = face->shelf_height = 0;
}

/* Shelf packing: glyphs fill a row from the left, and a full row starts another below it. */
static bool find_room(font *face, glyph *placed) {
    if (face->shelf_x + placed->size[0] > ATLAS_SIDE) {
        face->shelf_y += face->shelf_height;
        face->shelf_x = face->shelf_height = 0;
    }
    if (face->shelf_y + placed->size[1] > ATLAS_SIDE || placed->size[0] > ATLAS_SIDE)
        return false;
    placed->atlas[0] = face->shelf_x;
    placed->atlas[1] = face->shelf_y;
    face->shelf_x += placed->size[0];
    if (placed->size[1] > face->shelf_height)
        face->shelf_height = placed->size[1];
    return true;
}

static bool rasterise(font *face, int size_px, int character, glyph *placed) {
    const GladGLContext *gl = face->gl;
    const float scale = scale_of(face, size_px);
    *placed = (glyph){0};
    unsigned char *bitmap =
        stbtt_GetCodepointBitmap(&face->info, scale, scale, character, &placed->size[0],
                                 &placed->size[1], &placed->offset[0], &placed->offset[1]);
    const bool fits = !bitmap || find_room(face, placed);
    if (bitmap && fits) {
        /* Light text blended in sRGB comes out thin unless its coverage is raised. */
        for (int i = 0; i < placed->size[0] * placed->size[1]; i++)
            bitmap[i] = (unsigned char)lround(255 * pow(bitmap[i] / 255.0, 0.8));
        gl->BindTexture(GL_TEXTURE_2D, face->texture);
        gl->PixelStorei(GL_UNPACK_ALIGNMENT, 1);
        gl->TexSubImage2D(GL_TEXTURE_2D, 0, placed->atlas[0], placed->atlas[1], placed->size[0],
                          placed->size[1], GL_RED, GL_UNSIGNED_BYTE, bitmap);
    }
    if (!bitmap)
        *placed = (glyph){0};
    stbtt_FreeBitmap(bitmap, NULL);
    return fits;
}

bool font_glyph(font *face, int size_px, int character, glyph *found) {
    size_t place = ((size_t)character * 31 + (size_t)size_px * 977) % SLOTS;
    for (; face->slots[place].size_px; place = (place + 1) % SLOTS) {
        if (face->slots[place].size_px == size_px && face->slots[place].character == character) {
            *found = face->slots[place].placed;
            return true;
        }
    }
    if (face->used_slots == SLOTS / 2 || !rasterise(face, size_px, character, found))
        return false;
    face->slots[place] = (slot){size_px, character, *found};
    face->used_slots++;
    return true;
}
