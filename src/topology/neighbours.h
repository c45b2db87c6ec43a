/* The elements next to one element: see glpick_scene_neighbors. */
#ifndef GP_TOPOLOGY_NEIGHBOURS_H
#define GP_TOPOLOGY_NEIGHBOURS_H

#include "topology/edges.h"

/* Fills an empty list, in any order. Of twins, it has the one that the earliest primitive names.
 * The mesh must have followed its moves. False if memory runs out. */
bool gp_find_neighbours(glpick_scene *scene, gp_mesh *mesh, glpick_dimension dimension,
                        uint64_t key, glpick_dimension wanted, gp_keys_found *found);

#endif
