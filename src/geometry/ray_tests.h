/* Where a ray's camera (see gp_camera_from_ray) meets the surface of a simple solid. */
#ifndef GP_GEOMETRY_RAY_TESTS_H
#define GP_GEOMETRY_RAY_TESTS_H

#include "geometry/camera.h"

/* Each gives the first such depth from `low` to `high`, or infinity. */
double gp_intersect_sphere(gp_vec3 raster_center, double radius, double low, double high);
double gp_intersect_aabb(const gp_affine *raster_to_aabb, gp_aabb aabb, double low, double high);

#endif
