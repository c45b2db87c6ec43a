/* What the GPU reports of a host draw's primitives, and decoding it.
 *
 * The GPU gives a record of up to four words of four numbers, for a pixel or for a primitive:
 *   0       call + 1 (0 for none), instance, primitive, and from bit 16 the pass's stamp, over a
 *           bit for each corner that a clip distance cuts off.
 *   1 to 3  a corner: clip-space x, y and w (in a parallel view x, y and z), and its vertex number.
 *           A point has its size at the start of word 2
 * Where no geometry shader can run (OpenGL ES, patches) the record is of the pixel alone. Bit 3 of
 * word 0's last number is gl_FrontFacing, and word 1 is gl_FragCoord.w (in a parallel view its z),
 * then that value's slopes in x and y, or for a point the offset to its centre and its size.
 * Where only the mask is known, the value is its depth. A pixel's last word, after these, is the
 * depth that the host's depth buffer would get. */
#ifndef GP_HOST_RECORDS_H
#define GP_HOST_RECORDS_H

#include "host/draws.h"

typedef struct gp_record {
    uint32_t words[GP_CAPTURED_WORDS][4];
} gp_record;

/* What it takes to turn the numbers in a record back into positions. */
typedef struct gp_projection {
    gp_camera camera;
    double w_per_depth;     /* of the host's projection matrix */
    bool zero_to_one;       /* the view's flag */
    bool has_depth_control; /* GL follows that flag */
    bool upside_down;       /* GL turns clip-space y over, and so does the camera */
} gp_projection;

/* A decoded record. A point or a segment repeats its last corner. */
typedef struct gp_host_primitive {
    gp_vec3 corners[3]; /* in world space */
    uint32_t vertices[3];
    uint32_t call, instance;
    uint32_t part; /* a hash of its corners, if a host's geometry shader may make several of one */
    gp_decoded_primitive facts;
} gp_host_primitive;

/* Whether the view's depths fill only the upper half of GL's range. */
static inline bool gp_is_halved(const gp_projection *projection) {
    return projection->zero_to_one && !projection->has_depth_control;
}

/* Turns one of GL's depths into the view's window depth. */
static inline double gp_depth_in_view(const gp_projection *projection, double depth) {
    return gp_is_halved(projection) ? 2 * depth - 1 : depth;
}

/* The point of a pixel, in raster space, that has one of GL's depths from 0 to 1. */
gp_vec3 gp_at_gl_depth(const gp_projection *projection, gp_vec2 pixel, double depth);

/* `pixel` is the centre of the one that the record is of, if it is of one. False if it names no
 * call, or a corner is out of range. */
bool gp_decode_record(const gp_projection *projection, const gp_draws *draws,
                      const gp_record *record, gp_vec2 pixel, gp_host_primitive *primitive);

#endif
