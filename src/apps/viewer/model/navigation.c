#include "viewer/model/navigation.h"

#define DEFAULT_FOV_DEGREES 45
#define FRAME_MARGIN 1.2
/* The view's height stays within these multiples of the scene's size. */
#define MIN_ZOOM 1e-7
#define MAX_ZOOM 1e3
/* In perspective, a near plane closer than this share of the far one wastes the depth buffer. */
#define MIN_NEAR_TO_FAR 2e-3
/* With far outliers, the near and far planes stay within this many times the size of the view or of
 * the main part from the target, so that the depth buffer still resolves the model. */
#define MAX_DEPTH_REACH 100
/* The camera counts as rolled if its right axis leaves the horizontal by more than this sine. It is
 * far above the rounding that a long orbit gathers, and far below a pixel. */
#define MAX_LEVEL_ROLL 1e-6
/* Closer to a pole than this angle, in radians, the up axis is too near the line of sight to serve
 * as a look-at camera's up vector. */
#define MIN_ANGLE_FROM_POLE 1e-3
/* The cross product of two unit vectors is only rounding if it is shorter than this. */
#define MIN_CROSS_LENGTH 1e-9

gp_aabb navigation_home(const navigation *nav) {
    return main_part_within(&nav->main, nav->box);
}

static double scene_size(const navigation *nav) {
    const double diagonal = gp_aabb_diagonal(navigation_home(nav));
    return diagonal > 0 ? diagonal : 1;
}

camera navigation_look_at(const navigation *nav) {
    camera result = nav->now;
    camera_to_look_at(&nav->now, navigation_home(nav), &result, NULL);
    return result;
}

/* The camera while it is being moved. `height` is the view's, in world units, at the target. */
typedef struct pose {
    camera_axes axes;
    gp_vec3 eye;
    double distance, height;
    bool orthographic;
} pose;

static double height_per_distance(const navigation *nav) {
    return 2 * tan(nav->fov_degrees * GP_PI / 360);
}

static pose get_pose(const navigation *nav) {
    const camera source = navigation_look_at(nav);
    const gp_vec3 to_target = gp_sub(gp_vec3_load(source.target), gp_vec3_load(source.eye));
    pose result = {.eye = gp_vec3_load(source.eye),
                   .distance = gp_length(to_target),
                   .orthographic = source.given & CAMERA_ORTHO};
    result.axes.forward = gp_unit(to_target);
    result.axes.right = gp_unit(gp_cross(result.axes.forward, gp_vec3_load(source.up)));
    result.axes.up = gp_cross(result.axes.right, result.axes.forward);
    result.height =
        result.orthographic ? source.ortho_height : result.distance * height_per_distance(nav);
    return result;
}

camera_axes navigation_axes(const navigation *nav) {
    return get_pose(nav).axes;
}

static gp_vec3 pose_target(const pose *at) {
    return gp_add_scaled(at->eye, at->axes.forward, at->distance);
}

static void fit_depth_range(navigation *nav, const pose *at) {
    const double pad = 0.05 * fmax(scene_size(nav), gp_aabb_diagonal(nav->box));
    double nearest = INFINITY, farthest = -INFINITY;
    for (int corner = 0; corner < 8; corner++) {
        const double depth =
            gp_dot(gp_sub(gp_aabb_corner(nav->box, corner), at->eye), at->axes.forward);
        nearest = fmin(nearest, depth - pad);
        farthest = fmax(farthest, depth + pad);
    }
    const double reach = MAX_DEPTH_REACH * fmax(at->height, scene_size(nav));
    if (nav->main.found && nearest < at->distance + reach && farthest > at->distance - reach) {
        nearest = fmax(nearest, at->distance - reach);
        farthest = fmin(farthest, at->distance + reach);
    }
    if (!at->orthographic) {
        farthest = fmax(farthest, at->distance);
        nearest = fmax(nearest, fmin(MIN_NEAR_TO_FAR * farthest, 0.05 * at->distance));
    }
    nav->now.near_depth = nearest;
    nav->now.far_depth = farthest;
}

static void set_pose(navigation *nav, const pose *at) {
    /* Store the up axis if it gives the same view, so that a saved camera orbits about it. */
    const bool upright = fabs(gp_dot(at->axes.right, nav->up_axis)) < MAX_LEVEL_ROLL &&
                         gp_dot(at->axes.up, nav->up_axis) > MIN_ANGLE_FROM_POLE;
    const gp_vec3 up = upright ? nav->up_axis : at->axes.up, target = pose_target(at);
    nav->now =
        (camera){.given = CAMERA_SIZE | CAMERA_EYE | CAMERA_TARGET | CAMERA_UP | CAMERA_NEAR |
                          CAMERA_FAR | (at->orthographic ? CAMERA_ORTHO : CAMERA_FOV),
                 .size = {nav->now.size[0], nav->now.size[1]},
                 .fov_degrees = nav->fov_degrees,
                 .ortho_height = at->height};
    gp_vec3_store(nav->now.eye, at->eye);
    gp_vec3_store(nav->now.target, target);
    gp_vec3_store(nav->now.up, up);
    fit_depth_range(nav, at);
}

bool navigation_start(navigation *nav, const camera *partial, gp_aabb box, glpick_error *error) {
    const camera fitted = camera_fit(partial, box);
    *nav = (navigation){.now = camera_apply_resize(&fitted), .box = box};
    camera look_at;
    glpick_view view;
    if (!camera_to_view(&nav->now, &view, error) ||
        !camera_to_look_at(&nav->now, box, &look_at, error))
        return false;
    /* A view from above has another up vector, but the model still stands along Y. */
    const bool has_up = partial->given & (CAMERA_UP | CAMERA_VIEW | CAMERA_WORLD_TO_CAMERA);
    nav->up_axis = has_up ? gp_unit(gp_vec3_load(look_at.up)) : gp_axis(1);
    nav->fov_degrees = look_at.given & CAMERA_FOV ? look_at.fov_degrees : DEFAULT_FOV_DEGREES;
    return true;
}

bool navigation_start_on(navigation *nav, const camera *partial, gp_aabb box, const main_part *part,
                         glpick_error *error) {
    const gp_aabb fitted = camera_pose_is_open(partial) ? main_part_within(part, box) : box;
    const bool started = navigation_start(nav, partial, fitted, error);
    nav->box = box;
    nav->main = *part;
    return started;
}

void navigation_set_box(navigation *nav, gp_aabb box) {
    const pose at = get_pose(nav);
    nav->box = box;
    fit_depth_range(nav, &at);
}

/* Rodrigues' formula, about a unit axis. */
static gp_vec3 rotate(gp_vec3 point, gp_vec3 axis, double radians) {
    const gp_vec3 along = gp_scale(axis, gp_dot(axis, point));
    return gp_add_scaled(gp_add_scaled(along, gp_sub(point, along), cos(radians)),
                         gp_cross(axis, point), sin(radians));
}

static void rotate_pose(pose *at, gp_vec3 pivot, gp_vec3 axis, double radians) {
    at->eye = gp_add(pivot, rotate(gp_sub(at->eye, pivot), axis, radians));
    at->axes =
        (camera_axes){rotate(at->axes.right, axis, radians), rotate(at->axes.up, axis, radians),
                      rotate(at->axes.forward, axis, radians)};
}

/* Slides the target along the line of sight to the pivot's depth, which changes no pixel. */
static pose pose_at_depth_of(const navigation *nav, gp_vec3 pivot) {
    pose at = get_pose(nav);
    const double depth = gp_dot(gp_sub(pivot, at.eye), at.axes.forward);
    if (at.orthographic) {
        at.distance = at.height / height_per_distance(nav);
        at.eye = gp_add_scaled(at.eye, at.axes.forward, depth - at.distance);
    } else if (depth > 0) {
        at.distance = depth;
        at.height = depth * height_per_distance(nav);
    }
    return at;
}

void navigation_orbit(navigation *nav, gp_vec3 pivot, double right_radians, double down_radians) {
    pose at = pose_at_depth_of(nav, pivot);
    /* Stopping at the poles keeps the model from turning upside down. */
    const double elevation =
        atan2(-gp_dot(at.axes.forward, nav->up_axis), gp_dot(at.axes.up, nav->up_axis));
    const double wanted = gp_clamp(elevation + down_radians, -GP_PI / 2, GP_PI / 2);
    rotate_pose(&at, pivot, at.axes.right, elevation - wanted);
    rotate_pose(&at, pivot, nav->up_axis, -right_radians);
    set_pose(nav, &at);
}

void navigation_pan(navigation *nav, gp_vec3 pivot, double right_px, double down_px) {
    pose at = pose_at_depth_of(nav, pivot);
    const double pixel = at.height / nav->now.size[1];
    at.eye = gp_add_scaled(gp_add_scaled(at.eye, at.axes.right, -right_px * pixel), at.axes.up,
                           down_px * pixel);
    set_pose(nav, &at);
}

void navigation_zoom(navigation *nav, gp_vec3 pivot, double magnification) {
    pose at = pose_at_depth_of(nav, pivot);
    const double least = fmin(1, MIN_ZOOM * scene_size(nav) / at.height);
    const double whole = fmax(scene_size(nav), gp_aabb_diagonal(nav->box));
    const double most = fmax(1, MAX_ZOOM * whole / at.height);
    const double scale = fmax(least, fmin(most, 1 / magnification));
    at.eye = gp_mix(pivot, at.eye, scale);
    at.distance *= scale;
    at.height *= scale;
    set_pose(nav, &at);
}

void navigation_frame(navigation *nav, gp_aabb box) {
    pose at = get_pose(nav);
    const double aspect = (double)nav->now.size[0] / nav->now.size[1];
    const gp_vec3 center = gp_aabb_center(box);
    /* A single point is shown with some of its surroundings. */
    at.distance = gp_aabb_diagonal(box) > 0 ? 0 : 0.2 * scene_size(nav);
    for (int corner = 0; corner < 8; corner++) {
        const gp_vec3 offset = gp_sub(gp_aabb_corner(box, corner), center);
        const double height =
            2 * FRAME_MARGIN *
            fmax(fabs(gp_dot(offset, at.axes.up)), fabs(gp_dot(offset, at.axes.right)) / aspect);
        const double nearer = at.orthographic ? 0 : -gp_dot(offset, at.axes.forward);
        at.distance = fmax(at.distance, height / height_per_distance(nav) + nearer);
    }
    at.distance = fmax(at.distance, 0.6 * gp_aabb_diagonal(box));
    at.height = at.distance * height_per_distance(nav);
    at.eye = gp_add_scaled(center, at.axes.forward, -at.distance);
    set_pose(nav, &at);
}

void navigation_aim(navigation *nav, gp_vec3 target, gp_vec3 forward) {
    pose at = get_pose(nav);
    at.axes.forward = gp_unit(forward);
    gp_vec3 right = gp_cross(at.axes.forward, nav->up_axis);
    if (gp_length(right) < MIN_CROSS_LENGTH)
        right = gp_axis(gp_dominant_axis(nav->up_axis) == 0 ? 1 : 0);
    at.axes.up = gp_unit(gp_cross(right, at.axes.forward));
    at.axes.right = gp_cross(at.axes.forward, at.axes.up);
    at.eye = gp_add_scaled(target, at.axes.forward, -at.distance);
    set_pose(nav, &at);
}

void navigation_toggle_orthographic(navigation *nav) {
    pose at = get_pose(nav);
    at = pose_at_depth_of(nav, pose_target(&at));
    at.orthographic = !at.orthographic;
    set_pose(nav, &at);
}

void navigation_toggle_up_axis(navigation *nav) {
    const bool to_z = gp_dominant_axis(nav->up_axis) != 2;
    const pose at = get_pose(nav);
    nav->up_axis = gp_axis(to_z ? 2 : 1);
    /* A quarter turn about X carries the camera from one convention to the other. */
    navigation_aim(nav, pose_target(&at),
                   rotate(at.axes.forward, gp_axis(0), to_z ? GP_PI / 2 : -GP_PI / 2));
    navigation_frame(nav, navigation_home(nav));
}

void navigation_follow(navigation *nav, const navigation *other) {
    const pose theirs = get_pose(other);
    pose at = get_pose(nav);
    nav->up_axis = other->up_axis;
    nav->fov_degrees = other->fov_degrees;
    at.axes = theirs.axes;
    at.orthographic = theirs.orthographic;
    set_pose(nav, &at);
    navigation_frame(nav, navigation_home(nav));
}
