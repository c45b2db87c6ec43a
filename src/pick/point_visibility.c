/* Points that hide as discs, as splats do in a point cloud renderer. */
#include "pick/solid_points.h"

/* Depth over distance across, up to which neighbouring points may be of one surface: 83 degrees. */
#define STEEPEST_SLOPE 8

typedef struct disc_search {
    const gp_target *target;
    double pixel_size; /* in the world, at the target */
    /* Whether points of the target's own cloud lie beside it, a little nearer and a little farther.
     */
    bool slope_before, slope_beyond;
} disc_search;

static bool passes_disc(void *data, const gp_piece_view *disc, uint32_t dot) {
    disc_search *search = data;
    const gp_instance_view *instance = disc->instance;
    const gp_camera *camera = &instance->ctx->camera;
    const gp_target *target = search->target;
    const glpick_style *style = &instance->object->style;
    const double gap = target->at.z - disc->corners[0].z;
    const double beside_px =
        gp_pixel_distance(gp_to_pixel(camera, disc->corners[0]), target->pixel);
    (void)dot;
    if (!(style->flags & GLPICK_POINTS_OCCLUDE && beside_px <= style->point_size_px / 2))
        return true;
    const double tolerance = gp_max(style->surface_tolerance, target->surface_tolerance) +
                             4 * GP_FLOAT_ROUNDING * search->pixel_size * camera->height +
                             gp_depth_tie(camera, target->at.z);
    if (!(fabs(gap) > tolerance && gp_in_depth(instance->source, disc->corners[0])))
        return true;
    const bool own = style->flags & GLPICK_POINTS_ON_SURFACES &&
                     instance->object == target->object && instance->number == target->instance &&
                     target->kind == GLPICK_ELEMENT_VERTEX;
    if (!own || fabs(gap) > STEEPEST_SLOPE * beside_px * search->pixel_size)
        return gap < 0;
    *(gap > 0 ? &search->slope_before : &search->slope_beyond) = true;
    return true;
}

/* With GLPICK_POINTS_ON_SURFACES, a point's neighbours on one slope lie both a little nearer than
 * it and a little farther. The nearer ones then do not hide it. With only nearer ones, it is behind
 * a surface. */
bool gp_points_hide(const gp_query_context *ctx, const gp_target *target) {
    const gp_camera *camera = &ctx->camera;
    const double size = ctx->traits.occluding_point_size_px;
    if (!gp_points_may_hide(&ctx->traits) || camera->height == 0)
        return false;
    if (ctx->traits.flags & GLPICK_SOLID_POINTS && gp_solid_hides(ctx, target))
        return true;
    if (size == 0)
        return false;
    disc_search search = {target, gp_pixel_size(camera, target->at.z), false, false};
    gp_traversal traversal = gp_window_traversal(ctx, target->pixel, (gp_vec2){0, 0}, size / 2);
    traversal.max_depth = target->at.z + STEEPEST_SLOPE * size / 2 * search.pixel_size;
    return !gp_traverse(ctx, &traversal, GP_POINTS, passes_disc, &search) ||
           (search.slope_before && !search.slope_beyond);
}
