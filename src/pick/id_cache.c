/* A view that is picked once, as while the camera moves, should pay for one pixel. A view that is
 * hovered over should pay once for each tile. So the first pass of a view draws a tile only if
 * that is nearly free, and later ones draw a tile unless it is very dense. */
#include "pick/id_cache.h"

enum {
    TILE = 16,
    APRON = 4, /* round a tile of marks, which are sought beside the cursor too */
    SLOTS_ACROSS = 32,
    /* In pieces looked at. */
    FREE_BUDGET = 48,
    TILE_BUDGET = 8192,
    SPOT_BUDGET = 1024
};

typedef struct slot {
    uint64_t epoch;
    unsigned content;
    int32_t tile_x, tile_y;
    bool dense; /* the whole tile was over its budget */
    gp_id_image image;
} slot;

typedef struct layer {
    uint64_t epoch; /* of the last pass */
    slot slots[SLOTS_ACROSS * SLOTS_ACROSS];
} layer;

struct gp_id_cache {
    layer layers[2]; /* faces, marks */
};

static unsigned marks_content(const gp_search *search) {
    const bool points = search->kinds & GLPICK_PICK_POINT;
    return GP_FACES | GP_LINES | (points ? GP_POINTS : 0u) |
           (points && !search->primitives ? GP_VERTEX_DOTS : 0u);
}

/* The pixel alone for faces. For marks, its neighbours too: where pieces are this dense, the
 * nearest is among them, and whatever the budget leaves out, the searcher finds in the tree. */
static glpick_status gather_spot(gp_batch *batch, const gp_search *search, bool marks, int32_t x,
                                 int32_t y) {
    bool complete;
    return gp_batch_gather(batch, search->sight,
                           gp_rectangle_round(&search->sight->camera, x, y, marks),
                           marks ? marks_content(search) : GP_FACES, marks ? SPOT_BUDGET : SIZE_MAX,
                           &complete, search->error);
}

static glpick_status gather_tile(gp_batch *batch, const gp_search *search, bool marks, int32_t x,
                                 int32_t y, size_t budget, bool *complete) {
    const int32_t apron = marks ? APRON : 0;
    const gp_rectangle tile = {x - x % TILE - apron, y - y % TILE - apron, TILE + 2 * apron,
                               TILE + 2 * apron};
    return gp_batch_gather(
        batch, search->sight, gp_rectangle_within(tile, gp_viewport(&search->sight->camera)),
        marks ? marks_content(search) : GP_FACES, budget, complete, search->error);
}

glpick_status gp_gather_marks(gp_batch *batch, const gp_search *search) {
    bool complete;
    GP_TRY(gather_tile(batch, search, true, search->x, search->y, FREE_BUDGET, &complete));
    return complete ? GLPICK_OK : gather_spot(batch, search, true, search->x, search->y);
}

static glpick_status draw(const gp_cache_reader *reader, gp_id_image *image) {
    gp_id_pass *pass = reader->picker->pass;
    glpick_error *error = reader->search->error;
    GP_TRY(gp_id_pass_begin(pass, error));
    glpick_status status = gp_id_pass_draw(pass, &pass->batch, error);
    if (status == GLPICK_OK)
        status = gp_id_pass_read(pass, image->pixels, error);
    gp_id_pass_end(pass);
    image->area = pass->batch.area;
    return status;
}

glpick_status gp_cached_image_at(void *context, bool marks, int32_t x, int32_t y,
                                 const gp_id_image **image) {
    const gp_cache_reader *reader = context;
    glpick_picker *picker = reader->picker;
    const gp_search *search = reader->search;
    if (!picker->cache &&
        !(picker->cache = gp_allocate_zeroed(picker->allocator, 1, sizeof *picker->cache)))
        return GP_FAIL_MEMORY(search->error);
    layer *tiles = &picker->cache->layers[marks];
    const int32_t tile_x = x / TILE, tile_y = y / TILE;
    slot *entry = &tiles->slots[tile_y % SLOTS_ACROSS * SLOTS_ACROSS + tile_x % SLOTS_ACROSS];
    const unsigned content = marks ? marks_content(search) : GP_FACES;
    const bool same_tile = entry->epoch == picker->epoch && entry->content == content &&
                           entry->tile_x == tile_x && entry->tile_y == tile_y;
    *image = &entry->image;
    if (same_tile && gp_rectangle_has(entry->image.area, x, y))
        return GLPICK_OK;

    const size_t side = marks ? TILE + 2 * APRON : TILE;
    if (!entry->image.pixels &&
        !(entry->image.pixels = gp_allocate(picker->allocator, side * side, sizeof(gp_id))))
        return GP_FAIL_MEMORY(search->error);
    const bool hovering = tiles->epoch == picker->epoch;
    gp_batch *batch = &picker->pass->batch;
    bool complete = false;
    entry->epoch = 0;
    if (!(same_tile && entry->dense))
        GP_TRY(gather_tile(batch, search, marks, x, y, hovering ? TILE_BUDGET : FREE_BUDGET,
                           &complete));
    if (!complete)
        GP_TRY(gather_spot(batch, search, marks, x, y));
    GP_TRY(draw(reader, &entry->image));
    *entry = (slot){picker->epoch, content, tile_x, tile_y, hovering && !complete, entry->image};
    tiles->epoch = picker->epoch;
    return GLPICK_OK;
}

void gp_id_cache_free(const gp_allocator *allocator, gp_id_cache *cache) {
    for (size_t i = 0; cache && i < GP_COUNT_OF(cache->layers); i++)
        for (size_t j = 0; j < GP_COUNT_OF(cache->layers[i].slots); j++)
            gp_free(allocator, cache->layers[i].slots[j].image.pixels);
    gp_free(allocator, cache);
}
