/* Dragging vertices with the cursor. Nothing here needs GL.
 *
 * The grabbed point keeps its depth and its offset from the cursor. Each move starts again from
 * the positions at the press, so nothing jumps and nothing drifts.
 *
 * Threads: a call that moves or cancels a drag is a change to its scene. */
#ifndef GLPICK_DRAG_H
#define GLPICK_DRAG_H

#include "selection.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct glpick_drag glpick_drag;

/* It never grows. */
typedef struct glpick_dragged_vertex {
    glpick_object object;
    uint32_t instance; /* the one whose copy of the vertex follows the cursor */
    uint32_t vertex;
    double start[3]; /* in object space, at the press */
} glpick_dragged_vertex;

/* Grabs the hit's position with the cursor at (x, y). What moves is every vertex of `selection`,
 * or with NULL, of the hit's own vertex, edge or face. The view and the selection are copied, and
 * the scene must outlive the drag. A vertex that is selected only in instances that are scaled to
 * nothing stays where it was at the press. To keep seams closed, give a selection with
 * glpick_selection_join_by_position. Returns NULL on failure.
 *
 * Once one of its objects is removed or has its mesh replaced, moving or resetting the drag gives
 * GLPICK_ERROR_STALE and changes nothing. Hiding faces and appending to a mesh do not end it. */
GLPICK_API glpick_drag *glpick_drag_create(glpick_scene *scene, const glpick_view *view,
                                           const glpick_hit *hit, double x, double y,
                                           glpick_selection *selection, glpick_error *error);
/* Leaves the vertices where they are. Takes NULL. */
GLPICK_API void glpick_drag_destroy(glpick_drag *drag);

/* Follows the cursor. `axis` is NULL, or a world-space direction to keep to: the grabbed point
 * then comes as near to the cursor on screen as that line allows. An axis seen end-on moves
 * nothing, and one that recedes stops at 100 times the starting depth. */
GLPICK_API glpick_status glpick_drag_move(glpick_drag *drag, double x, double y,
                                          const double axis[3], glpick_error *error);
/* Puts the grabbed point at a world position, for snapping; or with an axis, as near as that
 * line allows. */
GLPICK_API glpick_status glpick_drag_move_to(glpick_drag *drag, const double position[3],
                                             const double axis[3], glpick_error *error);
/* Puts every vertex back exactly. The drag can go on afterwards. */
GLPICK_API glpick_status glpick_drag_reset(glpick_drag *drag, glpick_error *error);

/* The vertices that move, for a host's own buffers and its undo. A vertex of a shared or
 * instanced mesh is listed once. False when `index` is past the end. */
GLPICK_API bool glpick_drag_get_vertex(const glpick_drag *drag, size_t index,
                                       glpick_dragged_vertex *vertex);
/* A glpick_filter_fn, with the drag as its context, for finding what to snap to. It turns down
 * each element that has a moving vertex. */
GLPICK_API bool glpick_drag_filter(void *drag, const glpick_hit *candidate);

#ifdef __cplusplus
}
#endif
#endif
