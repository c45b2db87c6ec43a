/* Going to vertices or faces by their numbers. */
#ifndef APP_VIEWER_FIND_H
#define APP_VIEWER_FIND_H

#include "viewer/tools/picking.h"

/* What a bare number means in the present mode. */
glpick_element_kind find_kind(const picking *pick);
/* Selects the elements of a list such as "12", "v3, 4, 9" or "f 2:40", and brings the first into
 * view. It may change the mode and turn on x-ray. Returns whether it selected them. */
bool find_numbers(picking *pick, workspace *work, const char *typed);

#endif
