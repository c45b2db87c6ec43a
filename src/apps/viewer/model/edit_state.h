/* Everything that undo restores, except for vertex positions. */
#ifndef APP_VIEWER_EDIT_STATE_H
#define APP_VIEWER_EDIT_STATE_H

#include "viewer/model/landmark.h"

typedef struct edit_state {
    glpick_selection *selection;
    element_list clicked; /* the selected vertices that were picked one by one, in that order */
    landmark_list landmarks;
    /* Each edit takes a number that was never used before, so equal numbers mean equal content. */
    uint64_t mesh_version, landmark_version;
} edit_state;

/* False if memory runs out. Release the copy in either case. */
bool edit_state_copy(edit_state *copy, const edit_state *source, const document *doc);
void edit_state_release(edit_state *state);
/* Lists the clicked vertices in their order, and then the rest of the selection. False if memory
 * runs out. Release the list in either case. */
bool edit_state_list_in_order(const edit_state *state, const document *doc, element_list *ordered);

#endif
