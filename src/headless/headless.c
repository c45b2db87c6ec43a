#include "base/error.h"
#include "base/platform/compiler.h"
#include "headless/backend.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct glpick_headless {
    const gp_backend *backend;
    void *context;
};

/* In the order that GLPICK_BACKEND_AUTO tries them. */
static const gp_backend *const backends[] = {&gp_wgl_backend, &gp_egl_backend, &gp_osmesa_backend};

static const char *profile_name(glpick_profile profile) {
    static const char *const names[] = {[GLPICK_PROFILE_CORE] = "OpenGL 3.3 core",
                                        [GLPICK_PROFILE_COMPATIBILITY] = "OpenGL 3.3 compatibility",
                                        [GLPICK_PROFILE_ES] = "OpenGL ES 3.0"};
    return names[profile];
}

glpick_status gp_fail_profile(glpick_profile profile, glpick_error *error) {
    return GP_FAIL(error, GLPICK_ERROR_UNSUPPORTED, "the driver has no %s context",
                   profile_name(profile));
}

glpick_gl_proc gp_driver_function(gp_library library, const char *lookup, const char *name) {
    typedef glpick_gl_proc(GP_GL_CALL * lookup_fn)(const char *name);
    const lookup_fn look_up = (lookup_fn)gp_library_function(library, lookup);
    return look_up ? look_up(name) : NULL;
}

static glpick_status read_desc(const glpick_headless_desc *desc, glpick_headless_desc *wanted,
                               glpick_error *error) {
    *wanted = (glpick_headless_desc){GLPICK_SIZED(glpick_headless_desc)};
    if (desc)
        GP_TRY(GP_STRUCT_READ(glpick_headless_desc, wanted, desc, error));
    GP_CHECK_ENUM(wanted->backend, GLPICK_BACKEND_WGL, "backend", error);
    GP_CHECK_ENUM(wanted->profile, GLPICK_PROFILE_ES, "profile", error);
    return GLPICK_OK;
}

static glpick_status read_gpu_variable(uint32_t *gpu, glpick_error *error) {
    const char *value = getenv("GLPICK_GPU");
    if (!value || !value[0])
        return GLPICK_OK;
    const size_t digits = strspn(value, "0123456789");
    /* Nine digits always fit. */
    if (value[digits] || digits > 9)
        return GP_FAIL_ARGUMENT(
            error,
            "the environment variable GLPICK_GPU is \"%.100s\", not a device's number from 0",
            value);
    *gpu = GLPICK_GPU((uint32_t)strtoul(value, NULL, 10));
    return GLPICK_OK;
}

static bool try_backend(glpick_headless *headless, const gp_backend *backend,
                        const glpick_headless_desc *wanted, glpick_error *error) {
    free(headless->context);
    *headless = (glpick_headless){backend, calloc(1, backend->size)};
    return (headless->context ? backend->create(headless->context, wanted, error)
                              : GP_FAIL_MEMORY(error)) >= 0;
}

static glpick_status start_on_gpu(glpick_headless *headless, const glpick_headless_desc *wanted,
                                  bool from_variable, glpick_error *error) {
    glpick_error failure;
    if (try_backend(headless, &gp_egl_backend, wanted, &failure))
        return GLPICK_OK;
    const glpick_status status =
        failure.status == GLPICK_ERROR_UNSUPPORTED ? GLPICK_ERROR_GL : failure.status;
    return GP_FAIL(error, status, "cannot make an %s context on GPU %u%s: %.600s",
                   profile_name(wanted->profile), (unsigned)wanted->gpu - 1,
                   from_variable ? ", which GLPICK_GPU chose" : "", failure.message);
}

/* Why the backend cannot serve the request whatever is installed, or NULL. */
static const char *objection(const gp_backend *backend, const glpick_headless_desc *wanted) {
    if (!gp_library_is_possible(backend->library))
        return "this operating system does not have it";
    if (wanted->profile == GLPICK_PROFILE_ES && !backend->has_es)
        return "it has no OpenGL ES; EGL does";
    return NULL;
}

static glpick_status start_on_backend(glpick_headless *headless, const glpick_headless_desc *wanted,
                                      glpick_error *error) {
    glpick_error failure = {.status = GLPICK_ERROR_UNSUPPORTED};
    char reasons[sizeof failure.message] = "";
    for (size_t i = 0; i < GP_COUNT_OF(backends); i++) {
        const gp_backend *backend = backends[i];
        const char *objected = objection(backend, wanted);
        if (objected && wanted->backend == backend->id)
            return GP_FAIL(error, GLPICK_ERROR_UNSUPPORTED, "cannot make an %s context. %s: %s.",
                           profile_name(wanted->profile), backend->name, objected);
        if (objected || (wanted->backend != GLPICK_BACKEND_AUTO && wanted->backend != backend->id))
            continue;
        if (try_backend(headless, backend, wanted, &failure))
            return GLPICK_OK;
        const size_t used = strlen(reasons);
        (void)snprintf(reasons + used, sizeof reasons - used, " %s: %.300s (%s).", backend->name,
                       failure.message, backend->remedy);
    }
    return GP_FAIL(error, failure.status, "cannot make an %s context.%s",
                   profile_name(wanted->profile), reasons);
}

static glpick_status start(glpick_headless *headless, const glpick_headless_desc *desc,
                           glpick_error *error) {
    glpick_headless_desc wanted;
    GP_TRY(read_desc(desc, &wanted, error));
    const bool takes_gpu =
        wanted.backend == GLPICK_BACKEND_AUTO || wanted.backend == GLPICK_BACKEND_EGL;
    if (wanted.gpu && !takes_gpu)
        return GP_FAIL_ARGUMENT(error, "only the EGL backend can choose a GPU");
    const bool from_variable = !wanted.gpu && takes_gpu;
    if (from_variable)
        GP_TRY(read_gpu_variable(&wanted.gpu, error));
    return wanted.gpu ? start_on_gpu(headless, &wanted, from_variable, error)
                      : start_on_backend(headless, &wanted, error);
}

glpick_headless *glpick_headless_create(const glpick_headless_desc *desc, glpick_error *error) {
    glpick_headless *headless = calloc(1, sizeof *headless);
    if ((headless ? start(headless, desc, error) : GP_FAIL_MEMORY(error)) >= 0)
        return headless;
    free(headless ? headless->context : NULL);
    free(headless);
    return NULL;
}

void glpick_headless_destroy(glpick_headless *context) {
    if (!context)
        return;
    context->backend->destroy(context->context);
    free(context->context);
    free(context);
}

glpick_status glpick_headless_make_current(glpick_headless *context, glpick_error *error) {
    if (!context)
        return GP_FAIL_ARGUMENT(error, "the context is NULL");
    return context->backend->make_current(context->context, error);
}

void glpick_headless_release(glpick_headless *context) {
    if (context)
        context->backend->release(context->context);
}

glpick_gl_loader glpick_headless_loader(const glpick_headless *context) {
    return context ? context->backend->loader : NULL;
}

glpick_backend glpick_headless_backend(const glpick_headless *context) {
    return context ? context->backend->id : GLPICK_BACKEND_AUTO;
}

glpick_status glpick_headless_get_gpu(const glpick_headless *context, uint32_t number,
                                      glpick_gpu_info *info, glpick_error *error) {
    GP_TRY(gp_struct_check(info, "glpick_gpu_info", error));
    const bool on_egl = context && context->backend == &gp_egl_backend;
    glpick_gpu_info found = {GLPICK_SIZED(glpick_gpu_info)};
    GP_TRY(gp_egl_describe(on_egl ? context->context : NULL, number, &found, error));
    gp_struct_write(info, &found, sizeof found);
    return GLPICK_OK;
}
