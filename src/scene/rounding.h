/* How far rounding may have moved positions before the library got them. */
#ifndef GP_SCENE_ROUNDING_H
#define GP_SCENE_ROUNDING_H

#include "scene/query_context.h"

/* How far rounding may have moved a face and a point apart, along a raster-space normal. The result
 * is scaled as a dot product with that normal is. The point is of an instance of `object`, which
 * may be NULL. */
double gp_rounding_across(const gp_piece_view *face, gp_vec3 normal, const gp_object *object,
                          uint32_t instance, gp_vec3 point);

/* How far, in radians, the rounding of its corners may have turned one of a mesh's triangles. */
double gp_rounding_tilt(const gp_mesh *mesh, uint32_t piece);

/* At least as far as an instance's stated precision lets a point be off, in world units. A rigid
 * move does not change it. */
double gp_instance_rounding(const gp_object *object, uint32_t instance);
/* Brings an object's `rounding`, and the scene's, up to date with all of its instances. */
void gp_rounding_update(glpick_scene *scene, gp_object *object);
/* The same when only one instance has changed, whose rounding was `before`. */
void gp_rounding_follow(glpick_scene *scene, gp_object *object, uint32_t instance, double before);

#endif
