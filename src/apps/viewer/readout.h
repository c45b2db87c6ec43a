/* What the overlay and the window's title say. Each adds safe text, with newlines between lines. */
#ifndef APP_VIEWER_READOUT_H
#define APP_VIEWER_READOUT_H

#include "viewer/editor.h"

void readout_title(gp_text *out, const editor *ed);
/* The element under the cursor, or the drag. */
void readout_hover(gp_text *out, const editor *ed);
/* The mode, the switches, the pick's time and the selection's size. */
void readout_status(gp_text *out, const editor *ed);
/* What the pointer would do now. */
void readout_hint(gp_text *out, const editor *ed);

/* The two selected vertices, or else the only two landmarks. */
bool readout_measured_points(const editor *ed, vector ends[2]);
/* With about six digits of the scene's size, however far it lies from the origin. */
void readout_add_length(gp_text *out, const editor *ed, double length);

#endif
