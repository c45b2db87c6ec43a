#include "base/error.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

/* Every public struct's size is in this range. A struct_size outside it was never set, or is the
 * size of a pointer. */
enum { SMALLEST_STRUCT = 12, LARGEST_STRUCT = 4096 };

void gp_error_set(glpick_error *error, glpick_status status, const char *format, ...) {
    if (!error)
        return;
    va_list arguments;
    va_start(arguments, format);
    error->status = status;
    (void)vsnprintf(error->message, sizeof error->message, format, arguments);
    va_end(arguments);
}

static size_t size_of(const void *sized) {
    uint32_t size;
    memcpy(&size, sized, sizeof size);
    return size;
}

glpick_status gp_struct_check(const void *theirs, const char *type, glpick_error *error) {
    if (!theirs)
        return GP_FAIL_ARGUMENT(error, "the %s is NULL", type);
    const size_t size = size_of(theirs);
    if (size < SMALLEST_STRUCT || size > LARGEST_STRUCT)
        return GP_FAIL_ARGUMENT(error, "%s.struct_size is %zu: initialise it with GLPICK_SIZED(%s)",
                                type, size, type);
    return GLPICK_OK;
}

glpick_status gp_struct_read(void *ours, size_t our_size, const void *theirs, const char *type,
                             glpick_error *error) {
    GP_TRY(gp_struct_check(theirs, type, error));
    const size_t size = size_of(theirs);
    for (size_t i = our_size; i < size; i++)
        if (((const unsigned char *)theirs)[i])
            return GP_FAIL(error, GLPICK_ERROR_UNSUPPORTED,
                           "the %s sets a field that this older glpick does not have", type);
    memcpy(ours, theirs, size < our_size ? size : our_size);
    if (size < our_size)
        memset((char *)ours + size, 0, our_size - size);
    return GLPICK_OK;
}

void gp_struct_write(void *theirs, const void *ours, size_t our_size) {
    const size_t size = size_of(theirs);
    const size_t skip = sizeof(uint32_t);
    memcpy((char *)theirs + skip, (const char *)ours + skip,
           (size < our_size ? size : our_size) - skip);
    if (size > our_size)
        memset((char *)theirs + our_size, 0, size - our_size);
}

glpick_status gp_check_flags(uint32_t flags, uint32_t known, const char *what,
                             glpick_error *error) {
    if (flags & ~known)
        return GP_FAIL_ARGUMENT(error, "the flags 0x%x do not apply to %s", flags & ~known, what);
    return GLPICK_OK;
}
