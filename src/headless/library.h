/* Opening a system library at run time. */
#ifndef GP_HEADLESS_LIBRARY_H
#define GP_HEADLESS_LIBRARY_H

#include <glpick/base.h>

/* A function's name, and the address of the pointer that receives it. */
typedef struct gp_symbol {
    const char *name;
    void *pointer;
} gp_symbol;

/* Looks the symbols up in the first of `names`, which ends with NULL, that opens. The library then
 * stays for the life of the process, since a driver's threads and exit handlers outlive its
 * contexts. With `only_if_loaded`, one that the process does not have yet is a failure. */
glpick_status gp_library_bind(const char *const *names, bool only_if_loaded,
                              const gp_symbol *symbols, size_t symbol_count, glpick_error *error);

#endif
