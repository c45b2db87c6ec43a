#include "geometry/clip.h"

#include <string.h>

bool gp_aabb_on_screen(const gp_camera *camera, const gp_affine *to_raster, gp_aabb aabb,
                       gp_vec3 *min, gp_vec3 *max) {
    const gp_vec3 middle = gp_apply(to_raster, gp_aabb_center(aabb)),
                  half = gp_scale(gp_aabb_size(aabb), 0.5);
    const gp_vec3 along = to_raster->z.normal;
    const double half_depth = gp_dot(gp_abs(along), half),
                 least_w = gp_camera_w(camera, middle.z - half_depth);
    if (!(least_w > 0))
        return false;
    /* Measured from the line of sight through its middle, which keeps the range tight. */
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
        /* Along this axis, a line of sight is at start + slope * depth. */
        const gp_vec3 row = axes[axis].normal;
        const double aside = row.x * center.x + row.y * center.y;
        const double doubt =
            fabs(row.x) * half_size.x + fabs(row.y) * half_size.y + 1e-10 * fabs(row.z);
        const double start = axes[axis].offset + in_start * aside, slope = row.z + in_slope * aside;
        const double gap = (slope > 0 ? low[axis] - start : start - high[axis]) - in_start * doubt -
                           1e-10 * fabs(start);
        if (fabs(slope) > in_slope * doubt)
            entry = gp_max(gap / (fabs(slope) + copysign(in_slope * doubt, gap)), entry);
    }
    return entry;
}

gp_bary_point gp_mix_points(const gp_bary_point *a, const gp_bary_point *b, double t) {
    gp_bary_point mixed = {.at = gp_mix(a->at, b->at, t)};
    for (int i = 0; i < 3; i++)
        mixed.weights[i] = a->weights[i] * (1 - t) + b->weights[i] * t;
    return mixed;
}

/* Always from the inside out, so that the result does not depend on an edge's direction. */
static gp_bary_point cut(const gp_bary_point *inside, double inside_value,
                         const gp_bary_point *outside, double outside_value) {
    return gp_mix_points(inside, outside, inside_value / (inside_value - outside_value));
}

static void clip_by(gp_clipped_polygon *polygon, gp_plane plane) {
    double values[GP_POLYGON_CORNERS];
    const int count = polygon->count;
    bool whole = true;
    for (int i = 0; i < count; i++) {
        values[i] = gp_plane_at(plane, polygon->corners[i].at);
        whole &= values[i] >= 0;
    }
    if (whole)
        return;
    gp_bary_point old[GP_POLYGON_CORNERS];
    memcpy(old, polygon->corners, (size_t)count * sizeof *old);
    int kept = 0;
    for (int i = 0; i < count && kept + 2 <= GP_POLYGON_CORNERS; i++) {
        const int next = i + 1 < count ? i + 1 : 0;
        if (values[i] >= 0)
            polygon->corners[kept++] = old[i];
        if (values[i] > 0 && values[next] < 0)
            polygon->corners[kept++] = cut(&old[i], values[i], &old[next], values[next]);
        else if (values[i] < 0 && values[next] > 0)
            polygon->corners[kept++] = cut(&old[next], values[next], &old[i], values[i]);
    }
    polygon->count = kept;
}

void gp_clip_polygon(gp_clipped_polygon *polygon, const gp_plane *planes, int plane_count) {
    for (int i = 0; i < plane_count && polygon->count; i++)
        clip_by(polygon, planes[i]);
}

void gp_clip_triangle(const gp_vec3 corners[3], const gp_plane *planes, int plane_count,
                      gp_clipped_polygon *polygon) {
    polygon->count = 3;
    for (uint32_t i = 0; i < 3; i++)
        polygon->corners[i] = gp_corner_point(corners, i);
    gp_clip_polygon(polygon, planes, plane_count);
}

bool gp_clip_segment(const gp_camera *camera, gp_bary_point from, gp_bary_point to,
                     const gp_plane *planes, int plane_count, gp_screen_segment *segment) {
    for (int i = 0; i < plane_count; i++) {
        const double at_from = gp_plane_at(planes[i], from.at),
                     at_to = gp_plane_at(planes[i], to.at);
        if (at_from < 0 && at_to < 0)
            return false;
        if (at_from < 0)
            from = cut(&to, at_to, &from, at_from);
        else if (at_to < 0)
            to = cut(&from, at_from, &to, at_to);
    }
    *segment = (gp_screen_segment){
        {from, to}, {gp_to_pixel(camera, from.at), gp_to_pixel(camera, to.at)}, 0};
    segment->length_px = gp_pixel_distance(segment->pixels[0], segment->pixels[1]);
    if (segment->length_px <= camera->slack_px)
        segment->length_px = 0;
    return isfinite(segment->length_px);
}

gp_bary_point gp_segment_point(const gp_camera *camera, const gp_screen_segment *segment,
                               double along) {
    const double toward = along * gp_camera_w(camera, segment->ends[0].at.z);
    const double away = (1 - along) * gp_camera_w(camera, segment->ends[1].at.z);
    return gp_mix_points(&segment->ends[0], &segment->ends[1], toward / (toward + away));
}

double gp_segment_nearest(const gp_screen_segment *segment, gp_vec2 pixel) {
    if (segment->length_px == 0)
        return segment->ends[1].at.z < segment->ends[0].at.z;
    const gp_vec2 from = segment->pixels[0], to = segment->pixels[1];
    const double x = to.x - from.x, y = to.y - from.y;
    return gp_clamp(((pixel.x - from.x) * x + (pixel.y - from.y) * y) / (x * x + y * y), 0, 1);
}
