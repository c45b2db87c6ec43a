/* Rounding to floats grows with the size of the coordinates. Doubles may once have been floats, but
 * not at their present distance from the origin: survey data far from it has millimetre detail. So
 * their size counts only up to that of the mesh and of the view. */
#include "scene/rounding.h"

/* In doubles, rounding counts as if coordinates were at most this many times the view's height. */
#define VIEW_HEIGHTS 8

static bool mixes_axes(const gp_affine *map) {
    const gp_vec3 rows[3] = {map->x.normal, map->y.normal, map->z.normal};
    int entries = 0;
    for (int i = 0; i < 3; i++)
        entries += (rows[i].x != 0) + (rows[i].y != 0) + (rows[i].z != 0);
    return entries > 3;
}

/* A turn in floats moves a point on every axis, even on one where its coordinate is zero. Float
 * positions may have been through such a turn already. */
static bool may_be_turned(const gp_object *object, uint32_t instance) {
    return object &&
           (object->mesh->position_type == GLPICK_FLOAT || mixes_axes(&object->transform) ||
            (object->instances && mixes_axes(&object->instances[instance])));
}

static gp_vec3 shift_of(const gp_object *object, uint32_t instance) {
    return object->instances
               ? gp_apply(&object->transform, gp_translation(&object->instances[instance]))
               : gp_translation(&object->transform);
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
    return GP_FLOAT_ROUNDING * (local + placing) + gp_depth_tie(camera, point.z) * per_unit;
}
