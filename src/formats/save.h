/* What the ways of saving share. The job's path is the destination. */
#ifndef GP_FORMATS_SAVE_H
#define GP_FORMATS_SAVE_H

#include "formats/builder.h"
#include "formats/output.h"

/* What is saved: a model and its objects, a model alone, or one object alone. */
typedef struct gp_saved {
    gp_job *job;
    const glpick_model *model;
    glpick_scene *scene;
    const glpick_object *objects;
} gp_saved;

/* Passes on the failure of a call on the scene. */
glpick_status gp_saved_check(const gp_saved *saved, glpick_status status);
/* A part's present positions, from the job's allocator. */
glpick_status gp_saved_positions(const gp_saved *saved, size_t part, double **positions);

glpick_status gp_save_gltf(const gp_saved *saved);

/* Joins all parts and instances into one mesh of doubles, with UVs for each corner. Needs a scene.
 * A part's tags are the model's, or in glTF its own number. Unless `split` is NULL, faces are
 * triangulated, and it is set if any had to be. */
glpick_status gp_flatten(const gp_saved *saved, gp_builder *mesh, bool *split);
/* Writes OBJ, PLY or STL, and warns of what is left out. Needs a scene. */
glpick_status gp_save_converted(const gp_saved *saved, glpick_format format);

#endif
