#include "geometry/clip.h"

#include <assert.h>
#include <string.h>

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
    /* Rounding can leave a polygon slightly concave, and then a plane adds more than one corner. */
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
    assert(polygon->count + plane_count <= GP_POLYGON_CORNERS);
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
    if (segment->length_px <= GP_MOST_ROUNDING_PX &&
        segment->length_px <=
            camera->slack_px + GP_EDGE_ON_RADIANS * fabs(to.at.z - from.at.z) /
                                   gp_pixel_size(camera, gp_max(from.at.z, to.at.z)))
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
