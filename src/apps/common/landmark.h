/* A landmark is a named point on a face. It is stored as barycentric weights, so it follows the
 * face when vertices move. */
#ifndef APP_LANDMARK_H
#define APP_LANDMARK_H

#include "common/document.h"

#define LANDMARK_NAME_SIZE 128
#define LANDMARK_CORNERS 4

typedef struct landmark {
    glpick_element face;
    uint32_t corners[LANDMARK_CORNERS]; /* places in the face's list of vertices */
    double weights[LANDMARK_CORNERS];
    char name[LANDMARK_NAME_SIZE];
} landmark;

typedef GP_ARRAY(landmark) landmark_list;

/* 0 if there is no such face. */
size_t face_corner_count(const document *doc, const glpick_element *face);
/* Makes a landmark from a file's numbers, and checks them against the scene. */
bool landmark_from_weights(const document *doc, const glpick_element *face, const double *weights,
                           size_t count, const char *name, landmark *point, glpick_error *error);

#endif
