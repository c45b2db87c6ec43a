/* What host draws show in a window of pixels: for each dimension, the front primitive at each
 * pixel, with its corners as the host's shaders placed them.
 *
 * The GPU gives a record of up to four words of four numbers, for a pixel or for a primitive:
 *   0       call + 1 (0 for none), instance, primitive, and from bit 16 the pass's stamp, over a
 *           bit for each corner that a clip distance cuts off
 *   1 to 3  a corner: clip-space x, y and w (in a parallel view x, y and z), and its vertex number.
 *           A point has its size at the start of word 2
 * Where no geometry shader can run (OpenGL ES, patches) the record is of the pixel alone. Bit 3 of
 * word 0's last number is gl_FrontFacing, and word 1 is gl_FragCoord.w (in a parallel view its z),
 * then that value's slopes in x and y, or for a point the offset to its centre and its size. */
#ifndef GP_HOST_PICTURE_H
#define GP_HOST_PICTURE_H

#include "host/draws.h"
#include "host/solids.h"

typedef struct gp_record {
    uint32_t words[GP_RECORD_WORDS][4];
} gp_record;

/* A primitive in sight space. A point or a segment repeats its last corner. A draw with no corners
 * has one for each pixel: a spot there or, for a face, a speck of its plane that starts there. */
typedef struct gp_host_piece {
    gp_vec3 corners[3];
    uint32_t vertices[3];
    uint32_t call, instance, primitive;
    float point_size_px;
    uint8_t cut; /* a bit for each corner */
} gp_host_piece;

typedef GP_ARRAY(gp_host_piece) gp_host_pieces;

/* One pass, on its way back. */
typedef struct gp_panel {
    glpick_dimension dimension;
    gp_rectangle area;
    uint32_t stamp;
    GLuint buffer; /* the area's first words, the bottom row first, then its second words... */
} gp_panel;

typedef struct gp_picture {
    gp_host *host;
    /* The query's, without the scene's clip planes, which do not cut host draws. */
    gp_query_context ctx;
    int32_t viewport_x, viewport_y;
    double w_per_depth;     /* of the host's projection */
    bool zero_to_one;       /* the view's flag */
    bool has_depth_control; /* the pass can follow that flag */
    double rounding_scale;  /* the largest world length that the host's floats must carry */
    gp_draws draws;
    gp_rectangle area;
    GP_ARRAY(gp_panel) readbacks;
    uint32_t *owners[GP_DIMENSIONS]; /* each pixel's piece plus 1, top row first; NULL for none */
    gp_host_pieces pieces;
    gp_solids solids; /* for regions */
} gp_picture;

/* Reads the draws, for the picker's present sight. */
glpick_status gp_picture_create(gp_host *host, const glpick_host_draw *draws, size_t count,
                                gp_picture **picture);
/* A gp_addition's function. */
void gp_picture_free(void *context, bool has_context);

/* Draws a set of dimensions, and starts reading them back without waiting. */
glpick_status gp_picture_submit(gp_picture *picture, gp_rectangle area, unsigned dimensions);
/* Turns what was read into pieces. It waits, unless a fence has said that there is no need. */
glpick_status gp_picture_collect(gp_picture *picture);

/* Adds every primitive that may touch the window, of the draws that have corners and may answer or
 * hide, whether or not it owns a pixel or is culled. With `whole`, all of such a draw's. It waits.
 */
glpick_status gp_picture_capture(const gp_picture *picture, gp_rectangle window, bool whole,
                                 unsigned dimensions, gp_host_pieces *pieces);

/* `pixel` is the centre of the one that the record is of, if any. False if it names no call, or a
 * corner is not finite. */
bool gp_decode_record(const gp_picture *picture, const gp_record *record, gp_vec2 pixel,
                      gp_host_piece *piece);

static inline size_t gp_record_words(const gp_host *host) {
    return gp_gl_has(gp_host_gl(host), GP_GL_DESKTOP) ? GP_RECORD_WORDS : 2;
}

static inline const gp_call *gp_call_of(const gp_picture *picture, const gp_host_piece *piece) {
    return &picture->draws.calls.items[piece->call];
}

static inline const gp_draw *gp_draw_of(const gp_picture *picture, const gp_host_piece *piece) {
    return &picture->draws.list.items[gp_call_of(picture, piece)->draw];
}

/* NULL for none, and outside the picture. */
static inline const gp_host_piece *gp_owner_at(const gp_picture *picture,
                                               glpick_dimension dimension, int32_t x, int32_t y) {
    const gp_rectangle area = picture->area;
    if (!picture->owners[dimension] || !gp_rectangle_has(area, x, y))
        return NULL;
    const uint32_t owner =
        picture
            ->owners[dimension][(size_t)(y - area.y) * (size_t)area.width + (size_t)(x - area.x)];
    return owner ? &picture->pieces.items[owner - 1] : NULL;
}

#endif
