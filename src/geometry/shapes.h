/* Where a ray's camera (see gp_camera_from_ray) meets the surface of a simple solid. */
#ifndef GP_GEOMETRY_SHAPES_H
#define GP_GEOMETRY_SHAPES_H

#include "geometry/camera.h"

/* Each gives the first such depth from `low` to `high`, or infinity. */
double gp_meet_sphere(gp_vec3 sight_center, double radius, double low, double high);
double gp_meet_box(const gp_affine *sight_to_box, gp_aabb box, double low, double high);

#endif
