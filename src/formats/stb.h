/* Wrappers that keep stb_image, and the compiler flags that it needs, in one object file. */
#ifndef GP_FORMATS_STB_H
#define GP_FORMATS_STB_H

#include <stdbool.h>
#include <stdint.h>

bool gp_stb_measure(const void *bytes, int size, int *width, int *height);
/* RGBA from malloc, top row first. NULL if decoding fails, or gives another size than this. */
uint8_t *gp_stb_decode(const void *bytes, int size, int width, int height);
/* Whether this thread's last decoding failed for lack of memory. */
bool gp_stb_lacked_memory(void);

#endif
