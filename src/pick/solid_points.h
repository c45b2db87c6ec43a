/* What the surface of a solid cloud hides: see scene/surfels.h. */
#ifndef GP_PICK_SOLID_POINTS_H
#define GP_PICK_SOLID_POINTS_H

#include "pick/visibility.h"

bool gp_solid_hides(const gp_query_context *ctx, const gp_target *target);
/* How far on screen the points are spread of the nearest disc that covers a pixel, from that pixel.
 * 0 if no disc does, or a face is in front of it. */
double gp_solid_reach_px(const gp_query_context *ctx, gp_vec2 pixel);

#endif
