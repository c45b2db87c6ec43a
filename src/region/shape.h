/* A box, a circle or a lasso, in the viewport's pixels and cut to the viewport. */
#ifndef GP_REGION_SHAPE_H
#define GP_REGION_SHAPE_H

#include "base/memory.h"
#include "geometry/camera.h"

#include <glpick/selection.h>

typedef struct gp_bounds {
    gp_vec2 min, max;
} gp_bounds;

typedef struct gp_region_shape {
    glpick_shape kind;
    gp_bounds bounds; /* half-open; a box is all of it */
    double slack_px;
    gp_vec2 center;
    double radius;
    gp_vec2 *points; /* the first again at the end */
    /* The lasso's sides, listed for each horizontal band that they reach. */
    uint32_t *band_sides;
    size_t *band_starts;
    int band_count;
} gp_region_shape;

typedef enum gp_overlap { GP_OUTSIDE, GP_PARTLY, GP_INSIDE } gp_overlap;

glpick_status gp_shape_create(gp_region_shape *shape, const gp_allocator *allocator,
                              const gp_camera *camera, const glpick_region *region,
                              glpick_error *error);
void gp_shape_free(gp_region_shape *shape, const gp_allocator *allocator);

static inline gp_bounds gp_bounds_of(gp_vec2 a, gp_vec2 b, gp_vec2 c) {
    return (gp_bounds){{gp_min(a.x, gp_min(b.x, c.x)), gp_min(a.y, gp_min(b.y, c.y))},
                       {gp_max(a.x, gp_max(b.x, c.x)), gp_max(a.y, gp_max(b.y, c.y))}};
}

static inline bool gp_bounds_overlap(gp_bounds a, gp_bounds b, double margin) {
    return gp_max(gp_max(a.min.x - b.max.x, b.min.x - a.max.x),
                  gp_max(a.min.y - b.max.y, b.min.y - a.max.y)) <= margin;
}

/* A point within rounding of the top or left side is inside, and of the other two, outside. */
static inline bool gp_bounds_have(gp_bounds bounds, gp_vec2 point, double slack_px) {
    const double x = point.x + slack_px, y = point.y + slack_px;
    return (x >= bounds.min.x) & (x < bounds.max.x) & (y >= bounds.min.y) & (y < bounds.max.y);
}

bool gp_shape_has(const gp_region_shape *shape, gp_vec2 point);
/* GP_PARTLY also where it is not sure. */
gp_overlap gp_shape_overlap(const gp_region_shape *shape, gp_bounds bounds);

/* The next stretch of a segment, from `stretch[1]` on, that is inside. Start with both 0. A segment
 * that only touches the outline has none. False when there are no more. */
bool gp_shape_next_stretch(const gp_region_shape *shape, gp_vec2 from, gp_vec2 to,
                           double stretch[2]);
/* How a convex polygon of some area lies. Unless that is outside, `witness` is inside both. One
 * that only touches the outline is not GP_PARTLY. */
gp_overlap gp_shape_polygon(const gp_region_shape *shape, const gp_vec2 *corners, int count,
                            gp_vec2 *witness);

#endif
