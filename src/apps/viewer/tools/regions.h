/* The box, lasso and brush tools. One stroke, from press to release, is one edit. */
#ifndef APP_VIEWER_REGIONS_H
#define APP_VIEWER_REGIONS_H

#include "viewer/tools/picking.h"

typedef enum region_tool { TOOL_NONE, TOOL_BOX, TOOL_LASSO, TOOL_BRUSH } region_tool;

typedef struct region_state {
    region_tool tool;      /* the one that is chosen; a stroke without one draws a box */
    double brush_radius;   /* in pixels at a scale of 1 */
    unsigned modifiers;    /* at the press */
    GP_ARRAY(double) path; /* x, y pairs: the press, and for a lasso each later position */
} region_state;

/* Starts a stroke at the cursor. If this returns true, end it with region_finish or edit_abort. */
bool region_begin(region_state *region, const picking *pick, workspace *work, unsigned modifiers);
/* Call this after the cursor has moved. `from` is where it was. */
void region_extend(region_state *region, const picking *pick, workspace *work,
                   const double from[2]);
void region_finish(region_state *region, const picking *pick, workspace *work);

#endif
