#include "render/list.h"

#include <string.h>

bool list_grow(void *items, size_t *capacity, size_t wanted, size_t size) {
    const size_t doubled = *capacity ? 2 * *capacity : 16;
    const size_t count = wanted > doubled ? wanted : doubled;
    void *block;
    memcpy(&block, items, sizeof block);
    block = count <= SIZE_MAX / 2 / size ? realloc(block, count * size) : NULL;
    if (!block)
        return false;
    memcpy(items, &block, sizeof block);
    *capacity = count;
    return true;
}

static int compare_numbers(const void *left, const void *right) {
    const uint32_t a = *(const uint32_t *)left, b = *(const uint32_t *)right;
    return (a > b) - (a < b);
}

void number_list_make_set(number_list *numbers) {
    if (numbers->count < 2)
        return;
    qsort(numbers->items, numbers->count, sizeof *numbers->items, compare_numbers);
    size_t kept = 1;
    for (size_t i = 1; i < numbers->count; i++)
        if (numbers->items[i] != numbers->items[kept - 1])
            numbers->items[kept++] = numbers->items[i];
    numbers->count = kept;
}

bool list_primitive_vertices(number_list *vertices, glpick_scene *scene, glpick_object object,
                             glpick_dimension dimension, uint32_t primitive) {
    size_t count = 4;
    vertices->count = 0;
    do {
        if (!LIST_RESERVE(*vertices, count) ||
            glpick_object_get_primitive(scene, object, dimension, primitive, vertices->items,
                                        vertices->capacity, &count) < 0)
            return false;
    } while (count > vertices->capacity);
    vertices->count = count;
    return true;
}

bool list_face_triangles(number_list *corners, glpick_scene *scene, glpick_object object,
                         uint32_t face, size_t corner_count) {
    return LIST_RESERVE(*corners, 3 * (corner_count - 2)) &&
           glpick_object_get_triangles(scene, object, face, corners->items, corners->capacity,
                                       &corners->count) == GLPICK_OK;
}
