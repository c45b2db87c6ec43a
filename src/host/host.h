/* What a picker keeps for host draws. */
#ifndef GP_HOST_HOST_H
#define GP_HOST_HOST_H

#include "id_pass/draw.h"
#include "pick/picker.h"

#include <glpick/host.h>

/* A pixel's record is at most this many RGBA32UI words. */
enum { GP_RECORD_WORDS = 4 };

typedef GP_ARRAY(glpick_element) gp_host_elements;

typedef struct gp_host {
    glpick_picker *picker;
    glpick_host_program *programs;
    GLuint framebuffer, renderbuffers[GP_RECORD_WORDS + 1]; /* the last is for depth */
    int32_t width, height;                                  /* of those; 0 before the first pass */
    gp_host_elements selected;
} gp_host;

/* Makes it on first use. Fails for a picker without GL. */
glpick_status gp_host_of(glpick_picker *picker, gp_host **host);

static inline const gp_gl *gp_host_gl(const gp_host *host) {
    return &host->picker->pass->gl;
}

#endif
