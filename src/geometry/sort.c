#include "geometry/sort.h"

#include <stdbool.h>
#include <string.h>

enum { SHORT_ARRAY = 48, LONG_ARRAY = 4096, WIDE_DIGIT = 10, NARROW_DIGIT = 6 };

static void insertion_sort(uint64_t *keys, size_t count, unsigned low_bit) {
    for (size_t i = 1; i < count; i++) {
        const uint64_t key = keys[i];
        size_t place = i;
        for (; place > 0 && keys[place - 1] >> low_bit > key >> low_bit; place--)
            keys[place] = keys[place - 1];
        keys[place] = key;
    }
}

static void sort_by_digit(const uint64_t *from, uint64_t *to, size_t count, unsigned shift,
                          unsigned bits) {
    const size_t digits = (size_t)1 << bits;
    size_t starts[1 << WIDE_DIGIT];
    memset(starts, 0, digits * sizeof *starts);
    for (size_t i = 0; i < count; i++)
        starts[from[i] >> shift & (digits - 1)]++;
    for (size_t digit = 0, total = 0; digit < digits; digit++) {
        const size_t size = starts[digit];
        starts[digit] = total;
        total += size;
    }
    for (size_t i = 0; i < count; i++)
        to[starts[from[i] >> shift & (digits - 1)]++] = from[i];
}

uint64_t *gp_sort_keys(uint64_t *keys, uint64_t *spare, size_t count, unsigned low_bit) {
    if (count <= SHORT_ARRAY) {
        insertion_sort(keys, count, low_bit);
        return keys;
    }
    uint64_t varying = 0;
    bool sorted = true;
    for (size_t i = 1; i < count; i++) {
        varying |= keys[i] ^ keys[0];
        sorted &= keys[i - 1] <= keys[i];
    }
    const unsigned bits = count < LONG_ARRAY ? NARROW_DIGIT : WIDE_DIGIT;
    for (unsigned shift = low_bit; shift < 64 && !sorted;) {
        if (!(varying >> shift & 1)) {
            shift++;
            continue;
        }
        sort_by_digit(keys, spare, count, shift, bits);
        uint64_t *const result = spare;
        spare = keys;
        keys = result;
        shift += bits;
    }
    return keys;
}
