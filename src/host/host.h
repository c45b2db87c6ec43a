/* What a picker keeps for host draws. */
#ifndef GP_HOST_HOST_H
#define GP_HOST_HOST_H

#include "id_pass/draw.h"

#include <glpick/host.h>

/* A pixel's record is at most this many RGBA32UI words. */
enum { GP_RECORD_WORDS = 4 };

typedef struct gp_host {
    /* These three are the picker's. The pass is NULL once the context has been abandoned. */
    const gp_allocator *allocator;
    glpick_error *error;
    gp_id_pass *id_pass;
    glpick_host_program *programs;
    GLuint framebuffer, renderbuffers[GP_RECORD_WORDS + 1]; /* the last is for depth */
    int32_t width, height;                                  /* of those; 0 before the first pass */
} gp_host;

/* As glpick_host_features. */
uint32_t gp_host_features(const gp_host *host);
void gp_host_free(gp_host *host);

static inline const gp_gl *gp_host_gl(const gp_host *host) {
    return &host->id_pass->gl;
}

#endif
