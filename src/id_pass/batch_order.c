/* Lays a batch's triangles out for drawing. At equal depth the first drawn wins, so a wireframe is
 * sorted from the BVH's order into the user's. Faces alone need no order, since their ties have
 * been settled, and are sorted only to bring those of one mask together. */
#include "geometry/sort.h"
#include "id_pass/batch.h"

#include <stdlib.h>

static int compare_groups(const void *left, const void *right) {
    const gp_batch_group *a = left, *b = right;
    return 4 * GP_COMPARE(a->order, b->order) + 2 * GP_COMPARE(a->instance, b->instance) +
           GP_COMPARE(a->dimension, b->dimension);
}

static bool use_mask(const gp_batch *batch, gp_draw_list *draw_list, const glpick_material *mask) {
    gp_draw_range *last = &draw_list->ranges.items[draw_list->ranges.count - 1];
    last->end = draw_list->sorted.count;
    return last->mask == mask ||
           GP_PUSH(batch->allocator, draw_list->ranges, (gp_draw_range){mask, 0});
}

static bool add_group(const gp_batch *batch, gp_draw_list *draw_list, const gp_batch_group *group) {
    if (!GP_RESERVE(batch->allocator, draw_list->order, 2 * group->count))
        return false;
    for (size_t i = 0, place = group->first; i < group->count; i++, place++)
        draw_list->order.items[i] = (uint64_t)batch->triangles.items[place].id.piece << 32 | place;
    gp_sort_keys(draw_list->order.items, draw_list->order.items + group->count, group->count, 32);
    for (size_t i = 0; i < group->count; i++) {
        const size_t place = (uint32_t)draw_list->order.items[i];
        const gp_batch_triangle *triangle = &batch->triangles.items[place];
        const gp_mesh *mesh = batch->scene->objects.items[triangle->id.object - 1].mesh;
        const bool masked = triangle->uvs != GLPICK_NONE;
        if (!use_mask(batch, draw_list, masked ? gp_piece_mask(mesh, triangle->id.piece) : NULL))
            return false;
        if (masked)
            memcpy(draw_list->uvs.items + draw_list->sorted.count,
                   batch->triangle_uvs.items + triangle->uvs, 3 * sizeof(gp_batch_uv));
        memcpy(draw_list->sorted.items + draw_list->sorted.count, batch->corners.items + 3 * place,
               3 * sizeof(gp_batch_corner));
        draw_list->sorted.count += 3;
    }
    return true;
}

static bool sort_triangles(gp_batch *batch, gp_draw_list *draw_list) {
    gp_batch_group *groups = batch->groups.items;
    draw_list->sorted.count = 0;
    draw_list->uvs.count = batch->triangle_uvs.count ? draw_list->corner_count : 0;
    if (!GP_RESERVE(batch->allocator, draw_list->sorted, draw_list->corner_count) ||
        !GP_RESERVE(batch->allocator, draw_list->uvs, draw_list->uvs.count))
        return false;
    draw_list->corners = draw_list->sorted.items;
    if (draw_list->uvs.count)
        memset(draw_list->uvs.items, 0, draw_list->uvs.count * sizeof *draw_list->uvs.items);
    for (size_t i = batch->groups.count, end = batch->triangles.count; i--; end = groups[i].first)
        groups[i].count = end - groups[i].first;
    if (batch->groups.count > 1)
        qsort(groups, batch->groups.count, sizeof *groups, compare_groups);
    for (size_t i = 0; i < batch->groups.count; i++)
        if (groups[i].count && !add_group(batch, draw_list, &groups[i]))
            return false;
    return true;
}

glpick_status gp_batch_build(gp_batch *batch, gp_draw_list *draw_list, glpick_error *error) {
    if (batch->triangles.count > INT32_MAX / 3)
        return GP_FAIL(error, GLPICK_ERROR_LIMIT, "one pass has more triangles than GL can draw");
    draw_list->corners = batch->corners.items;
    draw_list->corner_count = 3 * batch->triangles.count;
    draw_list->ids.count = draw_list->uvs.count = draw_list->ranges.count = 0;
    const bool in_order = batch->content == GP_FACES && !batch->triangle_uvs.count;
    if (!GP_PUSH(batch->allocator, draw_list->ranges, (gp_draw_range){NULL, 0}) ||
        !(in_order || sort_triangles(batch, draw_list)))
        return GP_FAIL_MEMORY(error);
    draw_list->ranges.items[draw_list->ranges.count - 1].end = draw_list->corner_count;
    return GLPICK_OK;
}

bool gp_batch_add_ids(const gp_batch *batch, gp_draw_list *draw_list, uint32_t stamp) {
    if (!GP_RESERVE(batch->allocator, draw_list->ids, draw_list->corner_count))
        return false;
    draw_list->ids.count = draw_list->corner_count;
    for (size_t i = 0; i < draw_list->corner_count; i += 3) {
        gp_id id = batch->triangles.items[draw_list->corners[i].triangle - 1].id;
        id.detail |= stamp << GP_ID_STAMP_SHIFT;
        draw_list->ids.items[i] = draw_list->ids.items[i + 1] = draw_list->ids.items[i + 2] = id;
    }
    return true;
}

void gp_draw_list_free(const gp_allocator *allocator, gp_draw_list *draw_list) {
    GP_RELEASE(allocator, draw_list->order);
    GP_RELEASE(allocator, draw_list->sorted);
    GP_RELEASE(allocator, draw_list->ids);
    GP_RELEASE(allocator, draw_list->uvs);
    GP_RELEASE(allocator, draw_list->ranges);
}
