/* Finds the faces that have an edge. Faces are joined by position, so that no adjacency is stored
 * or kept up, and a face and its exact copies count as one. */
#ifndef GP_SCENE_EDGE_FACES_H
#define GP_SCENE_EDGE_FACES_H

#include "scene/mesh.h"

/* Gets a piece that has the edge, and whether it runs along it the same way. Returns false to end
 * the search. */
typedef bool (*gp_neighbour_fn)(void *data, uint32_t piece, bool same_way);

/* Visits the other faces at the edge from a piece's corner `side` to the next. Hidden faces
 * and copies of the piece's own face are left out, and copies of the others may be. Any number of
 * threads may call this. */
void gp_visit_neighbours(const gp_mesh *mesh, uint32_t piece, uint32_t side, gp_neighbour_fn visit,
                         void *data);

/* Gives a large mesh its `edge_cache`. False if memory runs out. */
bool gp_edge_cache_create(const gp_allocator *allocator, gp_mesh *mesh);

#endif
