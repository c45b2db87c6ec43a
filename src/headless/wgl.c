/* Windows' own OpenGL, on a hidden window. */
#include "base/error.h"
#include "base/platform/compiler.h"
#include "base/platform/hidden_window.h"
#include "headless/backend.h"

/* From WGL_ARB_create_context and WGL_ARB_create_context_profile. */
enum {
    WGL_CONTEXT_MAJOR_VERSION = 0x2091,
    WGL_CONTEXT_MINOR_VERSION = 0x2092,
    WGL_CONTEXT_PROFILE_MASK = 0x9126,
    WGL_CONTEXT_CORE_PROFILE_BIT = 1,
    WGL_CONTEXT_COMPATIBILITY_PROFILE_BIT = 2
};

typedef void *(GP_GL_CALL *create_with_attributes_fn)(void *device_context, void *shared,
                                                      const int *attributes);

typedef struct wgl_context {
    void *(GP_GL_CALL *create_context)(void *device_context);
    int(GP_GL_CALL *delete_context)(void *handle);
    int(GP_GL_CALL *make_current)(void *device_context, void *handle);
    void *(GP_GL_CALL *get_current_context)(void);
    void *(GP_GL_CALL *get_current_dc)(void);
    gp_hidden_window window;
    void *handle;
} wgl_context;

/* opengl32.dll exports the functions of OpenGL 1.1, and wglGetProcAddress gives only the others. */
static glpick_gl_proc load(const char *name) {
    const glpick_gl_proc exported = gp_library_function(GP_LIBRARY_WGL, name);
    return exported ? exported : gp_driver_function(GP_LIBRARY_WGL, "wglGetProcAddress", name);
}

static glpick_status make_current(void *opaque, glpick_error *error) {
    const wgl_context *context = opaque;
    if (context->make_current(context->window.device_context, context->handle))
        return GLPICK_OK;
    return GP_FAIL(error, GLPICK_ERROR_STATE,
                   "wglMakeCurrent failed: the context may be current on another thread");
}

static void release(void *opaque) {
    const wgl_context *context = opaque;
    if (context->get_current_context() == context->handle)
        context->make_current(NULL, NULL);
}

static void destroy(void *opaque) {
    wgl_context *context = opaque;
    if (context->handle) {
        release(context);
        context->delete_context(context->handle);
    }
    gp_hidden_window_close(&context->window);
}

/* The function that takes a version and a profile can be had only while a legacy context is
 * current. This leaves the thread's current context as it was, and returns NULL on failure. */
static void *create_handle(const wgl_context *context, glpick_profile profile) {
    void *const device_context = context->window.device_context;
    void *const legacy = context->create_context(device_context);
    if (!legacy)
        return NULL;
    void *const previous = context->get_current_context();
    void *const previous_dc = context->get_current_dc();
    const create_with_attributes_fn create_with_attributes =
        context->make_current(device_context, legacy)
            ? (create_with_attributes_fn)load("wglCreateContextAttribsARB")
            : NULL;
    const int mask = profile == GLPICK_PROFILE_CORE ? WGL_CONTEXT_CORE_PROFILE_BIT
                                                    : WGL_CONTEXT_COMPATIBILITY_PROFILE_BIT;
    const int attributes[] = {WGL_CONTEXT_MAJOR_VERSION,
                              3,
                              WGL_CONTEXT_MINOR_VERSION,
                              3,
                              WGL_CONTEXT_PROFILE_MASK,
                              mask,
                              0};
    void *const handle =
        create_with_attributes ? create_with_attributes(device_context, NULL, attributes) : NULL;
    context->make_current(previous_dc, previous);
    context->delete_context(legacy);
    return handle;
}

static glpick_status open_window(wgl_context *context, glpick_error *error) {
    const gp_symbol symbols[] = {{"wglCreateContext", &context->create_context},
                                 {"wglDeleteContext", &context->delete_context},
                                 {"wglMakeCurrent", &context->make_current},
                                 {"wglGetCurrentContext", &context->get_current_context},
                                 {"wglGetCurrentDC", &context->get_current_dc}};
    GP_TRY(gp_library_bind(GP_LIBRARY_WGL, false, symbols, GP_COUNT_OF(symbols), error));
    return gp_hidden_window_open(&context->window, error);
}

static glpick_status create(void *opaque, const glpick_headless_desc *desc, glpick_error *error) {
    wgl_context *context = opaque;
    GP_TRY(open_window(context, error));
    context->handle = create_handle(context, desc->profile);
    const glpick_status status =
        context->handle ? make_current(context, error) : gp_fail_profile(desc->profile, error);
    if (status < 0)
        destroy(context);
    return status;
}

const gp_backend gp_wgl_backend = {
    .id = GLPICK_BACKEND_WGL,
    .library = GP_LIBRARY_WGL,
    .name = "WGL",
    .remedy = "on Windows: install the GPU's driver, or put Mesa's opengl32.dll by the program",
    .loader = load,
    .size = sizeof(wgl_context),
    .create = create,
    .make_current = make_current,
    .release = release,
    .destroy = destroy};
