/* What an occluder hides, as a convex volume of screen space. One point that is found to be hidden
 * then rules out a stretch of an edge, or a part of a face. */
#ifndef GP_PICK_SHADOW_H
#define GP_PICK_SHADOW_H

#include "pick/projection.h"

/* The points that are in all the half-spaces. The last is that of what lies behind the occluder.
 * The others are its sides, and give distances in pixels. */
typedef struct gp_shadow {
    gp_plane planes[GP_POLYGON_CORNERS + 1];
    int count;
} gp_shadow;

/* The shadow of a face's piece, from `tolerance` world units behind it. False if it has no area. */
bool gp_face_shadow(const gp_piece_view *face, double tolerance, gp_shadow *shadow);

#endif
