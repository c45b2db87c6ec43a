/* The nearest visible vertex or edge.
 *
 * What the ID image shows round the cursor is tried first, and usually wins. The tree is then
 * searched only as far out as that, for what pixels cannot show: an element that owns none. */
#include "pick/search.h"

/* After this many hidden elements the search is taken for a hard one: see search_past_occluders. */
enum { MANY_HIDDEN = 32, RECENT_IDS = 8 };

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
    element->point = gp_corner_point(corners, element->corner);
    if (element->dimension == GLPICK_DIMENSION_POINT) {
        if (!gp_in_view(ctx, element->point.at))
            return false;
    } else {
        if (!gp_clip_segment(&ctx->camera, element->point,
                             gp_corner_point(corners, gp_next_corner(element->corner)), ctx->planes,
                             ctx->plane_count, segment))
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
    return !gp_is_in_hole(instance, element->piece_dimension, element->piece, &element->point) &&
           !gp_is_hidden(ctx, &target, &state->occluder);
}

static void consider(searching *state, const gp_instance_view *instance, const gp_vec3 corners[3],
                     uint64_t key, gp_element element) {
    const gp_search *search = state->search;
    const gp_camera *camera = &search->ctx->camera;
    const double reach_px =
        gp_min(state->traversal.reach_px,
               gp_search_reach(search, state->element_dimension, instance->object));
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
    state->traversal.reach_px =
        element.distance_px + 2 * gp_slack(camera, depth) / gp_camera_w(camera, depth);
}

/* A quick way to rule out most elements: their box on screen is out of reach. */
static bool is_far(const searching *state, gp_vec2 a, gp_vec2 b, double w) {
    const double reach = state->traversal.reach_px * w;
    return gp_max(gp_max(gp_min(a.x, b.x), gp_min(a.y, b.y)),
                  -gp_min(gp_max(a.x, b.x), gp_max(a.y, b.y))) > reach;
}

static bool consider_pieces(void *data, const gp_instance_view *instance,
                            glpick_dimension dimension, const uint32_t *pieces, uint32_t count) {
    searching *state = data;
    const gp_camera *camera = &state->search->ctx->camera;
    for (uint32_t i = 0; i < count && gp_is_pickable(instance->object); i++) {
        gp_vec3 corners[3];
        gp_vec2 offsets[3];
        gp_instance_corners(instance, dimension, pieces[i], corners);
        for (int corner = 0; corner < 3; corner++)
            offsets[corner] = gp_offset_from_ray(camera, state->search->cursor, corners[corner]);
        for (uint32_t corner = 0; corner <= dimension; corner++) {
            const uint32_t end =
                state->element_dimension == GLPICK_DIMENSION_LINE ? gp_next_corner(corner) : corner;
            if (is_far(state, offsets[corner], offsets[end],
                       gp_camera_w(camera, gp_max(corners[corner].z, corners[end].z))))
                continue;
            const gp_piece piece = gp_piece_of(&instance->mesh->primitives[dimension], pieces[i]);
            if (gp_piece_has(&piece, state->element_dimension, corner))
                consider(state, instance, corners,
                         gp_piece_key(&piece, state->element_dimension, corner),
                         gp_element_of(instance, state->element_dimension, dimension, pieces[i],
                                       corner));
        }
    }
    return state->hidden_count < MANY_HIDDEN || state->traversal.skip;
}

static glpick_status consider_id(searching *state, const gp_id *id, gp_id recent[RECENT_IDS]) {
    const gp_search *search = state->search;
    gp_id *seen = &recent[id->piece % RECENT_IDS];
    if (!id->object || memcmp(seen, id, sizeof *id) == 0)
        return GLPICK_OK;
    *seen = *id;
    const gp_object *object = gp_id_object(search->ctx->scene, id);
    if (!object)
        return gp_fail_id(id, search->error);
    if (gp_search_dimensions(search, state->element_dimension) >> gp_id_dimension(id) & 1) {
        const gp_instance_view instance = gp_view_instance(search->ctx, object, id->instance);
        consider_pieces(state, &instance, gp_id_dimension(id), &id->piece, 1);
    }
    return GLPICK_OK;
}

/* Reads the image in square rings round the cursor, until they are out of reach. */
static glpick_status consider_buffer(searching *state) {
    const gp_search *search = state->search;
    const gp_id_buffer *buffer;
    GP_TRY(search->ids->buffer_at(search->ids->data, true, search->x, search->y, &buffer));
    gp_id recent[RECENT_IDS] = {{0}};
    const double widest = gp_max(buffer->area.width, buffer->area.height);
    for (int32_t ring = 0; ring <= gp_min(state->traversal.reach_px, widest); ring++)
        for (int32_t y = search->y - ring; y <= search->y + ring; y++) {
            const int32_t stride = y == search->y - ring || y == search->y + ring ? 1 : 2 * ring;
            for (int32_t x = search->x - ring; x <= search->x + ring; x += stride)
                if (gp_rectangle_has(buffer->area, x, y))
                    GP_TRY(consider_id(state, gp_id_at(buffer, x, y), recent));
        }
    return GLPICK_OK;
}

/* Where much is hidden, whole boxes are tried against the last cover, and the reach grows in
 * steps, so that the hidden elements beyond the answer are never looked at. */
static void search_past_occluders(searching *state, unsigned dimensions) {
    const double least = state->nearest_hidden_px, most = state->traversal.reach_px;
    state->traversal.skip = skip_hidden;
    for (int shift = 12; shift >= 0; shift -= 4) {
        const double reach_px = shift ? gp_min(least + ldexp(most - least, -shift), most) : most;
        state->traversal.reach_px = reach_px;
        gp_traverse(state->search->ctx, &state->traversal, dimensions, consider_pieces, state);
        if (state->best.object && state->best.distance_px <= reach_px)
            return;
    }
}

glpick_status gp_search_nearest(const gp_search *search, glpick_dimension element_dimension,
                                gp_element *nearest) {
    const gp_query_context *ctx = search->ctx;
    searching state = {
        .search = search, .element_dimension = element_dimension, .nearest_hidden_px = HUGE_VAL};
    state.traversal = gp_window_traversal(ctx, search->cursor, (gp_vec2){0, 0},
                                          gp_search_reach(search, element_dimension, NULL));
    state.traversal.nearest_first = true;
    state.traversal.skip_data = &state;
    if (search->ids)
        GP_TRY(consider_buffer(&state));
    const unsigned dimensions = gp_search_dimensions(search, element_dimension);
    if (!gp_traverse(ctx, &state.traversal, dimensions, consider_pieces, &state))
        search_past_occluders(&state, dimensions);
    *nearest = state.best;
    return GLPICK_OK;
}
