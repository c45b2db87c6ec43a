/* Placing, sliding, renaming and deleting landmarks. Each of those is one edit. */
#ifndef APP_VIEWER_LANDMARKING_H
#define APP_VIEWER_LANDMARKING_H

#include "viewer/tools/picking.h"

#define NO_LANDMARK SIZE_MAX

typedef struct landmarking {
    size_t chosen;    /* the one to place next, or NO_LANDMARK for the first that is unplaced */
    size_t sliding;   /* the one that is being dragged */
    double offset[2]; /* from the cursor to it, at the press */
} landmarking;

/* A landmark behind the surface counts only in x-ray. */
size_t landmark_under_cursor(const picking *pick, const workspace *work);
/* The landmark under the cursor, or else the last placed one. It tells the user if there are none.
 */
size_t landmark_meant(const picking *pick, const workspace *work);
/* The one that the next click places, or NO_LANDMARK if that would make a new one. */
size_t landmark_next(const landmarking *marking, const workspace *work);
/* Chooses the next unplaced one, or with a `direction` of -1, the previous. False if none is. */
bool landmark_skip(landmarking *marking, const workspace *work, int direction);

/* Places the next landmark at a hit of picking_point. */
void landmark_place(landmarking *marking, workspace *work, const glpick_hit *hit);
void landmark_rename(workspace *work, size_t index, const char *name);
/* One from a list of names keeps its row, and is to be placed again. */
void landmark_delete(landmarking *marking, workspace *work, size_t index);

/* Grabs the landmark under the cursor. If this returns true, end with landmark_slide_finish or
 * edit_abort. */
bool landmark_slide_begin(landmarking *marking, const picking *pick, workspace *work);
/* Off the surface, it stays where it last was. */
void landmark_slide(const landmarking *marking, const picking *pick, workspace *work);
void landmark_slide_finish(const landmarking *marking, const picking *pick, workspace *work);

#endif
