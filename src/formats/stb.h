/* The little of stb_image that is used, so that its code and names stay in one object. */
#ifndef GP_FORMATS_STB_H
#define GP_FORMATS_STB_H

#include <stdbool.h>
#include <stdint.h>

bool gp_stb_measure(const void *bytes, int size, int *width, int *height);
/* RGBA, top row first; NULL unless the image decodes, to the measured size. */
uint8_t *gp_stb_decode(const void *bytes, int size, int width, int height);
/* Whether that is why this thread's last decoding failed. */
bool gp_stb_lacked_memory(void);
void gp_stb_free(uint8_t *texels);

#endif
