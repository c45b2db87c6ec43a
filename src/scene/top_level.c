/* Keeps the top-level BVH in step with a scene's edits. */
#include "scene/scene.h"

#include "geometry/bvh_refit.h"

#include <assert.h>

static gp_aabb bound_instances(const void *data, const uint32_t *items, uint32_t count) {
    const glpick_scene *scene = data;
    gp_aabb aabb = gp_aabb_empty();
    for (uint32_t i = 0; i < count; i++) {
        const gp_instance entry = scene->top_level.instances.items[items[i]];
        if (entry.object != GLPICK_NONE)
            aabb = gp_aabb_join(
                aabb, gp_instance_aabb(&scene->objects.items[entry.object], entry.instance));
    }
    return aabb;
}

static void free_bvh(glpick_scene *scene) {
    gp_bvh_free(&scene->top_level.bvh, &scene->allocator);
    gp_bvh_unlink(&scene->top_level.links, &scene->allocator);
}

/* Drops the removed instances. That renumbers the rest, so the BVH is freed. */
static void compact(glpick_scene *scene) {
    gp_top_level *top_level = &scene->top_level;
    uint32_t kept = 0;
    for (size_t i = 0; i < top_level->instances.count; i++) {
        const gp_instance entry = top_level->instances.items[i];
        if (entry.object == GLPICK_NONE)
            continue;
        if (entry.instance == 0)
            scene->objects.items[entry.object].first_instance = kept;
        top_level->instances.items[kept++] = entry;
    }
    top_level->instances.count = kept;
    top_level->dead_count = 0;
    top_level->known_count = top_level->changed.count = 0;
    free_bvh(scene);
}

glpick_status gp_top_level_reserve(glpick_scene *scene, size_t instance_count) {
    gp_top_level *top_level = &scene->top_level;
    if (instance_count > GLPICK_MAX_COUNT - (top_level->instances.count - top_level->dead_count))
        return GP_FAIL(&scene->error, GLPICK_ERROR_LIMIT,
                       "out of IDs: %zu more instances would pass the scene's limit of %u",
                       instance_count, GLPICK_MAX_COUNT);
    if (!GP_RESERVE(&scene->allocator, top_level->instances,
                    top_level->instances.count + instance_count))
        return GP_FAIL_MEMORY(&scene->error);
    return GLPICK_OK;
}

void gp_top_level_add(glpick_scene *scene, gp_object *object) {
    gp_top_level *top_level = &scene->top_level;
    assert(top_level->instances.count + object->instance_count <= top_level->instances.capacity);
    object->first_instance = (uint32_t)top_level->instances.count;
    for (uint32_t instance = 0; instance < object->instance_count; instance++)
        top_level->instances.items[top_level->instances.count++] =
            (gp_instance){object->handle.index, instance};
    gp_scene_outdate(scene);
}

void gp_top_level_remove(glpick_scene *scene, gp_object *object) {
    gp_top_level *top_level = &scene->top_level;
    gp_top_level_move(scene, object, 0, object->instance_count);
    for (uint32_t instance = 0; instance < object->instance_count; instance++)
        top_level->instances.items[object->first_instance + instance].object = GLPICK_NONE;
    top_level->dead_count += object->instance_count;
    if (2 * top_level->dead_count > top_level->instances.count)
        compact(scene);
    object->last_removal = scene->revision + 1;
}

static void note_changes(glpick_scene *scene, size_t first, size_t count) {
    gp_top_level *top_level = &scene->top_level;
    const size_t wanted = top_level->changed.count + count;
    top_level->all_changed = top_level->all_changed || !top_level->bvh.node_count ||
                             gp_bvh_are_many(wanted, top_level->instances.count) ||
                             !GP_RESERVE(&scene->allocator, top_level->changed, wanted);
    for (size_t i = 0; !top_level->all_changed && i < count; i++)
        top_level->changed.items[top_level->changed.count++] = (uint32_t)(first + i);
}

void gp_top_level_move(glpick_scene *scene, const gp_object *object, uint32_t first,
                       uint32_t count) {
    assert(first + count <= object->instance_count);
    note_changes(scene, (size_t)object->first_instance + first, count);
    gp_summary_moved(scene, object->handle.index);
    gp_scene_outdate(scene);
}

/* An edit takes a collapsed instance out of the BVH, and a refit cannot put it back. */
static bool lacks_an_instance(const glpick_scene *scene) {
    const gp_bvh_links *links = &scene->top_level.links;
    for (uint32_t i = 0; i < links->holders.count; i++)
        if (links->holders.items[i] == GLPICK_NONE &&
            !gp_aabb_is_empty(bound_instances(scene, &i, 1)))
            return true;
    return false;
}

/* False if only a new BVH will do. */
static bool follow_changes(glpick_scene *scene, const gp_bvh_input *input) {
    gp_top_level *top_level = &scene->top_level;
    const size_t count = top_level->instances.count, added = count - top_level->known_count;
    note_changes(scene, top_level->known_count, added);
    if (!top_level->all_changed)
        return gp_bvh_edit(&top_level->bvh, &top_level->links, &scene->allocator, input,
                           (uint32_t)count, top_level->changed.items, top_level->changed.count);
    if (added || !top_level->bvh.node_count || lacks_an_instance(scene))
        return false;
    gp_bvh_refit(&top_level->bvh, input);
    return true;
}

bool gp_top_level_update(glpick_scene *scene) {
    gp_top_level *top_level = &scene->top_level;
    const gp_bvh_input input = {
        .bound = bound_instances, .data = scene, .max_threads = scene->max_threads};
    const bool followed = follow_changes(scene, &input);
    top_level->known_count = top_level->instances.count;
    top_level->changed.count = 0;
    top_level->all_changed = false;
    scene->catch_ups++;
    if (followed && !gp_bvh_needs_rebuild(&top_level->bvh))
        return true;
    free_bvh(scene);
    return gp_bvh_build(&top_level->bvh, &scene->allocator, &input, 0,
                        (uint32_t)top_level->instances.count, NULL);
}

void gp_top_level_free(glpick_scene *scene) {
    GP_RELEASE(&scene->allocator, scene->top_level.instances);
    GP_RELEASE(&scene->allocator, scene->top_level.changed);
    free_bvh(scene);
}
