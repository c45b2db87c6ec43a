/* Moving the selection with the cursor, as one edit. The maths is the library's glpick_drag. */
#ifndef APP_VIEWER_DRAGGING_H
#define APP_VIEWER_DRAGGING_H

#include "viewer/tools/picking.h"

typedef struct drag_state {
    bool locked;           /* no drag moves the mesh */
    bool keeps_seams;      /* vertices that lie exactly on a moving one move with it */
    glpick_drag *active;   /* NULL between drags */
    gp_vec3 grab_point;    /* where the cursor took hold */
    glpick_element handle; /* the grabbed element's nearest vertex, which is the one that snaps */
    gp_vec3 handle_start, offset;
    glpick_hit snap; /* the point that the handle has snapped to, or a miss */
    int axis;        /* the one that the drag keeps to, or -1 */
    bool stale;      /* set this after changing the axis, the cursor or the modifiers */
} drag_state;

/* Whether a drag from this hit would mean a move, if the mesh were not locked. */
bool drag_suits(const picking *pick, const workspace *work, const glpick_hit *hit);
/* Whether a plain drag from this hit moves it. Otherwise the drag orbits. */
bool drag_is_offered(const drag_state *drag, const picking *pick, const workspace *work,
                     const glpick_hit *hit);
/* Grabs the hit, and selects it if it was not selected. If this returns true, end the drag with
 * drag_finish or drag_cancel. */
bool drag_begin(drag_state *drag, const picking *pick, workspace *work, const glpick_hit *hit);
void drag_follow(drag_state *drag, const picking *pick, workspace *work);
void drag_finish(drag_state *drag, const picking *pick, workspace *work);
void drag_cancel(drag_state *drag, workspace *work);

#endif
