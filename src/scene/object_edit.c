/* Adding, changing and removing objects. Each call checks everything before it changes anything. */
#include "scene/material.h"
#include "scene/rounding.h"

glpick_status gp_style_read(const glpick_style *given, glpick_style *style, glpick_error *error) {
    const uint32_t known_flags =
        GLPICK_HIDDEN | GLPICK_UNPICKABLE | GLPICK_POINTS_OCCLUDE | GLPICK_POINTS_ON_SURFACES;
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

static glpick_status read_transform(glpick_scene *scene, const double *matrix,
                                    gp_affine *transform) {
    *transform = gp_affine_identity();
    const char *fault = matrix ? gp_affine_from_matrix(transform, matrix) : NULL;
    return fault ? GP_FAIL_ARGUMENT(&scene->error, "the transform %s", fault) : GLPICK_OK;
}

static glpick_status read_instance(glpick_scene *scene, const double *matrix, size_t number,
                                   gp_affine *instance) {
    const char *fault = matrix ? gp_affine_from_matrix(instance, matrix) : "is NULL";
    return fault ? GP_FAIL_ARGUMENT(&scene->error, "the matrix of instance %zu %s", number, fault)
                 : GLPICK_OK;
}

/* Fills the object's `instances` and `instance_count`, and reserves room in the top level. */
static glpick_status read_instances(glpick_scene *scene, const double *matrices, size_t count,
                                    gp_object *object) {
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
        const glpick_status status = read_instance(scene, matrices + 16 * i, i, &instances[i]);
        if (status < 0) {
            gp_free(&scene->allocator, instances);
            return status;
        }
    }
    object->instances = instances;
    return GLPICK_OK;
}

static glpick_status take_mesh(glpick_scene *scene, const glpick_mesh_desc *desc, gp_mesh **mesh) {
    if (desc->share_mesh.generation) {
        gp_object *owner;
        GP_TRY(gp_object_of(scene, desc->share_mesh, &owner));
        *mesh = owner->mesh;
        (*mesh)->users++;
        return GLPICK_OK;
    }
    for (size_t i = 0; desc->materials && i < desc->material_count; i++)
        if (desc->materials[i] && desc->materials[i]->scene != scene)
            return GP_FAIL_ARGUMENT(&scene->error, "material %zu belongs to another scene", i);
    GP_TRY(gp_mesh_create(&scene->allocator, scene->max_threads, desc, mesh, &scene->error));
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

static void leave_sharers(glpick_scene *scene, const gp_object *object) {
    scene->objects.items[object->previous_sharer].next_sharer = object->next_sharer;
    scene->objects.items[object->next_sharer].previous_sharer = object->previous_sharer;
}

glpick_status glpick_scene_add(glpick_scene *scene, const glpick_mesh_desc *desc,
                               glpick_object *object) {
    if (!scene)
        return GLPICK_ERROR_ARGUMENT;
    glpick_mesh_desc read;
    gp_object added = {0};
    GP_TRY(GP_STRUCT_READ(glpick_mesh_desc, &read, desc, &scene->error));
    GP_TRY(gp_style_read(read.style, &added.style, &scene->error));
    GP_TRY(read_transform(scene, read.transform, &added.transform));
    /* The lowest free slot is taken, so that after a load has been undone, object numbers still
     * follow the order of adding. */
    const uint32_t index = gp_first_free_slot(scene);
    if (index >= GLPICK_MAX_COUNT)
        return GP_FAIL(&scene->error, GLPICK_ERROR_LIMIT, "out of IDs: the scene has %u objects",
                       GLPICK_MAX_COUNT);
    if (!GP_RESERVE(&scene->allocator, scene->objects, scene->objects.count + 1) ||
        !gp_summary_reserve(scene))
        return GP_FAIL_MEMORY(&scene->error);
    GP_TRY(read_instances(scene, read.instances, read.instance_count, &added));
    const glpick_status status = take_mesh(scene, &read, &added.mesh);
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
    for (unsigned dimension = 0; dimension < GP_DIMENSIONS; dimension++)
        added.dimensions |= (added.mesh->primitives[dimension].count ? 1u : 0u) << dimension;
    *slot = added;
    join_sharers(scene, index, read.share_mesh.generation ? read.share_mesh.index : index);
    gp_top_level_add(scene, slot);
    gp_summary_update(scene, index);
    gp_rounding_update(scene, slot);
    if (object)
        *object = slot->handle;
    return GLPICK_OK;
}

glpick_status glpick_scene_remove(glpick_scene *scene, glpick_object object) {
    gp_object *found;
    GP_TRY(gp_object_of(scene, object, &found));
    gp_top_level_remove(scene, found);
    gp_reshape_forget(scene, found);
    leave_sharers(scene, found);
    gp_mesh_release(&scene->allocator, found->mesh);
    gp_free(&scene->allocator, found->instances);
    *found = (gp_object){.handle = object, .last_removal = found->last_removal};
    gp_summary_update(scene, object.index);
    scene->revision++;
    return GLPICK_OK;
}

glpick_status glpick_object_set_transform(glpick_scene *scene, glpick_object object,
                                          const double transform[16]) {
    gp_object *found;
    gp_affine read;
    GP_TRY(gp_object_of(scene, object, &found));
    GP_TRY(read_transform(scene, transform, &read));
    /* Hosts set every transform in every frame. An unchanged one must not empty the hover cache. */
    if (gp_affine_equal(&read, &found->transform))
        return GLPICK_OK;
    gp_top_level_move(scene, found, 0, found->instance_count);
    found->transform = read;
    gp_rounding_update(scene, found);
    scene->revision++;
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

glpick_status glpick_object_set_instances(glpick_scene *scene, glpick_object object,
                                          const double *matrices, size_t count) {
    gp_object *found, read;
    GP_TRY(gp_object_of(scene, object, &found));
    static const double NO_MATRICES[1];
    GP_TRY(read_instances(scene, count ? matrices : NO_MATRICES, count, &read));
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
        gp_summary_update(scene, object.index);
    }
    gp_rounding_update(scene, found);
    scene->revision++;
    return GLPICK_OK;
}

glpick_status glpick_object_set_instance(glpick_scene *scene, glpick_object object,
                                         uint32_t instance, const double matrix[16]) {
    gp_object *found;
    gp_affine read;
    GP_TRY(gp_object_of(scene, object, &found));
    GP_TRY(gp_check_instance(found, instance, &scene->error));
    if (!found->instances)
        return glpick_object_set_instances(scene, object, matrix, 1);
    GP_TRY(read_instance(scene, matrix, instance, &read));
    if (gp_affine_equal(&read, &found->instances[instance]))
        return GLPICK_OK;
    gp_top_level_move(scene, found, instance, 1);
    const double rounding = gp_instance_rounding(found, instance);
    found->instances[instance] = read;
    gp_rounding_follow(scene, found, instance, rounding);
    scene->revision++;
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
    scene->revision++;
    return GLPICK_OK;
}
