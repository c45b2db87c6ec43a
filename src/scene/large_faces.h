/* What is kept for each face of many corners, so that no query need make a pass over them. */
#ifndef GP_SCENE_LARGE_FACES_H
#define GP_SCENE_LARGE_FACES_H

#include "scene/mesh.h"

typedef struct gp_large_face {
    uint32_t face;
    gp_vec3 center;
    gp_bvh sides; /* item i is the side from the face's corner i to the next */
} gp_large_face;

/* False if memory runs out. */
bool gp_large_faces_create(const gp_allocator *allocator, gp_mesh *mesh);
void gp_large_faces_free(const gp_allocator *allocator, gp_mesh *mesh);
/* Follows a move of the vertices of the listed faces, or with NULL, of all faces. */
void gp_large_faces_refit(const gp_allocator *allocator, gp_mesh *mesh, const uint32_t *faces,
                          size_t count);
/* NULL for a face of few corners. */
gp_large_face *gp_large_face_of(const gp_mesh *mesh, uint32_t face);
/* Whether any face has a vertex or an edge, given by its key: see gp_piece_key. */
bool gp_face_has(const gp_mesh *mesh, uint32_t face, glpick_dimension dimension, uint64_t key);

#endif
