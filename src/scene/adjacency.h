/* Finds the primitives at a vertex.
 *
 * An ordinary mesh stores no adjacency: its BVH is searched at the vertex's position. That is slow
 * where AABBs pile up, as at coincident vertices and among slivers. A list whose moves have wasted
 * too much time in that way gets a table. */
#ifndef GP_SCENE_ADJACENCY_H
#define GP_SCENE_ADJACENCY_H

#include "geometry/bvh_edit.h"
#include "scene/mesh.h"

/* A search at one vertex of an ordinary mesh enters fewer AABBs than this. */
enum { GP_USUAL_SEARCH = 64 };

/* Compressed sparse rows, and the way from each piece to its leaf. */
typedef struct gp_adjacency {
    uint32_t *starts; /* each vertex's first place in `primitives`, and the end */
    uint32_t *primitives;
    gp_bvh_links links;
} gp_adjacency;

typedef GP_ARRAY(uint32_t) gp_number_list;

/* Gives a list its table, if it has none. False if memory runs out. */
bool gp_adjacency_create(const gp_allocator *allocator, const gp_mesh *mesh, gp_primitives *list);
/* Takes NULL. */
void gp_adjacency_free(const gp_allocator *allocator, gp_adjacency *adjacency);

/* Appends the primitives that have a vertex, in any order and maybe more than once. Without a
 * table, each leaf takes one from `*budget`. False if that or memory runs out. */
bool gp_primitives_at(const gp_allocator *allocator, const gp_mesh *mesh, const gp_primitives *list,
                      uint32_t vertex, size_t *budget, gp_number_list *found);
/* Sorts, and drops repeats. */
void gp_sort_numbers(gp_number_list *numbers);

#endif
