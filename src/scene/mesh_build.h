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
/* Frees all that was derived. */
void gp_mesh_unbuild(const gp_allocator *allocator, gp_mesh *mesh);

/* The steps that a move repeats. */

/* Triangulates the listed faces, or with NULL, the first `count`. `recut_count` is NULL, or grows
 * by the triangles of polygons that change. False, with none changed, if memory runs out. */
bool gp_mesh_triangulate(const gp_allocator *allocator, gp_mesh *mesh, const uint32_t *faces,
                         size_t count, size_t *recut_count);

typedef struct gp_mesh_list {
    const gp_mesh *mesh;
    const gp_primitives *list;
} gp_mesh_list;

/* How a BVH learns about a list's pieces. `pieces` must outlive the result. */
gp_bvh_input gp_piece_input(const gp_mesh_list *pieces);
/* Sets the mesh's AABB from those of its BVHs. */
void gp_mesh_join_aabbs(gp_mesh *mesh);

#endif
