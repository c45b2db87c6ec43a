/* WebP images, in a build that has libwebp. */
#ifndef GP_FORMATS_WEBP_H
#define GP_FORMATS_WEBP_H

#include "formats/job.h"

/* False if it is not WebP, or the build cannot read that. */
bool gp_webp_measure(gp_span bytes, int *width, int *height);
/* RGBA from malloc, top row first, or NULL. The size is what gp_webp_measure gave. */
uint8_t *gp_webp_decode(gp_span bytes, int width, int height);

#endif
