/* Printing numbers so that they read back exactly. The thread must be in the C locale. */
#ifndef GP_BASE_NUMBER_H
#define GP_BASE_NUMBER_H

#include <stddef.h>
#include <stdint.h>

enum { GP_NUMBER_SIZE = 32 };

typedef enum gp_number_style {
    GP_NUMBER_FLOAT,  /* %g with the fewest digits, from 6 on, that give the same float back */
    GP_NUMBER_DOUBLE, /* %g with the fewest digits, from 15 on, that give the same double back */
    GP_NUMBER_JSON    /* 15 digits or else 17, which is faster; no exponent from 1e-5 to 1e15 */
} gp_number_style;

/* These return the number of bytes written, which need not be followed by a 0. */
size_t gp_format_number(double value, gp_number_style style, char out[GP_NUMBER_SIZE]);
size_t gp_format_integer(uint64_t value, char out[GP_NUMBER_SIZE]);

#endif
