/* Walks a tree through a camera: along one line of sight, or round a window of pixels. */
#ifndef GP_GEOMETRY_PROBE_H
#define GP_GEOMETRY_PROBE_H

#include "geometry/camera.h"
#include "geometry/tree.h"

/* A leaf function may shrink `reach_px` and `max_depth`, and the walk follows at once. */
typedef struct gp_probe {
    gp_vec2 center, half_size; /* the window, in pixels */
    double reach_px;           /* how far round it to look. With no size and no reach: a ray */
    double min_depth, max_depth;
    bool nearest_first; /* on screen; else front to back */
    /* Optional: whether a box, which `to_sight` places, can be left out. */
    bool (*skip)(void *context, const gp_affine *to_sight, gp_aabb box);
    void *skip_context;
} gp_probe;

/* Visits the leaves that may hold something in reach. False if `leaf` ended the walk. */
bool gp_tree_probe(const gp_tree *tree, const gp_camera *camera, const gp_affine *to_sight,
                   const gp_probe *probe, gp_leaf_fn leaf, void *context);

#endif
