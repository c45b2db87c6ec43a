#include "viewer/seams.h"

#include "viewer/elements.h"

static int compare_positions(const void *left, const void *right) {
    const vector *a = left, *b = right;
    for (int k = 0; k < 3; k++)
        if (a->at[k] != b->at[k])
            return a->at[k] < b->at[k] ? -1 : 1;
    return 0;
}

static vector local_position(const document *doc, const glpick_element *vertex) {
    vector position = {{0}};
    glpick_object_get_positions(doc->scene, vertex->object, vertex->number, 1, position.at);
    return position;
}

/* Searches the instance that vertex number `*next` is in, and steps past its vertices. */
static bool find_twins(const document *doc, glpick_selection *vertices, size_t *next,
                       element_list *twins) {
    glpick_element first, vertex;
    glpick_selection_get(vertices, *next, &first);
    GP_ARRAY(vector) places = {0};
    bool ok = true;
    for (; ok && glpick_selection_get(vertices, *next, &vertex) && same_instance(&vertex, &first);
         ++*next)
        ok = GP_PUSH(NULL, places, local_position(doc, &vertex));
    if (!places.count)
        return false;
    qsort(places.items, places.count, sizeof(vector), compare_positions);

    glpick_object_info info = {GLPICK_SIZED(glpick_object_info)};
    glpick_object_get_info(doc->scene, first.object, &info);
    vertex = first;
    for (vertex.number = 0; ok && vertex.number < info.vertex_count; vertex.number++) {
        const vector position = local_position(doc, &vertex);
        if (bsearch(&position, places.items, places.count, sizeof position, compare_positions))
            ok = GP_PUSH(NULL, *twins, vertex);
    }
    GP_RELEASE(NULL, places);
    return ok;
}

glpick_selection *seams_select_twins(const document *doc, glpick_selection *selection) {
    glpick_selection *vertices = selection_of_vertices(doc, selection);
    element_list twins = {0};
    bool ok = vertices;
    for (size_t next = 0; ok && next < glpick_selection_count(vertices);)
        ok = find_twins(doc, vertices, &next, &twins);
    ok = ok && glpick_selection_edit(vertices, GLPICK_ADD, twins.items, twins.count) == GLPICK_OK;
    GP_RELEASE(NULL, twins);
    if (ok)
        return vertices;
    glpick_selection_destroy(vertices);
    return NULL;
}
