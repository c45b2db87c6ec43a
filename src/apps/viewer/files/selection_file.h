/* Selection files: the selection, its click order and the landmarks, as JSON or CSV.
 * docs/viewer.md describes both formats. */
#ifndef APP_VIEWER_SELECTION_FILE_H
#define APP_VIEWER_SELECTION_FILE_H

#include "viewer/model/edit_state.h"

void selection_add_json(gp_text *out, const document *doc, const edit_state *state);
void selection_add_csv(gp_text *out, const document *doc, const edit_state *state);

/* Each fills an empty `state`. Release it after a failure too. */
bool selection_read_json(const char *path, const document *doc, edit_state *state,
                         glpick_error *error);
bool selection_read_csv(const char *path, const document *doc, edit_state *state,
                        glpick_error *error);
/* The same, by the path's extension. It also checks the click order against the selection. */
bool selection_file_read(const char *path, const document *doc, edit_state *state,
                         glpick_error *error);

#endif
