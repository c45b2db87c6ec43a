/* Making text of a file's bytes. A byte that is not part of valid UTF-8 is read as Latin-1. */
#ifndef GP_FORMATS_UTF8_H
#define GP_FORMATS_UTF8_H

#include <stddef.h>

/* Returns the size of the valid text, and writes it, without a closing 0, unless `out` is NULL.
 * That size equals `size` only if the bytes were valid already. */
size_t gp_utf8_repair(const char *bytes, size_t size, char *out);
/* Copies as much as fits, with escapes in place of the characters that steer a terminal. */
void gp_utf8_printable(const char *text, char *out, size_t capacity);

#endif
