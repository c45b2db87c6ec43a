/* ID images for blocking picks: drawn when first asked for, kept until the sight changes. */
#ifndef GP_PICK_ID_CACHE_H
#define GP_PICK_ID_CACHE_H

#include "id_pass/draw.h"
#include "pick/picker.h"

/* The context of gp_cached_buffer_at. */
typedef struct gp_cache_reader {
    glpick_picker *picker;
    const gp_search *search;
} gp_cache_reader;

/* A gp_id_source's function. */
glpick_status gp_cached_buffer_at(void *data, bool wireframe, int32_t x, int32_t y,
                                  const gp_id_buffer **buffer);
/* Takes NULL. */
void gp_id_cache_free(const gp_allocator *allocator, gp_id_cache *cache);

/* Gathers the batch for a search's marks, if it is not to be kept for other picks. */
glpick_status gp_gather_wireframe(gp_batch *batch, const gp_search *search);

#endif
