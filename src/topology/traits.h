/* Finds a mesh's faults: see glpick_trait. */
#ifndef GP_TOPOLOGY_TRAITS_H
#define GP_TOPOLOGY_TRAITS_H

#include "topology/edges.h"

#include <glpick/topology.h>

typedef struct gp_trait {
    const char *name; /* for messages */
    glpick_element_kind kind;
    /* Appends each element once. False if memory runs out. */
    bool (*find)(const gp_allocator *allocator, const gp_mesh *mesh, gp_keys_found *found);
} gp_trait;

/* Here and below, the mesh must have been joined with its edges. */
const gp_trait *gp_trait_of(glpick_trait trait);
/* False if memory runs out. */
bool gp_count_faults(const gp_allocator *allocator, const gp_mesh *mesh, glpick_health *health);

#endif
