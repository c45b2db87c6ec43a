/* The nearest place where two edges cross on screen.
 *
 * The edges within reach are collected and swept from left to right. The nearer edge must show at a
 * crossing, and the farther one beside it, as where it passes behind a silhouette. */
#include "pick/search.h"

#include <stdlib.h>

/* Edges that are parallel on screen to within this sine do not cross. */
#define LEAST_SINE 1e-6
/* The farther edge must show this near to the crossing. */
#define BESIDE_PX 0.125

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
