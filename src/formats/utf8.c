#include "formats/utf8.h"

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>

/* Returns how many bytes the character takes. */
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

static bool steers_terminal(uint32_t c) {
    return c < 0x20 || (c >= 0x7F && c <= 0xA0) || (c >= 0x2028 && c <= 0x202E) ||
           (c >= 0x2066 && c <= 0x2069) || c == 0xFEFF;
}

void gp_utf8_printable(const char *text, char *out, size_t capacity) {
    size_t written = 0;
    for (size_t left = strlen(text); left;) {
        uint32_t character;
        const size_t length = decode((const unsigned char *)text, left, &character);
        char piece[12];
        const size_t size =
            steers_terminal(character)
                ? (size_t)snprintf(piece, sizeof piece, "\\u%04x", (unsigned)character)
                : gp_utf8_repair(text, length, piece);
        if (written + size >= capacity)
            break;
        memcpy(out + written, piece, size);
        written += size;
        text += length;
        left -= length;
    }
    out[written] = 0;
}
