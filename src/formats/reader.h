/* What the readers of all formats are given. */
#ifndef GP_FORMATS_READER_H
#define GP_FORMATS_READER_H

#include "formats/builder.h"
#include "formats/lexer.h"
#include "formats/patch.h"

typedef struct gp_reader {
    gp_job *job;
    glpick_model *model;
    gp_builder mesh;    /* formats of one mesh fill this */
    gp_patch *patch;    /* NULL unless this reading is for a save, which opens no other file */
    size_t next_report; /* the offset at which progress is due */
} gp_reader;

glpick_status gp_read_obj(gp_reader *reader);
glpick_status gp_read_ply(gp_reader *reader);
glpick_status gp_read_stl(gp_reader *reader);
glpick_status gp_read_off(gp_reader *reader);
glpick_status gp_read_gltf(gp_reader *reader);

/* Reads `model->source` as `model->format`. */
glpick_status gp_read_model(gp_job *job, glpick_model *model, gp_patch *patch);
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

/* Most of a large PLY or OFF file is rows of "3 A B C". This takes them up to `limit`, or up to the
 * first that is anything else, right or wrong, which is left to the general reader. */
glpick_status gp_read_plain_triangles(gp_reader *reader, gp_lexer *text, gp_encoding encoding,
                                      size_t vertex_count, size_t limit, size_t *taken);

/* Those rows are two thirds of a binary PLY, so the model does not keep them twice. `source` is
 * the block that holds its source, and may move. */
void gp_drop_plain_rows(glpick_model *model, void **source);
/* The whole file again, from the job's allocator. */
glpick_status gp_restore_plain_rows(gp_job *job, const glpick_model *model, gp_bytes *file);

#define GP_BAD_COORDINATE(job, at, value)                                                          \
    GP_CORRUPT(job, at, "a coordinate is %g: it must be finite, and at most 1e30 in size", value)

/* Reads the next word of this line as a coordinate. */
static inline glpick_status gp_read_coordinate(gp_lexer *text, double *value, gp_site *site) {
    gp_lexer_more(text);
    const char *start = text->at;
    if (!gp_lexer_real(text, value))
        return GP_EXPECTED(text, "a coordinate");
    if (!gp_is_coordinate(*value))
        return GP_BAD_COORDINATE(text->job, start, *value);
    *site = (gp_site){{start, (size_t)(text->at - start)}, GP_FLOAT64, GP_TEXT};
    return GLPICK_OK;
}

#endif
