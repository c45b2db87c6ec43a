/* Turns pieces into a batch's triangles. Points and lines become triangles too, because wide ones
 * are optional in GL, and a point vanishes when its centre leaves the viewport. */
#ifndef GP_ID_PASS_ENCODE_H
#define GP_ID_PASS_ENCODE_H

#include "id_pass/batch.h"

/* Corners are rounded to this grid, the finest that rasterisers have, so that what the GPU will
 * draw is known. */
#define GP_SNAP_PX (1.0 / 256)

enum { GP_DOT_MEMORY = 256 };

/* What goes with a triangle of a pack. */
typedef struct gp_pack_entry {
    uint32_t piece, detail;
    bool masked;
    gp_batch_uv uvs[3];
} gp_pack_entry;

typedef struct gp_encoder {
    gp_batch *batch;
    const gp_query_context *ctx;
    gp_coverage coverage;              /* it is cleared when the first piece comes */
    gp_plane planes[GP_VOLUME_PLANES]; /* the depth planes, then the guard band */
    int plane_count;
    double depth_origin, depth_scale;
    gp_span columns, rows; /* of the window, round all that may have been kept */
    bool has_copies, out_of_memory;

    const gp_instance_view *instance;
    gp_rounding_doubt rounding; /* of the instance */
    uint32_t piece;
    /* Triangles wait here until there are enough to set up together. */
    gp_triangle_pack pack;
    gp_pack_entry entries[GP_PACK];
    int waiting;
    uint64_t dotted[GP_DOT_MEMORY]; /* a cache of vertices that have a dot, with their group */
} gp_encoder;

/* For an empty batch whose content, area and page are set. */
void gp_encoder_begin(gp_encoder *encoder, gp_batch *batch, const gp_query_context *ctx);
/* Adds what may show of some pieces to the batch. False if memory runs out. */
bool gp_encode_pieces(gp_encoder *encoder, const gp_instance_view *instance,
                      glpick_dimension dimension, const uint32_t *pieces, uint32_t count);

/* The depth at which a point, a line or a dot is drawn. Among faces it is a little nearer, so that
 * it wins over the surface that it lies on. */
double gp_lifted(const gp_encoder *encoder, double depth);

/* The nearness of a depth: see coverage.h. In perspective it is a multiple of 1 / depth, which
 * keeps its relative precision at any distance. In a parallel view it falls from about 0 across the
 * scene's depth range. The depth that GL tests is its absolute value. */
static inline double gp_nearness(const gp_encoder *encoder, double depth) {
    return encoder->ctx->camera.perspective
               ? encoder->depth_scale / depth
               : (encoder->depth_origin - depth) * encoder->depth_scale;
}

#endif
