/* The ways to make a context without a window. */
#ifndef GP_HEADLESS_BACKEND_H
#define GP_HEADLESS_BACKEND_H

#include <glpick/headless.h>

typedef struct gp_backend {
    glpick_backend id;
    const char *name;
    const char *packages; /* Debian's and Ubuntu's */
    /* A context that is current on this thread, or NULL. */
    void *(*create)(glpick_profile profile, glpick_gl_loader *loader, glpick_error *error);
    glpick_status (*make_current)(void *context, glpick_error *error);
    /* Does nothing unless the context is current on this thread. */
    void (*release)(void *context);
    void (*destroy)(void *context);
} gp_backend;

extern const gp_backend gp_egl_backend;
extern const gp_backend gp_osmesa_backend;

/* Releases whatever EGL context is current on this thread, without loading EGL. Mesa's EGL and
 * OSMesa share the thread's current context, but EGL does not notice when OSMesa takes it. */
void gp_egl_step_aside(void);

const char *gp_profile_name(glpick_profile profile);

#endif
