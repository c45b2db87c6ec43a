/* Draws and reads the whole viewport, a page at a time. While the calling thread drives GL through
 * some pages, other workers gather the next. */
#ifndef GP_ID_PASS_PAGES_H
#define GP_ID_PASS_PAGES_H

#include "id_pass/draw.h"

/* Gets each page on the calling thread, with NULL `pixels` if nothing is in it. */
typedef glpick_status (*gp_page_fn)(void *data, const gp_id_buffer *page);

/* Call this between gp_id_pass_begin and gp_id_pass_end. */
glpick_status gp_draw_pages(gp_id_pass *pass, const gp_query_context *ctx, unsigned content,
                            gp_page_fn visit, void *data, glpick_error *error);

#endif
