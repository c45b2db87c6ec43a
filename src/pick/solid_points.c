/* A disc hides a point if the shadow ray passes through it, and the point is behind its thickness.
 *
 * That leaves a band just past the horizon of a curved surface, where the ray stays within the
 * discs' thickness. So where a point's own surface is seen at a grazing angle, a quadric is fitted
 * to it, and the point is hidden if that bends across the ray. */
#include "pick/solid_points.h"

#include "pick/shadow_ray.h"
#include "scene/nearest_points.h"
#include "scene/surfels.h"

/* The sine of the angle below which a surface is grazed. */
#define GRAZING 0.25
/* The quadric is trusted this many radii out, where the discs have taken over. */
#define QUADRIC_RADII 4
/* It must bend by this many times its points' distance from it, or the bend may be noise. */
#define LEAST_BEND 4
/* Its slope may be this far off, and a point on the horizon counts as hidden. */
#define SLOPE_ERROR 0.003
enum { TERMS = 6 };

typedef struct disc_ray {
    gp_traversal traversal;
    double tolerance;       /* in world units */
    bool any;               /* whether any disc that hides will do, or the nearest is wanted */
    double depth, reach_px; /* of the disc that was found; the reach is 0 until one is */

    /* The rest is for the instance at hand, in its mesh's space. */
    const gp_instance_view *instance;
    gp_vec3 end, back; /* the ray's far end, and its step towards the eye for a unit of depth */
    double end_depth, scale; /* a unit there is `scale` in the world */
    bool grazes;             /* the far end lies on a disc that the ray grazes */
} disc_ray;

/* Solves the normal equations by Gauss-Jordan elimination, and leaves the answer in the last
 * column. The matrix is positive semidefinite, so it needs no pivoting. False if it is singular. */
static bool solve(double rows[TERMS][TERMS + 1]) {
    for (int i = 0; i < TERMS; i++) {
        if (!(rows[i][i] > GP_FLOAT_ROUNDING))
            return false;
        for (int column = TERMS; column >= i; column--)
            rows[i][column] /= rows[i][i];
        for (int row = 0; row < TERMS; row++)
            for (int column = TERMS; row != i && column >= i; column--)
                rows[row][column] -= rows[row][i] * rows[i][column];
    }
    return true;
}

/* The quadric is the height over the points' plane, in radii, with u running towards the eye. */
static bool is_past_horizon(const disc_ray *ray) {
    enum { SLOPE = 1, BEND = 3 };
    gp_nearest_points nearest;
    gp_patch patch;
    gp_find_nearest_points(ray->instance->mesh, ray->end, &nearest);
    if (nearest.count < GP_NEAREST_POINTS || !gp_fit_patch(&nearest, &patch))
        return false;
    const gp_vec3 across = gp_unit(gp_cross(patch.normal, ray->back)),
                  along = gp_cross(across, patch.normal);
    double terms[GP_NEAREST_POINTS][TERMS + 1], rows[TERMS][TERMS + 1] = {{0}};
    for (int i = 0; i < GP_NEAREST_POINTS; i++) {
        const gp_vec3 offset = gp_scale(nearest.points[i].offset, 1 / patch.radius);
        const double u = gp_dot(offset, along), v = gp_dot(offset, across);
        const double own[TERMS + 1] = {1, u, v, u * u, u * v, v * v, gp_dot(offset, patch.normal)};
        memcpy(terms[i], own, sizeof own);
        for (int row = 0; row < TERMS; row++)
            for (int column = 0; column <= TERMS; column++)
                rows[row][column] += own[row] * own[column];
    }
    if (!solve(rows))
        return false;
    double squares = 0;
    for (int i = 0; i < GP_NEAREST_POINTS; i++) {
        double residual = terms[i][TERMS];
        for (int term = 0; term < TERMS; term++)
            residual -= rows[term][TERMS] * terms[i][term];
        squares += residual * residual;
    }
    const double bend = rows[BEND][TERMS], noise = sqrt(squares / (GP_NEAREST_POINTS - TERMS));
    const double climb =
        gp_dot(ray->back, patch.normal) / gp_dot(ray->back, along) - rows[SLOPE][TERMS];
    const double inward = bend > 0 ? climb : -climb;
    return fabs(bend) > LEAST_BEND * noise + SLOPE_ERROR && inward > -SLOPE_ERROR &&
           inward < QUADRIC_RADII * fabs(bend);
}

static bool passes_discs(void *data, const uint32_t *items, uint32_t count) {
    disc_ray *ray = data;
    const gp_instance_view *instance = ray->instance;
    const gp_camera *camera = &instance->ctx->camera;
    const gp_surfels *surfels = instance->mesh->surfels;
    for (uint32_t i = 0; i < count; i++) {
        const gp_surfel *disc = &surfels->items[items[i]];
        const gp_vec3 normal = gp_surfel_normal(disc),
                      from = gp_sub(ray->end, gp_surfel_center(surfels, disc));
        const double radius = disc->radius, height = gp_dot(normal, from),
                     climb = gp_dot(normal, ray->back);
        const double tolerance = gp_max(ray->tolerance, instance->object->style.surface_tolerance);
        if (ray->any && fabs(height) <= (double)disc->thickness + tolerance / ray->scale) {
            ray->grazes |=
                gp_length(from) <= radius && fabs(climb) < GRAZING * gp_length(ray->back);
            continue;
        }
        const double before = -height / climb, depth = ray->end_depth - before;
        if (!(depth >= ray->traversal.min_depth && depth < ray->traversal.max_depth) ||
            gp_length(gp_add_scaled(from, ray->back, before)) > radius ||
            !gp_in_depth(instance->source, gp_from_pixel(camera, ray->traversal.center, depth)))
            continue;
        ray->depth = ray->traversal.max_depth = depth;
        ray->reach_px = 2 * radius * ray->scale / gp_pixel_size(camera, depth);
        if (ray->any)
            return false;
    }
    return true;
}

static bool passes_instance(void *data, const gp_instance_view *instance) {
    disc_ray *ray = data;
    const gp_camera *camera = &instance->ctx->camera;
    if (!gp_is_solid(instance->object))
        return true;
    const gp_affine to_local = gp_inverse(&instance->to_raster);
    const gp_vec3 step = gp_ray_step(camera, ray->traversal.center);
    ray->instance = instance;
    ray->end = gp_apply(&to_local, gp_from_pixel(camera, ray->traversal.center, ray->end_depth));
    ray->back = gp_scale(gp_apply_linear(&to_local, step), -1);
    ray->scale = gp_length(gp_apply_linear(&camera->to_world, step)) / gp_length(ray->back);
    ray->grazes = false;
    const bool passes = gp_bvh_traverse(&instance->mesh->surfels->bvh, camera, &instance->to_raster,
                                        &ray->traversal, passes_discs, ray) &&
                        !(ray->grazes && is_past_horizon(ray));
    ray->instance = NULL;
    return passes;
}

/* A disc may stand a little outside the scene's AABB, and so outside the context's depths. */
static disc_ray ray_through(const gp_query_context *ctx, gp_vec2 pixel, double end_depth) {
    disc_ray ray = {gp_window_traversal(ctx, pixel, (gp_vec2){0, 0}, 0), .end_depth = end_depth};
    ray.traversal.min_depth =
        ctx->camera.perspective ? ctx->min_depth / 2 : ctx->min_depth - ctx->sources->size;
    ray.traversal.max_depth = end_depth;
    return ray;
}

bool gp_solid_hides(const gp_query_context *ctx, const gp_target *target) {
    disc_ray ray = ray_through(ctx, target->pixel, target->at.z);
    ray.tolerance = target->surface_tolerance;
    ray.any = true;
    return !gp_traverse_instances(ctx, &ray.traversal, passes_instance, &ray);
}

double gp_solid_reach_px(const gp_query_context *ctx, gp_vec2 pixel) {
    disc_ray ray = ray_through(ctx, pixel, ctx->max_depth + ctx->sources->size);
    gp_traverse_instances(ctx, &ray.traversal, passes_instance, &ray);
    const gp_target target = {gp_from_pixel(&ctx->camera, pixel, ray.depth), pixel, .object = NULL};
    return ray.reach_px > 0 && !gp_faces_hide(ctx, &target, &(gp_occluder){0}) ? ray.reach_px : 0;
}
