/* The nearest visible vertex or edge, by branch and bound.
 *
 * The pieces that the ID pass shows round the cursor are tried first. One of them usually wins, and
 * its distance becomes the bound. With pixels alone, that is the answer. The exact search then
 * traverses the BVHs, nearest first and only as far out as the bound, for elements that own no
 * pixel. */
#include "pick/search.h"

/* After this many hidden elements the search is taken for a hard one: see search_past_occluders. */
enum { MANY_HIDDEN = 32 };

typedef struct nearest_search {
    const gp_search *search;
    glpick_dimension element_dimension;
    gp_traversal traversal;
    gp_element best;
    uint64_t best_key;
    gp_occluder occluder;
    size_t hidden_count;
    double nearest_hidden_px;
} nearest_search;

bool gp_measure(const gp_search *search, const gp_piece_view *piece, gp_element *element,
                gp_screen_segment *segment) {
    const gp_query_context *ctx = search->ctx;
    const gp_source *source = piece->instance->source;
    const bool edge = element->dimension == GLPICK_DIMENSION_LINE;
    if (!(edge ? gp_clip_side(piece, element->corner, source->planes, source->plane_count, segment)
               : gp_in_view(source, element->point.at)))
        return false;
    if (edge)
        element->point =
            gp_segment_point(&ctx->camera, segment, gp_segment_nearest(segment, search->cursor));
    element->distance_px =
        gp_pixel_distance(gp_to_pixel(&ctx->camera, element->point.at), search->cursor);
    return true;
}

static bool skip_hidden(void *data, const gp_affine *to_raster, gp_aabb aabb) {
    const nearest_search *state = data;
    return gp_occluder_hides_aabb(&state->occluder.face, to_raster, aabb);
}

static bool is_visible(nearest_search *state, const gp_piece_view *piece,
                       const gp_screen_segment *segment, uint64_t key, double reach_px,
                       gp_element *element) {
    if (element->dimension == GLPICK_DIMENSION_LINE)
        return gp_find_visible_point(piece, segment, state->search->cursor, reach_px,
                                     &state->occluder, element);
    const gp_target target =
        gp_target_of(piece->instance, element->point.at, GLPICK_ELEMENT_VERTEX, key);
    return !gp_is_in_hole(piece, &element->point) &&
           !gp_is_hidden(state->search->ctx, &target, &state->occluder);
}

static void consider(nearest_search *state, const gp_piece_view *piece, uint64_t key,
                     gp_element element) {
    const gp_search *search = state->search;
    const gp_camera *camera = &search->ctx->camera;
    const double reach_px = gp_min(state->traversal.reach_px, gp_element_reach(search, &element));
    gp_screen_segment segment;
    if (!gp_measure(search, piece, &element, &segment) || element.distance_px > reach_px ||
        !gp_nearer_than(camera, &element, &state->best) || gp_is_absent(piece))
        return;
    /* The same element through an earlier piece is already known to show. */
    const gp_element *best = &state->best;
    const bool known = best->object == element.object && best->instance == element.instance &&
                       state->best_key == key && !element.object->mesh->has_holes &&
                       fabs(best->distance_px - element.distance_px) <= camera->slack_px;
    if (!gp_element_answers(search->ctx, &search->conditions, &element))
        return;
    if (!known && !is_visible(state, piece, &segment, key, reach_px, &element)) {
        state->hidden_count++;
        state->nearest_hidden_px = gp_min(state->nearest_hidden_px, element.distance_px);
        return;
    }
    if (!gp_nearer_than(camera, &element, best))
        return;
    state->best = element;
    state->best_key = key;
    const double depth = element.point.at.z;
    state->traversal.reach_px =
        element.distance_px + 2 * gp_slack(camera, depth) / gp_camera_w(camera, depth) +
        gp_widest_tie_px(camera, search->ctx->max_depth - search->ctx->min_depth) +
        (search->ctx->source_count > 1 ? GP_HOST_TIE_PX : 0);
}

/* A quick way to rule out most elements: their bounds on screen are out of reach. */
static bool is_far(const nearest_search *state, gp_vec2 a, gp_vec2 b, double w) {
    const double reach = state->traversal.reach_px * w;
    return gp_max(gp_max(gp_min(a.x, b.x), gp_min(a.y, b.y)),
                  -gp_min(gp_max(a.x, b.x), gp_max(a.y, b.y))) > reach;
}

static bool consider_piece(void *data, const gp_piece_view *piece, uint32_t dot) {
    nearest_search *state = data;
    const gp_camera *camera = &state->search->ctx->camera;
    const glpick_dimension dimension = state->element_dimension;
    const gp_vec3 *corners = piece->corners;
    gp_vec2 offsets[3];
    for (int corner = 0; corner < 3; corner++)
        offsets[corner] = gp_offset_from_ray(camera, state->search->cursor, corners[corner]);
    for (uint32_t corner = 0; corner < 3 && corner <= piece->dimension; corner++) {
        const uint32_t end = dimension == GLPICK_DIMENSION_LINE ? gp_next_corner(corner) : corner;
        if (is_far(state, offsets[corner], offsets[end],
                   gp_camera_w(camera, gp_max(corners[corner].z, corners[end].z))) ||
            !gp_is_pickable(piece->instance->object))
            continue;
        const gp_piece numbers = gp_piece_numbers(piece);
        if (gp_piece_offers(&numbers, dot, dimension, corner))
            consider(state, piece, gp_piece_key(&numbers, dimension, corner),
                     gp_element_of(piece, dimension, corner));
    }
    return state->hidden_count < MANY_HIDDEN || state->traversal.skip ||
           piece->instance->source->pixels_only;
}

/* The exact search may take all of a dot's piece, since it would come to that piece anyway. */
static bool consider_hint(void *data, const gp_piece_view *piece, uint32_t dot) {
    (void)dot, (void)consider_piece(data, piece, 0);
    return true;
}

/* Where much is hidden, whole AABBs are tried against the last occluder. The reach also grows in
 * steps, so that the hidden elements beyond the answer are never looked at. */
static void search_past_occluders(nearest_search *state, const gp_source *source,
                                  unsigned dimensions) {
    const double least = state->nearest_hidden_px, most = state->traversal.reach_px;
    state->traversal.skip = skip_hidden;
    for (int shift = 12; shift >= 0; shift -= 4) {
        const double reach_px = shift ? gp_min(least + ldexp(most - least, -shift), most) : most;
        state->traversal.reach_px = reach_px;
        gp_traverse_source(state->search->ctx, source, &state->traversal, dimensions,
                           consider_piece, state);
        if (state->best.object && state->best.distance_px <= reach_px)
            return;
    }
}

glpick_status gp_search_nearest(const gp_search *search, glpick_dimension element_dimension,
                                gp_element *nearest) {
    const gp_query_context *ctx = search->ctx;
    const gp_source *scene = &ctx->sources[GP_SCENE_SOURCE];
    const unsigned dimensions = gp_search_dimensions(search, element_dimension) | GP_VERTEX_DOTS;
    const gp_traversal whole = gp_window_traversal(ctx, search->cursor, (gp_vec2){0, 0},
                                                   gp_search_reach(search, element_dimension));
    nearest_search state = {search, element_dimension, whole, .nearest_hidden_px = HUGE_VAL};
    state.traversal.nearest_first = true;
    state.traversal.skip_data = &state;
    for (int i = 0; i < ctx->source_count; i++)
        if (ctx->sources[i].pixels_only)
            gp_traverse_source(ctx, &ctx->sources[i], &whole, dimensions, consider_piece, &state);
    if (!scene->pixels_only && dimensions & ctx->scene->traits.dimensions) {
        GP_TRY(gp_search_ids(search, gp_wireframe_content(search), search->x, search->y,
                             &state.occluder.hints));
        if (state.occluder.hints)
            gp_scan_ids(ctx, scene, state.occluder.hints, search->cursor, &state.traversal.reach_px,
                        dimensions, consider_hint, &state);
        if (!gp_traverse_source(ctx, scene, &state.traversal, dimensions, consider_piece, &state))
            search_past_occluders(&state, scene, dimensions);
    }
    *nearest = state.best;
    return GLPICK_OK;
}
