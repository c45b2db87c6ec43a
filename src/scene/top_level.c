/* Keeps the top-level BVH in step with a scene's edits. */
#include "scene/scene.h"

#include <assert.h>

/* Up to FEW_CHANGES plus one instance in SHARE are refitted one by one, or kept in the dynamic BVH.
 * Beyond that, one pass over all instances is quicker. */
enum { FEW_CHANGES = 64, SHARE = 32 };

static size_t change_limit(const gp_top_level *top_level) {
    return FEW_CHANGES + top_level->instances.count / SHARE;
}

static gp_aabb world_aabb(const gp_object *object, uint32_t instance) {
    const gp_affine to_world = gp_object_to_world(object, instance);
    return gp_apply_aabb(&to_world, object->mesh->aabb);
}

static gp_aabb bound_instances(const void *data, const uint32_t *items, uint32_t count) {
    const glpick_scene *scene = data;
    gp_aabb aabb = gp_aabb_empty();
    for (uint32_t i = 0; i < count; i++) {
        const gp_instance entry = scene->top_level.instances.items[items[i]];
        if (entry.object != GLPICK_NONE)
            aabb =
                gp_aabb_join(aabb, world_aabb(&scene->objects.items[entry.object], entry.instance));
    }
    return aabb;
}

/* Drops the removed instances. That renumbers the rest, so both BVHs are freed. */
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
    gp_bvh_free(&top_level->static_bvh, &scene->allocator);
    gp_bvh_free(&top_level->dynamic_bvh, &scene->allocator);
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

void gp_top_level_remove(glpick_scene *scene, const gp_object *object) {
    gp_top_level *top_level = &scene->top_level;
    gp_top_level_will_move(scene, object, 0, object->instance_count);
    for (uint32_t instance = 0; instance < object->instance_count; instance++)
        top_level->instances.items[object->first_instance + instance].object = GLPICK_NONE;
    top_level->dead_count += object->instance_count;
    if (2 * top_level->dead_count > top_level->instances.count)
        compact(scene);
    scene->removals++;
}

void gp_top_level_will_move_all(glpick_scene *scene) {
    scene->top_level.all_moved = true;
    gp_scene_outdate(scene);
}

void gp_top_level_will_move(glpick_scene *scene, const gp_object *object, uint32_t first,
                            uint32_t count) {
    assert(first + count <= object->instance_count);
    gp_top_level *top_level = &scene->top_level;
    const size_t wanted = top_level->old_aabbs.count + count;
    if (top_level->all_moved || wanted > change_limit(top_level) ||
        !GP_RESERVE(&scene->allocator, top_level->old_aabbs, wanted)) {
        gp_top_level_will_move_all(scene);
        return;
    }
    for (uint32_t i = 0; i < count && !gp_aabb_is_empty(object->mesh->aabb); i++)
        top_level->old_aabbs.items[top_level->old_aabbs.count++] = world_aabb(object, first + i);
    gp_scene_outdate(scene);
}

static void refit(gp_top_level *top_level, gp_bvh *bvh, const gp_bvh_input *input) {
    if (top_level->all_moved)
        gp_bvh_refit(bvh, input, NULL);
    for (size_t i = 0; !top_level->all_moved && i < top_level->old_aabbs.count; i++)
        gp_bvh_refit(bvh, input, &top_level->old_aabbs.items[i]);
}

bool gp_top_level_update(glpick_scene *scene) {
    gp_top_level *top_level = &scene->top_level;
    const gp_bvh_input input = {
        .bound = bound_instances, .data = scene, .max_threads = scene->max_threads};
    refit(top_level, &top_level->static_bvh, &input);
    refit(top_level, &top_level->dynamic_bvh, &input);
    top_level->old_aabbs.count = 0;
    top_level->all_moved = false;

    const uint32_t count = (uint32_t)top_level->instances.count;
    const uint32_t static_count = top_level->static_bvh.item_count;
    assert(static_count <= count);
    if (!static_count || count - static_count > change_limit(top_level) ||
        gp_bvh_needs_rebuild(&top_level->static_bvh)) {
        gp_bvh_free(&top_level->dynamic_bvh, &scene->allocator);
        return gp_bvh_build(&top_level->static_bvh, &scene->allocator, &input, 0, count, NULL);
    }
    if (count - static_count == top_level->dynamic_bvh.item_count &&
        !gp_bvh_needs_rebuild(&top_level->dynamic_bvh))
        return true;
    return gp_bvh_build(&top_level->dynamic_bvh, &scene->allocator, &input, static_count,
                        count - static_count, NULL);
}

void gp_top_level_free(glpick_scene *scene) {
    GP_RELEASE(&scene->allocator, scene->top_level.instances);
    GP_RELEASE(&scene->allocator, scene->top_level.old_aabbs);
    gp_bvh_free(&scene->top_level.static_bvh, &scene->allocator);
    gp_bvh_free(&scene->top_level.dynamic_bvh, &scene->allocator);
}

bool glpick_scene_bounds(const glpick_scene *scene, double min[3], double max[3]) {
    gp_aabb aabb = gp_aabb_empty();
    for (size_t i = 0; scene && i < scene->objects.count; i++) {
        const gp_object *object = &scene->objects.items[i];
        if (!object->mesh || object->style.flags & GLPICK_HIDDEN)
            continue;
        for (uint32_t instance = 0; instance < object->instance_count; instance++)
            aabb = gp_aabb_join(aabb, world_aabb(object, instance));
    }
    if (gp_aabb_is_empty(aabb) || !min || !max)
        return false;
    gp_vec3_store(min, aabb.min);
    gp_vec3_store(max, aabb.max);
    return true;
}
