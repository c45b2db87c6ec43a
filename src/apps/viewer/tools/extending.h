/* The double click, which takes a face's whole surface or an edge's loop. Until the next edit, a
 * change of the crease angle takes it again, so the user sees what each angle would give. */
#ifndef APP_VIEWER_EXTENDING_H
#define APP_VIEWER_EXTENDING_H

#include "viewer/tools/picking.h"

/* A zeroed one has nothing to adjust. */
typedef struct double_click {
    glpick_element seed;
    glpick_element_kind kind; /* the seed's: an edge or a face */
    glpick_set_op op;
    bool adjustable;
    bool made_step;    /* the last click left a step in the history */
    uint64_t revision; /* the history's, after that click */
} double_click;

/* Call this after a single click, with the history's revision from before it. */
void extend_note_click(double_click *last, const workspace *work, uint64_t revision_before);
/* Replaces the effect of that click. `hit` is what it selected. */
void extend_at_cursor(double_click *last, const picking *pick, workspace *work,
                      const glpick_hit *hit);
bool extend_is_adjustable(const double_click *last, const workspace *work);
/* Call this after changing the crease angle. */
void extend_again(double_click *last, const picking *pick, workspace *work);

#endif
