/* What a save writes: a model with its objects in a scene, a model alone, or one object alone. */
#ifndef GP_FORMATS_SAVE_SOURCE_H
#define GP_FORMATS_SAVE_SOURCE_H

#include "formats/model.h"

typedef struct gp_save_source {
    gp_job *job; /* its path is the destination */
    const glpick_model *model;
    glpick_scene *scene;
    const glpick_object *objects; /* one for each part */
} gp_save_source;

/* These fail if an object's mesh is not that of its part. */
glpick_status gp_save_source_check(const gp_save_source *from);
glpick_status gp_save_source_check_part(const gp_save_source *from, size_t part);
/* A part's positions as they are now, in the job's memory. */
glpick_status gp_save_source_positions(const gp_save_source *from, size_t part, double **positions);

#endif
