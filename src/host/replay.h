/* Issues one host draw again, for a pass. */
#ifndef GP_HOST_REPLAY_H
#define GP_HOST_REPLAY_H

#include "host/calls.h"
#include "host/pass.h"
#include "host/program.h"

/* One draw, and what a replay must know of the GL state that it is drawn with. */
typedef struct gp_replay {
    gp_host_pass *pass;
    gp_guard *guard; /* which the caller has entered */
    const glpick_draw_call *call;
    glpick_host_program *program;
    const gp_program_binding *binding; /* of the program, which is in use */
    gp_draw draw;

    const GLint *scissor; /* NULL if the test is off */
    GLenum depth_function;
    bool depth_test, depth_mask;
    bool colorless;                /* it writes only depth or stencil */
    bool stencil_test, stencilled; /* the second says that the test can fail */
    bool alpha_test;
    bool shader_sizes_points;
    uint8_t clip_distances;

    bool masks_last; /* for replay.c: the mask keeps the last fragment, and not the nearest */
} gp_replay;

static inline bool gp_replay_writes_depth(const gp_replay *replay) {
    return replay->depth_test && replay->depth_mask;
}

/* What a draw's primitives are when they reach the rasteriser. */
glpick_dimension gp_replay_dimension(const gp_shader_traits *traits, GLenum mode);
/* The pass must want the draw: see gp_host_pass_wants. It leaves another program in use. */
glpick_status gp_replay_draw(gp_replay *replay);
/* Puts a draw's number before the message of a failure, and returns `status`. */
glpick_status gp_blame_draw(glpick_status status, uint32_t number, glpick_error *error);

#endif
