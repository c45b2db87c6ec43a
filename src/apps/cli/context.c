#include "cli/context.h"

#include "viewer/glfw_context.h"

void context_choose(context_choice *choice, const request *wanted) {
    if (wanted->backend != NOT_CHOSEN)
        choice->backend = wanted->backend;
    if (wanted->gpu != NOT_CHOSEN)
        *choice = (context_choice){GLPICK_BACKEND_EGL, GLPICK_GPU(wanted->gpu)};
}

static glpick_gl_loader open_window(glpick_error *error) {
#if GLPICK_WITH_VIEWER
    return glfw_context_open_hidden(error);
#else
    gp_error_set(error, GLPICK_ERROR_UNSUPPORTED, "this glpick was built without it");
    return NULL;
#endif
}

bool context_open(gl_context *context, context_choice choice, glpick_error *error) {
    *context = (gl_context){.choice = choice};
    glpick_error headless = {.message = "cannot make an OpenGL 3.3 core context."}, window;
    if (choice.backend != BACKEND_GLFW) {
        const glpick_headless_desc desc = {
            GLPICK_SIZED(glpick_headless_desc), .backend = (glpick_backend)choice.backend,
            .gpu = backend_takes_gpu(choice.backend) ? choice.gpu : 0};
        context->headless = glpick_headless_create(&desc, &headless);
        context->loader = glpick_headless_loader(context->headless);
        if (context->headless)
            return true;
        /* A chosen GPU fails with another status, so it never falls back on a window. */
        if (choice.backend != GLPICK_BACKEND_AUTO || headless.status != GLPICK_ERROR_UNSUPPORTED)
            return FAIL(error, headless.status, "%s", headless.message);
    }
    context->loader = open_window(&window);
    return context->loader ||
           FAIL(error, window.status, "%.800s GLFW: %.200s.", headless.message, window.message);
}

void context_close(gl_context *context) {
#if GLPICK_WITH_VIEWER
    if (context->loader && !context->headless)
        glfw_context_close();
#endif
    glpick_headless_destroy(context->headless);
    *context = (gl_context){0};
}

const char *context_name(const gl_context *context) {
    return named_value_name(backend_names,
                            context->headless ? (uint32_t)glpick_headless_backend(context->headless)
                                              : BACKEND_GLFW);
}
