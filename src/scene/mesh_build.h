/* What a mesh derives from its positions: its faces' triangles, and its BVHs. */
#ifndef GP_SCENE_MESH_BUILD_H
#define GP_SCENE_MESH_BUILD_H

#include "scene/mesh.h"

/* Checks a caller's positions, and gives their AABB. A `*stride` of 0 becomes the packed one. */
glpick_status gp_check_positions(const void *positions, glpick_position_type type, size_t *stride,
                                 size_t count, gp_aabb *aabb, glpick_error *error);
/* Makes the mesh own a packed copy of its positions. These two are false if memory runs out. */
bool gp_mesh_own_positions(const gp_allocator *allocator, gp_mesh *mesh);
/* Triangulates the faces and builds the BVHs. `domain` holds all vertices. */
bool gp_mesh_build(const gp_allocator *allocator, gp_mesh *mesh, const gp_aabb *domain);

/* What a move of a few vertices touched. */
typedef struct gp_mesh_change {
    const uint32_t *faces; /* those that may need new triangles */
    size_t face_count;
    const gp_vec3 *old_points; /* where a corner of each changed piece was */
    size_t old_point_count;
} gp_mesh_change;

/* Brings the triangles and BVHs up to date after a move. NULL means that anything may have moved.
 * False, with both unchanged, if memory runs out. */
bool gp_mesh_refit(const gp_allocator *allocator, gp_mesh *mesh, const gp_mesh_change *change);

#endif
