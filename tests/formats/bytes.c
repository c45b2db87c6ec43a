#include "bytes.h"

#include <stb/stb_image_write.h>

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void put_raw(bytes *out, const void *data, size_t size) {
    if (size >= sizeof out->data - out->size)
        abort();
    memcpy(out->data + out->size, data, size);
    out->size += size;
    out->data[out->size] = 0;
}

static void put_formatted(bytes *out, char quote, const char *format, va_list arguments) {
    char text[sizeof out->data];
    const size_t size = (size_t)vsnprintf(text, sizeof text, format, arguments);
    for (char *at = text; *at; at++)
        if (*at == '\'')
            *at = quote;
    put_raw(out, text, size);
}

void put_text(bytes *out, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    put_formatted(out, '\'', format, arguments);
    va_end(arguments);
}

void put_json(bytes *out, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    put_formatted(out, '"', format, arguments);
    va_end(arguments);
}

void put_numbers(bytes *out, char type, const double *values, size_t count) {
    const size_t size = type == 'b' ? 1 : type == 'h' ? 2 : type == 'd' ? 8 : 4;
    for (size_t i = 0; i < count; i++) {
        const union {
            float real;
            uint32_t bits;
        } single = {(float)values[i]};
        const union {
            double real;
            uint64_t bits;
        } wide = {values[i]};
        const uint64_t bits = type == 'f'   ? single.bits
                              : type == 'd' ? wide.bits
                                            : (uint64_t)(int64_t)values[i];
        for (size_t j = 0; j < size; j++)
            put_raw(out, &(uint8_t){(uint8_t)(bits >> 8 * (out->big_endian ? size - 1 - j : j))},
                    1);
    }
}

void put_base64(bytes *out, const bytes *data) {
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    size_t written = 0;
    for (size_t bit = 0; bit < 8 * data->size; bit += 6, written++) {
        const unsigned pair = (uint8_t)data->data[bit / 8] << 8 | (uint8_t)data->data[bit / 8 + 1];
        put_raw(out, &digits[pair >> (10 - bit % 8) & 63], 1);
    }
    put_raw(out, "==", (4 - written % 4) % 4);
}

static void append(void *out, void *data, int size) {
    put_raw(out, data, (size_t)size);
}

void put_png(bytes *out, int width, int height, const uint8_t *texels) {
    if (!stbi_write_png_to_func(append, out, width, height, 4, texels, 4 * width))
        abort();
}

void put_glb(bytes *out, const bytes *json, const bytes *binary) {
    const size_t json_size = (json->size + 3) / 4 * 4, binary_size = (binary->size + 3) / 4 * 4;
    put_text(out, "glTF");
    PUT(out, 'i', 2, (double)(28 + json_size + binary_size), (double)json_size);
    put_text(out, "JSON%-*s", (int)json_size, json->data);
    PUT(out, 'i', (double)binary_size);
    put_raw(out, "BIN", 4);
    put_raw(out, binary->data, binary->size);
    put_raw(out, "\0\0", binary_size - binary->size);
}

void put_stl_header(bytes *out, const char *title, uint32_t count) {
    put_text(out, "%-80s", title);
    PUT(out, 'i', count);
}

void put_stl_facet(bytes *out, double x, unsigned attribute) {
    PUT(out, 'f', 0, 0, 1, x, 0, 0, x + 1, 0, 0, x, 1, 0);
    PUT(out, 'h', attribute);
}
