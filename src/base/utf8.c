#include "base/utf8.h"

#include <assert.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>

/* Returns how many bytes the character takes. An invalid byte is a character by itself. */
static size_t decode(const unsigned char *bytes, size_t size, uint32_t *character) {
    static const uint32_t smallest[] = {0, 0, 0x80, 0x800, 0x10000};
    *character = bytes[0];
    const size_t length = bytes[0] >= 0xF0 ? 4 : bytes[0] >= 0xE0 ? 3 : 2;
    if (bytes[0] < 0xC0 || bytes[0] > 0xF4 || length > size)
        return 1;
    uint32_t value = bytes[0] & (0x7Fu >> length);
    for (size_t i = 1; i < length; i++) {
        if ((bytes[i] & 0xC0) != 0x80)
            return 1;
        value = value << 6 | (bytes[i] & 0x3Fu);
    }
    if (value < smallest[length] || value > 0x10FFFF || (value >= 0xD800 && value <= 0xDFFF))
        return 1;
    *character = value;
    return length;
}

size_t gp_utf8_repair(const char *bytes, size_t size, char *out) {
    size_t written = 0;
    for (size_t i = 0; i < size;) {
        uint32_t character;
        const size_t length = decode((const unsigned char *)bytes + i, size - i, &character);
        const bool latin = length == 1 && character >= 0x80;
        if (out && latin) {
            out[written] = (char)(0xC0 | character >> 6);
            out[written + 1] = (char)(0x80 | (character & 0x3F));
        } else if (out) {
            memcpy(out + written, bytes + i, length);
        }
        written += latin ? 2 : length;
        i += length;
    }
    return written;
}

static bool is_control(uint32_t c) {
    return c < 0x20 || (c >= 0x7F && c <= 0x9F);
}

/* The no-break spaces, the line separators, and the controls of bidirectional text. */
static bool is_invisible(uint32_t c) {
    return c == 0xA0 || c == 0xFEFF || c == 0x061C || c == 0x200E || c == 0x200F ||
           (c >= 0x2028 && c <= 0x202E) || (c >= 0x2066 && c <= 0x2069);
}

size_t gp_utf8_escape(const char **string, gp_escape_style style, char out[GP_ESCAPE_SIZE]) {
    const char *start = *string;
    assert(*start);
    uint32_t c;
    /* The closing 0 is not a continuation byte, so decoding never reads past it. */
    const size_t length = decode((const unsigned char *)start, SIZE_MAX, &c);
    *string += length;
    const bool invalid = length == 1 && c >= 0x80;
    const bool unprintable = is_control(c) || (invalid && style != GP_ESCAPE_MESSAGE);
    if (unprintable && style == GP_ESCAPE_TERMINAL)
        return (size_t)snprintf(out, GP_ESCAPE_SIZE, "\\x%02x", (uint8_t)c);
    if (unprintable || is_invisible(c))
        return (size_t)snprintf(out, GP_ESCAPE_SIZE, "\\u%04x", (uint16_t)c);
    if (style == GP_ESCAPE_JSON && (c == '"' || c == '\\'))
        return (size_t)snprintf(out, GP_ESCAPE_SIZE, "\\%c", (char)c);
    return gp_utf8_repair(start, length, out);
}
