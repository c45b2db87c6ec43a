/* Faces are coincident where they differ by no more than rounding may have moved them.
 *
 * Of the faces that are coincident with the nearest one along a ray, the first drawn is in front.
 * Rays, the ID pass and lists all take that from here. */
#ifndef GP_SCENE_COINCIDENCE_H
#define GP_SCENE_COINCIDENCE_H

#include "scene/query_context.h"

/* No face that is farther than this from one of the instance's, in world units, is coincident with
 * it. */
double gp_most_rounding(const gp_instance_view *instance);
/* The same as a depth along the ray through a pixel. A search for the front face must look this far
 * beyond a hit. */
double gp_coincident_reach(const gp_piece_view *face, gp_vec2 pixel, double depth);

/* A face's plane, thickened by rounding. */
typedef struct gp_face_slab {
    gp_vec3 normal, world_normal;     /* one unit normal of the world, in raster space and there */
    double thickness, most_thickness; /* to each side, in world units */
    double tilt;                      /* how far rounding may have turned it, as a sine */
} gp_face_slab;

gp_face_slab gp_slab_of(const gp_piece_view *face, gp_vec3 point);
/* One that serves for all of the face, across which a slab hardly changes. */
gp_face_slab gp_whole_slab(const gp_piece_view *face);
/* Whether two faces that the ray through a pixel hits at these depths differ only by rounding. */
bool gp_slabs_coincide(const gp_camera *camera, gp_vec2 pixel, const gp_face_slab *a,
                       double a_depth, const gp_face_slab *b, double b_depth);

#endif
