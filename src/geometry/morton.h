/* Sorts a BVH's items by the Morton codes of their centres.
 *
 * The items' domain is cut into a grid of 1024 cubic cells a side. A cell's code interleaves the
 * bits of its three coordinates, so cells that are close in the order are close in space. An item's
 * sort key is its code above its number:
 *
 *     bit  63 62 | 61 60 59 | 58 57 56 | ... | 34 33 32 | 31 ... 0
 *           0  0 | x9 y9 z9 | x8 y8 z8 | ... | x0 y0 z0 |   item
 *
 * Only the order within a range matters, so a range may get new codes from a grid of its own. */
#ifndef GP_GEOMETRY_MORTON_H
#define GP_GEOMETRY_MORTON_H

#include "geometry/bvh.h"

#include <assert.h>

typedef struct gp_morton {
    const gp_bvh_input *input;
    uint64_t *keys, *spare;
    const gp_affine *rotation; /* of the grid, or NULL */
} gp_morton;

/* A range of `keys`. */
typedef struct gp_range {
    uint32_t first, count;
} gp_range;

/* Fills `keys`, sorted, with the items `first` to `first + count - 1`. It may swap `keys` and
 * `spare`. `domain` is NULL or an AABB around the items. */
void gp_morton_sort(gp_morton *morton, uint32_t first, uint32_t count, const gp_aabb *domain,
                    unsigned workers);
/* Gives a range new codes from a grid that fits just its items, and sorts it again. */
void gp_morton_refine(const gp_morton *morton, gp_range items);
/* The centre of the item of keys[place], along the grid's axes. */
gp_vec3 gp_morton_center(const gp_morton *morton, uint32_t place);

/* The key bits in which the first and last Morton codes of a sorted range differ. */
static inline uint64_t gp_differing_code_bits(const gp_morton *morton, gp_range items) {
    assert(items.count > 0);
    return (morton->keys[items.first] ^ morton->keys[items.first + items.count - 1]) >> 32 << 32;
}

/* The items of one task, when `count` items are shared out among workers. */
static inline gp_range gp_task_items(uint32_t count, size_t task) {
    const uint32_t first = (uint32_t)task * GP_TASK_ITEMS;
    return (gp_range){first, count - first < GP_TASK_ITEMS ? count - first : GP_TASK_ITEMS};
}

static inline size_t gp_task_count(uint32_t count) {
    return ((size_t)count + GP_TASK_ITEMS - 1) / GP_TASK_ITEMS;
}

#endif
