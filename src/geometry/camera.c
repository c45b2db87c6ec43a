#include "geometry/camera.h"

#include "base/error.h"

#include <string.h>

/* The rounding of a point that is measured from the eye, as a share of the eye's coordinates. */
#define EYE_ROUNDING (8 * DBL_EPSILON)
/* Pixel positions coincide within this share of the viewport's height: far more than a projection
 * in doubles can be off, and far less than anyone can point at. */
#define SLACK_SHARE 1e-9

static glpick_status check_view(const glpick_view *view, glpick_error *error) {
    GP_TRY(gp_check_flags(view->flags, GLPICK_VIEW_ZERO_TO_ONE | GLPICK_VIEW_REVERSED_Z, "a view",
                          error));
    for (int i = 2; i < 4; i++)
        if (view->viewport[i] < 0 || view->viewport[i] > GLPICK_MAX_VIEWPORT)
            return GP_FAIL_ARGUMENT(error, "the viewport is %dx%d; each side must be from 0 to %d",
                                    view->viewport[2], view->viewport[3], GLPICK_MAX_VIEWPORT);
    for (int i = 0; i < 2; i++)
        if (!(view->cursor_scale[i] >= 0 && isfinite(view->cursor_scale[i])))
            return GP_FAIL_ARGUMENT(error, "the cursor scale is negative, NaN or infinite");
    return GLPICK_OK;
}

static void place_viewport(gp_camera *camera, const glpick_view *view) {
    const double top = (double)view->viewport[1] + view->viewport[3];
    camera->width = view->viewport[2];
    camera->height = view->viewport[3];
    camera->corner =
        (gp_vec2){view->viewport[0], view->framebuffer_height ? view->framebuffer_height - top : 0};
    camera->cursor_scale = (gp_vec2){view->cursor_scale[0] > 0 ? view->cursor_scale[0] : 1,
                                     view->cursor_scale[1] > 0 ? view->cursor_scale[1] : 1};
}

static void find_margins(gp_camera *camera) {
    camera->depth_noise = EYE_ROUNDING * gp_largest(gp_translation(&camera->to_world));
    camera->lateral_noise = camera->depth_noise * gp_length(camera->to_raster.x.normal);
    camera->slack_px = SLACK_SHARE * camera->height;
    camera->height_per_w =
        camera->height * gp_length(gp_apply_linear(&camera->to_world, (gp_vec3){0, 1, 0}));
}

glpick_status gp_camera_from_view(gp_camera *camera, const glpick_view *view, glpick_error *error) {
    GP_TRY(check_view(view, error));
    memset(camera, 0, sizeof *camera);
    /* A minimised window has no pixels, and its aspect ratio has often made the matrices NaN. */
    if (!view->viewport[2] || !view->viewport[3])
        return GLPICK_OK;
    place_viewport(camera, view);
    gp_affine to_eye;
    const char *fault = gp_affine_from_matrix(&to_eye, view->view);
    if (fault)
        return GP_FAIL_ARGUMENT(error, "the view matrix %s", fault);
    if (gp_first_not_finite(view->projection, 16) < 16)
        return GP_FAIL_ARGUMENT(error,
                                "the projection matrix has a number that is NaN or infinite");

    /* The clip coordinates as functions of eye space, scaled so that w is the depth or 1. */
    gp_plane clip[4];
    const gp_plane w = gp_matrix_row(view->projection, 3);
    camera->perspective = gp_largest(w.normal) > 0;
    const double unit = camera->perspective ? gp_length(gp_pull_back(w, &to_eye).normal) : w.offset;
    for (int row = 0; row < 4; row++)
        clip[row] = gp_plane_scale(gp_matrix_row(view->projection, row), 1 / unit);
    const bool reversed = view->flags & GLPICK_VIEW_REVERSED_Z;
    gp_plane depth = clip[3];
    if (!camera->perspective) {
        const double per_unit = gp_length(gp_pull_back(clip[2], &to_eye).normal);
        depth = (gp_plane){gp_scale(clip[2].normal, (reversed ? -1 : 1) / per_unit), 0};
    }
    const gp_affine eye_to_raster = {
        gp_plane_scale(gp_plane_add(clip[3], clip[0], 1), camera->width / 2),
        gp_plane_scale(gp_plane_add(clip[3], clip[1], -1), camera->height / 2), depth};
    camera->to_raster = gp_compose(&eye_to_raster, &to_eye);
    if (gp_is_singular(&eye_to_raster) || !isfinite(gp_determinant(&camera->to_raster)))
        return GP_FAIL_ARGUMENT(error, "the projection matrix is singular");

    const gp_affine raster_to_eye = gp_inverse(&eye_to_raster);
    const gp_plane raster_w = gp_screen_plane(camera, 0, 0, 1);
    camera->window_depth = gp_pull_back(clip[2], &raster_to_eye);
    if (!(view->flags & GLPICK_VIEW_ZERO_TO_ONE))
        camera->window_depth = gp_plane_scale(gp_plane_add(camera->window_depth, raster_w, 1), 0.5);
    if (camera->perspective && camera->window_depth.offset == 0)
        return GP_FAIL_ARGUMENT(error,
                                "the projection matrix is singular: its near plane is at the eye");
    const gp_plane at_zero = camera->window_depth, at_one = gp_plane_add(raster_w, at_zero, -1);
    /* In perspective the flag is not needed: the near plane is the one that cuts off the eye. */
    const bool near_at_one = camera->perspective ? at_one.offset < 0 : reversed;
    camera->near_plane = near_at_one ? at_one : at_zero;
    camera->far_plane = near_at_one ? at_zero : at_one;
    camera->to_world = gp_inverse(&camera->to_raster);
    find_margins(camera);
    return GLPICK_OK;
}

glpick_status gp_camera_read(gp_camera *camera, const glpick_view *view, glpick_error *error) {
    glpick_view read;
    GP_TRY(GP_STRUCT_READ(glpick_view, &read, view, error));
    GP_TRY(gp_camera_from_view(camera, &read, error));
    return camera->width > 0 ? GLPICK_OK : GP_FAIL_ARGUMENT(error, "the viewport has no pixels");
}

glpick_status gp_check_ray(const glpick_ray *ray, glpick_error *error) {
    if (!ray)
        return GP_FAIL_ARGUMENT(error, "the ray is NULL");
    const gp_vec3 origin = gp_vec3_load(ray->origin), direction = gp_vec3_load(ray->direction);
    if (!gp_in_range(origin) || !gp_in_range(direction))
        return GP_FAIL_ARGUMENT(error, "the ray has a number that is NaN, infinite or above 1e30");
    if (gp_largest(direction) < DBL_MIN)
        return GP_FAIL_ARGUMENT(error, "the ray's direction has zero length");
    if (!(ray->length >= 0))
        return GP_FAIL_ARGUMENT(error, "the ray's length is negative or NaN");
    return GLPICK_OK;
}

void gp_camera_along(gp_camera *camera, const glpick_ray *ray, const gp_vec3 *direction) {
    const gp_vec3 origin = gp_vec3_load(ray->origin), ahead = *direction;
    const gp_vec3 down = gp_unit(gp_cross(ahead, gp_axis_across(ahead))),
                  right = gp_cross(down, ahead);
    const bool ends = ray->length > 0 && isfinite(ray->length);
    /* Field by field, since compilers clear a whole struct slowly and every ray comes here. */
    camera->to_raster = (gp_affine){{right, -gp_dot(right, origin)},
                                    {down, -gp_dot(down, origin)},
                                    {ahead, -gp_dot(ahead, origin)}};
    camera->to_world = (gp_affine){{{right.x, down.x, ahead.x}, origin.x},
                                   {{right.y, down.y, ahead.y}, origin.y},
                                   {{right.z, down.z, ahead.z}, origin.z}};
    camera->perspective = false;
    camera->near_plane = (gp_plane){{0, 0, 1}, 0};
    camera->far_plane = ends ? (gp_plane){{0, 0, -1}, ray->length} : (gp_plane){{0, 0, 0}, 1};
    camera->window_depth = (gp_plane){{0, 0, 0}, 0};
    camera->corner = camera->cursor_scale = (gp_vec2){0, 0};
    camera->width = camera->height = camera->slack_px = camera->height_per_w = 0;
    camera->lateral_noise = camera->depth_noise = EYE_ROUNDING * gp_largest(origin);
}

glpick_status gp_camera_from_ray(gp_camera *camera, const glpick_ray *ray, glpick_error *error) {
    GP_TRY(gp_check_ray(ray, error));
    const gp_vec3 direction = gp_ray_direction(ray);
    gp_camera_along(camera, ray, &direction);
    return GLPICK_OK;
}

double gp_widest_tie_px(const gp_camera *camera, double depth_range) {
    /* In perspective, two points are no farther apart in depth than the farther is deep. */
    const double heights = (camera->perspective ? 1 : depth_range) / camera->height_per_w;
    const double across = camera->width + camera->height;
    return gp_min(GP_FLOAT_TURN * (heights * camera->height + across) +
                      GP_TIE_SHARE * camera->height,
                  GP_MOST_ROUNDING_PX);
}

void gp_screen_rectangle(const gp_camera *camera, gp_vec2 min, gp_vec2 max, gp_plane sides[4]) {
    sides[0] = gp_screen_plane(camera, 1, 0, -min.x);
    sides[1] = gp_screen_plane(camera, -1, 0, max.x);
    sides[2] = gp_screen_plane(camera, 0, 1, -min.y);
    sides[3] = gp_screen_plane(camera, 0, -1, max.y);
}

void gp_clip_ray(const gp_camera *camera, gp_vec2 pixel, gp_plane plane, double *low,
                 double *high) {
    const double across = plane.normal.x * pixel.x + plane.normal.y * pixel.y;
    const double slope = plane.normal.z + (camera->perspective ? across : 0);
    const double start = plane.offset + (camera->perspective ? 0 : across);
    if (slope > 0)
        *low = gp_max(*low, -start / slope);
    else if (slope < 0)
        *high = gp_min(*high, -start / slope);
    else if (start < 0)
        *high = -HUGE_VAL;
}
