/* How far rounding may have moved positions before the library got them. */
#ifndef GP_SCENE_ROUNDING_H
#define GP_SCENE_ROUNDING_H

#include "scene/query_context.h"

/* How far rounding may have moved a face and a point apart, along a raster-space normal. The result
 * is scaled as a dot product with that normal is. The point is of an instance of `object`, which
 * may be NULL. */
double gp_rounding_across(const gp_piece_view *face, gp_vec3 normal, const gp_object *object,
                          uint32_t instance, gp_vec3 point);

/* At least gp_rounding_across for any face of the instance and any point at this depth, plus
 * `extra` world units. It is much quicker. */
static inline double gp_rounding_bound(const gp_instance_view *instance, gp_vec3 normal,
                                       double extra, double depth) {
    const gp_query_context *ctx = instance->ctx;
    const gp_aabb aabb = instance->mesh->aabb;
    const gp_vec3 local = gp_abs(gp_pull_back((gp_plane){normal, 0}, &instance->to_raster).normal);
    const gp_vec3 world =
        gp_abs(gp_pull_back((gp_plane){normal, 0}, &ctx->camera.to_raster).normal);
    return GP_FLOAT_ROUNDING * gp_dot(local, gp_upper(gp_abs(aabb.min), gp_abs(aabb.max))) +
           (ctx->rounding + gp_depth_tie(&ctx->camera, depth) + extra) *
               (world.x + world.y + world.z);
}

/* How far, in radians, the rounding of its corners may have turned one of a mesh's triangles. */
double gp_rounding_tilt(const gp_mesh *mesh, uint32_t piece);

/* At least as far as an instance's stated precision lets a point be off, in world units. A rigid
 * move does not change it. */
double gp_instance_rounding(const gp_object *object, uint32_t instance);
/* Brings an object's `rounding`, and the scene's, up to date with all of its instances. */
void gp_rounding_update(glpick_scene *scene, gp_object *object);
/* The same when only one instance has changed, whose rounding was `before`. */
void gp_rounding_follow(glpick_scene *scene, gp_object *object, uint32_t instance, double before);

#endif
