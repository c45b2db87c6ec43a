/* Conservative bounds on screen, for culling: which pixels and depths something can reach. */
#ifndef GP_GEOMETRY_SCREEN_BOUNDS_H
#define GP_GEOMETRY_SCREEN_BOUNDS_H

#include "geometry/camera.h"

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
