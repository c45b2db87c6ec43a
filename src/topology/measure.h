/* Lengths, areas, centroids and fitted circles, in world space. */
#ifndef GP_TOPOLOGY_MEASURE_H
#define GP_TOPOLOGY_MEASURE_H

#include "scene/scene.h"

#include <glpick/topology.h>

/* All zero is an empty one. Its sums are taken from the first point, so that they keep their detail
 * far from the origin. */
typedef struct gp_mass {
    gp_vec3 origin;
    gp_vec3 moment;  /* of the centres, by weight */
    gp_vec3 centers; /* the same unweighted, for when nothing has any weight */
    double weight;   /* a length or an area; 0 for vertices */
    size_t count;
} gp_mass;

/* These are false if memory runs out. */

/* Adds elements of one instance. Twins count once, and hidden faces not at all. */
bool gp_mass_add(const gp_allocator *allocator, gp_mass *mass, const gp_object *object,
                 uint32_t instance, glpick_dimension dimension, const uint64_t *keys, size_t count);
gp_vec3 gp_centroid(const gp_mass *mass);
/* Fills in the circle, if the edges are one closed loop. */
bool gp_fit_circle(const gp_allocator *allocator, const gp_object *object, uint32_t instance,
                   const uint64_t *edges, size_t count, glpick_measures *measures);

#endif
