/* PNG files, from packed 8-bit pixels with the top row first. `channels` is 3 or 4. */
#ifndef APP_PNG_H
#define APP_PNG_H

#include "common/output_file.h"

bool png_encode(FILE *stream, const uint8_t *pixels, int width, int height, int channels,
                glpick_error *error);
/* Writes the file whole or not at all. */
bool png_write(const char *path, const uint8_t *pixels, int width, int height, int channels,
               glpick_error *error);

#endif
