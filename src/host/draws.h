/* A caller's list of draws, checked and taken apart into GL calls. */
#ifndef GP_HOST_DRAWS_H
#define GP_HOST_DRAWS_H

#include "host/program.h"

typedef struct gp_draw {
    glpick_host_draw desc; /* its pointers are valid only during the caller's call */
    glpick_style style;
    uint32_t number; /* in the caller's list */
    gp_variant_key key;
    bool discards;
    size_t first_call, call_count;
} gp_draw;

/* One range of a draw. */
typedef struct gp_call {
    uint32_t draw; /* its place in gp_draws */
    uint32_t tag;  /* its place in a multi-draw, or GLPICK_NONE */
    glpick_host_range range;
} gp_call;

/* Only those that the query sees. All zero is an empty one. */
typedef struct gp_draws {
    GP_ARRAY(gp_draw) list;
    GP_ARRAY(gp_call) calls;
    gp_scene_traits traits;
} gp_draws;

glpick_status gp_draws_read(gp_draws *draws, const gp_host *host, const gp_query_context *ctx,
                            const glpick_host_draw *given, size_t count);
void gp_draws_free(gp_draws *draws, const gp_allocator *allocator);
/* Fails if a draw that may answer cannot name its vertices, on this context. */
glpick_status gp_draws_check_narrowing(const gp_draws *draws, const gp_host *host);
/* False if the draw's bounds show that it is nowhere in these pixels. */
bool gp_draw_may_reach(const gp_draw *draw, const gp_query_context *ctx, gp_rectangle area);

static inline const gp_draw *gp_draw_of(const gp_draws *draws, uint32_t call) {
    return &draws->list.items[draws->calls.items[call].draw];
}

static inline bool gp_draw_answers(const gp_draw *draw) {
    return !(draw->style.flags & GLPICK_UNPICKABLE);
}

static inline bool gp_draw_answers_or_hides(const gp_draw *draw) {
    return gp_draw_answers(draw) || draw->key.dimension == GLPICK_DIMENSION_FACE;
}

#endif
