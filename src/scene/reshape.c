/* Passes moves of vertices on to the scene: to the objects that share the mesh, and to the list of
 * meshes that the next query must bring up to date. */
#include "scene/mesh_move.h"
#include "scene/scene.h"

/* Notes a change of a mesh's AABB for every object that has it. Once is enough until a query
 * catches up, so this ends at an object that is already noted. */
static void tell_sharers(glpick_scene *scene, gp_object *object, gp_aabb before) {
    const gp_aabb after = object->mesh->aabb;
    if (gp_equal(before.min, after.min) && gp_equal(before.max, after.max))
        return;
    for (; object->reshaped_at <= scene->catch_ups;
         object = &scene->objects.items[object->next_sharer]) {
        object->reshaped_at = scene->catch_ups + 1;
        gp_top_level_move(scene, object, 0, object->instance_count);
    }
}

glpick_status gp_reshape(glpick_scene *scene, gp_object *object, const glpick_move_desc *move) {
    gp_mesh *mesh = object->mesh;
    const gp_aabb before = mesh->aabb;
    const bool was_behind = gp_mesh_is_behind(mesh);
    if (!GP_RESERVE(&scene->allocator, scene->behind, scene->behind.count + 1))
        return GP_FAIL_MEMORY(&scene->error);
    GP_TRY(gp_mesh_move(&scene->allocator, mesh, move, &scene->error));
    tell_sharers(scene, object, before);
    if (!was_behind && gp_mesh_is_behind(mesh)) {
        mesh->place_behind = scene->behind.count;
        scene->behind.items[scene->behind.count++] = object->handle.index;
        (void)gp_atomic_exchange(&scene->has_behind, true);
        gp_scene_outdate(scene);
    }
    return GLPICK_OK;
}

void gp_reshape_forget(glpick_scene *scene, const gp_object *object) {
    const gp_mesh *mesh = object->mesh;
    if (!gp_mesh_is_behind(mesh))
        return;
    const uint32_t heir =
        mesh->users > 1 ? object->next_sharer : scene->behind.items[--scene->behind.count];
    scene->behind.items[mesh->place_behind] = heir;
    scene->objects.items[heir].mesh->place_behind = mesh->place_behind;
}

bool gp_reshape_catch_up(glpick_scene *scene) {
    size_t left = 0;
    for (size_t i = 0; i < scene->behind.count; i++) {
        gp_object *object = &scene->objects.items[scene->behind.items[i]];
        const gp_aabb before = object->mesh->aabb;
        if (!gp_mesh_catch_up(&scene->allocator, object->mesh))
            scene->behind.items[object->mesh->place_behind = left++] = object->handle.index;
        tell_sharers(scene, object, before);
    }
    scene->behind.count = left;
    (void)gp_atomic_exchange(&scene->has_behind, left > 0);
    return !left;
}
