/* A mesh's topology by brute force, straight from the definitions in topology.h. It knows nothing
 * of slivers. A place is the lowest vertex at a position, and an edge is a pair of places. */
#ifndef TEST_REFERENCE_SURFACES_H
#define TEST_REFERENCE_SURFACES_H

#include "reference.h"

typedef struct plain_point {
    double xyz[3];
} plain_point;

/* Fill in the first five lists, and call plain_prepare after any change to them. */
typedef struct plain_mesh {
    LIST(plain_point) points;
    number_list corners, sizes; /* as for GLPICK_FACE_LIST */
    number_list segments;       /* two vertices each */
    number_list hidden;         /* 0 or 1 for each face */
    double scale[3];            /* to world space */
    uint32_t *places, *starts;
    uint32_t *originals;   /* each face's first shown copy, or itself */
    number_list *faces_at; /* the shown faces at each place */
    uint32_t prepared;     /* how many of those lists there are */
} plain_mesh;

/* Sorted and without repeats once plain_sort has been called. An edge's key has the lower vertex in
 * its high half. */
typedef LIST(uint64_t) key_list;

void plain_prepare(plain_mesh *mesh);
void plain_free(plain_mesh *mesh);
void plain_sort(key_list *keys);
bool plain_has(const key_list *keys, uint64_t key);

uint64_t plain_pair(uint32_t a, uint32_t b);
/* `corner` may go round the face. */
uint32_t plain_vertex(const plain_mesh *mesh, uint32_t face, uint32_t corner);
/* The key that an element shares with all that lie in the same place. */
uint64_t plain_joined(const plain_mesh *mesh, glpick_element_kind kind, uint64_t key);
/* Whether some shown face or segment runs from one place to another. */
bool plain_runs(const plain_mesh *mesh, uint32_t from, uint32_t to);
/* The elements of the shown primitives, under their own numbers. */
key_list plain_all(const plain_mesh *mesh, glpick_element_kind kind);

/* These give edges as pairs of places, and vertices as places. The lists are the caller's. */
key_list plain_neighbours(const plain_mesh *mesh, glpick_element_kind kind, uint64_t key,
                          glpick_element_kind wanted);
key_list plain_surface(const plain_mesh *mesh, uint32_t seed, double degrees);
key_list plain_loop(const plain_mesh *mesh, uint64_t seed, double degrees);
key_list plain_boundary(const plain_mesh *mesh, const key_list *faces);
key_list plain_trait(const plain_mesh *mesh, glpick_trait trait);
/* The length, the area or 1, and the centroid. A face must be convex and flat. */
double plain_measure(const plain_mesh *mesh, glpick_element_kind kind, uint64_t key,
                     double centroid[3]);

#endif
