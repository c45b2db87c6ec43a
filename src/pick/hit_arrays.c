#include "pick/hit_arrays.h"

#define NO_NUMBER ((double)NAN)
#define NO_POINT                                                                                   \
    { NO_NUMBER, NO_NUMBER, NO_NUMBER }

static const glpick_hit MISS = {.object = {GLPICK_NONE, 0},
                                .instance = GLPICK_NONE,
                                .primitive = GLPICK_NONE,
                                .tag = GLPICK_NONE,
                                .vertices = {GLPICK_NONE, GLPICK_NONE, GLPICK_NONE, GLPICK_NONE},
                                .position = NO_POINT,
                                .depth = (double)INFINITY,
                                .distance_px = NO_NUMBER,
                                .normal = NO_POINT,
                                .uv = {NO_NUMBER, NO_NUMBER},
                                .weights = NO_POINT,
                                .weight_corners = {GLPICK_NONE, GLPICK_NONE, GLPICK_NONE},
                                .corners = {NO_POINT, NO_POINT, NO_POINT, NO_POINT}};

static inline void store(void *array, size_t index, const void *value, size_t size) {
    if (array)
        memcpy((char *)array + index * size, value, size);
}

#define STORE(array, value) store(arrays->array, index, &(value), sizeof(value))

/* The fields that an element has at hand. */
static inline void store_plain_fields(const glpick_hit_arrays *arrays, size_t index,
                                      const glpick_hit *hit) {
    STORE(objects, hit->object.index);
    STORE(instances, hit->instance);
    STORE(primitives, hit->primitive);
    STORE(depths, hit->depth);
    STORE(distances_px, hit->distance_px);
}

void gp_store_hit(const glpick_hit_arrays *arrays, size_t index, const glpick_hit *hit) {
    const int32_t kind = (int32_t)hit->kind, dimension = kind ? (int32_t)hit->dimension : -1;
    hit = kind ? hit : &MISS;
    store_plain_fields(arrays, index, hit);
    STORE(kinds, kind);
    STORE(dimensions, dimension);
    STORE(tags, hit->tag);
    STORE(vertices, hit->vertices);
    STORE(positions, hit->position);
    STORE(normals, hit->normal);
    STORE(uvs, hit->uv);
    STORE(weights, hit->weights);
    STORE(weight_corners, hit->weight_corners);
    STORE(corners, hit->corners);
}

void gp_store_elements(const glpick_hit_arrays *arrays, const size_t *places,
                       const gp_element *const *elements, size_t count) {
    const bool plain = !(arrays->kinds || arrays->dimensions || arrays->tags || arrays->vertices ||
                         arrays->positions || arrays->normals || arrays->uvs || arrays->weights ||
                         arrays->weight_corners || arrays->corners);
    for (size_t i = 0; i < count; i++) {
        const gp_element *element = elements[i];
        glpick_hit hit;
        if (plain && element) {
            hit.object = element->object->handle;
            hit.instance = element->instance;
            hit.primitive = gp_piece_primitive(
                &element->object->mesh->primitives[element->piece_dimension], element->piece);
            hit.depth = element->point.at.z;
            hit.distance_px = element->distance_px;
            store_plain_fields(arrays, places[i], &hit);
        } else if (plain) {
            store_plain_fields(arrays, places[i], &MISS);
        } else if (element) {
            hit.struct_size = sizeof hit;
            gp_describe_element(element, arrays->corners != NULL, &hit);
            gp_store_hit(arrays, places[i], &hit);
        } else {
            gp_store_hit(arrays, places[i], &MISS);
        }
    }
}
