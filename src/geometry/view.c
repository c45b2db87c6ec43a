/* The public calls that make a view's matrices, and go between the cursor and the world. */
#include "base/error.h"
#include "geometry/camera.h"

#include <string.h>

/* An up vector at a smaller sine to the view direction gives a sideways axis that is mostly
 * rounding. */
#define LEAST_UP_SINE 1e-12
/* A projection with no far plane may still get one from rounding. A far plane that is this many
 * times as deep as the near one is taken to be none. */
#define ENDLESS_DEPTH_RATIO 1e12

void glpick_view_set_matrices(glpick_view *view, const float *view_matrix,
                              const float *projection) {
    for (int i = 0; view && i < 16; i++) {
        if (view_matrix)
            view->view[i] = view_matrix[i];
        if (projection)
            view->projection[i] = projection[i];
    }
}

static glpick_status check_numbers(const double *numbers, size_t count, const char *name,
                                   glpick_error *error) {
    if (!numbers || gp_first_not_finite(numbers, count) < count)
        return GP_FAIL_ARGUMENT(error, "the %s is missing, or has NaN or infinity in it", name);
    return GLPICK_OK;
}

glpick_status glpick_view_look_at(glpick_view *view, const double eye[3], const double target[3],
                                  const double up[3], glpick_error *error) {
    GP_TRY(gp_struct_check(view, "glpick_view", error));
    GP_TRY(check_numbers(eye, 3, "eye", error));
    GP_TRY(check_numbers(target, 3, "target", error));
    GP_TRY(check_numbers(up, 3, "up vector", error));
    const gp_vec3 from = gp_vec3_load(eye), back = gp_unit(gp_sub(from, gp_vec3_load(target)));
    if (!(gp_length(back) > 0.5))
        return GP_FAIL_ARGUMENT(error, "the eye and the target are the same point");
    const gp_vec3 across = gp_cross(gp_unit(gp_vec3_load(up)), back);
    if (!(gp_length(across) > LEAST_UP_SINE))
        return GP_FAIL_ARGUMENT(error, "the up vector is zero or parallel to the view direction");
    const gp_vec3 right = gp_unit(across), above = gp_cross(back, right);
    const gp_affine to_eye = {
        {right, -gp_dot(right, from)}, {above, -gp_dot(above, from)}, {back, -gp_dot(back, from)}};
    gp_affine_to_matrix(view->view, &to_eye);
    return GLPICK_OK;
}

/* Fills the rows for z and w, for the view's depth convention. */
static glpick_status set_depth_rows(glpick_view *view, bool perspective, double near_depth,
                                    double far_depth, glpick_error *error) {
    GP_TRY(gp_struct_check(view, "glpick_view", error));
    if (!isfinite(near_depth) || (perspective && near_depth <= 0))
        return GP_FAIL_ARGUMENT(error, "the near plane is at %g; it must be %s", near_depth,
                                perspective ? "above 0 in perspective" : "finite");
    if (!(far_depth > near_depth) || (!perspective && !isfinite(far_depth)))
        return GP_FAIL_ARGUMENT(error,
                                "the far plane is at %g; it must be %sbeyond the near one at %g",
                                far_depth, perspective ? "" : "finite and ", near_depth);
    const double low = view->flags & GLPICK_VIEW_ZERO_TO_ONE ? 0 : -1;
    const bool reversed = view->flags & GLPICK_VIEW_REVERSED_Z;
    const double at_near = reversed ? 1 : low, at_far = reversed ? low : 1;
    double *matrix = view->projection;
    memset(matrix, 0, sizeof view->projection);
    if (perspective) {
        matrix[14] = (at_near - at_far) / (1 / near_depth - 1 / far_depth);
        matrix[10] = matrix[14] / far_depth - at_far;
        matrix[11] = -1;
    } else {
        matrix[10] = (at_near - at_far) / (far_depth - near_depth);
        matrix[14] = at_near + matrix[10] * near_depth;
        matrix[15] = 1;
    }
    return GLPICK_OK;
}

static void set_scale(glpick_view *view, double vertical) {
    const bool has_pixels = view->viewport[2] > 0 && view->viewport[3] > 0;
    view->projection[0] = has_pixels ? vertical * view->viewport[3] / view->viewport[2] : vertical;
    view->projection[5] = vertical;
}

glpick_status glpick_view_perspective(glpick_view *view, double fov_degrees, double near_depth,
                                      double far_depth, glpick_error *error) {
    if (!(fov_degrees > 0 && fov_degrees < 180))
        return GP_FAIL_ARGUMENT(
            error, "the field of view is %g; it must be between 0 and 180 degrees", fov_degrees);
    GP_TRY(set_depth_rows(view, true, near_depth, far_depth, error));
    /* The tangent of a rounded 45 degrees is not 1, which would move things off whole pixels. */
    set_scale(view, fov_degrees == 90 ? 1 : 1 / tan(fov_degrees * GP_PI / 360));
    return GLPICK_OK;
}

glpick_status glpick_view_orthographic(glpick_view *view, double height, double near_depth,
                                       double far_depth, glpick_error *error) {
    if (!(height > 0 && isfinite(height)))
        return GP_FAIL_ARGUMENT(error, "the orthographic height is %g; it must be above 0", height);
    GP_TRY(set_depth_rows(view, false, near_depth, far_depth, error));
    set_scale(view, 2 / height);
    return GLPICK_OK;
}

glpick_status glpick_view_pinhole(glpick_view *view, const double intrinsics[4],
                                  const double world_to_camera[16], double near_depth,
                                  double far_depth, glpick_error *error) {
    GP_TRY(gp_struct_check(view, "glpick_view", error));
    GP_TRY(check_numbers(intrinsics, 4, "list of intrinsics", error));
    if (intrinsics[0] <= 0 || intrinsics[1] <= 0)
        return GP_FAIL_ARGUMENT(error, "the focal lengths fx and fy must be above 0");
    if (view->viewport[2] <= 0 || view->viewport[3] <= 0)
        return GP_FAIL_ARGUMENT(error, "the viewport has no pixels");
    gp_affine to_eye;
    const char *fault =
        world_to_camera ? gp_affine_from_matrix(&to_eye, world_to_camera) : "is NULL";
    if (fault)
        return GP_FAIL_ARGUMENT(error, "the world-to-camera matrix %s", fault);
    GP_TRY(set_depth_rows(view, true, near_depth, far_depth, error));
    to_eye.y = gp_plane_scale(to_eye.y, -1);
    to_eye.z = gp_plane_scale(to_eye.z, -1);
    gp_affine_to_matrix(view->view, &to_eye);
    const double width = view->viewport[2], height = view->viewport[3];
    view->projection[0] = 2 * intrinsics[0] / width;
    view->projection[5] = 2 * intrinsics[1] / height;
    view->projection[8] = 1 - 2 * (intrinsics[2] + 0.5) / width;
    view->projection[9] = 2 * (intrinsics[3] + 0.5) / height - 1;
    return GLPICK_OK;
}

/* Reads the view and checks the arguments, for the three calls below. */
static glpick_status begin(gp_camera *camera, const glpick_view *view, const double *input,
                           size_t count, const void *output, glpick_error *error) {
    GP_TRY(gp_camera_read(camera, view, error));
    GP_TRY(check_numbers(input, count, "point", error));
    return output ? GLPICK_OK : GP_FAIL_ARGUMENT(error, "the place for the result is NULL");
}

glpick_status glpick_project(const glpick_view *view, const double world[3],
                             double cursor_and_depth[3], glpick_error *error) {
    gp_camera camera;
    GP_TRY(begin(&camera, view, world, 3, cursor_and_depth, error));
    const gp_vec3 raster = gp_apply(&camera.to_raster, gp_vec3_load(world));
    const gp_vec2 pixel = gp_camera_w(&camera, raster.z) > 0 ? gp_to_pixel(&camera, raster)
                                                             : (gp_vec2){(double)NAN, (double)NAN};
    cursor_and_depth[0] = (pixel.x + camera.corner.x) / camera.cursor_scale.x;
    cursor_and_depth[1] = (pixel.y + camera.corner.y) / camera.cursor_scale.y;
    cursor_and_depth[2] = raster.z;
    return GLPICK_OK;
}

glpick_status glpick_unproject(const glpick_view *view, const double cursor_and_depth[3],
                               double world[3], glpick_error *error) {
    gp_camera camera;
    GP_TRY(begin(&camera, view, cursor_and_depth, 3, world, error));
    const gp_vec2 pixel = gp_cursor_to_pixel(&camera, cursor_and_depth[0], cursor_and_depth[1]);
    gp_vec3_store(world,
                  gp_apply(&camera.to_world, gp_from_pixel(&camera, pixel, cursor_and_depth[2])));
    return GLPICK_OK;
}

glpick_status glpick_cursor_ray(const glpick_view *view, double x, double y, glpick_ray *ray,
                                glpick_error *error) {
    gp_camera camera;
    GP_TRY(begin(&camera, view, (const double[]){x, y}, 2, ray, error));
    const gp_vec2 pixel = gp_cursor_to_pixel(&camera, x, y);
    double low = -HUGE_VAL, high = HUGE_VAL;
    gp_clip_ray(&camera, pixel, camera.near_plane, &low, &high);
    gp_clip_ray(&camera, pixel, camera.far_plane, &low, &high);
    if (!(isfinite(low) && low < high))
        return GP_FAIL_ARGUMENT(error,
                                "nothing lies between the near and far planes at that cursor");
    const gp_vec3 step = gp_apply_linear(&camera.to_world, gp_ray_step(&camera, pixel));
    const bool endless = camera.perspective && high > ENDLESS_DEPTH_RATIO * low;
    gp_vec3_store(ray->origin, gp_apply(&camera.to_world, gp_from_pixel(&camera, pixel, low)));
    gp_vec3_store(ray->direction, gp_unit(step));
    ray->length = endless ? 0 : (high - low) * gp_length(step);
    return GLPICK_OK;
}
