/* Numbers as files hold them, in text and in binary. For use inside a job, in the C locale. */
#ifndef GP_FORMATS_NUMBER_H
#define GP_FORMATS_NUMBER_H

#include "base/platform/compiler.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

/* Text that is parsed must end with this many zero bytes, since digits are read eight at a time. */
enum { GP_TEXT_PADDING = 8 };

/* Reads a decimal number, correctly rounded, or what gp_parse_not_finite reads. Returns the byte
 * after it, or NULL if there is none. */
const char *gp_parse_real(const char *text, double *value);
/* The same for NaN and infinity alone, in any spelling that a C library prints. */
const char *gp_parse_not_finite(const char *text, double *value);

static inline bool gp_is_digit(char c) {
    return c >= '0' && c <= '9';
}

static inline uint32_t gp_read_uint32(const char *bytes, bool big_endian) {
    const unsigned char *b = (const unsigned char *)bytes;
    return big_endian ? (uint32_t)b[0] << 24 | (uint32_t)b[1] << 16 | (uint32_t)b[2] << 8 | b[3]
                      : (uint32_t)b[3] << 24 | (uint32_t)b[2] << 16 | (uint32_t)b[1] << 8 | b[0];
}

/* Reads up to eight digits at once, as the bytes of one word (SWAR), and returns their count. */
static inline unsigned gp_parse_digits(const char *text, uint32_t *value) {
    const uint64_t each = UINT64_C(0x0101010101010101);
    uint64_t word = (uint64_t)gp_read_uint32(text + 4, false) << 32 | gp_read_uint32(text, false);
    word ^= '0' * each;
    /* Sets the top bit of each byte that is not a digit. A carry can spoil the bytes after the
     * first such byte, but only the first is used. */
    const uint64_t others = ((word + (0x80 - 10) * each) | word) & 0x80 * each;
    const unsigned count = others ? (unsigned)gp_lowest_bit(others) / 8 : 8;
    word = count ? word << (64 - 8 * count) : 0;
    /* Neighbouring digits are combined into pairs, then fours, and then all eight. */
    word = (word * 10 + (word >> 8)) & UINT64_C(0x00FF00FF00FF00FF);
    word = (word * 100 + (word >> 16)) & UINT64_C(0x0000FFFF0000FFFF);
    *value = (uint32_t)(word * 10000 + (word >> 32));
    return count;
}

/* As gp_parse_real. A number too large for 64 bits gives a value of at least 9e17. */
static inline const char *gp_parse_integer(const char *text, int64_t *value) {
    const bool negative = *text == '-';
    text += negative || *text == '+';
    uint32_t start;
    const unsigned count = gp_parse_digits(text, &start);
    if (!count)
        return NULL;
    int64_t sum = start;
    for (text += count; gp_is_digit(*text); text++)
        if (sum < INT64_MAX / 10)
            sum = sum * 10 + (*text - '0');
    *value = negative ? -sum : sum;
    return text;
}

typedef enum gp_scalar {
    GP_INT8,
    GP_UINT8,
    GP_INT16,
    GP_UINT16,
    GP_INT32,
    GP_UINT32,
    GP_INT64,
    GP_UINT64,
    GP_FLOAT32,
    GP_FLOAT64
} gp_scalar;

static inline size_t gp_scalar_size(gp_scalar type) {
    static const uint8_t sizes[] = {1, 1, 2, 2, 4, 4, 8, 8, 4, 8};
    return sizes[type];
}

static inline double gp_scalar_read(const char *bytes, gp_scalar type, bool big_endian) {
    const unsigned char *b = (const unsigned char *)bytes;
    if (type <= GP_UINT8)
        return type == GP_INT8 ? (int8_t)b[0] : b[0];
    if (type <= GP_UINT16) {
        const int word = b[!big_endian] << 8 | b[big_endian];
        return type == GP_INT16 ? (int16_t)word : word;
    }
    const union {
        uint32_t bits;
        int32_t integer;
        float real;
    } first = {gp_read_uint32(bytes, big_endian)};
    if (type == GP_FLOAT32)
        return first.real;
    if (type <= GP_UINT32)
        return type == GP_INT32 ? (double)first.integer : (double)first.bits;
    const uint64_t second = gp_read_uint32(bytes + 4, big_endian);
    const union {
        uint64_t bits;
        int64_t integer;
        double real;
    } both = {big_endian ? (uint64_t)first.bits << 32 | second : second << 32 | first.bits};
    return type == GP_FLOAT64 ? both.real
           : type == GP_INT64 ? (double)both.integer
                              : (double)both.bits;
}

/* Rounds `value` to the nearest that the type holds. False if it is out of the type's range. */
bool gp_scalar_round(gp_scalar type, double *value);
/* `value` must be in the type's range. */
void gp_scalar_write(char *bytes, gp_scalar type, bool big_endian, double value);
/* The value that stands for 1 in a colour or a normalised integer. */
double gp_scalar_unit(gp_scalar type);

#endif
