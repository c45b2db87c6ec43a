#include "common/landmark.h"

#include <string.h>

/* How far from 1 a file's weights may add up to. It allows for weights rounded to four decimals. */
#define WEIGHT_SUM_TOLERANCE 1e-3

size_t face_corner_count(const document *doc, const glpick_element *face) {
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
