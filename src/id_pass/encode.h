/* Turns pieces into a batch's triangles. Points and lines become triangles too, because wide ones
 * are optional in GL, and a point vanishes when its centre leaves the viewport. */
#ifndef GP_ID_PASS_ENCODE_H
#define GP_ID_PASS_ENCODE_H

#include "id_pass/batch.h"
#include "id_pass/coverage.h"

/* Corners are rounded to this grid, the finest that rasterisers have, so that what the GPU will
 * draw is known. */
#define GP_SNAP_PX (1.0 / 256)

enum { GP_DOT_MEMORY = 256 };

typedef struct gp_encoder {
    gp_batch *batch;
    const gp_query_context *ctx;
    unsigned content;
    gp_coverage coverage;
    gp_plane planes[GP_VOLUME_PLANES]; /* the depth planes, then the guard band */
    int plane_count;
    double depth_origin, depth_scale;
    const gp_instance_view *instance;
    uint32_t piece;
    uint64_t dotted[GP_DOT_MEMORY]; /* a cache of vertices that have a dot, with their group */
} gp_encoder;

/* For a batch whose area, page and coverage array are set. */
void gp_encoder_begin(gp_encoder *encoder, gp_batch *batch, const gp_query_context *ctx,
                      unsigned content);
/* Adds what may show of one piece to the batch's last group. False if memory runs out. */
bool gp_encode_piece(gp_encoder *encoder, const gp_instance_view *instance,
                     glpick_dimension dimension, uint32_t piece);

/* The depth at which a point, a line or a dot is drawn. Among faces it is a little nearer, so that
 * it wins over the surface that it lies on. */
double gp_lifted(const gp_encoder *encoder, double depth);

/* The nearness of a depth: see gp_screen_corner. In perspective it is a multiple of 1 / depth,
 * which keeps its relative precision at any distance. In a parallel view it falls from about 0
 * across the scene's depth range. The depth that GL tests is its absolute value. */
static inline double gp_nearness(const gp_encoder *encoder, double depth) {
    return encoder->ctx->camera.perspective
               ? encoder->depth_scale / depth
               : (encoder->depth_origin - depth) * encoder->depth_scale;
}

#endif
