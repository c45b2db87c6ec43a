/* What the readers of all formats are given. */
#ifndef GP_FORMATS_READER_H
#define GP_FORMATS_READER_H

#include "formats/details.h"
#include "formats/lexer.h"
#include "formats/missing.h"
#include "formats/patch.h"

typedef struct gp_reader {
    gp_job *job;
    glpick_model *model;
    gp_builder mesh;     /* formats of one mesh fill this */
    gp_patch *patch;     /* set when a save reads the file again */
    gp_details *details; /* set when an export reads the file again */
    size_t next_report;  /* the offset at which progress is due */
    bool has_short_face;
} gp_reader;

/* Only a load opens the material and texture files that a file names. */
static inline bool gp_reader_is_loading(const gp_reader *reader) {
    return !reader->patch && !reader->details;
}

glpick_status gp_read_obj(gp_reader *reader);
glpick_status gp_read_ply(gp_reader *reader);
glpick_status gp_read_stl(gp_reader *reader);
glpick_status gp_read_off(gp_reader *reader);
glpick_status gp_read_xyz(gp_reader *reader);
glpick_status gp_read_gltf(gp_reader *reader);

/* Reads the source of the reader's model, in that model's format. */
glpick_status gp_read_model(gp_reader *reader);
/* Such as "OBJ". */
const char *gp_format_name(glpick_format format);

/* How much of a load's progress is reached when its main file has been parsed. */
#define GP_PARSING_SHARE 0.95

static inline void gp_reader_progress(gp_reader *reader, const char *at) {
    const gp_span source = reader->model->source;
    const size_t offset = (size_t)(at - source.start);
    if (offset < reader->next_report)
        return;
    reader->next_report = offset + (1 << 20);
    gp_job_progress(reader->job, GP_READING_SHARE + (GP_PARSING_SHARE - GP_READING_SHARE) *
                                                        (double)offset / (double)source.size);
}

/* Reads up to `limit` faces of the form "3 A B C", quickly. It stops at the first row that is
 * anything else, valid or not, and leaves that row to the general reader. */
glpick_status gp_read_triangle_rows(gp_reader *reader, gp_lexer *lexer, gp_encoding encoding,
                                    size_t vertex_count, size_t limit, size_t *taken);

/* Such rows are two thirds of a binary PLY file, and the mesh has the same numbers. So this cuts
 * them out of `source`, the block that holds the model's copy of the file. The block may move. */
void gp_drop_triangle_rows(glpick_model *model, char *source);
/* Rebuilds the whole file, in the job's memory. */
glpick_status gp_restore_triangle_rows(gp_job *job, const glpick_model *model, gp_span *file);

/* A face of one or two corners keeps its number: its reader repeats the last corner. */
static inline void gp_reader_note_short_face(gp_reader *reader, const char *at) {
    if (!reader->has_short_face)
        gp_job_warn(reader->job, at,
                    "face %zu has fewer than three corners; such faces keep their numbers, and "
                    "have no area",
                    reader->mesh.face_count);
    reader->has_short_face = true;
}

/* `at` is where the coordinate is in the file. One that passes may be NaN or infinite. */
static inline glpick_status gp_check_coordinate(gp_reader *reader, const char *at, double value) {
    return gp_is_coordinate(value) ? GLPICK_OK
                                   : gp_missing_note(reader->job, &reader->mesh, at, value);
}

/* Reads the next word of this line as a coordinate. */
static inline glpick_status gp_read_coordinate(gp_reader *reader, gp_lexer *lexer, double *value,
                                               gp_field *field) {
    gp_lexer_more(lexer);
    const char *start = lexer->at;
    if (!gp_lexer_real(lexer, value))
        return GP_EXPECTED(lexer, "a coordinate");
    GP_TRY(gp_check_coordinate(reader, start, *value));
    gp_precision_note(&reader->mesh.precision, start);
    *field = (gp_field){{start, (size_t)(lexer->at - start)}, GP_FLOAT64, GP_TEXT};
    return GLPICK_OK;
}

#endif
