#include "geometry/screen_bounds.h"

/* The relative error that is allowed for in an inverted map, so that a lower bound stays one. */
#define INVERSE_ROUNDING 1e-10

bool gp_aabb_on_screen(const gp_camera *camera, const gp_affine *to_raster, gp_aabb aabb,
                       gp_vec3 *min, gp_vec3 *max) {
    const gp_vec3 middle = gp_apply(to_raster, gp_aabb_center(aabb)),
                  half = gp_scale(gp_aabb_size(aabb), 0.5);
    const gp_vec3 along = to_raster->z.normal;
    const double half_depth = gp_dot(gp_abs(along), half),
                 least_w = gp_camera_w(camera, middle.z - half_depth);
    if (!(least_w > 0))
        return false;
    /* The reach is measured from the ray through the AABB's middle, which keeps it tight. */
    const gp_vec2 pixel = gp_to_pixel(camera, middle);
    const gp_vec3 w = camera->perspective ? along : (gp_vec3){0, 0, 0};
    const gp_vec3 reach = {
        gp_dot(gp_abs(gp_sub(to_raster->x.normal, gp_scale(w, pixel.x))), half) / least_w,
        gp_dot(gp_abs(gp_sub(to_raster->y.normal, gp_scale(w, pixel.y))), half) / least_w,
        half_depth};
    *min = gp_sub((gp_vec3){pixel.x, pixel.y, middle.z}, reach);
    *max = gp_add((gp_vec3){pixel.x, pixel.y, middle.z}, reach);
    return true;
}

double gp_aabb_entry_depth(const gp_camera *camera, const gp_affine *to_raster, gp_aabb aabb,
                           gp_vec2 center, gp_vec2 half_size) {
    const gp_affine back = gp_inverse(to_raster);
    const gp_plane axes[3] = {back.x, back.y, back.z};
    const double in_slope = camera->perspective, in_start = !camera->perspective;
    double low[3], high[3], entry = -HUGE_VAL;
    gp_vec3_store(low, aabb.min);
    gp_vec3_store(high, aabb.max);
    for (int axis = 0; axis < 3; axis++) {
        /* The slab test. On this axis the window's central ray is at start + slope * depth. For its
         * other rays, the slope in perspective, or else the start, is within `doubt` of that. */
        const gp_vec3 row = axes[axis].normal;
        const double aside = row.x * center.x + row.y * center.y;
        const double doubt =
            fabs(row.x) * half_size.x + fabs(row.y) * half_size.y + INVERSE_ROUNDING * fabs(row.z);
        const double start = axes[axis].offset + in_start * aside, slope = row.z + in_slope * aside;
        const double gap = (slope > 0 ? low[axis] - start : start - high[axis]) - in_start * doubt -
                           INVERSE_ROUNDING * fabs(start);
        if (fabs(slope) > in_slope * doubt)
            entry = gp_max(gap / (fabs(slope) + copysign(in_slope * doubt, gap)), entry);
    }
    return entry;
}
