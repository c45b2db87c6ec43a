/* Changing the selection: by mode, by click, by region and as a set. */
#ifndef APP_VIEWER_SELECTING_H
#define APP_VIEWER_SELECTING_H

#include "viewer/tools/picking.h"

typedef enum selection_change {
    SELECT_ALL,
    SELECT_NONE,
    SELECT_INVERT,
    SELECT_GROW,
    SELECT_SHRINK,
    SELECT_CONNECTED
} selection_change;

/* Each of these three is a whole edit. The first also converts the selection to the mode's kind. */
void select_set_mode(picking *pick, workspace *work, pick_mode mode);
void select_hit(const picking *pick, workspace *work, const glpick_hit *hit);
void select_change(const picking *pick, workspace *work, selection_change change);

/* These four are for use inside an edit. */
bool select_elements(workspace *work, glpick_element_kind kind, glpick_set_op op,
                     const glpick_element *elements, size_t count);
bool select_region(const picking *pick, workspace *work, glpick_shape shape,
                   const double *coordinates, size_t count, glpick_set_op op);
bool select_set(workspace *work, glpick_set_op op, glpick_selection *elements);
/* Deselects what the mode could not pick: other kinds of face, or edges that are not creases. */
bool select_keep_to_mode(const picking *pick, workspace *work);

static inline glpick_set_op select_op(unsigned modifiers) {
    return modifiers & CTRL ? GLPICK_SUBTRACT : modifiers & SHIFT ? GLPICK_ADD : GLPICK_REPLACE;
}
/* Whether the hit lies on a selected element. */
bool select_holds_hit(const workspace *work, const glpick_hit *hit);
/* The AABB of the selection's vertices, which is empty if nothing is selected. */
gp_aabb select_bounds(const workspace *work);

#endif
