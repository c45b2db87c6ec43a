/* The selection's numbers, as a list to paste into a script. */
#ifndef APP_VIEWER_CLIPBOARD_H
#define APP_VIEWER_CLIPBOARD_H

#include "viewer/model/workspace.h"

/* Writes the list, and tells the user what was copied. False if there is nothing to copy. */
bool clipboard_add_numbers(gp_text *out, const workspace *work);

#endif
