/* The nearest place where two edges cross on screen.
 *
 * The edges within reach are collected and swept from left to right. The nearer edge must show at a
 * crossing, and the farther one beside it, as where it passes behind a silhouette. Most of a dense
 * mesh has none, and would have a thousand edges swept to learn so, so a quicker test comes first.
 */
#include "pick/search.h"

#include <stdlib.h>

/* Edges that are parallel on screen to within this sine do not cross. */
#define LEAST_SINE 1e-6
/* The farther edge must show this near to the crossing. */
#define BESIDE_PX 0.125

/* A sheet may lie this many times the reach behind the face at the cursor. */
#define SHEET_DEPTH 4

typedef struct sheet_search {
    const gp_search *search;
    double reach_px;
    double deepest, clear_to; /* the sheet ends before the first, and nothing lies between them */
    uint64_t boundary;        /* see add_to_sheet */
    uint32_t layers;          /* at the cursor */
} sheet_search;

typedef struct near_edge {
    gp_element element;
    gp_screen_segment segment;
    gp_vec3 ends[2];     /* in raster space, before clipping */
    double left, right;  /* of its part within reach */
    bool tested, hidden; /* whether it is known to show within reach, or not to */
} near_edge;

typedef struct crossing_search {
    const gp_search *search;
    double reach_px;
    GP_ARRAY(near_edge) edges;
    gp_occluder occluder;
    gp_element *best;
} crossing_search;

static uint64_t hash_of(gp_vec3 point) {
    uint64_t bits[3], hash = 0;
    memcpy(bits, &point, sizeof bits);
    for (int i = 0; i < 3; i++) {
        hash = (hash ^ bits[i]) * UINT64_C(0x9E3779B97F4A7C15);
        hash ^= hash >> 32;
    }
    return hash;
}

/* Each side within reach adds a hash of its ends to `boundary`, with a sign for which way its face
 * lies on screen. So an edge with a face on either hand adds nothing. False at anything that is no
 * part of an opaque sheet. */
static bool add_to_sheet(void *data, const gp_piece_view *piece, uint32_t dot) {
    sheet_search *sheet = data;
    const gp_camera *camera = &sheet->search->ctx->camera;
    const gp_vec2 cursor = sheet->search->cursor;
    const gp_vec3 *corners = piece->corners;
    bool within[3];
    for (uint32_t side = 0; side < 3; side++)
        within[side] = !gp_is_out_of_reach(camera, cursor, corners[side],
                                           corners[gp_next_corner(side)], sheet->reach_px);
    if (dot || !(within[0] || within[1] || within[2]) || gp_is_absent(piece) ||
        gp_min(corners[0].z, gp_min(corners[1].z, corners[2].z)) > sheet->clear_to)
        return true;
    if (piece->dimension != GLPICK_DIMENSION_FACE || piece->instance->mesh->has_holes)
        return false;
    uint64_t hashes[3], sum = 0;
    gp_vec2 offsets[3];
    for (int i = 0; i < 3; i++) {
        if (corners[i].z > sheet->deepest || !gp_in_depth(piece->instance->source, corners[i]) ||
            !(gp_camera_w(camera, corners[i].z) > 0))
            return false;
        hashes[i] = hash_of(corners[i]);
        offsets[i] = gp_offset_from_ray(camera, cursor, corners[i]);
    }
    double area = 0, least = HUGE_VAL, most = -HUGE_VAL;
    for (uint32_t side = 0; side < 3; side++) {
        const uint32_t next = gp_next_corner(side);
        const uint64_t a = hashes[side], b = hashes[next];
        const double turn = gp_cross2(offsets[side], offsets[next]);
        sum += within[side] ? a * (b >> 7) - b * (a >> 7) : 0;
        area += turn * gp_camera_w(camera, corners[gp_next_corner(next)].z);
        least = gp_min(least, turn);
        most = gp_max(most, turn);
    }
    sheet->boundary += area > 0 ? sum : 0 - sum;
    sheet->layers += least >= 0 || most <= 0;
    return sheet->layers <= 1;
}

/* Whether one layer of faces covers all that is within reach, with the rest well behind it. The
 * number of layers changes only across a boundary, so it is counted at the cursor alone. */
static bool is_one_sheet(const gp_search *search, double reach_px) {
    const gp_query_context *ctx = search->ctx;
    if (search->through || ctx->source_count > 1 || ctx->sources[GP_SCENE_SOURCE].pixels_only)
        return false;
    const gp_element front = gp_front_face(ctx, search->cursor);
    if (!front.object)
        return false;
    const double depth = front.point.at.z;
    const double step = SHEET_DEPTH * (reach_px + 1) * gp_pixel_size(&ctx->camera, depth);
    sheet_search sheet = {search, reach_px + BESIDE_PX, depth + step,
                          .clear_to = depth + 1.5 * step};
    gp_traversal traversal =
        gp_window_traversal(ctx, search->cursor, (gp_vec2){reach_px + 0.5, reach_px + 0.5}, 0);
    traversal.max_depth = sheet.clear_to;
    return gp_widest_own_tolerance(ctx) < GP_STEEPEST_WIDENING * step &&
           gp_traverse(ctx, &traversal, GP_LINES | GP_FACES, add_to_sheet, &sheet) &&
           sheet.layers == 1 && sheet.boundary == 0;
}

static bool collect(void *data, const gp_piece_view *piece, uint32_t dot) {
    crossing_search *state = data;
    const gp_search *search = state->search;
    if (dot || !gp_is_pickable(piece->instance->object) || gp_is_fragments(piece->instance->object))
        return true;
    for (uint32_t side = 0; side < 3; side++) {
        const gp_vec3 from = piece->corners[side], to = piece->corners[gp_next_corner(side)];
        if (gp_is_out_of_reach(&search->ctx->camera, search->cursor, from, to, state->reach_px))
            continue;
        const gp_piece numbers = gp_piece_numbers(piece);
        near_edge edge = {gp_element_of(piece, GLPICK_DIMENSION_LINE, side), .ends = {from, to}};
        if (!gp_piece_has_edge(&numbers, side) ||
            !gp_measure(search, piece, &edge.element, &edge.segment) ||
            edge.element.distance_px > state->reach_px || gp_is_absent(piece))
            continue;
        const gp_vec2 *pixels = edge.segment.pixels;
        edge.left = gp_max(gp_min(pixels[0].x, pixels[1].x), search->cursor.x - state->reach_px);
        edge.right = gp_max(pixels[0].x, pixels[1].x);
        if (!GP_PUSH(search->allocator, state->edges, edge))
            return false;
    }
    return true;
}

static bool shows_near(crossing_search *state, const near_edge *edge, gp_vec2 pixel,
                       double reach_px) {
    const gp_search *search = state->search;
    gp_instance_view instance;
    gp_element element = edge->element;
    const gp_piece_view piece = gp_view_element(search->ctx, &element, &instance);
    return gp_find_visible_point(&piece, &edge->segment, pixel, reach_px,
                                 search->through ? NULL : &state->occluder, &element);
}

/* An edge behind a surface crosses many, so it is tested once for all of them. */
static bool may_show(crossing_search *state, near_edge *edge) {
    if (!edge->tested)
        edge->hidden = !shows_near(state, edge, state->search->cursor, state->reach_px + BESIDE_PX);
    edge->tested = true;
    return !edge->hidden;
}

static bool is_better(const gp_camera *camera, const gp_element *crossing, const gp_element *best) {
    return gp_nearer_than(camera, crossing, best) &&
           (!best->object || best->snap == GLPICK_SNAP_CROSSING ||
            !gp_distances_tie(camera, crossing, best));
}

/* Gives each edge's point at their crossing. Edges that share an end only meet there. */
static bool find_crossing(const gp_search *search, near_edge *const pair[2], gp_element points[2]) {
    const gp_screen_segment *a = &pair[0]->segment, *b = &pair[1]->segment;
    const gp_vec2 run_a = {a->pixels[1].x - a->pixels[0].x, a->pixels[1].y - a->pixels[0].y},
                  run_b = {b->pixels[1].x - b->pixels[0].x, b->pixels[1].y - b->pixels[0].y},
                  apart = {b->pixels[0].x - a->pixels[0].x, b->pixels[0].y - a->pixels[0].y};
    const double area = gp_cross2(run_a, run_b);
    if (!(fabs(area) > LEAST_SINE * a->length_px * b->length_px))
        return false;
    const double along[2] = {gp_cross2(apart, run_b) / area, gp_cross2(apart, run_a) / area};
    const gp_camera *camera = &search->ctx->camera;
    for (int i = 0; i < 2; i++) {
        const double beyond_px = (fabs(along[i] - 0.5) - 0.5) * pair[i]->segment.length_px;
        if (beyond_px > camera->slack_px || gp_equal(pair[0]->ends[i], pair[1]->ends[0]) ||
            gp_equal(pair[0]->ends[i], pair[1]->ends[1]))
            return false;
    }
    for (int i = 0; i < 2; i++) {
        points[i] = pair[i]->element;
        points[i].point = gp_segment_point(camera, &pair[i]->segment, gp_clamp(along[i], 0, 1));
        points[i].distance_px =
            gp_pixel_distance(gp_to_pixel(camera, points[i].point.at), search->cursor);
        points[i].snap = GLPICK_SNAP_CROSSING;
    }
    return true;
}

static void try_pair(crossing_search *state, near_edge *const pair[2]) {
    const gp_search *search = state->search;
    const gp_query_context *ctx = search->ctx;
    gp_element points[2];
    if (!find_crossing(search, pair, points))
        return;
    const int front = gp_in_front_of(&ctx->camera, &points[1], &points[0]);
    const gp_element *crossing = &points[front];
    if (crossing->distance_px > gp_element_reach(search, crossing) ||
        !is_better(&ctx->camera, crossing, state->best) || !may_show(state, pair[!front]) ||
        !may_show(state, pair[front]) ||
        !gp_element_answers(ctx, &search->conditions, &points[0]) ||
        !gp_element_answers(ctx, &search->conditions, &points[1]))
        return;
    gp_instance_view instance;
    const gp_piece_view piece = gp_view_element(ctx, crossing, &instance);
    if (gp_point_shows(search, &piece, crossing, &state->occluder) &&
        shows_near(state, pair[!front], gp_to_pixel(&ctx->camera, crossing->point.at), BESIDE_PX))
        *state->best = *crossing;
}

static int compare_lefts(const void *a, const void *b) {
    return GP_COMPARE(((const near_edge *)a)->left, ((const near_edge *)b)->left);
}

glpick_status gp_search_crossing(const gp_search *search, gp_element *best) {
    crossing_search state = {
        search, best->object ? best->distance_px : gp_search_reach(search, GLPICK_DIMENSION_LINE),
        .best = best};
    if (is_one_sheet(search, state.reach_px))
        return GLPICK_OK;
    const gp_traversal traversal =
        gp_window_traversal(search->ctx, search->cursor, (gp_vec2){0, 0}, state.reach_px);
    const bool collected =
        gp_traverse(search->ctx, &traversal, GP_LINES | GP_FACES, collect, &state);
    near_edge *edges = state.edges.items;
    const size_t count = collected ? state.edges.count : 0;
    if (count > 1)
        qsort(edges, count, sizeof *edges, compare_lefts);
    for (size_t i = 0; i < count; i++)
        for (size_t j = i + 1; j < count && !edges[i].hidden &&
                               edges[j].left <= edges[i].right + search->ctx->camera.slack_px;
             j++)
            if (!edges[j].hidden)
                try_pair(&state, (near_edge *[]){&edges[i], &edges[j]});
    GP_RELEASE(search->allocator, state.edges);
    return collected ? GLPICK_OK : GP_FAIL_MEMORY(search->error);
}
