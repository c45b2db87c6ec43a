/* Finding pieces, whichever source they come from. The searchers and the visibility rules ask here,
 * and get them either from a source's BVHs or from the IDs that were read back. */
#ifndef GP_PICK_SOURCE_H
#define GP_PICK_SOURCE_H

#include "id_pass/decode.h"
#include "id_pass/readback.h"
#include "scene/traverse.h"

/* A piece may reach a place and yet own no pixel nearer to it than this, as a thin triangle's tip
 * does. So a search of IDs looks this much farther, and a pass draws this much more. */
#define GP_PIXEL_MARGIN_PX 3

/* Visits the pieces of a set of dimensions that may be in reach. False if `visit` ended it. From
 * pixels alone, those are the pieces that own one in or near the window, in no order of depth:
 * see gp_scan_ids. */
bool gp_traverse_source(const gp_query_context *ctx, const gp_source *source,
                        const gp_traversal *traversal, unsigned dimensions, gp_piece_fn visit,
                        void *data);
/* The same for each source in turn. */
bool gp_traverse(const gp_query_context *ctx, const gp_traversal *traversal, unsigned dimensions,
                 gp_piece_fn visit, void *data);

/* Whether a point of a piece is cut away: by an alpha mask, or by a host's discard or clip
 * distance. */
bool gp_find_hole(const gp_piece_view *piece, const gp_bary_point *point);
static inline bool gp_is_in_hole(const gp_piece_view *piece, const gp_bary_point *point) {
    return piece->instance->mesh->has_holes && gp_find_hole(piece, point);
}

#endif
