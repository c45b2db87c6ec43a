/* Refitting: after items move, a BVH keeps its structure and its AABBs are recomputed from the
 * leaves up. That loosens it, so it tracks its cost, and asks for a rebuild once that has grown too
 * far. gp_bvh_refit, in bvh.h, refits everything. */
#ifndef GP_GEOMETRY_BVH_REFIT_H
#define GP_GEOMETRY_BVH_REFIT_H

#include "geometry/bvh.h"

/* Refits the leaves whose AABBs hold a point, which is where a corner of a moved item was. That
 * needs no links, but is slow where AABBs pile up. So each AABB that it enters takes one from
 * `*budget`. False, with the work unfinished, if that runs out or it meets an oriented node. */
bool gp_bvh_refit_at(gp_bvh *bvh, const gp_bvh_input *input, gp_vec3 point, size_t *budget);
/* Whether edits have loosened the BVH so far that a new one would repay its build. */
bool gp_bvh_needs_rebuild(gp_bvh *bvh);

/* The steps that bvh_edit.c shares. */

/* An AABB of floats that holds this one. */
gp_aabb gp_round_outward(gp_aabb aabb);
/* Around a node's children. */
gp_aabb gp_node_aabb(const gp_bvh_node *node);
/* Counts some refits, and updates the BVH's own AABB. `moved` holds the items that have moved. */
void gp_bvh_end_refit(gp_bvh *bvh, gp_aabb moved, size_t refits);

static inline gp_aabb gp_relative_aabb(const gp_bvh *bvh, gp_aabb aabb) {
    return (gp_aabb){gp_sub(aabb.min, bvh->origin), gp_sub(aabb.max, bvh->origin)};
}

/* The AABB's coordinates must be floats already. */
static inline void gp_set_child_aabb(gp_bvh_node *node, uint32_t child, gp_aabb aabb) {
    for (int axis = 0; axis < 3; axis++) {
        node->bounds[0][axis][child] = (float)gp_component(aabb.min, axis);
        node->bounds[1][axis][child] = (float)gp_component(aabb.max, axis);
    }
}

/* One AABB's share of a BVH's cost. */
static inline double gp_aabb_cost(gp_aabb aabb) {
    const gp_vec3 size = gp_aabb_size(aabb);
    return size.x >= 0 ? gp_dot(size, size) : 0;
}

#endif
