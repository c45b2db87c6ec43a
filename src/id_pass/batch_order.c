/* Lays a batch's triangles out for drawing. At equal depth the first drawn wins, so they are sorted
 * from the BVH's order into the user's. */
#include "geometry/sort.h"
#include "id_pass/batch.h"

#include <stdlib.h>

static int compare_groups(const void *left, const void *right) {
    const gp_batch_group *a = left, *b = right;
    return 4 * GP_COMPARE(a->object->order, b->object->order) +
           2 * GP_COMPARE(a->instance, b->instance) + GP_COMPARE(a->dimension, b->dimension);
}

static bool use_mask(const gp_batch *batch, gp_draw_list *draw_list, const glpick_material *mask) {
    gp_draw_range *last = &draw_list->ranges.items[draw_list->ranges.count - 1];
    last->end = draw_list->corners.count;
    return last->mask == mask ||
           GP_PUSH(batch->allocator, draw_list->ranges, (gp_draw_range){mask, 0});
}

static bool add_group(const gp_batch *batch, gp_draw_list *draw_list, const gp_batch_group *group,
                      uint32_t stamp) {
    if (!GP_RESERVE(batch->allocator, draw_list->order, 2 * group->count))
        return false;
    const gp_batch_triangle *triangles = batch->triangles.items + group->first;
    for (size_t i = 0; i < group->count; i++)
        draw_list->order.items[i] = (uint64_t)triangles[i].piece << 32 | i;
    gp_sort_keys(draw_list->order.items, draw_list->order.items + group->count, group->count, 32);
    for (size_t i = 0; i < group->count; i++) {
        const gp_batch_triangle *triangle = &triangles[(uint32_t)draw_list->order.items[i]];
        const bool masked = triangle->uvs != GLPICK_NONE;
        if (!use_mask(batch, draw_list,
                      masked ? gp_piece_mask(group->object->mesh, triangle->piece) : NULL))
            return false;
        if (masked)
            memcpy(draw_list->uvs.items + draw_list->corners.count,
                   batch->triangle_uvs.items + triangle->uvs, 3 * sizeof(gp_batch_uv));
        const gp_id id = {group->object->handle.index + 1, group->instance, triangle->piece,
                          stamp << GP_ID_STAMP_SHIFT | triangle->detail};
        for (int corner = 0; corner < 3; corner++) {
            const float *at = triangle->corners[corner];
            draw_list->corners.items[draw_list->corners.count++] =
                (gp_batch_corner){at[0], at[1], at[2], id};
        }
    }
    return true;
}

glpick_status gp_batch_build(gp_batch *batch, gp_draw_list *draw_list, uint32_t stamp,
                             glpick_error *error) {
    const size_t corner_count = 3 * batch->triangles.count;
    if (corner_count > INT32_MAX)
        return GP_FAIL(error, GLPICK_ERROR_LIMIT, "one pass has more triangles than GL can draw");
    draw_list->corners.count = draw_list->ranges.count = 0;
    draw_list->uvs.count = batch->triangle_uvs.count ? corner_count : 0;
    if (!GP_RESERVE(batch->allocator, draw_list->corners, corner_count) ||
        !GP_RESERVE(batch->allocator, draw_list->uvs, draw_list->uvs.count) ||
        !GP_PUSH(batch->allocator, draw_list->ranges, (gp_draw_range){NULL, 0}))
        return GP_FAIL_MEMORY(error);
    if (draw_list->uvs.count)
        memset(draw_list->uvs.items, 0, draw_list->uvs.count * sizeof *draw_list->uvs.items);
    if (batch->groups.count > 1)
        qsort(batch->groups.items, batch->groups.count, sizeof *batch->groups.items,
              compare_groups);
    for (size_t i = 0; i < batch->groups.count; i++)
        if (batch->groups.items[i].count &&
            !add_group(batch, draw_list, &batch->groups.items[i], stamp))
            return GP_FAIL_MEMORY(error);
    draw_list->ranges.items[draw_list->ranges.count - 1].end = draw_list->corners.count;
    return GLPICK_OK;
}

void gp_draw_list_free(const gp_allocator *allocator, gp_draw_list *draw_list) {
    GP_RELEASE(allocator, draw_list->order);
    GP_RELEASE(allocator, draw_list->corners);
    GP_RELEASE(allocator, draw_list->uvs);
    GP_RELEASE(allocator, draw_list->ranges);
}
