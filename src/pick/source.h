/* Finding pieces, whichever source they come from. The searchers and the visibility rules ask here,
 * and get them either from a source's BVHs or from the IDs that were read back. */
#ifndef GP_PICK_SOURCE_H
#define GP_PICK_SOURCE_H

#include "id_pass/decode.h"
#include "id_pass/readback.h"
#include "scene/traverse.h"

/* A piece may reach a place and yet own no pixel nearer to it than this, as a thin triangle's tip
 * does. So a search of IDs looks this much farther, and a pass draws this much more. */
#define GP_PIXEL_MARGIN_PX 3

/* As gp_traverse_bvhs. From pixels alone, it visits the pieces that own one in or near the window,
 * in no order of depth. */
bool gp_traverse_source(const gp_query_context *ctx, const gp_source *source,
                        const gp_traversal *traversal, unsigned dimensions, gp_pieces_fn visit,
                        void *data);
/* The same for each source in turn. */
bool gp_traverse(const gp_query_context *ctx, const gp_traversal *traversal, unsigned dimensions,
                 gp_pieces_fn visit, void *data);
/* For a source of pixels alone: visits the IDs near a place in every layer, vertices' dots too. */
bool gp_scan_layers(const gp_query_context *ctx, const gp_source *source, gp_vec2 center,
                    double reach_px, unsigned dimensions, gp_id_fn visit, void *data);
/* Visits an instance's pieces of one dimension that may share a vertex or an edge. `local` is a
 * point of that element in the mesh's own space, and `at` is a visible one in raster space. */
void gp_visit_neighbours(const gp_query_context *ctx, const gp_instance_view *instance,
                         glpick_dimension dimension, gp_vec3 local, gp_vec3 at, gp_leaf_fn visit,
                         void *data);

/* The corners of its piece at which an ID lets an element of this dimension answer, a bit for each.
 * A dot stands for its vertex alone. */
enum { GP_ALL_CORNERS = 7 };
static inline unsigned gp_id_corners(const gp_id *id, glpick_dimension element_dimension) {
    if (!gp_id_dot(id))
        return GP_ALL_CORNERS;
    return element_dimension == GLPICK_DIMENSION_POINT ? 1u << (gp_id_dot(id) - 1) : 0;
}

/* A bit for each of a piece's corners that a host's clip distance cuts off. */
static inline unsigned gp_clipped_corners(const gp_instance_view *instance, uint32_t piece) {
    return instance->object->decoded ? instance->object->decoded->primitives[piece].clipped : 0;
}

bool gp_host_has_hole_at(const gp_query_context *ctx, const gp_instance_view *instance,
                         glpick_dimension dimension, uint32_t piece, const gp_bary_point *point);

/* Whether a point of a piece is cut away: by an alpha mask, or by a host's discard or clip
 * distance. */
static inline bool gp_is_in_hole(const gp_query_context *ctx, const gp_instance_view *instance,
                                 glpick_dimension dimension, uint32_t piece,
                                 const gp_bary_point *point) {
    if (!instance->mesh->has_holes)
        return false;
    if (instance->object->decoded)
        return gp_host_has_hole_at(ctx, instance, dimension, piece, point);
    return dimension == GLPICK_DIMENSION_FACE &&
           gp_piece_has_hole_at(instance->mesh, piece, point->weights);
}

#endif
