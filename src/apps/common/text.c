#include "common/text.h"

#include "base/number.h"
#include "base/utf8.h"

#include <errno.h>
#include <math.h>
#include <string.h>

char *string_copy(const char *string) {
    return gp_duplicate(NULL, string, strlen(string) + 1, 1);
}

void text_add_integer(gp_text *out, uint64_t value) {
    char digits[GP_NUMBER_SIZE];
    gp_text_add_bytes(out, digits, gp_format_integer(value, digits));
}

void text_add_number(gp_text *out, double value) {
    char digits[GP_NUMBER_SIZE];
    if (!isfinite(value) || value == 0)
        gp_text_add(out, value == 0 ? "0" : "null");
    else
        gp_text_add_bytes(out, digits, gp_format_number(value, GP_NUMBER_JSON, digits));
}

void text_add_numbers(gp_text *out, const double *values, size_t count) {
    gp_text_add(out, "[");
    for (size_t i = 0; i < count; i++) {
        gp_text_add(out, i ? "," : "");
        text_add_number(out, values[i]);
    }
    gp_text_add(out, "]");
}

static void add_escaped(gp_text *out, const char *string, gp_escape_style style) {
    for (char escaped[GP_ESCAPE_SIZE]; *string;)
        gp_text_add_bytes(out, escaped, gp_utf8_escape(&string, style, escaped));
}

void text_add_json(gp_text *out, const char *string) {
    gp_text_add(out, "\"");
    add_escaped(out, string, GP_ESCAPE_JSON);
    gp_text_add(out, "\"");
}

void text_add_json_value(gp_text *out, const char *json) {
    for (char escaped[GP_ESCAPE_SIZE]; *json;) {
        if (*json == '"' || *json == '\\')
            gp_text_add_bytes(out, json++, 1);
        else
            gp_text_add_bytes(out, escaped, gp_utf8_escape(&json, GP_ESCAPE_JSON, escaped));
    }
}

void text_add_safe(gp_text *out, const char *string) {
    add_escaped(out, string, GP_ESCAPE_TERMINAL);
}

bool text_read_line(gp_text *line, FILE *stream) {
    gp_text_clear(line);
    for (int c = 0; c != '\n' && !line->failed && (c = getc(stream)) != EOF;)
        gp_text_add_bytes(line, &(char){(char)c}, 1);
    return line->length > 0 && !line->failed;
}

bool text_print_line(const gp_text *line, FILE *stream, glpick_error *error) {
    if (line->failed)
        return FAIL_MEMORY(error);
    if (fwrite(gp_text_string(line), 1, line->length, stream) != line->length ||
        fputc('\n', stream) == EOF || fflush(stream) != 0)
        return FAIL(error, GLPICK_ERROR_IO, "cannot write the output: %s", strerror(errno));
    return true;
}

void text_report(const char *format, ...) {
    gp_text message = {0}, safe = {0};
    va_list arguments;
    va_start(arguments, format);
    gp_text_vprintf(&message, format, arguments);
    va_end(arguments);
    text_add_safe(&safe, gp_text_string(&message));
    (void)fprintf(stderr, "glpick: %s\n",
                  message.failed || safe.failed ? "out of memory" : gp_text_string(&safe));
    gp_text_free(&message);
    gp_text_free(&safe);
}

void text_member(gp_text *out, const char *key) {
    gp_text_add(out, ",\"");
    gp_text_add(out, key);
    gp_text_add(out, "\":");
}

void text_member_integer(gp_text *out, const char *key, uint64_t value) {
    text_member(out, key);
    text_add_integer(out, value);
}

void text_member_number(gp_text *out, const char *key, double value) {
    text_member(out, key);
    text_add_number(out, value);
}

void text_member_numbers(gp_text *out, const char *key, const double *values, size_t count) {
    text_member(out, key);
    text_add_numbers(out, values, count);
}

void text_member_indices(gp_text *out, const char *key, const uint32_t *numbers, size_t count) {
    text_member(out, key);
    gp_text_add(out, "[");
    for (size_t i = 0; i < count; i++) {
        if (i)
            gp_text_add_bytes(out, ",", 1);
        text_add_integer(out, numbers[i]);
    }
    gp_text_add(out, "]");
}

void text_member_string(gp_text *out, const char *key, const char *string) {
    if (!string)
        return;
    text_member(out, key);
    text_add_json(out, string);
}
