/* Mesa's off-screen software renderer. */
#include "base/error.h"
#include "base/platform/compiler.h"
#include "base/platform/threads.h"
#include "headless/backend.h"

/* From GL/osmesa.h, which Mesa no longer has. */
typedef void *OSMesaContext;
enum {
    GL_UNSIGNED_BYTE = 0x1401,
    OSMESA_PROFILE = 0x33,
    OSMESA_CORE_PROFILE = 0x34,
    OSMESA_COMPAT_PROFILE = 0x35,
    OSMESA_CONTEXT_MAJOR_VERSION = 0x36,
    OSMESA_CONTEXT_MINOR_VERSION = 0x37
};

/* The first context makes a table of framebuffers for the whole process. OSMesa takes no lock for
 * that, and never frees it, for which a leak checker should not blame our caller. */
static gp_lock creation_lock = GP_UNLOCKED;

typedef struct osmesa_context {
    OSMesaContext(GP_GL_CALL *create_context)(const int *attributes, OSMesaContext shared);
    void(GP_GL_CALL *destroy_context)(OSMesaContext handle);
    unsigned char(GP_GL_CALL *make_current)(OSMesaContext handle, void *pixels, unsigned type,
                                            int width, int height);
    OSMesaContext(GP_GL_CALL *get_current_context)(void);
    OSMesaContext handle;
    uint32_t pixel; /* OSMesa insists on a default framebuffer */
} osmesa_context;

static glpick_gl_proc load(const char *name) {
    return gp_driver_function(GP_LIBRARY_OSMESA, "OSMesaGetProcAddress", name);
}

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
}

static glpick_status create(void *opaque, const glpick_headless_desc *desc, glpick_error *error) {
    osmesa_context *context = opaque;
    const gp_symbol symbols[] = {{"OSMesaCreateContextAttribs", &context->create_context},
                                 {"OSMesaDestroyContext", &context->destroy_context},
                                 {"OSMesaMakeCurrent", &context->make_current},
                                 {"OSMesaGetCurrentContext", &context->get_current_context}};
    GP_TRY(gp_library_bind(GP_LIBRARY_OSMESA, false, symbols, GP_COUNT_OF(symbols), error));

    const int kind =
        desc->profile == GLPICK_PROFILE_CORE ? OSMESA_CORE_PROFILE : OSMESA_COMPAT_PROFILE;
    const int attributes[] = {
        OSMESA_PROFILE, kind, OSMESA_CONTEXT_MAJOR_VERSION, 3, OSMESA_CONTEXT_MINOR_VERSION, 3, 0};
    gp_lock_acquire(&creation_lock);
    gp_library_ignore_leaks(true);
    context->handle = context->create_context(attributes, NULL);
    const glpick_status status = context->handle ? make_current(context, error) : GLPICK_OK;
    gp_library_ignore_leaks(false);
    gp_lock_release(&creation_lock);
    if (!context->handle)
        return gp_fail_profile(desc->profile, error);
    if (status < 0)
        context->destroy_context(context->handle);
    return status;
}

const gp_backend gp_osmesa_backend = {.id = GLPICK_BACKEND_OSMESA,
                                      .library = GP_LIBRARY_OSMESA,
                                      .name = "OSMesa",
                                      .remedy = "on Debian or Ubuntu: apt install libosmesa6",
                                      .loader = load,
                                      .size = sizeof(osmesa_context),
                                      .create = create,
                                      .make_current = make_current,
                                      .release = release,
                                      .destroy = destroy};
