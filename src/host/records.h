/* What the GPU reports of a host draw's primitives, and decoding it.
 *
 * The GPU gives a record of up to four words of four numbers, for a pixel or for a primitive:
 *   0       call + 1 (0 for none), instance, primitive, and from bit 16 the pass's stamp, over a
 *           bit for each corner that a clip distance cuts off
 *   1 to 3  a corner: clip-space x, y and w (in a parallel view x, y and z), and its vertex number.
 *           A point has its size at the start of word 2
 * Where no geometry shader can run (OpenGL ES, patches) the record is of the pixel alone. Bit 3 of
 * word 0's last number is gl_FrontFacing, and word 1 is gl_FragCoord.w (in a parallel view its z),
 * then that value's slopes in x and y, or for a point the offset to its centre and its size. */
#ifndef GP_HOST_RECORDS_H
#define GP_HOST_RECORDS_H

#include "host/draws.h"

typedef struct gp_record {
    uint32_t words[GP_RECORD_WORDS][4];
} gp_record;

/* What it takes to turn the numbers in a record back into positions. */
typedef struct gp_projection {
    const gp_camera *camera;
    double w_per_depth;     /* of the host's projection matrix */
    bool zero_to_one;       /* the view's flag */
    bool has_depth_control; /* the pass can follow that flag */
} gp_projection;

/* A decoded record. A point or a segment repeats its last corner. */
typedef struct gp_host_primitive {
    gp_vec3 corners[3]; /* in world space */
    uint32_t vertices[3];
    uint32_t call, instance;
    gp_decoded_primitive facts;
} gp_host_primitive;

/* `pixel` is the centre of the one that the record is of, if it is of one. False if it names no
 * call, or a corner is out of range. */
bool gp_decode_record(const gp_projection *projection, const gp_draws *draws,
                      const gp_record *record, gp_vec2 pixel, gp_host_primitive *primitive);

#endif
