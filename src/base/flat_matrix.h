/* Matrices that squash a mesh flat, onto a line or into a point. */
#ifndef GP_BASE_FLAT_MATRIX_H
#define GP_BASE_FLAT_MATRIX_H

#include "base/vector.h"

/* Queries need an inverse, so this gives an affine matrix a slight thickness on each axis that it
 * flattens. Returns the rank that its linear part had. For a rank of 0, that part becomes zero. */
int gp_matrix_thicken(double matrix[16]);

/* Whether one of a scene's matrices, or a product of them, scales its mesh to nothing. A scene
 * keeps such a matrix with a linear part of zero and no other with a row of zeros, so one row
 * tells. */
static inline bool gp_is_collapsed(const gp_affine *map) {
    return gp_equal(map->x.normal, (gp_vec3){0, 0, 0});
}

#endif
