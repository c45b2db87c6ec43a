#include "pick/source.h"

/* The farthest from a wide point's centre that one of its pixels is looked for. */
#define WIDEST_SEARCH_PX 64

typedef struct piece_visitor {
    gp_piece_fn visit;
    void *data;
} piece_visitor;

static bool visit_leaf(void *data, const gp_instance_view *instance, glpick_dimension dimension,
                       const uint32_t *pieces, uint32_t count) {
    const piece_visitor *visitor = data;
    for (uint32_t i = 0; i < count; i++) {
        const gp_piece_view piece = gp_view_piece(instance, dimension, pieces[i]);
        if (!visitor->visit(visitor->data, &piece, 0))
            return false;
    }
    return true;
}

bool gp_traverse_source(const gp_query_context *ctx, const gp_source *source,
                        const gp_traversal *traversal, unsigned dimensions, gp_piece_fn visit,
                        void *data) {
    if (!(dimensions & source->scene->traits.dimensions))
        return true;
    if (!source->pixels_only)
        return gp_traverse_bvhs(ctx, source, traversal, dimensions, visit_leaf,
                                &(piece_visitor){visit, data});
    const double radius_px = gp_max(traversal->half_size.x, traversal->half_size.y) +
                             traversal->reach_px + GP_PIXEL_MARGIN_PX;
    /* The faces in another layer only repeat those of the face layer. */
    const unsigned of_wireframe =
        dimensions & GP_VERTEX_DOTS ? dimensions : dimensions & (GP_POINTS | GP_LINES);
    for (int layer = 0; layer < GP_DIMENSIONS; layer++)
        if (!gp_scan_ids(ctx, source, &source->ids->layers[layer], traversal->center, &radius_px,
                         layer == GLPICK_DIMENSION_FACE ? dimensions : of_wireframe, visit, data))
            return false;
    return true;
}

bool gp_traverse(const gp_query_context *ctx, const gp_traversal *traversal, unsigned dimensions,
                 gp_piece_fn visit, void *data) {
    for (int i = 0; i < ctx->source_count; i++)
        if (!gp_traverse_source(ctx, &ctx->sources[i], traversal, dimensions, visit, data))
            return false;
    return true;
}

/* A clipped corner is known exactly. Only pixels tell what a discard leaves, and where between two
 * corners a clip distance cuts, so there a point counts if its piece owns a pixel beside it. */
static bool host_has_hole_at(const gp_piece_view *piece, const gp_bary_point *point) {
    const gp_instance_view *instance = piece->instance;
    const gp_camera *camera = &instance->ctx->camera;
    const gp_decoded_primitive *facts = &instance->object->decoded->primitives[piece->number];
    unsigned corners = 0;
    for (unsigned i = 0; i < 3; i++)
        corners |= (point->weights[i] > 0 ? 1u : 0u) << i;
    if ((corners & facts->clipped) == corners)
        return true;
    if (!(instance->object->decoded->discards || corners & facts->clipped) ||
        !instance->source->ids)
        return false;
    const gp_vec2 pixel = gp_to_pixel(camera, point->at);
    const double size = piece->dimension == GLPICK_DIMENSION_POINT ? facts->point_size_px : 0;
    const int32_t span = (int32_t)gp_clamp(size / 2, 1, WIDEST_SEARCH_PX);
    const int32_t center_x = (int32_t)gp_clamp(pixel.x, 0, camera->width),
                  center_y = (int32_t)gp_clamp(pixel.y, 0, camera->height);
    for (int32_t y = center_y - span; y <= center_y + span; y++)
        for (int32_t x = center_x - span; x <= center_x + span; x++) {
            const gp_id *id = gp_owner_at(&instance->source->ids->layers[piece->dimension], x, y);
            if (id && id->object - 1 == instance->object->handle.index &&
                id->piece == piece->number)
                return false;
        }
    return true;
}

bool gp_find_hole(const gp_piece_view *piece, const gp_bary_point *point) {
    if (piece->instance->object->decoded)
        return host_has_hole_at(piece, point);
    return piece->dimension == GLPICK_DIMENSION_FACE &&
           gp_piece_has_hole_at(piece->instance->mesh, piece->number, point->weights);
}
