/* What differs between compilers and operating systems. Only this folder may ask which they are.
 *
 * The build defines GP_PLAIN_C to keep the core to standard C11, with no extension and no threads.
 * Every shortcut here has a plain form that gives the same result. */
#ifndef GP_BASE_PLATFORM_COMPILER_H
#define GP_BASE_PLATFORM_COMPILER_H

#include <stdint.h>

#ifndef GP_PLAIN_C
#define GP_PLAIN_C 0
#endif

#ifdef _WIN32
#define GP_WINDOWS 1
#define GP_GL_CALL __stdcall
#else
#define GP_WINDOWS 0
#define GP_GL_CALL
#endif

#if (defined(__GNUC__) || defined(__clang__)) && !GP_PLAIN_C
#define GP_GNU_C 1
#else
#define GP_GNU_C 0
#endif

/* A fused multiply-add would round an edge's two sides apart, and let rays through. Other compilers
 * are told by a flag, which MSVC before 2022 lacks. */
#if defined(_MSC_VER) && !defined(__clang__)
#pragma fp_contract(off)
#endif

/* Marks a function whose argument of this number is a printf format. */
#if GP_GNU_C && defined(__MINGW32__) && !defined(__clang__)
#define GP_PRINTF(index) __attribute__((format(gnu_printf, index, (index) + 1)))
#elif GP_GNU_C
#define GP_PRINTF(index) __attribute__((format(printf, index, (index) + 1)))
#else
#define GP_PRINTF(index)
#endif

/* GP_KEEP_LOOP goes before a short loop that the compiler should vectorise, not unroll.
 * GP_UNROLL goes before one over a few SIMD values, which then stay in registers. */
#if GP_GNU_C
#define GP_KEEP_LOOP _Pragma("GCC unroll 1")
#define GP_UNROLL _Pragma("GCC unroll 4")
#define gp_prefetch(address) __builtin_prefetch(address)
#else
#define GP_KEEP_LOOP
#define GP_UNROLL
#define gp_prefetch(address) ((void)(address))
#endif

/* The index, from 0, of the highest bit that is set. `bits` must not be 0. */
static inline int gp_highest_bit(uint64_t bits) {
#if GP_GNU_C
    return 63 - __builtin_clzll(bits);
#else
    int place = 0;
    for (int step = 32; step; step /= 2)
        place += bits >> (place + step) ? step : 0;
    return place;
#endif
}

/* The same for the lowest. */
static inline int gp_lowest_bit(uint64_t bits) {
#if GP_GNU_C
    return __builtin_ctzll(bits);
#else
    return gp_highest_bit(bits & (~bits + 1));
#endif
}

#endif
