/* Vectors, axis-aligned bounding boxes (AABBs) and affine maps in double precision, which cglm does
 * not have. */
#ifndef GP_BASE_VECTOR_H
#define GP_BASE_VECTOR_H

#include <math.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define GP_PI 3.14159265358979323846
/* The largest coordinate. Squares of it fit a double, and it fits the BVH's floats. */
#define GP_MAX_COORDINATE 1e30

typedef struct gp_vec3 {
    double x, y, z;
} gp_vec3;

typedef struct gp_aabb {
    gp_vec3 min, max;
} gp_aabb;

/* The function normal . p + offset. As a half-space, it keeps what is not negative. */
typedef struct gp_plane {
    gp_vec3 normal;
    double offset;
} gp_plane;

/* An affine map, as the function that gives each coordinate. */
typedef struct gp_affine {
    gp_plane x, y, z;
} gp_affine;

/* Unlike fmin and fmax, these are one instruction. */
static inline double gp_min(double a, double b) {
    return a < b ? a : b;
}
static inline double gp_max(double a, double b) {
    return a > b ? a : b;
}
static inline double gp_clamp(double value, double low, double high) {
    return gp_min(gp_max(value, low), high);
}

static inline gp_vec3 gp_vec3_load(const double *xyz) {
    return (gp_vec3){xyz[0], xyz[1], xyz[2]};
}
static inline void gp_vec3_store(double *xyz, gp_vec3 a) {
    xyz[0] = a.x;
    xyz[1] = a.y;
    xyz[2] = a.z;
}
/* Axes are numbered 0, 1 and 2. */
static inline gp_vec3 gp_axis(int axis) {
    return (gp_vec3){axis == 0, axis == 1, axis == 2};
}
static inline double gp_component(gp_vec3 a, int axis) {
    return axis == 0 ? a.x : axis == 1 ? a.y : a.z;
}
/* The axis of the largest component, whatever its sign; the first of them in a tie. */
static inline int gp_dominant_axis(gp_vec3 a) {
    const int axis = fabs(a.y) > fabs(a.x);
    return fabs(a.z) > fabs(gp_component(a, axis)) ? 2 : axis;
}
static inline gp_vec3 gp_add(gp_vec3 a, gp_vec3 b) {
    return (gp_vec3){a.x + b.x, a.y + b.y, a.z + b.z};
}
static inline gp_vec3 gp_sub(gp_vec3 a, gp_vec3 b) {
    return (gp_vec3){a.x - b.x, a.y - b.y, a.z - b.z};
}
static inline gp_vec3 gp_scale(gp_vec3 a, double factor) {
    return (gp_vec3){a.x * factor, a.y * factor, a.z * factor};
}
/* a + factor * b */
static inline gp_vec3 gp_add_scaled(gp_vec3 a, gp_vec3 b, double factor) {
    return gp_add(a, gp_scale(b, factor));
}
static inline gp_vec3 gp_abs(gp_vec3 a) {
    return (gp_vec3){fabs(a.x), fabs(a.y), fabs(a.z)};
}
static inline gp_vec3 gp_lower(gp_vec3 a, gp_vec3 b) {
    return (gp_vec3){gp_min(a.x, b.x), gp_min(a.y, b.y), gp_min(a.z, b.z)};
}
static inline gp_vec3 gp_upper(gp_vec3 a, gp_vec3 b) {
    return (gp_vec3){gp_max(a.x, b.x), gp_max(a.y, b.y), gp_max(a.z, b.z)};
}
static inline double gp_dot(gp_vec3 a, gp_vec3 b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}
static inline gp_vec3 gp_cross(gp_vec3 a, gp_vec3 b) {
    return (gp_vec3){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}
static inline double gp_length(gp_vec3 a) {
    return sqrt(gp_dot(a, a));
}
static inline double gp_distance(gp_vec3 a, gp_vec3 b) {
    return gp_length(gp_sub(a, b));
}
static inline double gp_largest(gp_vec3 a) {
    return gp_max(fabs(a.x), gp_max(fabs(a.y), fabs(a.z)));
}
static inline bool gp_equal(gp_vec3 a, gp_vec3 b) {
    return a.x == b.x && a.y == b.y && a.z == b.z;
}
/* A zero vector stays zero. */
static inline gp_vec3 gp_unit(gp_vec3 a) {
    const double length = gp_length(a);
    return length > 0 ? gp_scale(a, 1 / length) : a;
}
/* Exact at both ends. */
static inline gp_vec3 gp_mix(gp_vec3 a, gp_vec3 b, double t) {
    return t == 1 ? b : gp_add(a, gp_scale(gp_sub(b, a), t));
}
/* Twice the area, towards the counter-clockwise side. */
static inline gp_vec3 gp_triangle_normal(gp_vec3 a, gp_vec3 b, gp_vec3 c) {
    return gp_cross(gp_sub(b, a), gp_sub(c, a));
}
/* For weights that sum to 1. Differences keep the detail of a triangle far from the origin. */
static inline gp_vec3 gp_blend(const gp_vec3 corners[3], const double weights[3]) {
    return gp_add(corners[0], gp_add(gp_scale(gp_sub(corners[1], corners[0]), weights[1]),
                                     gp_scale(gp_sub(corners[2], corners[0]), weights[2])));
}
/* False for NaN too. */
static inline bool gp_in_range(gp_vec3 a) {
    return fabs(a.x) <= GP_MAX_COORDINATE && fabs(a.y) <= GP_MAX_COORDINATE &&
           fabs(a.z) <= GP_MAX_COORDINATE;
}

static inline gp_aabb gp_aabb_empty(void) {
    return (gp_aabb){{HUGE_VAL, HUGE_VAL, HUGE_VAL}, {-HUGE_VAL, -HUGE_VAL, -HUGE_VAL}};
}
static inline gp_aabb gp_aabb_load(const double *min, const double *max) {
    return (gp_aabb){gp_vec3_load(min), gp_vec3_load(max)};
}
static inline bool gp_aabb_is_empty(gp_aabb box) {
    return box.min.x > box.max.x;
}
static inline gp_aabb gp_aabb_with(gp_aabb box, gp_vec3 point) {
    return (gp_aabb){gp_lower(box.min, point), gp_upper(box.max, point)};
}
static inline gp_aabb gp_aabb_join(gp_aabb a, gp_aabb b) {
    return (gp_aabb){gp_lower(a.min, b.min), gp_upper(a.max, b.max)};
}
static inline gp_vec3 gp_aabb_center(gp_aabb box) {
    return gp_scale(gp_add(box.min, box.max), 0.5);
}
static inline gp_vec3 gp_aabb_size(gp_aabb box) {
    return gp_sub(box.max, box.min);
}
static inline double gp_aabb_diagonal(gp_aabb box) {
    return gp_distance(box.min, box.max);
}
/* `corner` is from 0 to 7. */
static inline gp_vec3 gp_aabb_corner(gp_aabb box, int corner) {
    return (gp_vec3){corner & 1 ? box.max.x : box.min.x, corner & 2 ? box.max.y : box.min.y,
                     corner & 4 ? box.max.z : box.min.z};
}

static inline double gp_plane_at(gp_plane plane, gp_vec3 point) {
    return gp_dot(plane.normal, point) + plane.offset;
}
static inline gp_plane gp_plane_scale(gp_plane plane, double factor) {
    return (gp_plane){gp_scale(plane.normal, factor), plane.offset * factor};
}
/* a + factor * b */
static inline gp_plane gp_plane_add(gp_plane a, gp_plane b, double factor) {
    return (gp_plane){gp_add(a.normal, gp_scale(b.normal, factor)), a.offset + b.offset * factor};
}

/* The least and the most that a function gives in a box. */
static inline void gp_range_over(gp_plane plane, const gp_aabb *box, double *low, double *high) {
    const gp_vec3 n = plane.normal;
    const gp_vec3 a = {n.x * box->min.x, n.y * box->min.y, n.z * box->min.z};
    const gp_vec3 b = {n.x * box->max.x, n.y * box->max.y, n.z * box->max.z};
    const gp_vec3 least = gp_lower(a, b), most = gp_upper(a, b);
    /* The order of the sum is that of gp_plane_at. Rounding is monotonic, so no point of the box
     * can then fall outside the range. */
    *low = least.x + least.y + least.z + plane.offset;
    *high = most.x + most.y + most.z + plane.offset;
}

static inline gp_affine gp_affine_identity(void) {
    return (gp_affine){{{1, 0, 0}, 0}, {{0, 1, 0}, 0}, {{0, 0, 1}, 0}};
}
static inline gp_vec3 gp_apply(const gp_affine *map, gp_vec3 point) {
    return (gp_vec3){gp_plane_at(map->x, point), gp_plane_at(map->y, point),
                     gp_plane_at(map->z, point)};
}
static inline gp_vec3 gp_apply_linear(const gp_affine *map, gp_vec3 direction) {
    return (gp_vec3){gp_dot(map->x.normal, direction), gp_dot(map->y.normal, direction),
                     gp_dot(map->z.normal, direction)};
}
static inline gp_vec3 gp_translation(const gp_affine *map) {
    return (gp_vec3){map->x.offset, map->y.offset, map->z.offset};
}
/* The map with no translation and no negative number. It takes the half size of a box to that of
 * the AABB round the box's image. */
static inline gp_affine gp_abs_linear(const gp_affine *map) {
    return (gp_affine){
        {gp_abs(map->x.normal), 0}, {gp_abs(map->y.normal), 0}, {gp_abs(map->z.normal), 0}};
}
/* The same function, of the points that go into `map`. */
static inline gp_plane gp_pull_back(gp_plane plane, const gp_affine *map) {
    gp_plane pulled = {{0, 0, 0}, plane.offset};
    pulled = gp_plane_add(pulled, map->x, plane.normal.x);
    pulled = gp_plane_add(pulled, map->y, plane.normal.y);
    return gp_plane_add(pulled, map->z, plane.normal.z);
}
/* `inner` first, then `outer`. */
static inline gp_affine gp_compose(const gp_affine *outer, const gp_affine *inner) {
    return (gp_affine){gp_pull_back(outer->x, inner), gp_pull_back(outer->y, inner),
                       gp_pull_back(outer->z, inner)};
}
static inline double gp_determinant(const gp_affine *map) {
    return gp_dot(map->x.normal, gp_cross(map->y.normal, map->z.normal));
}

/* One row of a column-major 4x4 matrix. */
static inline gp_plane gp_matrix_row(const double matrix[16], int row) {
    return (gp_plane){{matrix[row], matrix[4 + row], matrix[8 + row]}, matrix[12 + row]};
}
/* From a column-major matrix that is known to be affine. */
static inline gp_affine gp_affine_load(const double matrix[16]) {
    return (gp_affine){gp_matrix_row(matrix, 0), gp_matrix_row(matrix, 1),
                       gp_matrix_row(matrix, 2)};
}

extern const double gp_identity_matrix[16];
/* For column-major 4x4 matrices: `inner` first, then `outer`. `product` may be either of them. */
void gp_matrix_multiply(const double outer[16], const double inner[16], double product[16]);

/* The place of the first number that is NaN or infinite, or `count`. */
size_t gp_first_not_finite(const double *numbers, size_t count);
bool gp_is_singular(const gp_affine *map);
bool gp_affine_equal(const gp_affine *a, const gp_affine *b);
/* `map` must not be singular. */
gp_affine gp_inverse(const gp_affine *map);
/* Returns NULL, or why the matrix is not an affine one, to follow its name. */
const char *gp_matrix_fault(const double matrix[16]);
/* Reads a matrix that must also be invertible, and returns its fault in the same way. */
const char *gp_affine_from_matrix(gp_affine *map, const double matrix[16]);
void gp_affine_to_matrix(double matrix[16], const gp_affine *map);
/* A box that holds the mapped box, whatever the rounding. */
gp_aabb gp_apply_aabb(const gp_affine *map, gp_aabb box);

#endif
