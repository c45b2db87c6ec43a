/* Loading and saving the selection, the sets and the landmarks. Saving goes back to the file that
 * was loaded or last written, so callers ask first if that would lose something. */
#ifndef APP_VIEWER_ANNOTATION_FILES_H
#define APP_VIEWER_ANNOTATION_FILES_H

#include "viewer/model/workspace.h"

/* Each of these is one edit. `names` is the list of landmarks to place, which may be empty. A file
 * that was saved on another mesh is loaded with a warning, which `work->warning` then holds. */
bool annotations_load(workspace *work, const char *path, const landmark_list *names,
                      glpick_error *error);
void annotations_list_names(workspace *work, const landmark_list *names);
/* A model's own file is the JSON file that is named after it. Free the path; NULL if there is none.
 */
char *annotations_find_own_file(const workspace *work);
/* Loads that file, if there is one. */
void annotations_resume(workspace *work, const landmark_list *names);
/* Makes the next save go to the model's own file, wherever the annotations came from. */
void annotations_aim_at_own_file(workspace *work);

/* What the file holds that saving would drop, such as "a landmark"; or NULL for nothing. */
const char *annotations_would_lose(const workspace *work, bool as_csv);
/* With `anew`, it leaves that file alone and writes another. */
bool annotations_save(workspace *work, bool as_csv, bool anew);
bool annotations_are_empty(const workspace *work);

#endif
