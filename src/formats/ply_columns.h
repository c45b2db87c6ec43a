/* Choosing the properties of a new PLY file's vertices and faces. */
#ifndef GP_FORMATS_PLY_COLUMNS_H
#define GP_FORMATS_PLY_COLUMNS_H

#include "formats/flatten.h"

/* Goes before the name of a copied property where a computed one has that name. */
#define GP_PLY_EARLIER "earlier_"

typedef enum gp_column_source {
    GP_COLUMN_MESH, /* the mesh's value for the property's role */
    GP_COLUMN_FILE, /* copied from the rows of the models' files */
    GP_COLUMN_OBJECT,
    GP_COLUMN_INSTANCE,
    GP_COLUMN_NUMBER
} gp_column_source;

typedef struct gp_column {
    gp_ply_property property;
    gp_column_source source;
    bool is_renamed;
} gp_column;

/* The rows of one model's file, and the property in them that each column copies. */
typedef struct gp_column_file {
    const gp_ply_rows *rows;
    gp_numbers properties; /* by column; may be short, and may hold GLPICK_NONE */
} gp_column_file;

typedef struct gp_columns {
    GP_ARRAY(gp_column) list;
    GP_ARRAY(gp_column_file) files;
    gp_numbers instance_files; /* for each instance, its place in `files` */
    bool has_gaps;             /* a copied property is missing from some of the files */
    bool has_lost_normals;     /* faces have normals that a transform has made wrong */
} gp_columns;

/* Fills empty `columns` for GP_OF_VERTICES or GP_OF_FACES. */
glpick_status gp_columns_choose(const gp_flat *flat, size_t element, gp_columns *columns);

#endif
