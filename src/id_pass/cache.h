/* The hover cache: ID buffers for blocking picks, drawn when first asked for and kept until the
 * scene changes. It keeps those of the last few views apart, for hosts that pick them by turns. */
#ifndef GP_ID_PASS_CACHE_H
#define GP_ID_PASS_CACHE_H

#include "id_pass/draw.h"

/* Enough for four viewports with two sets of layers each. */
enum { GP_CACHED_VIEWS = 8 };

/* All that an ID buffer depends on. It has no padding, so it is compared as bytes. */
typedef struct gp_cache_key {
    uint64_t revision, layers, pass_blended;
    glpick_view view;
} gp_cache_key;

typedef struct gp_cached_view {
    gp_cache_key key;
    uint64_t epoch; /* marks its buffers; no other has had the same */
    uint64_t last_use;
    bool drawn[2]; /* whether it has had a pass of faces, and one of the wireframe */
} gp_cached_view;

/* An empty one is all zero but for `ctx`. */
typedef struct gp_id_cache {
    const gp_query_context *ctx; /* of the scene alone */
    gp_cached_view views[GP_CACHED_VIEWS];
    int32_t current;
    uint64_t clock;
    struct gp_tile_layer *layers;
} gp_id_cache;

/* Its owner calls this whenever `ctx` changes, with the view that it is now of. */
void gp_id_cache_turn_to(gp_id_cache *cache, const glpick_view *view);
/* Gives an ID buffer of this content that includes the pixel, and is valid until the next call. A
 * buffer of faces alone is complete. One with the wireframe may lack pieces, and is only a hint for
 * the searchers. */
glpick_status gp_id_cache_at(gp_id_cache *cache, gp_id_pass *pass, unsigned content, int32_t x,
                             int32_t y, const gp_id_buffer **buffer, glpick_error *error);
void gp_id_cache_free(gp_id_cache *cache, const gp_allocator *allocator);

/* Gathers what gp_id_cache_at would draw first for a view, for a pick that caches nothing. */
glpick_status gp_gather_once(gp_batch *batch, const gp_query_context *ctx, unsigned content,
                             int32_t x, int32_t y, glpick_error *error);

#endif
