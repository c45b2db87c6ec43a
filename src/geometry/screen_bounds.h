/* Conservative bounds on screen, for culling: which pixels and depths something can reach. */
#ifndef GP_GEOMETRY_SCREEN_BOUNDS_H
#define GP_GEOMETRY_SCREEN_BOUNDS_H

#include "geometry/camera.h"

typedef struct gp_bounds {
    gp_vec2 min, max;
} gp_bounds;

static inline gp_bounds gp_bounds_of(gp_vec2 a, gp_vec2 b, gp_vec2 c) {
    return (gp_bounds){{gp_min(a.x, gp_min(b.x, c.x)), gp_min(a.y, gp_min(b.y, c.y))},
                       {gp_max(a.x, gp_max(b.x, c.x)), gp_max(a.y, gp_max(b.y, c.y))}};
}

static inline bool gp_bounds_overlap(gp_bounds a, gp_bounds b, double margin) {
    return gp_max(gp_max(a.min.x - b.max.x, b.min.x - a.max.x),
                  gp_max(a.min.y - b.max.y, b.min.y - a.max.y)) <= margin;
}

static inline double gp_bounds_extent(gp_bounds bounds) {
    return gp_max(bounds.max.x - bounds.min.x, bounds.max.y - bounds.min.y);
}

static inline gp_bounds gp_bounds_join(gp_bounds a, gp_bounds b) {
    return (gp_bounds){{gp_min(a.min.x, b.min.x), gp_min(a.min.y, b.min.y)},
                       {gp_max(a.max.x, b.max.x), gp_max(a.max.y, b.max.y)}};
}

static inline gp_bounds gp_bounds_within(gp_bounds bounds, gp_bounds outer) {
    return (gp_bounds){{gp_max(bounds.min.x, outer.min.x), gp_max(bounds.min.y, outer.min.y)},
                       {gp_min(bounds.max.x, outer.max.x), gp_min(bounds.max.y, outer.max.y)}};
}

static inline gp_bounds gp_bounds_widened(gp_bounds bounds, double margin) {
    return (gp_bounds){{bounds.min.x - margin, bounds.min.y - margin},
                       {bounds.max.x + margin, bounds.max.y + margin}};
}

typedef struct gp_span {
    int32_t first, end;
} gp_span;

/* Of the pixels 0 to size - 1 in a row or column, those with centres from `low` to `high`. */
static inline gp_span gp_centers_between(double low, double high, int32_t size) {
    return (gp_span){size - (int32_t)gp_clamp(size + 0.5 - low, 0, size),
                     (int32_t)gp_clamp(high + 0.5, 0, size)};
}

/* Bounds an AABB's pixels (x and y) and depths (z). False if it reaches the eye's plane. */
bool gp_aabb_on_screen(const gp_camera *camera, const gp_affine *to_raster, gp_aabb aabb,
                       gp_vec3 *min, gp_vec3 *max);
/* A lower bound on the depth at which any ray through a window of pixels enters an AABB. For a
 * large AABB that is seen at a slant, this is far beyond its nearest corner. */
double gp_aabb_entry_depth(const gp_camera *camera, const gp_affine *to_raster, gp_aabb aabb,
                           gp_vec2 center, gp_vec2 half_size);

#endif
