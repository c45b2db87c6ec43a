/* Everything that undo restores, except for vertex positions. */
#ifndef APP_VIEWER_EDIT_STATE_H
#define APP_VIEWER_EDIT_STATE_H

#include "common/selection_file.h"
#include "viewer/model/hiding.h"

typedef struct edit_state {
    annotations marked;
    /* The set that the selection was taken from, so that naming it so replaces that set; or "". */
    char recalled_set[NAME_SIZE];
    hiding *hidden; /* NULL if no face or part is hidden */
    /* Each edit takes a number that was never used before, so equal numbers mean equal content. */
    uint64_t mesh_version, selection_version, landmark_version, set_version;
    uint64_t origin; /* the number that loading a selection file took; 0 if none is loaded */
} edit_state;

/* False if memory runs out. Release the copy in either case. */
bool edit_state_copy(edit_state *copy, const edit_state *source, const document *doc);
void edit_state_release(edit_state *state);

#endif
