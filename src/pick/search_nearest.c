/* The nearest visible vertex or edge, by branch and bound.
 *
 * The pieces that the ID pass shows round the cursor are tried first. One of them usually wins, and
 * its distance becomes the bound. With pixels alone, that is the answer. The exact search then
 * traverses the BVHs, nearest first and only as far out as the bound, for elements that own no
 * pixel. */
#include "pick/search.h"

/* After this many hidden elements the search is taken for a hard one: see search_past_occluders. */
enum { MANY_HIDDEN = 32 };

typedef struct searching {
    const gp_search *search;
    glpick_dimension element_dimension;
    gp_traversal traversal;
    gp_element best;
    uint64_t best_key;
    gp_occluder occluder;
    size_t hidden_count;
    double nearest_hidden_px;
} searching;

bool gp_measure(const gp_search *search, const gp_vec3 corners[3], gp_element *element,
                gp_screen_segment *segment) {
    const gp_query_context *ctx = search->ctx;
    const gp_source *source = gp_source_of(ctx, element->object);
    element->point = gp_corner_point(corners, element->corner);
    if (element->dimension == GLPICK_DIMENSION_POINT) {
        if (!gp_in_view(source, element->point.at))
            return false;
    } else {
        if (!gp_clip_segment(&ctx->camera, element->point,
                             gp_corner_point(corners, gp_next_corner(element->corner)),
                             source->planes, source->plane_count, segment))
            return false;
        element->point =
            gp_segment_point(&ctx->camera, segment, gp_segment_nearest(segment, search->cursor));
    }
    element->distance_px =
        gp_pixel_distance(gp_to_pixel(&ctx->camera, element->point.at), search->cursor);
    return true;
}

static bool skip_hidden(void *data, const gp_affine *to_raster, gp_aabb aabb) {
    const searching *state = data;
    return gp_occluder_hides_aabb(state->search->ctx, &state->occluder, to_raster, aabb);
}

static bool is_visible(searching *state, const gp_instance_view *instance, const gp_vec3 corners[3],
                       const gp_screen_segment *segment, uint64_t key, double reach_px,
                       gp_element *element) {
    const gp_query_context *ctx = state->search->ctx;
    if (state->element_dimension == GLPICK_DIMENSION_LINE)
        return gp_find_visible_point(ctx, instance, corners, segment, state->search->cursor,
                                     reach_px, &state->occluder, element);
    const gp_target target = gp_target_of(ctx, element, key);
    return !gp_is_in_hole(ctx, instance, element->piece_dimension, element->piece,
                          &element->point) &&
           !gp_is_hidden(ctx, &target, &state->occluder);
}

static void consider(searching *state, const gp_instance_view *instance, const gp_vec3 corners[3],
                     uint64_t key, gp_element element) {
    const gp_search *search = state->search;
    const gp_camera *camera = &search->ctx->camera;
    const double reach_px = gp_min(state->traversal.reach_px, gp_element_reach(search, &element));
    gp_screen_segment segment;
    if (!gp_measure(search, corners, &element, &segment) || element.distance_px > reach_px ||
        !gp_nearer_than(camera, &element, &state->best))
        return;
    if (element.piece_dimension == GLPICK_DIMENSION_FACE &&
        gp_face_is_absent(search->ctx, instance, element.piece, corners))
        return;
    /* The same element through an earlier piece is already known to show. */
    const gp_element *best = &state->best;
    const bool known = best->object == instance->object && best->instance == instance->number &&
                       state->best_key == key && !instance->mesh->has_holes &&
                       fabs(best->distance_px - element.distance_px) <= camera->slack_px;
    if (!gp_element_answers(search->ctx, &search->conditions, &element))
        return;
    if (!known && !is_visible(state, instance, corners, &segment, key, reach_px, &element)) {
        state->hidden_count++;
        state->nearest_hidden_px = gp_min(state->nearest_hidden_px, element.distance_px);
        return;
    }
    if (!gp_nearer_than(camera, &element, best))
        return;
    state->best = element;
    state->best_key = key;
    const double depth = element.point.at.z;
    state->traversal.reach_px = element.distance_px +
                                2 * gp_slack(camera, depth) / gp_camera_w(camera, depth) +
                                (search->ctx->source_count > 1 ? GP_HOST_TIE_PX : 0);
}

/* A quick way to rule out most elements: their bounds on screen are out of reach. */
static bool is_far(const searching *state, gp_vec2 a, gp_vec2 b, double w) {
    const double reach = state->traversal.reach_px * w;
    return gp_max(gp_max(gp_min(a.x, b.x), gp_min(a.y, b.y)),
                  -gp_min(gp_max(a.x, b.x), gp_max(a.y, b.y))) > reach;
}

/* `wanted` has a bit for each corner whose element may answer. */
static inline void consider_piece(searching *state, const gp_instance_view *instance,
                                  glpick_dimension dimension, uint32_t number, unsigned wanted) {
    const gp_camera *camera = &state->search->ctx->camera;
    const glpick_dimension element_dimension = state->element_dimension;
    gp_vec3 corners[3];
    gp_vec2 offsets[3];
    gp_instance_corners(instance, dimension, number, corners);
    for (int corner = 0; corner < 3; corner++)
        offsets[corner] = gp_offset_from_ray(camera, state->search->cursor, corners[corner]);
    for (uint32_t corner = 0; corner <= dimension; corner++) {
        const uint32_t end =
            element_dimension == GLPICK_DIMENSION_LINE ? gp_next_corner(corner) : corner;
        if (is_far(state, offsets[corner], offsets[end],
                   gp_camera_w(camera, gp_max(corners[corner].z, corners[end].z))) ||
            !(wanted >> corner & 1))
            continue;
        const gp_piece piece = gp_piece_of(&instance->mesh->primitives[dimension], number);
        if (gp_piece_has(&piece, element_dimension, corner))
            consider(state, instance, corners, gp_piece_key(&piece, element_dimension, corner),
                     gp_element_of(instance, element_dimension, dimension, number, corner));
    }
}

static bool consider_leaf(void *data, const gp_instance_view *instance, glpick_dimension dimension,
                          const uint32_t *pieces, uint32_t count) {
    searching *state = data;
    for (uint32_t i = 0; i < count && gp_is_pickable(instance->object); i++)
        consider_piece(state, instance, dimension, pieces[i], GP_ALL_CORNERS);
    return state->hidden_count < MANY_HIDDEN || state->traversal.skip;
}

/* The exact search may take all of a dot's piece, since it would come to that piece anyway. */
static bool consider_id(void *data, const gp_instance_view *instance, const gp_id *id) {
    searching *state = data;
    if (gp_is_pickable(instance->object))
        consider_piece(state, instance, gp_id_dimension(id), id->piece,
                       instance->source->pixels_only ? gp_id_corners(id, state->element_dimension)
                                                     : GP_ALL_CORNERS);
    return true;
}

/* Where much is hidden, whole AABBs are tried against the last occluder. The reach also grows in
 * steps, so that the hidden elements beyond the answer are never looked at. */
static void search_past_occluders(searching *state, const gp_source *source, unsigned dimensions) {
    const double least = state->nearest_hidden_px, most = state->traversal.reach_px;
    state->traversal.skip = skip_hidden;
    for (int shift = 12; shift >= 0; shift -= 4) {
        const double reach_px = shift ? gp_min(least + ldexp(most - least, -shift), most) : most;
        state->traversal.reach_px = reach_px;
        gp_traverse_bvhs(state->search->ctx, source, &state->traversal, dimensions, consider_leaf,
                         state);
        if (state->best.object && state->best.distance_px <= reach_px)
            return;
    }
}

static glpick_status search_exactly(searching *state, const gp_source *source,
                                    unsigned dimensions) {
    const gp_search *search = state->search;
    const gp_id_buffer *ids;
    GP_TRY(gp_search_ids(search, gp_wireframe_content(search), search->x, search->y, &ids));
    state->occluder.hints = ids;
    if (ids)
        gp_scan_ids(search->ctx, source, ids, search->cursor, &state->traversal.reach_px,
                    dimensions, consider_id, state);
    if (!gp_traverse_bvhs(search->ctx, source, &state->traversal, dimensions, consider_leaf, state))
        search_past_occluders(state, source, dimensions);
    return GLPICK_OK;
}

glpick_status gp_search_nearest(const gp_search *search, glpick_dimension element_dimension,
                                gp_element *nearest) {
    const gp_query_context *ctx = search->ctx;
    const double reach_px = gp_search_reach(search, element_dimension);
    searching state = {
        .search = search, .element_dimension = element_dimension, .nearest_hidden_px = HUGE_VAL};
    state.traversal = gp_window_traversal(ctx, search->cursor, (gp_vec2){0, 0}, reach_px);
    state.traversal.nearest_first = true;
    state.traversal.skip_data = &state;
    /* The exact source comes last, so that it starts with the tightest bound. */
    for (int i = ctx->source_count; i-- > 0;) {
        const gp_source *source = &ctx->sources[i];
        const unsigned dimensions =
            gp_search_dimensions(search, element_dimension) & source->scene->traits.dimensions;
        if (source->pixels_only)
            gp_scan_layers(ctx, source, search->cursor, reach_px, dimensions, consider_id, &state);
        else if (dimensions)
            GP_TRY(search_exactly(&state, source, dimensions));
    }
    *nearest = state.best;
    return GLPICK_OK;
}
