/* Makes a batch's shapes from pieces. Points and lines become triangles too: wide ones are
 * optional in GL, and a point vanishes when its centre leaves the viewport. */
#ifndef GP_GL_BATCH_SHAPES_H
#define GP_GL_BATCH_SHAPES_H

#include "gl/batch.h"
#include "gl/coverage.h"

enum { GP_DOT_MEMORY = 256 };

typedef struct gp_shaper {
    gp_batch *batch;
    const gp_sight *sight;
    unsigned content;
    gp_coverage coverage;
    gp_plane planes[GP_SIGHT_PLANES]; /* the depth planes, then the guard band */
    int plane_count;
    double depth_scale;
    const gp_site *site;
    uint32_t piece;
    uint64_t dotted[GP_DOT_MEMORY]; /* vertices that lately got a dot, and their group */
} gp_shaper;

/* For a batch whose area, page and coverage array are set. */
void gp_shaper_begin(gp_shaper *shaper, gp_batch *batch, const gp_sight *sight, unsigned content);
/* Adds what may show of one piece to the batch's last group. False if memory runs out. */
bool gp_shape_piece(gp_shaper *shaper, const gp_site *site, glpick_dimension dimension,
                    uint32_t piece);

/* In perspective, the near depth over the depth, which keeps its relative precision at any
 * distance. In a parallel view, minus the depth's place in the scene's range. The depth that GL
 * tests is this without its sign. */
static inline double gp_nearness(const gp_shaper *shaper, double depth) {
    return shaper->sight->camera.perspective
               ? shaper->depth_scale / depth
               : (shaper->sight->min_depth - depth) * shaper->depth_scale;
}

#endif
