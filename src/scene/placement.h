/* Reading a caller's transform and instances, as doubles or as floats. */
#ifndef GP_SCENE_PLACEMENT_H
#define GP_SCENE_PLACEMENT_H

#include "base/error.h"
#include "base/flat_matrix.h"

#include <glpick/scene.h>

/* Matrices in the caller's memory. With only `data` set, they are packed column-major doubles. */
typedef struct gp_matrices {
    const void *data; /* NULL if none were given */
    size_t stride;    /* bytes; 0 means packed */
    bool floats, by_rows;
} gp_matrices;

typedef struct gp_placement {
    gp_matrices transform, instances;
    size_t instance_count;
    const uint32_t *instance_numbers; /* NULL if the instances are all that there are */
} gp_placement;

/* These two check the description, but not yet its matrices. */
glpick_status gp_placement_of_floats(const glpick_matrices_desc *desc, gp_placement *placement,
                                     glpick_error *error);
glpick_status gp_placement_of_mesh(const glpick_mesh_desc *mesh, gp_placement *placement,
                                   glpick_error *error);

/* These two give a matrix that is invertible or collapsed. With no data, a transform is the
 * identity. An instance is at `place` in the array, and an error calls it by its `number`. */
glpick_status gp_read_transform(const gp_matrices *given, gp_affine *transform,
                                glpick_error *error);
glpick_status gp_read_instance(const gp_matrices *given, size_t place, size_t number,
                               gp_affine *instance, glpick_error *error);

#endif
