/* The ways to make a context without a window. */
#ifndef GP_HEADLESS_BACKEND_H
#define GP_HEADLESS_BACKEND_H

#include "base/platform/library.h"

#include <glpick/headless.h>

typedef struct gp_backend {
    glpick_backend id;
    gp_library library;
    const char *name;
    const char *remedy; /* what to install when it fails */
    bool has_es;
    glpick_gl_loader loader;
    size_t size; /* of a context's struct */
    /* Fills a zeroed struct with a context that is current on this thread. */
    glpick_status (*create)(void *context, const glpick_headless_desc *desc, glpick_error *error);
    glpick_status (*make_current)(void *context, glpick_error *error);
    /* Does nothing unless the context is current on this thread. */
    void (*release)(void *context);
    void (*destroy)(void *context);
} gp_backend;

extern const gp_backend gp_egl_backend;
extern const gp_backend gp_osmesa_backend;
extern const gp_backend gp_wgl_backend;

/* Releases whatever EGL context is current on this thread, without loading EGL. Mesa's EGL and
 * OSMesa share the thread's current context, but EGL does not notice when OSMesa takes it. */
void gp_egl_step_aside(void);

/* glpick_headless_get_gpu, with `info` our own. `opaque` is a context of EGL's, or NULL. */
glpick_status gp_egl_describe(const void *opaque, uint32_t number, glpick_gpu_info *info,
                              glpick_error *error);

/* Asks `lookup`, such as eglGetProcAddress, of a loaded library for a function. A lookup cannot be
 * a glpick_gl_loader itself, since its calling convention differs on 32-bit Windows. */
glpick_gl_proc gp_driver_function(gp_library library, const char *lookup, const char *name);
/* Records that the driver has no context of this profile. */
glpick_status gp_fail_profile(glpick_profile profile, glpick_error *error);

#endif
