#include "headless/library.h"

#include "base/error.h"

#include <dlfcn.h>
#include <string.h>

static void *open_first(const char *const *names, int flags, glpick_error *error) {
    for (size_t i = 0; names[i]; i++) {
        void *library = dlopen(names[i], flags);
        if (library)
            return library;
        const char *reason = dlerror();
        if (i == 0)
            gp_error_set(error, GLPICK_ERROR_UNSUPPORTED, "%s", reason ? reason : names[i]);
    }
    return NULL;
}

glpick_status gp_library_bind(const char *const *names, bool only_if_loaded,
                              const gp_symbol *symbols, size_t symbol_count, glpick_error *error) {
    const int flags = RTLD_LAZY | RTLD_LOCAL | RTLD_NODELETE | (only_if_loaded ? RTLD_NOLOAD : 0);
    void *library = open_first(names, flags, error);
    if (!library)
        return GLPICK_ERROR_UNSUPPORTED;
    glpick_status status = GLPICK_OK;
    for (size_t i = 0; i < symbol_count && status == GLPICK_OK; i++) {
        void *address = dlsym(library, symbols[i].name);
        memcpy(symbols[i].pointer, &address, sizeof address);
        if (!address)
            status =
                GP_FAIL(error, GLPICK_ERROR_UNSUPPORTED, "%s has no %s", names[0], symbols[i].name);
    }
    (void)dlclose(library);
    return status;
}
