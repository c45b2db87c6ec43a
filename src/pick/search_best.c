/* Chooses among the nearest vertex, the nearest edge and the front face, or among snap points. */
#include "pick/search.h"
#include "pick/solid_points.h"

/* An edge keeps its middle half, and a vertex that ties with a quarter point by rounding still
 * wins. */
#define OUTER_QUARTERS (0.25 - 1e-9)

/* An edge on screen, cut by the near plane alone. False for a vertex, and if its ends are unknown.
 */
static bool edge_on_screen(const gp_query_context *ctx, const gp_element *edge,
                           gp_screen_segment *segment) {
    if (!edge->object || edge->dimension != GLPICK_DIMENSION_LINE || gp_is_fragments(edge->object))
        return false;
    gp_instance_view instance;
    const gp_piece_view piece = gp_view_element(ctx, edge, &instance);
    return gp_clip_side(&piece, edge->corner, instance.source->planes, 1, segment);
}

/* The middle half of an edge is its own, however short it is. */
static bool is_mid_edge(const gp_query_context *ctx, const gp_element *edge) {
    gp_screen_segment segment;
    if (!edge_on_screen(ctx, edge, &segment))
        return false;
    const double along = gp_segment_nearest(&segment, gp_to_pixel(&ctx->camera, edge->point.at));
    return fabs(along - 0.5) < OUTER_QUARTERS;
}

/* A point primitive has no other place to be picked from, so it also wins by being nearer. */
static bool vertex_beats_edge(const gp_element *vertex, const gp_element *edge, bool mid_edge) {
    return !mid_edge || (vertex->piece_dimension == GLPICK_DIMENSION_POINT &&
                         vertex->distance_px < edge->distance_px);
}

/* The middle of a face is its own, however small it is. A fragment's face has no known middle. */
static bool beats_face(const gp_query_context *ctx, const gp_element *element,
                       const gp_element *face) {
    const gp_camera *camera = &ctx->camera;
    if (!face->object || gp_is_fragments(face->object))
        return true;
    const gp_instance_view instance = gp_view_instance(ctx, face->object, face->instance);
    const gp_vec3 center = gp_apply(
        &instance.to_raster, gp_face_center(instance.mesh, gp_element_piece(face).primitive));
    if (gp_camera_w(camera, center.z) <= 0)
        return true;
    const gp_vec2 middle = gp_to_pixel(camera, center);
    gp_screen_segment segment;
    const gp_vec3 nearest =
        edge_on_screen(ctx, element, &segment)
            ? gp_segment_point(camera, &segment, gp_segment_nearest(&segment, middle)).at
            : element->point.at;
    return element->distance_px <=
           gp_pixel_distance(gp_to_pixel(camera, nearest), middle) / 2 + camera->slack_px;
}

static glpick_status search_elements(const gp_search *search, gp_element *best) {
    const gp_query_context *ctx = search->ctx;
    gp_element vertex, edge;
    bool hard = false;
    best->object = vertex.object = edge.object = NULL;
    if (gp_search_dimensions(search, GLPICK_DIMENSION_LINE))
        GP_TRY(gp_search_nearest(search, GLPICK_DIMENSION_LINE, &hard, &edge));
    const bool mid_edge = is_mid_edge(ctx, &edge);
    if (gp_search_dimensions(search, GLPICK_DIMENSION_POINT) & (mid_edge ? GP_POINTS : ~0u))
        GP_TRY(gp_search_nearest(search, GLPICK_DIMENSION_POINT, &hard, &vertex));
    if (search->primitives && (vertex.object || edge.object)) {
        *best = vertex.object && gp_nearer_than(&ctx->camera, &vertex, &edge) ? vertex : edge;
        return GLPICK_OK;
    }
    if (gp_search_dimensions(search, GLPICK_DIMENSION_FACE))
        GP_TRY(gp_search_face(search, best));
    if (vertex.object && vertex_beats_edge(&vertex, &edge, mid_edge) &&
        beats_face(ctx, &vertex, best))
        *best = vertex;
    else if (edge.object && beats_face(ctx, &edge, best))
        *best = edge;
    return GLPICK_OK;
}

static glpick_status search_snaps(const gp_search *search, gp_element *best) {
    const uint32_t snaps = search->snaps;
    bool hard = false;
    best->object = NULL;
    if (snaps & (GLPICK_SNAP_VERTEX | GLPICK_SNAP_MIDPOINT | GLPICK_SNAP_CENTER))
        GP_TRY(gp_search_nearest(
            search, snaps & GLPICK_SNAP_VERTEX ? GLPICK_DIMENSION_POINT : GLPICK_DIMENSION_LINE,
            &hard, best));
    if (best->object && !best->snap)
        best->snap = GLPICK_SNAP_VERTEX;
    if (snaps & GLPICK_SNAP_CROSSING)
        GP_TRY(gp_search_crossing(search, best));
    if (best->object || !(snaps & GLPICK_SNAP_EDGE))
        return GLPICK_OK;
    gp_search for_edges = *search;
    for_edges.snaps = 0;
    GP_TRY(gp_search_nearest(&for_edges, GLPICK_DIMENSION_LINE, &hard, best));
    best->snap = GLPICK_SNAP_EDGE;
    return GLPICK_OK;
}

/* A click on a solid cloud's surface finds a point of it, however far apart the points are. */
static glpick_status search_context(const gp_search *search, gp_element *best) {
    const gp_query_context *ctx = search->ctx;
    GP_TRY((search->snaps ? search_snaps : search_elements)(search, best));
    if (!best->object && search->default_radius && !search->snaps &&
        ctx->traits.flags & GLPICK_SOLID_POINTS && search->kinds & GLPICK_PICK_POINT) {
        gp_search wider = *search;
        bool hard = false;
        wider.wire_radius_px = gp_solid_reach_px(ctx, search->cursor);
        wider.primitives = true;
        if (wider.wire_radius_px > search->wire_radius_px)
            GP_TRY(gp_search_nearest(&wider, GLPICK_DIMENSION_POINT, &hard, best));
    }
    if (best->object)
        gp_choose_owner(search, best);
    return GLPICK_OK;
}

/* Overlays are few and small, so they are searched without a pass, whatever the engine. */
static glpick_status search_overlays(const gp_search *search, gp_element *best) {
    gp_query_context ctx = *search->ctx;
    ctx.needed_flags = GLPICK_OVERLAY;
    ctx.source_count = 1;
    ctx.sources[GP_SCENE_SOURCE].ids = NULL;
    ctx.sources[GP_SCENE_SOURCE].pixels_only = false;
    gp_search alone = *search;
    alone.ctx = &ctx;
    alone.window = NULL;
    alone.cache = NULL;
    alone.front = NULL;
    return search_context(&alone, best);
}

glpick_status gp_search_best(const gp_search *search, gp_element *best) {
    best->object = NULL;
    if (!search->in_viewport)
        return GLPICK_OK;
    if (search->ctx->traits.flags & GLPICK_OVERLAY)
        GP_TRY(search_overlays(search, best));
    return best->object ? GLPICK_OK : search_context(search, best);
}
