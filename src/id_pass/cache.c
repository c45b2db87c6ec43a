/* A view that is picked once, as while the camera moves, should pay for one pixel. A view that is
 * hovered over should pay once for each tile. So the first pass of a view draws a tile only if
 * that is nearly free, and later ones draw a tile unless it is very dense. */
#include "id_pass/cache.h"

#include "id_pass/decode.h"

#include <assert.h>

enum {
    TILE = 16,
    BORDER_PX = 4, /* around a wireframe tile, since searches look beside the cursor */
    SLOTS_ACROSS = 32,
    LAYERS = 2, /* faces, and the wireframe */
    /* These count the pieces that culling looks at. */
    FREE_BUDGET = 48,
    TILE_BUDGET = 8192,
    PIXEL_BUDGET = 1024
};

typedef struct slot {
    uint64_t epoch;
    unsigned content;
    int32_t tile_x, tile_y;
    bool dense; /* the whole tile was over its budget */
    gp_id_buffer buffer;
} slot;

typedef struct gp_tile_layer {
    slot slots[SLOTS_ACROSS * SLOTS_ACROSS];
} gp_tile_layer;

/* Gathers the pixel's tile if that is within the budget, and otherwise the pixel alone. For the
 * wireframe the pixel's neighbours come too, since where pieces are this dense, the nearest is
 * among them. */
static glpick_status gather(gp_batch *batch, const gp_query_context *ctx, unsigned content,
                            int32_t x, int32_t y, size_t budget, bool *is_tile,
                            glpick_error *error) {
    const bool wireframe = content != GP_FACES;
    const int32_t border = wireframe ? BORDER_PX : 0;
    const gp_rectangle tile = {x - x % TILE - border, y - y % TILE - border, TILE + 2 * border,
                               TILE + 2 * border};
    bool complete;
    *is_tile = false;
    if (budget)
        GP_TRY(gp_batch_gather(batch, ctx, gp_rectangle_within(tile, gp_viewport(&ctx->camera)),
                               content, budget, is_tile, error));
    return *is_tile
               ? GLPICK_OK
               : gp_batch_gather(batch, ctx, gp_rectangle_round(&ctx->camera, x, y, wireframe),
                                 content, wireframe ? PIXEL_BUDGET : SIZE_MAX, &complete, error);
}

glpick_status gp_gather_once(gp_batch *batch, const gp_query_context *ctx, unsigned content,
                             int32_t x, int32_t y, glpick_error *error) {
    bool is_tile;
    return gather(batch, ctx, content, x, y, FREE_BUDGET, &is_tile, error);
}

static glpick_status draw(gp_id_pass *pass, gp_id_buffer *buffer, glpick_error *error) {
    GP_TRY(gp_id_pass_begin(pass, error));
    glpick_status status = gp_id_pass_draw(pass, &pass->batch, error);
    if (status == GLPICK_OK)
        status = gp_id_pass_read(pass, buffer->pixels, error);
    gp_id_pass_end(pass);
    buffer->area = pass->batch.area;
    return status;
}

void gp_id_cache_turn_to(gp_id_cache *cache, const glpick_view *view) {
    const gp_query_context *ctx = cache->ctx;
    const gp_cache_key key = {ctx->scene->revision, ctx->layers, ctx->pass_blended, *view};
    const gp_cached_view *views = cache->views;
    int32_t place = 0, oldest = 0;
    for (; place < GP_CACHED_VIEWS && !gp_same_bytes(&views[place].key, &key, sizeof key); place++)
        oldest = views[place].last_use < views[oldest].last_use ? place : oldest;
    cache->clock++;
    if (place == GP_CACHED_VIEWS)
        cache->views[place = oldest] = (gp_cached_view){key, .epoch = cache->clock};
    cache->views[place].last_use = cache->clock;
    cache->current = place;
}

/* The views share the slots, each from its own start, so that their tiles at one cursor differ. */
static slot *slot_of(const gp_id_cache *cache, bool wireframe, int32_t tile_x, int32_t tile_y) {
    const int32_t column = tile_x + cache->current / 2 * SLOTS_ACROSS / (GP_CACHED_VIEWS / 2),
                  row = tile_y + cache->current % 2 * SLOTS_ACROSS / 2;
    return &cache->layers[wireframe]
                .slots[row % SLOTS_ACROSS * SLOTS_ACROSS + column % SLOTS_ACROSS];
}

glpick_status gp_id_cache_at(gp_id_cache *cache, gp_id_pass *pass, unsigned content, int32_t x,
                             int32_t y, const gp_id_buffer **buffer, glpick_error *error) {
    assert(gp_rectangle_has(gp_viewport(&cache->ctx->camera), x, y));
    const gp_allocator *allocator = pass->batch.allocator;
    if (!cache->layers &&
        !(cache->layers = gp_allocate_zeroed(allocator, LAYERS, sizeof *cache->layers)))
        return GP_FAIL_MEMORY(error);
    const bool wireframe = content != GP_FACES;
    gp_cached_view *view = &cache->views[cache->current];
    const int32_t tile_x = x / TILE, tile_y = y / TILE;
    slot *entry = slot_of(cache, wireframe, tile_x, tile_y);
    const bool same_tile = entry->epoch == view->epoch && entry->content == content &&
                           entry->tile_x == tile_x && entry->tile_y == tile_y;
    *buffer = &entry->buffer;
    if (same_tile && gp_rectangle_has(entry->buffer.area, x, y))
        return GLPICK_OK;

    const size_t side = wireframe ? TILE + 2 * BORDER_PX : TILE;
    if (!entry->buffer.pixels &&
        !(entry->buffer.pixels = gp_allocate(allocator, side * side, sizeof(gp_id))))
        return GP_FAIL_MEMORY(error);
    const bool hovering = view->drawn[wireframe];
    const size_t budget = same_tile && entry->dense ? 0 : hovering ? TILE_BUDGET : FREE_BUDGET;
    bool is_tile;
    entry->epoch = 0;
    GP_TRY(gather(&pass->batch, cache->ctx, content, x, y, budget, &is_tile, error));
    GP_TRY(draw(pass, &entry->buffer, error));
    GP_TRY(gp_check_ids(cache->ctx->scene, entry->buffer.pixels, gp_area(entry->buffer.area),
                        content, error));
    *entry = (slot){view->epoch, content, tile_x, tile_y, hovering && !is_tile, entry->buffer};
    view->drawn[wireframe] = true;
    return GLPICK_OK;
}

void gp_id_cache_free(gp_id_cache *cache, const gp_allocator *allocator) {
    for (size_t i = 0; cache->layers && i < LAYERS; i++)
        for (size_t j = 0; j < GP_COUNT_OF(cache->layers[i].slots); j++)
            gp_free(allocator, cache->layers[i].slots[j].buffer.pixels);
    gp_free(allocator, cache->layers);
    cache->layers = NULL;
}
