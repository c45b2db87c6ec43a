#include "base/flat_matrix.h"

/* The thickness that a flattened mesh keeps, as a fraction of its size. It is too little to see,
 * and far enough above double rounding for the inverse to be accurate. */
#define THICKNESS 1e-6
/* A shorter column counts as zero, since its inverse would pass GP_MAX_COORDINATE. */
#define MIN_LENGTH 1e-30

int gp_matrix_thicken(double matrix[16]) {
    gp_vec3 columns[3];
    size_t first = 0;
    for (size_t i = 0; i < 3; i++) {
        columns[i] = gp_vec3_load(matrix + 4 * i);
        first = gp_length(columns[i]) > gp_length(columns[first]) ? i : first;
    }
    const double size = gp_length(columns[first]);
    if (size < MIN_LENGTH) {
        for (size_t i = 0; i < 12; i++)
            matrix[i] = 0;
        return 0;
    }
    const gp_affine given = gp_affine_load(matrix);
    int rank = 3;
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
        rank--;
    }
    const gp_vec3 normal = gp_scale(gp_unit(gp_cross(along, columns[second])), swapped ? -1 : 1);
    const double height = gp_dot(normal, columns[third]);
    if (fabs(height) <= THICKNESS * gp_length(columns[third]) + MIN_LENGTH) {
        /* The sign of a singular matrix's height is only rounding, and must not make a mirror. */
        const bool mirrors = height < 0 && !gp_is_singular(&given);
        columns[third] = gp_add(
            columns[third], gp_scale(normal, (mirrors ? -THICKNESS : THICKNESS) * size - height));
        rank--;
    }
    for (size_t i = 0; i < 3; i++)
        gp_vec3_store(matrix + 4 * i, columns[i]);
    return rank;
}
