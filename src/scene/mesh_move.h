/* Moving a mesh's vertices. */
#ifndef GP_SCENE_MESH_MOVE_H
#define GP_SCENE_MESH_MOVE_H

#include "scene/mesh.h"

/* The positions change at once, but the mesh may be left behind. */
glpick_status gp_mesh_move(const gp_allocator *allocator, gp_mesh *mesh,
                           const glpick_move_desc *move, glpick_error *error);

/* Whether its triangles, its BVHs and its AABB are yet to follow some moves. */
static inline bool gp_mesh_is_behind(const gp_mesh *mesh) {
    return mesh->all_moved || mesh->moved.count;
}

/* False if memory runs out. The mesh is then still behind, but only in its triangles. */
bool gp_mesh_catch_up(const gp_allocator *allocator, gp_mesh *mesh);

#endif
