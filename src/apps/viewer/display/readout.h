/* What the overlay and the window's title say. Each adds safe text, with newlines between lines. */
#ifndef APP_VIEWER_READOUT_H
#define APP_VIEWER_READOUT_H

#include "viewer/input/editor.h"

void readout_title(gp_text *out, const editor *ed);
/* The element under the cursor, or the drag. */
void readout_hover(gp_text *out, const editor *ed);
/* The mode, the switches, the pick's time and the selection's size. */
void readout_status(gp_text *out, const editor *ed);
/* What the pointer would do now. */
void readout_hint(gp_text *out, const editor *ed);

/* Gives the ends of the distance to show: two selected vertices, or else two landmarks. False
 * unless there are exactly two. */
bool readout_measured_points(const workspace *work, gp_vec3 ends[2]);
/* Writes as many decimals as give the scene's size five digits, however far away the scene lies. */
void readout_add_length(gp_text *out, const workspace *work, double length);

#endif
