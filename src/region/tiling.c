/* Cuts a region into tiles, and gathers each tile's pieces from the BVHs.
 *
 * The tiles are an adaptive quadtree over the region's bounds, which is never stored. A tile
 * outside the shape is dropped. Gathering stops when a tile passes its budget of pieces, and the
 * tile is split, far below a pixel if need be. If most of its pieces are so large that splitting
 * would not separate them, its budget is raised instead. */
#include "region/tile.h"

#include "base/pool.h"

#include <assert.h>

/* A tile with more pieces than this is split. One over GP_TILE_PX has the lower limit. */
enum { TILE_PIECES = 24576, LARGE_TILE_PIECES = 64 };
/* A smaller tile gets no border, and without one its depth buffer rules nothing out. */
#define BORDER_FROM_PX 8.0
/* The tiles that are left after this many splits are shared out among the workers. */
enum { SHARED_DEPTH = 3, MOST_SHARED = 1 << 2 * SHARED_DEPTH };
/* A tile this small is never split, however many pieces it has. */
#define SMALLEST_TILE_PX (1.0 / 64)
/* An element that spans many tiles is found many times, so from this many keys on, the set is
 * sorted along the way to drop repeats. */
#define SORT_FROM ((size_t)1 << 24)

typedef struct tile_worker tile_worker;

/* A tile to select in, and how many pieces it may hold. */
typedef struct tile_task {
    gp_bounds bounds;
    size_t max_pieces;
    int depth;
} tile_task;

typedef struct shared_state {
    const gp_region_query *query;
    gp_shared_allocator shared; /* its lock guards the next two as well */
    gp_key_set *found;
    size_t sort_at;
    tile_task tasks[MOST_SHARED];
    size_t task_count;
    tile_worker *workers[GP_MOST_THREADS];
} shared_state;

struct tile_worker {
    gp_tile tile;
    shared_state *state;
    gp_traversal traversal;
    gp_bounds reach; /* the tile and its border */
    size_t budget;
    bool out_of_memory;
};

/* Sets the bounds of what is left in view of a piece that a plane cuts. False if nothing is. */
static bool bound_clipped(const gp_query_context *ctx, gp_tile_piece *piece) {
    gp_clipped_polygon polygon;
    gp_clip_to_view(&piece->view, &polygon);
    for (int i = 0; i < polygon.count; i++) {
        const gp_vec2 pixel = gp_to_pixel(&ctx->camera, polygon.corners[i].at);
        piece->bounds = i ? gp_bounds_of(piece->bounds.min, piece->bounds.max, pixel)
                          : (gp_bounds){pixel, pixel};
    }
    return polygon.count > 0;
}

/* Behind a solid face that covers the whole tile, nothing more need be gathered. */
static void note_occluder(tile_worker *work, const gp_tile_piece *face) {
    const gp_bounds reach = work->reach;
    if (work->tile.query->through || face->bounds.min.x > reach.min.x ||
        face->bounds.min.y > reach.min.y || face->bounds.max.x < reach.max.x ||
        face->bounds.max.y < reach.max.y)
        return;

    work->traversal.max_depth =
        gp_min(work->traversal.max_depth, gp_occluder_depth(&face->view, reach.min, reach.max));
}

/* Projects a piece, and returns whether the tile needs it. */
static bool place_piece(tile_worker *work, const gp_instance_view *instance, gp_tile_piece *piece) {
    const gp_query_context *ctx = work->tile.query->ctx;
    const gp_vec3 *corners = piece->view.corners;

    piece->min_depth = gp_min(corners[0].z, gp_min(corners[1].z, corners[2].z));
    piece->clipped = piece->behind = false;
    for (int i = 0; i < 3; i++) {
        piece->pixels[i] = gp_to_pixel(&ctx->camera, corners[i]);
        piece->clipped |= !gp_in_depth(instance->source, corners[i]);
        piece->candidates[i] = GLPICK_NONE;
    }
    piece->bounds = gp_bounds_of(piece->pixels[0], piece->pixels[1], piece->pixels[2]);
    piece->overlaps = (!piece->clipped || bound_clipped(ctx, piece)) &&
                      gp_bounds_overlap(piece->bounds, work->reach, 0);
    if (piece->view.dimension != GLPICK_DIMENSION_FACE)
        return piece->overlaps;
    if ((!piece->overlaps && instance->mesh->primitives[GLPICK_DIMENSION_FACE].size == 3) ||
        gp_is_absent(&piece->view))
        return false;
    note_occluder(work, piece);
    return true;
}

static bool gather(void *data, const gp_instance_view *instance, glpick_dimension dimension,
                   const uint32_t *pieces, uint32_t count) {
    tile_worker *work = data;
    gp_tile *tile = &work->tile;
    const gp_instance_view *instances = tile->instances.items;
    const size_t last = tile->instances.count - 1;
    const bool known = tile->instances.count && instances[last].object == instance->object &&
                       instances[last].number == instance->number;
    work->out_of_memory = (!known && !GP_PUSH(tile->allocator, tile->instances, *instance)) ||
                          !GP_RESERVE(tile->allocator, tile->pieces, tile->pieces.count + count);
    for (uint32_t i = 0; i < count && !work->out_of_memory; i++) {
        gp_tile_piece *piece = &tile->pieces.items[tile->pieces.count];
        piece->instance = (uint32_t)tile->instances.count - 1;
        piece->view = gp_view_piece(instance, dimension, pieces[i]);
        tile->pieces.count += place_piece(work, instance, piece);
    }
    return !work->out_of_memory && tile->pieces.count <= work->budget;
}

static bool add_selected(shared_state *state, const gp_tile *tile) {
    const gp_allocator *allocator = &tile->query->ctx->scene->allocator;
    const glpick_element_kind kind = tile->query->kind;
    for (size_t i = 0; i < tile->pieces.count; i++) {
        const gp_tile_piece *piece = &tile->pieces.items[i];
        const gp_instance_view *instance = piece->view.instance;
        const gp_primitives *list = &instance->mesh->primitives[piece->view.dimension];
        for (int corner = 0; corner < 3; corner++) {
            if (piece->candidates[corner] == GLPICK_NONE)
                continue;
            gp_candidate *candidate = &tile->candidates.items[piece->candidates[corner]];
            const uint64_t key =
                kind <= GLPICK_ELEMENT_FACE ? candidate->key
                : kind == GLPICK_ELEMENT_GROUP
                    ? gp_primitive_tag(list, gp_piece_primitive(list, piece->view.number))
                    : 0;
            if (candidate->selected &&
                !gp_set_push(allocator, state->found,
                             gp_found_number(tile->query->ctx, instance->object), instance->number,
                             key))
                return false;
            candidate->selected &= kind == GLPICK_ELEMENT_GROUP;
        }
    }
    if (state->found->keys.count < state->sort_at)
        return true;
    const bool done = gp_set_sort(allocator, state->found);
    state->sort_at = SORT_FROM + 2 * state->found->keys.count;
    return done;
}

static bool report(tile_worker *work) {
    gp_lock_acquire(&work->state->shared.lock);
    const bool done = add_selected(work->state, &work->tile);
    gp_lock_release(&work->state->shared.lock);
    return done;
}

static bool select_in(tile_worker *work, tile_task task);

/* Halves both sides, or only the longer if it is more than twice the other. */
static bool select_in_quarters(tile_worker *work, tile_task parent) {
    const gp_bounds bounds = parent.bounds;
    const gp_vec2 size = {bounds.max.x - bounds.min.x, bounds.max.y - bounds.min.y};
    const double xs[3] = {
        bounds.min.x, 2 * size.x < size.y ? bounds.max.x : bounds.min.x + size.x / 2, bounds.max.x};
    const double ys[3] = {
        bounds.min.y, 2 * size.y < size.x ? bounds.max.y : bounds.min.y + size.y / 2, bounds.max.y};
    for (int i = 0; i < 4; i++) {
        const tile_task quarter = {{{xs[i % 2], ys[i / 2]}, {xs[i % 2 + 1], ys[i / 2 + 1]}},
                                   parent.max_pieces,
                                   parent.depth + 1};
        if (!(quarter.bounds.min.x < quarter.bounds.max.x &&
              quarter.bounds.min.y < quarter.bounds.max.y))
            continue;
        if (quarter.depth == SHARED_DEPTH) {
            assert(work->state->task_count < MOST_SHARED);
            work->state->tasks[work->state->task_count++] = quarter;
        } else if (!select_in(work, quarter)) {
            return false;
        }
    }
    return true;
}

/* Whether most of the pieces so far would be in every quarter too, so that splitting is no use. */
static bool pieces_are_large(const gp_tile *tile) {
    const double size =
        tile->bounds.max.x - tile->bounds.min.x + tile->bounds.max.y - tile->bounds.min.y;
    size_t large = 0;
    for (size_t i = 0; i < tile->pieces.count; i++) {
        const gp_bounds bounds = tile->pieces.items[i].bounds;
        large += bounds.max.x - bounds.min.x + bounds.max.y - bounds.min.y > size / 4;
    }
    return 2 * large > tile->pieces.count;
}

static bool select_in(tile_worker *work, tile_task task) {
    const gp_bounds bounds = task.bounds;
    gp_tile *tile = &work->tile;
    const gp_query_context *ctx = tile->query->ctx;
    const gp_overlap overlap = gp_shape_overlap(tile->query->shape, bounds);
    if (overlap == GP_OUTSIDE)
        return true;
    const gp_vec2 half = {(bounds.max.x - bounds.min.x) / 2, (bounds.max.y - bounds.min.y) / 2};
    const double size = 2 * gp_max(half.x, half.y);
    tile->bounds = bounds;
    tile->inside = overlap == GP_INSIDE;
    tile->has_border = size >= BORDER_FROM_PX && !tile->query->through &&
                       tile->query->rule != GLPICK_CENTER &&
                       tile->query->kind != GLPICK_ELEMENT_VERTEX;
    tile->instances.count = tile->pieces.count = 0;
    const double margin =
        tile->has_border + GP_OCCLUDER_SLACKS * ctx->camera.slack_px + ctx->shadow_px;
    work->reach = (gp_bounds){{bounds.min.x - margin, bounds.min.y - margin},
                              {bounds.max.x + margin, bounds.max.y + margin}};
    work->traversal =
        gp_window_traversal(ctx, (gp_vec2){bounds.min.x + half.x, bounds.min.y + half.y},
                            (gp_vec2){half.x + margin, half.y + margin}, 0);
    work->budget = size > GP_TILE_PX         ? LARGE_TILE_PIECES
                   : size > SMALLEST_TILE_PX ? task.max_pieces
                                             : SIZE_MAX;
    const glpick_element_kind kind = tile->query->kind;
    const unsigned dimensions = GP_ALL_DIMENSIONS & ~0u << (kind <= GLPICK_ELEMENT_FACE ? kind : 0);
    bool gathered = true;
    for (int i = 0; gathered && i < ctx->source_count; i++)
        gathered =
            gp_traverse_bvhs(ctx, &ctx->sources[i], &work->traversal, dimensions, gather, work);
    if (gathered) {
        bool too_large = false;
        if (tile->pieces.count && !gp_tile_decide(tile, &too_large))
            return false;
        return too_large ? select_in_quarters(work, task) : report(work);
    }
    if (work->out_of_memory)
        return false;
    if (size <= GP_TILE_PX && pieces_are_large(tile))
        return select_in(work, (tile_task){bounds, 4 * task.max_pieces, task.depth});
    return select_in_quarters(work, task);
}

static bool select_as_worker(shared_state *state, unsigned worker, tile_task task) {
    const gp_allocator *allocator = &state->shared.allocator;
    if (!state->workers[worker])
        state->workers[worker] = gp_allocate_zeroed(allocator, 1, sizeof(tile_worker));
    tile_worker *work = state->workers[worker];
    if (!work)
        return false;
    work->state = state;
    work->tile.query = state->query;
    work->tile.allocator = allocator;
    return select_in(work, task);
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
    bool done = select_as_worker(&state, 0, (tile_task){bounds, TILE_PIECES, 0});
    done =
        done && gp_run_tasks(gp_worker_count(alone ? 1 : scene->max_threads, state.task_count / 4),
                             state.task_count, run_task, &state);
    gp_pool_free_all(&pool);
    return done && gp_set_sort(&scene->allocator, found);
}
