/* How a mesh hangs together: neighbours, surfaces, loops, faults and measures. Nothing needs GL.
 *
 * 1. Turn a click into an element with glpick_hit_element, and put that in a selection.
 * 2. Take its whole surface or loop with glpick_selection_extend.
 * 3. Read the result with glpick_selection_copy, glpick_selection_loops or
 *    glpick_selection_measure.
 *
 * All of these calls see a mesh in the same way:
 * - Vertices at exactly the same position are one, so a triangle soup or a seam splits nothing. An
 *   edge that the mesh has under several pairs of numbers is one edge, and is given under one.
 * - A face and its exact copies, in either winding and from any corner, are one face.
 * - A face with fewer than three distinct corners is nobody's neighbour, and no face of an edge.
 * - Hidden faces are as if deleted. Instances are never joined to each other.
 *
 * The first call that needs them gives a mesh tables, which are brought up to date on the first
 * such call after its vertices have moved. Threads: these calls are queries of the scene. */
#ifndef GLPICK_TOPOLOGY_H
#define GLPICK_TOPOLOGY_H

#include "selection.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef enum glpick_extent {
    /* Faces: adds those that are reached across edges that have two faces and bend by less than
     * the crease angle, and their copies. A sliver whose normal is only rounding goes with the face
     * along its longest side. */
    GLPICK_EXTEND_SURFACE = 0,
    /* Edges: adds the loop of each. That of a crease, a boundary or a non-manifold edge is the
     * chain of such edges, until it closes or comes to a vertex where not exactly two meet. That of
     * a line segment is the chain of segments, by the same rule. From any other edge, it goes
     * straight on through vertices where four quads meet. */
    GLPICK_EXTEND_LOOP = 1,
    /* Faces: the selection becomes the edges that have exactly one selected face. */
    GLPICK_EXTEND_BOUNDARY = 2
} glpick_extent;

typedef enum glpick_trait {
    GLPICK_BOUNDARY_EDGES = 0,     /* with one face */
    GLPICK_NON_MANIFOLD_EDGES = 1, /* with three or more */
    /* Wound against most of the faces that they are joined to by edges with two faces. In a tie,
     * the first of those faces is taken to be right. */
    GLPICK_FLIPPED_FACES = 2,
    GLPICK_DUPLICATE_FACES = 3,  /* copies of an earlier face */
    GLPICK_DEGENERATE_FACES = 4, /* with no area: under a billionth as wide as they are long */
    GLPICK_LOOSE_VERTICES = 5    /* whose numbers no primitive has */
} glpick_trait;

/* One step along a loop. It never grows. */
typedef struct glpick_loop_vertex {
    glpick_object object;
    uint32_t instance;
    uint32_t vertex;
    uint32_t loop; /* which loop of its instance, from 0 */
} glpick_loop_vertex;

/* In world space. What does not apply is zero. */
typedef struct glpick_measures {
    uint32_t struct_size;
    uint32_t has_circle; /* whether the selection is one closed loop, and not all on a line */
    double length;       /* of edges */
    double area;         /* of faces, and of the faces of groups and objects */
    double centroid[3];  /* weighted by length or area; for vertices, their mean */
    /* The least-squares circle through the loop's vertices. */
    double center[3];
    double normal[3]; /* of length 1, with its largest component positive */
    double diameter;
    double circle_error; /* how far the farthest vertex is from the circle */
} glpick_measures;

/* How many of each glpick_trait a mesh has, with its boundary edges counted as the loops that
 * glpick_selection_loops makes of them. */
typedef struct glpick_health {
    uint32_t struct_size;
    uint32_t boundary_loops;
    uint32_t non_manifold_edges;
    uint32_t flipped_faces;
    uint32_t duplicate_faces;
    uint32_t degenerate_faces;
    uint32_t loose_vertices;
} glpick_health;

/* The elements of kind `wanted` that are next to an element of kind `kind`, in rising order:
 * - at a vertex, its faces, its edges, or the vertices at their other ends;
 * - at an edge, its faces;
 * - at a face, the faces that share an edge with it.
 * Writes at most `capacity` of them, and their true number to `count`, which may be NULL. Of a
 * face's copies, the first is given. The cost is in step with the answer. */
GLPICK_API glpick_status glpick_scene_neighbors(glpick_scene *scene, glpick_element_kind kind,
                                                const glpick_element *element,
                                                glpick_element_kind wanted,
                                                glpick_element *neighbors, size_t capacity,
                                                size_t *count, glpick_error *error);

/* Goes on from each selected element. `crease_degrees` is as in glpick_query, but 0 means 30. A
 * selection of the wrong kind is an error. */
GLPICK_API glpick_status glpick_selection_extend(glpick_selection *selection, glpick_extent extent,
                                                 double crease_degrees);

/* Combines the elements with a trait into the selection, which must be of their kind. It looks in
 * the instances that are neither hidden nor unpickable. */
GLPICK_API glpick_status glpick_selection_find(glpick_selection *selection, glpick_set_op op,
                                               glpick_trait trait);

/* The selected edges as loops of vertices in walking order, one loop after another. A closed loop
 * has its first vertex again as its last, and no other twice. An open one ends where an odd number
 * of the edges meet. A loop runs as the first face or segment at its first edge does, so a hole's
 * rim follows the winding of the faces round it. Writes at most `capacity` vertices, and their true
 * number to `count`, which is at most twice that of the edges. */
GLPICK_API glpick_status glpick_selection_loops(glpick_selection *selection,
                                                glpick_loop_vertex *vertices, size_t capacity,
                                                size_t *count);

/* It needs no tables, so its cost is in step with the selection. */
GLPICK_API glpick_status glpick_selection_measure(glpick_selection *selection,
                                                  glpick_measures *measures);

/* Counts the faults of an object's mesh, once however many instances it has. */
GLPICK_API glpick_status glpick_object_check(glpick_scene *scene, glpick_object object,
                                             glpick_health *health, glpick_error *error);

#ifdef __cplusplus
}
#endif
#endif
