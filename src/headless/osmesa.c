/* Mesa's off-screen software renderer. */
#include "base/error.h"
#include "headless/backend.h"
#include "headless/library.h"

#include <GL/osmesa.h>
#include <pthread.h>
#include <stdlib.h>

/* OSMesa never frees its table of framebuffers. A leak checker should not blame our caller. */
#if defined(__has_feature)
#define HAS_LEAK_CHECKER __has_feature(address_sanitizer)
#elif defined(__SANITIZE_ADDRESS__)
#define HAS_LEAK_CHECKER 1
#endif
#if HAS_LEAK_CHECKER
#include <sanitizer/lsan_interface.h>
#define IGNORE_LEAKS(on) ((on) ? __lsan_disable() : __lsan_enable())
#else
#define IGNORE_LEAKS(on) ((void)0)
#endif

/* The first context makes that table, which is the whole process's, and takes no lock for it. */
static pthread_mutex_t creation_lock = PTHREAD_MUTEX_INITIALIZER;

typedef struct osmesa_context {
    glpick_gl_loader get_proc_address;
    OSMesaContext (*create_context)(const int *attributes, OSMesaContext shared);
    void (*destroy_context)(OSMesaContext handle);
    GLboolean (*make_current)(OSMesaContext handle, void *pixels, GLenum type, GLsizei width,
                              GLsizei height);
    OSMesaContext (*get_current_context)(void);
    OSMesaContext handle;
    uint32_t pixel; /* OSMesa insists on a default framebuffer */
} osmesa_context;

static glpick_status make_current(void *opaque, glpick_error *error) {
    osmesa_context *context = opaque;
    gp_egl_step_aside();
    if (!context->make_current(context->handle, &context->pixel, GL_UNSIGNED_BYTE, 1, 1))
        return GP_FAIL(error, GLPICK_ERROR_GL, "OSMesaMakeCurrent failed");
    return GLPICK_OK;
}

static void release(void *opaque) {
    const osmesa_context *context = opaque;
    if (context->get_current_context() == context->handle)
        context->make_current(NULL, NULL, GL_UNSIGNED_BYTE, 0, 0);
}

static void destroy(void *opaque) {
    osmesa_context *context = opaque;
    release(context);
    context->destroy_context(context->handle);
    free(context);
}

static glpick_status start(osmesa_context *context, glpick_profile profile, glpick_error *error) {
    if (profile == GLPICK_PROFILE_ES)
        return GP_FAIL(error, GLPICK_ERROR_UNSUPPORTED, "it has no OpenGL ES; EGL does");
    static const char *const names[] = {"libOSMesa.so.8", "libOSMesa.so.6", NULL};
    const gp_symbol symbols[] = {{"OSMesaGetProcAddress", &context->get_proc_address},
                                 {"OSMesaCreateContextAttribs", &context->create_context},
                                 {"OSMesaDestroyContext", &context->destroy_context},
                                 {"OSMesaMakeCurrent", &context->make_current},
                                 {"OSMesaGetCurrentContext", &context->get_current_context}};
    GP_TRY(gp_library_bind(names, false, symbols, GP_COUNT_OF(symbols), error));

    const int kind = profile == GLPICK_PROFILE_CORE ? OSMESA_CORE_PROFILE : OSMESA_COMPAT_PROFILE;
    const int attributes[] = {
        OSMESA_PROFILE, kind, OSMESA_CONTEXT_MAJOR_VERSION, 3, OSMESA_CONTEXT_MINOR_VERSION, 3, 0};
    (void)pthread_mutex_lock(&creation_lock);
    IGNORE_LEAKS(true);
    context->handle = context->create_context(attributes, NULL);
    const glpick_status status = context->handle ? make_current(context, error) : GLPICK_OK;
    IGNORE_LEAKS(false);
    (void)pthread_mutex_unlock(&creation_lock);
    if (!context->handle)
        return GP_FAIL(error, GLPICK_ERROR_UNSUPPORTED, "the driver has no %s context",
                       gp_profile_name(profile));
    if (status < 0)
        context->destroy_context(context->handle);
    return status;
}

static void *create(glpick_profile profile, glpick_gl_loader *loader, glpick_error *error) {
    osmesa_context *context = calloc(1, sizeof *context);
    const glpick_status status = context ? start(context, profile, error) : GP_FAIL_MEMORY(error);
    if (status < 0) {
        free(context);
        return NULL;
    }
    *loader = context->get_proc_address;
    return context;
}

const gp_backend gp_osmesa_backend = {.id = GLPICK_BACKEND_OSMESA,
                                      .name = "OSMesa",
                                      .packages = "libosmesa6",
                                      .create = create,
                                      .make_current = make_current,
                                      .release = release,
                                      .destroy = destroy};
