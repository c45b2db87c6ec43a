#include "common/text.h"

#include <errno.h>
#include <math.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

char *string_copy(const char *string) {
    const size_t size = strlen(string) + 1;
    char *copy = malloc(size);
    return copy ? memcpy(copy, string, size) : NULL;
}

/* Adds value / 10^decimals. */
static void add_fixed(gp_text *out, uint64_t value, int decimals) {
    char digits[48];
    char *start = digits + sizeof digits;
    for (int place = 0; value > 0 || place <= decimals; place++, value /= 10) {
        if (place == decimals && place > 0)
            *--start = '.';
        *--start = (char)('0' + value % 10);
    }
    gp_text_add_bytes(out, start, (size_t)(digits + sizeof digits - start));
}

void text_add_integer(gp_text *out, uint64_t value) {
    add_fixed(out, value, 0);
}

/* size * 10^decimals to the nearest whole number, exactly, for a result of 17 digits. It multiplies
 * the significand by 5^decimals into 128 bits, in halves of 32; the powers of two are a shift. */
static uint64_t scaled_exactly(double size, int decimals) {
    int exponent;
    const uint64_t a = (uint64_t)(frexp(size, &exponent) * 0x1p53);
    uint64_t b = 1;
    for (int i = 0; i < decimals; i++)
        b *= 5;
    const uint64_t a_low = a & UINT32_MAX, b_low = b & UINT32_MAX;
    const uint64_t middle = (a_low * b_low >> 32) + (a >> 32) * b_low + a_low * (b >> 32);
    const uint64_t high = (a >> 32) * (b >> 32) + (middle >> 32), low = a * b;
    const int shift = 52 - exponent - decimals;
    const uint64_t doubled = low >> shift | high << 1 << (63 - shift);
    return (doubled + 1) >> 1;
}

/* For a size from 1e-5 to 1e15, several times as fast as printf, which is most of a batch's time.
 * It tries 15 digits first, so that 0.1 is not 0.10000000000000001: the digits and the power of ten
 * are both exact doubles, so dividing them rounds as strtod does. 17 digits are always enough. */
static void add_ordinary_number(gp_text *out, double value) {
    const double size = fabs(value);
    double scale = 1;
    int decimals = 0;
    for (; size * scale < 1e14; decimals++)
        scale *= 10;
    uint64_t digits = (uint64_t)llround(size * scale);
    if ((double)digits / scale != size) {
        decimals += 2;
        digits = scaled_exactly(size, decimals);
    }
    for (; decimals > 0 && digits % 10 == 0; decimals--)
        digits /= 10;
    if (value < 0)
        gp_text_add(out, "-");
    add_fixed(out, digits, decimals);
}

void text_add_number(gp_text *out, double value) {
    if (!isfinite(value) || value == 0) {
        gp_text_add(out, value == 0 ? "0" : "null");
        return;
    }
    if (fabs(value) >= 1e-5 && fabs(value) < 1e15) {
        add_ordinary_number(out, value);
        return;
    }
    char digits[32];
    (void)snprintf(digits, sizeof digits, "%.15g", value);
    if (strtod(digits, NULL) != value)
        (void)snprintf(digits, sizeof digits, "%.17g", value);
    gp_text_add(out, digits);
}

void text_add_numbers(gp_text *out, const double *values, size_t count) {
    gp_text_add(out, "[");
    for (size_t i = 0; i < count; i++) {
        gp_text_add(out, i ? "," : "");
        text_add_number(out, values[i]);
    }
    gp_text_add(out, "]");
}

/* The length of the UTF-8 character at `at`, or 0 with the byte as `code` if there is none. */
static size_t decode(const char *at, uint32_t *code) {
    static const uint32_t least[] = {0, 0, 0x80, 0x800, 0x10000};
    const uint32_t lead = (unsigned char)at[0];
    *code = lead;
    if (lead < 0x80)
        return 1;
    if (lead < 0xC0 || lead >= 0xF8)
        return 0;
    const size_t length = lead < 0xE0 ? 2 : lead < 0xF0 ? 3 : 4;
    uint32_t value = lead & (0x7Fu >> length);
    for (size_t i = 1; i < length; i++) {
        const uint32_t next = (unsigned char)at[i];
        if ((next & 0xC0) != 0x80)
            return 0;
        value = value << 6 | (next & 0x3F);
    }
    if (value < least[length] || value > 0x10FFFF || (value >= 0xD800 && value <= 0xDFFF))
        return 0;
    *code = value;
    return length;
}

static bool is_control(uint32_t code) {
    return code < 0x20 || (code >= 0x7F && code <= 0x9F);
}

/* Line separators, and the marks that change the direction of the text after them. */
static bool disturbs_layout(uint32_t code) {
    return code == 0x061C || code == 0x200E || code == 0x200F ||
           (code >= 0x2028 && code <= 0x202E) || (code >= 0x2066 && code <= 0x2069);
}

static void add_escaped(gp_text *out, const char *string, bool json) {
    while (*string) {
        uint32_t code;
        const size_t length = decode(string, &code);
        if (!length || is_control(code))
            gp_text_printf(out, json ? "\\u%04x" : "\\x%02x", code);
        else if (disturbs_layout(code))
            gp_text_printf(out, "\\u%04x", code);
        else if (json && (code == '"' || code == '\\'))
            gp_text_printf(out, "\\%c", (char)code);
        else
            gp_text_add_bytes(out, string, length);
        string += length ? length : 1;
    }
}

void text_add_json(gp_text *out, const char *string) {
    gp_text_add(out, "\"");
    add_escaped(out, string, true);
    gp_text_add(out, "\"");
}

void text_add_safe(gp_text *out, const char *string) {
    add_escaped(out, string, false);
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

void text_member_string(gp_text *out, const char *key, const char *string) {
    if (!string)
        return;
    text_member(out, key);
    text_add_json(out, string);
}
