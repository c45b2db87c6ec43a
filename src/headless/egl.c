/* EGL with no surface. A display is never terminated: the whole process shares it, uncounted, so
 * that would destroy every other context on it. */
#include "base/error.h"
#include "headless/backend.h"
#include "headless/egl_devices.h"

#include <stdlib.h>
#include <string.h>

typedef struct egl_context {
    egl_functions egl;
    EGLenum api;
    EGLDeviceEXT device; /* NULL if the driver does not say */
    EGLDisplay display;
    EGLContext handle;
} egl_context;

static glpick_status bind_functions(egl_functions *egl, bool only_if_loaded, glpick_error *error) {
    const gp_symbol symbols[] = {{"eglGetError", &egl->get_error},
                                 {"eglQueryString", &egl->query_string},
                                 {"eglInitialize", &egl->initialize},
                                 {"eglBindAPI", &egl->bind_api},
                                 {"eglChooseConfig", &egl->choose_config},
                                 {"eglCreateContext", &egl->create_context},
                                 {"eglDestroyContext", &egl->destroy_context},
                                 {"eglMakeCurrent", &egl->make_current},
                                 {"eglGetCurrentContext", &egl->get_current_context},
                                 {"eglGetCurrentDisplay", &egl->get_current_display}};
    return gp_library_bind(GP_LIBRARY_EGL, only_if_loaded, symbols, GP_COUNT_OF(symbols), error);
}

/* Mesa's switch, which a GPU that is asked for by name would not honour. */
static bool software_is_forced(void) {
    const char *value = getenv("LIBGL_ALWAYS_SOFTWARE");
    return value && value[0] && strchr("1tTyY", value[0]);
}

static void release_current(const egl_functions *egl) {
    if (egl->get_current_context())
        egl->make_current(egl->get_current_display(), NULL, NULL, NULL);
}

void gp_egl_step_aside(void) {
    egl_functions egl;
    if (bind_functions(&egl, true, NULL) == GLPICK_OK)
        release_current(&egl);
}

static glpick_status make_current(void *opaque, glpick_error *error) {
    const egl_context *context = opaque;
    const egl_functions *egl = &context->egl;
    /* EGL does nothing for a context that it believes current, though a host's OSMesa may have
     * taken the thread since. */
    if (egl->get_current_context() == context->handle)
        release_current(egl);
    if (egl->bind_api(context->api) &&
        egl->make_current(context->display, NULL, NULL, context->handle))
        return GLPICK_OK;
    const EGLint code = egl->get_error();
    if (code == EGL_BAD_ACCESS)
        return GP_FAIL(
            error, GLPICK_ERROR_STATE,
            "the context is current on another thread, or this thread has a GLX context");
    return GP_FAIL(error, GLPICK_ERROR_GL, "eglMakeCurrent failed with error 0x%x", (unsigned)code);
}

static void release(void *opaque) {
    const egl_context *context = opaque;
    if (context->egl.get_current_context() == context->handle)
        release_current(&context->egl);
}

static void destroy(void *opaque) {
    egl_context *context = opaque;
    release(context);
    context->egl.destroy_context(context->display, context->handle);
}

/* With a NULL device, it is on whatever Mesa's surfaceless platform finds. */
static glpick_status create_on_device(egl_context *context, EGLDeviceEXT device,
                                      glpick_profile profile, glpick_error *error) {
    const egl_functions *egl = &context->egl;
    const egl_get_platform_display_fn get_display =
        (egl_get_platform_display_fn)gp_egl_load("eglGetPlatformDisplayEXT");
    const EGLenum platform = device ? EGL_PLATFORM_DEVICE_EXT : EGL_PLATFORM_SURFACELESS_MESA;
    context->display = get_display ? get_display(platform, device, NULL) : NULL;
    if (!context->display || !egl->initialize(context->display, NULL, NULL))
        return GP_FAIL(error, GLPICK_ERROR_UNSUPPORTED, "no driver starts (error 0x%x)",
                       (unsigned)egl->get_error());
    context->device = device ? device : gp_egl_device_of(context->display);

    const bool es = profile == GLPICK_PROFILE_ES;
    const EGLint wanted[] = {EGL_SURFACE_TYPE, EGL_PBUFFER_BIT, EGL_RENDERABLE_TYPE,
                             es ? EGL_OPENGL_ES3_BIT : EGL_OPENGL_BIT, EGL_NONE};
    const EGLint es_attributes[] = {EGL_CONTEXT_MAJOR_VERSION, 3, EGL_NONE};
    const EGLint mask = profile == GLPICK_PROFILE_CORE
                            ? EGL_CONTEXT_OPENGL_CORE_PROFILE_BIT
                            : EGL_CONTEXT_OPENGL_COMPATIBILITY_PROFILE_BIT;
    const EGLint gl_attributes[] = {EGL_CONTEXT_MAJOR_VERSION,
                                    3,
                                    EGL_CONTEXT_MINOR_VERSION,
                                    3,
                                    EGL_CONTEXT_OPENGL_PROFILE_MASK,
                                    mask,
                                    EGL_NONE};
    EGLConfig config = NULL;
    EGLint config_count = 0;
    context->api = es ? EGL_OPENGL_ES_API : EGL_OPENGL_API;
    context->handle = NULL;
    if (egl->bind_api(context->api) &&
        egl->choose_config(context->display, wanted, &config, 1, &config_count) && config_count > 0)
        context->handle =
            egl->create_context(context->display, config, NULL, es ? es_attributes : gl_attributes);
    if (!context->handle)
        return gp_fail_profile(profile, error);

    const glpick_status status = make_current(context, error);
    if (status < 0)
        egl->destroy_context(context->display, context->handle);
    return status;
}

/* Best first: the GPUs, then whatever Mesa finds, then its software renderer by name. */
static glpick_status create_on_best_device(egl_context *context, glpick_profile profile,
                                           glpick_error *error) {
    const gp_egl_devices devices = gp_egl_list_devices(&context->egl);
    glpick_status status =
        GP_FAIL(error, GLPICK_ERROR_UNSUPPORTED, "no driver offers a display without a window");
    for (uint32_t i = 0; i < devices.count && status < 0 && !software_is_forced(); i++)
        if (!gp_egl_device_is_software(devices.items[i]))
            status = create_on_device(context, devices.items[i], profile, error);
    if (status < 0 && gp_egl_has_extension(&context->egl, "EGL_MESA_platform_surfaceless"))
        status = create_on_device(context, NULL, profile, error);
    for (uint32_t i = 0; i < devices.count && status < 0; i++)
        if (gp_egl_device_is_software(devices.items[i]))
            status = create_on_device(context, devices.items[i], profile, error);
    return status;
}

static glpick_status create(void *opaque, const glpick_headless_desc *desc, glpick_error *error) {
    egl_context *context = opaque;
    GP_TRY(bind_functions(&context->egl, false, error));
    if (!desc->gpu)
        return create_on_best_device(context, desc->profile, error);
    EGLDeviceEXT device;
    GP_TRY(gp_egl_find_device(&context->egl, desc->gpu - 1, &device, error));
    return create_on_device(context, device, desc->profile, error);
}

glpick_status gp_egl_describe(const void *opaque, uint32_t number, glpick_gpu_info *info,
                              glpick_error *error) {
    const egl_context *context = opaque;
    egl_functions egl;
    EGLDeviceEXT device;
    GP_TRY(bind_functions(&egl, false, error));
    GP_TRY(gp_egl_find_device(&egl, number, &device, error));
    info->flags = (gp_egl_device_is_software(device) ? GLPICK_GPU_SOFTWARE : 0u) |
                  (context && context->device == device ? GLPICK_GPU_IN_USE : 0u);
    info->drm_file = gp_egl_device_file(device);
    return GLPICK_OK;
}

const gp_backend gp_egl_backend = {
    .id = GLPICK_BACKEND_EGL,
    .library = GP_LIBRARY_EGL,
    .name = "EGL",
    .remedy = "on Debian or Ubuntu: apt install libegl1 libegl-mesa0 libgl1-mesa-dri",
    .has_es = true,
    .loader = gp_egl_load,
    .size = sizeof(egl_context),
    .create = create,
    .make_current = make_current,
    .release = release,
    .destroy = destroy};
