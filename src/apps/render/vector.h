/* Double-precision vectors and column-major matrices. cglm has floats alone, which cannot hold a
 * model far from the origin, so it takes over only once positions are relative to the eye. */
#ifndef APP_RENDER_VECTOR_H
#define APP_RENDER_VECTOR_H

#include <math.h>

typedef struct vector {
    double at[3];
} vector;

static inline vector vector_of(const double xyz[3]) {
    return (vector){{xyz[0], xyz[1], xyz[2]}};
}

static inline vector vector_axis(int axis) {
    return (vector){{axis == 0, axis == 1, axis == 2}};
}

/* a + b * scale */
static inline vector vector_step(vector a, vector b, double scale) {
    return (vector){
        {a.at[0] + b.at[0] * scale, a.at[1] + b.at[1] * scale, a.at[2] + b.at[2] * scale}};
}

static inline vector vector_minus(vector a, vector b) {
    return vector_step(a, b, -1);
}

static inline vector vector_times(vector a, double scale) {
    return vector_step((vector){{0}}, a, scale);
}

static inline vector vector_mix(vector a, vector b, double share_of_b) {
    return vector_step(a, vector_minus(b, a), share_of_b);
}

static inline double vector_dot(vector a, vector b) {
    return a.at[0] * b.at[0] + a.at[1] * b.at[1] + a.at[2] * b.at[2];
}

static inline vector vector_cross(vector a, vector b) {
    return (vector){{a.at[1] * b.at[2] - a.at[2] * b.at[1], a.at[2] * b.at[0] - a.at[0] * b.at[2],
                     a.at[0] * b.at[1] - a.at[1] * b.at[0]}};
}

static inline double vector_length(vector a) {
    return sqrt(vector_dot(a, a));
}

static inline double vector_distance(vector a, vector b) {
    return vector_length(vector_minus(a, b));
}

/* Zero stays zero. */
static inline vector vector_unit(vector a) {
    const double length = vector_length(a);
    return length > 0 ? vector_times(a, 1 / length) : a;
}

/* Through an affine matrix. */
static inline vector matrix_apply(const double matrix[16], vector point) {
    vector result = vector_of(&matrix[12]);
    for (int column = 0; column < 3; column++)
        result = vector_step(result, vector_of(&matrix[4 * column]), point.at[column]);
    return result;
}

/* `product` is neither `a` nor `b`. */
static inline void matrix_multiply(const double a[16], const double b[16], double product[16]) {
    for (int i = 0; i < 16; i++) {
        product[i] = 0;
        for (int k = 0; k < 4; k++)
            product[i] += a[4 * k + i % 4] * b[i / 4 * 4 + k];
    }
}

/* Of the upper left 3 x 3. */
static inline double matrix_determinant(const double matrix[16]) {
    return vector_dot(vector_of(matrix),
                      vector_cross(vector_of(&matrix[4]), vector_of(&matrix[8])));
}

/* A column of the upper left 3 x 3's inverse transpose, which carries normals and planes. */
static inline vector matrix_normal_column(const double matrix[16], int column) {
    return vector_times(vector_cross(vector_of(&matrix[4 * ((column + 1) % 3)]),
                                     vector_of(&matrix[4 * ((column + 2) % 3)])),
                        1 / matrix_determinant(matrix));
}

#endif
