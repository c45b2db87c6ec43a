/* A landmark is a named point on a face. It is stored as barycentric weights, so it follows the
 * face when vertices move. */
#ifndef APP_VIEWER_LANDMARK_H
#define APP_VIEWER_LANDMARK_H

#include "viewer/model/elements.h"

#define LANDMARK_NAME_SIZE 128
#define LANDMARK_CORNERS 4

typedef struct landmark {
    glpick_element face;
    uint32_t corners[LANDMARK_CORNERS]; /* places in the face's list of vertices */
    double weights[LANDMARK_CORNERS];
    char name[LANDMARK_NAME_SIZE];
} landmark;

gp_vec3 landmark_position(const document *doc, const landmark *point);
/* Writes one weight for each corner of the face, with `separator` between them. */
void landmark_add_weights(gp_text *out, const document *doc, const landmark *point,
                          const char *separator);
/* Makes a landmark from a file's numbers, and checks them against the scene. */
bool landmark_from_weights(const document *doc, const glpick_element *face, const double *weights,
                           size_t count, const char *name, landmark *point, glpick_error *error);

#endif
