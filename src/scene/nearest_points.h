/* The point primitives that are nearest to a place, and the shape that they make. */
#ifndef GP_SCENE_NEAREST_POINTS_H
#define GP_SCENE_NEAREST_POINTS_H

#include "scene/mesh.h"

/* With fewer, the discs that are fitted to random samples leave holes between them. */
enum { GP_NEAREST_POINTS = 16 };

/* Nearest first. Points in one place count once. */
typedef struct gp_nearest_points {
    uint32_t count;
    struct gp_near_point {
        gp_vec3 offset; /* from the place, in the mesh's space */
        double distance_squared;
        uint32_t primitive;
    } points[GP_NEAREST_POINTS];
} gp_nearest_points;

/* The least-squares plane of some points, as the flat cylinder that holds them. */
typedef struct gp_patch {
    gp_vec3 center; /* their mean, as an offset from the place */
    gp_vec3 normal; /* of length 1, to either side */
    double radius;
    double spread, roughness; /* their root-mean-square distances from the centre and the plane */
} gp_patch;

void gp_find_nearest_points(const gp_mesh *mesh, gp_vec3 place, gp_nearest_points *nearest);
/* False if the points lie along a line. */
bool gp_fit_patch(const gp_nearest_points *nearest, gp_patch *patch);

#endif
