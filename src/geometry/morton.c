#include "geometry/morton.h"

#include "geometry/oriented_nodes.h"
#include "geometry/sort.h"

#include <string.h>

/* A smaller domain counts as one point, since the scale to its grid might overflow a float. */
#define SMALLEST_DOMAIN 1e-30

enum {
    GRID = 1024, /* cells along an axis: three 10-bit numbers fit the upper half of a key */
    BATCH = 128
};

gp_vec3 gp_morton_center(const gp_morton *morton, uint32_t place) {
    const uint32_t item = (uint32_t)morton->keys[place];
    const gp_aabb aabb = morton->rotation ? gp_oriented_aabb(morton->input, &item, 1,
                                                             (gp_vec3){0, 0, 0}, morton->rotation)
                                          : morton->input->bound(morton->input->data, &item, 1);
    return gp_aabb_is_empty(aabb) ? (gp_vec3){0, 0, 0} : gp_aabb_center(aabb);
}

static inline gp_int4 spread_step(gp_int4 bits, int32_t shift, int32_t mask) {
    return gp_and4(gp_or4(bits, gp_shift_left4(bits, shift)), gp_splat_int(mask));
}

/* Turns four grid positions into cell coordinates, with two zero bits between each pair of bits. */
static inline gp_int4 spread_cells(gp_float4 positions) {
    gp_int4 bits =
        gp_truncate4(gp_min4(gp_max4(positions, gp_splat_float(0)), gp_splat_float(GRID - 1)));
    bits = spread_step(bits, 16, 0x030000ff);
    bits = spread_step(bits, 8, 0x0300f00f);
    bits = spread_step(bits, 4, 0x030c30c3);
    return spread_step(bits, 2, 0x09249249);
}

/* One axis's share of the Morton codes of four points in the grid. */
static inline gp_int4 axis_bits(const gp_float4 at[4], int axis) {
    const gp_float4 positions = gp_floats(GP_LANE(at[0], axis), GP_LANE(at[1], axis),
                                          GP_LANE(at[2], axis), GP_LANE(at[3], axis));
    return gp_shift_left4(spread_cells(positions), 2 - axis);
}

static inline gp_int4 codes_of(const gp_float4 at[4]) {
    return gp_or4(gp_or4(axis_bits(at, 0), axis_bits(at, 1)), axis_bits(at, 2));
}

static gp_float4 to_floats(gp_vec3 point) {
    return gp_floats((float)point.x, (float)point.y, (float)point.z, 0);
}

static double grid_scale(gp_aabb domain) {
    const double size = gp_largest(gp_aabb_size(domain));
    return size > SMALLEST_DOMAIN ? (double)GRID / size : 0;
}

static gp_aabb aabb_of_centers(const gp_morton *morton, gp_range items) {
    gp_aabb aabb = gp_aabb_empty();
    for (uint32_t i = 0; i < items.count; i++)
        aabb = gp_aabb_with(aabb, gp_morton_center(morton, items.first + i));
    return aabb;
}

static void assign_codes(const gp_morton *morton, gp_range items, gp_aabb domain) {
    const double scale = grid_scale(domain);
    for (uint32_t place = items.first; place < items.first + items.count; place++) {
        const gp_int4 bits = spread_cells(
            to_floats(gp_scale(gp_sub(gp_morton_center(morton, place), domain.min), scale)));
        const int32_t code = GP_LANE(bits, 0) << 2 | GP_LANE(bits, 1) << 1 | GP_LANE(bits, 2);
        morton->keys[place] = (uint64_t)code << 32 | (uint32_t)morton->keys[place];
    }
}

/* Makes the keys of at most BATCH consecutive items, four at a time, from the input's `centers`. */
static void make_keys_simd(const gp_bvh_input *input, gp_range items, gp_aabb domain,
                           uint64_t *keys) {
    const gp_float4 origin = to_floats(domain.min);
    const gp_float4 scale = gp_splat_float((float)grid_scale(domain));
    gp_float4 centers[BATCH + 3];
    input->centers(input->data, items.first, items.count, centers);
    for (uint32_t i = 0; i < items.count; i++)
        centers[i] = gp_mul4(gp_sub4(centers[i], origin), scale);
    memset(centers + items.count, 0, 3 * sizeof *centers);
    uint32_t codes[BATCH];
    for (uint32_t i = 0; i < items.count; i += 4) {
        const gp_int4 four = codes_of(centers + i);
        memcpy(codes + i, &four, sizeof four);
    }
    for (uint32_t i = 0; i < items.count; i++)
        keys[i] = (uint64_t)codes[i] << 32 | (items.first + i);
}

typedef struct key_job {
    const gp_morton *morton;
    uint32_t first, count;
    gp_aabb domain;
} key_job;

static bool make_keys(void *data, size_t task, unsigned worker) {
    const key_job *work = data;
    const gp_morton *morton = work->morton;
    const gp_range own = gp_task_items(work->count, task);
    const uint32_t end = own.first + own.count;
    (void)worker;
    if (morton->input->centers) {
        for (uint32_t place = own.first; place < end; place += BATCH)
            make_keys_simd(
                morton->input,
                (gp_range){work->first + place, end - place < BATCH ? end - place : BATCH},
                work->domain, morton->keys + place);
        return true;
    }
    for (uint32_t place = own.first; place < end; place++)
        morton->keys[place] = work->first + place;
    assign_codes(morton, own, work->domain);
    return true;
}

void gp_morton_sort(gp_morton *morton, uint32_t first, uint32_t count, const gp_aabb *domain,
                    unsigned workers) {
    for (uint32_t i = 0; !domain && i < count; i++)
        morton->keys[i] = first + i;
    key_job work = {morton, first, count,
                    domain ? *domain : aabb_of_centers(morton, (gp_range){0, count})};
    gp_run_tasks(workers, gp_task_count(count), make_keys, &work);
    uint64_t *sorted = gp_sort_keys_shared(morton->keys, morton->spare, count, workers);
    if (sorted != morton->keys) {
        morton->spare = morton->keys;
        morton->keys = sorted;
    }
}

void gp_morton_refine(const gp_morton *morton, gp_range items) {
    uint64_t *keys = morton->keys + items.first;
    assign_codes(morton, items, aabb_of_centers(morton, items));
    gp_sort_keys(keys, morton->spare + items.first, items.count, 32);
    /* Items with the same centre get distinct codes, so that they are not refined again. */
    if (!gp_differing_code_bits(morton, items))
        for (uint32_t i = 0; i < items.count; i++)
            keys[i] = (uint64_t)i << 32 | (uint32_t)keys[i];
}
