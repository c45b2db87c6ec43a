#include "check.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>

void test_fail_at(const char *file, int line, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vprint_error(format, arguments);
    va_end(arguments);
    print_error("\n");
    _fail(file, line);
    abort();
}

void test_near_at(const char *file, int line, const char *what, const double *actual,
                  const double *expected, size_t count, double tolerance) {
    for (size_t i = 0; i < count; i++)
        if (actual[i] != expected[i] && !(fabs(actual[i] - expected[i]) <= tolerance))
            test_fail_at(file, line, "%s (number %zu) is %.17g, not within %g of %.17g", what, i,
                         actual[i], tolerance, expected[i]);
}

void test_status_at(const char *file, int line, const char *call, int actual, int expected) {
    if (actual != expected)
        test_fail_at(file, line, "%s gave %d, not %d", call, actual, expected);
}

void test_mentions_at(const char *file, int line, const char *text, const char *word) {
    for (const char *start = text; *start; start++) {
        size_t i = 0;
        while (word[i] && tolower((unsigned char)start[i]) == tolower((unsigned char)word[i]))
            i++;
        if (!word[i])
            return;
    }
    test_fail_at(file, line, "\"%s\" does not mention \"%s\"", text, word);
}

void *test_allocate(size_t count, size_t size) {
    void *block = calloc(count ? count : 1, size);
    assert_that(block, "out of memory");
    return block;
}
