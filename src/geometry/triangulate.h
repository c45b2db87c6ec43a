/* Cuts faces into triangles: a fan from the first corner if convex, else by clipping ears. */
#ifndef GP_GEOMETRY_TRIANGULATE_H
#define GP_GEOMETRY_TRIANGULATE_H

#include "base/memory.h"
#include "base/vector.h"

/* Whether a quad is concave so that its diagonal must join corners 1 and 3, not 0 and 2. */
bool gp_quad_is_flipped(const gp_vec3 corners[4]);

/* Writes 3 * (count - 2) corner numbers, in the polygon's winding, for any polygon of at least
 * three corners. Repeated and collinear corners give triangles of no area. Every side of the
 * polygon is a side of one triangle. False if memory runs out. */
bool gp_triangulate(const gp_allocator *allocator, const gp_vec3 *corners, uint32_t count,
                    uint32_t *triangles);

#endif
