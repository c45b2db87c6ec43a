/* One answer from a picture of host draws and from the scene. */
#ifndef GP_HOST_SEARCH_H
#define GP_HOST_SEARCH_H

#include "host/picture.h"

/* Draws what a search will need of the picture. */
glpick_status gp_host_search_submit(gp_picture *picture, const gp_search *search);
/* Collects the picture that `context` is, and writes the caller's hit. A gp_addition's function. */
glpick_status gp_host_search_answer(void *context, const gp_search *search, glpick_hit *hit);

#endif
