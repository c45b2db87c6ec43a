/* Coverage culling: which triangles can still own a pixel of a window, given those before them.
 *
 * This is conservative software occlusion culling. Triangles are rasterised on the CPU, roughly
 * front to back, into a depth buffer that holds for each pixel centre a nearness that the GPU is
 * sure to reach or beat. The window is small, so the buffer has full resolution, and a triangle
 * that covers no pixel centre is dropped too. A triangle writes only where it is inside by a
 * margin, and is dropped only if it is outside or behind by a margin everywhere. So whatever is in
 * doubt, on an edge or close in depth, is left for the GPU to decide. */
#ifndef GP_ID_PASS_COVERAGE_H
#define GP_ID_PASS_COVERAGE_H

#include "geometry/screen_bounds.h"

/* In pixels from the window's top left. Nearness is linear on screen, between -1 and 1, and
 * greater for what is nearer. */
typedef struct gp_screen_corner {
    double x, y, nearness;
} gp_screen_corner;

typedef struct gp_coverage {
    float *sure; /* the nearness at each pixel, row by row; -1 where nothing is sure */
    int32_t width, height;
    double margin_px; /* how far the rasteriser may move an edge */
} gp_coverage;

/* Whether the triangle may own a pixel. A solid one, with no holes, is also added as an
 * occluder. */
bool gp_coverage_add(gp_coverage *coverage, const gp_screen_corner corners[3], bool solid);
/* Whether something within a rectangle, and no nearer than `min.nearness`, may own a pixel. */
bool gp_coverage_is_open(const gp_coverage *coverage, gp_screen_corner min, gp_vec2 max);

#endif
