/* Rounding to floats grows with the size of the coordinates. Doubles may once have been floats, but
 * not at their present distance from the origin: survey data far from it has millimetre detail. So
 * their size counts only up to that of the mesh and of the view.
 *
 * Rounding to text is what the mesh states. It adds to that of floats, and has no such limit. */
#include "scene/rounding.h"

/* In doubles, rounding counts as if coordinates were at most this many times the view's height. */
#define VIEW_HEIGHTS 8

/* A normal is along an axis if its other components are below this share of it. */
#define ALONG_AXIS 1e-6
/* A coordinate that is smaller than the mesh's largest by more powers of ten counts as zero. */
enum { MOST_DECADES = 12 };

static bool mixes_axes(const gp_affine *map) {
    const gp_vec3 rows[3] = {map->x.normal, map->y.normal, map->z.normal};
    int entries = 0;
    for (int i = 0; i < 3; i++)
        entries += (rows[i].x != 0) + (rows[i].y != 0) + (rows[i].z != 0);
    return entries > 3;
}

/* A turn in floats moves a point on every axis, even on one where its coordinate is zero. Floats,
 * and what a program wrote as text, may have been through such a turn already. */
static bool may_be_turned(const gp_object *object, uint32_t instance) {
    return object && (object->mesh->position_type == GLPICK_FLOAT ||
                      object->mesh->precision.most > 0 || mixes_axes(&object->transform) ||
                      (object->instances && mixes_axes(&object->instances[instance])));
}

static gp_vec3 shift_of(const gp_object *object, uint32_t instance) {
    return object->instances
               ? gp_apply(&object->transform, gp_translation(&object->instances[instance]))
               : gp_translation(&object->transform);
}

static double stated_error(const gp_mesh_precision *precision, double magnitude) {
    double error = precision->most, decade = precision->decade;
    for (int i = 0; magnitude < decade && error > precision->least; i++) {
        if (i == MOST_DECADES || magnitude == 0)
            return precision->least;
        decade *= 0.1;
        error *= 0.1;
    }
    return gp_max(error, precision->least);
}

/* Both vectors are in the mesh's space, and have no negative component. */
static double stated_across(const gp_mesh *mesh, gp_vec3 normal, gp_vec3 magnitude) {
    const gp_mesh_precision *precision = &mesh->precision;
    return gp_dot(normal, (gp_vec3){stated_error(precision, magnitude.x),
                                    stated_error(precision, magnitude.y),
                                    stated_error(precision, magnitude.z)});
}

/* Along one axis of one space, equal numbers are rounded alike, so the two errors do not add up. A
 * level cover that is a single step above a vertex therefore hides it. */
static double stated_apart(gp_vec3 normal, bool same_space, double a, double b) {
    const bool level = normal.x + normal.y + normal.z <= (1 + ALONG_AXIS) * gp_largest(normal);
    return level && same_space ? gp_max(a, b) : a + b;
}

/* `normal` and `magnitude` are the face's, as for stated_across. */
static double stated_rounding(const gp_instance_view *face, gp_vec3 normal, gp_vec3 magnitude,
                              gp_vec3 world_normal, const gp_object *object, uint32_t instance,
                              gp_vec3 point) {
    const double of_face = stated_across(face->mesh, normal, magnitude);
    if (!object || object->mesh->precision.most == 0)
        return of_face;
    if (object == face->object && instance == face->number)
        return stated_apart(normal, true, of_face, of_face);
    const gp_affine to_world = gp_object_to_world(object, instance),
                    face_to_world = gp_object_to_world(face->object, face->number);
    gp_vec3 local = {0, 0, 0};
    if (object->mesh->precision.decade > 0) {
        const gp_affine to_local = gp_inverse(&to_world);
        local = gp_apply(&to_local, gp_apply(&face->ctx->camera.to_world, point));
    }
    const double of_point = stated_across(
        object->mesh, gp_abs(gp_pull_back((gp_plane){world_normal, 0}, &to_world).normal),
        gp_abs(local));
    return stated_apart(normal, gp_affine_equal(&to_world, &face_to_world), of_face, of_point);
}

double gp_rounding_across(const gp_piece_view *face, gp_vec3 normal, const gp_object *object,
                          uint32_t instance, gp_vec3 point) {
    const gp_instance_view *view = face->instance;
    const gp_camera *camera = &view->ctx->camera;
    const gp_mesh *mesh = view->mesh;
    const gp_plane plane = {normal, 0};
    const gp_vec3 world_normal = gp_pull_back(plane, &camera->to_raster).normal;
    const double per_unit = gp_length(world_normal);
    const double view_bound = VIEW_HEIGHTS * gp_view_height(camera, point.z) * per_unit;
    uint32_t vertices[3];
    gp_piece_vertices(&mesh->primitives[GLPICK_DIMENSION_FACE], face->number, vertices);
    gp_vec3 magnitude = {0, 0, 0};
    for (int i = 0; i < 3; i++)
        magnitude = gp_upper(magnitude, gp_abs(gp_mesh_position(mesh, vertices[i])));
    const gp_vec3 local_normal = gp_abs(gp_pull_back(plane, &view->to_raster).normal);
    double local = gp_dot(local_normal, magnitude);
    if (mesh->position_type == GLPICK_DOUBLE)
        local = gp_min(gp_min(local, view_bound),
                       gp_length(local_normal) * gp_length(gp_aabb_size(mesh->aabb)));
    double placing = gp_min(view_bound, view->source->size * per_unit);
    if (!may_be_turned(view->object, view->number) && !may_be_turned(object, instance))
        placing = gp_min(
            placing, gp_dot(gp_abs(world_normal), gp_abs(shift_of(view->object, view->number))));
    const double stated =
        view->ctx->traits.rounding > 0
            ? stated_rounding(view, local_normal, magnitude, world_normal, object, instance, point)
            : 0;
    return stated + GP_FLOAT_ROUNDING * (local + placing) +
           gp_depth_tie(camera, point.z) * per_unit;
}

/* Lifting a corner turns the plane by the lift over that corner's altitude. */
double gp_rounding_tilt(const gp_mesh *mesh, uint32_t piece) {
    uint32_t vertices[3];
    gp_piece_vertices(&mesh->primitives[GLPICK_DIMENSION_FACE], piece, vertices);
    const gp_vec3 a = gp_mesh_position(mesh, vertices[0]), b = gp_mesh_position(mesh, vertices[1]),
                  c = gp_mesh_position(mesh, vertices[2]);
    const gp_vec3 across = gp_triangle_normal(a, b, c), normal = gp_abs(gp_unit(across));
    const gp_vec3 magnitude = gp_upper(gp_abs(a), gp_upper(gp_abs(b), gp_abs(c)));
    double size = gp_dot(normal, magnitude);
    if (mesh->position_type == GLPICK_DOUBLE)
        size = gp_min(size, gp_aabb_diagonal(mesh->aabb));
    const double lift = GP_FLOAT_ROUNDING / 2 * size + stated_across(mesh, normal, magnitude);
    return lift * (gp_distance(a, b) + gp_distance(b, c) + gp_distance(c, a)) /
           (gp_length(across) + DBL_MIN);
}

/* The largest row sum of the Gram matrix bounds the square of the stretch. That of a cube's
 * diagonal is then rounded up to a power of two. */
double gp_instance_rounding(const gp_object *object, uint32_t instance) {
    if (object->mesh->precision.most == 0 || gp_instance_is_collapsed(object, instance))
        return 0;
    const gp_affine map = gp_object_to_world(object, instance);
    const gp_vec3 rows[3] = {map.x.normal, map.y.normal, map.z.normal};
    double squared = 0;
    for (int i = 0; i < 3; i++) {
        const gp_vec3 products = gp_abs(gp_apply_linear(&map, rows[i]));
        squared = gp_max(squared, products.x + products.y + products.z);
    }
    int exponent;
    (void)frexp(sqrt(3 * squared), &exponent);
    return ldexp(object->mesh->precision.most, exponent);
}

static void count_in(gp_object *object, uint32_t instance) {
    const double rounding = gp_instance_rounding(object, instance);
    if (rounding > object->rounding)
        object->most_rounded_count = 0;
    object->rounding = gp_max(object->rounding, rounding);
    object->most_rounded_count += rounding == object->rounding;
}

void gp_rounding_update(glpick_scene *scene, gp_object *object) {
    const double old = object->rounding;
    object->rounding = 0;
    object->most_rounded_count = 0;
    for (uint32_t i = 0; i < object->instance_count && object->mesh->precision.most > 0; i++)
        count_in(object, i);
    if (object->rounding != old)
        gp_summary_update(scene, object->handle.index);
}

void gp_rounding_follow(glpick_scene *scene, gp_object *object, uint32_t instance, double before) {
    const double old = object->rounding;
    if (object->mesh->precision.most == 0)
        return;
    object->most_rounded_count -= before == old;
    count_in(object, instance);
    if (!object->most_rounded_count)
        gp_rounding_update(scene, object);
    else if (object->rounding != old)
        gp_summary_update(scene, object->handle.index);
}
