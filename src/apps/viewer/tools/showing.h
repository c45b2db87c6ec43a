/* Moving the camera so that something can be seen. If no direction shows it, x-ray is turned on. */
#ifndef APP_VIEWER_SHOWING_H
#define APP_VIEWER_SHOWING_H

#include "viewer/tools/picking.h"

/* Centres a vertex, an edge or a face. An edge or a face is given a good share of the window, and a
 * face is seen askew, so that its normal shows too. */
void show_element(picking *pick, workspace *work, glpick_element_kind kind,
                  const glpick_element *element);
/* Shows the whole selection with some of its surroundings. A closed loop is seen through. */
void show_selection(picking *pick, workspace *work);

#endif
