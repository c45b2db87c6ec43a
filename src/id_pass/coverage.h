/* Coverage culling: which triangles can still own a pixel of a window, given those before them.
 *
 * This is conservative software occlusion culling. Triangles are rasterised on the CPU, roughly
 * front to back, into a depth buffer that holds for each pixel centre a nearness that the GPU is
 * sure to reach or beat. The window is small, so the buffer has full resolution, and a triangle
 * that covers no pixel centre is dropped too. A triangle writes only where it is inside by a
 * margin, and is dropped only if it is outside or behind by a margin everywhere.
 *
 * A pixel where two triangles are within those margins of each other is contested: see contest.h.
 *
 * Places are in pixels from the page's top left. Nearness is linear on screen, between -1 and 1,
 * and greater for what is nearer. */
#ifndef GP_ID_PASS_COVERAGE_H
#define GP_ID_PASS_COVERAGE_H

#include "base/platform/simd.h"
#include "geometry/screen_bounds.h"
#include "id_pass/id_buffer.h"

/* Triangles are rasterised in blocks of four pixels square, which may start anywhere. */
enum { GP_BLOCK = 4 };

typedef struct gp_coverage {
    /* The nearness that is sure at each pixel, or -1. It is NULL before the first triangle. */
    float *rows;
    gp_rectangle window;
    float margin_px; /* how far the rasteriser may move an edge */
    bool is_contested;
    uint64_t contested[GP_PAGE + GP_BLOCK]; /* for each row, a bit for every GP_BLOCK columns */
    uint8_t contested_pixels[GP_PAGE][GP_PAGE / 8]; /* a bit for each, in the rows that have some */
} gp_coverage;
_Static_assert(GP_PAGE <= 64 * GP_BLOCK, "a row's columns must fit the bits");

static inline void gp_widen_span(gp_span *span, gp_span by) {
    span->first = by.first < span->first ? by.first : span->first;
    span->end = by.end > span->end ? by.end : span->end;
}

/* Rows and columns count from the window's top left. Both have room for a block at their end. */
static inline size_t gp_padded_width(gp_rectangle window) {
    return ((size_t)window.width + GP_BLOCK + GP_BLOCK - 2) / GP_BLOCK * GP_BLOCK;
}

static inline size_t gp_coverage_size(gp_rectangle window) {
    return gp_padded_width(window) * ((size_t)window.height + GP_BLOCK - 1);
}

static inline float *gp_sure_at(const gp_coverage *coverage, int32_t row, int32_t column) {
    return coverage->rows + gp_padded_width(coverage->window) * (size_t)row + column;
}

static inline bool gp_is_contested(const gp_coverage *coverage, int32_t row, int32_t column) {
    return coverage->contested[row] &&
           coverage->contested_pixels[row][column / 8] >> column % 8 & 1;
}

/* The bits of `contested` that some columns have. */
static inline uint64_t gp_column_bits(uint32_t first, uint32_t last) {
    return ~(uint64_t)0 << first / GP_BLOCK & ~(uint64_t)0 >> (63 - last / GP_BLOCK);
}

/* How much rounding may have changed a face's nearness. With w as its nearness in perspective and
 * 1 otherwise, that is w * (level * w + per_slope * slope). */
typedef struct gp_rounding_doubt {
    float level, per_slope;
    bool perspective;
} gp_rounding_doubt;

/* Four triangles, which are set up together as SIMD lanes. */
enum { GP_PACK = 4 };
typedef struct gp_triangle_pack {
    float x[3][GP_PACK], y[3][GP_PACK], nearness[3][GP_PACK];
    float twice_area[GP_PACK]; /* signed, and not 0 */

    /* gp_pack_set_up fills in the rest. */
    int32_t columns[2][GP_PACK], rows[2][GP_PACK]; /* of the window: the first, and the end */
    /* Linear functions of x, y and 1. The first three are the edge functions, which are not
     * negative where the triangle may be, and above `sure_from` where it surely is. The last is the
     * most that its nearness may be, which is `doubt` more than the likely value. */
    float planes[4][3][GP_PACK];
    float sure_from[GP_PACK], doubt[GP_PACK];
} gp_triangle_pack;

/* Empties a coverage whose first three fields are set. */
void gp_coverage_clear(gp_coverage *coverage);
/* Returns a bit for each triangle whose bounds hold a pixel centre of the window. The two calls
 * below take only those. */
unsigned gp_pack_set_up(const gp_coverage *coverage, gp_rounding_doubt rounding,
                        gp_triangle_pack *pack);
/* Lists the pixels that a triangle may cover in the rows that have a contested pixel, and returns
 * how many rows that is. */
typedef struct gp_row_span {
    int32_t row;
    gp_span columns;
} gp_row_span;
int gp_pack_spans(const gp_coverage *coverage, const gp_triangle_pack *pack, int lane,
                  gp_row_span spans[GP_PAGE + GP_BLOCK]);
/* Says what a triangle may do to the window. A solid one, with no holes, is also added as an
 * occluder. */
typedef enum gp_claim { GP_OWNS_NOTHING = 0, GP_MAY_OWN = 1, GP_CONTESTS = 3 } gp_claim;
gp_claim gp_coverage_add(gp_coverage *coverage, const gp_triangle_pack *pack, int lane, bool solid);
/* Whether something within a rectangle, and no nearer than `nearness`, may own a pixel. */
bool gp_coverage_is_open(const gp_coverage *coverage, gp_vec2 min, gp_vec2 max, double nearness);

#endif
