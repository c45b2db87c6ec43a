/* Ordered, named points on faces. */
#ifndef APP_VIEWER_LANDMARKS_H
#define APP_VIEWER_LANDMARKS_H

#include "viewer/editor.h"

#define NO_LANDMARK SIZE_MAX

vector landmark_position(const document *doc, const landmark *mark);
/* One weight for each corner of the face, as a hit has them, with `separator` between. */
void landmark_add_weights(gp_text *out, const document *doc, const landmark *mark,
                          const char *separator);
/* Checks a landmark from a file against the scene. */
bool landmark_from_weights(const document *doc, const glpick_element *face, const double *weights,
                           size_t count, const char *name, landmark *mark, glpick_error *error);

size_t landmark_under_cursor(const editor *ed);
/* The one under the cursor, or else the last. It says so if there is none. */
size_t landmark_meant(editor *ed);

void landmark_place(editor *ed);
void landmark_rename(editor *ed, size_t index, const char *name);
void landmark_delete(editor *ed);

#endif
