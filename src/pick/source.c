#include "pick/source.h"

/* The farthest from a wide point's centre that one of its pixels is looked for. */
#define WIDEST_SEARCH_PX 64

typedef struct forwarding {
    gp_pieces_fn visit;
    void *data;
} forwarding;

static bool forward_piece(void *data, const gp_instance_view *instance, const gp_id *id) {
    const forwarding *to = data;
    return gp_id_dot(id) || to->visit(to->data, instance, gp_id_dimension(id), &id->piece, 1);
}

bool gp_traverse_source(const gp_query_context *ctx, const gp_source *source,
                        const gp_traversal *traversal, unsigned dimensions, gp_pieces_fn visit,
                        void *data) {
    dimensions &= source->scene->traits.dimensions;
    if (!dimensions)
        return true;
    if (!source->pixels_only)
        return gp_traverse_bvhs(ctx, source, traversal, dimensions, visit, data);
    const double radius_px = gp_max(traversal->half_size.x, traversal->half_size.y) +
                             traversal->reach_px + GP_PIXEL_MARGIN_PX;
    for (int layer = 0; layer < GP_DIMENSIONS; layer++)
        if (!gp_scan_ids(ctx, source, &source->ids->layers[layer], traversal->center, &radius_px,
                         dimensions &
                             (layer == GLPICK_DIMENSION_FACE ? GP_FACES : GP_POINTS | GP_LINES),
                         forward_piece, &(forwarding){visit, data}))
            return false;
    return true;
}

bool gp_traverse(const gp_query_context *ctx, const gp_traversal *traversal, unsigned dimensions,
                 gp_pieces_fn visit, void *data) {
    for (int i = 0; i < ctx->source_count; i++)
        if (!gp_traverse_source(ctx, &ctx->sources[i], traversal, dimensions, visit, data))
            return false;
    return true;
}

bool gp_scan_layers(const gp_query_context *ctx, const gp_source *source, gp_vec2 center,
                    double reach_px, unsigned dimensions, gp_id_fn visit, void *data) {
    assert(source->pixels_only);
    const double radius_px = reach_px + GP_PIXEL_MARGIN_PX;
    for (int layer = 0; layer < GP_DIMENSIONS; layer++)
        if (!gp_scan_ids(ctx, source, &source->ids->layers[layer], center, &radius_px, dimensions,
                         visit, data))
            return false;
    return true;
}

typedef struct neighbourhood {
    const gp_instance_view *instance;
    gp_leaf_fn visit;
    void *data;
} neighbourhood;

static bool forward_neighbour(void *data, const gp_instance_view *instance,
                              glpick_dimension dimension, const uint32_t *pieces, uint32_t count) {
    const neighbourhood *of = data;
    (void)dimension;
    return instance->object != of->instance->object || instance->number != of->instance->number ||
           of->visit(of->data, pieces, count);
}

void gp_visit_neighbours(const gp_query_context *ctx, const gp_instance_view *instance,
                         glpick_dimension dimension, gp_vec3 local, gp_vec3 at, gp_leaf_fn visit,
                         void *data) {
    if (instance->source->pixels_only)
        gp_traverse_source(
            ctx, instance->source, &(gp_traversal){.center = gp_to_pixel(&ctx->camera, at)},
            1u << dimension, forward_neighbour, &(neighbourhood){instance, visit, data});
    else
        gp_bvh_visit_point(&instance->mesh->primitives[dimension].bvh, local, visit, data);
}

/* A clipped corner is known exactly. Only pixels tell what a discard leaves, and where between two
 * corners a clip distance cuts, so there a point counts if its piece owns a pixel beside it. */
bool gp_host_has_hole_at(const gp_query_context *ctx, const gp_instance_view *instance,
                         glpick_dimension dimension, uint32_t piece, const gp_bary_point *point) {
    const gp_decoded *decoded = instance->object->decoded;
    unsigned corners = 0;
    for (unsigned i = 0; i < 3; i++)
        corners |= (point->weights[i] > 0 ? 1u : 0u) << i;
    const unsigned clipped = corners & decoded->primitives[piece].clipped;
    if (clipped == corners)
        return true;
    if (!(decoded->discards || clipped) || !instance->source->ids)
        return false;
    const gp_vec2 pixel = gp_to_pixel(&ctx->camera, point->at);
    const double size =
        dimension == GLPICK_DIMENSION_POINT ? decoded->primitives[piece].point_size_px : 0;
    const int32_t span = (int32_t)gp_clamp(size / 2, 1, WIDEST_SEARCH_PX);
    const int32_t center_x = (int32_t)gp_clamp(pixel.x, 0, ctx->camera.width),
                  center_y = (int32_t)gp_clamp(pixel.y, 0, ctx->camera.height);
    for (int32_t y = center_y - span; y <= center_y + span; y++)
        for (int32_t x = center_x - span; x <= center_x + span; x++) {
            const gp_id *id = gp_owner_at(&instance->source->ids->layers[dimension], x, y);
            if (id && id->object - 1 == instance->object->handle.index && id->piece == piece)
                return false;
        }
    return true;
}
