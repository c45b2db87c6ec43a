#include "formats/gltf/uri.h"

#include "formats/lexer.h"

#include <stdlib.h>

#define LETTERS_AND_DIGITS "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789"
static const char BASE64[] = LETTERS_AND_DIGITS "+/";

bool gp_uri_is_data(gp_span uri) {
    return uri.size >= 5 && gp_span_is((gp_span){uri.start, 5}, "data:");
}

glpick_status gp_uri_decode_data(gp_job *job, gp_span uri, gp_bytes *bytes, const char **why) {
    enum { SKIP = 64, INVALID };
    *bytes = (gp_bytes){0};
    *why = "its data URI is not valid base64";
    const char *at = memchr(uri.start, ',', uri.size), *const end = uri.start + uri.size;
    if (!at || at - uri.start < 7 || !gp_span_is((gp_span){at - 7, 7}, ";base64"))
        return GLPICK_ERROR_FORMAT;
    uint8_t values[256];
    memset(values, INVALID, sizeof values);
    for (uint8_t i = 0; i < 64; i++)
        values[(uint8_t)BASE64[i]] = i;
    values['='] = values[' '] = values['\n'] = values['\r'] = SKIP;
    char *out = gp_allocate(&job->allocator, uri.size / 4 * 3 + 4, 1);
    if (!out)
        return GP_NO_MEMORY(job);
    size_t size = 0;
    for (uint32_t held = 0, bits = 0; ++at < end;) {
        const uint8_t value = values[(uint8_t)*at];
        if (value == INVALID)
            return GLPICK_ERROR_FORMAT;
        if (value == SKIP) {
            bits = *at == '=' ? 0 : bits;
            continue;
        }
        held = held << 6 | value;
        bits += 6;
        if (bits >= 8) {
            bits -= 8;
            out[size++] = (char)(held >> bits);
        }
    }
    out[size] = 0;
    *bytes = (gp_bytes){out, size};
    return GLPICK_OK;
}

const char *gp_uri_find(const gp_folder *folder, gp_span uri, char found[GP_PATH_SIZE]) {
    const size_t scheme = strspn(uri.start, LETTERS_AND_DIGITS "+-.");
    if (scheme > 1 && strncmp(uri.start + scheme, "://", 3) == 0)
        return "it is a URL, and only local files are read";
    char name[GP_PATH_SIZE];
    size_t size = 0;
    for (size_t i = 0; i < uri.size && size < sizeof name; i++) {
        name[size++] = uri.start[i];
        if (uri.start[i] != '%' || i + 2 >= uri.size)
            continue;
        const char digits[] = {uri.start[i + 1], uri.start[i + 2], 0};
        if (strspn(digits, "0123456789abcdefABCDEF") == 2) {
            name[size - 1] = (char)strtol(digits, NULL, 16);
            i += 2;
        }
    }
    const char *why = gp_file_find(folder, folder->path, (gp_span){name, size}, found);
    /* Some exporters do not escape a name's own percent signs. */
    return why && size != uri.size && !gp_file_find(folder, folder->path, uri, found) ? NULL : why;
}

void gp_uri_add_data(gp_text *json, gp_span data) {
    gp_text_add(json, "\"data:application/octet-stream;base64,");
    char chunk[1024];
    for (size_t i = 0, size = 0; i < data.size; i += 3) {
        uint32_t group = 0;
        for (size_t j = 0; j < 3; j++)
            group = group << 8 | (i + j < data.size ? (uint8_t)data.start[i + j] : 0u);
        for (size_t j = 0; j < 4; j++)
            chunk[size++] = (char)(i + j <= data.size ? BASE64[group >> (18 - 6 * j) & 63] : '=');
        if (size == sizeof chunk || i + 3 >= data.size) {
            gp_text_add_bytes(json, chunk, size);
            size = 0;
        }
    }
    gp_text_add(json, "\"");
}

void gp_uri_add_name(gp_text *json, const char *name) {
    gp_text_add(json, "\"");
    for (; *name; name++)
        gp_text_printf(json, strchr(LETTERS_AND_DIGITS "-._~", *name) ? "%c" : "%%%02X",
                       (uint8_t)*name);
    gp_text_add(json, "\"");
}
