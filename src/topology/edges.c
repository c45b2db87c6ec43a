#include "topology/edges.h"

#include "geometry/sort.h"

#include <stdlib.h>

/* The second half of the list is the sort's spare room. */
bool gp_sort_found(const gp_allocator *allocator, gp_keys_found *found) {
    if (!GP_RESERVE(allocator, *found, 2 * found->count))
        return false;
    if (found->count)
        gp_sort_keys(found->items, found->items + found->count, found->count, 0);
    return true;
}

static int compare_keys(const void *a, const void *b) {
    return GP_COMPARE(*(const uint64_t *)a, *(const uint64_t *)b);
}

uint32_t gp_find_edge(const gp_mesh *mesh, uint64_t key) {
    const gp_edge_table *table = gp_edges_of(mesh);
    const uint32_t *first = mesh->joins->vertices.first;
    const uint64_t joined = gp_edge_key(first[key >> 32], first[(uint32_t)key]);
    const uint64_t *found =
        bsearch(&joined, table->keys, table->count, sizeof joined, compare_keys);
    assert(found);
    return (uint32_t)(found - table->keys);
}

static gp_side side_at(const gp_mesh *mesh, uint32_t place) {
    const gp_primitives *faces = &mesh->primitives[GLPICK_DIMENSION_FACE];
    const uint32_t number = gp_edges_of(mesh)->sides[place];
    if (number >= gp_face_side_count(mesh))
        return gp_segment_side(mesh, number - gp_face_side_count(mesh));
    const uint32_t face =
        faces->size ? number / faces->size : gp_edges_of(mesh)->side_faces[number];
    return gp_face_side(faces, face, number - gp_first_corner(faces, face));
}

gp_side_cursor gp_sides_of(const gp_mesh *mesh, uint32_t edge) {
    const uint32_t *starts = gp_edges_of(mesh)->side_starts;
    return (gp_side_cursor){mesh, starts[edge], starts[edge + 1], GLPICK_NONE};
}

static bool is_copy_of_last(const gp_side_cursor *cursor, uint32_t face) {
    const uint32_t *first = gp_edges_of(cursor->mesh)->faces.first;
    return cursor->last_face != GLPICK_NONE && face != GLPICK_NONE && face != cursor->last_face &&
           first[face] == first[cursor->last_face];
}

/* A binary search, so that a stack of copies costs little more than one face. */
static void skip_copies(gp_side_cursor *cursor) {
    for (uint32_t high = cursor->end; cursor->place < high;) {
        const uint32_t middle = cursor->place + (high - cursor->place) / 2;
        if (is_copy_of_last(cursor, side_at(cursor->mesh, middle).face))
            cursor->place = middle + 1;
        else
            high = middle;
    }
}

bool gp_next_side(gp_side_cursor *cursor, gp_side *side) {
    while (cursor->place < cursor->end) {
        *side = side_at(cursor->mesh, cursor->place++);
        if (side->face == GLPICK_NONE) {
            cursor->place = cursor->end;
            return true;
        }
        if (is_copy_of_last(cursor, side->face)) {
            skip_copies(cursor);
        } else if (!gp_face_is_hidden(cursor->mesh, side->face)) {
            cursor->last_face = side->face;
            return true;
        }
    }
    return false;
}

static bool has_length(const gp_edge_table *table, uint32_t edge) {
    return table->keys[edge] >> 32 != (uint32_t)table->keys[edge];
}

bool gp_edge_has_segment(const gp_mesh *mesh, uint32_t edge) {
    const gp_edge_table *table = gp_edges_of(mesh);
    return has_length(table, edge) &&
           table->sides[table->side_starts[edge + 1] - 1] >= gp_face_side_count(mesh);
}

gp_edge_faces gp_faces_at(const gp_mesh *mesh, uint32_t edge) {
    const gp_edge_table *table = gp_edges_of(mesh);
    gp_edge_faces found = {0};
    gp_side_cursor cursor = gp_sides_of(mesh, edge);
    gp_side side;
    while (has_length(table, edge) && found.count < 3 && gp_next_side(&cursor, &side))
        if (side.face != GLPICK_NONE && table->shapes[side.face] != GP_PINCHED) {
            if (found.count < 2)
                found.sides[found.count] = side;
            found.count++;
        }
    found.opposed = found.count == 2 &&
                    gp_side_rises(mesh, found.sides[0]) == gp_side_rises(mesh, found.sides[1]);
    return found;
}
