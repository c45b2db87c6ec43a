/* Moving the selection with the cursor. The maths is the library's glpick_drag. */
#ifndef APP_VIEWER_DRAGGING_H
#define APP_VIEWER_DRAGGING_H

#include "viewer/editor.h"

/* Whether a plain drag from here moves the hovered element, and does not orbit. */
bool drag_is_offered(const editor *ed);
/* Grabs what was hovered at the press, and selects it if it was not. */
void drag_begin(editor *ed);
void drag_follow(editor *ed);
/* Keeps to an axis, or frees it if it was already kept to. */
void drag_toggle_axis(editor *ed, int axis);
void drag_finish(editor *ed);
/* Does nothing unless there is a drag. */
void drag_cancel(editor *ed);

#endif
