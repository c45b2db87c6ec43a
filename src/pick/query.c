/* Checks a caller's query, and turns it into a search. */
#include "pick/picker.h"

#define DEFAULT_RADIUS_PX 8

glpick_status gp_check_crease(double degrees, glpick_error *error) {
    if (!(degrees >= 0 && degrees <= 180))
        return GP_FAIL_ARGUMENT(error, "the crease angle is %g; it must be from 0 to 180 degrees",
                                degrees);
    return GLPICK_OK;
}

static bool is_radius(double radius_px) {
    return (radius_px >= 0 && isfinite(radius_px)) || radius_px == GLPICK_RADIUS_ZERO;
}

/* The modes whose pieces hold the snap points. A face's centre comes with its edges. */
static uint32_t mode_of_snaps(uint32_t snaps) {
    return (snaps & GLPICK_SNAP_VERTEX ? (uint32_t)GLPICK_PICK_POINT : 0) |
           (snaps > GLPICK_SNAP_VERTEX ? (uint32_t)GLPICK_PICK_LINE : 0);
}

static glpick_status check_query(const glpick_picker *picker, const glpick_query *query,
                                 glpick_error *error) {
    if (query->mode > GLPICK_PICK_AUTO && query->mode != GLPICK_PICK_OBJECT &&
        query->mode != GLPICK_PICK_GROUP)
        return GP_FAIL_ARGUMENT(
            error, "unknown pick mode %u; object and group combine with no other", query->mode);
    if (!isfinite(query->x) || !isfinite(query->y))
        return GP_FAIL_ARGUMENT(error, "the cursor is NaN or infinite");
    if (!is_radius(query->radius_px) || !is_radius(query->face_radius_px))
        return GP_FAIL_ARGUMENT(error, "the %sradius is negative, NaN or infinite",
                                is_radius(query->radius_px) ? "face " : "");
    if (query->snaps > GLPICK_SNAP_ALL)
        return GP_FAIL_ARGUMENT(error, "unknown snaps %u", query->snaps);
    GP_CHECK_ENUM(query->engine, GLPICK_ENGINE_RAY, "engine", error);
    const bool pixels_only = query->flags & GLPICK_PIXELS_ONLY;
    if (pixels_only && query->engine == GLPICK_ENGINE_RAY)
        return GP_FAIL_ARGUMENT(
            error, "the ray engine draws no pixels, so it cannot answer from pixels only");
    if ((pixels_only || query->engine == GLPICK_ENGINE_COLOR) && !picker->pass)
        return GP_FAIL(error, GLPICK_ERROR_UNSUPPORTED,
                       "the colour engine needs a picker with a GL context");
    GP_TRY(gp_check_crease(query->crease_degrees, error));
    return gp_check_flags(
        query->flags, GLPICK_PASS_BLENDED | GLPICK_SUBPIXEL | GLPICK_THROUGH | GLPICK_PIXELS_ONLY,
        "a pick", error);
}

glpick_status gp_read_query(glpick_picker *picker, const glpick_view *view,
                            const glpick_query *query, gp_search *search, gp_engine *engine) {
    glpick_query read;
    GP_TRY(GP_STRUCT_READ(glpick_query, &read, query, &picker->error));
    GP_TRY(check_query(picker, &read, &picker->error));
    GP_TRY(gp_picker_look(picker, view, read.layers, read.flags));
    *engine = !picker->pass || read.engine == GLPICK_ENGINE_RAY ? GP_RAY_ENGINE
              : read.flags & GLPICK_PIXELS_ONLY                 ? GP_PIXEL_ENGINE
                                                                : GP_EXACT_ENGINE;
    const gp_camera *camera = &picker->ctx.camera;
    if (read.snaps)
        read.mode = mode_of_snaps(read.snaps);
    const bool primitives = read.mode == GLPICK_PICK_PRIMITIVE || read.mode > GLPICK_PICK_AUTO;
    const double most_px = camera->width + camera->height;
    const double radius_px = gp_clamp(read.radius_px, 0, most_px);
    *search = (gp_search){.ctx = &picker->ctx,
                          .mode = read.mode,
                          .kinds = primitives ? GLPICK_PICK_AUTO : read.mode,
                          .primitives = primitives,
                          .wire_radius_px = read.radius_px == 0 ? DEFAULT_RADIUS_PX : radius_px,
                          .face_radius_px = read.face_radius_px == 0
                                                ? radius_px
                                                : gp_clamp(read.face_radius_px, 0, most_px),
                          .default_radius = read.radius_px == 0,
                          .through = read.flags & GLPICK_THROUGH,
                          .snaps = read.snaps,
                          .conditions = {read.crease_degrees, read.filter, read.filter_context},
                          .allocator = picker->allocator,
                          .error = &picker->error};
    gp_place_cursor(search, read.x, read.y,
                    read.flags & GLPICK_SUBPIXEL && *engine == GP_RAY_ENGINE);
    return GLPICK_OK;
}
