/* Captured faces as a scene of their own, which hides exactly where pixels are too coarse to. */
#ifndef GP_HOST_SOLIDS_H
#define GP_HOST_SOLIDS_H

#include "pick/visibility.h"

/* All zero is an empty one. */
typedef struct gp_solids {
    GP_ARRAY(gp_vec3) corners; /* in world space, three for each face */
    glpick_scene *scene;
    gp_query_context ctx;
} gp_solids;

/* `corners` are in sight space. False if memory runs out. */
bool gp_solids_add(gp_solids *solids, const gp_allocator *allocator, const gp_camera *camera,
                   const gp_vec3 corners[3]);
/* Follows the last face. */
glpick_status gp_solids_finish(gp_solids *solids, const gp_allocator *allocator,
                               const gp_camera *camera, glpick_error *error);
bool gp_solids_hide(const gp_solids *solids, gp_vec3 at, double tolerance);
void gp_solids_free(gp_solids *solids, const gp_allocator *allocator);

#endif
