/* Column-major affine matrices. */
#ifndef GP_FORMATS_MATRIX_H
#define GP_FORMATS_MATRIX_H

#include <stdbool.h>

extern const double gp_identity[16];

/* `inner` first, then `outer`. `product` may be either. */
void gp_matrix_multiply(const double outer[16], const double inner[16], double product[16]);
/* Scales, turns by a quaternion x, y, z, w of any length, and then translates. */
void gp_matrix_compose(const double translation[3], const double rotation[4], const double scale[3],
                       double matrix[16]);
void gp_matrix_apply(const double matrix[16], const double point[3], double moved[3]);
bool gp_matrix_mirrors(const double matrix[16]);
/* Gives a matrix that flattens a thickness of a millionth, so that it has an inverse. Returns
 * false if it shrinks everything to a point. */
bool gp_matrix_thicken(double matrix[16]);

#endif
