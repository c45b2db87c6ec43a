/* A landmark is a named point on a face, or one point of a cloud. On a face it is stored as
 * barycentric weights, so it follows the face when vertices move. */
#ifndef APP_LANDMARK_H
#define APP_LANDMARK_H

#include "common/elements.h"

/* The room for the name of a landmark or a set, with its closing 0. */
#define NAME_SIZE 128
#define LANDMARK_CORNERS 4

typedef enum landmark_site {
    LANDMARK_UNPLACED, /* a name from a list that is still to be placed */
    LANDMARK_ON_FACE,
    LANDMARK_ON_VERTEX
} landmark_site;

typedef struct landmark {
    landmark_site site;
    glpick_element element;             /* the face or the vertex */
    uint32_t corners[LANDMARK_CORNERS]; /* places in the face's list of vertices */
    double weights[LANDMARK_CORNERS];
    bool listed; /* its name is from a list, so its row outlasts its deletion */
    char name[NAME_SIZE];
} landmark;

typedef GP_ARRAY(landmark) landmark_list;

/* The copy is UTF-8, as it will be once a selection file has held it. */
bool name_copy(char copy[NAME_SIZE], const char *name, glpick_error *error);

/* These two make a landmark from a file's numbers, and check them against the scene. */
bool landmark_from_weights(const document *doc, const glpick_element *face, const double *weights,
                           size_t count, const char *name, landmark *point, glpick_error *error);
bool landmark_from_vertex(const document *doc, const glpick_element *vertex, const char *name,
                          landmark *point, glpick_error *error);
/* Moves it to a hit on a face, on a face's edge or vertex, or on a point. False, and no change, for
 * a miss or a hit along a line segment. */
bool landmark_move_to_hit(const document *doc, const glpick_hit *hit, landmark *point);

/* It must have been placed. */
gp_vec3 landmark_position(const document *doc, const landmark *point);
/* Writes one weight for each corner of its face, with `separator` between them. */
void landmark_add_weights(gp_text *out, const document *doc, const landmark *point,
                          const char *separator);
bool landmark_same_place(const landmark *a, const landmark *b);

size_t landmarks_placed(const landmark_list *list);
/* Whether another landmark of the list has this one's name. */
bool landmark_name_is_repeated(const landmark_list *list, size_t index);

#endif
