/* Where the ray through a pixel intersects a triangle, a plane, a sphere or an AABB.
 *
 * The triangle test is the watertight one of Woop, Benthin and Wald. The corners are sheared so
 * that the ray is the z axis, and the signs of three 2D edge functions decide. Two triangles
 * compute the same number, negated, for an edge that they share, so no ray slips between them.
 * Raster space already has the ray's axis, so the shear is one subtraction. The test here is also
 * widened by gp_slack, so that a ray aimed at an edge or a vertex hits every triangle that has it,
 * even where the neighbour is in another mesh or there is none. */
#ifndef GP_GEOMETRY_INTERSECT_H
#define GP_GEOMETRY_INTERSECT_H

#include "geometry/bary_point.h"
#include "geometry/camera.h"

/* A triangle whose area on screen is below this share of the test's margin is seen edge on. Its
 * weights would be only rounding, so it is a miss. */
#define GP_EDGE_ON_SHARE 0.25

/* Negative if a triangle's normal, taken in raster space, points at the eye. */
static inline double gp_facing(const gp_camera *camera, gp_vec3 normal, gp_vec3 corner) {
    return camera->perspective ? gp_dot(normal, corner) : normal.z;
}

/* Whether a triangle is seen edge on, as far as rounding lets one tell. */
static inline bool gp_is_edge_on(const gp_camera *camera, gp_vec3 normal,
                                 const gp_vec3 corners[3]) {
    const gp_vec3 in_world = gp_pull_back((gp_plane){normal, 0}, &camera->to_raster).normal;
    const double nearest = gp_min(corners[0].z, gp_min(corners[1].z, corners[2].z));
    const double most = GP_EDGE_ON_RADIANS * gp_camera_w(camera, gp_max(nearest, 0));
    const double facing = gp_facing(camera, normal, corners[0]);
    return facing * facing <= most * most * gp_dot(in_world, in_world);
}

/* The depth at which the ray through a pixel intersects the plane through a point. */
static inline double gp_plane_depth(const gp_camera *camera, gp_vec2 pixel, gp_vec3 normal,
                                    gp_vec3 point) {
    const gp_vec3 start = gp_from_pixel(camera, pixel, point.z);
    const gp_vec3 step = gp_ray_step(camera, pixel);
    return point.z - gp_dot(normal, gp_sub(start, point)) / gp_dot(normal, step);
}

/* A point's offset from the ray through a pixel, in raster space. */
static inline gp_vec2 gp_offset_from_ray(const gp_camera *camera, gp_vec2 pixel, gp_vec3 point) {
    const double w = gp_camera_w(camera, point.z);
    return (gp_vec2){point.x - pixel.x * w, point.y - pixel.y * w};
}

/* Whether the ray through a pixel intersects a raster-space triangle, its boundary included, and if
 * so, where. The depth is not checked, and may be behind the eye. */
static inline bool gp_intersect_triangle(const gp_camera *camera, gp_vec2 pixel,
                                         const gp_vec3 corners[3], gp_bary_point *point) {
    const gp_vec2 a = gp_offset_from_ray(camera, pixel, corners[0]),
                  b = gp_offset_from_ray(camera, pixel, corners[1]),
                  c = gp_offset_from_ray(camera, pixel, corners[2]);
    const gp_vec2 low = {gp_min(a.x, gp_min(b.x, c.x)), gp_min(a.y, gp_min(b.y, c.y))};
    const gp_vec2 high = {gp_max(a.x, gp_max(b.x, c.x)), gp_max(a.y, gp_max(b.y, c.y))};
    /* The slack is the nearest corner's. A far corner's would be many pixels wide near the eye. */
    const double nearest = gp_min(corners[0].z, gp_min(corners[1].z, corners[2].z));
    const double farthest = gp_max(corners[0].z, gp_max(corners[1].z, corners[2].z));
    const double slack = gp_slack(camera, gp_max(nearest, GP_LEAST_SLACK_DEPTH * farthest));
    const double u = gp_cross2(b, c), v = gp_cross2(c, a), w = gp_cross2(a, b);
    const double area = u + v + w, side = copysign(1, area);
    const double margin = slack * gp_max(high.x - low.x, high.y - low.y);
    const double outside = gp_max(gp_max(low.x, low.y), -gp_min(high.x, high.y));
    if (!(gp_min(u * side, gp_min(v * side, w * side)) >= -margin && outside <= slack &&
          fabs(area) > GP_EDGE_ON_SHARE * margin))
        return false;
    const double shares[3] = {gp_max(u * side, 0), gp_max(v * side, 0), gp_max(w * side, 0)};
    const double factor = 1 / (shares[0] + shares[1] + shares[2]);
    for (int i = 0; i < 3; i++)
        point->weights[i] = shares[i] * factor;
    point->at = gp_blend(corners, point->weights);
    return true;
}

/* A quick test that is false for most triangles that the ray through a pixel misses by more than
 * `reach_px` and the slack, or that lie beyond a depth, and for no others. */
static inline bool gp_may_pass_near(const gp_camera *camera, gp_vec2 pixel,
                                    const gp_vec3 corners[3], double reach_px, double depth) {
    const double nearest = gp_min(corners[0].z, gp_min(corners[1].z, corners[2].z));
    if (nearest > depth + gp_depth_tie(camera, nearest))
        return false;
    const double farthest = gp_max(corners[0].z, gp_max(corners[1].z, corners[2].z));
    const double reach =
        reach_px * gp_camera_w(camera, depth) + gp_slack(camera, gp_max(-nearest, farthest));
    const gp_vec2 a = gp_offset_from_ray(camera, pixel, corners[0]),
                  b = gp_offset_from_ray(camera, pixel, corners[1]),
                  c = gp_offset_from_ray(camera, pixel, corners[2]);
    const gp_vec2 low = {gp_min(a.x, gp_min(b.x, c.x)), gp_min(a.y, gp_min(b.y, c.y))};
    const gp_vec2 high = {gp_max(a.x, gp_max(b.x, c.x)), gp_max(a.y, gp_max(b.y, c.y))};
    if (gp_max(gp_max(low.x, low.y), -gp_min(high.x, high.y)) > reach)
        return false;
    const double u = gp_cross2(b, c), v = gp_cross2(c, a), w = gp_cross2(a, b);
    const double side = copysign(1, u + v + w);
    return gp_min(u * side, gp_min(v * side, w * side)) >=
           -reach * (high.x - low.x + high.y - low.y);
}

/* These two take the ray of gp_camera_from_ray. Each gives the first depth from `low` to `high` at
 * which it crosses the surface, or infinity. */
double gp_intersect_sphere(gp_vec3 raster_center, double radius, double low, double high);
double gp_intersect_aabb(const gp_affine *raster_to_aabb, gp_aabb aabb, double low, double high);

#endif
