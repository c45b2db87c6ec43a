#include "common/elements.h"

#include <assert.h>

#define MIN_CLOUD_POINTS 64

const char *element_noun(glpick_element_kind kind, size_t count) {
    static const char *const nouns[][2] = {[GLPICK_ELEMENT_VERTEX] = {"vertex", "vertices"},
                                           [GLPICK_ELEMENT_EDGE] = {"edge", "edges"},
                                           [GLPICK_ELEMENT_FACE] = {"face", "faces"},
                                           [GLPICK_ELEMENT_GROUP] = {"group", "groups"},
                                           [GLPICK_ELEMENT_OBJECT] = {"object", "objects"}};
    return nouns[kind][count != 1];
}

glpick_object_info object_info(const document *doc, size_t object) {
    assert(object < doc->object_count);
    glpick_object_info info = {GLPICK_SIZED(glpick_object_info)};
    glpick_object_get_info(doc->scene, doc->objects[object].handle, &info);
    return info;
}

bool object_is_cloud(const document *doc, size_t object) {
    const glpick_object_info info = object_info(doc, object);
    return info.primitive_counts[GLPICK_DIMENSION_POINT] >= MIN_CLOUD_POINTS &&
           !info.primitive_counts[GLPICK_DIMENSION_FACE];
}

double cloud_point_size(size_t point_count) {
    return gp_clamp(round(1400 / sqrt((double)point_count)), 2, 6);
}

glpick_element_kind hit_element_kind(const glpick_hit *hit) {
    return hit_is_face(hit)                ? GLPICK_ELEMENT_FACE
           : hit->kind == GLPICK_KIND_LINE ? GLPICK_ELEMENT_EDGE
                                           : GLPICK_ELEMENT_VERTEX;
}

glpick_element hit_element(const glpick_hit *hit, glpick_element_kind kind) {
    glpick_element element = {hit->object, hit->instance, GLPICK_NONE, 0};
    (void)glpick_hit_element(hit, kind, &element, NULL);
    return element;
}

glpick_selection *selection_copy_as(const document *doc, glpick_selection *source,
                                    glpick_element_kind kind) {
    const glpick_element_kind source_kind = glpick_selection_kind(source);
    glpick_selection *copy = glpick_selection_create(doc->scene, source_kind);
    if (copy && glpick_selection_combine(copy, GLPICK_REPLACE, source) == GLPICK_OK &&
        (kind == source_kind || glpick_selection_convert(copy, kind, false) == GLPICK_OK))
        return copy;
    glpick_selection_destroy(copy);
    return NULL;
}

bool selection_is_within(glpick_selection *part, glpick_selection *whole) {
    glpick_element element;
    for (size_t i = 0; glpick_selection_get(part, i, &element); i++)
        if (glpick_selection_kind(part) != glpick_selection_kind(whole) ||
            !glpick_selection_contains(whole, &element))
            return false;
    return true;
}

bool selection_equals(glpick_selection *a, glpick_selection *b) {
    return glpick_selection_count(a) == glpick_selection_count(b) && selection_is_within(a, b);
}

static gp_affine instance_transform(const document *doc, const glpick_element *in) {
    double matrix[16] = {0};
    glpick_object_get_matrix(doc->scene, in->object, in->instance, matrix);
    return gp_affine_load(matrix);
}

static gp_vec3 to_world(const document *doc, const glpick_element *in, gp_vec3 local) {
    const gp_affine transform = instance_transform(doc, in);
    return gp_apply(&transform, local);
}

bool element_exists(const document *doc, glpick_element_kind kind, const glpick_element *element) {
    const glpick_object_info info = object_info(doc, element->object.index);
    return kind == GLPICK_ELEMENT_FACE
               ? element->number < info.primitive_counts[GLPICK_DIMENSION_FACE]
               : element->number < info.vertex_count && element->other < info.vertex_count;
}

gp_vec3 vertex_local_position(const document *doc, glpick_object object, uint32_t vertex) {
    double xyz[3] = {0};
    glpick_object_get_positions(doc->scene, object, vertex, 1, xyz);
    return gp_vec3_load(xyz);
}

gp_vec3 vertex_world_position(const document *doc, const glpick_element *in, uint32_t vertex) {
    return to_world(doc, in, vertex_local_position(doc, in->object, vertex));
}

bool element_vertices(const document *doc, glpick_element_kind kind, const glpick_element *element,
                      number_list *vertices) {
    if (kind == GLPICK_ELEMENT_FACE)
        return list_primitive_vertices(vertices, doc->scene, element->object, GLPICK_DIMENSION_FACE,
                                       element->number);
    vertices->count = 0;
    return GP_PUSH(NULL, *vertices, element->number) &&
           (kind == GLPICK_ELEMENT_VERTEX || GP_PUSH(NULL, *vertices, element->other));
}

gp_vec3 face_world_normal(const document *doc, const glpick_element *face, number_list *scratch) {
    gp_vec3 sum = {0};
    if (!element_vertices(doc, GLPICK_ELEMENT_FACE, face, scratch))
        return sum;
    const uint32_t *loop = scratch->items;
    const gp_vec3 first = vertex_world_position(doc, face, loop[0]);
    for (size_t i = 2; i < scratch->count; i++)
        sum = gp_add(sum, gp_triangle_normal(first, vertex_world_position(doc, face, loop[i - 1]),
                                             vertex_world_position(doc, face, loop[i])));
    const gp_affine transform = instance_transform(doc, face);
    return gp_unit(gp_scale(sum, gp_determinant(&transform) < 0 ? -1 : 1));
}

gp_vec3 element_center(const document *doc, glpick_element_kind kind, const glpick_element *element,
                       number_list *scratch) {
    if (kind > GLPICK_ELEMENT_FACE || !element_vertices(doc, kind, element, scratch)) {
        const glpick_object_info info = object_info(doc, element->object.index);
        return to_world(doc, element, gp_aabb_center(gp_aabb_load(info.local_min, info.local_max)));
    }
    gp_vec3 sum = {0};
    for (size_t i = 0; i < scratch->count; i++)
        sum = gp_add(sum, vertex_world_position(doc, element, scratch->items[i]));
    return gp_scale(sum, 1.0 / (double)scratch->count);
}
