/* Draws and reads the whole viewport, a page at a time. While the calling thread drives GL through
 * some pages, other workers hand on the last ones and gather the next. */
#ifndef GP_ID_PASS_PAGES_H
#define GP_ID_PASS_PAGES_H

#include "id_pass/draw.h"

/* A page that has been read. */
typedef struct gp_drawn_page {
    gp_rectangle area, covered; /* outside the second, which may be empty, is only background */
    /* The covered pixels, the bottom row first. Less `base`, each is 0 for the background, or a
     * place in `triangles` plus 1. */
    const uint32_t *pixels;
    uint32_t base;
    gp_batch_triangle *triangles; /* the visitor may overwrite them */
    size_t triangle_count;
} gp_drawn_page;

static inline const uint32_t *gp_covered_row(const gp_drawn_page *page, int32_t y) {
    const gp_rectangle covered = page->covered;
    return page->pixels + (size_t)(covered.y + covered.height - 1 - y) * (size_t)covered.width;
}

typedef glpick_status (*gp_page_fn)(void *data, const gp_drawn_page *page);

/* Call this between gp_id_pass_begin and gp_id_pass_end. Pages of faces alone are visited on any
 * worker, several at once, and that must not fail. Others are visited on the calling thread. */
glpick_status gp_draw_pages(gp_id_pass *pass, const gp_query_context *ctx, unsigned content,
                            gp_page_fn visit, void *data, glpick_error *error);

#endif
