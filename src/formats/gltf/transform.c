#include "formats/gltf/transform.h"

#include <string.h>

void gp_matrix_from_trs(const double translation[3], const double rotation[4],
                        const double scale[3], double matrix[16]) {
    const gp_vec3 axis = gp_vec3_load(rotation);
    const double w = rotation[3], norm = gp_dot(axis, axis) + w * w;
    memcpy(matrix, gp_identity_matrix, sizeof gp_identity_matrix);
    for (size_t column = 0; column < 3; column++) {
        const gp_vec3 unit = gp_vec3_load(gp_identity_matrix + 4 * column),
                      across = gp_cross(axis, unit);
        const gp_vec3 turn = gp_add(gp_scale(across, w), gp_cross(axis, across));
        gp_vec3_store(
            matrix + 4 * column,
            gp_scale(gp_add(unit, gp_scale(turn, norm > 0 ? 2 / norm : 0)), scale[column]));
        matrix[12 + column] = translation[column];
    }
}
