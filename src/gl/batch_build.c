/* Lays a batch's shapes out for drawing. At equal depth the first drawn stays, so the order is
 * the user's and not the tree's. */
#include "geometry/sort.h"
#include "gl/batch.h"

#include <stdlib.h>

static int compare_groups(const void *left, const void *right) {
    const gp_batch_group *a = left, *b = right;
    if (a->object != b->object)
        return a->object->order < b->object->order ? -1 : 1;
    if (a->instance != b->instance)
        return a->instance < b->instance ? -1 : 1;
    return (int)a->dimension - (int)b->dimension;
}

static bool use_mask(gp_batch *batch, const glpick_material *mask) {
    gp_batch_run *last = &batch->runs.items[batch->runs.count - 1];
    last->end = batch->corners.count;
    return last->mask == mask || GP_PUSH(batch->allocator, batch->runs, (gp_batch_run){mask, 0});
}

static bool add_group(gp_batch *batch, const gp_batch_group *group, uint32_t stamp) {
    if (!GP_RESERVE(batch->allocator, batch->order, 2 * group->count))
        return false;
    const gp_batch_shape *shapes = batch->shapes.items + group->first;
    for (size_t i = 0; i < group->count; i++)
        batch->order.items[i] = (uint64_t)shapes[i].piece << 32 | i;
    gp_sort_keys(batch->order.items, batch->order.items + group->count, group->count, 32);
    for (size_t i = 0; i < group->count; i++) {
        const gp_batch_shape *shape = &shapes[(uint32_t)batch->order.items[i]];
        const bool masked = shape->uvs != GLPICK_NONE;
        if (!use_mask(batch, masked ? gp_piece_mask(group->object->mesh, shape->piece) : NULL))
            return false;
        if (masked)
            memcpy(batch->uvs.items + batch->corners.count, batch->shape_uvs.items + shape->uvs,
                   3 * sizeof(gp_batch_uv));
        const gp_id id = {group->object->handle.index + 1, group->instance, shape->piece,
                          stamp << GP_ID_STAMP_SHIFT | shape->detail};
        for (int corner = 0; corner < 3; corner++) {
            const float *at = shape->corners[corner];
            batch->corners.items[batch->corners.count++] =
                (gp_batch_corner){at[0], at[1], at[2], id};
        }
    }
    return true;
}

glpick_status gp_batch_build(gp_batch *batch, uint32_t stamp, glpick_error *error) {
    const size_t corner_count = 3 * batch->shapes.count;
    if (corner_count > INT32_MAX)
        return GP_FAIL(error, GLPICK_ERROR_LIMIT, "one pass has more triangles than GL can draw");
    batch->corners.count = batch->runs.count = 0;
    batch->uvs.count = batch->shape_uvs.count ? corner_count : 0;
    if (!GP_RESERVE(batch->allocator, batch->corners, corner_count) ||
        !GP_RESERVE(batch->allocator, batch->uvs, batch->uvs.count) ||
        !GP_PUSH(batch->allocator, batch->runs, (gp_batch_run){NULL, 0}))
        return GP_FAIL_MEMORY(error);
    if (batch->uvs.count)
        memset(batch->uvs.items, 0, batch->uvs.count * sizeof *batch->uvs.items);
    if (batch->groups.count > 1)
        qsort(batch->groups.items, batch->groups.count, sizeof *batch->groups.items,
              compare_groups);
    for (size_t i = 0; i < batch->groups.count; i++)
        if (batch->groups.items[i].count && !add_group(batch, &batch->groups.items[i], stamp))
            return GP_FAIL_MEMORY(error);
    batch->runs.items[batch->runs.count - 1].end = batch->corners.count;
    return GLPICK_OK;
}
