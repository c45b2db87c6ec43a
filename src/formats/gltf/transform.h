/* The transforms of glTF's nodes and instances, as column-major matrices. */
#ifndef GP_FORMATS_GLTF_TRANSFORM_H
#define GP_FORMATS_GLTF_TRANSFORM_H

#include "base/vector.h"

/* Scales, then rotates by a quaternion x, y, z, w of any length, and then translates. */
void gp_matrix_from_trs(const double translation[3], const double rotation[4],
                        const double scale[3], double matrix[16]);

#endif
