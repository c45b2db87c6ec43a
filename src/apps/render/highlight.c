#include "render/highlight.h"

#include <assert.h>

static bool add_face(number_list *indices, const mesh_buffers *mesh, uint32_t face) {
    assert(face < mesh->primitive_counts[GLPICK_DIMENSION_FACE]);
    const size_t count = 3 * mesh_face_triangle_count(mesh, face);
    if (!GP_RESERVE(NULL, *indices, indices->count + count))
        return false;
    for (uint32_t i = 0; i < count; i++)
        indices->items[indices->count++] = 3 * mesh->first_triangles[face] + i;
    return true;
}

/* Adds the primitives of one dimension whose tags are selected in `group`'s instance. */
static bool add_groups(number_list *indices, const mesh_buffers *mesh, glpick_selection *selection,
                       glpick_element group, glpick_dimension dimension) {
    bool ok = true, selected = false;
    for (uint32_t i = 0; ok && i < mesh->primitive_counts[dimension]; i++) {
        const uint32_t previous_tag = group.number;
        glpick_object_get_tag(mesh->scene, group.object, dimension, i, &group.number);
        if (i == 0 || group.number != previous_tag)
            selected = glpick_selection_contains(selection, &group);
        if (selected)
            ok = dimension == GLPICK_DIMENSION_FACE
                     ? add_face(indices, mesh, i)
                     : mesh_append_stroke(mesh, dimension, i, indices);
    }
    return ok;
}

static bool add_element(number_list *indices, const mesh_buffers *mesh, glpick_element_kind kind,
                        const glpick_element *element) {
    if (kind == GLPICK_ELEMENT_FACE)
        return add_face(indices, mesh, element->number);
    return GP_PUSH(NULL, *indices, element->number) &&
           (kind == GLPICK_ELEMENT_VERTEX || GP_PUSH(NULL, *indices, element->other));
}

/* Adds the instance that element number `*next` is in, and steps past its elements. */
static bool add_instance(highlight *selected, number_list *indices, mesh_buffers *const *meshes,
                         glpick_selection *selection, size_t *next) {
    glpick_element first, element;
    glpick_selection_get(selection, *next, &first);
    const mesh_buffers *mesh = meshes[first.object.index];
    instance_highlight added = {.object = first.object.index, .instance = first.instance};
    const bool by_element = selected->kind <= GLPICK_ELEMENT_FACE;
    const size_t start = indices->count;
    bool ok = true;
    for (; ok && glpick_selection_get(selection, *next, &element) &&
           element.object.index == added.object && element.instance == added.instance;
         ++*next)
        ok = !by_element || add_element(indices, mesh, selected->kind, &element);
    if (by_element) {
        added.first[selected->kind] = start;
        added.count[selected->kind] = indices->count - start;
    }
    for (glpick_dimension dimension = 0;
         ok && selected->kind == GLPICK_ELEMENT_GROUP && dimension < 3; dimension++) {
        added.first[dimension] = indices->count;
        ok = add_groups(indices, mesh, selection, first, dimension);
        added.count[dimension] = indices->count - added.first[dimension];
    }
    return ok && GP_PUSH(NULL, selected->instances, added);
}

bool highlight_fill(highlight *selected, const GladGLContext *gl, mesh_buffers *const *meshes,
                    glpick_selection *selection, glpick_error *error) {
    highlight_release(selected, gl);
    selected->kind = glpick_selection_kind(selection);
    number_list indices = {0};
    bool ok = true;
    for (size_t next = 0, count = glpick_selection_count(selection); ok && next < count;)
        ok = add_instance(selected, &indices, meshes, selection, &next);
    if (ok && indices.count)
        selected->indices = gpu_buffer(gl, indices.items, indices.count * sizeof *indices.items);
    GP_RELEASE(NULL, indices);
    if (!ok)
        highlight_release(selected, gl);
    return ok ? gpu_check(gl, "uploading the selection", error) : FAIL_MEMORY(error);
}

void highlight_release(highlight *selected, const GladGLContext *gl) {
    gl->DeleteBuffers(1, &selected->indices);
    GP_RELEASE(NULL, selected->instances);
    selected->indices = 0;
}

static int compare_instances(const void *left, const void *right) {
    const instance_highlight *a = left, *b = right;
    return 2 * GP_COMPARE(a->object, b->object) + GP_COMPARE(a->instance, b->instance);
}

bool highlight_covers_instance(const highlight *selected, uint32_t object, uint32_t instance) {
    const instance_highlight key = {.object = object, .instance = instance};
    return selected->kind == GLPICK_ELEMENT_OBJECT && selected->instances.count &&
           bsearch(&key, selected->instances.items, selected->instances.count, sizeof key,
                   compare_instances);
}
