/* The selection, its click order and the landmarks, as JSON or CSV. docs/viewer.md has the forms.
 */
#ifndef APP_VIEWER_SELECTION_FILE_H
#define APP_VIEWER_SELECTION_FILE_H

#include "viewer/editor.h"

void selection_add_json(gp_text *out, const document *doc, const picks *state);
void selection_add_csv(gp_text *out, const document *doc, const picks *state);

/* Each fills an empty `state`, which the caller releases whatever happens. */
bool selection_read_json(const char *path, const document *doc, picks *state, glpick_error *error);
bool selection_read_csv(const char *path, const document *doc, picks *state, glpick_error *error);
/* Checks that an object and an instance that a file names exist. */
bool selection_file_instance(const document *doc, int64_t object, int64_t instance,
                             glpick_element *element, glpick_error *error);

/* Takes the file's selection and landmarks for the editor's. The name's ending gives the form. */
bool selection_file_load(editor *ed, const char *path, glpick_error *error);

#endif
