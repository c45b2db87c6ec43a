#include "scene/adjacency.h"

#include "base/error.h"

#include <stdlib.h>

/* A counting sort of the corners by vertex. */
static void fill_table(gp_adjacency *table, const gp_primitives *list, uint32_t vertex_count) {
    uint32_t place = gp_first_corner(list, list->count);
    for (uint32_t i = 0; i < place; i++)
        table->starts[gp_corner_vertex(list, i)]++;
    for (uint32_t vertex = 0; vertex < vertex_count; vertex++)
        table->starts[vertex + 1] += table->starts[vertex];
    for (uint32_t primitive = list->count; primitive-- > 0;)
        while (place > gp_first_corner(list, primitive))
            table->primitives[--table->starts[gp_corner_vertex(list, --place)]] = primitive;
}

bool gp_adjacency_create(const gp_allocator *allocator, const gp_mesh *mesh, gp_primitives *list) {
    if (list->adjacency)
        return true;
    gp_adjacency *table = gp_allocate_zeroed(allocator, 1, sizeof *table);
    if (!table)
        return false;
    table->starts = gp_allocate_zeroed(allocator, (size_t)mesh->vertex_count + 1, sizeof(uint32_t));
    table->primitives =
        gp_allocate(allocator, gp_first_corner(list, list->count), sizeof(uint32_t));
    if (!table->starts || !table->primitives) {
        gp_adjacency_free(allocator, table);
        return false;
    }
    fill_table(table, list, mesh->vertex_count);
    list->adjacency = table;
    return true;
}

void gp_adjacency_free(const gp_allocator *allocator, gp_adjacency *adjacency) {
    if (!adjacency)
        return;
    gp_bvh_unlink(&adjacency->links, allocator);
    gp_free(allocator, adjacency->starts);
    gp_free(allocator, adjacency->primitives);
    gp_free(allocator, adjacency);
}

typedef struct vertex_search {
    const gp_allocator *allocator;
    const gp_primitives *list;
    uint32_t vertex;
    size_t *budget;
    gp_number_list *found;
} vertex_search;

static bool search_leaf(void *data, const uint32_t *pieces, uint32_t count) {
    const vertex_search *search = data;
    if (!*search->budget)
        return false;
    --*search->budget;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t vertices[3];
        gp_piece_vertices(search->list, pieces[i], vertices);
        if ((vertices[0] == search->vertex || vertices[1] == search->vertex ||
             vertices[2] == search->vertex) &&
            !GP_PUSH(search->allocator, *search->found,
                     gp_piece_primitive(search->list, pieces[i])))
            return false;
    }
    return true;
}

bool gp_primitives_at(const gp_allocator *allocator, const gp_mesh *mesh, const gp_primitives *list,
                      uint32_t vertex, size_t *budget, gp_number_list *found) {
    const gp_adjacency *table = list->adjacency;
    if (!table)
        return gp_bvh_visit_point(&list->bvh, gp_mesh_position(mesh, vertex), search_leaf,
                                  &(vertex_search){allocator, list, vertex, budget, found});
    for (uint32_t place = table->starts[vertex]; place < table->starts[vertex + 1]; place++)
        if (!GP_PUSH(allocator, *found, table->primitives[place]))
            return false;
    return true;
}

void gp_sort_numbers(gp_number_list *numbers) {
    const size_t count = numbers->count;
    if (count < 2)
        return;
    qsort(numbers->items, count, sizeof *numbers->items, gp_compare_uint32);
    numbers->count = 1;
    for (size_t i = 1; i < count; i++)
        if (numbers->items[i] != numbers->items[numbers->count - 1])
            numbers->items[numbers->count++] = numbers->items[i];
}
