/* Opening a system's GL libraries at run time. */
#ifndef GP_BASE_PLATFORM_LIBRARY_H
#define GP_BASE_PLATFORM_LIBRARY_H

#include <glpick/pick.h>

typedef enum gp_library {
    GP_LIBRARY_EGL,
    GP_LIBRARY_GLX,
    GP_LIBRARY_OSMESA,
    GP_LIBRARY_WGL
} gp_library;

/* A function's name, and the address of the pointer that receives it. */
typedef struct gp_symbol {
    const char *name;
    void *pointer;
} gp_symbol;

/* False if this kind of system never has the library, whatever is installed. */
bool gp_library_is_possible(gp_library library);
/* Opens a library and looks the symbols up. It then stays for the life of the process,
 * since a driver's threads and exit handlers outlive its contexts. With `only_if_loaded`, a library
 * that the process does not have yet is a failure. */
glpick_status gp_library_bind(gp_library library, bool only_if_loaded, const gp_symbol *symbols,
                              size_t symbol_count, glpick_error *error);
/* A function that a loaded library exports, or NULL. */
glpick_gl_proc gp_library_function(gp_library library, const char *name);
/* While this is on, a leak checker ignores what a library allocates on this thread. */
void gp_library_ignore_leaks(bool on);

#endif
