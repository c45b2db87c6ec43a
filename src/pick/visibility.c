#include "pick/visibility.h"

/* In doubles, rounding counts as if coordinates were at most this many times the view's height. */
#define VIEW_HEIGHTS 8
/* An edge that leaves a plane at this slope, in radians, does not lie in it. */
#define LEAST_DIP 1e-3
/* How far behind an occluder, in heights of the view, is surely past its rounding. */
#define BEHIND_OCCLUDER 1e-4
/* A face with more corners is not worth trying against whole AABBs. */
enum { MOST_OCCLUDER_CORNERS = 256 };

/* How far from a face's plane float rounding may leave a point that was meant to lie on it.
 * `normal` is the plane's in raster space, and the result is scaled as a dot product with it is.
 *
 * Rounding grows with the size of the coordinates. Doubles may once have been floats, but not at
 * their present distance from the origin: survey data far from it has millimetre detail. So their
 * size counts only up to that of the mesh and of the view. */
static double rounding_across(const gp_piece_view *face, gp_plane normal, gp_vec3 world_normal,
                              double depth) {
    const gp_instance_view *instance = face->instance;
    const gp_camera *camera = &instance->ctx->camera;
    const gp_mesh *mesh = instance->mesh;
    const double per_unit = gp_length(world_normal);
    const double view_bound =
        VIEW_HEIGHTS * camera->height_per_w * gp_camera_w(camera, depth) * per_unit;
    uint32_t vertices[3];
    gp_piece_vertices(&mesh->primitives[GLPICK_DIMENSION_FACE], face->number, vertices);
    gp_vec3 magnitude = {0, 0, 0};
    for (int i = 0; i < 3; i++)
        magnitude = gp_upper(magnitude, gp_abs(gp_mesh_position(mesh, vertices[i])));
    const gp_vec3 local_normal = gp_abs(gp_pull_back(normal, &instance->to_raster).normal);
    double local = gp_dot(local_normal, magnitude);
    if (mesh->position_type == GLPICK_DOUBLE)
        local = gp_min(gp_min(local, view_bound),
                       gp_length(local_normal) * gp_length(gp_aabb_size(mesh->aabb)));
    const gp_object *object = instance->object;
    const gp_vec3 shift =
        object->instances
            ? gp_apply(&object->transform, gp_translation(&object->instances[instance->number]))
            : gp_translation(&object->transform);
    const double placing = gp_min(gp_dot(gp_abs(world_normal), gp_abs(shift)),
                                  gp_min(view_bound, instance->source->size * per_unit));
    return GP_FLOAT_ROUNDING * (local + placing) + gp_depth_tie(camera, depth) * per_unit;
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
    const uint32_t first = gp_first_corner(faces, face), count = gp_corner_count(faces, face);
    uint32_t previous = gp_corner_vertex(faces, first + count - 1);
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t vertex = gp_corner_vertex(faces, first + i);
        if ((target->kind == GLPICK_ELEMENT_EDGE ? gp_edge_key(previous, vertex) : vertex) ==
            target->key)
            return true;
        previous = vertex;
    }
    return false;
}

/* An edge that starts on a face's plane and goes behind it is hidden from its very start. The
 * tolerance would otherwise leave a stub of every hidden edge showing at the silhouette. */
static bool dips_behind(const gp_camera *camera, const gp_vec3 corners[3], gp_vec3 away,
                        double tolerance, double per_unit, const gp_vec3 ends[2]) {
    for (int i = 0; i < 2; i++) {
        const gp_vec3 start = ends[i], end = ends[1 - i];
        if (fabs(gp_dot(away, gp_sub(start, corners[0]))) > tolerance)
            continue;
        const bool shared = gp_equal(start, corners[0]) || gp_equal(start, corners[1]) ||
                            gp_equal(start, corners[2]);
        const double length = gp_length(gp_apply_linear(&camera->to_world, gp_sub(end, start)));
        if (gp_dot(away, gp_sub(end, corners[0])) >
            tolerance + (shared ? 0 : LEAST_DIP * length * per_unit))
            return true;
    }
    return false;
}

bool gp_plane_hides(const gp_piece_view *face, const gp_target *target) {
    const gp_camera *camera = &face->instance->ctx->camera;
    const gp_object *object = face->instance->object;
    const gp_vec3 *corners = face->corners, normal = gp_piece_normal(face);
    const gp_plane away = {gp_scale(normal, copysign(1, gp_facing(camera, normal, corners[0]))), 0};
    const gp_vec3 world_normal = gp_pull_back(away, &camera->to_raster).normal;
    const double per_unit = gp_length(world_normal);
    const double tolerance = gp_tolerance(object, target) * per_unit +
                             rounding_across(face, away, world_normal, target->at.z);
    const bool on_surface = target->surface_tolerance > 0 || object->style.surface_tolerance > 0;
    return gp_dot(away.normal, gp_sub(target->at, corners[0])) > tolerance ||
           (target->ends && !on_surface &&
            dips_behind(camera, corners, away.normal, tolerance, per_unit, target->ends));
}

bool gp_face_hides(const gp_piece_view *face, const gp_target *target) {
    const gp_camera *camera = &face->instance->ctx->camera;
    gp_bary_point point;
    return gp_intersect_triangle(camera, target->pixel, face->corners, &point) &&
           point.at.z <= target->at.z + gp_depth_tie(camera, point.at.z) &&
           gp_in_depth(face->instance->source, point.at) && gp_plane_hides(face, target) &&
           !gp_is_own_face(face, target) && !gp_is_in_hole(face, &point);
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
    const double farthest = gp_max(fabs(ctx->min_depth), fabs(ctx->max_depth));
    double tolerance =
        ctx->traits.surface_tolerance + ctx->traits.error + ctx->traits.error_per_depth * farthest;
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
