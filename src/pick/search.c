/* What the searchers share: how far they look, and where their IDs come from. */
#include "pick/search.h"

static double reach(const gp_search *search, glpick_dimension element_dimension,
                    double point_size_px, double line_width_px, bool of_host) {
    const double size_px =
        element_dimension == GLPICK_DIMENSION_POINT ? point_size_px : line_width_px;
    return search->wire_radius_px + size_px / 2 + search->ctx->camera.slack_px +
           (of_host ? GP_HOST_TIE_PX : 0);
}

double gp_element_reach(const gp_search *search, const gp_element *element) {
    const gp_object *object = element->object;
    return reach(search, element->dimension,
                 object->decoded ? object->decoded->primitives[element->piece].point_size_px
                                 : object->style.point_size_px,
                 object->style.line_width_px, object->decoded);
}

double gp_search_reach(const gp_search *search, glpick_dimension element_dimension) {
    const gp_query_context *ctx = search->ctx;
    if (element_dimension == GLPICK_DIMENSION_FACE)
        return search->face_radius_px;
    return reach(search, element_dimension, ctx->traits.point_size_px, ctx->traits.line_width_px,
                 ctx->source_count > 1);
}

unsigned gp_wireframe_content(const gp_search *search) {
    const unsigned has = search->ctx->scene->traits.dimensions;
    const bool points = gp_search_dimensions(search, GLPICK_DIMENSION_POINT) & has;
    if (!points && !(gp_search_dimensions(search, GLPICK_DIMENSION_LINE) & has))
        return 0;
    return GP_FACES | GP_LINES | (points ? GP_POINTS : 0u) |
           (points && !search->primitives ? GP_VERTEX_DOTS : 0u);
}

glpick_status gp_search_ids(const gp_search *search, unsigned content, int32_t x, int32_t y,
                            const gp_id_buffer **buffer) {
    *buffer = search->window ? &search->window->layers[gp_layer_of(content)] : NULL;
    return search->cache
               ? gp_id_cache_at(search->cache, search->pass, content, x, y, buffer, search->error)
               : GLPICK_OK;
}
