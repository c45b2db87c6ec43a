#include "geometry/oriented_nodes.h"

#include "geometry/camera.h"

/* A piece is thin if its length is more than this many times its width. */
#define THIN 16
/* A rotation must make the samples' AABBs this many times narrower. */
#define GAIN 4
/* Samples that are closer side by side than this share of their total length lie on one line, and
 * give no direction for the second axis. */
#define COLLINEAR_SHARE 1e-6

/* An item's longest side, or zero if it is not thin. */
static gp_vec3 long_side(const gp_vec3 points[3], double *width) {
    gp_vec3 longest = {0, 0, 0};
    for (int i = 0; i < 3; i++) {
        const gp_vec3 side = gp_sub(points[(i + 1) % 3], points[i]);
        longest = gp_dot(side, side) > gp_dot(longest, longest) ? side : longest;
    }
    const double length = gp_length(longest);
    *width = gp_length(gp_triangle_normal(points[0], points[1], points[2])) / length;
    return length > THIN * *width ? longest : (gp_vec3){0, 0, 0};
}

/* How wide a side makes its AABB. */
static double width_in_aabb(gp_vec3 side, const gp_affine *rotation) {
    const gp_vec3 size = gp_abs(rotation ? gp_apply_linear(rotation, side) : side);
    return size.x + size.y + size.z - gp_largest(size);
}

gp_slivers gp_find_orientation(const gp_bvh_input *input, const uint32_t samples[GP_SLIVER_SAMPLES],
                               const gp_affine *current, gp_affine *rotation) {
    gp_vec3 sides[GP_SLIVER_SAMPLES], sum = {0, 0, 0}, starts[GP_SLIVER_SAMPLES];
    gp_aabb centers = gp_aabb_empty();
    double widths = 0, lengths = 0;
    for (int i = 0; i < GP_SLIVER_SAMPLES; i++) {
        gp_vec3 points[GP_ITEM_POINTS];
        double width;
        input->points(input->data, samples[i], points);
        sides[i] = long_side(points, &width);
        if (gp_largest(sides[i]) == 0)
            return i ? GP_SOME_SLIVERS : GP_NO_SLIVERS;
        sum = gp_add(sum, gp_scale(sides[i], copysign(1, gp_dot(sides[i], sum))));
        starts[i] = points[0];
        centers = gp_aabb_with(centers,
                               gp_scale(gp_add(points[0], gp_add(points[1], points[2])), 1.0 / 3));
        widths += width;
        lengths += gp_length(sides[i]);
    }
    /* Items that are short beside the distances between them are separated well by plain AABBs. */
    if (lengths / (double)GP_SLIVER_SAMPLES < gp_largest(gp_aabb_size(centers)) / 2)
        return GP_SOME_SLIVERS;
    const gp_vec3 along = gp_unit(sum);
    double old_width = widths, new_width = widths;
    gp_vec3 across = {0, 0, 0};
    for (int i = 0; i < GP_SLIVER_SAMPLES; i++) {
        old_width += width_in_aabb(sides[i], current);
        new_width += gp_length(gp_cross(sides[i], along));
        const gp_vec3 apart = gp_cross(along, gp_sub(starts[i], starts[0]));
        across = gp_dot(apart, apart) > gp_dot(across, across) ? apart : across;
    }
    if (!(old_width > GAIN * new_width))
        return old_width > GAIN * widths ? GP_LONG_SLIVERS : GP_SOME_SLIVERS;
    /* The second axis points from one sample to another, so that a flat fan gets flat AABBs. */
    if (!(gp_length(across) > COLLINEAR_SHARE * lengths))
        across = gp_axis_across(along);
    const gp_vec3 beside = gp_unit(gp_cross(across, along));
    *rotation = (gp_affine){{along, 0}, {beside, 0}, {gp_cross(along, beside), 0}};
    return GP_PARALLEL_SLIVERS;
}

gp_aabb gp_oriented_aabb(const gp_bvh_input *input, const uint32_t *items, uint32_t count,
                         gp_vec3 origin, const gp_affine *rotation) {
    gp_aabb aabb = gp_aabb_empty();
    for (uint32_t i = 0; i < count; i++) {
        gp_vec3 points[GP_ITEM_POINTS];
        const int point_count = input->points(input->data, items[i], points);
        for (int j = 0; j < point_count; j++)
            aabb = gp_aabb_with(aabb, gp_apply_linear(rotation, gp_sub(points[j], origin)));
    }
    /* Rotating back adds rounding, and a traversal must still find what is on the AABB's side. */
    const double rounding = GP_DOUBLE_ROUNDING * gp_max(gp_largest(aabb.min), gp_largest(aabb.max));
    const gp_vec3 margin = {rounding, rounding, rounding};
    return (gp_aabb){gp_sub(aabb.min, margin), gp_add(aabb.max, margin)};
}
