/* Puts a tree's items in order along a Morton curve through a grid of cells. */
#ifndef GP_GEOMETRY_MORTON_H
#define GP_GEOMETRY_MORTON_H

#include "geometry/bvh.h"

typedef struct gp_morton {
    const gp_bvh_source *source;
    uint64_t *keys, *spare;    /* the cell above, the item below */
    const gp_affine *rotation; /* of the grid, or NULL */
} gp_morton;

/* Places in `keys`. */
typedef struct gp_range {
    uint32_t first, count;
} gp_range;

/* Fills `keys`, sorted, with the items first to first + count - 1; it may swap the two arrays.
 * `domain` is NULL or a box round the items. */
void gp_morton_sort(gp_morton *morton, uint32_t first, uint32_t count, const gp_aabb *domain,
                    unsigned workers);
/* Sorts some of the keys again, in a grid of their own. */
void gp_morton_refine(const gp_morton *morton, gp_range items);
/* The centre of the item at a place in `keys`. */
gp_vec3 gp_morton_center(const gp_morton *morton, uint32_t place);

/* The bits in which the first and last cells of a sorted range differ. */
static inline uint64_t gp_differing_cell_bits(const gp_morton *morton, gp_range items) {
    return (morton->keys[items.first] ^ morton->keys[items.first + items.count - 1]) >> 32 << 32;
}

/* The items of one of the tasks that a whole is cut into. */
static inline gp_range gp_task_items(uint32_t count, size_t task) {
    const uint32_t first = (uint32_t)task * GP_TASK_ITEMS;
    return (gp_range){first, count - first < GP_TASK_ITEMS ? count - first : GP_TASK_ITEMS};
}

static inline size_t gp_task_count(uint32_t count) {
    return ((size_t)count + GP_TASK_ITEMS - 1) / GP_TASK_ITEMS;
}

#endif
