/* The steps that make a selection, as the command line and Python offer them. */
#ifndef APP_SELECTION_STEPS_H
#define APP_SELECTION_STEPS_H

#include "common/answers.h"
#include "common/query_words.h"

/* As scene_succeeded, for a call on a selection. */
bool selection_succeeded(const glpick_selection *selection, glpick_status status,
                         glpick_error *error);
bool selection_replace(glpick_selection *selection, const glpick_element *elements, size_t count,
                       glpick_error *error);
/* Fills an empty selection with its kind of element at the query's cursor, if there is one. */
bool selection_from_pick(glpick_selection *selection, glpick_picker *picker,
                         const glpick_view *view, glpick_query query, glpick_error *error);
/* `extent` is a glpick_extent or EXTEND_CONNECTED. `crease_degrees` is NULL for the default. */
bool selection_extend(glpick_selection *selection, uint32_t extent, const double *crease_degrees,
                      glpick_error *error);
/* Replaces `*selection` with the elements of another kind that are next to it. Destroy it after a
 * failure too. */
bool selection_take_neighbors(glpick_scene *scene, glpick_element_kind kind,
                              glpick_selection **selection, glpick_error *error);
/* The list comes from `scratch`, which must be a pool's. */
bool selection_list_loops(glpick_selection *selection, const gp_allocator *scratch,
                          loop_list *loops, glpick_error *error);
/* Adds the selection's measures as one JSON object. */
bool selection_add_measure(gp_text *out, glpick_selection *selection, glpick_error *error);

#endif
