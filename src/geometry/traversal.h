/* Traverses a BVH through a camera: along the ray through a pixel, or around a window of pixels. */
#ifndef GP_GEOMETRY_TRAVERSAL_H
#define GP_GEOMETRY_TRAVERSAL_H

#include "geometry/bvh.h"
#include "geometry/camera.h"

enum { GP_RUN_ITEMS = GP_BVH_WIDTH * GP_LEAF_ITEMS };

/* A leaf function may shrink `reach_px` and `max_depth`, which prunes the rest of the traversal. */
typedef struct gp_traversal {
    gp_vec2 center, half_size; /* the window, in pixels */
    double reach_px;           /* how far around it to look; with no size and no reach, a ray */
    double min_depth, max_depth;
    double ray_radius_px; /* for a ray: how far beside it to look, which must be little */
    bool nearest_first;   /* nearest to the window on screen first, and not front to back */
    /* Leaves may be visited a few leaves late, while their vertices are fetched from memory. */
    bool pipelined;
    /* A node of leaves alone may be visited as one leaf, of up to GP_RUN_ITEMS. `skip` may set this
     * for the AABB that it was just asked about. */
    bool whole_nodes;
    /* Optional, and not used for a ray: whether to leave out an AABB that `to_raster` places. */
    bool (*skip)(void *data, const gp_affine *to_raster, gp_aabb aabb);
    void *skip_data;
    size_t *entries; /* NULL, or counts the BVHs and oriented nodes that a ray enters */
} gp_traversal;

/* Visits the leaves that may hold something in reach. False if `leaf` ended the traversal. */
bool gp_bvh_traverse(const gp_bvh *bvh, const gp_camera *camera, const gp_affine *to_raster,
                     const gp_traversal *traversal, gp_leaf_fn leaf, void *data);

#endif
