/* Which triangles can still own a pixel of a window, given those before them.
 *
 * It keeps, for each pixel centre, a depth that the rasteriser is sure to reach or beat. Whatever
 * is in doubt, on an edge or close in depth, is left for the rasteriser to decide. */
#ifndef GP_ID_PASS_COVERAGE_H
#define GP_ID_PASS_COVERAGE_H

#include "geometry/screen_bounds.h"

/* In pixels from the window's top left. Nearness is linear on screen, between -1 and 1, and
 * greater for what is nearer. */
typedef struct gp_screen_corner {
    double x, y, nearness;
} gp_screen_corner;

typedef struct gp_coverage {
    float *sure; /* a row at a time; -1 where nothing is sure */
    int32_t width, height;
    double margin_px; /* how far the rasteriser may move an edge */
} gp_coverage;

/* Whether the triangle may own a pixel. A solid one also hides what comes after it. */
bool gp_coverage_add(gp_coverage *coverage, const gp_screen_corner corners[3], bool solid);
/* Whether something within a rectangle, and no nearer than `min.nearness`, may own a pixel. */
bool gp_coverage_is_open(const gp_coverage *coverage, gp_screen_corner min, gp_vec2 max);

#endif
