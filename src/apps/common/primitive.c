#include "common/primitive.h"

#include "base/error.h"

#include <stdlib.h>

bool list_primitive_vertices(number_list *vertices, glpick_scene *scene, glpick_object object,
                             glpick_dimension dimension, uint32_t primitive) {
    size_t count = 4;
    vertices->count = 0;
    do {
        if (!GP_RESERVE(NULL, *vertices, count) ||
            glpick_object_get_primitive(scene, object, dimension, primitive, vertices->items,
                                        vertices->capacity, &count) < 0)
            return false;
    } while (count > vertices->capacity);
    vertices->count = count;
    return true;
}

static int compare_numbers(const void *left, const void *right) {
    return GP_COMPARE(*(const uint32_t *)left, *(const uint32_t *)right);
}

void numbers_sort(number_list *numbers) {
    if (numbers->count)
        qsort(numbers->items, numbers->count, sizeof *numbers->items, compare_numbers);
    size_t kept = 0;
    for (size_t i = 0; i < numbers->count; i++)
        if (!kept || numbers->items[i] != numbers->items[kept - 1])
            numbers->items[kept++] = numbers->items[i];
    numbers->count = kept;
}

bool numbers_have(const number_list *sorted, uint32_t number) {
    return sorted->count &&
           bsearch(&number, sorted->items, sorted->count, sizeof number, compare_numbers);
}

bool list_hidden_faces(number_list *faces, glpick_scene *scene, glpick_object object) {
    size_t count = 0;
    return glpick_object_get_hidden_faces(scene, object, NULL, 0, &count) >= 0 &&
           GP_RESERVE(NULL, *faces, count) &&
           glpick_object_get_hidden_faces(scene, object, faces->items, count, &faces->count) >= 0;
}
