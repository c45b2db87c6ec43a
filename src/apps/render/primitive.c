#include "render/primitive.h"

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
