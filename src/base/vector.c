#include "base/vector.h"

#include <float.h>
#include <string.h>

/* Bounds the rounding error of a determinant, as a fraction of the sum of its terms' sizes. */
#define DETERMINANT_EPSILON (8 * DBL_EPSILON)
/* The error that a product or an inverse computed in floats leaves in an affine last row. */
#define LAST_ROW_EPSILON (8 * (double)FLT_EPSILON)

const double gp_identity_matrix[16] = {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1};

void gp_matrix_multiply(const double outer[16], const double inner[16], double product[16]) {
    double result[16] = {0};
    for (size_t i = 0; i < 16; i++)
        for (size_t k = 0; k < 4; k++)
            result[i] += outer[4 * k + i % 4] * inner[i / 4 * 4 + k];
    memcpy(product, result, sizeof result);
}

size_t gp_first_not_finite(const double *numbers, size_t count) {
    size_t i = 0;
    while (i < count && isfinite(numbers[i]))
        i++;
    return i;
}

bool gp_is_singular(const gp_affine *map) {
    /* The test is relative, so a matrix is not singular merely because its scale is small. */
    const gp_vec3 a = gp_abs(map->x.normal), b = gp_abs(map->y.normal), c = gp_abs(map->z.normal);
    const double terms = a.x * (b.y * c.z + b.z * c.y) + a.y * (b.z * c.x + b.x * c.z) +
                         a.z * (b.x * c.y + b.y * c.x);
    const double determinant = fabs(gp_determinant(map));
    return !(determinant > DETERMINANT_EPSILON * terms && determinant > DBL_MIN);
}

bool gp_affine_equal(const gp_affine *a, const gp_affine *b) {
    return gp_equal(a->x.normal, b->x.normal) && gp_equal(a->y.normal, b->y.normal) &&
           gp_equal(a->z.normal, b->z.normal) && gp_equal(gp_translation(a), gp_translation(b));
}

gp_affine gp_inverse(const gp_affine *map) {
    const gp_vec3 x = map->x.normal, y = map->y.normal, z = map->z.normal;
    const double factor = 1 / gp_determinant(map);
    const gp_vec3 a = gp_scale(gp_cross(y, z), factor), b = gp_scale(gp_cross(z, x), factor),
                  c = gp_scale(gp_cross(x, y), factor);
    gp_affine inverse = {{{a.x, b.x, c.x}, 0}, {{a.y, b.y, c.y}, 0}, {{a.z, b.z, c.z}, 0}};
    const gp_vec3 shift = gp_apply_linear(&inverse, gp_translation(map));
    inverse.x.offset = -shift.x;
    inverse.y.offset = -shift.y;
    inverse.z.offset = -shift.z;
    return inverse;
}

const char *gp_matrix_fault(const double matrix[16]) {
    for (int i = 0; i < 16; i++)
        if (!(fabs(matrix[i]) <= GP_MAX_COORDINATE))
            return "has a number that is NaN, infinite or above 1e30";
    const gp_plane last = gp_matrix_row(matrix, 3);
    if (gp_largest(last.normal) > LAST_ROW_EPSILON || fabs(last.offset - 1) > LAST_ROW_EPSILON)
        return "is not affine: its last row must be 0 0 0 1 (matrices are column-major)";
    return NULL;
}

const char *gp_affine_from_matrix(gp_affine *map, const double matrix[16]) {
    const char *fault = gp_matrix_fault(matrix);
    if (fault)
        return fault;
    *map = gp_affine_load(matrix);
    return gp_is_singular(map) ? "is singular" : NULL;
}

void gp_affine_to_matrix(double matrix[16], const gp_affine *map) {
    const gp_plane rows[4] = {map->x, map->y, map->z, {{0, 0, 0}, 1}};
    for (int row = 0; row < 4; row++) {
        matrix[row] = rows[row].normal.x;
        matrix[4 + row] = rows[row].normal.y;
        matrix[8 + row] = rows[row].normal.z;
        matrix[12 + row] = rows[row].offset;
    }
}

gp_aabb gp_apply_aabb(const gp_affine *map, gp_aabb box) {
    if (gp_aabb_is_empty(box))
        return box;
    gp_aabb mapped;
    gp_range_over(map->x, &box, &mapped.min.x, &mapped.max.x);
    gp_range_over(map->y, &box, &mapped.min.y, &mapped.max.y);
    gp_range_over(map->z, &box, &mapped.min.z, &mapped.max.z);
    return mapped;
}
