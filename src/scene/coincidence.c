#include "scene/coincidence.h"

#include "scene/rounding.h"

/* A scene counts as at most this many views high, so that one stray vertex does not make every
 * search look far beyond its hit. */
#define SCENE_HEIGHTS 1000

/* The other face may be of any object, so the scene's size stands in for its coordinates. */
double gp_most_rounding(const gp_instance_view *instance) {
    const gp_query_context *ctx = instance->ctx;
    const gp_mesh *mesh = instance->mesh;
    const double depth = gp_max(fabs(ctx->min_depth), fabs(ctx->max_depth));
    double size =
        2 * gp_min(instance->source->size, SCENE_HEIGHTS * gp_view_height(&ctx->camera, depth));
    if (mesh->position_type != GLPICK_DOUBLE) {
        const gp_affine to_world = gp_object_to_world(instance->object, instance->number);
        const gp_vec3 magnitude = gp_upper(gp_abs(mesh->aabb.min), gp_abs(mesh->aabb.max));
        size += gp_dot(gp_add(gp_add(gp_abs(to_world.x.normal), gp_abs(to_world.y.normal)),
                              gp_abs(to_world.z.normal)),
                       magnitude);
    }
    return GP_FLOAT_ROUNDING * size + 2 * ctx->traits.rounding + gp_depth_tie(&ctx->camera, depth) +
           ctx->traits.error + ctx->traits.error_per_depth * depth;
}

double gp_coincident_reach(const gp_piece_view *face, gp_vec2 pixel, double depth) {
    const gp_camera *camera = &face->instance->ctx->camera;
    const gp_vec3 normal = gp_piece_normal(face);
    const double reach = gp_most_rounding(face->instance) * gp_normal_length(camera, normal) /
                         fabs(gp_dot(normal, gp_ray_step(camera, pixel)));
    return gp_max(reach, gp_depth_tie(camera, depth));
}

gp_face_slab gp_slab_of(const gp_piece_view *face, gp_vec3 point) {
    const gp_instance_view *instance = face->instance;
    const gp_camera *camera = &instance->ctx->camera;
    gp_vec3 sides[3];
    for (uint32_t i = 0; i < 3; i++)
        sides[i] = gp_apply_linear(&camera->to_world,
                                   gp_sub(face->corners[gp_next_corner(i)], face->corners[i]));
    const gp_vec3 across = gp_cross(sides[0], sides[1]);
    const double twice_area = gp_length(across);
    gp_face_slab slab = {.most_thickness = gp_most_rounding(instance)};
    if (!(twice_area > 0))
        return slab;
    slab.world_normal = gp_scale(across, 1 / twice_area);
    slab.normal = gp_pull_back((gp_plane){slab.world_normal, 0}, &camera->to_world).normal;
    slab.thickness =
        gp_rounding_across(face, slab.normal, instance->object, instance->number, point) +
        gp_position_error(instance->object, point.z);
    /* Lifting a corner turns the plane by the lift over that corner's altitude. */
    slab.tilt = slab.thickness * (gp_length(sides[0]) + gp_length(sides[1]) + gp_length(sides[2])) /
                twice_area;
    return slab;
}

gp_face_slab gp_whole_slab(const gp_piece_view *face) {
    gp_vec3 farthest = face->corners[0];
    for (int i = 1; i < 3; i++)
        farthest = face->corners[i].z > farthest.z ? face->corners[i] : farthest;
    return gp_slab_of(face, farthest);
}

/* Each hit must be within the other's slab. The faces must also be parallel, or else the far side
 * of a solid would show in a band along its silhouette. */
bool gp_slabs_coincide(const gp_camera *camera, gp_vec2 pixel, const gp_face_slab *a,
                       double a_depth, const gp_face_slab *b, double b_depth) {
    const double gap = fabs(a_depth - b_depth);
    if (gap <= gp_depth_tie(camera, a_depth))
        return true;
    const gp_vec3 step = gp_ray_step(camera, pixel),
                  turn = gp_cross(a->world_normal, b->world_normal);
    const double apart = gap * gp_max(fabs(gp_dot(a->normal, step)), fabs(gp_dot(b->normal, step)));
    const double thickness =
        gp_min(gp_max(a->thickness, b->thickness), gp_min(a->most_thickness, b->most_thickness));
    return apart < thickness && gp_dot(turn, turn) <= (a->tilt + b->tilt) * (a->tilt + b->tilt);
}
