/* Reporting failures, and reading the caller's growable structs. */
#ifndef GP_BASE_ERROR_H
#define GP_BASE_ERROR_H

#include "base/platform/compiler.h"

#include <glpick/base.h>

#define GP_COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

/* -1, 0 or 1, as qsort wants. To sort by several keys, add their results with the weights
 * ..., 4, 2, 1: the sum has the sign of the first that is not 0. */
#define GP_COMPARE(a, b) (((a) > (b)) - ((a) < (b)))

static inline int gp_compare_uint32(const void *a, const void *b) {
    return GP_COMPARE(*(const uint32_t *)a, *(const uint32_t *)b);
}

/* Returns from the calling function if `call` fails. */
#define GP_TRY(call)                                                                               \
    do {                                                                                           \
        const glpick_status gp_try_status = (call);                                                \
        if (gp_try_status < 0)                                                                     \
            return gp_try_status;                                                                  \
    } while (0)

/* `error` may be NULL. */
void gp_error_set(glpick_error *error, glpick_status status, const char *format, ...) GP_PRINTF(3);

/* Records a failure and evaluates to `status`. It is a macro so that analysers see that. */
#define GP_FAIL(error, status, ...) (gp_error_set(error, status, __VA_ARGS__), (status))
#define GP_FAIL_MEMORY(error) GP_FAIL(error, GLPICK_ERROR_MEMORY, "out of memory")
#define GP_FAIL_ARGUMENT(error, ...) GP_FAIL(error, GLPICK_ERROR_ARGUMENT, __VA_ARGS__)

/* Fails if `what` was given flags that are not among the known ones. */
glpick_status gp_check_flags(uint32_t flags, uint32_t known, const char *what, glpick_error *error);
/* Returns from the calling function unless an enum's value is from 0 to `last`. */
#define GP_CHECK_ENUM(value, last, name, error)                                                    \
    GP_TRY((unsigned)(value) <= (last)                                                             \
               ? GLPICK_OK                                                                         \
               : GP_FAIL_ARGUMENT(error, "unknown " name " %d", (int)(value)))

/* Copies the caller's struct into `ours`, zeroing the fields that its release lacked. A newer
 * caller's extra fields must be zero, since ignoring them would change the meaning. */
glpick_status gp_struct_read(void *ours, size_t our_size, const void *theirs, const char *type,
                             glpick_error *error);
/* Checks that an output struct is there and has its size set. */
glpick_status gp_struct_check(const void *theirs, const char *type, glpick_error *error);
/* Fills as much of a checked output struct as the caller has room for, and keeps its size. */
void gp_struct_write(void *theirs, const void *ours, size_t our_size);

#define GP_STRUCT_READ(type, ours, theirs, error)                                                  \
    gp_struct_read(ours, sizeof(type), theirs, #type, error)

#endif
