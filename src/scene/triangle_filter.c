/* This is the test of intersect.h, in the mesh's own space and for four triangles at a time. A
 * triangle is ruled out if two of its edge functions have opposite signs, each by more than its
 * error can be. Where a float overflows, the comparisons fail and the triangle passes. */
#include "scene/triangle_filter.h"

#include <float.h>

/* What the shear's few float operations may do to a coordinate, as a share of their operands. */
#define SHEAR_ROUNDING (4 * FLT_EPSILON)
/* An edge function is two products of coordinates, so it is off by up to four errors times the
 * largest coordinate. The exact test's margin adds up to three more. */
#define EDGE_ERRORS 8

/* Floats are used as they are. Doubles are taken from the BVH's origin, to keep their detail. */
static gp_vec3 origin_of(const gp_mesh *mesh) {
    return mesh->position_type == GLPICK_DOUBLE ? mesh->primitives[GLPICK_DIMENSION_FACE].bvh.origin
                                                : (gp_vec3){0, 0, 0};
}

void gp_filter_begin(gp_triangle_filter *filter, const gp_mesh *mesh, const gp_ray_walk *walk) {
    static const uint8_t AXES[4][3] = {{1, 2, 0}, {2, 0, 1}, {0, 1, 2}, {0, 1, 2}};
    const gp_padded_ray *ray = &walk->ray;
    const gp_vec3 size = gp_abs(ray->step);
    const gp_vec3 from = gp_add(ray->start, gp_sub(walk->bvh->origin, origin_of(mesh)));
    double start[3], step[3];
    gp_vec3_store(start, from);
    gp_vec3_store(step, ray->step);
    const uint8_t *axes = AXES[(size.y > size.x) + 2 * (size.z > gp_max(size.x, size.y))];
    filter->mesh = mesh;
    for (int i = 0; i < 3; i++) {
        filter->axes[i] = axes[i];
        filter->start[i] = gp_splat_float((float)start[axes[i]]);
    }
    /* The step's largest component is 1 or -1, so this divides by it. */
    for (int i = 0; i < 2; i++)
        filter->slopes[i] = gp_splat_float((float)(step[axes[i]] * step[axes[2]]));
    filter->pad = gp_splat_float(
        (float)(2 * gp_largest(ray->pad) + (double)SHEAR_ROUNDING * gp_largest(from)));
}

static inline gp_float4 edge_function(const gp_float4 x[3], const gp_float4 y[3], int from,
                                      int to) {
    return gp_sub4(gp_mul4(x[from], y[to]), gp_mul4(y[from], x[to]));
}

/* Takes [corner][axis], and gives a bit for each triangle that is ruled out. */
static inline unsigned rule_out(const gp_triangle_filter *filter, gp_float4 corners[3][3]) {
    gp_float4 x[3], y[3], across = gp_splat_float(0), along = across;
    for (int i = 0; i < 3; i++) {
        gp_float4 offset[3];
        for (int axis = 0; axis < 3; axis++)
            offset[axis] = gp_sub4(corners[i][filter->axes[axis]], filter->start[axis]);
        x[i] = gp_sub4(offset[0], gp_mul4(offset[2], filter->slopes[0]));
        y[i] = gp_sub4(offset[1], gp_mul4(offset[2], filter->slopes[1]));
        across = gp_max4(across, gp_max4(gp_abs4(x[i]), gp_abs4(y[i])));
        along = gp_max4(along, gp_abs4(offset[2]));
    }
    const gp_float4 error =
        gp_add4(filter->pad, gp_mul4(gp_add4(across, along), gp_splat_float(SHEAR_ROUNDING)));
    const gp_float4 margin =
        gp_add4(gp_mul4(gp_mul4(error, gp_splat_float(EDGE_ERRORS)), gp_add4(across, error)),
                gp_splat_float(FLT_MIN));
    const gp_float4 u = edge_function(x, y, 1, 2), v = edge_function(x, y, 2, 0),
                    w = edge_function(x, y, 0, 1);
    const gp_float4 least = gp_min4(u, gp_min4(v, w)), most = gp_max4(u, gp_max4(v, w));
    return gp_mask_bits(
        gp_and4(gp_below4(margin, gp_sub4(gp_splat_float(0), least)), gp_below4(margin, most)));
}

/* The vertex numbers of a job's triangles. One that is not full repeats its first. */
typedef struct triangles {
    const uint32_t *vertices[4];
    uint32_t found[4][3]; /* for those that the mesh has no list of */
} triangles;

static inline void find_vertices(const gp_filter_job *job, triangles *four) {
    static const uint8_t PLACES[GP_LEAF_ITEMS + 1][4] = {{0},          {0},          {0, 1},
                                                         {0, 1, 2},    {0, 1, 2, 3}, {0, 1, 2, 3},
                                                         {0, 1, 2, 3}, {0, 1, 2, 3}, {0, 1, 2, 3}};
    const gp_primitives *faces = &job->filter->mesh->primitives[GLPICK_DIMENSION_FACE];
    const uint8_t *places = PLACES[job->count];
    if (faces->size == 3 && faces->corners)
        for (int lane = 0; lane < 4; lane++) {
            four->vertices[lane] = faces->corners + 3 * (size_t)job->pieces[places[lane]];
            gp_prefetch(four->vertices[lane]);
        }
    else
        for (int lane = 0; lane < 4; lane++) {
            gp_piece_vertices(faces, job->pieces[places[lane]], four->found[lane]);
            four->vertices[lane] = four->found[lane];
        }
}

static void load_doubles(const gp_mesh *mesh, const triangles *four, int corner, gp_float4 xyz[3]) {
    gp_vec3 at[4];
    for (int lane = 0; lane < 4; lane++)
        at[lane] = gp_sub(gp_mesh_position(mesh, four->vertices[lane][corner]), origin_of(mesh));
    xyz[0] = gp_floats((float)at[0].x, (float)at[1].x, (float)at[2].x, (float)at[3].x);
    xyz[1] = gp_floats((float)at[0].y, (float)at[1].y, (float)at[2].y, (float)at[3].y);
    xyz[2] = gp_floats((float)at[0].z, (float)at[1].z, (float)at[2].z, (float)at[3].z);
}

/* The host's array may end with a position, so nothing beyond one is read. */
static inline void load_floats(const gp_mesh *mesh, const triangles *four, int corner,
                               gp_float4 xyz[3]) {
    const unsigned char *at[4];
    for (int lane = 0; lane < 4; lane++)
        at[lane] = mesh->positions + four->vertices[lane][corner] * mesh->stride;
    const gp_float4 xy[2] = {gp_load_pairs(at[0], at[1]), gp_load_pairs(at[2], at[3])};
    const gp_float4 yz[2] = {gp_load_pairs(at[0] + sizeof(float), at[1] + sizeof(float)),
                             gp_load_pairs(at[2] + sizeof(float), at[3] + sizeof(float))};
    xyz[0] = GP_SHUFFLE(xy[0], 0, 2, xy[1], 0, 2);
    xyz[1] = GP_SHUFFLE(xy[0], 1, 3, xy[1], 1, 3);
    xyz[2] = GP_SHUFFLE(yz[0], 1, 3, yz[1], 1, 3);
}

void gp_filter_run(gp_filter_job *jobs, size_t count) {
    static const uint8_t LANES[GP_LEAF_ITEMS + 1] = {0, 1, 3, 7, 15, 15, 15, 15, 15};
    assert(count <= GP_MOST_FILTER_JOBS);
    triangles fours[GP_MOST_FILTER_JOBS];
    for (size_t i = 0; i < count; i++)
        find_vertices(&jobs[i], &fours[i]);
    for (size_t i = 0; i < count; i++) {
        const gp_mesh *mesh = jobs[i].filter->mesh;
        for (int lane = 0; lane < 4; lane++)
            gp_prefetch(mesh->positions + fours[i].vertices[lane][lane % 3] * mesh->stride);
    }
    for (size_t i = 0; i < count; i++) {
        const gp_mesh *mesh = jobs[i].filter->mesh;
        gp_float4 corners[3][3];
        if (mesh->position_type == GLPICK_DOUBLE)
            for (int corner = 0; corner < 3; corner++)
                load_doubles(mesh, &fours[i], corner, corners[corner]);
        else
            for (int corner = 0; corner < 3; corner++)
                load_floats(mesh, &fours[i], corner, corners[corner]);
        jobs[i].passed = LANES[jobs[i].count] & ~rule_out(jobs[i].filter, corners);
    }
}
