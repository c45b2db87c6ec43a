/* Going to vertices or faces by their numbers. */
#ifndef APP_VIEWER_FIND_H
#define APP_VIEWER_FIND_H

#include "viewer/editor.h"

/* What a bare number means in the present mode. */
glpick_element_kind find_kind(const editor *ed);
/* Selects and shows the elements of a list such as "12", "v3, 4, 9" or "f 2:40". */
void find_numbers(editor *ed, const char *typed);

#endif
