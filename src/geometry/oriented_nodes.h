/* Long thin pieces that run across the axes have boxes that are nearly all air, and all overlap.
 * Where many run the same way, as along a pipe, the tree turns its axes to follow them. */
#ifndef GP_GEOMETRY_ORIENTED_NODES_H
#define GP_GEOMETRY_ORIENTED_NODES_H

#include "geometry/bvh.h"

enum { GP_SLIVER_SAMPLES = 8 };

/* Whether the sampled items call for a new rotation, and if so, which. `current` is the one in
 * force, or NULL. */
bool gp_find_orientation(const gp_bvh_source *source, const uint32_t samples[GP_SLIVER_SAMPLES],
                         const gp_affine *current, gp_affine *rotation);
/* The box of some items, measured from `origin` and then rotated. */
gp_aabb gp_oriented_aabb(const gp_bvh_source *source, const uint32_t *items, uint32_t count,
                         gp_vec3 origin, const gp_affine *rotation);

#endif
