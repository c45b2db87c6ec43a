/* Selection sets, and filling them from a box, a circle or a lasso. Nothing here needs GL, and
 * no element is missed for being smaller than a pixel.
 *
 * Threads: one at a time for each selection. Its calls count as queries of its scene. */
#ifndef GLPICK_SELECTION_H
#define GLPICK_SELECTION_H

#include "pick.h"

#ifdef __cplusplus
extern "C" {
#endif

/* A sorted set of elements of one kind. Those of a removed object or instance drop out. */
typedef struct glpick_selection glpick_selection;

typedef enum glpick_element_kind {
    GLPICK_ELEMENT_VERTEX = 0,
    GLPICK_ELEMENT_EDGE = 1, /* face edges and line segments */
    GLPICK_ELEMENT_FACE = 2,
    GLPICK_ELEMENT_GROUP = 3, /* an instance's tags; untagged primitives are group GLPICK_NONE */
    GLPICK_ELEMENT_OBJECT = 4 /* instances */
} glpick_element_kind;

/* It never grows. */
typedef struct glpick_element {
    glpick_object object;
    uint32_t instance;
    uint32_t number; /* the vertex, the face, the tag, or an edge's lower vertex; 0 for objects */
    uint32_t other;  /* an edge's higher vertex, else 0. As input, an edge may be in either order */
} glpick_element;

typedef enum glpick_set_op {
    GLPICK_REPLACE = 0,
    GLPICK_ADD = 1,
    GLPICK_SUBTRACT = 2,
    GLPICK_TOGGLE = 3,
    GLPICK_INTERSECT = 4
} glpick_set_op;

typedef enum glpick_shape {
    GLPICK_BOX = 0,    /* x0, y0, x1, y1: half-open, with the corners in any order */
    GLPICK_CIRCLE = 1, /* x, y, radius */
    GLPICK_LASSO = 2   /* x, y of three or more points, by the even-odd rule */
} glpick_shape;

typedef enum glpick_rule {
    GLPICK_TOUCH = 0,  /* some visible part lies in the region */
    GLPICK_CENTER = 1, /* the mean of its vertices lies in the region, and is visible */
    GLPICK_INSIDE = 2  /* all of it lies in the region, and some of it is visible */
} glpick_rule;

typedef struct glpick_region {
    uint32_t struct_size;
    glpick_shape shape;
    const double *coordinates; /* in cursor coordinates; they may leave the viewport */
    size_t coordinate_count;   /* numbers, not points */
    glpick_rule rule;
    uint32_t flags;        /* GLPICK_THROUGH, GLPICK_PASS_BLENDED */
    uint64_t layers;       /* as in glpick_query */
    double crease_degrees; /* as in glpick_query */
    glpick_filter_fn filter;
    void *filter_context;
} glpick_region;

/* An empty selection. The scene must outlive it. NULL if memory runs out or `kind` is unknown. */
GLPICK_API glpick_selection *glpick_selection_create(glpick_scene *scene, glpick_element_kind kind);
/* Takes NULL. */
GLPICK_API void glpick_selection_destroy(glpick_selection *selection);
/* Why the last failed call on this selection failed. Valid until the next call. */
GLPICK_API const char *glpick_selection_error(const glpick_selection *selection);

/* Combines the elements of the selection's kind that lie in the region into the selection. The
 * message of a failure is the picker's. */
GLPICK_API glpick_status glpick_select(glpick_picker *picker, const glpick_view *view,
                                       const glpick_region *region, glpick_set_op op,
                                       glpick_selection *selection);

GLPICK_API glpick_element_kind glpick_selection_kind(const glpick_selection *selection);
GLPICK_API size_t glpick_selection_count(glpick_selection *selection);
/* Elements are in order of object, instance and number. False when `index` is past the end. */
GLPICK_API bool glpick_selection_get(glpick_selection *selection, size_t index,
                                     glpick_element *element);
/* Writes at most `capacity` elements, in that order, and their true number to `count`, which may be
 * NULL. */
GLPICK_API glpick_status glpick_selection_copy(glpick_selection *selection,
                                               glpick_element *elements, size_t capacity,
                                               size_t *count);
GLPICK_API bool glpick_selection_contains(glpick_selection *selection,
                                          const glpick_element *element);

/* The element of one kind that a hit names. A face hit also has a vertex and an edge: its nearest
 * ones. A hit on a face's vertex or edge also has that face. A miss is an error, and so is a kind
 * that the hit does not have. */
GLPICK_API glpick_status glpick_hit_element(const glpick_hit *hit, glpick_element_kind kind,
                                            glpick_element *element, glpick_error *error);

/* Combines a list of elements into the selection; GLPICK_REPLACE with none clears it. An element
 * that the scene does not have is an error. Elements may be given one at a time, however large the
 * selection is. */
GLPICK_API glpick_status glpick_selection_edit(glpick_selection *selection, glpick_set_op op,
                                               const glpick_element *elements, size_t count);
/* Combines another selection of the same kind and scene into this one. */
GLPICK_API glpick_status glpick_selection_combine(glpick_selection *selection, glpick_set_op op,
                                                  glpick_selection *other);
/* Selects what was not selected, in the instances that are neither hidden nor unpickable. Here
 * and in the calls below, hidden faces are as if deleted. */
GLPICK_API glpick_status glpick_selection_invert(glpick_selection *selection);

/* These three work on vertices, edges and faces, within each instance. Vertices are neighbours
 * when an edge joins them; edges, and faces, when they share a vertex number. */
GLPICK_API glpick_status glpick_selection_grow(glpick_selection *selection);
/* Drops each element that has an unselected neighbour. */
GLPICK_API glpick_status glpick_selection_shrink(glpick_selection *selection);
GLPICK_API glpick_status glpick_selection_connected(glpick_selection *selection);
/* While this is on, those three and a drag of the selection take vertices at exactly the same
 * position for one, so they cross seams and work on a triangle soup. It starts off. */
GLPICK_API glpick_status glpick_selection_join_by_position(glpick_selection *selection, bool on);

/* Changes the kind. To a smaller kind, such as from faces to edges, it gives every element of what
 * was selected. To a larger one, it gives the edges or faces that were wholly selected, or with
 * `touching`, those that were partly selected. To groups or objects, it always gives those that
 * hold anything selected. */
GLPICK_API glpick_status glpick_selection_convert(glpick_selection *selection,
                                                  glpick_element_kind kind, bool touching);

#ifdef __cplusplus
}
#endif
#endif
