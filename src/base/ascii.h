/* Comparing text in either case. Only ASCII letters have a case here, whatever the locale. */
#ifndef GP_BASE_ASCII_H
#define GP_BASE_ASCII_H

#include <stdbool.h>
#include <string.h>

static inline int gp_ascii_lower(char c) {
    return c >= 'A' && c <= 'Z' ? c + ('a' - 'A') : c;
}

static inline bool gp_ascii_starts_with(const char *string, const char *prefix) {
    for (; *prefix; string++, prefix++)
        if (gp_ascii_lower(*string) != gp_ascii_lower(*prefix))
            return false;
    return true;
}

static inline bool gp_ascii_equal(const char *a, const char *b) {
    return gp_ascii_starts_with(a, b) && !a[strlen(b)];
}

static inline bool gp_ascii_is_letter(char c) {
    return gp_ascii_lower(c) >= 'a' && gp_ascii_lower(c) <= 'z';
}

#endif
