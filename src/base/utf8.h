/* Repairing and escaping text that comes from a file or a user. */
#ifndef GP_BASE_UTF8_H
#define GP_BASE_UTF8_H

#include <stddef.h>

/* Converts to valid UTF-8, reading each invalid byte as Latin-1, and returns the new size. That
 * equals `size` only if the text was valid. `out` gets no closing 0, and may be NULL to measure. */
size_t gp_utf8_repair(const char *bytes, size_t size, char *out);

/* Every style writes a character that could control a terminal, reorder the text around it or pass
 * unseen as \uNNNN. They differ in the rest. */
typedef enum gp_escape_style {
    GP_ESCAPE_MESSAGE,  /* an invalid byte is read as Latin-1 */
    GP_ESCAPE_TERMINAL, /* an invalid byte or a control character is written as \xNN */
    GP_ESCAPE_JSON      /* an invalid byte is written as \u00NN; " and \ get a backslash */
} gp_escape_style;

enum { GP_ESCAPE_SIZE = 8 };

/* Takes one character from a string that has not ended, and writes it as valid UTF-8 or as an
 * escape. Returns the number of bytes written. */
size_t gp_utf8_escape(const char **string, gp_escape_style style, char out[GP_ESCAPE_SIZE]);

#endif
