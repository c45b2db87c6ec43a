/* Points that hide as discs, as splats do in a point cloud renderer. */
#include "pick/visibility.h"

/* Depth over distance across, up to which neighbouring points may be of one surface: 83 degrees. */
#define STEEPEST_SLOPE 8

typedef struct disc_search {
    const gp_query_context *ctx;
    const gp_target *target;
    double pixel_size; /* in the world, at the target */
    /* Whether points of the target's own cloud lie beside it, a little nearer and a little farther.
     */
    bool slope_before, slope_beyond;
} disc_search;

static bool no_disc_hides(void *data, const gp_instance_view *instance, glpick_dimension dimension,
                          const uint32_t *pieces, uint32_t count) {
    disc_search *search = data;
    const gp_camera *camera = &search->ctx->camera;
    const gp_target *target = search->target;
    const glpick_style *style = &instance->object->style;
    if (!(style->flags & GLPICK_POINTS_OCCLUDE))
        return true;
    const bool own = style->flags & GLPICK_POINTS_ON_SURFACES &&
                     instance->object == target->object && instance->number == target->instance &&
                     target->kind == GLPICK_ELEMENT_VERTEX;
    const double tolerance = gp_max(style->surface_tolerance, target->surface_tolerance) +
                             4 * GP_FLOAT_ROUNDING * search->pixel_size * camera->height +
                             gp_depth_tie(camera, target->at.z);
    for (uint32_t i = 0; i < count; i++) {
        const gp_vec3 point = gp_instance_vertex(
            instance, gp_corner_vertex(&instance->mesh->primitives[dimension], pieces[i]));
        const double gap = target->at.z - point.z;
        const double beside_px = gp_pixel_distance(gp_to_pixel(camera, point), target->pixel);
        if (!(beside_px <= style->point_size_px / 2 && fabs(gap) > tolerance &&
              gp_in_depth(instance->source, point)))
            continue;
        if (own && fabs(gap) <= STEEPEST_SLOPE * beside_px * search->pixel_size)
            *(gap > 0 ? &search->slope_before : &search->slope_beyond) = true;
        else if (gap > 0)
            return false;
    }
    return true;
}

/* With GLPICK_POINTS_ON_SURFACES, a point's neighbours on one slope lie both a little nearer than
 * it and a little farther. The nearer ones then do not hide it. With only nearer ones, it is behind
 * a surface. */
bool gp_points_hide(const gp_query_context *ctx, const gp_target *target) {
    const gp_camera *camera = &ctx->camera;
    const double size = ctx->traits.occluding_point_size_px;
    if (size == 0 || camera->height == 0)
        return false;
    disc_search search = {ctx, target, gp_pixel_size(camera, target->at.z), false, false};
    gp_traversal traversal = gp_window_traversal(ctx, target->pixel, (gp_vec2){0, 0}, size / 2);
    traversal.max_depth = target->at.z + STEEPEST_SLOPE * size / 2 * search.pixel_size;
    return !gp_traverse(ctx, &traversal, GP_POINTS, no_disc_hides, &search) ||
           (search.slope_before && !search.slope_beyond);
}
