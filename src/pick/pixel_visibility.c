/* Where faces are known only from the pixels that they own, the shadow ray can slip through the
 * gaps that finer faces leave. This closes them with a depth test at the four pixel centres round
 * the point. All four must hide it, so a point beside a silhouette is left to the shadow ray. */
#include "pick/visibility.h"

/* A face that is this many sizes of a pixel in front hides, however steep it is. */
#define CLEARLY_PX 16

/* The planes of a dome's faces pass in front of its top, and a bowl's rim stands in front of its
 * bottom. So the face must be in front both at the pixel's centre and, by its plane, at the point.
 */
static bool pixel_hides(const gp_query_context *ctx, const gp_source *source, gp_vec2 place,
                        const gp_target *target, gp_instance_view *instance) {
    const gp_camera *camera = &ctx->camera;
    const int32_t x = (int32_t)gp_clamp(place.x, 0, camera->width - 1),
                  y = (int32_t)gp_clamp(place.y, 0, camera->height - 1);
    const gp_id *id = gp_owner_at(&source->ids->layers[GLPICK_DIMENSION_FACE], x, y);
    if (!id)
        return false;
    const gp_piece_view face = gp_decode(ctx, source, id, instance);
    const double at_center = gp_plane_depth(camera, (gp_vec2){x + 0.5, y + 0.5},
                                            gp_piece_normal(&face), face.corners[0]);
    const double depth = target->at.z,
                 lead = depth - at_center - gp_tolerance(instance->object, target);
    const bool clearly =
        lead > CLEARLY_PX * gp_pixel_size(camera, depth) && !gp_is_fragments(instance->object);
    return lead > 0 && (clearly || gp_plane_hides(&face, target)) && !gp_is_own_face(&face, target);
}

static bool source_hides(const gp_query_context *ctx, const gp_source *source,
                         const gp_target *target) {
    const gp_vec2 pixel = target->pixel;
    gp_instance_view instance = {0};
    const gp_id *own = gp_owner_at(&source->ids->layers[GLPICK_DIMENSION_FACE], (int32_t)pixel.x,
                                   (int32_t)pixel.y);
    /* A fragment has no outline for the shadow ray to use, so it stands for its whole pixel. */
    if (own && gp_is_fragments(gp_id_object(source->scene, own)))
        return pixel_hides(ctx, source, pixel, target, &instance);
    for (int i = 0; i < 4; i++)
        if (!pixel_hides(ctx, source,
                         (gp_vec2){pixel.x + (i & 1 ? 0.5 : -0.5), pixel.y + (i & 2 ? 0.5 : -0.5)},
                         target, &instance))
            return false;
    return true;
}

bool gp_pixels_hide(const gp_query_context *ctx, const gp_target *target) {
    for (int i = 0; i < ctx->source_count; i++)
        if (ctx->sources[i].ids && source_hides(ctx, &ctx->sources[i], target))
            return true;
    return false;
}
