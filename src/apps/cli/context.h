/* The command line's OpenGL context: a headless one, or that of a hidden GLFW window. */
#ifndef CLI_CONTEXT_H
#define CLI_CONTEXT_H

#include "cli/request.h"

#include <glpick/headless.h>

/* All zero leaves the choice to the program. */
typedef struct context_choice {
    uint32_t backend; /* a glpick_backend, or BACKEND_GLFW */
    uint32_t gpu;     /* as in glpick_headless_desc */
} context_choice;

/* All zero is a closed one. */
typedef struct gl_context {
    glpick_gl_loader loader;   /* NULL while it is closed */
    glpick_headless *headless; /* NULL for a window's */
    context_choice choice;     /* what it was opened with */
} gl_context;

/* Applies a request's `context` and `gpu`. Choosing a GPU also chooses EGL. If a later request
 * names another backend, the GPU is remembered but has no effect. */
void context_choose(context_choice *choice, const request *wanted);

/* Opens a context that is closed, and makes it current. */
bool context_open(gl_context *context, context_choice choice, glpick_error *error);
void context_close(gl_context *context);
/* The backend of an open context, as --context names it. */
const char *context_name(const gl_context *context);

#endif
