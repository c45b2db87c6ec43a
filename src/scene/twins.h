/* Twins are elements of a mesh that lie in exactly the same place: vertices at one position, edges
 * between the same two positions, and faces with the same corners in either winding. */
#ifndef GP_SCENE_TWINS_H
#define GP_SCENE_TWINS_H

#include "scene/mesh.h"

/* For each of a list of elements, the index of its first twin in the list, which may be its own.
 * NULL for `keys` means 0, 1, 2... The result is the caller's to free, and NULL if memory runs out.
 */
uint32_t *gp_first_twins(const gp_allocator *allocator, const gp_mesh *mesh,
                         glpick_dimension dimension, const uint64_t *keys, size_t count);

/* Whether a face has its corners in fewer than three places. */
bool gp_face_is_pinched(const gp_mesh *mesh, uint32_t face);

#endif
