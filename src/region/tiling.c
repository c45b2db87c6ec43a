/* Cuts a region into tiles, and shares them out.
 *
 * The tiles are an adaptive quadtree over the region's bounds, which is never stored. A tile
 * outside the shape is dropped. One with many small pieces is split, far below a pixel if need be.
 * Long pieces would be in every quarter, so a tile of those stays whole while memory allows. */
#include "region/tile.h"

#include "base/pool.h"

#include <assert.h>

/* A tile with more small pieces than this is split. One over GP_TILE_PX has the lower limit. */
enum { TILE_PIECES = 24576, LARGE_TILE_PIECES = 64 };
/* It is also split for this many pieces of any size, each of which takes some 400 bytes. */
#define MOST_LONG_PIECES (SIZE_MAX > UINT32_MAX ? (size_t)3 << 19 : (size_t)1 << 18)
/* Pieces are small if their mean extent is below this share of the tile's, or of GP_TILE_PX. */
#define SMALL_SHARE 0.25
/* So many pieces that could not fill this share of a tile's width would crowd its grid's cells. */
#define CROWDED_SHARE 0.125
enum { CROWDED_PIECES = 1024 };
/* A smaller tile gets no depth buffer. */
#define DEPTHS_FROM_PX 8.0
/* The tiles that are left after this many splits are shared out among the workers. */
enum { SHARED_DEPTH = 3, MOST_SHARED = 1 << 2 * SHARED_DEPTH };
/* A tile this small is never split, however many pieces it has. */
#define SMALLEST_TILE_PX (1.0 / 64)
/* An element that spans many tiles is found many times, so from this many keys on, the set is
 * sorted along the way to drop repeats. */
#define SORT_FROM ((size_t)1 << 24)

typedef struct tile_task {
    gp_bounds bounds;
    int depth;
} tile_task;

typedef struct shared_state {
    const gp_region_query *query;
    gp_shared_allocator shared; /* its lock guards the next two as well */
    gp_key_set *found;
    size_t sort_at;
    tile_task tasks[MOST_SHARED];
    size_t task_count;
    gp_tile *tiles[GP_MOST_THREADS];
} shared_state;

static bool add_selected(shared_state *state, const gp_tile *tile) {
    const gp_allocator *allocator = &tile->query->ctx->scene->allocator;
    for (size_t i = 0; i < tile->candidates.count; i++) {
        const gp_candidate *candidate = &tile->candidates.items[i];
        const gp_instance_view *instance = &tile->projection.instances.items[candidate->instance];
        if (candidate->selected && !gp_set_push(allocator, state->found,
                                                gp_found_number(tile->query->ctx, instance->object),
                                                instance->number, candidate->key))
            return false;
    }
    if (state->found->keys.count < state->sort_at)
        return true;
    const bool done = gp_set_sort(allocator, state->found);
    state->sort_at = SORT_FROM + 2 * state->found->keys.count;
    return done;
}

static bool report(shared_state *state, const gp_tile *tile) {
    gp_lock_acquire(&state->shared.lock);
    const bool done = add_selected(state, tile);
    gp_lock_release(&state->shared.lock);
    return done;
}

static bool select_in(shared_state *state, gp_tile *tile, tile_task task);

/* Halves both sides, or only the longer if it is more than twice the other. */
static bool select_in_quarters(shared_state *state, gp_tile *tile, tile_task parent) {
    const gp_bounds bounds = parent.bounds;
    const gp_vec2 size = {bounds.max.x - bounds.min.x, bounds.max.y - bounds.min.y};
    const double xs[3] = {
        bounds.min.x, 2 * size.x < size.y ? bounds.max.x : bounds.min.x + size.x / 2, bounds.max.x};
    const double ys[3] = {
        bounds.min.y, 2 * size.y < size.x ? bounds.max.y : bounds.min.y + size.y / 2, bounds.max.y};
    for (int i = 0; i < 4; i++) {
        const tile_task quarter = {{{xs[i % 2], ys[i / 2]}, {xs[i % 2 + 1], ys[i / 2 + 1]}},
                                   parent.depth + 1};
        if (!(quarter.bounds.min.x < quarter.bounds.max.x &&
              quarter.bounds.min.y < quarter.bounds.max.y))
            continue;
        if (quarter.depth == SHARED_DEPTH) {
            assert(state->task_count < MOST_SHARED);
            state->tasks[state->task_count++] = quarter;
        } else if (!select_in(state, tile, quarter)) {
            return false;
        }
    }
    return true;
}

static bool is_wanted(const void *query, const gp_instance_view *instance) {
    return gp_region_wants(query, instance);
}

static bool is_unwanted(void *query, const gp_instance_view *instance) {
    return !gp_region_wants(*(const gp_region_query **)query, instance);
}

static bool is_settled(const gp_region_query *query, gp_bounds bounds) {
    const gp_traversal traversal = gp_bounds_traversal(query->ctx, bounds);
    return query->settled && gp_traverse_instances(query->ctx, &traversal, is_unwanted, &query);
}

static bool is_crowded(const gp_projected_view *projection, double size) {
    const double count = (double)projection->pieces.count;
    return count > (double)CROWDED_PIECES && projection->extents > 0 &&
           projection->extents / sqrt(count) < CROWDED_SHARE * size;
}

static bool select_in(shared_state *state, gp_tile *tile, tile_task task) {
    const gp_region_query *query = tile->query;
    const gp_query_context *ctx = query->ctx;
    const gp_overlap overlap = gp_shape_overlap(query->shape, task.bounds);
    if (overlap == GP_OUTSIDE || is_settled(query, task.bounds))
        return true;
    const double size = gp_bounds_extent(task.bounds);
    const bool large = size > GP_TILE_PX, splits = size > SMALLEST_TILE_PX;
    tile->bounds = task.bounds;
    tile->inside = overlap == GP_INSIDE;
    /* The depth buffer knows no tolerance. */
    tile->has_depths = !large && size >= DEPTHS_FROM_PX && !query->through &&
                       query->rule != GLPICK_CENTER && query->kind != GLPICK_ELEMENT_VERTEX &&
                       ctx->traits.surface_tolerance == 0;
    const gp_projection_plan plan = {
        .bounds = gp_bounds_widened(task.bounds, tile->has_depths),
        .dimensions =
            GP_ALL_DIMENSIONS & ~0u << (query->kind <= GLPICK_ELEMENT_FACE ? query->kind : 0),
        .with_hidden = query->through,
        .with_centers = query->rule == GLPICK_CENTER,
        .most_pieces = large ? MOST_LONG_PIECES : SIZE_MAX,
        .most_small_pieces = large    ? LARGE_TILE_PIECES
                             : splits ? TILE_PIECES
                                      : SIZE_MAX,
        .small_px = SMALL_SHARE * gp_min(size, GP_TILE_PX),
        .wanted = query->settled ? is_wanted : NULL,
        .data = query};
    const gp_projection_result result = gp_project(&tile->projection, tile->allocator, ctx, &plan);
    if (result == GP_NO_MEMORY)
        return false;
    if (result == GP_TOO_MANY_PIECES ||
        (splits && !query->through && is_crowded(&tile->projection, size)))
        return select_in_quarters(state, tile, task);
    return !tile->projection.pieces.count || (gp_tile_decide(tile) && report(state, tile));
}

static bool select_as_worker(shared_state *state, unsigned worker, tile_task task) {
    const gp_allocator *allocator = &state->shared.allocator;
    if (!state->tiles[worker])
        state->tiles[worker] = gp_allocate_zeroed(allocator, 1, sizeof(gp_tile));
    gp_tile *tile = state->tiles[worker];
    if (!tile)
        return false;
    tile->query = state->query;
    tile->allocator = allocator;
    return select_in(state, tile, task);
}

static bool run_task(void *data, size_t task, unsigned worker) {
    shared_state *state = data;
    return select_as_worker(state, worker, state->tasks[task]);
}

bool gp_select_elements(const gp_region_query *query, gp_key_set *found) {
    assert(!found->keys.count);
    const glpick_scene *scene = query->ctx->scene;
    const gp_bounds bounds = query->shape->bounds;
    if (bounds.min.x >= bounds.max.x)
        return true;
    shared_state state = {.query = query, .found = found, .sort_at = SORT_FROM};
    gp_pool pool;
    const gp_allocator for_tiles = gp_pool_start(&pool, scene->allocator);
    gp_share_allocator(&state.shared, &for_tiles);
    /* The user's filter is called on the calling thread alone. */
    const bool alone = query->conditions.filter;
    bool done = select_as_worker(&state, 0, (tile_task){bounds, 0});
    done =
        done && gp_run_tasks(gp_worker_count(alone ? 1 : scene->max_threads, state.task_count / 4),
                             state.task_count, run_task, &state);
    gp_pool_free_all(&pool);
    return done && gp_set_sort(&scene->allocator, found);
}
