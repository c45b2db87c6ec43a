#include "id_pass/coverage.h"

#include <float.h>

/* How far float interpolation, here or on the GPU, may move a depth: a share of its size, plus its
 * change over a small shift on screen. */
#define DEPTH_DOUBT 2e-5f
#define SLOPE_DOUBT_PX 0.01f
/* What a sum of a few products may lose in floats, as a share of them. */
#define PRODUCT_ROUNDING (3 * FLT_EPSILON)
/* Above every nearness. */
#define CLOSED FLT_MAX
/* To halve the buffer, the lowest bits of a sure nearness say how much more may be reached there.
 * They are the low bits of the exponent of a power of two, from 2 to the -31 up to 1. DEPTH_DOUBT
 * is several times what they change. */
enum { SLACK_BITS = 31, EXPONENT_SHIFT = 23, LEAST_SLACK_EXPONENT = 96 };
#define LEAST_SLACK 0x1p-31f
#define MOST_SLACK 0.5f
/* A triangle's slack is this many doubts: two, and some for those bits. */
#define SLACK_DOUBTS 2.25f
/* For a triangle that is wider than this, each band of rows is first narrowed to its span. */
enum { NARROW_PX = 12 };
enum { WHOLE_BLOCK = (1 << GP_BLOCK * GP_BLOCK) - 1 };

static gp_float4 block_centers(void) {
    return gp_floats(0.5f, 1.5f, 2.5f, 3.5f);
}

static void fill(float *values, size_t count, float value) {
    for (size_t i = 0; i < count; i += GP_BLOCK)
        gp_store_floats(values + i, gp_splat_float(value));
}

/* Nothing can own a pixel of the padding. */
void gp_coverage_clear(gp_coverage *coverage) {
    const gp_rectangle window = coverage->window;
    const size_t padded = gp_padded_width(window), row_size = padded * sizeof(float);
    float *first = coverage->rows;
    fill(first, padded, -1);
    for (size_t column = (size_t)window.width; column < padded; column++)
        first[column] = CLOSED;
    for (int32_t row = 1; row < window.height; row++)
        memcpy(gp_sure_at(coverage, row, 0), first, row_size);
    fill(gp_sure_at(coverage, window.height, 0), padded * (GP_BLOCK - 1), CLOSED);
    memset(coverage->contested, 0, ((size_t)window.height + GP_BLOCK) * sizeof(uint64_t));
}

/* gp_centers_between, for four ranges of the page and the pixels from `start` on. Returns a bit for
 * each that holds some. */
static inline unsigned centers_between(gp_float4 low, gp_float4 high, int32_t start, int32_t size,
                                       int32_t spans[2][GP_PACK]) {
    const gp_float4 zero = gp_splat_float(0), all = gp_splat_float((float)size);
    const gp_float4 from_end = gp_sub4(gp_splat_float((float)(start + size) + 0.5f), low),
                    from_start = gp_sub4(high, gp_splat_float((float)start - 0.5f));
    const gp_int4 first =
        gp_sub_ints4(gp_splat_int(size), gp_truncate4(gp_min4(gp_max4(from_end, zero), all)));
    const gp_int4 end = gp_truncate4(gp_min4(gp_max4(from_start, zero), all));
    memcpy(spans[0], &first, sizeof first);
    memcpy(spans[1], &end, sizeof end);
    return gp_mask_bits(gp_above4(end, first));
}

static inline gp_float4 dot4(gp_float4 a, gp_float4 b, gp_float4 c, gp_float4 d) {
    return gp_add4(gp_mul4(a, b), gp_mul4(c, d));
}

static inline gp_float4 scale4(gp_float4 a, float factor) {
    return gp_mul4(a, gp_splat_float(factor));
}

/* The linear function that has these slopes, and this value at a point. */
static inline void store_plane(float plane[3][GP_PACK], gp_float4 per_x, gp_float4 per_y,
                               gp_float4 x, gp_float4 y, gp_float4 value) {
    gp_store_floats(plane[0], per_x);
    gp_store_floats(plane[1], per_y);
    gp_store_floats(plane[2], gp_sub4(value, dot4(per_x, x, per_y, y)));
}

unsigned gp_pack_set_up(const gp_coverage *coverage, gp_rounding_doubt rounding,
                        gp_triangle_pack *pack) {
    const gp_rectangle window = coverage->window;
    const gp_float4 margin_px = gp_splat_float(coverage->margin_px);
    const gp_float4 x[3] = {gp_load_floats(pack->x[0]), gp_load_floats(pack->x[1]),
                            gp_load_floats(pack->x[2])},
                    y[3] = {gp_load_floats(pack->y[0]), gp_load_floats(pack->y[1]),
                            gp_load_floats(pack->y[2])};
    const gp_float4 left = gp_min4(x[0], gp_min4(x[1], x[2])),
                    right = gp_max4(x[0], gp_max4(x[1], x[2])),
                    top = gp_min4(y[0], gp_min4(y[1], y[2])),
                    bottom = gp_max4(y[0], gp_max4(y[1], y[2]));
    const unsigned in_window = centers_between(gp_sub4(left, margin_px), gp_add4(right, margin_px),
                                               window.x, window.width, pack->columns) &
                               centers_between(gp_sub4(top, margin_px), gp_add4(bottom, margin_px),
                                               window.y, window.height, pack->rows);
    if (!in_window)
        return 0;

    const gp_float4 signed_area = gp_load_floats(pack->twice_area), area = gp_abs4(signed_area);
    const gp_float4 side =
        gp_max4(gp_blank4(gp_below4(signed_area, area), gp_splat_float(1)), gp_splat_float(-1));
    const gp_float4 size = gp_add4(gp_sub4(right, left), gp_sub4(bottom, top));
    const gp_float4 far_out = gp_add4(size, gp_splat_float(2 * GP_PAGE));
    const gp_float4 margin = gp_mul4(size, gp_add4(margin_px, scale4(far_out, PRODUCT_ROUNDING)));
    gp_store_floats(pack->sure_from, gp_add4(margin, margin));
    gp_float4 per_x[3], per_y[3];
    GP_UNROLL
    for (int i = 0; i < 3; i++) {
        per_x[i] = gp_mul4(gp_sub4(y[i], y[(i + 1) % 3]), side);
        per_y[i] = gp_mul4(gp_sub4(x[(i + 1) % 3], x[i]), side);
        store_plane(pack->planes[i], per_x[i], per_y[i], x[i], y[i], margin);
    }

    /* An edge function, over the area, is the weight of the corner across from its edge. */
    const gp_float4 first = gp_load_floats(pack->nearness[0]),
                    to_second = gp_sub4(gp_load_floats(pack->nearness[1]), first),
                    to_third = gp_sub4(gp_load_floats(pack->nearness[2]), first);
    const gp_float4 per_area = gp_div4(gp_splat_float(1), area);
    const gp_float4 slope_x = gp_mul4(dot4(per_x[2], to_second, per_x[0], to_third), per_area),
                    slope_y = gp_mul4(dot4(per_y[2], to_second, per_y[0], to_third), per_area);
    const gp_float4 slope = gp_add4(gp_abs4(slope_x), gp_abs4(slope_y)),
                    rise = gp_add4(gp_abs4(to_second), gp_abs4(to_third)),
                    largest = gp_add4(gp_abs4(first), rise);
    const gp_float4 w = rounding.perspective ? largest : gp_splat_float(1);
    const gp_float4 of_interpolation = gp_add4(
        gp_add4(scale4(largest, DEPTH_DOUBT), scale4(slope, SLOPE_DOUBT_PX + coverage->margin_px)),
        gp_mul4(rise, gp_mul4(scale4(gp_mul4(size, size), PRODUCT_ROUNDING), per_area)));
    const gp_float4 of_rounding =
        gp_mul4(w, gp_add4(scale4(w, rounding.level), scale4(slope, rounding.per_slope)));
    const gp_float4 doubt = gp_add4(of_interpolation, of_rounding);
    gp_store_floats(pack->doubt, doubt);
    store_plane(pack->planes[3], slope_x, slope_y, x[0], y[0], gp_add4(first, doubt));
    return in_window;
}

/* On each row, an edge bounds x from below or from above at start + run * y. */
typedef struct row_bounds {
    float start[2][3], run[2][3];
} row_bounds;

static inline row_bounds bound_rows(const gp_triangle_pack *pack, int lane) {
    row_bounds bounds = {{{-FLT_MAX, -FLT_MAX, -FLT_MAX}, {FLT_MAX, FLT_MAX, FLT_MAX}}, {{0}}};
    for (int i = 0; i < 3; i++) {
        const float per_x = pack->planes[i][0][lane];
        if (per_x == 0)
            continue;
        bounds.start[per_x < 0][i] = -(pack->planes[i][2][lane] + pack->sure_from[lane]) / per_x;
        bounds.run[per_x < 0][i] = -pack->planes[i][1][lane] / per_x;
    }
    return bounds;
}

/* Gives the spans of four rows, and returns a bit for each that is not empty. */
static inline unsigned band_spans(const gp_coverage *coverage, const gp_triangle_pack *pack,
                                  int lane, const row_bounds *bounds, int32_t row,
                                  int32_t spans[2][GP_BLOCK]) {
    const gp_rectangle window = coverage->window;
    const gp_float4 y = gp_add4(block_centers(), gp_splat_float((float)(window.y + row)));
    gp_float4 low = gp_splat_float((float)(window.x + pack->columns[0][lane])),
              high = gp_splat_float((float)(window.x + pack->columns[1][lane]));
    GP_UNROLL
    for (int i = 0; i < 3; i++) {
        low = gp_max4(low,
                      gp_add4(gp_splat_float(bounds->start[0][i]), scale4(y, bounds->run[0][i])));
        high = gp_min4(high,
                       gp_add4(gp_splat_float(bounds->start[1][i]), scale4(y, bounds->run[1][i])));
    }
    return centers_between(low, high, window.x, window.width, spans);
}

int gp_pack_spans(const gp_coverage *coverage, const gp_triangle_pack *pack, int lane,
                  gp_row_span spans[GP_PAGE + GP_BLOCK]) {
    const row_bounds bounds = bound_rows(pack, lane);
    int count = 0;
    for (int32_t row = pack->rows[0][lane]; row < pack->rows[1][lane]; row += GP_BLOCK) {
        int32_t band[2][GP_BLOCK];
        const unsigned rows = band_spans(coverage, pack, lane, &bounds, row, band);
        GP_UNROLL
        for (int i = 0; i < GP_BLOCK; i++) {
            spans[count] = (gp_row_span){row + i, {band[0][i], band[1][i]}};
            count += (int)(rows >> i & (coverage->contested[row + i] != 0));
        }
    }
    return count;
}

/* One triangle of a pack, in every lane. */
typedef struct splat_triangle {
    gp_float4 planes[4][3], sure_from, twice_doubt;
    gp_int4 slack;
} splat_triangle;

/* `pixels` has a bit for each pixel of a block, row by row. */
static void mark_contested(gp_coverage *coverage, int32_t row, int32_t column, unsigned pixels) {
    for (; pixels; pixels &= pixels - 1) {
        const int32_t at_row = row + gp_lowest_bit(pixels) / GP_BLOCK,
                      at_column = column + gp_lowest_bit(pixels) % GP_BLOCK;
        uint8_t *bits = coverage->contested_pixels[at_row];
        if (!coverage->contested[at_row])
            memset(bits, 0, sizeof *coverage->contested_pixels);
        bits[at_column / 8] |= (uint8_t)(1 << at_column % 8);
        coverage->contested[at_row] |= (uint64_t)1 << at_column / GP_BLOCK;
    }
    coverage->is_contested = true;
}

static inline gp_float4 with_slack(gp_float4 sure, gp_int4 slack) {
    return gp_from_bits(gp_or4(gp_and4(gp_bits_of(sure), gp_splat_int(~SLACK_BITS)), slack));
}

static inline gp_float4 most_possible(gp_float4 sure) {
    const gp_int4 exponent = gp_or4(gp_and4(gp_bits_of(sure), gp_splat_int(SLACK_BITS)),
                                    gp_splat_int(LEAST_SLACK_EXPONENT));
    return gp_add4(sure, gp_from_bits(gp_shift_left4(exponent, EXPONENT_SHIFT)));
}

/* Where a triangle is not sure to be, its claim is NaN. That raises nothing, and counts as
 * contesting the pixel, since what lies behind may show there. */
static inline unsigned add_block(gp_coverage *coverage, const splat_triangle *triangle, int32_t row,
                                 int32_t column) {
    const gp_rectangle window = coverage->window;
    const size_t padded = gp_padded_width(window);
    const gp_float4 x = gp_add4(block_centers(), gp_splat_float((float)(window.x + column))),
                    y = gp_splat_float((float)(window.y + row) + 0.5f);
    gp_float4 values[4];
    GP_UNROLL
    for (int i = 0; i < 4; i++)
        values[i] = gp_add4(dot4(triangle->planes[i][0], x, triangle->planes[i][1], y),
                            triangle->planes[i][2]);
    float *pixels = gp_sure_at(coverage, row, column);
    unsigned lost_pixels = 0, clear_pixels = 0;
    GP_UNROLL
    for (int down = 0; down < GP_BLOCK; down++, pixels += padded) {
        const gp_float4 inside = gp_min4(values[0], gp_min4(values[1], values[2])),
                        most = values[3];
        const gp_float4 sure = gp_load_floats(pixels);
        const gp_int4 lost = gp_or4(gp_below4(inside, gp_splat_float(0)), gp_below4(most, sure));
        const gp_float4 claim =
            gp_blank4(gp_below4(inside, triangle->sure_from),
                      with_slack(gp_sub4(most, triangle->twice_doubt), triangle->slack));
        gp_store_floats(pixels, gp_max4(claim, sure));
        lost_pixels |= gp_mask_bits(lost) << GP_BLOCK * down;
        clear_pixels |= gp_mask_bits(gp_below4(most_possible(sure), claim)) << GP_BLOCK * down;
        GP_UNROLL
        for (int i = 0; i < 4; i++)
            values[i] = gp_add4(values[i], triangle->planes[i][1]);
    }
    if ((lost_pixels | clear_pixels) == WHOLE_BLOCK)
        return (lost_pixels != WHOLE_BLOCK) * GP_MAY_OWN;
    mark_contested(coverage, row, column, (lost_pixels | clear_pixels) ^ WHOLE_BLOCK);
    return GP_CONTESTS;
}

gp_claim gp_coverage_add(gp_coverage *coverage, const gp_triangle_pack *pack, int lane,
                         bool solid) {
    splat_triangle triangle;
    GP_UNROLL
    for (int i = 0; i < 4; i++) {
        GP_UNROLL
        for (int j = 0; j < 3; j++)
            triangle.planes[i][j] = gp_splat_float(pack->planes[i][j][lane]);
    }
    /* The exponent is that of the next power of two. */
    const gp_float4 slack =
        gp_max4(gp_splat_float(SLACK_DOUBTS * pack->doubt[lane]), gp_splat_float(LEAST_SLACK));
    const gp_int4 slack_bits = gp_bits_of(slack);
    triangle.slack = gp_splat_int(((GP_LANE(slack_bits, 0) >> EXPONENT_SHIFT) + 1) & SLACK_BITS);
    triangle.sure_from =
        gp_splat_float(solid && GP_LANE(slack, 0) < MOST_SLACK ? pack->sure_from[lane] : FLT_MAX);
    triangle.twice_doubt = gp_splat_float(2 * pack->doubt[lane]);
    gp_span columns = {pack->columns[0][lane], pack->columns[1][lane]};
    const bool wide = columns.end - columns.first > NARROW_PX;
    row_bounds bounds;
    if (wide)
        bounds = bound_rows(pack, lane);
    unsigned claim = GP_OWNS_NOTHING;
    for (int32_t row = pack->rows[0][lane]; row < pack->rows[1][lane]; row += GP_BLOCK) {
        if (wide) {
            /* A long sliver costs little where it passes between the pixel centres. */
            int32_t band[2][GP_BLOCK];
            columns = (gp_span){GP_PAGE, 0};
            for (unsigned rows = band_spans(coverage, pack, lane, &bounds, row, band); rows;
                 rows &= rows - 1)
                gp_widen_span(&columns, (gp_span){band[0][gp_lowest_bit(rows)],
                                                  band[1][gp_lowest_bit(rows)]});
        }
        for (int32_t column = columns.first; column < columns.end; column += GP_BLOCK)
            claim |= add_block(coverage, &triangle, row, column);
    }
    return (gp_claim)claim;
}

bool gp_coverage_is_open(const gp_coverage *coverage, gp_vec2 min, gp_vec2 max, double nearness) {
    const gp_rectangle window = coverage->window;
    const gp_span columns = gp_centers_between(min.x - window.x, max.x - window.x, window.width);
    const gp_span rows = gp_centers_between(min.y - window.y, max.y - window.y, window.height);
    if (columns.first >= columns.end || rows.first >= rows.end || !coverage->rows)
        return columns.first < columns.end && rows.first < rows.end;
    const gp_float4 most = gp_splat_float((float)(nearness + DEPTH_DOUBT * fabs(nearness)));
    const int32_t width = columns.end - columns.first;
    const size_t pitch = gp_padded_width(window);
    const float *last = gp_sure_at(coverage, rows.end - 1, columns.first);
    for (const float *row = gp_sure_at(coverage, rows.first, columns.first); row <= last;
         row += GP_BLOCK * pitch) {
        const float *band[GP_BLOCK];
        GP_UNROLL
        for (size_t i = 0; i < GP_BLOCK; i++)
            band[i] = row + i * pitch < last ? row + i * pitch : last;
        for (int32_t i = 0; i < width; i += GP_BLOCK) {
            const gp_float4 least =
                gp_min4(gp_min4(gp_load_floats(band[0] + i), gp_load_floats(band[1] + i)),
                        gp_min4(gp_load_floats(band[2] + i), gp_load_floats(band[3] + i)));
            const gp_int4 within = gp_below4(block_centers(), gp_splat_float((float)(width - i)));
            if (gp_mask_bits(gp_and4(gp_at_least4(most, least), within)))
                return true;
        }
    }
    return false;
}
