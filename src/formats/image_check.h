/* Checks that stb_image 2.27 does not make before it trusts a file. */
#ifndef GP_FORMATS_IMAGE_CHECK_H
#define GP_FORMATS_IMAGE_CHECK_H

#include "formats/job.h"

/* False for a PNG or JPEG that would make it overrun a table, or take unbounded time or memory. */
bool gp_image_is_safe(gp_span bytes);
/* The most texels that a file of this size and format can hold. */
uint64_t gp_image_capacity(gp_span bytes);

#endif
