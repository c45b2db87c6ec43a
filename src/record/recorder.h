/* A picker's recording. It counts and names the draws, and keeps the first failure. */
#ifndef GP_RECORD_RECORDER_H
#define GP_RECORD_RECORDER_H

#include "host/pass.h"

#include <glpick/record.h>

/* All zero is an idle one. */
typedef struct gp_recorder {
    gp_host *host;
    bool active;
    glpick_error failure; /* the first one; after it, draws are only counted */
    gp_host_pass *pass;   /* NULL if the beginning failed */
    glpick_view view;     /* as it was given */

    unsigned options;
    uint64_t name;
    bool has_bounds;
    gp_aabb bounds;
    GP_ARRAY(uint64_t) names; /* of each draw; they outlast the recording */

    /* What the draws so far have shown. */
    bool any_in_view, any_stray, any_color, depth_settled;
    bool framebuffer_is_shadows, lacks_depth, lacks_stencil; /* of the last draw's */
    GLint framebuffer;
    GLfloat stray_viewport[4]; /* of the last draw that was not in the view */
    long link_count;
} gp_recorder;

/* Drops any recording that was never ended, and starts one whose pass is not there yet. */
void gp_recorder_begin(gp_recorder *recorder, gp_host *host);
/* Gives it its pass, which may be NULL, and the status of making that. Returns the status. */
glpick_status gp_recorder_start(gp_recorder *recorder, gp_host_pass *pass, glpick_status status);
/* Ends it, and starts reading back. On success the caller owns the pass. */
glpick_status gp_recorder_end(gp_recorder *recorder, gp_host_pass **pass);
void gp_recorder_free(gp_recorder *recorder, bool has_context);

/* Notes a failure whose message is the picker's. */
void gp_recorder_note(gp_recorder *recorder, glpick_status status);
/* `call` is NULL for one that draws nothing, which still counts. */
void gp_recorder_draw(gp_recorder *recorder, const glpick_draw_call *call);

/* The rest is for the loader. */

/* The recording that is under way on this thread, or NULL. */
gp_recorder *gp_current_recorder(void);
typedef struct gp_clear {
    GLbitfield buffers;
    const GLint *stencil;      /* NULL for GL's clear value */
    const GLuint *framebuffer; /* NULL for the one that is bound */
} gp_clear;
/* Follows a clear, if it is of the framebuffer that the last draw went to. */
void gp_recorder_clear(gp_recorder *recorder, gp_clear clear);
/* Fails for a way of drawing that cannot be issued again. */
void gp_recorder_refuse(gp_recorder *recorder, const char *function);
/* Says that some program, on any thread, has been linked. */
void gp_note_link(void);

#endif
