/* The camera's geometry: fitting it to a scene, and turning it into matrices. */
#include "common/camera.h"

#include <glpick/ray.h>
#include <math.h>
#include <string.h>

enum { DEFAULT_WIDTH = 1280, DEFAULT_HEIGHT = 720, DEFAULT_FOV_DEGREES = 45 };

/* How much larger than the scene a fitted view is. */
#define MARGIN 1.15
/* A box is flat if one side is less than this much of another. */
#define FLAT_RATIO 0.02
#define RADIANS_PER_DEGREE (GP_PI / 180)

static bool has(const camera *source, uint32_t keys) {
    return (source->given & keys) != 0;
}

static double dot(const double a[3], const double b[3]) {
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

static void cross(const double a[3], const double b[3], double result[3]) {
    for (int i = 0; i < 3; i++)
        result[i] = a[(i + 1) % 3] * b[(i + 2) % 3] - a[(i + 2) % 3] * b[(i + 1) % 3];
}

static double distance_between(const double a[3], const double b[3]) {
    return hypot(hypot(a[0] - b[0], a[1] - b[1]), a[2] - b[2]);
}

static void box_center(const scene_box *box, double center[3]) {
    for (int i = 0; i < 3; i++)
        center[i] = (box->min[i] + box->max[i]) / 2;
}

/* The diagonal, or something to go by where the box is a point. */
static double box_size(const scene_box *box) {
    const double place = sqrt(dot(box->min, box->min));
    const double diagonal = distance_between(box->min, box->max);
    return diagonal > 1e-12 * place && diagonal > 1e-30 ? diagonal : fmax(1, 1e-6 * place);
}

/* A corner of the box, seen through a view matrix. */
static void corner_in_view(const scene_box *box, int corner, const double view[16],
                           double seen[3]) {
    for (int row = 0; row < 3; row++) {
        seen[row] = view[12 + row];
        for (int axis = 0; axis < 3; axis++)
            seen[row] += view[4 * axis + row] * (corner >> axis & 1 ? box->max : box->min)[axis];
    }
}

/* Between OpenGL's camera axes and OpenCV's, either way. */
static void flip_y_and_z(const double matrix[16], double flipped[16]) {
    for (int i = 0; i < 16; i++)
        flipped[i] = i % 4 == 1 || i % 4 == 2 ? -matrix[i] : matrix[i];
}

static bool set_pose(const camera *source, glpick_view *view, glpick_error *error) {
    if (has(source, CAMERA_VIEW))
        memcpy(view->view, source->view, sizeof view->view);
    else if (has(source, CAMERA_WORLD_TO_CAMERA))
        flip_y_and_z(source->world_to_camera, view->view);
    else
        return glpick_view_look_at(view, source->eye, source->target, source->up, error) ==
               GLPICK_OK;
    return true;
}

/* The tangents of half the field of view, across and up. False for a parallel projection. */
static bool lens_slopes(const camera *source, double slopes[2]) {
    const double *projection = source->projection;
    if (has(source, CAMERA_ORTHO) || (has(source, CAMERA_PROJECTION) && projection[11] == 0))
        return false;
    for (int i = 0; i < 2; i++) {
        if (has(source, CAMERA_PROJECTION))
            slopes[i] = fabs(projection[11] / projection[5 * i]);
        else if (has(source, CAMERA_INTRINSICS))
            slopes[i] = fabs(source->size[i] / (2 * source->intrinsics[i]));
        else
            slopes[i] = tan(source->fov_degrees * RADIANS_PER_DEGREE / 2) * source->size[i] /
                        source->size[1];
    }
    return slopes[0] > 0 && slopes[1] > 0;
}

/* How far from the target, along `back`, the eye must be to see all of the box. */
static double eye_distance(const camera *source, const double back[3], const scene_box *box) {
    const double size = box_size(box);
    const double origin[3] = {0, 0, 0};
    const double ahead[3] = {-back[0], -back[1], -back[2]};
    glpick_view turn = {GLPICK_SIZED(glpick_view)};
    if (glpick_view_look_at(&turn, origin, ahead, source->up, NULL) != GLPICK_OK)
        return size;
    scene_box around_target = *box;
    for (int i = 0; i < 3; i++) {
        around_target.min[i] -= source->target[i];
        around_target.max[i] -= source->target[i];
    }
    double slopes[2];
    const bool perspective = lens_slopes(source, slopes);
    double distance = size / 4;
    for (int corner = 0; corner < 8; corner++) {
        double seen[3];
        corner_in_view(&around_target, corner, turn.view, seen);
        const double needed =
            perspective ? MARGIN * fmax(fabs(seen[0]) / slopes[0], fabs(seen[1]) / slopes[1])
                        : 2 * size;
        distance = fmax(distance, seen[2] + fmax(needed, size / 4));
    }
    return distance;
}

/* The unit vector from the target to the eye. The front of a Y-up model faces +Z, and that of a
 * Z-up model -Y. A flat model that would be edge-on from there is seen from its broad side. */
static void choose_side(const double up[3], const scene_box *box, double back[3]) {
    const bool z_up = fabs(up[2]) > hypot(up[0], up[1]);
    const int front = z_up ? 1 : 2, other = z_up ? 2 : 1;
    double extent[3];
    for (int i = 0; i < 3; i++) {
        extent[i] = box->max[i] - box->min[i];
        back[i] = i != front ? 0 : z_up ? -1 : 1;
    }
    const int thin = extent[0] <= extent[other] ? 0 : other;
    if (extent[thin] >= FLAT_RATIO * extent[front])
        return;
    /* A camera cannot look straight along its up, so a floor is seen from 60 degrees above. */
    const bool is_floor = 2 * up[thin] * up[thin] > dot(up, up);
    back[front] *= is_floor ? 0.5 : 0;
    back[thin] = is_floor ? copysign(sqrt(0.75), up[thin]) : 1;
}

static void fit_pose(camera *fitted, const scene_box *box) {
    if (has(fitted, CAMERA_VIEW | CAMERA_WORLD_TO_CAMERA))
        return;
    if (!has(fitted, CAMERA_UP))
        memcpy(fitted->up, (double[]){0, 1, 0}, sizeof fitted->up);
    double back[3];
    choose_side(fitted->up, box, back);
    if (!has(fitted, CAMERA_TARGET)) {
        box_center(box, fitted->target);
        const double size = box_size(box);
        if (has(fitted, CAMERA_EYE) && distance_between(fitted->eye, fitted->target) < 1e-6 * size)
            for (int i = 0; i < 3; i++)
                fitted->target[i] = fitted->eye[i] - size * back[i];
    }
    if (!has(fitted, CAMERA_EYE)) {
        const double distance = eye_distance(fitted, back, box);
        for (int i = 0; i < 3; i++)
            fitted->eye[i] = fitted->target[i] + distance * back[i];
    }
    fitted->given |= CAMERA_EYE | CAMERA_TARGET | CAMERA_UP;
}

/* The least and greatest depth of the box. A faulty pose is left for camera_to_view to report. */
static void box_depths(const camera *posed, const scene_box *box, double *least, double *greatest) {
    glpick_view view = {GLPICK_SIZED(glpick_view)};
    (void)set_pose(posed, &view, NULL);
    *least = INFINITY;
    *greatest = -INFINITY;
    for (int corner = 0; corner < 8; corner++) {
        double seen[3];
        corner_in_view(box, corner, view.view, seen);
        *least = fmin(*least, -seen[2]);
        *greatest = fmax(*greatest, -seen[2]);
    }
}

/* There is room on both sides of the box, so that a vertex can be moved and still be seen. */
static void fit_depth_range(camera *fitted, const scene_box *box) {
    if (has(fitted, CAMERA_PROJECTION))
        return;
    double least, greatest;
    box_depths(fitted, box, &least, &greatest);
    const double room = 2 * fmax(box_size(box), greatest - least);
    if (!has(fitted, CAMERA_FAR)) {
        const double near_depth = has(fitted, CAMERA_NEAR) ? fitted->near_depth : 0;
        fitted->far_depth = 2 * fmax(fmax(greatest, near_depth), 0) + room;
    }
    if (!has(fitted, CAMERA_NEAR)) {
        const double far_depth = fitted->far_depth;
        double closest = far_depth * 1e-4;
        if (has(fitted, CAMERA_EYE)) {
            /* An eye just above a wide floor must still see the floor at its feet. */
            double nearest[3];
            for (int axis = 0; axis < 3; axis++)
                nearest[axis] = fmin(fmax(fitted->eye[axis], box->min[axis]), box->max[axis]);
            closest =
                fmin(closest, fmax(distance_between(fitted->eye, nearest) / 10, far_depth * 1e-6));
            closest = fmin(closest, distance_between(fitted->eye, fitted->target) / 100);
        }
        if (has(fitted, CAMERA_ORTHO))
            fitted->near_depth = far_depth > 0 ? 0 : fmin(least, far_depth) - room;
        else
            fitted->near_depth = fmax(fmin(least, far_depth) / 10, closest);
    }
    fitted->given |= CAMERA_NEAR | CAMERA_FAR;
}

camera camera_fit(const camera *partial, const scene_box *box) {
    camera fitted = *partial;
    if (!has(&fitted, CAMERA_SIZE)) {
        fitted.size[0] = DEFAULT_WIDTH;
        fitted.size[1] = DEFAULT_HEIGHT;
        fitted.given |= CAMERA_SIZE;
    }
    if (!has(&fitted, CAMERA_FOV | CAMERA_ORTHO | CAMERA_INTRINSICS | CAMERA_PROJECTION)) {
        fitted.fov_degrees = DEFAULT_FOV_DEGREES;
        fitted.given |= CAMERA_FOV;
    }
    fit_pose(&fitted, box);
    fit_depth_range(&fitted, box);
    return fitted;
}

static bool set_lens(const camera *fitted, glpick_view *view, glpick_error *error) {
    const double near_depth = fitted->near_depth, far_depth = fitted->far_depth;
    if (has(fitted, CAMERA_PROJECTION)) {
        memcpy(view->projection, fitted->projection, sizeof view->projection);
        return !has(fitted, CAMERA_NEAR | CAMERA_FAR) ||
               FAIL_ARGUMENT(error, "near and far do not apply to a projection matrix");
    }
    if (has(fitted, CAMERA_INTRINSICS)) {
        double world_to_camera[16];
        flip_y_and_z(view->view, world_to_camera);
        return glpick_view_pinhole(view, fitted->intrinsics, world_to_camera, near_depth, far_depth,
                                   error) == GLPICK_OK;
    }
    if (has(fitted, CAMERA_ORTHO))
        return glpick_view_orthographic(view, fitted->ortho_height, near_depth, far_depth, error) ==
               GLPICK_OK;
    return glpick_view_perspective(view, fitted->fov_degrees, near_depth, far_depth, error) ==
           GLPICK_OK;
}

bool camera_to_view(const camera *fitted, glpick_view *view, glpick_error *error) {
    *view = (glpick_view){GLPICK_SIZED(glpick_view),
                          .viewport = {0, 0, fitted->size[0], fitted->size[1]}};
    if (has(fitted, CAMERA_ZERO_TO_ONE) && fitted->zero_to_one)
        view->flags |= GLPICK_VIEW_ZERO_TO_ONE;
    if (has(fitted, CAMERA_REVERSED_Z) && fitted->reversed_z)
        view->flags |= GLPICK_VIEW_REVERSED_Z;
    if (!set_pose(fitted, view, error) || !set_lens(fitted, view, error))
        return FAIL_AT(error, "camera");
    /* Matrices that were given are checked by using them. */
    glpick_ray ray;
    if (has(fitted, CAMERA_VIEW | CAMERA_WORLD_TO_CAMERA | CAMERA_PROJECTION) &&
        glpick_cursor_ray(view, 0, 0, &ray, error) != GLPICK_OK)
        return FAIL_AT(error, "camera");
    return true;
}

/* The columns of the inverse of a view matrix's 3 x 3 part are the camera's axes in the world. */
static void pose_from_matrix(const double view[16], double distance, camera *result) {
    double rows[3][3], axes[3][3];
    for (int i = 0; i < 9; i++)
        rows[i % 3][i / 3] = view[4 * (i / 3) + i % 3];
    for (int i = 0; i < 3; i++)
        cross(rows[(i + 1) % 3], rows[(i + 2) % 3], axes[i]);
    const double determinant = dot(rows[0], axes[0]);
    for (int i = 0; i < 3; i++) {
        const double inverse_row[3] = {axes[0][i] / determinant, axes[1][i] / determinant,
                                       axes[2][i] / determinant};
        result->eye[i] = -dot(inverse_row, view + 12);
        result->up[i] = inverse_row[1];
        result->target[i] = result->eye[i] - distance * inverse_row[2];
    }
    result->given |= CAMERA_EYE | CAMERA_TARGET | CAMERA_UP;
}

bool camera_to_look_at(const camera *fitted, const scene_box *box, camera *look_at,
                       glpick_error *error) {
    glpick_view view;
    if (!camera_to_view(fitted, &view, error))
        return false;
    camera changes = {0};
    if (!has(fitted, CAMERA_EYE)) {
        double least, greatest;
        box_depths(fitted, box, &least, &greatest);
        pose_from_matrix(view.view, fmax((least + greatest) / 2, box_size(box) / 10), &changes);
    }
    if (!has(fitted, CAMERA_FOV | CAMERA_ORTHO)) {
        double slopes[2];
        if (lens_slopes(fitted, slopes)) {
            changes.fov_degrees = 2 * atan(slopes[1]) / RADIANS_PER_DEGREE;
            changes.given |= CAMERA_FOV;
        } else {
            changes.ortho_height = fabs(2 / view.projection[5]);
            changes.given |= CAMERA_ORTHO;
        }
    }
    camera merged = *fitted;
    camera_merge(&merged, &changes);
    *look_at = camera_fit(&merged, box);
    return true;
}
