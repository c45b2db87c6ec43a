/* Two-level BVH traversal: through a source's top-level BVH to its instances, and through their
 * meshes' BVHs to pieces. */
#ifndef GP_SCENE_TRAVERSE_H
#define GP_SCENE_TRAVERSE_H

#include "geometry/screen_bounds.h"
#include "geometry/traversal.h"
#include "scene/facing.h"

/* Gets one leaf's pieces, and returns false to end the traversal. */
typedef bool (*gp_pieces_fn)(void *data, const gp_instance_view *instance,
                             glpick_dimension dimension, const uint32_t *pieces, uint32_t count);

/* A traversal of everything in view that is within reach of a window of pixels. */
static inline gp_traversal gp_window_traversal(const gp_query_context *ctx, gp_vec2 center,
                                               gp_vec2 half_size, double reach_px) {
    return (gp_traversal){.center = center,
                          .half_size = half_size,
                          .reach_px = reach_px,
                          .min_depth = ctx->min_depth,
                          .max_depth = ctx->max_depth};
}

/* The same for a rectangle of pixels. */
static inline gp_traversal gp_bounds_traversal(const gp_query_context *ctx, gp_bounds bounds) {
    const gp_vec2 half = {(bounds.max.x - bounds.min.x) / 2, (bounds.max.y - bounds.min.y) / 2};
    return gp_window_traversal(ctx, (gp_vec2){bounds.min.x + half.x, bounds.min.y + half.y}, half,
                               0);
}

/* A traversal along the ray through a pixel, as far as that is in the source's volume. */
static inline gp_traversal gp_ray_traversal(const gp_query_context *ctx, const gp_source *source,
                                            gp_vec2 pixel) {
    double low = ctx->min_depth, high = ctx->max_depth;
    /* A world-space ray's range already ends at its first two planes. */
    for (int i = gp_is_ray(&ctx->camera) ? 2 : 0;
         source->cuts_in_depth && i < source->depth_plane_count; i++)
        gp_clip_ray(&ctx->camera, pixel, source->planes[i], &low, &high);
    return (gp_traversal){.center = pixel, .min_depth = low, .max_depth = high};
}

/* Visits the instances that may be in reach, of the objects that the query sees, in every source.
 * False if `visit` ended the traversal. */
typedef bool (*gp_instance_fn)(void *data, const gp_instance_view *instance);
bool gp_traverse_instances(const gp_query_context *ctx, const gp_traversal *traversal,
                           gp_instance_fn visit, void *data);
/* The same for one instance's pieces. */
bool gp_traverse_instance(const gp_instance_view *instance, const gp_traversal *traversal,
                          unsigned dimensions, gp_pieces_fn visit, void *data);
/* Visits the pieces that may be in reach, of the objects that the query sees. An instance's pieces
 * of one dimension come together. False if `visit` ended the traversal. */
bool gp_traverse_bvhs(const gp_query_context *ctx, const gp_source *source,
                      const gp_traversal *traversal, unsigned dimensions, gp_pieces_fn visit,
                      void *data);

#endif
