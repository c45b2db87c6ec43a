/* A mesh of faces, lines and points that grows as a file is read. */
#ifndef GP_FORMATS_BUILDER_H
#define GP_FORMATS_BUILDER_H

#include "formats/model.h"
#include "formats/precision.h"

typedef GP_ARRAY(uint32_t) gp_numbers;
typedef GP_ARRAY(uint8_t) gp_colors;

/* All zero is an empty one. The lists of tags, materials, colours and UVs may be short. Their
 * missing entries have a default: GLPICK_NONE, white or zero. */
typedef struct gp_builder {
    GP_ARRAY(double) doubles; /* the positions are in one of these two */
    GP_ARRAY(float) floats;
    size_t vertex_count;
    gp_precision precision; /* of the positions, if they were text */
    gp_numbers corners;
    gp_numbers face_sizes; /* empty while all faces are triangles */
    size_t face_count;
    gp_numbers lines, points;
    gp_numbers tags[3]; /* by glpick_dimension */
    gp_numbers face_materials;
    gp_colors vertex_colors, face_colors;
    GP_ARRAY(float) uvs;
    bool corner_uvs;
    const char *first_missing;        /* in the file; NULL if all positions are finite */
    gp_numbers missing, file_corners; /* as in gp_file_mesh */
} gp_builder;

glpick_status gp_builder_vertex(gp_job *job, gp_builder *mesh, const double position[3]);
glpick_status gp_builder_point(gp_job *job, gp_builder *mesh, uint32_t vertex, uint32_t tag);
glpick_status gp_builder_line(gp_job *job, gp_builder *mesh, uint32_t a, uint32_t b, uint32_t tag);
/* Makes a face of the last `size` corners. */
glpick_status gp_builder_face(gp_job *job, gp_builder *mesh, size_t size);
glpick_status gp_builder_uv(gp_job *job, gp_builder *mesh, size_t index, double u, double v);
/* These append entry `index`, and give the entries that were skipped their default. */
glpick_status gp_numbers_put(gp_job *job, gp_numbers *numbers, size_t index, uint32_t value);
glpick_status gp_colors_put(gp_job *job, gp_colors *colors, size_t index, const uint8_t rgba[4]);
/* Pads the short lists to their full length with defaults. Empty ones stay empty. */
glpick_status gp_builder_complete(gp_job *job, gp_builder *mesh);

static inline size_t gp_builder_face_size(const gp_builder *mesh, size_t face) {
    return mesh->face_sizes.count ? mesh->face_sizes.items[face] : 3;
}

/* Moves the arrays into the model, as its one part. */
glpick_status gp_builder_finish(gp_job *job, gp_builder *mesh, glpick_model *model);

/* Colours as the file gives them. Whether they run to 1 or to 255 is known only at its end. */
typedef struct gp_raw_colors {
    GP_ARRAY(float) values; /* RGBA; negative where the file gives none */
    bool above_one[2];      /* in R, G or B; in A */
} gp_raw_colors;

/* `count` is 3 or 4. */
glpick_status gp_raw_colors_put(gp_job *job, gp_raw_colors *colors, size_t index,
                                const double *values, size_t count);
glpick_status gp_raw_colors_convert(gp_job *job, const gp_raw_colors *colors, gp_colors *bytes);

#endif
