/* The nearest visible vertex or edge, by branch and bound.
 *
 * The pieces that the ID pass shows round the cursor are tried first. One of them usually wins, and
 * its distance becomes the bound. With pixels alone, that is the answer. The exact search then
 * traverses the BVHs, nearest first and only as far out as the bound, for elements that own no
 * pixel.
 *
 * Where that meets much that is hidden, as among pipes, shadow rays would cost too much. The search
 * then projects the pieces round the cursor once, and goes on in 2D. */
#include "pick/search.h"

#include "geometry/sort.h"

/* The search is a hard one after this many hidden elements, or faces that shadow rays have met. */
enum { MANY_HIDDEN = 32, MUCH_WORK = 192 };
/* A hard search for an edge first goes this far beyond the nearest hidden one, and then this many
 * times as far. Vertices lie too far apart for that to pay. */
#define FIRST_STEP_PX 0.125
#define WIDENING 8
/* An edge is followed a little beyond the reach, before it is given up. */
#define OVERSHOOT_PX 0.26
/* More small pieces than this are not worth projecting: the BVHs can skip most of them. */
enum { MOST_SMALL_PIECES = 1024 };
/* A grid takes as long for this many pieces as a shadow ray does for one. */
enum { PIECES_PER_WORK = 4 };
/* A pick asks about few points, so its grid is coarse. */
#define CELLS_PER_FACE 6

typedef struct nearest_search {
    const gp_search *search;
    glpick_dimension element_dimension;
    gp_traversal traversal;
    gp_element best;
    gp_element nearest; /* of those that have been the best */
    uint64_t best_key;
    gp_occluder occluder;
    size_t hidden_count, most_hidden;
    double nearest_hidden_px;
} nearest_search;

bool gp_measure(const gp_search *search, const gp_piece_view *piece, gp_element *element,
                gp_screen_segment *segment) {
    const gp_query_context *ctx = search->ctx;
    const gp_source *source = piece->instance->source;
    const bool edge = element->dimension == GLPICK_DIMENSION_LINE && !element->snap;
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

bool gp_point_shows(const gp_search *search, const gp_piece_view *piece, const gp_element *element,
                    gp_occluder *occluder) {
    const gp_piece numbers = gp_piece_numbers(piece);
    const gp_target target =
        gp_target_of(piece->instance, element->point.at, element->dimension,
                     gp_piece_key(&numbers, element->dimension, element->corner));
    return !gp_is_in_hole(piece, &element->point) &&
           (search->through || !gp_is_hidden(search->ctx, &target, occluder));
}

static bool is_visible(nearest_search *state, const gp_piece_view *piece,
                       const gp_screen_segment *segment, double reach_px, gp_element *element) {
    const gp_search *search = state->search;
    if (element->dimension == GLPICK_DIMENSION_LINE && !element->snap)
        return gp_find_visible_point(piece, segment, search->cursor, reach_px,
                                     search->through ? NULL : &state->occluder, element);
    return gp_point_shows(search, piece, element, &state->occluder);
}

/* A tie counts only with the nearest so far. Among dense slivers, a chain of ties would otherwise
 * lead ever farther from the cursor. */
static bool is_better(const nearest_search *state, const gp_element *element) {
    const gp_camera *camera = &state->search->ctx->camera;
    const gp_element *nearest = &state->nearest;
    return gp_nearer_than(camera, element, &state->best) &&
           (!nearest->object || element->distance_px < nearest->distance_px ||
            gp_distances_tie(camera, element, nearest));
}

static void consider(nearest_search *state, const gp_piece_view *piece, uint64_t key,
                     gp_element element) {
    const gp_search *search = state->search;
    const gp_camera *camera = &search->ctx->camera;
    const double reach_px = gp_min(state->traversal.reach_px, gp_element_reach(search, &element));
    gp_screen_segment segment;
    if (!gp_measure(search, piece, &element, &segment) || element.distance_px > reach_px ||
        !is_better(state, &element) || gp_is_absent(piece))
        return;
    /* The same element through an earlier piece is already known to show. */
    const gp_element *best = &state->best;
    const bool known = best->object == element.object && best->instance == element.instance &&
                       best->dimension == element.dimension && state->best_key == key &&
                       !element.object->mesh->has_holes &&
                       fabs(best->distance_px - element.distance_px) <= camera->slack_px;
    if (!gp_element_answers(search->ctx, &search->conditions, &element))
        return;
    if (!known && !is_visible(state, piece, &segment, reach_px, &element)) {
        state->hidden_count++;
        state->nearest_hidden_px = gp_min(state->nearest_hidden_px, element.distance_px);
        return;
    }
    if (!is_better(state, &element))
        return;
    state->best = element;
    state->best_key = key;
    if (!state->nearest.object || element.distance_px < state->nearest.distance_px)
        state->nearest = element;
    const double depth = state->nearest.point.at.z;
    state->traversal.reach_px =
        state->nearest.distance_px + 2 * gp_slack(camera, depth) / gp_camera_w(camera, depth) +
        gp_widest_tie_px(camera, search->ctx->max_depth - search->ctx->min_depth) +
        (search->ctx->source_count > 1 ? GP_HOST_TIE_PX : 0);
}

static inline bool is_far(const nearest_search *state, gp_vec3 from, gp_vec3 to) {
    const gp_search *search = state->search;
    return gp_is_out_of_reach(&search->ctx->camera, search->cursor, from, to,
                              state->traversal.reach_px);
}

static void consider_elements(nearest_search *state, const gp_piece_view *piece, uint32_t dot) {
    const glpick_dimension dimension = state->element_dimension;
    for (uint32_t corner = 0; corner < 3 && corner <= piece->dimension; corner++) {
        const uint32_t end = dimension == GLPICK_DIMENSION_LINE ? gp_next_corner(corner) : corner;
        if (is_far(state, piece->corners[corner], piece->corners[end]))
            continue;
        const gp_piece numbers = gp_piece_numbers(piece);
        if (gp_piece_offers(&numbers, dot, dimension, corner))
            consider(state, piece, gp_piece_key(&numbers, dimension, corner),
                     gp_element_of(piece, dimension, corner));
    }
}

/* A face of several pieces is met at its first, whose AABB holds the centre. The piece that the
 * centre is seen on then stands for the face. */
static void consider_center(nearest_search *state, const gp_piece_view *piece) {
    const gp_instance_view *instance = piece->instance;
    const gp_camera *camera = &instance->ctx->camera;
    const gp_primitives *faces = &instance->mesh->primitives[GLPICK_DIMENSION_FACE];
    const uint32_t face = gp_piece_primitive(faces, piece->number);
    const uint32_t first = gp_first_piece(faces, face), end = gp_first_piece(faces, face + 1);
    if (piece->number != first && !instance->source->pixels_only)
        return;
    gp_bary_point center = {.weights = {1.0 / 3, 1.0 / 3, 1.0 / 3}};
    center.at = end - first == 1
                    ? gp_blend(piece->corners, center.weights)
                    : gp_apply(&instance->to_raster, gp_face_center(instance->mesh, face));
    if (is_far(state, center.at, center.at))
        return;
    gp_piece_view under = *piece;
    for (uint32_t i = first; end - first > 1 && i < end; i++) {
        const gp_piece_view other = gp_view_piece(instance, GLPICK_DIMENSION_FACE, i);
        gp_bary_point point;
        if (gp_intersect_triangle(camera, gp_to_pixel(camera, center.at), other.corners, &point)) {
            under = other;
            memcpy(center.weights, point.weights, sizeof center.weights);
        }
    }
    gp_element element = gp_element_of(&under, GLPICK_DIMENSION_FACE, 0);
    element.point = center;
    element.snap = GLPICK_SNAP_CENTER;
    consider(state, &under, face, element);
}

static void consider_snaps(nearest_search *state, const gp_piece_view *piece, uint32_t dot) {
    const uint32_t snaps = state->search->snaps;
    if (snaps & GLPICK_SNAP_VERTEX)
        consider_elements(state, piece, dot);
    if (dot || !piece->dimension || gp_is_fragments(piece->instance->object))
        return;
    for (uint32_t side = 0; snaps & GLPICK_SNAP_MIDPOINT && side < 3; side++) {
        const gp_vec3 at = gp_mix(piece->corners[side], piece->corners[gp_next_corner(side)], 0.5);
        if (is_far(state, at, at))
            continue;
        const gp_piece numbers = gp_piece_numbers(piece);
        gp_element middle = gp_element_at_middle(piece, GLPICK_DIMENSION_LINE, side);
        middle.snap = GLPICK_SNAP_MIDPOINT;
        if (gp_piece_has_edge(&numbers, side))
            consider(state, piece, gp_piece_key(&numbers, GLPICK_DIMENSION_LINE, side), middle);
    }
    if (snaps & GLPICK_SNAP_CENTER && piece->dimension == GLPICK_DIMENSION_FACE)
        consider_center(state, piece);
}

static bool consider_piece(void *data, const gp_piece_view *piece, uint32_t dot) {
    nearest_search *state = data;
    if (gp_is_pickable(piece->instance->object))
        (state->search->snaps ? consider_snaps : consider_elements)(state, piece, dot);
    return state->hidden_count < state->most_hidden && !gp_is_spent(&state->occluder);
}

/* The exact search may take all of a dot's piece, since it would come to that piece anyway. */
static bool consider_hint(void *data, const gp_piece_view *piece, uint32_t dot) {
    (void)dot;
    return consider_piece(data, piece, 0);
}

typedef struct search_2d {
    const gp_allocator *allocator;
    gp_projected_view projection;
    gp_occluder_grid grid;
    GP_ARRAY(float) distances; /* of each piece */
    GP_ARRAY(uint64_t) order;  /* a piece's distance, as the bits of a float, above its place */
} search_2d;

/* No element of the piece is nearer to the cursor than this. */
static float least_distance(const nearest_search *state, const gp_projected_piece *piece) {
    const gp_vec2 cursor = state->search->cursor;
    double least = piece->clipped ? 0 : HUGE_VAL;
    for (uint32_t i = 0; i < 3 && !piece->clipped; i++) {
        const gp_vec2 from = piece->pixels[i], to = piece->pixels[gp_next_corner(i)];
        const gp_vec2 run = {to.x - from.x, to.y - from.y};
        gp_vec2 offset = {cursor.x - from.x, cursor.y - from.y};
        if (state->element_dimension == GLPICK_DIMENSION_LINE) {
            const double along = gp_clamp((offset.x * run.x + offset.y * run.y) /
                                              (run.x * run.x + run.y * run.y + DBL_MIN),
                                          0, 1);
            offset = (gp_vec2){offset.x - along * run.x, offset.y - along * run.y};
        }
        least = gp_min(offset.x * offset.x + offset.y * offset.y, least);
    }
    return (float)gp_max(
        sqrt(least) * (1 - GP_FLOAT_ROUNDING) - state->search->ctx->camera.slack_px, 0);
}

/* Lists the pieces within reach, nearest first. Those that are as near come in drawing order, so
 * that at a hub the first one that shows ends the contest. */
static bool sort_by_distance(const nearest_search *state, unsigned dimensions, search_2d *flat) {
    const gp_projected_piece *pieces = flat->projection.pieces.items;
    const size_t total = flat->projection.pieces.count;
    if (!GP_RESERVE(flat->allocator, flat->order, 2 * total) ||
        !GP_RESERVE(flat->allocator, flat->distances, total))
        return false;
    uint64_t *keys = flat->order.items;
    size_t count = 0;
    for (size_t i = 0; i < total; i++) {
        flat->distances.items[i] = least_distance(state, &pieces[i]);
        if (dimensions >> pieces[i].view.dimension & 1 &&
            flat->distances.items[i] <= state->traversal.reach_px)
            keys[count++] = (uint64_t)pieces[i].view.number << 32 | i;
    }
    gp_sort_keys(keys, keys + count, count, 32);
    for (size_t i = 0; i < count; i++) {
        uint32_t bits;
        memcpy(&bits, &flat->distances.items[(uint32_t)keys[i]], sizeof bits);
        keys[i] = (uint64_t)bits << 32 | (uint32_t)keys[i];
    }
    gp_sort_keys(keys, keys + count, count, 32);
    flat->order.count = count;
    return true;
}

/* Tries the pieces within reach, nearest first. The grid is built once shadow rays have cost about
 * as much as it will. False if the pieces are too many, or there is no memory for them. */
static bool search_projected(nearest_search *state, unsigned dimensions, search_2d *flat) {
    const gp_search *search = state->search;
    const double half = state->traversal.reach_px + OVERSHOOT_PX;
    const gp_projection_plan plan = {
        .bounds = gp_bounds_widened((gp_bounds){search->cursor, search->cursor}, half),
        .round = true,
        .dimensions = dimensions | GP_FACES,
        .most_pieces = SIZE_MAX,
        .most_small_pieces = MOST_SMALL_PIECES,
        .small_px = half / 2};
    if (gp_project(&flat->projection, flat->allocator, search->ctx, &plan) != GP_PROJECTED ||
        !sort_by_distance(state, dimensions, flat))
        return false;
    state->occluder =
        (gp_occluder){.most_work = flat->projection.pieces.count / PIECES_PER_WORK + 1};
    for (size_t i = 0; i < flat->order.count;) {
        const uint32_t place = (uint32_t)flat->order.items[i];
        const gp_projected_piece *piece = &flat->projection.pieces.items[place];
        if (flat->distances.items[place] > state->traversal.reach_px)
            break;
        state->occluder.own_piece = piece;
        if (consider_piece(state, &piece->view, 0))
            i++;
        else if (gp_grid_build(&flat->grid, flat->allocator, search->ctx, &flat->projection,
                               CELLS_PER_FACE))
            state->occluder = (gp_occluder){.grid = &flat->grid};
        else
            return false;
    }
    return true;
}

/* The reach grows in steps, so that most of what lies beyond the answer is never looked at. False
 * if it could not be finished. */
static bool search_in_2d(nearest_search *state, unsigned dimensions) {
    const gp_query_context *ctx = state->search->ctx;
    /* Host draws are known only by their pixels, which the grid does not take. Pieces are sorted by
     * their vertices or edges, which says nothing of the other snap points. */
    if (!state->search->allocator || state->search->snaps > GLPICK_SNAP_VERTEX ||
        ctx->source_count > 1 || !(ctx->traits.dimensions & GP_FACES))
        return false;
    const double most = state->traversal.reach_px;
    search_2d flat = {.allocator = state->search->allocator};
    const double least = gp_min(state->nearest_hidden_px, most);
    double beyond = state->element_dimension == GLPICK_DIMENSION_LINE ? FIRST_STEP_PX : most;
    bool going = true, done = false;
    for (; going && !done; beyond *= WIDENING) {
        const double reach_px = least + 2 * beyond > most ? most : least + beyond;
        state->traversal.reach_px = reach_px;
        going = search_projected(state, dimensions, &flat);
        done = going && (reach_px == most || state->traversal.reach_px < reach_px);
    }
    state->traversal.reach_px = most;
    state->occluder = (gp_occluder){0};
    GP_RELEASE(flat.allocator, flat.distances);
    GP_RELEASE(flat.allocator, flat.order);
    gp_grid_free(&flat.grid, flat.allocator);
    gp_projection_free(&flat.projection, flat.allocator);
    return done;
}

/* Where much is hidden in a dense mesh, whole AABBs are tried against the last occluder. The reach
 * also grows in steps, so that the hidden elements beyond the answer are never looked at. */
static void search_past_occluders(nearest_search *state, const gp_source *source,
                                  unsigned dimensions) {
    const double most = state->traversal.reach_px, least = gp_min(state->nearest_hidden_px, most);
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
                                bool *hard, gp_element *nearest) {
    const gp_query_context *ctx = search->ctx;
    const gp_source *scene = &ctx->sources[GP_SCENE_SOURCE];
    const unsigned dimensions = gp_search_dimensions(search, element_dimension) | GP_VERTEX_DOTS;
    const double reach_px =
        gp_max(gp_search_reach(search, element_dimension),
               search->snaps ? gp_search_reach(search, GLPICK_DIMENSION_LINE) : 0);
    const gp_traversal whole = gp_window_traversal(ctx, search->cursor, (gp_vec2){0, 0}, reach_px);
    nearest_search state = {search, element_dimension, whole, .most_hidden = SIZE_MAX,
                            .nearest_hidden_px = HUGE_VAL};
    state.traversal.nearest_first = true;
    state.traversal.skip_data = &state;
    for (int i = 0; i < ctx->source_count; i++)
        if (ctx->sources[i].pixels_only)
            gp_traverse_source(ctx, &ctx->sources[i], &whole, dimensions, consider_piece, &state);
    if (!scene->pixels_only && dimensions & ctx->scene->traits.dimensions) {
        GP_TRY(gp_search_ids(search, gp_wireframe_content(search), search->x, search->y,
                             &state.occluder.hints));
        state.occluder.most_work = MUCH_WORK;
        state.most_hidden = MANY_HIDDEN;
        state.occluder.work = state.hidden_count = 0;
        const bool easy =
            !*hard &&
            (!state.occluder.hints ||
             gp_scan_ids(ctx, scene, state.occluder.hints, search->cursor,
                         &state.traversal.reach_px, dimensions, consider_hint, &state)) &&
            gp_traverse_source(ctx, scene, &state.traversal, dimensions, consider_piece, &state);
        const bool costly = gp_is_spent(&state.occluder);
        state.most_hidden = SIZE_MAX;
        state.occluder = (gp_occluder){.hints = state.occluder.hints};
        if (!easy && search_in_2d(&state, dimensions & GP_ALL_DIMENSIONS))
            *hard = costly;
        else if (!easy)
            search_past_occluders(&state, scene, dimensions);
    }
    *nearest = state.best;
    return GLPICK_OK;
}
