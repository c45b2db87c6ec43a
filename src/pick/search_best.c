/* Chooses among the nearest vertex, the nearest edge and the front face. */
#include "pick/search.h"

static bool edge_on_screen(const gp_query_context *ctx, const gp_element *edge,
                           gp_screen_segment *segment) {
    const gp_instance_view instance = gp_view_instance(ctx, edge->object, edge->instance);
    gp_vec3 corners[3];
    gp_instance_corners(&instance, edge->piece_dimension, edge->piece, corners);
    return gp_clip_segment(&ctx->camera, gp_corner_point(corners, edge->corner),
                           gp_corner_point(corners, gp_next_corner(edge->corner)), ctx->planes, 1,
                           segment);
}

gp_finalist gp_finalist_of(const gp_query_context *ctx, const gp_element *element) {
    if (!element->object)
        return (gp_finalist){0};
    gp_finalist finalist = {.found = true,
                            .is_primitive = element->dimension == element->piece_dimension,
                            .at = element->point.at,
                            .distance_px = element->distance_px};
    if (element->dimension == GLPICK_DIMENSION_LINE) {
        finalist.has_segment = edge_on_screen(ctx, element, &finalist.segment);
    } else if (element->dimension == GLPICK_DIMENSION_FACE) {
        const gp_instance_view instance = gp_view_instance(ctx, element->object, element->instance);
        finalist.center =
            gp_apply(&instance.to_raster,
                     gp_face_center(instance.mesh, gp_element_piece(element).primitive));
    }
    return finalist;
}

/* The middle half of an edge is its own, however short it is. A point primitive has no other
 * place to be picked from, so it also wins by being nearer. */
static bool vertex_beats_edge(const gp_camera *camera, const gp_finalist *vertex,
                              const gp_finalist *edge) {
    if (!edge->has_segment || (vertex->is_primitive && vertex->distance_px < edge->distance_px))
        return true;
    const double along = gp_segment_nearest(&edge->segment, gp_to_pixel(camera, edge->at));
    return fabs(along - 0.5) >= 0.25 - 1e-9;
}

/* The middle of a face is its own, however small it is. */
static bool beats_face(const gp_camera *camera, const gp_finalist *wire, const gp_finalist *face) {
    if (!face->found || gp_camera_w(camera, face->center.z) <= 0)
        return true;
    const gp_vec2 middle = gp_to_pixel(camera, face->center);
    const gp_screen_segment *segment = &wire->segment;
    const gp_vec3 nearest =
        wire->has_segment
            ? gp_segment_point(camera, segment, gp_segment_nearest(segment, middle)).at
            : wire->at;
    return wire->distance_px <=
           gp_pixel_distance(gp_to_pixel(camera, nearest), middle) / 2 + camera->slack_px;
}

glpick_dimension gp_choose_finalist(const gp_camera *camera, const gp_finalist finalists[3]) {
    const gp_finalist *vertex = &finalists[0], *edge = &finalists[1], *face = &finalists[2];
    if (vertex->found && vertex_beats_edge(camera, vertex, edge) &&
        beats_face(camera, vertex, face))
        return GLPICK_DIMENSION_POINT;
    return edge->found && beats_face(camera, edge, face) ? GLPICK_DIMENSION_LINE
                                                         : GLPICK_DIMENSION_FACE;
}

glpick_status gp_search_best(const gp_search *search, gp_element *best) {
    const gp_query_context *ctx = search->ctx;
    gp_element vertex, edge;
    best->object = vertex.object = edge.object = NULL;
    if (!search->in_viewport)
        return GLPICK_OK;
    if (search->kinds & GLPICK_PICK_POINT)
        GP_TRY(gp_search_nearest(search, GLPICK_DIMENSION_POINT, &vertex));
    if (search->kinds & GLPICK_PICK_LINE)
        GP_TRY(gp_search_nearest(search, GLPICK_DIMENSION_LINE, &edge));
    if (search->primitives && (vertex.object || edge.object)) {
        *best = vertex.object && gp_nearer_than(&ctx->camera, &vertex, &edge) ? vertex : edge;
        return GLPICK_OK;
    }
    if (search->kinds & GLPICK_PICK_FACE)
        GP_TRY(gp_search_face(search, best));
    if (vertex.object || edge.object) {
        const gp_finalist finalists[3] = {gp_finalist_of(ctx, &vertex), gp_finalist_of(ctx, &edge),
                                          gp_finalist_of(ctx, best)};
        const glpick_dimension element_dimension = gp_choose_finalist(&ctx->camera, finalists);
        if (element_dimension != GLPICK_DIMENSION_FACE)
            *best = element_dimension == GLPICK_DIMENSION_POINT ? vertex : edge;
    }
    if (best->object)
        gp_choose_owner(search, best);
    return GLPICK_OK;
}
