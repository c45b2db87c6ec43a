/* A box, a circle or a lasso, in the viewport's pixels and cut to the viewport. */
#ifndef GP_REGION_SHAPE_H
#define GP_REGION_SHAPE_H

#include "base/memory.h"
#include "geometry/screen_bounds.h"

#include <glpick/selection.h>

/* An overlap on screen of at most this many times slack_px is only a touch. The slack itself moves
 * each boundary, so this must be a few times more. */
#define GP_TOUCH_SLACKS 4
/* A width or a length of at most this many times slack_px counts as none. It is several touches, so
 * what is wider has room for an overlap that counts. */
#define GP_NEGLIGIBLE_SLACKS 16

typedef struct gp_region_shape {
    glpick_shape kind;
    gp_bounds bounds; /* half-open; for a box, the whole shape */
    double slack_px;
    gp_vec2 center;
    double radius;
    gp_vec2 *points; /* a lasso's, with the first again at the end */
    /* The lasso's sides, listed for each horizontal band that they reach: see shape.c. */
    uint32_t *band_sides;
    size_t *band_starts;
    int band_count;
} gp_region_shape;

typedef enum gp_overlap { GP_OUTSIDE, GP_PARTLY, GP_INSIDE } gp_overlap;

glpick_status gp_shape_create(gp_region_shape *shape, const gp_allocator *allocator,
                              const gp_camera *camera, const glpick_region *region,
                              glpick_error *error);
void gp_shape_free(gp_region_shape *shape, const gp_allocator *allocator);

/* A point within rounding of the top or left side is inside, and of the other two, outside. */
static inline bool gp_bounds_have(gp_bounds bounds, gp_vec2 point, double slack_px) {
    const double x = point.x + slack_px, y = point.y + slack_px;
    return (x >= bounds.min.x) & (x < bounds.max.x) & (y >= bounds.min.y) & (y < bounds.max.y);
}

bool gp_shape_has(const gp_region_shape *shape, gp_vec2 point);
/* How a rectangle lies against the shape. The answer is also GP_PARTLY where it is not sure. */
gp_overlap gp_shape_overlap(const gp_region_shape *shape, gp_bounds bounds);

/* Finds the next stretch of a segment that is inside, from `stretch[1]` on, as shares of its
 * length. Start with both 0. A segment that only touches the boundary has none. False when there
 * are no more. */
bool gp_shape_next_stretch(const gp_region_shape *shape, gp_vec2 from, gp_vec2 to,
                           double stretch[2]);
/* How a convex polygon with some area lies against the shape. Unless it is outside, `witness` is a
 * point inside both. Only touching the boundary does not make it GP_PARTLY. */
gp_overlap gp_shape_polygon(const gp_region_shape *shape, const gp_vec2 *corners, int count,
                            gp_vec2 *witness);

#endif
