/* Walks a tree through a camera: along one line of sight, or round a window of pixels. */
#ifndef GP_GEOMETRY_TRAVERSAL_H
#define GP_GEOMETRY_TRAVERSAL_H

#include "geometry/bvh.h"
#include "geometry/camera.h"

/* A leaf function may shrink `reach_px` and `max_depth`, and the walk follows at once. */
typedef struct gp_traversal {
    gp_vec2 center, half_size; /* the window, in pixels */
    double reach_px;           /* how far round it to look. With no size and no reach: a ray */
    double min_depth, max_depth;
    bool nearest_first; /* on screen; else front to back */
    /* Optional: whether a box, which `to_raster` places, can be left out. */
    bool (*skip)(void *data, const gp_affine *to_raster, gp_aabb aabb);
    void *skip_data;
} gp_traversal;

/* Visits the leaves that may hold something in reach. False if `leaf` ended the walk. */
bool gp_bvh_traverse(const gp_bvh *bvh, const gp_camera *camera, const gp_affine *to_raster,
                     const gp_traversal *traversal, gp_leaf_fn leaf, void *data);

#endif
