/* A growing string. */
#ifndef GP_BASE_TEXT_H
#define GP_BASE_TEXT_H

#include "base/memory.h"
#include "base/platform/compiler.h"

#include <stdarg.h>

/* All zero is an empty string that uses the C library's allocator. If memory runs out, `failed` is
 * set and later additions are dropped, so one check at the end is enough. */
typedef struct gp_text {
    char *data; /* NULL until something is added, and then closed by a 0 */
    size_t length, capacity;
    bool failed;
    const gp_allocator *allocator;
} gp_text;

void gp_text_free(gp_text *text);
/* Empties the string and keeps its memory. */
void gp_text_clear(gp_text *text);
/* Never NULL. */
const char *gp_text_string(const gp_text *text);

void gp_text_add(gp_text *text, const char *string);
void gp_text_add_bytes(gp_text *text, const void *bytes, size_t count);
void gp_text_printf(gp_text *text, const char *format, ...) GP_PRINTF(2);
void gp_text_vprintf(gp_text *text, const char *format, va_list arguments);

#endif
