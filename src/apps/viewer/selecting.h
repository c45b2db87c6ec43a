/* Changing the selection: by mode, by click, by region and as a set. */
#ifndef APP_VIEWER_SELECTING_H
#define APP_VIEWER_SELECTING_H

#include "viewer/editor.h"

typedef enum selection_change {
    SELECT_ALL,
    SELECT_NONE,
    SELECT_INVERT,
    SELECT_GROW,
    SELECT_SHRINK,
    SELECT_CONNECTED
} selection_change;

/* Each of these is one step of the history. */

/* The selection is converted to the mode's kind. */
void select_mode(editor *ed, editor_mode mode);
/* Selects what is hovered, or with Alt what is behind it, and prints the hit. */
void select_click(editor *ed);
void select_change(editor *ed, selection_change change);

/* These are for use inside a step. */
bool select_elements(editor *ed, glpick_element_kind kind, glpick_set_op op,
                     const glpick_element *elements, size_t count);
bool select_region(editor *ed, glpick_shape shape, const double *coordinates, size_t count,
                   glpick_set_op op);

glpick_set_op select_op(unsigned modifiers);
bool select_holds_hover(const editor *ed);
/* The clicked vertices in their order, and then the other selected elements. Free the list. */
bool select_list_in_order(const picks *state, element_list *ordered);
/* False for an empty selection. */
bool select_box(editor *ed, scene_box *box);

#endif
