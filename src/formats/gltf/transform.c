#include "formats/gltf/transform.h"

#include <string.h>

/* The thickness that a flattened mesh keeps, as a fraction of its size. It is too little to see,
 * and far enough above double rounding for the inverse to be accurate. */
#define THICKNESS 1e-6
/* A shorter column counts as zero, since its inverse would pass GP_MAX_COORDINATE. */
#define MIN_LENGTH 1e-30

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

bool gp_matrix_make_invertible(double matrix[16]) {
    gp_vec3 columns[3];
    size_t first = 0;
    for (size_t i = 0; i < 3; i++) {
        columns[i] = gp_vec3_load(matrix + 4 * i);
        first = gp_length(columns[i]) > gp_length(columns[first]) ? i : first;
    }
    const double size = gp_length(columns[first]);
    if (size < MIN_LENGTH) {
        for (size_t i = 0; i < 12; i++)
            matrix[i] = gp_identity_matrix[i] * THICKNESS * THICKNESS;
        return false;
    }
    /* As in Gram-Schmidt, each further column is compared with the span of the longer ones. If it
     * lies in that span, it is moved out along a normal. */
    const gp_vec3 along = gp_unit(columns[first]);
    size_t second = (first + 1) % 3, third = (first + 2) % 3;
    const bool swapped =
        gp_length(gp_cross(along, columns[third])) > gp_length(gp_cross(along, columns[second]));
    if (swapped) {
        second = third;
        third = (first + 1) % 3;
    }
    if (gp_length(gp_cross(along, columns[second])) <=
        THICKNESS * gp_length(columns[second]) + MIN_LENGTH) {
        const gp_vec3 other = fabs(along.x) < 0.5 ? (gp_vec3){1, 0, 0} : (gp_vec3){0, 1, 0};
        columns[second] = gp_add(gp_scale(along, gp_dot(along, columns[second])),
                                 gp_scale(gp_unit(gp_cross(along, other)), THICKNESS * size));
    }
    const gp_vec3 normal = gp_scale(gp_unit(gp_cross(along, columns[second])), swapped ? -1 : 1);
    const double height = gp_dot(normal, columns[third]);
    if (fabs(height) <= THICKNESS * gp_length(columns[third]) + MIN_LENGTH)
        columns[third] =
            gp_add(columns[third],
                   gp_scale(normal, (height < 0 ? -THICKNESS : THICKNESS) * size - height));
    for (size_t i = 0; i < 3; i++)
        gp_vec3_store(matrix + 4 * i, columns[i]);
    return true;
}
