/* Traverses BVHs along many rays at once, in floats. Each ray has a walk, which stops at every leaf
 * that the ray may touch, the nearest first. */
#ifndef GP_GEOMETRY_RAY_WALK_H
#define GP_GEOMETRY_RAY_WALK_H

#include "geometry/bvh.h"

/* The points start + depth * step, widened each way on each axis by pad + depth * spread. That must
 * allow for rounding in doubles. */
typedef struct gp_padded_ray {
    gp_vec3 start, step, pad, spread;
} gp_padded_ray;

enum {
    GP_MOST_WALKS = 64, /* that advance together */
    GP_WALK_STACK = 64  /* enough for any but a freak BVH */
};

/* The caller sets `owner`, and reads what comes after it. */
typedef struct gp_ray_walk {
    /* The slab test for each axis, with the same number in every lane. */
    gp_float4 enter_from[3], leave_from[3], inverse[3], end;
    uint8_t sides[8]; /* where a node has the bounds to enter and to leave by, in bytes */
    const gp_bvh_node *nodes;
    const gp_bvh_node *node; /* the next to visit */
    size_t height;
    uint32_t oriented; /* 1 + the number of the oriented node that the slabs are for, or 0 */

    void *owner;
    uint32_t leaf; /* its range of the BVH's items */
    uint8_t leaf_size;
    bool overflowed; /* the stack did, and the walk has ended early */
    const gp_bvh *bvh;
    /* Relative to the BVH's origin. Its parameter is (depth - first_depth) * scale, and the largest
     * component of its step is 1 or -1. Its pad has taken in the spread. */
    gp_padded_ray ray;
    double first_depth, scale;

    /* The children that are still to be visited. */
    int32_t keys[GP_WALK_STACK];
    const gp_bvh_node *parents[GP_WALK_STACK];
} gp_ray_walk;

/* The walks that have not ended. Both counts start at 0. */
typedef struct gp_walks {
    gp_ray_walk *listed[GP_MOST_WALKS]; /* the caller lists here those that are to go on */
    gp_ray_walk *under_way[GP_MOST_WALKS];
    size_t listed_count, under_way_count;
} gp_walks;

static inline bool gp_bvh_has_items(const gp_bvh *bvh) {
    return bvh->node_count && !gp_aabb_is_empty(bvh->aabb);
}

/* The BVH must have items. */
void gp_walk_begin(gp_ray_walk *walk, const gp_bvh *bvh, const gp_padded_ray *ray, double min_depth,
                   double max_depth);
/* Takes most walks to their next leaf or their end, and lists those in place of what was listed.
 * Returns how many are at leaves, which come first. The slowest few stay under way. */
size_t gp_walks_advance(gp_walks *walks);
/* Leaves out what is beyond a depth, from now on. */
void gp_walk_shorten(gp_ray_walk *walk, double max_depth);

#endif
