/* Lays a batch's shapes out for drawing. At equal depth the first drawn stays, so the order is
 * the user's and not the tree's. */
#include "geometry/sort.h"
#include "id_pass/batch.h"

#include <stdlib.h>

static int compare_groups(const void *left, const void *right) {
    const gp_batch_group *a = left, *b = right;
    if (a->object != b->object)
        return a->object->order < b->object->order ? -1 : 1;
    if (a->instance != b->instance)
        return a->instance < b->instance ? -1 : 1;
    return (int)a->dimension - (int)b->dimension;
}

static bool use_mask(const gp_batch *batch, gp_drawing *drawing, const glpick_material *mask) {
    gp_batch_run *last = &drawing->runs.items[drawing->runs.count - 1];
    last->end = drawing->corners.count;
    return last->mask == mask || GP_PUSH(batch->allocator, drawing->runs, (gp_batch_run){mask, 0});
}

static bool add_group(const gp_batch *batch, gp_drawing *drawing, const gp_batch_group *group,
                      uint32_t stamp) {
    if (!GP_RESERVE(batch->allocator, drawing->order, 2 * group->count))
        return false;
    const gp_batch_triangle *triangles = batch->triangles.items + group->first;
    for (size_t i = 0; i < group->count; i++)
        drawing->order.items[i] = (uint64_t)triangles[i].piece << 32 | i;
    gp_sort_keys(drawing->order.items, drawing->order.items + group->count, group->count, 32);
    for (size_t i = 0; i < group->count; i++) {
        const gp_batch_triangle *triangle = &triangles[(uint32_t)drawing->order.items[i]];
        const bool masked = triangle->uvs != GLPICK_NONE;
        if (!use_mask(batch, drawing,
                      masked ? gp_piece_mask(group->object->mesh, triangle->piece) : NULL))
            return false;
        if (masked)
            memcpy(drawing->uvs.items + drawing->corners.count,
                   batch->triangle_uvs.items + triangle->uvs, 3 * sizeof(gp_batch_uv));
        const gp_id id = {group->object->handle.index + 1, group->instance, triangle->piece,
                          stamp << GP_ID_STAMP_SHIFT | triangle->detail};
        for (int corner = 0; corner < 3; corner++) {
            const float *at = triangle->corners[corner];
            drawing->corners.items[drawing->corners.count++] =
                (gp_batch_corner){at[0], at[1], at[2], id};
        }
    }
    return true;
}

glpick_status gp_batch_build(gp_batch *batch, gp_drawing *drawing, uint32_t stamp,
                             glpick_error *error) {
    const size_t corner_count = 3 * batch->triangles.count;
    if (corner_count > INT32_MAX)
        return GP_FAIL(error, GLPICK_ERROR_LIMIT, "one pass has more triangles than GL can draw");
    drawing->corners.count = drawing->runs.count = 0;
    drawing->uvs.count = batch->triangle_uvs.count ? corner_count : 0;
    if (!GP_RESERVE(batch->allocator, drawing->corners, corner_count) ||
        !GP_RESERVE(batch->allocator, drawing->uvs, drawing->uvs.count) ||
        !GP_PUSH(batch->allocator, drawing->runs, (gp_batch_run){NULL, 0}))
        return GP_FAIL_MEMORY(error);
    if (drawing->uvs.count)
        memset(drawing->uvs.items, 0, drawing->uvs.count * sizeof *drawing->uvs.items);
    if (batch->groups.count > 1)
        qsort(batch->groups.items, batch->groups.count, sizeof *batch->groups.items,
              compare_groups);
    for (size_t i = 0; i < batch->groups.count; i++)
        if (batch->groups.items[i].count &&
            !add_group(batch, drawing, &batch->groups.items[i], stamp))
            return GP_FAIL_MEMORY(error);
    drawing->runs.items[drawing->runs.count - 1].end = drawing->corners.count;
    return GLPICK_OK;
}

void gp_drawing_free(const gp_allocator *allocator, gp_drawing *drawing) {
    GP_RELEASE(allocator, drawing->order);
    GP_RELEASE(allocator, drawing->corners);
    GP_RELEASE(allocator, drawing->uvs);
    GP_RELEASE(allocator, drawing->runs);
}
