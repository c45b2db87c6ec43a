#include "id_pass/coverage.h"

#include "geometry/clip.h"

/* How far the GPU's float interpolation may move a depth: a share of its size, plus its change over
 * a small shift on screen. */
#define DEPTH_DOUBT 2e-5
#define SLOPE_DOUBT_PX 0.01
/* Turns any distance outside into a nearness below -1, and any distance inside into one above 1. */
#define STEP_GAIN 1e30
/* For a triangle that is wider than this, each row is first narrowed to its span. */
enum { NARROW_PX = 8 };

bool gp_coverage_add(gp_coverage *coverage, const gp_screen_corner corners[3], bool solid) {
    const gp_screen_corner a = corners[0], b = corners[1], c = corners[2];
    const double margin_px = coverage->margin_px;
    const double left = gp_min(a.x, gp_min(b.x, c.x)), right = gp_max(a.x, gp_max(b.x, c.x));
    const double top = gp_min(a.y, gp_min(b.y, c.y)), bottom = gp_max(a.y, gp_max(b.y, c.y));
    const gp_span columns =
        gp_centers_between(left - margin_px, right + margin_px, coverage->width);
    const gp_span rows = gp_centers_between(top - margin_px, bottom + margin_px, coverage->height);
    const double area = (b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x);
    if (columns.first >= columns.end || rows.first >= rows.end || area == 0)
        return false;

    /* The weights of corners b and c, and the nearness, as functions of the offset from a. */
    const double scale = 1 / area, to_b = b.nearness - a.nearness, to_c = c.nearness - a.nearness;
    const gp_vec2 u = {(c.y - a.y) * scale, (a.x - c.x) * scale},
                  v = {(a.y - b.y) * scale, (b.x - a.x) * scale};
    const gp_vec2 slope = {u.x * to_b + v.x * to_c, u.y * to_b + v.y * to_c};
    const double margin = margin_px * (right - left + bottom - top) * fabs(scale);
    const double doubt = DEPTH_DOUBT * (fabs(a.nearness) + fabs(to_b) + fabs(to_c)) +
                         (SLOPE_DOUBT_PX + margin_px) * (fabs(slope.x) + fabs(slope.y));
    const double sure_from = solid ? margin : HUGE_VAL;
    bool may_own = false;
    for (int32_t row = rows.first; row < rows.end; row++) {
        const double y = row + 0.5 - a.y, row_u = u.y * y, row_v = v.y * y;
        gp_span span = columns;
        if (columns.end - columns.first > NARROW_PX) {
            double range[2] = {left - a.x - margin_px, right - a.x + margin_px};
            gp_keep_positive(row_u + margin, row_u + margin + u.x, range);
            gp_keep_positive(row_v + margin, row_v + margin + v.x, range);
            gp_keep_positive(1 - row_u - row_v + margin, 1 - row_u - row_v + margin - u.x - v.x,
                             range);
            span = gp_centers_between(range[0] + a.x - 0.5, range[1] + a.x + 0.5, coverage->width);
        }
        float *sure = coverage->sure + row * coverage->width;
        for (int32_t column = span.first; column < span.end; column++) {
            const double x = column + 0.5 - a.x, at_u = row_u + u.x * x, at_v = row_v + v.x * x;
            const double inside = gp_min(gp_min(at_u, at_v), 1 - at_u - at_v);
            const double nearness = a.nearness + slope.x * x + slope.y * y;
            may_own |= gp_min(inside + margin, nearness + doubt - sure[column]) >= 0;
            /* Unless the pixel is surely inside, this is at most -1 and changes nothing. A branch
             * here would often be mispredicted. */
            const double claim = gp_min(nearness - doubt, (inside - sure_from) * STEP_GAIN - 1);
            sure[column] = (float)gp_max(sure[column], claim);
        }
    }
    return may_own;
}

bool gp_coverage_is_open(const gp_coverage *coverage, gp_screen_corner min, gp_vec2 max) {
    const gp_span columns = gp_centers_between(min.x, max.x, coverage->width);
    const gp_span rows = gp_centers_between(min.y, max.y, coverage->height);
    const float nearness = (float)(min.nearness + DEPTH_DOUBT * fabs(min.nearness));
    int open = 0;
    for (int32_t row = rows.first; row < rows.end && !open; row++)
        for (int32_t column = columns.first; column < columns.end; column++)
            open |= coverage->sure[row * coverage->width + column] <= nearness;
    return open;
}
