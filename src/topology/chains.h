/* Puts edges in walking order: see glpick_selection_loops. It needs none of the mesh's tables. */
#ifndef GP_TOPOLOGY_CHAINS_H
#define GP_TOPOLOGY_CHAINS_H

#include "scene/adjacency.h"

typedef struct gp_chain {
    size_t first, count; /* in `vertices` */
    uint64_t edge;       /* its first, as the number of the vertex it leaves above the other's */
} gp_chain;

/* All zero is an empty one. */
typedef struct gp_chains {
    GP_ARRAY(gp_chain) chains;
    gp_number_list vertices; /* each position has one number throughout */
} gp_chains;

/* Appends the chains of a list of edges. Twins are one edge, and an edge of no length is left out.
 * False if memory runs out. */
bool gp_chain_edges(const gp_allocator *allocator, const gp_mesh *mesh, const uint64_t *edges,
                    size_t count, gp_chains *result);
/* Turns chains round to run as the first shown side of their first edge does. The mesh must have
 * been joined with its edges. */
void gp_chains_orient(const gp_mesh *mesh, gp_chains *result);
void gp_chains_free(const gp_allocator *allocator, gp_chains *result);

#endif
