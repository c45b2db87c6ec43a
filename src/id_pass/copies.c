/* The batch's triangles are in a hash table with chaining, which is brought up to date only when it
 * is searched. Its links are places in the batch plus 1, and 0 ends a chain. */
#include "id_pass/copies.h"

#include "id_pass/decode.h"
#include "scene/coincidence.h"

/* Most tables are searched only a few times, so they are kept small enough for the cache. */
enum { LEAST_BUCKETS = 64, GROWTH = 8, MOST_LOAD = 4 };

static bool update_table(const gp_batch *batch) {
    gp_gather_memory *memory = batch->memory;
    const size_t count = batch->triangles.count;
    if (!memory->links.count || count > MOST_LOAD * memory->buckets.count) {
        size_t size = LEAST_BUCKETS;
        while (MOST_LOAD * size < count)
            size *= GROWTH;
        if (!GP_RESERVE(batch->allocator, memory->buckets, size))
            return false;
        memset(memory->buckets.items, 0, size * sizeof *memory->buckets.items);
        memory->buckets.count = size;
        memory->links.count = 0;
    }
    if (!GP_RESERVE(batch->allocator, memory->links, count))
        return false;
    for (size_t i = memory->links.count; i < count; i++) {
        uint32_t *bucket =
            &memory->buckets.items[memory->keys.items[i].hash & (memory->buckets.count - 1)];
        memory->links.items[i] = *bucket;
        *bucket = (uint32_t)i + 1;
    }
    memory->links.count = count;
    return true;
}

static bool same_on_screen(const gp_batch_corner a[3], const gp_batch_corner b[3], float doubt) {
    bool same = true;
    for (int i = 0; i < 3 && same; i++) {
        same = false;
        for (int j = 0; j < 3; j++)
            same |= a[i].x == b[j].x && a[i].y == b[j].y &&
                    fabsf(a[i].nearness - b[j].nearness) <= doubt;
    }
    return same;
}

/* Floats on screen cannot tell a thin gap, so the faces themselves are compared. */
static bool coincide(const gp_batch *batch, const gp_instance_view *instance, uint32_t piece,
                     const gp_id *id, const gp_batch_corner corners[3]) {
    const gp_camera *camera = &instance->ctx->camera;
    gp_instance_view other_instance = *instance;
    const gp_piece_view faces[2] = {
        gp_view_piece(instance, GLPICK_DIMENSION_FACE, piece),
        gp_decode(instance->ctx, instance->source, id, &other_instance)};
    bool equal = true;
    for (int i = 0; i < 3; i++)
        equal &= gp_equal(faces[0].corners[i], faces[1].corners[0]) ||
                 gp_equal(faces[0].corners[i], faces[1].corners[1]) ||
                 gp_equal(faces[0].corners[i], faces[1].corners[2]);
    if (equal)
        return true;
    const gp_face_slab slabs[2] = {gp_whole_slab(&faces[0]), gp_whole_slab(&faces[1])};
    for (int i = 0; i < 3; i++) {
        const gp_vec2 pixel = {batch->page_x + (double)corners[i].x,
                               batch->page_y + (double)corners[i].y};
        if (!gp_slabs_coincide(camera, pixel, &slabs[0],
                               gp_plane_depth(camera, pixel, slabs[0].normal, faces[0].corners[0]),
                               &slabs[1],
                               gp_plane_depth(camera, pixel, slabs[1].normal, faces[1].corners[0])))
            return false;
    }
    return true;
}

bool gp_merge_copy(gp_batch *batch, const gp_instance_view *instance, uint32_t piece,
                   const gp_batch_corner corners[3], bool *found) {
    const gp_gather_memory *memory = batch->memory;
    const uint32_t hash = gp_triangle_hash(corners);
    *found = false;
    if (!update_table(batch))
        return false;
    for (uint32_t link = memory->buckets.items[hash & (memory->buckets.count - 1)]; link && !*found;
         link = memory->links.items[link - 1]) {
        gp_batch_triangle *kept = &batch->triangles.items[link - 1];
        *found =
            memory->keys.items[link - 1].hash == hash &&
            same_on_screen(corners, batch->corners.items + 3 * (size_t)(link - 1), kept->doubt) &&
            kept->uvs == GLPICK_NONE && coincide(batch, instance, piece, &kept->id, corners);
        const gp_id id = gp_encode_id(instance, piece, GLPICK_DIMENSION_FACE);
        if (*found && gp_id_drawn_before(batch->scene, &id, &kept->id))
            kept->id = id;
    }
    return true;
}
