/* Triangles and segments in sight space: where a line of sight meets them, and clipping. */
#ifndef GP_GEOMETRY_CLIP_H
#define GP_GEOMETRY_CLIP_H

#include "geometry/camera.h"

/* A point of a piece, and the weights of the piece's corners that give it. */
typedef struct gp_bary_point {
    gp_vec3 at;
    double weights[3];
} gp_bary_point;

/* A clipped piece: a triangle gains at most one corner for each plane. */
enum { GP_POLYGON_CORNERS = 28 };
typedef struct gp_clipped_polygon {
    gp_bary_point corners[GP_POLYGON_CORNERS];
    int count;
} gp_clipped_polygon;

/* The part of a segment that is in view, parametrised evenly on screen from 0 to 1. */
typedef struct gp_screen_segment {
    gp_bary_point ends[2];
    gp_vec2 pixels[2];
    double length_px;
} gp_screen_segment;

/* Negative if the triangle's normal, taken in sight space, points at the eye. */
static inline double gp_facing(const gp_camera *camera, gp_vec3 normal, gp_vec3 corner) {
    return camera->perspective ? gp_dot(normal, corner) : normal.z;
}

/* The depth at which the ray through a pixel meets the plane through a point. */
static inline double gp_plane_depth(const gp_camera *camera, gp_vec2 pixel, gp_vec3 normal,
                                    gp_vec3 point) {
    const gp_vec3 start = gp_from_pixel(camera, pixel, point.z);
    const gp_vec3 step = camera->perspective ? (gp_vec3){pixel.x, pixel.y, 1} : (gp_vec3){0, 0, 1};
    return point.z - gp_dot(normal, gp_sub(start, point)) / gp_dot(normal, step);
}

/* A point's offset from the line of sight through a pixel. */
static inline gp_vec2 gp_offset_from_ray(const gp_camera *camera, gp_vec2 pixel, gp_vec3 point) {
    const double w = gp_camera_w(camera, point.z);
    return (gp_vec2){point.x - pixel.x * w, point.y - pixel.y * w};
}

static inline double gp_cross2(gp_vec2 a, gp_vec2 b) {
    return a.x * b.y - a.y * b.x;
}

/* Where the line of sight through a pixel meets a triangle, its outline included. Two triangles
 * get the same number, negated, for an edge that they share, so no ray slips between them. */
static inline bool gp_intersect_triangle(const gp_camera *camera, gp_vec2 pixel,
                                         const gp_vec3 corners[3], gp_bary_point *point) {
    const gp_vec2 a = gp_offset_from_ray(camera, pixel, corners[0]),
                  b = gp_offset_from_ray(camera, pixel, corners[1]),
                  c = gp_offset_from_ray(camera, pixel, corners[2]);
    const gp_vec2 low = {gp_min(a.x, gp_min(b.x, c.x)), gp_min(a.y, gp_min(b.y, c.y))};
    const gp_vec2 high = {gp_max(a.x, gp_max(b.x, c.x)), gp_max(a.y, gp_max(b.y, c.y))};
    /* By the nearest corner: a far one would make the margin many pixels wide near the eye. */
    const double nearest = gp_min(corners[0].z, gp_min(corners[1].z, corners[2].z));
    const double farthest = gp_max(corners[0].z, gp_max(corners[1].z, corners[2].z));
    const double slack = gp_slack(camera, gp_max(nearest, 1e-5 * farthest));
    const double u = gp_cross2(b, c), v = gp_cross2(c, a), w = gp_cross2(a, b);
    const double area = u + v + w, side = copysign(1, area);
    const double margin = slack * gp_max(high.x - low.x, high.y - low.y);
    const double outside = gp_max(gp_max(low.x, low.y), -gp_min(high.x, high.y));
    if (!(gp_min(u * side, gp_min(v * side, w * side)) >= -margin && outside <= slack &&
          fabs(area) > margin / 4))
        return false;
    const double shares[3] = {gp_max(u * side, 0), gp_max(v * side, 0), gp_max(w * side, 0)};
    const double factor = 1 / (shares[0] + shares[1] + shares[2]);
    for (int i = 0; i < 3; i++)
        point->weights[i] = shares[i] * factor;
    point->at = gp_blend(corners, point->weights);
    return true;
}

typedef struct gp_span {
    int32_t first, end;
} gp_span;

/* Those of the pixels 0 to size - 1 whose centre is from `low` to `high`. */
static inline gp_span gp_centers_between(double low, double high, int32_t size) {
    return (gp_span){size - (int32_t)gp_clamp(size + 0.5 - low, 0, size),
                     (int32_t)gp_clamp(high + 0.5, 0, size)};
}

static inline gp_bary_point gp_corner_point(const gp_vec3 corners[3], uint32_t corner) {
    return (gp_bary_point){corners[corner], {corner == 0, corner == 1, corner == 2}};
}
/* Narrows a range to where a function, linear from 0 to 1 and not constant, is not negative. */
static inline void gp_keep_positive(double at_start, double at_end, double range[2]) {
    if (at_end > at_start)
        range[0] = gp_max(range[0], at_start / (at_start - at_end));
    else if (at_end < at_start)
        range[1] = gp_min(range[1], at_start / (at_start - at_end));
}

/* A box's range of pixels and depths. False if it reaches the eye's plane. */
bool gp_aabb_on_screen(const gp_camera *camera, const gp_affine *to_raster, gp_aabb aabb,
                       gp_vec3 *min, gp_vec3 *max);
/* A depth before which no line of sight through a window of pixels is in a box. For a large box
 * that is seen at a slant, this is far beyond its nearest corner. */
double gp_aabb_entry_depth(const gp_camera *camera, const gp_affine *to_raster, gp_aabb aabb,
                           gp_vec2 center, gp_vec2 half_size);
gp_bary_point gp_mix_points(const gp_bary_point *a, const gp_bary_point *b, double t);

/* A triangle, less what the half-spaces cut away. Triangles that share an edge cut it alike. */
void gp_clip_triangle(const gp_vec3 corners[3], const gp_plane *planes, int plane_count,
                      gp_clipped_polygon *polygon);
void gp_clip_polygon(gp_clipped_polygon *polygon, const gp_plane *planes, int plane_count);
/* False if nothing is left. The planes must keep w positive. */
bool gp_clip_segment(const gp_camera *camera, gp_bary_point from, gp_bary_point to,
                     const gp_plane *planes, int plane_count, gp_screen_segment *segment);
gp_bary_point gp_segment_point(const gp_camera *camera, const gp_screen_segment *segment,
                               double along);
/* How far along lies the point nearest to a pixel. Seen end on, that is the nearer end. */
double gp_segment_nearest(const gp_screen_segment *segment, gp_vec2 pixel);

#endif
