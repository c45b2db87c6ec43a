/* The row of mode buttons along the top. A window too small for it has none. */
#ifndef APP_VIEWER_CONTROLS_H
#define APP_VIEWER_CONTROLS_H

#include "viewer/editor.h"

/* One for each mode, and then Help. */
#define CONTROL_HELP MODE_COUNT
#define CONTROL_COUNT (MODE_COUNT + 1)

typedef struct rectangle {
    double left, top, width, height;
} rectangle;

bool controls_shown(const editor *ed);
rectangle control_rectangle(const editor *ed, int control);
/* -1 for none. */
int control_under_cursor(const editor *ed);
bool controls_cover_cursor(const editor *ed);

#endif
