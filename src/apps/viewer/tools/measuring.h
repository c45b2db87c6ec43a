/* What is measured: the points that the measuring tool has taken, and the selection's totals. */
#ifndef APP_VIEWER_MEASURING_H
#define APP_VIEWER_MEASURING_H

#include "viewer/tools/picking.h"

#define MAX_MEASURED_POINTS 3

/* A zeroed one is empty. */
typedef struct measuring {
    gp_vec3 points[MAX_MEASURED_POINTS];
    size_t count;
    /* They are kept, since a hover frame must not go over the selection. */
    glpick_measures totals;
    uint64_t selection_version, mesh_version;
} measuring;

/* After a third point, the next starts anew. So does a miss. */
void measure_add_point(measuring *measure, const glpick_hit *hit);
void measure_update_totals(measuring *measure, const workspace *work);
/* Gives the points whose distances, and angle at the second, are to be shown, and returns how many
 * there are. They are the tool's. Failing that, they are two selected vertices or three clicked
 * ones, or else the landmarks, if there are just two. */
size_t measure_points(const measuring *measure, const picking *pick, const workspace *work,
                      gp_vec3 points[MAX_MEASURED_POINTS]);
/* The angle at the second point, in degrees. */
double measure_angle(const gp_vec3 points[MAX_MEASURED_POINTS]);
double measure_face_area(const document *doc, const glpick_element *face);

#endif
