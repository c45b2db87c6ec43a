/* Placing, renaming and deleting landmarks. Each of those is one edit. */
#ifndef APP_VIEWER_LANDMARKING_H
#define APP_VIEWER_LANDMARKING_H

#include "viewer/tools/picking.h"

#define NO_LANDMARK SIZE_MAX

size_t landmark_under_cursor(const picking *pick, const workspace *work);
/* The landmark under the cursor, or else the last one. It tells the user if there are none. */
size_t landmark_meant(const picking *pick, const workspace *work);

void landmark_place(const picking *pick, workspace *work);
void landmark_rename(workspace *work, size_t index, const char *name);
void landmark_delete(const picking *pick, workspace *work);

#endif
