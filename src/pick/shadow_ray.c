/* Looks for something that hides a point. visibility.c says whether one face does. */
#include "pick/visibility.h"

typedef struct shadow_ray {
    const gp_target *target;
    gp_occluder *occluder;
} shadow_ray;

static bool passes_face(void *data, const gp_piece_view *face, uint32_t dot) {
    const shadow_ray *ray = data;
    (void)dot;
    if (!gp_face_hides(face, ray->target) || gp_is_absent(face))
        return true;
    ray->occluder->instance = *face->instance;
    ray->occluder->face = *face;
    ray->occluder->face.instance = &ray->occluder->instance;
    return false;
}

bool gp_faces_hide(const gp_query_context *ctx, const gp_target *target, gp_occluder *occluder) {
    shadow_ray ray = {target, occluder};
    if (!(ctx->traits.dimensions & GP_FACES))
        return false;
    if (occluder->face.instance && gp_face_hides(&occluder->face, target))
        return true;
    const gp_id *hint = occluder->hints ? gp_owner_at(occluder->hints, (int32_t)target->pixel.x,
                                                      (int32_t)target->pixel.y)
                                        : NULL;
    if (hint && gp_id_dimension(hint) == GLPICK_DIMENSION_FACE) {
        gp_instance_view instance = occluder->instance;
        const gp_piece_view face = gp_decode(ctx, &ctx->sources[GP_SCENE_SOURCE], hint, &instance);
        if (!passes_face(&ray, &face, 0))
            return true;
    }
    for (int i = 0; i < ctx->source_count; i++) {
        gp_traversal traversal = gp_ray_traversal(ctx, &ctx->sources[i], target->pixel);
        traversal.max_depth = target->at.z;
        traversal.ray_radius_px = ctx->shadow_px;
        if (!gp_traverse_source(ctx, &ctx->sources[i], &traversal, GP_FACES, passes_face, &ray))
            return true;
    }
    return false;
}

bool gp_is_hidden(const gp_query_context *ctx, const gp_target *target, gp_occluder *occluder) {
    if (gp_faces_hide(ctx, target, occluder))
        return true;
    if (!gp_pixels_hide(ctx, target) && !gp_points_hide(ctx, target))
        return false;
    occluder->face.instance = NULL;
    return true;
}
