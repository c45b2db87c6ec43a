/* A view that is picked once, as while the camera moves, should pay for one pixel. A view that is
 * hovered over should pay once for each tile. So the first pass of a view draws a tile only if
 * that is nearly free, and later ones draw a tile unless it is very dense. */
#include "pick/id_cache.h"

enum {
    TILE = 16,
    BORDER_PX = 4, /* round a tile of marks, which are sought beside the cursor too */
    SLOTS_ACROSS = 32,
    /* In pieces looked at. */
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

typedef struct layer {
    uint64_t epoch; /* of the last pass */
    slot slots[SLOTS_ACROSS * SLOTS_ACROSS];
} layer;

struct gp_id_cache {
    layer layers[2]; /* faces, marks */
};

static unsigned wireframe_content(const gp_search *search) {
    const bool points = search->kinds & GLPICK_PICK_POINT;
    return GP_FACES | GP_LINES | (points ? GP_POINTS : 0u) |
           (points && !search->primitives ? GP_VERTEX_DOTS : 0u);
}

/* The pixel alone for faces. For marks, its neighbours too: where pieces are this dense, the
 * nearest is among them, and whatever the budget leaves out, the searcher finds in the tree. */
static glpick_status gather_pixel(gp_batch *batch, const gp_search *search, bool wireframe,
                                  int32_t x, int32_t y) {
    bool complete;
    return gp_batch_gather(batch, search->ctx,
                           gp_rectangle_round(&search->ctx->camera, x, y, wireframe),
                           wireframe ? wireframe_content(search) : GP_FACES,
                           wireframe ? PIXEL_BUDGET : SIZE_MAX, &complete, search->error);
}

static glpick_status gather_tile(gp_batch *batch, const gp_search *search, bool wireframe,
                                 int32_t x, int32_t y, size_t budget, bool *complete) {
    const int32_t border = wireframe ? BORDER_PX : 0;
    const gp_rectangle tile = {x - x % TILE - border, y - y % TILE - border, TILE + 2 * border,
                               TILE + 2 * border};
    return gp_batch_gather(
        batch, search->ctx, gp_rectangle_within(tile, gp_viewport(&search->ctx->camera)),
        wireframe ? wireframe_content(search) : GP_FACES, budget, complete, search->error);
}

glpick_status gp_gather_wireframe(gp_batch *batch, const gp_search *search) {
    bool complete;
    GP_TRY(gather_tile(batch, search, true, search->x, search->y, FREE_BUDGET, &complete));
    return complete ? GLPICK_OK : gather_pixel(batch, search, true, search->x, search->y);
}

static glpick_status draw(const gp_cache_reader *reader, gp_id_buffer *buffer) {
    gp_id_pass *pass = reader->picker->pass;
    glpick_error *error = reader->search->error;
    GP_TRY(gp_id_pass_begin(pass, error));
    glpick_status status = gp_id_pass_draw(pass, &pass->batch, error);
    if (status == GLPICK_OK)
        status = gp_id_pass_read(pass, buffer->pixels, error);
    gp_id_pass_end(pass);
    buffer->area = pass->batch.area;
    return status;
}

glpick_status gp_cached_buffer_at(void *data, bool wireframe, int32_t x, int32_t y,
                                  const gp_id_buffer **buffer) {
    const gp_cache_reader *reader = data;
    glpick_picker *picker = reader->picker;
    const gp_search *search = reader->search;
    if (!picker->cache &&
        !(picker->cache = gp_allocate_zeroed(picker->allocator, 1, sizeof *picker->cache)))
        return GP_FAIL_MEMORY(search->error);
    layer *tiles = &picker->cache->layers[wireframe];
    const int32_t tile_x = x / TILE, tile_y = y / TILE;
    slot *entry = &tiles->slots[tile_y % SLOTS_ACROSS * SLOTS_ACROSS + tile_x % SLOTS_ACROSS];
    const unsigned content = wireframe ? wireframe_content(search) : GP_FACES;
    const bool same_tile = entry->epoch == picker->epoch && entry->content == content &&
                           entry->tile_x == tile_x && entry->tile_y == tile_y;
    *buffer = &entry->buffer;
    if (same_tile && gp_rectangle_has(entry->buffer.area, x, y))
        return GLPICK_OK;

    const size_t side = wireframe ? TILE + 2 * BORDER_PX : TILE;
    if (!entry->buffer.pixels &&
        !(entry->buffer.pixels = gp_allocate(picker->allocator, side * side, sizeof(gp_id))))
        return GP_FAIL_MEMORY(search->error);
    const bool hovering = tiles->epoch == picker->epoch;
    gp_batch *batch = &picker->pass->batch;
    bool complete = false;
    entry->epoch = 0;
    if (!(same_tile && entry->dense))
        GP_TRY(gather_tile(batch, search, wireframe, x, y, hovering ? TILE_BUDGET : FREE_BUDGET,
                           &complete));
    if (!complete)
        GP_TRY(gather_pixel(batch, search, wireframe, x, y));
    GP_TRY(draw(reader, &entry->buffer));
    *entry = (slot){picker->epoch, content, tile_x, tile_y, hovering && !complete, entry->buffer};
    tiles->epoch = picker->epoch;
    return GLPICK_OK;
}

void gp_id_cache_free(const gp_allocator *allocator, gp_id_cache *cache) {
    for (size_t i = 0; cache && i < GP_COUNT_OF(cache->layers); i++)
        for (size_t j = 0; j < GP_COUNT_OF(cache->layers[i].slots); j++)
            gp_free(allocator, cache->layers[i].slots[j].buffer.pixels);
    gp_free(allocator, cache);
}
