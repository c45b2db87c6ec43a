/* The nearest visible vertex or edge.
 *
 * What the ID image shows round the cursor is tried first, and usually wins. The tree is then
 * searched only as far out as that, for what pixels cannot show: an element that owns none. */
#include "pick/search.h"

/* After this many hidden elements the search is taken for a hard one: see search_crowd. */
enum { CROWD = 32, RECENT_IDS = 8 };

typedef struct searching {
    const gp_search *search;
    glpick_dimension rank;
    gp_probe probe;
    gp_element best;
    uint64_t best_key;
    gp_cover cover;
    size_t hidden_count;
    double nearest_hidden_px;
} searching;

bool gp_measure(const gp_search *search, const gp_vec3 corners[3], gp_element *element,
                gp_screen_segment *segment) {
    const gp_sight *sight = search->sight;
    element->spot = gp_corner_spot(corners, element->corner);
    if (element->rank == GLPICK_DIMENSION_POINT) {
        if (!gp_in_view(sight, element->spot.at))
            return false;
    } else {
        if (!gp_clip_segment(&sight->camera, element->spot,
                             gp_corner_spot(corners, gp_next_corner(element->corner)),
                             sight->planes, sight->plane_count, segment))
            return false;
        element->spot =
            gp_segment_spot(&sight->camera, segment, gp_segment_nearest(segment, search->cursor));
    }
    element->distance_px =
        gp_pixel_distance(gp_to_pixel(&sight->camera, element->spot.at), search->cursor);
    return true;
}

static bool skip_hidden(void *context, const gp_affine *to_sight, gp_aabb box) {
    const searching *state = context;
    return gp_cover_hides_box(state->search->sight, &state->cover, to_sight, box);
}

static bool is_visible(searching *state, const gp_site *site, const gp_vec3 corners[3],
                       const gp_screen_segment *segment, uint64_t key, double reach_px,
                       gp_element *element) {
    const gp_sight *sight = state->search->sight;
    if (state->rank == GLPICK_DIMENSION_LINE)
        return gp_find_visible_spot(sight, site, corners, segment, state->search->cursor, reach_px,
                                    &state->cover, element);
    const gp_target target = gp_target_of(sight, element, key);
    return !gp_spot_is_cut(site, element->dimension, element->piece, &element->spot) &&
           !gp_is_hidden(sight, &target, &state->cover);
}

static void consider(searching *state, const gp_site *site, const gp_vec3 corners[3], uint64_t key,
                     gp_element element) {
    const gp_search *search = state->search;
    const gp_camera *camera = &search->sight->camera;
    const double reach_px =
        gp_min(state->probe.reach_px, gp_search_reach(search, state->rank, site->object));
    gp_screen_segment segment;
    if (!gp_measure(search, corners, &element, &segment) || element.distance_px > reach_px ||
        !gp_nearer_than(camera, &element, &state->best))
        return;
    if (element.dimension == GLPICK_DIMENSION_FACE &&
        gp_face_is_absent(search->sight, site, element.piece, corners))
        return;
    /* The same element through an earlier piece is already known to show. */
    const gp_element *best = &state->best;
    const bool known = best->object == site->object && best->instance == site->instance &&
                       state->best_key == key && !site->mesh->has_holes &&
                       fabs(best->distance_px - element.distance_px) <= camera->slack_px;
    if (!gp_element_answers(search->sight, &search->conditions, &element))
        return;
    if (!known && !is_visible(state, site, corners, &segment, key, reach_px, &element)) {
        state->hidden_count++;
        state->nearest_hidden_px = gp_min(state->nearest_hidden_px, element.distance_px);
        return;
    }
    if (!gp_nearer_than(camera, &element, best))
        return;
    state->best = element;
    state->best_key = key;
    const double depth = element.spot.at.z;
    state->probe.reach_px =
        element.distance_px + 2 * gp_slack(camera, depth) / gp_camera_w(camera, depth);
}

/* A quick way to rule out most elements: their box on screen is out of reach. */
static bool is_far(const searching *state, gp_vec2 a, gp_vec2 b, double w) {
    const double reach = state->probe.reach_px * w;
    return gp_max(gp_max(gp_min(a.x, b.x), gp_min(a.y, b.y)),
                  -gp_min(gp_max(a.x, b.x), gp_max(a.y, b.y))) > reach;
}

static bool consider_pieces(void *context, const gp_site *site, glpick_dimension dimension,
                            const uint32_t *pieces, uint32_t count) {
    searching *state = context;
    const gp_camera *camera = &state->search->sight->camera;
    for (uint32_t i = 0; i < count && gp_is_pickable(site->object); i++) {
        gp_vec3 corners[3];
        gp_vec2 offsets[3];
        gp_site_corners(site, dimension, pieces[i], corners);
        for (int corner = 0; corner < 3; corner++)
            offsets[corner] = gp_off_sight(camera, state->search->cursor, corners[corner]);
        for (uint32_t corner = 0; corner <= dimension; corner++) {
            const uint32_t end =
                state->rank == GLPICK_DIMENSION_LINE ? gp_next_corner(corner) : corner;
            if (is_far(state, offsets[corner], offsets[end],
                       gp_camera_w(camera, gp_max(corners[corner].z, corners[end].z))))
                continue;
            const gp_piece piece = gp_part_piece(&site->mesh->parts[dimension], pieces[i]);
            if (gp_piece_has(&piece, state->rank, corner))
                consider(state, site, corners, gp_piece_key(&piece, state->rank, corner),
                         gp_element_of(site, state->rank, dimension, pieces[i], corner));
        }
    }
    return state->hidden_count < CROWD || state->probe.skip;
}

static glpick_status consider_id(searching *state, const gp_id *id, gp_id recent[RECENT_IDS]) {
    const gp_search *search = state->search;
    gp_id *seen = &recent[id->piece % RECENT_IDS];
    if (!id->object || memcmp(seen, id, sizeof *id) == 0)
        return GLPICK_OK;
    *seen = *id;
    const gp_object *object = gp_id_object(search->sight->scene, id);
    if (!object)
        return gp_fail_id(id, search->error);
    if (gp_search_dimensions(search, state->rank) >> gp_id_dimension(id) & 1) {
        const gp_site site = gp_site_of(search->sight, object, id->instance);
        consider_pieces(state, &site, gp_id_dimension(id), &id->piece, 1);
    }
    return GLPICK_OK;
}

/* Reads the image in square rings round the cursor, until they are out of reach. */
static glpick_status consider_image(searching *state) {
    const gp_search *search = state->search;
    const gp_id_image *image;
    GP_TRY(search->ids->image_at(search->ids->context, true, search->x, search->y, &image));
    gp_id recent[RECENT_IDS] = {{0}};
    const double widest = gp_max(image->area.width, image->area.height);
    for (int32_t ring = 0; ring <= gp_min(state->probe.reach_px, widest); ring++)
        for (int32_t y = search->y - ring; y <= search->y + ring; y++) {
            const int32_t stride = y == search->y - ring || y == search->y + ring ? 1 : 2 * ring;
            for (int32_t x = search->x - ring; x <= search->x + ring; x += stride)
                if (gp_rectangle_has(image->area, x, y))
                    GP_TRY(consider_id(state, gp_id_at(image, x, y), recent));
        }
    return GLPICK_OK;
}

/* Where much is hidden, whole boxes are tried against the last cover, and the reach grows in
 * steps, so that the hidden elements beyond the answer are never looked at. */
static void search_crowd(searching *state, unsigned dimensions) {
    const double least = state->nearest_hidden_px, most = state->probe.reach_px;
    state->probe.skip = skip_hidden;
    for (int shift = 12; shift >= 0; shift -= 4) {
        const double reach_px = shift ? gp_min(least + ldexp(most - least, -shift), most) : most;
        state->probe.reach_px = reach_px;
        gp_walk(state->search->sight, &state->probe, dimensions, consider_pieces, state);
        if (state->best.object && state->best.distance_px <= reach_px)
            return;
    }
}

glpick_status gp_search_nearest(const gp_search *search, glpick_dimension rank,
                                gp_element *nearest) {
    const gp_sight *sight = search->sight;
    searching state = {.search = search, .rank = rank, .nearest_hidden_px = HUGE_VAL};
    state.probe = gp_window_probe(sight, search->cursor, (gp_vec2){0, 0},
                                  gp_search_reach(search, rank, NULL));
    state.probe.nearest_first = true;
    state.probe.skip_context = &state;
    if (search->ids)
        GP_TRY(consider_image(&state));
    const unsigned dimensions = gp_search_dimensions(search, rank);
    if (!gp_walk(sight, &state.probe, dimensions, consider_pieces, &state))
        search_crowd(&state, dimensions);
    *nearest = state.best;
    return GLPICK_OK;
}
