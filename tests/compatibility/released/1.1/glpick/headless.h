/* A GL context with no window, for servers and CI. Link glpick::headless. EGL, OSMesa and WGL
 * are loaded at run time, so a program can start on a machine that has none of them.
 *
 * Threads: a context is current on one thread at a time. Contexts are independent: each thread may
 * make, use and destroy its own. A driver, once loaded, stays for the life of the process. */
#ifndef GLPICK_HEADLESS_H
#define GLPICK_HEADLESS_H

#include "pick.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct glpick_headless glpick_headless;

typedef enum glpick_backend {
    GLPICK_BACKEND_AUTO = 0, /* WGL on Windows; then EGL, on a GPU if there is one; then OSMesa */
    GLPICK_BACKEND_EGL = 1,
    GLPICK_BACKEND_OSMESA = 2,
    GLPICK_BACKEND_WGL = 3 /* Windows only; each context has a hidden window and a thread for it */
} glpick_backend;

typedef enum glpick_profile {
    GLPICK_PROFILE_CORE = 0,          /* OpenGL 3.3 or later */
    GLPICK_PROFILE_COMPATIBILITY = 1, /* the same, with the fixed-function pipeline */
    GLPICK_PROFILE_ES = 2             /* OpenGL ES 3.0 or later; EGL only */
} glpick_profile;

/* For the `gpu` field: EGL's device number `n`, counted from 0 as `glpick doctor` lists them. */
#define GLPICK_GPU(n) ((n) + 1)

typedef struct glpick_headless_desc {
    uint32_t struct_size;
    glpick_backend backend;
    glpick_profile profile;
    /* GLPICK_GPU(n), which needs GLPICK_BACKEND_AUTO or GLPICK_BACKEND_EGL. If it is 0, those two
     * backends take the device's number from the environment variable GLPICK_GPU. If that is unset
     * or empty, they use the first device that works. */
    uint32_t gpu;
} glpick_headless_desc;

/* Creates a context, and makes it current on this thread. It has no usable default framebuffer, so
 * draw into framebuffer objects. `desc` may be NULL. On failure it returns NULL, and the message
 * says what to install.
 *
 * A chosen GPU never falls back on another device or backend. It fails with GLPICK_ERROR_ARGUMENT
 * if there is no such device, and with GLPICK_ERROR_GL if the device or EGL does not work. So
 * GLPICK_ERROR_UNSUPPORTED means that no GPU was chosen, and the caller may then fall back on a
 * context of its own. */
GLPICK_API glpick_headless *glpick_headless_create(const glpick_headless_desc *desc,
                                                   glpick_error *error);
/* The context must not be current on another thread. It may be NULL. */
GLPICK_API void glpick_headless_destroy(glpick_headless *context);
/* Replaces this thread's current context, even if that is another backend's. */
GLPICK_API glpick_status glpick_headless_make_current(glpick_headless *context,
                                                      glpick_error *error);
/* Makes the context no longer current, so that another thread can take it. */
GLPICK_API void glpick_headless_release(glpick_headless *context);
/* The loader to pass to glpick_picker_create. It can also load your own GL functions, including
 * those of OpenGL 1.1. Call it while the context is current. Functions that were loaded for one
 * backend do not work with another. */
GLPICK_API glpick_gl_loader glpick_headless_loader(const glpick_headless *context);
/* The backend that the context uses, or GLPICK_BACKEND_AUTO if `context` is NULL. */
GLPICK_API glpick_backend glpick_headless_backend(const glpick_headless *context);

enum glpick_gpu_flags {
    GLPICK_GPU_SOFTWARE = 1, /* it renders on the CPU */
    GLPICK_GPU_IN_USE = 2    /* the given context is on it */
};

typedef struct glpick_gpu_info {
    uint32_t struct_size;
    uint32_t flags;       /* glpick_gpu_flags */
    const char *drm_file; /* such as "/dev/dri/renderD128", or NULL; the driver owns it */
} glpick_gpu_info;

/* Describes the EGL device of this number, without initialising it. To list the devices, count up
 * from 0 until the call fails. Where there is no EGL, it fails at 0. `context` may be NULL. For a
 * device's name, make a context on it and ask for GL_RENDERER. */
GLPICK_API glpick_status glpick_headless_get_gpu(const glpick_headless *context, uint32_t number,
                                                 glpick_gpu_info *info, glpick_error *error);

#ifdef __cplusplus
}
#endif
#endif
