/* Going to vertices or faces by their numbers, and to parts by their names. */
#ifndef APP_VIEWER_FIND_H
#define APP_VIEWER_FIND_H

#include "viewer/tools/picking.h"

/* What a bare number means in the present mode. */
glpick_element_kind find_kind(const picking *pick);
/* Selects the elements of a list such as "12", "v3, 4, 9" or "f 2:40", and brings the first into
 * view. Any other text is looked for in the parts' names. It may change the mode and turn on x-ray.
 * Returns whether it selected elements by number. */
bool find_typed(picking *pick, workspace *work, const char *typed);
/* Selects one of the workspace's parts. It combines by the modifiers, as a click does. */
void find_select_part(picking *pick, workspace *work, size_t index);

#endif
