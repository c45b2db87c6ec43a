#include "viewer/model/landmark.h"

#include <string.h>

/* How far from 1 a file's weights may add up to. It allows for weights rounded to four decimals. */
#define WEIGHT_SUM_TOLERANCE 1e-3

gp_vec3 landmark_position(const document *doc, const landmark *point) {
    number_list vertices = {0};
    gp_vec3 position = {0};
    if (element_vertices(doc, GLPICK_ELEMENT_FACE, &point->face, &vertices)) {
        /* The corners are blended as offsets from the first. Otherwise, rounding in the weights
         * would be multiplied by the distance from the origin. */
        const gp_vec3 origin = position =
            vertex_world_position(doc, &point->face, vertices.items[0]);
        for (size_t i = 0; i < LANDMARK_CORNERS; i++) {
            const gp_vec3 corner =
                vertex_world_position(doc, &point->face, vertices.items[point->corners[i]]);
            position = gp_add_scaled(position, gp_sub(corner, origin), point->weights[i]);
        }
    }
    GP_RELEASE(NULL, vertices);
    return position;
}

static size_t corner_count(const document *doc, const glpick_element *face) {
    size_t count = 0;
    uint32_t first;
    return glpick_object_get_primitive(doc->scene, face->object, GLPICK_DIMENSION_FACE,
                                       face->number, &first, 1, &count) == GLPICK_OK
               ? count
               : 0;
}

void landmark_add_weights(gp_text *out, const document *doc, const landmark *point,
                          const char *separator) {
    for (size_t corner = 0, count = corner_count(doc, &point->face); corner < count; corner++) {
        double weight = 0;
        for (size_t i = 0; i < LANDMARK_CORNERS; i++)
            weight += point->corners[i] == corner ? point->weights[i] : 0;
        gp_text_add(out, corner ? separator : "");
        text_add_number(out, weight);
    }
}

bool landmark_from_weights(const document *doc, const glpick_element *face, const double *weights,
                           size_t count, const char *name, landmark *point, glpick_error *error) {
    const size_t corners = corner_count(doc, face);
    if (!corners)
        return FAIL_ARGUMENT(error, "object %u has no face %u", face->object.index, face->number);
    if (count != corners)
        return FAIL_ARGUMENT(error, "face %u has %zu corners, but there are %zu weights",
                             face->number, corners, count);
    if (strlen(name) >= LANDMARK_NAME_SIZE)
        return FAIL_ARGUMENT(error, "a name has at most %d bytes", LANDMARK_NAME_SIZE - 1);
    *point = (landmark){.face = *face};
    snprintf(point->name, sizeof point->name, "%s", name);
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
