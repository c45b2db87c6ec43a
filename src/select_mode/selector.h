/* The state of selection mode, shared by the name stack and the draws. */
#ifndef GP_SELECT_MODE_SELECTOR_H
#define GP_SELECT_MODE_SELECTOR_H

#include "base/error.h"
#include "base/memory.h"
#include "geometry/camera.h"

#include <glpick/select_mode.h>

/* Window depths. */
typedef struct gp_depth_range {
    double min, max;
} gp_depth_range;

/* What a draw hit under one name. The numbers that the draw's flags do not ask for are 0. */
typedef struct gp_named_hit {
    uint32_t instance, dimension, primitive;
    gp_depth_range depths;
} gp_named_hit;

/* The draw between glpick_begin and glpick_end. */
typedef struct gp_immediate {
    bool begun;
    glpick_draw_mode mode;
    glpick_cull cull;
    GP_ARRAY(gp_vec3) vertices;
    glpick_error failure; /* of its first vertex call that failed */
} gp_immediate;

struct glpick_selector {
    glpick_scene *scene; /* may be NULL */
    gp_allocator allocator;
    bool selecting, has_buffer, has_view, has_window;

    uint32_t *buffer;
    size_t size, used; /* words */
    int32_t records;   /* -1 after an overflow */
    uint32_t names[GLPICK_MAX_NAME_STACK_DEPTH];
    uint32_t depth;
    bool hit; /* since the last record */
    gp_depth_range hit_depths;

    gp_camera camera;
    gp_vec2 viewport_top_left; /* these three in OpenGL's window coordinates */
    gp_vec2 window_min, window_max;

    GP_ARRAY(gp_named_hit) hits; /* of the present draw */
    GP_ARRAY(gp_vec3) corners;   /* of the present face */
    GP_ARRAY(uint32_t) triangles;
    gp_immediate immediate;
    glpick_error error;
};

/* Starts a public call that is not allowed between glpick_begin and glpick_end, and gives it that
 * name in the error. `selector` may be NULL. */
static inline glpick_status gp_check_outside_begin(glpick_selector *selector, const char *call) {
    if (!selector)
        return GLPICK_ERROR_ARGUMENT;
    if (selector->immediate.begun)
        return GP_FAIL(&selector->error, GLPICK_ERROR_STATE,
                       "%s is not allowed after glpick_begin: call glpick_end first", call);
    return GLPICK_OK;
}

static inline gp_depth_range gp_depth_range_join(gp_depth_range a, gp_depth_range b) {
    return (gp_depth_range){gp_min(a.min, b.min), gp_max(a.max, b.max)};
}

/* Checks a draw's glpick_name_flags, and that the stack has room for them. */
glpick_status gp_names_check(glpick_selector *selector, uint32_t flags);
/* Records a finished draw's `hits`, as if it had pushed and popped their names. */
void gp_names_record_draw(glpick_selector *selector, uint32_t flags);

#endif
