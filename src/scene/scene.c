/* The calls on a scene as a whole. */
#include "scene/scene.h"

#include "scene/surfels.h"

glpick_scene *glpick_scene_create(const glpick_scene_desc *desc) {
    glpick_scene_desc read = {0};
    if (desc && GP_STRUCT_READ(glpick_scene_desc, &read, desc, NULL) < 0)
        return NULL;
    const gp_allocator allocator = {read.reallocate, read.reallocate_context};
    glpick_scene *scene = gp_allocate_zeroed(&allocator, 1, sizeof *scene);
    if (!scene)
        return NULL;
    scene->allocator = allocator;
    scene->max_threads = read.max_threads;
    scene->updating = (gp_lock)GP_UNLOCKED;
    scene->users = 1;
    return scene;
}

void glpick_scene_destroy(glpick_scene *scene) {
    if (!scene)
        return;
    const gp_allocator allocator = scene->allocator;
    for (size_t i = 0; i < scene->objects.count; i++) {
        gp_mesh_release(&allocator, scene->objects.items[i].mesh);
        gp_free(&allocator, scene->objects.items[i].instances);
    }
    GP_RELEASE(&allocator, scene->objects);
    GP_RELEASE(&allocator, scene->behind);
    gp_free(&allocator, scene->summaries);
    gp_top_level_free(scene);
    gp_scene_release(scene);
}

void gp_scene_release(glpick_scene *scene) {
    const gp_allocator allocator = scene->allocator;
    if (!--scene->users)
        gp_free(&allocator, scene);
}

glpick_status gp_scene_update(glpick_scene *scene, glpick_error *error) {
    if (!gp_atomic_load(&scene->outdated))
        return GLPICK_OK;
    gp_lock_acquire(&scene->updating);
    const bool done =
        !gp_atomic_load(&scene->outdated) ||
        (gp_reshape_catch_up(scene) && gp_top_level_update(scene) && gp_surfels_catch_up(scene));
    (void)gp_atomic_exchange(&scene->outdated, !done);
    gp_lock_release(&scene->updating);
    return done ? GLPICK_OK : GP_FAIL_MEMORY(error);
}

glpick_status gp_scene_update_meshes(glpick_scene *scene, glpick_error *error) {
    /* Another thread may hold the lock for seconds, to fit solid points. */
    if (!gp_atomic_load(&scene->has_behind))
        return GLPICK_OK;
    gp_lock_acquire(&scene->updating);
    const bool done = gp_reshape_catch_up(scene);
    gp_lock_release(&scene->updating);
    return done ? GLPICK_OK : GP_FAIL_MEMORY(error);
}

const char *glpick_scene_error(const glpick_scene *scene) {
    return scene ? scene->error.message : "the scene is NULL";
}

uint64_t glpick_scene_revision(const glpick_scene *scene) {
    return scene ? scene->revision : 0;
}

glpick_object glpick_scene_object(const glpick_scene *scene, uint32_t index) {
    if (scene && index < scene->objects.count && scene->objects.items[index].mesh)
        return scene->objects.items[index].handle;
    return (glpick_object){index, 0};
}

glpick_status gp_scene_find(const glpick_scene *scene, glpick_object handle, gp_object **object,
                            glpick_error *error) {
    if (!handle.generation || handle.index >= scene->objects.count)
        return GP_FAIL_ARGUMENT(error, "the scene has no object %u", handle.index);
    *object = &scene->objects.items[handle.index];
    if (!(*object)->mesh || (*object)->handle.generation != handle.generation)
        return GP_FAIL(error, GLPICK_ERROR_STALE, "object %u was removed", handle.index);
    return GLPICK_OK;
}

glpick_status gp_check_instance(const gp_object *object, uint32_t instance, glpick_error *error) {
    if (instance >= object->instance_count)
        return GP_FAIL_ARGUMENT(error, "instance %u is out of range: object %u has %u", instance,
                                object->handle.index, object->instance_count);
    return GLPICK_OK;
}

glpick_status glpick_scene_set_clip_planes(glpick_scene *scene, const double *planes,
                                           size_t count) {
    if (!scene)
        return GLPICK_ERROR_ARGUMENT;
    if (count > GLPICK_MAX_CLIP_PLANES)
        return GP_FAIL(&scene->error, GLPICK_ERROR_LIMIT, "%zu clip planes, and the limit is %d",
                       count, GLPICK_MAX_CLIP_PLANES);
    if (count && !planes)
        return GP_FAIL_ARGUMENT(&scene->error, "the clip planes are NULL");
    for (size_t i = 0; i < count; i++)
        if (gp_first_not_finite(planes + 4 * i, 4) < 4 ||
            gp_largest(gp_vec3_load(planes + 4 * i)) == 0)
            return GP_FAIL_ARGUMENT(&scene->error,
                                    "clip plane %zu has a zero normal, or NaN or infinity", i);
    bool changed = scene->clip_plane_count != (int)count;
    for (size_t i = 0; i < count; i++) {
        const gp_plane plane = {gp_vec3_load(planes + 4 * i), planes[4 * i + 3]};
        changed |= !gp_equal(plane.normal, scene->clip_planes[i].normal) ||
                   plane.offset != scene->clip_planes[i].offset;
        scene->clip_planes[i] = plane;
    }
    scene->clip_plane_count = (int)count;
    scene->revision += changed;
    return GLPICK_OK;
}
