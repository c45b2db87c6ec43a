#include "common/landmark.h"

#include "base/utf8.h"
#include <string.h>

/* How far from 1 a file's weights may add up to. It allows for weights rounded to four decimals. */
#define WEIGHT_SUM_TOLERANCE 1e-3

bool name_copy(char copy[NAME_SIZE], const char *name, glpick_error *error) {
    char repaired[NAME_SIZE] = {0};
    if (gp_utf8_repair(name, strlen(name), NULL) >= NAME_SIZE)
        return FAIL_ARGUMENT(error, "a name has at most %d bytes", NAME_SIZE - 1);
    gp_utf8_repair(name, strlen(name), repaired);
    memcpy(copy, repaired, NAME_SIZE);
    return true;
}

/* 0 if there is no such face. */
static size_t face_corner_count(const document *doc, const glpick_element *face) {
    size_t count = 0;
    uint32_t first;
    return glpick_object_get_primitive(doc->scene, face->object, GLPICK_DIMENSION_FACE,
                                       face->number, &first, 1, &count) == GLPICK_OK
               ? count
               : 0;
}

bool landmark_from_weights(const document *doc, const glpick_element *face, const double *weights,
                           size_t count, const char *name, landmark *point, glpick_error *error) {
    const size_t corners = face_corner_count(doc, face);
    if (!corners)
        return FAIL_ARGUMENT(error, "object %u has no face %u", face->object.index, face->number);
    if (count != corners)
        return FAIL_ARGUMENT(error, "face %u has %zu corners, but there are %zu weights",
                             face->number, corners, count);
    *point = (landmark){LANDMARK_ON_FACE, *face, .listed = false};
    if (!name_copy(point->name, name, error))
        return false;
    double sum = 0;
    for (size_t corner = 0, used = 0; corner < count; corner++) {
        if (weights[corner] == 0)
            continue;
        if (used == LANDMARK_CORNERS)
            return FAIL_ARGUMENT(error, "at most %d weights may differ from 0", LANDMARK_CORNERS);
        point->corners[used] = (uint32_t)corner;
        point->weights[used++] = weights[corner];
        sum += weights[corner];
    }
    return fabs(sum - 1) < WEIGHT_SUM_TOLERANCE ||
           FAIL_ARGUMENT(error, "the weights add up to %g, not to 1", sum);
}

bool landmark_from_vertex(const document *doc, const glpick_element *vertex, const char *name,
                          landmark *point, glpick_error *error) {
    if (!element_exists(doc, GLPICK_ELEMENT_VERTEX, vertex))
        return FAIL_ARGUMENT(error, "object %u has no vertex %u", vertex->object.index,
                             vertex->number);
    *point = (landmark){LANDMARK_ON_VERTEX, *vertex, .listed = false};
    return name_copy(point->name, name, error);
}

/* Gives the weights of a point of a face's edge, or of a face's vertex. */
static bool weigh_on_outline(const document *doc, const glpick_hit *hit, landmark *point) {
    number_list loop = {0};
    const bool ok = element_vertices(doc, GLPICK_ELEMENT_FACE, &point->element, &loop);
    for (uint32_t corner = 0; corner < loop.count; corner++)
        for (uint32_t end = 0; end < hit->vertex_count; end++)
            if (loop.items[corner] == hit->vertices[end])
                point->corners[end] = corner;
    GP_RELEASE(NULL, loop);
    const gp_vec3 from = gp_vec3_load(hit->corners[0]);
    const double length =
        hit->kind == GLPICK_KIND_LINE ? gp_distance(from, gp_vec3_load(hit->corners[1])) : 0;
    point->weights[1] =
        length > 0 ? gp_min(1, gp_distance(from, gp_vec3_load(hit->position)) / length) : 0;
    point->weights[0] = 1 - point->weights[1];
    return ok;
}

bool landmark_move_to_hit(const document *doc, const glpick_hit *hit, landmark *point) {
    const bool on_face = hit->dimension == GLPICK_DIMENSION_FACE;
    if (hit->kind == GLPICK_MISS || (!on_face && hit->kind != GLPICK_KIND_POINT))
        return false;
    landmark moved = {on_face ? LANDMARK_ON_FACE : LANDMARK_ON_VERTEX,
                      hit_element(hit, on_face ? GLPICK_ELEMENT_FACE : GLPICK_ELEMENT_VERTEX),
                      .listed = point->listed};
    memcpy(moved.name, point->name, sizeof moved.name);
    if (hit_is_face(hit)) {
        memcpy(moved.corners, hit->weight_corners, sizeof hit->weight_corners);
        memcpy(moved.weights, hit->weights, sizeof hit->weights);
    } else if (on_face && !weigh_on_outline(doc, hit, &moved)) {
        return false;
    }
    *point = moved;
    return true;
}

gp_vec3 landmark_position(const document *doc, const landmark *point) {
    const glpick_element *element = &point->element;
    if (point->site == LANDMARK_ON_VERTEX)
        return vertex_world_position(doc, element, element->number);
    number_list vertices = {0};
    gp_vec3 position = {0};
    if (element_vertices(doc, GLPICK_ELEMENT_FACE, element, &vertices)) {
        /* The corners are blended as offsets from the first. Otherwise, rounding in the weights
         * would be multiplied by the distance from the origin. */
        const gp_vec3 origin = position = vertex_world_position(doc, element, vertices.items[0]);
        for (size_t i = 0; i < LANDMARK_CORNERS; i++) {
            const gp_vec3 corner =
                vertex_world_position(doc, element, vertices.items[point->corners[i]]);
            position = gp_add_scaled(position, gp_sub(corner, origin), point->weights[i]);
        }
    }
    GP_RELEASE(NULL, vertices);
    return position;
}

static double corner_weight(const landmark *point, size_t corner) {
    double weight = 0;
    for (size_t i = 0; i < LANDMARK_CORNERS; i++)
        weight += point->corners[i] == corner ? point->weights[i] : 0;
    return weight;
}

void landmark_add_weights(gp_text *out, const document *doc, const landmark *point,
                          const char *separator) {
    const size_t count = face_corner_count(doc, &point->element);
    for (size_t corner = 0; corner < count; corner++) {
        gp_text_add(out, corner ? separator : "");
        text_add_number(out, corner_weight(point, corner));
    }
}

bool landmark_same_place(const landmark *a, const landmark *b) {
    bool same = a->site == b->site && same_element(&a->element, &b->element);
    for (size_t i = 0; i < LANDMARK_CORNERS; i++)
        same = same && corner_weight(a, a->corners[i]) == corner_weight(b, a->corners[i]);
    return same;
}

size_t landmarks_placed(const landmark_list *list) {
    size_t count = 0;
    for (size_t i = 0; i < list->count; i++)
        count += list->items[i].site != LANDMARK_UNPLACED;
    return count;
}

bool landmark_name_is_repeated(const landmark_list *list, size_t index) {
    for (size_t i = 0; i < list->count; i++)
        if (i != index && !strcmp(list->items[i].name, list->items[index].name))
            return true;
    return false;
}
