/* Asking the picker what is under the cursor. */
#ifndef APP_VIEWER_HOVER_H
#define APP_VIEWER_HOVER_H

#include "viewer/editor.h"

/* The mode in force. Auto keeps to the selection's kind while Shift or Ctrl is changing it. */
editor_mode hover_mode(const editor *ed);
/* What a click on this hit would select. */
glpick_element_kind hover_kind(const editor *ed, const glpick_hit *hit);
/* Line mode's limit in degrees, or 0. */
double hover_crease_degrees(const editor *ed, editor_mode mode);
glpick_query hover_query(const editor *ed, editor_mode mode);
/* In x-ray, a point or a line answers from behind a face too. False for a miss. */
bool hover_pick(editor *ed, const glpick_query *query, glpick_hit *hit);

void hover_update(editor *ed);
/* The next element behind `front`, or after the last of them, the first. */
glpick_hit hover_behind(editor *ed, const glpick_hit *front);
/* What the camera moves about: the surface under the cursor, if there is one. */
bool hover_surface_point(editor *ed, vector *point);

#endif
