/* Tables that join a mesh by position. A mesh has none until a call needs them. They hold hidden
 * faces too, and their readers pass over those, so hiding costs them nothing.
 *
 * A side is one use of an edge. The faces' sides are numbered as the corners where they start, and
 * the line segments come after them. */
#ifndef GP_SCENE_JOINS_H
#define GP_SCENE_JOINS_H

#include "scene/scene.h"

/* Which elements are twins (see twins.h), as chains in rising order. */
typedef struct gp_twin_chains {
    uint32_t *first;
    uint32_t *next; /* GLPICK_NONE ends a chain */
} gp_twin_chains;

/* Each is a worse case of the one before. */
typedef enum gp_face_shape {
    GP_SOUND,
    GP_SLIVER,     /* so thin that the rounding of its corners may have given it any normal */
    GP_DEGENERATE, /* with no area */
    GP_PINCHED     /* with fewer than three distinct corners */
} gp_face_shape;

/* An edge joins two vertices that are each the first of their twins. A side of no length has an
 * edge too, from such a vertex to itself. */
typedef struct gp_edge_table {
    gp_twin_chains faces;
    uint32_t count;
    uint64_t *keys; /* sorted */
    /* Compressed sparse rows of each edge's sides. Copies of a face are next to each other. */
    uint32_t *side_starts, *sides;
    uint32_t *spoke_starts, *spokes; /* the same for the edges at each vertex */
    uint32_t *side_edges;
    uint32_t *side_faces;     /* only for faces of mixed sizes */
    uint32_t *largest_pieces; /* the same: one for each face */
    uint8_t *shapes;          /* a gp_face_shape for each face */
    uint64_t revision;        /* the mesh's, when the last two were filled in */
} gp_edge_table;

typedef struct gp_joins {
    gp_twin_chains vertices;
    uint64_t revision; /* the mesh's, when those were found */
    gp_edge_table edges;
} gp_joins;

/* Brings a mesh's `joins` up to date: its vertices, and if asked, its edges. For edges, the mesh
 * must have followed its moves. Any number of threads may call this. False if memory runs out. */
bool gp_mesh_join(glpick_scene *scene, gp_mesh *mesh, bool with_edges);
/* Takes NULL. */
void gp_joins_free(const gp_allocator *allocator, gp_joins *joins);

typedef struct gp_side {
    uint32_t face; /* GLPICK_NONE for a line segment */
    uint32_t from, to;
} gp_side;

/* The side that starts at one corner of a face. */
static inline gp_side gp_face_side(const gp_primitives *faces, uint32_t face, uint32_t corner) {
    const uint32_t first = gp_first_corner(faces, face);
    const uint32_t next = corner + 1 == gp_corner_count(faces, face) ? 0 : corner + 1;
    return (gp_side){face, gp_corner_vertex(faces, first + corner),
                     gp_corner_vertex(faces, first + next)};
}

static inline gp_side gp_segment_side(const gp_mesh *mesh, uint32_t segment) {
    const gp_primitives *lines = &mesh->primitives[GLPICK_DIMENSION_LINE];
    return (gp_side){GLPICK_NONE, gp_corner_vertex(lines, 2 * segment),
                     gp_corner_vertex(lines, 2 * segment + 1)};
}

/* How many sides the faces have, which is the number of the first segment's. */
static inline uint32_t gp_face_side_count(const gp_mesh *mesh) {
    const gp_primitives *faces = &mesh->primitives[GLPICK_DIMENSION_FACE];
    return faces->count ? gp_first_corner(faces, faces->count) : 0;
}

#endif
