#include "reference.h"

#include <string.h>

static const double identity[16] = {[0] = 1, [5] = 1, [10] = 1, [15] = 1};

void matrix_multiply(const double *a, const double *b, double out[16]) {
    double product[16] = {0};
    for (int i = 0; i < 16; i++)
        for (int k = 0; k < 4; k++)
            product[i] += (a ? a : identity)[i % 4 + 4 * k] * (b ? b : identity)[i / 4 * 4 + k];
    memcpy(out, product, sizeof product);
}

void matrix_apply(const double *matrix, const double point[3], double out[3]) {
    const double *m = matrix ? matrix : identity;
    const double x = point[0], y = point[1], z = point[2];
    for (int i = 0; i < 3; i++)
        out[i] = m[i] * x + m[4 + i] * y + m[8 + i] * z + m[12 + i];
}

void mesh_position(const glpick_mesh_desc *mesh, uint32_t vertex, double out[3]) {
    const bool doubles = mesh->position_type == GLPICK_DOUBLE;
    const size_t packed = doubles ? sizeof(double[3]) : sizeof(float[3]);
    const void *at = (const char *)mesh->positions +
                     vertex * (mesh->position_stride ? mesh->position_stride : packed);
    for (int i = 0; i < 3; i++)
        out[i] = doubles ? ((const double *)at)[i] : ((const float *)at)[i];
}
