/* Makes a batch's shapes from pieces. Points and lines become triangles too: wide ones are
 * optional in GL, and a point vanishes when its centre leaves the viewport. */
#ifndef GP_ID_PASS_ENCODE_H
#define GP_ID_PASS_ENCODE_H

#include "id_pass/batch.h"
#include "id_pass/coverage.h"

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
    uint64_t dotted[GP_DOT_MEMORY]; /* vertices that lately got a dot, and their group */
} gp_encoder;

/* For a batch whose area, page and coverage array are set. */
void gp_encoder_begin(gp_encoder *encoder, gp_batch *batch, const gp_query_context *ctx,
                      unsigned content);
/* Adds what may show of one piece to the batch's last group. False if memory runs out. */
bool gp_encode_piece(gp_encoder *encoder, const gp_instance_view *instance,
                     glpick_dimension dimension, uint32_t piece);

/* In perspective, the near depth over the depth, which keeps its relative precision at any
 * distance. In a parallel view, minus the depth's place in the scene's range. The depth that GL
 * tests is this without its sign. */
static inline double gp_nearness(const gp_encoder *encoder, double depth) {
    return encoder->ctx->camera.perspective
               ? encoder->depth_scale / depth
               : (encoder->depth_origin - depth) * encoder->depth_scale;
}

#endif
