/* Which edges of an instance are creases, by the rule of scene/bend.h. */
#ifndef GP_TOPOLOGY_CREASES_H
#define GP_TOPOLOGY_CREASES_H

#include "scene/bend.h"
#include "topology/edges.h"
#include "topology/marks.h"

/* Set the first two fields, and leave the rest zero. */
typedef struct gp_creases {
    const gp_allocator *allocator;
    gp_bend_rule rule;
    uint32_t *links; /* see winding_sets.h. NULL until a sliver is met */
    gp_marks met;    /* the faces whose links have been set */
    bool failed;     /* memory ran out, so the answers mean nothing */
} gp_creases;

typedef enum gp_edge_class {
    GP_UNKNOWN_BEND, /* it has no face, or one with no normal to go by */
    GP_SMOOTH,
    GP_CREASE /* boundaries and non-manifold edges too */
} gp_edge_class;

gp_edge_class gp_classify_edge(gp_creases *creases, const gp_edge_faces *faces);
/* Frees what was allocated. False if memory ran out. */
bool gp_creases_end(gp_creases *creases);

#endif
