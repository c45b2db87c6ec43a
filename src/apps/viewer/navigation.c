#include "viewer/navigation.h"

#include <string.h>

#define DEFAULT_FOV_DEGREES 45
#define FRAME_MARGIN 1.2
/* The view's height stays within these multiples of the scene's size. */
#define MIN_ZOOM 1e-7
#define MAX_ZOOM 1e3

vector box_corner(const scene_box *box, int corner) {
    vector result;
    for (int k = 0; k < 3; k++)
        result.at[k] = corner >> k & 1 ? box->max[k] : box->min[k];
    return result;
}

vector box_center(const scene_box *box) {
    return vector_mix(vector_of(box->min), vector_of(box->max), 0.5);
}

double box_diagonal(const scene_box *box) {
    return vector_distance(vector_of(box->min), vector_of(box->max));
}

int nearest_axis(vector direction) {
    int best = 0;
    for (int k = 1; k < 3; k++)
        if (fabs(direction.at[k]) > fabs(direction.at[best]))
            best = k;
    return best;
}

static double scene_size(const navigation *nav) {
    return box_diagonal(&nav->box) > 0 ? box_diagonal(&nav->box) : 1;
}

camera navigation_look_at(const navigation *nav) {
    camera result = nav->now;
    camera_to_look_at(&nav->now, &nav->box, &result, NULL);
    return result;
}

/* The camera while it is being moved. `height` is the view's, in world units, at the target. */
typedef struct pose {
    camera_axes axes;
    vector eye;
    double distance, height;
    bool orthographic;
} pose;

static double height_per_distance(const navigation *nav) {
    return 2 * tan(nav->fov_degrees * GP_PI / 360);
}

static pose get_pose(const navigation *nav) {
    const camera source = navigation_look_at(nav);
    const vector sight = vector_minus(vector_of(source.target), vector_of(source.eye));
    pose result = {.eye = vector_of(source.eye),
                   .distance = vector_length(sight),
                   .orthographic = source.given & CAMERA_ORTHO};
    result.axes.forward = vector_unit(sight);
    result.axes.right = vector_unit(vector_cross(result.axes.forward, vector_of(source.up)));
    result.axes.up = vector_cross(result.axes.right, result.axes.forward);
    result.height =
        result.orthographic ? source.ortho_height : result.distance * height_per_distance(nav);
    return result;
}

camera_axes navigation_axes(const navigation *nav) {
    return get_pose(nav).axes;
}

static vector pose_target(const pose *at) {
    return vector_step(at->eye, at->axes.forward, at->distance);
}

static void fit_depth_range(navigation *nav, const pose *at) {
    const double pad = 0.05 * scene_size(nav);
    double nearest = INFINITY, farthest = -INFINITY;
    for (int corner = 0; corner < 8; corner++) {
        const double depth =
            vector_dot(vector_minus(box_corner(&nav->box, corner), at->eye), at->axes.forward);
        nearest = fmin(nearest, depth - pad);
        farthest = fmax(farthest, depth + pad);
    }
    if (!at->orthographic) {
        farthest = fmax(farthest, at->distance);
        nearest = fmax(nearest, fmin(2e-3 * farthest, 0.05 * at->distance));
    }
    nav->now.near_depth = nearest;
    nav->now.far_depth = farthest;
}

static void set_pose(navigation *nav, const pose *at) {
    /* The plain up axis, where it gives the same view, lets a saved camera orbit as this one does.
     */
    const bool upright = fabs(vector_dot(at->axes.right, nav->up_axis)) < 1e-6 &&
                         vector_dot(at->axes.up, nav->up_axis) > 1e-3;
    const vector up = upright ? nav->up_axis : at->axes.up, target = pose_target(at);
    nav->now =
        (camera){.given = CAMERA_SIZE | CAMERA_EYE | CAMERA_TARGET | CAMERA_UP | CAMERA_NEAR |
                          CAMERA_FAR | (at->orthographic ? CAMERA_ORTHO : CAMERA_FOV),
                 .size = {nav->now.size[0], nav->now.size[1]},
                 .fov_degrees = nav->fov_degrees,
                 .ortho_height = at->height};
    memcpy(nav->now.eye, at->eye.at, sizeof nav->now.eye);
    memcpy(nav->now.target, target.at, sizeof nav->now.target);
    memcpy(nav->now.up, up.at, sizeof nav->now.up);
    fit_depth_range(nav, at);
}

bool navigation_start(navigation *nav, const camera *partial, const scene_box *box,
                      glpick_error *error) {
    *nav = (navigation){.now = camera_fit(partial, box), .box = *box};
    camera look_at;
    glpick_view view;
    if (!camera_to_view(&nav->now, &view, error) ||
        !camera_to_look_at(&nav->now, box, &look_at, error))
        return false;
    nav->up_axis = vector_unit(vector_of(look_at.up));
    nav->fov_degrees = look_at.given & CAMERA_FOV ? look_at.fov_degrees : DEFAULT_FOV_DEGREES;
    return true;
}

void navigation_set_box(navigation *nav, const scene_box *box) {
    const pose at = get_pose(nav);
    nav->box = *box;
    fit_depth_range(nav, &at);
}

/* Rodrigues' formula, about a unit axis. */
static vector rotate(vector point, vector axis, double radians) {
    const vector along = vector_times(axis, vector_dot(axis, point));
    return vector_step(vector_step(along, vector_minus(point, along), cos(radians)),
                       vector_cross(axis, point), sin(radians));
}

static void turn(pose *at, vector pivot, vector axis, double radians) {
    at->eye = vector_step(pivot, rotate(vector_minus(at->eye, pivot), axis, radians), 1);
    at->axes =
        (camera_axes){rotate(at->axes.right, axis, radians), rotate(at->axes.up, axis, radians),
                      rotate(at->axes.forward, axis, radians)};
}

/* Slides the target along the line of sight to the pivot's depth, which changes no pixel. */
static pose pose_at_depth_of(const navigation *nav, vector pivot) {
    pose at = get_pose(nav);
    const double depth = vector_dot(vector_minus(pivot, at.eye), at.axes.forward);
    if (at.orthographic) {
        at.distance = at.height / height_per_distance(nav);
        at.eye = vector_step(at.eye, at.axes.forward, depth - at.distance);
    } else if (depth > 0) {
        at.distance = depth;
        at.height = depth * height_per_distance(nav);
    }
    return at;
}

void navigation_orbit(navigation *nav, vector pivot, double right_radians, double down_radians) {
    pose at = pose_at_depth_of(nav, pivot);
    /* Stopping at the poles keeps the model from turning upside down. */
    const double elevation =
        atan2(-vector_dot(at.axes.forward, nav->up_axis), vector_dot(at.axes.up, nav->up_axis));
    const double wanted = fmax(-GP_PI / 2, fmin(GP_PI / 2, elevation + down_radians));
    turn(&at, pivot, at.axes.right, elevation - wanted);
    turn(&at, pivot, nav->up_axis, -right_radians);
    set_pose(nav, &at);
}

void navigation_pan(navigation *nav, vector pivot, double right_px, double down_px) {
    pose at = pose_at_depth_of(nav, pivot);
    const double pixel = at.height / nav->now.size[1];
    at.eye = vector_step(vector_step(at.eye, at.axes.right, -right_px * pixel), at.axes.up,
                         down_px * pixel);
    set_pose(nav, &at);
}

void navigation_zoom(navigation *nav, vector pivot, double magnification) {
    pose at = pose_at_depth_of(nav, pivot);
    const double least = fmin(1, MIN_ZOOM * scene_size(nav) / at.height);
    const double most = fmax(1, MAX_ZOOM * scene_size(nav) / at.height);
    const double scale = fmax(least, fmin(most, 1 / magnification));
    at.eye = vector_mix(pivot, at.eye, scale);
    at.distance *= scale;
    at.height *= scale;
    set_pose(nav, &at);
}

void navigation_frame(navigation *nav, const scene_box *box) {
    pose at = get_pose(nav);
    const double aspect = (double)nav->now.size[0] / nav->now.size[1];
    const vector center = box_center(box);
    /* A single point is shown with some of its surroundings. */
    at.distance = box_diagonal(box) > 0 ? 0 : 0.2 * scene_size(nav);
    for (int corner = 0; corner < 8; corner++) {
        const vector offset = vector_minus(box_corner(box, corner), center);
        const double height = 2 * FRAME_MARGIN *
                              fmax(fabs(vector_dot(offset, at.axes.up)),
                                   fabs(vector_dot(offset, at.axes.right)) / aspect);
        const double nearer = at.orthographic ? 0 : -vector_dot(offset, at.axes.forward);
        at.distance = fmax(at.distance, height / height_per_distance(nav) + nearer);
    }
    at.distance = fmax(at.distance, 0.6 * box_diagonal(box));
    at.height = at.distance * height_per_distance(nav);
    at.eye = vector_step(center, at.axes.forward, -at.distance);
    set_pose(nav, &at);
}

void navigation_aim(navigation *nav, vector target, vector forward) {
    pose at = get_pose(nav);
    at.axes.forward = vector_unit(forward);
    vector right = vector_cross(at.axes.forward, nav->up_axis);
    if (vector_length(right) < 1e-9)
        right = vector_axis(nearest_axis(nav->up_axis) == 0 ? 1 : 0);
    at.axes.up = vector_unit(vector_cross(right, at.axes.forward));
    at.axes.right = vector_cross(at.axes.forward, at.axes.up);
    at.eye = vector_step(target, at.axes.forward, -at.distance);
    set_pose(nav, &at);
}

void navigation_toggle_orthographic(navigation *nav) {
    pose at = get_pose(nav);
    at = pose_at_depth_of(nav, pose_target(&at));
    at.orthographic = !at.orthographic;
    set_pose(nav, &at);
}

void navigation_toggle_up_axis(navigation *nav) {
    const bool to_z = nearest_axis(nav->up_axis) != 2;
    const pose at = get_pose(nav);
    nav->up_axis = vector_axis(to_z ? 2 : 1);
    /* A quarter turn about X carries the camera from one convention to the other. */
    navigation_aim(nav, pose_target(&at),
                   rotate(at.axes.forward, vector_axis(0), to_z ? GP_PI / 2 : -GP_PI / 2));
}
