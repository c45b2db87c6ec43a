/* Parsing uses Clinger's fast path: if the digits and the power of ten are both exact, a single
 * multiplication or division rounds correctly. Other numbers go to strtod. The fast path takes
 * 12 ns for a typical coordinate, and glibc's strtod 117 ns. */
#include "formats/number.h"

#include "base/ascii.h"

#include <assert.h>
#include <float.h>
#include <math.h>
#include <stdlib.h>

enum { MAX_EXACT_DIGITS = 19, MAX_EXACT_POWER = 22 };

static const double POWERS[MAX_EXACT_POWER + 1] = {1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                                                   1e8,  1e9,  1e10, 1e11, 1e12, 1e13, 1e14, 1e15,
                                                   1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22};

/* Computes digits * 10^power. False if the fast path cannot round it correctly. */
static bool scale_exactly(uint64_t digits, int64_t power, double *value) {
    if (FLT_EVAL_METHOD != 0 || power < -MAX_EXACT_POWER || power > MAX_EXACT_POWER)
        return false;
    const double factor = POWERS[power < 0 ? -power : power];
    if (digits <= UINT64_C(1) << 53) {
        *value = power < 0 ? (double)digits / factor : (double)digits * factor;
        return true;
    }
#if LDBL_MANT_DIG == 64
    /* An x87 long double holds 19 digits exactly. Rounding to it and then to a double is wrong only
     * if the first result lies midway between two doubles. */
    const long double wide =
        power < 0 ? (long double)digits / factor : (long double)digits * factor;
    uint64_t significand;
    memcpy(&significand, &wide, sizeof significand);
    *value = (double)wide;
    return (significand & 0x7FF) != 0x400;
#else
    return false;
#endif
}

static const char *parse_with_libc(const char *text, double *value) {
    char *end;
    *value = strtod(text, &end);
    return end == text ? NULL : end;
}

const char *gp_parse_not_finite(const char *text, double *value) {
    /* A name comes before those that it starts with. Microsoft's older library rounds its names as
     * if they were digits, which gives those from "1.#IO" on. */
    static const struct {
        const char *name;
        bool is_infinite;
    } names[] = {{"infinity", true}, {"inf", true},      {"nanq", false},    {"nans", false},
                 {"nan", false},     {"qnan", false},    {"snan", false},    {"1.#INF", true},
                 {"1.#IND", false},  {"1.#QNAN", false}, {"1.#SNAN", false}, {"1.#IO", true},
                 {"1.#J", true},     {"1.#QNB", false},  {"1.#QO", false},   {"1.#R", false}};
    const char *at = text + (*text == '-' || *text == '+');
    size_t i = 0;
    while (i < sizeof names / sizeof *names && !gp_ascii_starts_with(at, names[i].name))
        i++;
    if (i == sizeof names / sizeof *names)
        return NULL;
    const bool is_padded = *at == '1';
    at += strlen(names[i].name);
    if (is_padded) {
        at += strspn(at, "0");
        if (gp_ascii_lower(*at) == 'e' && (at[1] == '+' || at[1] == '-'))
            at += 2 + strspn(at + 2, "0");
    } else if (*at == '(') {
        const size_t payload = strcspn(at, ") \t\r\n");
        at += at[payload] == ')' ? payload + 1 : 0;
    }
    if (gp_ascii_is_letter(*at))
        return NULL;
    *value = !names[i].is_infinite ? (double)NAN : *text == '-' ? -HUGE_VAL : HUGE_VAL;
    return at;
}

static const char *parse_any(const char *text, double *value) {
    const char *p = text + (*text == '-' || *text == '+');
    const char *const first = p;
    uint64_t digits = 0;
    int64_t power = 0;
    for (; gp_is_digit(*p); p++)
        digits = digits * 10 + (uint64_t)(*p - '0');
    int64_t count = p - first;
    if (*p == '.') {
        const char *const fraction = ++p;
        do {
            uint32_t group;
            const unsigned size = gp_parse_digits(p, &group);
            digits = digits * (uint32_t)POWERS[size] + group;
            p += size;
        } while (gp_is_digit(*p));
        power = fraction - p;
        count -= power;
    }
    if (!count || *p == '#') {
        const char *after = gp_parse_not_finite(text, value);
        if (after || !count)
            return after;
    }
    if (*p == 'e' || *p == 'E') {
        int64_t exponent;
        p = gp_parse_integer(p + 1, &exponent);
        if (!p)
            return NULL;
        if (exponent < -9999 || exponent > 9999)
            return parse_with_libc(text, value);
        power += exponent;
    }
    for (const char *zero = first; count > MAX_EXACT_DIGITS && (*zero == '0' || *zero == '.');)
        count -= *zero++ == '0';
    if (count > MAX_EXACT_DIGITS || !scale_exactly(digits, power, value))
        return parse_with_libc(text, value);
    if (*text == '-')
        *value = -*value;
    return p;
}

/* Most numbers in mesh files are a few digits, a point and a few more. */
const char *gp_parse_real(const char *text, double *value) {
    static const double signs[] = {1, -1};
    const bool negative = *text == '-';
    uint32_t whole, fraction;
    const unsigned before = gp_parse_digits(text + negative, &whole);
    const char *point = text + negative + before;
    if (FLT_EVAL_METHOD != 0 || *point != '.' || before == 0 || before == 8)
        return parse_any(text, value);
    const unsigned after = gp_parse_digits(point + 1, &fraction);
    const char *end = point + 1 + after;
    if ((unsigned char)*end > ' ')
        return parse_any(text, value);
    /* There are at most 15 digits, so only the division rounds. */
    *value = signs[negative] * ((whole * POWERS[after] + fraction) / POWERS[after]);
    return end;
}

static const struct {
    double min, max;
} RANGES[] = {{INT8_MIN, INT8_MAX},   {0, UINT8_MAX},     {INT16_MIN, INT16_MAX}, {0, UINT16_MAX},
              {INT32_MIN, INT32_MAX}, {0, UINT32_MAX},    {-0x1p53, 0x1p53},      {0, 0x1p53},
              {-FLT_MAX, FLT_MAX},    {-DBL_MAX, DBL_MAX}};

bool gp_scalar_round(gp_scalar type, double *value) {
    const double near = type < GP_FLOAT32 ? round(*value) + 0.0 : *value;
    if (!(near >= RANGES[type].min && near <= RANGES[type].max))
        return false;
    *value = type == GP_FLOAT32 ? (float)near : near;
    return true;
}

void gp_scalar_write(char *bytes, gp_scalar type, bool big_endian, double value) {
    assert(type >= GP_FLOAT32 || (value >= RANGES[type].min && value <= RANGES[type].max));
    uint64_t bits;
    if (type == GP_FLOAT64) {
        memcpy(&bits, &value, sizeof bits);
    } else if (type == GP_FLOAT32) {
        const float single = (float)value;
        uint32_t word;
        memcpy(&word, &single, sizeof word);
        bits = word;
    } else {
        bits = (uint64_t)(int64_t)value;
    }
    const size_t size = gp_scalar_size(type);
    for (size_t i = 0; i < size; i++)
        bytes[big_endian ? size - 1 - i : i] = (char)(bits >> 8 * i);
}

double gp_scalar_unit(gp_scalar type) {
    return type < GP_FLOAT32 ? RANGES[type].max : 1;
}
