#include "viewer/tools/seams.h"

#include "viewer/model/elements.h"

#include <stdlib.h>

bool seams_are_usual(const document *doc) {
    for (const document_source *source = doc->sources; source; source = source->next) {
        const glpick_format format = glpick_model_format(source->model);
        if (format == GLPICK_FORMAT_GLTF || format == GLPICK_FORMAT_GLB)
            return true;
    }
    return false;
}

static int compare_positions(const void *left, const void *right) {
    const gp_vec3 *a = left, *b = right;
    return 4 * GP_COMPARE(a->x, b->x) + 2 * GP_COMPARE(a->y, b->y) + GP_COMPARE(a->z, b->z);
}

/* Searches the instance that the selection's element `*next` is in, and moves `*next` on to the
 * following instance. */
static bool find_coincident(const document *doc, glpick_selection *vertices, size_t *next,
                            element_list *found) {
    glpick_element first, vertex;
    glpick_selection_get(vertices, *next, &first);
    GP_ARRAY(gp_vec3) sorted = {0};
    bool ok = true;
    for (; ok && glpick_selection_get(vertices, *next, &vertex) && same_instance(&vertex, &first);
         ++*next)
        ok = GP_PUSH(NULL, sorted, vertex_local_position(doc, vertex.object, vertex.number));
    if (!sorted.count)
        return false;
    qsort(sorted.items, sorted.count, sizeof(gp_vec3), compare_positions);

    const uint32_t vertex_count = object_info(doc, first.object.index).vertex_count;
    vertex = first;
    for (vertex.number = 0; ok && vertex.number < vertex_count; vertex.number++) {
        const gp_vec3 position = vertex_local_position(doc, vertex.object, vertex.number);
        if (bsearch(&position, sorted.items, sorted.count, sizeof position, compare_positions))
            ok = GP_PUSH(NULL, *found, vertex);
    }
    GP_RELEASE(NULL, sorted);
    return ok;
}

glpick_selection *seams_select_coincident(const document *doc, glpick_selection *selection) {
    glpick_selection *vertices = selection_copy_as(doc, selection, GLPICK_ELEMENT_VERTEX);
    element_list found = {0};
    bool ok = vertices;
    for (size_t next = 0; ok && next < glpick_selection_count(vertices);)
        ok = find_coincident(doc, vertices, &next, &found);
    ok = ok && glpick_selection_edit(vertices, GLPICK_ADD, found.items, found.count) == GLPICK_OK;
    GP_RELEASE(NULL, found);
    if (ok)
        return vertices;
    glpick_selection_destroy(vertices);
    return NULL;
}
