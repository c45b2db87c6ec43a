/* The editor's state as a selection file, which common/selection_file.h reads. */
#ifndef APP_VIEWER_SELECTION_FILE_H
#define APP_VIEWER_SELECTION_FILE_H

#include "viewer/model/edit_state.h"

void selection_add_json(gp_text *out, const document *doc, const edit_state *state);
void selection_add_csv(gp_text *out, const document *doc, const edit_state *state);

/* Fills an empty `state`. Release it after a failure too. */
bool selection_load(const char *path, const document *doc, edit_state *state, glpick_error *error);

#endif
