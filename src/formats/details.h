/* What a file holds that picking has no use for: normals, and the other properties of a PLY or XYZ
 * file. A model keeps none of it, so whatever needs it reads the model's copy of the file again. */
#ifndef GP_FORMATS_DETAILS_H
#define GP_FORMATS_DETAILS_H

#include "formats/builder.h"
#include "formats/ply.h"
#include "formats/xyz.h"

typedef GP_ARRAY(gp_vec3) gp_normals;

/* The rows of a PLY element, where they are in the file. They are known to be well formed. */
typedef struct gp_ply_rows {
    const gp_ply_property *properties;
    size_t property_count; /* 0 if there are no rows */
    gp_encoding encoding;
    const char *end; /* of the file */
    GP_ARRAY(const char *) starts;
} gp_ply_rows;

/* It is all in the job's memory. */
typedef struct gp_details {
    /* By vertex, except in OBJ, where it is the list that `corner_normals` refers to. */
    gp_normals normals;
    gp_numbers corner_normals;        /* may be short, and may hold GLPICK_NONE */
    struct gp_accessor *mesh_normals; /* glTF's, by mesh; one with no elements stands for none */
    gp_ply_rows rows[2];              /* by GP_OF_VERTICES and GP_OF_FACES */
    bool has_face_normals;            /* among the rows */
    bool has_more;                    /* the file has other properties, which PLY cannot get */
    gp_xyz_layout xyz_layout;
    GP_ARRAY(gp_span) xyz_rows; /* empty unless the file is XYZ */
} gp_details;

enum { GP_OF_VERTICES, GP_OF_FACES };

glpick_status gp_details_read(gp_job *job, const glpick_model *model, gp_details *details);

/* These give a zero vector where the file has no normal, or one that is not finite. */
gp_vec3 gp_details_vertex_normal(const gp_details *details, uint32_t mesh, size_t vertex);
gp_vec3 gp_details_corner_normal(const gp_details *details, size_t corner);

#endif
