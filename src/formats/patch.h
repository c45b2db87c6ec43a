/* Saving a file in its own format. The format's reader parses the original bytes again, and passes
 * each coordinate to the patch. The patch rewrites those that have moved, and copies the rest. */
#ifndef GP_FORMATS_PATCH_H
#define GP_FORMATS_PATCH_H

#include "formats/model.h"
#include "formats/output.h"

typedef enum gp_encoding { GP_TEXT, GP_LITTLE_ENDIAN, GP_BIG_ENDIAN } gp_encoding;

/* A number in a file: where it is, and how it is written. */
typedef struct gp_field {
    gp_span bytes;
    gp_scalar type;
    gp_encoding encoding;
} gp_field;

/* How much a save had to round positions to store them. */
typedef struct gp_rounding {
    size_t count; /* coordinates */
    double largest;
} gp_rounding;

typedef struct gp_patch {
    gp_job *job;
    gp_output *output;
    const char *copied; /* the original is written up to here */
    const gp_file_mesh *original;
    double *positions; /* the edited ones; each is replaced by its stored value */
    gp_rounding rounding;
} gp_patch;

/* Fields must come in the file's order. After a skip, the caller writes what replaces the bytes. */
void gp_patch_skip(gp_patch *patch, gp_span bytes);
void gp_patch_number(gp_patch *patch, gp_field field, double value);
/* The file holds the coordinate times `scale`. */
glpick_status gp_patch_coordinate(gp_patch *patch, size_t vertex, size_t axis, gp_field field,
                                  double scale);
bool gp_patch_has_moved(const gp_patch *patch, size_t vertex, size_t axis);

void gp_rounding_note(gp_rounding *rounding, double wanted, double stored);
void gp_rounding_warn(gp_job *job, const gp_rounding *rounding);

#endif
