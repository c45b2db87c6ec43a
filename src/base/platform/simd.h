/* Four floats or integers at a time, for the few loops that are written as SIMD. They are the
 * compiler's vectors where it has them, and arrays elsewhere; both round alike. */
#ifndef GP_BASE_PLATFORM_SIMD_H
#define GP_BASE_PLATFORM_SIMD_H

#include "base/platform/compiler.h"

#include <string.h>

#if GP_GNU_C && defined(__SSE2__)
#include <emmintrin.h>
#endif

/* GP_LANE is one of the four numbers. A comparison gives -1 where it holds, and 0 elsewhere. */
#if GP_GNU_C
typedef float gp_float4 __attribute__((vector_size(16)));
typedef int32_t gp_int4 __attribute__((vector_size(16)));
#define GP_LANE(vector, i) (vector)[i]
#define GP_LANEWISE(result, operand, name, sign, operator)                                         \
    static inline result name(operand a, operand b) {                                              \
        return a operator b;                                                                       \
    }
#else
typedef struct gp_float4 {
    float lanes[4];
} gp_float4;
typedef struct gp_int4 {
    int32_t lanes[4];
} gp_int4;
#define GP_LANE(vector, i) (vector).lanes[i]
#define GP_LANEWISE(result, operand, name, sign, operator)                                         \
    static inline result name(operand a, operand b) {                                              \
        result out;                                                                                \
        for (int i = 0; i < 4; i++)                                                                \
            out.lanes[i] = sign(a.lanes[i] operator b.lanes[i]);                                   \
        return out;                                                                                \
    }
#endif

GP_LANEWISE(gp_float4, gp_float4, gp_add4, +, +)
GP_LANEWISE(gp_float4, gp_float4, gp_sub4, +, -)
GP_LANEWISE(gp_float4, gp_float4, gp_mul4, +, *)
GP_LANEWISE(gp_float4, gp_float4, gp_div4, +, /)
GP_LANEWISE(gp_int4, gp_float4, gp_at_least4, -, >=)
GP_LANEWISE(gp_int4, gp_float4, gp_below4, -, <)
GP_LANEWISE(gp_int4, gp_int4, gp_differ4, -, !=)
GP_LANEWISE(gp_int4, gp_int4, gp_and4, +, &)
GP_LANEWISE(gp_int4, gp_int4, gp_or4, +, |)
GP_LANEWISE(gp_int4, gp_int4, gp_sub_ints4, +, -)
GP_LANEWISE(gp_int4, gp_int4, gp_above4, -, >)

/* Bits may be shifted into the sign, and out. */
static inline gp_int4 gp_shift_left4(gp_int4 a, int bits) {
#if GP_GNU_C
    return a << bits;
#else
    for (int i = 0; i < 4; i++)
        a.lanes[i] = (int32_t)((uint32_t)a.lanes[i] << bits);
    return a;
#endif
}

/* These two need no alignment. */
static inline gp_float4 gp_load_floats(const void *four) {
    gp_float4 out;
    memcpy(&out, four, sizeof out);
    return out;
}
static inline gp_int4 gp_load_ints(const void *four) {
    gp_int4 out;
    memcpy(&out, four, sizeof out);
    return out;
}

static inline gp_float4 gp_floats(float a, float b, float c, float d) {
#if GP_GNU_C
    return (gp_float4){a, b, c, d};
#else
    return (gp_float4){{a, b, c, d}};
#endif
}
static inline gp_float4 gp_splat_float(float value) {
    return gp_floats(value, value, value, value);
}
static inline gp_int4 gp_splat_int(int32_t value) {
#if GP_GNU_C
    return (gp_int4){value, value, value, value};
#else
    return (gp_int4){{value, value, value, value}};
#endif
}

/* Where either number is NaN, these two give `b`'s. */
static inline gp_float4 gp_min4(gp_float4 a, gp_float4 b) {
#if GP_GNU_C && defined(__SSE__)
    return __builtin_ia32_minps(a, b);
#else
    for (int i = 0; i < 4; i++)
        GP_LANE(b, i) = GP_LANE(a, i) < GP_LANE(b, i) ? GP_LANE(a, i) : GP_LANE(b, i);
    return b;
#endif
}
static inline gp_float4 gp_max4(gp_float4 a, gp_float4 b) {
#if GP_GNU_C && defined(__SSE__)
    return __builtin_ia32_maxps(a, b);
#else
    for (int i = 0; i < 4; i++)
        GP_LANE(b, i) = GP_LANE(a, i) > GP_LANE(b, i) ? GP_LANE(a, i) : GP_LANE(b, i);
    return b;
#endif
}

/* The same bits, as the other type. */
static inline gp_int4 gp_bits_of(gp_float4 a) {
    return gp_load_ints(&a);
}
static inline gp_float4 gp_from_bits(gp_int4 a) {
    return gp_load_floats(&a);
}

static inline gp_float4 gp_abs4(gp_float4 a) {
    return gp_from_bits(gp_and4(gp_bits_of(a), gp_splat_int(INT32_MAX)));
}

/* Lanes `i` and `j` of `a`, then lanes `k` and `l` of `b`. The lanes must be constants. */
#if GP_GNU_C && defined(__SSE2__)
#define GP_SHUFFLE(a, i, j, b, k, l) _mm_shuffle_ps(a, b, _MM_SHUFFLE(l, k, j, i))
#else
#define GP_SHUFFLE(a, i, j, b, k, l)                                                               \
    gp_floats(GP_LANE(a, i), GP_LANE(a, j), GP_LANE(b, k), GP_LANE(b, l))
#endif

/* A sorting network, which puts the largest first. None may be NaN. */
static inline gp_float4 gp_sort4(gp_float4 a) {
    for (int stage = 0; stage < 2; stage++) {
        const gp_float4 b = GP_SHUFFLE(a, 1, 0, a, 3, 2), high = gp_max4(a, b), low = gp_min4(a, b);
        a = GP_SHUFFLE(high, 0, 2, low, 0, 2);
    }
    const gp_float4 b = GP_SHUFFLE(a, 0, 2, a, 1, 3), high = gp_max4(a, b), low = gp_min4(a, b);
    return GP_SHUFFLE(high, 0, 1, low, 2, 3);
}

/* Two floats from one place, then two from another. They need no alignment. */
static inline gp_float4 gp_load_pairs(const void *first, const void *second) {
#if GP_GNU_C && defined(__SSE2__)
    double pairs[2];
    memcpy(&pairs[0], first, sizeof *pairs);
    memcpy(&pairs[1], second, sizeof *pairs);
    return _mm_castpd_ps(_mm_setr_pd(pairs[0], pairs[1]));
#else
    float lanes[4];
    memcpy(lanes, first, 2 * sizeof *lanes);
    memcpy(lanes + 2, second, 2 * sizeof *lanes);
    return gp_load_floats(lanes);
#endif
}

/* Rounds towards zero. The numbers must fit. */
static inline gp_int4 gp_truncate4(gp_float4 a) {
#if GP_GNU_C
    return __builtin_convertvector(a, gp_int4);
#else
    gp_int4 out;
    for (int i = 0; i < 4; i++)
        out.lanes[i] = (int32_t)a.lanes[i];
    return out;
#endif
}

static inline void gp_store_floats(void *four, gp_float4 a) {
    memcpy(four, &a, sizeof a);
}

/* Stores past the caches where it can, for an array that is too large for them. It needs no
 * alignment. Call gp_end_streaming before another thread may read what was stored. */
static inline void gp_stream_ints(int32_t *four, gp_int4 a) {
#if GP_GNU_C && defined(__SSE2__)
    if ((uintptr_t)four % sizeof a == 0) {
        _mm_stream_si128((void *)four, (__m128i)a);
        return;
    }
#endif
    memcpy(four, &a, sizeof a);
}
static inline void gp_end_streaming(void) {
#if GP_GNU_C && defined(__SSE2__)
    _mm_sfence();
#endif
}

/* Gives NaN where a comparison holds, and `a` elsewhere. */
static inline gp_float4 gp_blank4(gp_int4 mask, gp_float4 a) {
    return gp_from_bits(gp_or4(mask, gp_bits_of(a)));
}

/* A comparison's result as four bits, with the first lane in the lowest. */
static inline unsigned gp_mask_bits(gp_int4 mask) {
#if GP_GNU_C && defined(__SSE__)
    return (unsigned)__builtin_ia32_movmskps((gp_float4)mask);
#else
    return (unsigned)((GP_LANE(mask, 0) & 1) | (GP_LANE(mask, 1) & 2) | (GP_LANE(mask, 2) & 4) |
                      (GP_LANE(mask, 3) & 8));
#endif
}

#endif
