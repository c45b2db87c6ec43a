#include "cli/driver_report.h"

#include "base/platform/compiler.h"

enum { VENDOR = 0x1F00, RENDERER = 0x1F01, VERSION = 0x1F02, SHADING_LANGUAGE = 0x8B8C };

static const char *gl_string(const gl_context *context, unsigned name) {
    typedef const char *(GP_GL_CALL * get_string_fn)(unsigned name);
    const get_string_fn get_string = (get_string_fn)context->loader("glGetString");
    return get_string ? get_string(name) : NULL;
}

void report_driver(gp_text *out, const gl_context *context) {
    text_member_string(out, "context", context_name(context));
    text_member_string(out, "vendor", gl_string(context, VENDOR));
    text_member_string(out, "renderer", gl_string(context, RENDERER));
    text_member_string(out, "gl_version", gl_string(context, VERSION));
    text_member_string(out, "glsl_version", gl_string(context, SHADING_LANGUAGE));
}

uint32_t gpu_in_use(const gl_context *context) {
    glpick_gpu_info info = {GLPICK_SIZED(glpick_gpu_info)};
    /* Listing the devices would load EGL. */
    if (glpick_headless_backend(context->headless) != GLPICK_BACKEND_EGL)
        return GLPICK_NONE;
    for (uint32_t i = 0; glpick_headless_get_gpu(context->headless, i, &info, NULL) >= 0; i++)
        if (info.flags & GLPICK_GPU_IN_USE)
            return i;
    return GLPICK_NONE;
}

static void add_renderer(gp_text *out, uint32_t number) {
    gl_context context;
    glpick_error error;
    if (context_open(&context, (context_choice){GLPICK_BACKEND_EGL, GLPICK_GPU(number)}, &error))
        text_member_string(out, "renderer", gl_string(&context, RENDERER));
    else
        text_member_string(out, "error", error.message);
    context_close(&context);
}

void report_gpus(gp_text *out, uint32_t in_use) {
    glpick_gpu_info info = {GLPICK_SIZED(glpick_gpu_info)};
    gp_text_add(out, ",\"gpus\":[");
    for (uint32_t i = 0; glpick_headless_get_gpu(NULL, i, &info, NULL) >= 0; i++) {
        gp_text_printf(out, "%s{\"gpu\":%u,\"in_use\":%s,\"software\":%s", i ? "," : "",
                       (unsigned)i, i == in_use ? "true" : "false",
                       info.flags & GLPICK_GPU_SOFTWARE ? "true" : "false");
        text_member_string(out, "drm_file", info.drm_file);
        add_renderer(out, i);
        gp_text_add(out, "}");
    }
    gp_text_add(out, "]");
}
