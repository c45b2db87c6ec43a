/* Adding, changing and removing objects. Each call checks everything before it changes anything. */
#include "scene/material.h"
#include "scene/placement.h"
#include "scene/rounding.h"
#include "scene/surfels.h"

glpick_status gp_style_read(const glpick_style *given, glpick_style *style, glpick_error *error) {
    const uint32_t known_flags = GLPICK_HIDDEN | GLPICK_UNPICKABLE | GLPICK_POINTS_OCCLUDE |
                                 GLPICK_POINTS_ON_SURFACES | GLPICK_SOLID_POINTS | GLPICK_OVERLAY;
    *style = (glpick_style){0};
    if (given)
        GP_TRY(GP_STRUCT_READ(glpick_style, style, given, error));
    GP_TRY(gp_check_flags(style->flags, known_flags, "a style", error));
    GP_CHECK_ENUM(style->cull, GLPICK_CULL_FRONT, "cull mode", error);
    if (!(style->point_size_px >= 0 && style->point_size_px <= GP_LARGEST_SIZE_PX))
        return GP_FAIL_ARGUMENT(error, "the point size is %g; it must be from 0 to %d pixels",
                                style->point_size_px, GP_LARGEST_SIZE_PX);
    if (!(style->line_width_px >= 0 && style->line_width_px <= GP_LARGEST_SIZE_PX))
        return GP_FAIL_ARGUMENT(error, "the line width is %g; it must be from 0 to %d pixels",
                                style->line_width_px, GP_LARGEST_SIZE_PX);
    if (!(style->surface_tolerance >= 0 && isfinite(style->surface_tolerance)))
        return GP_FAIL_ARGUMENT(error, "the surface tolerance is negative, NaN or infinite");
    style->struct_size = sizeof *style;
    style->layers = style->layers ? style->layers : 1;
    style->point_size_px = style->point_size_px > 0 ? style->point_size_px : 1;
    style->line_width_px = style->line_width_px > 0 ? style->line_width_px : 1;
    return GLPICK_OK;
}

/* Fills the object's `instances` and `instance_count`, and reserves room in the top level. */
static glpick_status read_instances(glpick_scene *scene, const gp_matrices *given, size_t count,
                                    gp_object *object) {
    const void *matrices = given->data;
    if (!matrices && count > 1)
        return GP_FAIL_ARGUMENT(&scene->error, "%zu instances, but their matrices are NULL", count);
    GP_TRY(gp_top_level_reserve(scene, matrices ? count : 1));
    object->instances = NULL;
    object->instance_count = matrices ? (uint32_t)count : 1;
    if (!matrices)
        return GLPICK_OK;
    gp_affine *instances = gp_allocate(&scene->allocator, count, sizeof *instances);
    if (!instances)
        return GP_FAIL_MEMORY(&scene->error);
    for (size_t i = 0; i < count; i++) {
        const glpick_status status = gp_read_instance(given, i, i, &instances[i], &scene->error);
        if (status < 0) {
            gp_free(&scene->allocator, instances);
            return status;
        }
    }
    object->instances = instances;
    return GLPICK_OK;
}

/* Shares or makes the mesh of a description. `old` is NULL, or the mesh to append to. */
static glpick_status take_mesh(glpick_scene *scene, const glpick_mesh_desc *desc,
                               const gp_mesh *old, gp_mesh **mesh) {
    if (desc->flags & GLPICK_MESH_APPEND && !old && !desc->share_mesh.generation)
        return GP_FAIL_ARGUMENT(&scene->error, "a new object has no mesh to append to");
    if (desc->share_mesh.generation) {
        if (old)
            return GP_FAIL_ARGUMENT(&scene->error, "a shared mesh cannot be appended");
        gp_object *owner;
        GP_TRY(gp_object_of(scene, desc->share_mesh, &owner));
        *mesh = owner->mesh;
        (*mesh)->users++;
        return GLPICK_OK;
    }
    for (size_t i = 0; desc->materials && i < desc->material_count; i++)
        if (desc->materials[i] && desc->materials[i]->scene != scene)
            return GP_FAIL_ARGUMENT(&scene->error, "material %zu belongs to another scene", i);
    GP_TRY(old ? gp_mesh_append(&scene->allocator, old, desc, mesh, &scene->error)
               : gp_mesh_create(&scene->allocator, scene->max_threads, desc, mesh, &scene->error));
    (*mesh)->id = ++scene->last_id;
    return GLPICK_OK;
}

/* Puts an object into the ring of `other`, which may be itself. */
static void join_sharers(glpick_scene *scene, uint32_t index, uint32_t other) {
    gp_object *objects = scene->objects.items;
    const uint32_t next = other == index ? index : objects[other].next_sharer;
    objects[index].previous_sharer = other;
    objects[index].next_sharer = next;
    objects[other].next_sharer = objects[next].previous_sharer = index;
}

/* Gives an object a mesh that take_mesh has taken for the description. */
static void attach_mesh(glpick_scene *scene, gp_object *object, gp_mesh *mesh,
                        const glpick_mesh_desc *desc) {
    const uint32_t index = object->handle.index;
    object->mesh = mesh;
    object->dimensions = 0;
    for (unsigned dimension = 0; dimension < GP_DIMENSIONS; dimension++)
        object->dimensions |= (mesh->primitives[dimension].count ? 1u : 0u) << dimension;
    join_sharers(scene, index, desc->share_mesh.generation ? desc->share_mesh.index : index);
    gp_summary_update(scene, index);
    gp_rounding_update(scene, object);
    gp_note_solid(scene, object);
}

static void detach_mesh(glpick_scene *scene, const gp_object *object) {
    gp_reshape_forget(scene, object);
    scene->objects.items[object->previous_sharer].next_sharer = object->next_sharer;
    scene->objects.items[object->next_sharer].previous_sharer = object->previous_sharer;
    gp_mesh_release(&scene->allocator, object->mesh);
}

glpick_status glpick_scene_add(glpick_scene *scene, const glpick_mesh_desc *desc,
                               glpick_object *object) {
    if (!scene)
        return GLPICK_ERROR_ARGUMENT;
    glpick_mesh_desc read;
    gp_placement placement;
    gp_object added = {0};
    GP_TRY(GP_STRUCT_READ(glpick_mesh_desc, &read, desc, &scene->error));
    GP_TRY(gp_style_read(read.style, &added.style, &scene->error));
    GP_TRY(gp_placement_of_mesh(&read, &placement, &scene->error));
    GP_TRY(gp_read_transform(&placement.transform, &added.transform, &scene->error));
    /* The lowest free slot is taken, so that after a load has been undone, object numbers still
     * follow the order of adding. */
    const uint32_t index = gp_first_free_slot(scene);
    if (index >= GLPICK_MAX_COUNT)
        return GP_FAIL(&scene->error, GLPICK_ERROR_LIMIT, "out of IDs: the scene has %u objects",
                       GLPICK_MAX_COUNT);
    if (!GP_RESERVE(&scene->allocator, scene->objects, scene->objects.count + 1) ||
        !gp_summary_reserve(scene))
        return GP_FAIL_MEMORY(&scene->error);
    GP_TRY(read_instances(scene, &placement.instances, placement.instance_count, &added));
    const glpick_status status = take_mesh(scene, &read, NULL, &added.mesh);
    if (status < 0) {
        gp_free(&scene->allocator, added.instances);
        return status;
    }
    gp_object *slot = &scene->objects.items[index];
    if (index == scene->objects.count)
        scene->objects.items[scene->objects.count++] = (gp_object){0};
    added.handle = (glpick_object){index, slot->handle.generation % UINT32_MAX + 1};
    added.order = ++scene->revision;
    added.last_removal = slot->last_removal;
    *slot = added;
    gp_top_level_add(scene, slot);
    attach_mesh(scene, slot, added.mesh, &read);
    if (object)
        *object = slot->handle;
    return GLPICK_OK;
}

glpick_status glpick_scene_remove(glpick_scene *scene, glpick_object object) {
    gp_object *found;
    GP_TRY(gp_object_of(scene, object, &found));
    gp_top_level_remove(scene, found);
    detach_mesh(scene, found);
    gp_free(&scene->allocator, found->instances);
    *found = (gp_object){.handle = object, .last_removal = found->last_removal};
    gp_summary_update(scene, object.index);
    scene->revision++;
    return GLPICK_OK;
}

glpick_status glpick_object_set_mesh(glpick_scene *scene, glpick_object object,
                                     const glpick_mesh_desc *desc) {
    gp_object *found;
    glpick_mesh_desc read;
    gp_mesh *mesh;
    GP_TRY(gp_object_of(scene, object, &found));
    GP_TRY(GP_STRUCT_READ(glpick_mesh_desc, &read, desc, &scene->error));
    const bool appends = read.flags & GLPICK_MESH_APPEND;
    GP_TRY(take_mesh(scene, &read, appends ? found->mesh : NULL, &mesh));
    if (mesh == found->mesh) {
        gp_mesh_release(&scene->allocator, mesh);
        return GLPICK_OK;
    }
    scene->revision++;
    if (!appends)
        found->last_removal = found->renumbered_at = scene->revision;
    gp_top_level_move(scene, found, 0, found->instance_count);
    /* The objects that it joins may be yet to hear of a move: see tell_sharers. */
    found->reshaped_at = 0;
    detach_mesh(scene, found);
    attach_mesh(scene, found, mesh, &read);
    return GLPICK_OK;
}

static void change_transform(glpick_scene *scene, gp_object *object, const gp_affine *transform) {
    /* Hosts set every transform in every frame. An unchanged one must not empty the hover cache. */
    if (gp_affine_equal(transform, &object->transform))
        return;
    gp_top_level_move(scene, object, 0, object->instance_count);
    object->transform = *transform;
    gp_rounding_update(scene, object);
    scene->revision++;
}

glpick_status glpick_object_set_transform(glpick_scene *scene, glpick_object object,
                                          const double transform[16]) {
    gp_object *found;
    gp_affine read;
    GP_TRY(gp_object_of(scene, object, &found));
    GP_TRY(gp_read_transform(&(gp_matrices){.data = transform}, &read, &scene->error));
    change_transform(scene, found, &read);
    return GLPICK_OK;
}

static bool same_instances(const gp_object *a, const gp_object *b) {
    bool same = !a->instances == !b->instances;
    for (uint32_t i = 0; same && a->instances && i < a->instance_count; i++)
        same = gp_affine_equal(&a->instances[i], &b->instances[i]);
    return same;
}

static bool same_style(const glpick_style *a, const glpick_style *b) {
    return a->flags == b->flags && a->layers == b->layers && a->user_value == b->user_value &&
           a->point_size_px == b->point_size_px && a->line_width_px == b->line_width_px &&
           a->surface_tolerance == b->surface_tolerance && a->cull == b->cull;
}

static glpick_status replace_instances(glpick_scene *scene, gp_object *found,
                                       const gp_matrices *matrices, size_t count) {
    gp_object read;
    GP_TRY(read_instances(scene, matrices, count, &read));
    const bool same_count = read.instance_count == found->instance_count;
    if (same_count && same_instances(found, &read)) {
        gp_free(&scene->allocator, read.instances);
        return GLPICK_OK;
    }
    if (same_count)
        gp_top_level_move(scene, found, 0, found->instance_count);
    else
        gp_top_level_remove(scene, found);
    gp_free(&scene->allocator, found->instances);
    found->instances = read.instances;
    found->instance_count = read.instance_count;
    if (!same_count) {
        gp_top_level_add(scene, found);
        gp_summary_update(scene, found->handle.index);
    }
    gp_rounding_update(scene, found);
    scene->revision++;
    return GLPICK_OK;
}

static void change_instance(glpick_scene *scene, gp_object *object, uint32_t instance,
                            const gp_affine *matrix) {
    if (gp_affine_equal(matrix, &object->instances[instance]))
        return;
    gp_top_level_move(scene, object, instance, 1);
    const double rounding = gp_instance_rounding(object, instance);
    object->instances[instance] = *matrix;
    gp_rounding_follow(scene, object, instance, rounding);
    scene->revision++;
}

/* Each matrix is read twice, so that none is used until all are known to be good. */
static glpick_status move_instances(glpick_scene *scene, gp_object *object,
                                    const gp_matrices *matrices, const uint32_t *numbers,
                                    size_t count) {
    gp_affine read;
    for (size_t i = 0; i < count; i++) {
        GP_TRY(gp_check_instance(object, numbers[i], &scene->error));
        GP_TRY(gp_read_instance(matrices, i, numbers[i], &read, &scene->error));
    }
    if (count && !object->instances)
        GP_TRY(replace_instances(scene, object, &(gp_matrices){.data = gp_identity_matrix}, 1));
    for (size_t i = 0; i < count; i++) {
        GP_TRY(gp_read_instance(matrices, i, numbers[i], &read, &scene->error));
        change_instance(scene, object, numbers[i], &read);
    }
    return GLPICK_OK;
}

glpick_status glpick_object_set_instances(glpick_scene *scene, glpick_object object,
                                          const double *matrices, size_t count) {
    static const double NO_MATRICES[1];
    gp_object *found;
    GP_TRY(gp_object_of(scene, object, &found));
    return replace_instances(scene, found, &(gp_matrices){.data = count ? matrices : NO_MATRICES},
                             count);
}

glpick_status glpick_object_set_instance(glpick_scene *scene, glpick_object object,
                                         uint32_t instance, const double matrix[16]) {
    const gp_matrices given = {.data = matrix};
    gp_object *found;
    gp_affine read;
    GP_TRY(gp_object_of(scene, object, &found));
    GP_TRY(gp_check_instance(found, instance, &scene->error));
    if (!found->instances)
        return replace_instances(scene, found, &given, 1);
    GP_TRY(gp_read_instance(&given, 0, instance, &read, &scene->error));
    change_instance(scene, found, instance, &read);
    return GLPICK_OK;
}

glpick_status glpick_object_set_matrices(glpick_scene *scene, glpick_object object,
                                         const glpick_matrices_desc *matrices) {
    gp_object *found;
    gp_placement given;
    gp_affine transform;
    GP_TRY(gp_object_of(scene, object, &found));
    GP_TRY(gp_placement_of_floats(matrices, &given, &scene->error));
    GP_TRY(gp_read_transform(&given.transform, &transform, &scene->error));
    if (given.instance_numbers)
        GP_TRY(move_instances(scene, found, &given.instances, given.instance_numbers,
                              given.instance_count));
    else if (given.instances.data)
        GP_TRY(replace_instances(scene, found, &given.instances, given.instance_count));
    if (given.transform.data)
        change_transform(scene, found, &transform);
    return GLPICK_OK;
}

glpick_status glpick_object_set_style(glpick_scene *scene, glpick_object object,
                                      const glpick_style *style) {
    gp_object *found;
    glpick_style read;
    GP_TRY(gp_object_of(scene, object, &found));
    GP_TRY(gp_style_read(style, &read, &scene->error));
    if (same_style(&read, &found->style))
        return GLPICK_OK;
    found->style = read;
    gp_summary_update(scene, object.index);
    gp_note_solid(scene, found);
    scene->revision++;
    return GLPICK_OK;
}

glpick_status glpick_object_set_flags(glpick_scene *scene, glpick_object object, uint32_t flags,
                                      bool on) {
    gp_object *found;
    GP_TRY(gp_object_of(scene, object, &found));
    glpick_style style = found->style;
    style.flags = on ? style.flags | flags : style.flags & ~flags;
    return glpick_object_set_style(scene, object, &style);
}

glpick_status glpick_object_move_vertices(glpick_scene *scene, glpick_object object,
                                          const glpick_move_desc *move) {
    gp_object *found;
    glpick_move_desc read;
    GP_TRY(gp_object_of(scene, object, &found));
    GP_TRY(GP_STRUCT_READ(glpick_move_desc, &read, move, &scene->error));
    GP_TRY(gp_reshape(scene, found, &read));
    gp_note_solid(scene, found);
    scene->revision++;
    return GLPICK_OK;
}
