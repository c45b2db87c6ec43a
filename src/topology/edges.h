/* Reads a mesh's edge table, passing over hidden faces and over all but the first shown copy of a
 * face. The mesh must have been joined with its edges (see gp_mesh_join). */
#ifndef GP_TOPOLOGY_EDGES_H
#define GP_TOPOLOGY_EDGES_H

#include "scene/joins.h"

/* A list of the keys of one mesh's elements, in any order. */
typedef GP_ARRAY(uint64_t) gp_keys_found;

/* False if memory runs out. */
bool gp_sort_found(const gp_allocator *allocator, gp_keys_found *found);

static inline const gp_edge_table *gp_edges_of(const gp_mesh *mesh) {
    return &mesh->joins->edges;
}

/* The edge that a side with this key lies on. The mesh must have such a side. */
uint32_t gp_find_edge(const gp_mesh *mesh, uint64_t key);

/* A place among the sides of an edge. */
typedef struct gp_side_cursor {
    const gp_mesh *mesh;
    uint32_t place, end;
    uint32_t last_face;
} gp_side_cursor;

gp_side_cursor gp_sides_of(const gp_mesh *mesh, uint32_t edge);
/* Gives the faces' sides, and last one line segment if the edge has any. False at the end. */
bool gp_next_side(gp_side_cursor *cursor, gp_side *side);
bool gp_edge_has_segment(const gp_mesh *mesh, uint32_t edge);

/* The faces that make an edge a boundary, manifold or not. Pinched faces are not among them, and an
 * edge of no length has none. A face that runs along the edge twice counts twice. */
typedef struct gp_edge_faces {
    uint32_t count; /* 3 stands for more too */
    gp_side sides[2];
    bool opposed; /* two faces run the same way along it, so are wound against each other */
} gp_edge_faces;

gp_edge_faces gp_faces_at(const gp_mesh *mesh, uint32_t edge);

static inline uint64_t gp_side_key(gp_side side) {
    return gp_edge_key(side.from, side.to);
}

/* Whether a side runs from its edge's lower vertex to the higher. */
static inline bool gp_side_rises(const gp_mesh *mesh, gp_side side) {
    return mesh->joins->vertices.first[side.from] < mesh->joins->vertices.first[side.to];
}

/* The edges of a face's sides, in order. */
static inline const uint32_t *gp_face_edges(const gp_mesh *mesh, uint32_t face, uint32_t *count) {
    const gp_primitives *faces = &mesh->primitives[GLPICK_DIMENSION_FACE];
    *count = gp_corner_count(faces, face);
    return gp_edges_of(mesh)->side_edges + gp_first_corner(faces, face);
}

/* The edges at a vertex's position. */
static inline const uint32_t *gp_vertex_edges(const gp_mesh *mesh, uint32_t vertex,
                                              uint32_t *count) {
    const uint32_t *start = gp_edges_of(mesh)->spoke_starts + mesh->joins->vertices.first[vertex];
    *count = start[1] - start[0];
    return gp_edges_of(mesh)->spokes + start[0];
}

#endif
