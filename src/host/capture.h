/* Gets primitives back through transform feedback, so that a region misses none for being hidden
 * or smaller than a pixel. Their number is known only afterwards, so this waits for the GPU. */
#ifndef GP_HOST_CAPTURE_H
#define GP_HOST_CAPTURE_H

#include "host/pass.h"

/* Adds the primitives of a draw to the pass. `issue` draws it, through a program that is in use and
 * captures, and may be called twice. */
glpick_status gp_capture_draw(gp_host_pass *pass, gp_guard *guard, const gp_draw *draw,
                              void (*issue)(const void *data), const void *data);

#endif
