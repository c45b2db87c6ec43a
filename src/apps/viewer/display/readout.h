/* What the overlay and the window's title say. Each adds safe text, with newlines between lines. */
#ifndef APP_VIEWER_READOUT_H
#define APP_VIEWER_READOUT_H

#include "viewer/input/editor.h"

#define GAP "  ·  "

void readout_title(gp_text *out, const editor *ed);
/* The notice, or while there is none, what closing the window will do if that is not obvious. */
const char *readout_notice(const editor *ed);
/* The element under the cursor, or the drag. */
void readout_hover(gp_text *out, const editor *ed);
/* The mode, the switches, the pick's time and the selection's size. */
void readout_status(gp_text *out, const editor *ed);
/* What the pointer would do now. */
void readout_hint(gp_text *out, const editor *ed);

/* The measuring tool's results, or else the selection's totals. */
void readout_measures(gp_text *out, const editor *ed);
/* The model's counts and size. The demo gets none. */
void readout_model(gp_text *out, const editor *ed);

/* As measure_points, with the hovered point added while the tool has just one. */
size_t readout_measured_points(const editor *ed, gp_vec3 points[MAX_MEASURED_POINTS]);
/* Writes as many decimals as give the scene's size five digits, however far away the scene lies. */
void readout_add_length(gp_text *out, const workspace *work, double length);
void readout_add_position(gp_text *out, const workspace *work, const char *lead, gp_vec3 position);
/* "Area 1.25  ·  normal 0, 0, 1", where `lead` has the first word. */
void readout_add_face(gp_text *out, const workspace *work, const char *lead,
                      const glpick_element *face);

#endif
