#include "base/text.h"

#include <stdio.h>
#include <string.h>

void gp_text_free(gp_text *text) {
    gp_free(text->allocator, text->data);
    *text = (gp_text){.allocator = text->allocator};
}

void gp_text_clear(gp_text *text) {
    text->length = 0;
    text->failed = false;
    if (text->data)
        text->data[0] = '\0';
}

const char *gp_text_string(const gp_text *text) {
    return text->data ? text->data : "";
}

/* Makes room for `count` more bytes and the closing 0. */
static bool reserve(gp_text *text, size_t count) {
    const size_t wanted = text->length + count + 1;
    if (!text->failed && wanted > text->capacity)
        text->failed = !gp_array_grow(text->allocator, &text->data, &text->capacity, wanted, 1);
    return !text->failed;
}

void gp_text_add_bytes(gp_text *text, const void *bytes, size_t count) {
    if (!reserve(text, count))
        return;
    memcpy(text->data + text->length, bytes, count);
    text->length += count;
    text->data[text->length] = '\0';
}

void gp_text_add(gp_text *text, const char *string) {
    gp_text_add_bytes(text, string, strlen(string));
}

void gp_text_vprintf(gp_text *text, const char *format, va_list arguments) {
    va_list again;
    va_copy(again, arguments);
    const int count = vsnprintf(NULL, 0, format, arguments);
    text->failed |= count < 0;
    if (reserve(text, (size_t)count))
        text->length +=
            (size_t)vsnprintf(text->data + text->length, (size_t)count + 1, format, again);
    va_end(again);
}

void gp_text_printf(gp_text *text, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    gp_text_vprintf(text, format, arguments);
    va_end(arguments);
}
