/* A view, in the form that every query works in.
 *
 * Raster space is homogeneous pixel coordinates and depth. z is the depth along the view axis. With
 * w = z in a perspective view and 1 in a parallel one, (x / w, y / w) is the position in the
 * viewport, in pixels from its top left. It is an affine image of the world, so flat things stay
 * flat in it. Nothing is divided until a pixel is wanted, so what lies behind the eye needs no
 * special case. */
#ifndef GP_GEOMETRY_CAMERA_H
#define GP_GEOMETRY_CAMERA_H

#include "base/vector.h"

#include <float.h>
#include <glpick/ray.h>

/* What rounding may do to a double, as a share of it. The first allows for a few products, some 50
 * ulps. The second is for a depth, which may have come through an intersection. */
#define GP_DOUBLE_ROUNDING 1e-14
#define GP_DEPTH_ROUNDING 1e-12
/* Rounding to floats moves each of two points by half an epsilon, and a product or two may have
 * gone before. */
#define GP_FLOAT_ROUNDING (2 * (double)FLT_EPSILON)
/* How far, in radians, a few float matrices together may turn a direction. In floats the cosine of
 * a quarter turn is -4.4e-8, and the sine of a whole one is 1.7e-7. */
#define GP_FLOAT_TURN (6 * (double)FLT_EPSILON)
/* A face or a segment that is this near to the line of sight, in radians, is seen edge on or end
 * on. It allows for that turn, and for corners that were rounded to six or seven digits. */
#define GP_EDGE_ON_RADIANS 5e-6
/* Vertices and edges tie within this share of the view's height, besides that turn. */
#define GP_TIE_SHARE (4 * GP_FLOAT_ROUNDING)
/* Whatever rounding may have done, what is farther apart on screen than this is apart. */
#define GP_MOST_ROUNDING_PX (1.0 / 16)
/* gp_slack vanishes at the eye. For geometry that reaches that near, it is taken at this share of
 * the farthest depth, because the far corners' rounding still counts. */
#define GP_LEAST_SLACK_DEPTH 1e-5
/* A ray that grazes a sliver's end is given a point of it that is farther off than the slack, by
 * the ratio of its length to its width. So a traversal starts early and ends late by this share. */
#define GP_SLIVER_DEPTH_SHARE 1e-10

typedef struct gp_vec2 {
    double x, y;
} gp_vec2;

static inline double gp_cross2(gp_vec2 a, gp_vec2 b) {
    return a.x * b.y - a.y * b.x;
}

/* An axis that is far from parallel to a unit vector, from which to complete a basis. */
static inline gp_vec3 gp_axis_across(gp_vec3 unit) {
    static const gp_vec3 AXES[2] = {{0, 1, 0}, {1, 0, 0}};
    return AXES[fabs(unit.x) < 0.6];
}

typedef struct gp_camera {
    gp_affine to_raster, to_world;
    bool perspective;
    gp_plane near_plane, far_plane; /* half-spaces of raster space */
    gp_plane window_depth;          /* gives GL's window depth, times w */
    double width, height;           /* 0 for a ray, which has no viewport */
    gp_vec2 corner;                 /* the viewport's top left, in framebuffer pixels */
    gp_vec2 cursor_scale;
    /* How far rounding may move a point, with a wide margin: see gp_slack and gp_depth_tie. */
    double slack_px, lateral_noise, depth_noise;
    double height_per_w; /* the view's height in world units, where w is 1 */
} gp_camera;

/* `view` has been through gp_struct_read. A viewport with no pixels is no error, and gives a camera
 * that is all zero. */
glpick_status gp_camera_from_view(gp_camera *camera, const glpick_view *view, glpick_error *error);
/* The same for a caller's struct, except that a viewport with no pixels is an error. */
glpick_status gp_camera_read(gp_camera *camera, const glpick_view *view, glpick_error *error);
glpick_status gp_check_ray(const glpick_ray *ray, glpick_error *error);
/* Of length 1. It is scaled first, since its square may underflow. */
static inline gp_vec3 gp_ray_direction(const glpick_ray *ray) {
    const gp_vec3 direction = gp_vec3_load(ray->direction);
    return gp_unit(gp_scale(direction, 1 / gp_largest(direction)));
}
/* A parallel camera that looks along the ray at pixel (0, 0), with one world unit to a pixel. */
glpick_status gp_camera_from_ray(gp_camera *camera, const glpick_ray *ray, glpick_error *error);
/* The same for a ray that has been checked, and its gp_ray_direction. */
void gp_camera_along(gp_camera *camera, const glpick_ray *ray, const gp_vec3 *direction);

/* True too for a viewport with no pixels, where nothing is in view. */
static inline bool gp_is_ray(const gp_camera *camera) {
    return camera->width == 0;
}
static inline double gp_camera_w(const gp_camera *camera, double depth) {
    return camera->perspective ? depth : 1;
}
static inline gp_vec2 gp_to_pixel(const gp_camera *camera, gp_vec3 raster) {
    const double factor = 1 / gp_camera_w(camera, raster.z);
    return (gp_vec2){raster.x * factor, raster.y * factor};
}
static inline gp_vec3 gp_from_pixel(const gp_camera *camera, gp_vec2 pixel, double depth) {
    const double w = gp_camera_w(camera, depth);
    return (gp_vec3){pixel.x * w, pixel.y * w, depth};
}
/* How far the ray through a pixel moves in raster space for each unit of depth. */
static inline gp_vec3 gp_ray_step(const gp_camera *camera, gp_vec2 pixel) {
    return camera->perspective ? (gp_vec3){pixel.x, pixel.y, 1} : (gp_vec3){0, 0, 1};
}
static inline gp_vec2 gp_cursor_to_pixel(const gp_camera *camera, double x, double y) {
    return (gp_vec2){x * camera->cursor_scale.x - camera->corner.x,
                     y * camera->cursor_scale.y - camera->corner.y};
}
static inline double gp_pixel_distance(gp_vec2 a, gp_vec2 b) {
    return sqrt((a.x - b.x) * (a.x - b.x) + (a.y - b.y) * (a.y - b.y));
}
/* A pixel's height in the world, at a depth. */
static inline double gp_pixel_size(const gp_camera *camera, double depth) {
    return camera->height_per_w * gp_camera_w(camera, depth) / camera->height;
}
/* The view's height there. A ray has no view, and counts as one that is as high as it is long. */
static inline double gp_view_height(const gp_camera *camera, double depth) {
    return camera->height > 0 ? camera->height_per_w * gp_camera_w(camera, depth) : fabs(depth);
}
/* The half-space of the pixels with x * pixel.x + y * pixel.y + offset >= 0. */
static inline gp_plane gp_screen_plane(const gp_camera *camera, double x, double y, double offset) {
    return camera->perspective ? (gp_plane){{x, y, offset}, 0} : (gp_plane){{x, y, 0}, offset};
}
/* Two raster-space points at this depth coincide if their x and y are closer than this. */
static inline double gp_slack(const gp_camera *camera, double depth) {
    return camera->slack_px * fabs(gp_camera_w(camera, depth)) + camera->lateral_noise +
           GP_DOUBLE_ROUNDING * fabs(depth);
}
/* Slack grows with depth, but a traversal's ray has one width. This is the depth to take it at. So
 * that far-off geometry does not widen the ray, it is kept in proportion to `typical`, which is the
 * depths of the ray's start and of the BVH's origin together. */
static inline double gp_slack_depth(double typical, double farthest) {
    enum { MOST_RATIO = 1024 };
    return gp_clamp((double)MOST_RATIO * typical, GP_LEAST_SLACK_DEPTH * farthest, farthest);
}
/* Depths closer together than this are equal. */
static inline double gp_depth_tie(const gp_camera *camera, double depth) {
    return camera->depth_noise + GP_DEPTH_ROUNDING * fabs(depth);
}

/* How far apart on screen two vertices or edges may be and still tie, if they are up to this far
 * apart in depth. */
double gp_widest_tie_px(const gp_camera *camera, double depth_range);

/* The four half-spaces of a rectangle of pixels. */
void gp_screen_rectangle(const gp_camera *camera, gp_vec2 min, gp_vec2 max, gp_plane sides[4]);
/* Narrows [*low, *high] to the depths at which the ray through a pixel is inside a half-space. */
void gp_clip_ray(const gp_camera *camera, gp_vec2 pixel, gp_plane plane, double *low, double *high);

#endif
