/* Keeps the trees over a scene's instances in step with its edits. */
#include "scene/scene.h"

/* Past a few, and past this share of all, changes are quicker handled as a whole. */
enum { FEW_CHANGES = 64, SHARE = 32 };

static size_t change_limit(const gp_layout *layout) {
    return FEW_CHANGES + layout->placements.count / SHARE;
}

static gp_aabb world_box(const gp_object *object, uint32_t instance) {
    const gp_affine to_world = gp_object_to_world(object, instance);
    return gp_apply_aabb(&to_world, object->mesh->box);
}

static gp_aabb bound_placements(const void *context, const uint32_t *items, uint32_t count) {
    const glpick_scene *scene = context;
    gp_aabb box = gp_aabb_empty();
    for (uint32_t i = 0; i < count; i++) {
        const gp_placement placement = scene->layout.placements.items[items[i]];
        if (placement.object != GLPICK_NONE)
            box = gp_aabb_join(
                box, world_box(&scene->objects.items[placement.object], placement.instance));
    }
    return box;
}

static void mark_outdated(gp_layout *layout) {
    (void)gp_atomic_exchange(&layout->outdated, true);
}

/* Drops the dead placements. That renumbers the rest, so the trees go too. */
static void compact(glpick_scene *scene) {
    gp_layout *layout = &scene->layout;
    uint32_t kept = 0;
    for (size_t i = 0; i < layout->placements.count; i++) {
        const gp_placement placement = layout->placements.items[i];
        if (placement.object == GLPICK_NONE)
            continue;
        if (placement.instance == 0)
            scene->objects.items[placement.object].first_placement = kept;
        layout->placements.items[kept++] = placement;
    }
    layout->placements.count = kept;
    layout->dead_count = 0;
    gp_tree_free(&layout->settled, &scene->allocator);
    gp_tree_free(&layout->recent, &scene->allocator);
}

glpick_status gp_layout_reserve(glpick_scene *scene, size_t instance_count) {
    gp_layout *layout = &scene->layout;
    if (instance_count > GLPICK_MAX_COUNT - (layout->placements.count - layout->dead_count))
        return GP_FAIL(&scene->error, GLPICK_ERROR_LIMIT,
                       "out of IDs: %zu more instances would pass the scene's limit of %u",
                       instance_count, GLPICK_MAX_COUNT);
    if (!GP_RESERVE(&scene->allocator, layout->placements,
                    layout->placements.count + instance_count))
        return GP_FAIL_MEMORY(&scene->error);
    return GLPICK_OK;
}

void gp_layout_add(glpick_scene *scene, gp_object *object) {
    gp_layout *layout = &scene->layout;
    object->first_placement = (uint32_t)layout->placements.count;
    for (uint32_t instance = 0; instance < object->instance_count; instance++)
        layout->placements.items[layout->placements.count++] =
            (gp_placement){object->handle.index, instance};
    mark_outdated(layout);
}

void gp_layout_remove(glpick_scene *scene, const gp_object *object) {
    gp_layout *layout = &scene->layout;
    gp_layout_vacate(scene, object, 0, object->instance_count);
    for (uint32_t instance = 0; instance < object->instance_count; instance++)
        layout->placements.items[object->first_placement + instance].object = GLPICK_NONE;
    layout->dead_count += object->instance_count;
    if (2 * layout->dead_count > layout->placements.count)
        compact(scene);
    scene->removals++;
}

void gp_layout_vacate_all(glpick_scene *scene) {
    scene->layout.all_moved = true;
    mark_outdated(&scene->layout);
}

void gp_layout_vacate(glpick_scene *scene, const gp_object *object, uint32_t first,
                      uint32_t count) {
    gp_layout *layout = &scene->layout;
    const size_t wanted = layout->vacated.count + count;
    if (layout->all_moved || wanted > change_limit(layout) ||
        !GP_RESERVE(&scene->allocator, layout->vacated, wanted)) {
        gp_layout_vacate_all(scene);
        return;
    }
    for (uint32_t i = 0; i < count && !gp_aabb_is_empty(object->mesh->box); i++)
        layout->vacated.items[layout->vacated.count++] = world_box(object, first + i);
    mark_outdated(layout);
}

static void refit(gp_layout *layout, gp_tree *tree, const gp_tree_source *source) {
    if (layout->all_moved)
        gp_tree_refit(tree, source, NULL);
    for (size_t i = 0; !layout->all_moved && i < layout->vacated.count; i++)
        gp_tree_refit(tree, source, &layout->vacated.items[i]);
}

static bool update(glpick_scene *scene) {
    gp_layout *layout = &scene->layout;
    const gp_tree_source source = {
        .bound = bound_placements, .context = scene, .max_threads = scene->max_threads};
    refit(layout, &layout->settled, &source);
    refit(layout, &layout->recent, &source);
    layout->vacated.count = 0;
    layout->all_moved = false;

    const uint32_t count = (uint32_t)layout->placements.count;
    const uint32_t settled = layout->settled.item_count;
    if (!settled || count - settled > change_limit(layout) || gp_tree_is_worn(&layout->settled)) {
        gp_tree_free(&layout->recent, &scene->allocator);
        return gp_tree_build(&layout->settled, &scene->allocator, &source, 0, count, NULL);
    }
    if (count - settled == layout->recent.item_count && !gp_tree_is_worn(&layout->recent))
        return true;
    return gp_tree_build(&layout->recent, &scene->allocator, &source, settled, count - settled,
                         NULL);
}

glpick_status gp_layout_update(glpick_scene *scene, glpick_error *error) {
    gp_layout *layout = &scene->layout;
    if (!gp_atomic_load(&layout->outdated))
        return GLPICK_OK;
    gp_lock_acquire(&layout->updating);
    const bool done = !gp_atomic_load(&layout->outdated) || update(scene);
    (void)gp_atomic_exchange(&layout->outdated, !done);
    gp_lock_release(&layout->updating);
    return done ? GLPICK_OK : GP_FAIL_MEMORY(error);
}

void gp_layout_free(glpick_scene *scene) {
    GP_RELEASE(&scene->allocator, scene->layout.placements);
    GP_RELEASE(&scene->allocator, scene->layout.vacated);
    gp_tree_free(&scene->layout.settled, &scene->allocator);
    gp_tree_free(&scene->layout.recent, &scene->allocator);
}

bool glpick_scene_bounds(const glpick_scene *scene, double min[3], double max[3]) {
    gp_aabb box = gp_aabb_empty();
    for (size_t i = 0; scene && i < scene->objects.count; i++) {
        const gp_object *object = &scene->objects.items[i];
        if (!object->mesh || object->style.flags & GLPICK_HIDDEN)
            continue;
        for (uint32_t instance = 0; instance < object->instance_count; instance++)
            box = gp_aabb_join(box, world_box(object, instance));
    }
    if (gp_aabb_is_empty(box) || !min || !max)
        return false;
    gp_vec3_store(min, box.min);
    gp_vec3_store(max, box.max);
    return true;
}
