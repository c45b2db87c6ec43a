/* The element under the cursor, kept until the cursor, the mode or the view changes. */
#ifndef APP_VIEWER_HOVER_H
#define APP_VIEWER_HOVER_H

#include "viewer/tools/picking.h"

typedef struct hover_state {
    glpick_hit hit;
    glpick_kind other_face_kind; /* the face under the cursor, if the mode wants another kind */
    double pick_seconds;
    bool stale;            /* set this after changing the `picking` that it came from */
    uint64_t view_version; /* the workspace's, at the last pick */
    glpick_hit last_click; /* where an Alt+click goes on from */
    double last_click_at[2];
} hover_state;

/* Picks again if the hit is out of date. Without `enabled`, the new hit is a miss. */
void hover_update(hover_state *hover, const picking *pick, workspace *work, bool enabled);
/* Notes a click. With Alt held, it first moves the hit on to the next element behind. */
void hover_click(hover_state *hover, const picking *pick, const workspace *work);

#endif
