/* The hover cache: ID buffers for blocking picks, drawn when first asked for and kept until the
 * view or the scene changes. */
#ifndef GP_ID_PASS_CACHE_H
#define GP_ID_PASS_CACHE_H

#include "id_pass/draw.h"

/* An empty one is all zero but for `ctx`. */
typedef struct gp_id_cache {
    const gp_query_context *ctx; /* of the scene alone */
    uint64_t epoch;              /* its owner adds 1 whenever `ctx` changes */
    struct gp_tile_layer *layers;
} gp_id_cache;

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
