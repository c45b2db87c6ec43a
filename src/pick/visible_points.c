/* The public test of whether world points are visible. */
#include "pick/picker.h"

glpick_status glpick_are_visible(glpick_picker *picker, const glpick_view *view,
                                 const glpick_query *query, const double *points, size_t count,
                                 bool *visible) {
    if (!picker)
        return GLPICK_ERROR_ARGUMENT;
    gp_search search;
    gp_engine engine;
    GP_TRY(gp_read_query(picker, view, query ? query : &(glpick_query){GLPICK_SIZED(glpick_query)},
                         &search, &engine));
    if (count && !(points && visible))
        return GP_FAIL_ARGUMENT(&picker->error, "the points or the place for the answers is NULL");
    const size_t bad = gp_first_not_finite(points, 3 * count);
    if (bad < 3 * count)
        return GP_FAIL_ARGUMENT(&picker->error, "point %zu is NaN or infinite", bad / 3);
    const gp_query_context *ctx = search.ctx;
    const gp_camera *camera = &ctx->camera;
    gp_occluder occluder = {0};
    for (size_t i = 0; i < count; i++) {
        const gp_vec3 at = gp_apply(&camera->to_raster, gp_vec3_load(points + 3 * i));
        const gp_target target = {at, gp_to_pixel(camera, at), .object = NULL};
        visible[i] = !gp_is_ray(camera) && gp_in_view(&ctx->sources[GP_SCENE_SOURCE], at) &&
                     (search.through || !gp_is_hidden(ctx, &target, &occluder));
    }
    return GLPICK_OK;
}
