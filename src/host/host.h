/* What a picker keeps for host draws. */
#ifndef GP_HOST_HOST_H
#define GP_HOST_HOST_H

#include "id_pass/draw.h"

#include <glpick/host.h>

/* A record is this many RGBA32UI words. A pixel's has one more, for a depth that a shader wrote. */
enum { GP_CAPTURED_WORDS = 4, GP_RECORD_WORDS = GP_CAPTURED_WORDS + 1 };

/* A framebuffer for one dimension's records. Its size is 0 until it is needed. */
typedef struct gp_record_target {
    GLuint framebuffer, renderbuffers[GP_RECORD_WORDS + 1]; /* the last is for depth and stencil */
    int32_t width, height;
} gp_record_target;

/* The one that a host's own fragment shader draws into. */
typedef struct gp_mask_target {
    GLuint framebuffer, textures[2]; /* depths and keys */
    GLuint vertex_array;             /* an empty one, for copying from it */
    int32_t width, height;
} gp_mask_target;

typedef struct gp_host {
    /* These three are the picker's. The pass is NULL once the context has been abandoned. */
    const gp_allocator *allocator;
    glpick_error *error;
    gp_id_pass *id_pass;
    glpick_host_program *programs;
    uint64_t epoch; /* it moves on whenever a program may have been linked again */
    gp_record_target targets[GP_DIMENSIONS];
    gp_mask_target mask;
} gp_host;

/* As glpick_host_features. */
uint32_t gp_host_features(const gp_host *host);
void gp_host_free(gp_host *host);

static inline const gp_gl *gp_host_gl(const gp_host *host) {
    return &host->id_pass->gl;
}

#endif
