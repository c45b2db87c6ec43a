/* Hiding, isolating and showing parts and faces. Each call is one edit. */
#ifndef APP_VIEWER_TOOLS_HIDING_H
#define APP_VIEWER_TOOLS_HIDING_H

#include "viewer/tools/picking.h"

/* Selected objects are hidden whole. Anything else stands for its faces: vertices and edges for
 * those that they touch. To `isolate` is to hide all the rest instead. */
void hide_selection(workspace *work, bool isolate);
void hide_nothing(workspace *work);
/* `index` is a place in the workspace's parts. */
void hide_part(workspace *work, size_t index, bool hidden);

#endif
