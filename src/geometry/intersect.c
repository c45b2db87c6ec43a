/* Ray tests against spheres and AABBs, and the public glpick_ray_ calls. */
#include "geometry/intersect.h"

#include "base/error.h"

static double first_within(double enter, double leave, double low, double high) {
    const double first = enter >= low ? enter : leave;
    return enter <= leave && first >= low && first <= high ? first : HUGE_VAL;
}

double gp_intersect_sphere(gp_vec3 raster_center, double radius, double low, double high) {
    const double beside = hypot(raster_center.x, raster_center.y);
    if (beside > radius)
        return HUGE_VAL;
    const double half_chord = sqrt((radius - beside) * (radius + beside));
    return first_within(raster_center.z - half_chord, raster_center.z + half_chord, low, high);
}

double gp_intersect_aabb(const gp_affine *raster_to_aabb, gp_aabb aabb, double low, double high) {
    const gp_plane axes[3] = {raster_to_aabb->x, raster_to_aabb->y, raster_to_aabb->z};
    double min[3], max[3], enter = -HUGE_VAL, leave = HUGE_VAL;
    gp_vec3_store(min, aabb.min);
    gp_vec3_store(max, aabb.max);
    for (int axis = 0; axis < 3; axis++) {
        const double start = axes[axis].offset, step = axes[axis].normal.z;
        if (step != 0) {
            const double a = (min[axis] - start) / step, b = (max[axis] - start) / step;
            enter = gp_max(enter, gp_min(a, b));
            leave = gp_min(leave, gp_max(a, b));
        } else if (start < min[axis] || start > max[axis]) {
            return HUGE_VAL;
        }
    }
    return first_within(enter, leave, low, high);
}

/* Checks the arguments that all the public tests have. `*end` becomes the ray's length. */
static glpick_status begin(const glpick_ray *ray, const double *shape, size_t count,
                           double *distance, gp_camera *camera, double *end, glpick_error *error) {
    GP_TRY(gp_camera_from_ray(camera, ray, error));
    if (!shape || gp_first_not_finite(shape, count) < count)
        return GP_FAIL_ARGUMENT(error, "the shape is NULL, or has NaN or infinity in it");
    if (!distance)
        return GP_FAIL_ARGUMENT(error, "the place for the distance is NULL");
    *end = ray->length > 0 ? ray->length : HUGE_VAL;
    *distance = HUGE_VAL;
    return GLPICK_OK;
}

glpick_status glpick_ray_sphere(const glpick_ray *ray, const double center[3], double radius,
                                double *distance, glpick_error *error) {
    gp_camera camera;
    double end;
    GP_TRY(begin(ray, center, 3, distance, &camera, &end, error));
    if (!(radius >= 0 && isfinite(radius)))
        return GP_FAIL_ARGUMENT(error, "the sphere's radius is negative, NaN or infinite");
    *distance =
        gp_intersect_sphere(gp_apply(&camera.to_raster, gp_vec3_load(center)), radius, 0, end);
    return GLPICK_OK;
}

glpick_status glpick_ray_box(const glpick_ray *ray, const double min[3], const double max[3],
                             double *distance, glpick_error *error) {
    gp_camera camera;
    double end;
    GP_TRY(begin(ray, min, 3, distance, &camera, &end, error));
    if (!max || !(min[0] <= max[0] && min[1] <= max[1] && min[2] <= max[2]))
        return GP_FAIL_ARGUMENT(error, "the box's maximum is NULL, NaN or below its minimum");
    *distance = gp_intersect_aabb(&camera.to_world, (gp_aabb){gp_vec3_load(min), gp_vec3_load(max)},
                                  0, end);
    return GLPICK_OK;
}

glpick_status glpick_ray_plane(const glpick_ray *ray, const double plane[4], double *distance,
                               glpick_error *error) {
    gp_camera camera;
    double end;
    GP_TRY(begin(ray, plane, 4, distance, &camera, &end, error));
    const gp_plane world = {gp_vec3_load(plane), plane[3]};
    if (gp_largest(world.normal) == 0)
        return GP_FAIL_ARGUMENT(error, "the plane's normal is zero");
    const double slope = gp_dot(world.normal, camera.to_raster.z.normal);
    if (slope != 0) {
        const double depth = -gp_plane_at(world, gp_vec3_load(ray->origin)) / slope;
        *distance = first_within(depth, depth, 0, end);
    }
    return GLPICK_OK;
}

glpick_status glpick_ray_triangle(const glpick_ray *ray, const double corners[9], double *distance,
                                  double weights[3], glpick_error *error) {
    gp_camera camera;
    double end;
    GP_TRY(begin(ray, corners, 9, distance, &camera, &end, error));
    gp_vec3 seen[3];
    for (int i = 0; i < 3; i++)
        seen[i] = gp_apply(&camera.to_raster, gp_vec3_load(corners + 3 * i));
    gp_bary_point point;
    if (!gp_intersect_triangle(&camera, (gp_vec2){0, 0}, seen, &point))
        return GLPICK_OK;
    *distance = first_within(point.at.z, point.at.z, 0, end);
    for (int i = 0; weights && i < 3; i++)
        weights[i] = point.weights[i];
    return GLPICK_OK;
}
