/* What doctor says of the OpenGL driver and of EGL's devices, as members of a JSON object. */
#ifndef CLI_DRIVER_REPORT_H
#define CLI_DRIVER_REPORT_H

#include "cli/context.h"

/* The context must be current. */
void report_driver(gp_text *out, const gl_context *context);
/* The number of the context's device, or GLPICK_NONE. The context may be a closed one. */
uint32_t gpu_in_use(const gl_context *context);
/* Only a context can name its renderer, so this makes one on each device in turn. No context may be
 * current. */
void report_gpus(gp_text *out, uint32_t in_use);

#endif
