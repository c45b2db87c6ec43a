/* Immediate mode: vertices are gathered from glpick_begin to glpick_end, and drawn as an array. */
#include "geometry/draw_modes.h"
#include "select_mode/selector.h"

glpick_status glpick_cull_face(glpick_selector *selector, glpick_cull cull) {
    GP_TRY(gp_check_outside_begin(selector, __func__));
    GP_CHECK_ENUM(cull, GLPICK_CULL_FRONT, "cull mode", &selector->error);
    selector->immediate.cull = cull;
    return GLPICK_OK;
}

glpick_status glpick_begin(glpick_selector *selector, glpick_draw_mode mode) {
    GP_TRY(gp_check_outside_begin(selector, __func__));
    if (!selector->selecting)
        return GLPICK_OK;
    if (!gp_draw_mode_of(mode) || mode == GLPICK_FACE_LIST)
        return GP_FAIL_ARGUMENT(&selector->error, "%d is not a draw mode of glpick_begin",
                                (int)mode);
    gp_immediate *draw = &selector->immediate;
    draw->begun = true;
    draw->mode = mode;
    draw->vertices.count = 0;
    draw->failure.status = GLPICK_OK;
    return GLPICK_OK;
}

static glpick_status check_begun(glpick_selector *selector, const char *what) {
    if (!selector->immediate.begun)
        return GP_FAIL(&selector->error, GLPICK_ERROR_STATE, "%s needs glpick_begin before it",
                       what);
    return GLPICK_OK;
}

static glpick_status push_vertex(glpick_selector *selector, int size, const double *given) {
    gp_immediate *draw = &selector->immediate;
    glpick_error *error = &selector->error;
    const size_t number = draw->vertices.count;
    if (size < 2 || size > 4)
        return GP_FAIL_ARGUMENT(error, "vertex %zu has a size of %d, and not 2, 3 or 4", number,
                                size);
    if (!given)
        return GP_FAIL_ARGUMENT(error, "vertex %zu is NULL", number);
    const double w = size == 4 ? given[3] : 1;
    if (!(w > 0 && isfinite(w)))
        return GP_FAIL_ARGUMENT(error, "the w of vertex %zu is not positive and finite", number);
    const gp_vec3 position = {given[0] / w, given[1] / w, size > 2 ? given[2] / w : 0};
    if (!gp_in_range(position))
        return GP_FAIL_ARGUMENT(error, "vertex %zu is NaN, infinite or above 1e30", number);
    return GP_PUSH(&selector->allocator, draw->vertices, position) ? GLPICK_OK
                                                                   : GP_FAIL_MEMORY(error);
}

glpick_status glpick_vertex_dv(glpick_selector *selector, int size, const double *v) {
    if (!selector || !selector->selecting)
        return selector ? GLPICK_OK : GLPICK_ERROR_ARGUMENT;
    GP_TRY(check_begun(selector, "a vertex"));
    /* Without this vertex, those after it would make the wrong primitives, so the draw is lost. */
    const glpick_status status = push_vertex(selector, size, v);
    if (status < 0 && selector->immediate.failure.status == GLPICK_OK)
        selector->immediate.failure = selector->error;
    return status;
}

glpick_status glpick_vertex_fv(glpick_selector *selector, int size, const float *v) {
    double doubles[4] = {0};
    for (int i = 0; v && size <= 4 && i < size; i++)
        doubles[i] = (double)v[i];
    return glpick_vertex_dv(selector, size, v ? doubles : NULL);
}

glpick_status glpick_vertex(glpick_selector *selector, double x, double y, double z) {
    const double xyz[3] = {x, y, z};
    return glpick_vertex_dv(selector, 3, xyz);
}

glpick_status glpick_end(glpick_selector *selector) {
    if (!selector || !selector->selecting)
        return selector ? GLPICK_OK : GLPICK_ERROR_ARGUMENT;
    GP_TRY(check_begun(selector, __func__));
    gp_immediate *draw = &selector->immediate;
    draw->begun = false;
    if (draw->failure.status < 0) {
        selector->error = draw->failure;
        return draw->failure.status;
    }
    const glpick_style style = {GLPICK_SIZED(glpick_style), .cull = draw->cull};
    const glpick_mesh_desc mesh = {
        GLPICK_SIZED(glpick_mesh_desc),       .mode = draw->mode,
        .position_type = GLPICK_DOUBLE,       .positions = draw->vertices.items,
        .vertex_count = draw->vertices.count, .style = &style};
    return glpick_selector_draw_arrays(selector, &mesh, 0);
}
