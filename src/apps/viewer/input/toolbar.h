/* The layout of the row of mode buttons along the top. A window too small for it has none. */
#ifndef APP_VIEWER_TOOLBAR_H
#define APP_VIEWER_TOOLBAR_H

#include "viewer/model/rectangle.h"
#include "viewer/tools/picking.h"

/* There is a button for each mode, and then Help. */
enum { TOOLBAR_HELP = MODE_COUNT, TOOLBAR_BUTTONS };

bool toolbar_is_shown(const workspace *work);
rectangle toolbar_button_area(const workspace *work, int button);
/* The button under the cursor, or -1. */
int toolbar_button_at(const picking *pick, const workspace *work);

#endif
