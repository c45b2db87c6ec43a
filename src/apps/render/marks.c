#include "render/marks.h"

static bool add_face(number_list *indices, const mesh_buffers *mesh, uint32_t face) {
    const size_t count = 3 * mesh_face_triangle_count(mesh, face);
    if (!LIST_RESERVE(*indices, indices->count + count))
        return false;
    for (uint32_t i = 0; i < count; i++)
        indices->items[indices->count++] = 3 * mesh->first_triangles[face] + i;
    return true;
}

/* The primitives of one dimension whose tags are selected in `group`'s instance. */
static bool add_groups(number_list *indices, const mesh_buffers *mesh, glpick_selection *selection,
                       glpick_element group, glpick_dimension dimension) {
    number_list ends = {0};
    bool ok = true, selected = false;
    for (uint32_t i = 0; ok && i < mesh->primitive_counts[dimension]; i++) {
        const uint32_t previous_tag = group.number;
        glpick_object_get_tag(mesh->scene, group.object, dimension, i, &group.number);
        if (i == 0 || group.number != previous_tag)
            selected = glpick_selection_contains(selection, &group);
        if (!selected)
            continue;
        if (dimension == GLPICK_DIMENSION_FACE) {
            ok = add_face(indices, mesh, i);
            continue;
        }
        ok = list_primitive_vertices(&ends, mesh->scene, group.object, dimension, i);
        for (size_t k = 0; ok && k < ends.count; k++)
            ok = LIST_PUSH(*indices, ends.items[k]);
    }
    LIST_FREE(ends);
    return ok;
}

static bool add_element(number_list *indices, const mesh_buffers *mesh, glpick_element_kind kind,
                        const glpick_element *element) {
    if (kind == GLPICK_ELEMENT_FACE)
        return add_face(indices, mesh, element->number);
    return LIST_PUSH(*indices, element->number) &&
           (kind == GLPICK_ELEMENT_VERTEX || LIST_PUSH(*indices, element->other));
}

/* Adds the instance that element number `*next` is in, and steps past its elements. */
static bool add_instance(selection_marks *marks, number_list *indices, mesh_buffers *const *meshes,
                         glpick_selection *selection, size_t *next) {
    glpick_element first, element;
    glpick_selection_get(selection, *next, &first);
    const mesh_buffers *mesh = meshes[first.object.index];
    instance_marks added = {.object = first.object.index, .instance = first.instance};
    const bool by_element = marks->kind <= GLPICK_ELEMENT_FACE;
    const size_t start = indices->count;
    bool ok = true;
    for (; ok && glpick_selection_get(selection, *next, &element) &&
           element.object.index == added.object && element.instance == added.instance;
         ++*next)
        ok = !by_element || add_element(indices, mesh, marks->kind, &element);
    if (by_element) {
        added.first[marks->kind] = start;
        added.count[marks->kind] = indices->count - start;
    }
    for (glpick_dimension dimension = 0; ok && marks->kind == GLPICK_ELEMENT_GROUP && dimension < 3;
         dimension++) {
        added.first[dimension] = indices->count;
        ok = add_groups(indices, mesh, selection, first, dimension);
        added.count[dimension] = indices->count - added.first[dimension];
    }
    return ok && LIST_PUSH(marks->instances, added);
}

bool marks_fill(selection_marks *marks, const GladGLContext *gl, mesh_buffers *const *meshes,
                glpick_selection *selection, glpick_error *error) {
    marks_release(marks, gl);
    marks->kind = glpick_selection_kind(selection);
    number_list indices = {0};
    bool ok = true;
    for (size_t next = 0, count = glpick_selection_count(selection); ok && next < count;)
        ok = add_instance(marks, &indices, meshes, selection, &next);
    if (ok && indices.count)
        marks->indices = gpu_buffer(gl, indices.items, indices.count * sizeof *indices.items);
    LIST_FREE(indices);
    if (!ok)
        marks_release(marks, gl);
    return ok ? gpu_check(gl, "uploading the selection", error) : FAIL_MEMORY(error);
}

void marks_release(selection_marks *marks, const GladGLContext *gl) {
    gl->DeleteBuffers(1, &marks->indices);
    LIST_FREE(marks->instances);
    marks->indices = 0;
}

static int compare_instances(const void *left, const void *right) {
    const instance_marks *a = left, *b = right;
    if (a->object != b->object)
        return a->object < b->object ? -1 : 1;
    return (a->instance > b->instance) - (a->instance < b->instance);
}

bool marks_cover_instance(const selection_marks *marks, uint32_t object, uint32_t instance) {
    const instance_marks key = {.object = object, .instance = instance};
    return marks->kind == GLPICK_ELEMENT_OBJECT && marks->instances.count &&
           bsearch(&key, marks->instances.items, marks->instances.count, sizeof key,
                   compare_instances);
}
