#include "formats/gltf/json_text.h"

#include <stddef.h>
#include <string.h>

static const char *skip_space(const char *at) {
    return at + strspn(at, " \t\r\n");
}

const char *gp_json_end(const char *value) {
    if (!strchr("\"[{", *value))
        return value + strcspn(value, ",]} \t\r\n");
    const char *at = value;
    size_t depth = 0;
    do {
        if (*at == '"')
            for (at++; *at != '"'; at++)
                at += *at == '\\';
        else if (*at == '[' || *at == '{')
            depth++;
        else if (*at == ']' || *at == '}')
            depth--;
        at++;
    } while (depth);
    return at;
}

const char *gp_json_member(const char *object, const char *name) {
    if (!object || *object != '{')
        return NULL;
    const size_t length = strlen(name);
    const char *found = NULL;
    for (const char *key = skip_space(object + 1); key && *key == '"';) {
        const char *key_end = gp_json_end(key), *value = skip_space(skip_space(key_end) + 1);
        if ((size_t)(key_end - key) == length + 2 && memcmp(key + 1, name, length) == 0)
            found = value;
        key = gp_json_next(value);
    }
    return found;
}

const char *gp_json_first(const char *array) {
    if (!array || *array != '[')
        return NULL;
    const char *first = skip_space(array + 1);
    return *first == ']' ? NULL : first;
}

const char *gp_json_next(const char *element) {
    if (!element)
        return NULL;
    const char *after = skip_space(gp_json_end(element));
    return *after == ',' ? skip_space(after + 1) : NULL;
}
