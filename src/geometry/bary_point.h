/* Barycentric points, which both intersection and clipping return. */
#ifndef GP_GEOMETRY_BARY_POINT_H
#define GP_GEOMETRY_BARY_POINT_H

#include "base/vector.h"

#include <assert.h>

/* A point of a piece, and its barycentric weights for the piece's corners. */
typedef struct gp_bary_point {
    gp_vec3 at;
    double weights[3];
} gp_bary_point;

static inline gp_bary_point gp_corner_point(const gp_vec3 corners[3], uint32_t corner) {
    assert(corner < 3);
    return (gp_bary_point){corners[corner], {corner == 0, corner == 1, corner == 2}};
}

static inline gp_bary_point gp_mix_points(const gp_bary_point *a, const gp_bary_point *b,
                                          double t) {
    gp_bary_point mixed = {.at = gp_mix(a->at, b->at, t)};
    for (int i = 0; i < 3; i++)
        mixed.weights[i] = a->weights[i] * (1 - t) + b->weights[i] * t;
    return mixed;
}

#endif
