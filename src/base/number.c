/* Printing is most of the time of a batch or a text save, so common numbers avoid printf. Measured
 * with glibc, that is six times as fast, both for a double and for an integer. */
#include "base/number.h"

#include <assert.h>
#include <float.h>
#include <math.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Writes digits / 10^decimals, without trailing zeros after the point. */
static size_t format_fixed(bool negative, uint64_t digits, int decimals, char *out) {
    for (; decimals > 0 && digits % 10 == 0; decimals--)
        digits /= 10;
    char buffer[GP_NUMBER_SIZE], *const end = buffer + sizeof buffer, *start = end;
    for (int place = 0; digits > 0 || place <= decimals; place++, digits /= 10) {
        if (place == decimals && place > 0)
            *--start = '.';
        *--start = (char)('0' + digits % 10);
    }
    if (negative)
        *--start = '-';
    memcpy(out, start, (size_t)(end - start));
    return (size_t)(end - start);
}

size_t gp_format_integer(uint64_t value, char out[GP_NUMBER_SIZE]) {
    return format_fixed(false, value, 0, out);
}

/* Rounds size * 10^decimals, a number of 17 digits, to an integer with no other rounding error.
 * 10^n is 5^n * 2^n, so this is a 128-bit product of the significand and 5^n, and then a shift. */
static uint64_t scale_exactly(double size, int decimals) {
    int exponent;
    const uint64_t a = (uint64_t)(frexp(size, &exponent) * 0x1p53);
    uint64_t b = 1;
    for (int i = 0; i < decimals; i++)
        b *= 5;
    const uint64_t a_low = a & UINT32_MAX, b_low = b & UINT32_MAX;
    const uint64_t middle = (a_low * b_low >> 32) + (a >> 32) * b_low + a_low * (b >> 32);
    const uint64_t high = (a >> 32) * (b >> 32) + (middle >> 32), low = a * b;
    const int shift = 52 - exponent - decimals;
    assert(shift >= 0 && shift < 64);
    const uint64_t doubled = low >> shift | high << 1 << (63 - shift);
    return (doubled + 1) >> 1;
}

size_t gp_format_number(double value, gp_number_style style, char out[GP_NUMBER_SIZE]) {
    const bool single = style == GP_NUMBER_FLOAT, json = style == GP_NUMBER_JSON;
    const double size = fabs(value);
    int precision = single ? FLT_DIG : DBL_DIG;
    /* Outside this range the number is written with an exponent. */
    if (!single && size >= (json ? 1e-5 : 1e-4) && size < 1e15) {
        double scale = 1;
        int decimals = 0;
        for (; size * scale < 1e14; decimals++)
            scale *= 10;
        /* The 15 digits and the scale are exact doubles, so this division rounds as strtod does. */
        const uint64_t digits = (uint64_t)llround(size * scale);
        if ((double)digits / scale == size)
            return format_fixed(value < 0, digits, decimals, out);
        if (json)
            return format_fixed(value < 0, scale_exactly(size, decimals + 2), decimals + 2, out);
        precision++;
    }
    for (;; precision += json ? 2 : 1) {
        const size_t length = (size_t)snprintf(out, GP_NUMBER_SIZE, "%.*g", precision, value);
        if (precision == DBL_DECIMAL_DIG ||
            (single ? (float)strtod(out, NULL) : strtod(out, NULL)) == value)
            return length;
    }
}
