#include "pick/visibility.h"

#include "scene/large_faces.h"
#include "scene/rounding.h"

/* An edge that leaves a plane at this slope, in radians, does not lie in it. */
#define LEAST_DIP 1e-3
/* How far behind an occluder, in heights of the view, is surely past its rounding. */
#define BEHIND_OCCLUDER 1e-4
/* A face with more corners is not worth trying against whole AABBs. */
enum { MOST_OCCLUDER_CORNERS = 256 };

double gp_plane_tolerance(const gp_piece_view *face, gp_vec3 normal, const gp_target *target) {
    const gp_instance_view *instance = face->instance;
    return gp_tolerance(instance->object, target) *
               gp_normal_length(&instance->ctx->camera, normal) +
           gp_rounding_across(face, normal, target->object, target->instance, target->at);
}

/* Whether a face hides the target this far beside its boundary, which has `depth` there. `gap` is
 * how far the target is behind it, in world units. */
static bool reaches(const gp_piece_view *face, double depth, double gap, const gp_target *target,
                    double beside_px) {
    const gp_query_context *ctx = face->instance->ctx;
    const gp_camera *camera = &ctx->camera;
    const double gap_px = gap / gp_pixel_size(camera, target->at.z);
    if (!(beside_px < gp_min(GP_STEEPEST_WIDENING * gap_px, ctx->shadow_px)))
        return false;
    const double unexplained = (beside_px - GP_FLOAT_TURN * gap_px) * gp_camera_w(camera, depth);
    for (int axis = 0; axis < 2; axis++) {
        const gp_plane side =
            gp_screen_plane(camera, !axis, axis, axis ? -target->pixel.y : -target->pixel.x);
        if (unexplained <
            gp_rounding_across(face, side.normal, target->object, target->instance, target->at))
            return true;
    }
    return false;
}

bool gp_is_own_face(const gp_piece_view *piece, const gp_target *target) {
    const gp_instance_view *instance = piece->instance;
    if (instance->object != target->object || instance->number != target->instance)
        return false;
    const gp_primitives *faces = &instance->mesh->primitives[GLPICK_DIMENSION_FACE];
    const uint32_t face = gp_piece_primitive(faces, piece->number);
    if (target->kind >= GLPICK_ELEMENT_FACE)
        return target->kind == GLPICK_ELEMENT_OBJECT ||
               (target->kind == GLPICK_ELEMENT_GROUP ? gp_primitive_tag(faces, face) : face) ==
                   target->key;
    return gp_face_has(instance->mesh, face, (glpick_dimension)target->kind, target->key);
}

/* An edge that starts on a face's plane and goes behind it is hidden from its very start. The
 * tolerance would otherwise leave a stub of every hidden edge showing at the silhouette. */
static bool dips_behind(const gp_camera *camera, const gp_vec3 corners[3], gp_vec3 away,
                        double tolerance, const gp_vec3 ends[2]) {
    for (int i = 0; i < 2; i++) {
        const gp_vec3 start = ends[i], end = ends[1 - i];
        if (fabs(gp_dot(away, gp_sub(start, corners[0]))) > tolerance)
            continue;
        const bool shared = gp_equal(start, corners[0]) || gp_equal(start, corners[1]) ||
                            gp_equal(start, corners[2]);
        const double length = gp_length(gp_apply_linear(&camera->to_world, gp_sub(end, start)));
        if (gp_dot(away, gp_sub(end, corners[0])) >
            tolerance + (shared ? 0 : LEAST_DIP * length * gp_normal_length(camera, away)))
            return true;
    }
    return false;
}

bool gp_plane_hides(const gp_piece_view *face, const gp_target *target) {
    const gp_camera *camera = &face->instance->ctx->camera;
    const gp_object *object = face->instance->object;
    const gp_vec3 *corners = face->corners, normal = gp_piece_normal(face);
    const gp_vec3 away = gp_scale(normal, copysign(1, gp_facing(camera, normal, corners[0])));
    const double behind = gp_dot(away, gp_sub(target->at, corners[0]));
    const bool on_surface = target->surface_tolerance > 0 || object->style.surface_tolerance > 0;
    const bool may_dip = target->ends && !on_surface;
    /* Most targets are clearly on one side, and the tolerance is costly. */
    if (behind <= 0 && !may_dip)
        return false;
    if (behind >
        gp_rounding_bound(face->instance, away, gp_tolerance(object, target), target->at.z))
        return true;
    const double tolerance = gp_plane_tolerance(face, away, target);
    return behind > tolerance ||
           (may_dip && dips_behind(camera, corners, away, tolerance, target->ends));
}

/* Whether all of an edge runs along a side of a face, within reach. The edge's length stands for
 * its distance behind the face, since the shadow's narrow start would leave a stub showing. `from`
 * and `run` are the side, relative to the target's ray. */
static bool runs_along(const gp_piece_view *face, double depth, const gp_target *target,
                       gp_vec2 from, gp_vec2 run) {
    const gp_camera *camera = &face->instance->ctx->camera;
    const gp_vec3 *ends = target->ends;
    const double length = gp_length(gp_apply_linear(&camera->to_world, gp_sub(ends[1], ends[0])));
    double widest_px = 0;
    for (int i = 0; i < 2; i++) {
        const gp_vec2 offset = gp_offset_from_ray(camera, target->pixel, ends[i]);
        const double across = gp_cross2(run, (gp_vec2){offset.x - from.x, offset.y - from.y});
        widest_px = gp_max(fabs(across / gp_camera_w(camera, ends[i].z)) /
                               gp_pixel_distance(run, (gp_vec2){0, 0}),
                           widest_px);
    }
    return reaches(face, depth, length, target, widest_px);
}

/* Whether the target's ray passes within the shadow's reach of a face that it misses. If so,
 * `point` is where on the face's boundary. A face that is seen edge on has no shadow to widen. */
static bool passes_beside(const gp_piece_view *face, const gp_target *target,
                          gp_bary_point *point) {
    const gp_query_context *ctx = face->instance->ctx;
    const gp_camera *camera = &ctx->camera;
    const gp_vec3 *corners = face->corners;
    for (uint32_t side = 0; side < 3; side++) {
        const gp_bary_point start = gp_corner_point(corners, side),
                            end = gp_corner_point(corners, gp_next_corner(side));
        const gp_vec2 from = gp_offset_from_ray(camera, target->pixel, start.at),
                      to = gp_offset_from_ray(camera, target->pixel, end.at);
        const gp_vec2 run = {to.x - from.x, to.y - from.y};
        const double along = gp_clamp(
            -(from.x * run.x + from.y * run.y) / (run.x * run.x + run.y * run.y + DBL_MIN), 0, 1);
        *point = gp_mix_points(&start, &end, along);
        const double depth = point->at.z;
        const double beside_px =
            gp_pixel_distance(from, (gp_vec2){-along * run.x, -along * run.y}) /
            gp_camera_w(camera, depth);
        if (beside_px >= 0 && beside_px < ctx->shadow_px && depth < target->at.z &&
            (reaches(face, depth, target->at.z - depth, target, beside_px) ||
             (target->ends && along > 0 && along < 1 &&
              runs_along(face, depth, target, from, run))))
            return !gp_is_edge_on(camera, gp_piece_normal(face), corners);
    }
    return false;
}

bool gp_face_hides(const gp_piece_view *face, const gp_target *target) {
    const gp_query_context *ctx = face->instance->ctx;
    const gp_camera *camera = &ctx->camera;
    gp_bary_point point;
    if (!gp_may_pass_near(camera, target->pixel, face->corners, ctx->shadow_px, target->at.z))
        return false;
    const bool in_shadow = gp_intersect_triangle(camera, target->pixel, face->corners, &point)
                               ? point.at.z <= target->at.z + gp_depth_tie(camera, point.at.z)
                               : passes_beside(face, target, &point);
    return in_shadow && gp_in_depth(face->instance->source, point.at) &&
           gp_plane_hides(face, target) && !gp_is_own_face(face, target) &&
           !gp_is_in_hole(face, &point);
}

/* Makes a target that stands for anything behind the occluder, so it has the widest tolerance that
 * anything can have. A face that is not flat may even have its own vertices behind one of its
 * pieces. False if the occluder cannot be trusted over an area. */
static bool make_stand_in(const gp_piece_view *occluder, gp_target *target) {
    const gp_instance_view *instance = occluder->instance;
    if (!instance || instance->mesh->has_holes)
        return false;
    const gp_query_context *ctx = instance->ctx;
    const gp_piece face = gp_piece_numbers(occluder);
    const gp_vec3 normal = gp_piece_normal(occluder);
    const double per_unit = gp_normal_length(&ctx->camera, normal);
    double tolerance = gp_widest_own_tolerance(ctx);
    if (face.corner_count > MOST_OCCLUDER_CORNERS)
        return false;
    for (uint32_t i = face.first_corner; i < face.first_corner + face.corner_count; i++) {
        const gp_vec3 own = gp_instance_vertex(
            instance, gp_corner_vertex(&instance->mesh->primitives[GLPICK_DIMENSION_FACE], i));
        tolerance =
            gp_max(fabs(gp_dot(normal, gp_sub(own, occluder->corners[0]))) / per_unit, tolerance);
    }
    *target = (gp_target){.surface_tolerance = tolerance};
    return true;
}

double gp_widest_tolerance(const gp_piece_view *face, gp_vec3 normal) {
    const gp_query_context *ctx = face->instance->ctx;
    gp_target target;
    if (!make_stand_in(face, &target))
        return HUGE_VAL;
    target.at = (gp_vec3){0, 0, gp_max(fabs(ctx->min_depth), fabs(ctx->max_depth))};
    return gp_plane_tolerance(face, normal, &target);
}

bool gp_occluder_hides_aabb(const gp_piece_view *occluder, const gp_affine *to_raster,
                            gp_aabb aabb) {
    gp_target target;
    bool hides = make_stand_in(occluder, &target);
    for (int corner = 0; hides && corner < 8; corner++) {
        target.at = gp_apply(to_raster, gp_aabb_corner(aabb, corner));
        target.pixel = gp_to_pixel(&occluder->instance->ctx->camera, target.at);
        hides = gp_face_hides(occluder, &target);
    }
    return hides;
}

double gp_occluder_depth(const gp_piece_view *occluder, gp_vec2 min, gp_vec2 max) {
    const gp_camera *camera = &occluder->instance->ctx->camera;
    const gp_vec2 pixels[4] = {min, {max.x, min.y}, max, {min.x, max.y}};
    double depth = -HUGE_VAL;
    for (int i = 0; i < 4; i++) {
        gp_bary_point point;
        if (!gp_intersect_triangle(camera, pixels[i], occluder->corners, &point))
            return HUGE_VAL;
        depth = gp_max(depth, point.at.z);
    }
    gp_target target;
    if (!make_stand_in(occluder, &target))
        return HUGE_VAL;
    depth += BEHIND_OCCLUDER * camera->height_per_w * gp_camera_w(camera, depth) +
             4 * target.surface_tolerance;
    for (int i = 0; i < 4; i++) {
        target.pixel = pixels[i];
        target.at = gp_from_pixel(camera, pixels[i], depth);
        if (!gp_face_hides(occluder, &target))
            return HUGE_VAL;
    }
    return depth;
}
