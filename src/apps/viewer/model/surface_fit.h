/* The first query of a scene with solid points fits their surface, which can take seconds. So the
 * window makes that query on a second thread, and the camera can move in the meantime.
 *
 * Other queries need no care, since they just wait for the fit. A change to the scene must either
 * finish the fit first or hold its lock. */
#ifndef APP_VIEWER_SURFACE_FIT_H
#define APP_VIEWER_SURFACE_FIT_H

#include "base/platform/threads.h"

#include <glpick/pick.h>

typedef struct surface_fit {
    gp_lock lock;
    glpick_picker *picker; /* which nothing else uses */
    gp_atomic pending;
} surface_fit;

/* Asks for a fit of the picker's scene. NULL withdraws the request, or waits if it has begun. */
void surface_fit_request(surface_fit *fit, glpick_picker *picker);
bool surface_fit_is_pending(surface_fit *fit);
/* Makes the fit that is pending, or waits for the thread that is making it. */
void surface_fit_finish(surface_fit *fit);

#endif
