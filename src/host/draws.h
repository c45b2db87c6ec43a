/* What is remembered of each host draw, to decode its records by. */
#ifndef GP_HOST_DRAWS_H
#define GP_HOST_DRAWS_H

#include "host/host.h"

/* How much the GPU can tell of a draw. */
typedef enum gp_detail {
    GP_DEPTHS,    /* only the depth that its own program leaves at each pixel */
    GP_FRAGMENTS, /* each pixel's instance, depth and slope too */
    GP_CORNERS    /* each primitive's number and corners */
} gp_detail;

typedef struct gp_draw {
    glpick_style style;
    glpick_dimension dimension;
    uint32_t number; /* as the host counts */
    bool wireframe;  /* its polygon mode is not GL_FILL */
    bool cuts;      /* only pixels tell what is left of a primitive; its shaders may set this too */
    bool clockwise; /* front faces are so on screen */

    /* gp_replay_draw fills in the rest. */
    GLenum mode;
    gp_detail detail;
    bool multi;      /* its commands are tags */
    bool emitted;    /* by the host's geometry shader */
    bool has_pixels; /* a region does without them where it can */
    bool true_depth; /* its fragment shader writes the depth of what it shows */
    /* Each command of each draw is a call, and calls are numbered through the pass. */
    uint32_t first_call, call_count;
    size_t first_run; /* SIZE_MAX unless its commands are runs of vertices that we know */
} gp_draw;

typedef struct gp_run {
    uint32_t first, count;
} gp_run;

/* Only those that were issued. All zero is an empty one. */
typedef struct gp_draws {
    GP_ARRAY(gp_draw) list;
    GP_ARRAY(gp_run) runs;
    uint32_t call_count;
} gp_draws;

/* The draw that has a call, which must be below their count. */
static inline const gp_draw *gp_draw_of(const gp_draws *draws, uint32_t call) {
    size_t low = 0;
    for (size_t high = draws->list.count; high - low > 1;) {
        const size_t middle = low + (high - low) / 2;
        *(draws->list.items[middle].first_call <= call ? &low : &high) = middle;
    }
    return &draws->list.items[low];
}

/* Whether its records hold the mask's depths. */
static inline bool gp_is_from_mask(const gp_draw *draw) {
    return draw->detail == GP_DEPTHS || (draw->detail == GP_FRAGMENTS && draw->true_depth);
}

static inline bool gp_draw_answers(const gp_draw *draw) {
    return !(draw->style.flags & GLPICK_UNPICKABLE);
}

#endif
