/* Any of GL's draw calls, checked and issued. */
#ifndef GP_HOST_CALLS_H
#define GP_HOST_CALLS_H

#include "gl/context.h"

#include <glpick/record.h>

/* Fails for what GL would refuse with an error, and for what this context cannot issue. */
glpick_status gp_check_call(const gp_gl *gl, const glpick_draw_call *call, glpick_error *error);

static inline uint32_t gp_command_count(const glpick_draw_call *call) {
    return call->draw_count ? (uint32_t)call->draw_count : 1;
}

/* Whether a shader's own gl_DrawIDARB will tell the commands apart, so that they can go in one GL
 * call. A direct multi-draw never does: llvmpipe does not count primitives afresh within one. */
bool gp_goes_whole(const gp_gl *gl, const glpick_draw_call *call);
/* Issues one command by itself, or all of them as the host would. */
void gp_issue_command(const gp_gl *gl, const glpick_draw_call *call, uint32_t command);
void gp_issue_call(const gp_gl *gl, const glpick_draw_call *call);

#endif
