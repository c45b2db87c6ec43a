/* The camera's geometry: fitting it to a scene, and turning it into matrices. */
#include "common/camera.h"

#include <glpick/ray.h>
#include <string.h>

enum { DEFAULT_WIDTH = 1280, DEFAULT_HEIGHT = 720, DEFAULT_FOV_DEGREES = 45 };

/* How much larger than the scene a fitted view is. */
#define MARGIN 1.15
/* A box is flat if one side is less than this fraction of another. */
#define FLAT_RATIO 0.02
/* A box counts as a point if its diagonal is below MIN_DIAGONAL, or below this fraction of its
 * distance from the origin. A view of it would show only rounding error. */
#define POINT_RATIO 1e-12
#define MIN_DIAGONAL 1e-30
/* Floats cannot tell two points apart that differ by much less than this fraction of their size. */
#define FLOAT_RESOLUTION 1e-6
/* The near plane as a fraction of the far one, where the eye is inside the scene. A 24-bit depth
 * buffer is accurate at the first, and still usable at the second. */
#define USUAL_NEAR_RATIO 1e-4
#define MIN_NEAR_RATIO 1e-6
#define RADIANS_PER_DEGREE (GP_PI / 180)

static bool has(const camera *source, uint32_t keys) {
    return (source->given & keys) != 0;
}

/* Unlike gp_distance, this cannot overflow on a huge number that a user gives. */
static double safe_distance(gp_vec3 a, gp_vec3 b) {
    return hypot(hypot(a.x - b.x, a.y - b.y), a.z - b.z);
}

/* The diagonal, or a usable size if the box is a point. */
static double scene_size(gp_aabb box) {
    const double offset = gp_length(box.min), diagonal = safe_distance(box.min, box.max);
    const bool is_point = diagonal <= fmax(POINT_RATIO * offset, MIN_DIAGONAL);
    return is_point ? fmax(1, FLOAT_RESOLUTION * offset) : diagonal;
}

/* Converts between OpenGL's camera axes and OpenCV's, in either direction. */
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
static double eye_distance(const camera *source, gp_vec3 back, gp_aabb box) {
    const double size = scene_size(box);
    glpick_view view = {GLPICK_SIZED(glpick_view)};
    if (glpick_view_look_at(&view, (double[]){0, 0, 0}, (double[]){-back.x, -back.y, -back.z},
                            source->up, NULL) != GLPICK_OK)
        return size;
    const gp_affine rotation = gp_affine_load(view.view);
    const gp_vec3 target = gp_vec3_load(source->target);
    double slopes[2];
    const bool perspective = lens_slopes(source, slopes);
    double distance = size / 4;
    for (int corner = 0; corner < 8; corner++) {
        const gp_vec3 seen = gp_apply(&rotation, gp_sub(gp_aabb_corner(box, corner), target));
        const double needed =
            perspective ? MARGIN * fmax(fabs(seen.x) / slopes[0], fabs(seen.y) / slopes[1])
                        : 2 * size;
        distance = fmax(distance, seen.z + fmax(needed, size / 4));
    }
    return distance;
}

/* The unit vector from the target to the eye. The front of a Y-up model faces +Z, and that of a
 * Z-up model -Y. A flat model that would be edge-on from there is seen from its broad side. */
static gp_vec3 choose_side(gp_vec3 up, gp_aabb box) {
    const bool z_up = fabs(up.z) > hypot(up.x, up.y);
    const gp_vec3 extent = gp_aabb_size(box), front = {0, z_up ? -1 : 0, z_up ? 0 : 1};
    const int vertical = z_up ? 2 : 1;
    const int thin = extent.x <= gp_component(extent, vertical) ? 0 : vertical;
    if (gp_component(extent, thin) >= FLAT_RATIO * (z_up ? extent.y : extent.z))
        return front;
    const double rise = gp_component(up, thin);
    if (2 * rise * rise <= gp_dot(up, up))
        return gp_axis(thin);
    /* A camera cannot look straight along its up vector, so a floor is seen from 60 degrees. */
    return gp_add_scaled(gp_scale(front, 0.5), gp_axis(thin), copysign(sqrt(0.75), rise));
}

/* Y cannot be up in a view straight along it. Such a view keeps +X to the right, as it is from the
 * front, so a view from above has -Z at the top. */
static void avoid_parallel_up(camera *posed) {
    glpick_view view = {GLPICK_SIZED(glpick_view)};
    if (!set_pose(posed, &view, NULL))
        gp_vec3_store(posed->up, (gp_vec3){0, 0, posed->eye[1] > posed->target[1] ? -1 : 1});
}

static void fit_pose(camera *fitted, gp_aabb box) {
    if (has(fitted, CAMERA_VIEW | CAMERA_WORLD_TO_CAMERA))
        return;
    if (!has(fitted, CAMERA_UP))
        gp_vec3_store(fitted->up, gp_axis(1));
    const gp_vec3 back = choose_side(gp_vec3_load(fitted->up), box);
    if (!has(fitted, CAMERA_TARGET)) {
        const gp_vec3 eye = gp_vec3_load(fitted->eye), center = gp_aabb_center(box);
        const double size = scene_size(box);
        const bool eye_at_center =
            has(fitted, CAMERA_EYE) && safe_distance(eye, center) < FLOAT_RESOLUTION * size;
        gp_vec3_store(fitted->target, eye_at_center ? gp_add_scaled(eye, back, -size) : center);
    }
    if (!has(fitted, CAMERA_EYE))
        gp_vec3_store(fitted->eye, gp_add_scaled(gp_vec3_load(fitted->target), back,
                                                 eye_distance(fitted, back, box)));
    if (!has(fitted, CAMERA_UP))
        avoid_parallel_up(fitted);
    fitted->given |= CAMERA_EYE | CAMERA_TARGET | CAMERA_UP;
}

/* The least and greatest depth of the box. A faulty pose is left for camera_to_view to report. */
static void box_depths(const camera *posed, gp_aabb box, double *least, double *greatest) {
    glpick_view view = {GLPICK_SIZED(glpick_view)};
    (void)set_pose(posed, &view, NULL);
    const double *m = view.view;
    *least = INFINITY;
    *greatest = -INFINITY;
    for (int corner = 0; corner < 8; corner++) {
        const gp_vec3 p = gp_aabb_corner(box, corner);
        const double depth = -(m[14] + m[2] * p.x + m[6] * p.y + m[10] * p.z);
        *least = fmin(*least, depth);
        *greatest = fmax(*greatest, depth);
    }
}

static gp_vec3 eye_of(const camera *posed) {
    if (has(posed, CAMERA_EYE))
        return gp_vec3_load(posed->eye);
    glpick_view view = {GLPICK_SIZED(glpick_view)};
    (void)set_pose(posed, &view, NULL);
    const gp_affine to_camera = gp_affine_load(view.view), to_world = gp_inverse(&to_camera);
    return gp_translation(&to_world);
}

/* Leaves room on both sides of the box, so that a vertex can be moved and still be seen. */
static void fit_depth_range(camera *fitted, gp_aabb box) {
    if (has(fitted, CAMERA_PROJECTION))
        return;
    double least, greatest;
    box_depths(fitted, box, &least, &greatest);
    const double room = 2 * fmax(scene_size(box), greatest - least);
    if (!has(fitted, CAMERA_FAR)) {
        const double near_depth = has(fitted, CAMERA_NEAR) ? fitted->near_depth : 0;
        fitted->far_depth = 2 * fmax(fmax(greatest, near_depth), 0) + room;
    }
    if (!has(fitted, CAMERA_NEAR)) {
        const double far_depth = fitted->far_depth;
        /* An eye just above a wide floor must still see the floor beneath it. */
        const gp_vec3 eye = eye_of(fitted);
        const double to_box = safe_distance(eye, gp_lower(gp_upper(eye, box.min), box.max));
        double closest =
            fmin(far_depth * USUAL_NEAR_RATIO, fmax(to_box / 10, far_depth * MIN_NEAR_RATIO));
        if (has(fitted, CAMERA_EYE))
            closest = fmin(closest, safe_distance(eye, gp_vec3_load(fitted->target)) / 100);
        if (has(fitted, CAMERA_ORTHO))
            fitted->near_depth = far_depth > 0 ? 0 : fmin(least, far_depth) - room;
        else
            fitted->near_depth = fmax(fmin(least, far_depth) / 10, closest);
    }
    fitted->given |= CAMERA_NEAR | CAMERA_FAR;
}

bool camera_pose_is_open(const camera *partial) {
    return !has(partial, CAMERA_VIEW | CAMERA_WORLD_TO_CAMERA) &&
           !(has(partial, CAMERA_EYE) && has(partial, CAMERA_TARGET));
}

camera camera_fit(const camera *partial, gp_aabb box) {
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
    /* The projection fills whatever viewport it gets, so a new viewport scales the image. */
    if (has(fitted, CAMERA_RESIZE))
        memcpy(view->viewport + 2, fitted->resize, sizeof fitted->resize);
    /* Casting a ray makes the library check the matrices that the user gave. */
    glpick_ray ray;
    if (!has(fitted, CAMERA_VIEW | CAMERA_WORLD_TO_CAMERA | CAMERA_PROJECTION) ||
        glpick_cursor_ray(view, 0, 0, &ray, error) == GLPICK_OK)
        return true;
    const char *doubt = camera_projection_doubt(fitted);
    return doubt ? FAIL_ARGUMENT(error, "camera: %s", doubt) : FAIL_AT(error, "camera");
}

camera camera_apply_resize(const camera *fitted) {
    camera result = *fitted;
    glpick_view view;
    if (!has(fitted, CAMERA_RESIZE) || !camera_to_view(fitted, &view, NULL))
        return result;
    const int32_t *from = fitted->size, *to = fitted->resize;
    camera changes = {.given = CAMERA_SIZE, .size = {to[0], to[1]}};
    if (has(fitted, CAMERA_INTRINSICS)) {
        for (int i = 0; i < 2; i++) {
            const double scale = (double)to[i] / from[i];
            result.intrinsics[i] *= scale;
            /* OpenCV counts from the middle of the first pixel, and scaling from its edge. */
            result.intrinsics[2 + i] = (fitted->intrinsics[2 + i] + 0.5) * scale - 0.5;
        }
    } else if ((int64_t)from[0] * to[1] != (int64_t)from[1] * to[0]) {
        /* A field of view or a height cannot describe pixels that are not square. */
        memcpy(changes.projection, view.projection, sizeof changes.projection);
        changes.given |= CAMERA_PROJECTION;
    }
    camera_override(&result, &changes);
    return result;
}

/* The inverse of a view matrix holds the camera's axes and position in the world. */
static void pose_from_matrix(const double view[16], double distance, camera *result) {
    const gp_affine to_camera = gp_affine_load(view), to_world = gp_inverse(&to_camera);
    gp_vec3_store(result->eye, gp_translation(&to_world));
    gp_vec3_store(result->up, gp_apply_linear(&to_world, gp_axis(1)));
    gp_vec3_store(result->target, gp_apply(&to_world, (gp_vec3){0, 0, -distance}));
    result->given |= CAMERA_EYE | CAMERA_TARGET | CAMERA_UP;
}

bool camera_to_look_at(const camera *fitted, gp_aabb box, camera *look_at, glpick_error *error) {
    glpick_view view;
    if (!camera_to_view(fitted, &view, error))
        return false;
    camera changes = {0};
    if (!has(fitted, CAMERA_EYE)) {
        double least, greatest;
        box_depths(fitted, box, &least, &greatest);
        pose_from_matrix(view.view, fmax((least + greatest) / 2, scene_size(box) / 10), &changes);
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

bool view_project(const glpick_view *view, gp_vec3 world, double pixel[3]) {
    return glpick_project(view, (double[]){world.x, world.y, world.z}, pixel, NULL) == GLPICK_OK &&
           pixel[0] >= 0 && pixel[0] < view->viewport[2] && pixel[1] >= 0 &&
           pixel[1] < view->viewport[3];
}
