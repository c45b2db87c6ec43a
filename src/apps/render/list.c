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
