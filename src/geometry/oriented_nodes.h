/* Oriented nodes: subtrees of a BVH whose AABBs are along rotated axes.
 *
 * Long thin pieces that run across the axes have AABBs that are nearly empty and all overlap, so a
 * ray would have to test them all. The known cure is oriented bounding boxes, as in BVHs for hair.
 * Here a whole subtree shares one rotation, so its nodes keep the ordinary layout and a traversal
 * changes axes once, on entering it. The build samples a few items of a child. If they are
 * all thin, long beside the gaps between them and nearly parallel, as along a pipe, the subtree's x
 * axis follows them. */
#ifndef GP_GEOMETRY_ORIENTED_NODES_H
#define GP_GEOMETRY_ORIENTED_NODES_H

#include "geometry/bvh.h"

enum { GP_SLIVER_SAMPLES = 8 };

typedef enum gp_slivers {
    GP_NO_SLIVERS,
    GP_SOME_SLIVERS,
    GP_LONG_SLIVERS,    /* all of them, and long beside the gaps between them */
    GP_PARALLEL_SLIVERS /* the same, and nearly parallel */
} gp_slivers;

/* Parallel slivers call for an oriented node, and `rotation` is then set. `current` is the rotation
 * of the oriented node that the samples are already in, or NULL. */
gp_slivers gp_find_orientation(const gp_bvh_input *input, const uint32_t samples[GP_SLIVER_SAMPLES],
                               const gp_affine *current, gp_affine *rotation);
/* A map that starts from an oriented node's axes, from one that starts from the BVH's. */
static inline gp_affine gp_from_oriented(const gp_affine *map, const gp_oriented_node *oriented) {
    const gp_affine *rotation = &oriented->rotation;
    return (gp_affine){{gp_apply_linear(rotation, map->x.normal), map->x.offset},
                       {gp_apply_linear(rotation, map->y.normal), map->y.offset},
                       {gp_apply_linear(rotation, map->z.normal), map->z.offset}};
}
/* The AABB of some items, measured from `origin` and then rotated. */
gp_aabb gp_oriented_aabb(const gp_bvh_input *input, const uint32_t *items, uint32_t count,
                         gp_vec3 origin, const gp_affine *rotation);

#endif
