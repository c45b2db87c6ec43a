/* The apps' additions to gp_text: JSON values, escaping, and lines of the standard streams. */
#ifndef APP_TEXT_H
#define APP_TEXT_H

#include "base/text.h"
#include "common/failure.h"

#include <stdio.h>

/* From malloc; NULL if memory runs out. */
char *string_copy(const char *string);

void text_add_integer(gp_text *out, uint64_t value);
/* Digits that read back as the same double, or `null` if it is not finite. */
void text_add_number(gp_text *out, double value);
/* [1,2.5,3] */
void text_add_numbers(gp_text *out, const double *values, size_t count);
/* A quoted JSON string, escaped in the style GP_ESCAPE_JSON. */
void text_add_json(gp_text *out, const char *string);
/* JSON on one line, with the characters in its strings escaped in the same way. */
void text_add_json_value(gp_text *out, const char *json);
/* For a terminal or a window: escaped in the style GP_ESCAPE_TERMINAL. */
void text_add_safe(gp_text *out, const char *string);

/* A member of a JSON object, other than its first: a comma, the unescaped key and the value. */
void text_member(gp_text *out, const char *key);
void text_member_integer(gp_text *out, const char *key, uint64_t value);
void text_member_number(gp_text *out, const char *key, double value);
void text_member_numbers(gp_text *out, const char *key, const double *values, size_t count);
void text_member_indices(gp_text *out, const char *key, const uint32_t *numbers, size_t count);
/* Adds nothing for NULL. */
void text_member_string(gp_text *out, const char *key, const char *string);

/* Replaces the text with the next line and its newline. False at the end, or on failure. */
bool text_read_line(gp_text *line, FILE *stream);
/* Writes the text and a newline, and flushes. */
bool text_print_line(const gp_text *line, FILE *stream, glpick_error *error);
/* Writes "glpick: MESSAGE" to standard error, escaped for a terminal. */
void text_report(const char *format, ...) GP_PRINTF(1);

#endif
