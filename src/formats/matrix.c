#include "formats/matrix.h"

#include "base/vector.h"

#include <string.h>

const double gp_identity[16] = {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1};

void gp_matrix_multiply(const double outer[16], const double inner[16], double product[16]) {
    double result[16] = {0};
    for (size_t i = 0; i < 16; i++)
        for (size_t k = 0; k < 4; k++)
            result[i] += outer[4 * k + i % 4] * inner[i / 4 * 4 + k];
    memcpy(product, result, sizeof result);
}

void gp_matrix_compose(const double translation[3], const double rotation[4], const double scale[3],
                       double matrix[16]) {
    const gp_vec3 axis = gp_vec3_load(rotation);
    const double w = rotation[3], norm = gp_dot(axis, axis) + w * w;
    memcpy(matrix, gp_identity, sizeof gp_identity);
    for (size_t column = 0; column < 3; column++) {
        const gp_vec3 unit = gp_vec3_load(gp_identity + 4 * column), across = gp_cross(axis, unit);
        const gp_vec3 turn = gp_add(gp_scale(across, w), gp_cross(axis, across));
        gp_vec3_store(
            matrix + 4 * column,
            gp_scale(gp_add(unit, gp_scale(turn, norm > 0 ? 2 / norm : 0)), scale[column]));
        matrix[12 + column] = translation[column];
    }
}

void gp_matrix_apply(const double matrix[16], const double point[3], double moved[3]) {
    const gp_vec3 from = gp_vec3_load(point);
    for (int row = 0; row < 3; row++)
        moved[row] = gp_plane_at(gp_matrix_row(matrix, row), from);
}

bool gp_matrix_mirrors(const double matrix[16]) {
    return gp_dot(gp_vec3_load(matrix),
                  gp_cross(gp_vec3_load(matrix + 4), gp_vec3_load(matrix + 8))) < 0;
}

bool gp_matrix_thicken(double matrix[16]) {
    const double thickness = 1e-6, nothing = 1e-30;
    gp_vec3 columns[3];
    size_t first = 0;
    for (size_t i = 0; i < 3; i++) {
        columns[i] = gp_vec3_load(matrix + 4 * i);
        first = gp_length(columns[i]) > gp_length(columns[first]) ? i : first;
    }
    const double size = gp_length(columns[first]);
    if (size < nothing) {
        for (size_t i = 0; i < 12; i++)
            matrix[i] = gp_identity[i] * thickness * thickness;
        return false;
    }
    /* Each further column must stand out of the span of those before it. */
    const gp_vec3 along = gp_unit(columns[first]);
    size_t second = (first + 1) % 3, third = (first + 2) % 3;
    const bool swapped =
        gp_length(gp_cross(along, columns[third])) > gp_length(gp_cross(along, columns[second]));
    if (swapped) {
        second = third;
        third = (first + 1) % 3;
    }
    if (gp_length(gp_cross(along, columns[second])) <=
        thickness * gp_length(columns[second]) + nothing) {
        const gp_vec3 other = fabs(along.x) < 0.5 ? (gp_vec3){1, 0, 0} : (gp_vec3){0, 1, 0};
        columns[second] = gp_add(gp_scale(along, gp_dot(along, columns[second])),
                                 gp_scale(gp_unit(gp_cross(along, other)), thickness * size));
    }
    const gp_vec3 normal = gp_scale(gp_unit(gp_cross(along, columns[second])), swapped ? -1 : 1);
    const double height = gp_dot(normal, columns[third]);
    if (fabs(height) <= thickness * gp_length(columns[third]) + nothing)
        columns[third] =
            gp_add(columns[third],
                   gp_scale(normal, (height < 0 ? -thickness : thickness) * size - height));
    for (size_t i = 0; i < 3; i++)
        gp_vec3_store(matrix + 4 * i, columns[i]);
    return true;
}
