/* The ways of saving, among which save.c chooses. */
#ifndef GP_FORMATS_WRITER_H
#define GP_FORMATS_WRITER_H

#include "formats/flatten.h"
#include "formats/output.h"

/* These two write a model in its own format, and change only the positions that have moved. */
glpick_status gp_save_patched(const gp_save_source *from);
glpick_status gp_save_gltf(const gp_save_source *from);

/* These write a new OBJ, PLY, STL or XYZ file, and warn of what is left out. They need a scene. */
glpick_status gp_save_converted(const gp_save_source *from, glpick_format format);
glpick_status gp_save_selection(gp_job *job, glpick_scene *scene, const glpick_export_desc *what,
                                glpick_format format);
glpick_status gp_save_flat(gp_flat *flat);

typedef struct gp_ply_losses {
    bool face_normals;
    bool has_gaps; /* zeros stand in for a property that only some of the models have */
} gp_ply_losses;

/* The parts of gp_save_flat that write PLY and XYZ. */
glpick_status gp_write_ply(const gp_flat *flat, gp_output *output, gp_ply_losses *losses);
glpick_status gp_write_xyz(const gp_flat *flat, gp_output *output);
/* Whether all points come from XYZ files with the same columns, whose rows are then copied. */
bool gp_xyz_copies_rows(const gp_flat *flat);

#endif
