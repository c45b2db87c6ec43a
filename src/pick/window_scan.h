/* The front faces at pixels that lie close together. */
#ifndef GP_PICK_WINDOW_SCAN_H
#define GP_PICK_WINDOW_SCAN_H

#include "pick/search.h"

enum { GP_MOST_SCANNED = 64 };

typedef enum gp_scan_result {
    GP_SCANNED,
    GP_TOO_SPARSE, /* the pixels are too far apart, and nothing was done */
    GP_TOO_CROWDED /* it gave up, as there are too many faces for each pixel */
} gp_scan_result;

/* Begins a search for each pixel, and has it try the faces that its ray may hit. */
gp_scan_result gp_scan_window(const gp_query_context *ctx, const gp_vec2 *pixels, size_t count,
                              gp_front_search *searches);

#endif
