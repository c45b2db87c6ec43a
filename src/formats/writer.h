/* The ways of saving, among which save.c chooses. */
#ifndef GP_FORMATS_WRITER_H
#define GP_FORMATS_WRITER_H

#include "formats/flatten.h"
#include "formats/output.h"

/* These two write a model in its own format, and change only the positions that have moved. */
glpick_status gp_save_patched(const gp_save_source *from);
glpick_status gp_save_gltf(const gp_save_source *from);

/* These write a new OBJ, PLY or STL file, and warn of what is left out. They need a scene. */
glpick_status gp_save_converted(const gp_save_source *from, glpick_format format);
glpick_status gp_save_selection(gp_job *job, glpick_scene *scene, const glpick_export_desc *what,
                                glpick_format format);
glpick_status gp_save_flat(gp_flat *flat);

typedef struct gp_ply_losses {
    bool face_normals;
    bool has_gaps; /* zeros stand in for a property that only some of the models have */
} gp_ply_losses;

/* The part of gp_save_flat that writes PLY. */
glpick_status gp_write_ply(const gp_flat *flat, gp_output *output, gp_ply_losses *losses);

#endif
