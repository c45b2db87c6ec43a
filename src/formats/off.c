/* Geomview's OFF: [ST][C][N][4][n]OFF, in text and in binary. */
#include "base/ascii.h"
#include "formats/reader.h"

/* The ways in which a file may be laid out. Nothing in it says which, so the usual one is tried
 * first, and then the others, until one accounts for all of the data. */
typedef enum off_dialect {
    USUAL,         /* text with a line for each vertex and face, or big-endian binary */
    FREE_VERTICES, /* vertices break anywhere, and a face's colour runs to the end of its line */
    FREE_FORM,     /* faces break anywhere too, so they have no colours */
    LITTLE_ENDIAN_BINARY
} off_dialect;

enum { MOST_EXTRAS = 9 }; /* a normal, a colour and texture coordinates */

typedef struct off_reader {
    gp_reader *reader;
    gp_job *job;
    gp_builder *mesh;
    gp_lexer lexer; /* also the position in binary data */
    off_dialect dialect;
    bool has_uv, has_color, has_normal, has_w, has_dimension;
    size_t dimension, vertex_count, face_count, edge_count;
    gp_raw_colors vertex_colors, face_colors;
    size_t extra_count; /* the numbers after the last vertex's position */
    size_t most_extras; /* the largest such count */
    bool is_ragged;     /* vertices differ in that count */
} off_reader;

static bool is_free(const off_reader *off) {
    return off->dialect == FREE_VERTICES || off->dialect == FREE_FORM;
}

static bool take_prefix(const char **at, const char *prefix) {
    if (!gp_ascii_starts_with(*at, prefix))
        return false;
    *at += strlen(prefix);
    return true;
}

/* The keyword is optional, and the first count may be joined to it. */
static glpick_status read_keyword(off_reader *off) {
    gp_lexer *lexer = &off->lexer;
    gp_lexer_next(lexer);
    if (gp_is_digit(lexer->at[0]) && (lexer->at[0] != '4' || (unsigned char)lexer->at[1] < 'A'))
        return GLPICK_OK;
    /* Only case tells N (normals) from n (dimensions). In a lower-case keyword, n is normals. */
    const char *at = lexer->at;
    off->has_uv = take_prefix(&at, "st");
    off->has_color = take_prefix(&at, "c");
    off->has_normal = strncmp(at, "nOFF", 4) != 0 && take_prefix(&at, "n");
    off->has_color = off->has_color || take_prefix(&at, "c");
    off->has_w = take_prefix(&at, "4");
    off->has_dimension = take_prefix(&at, "n");
    if (!take_prefix(&at, "off"))
        return GP_EXPECTED(lexer, "\"OFF\"");
    lexer->at = at;
    if (gp_lexer_accept(lexer, "binary")) {
        gp_lexer_skip_line(lexer);
        lexer->at += lexer->at[0] == '\r' && lexer->at[1] == '\n' ? 2 : lexer->at < lexer->end;
        lexer->end = off->job->source.start + off->job->source.size;
        off->job->binary = true;
    }
    return GLPICK_OK;
}

static glpick_status read_binary(off_reader *off, gp_scalar type, double *values, size_t count) {
    if ((size_t)(off->lexer.end - off->lexer.at) / 4 < count)
        return GP_CORRUPT(off->job, off->lexer.end, "the file is cut short");
    for (size_t i = 0; i < count; i++, off->lexer.at += 4)
        values[i] = gp_scalar_read(off->lexer.at, type, off->dialect == USUAL);
    return GLPICK_OK;
}

static glpick_status read_count(off_reader *off, const char *what, size_t *count) {
    int64_t value;
    if (off->job->binary) {
        double real;
        GP_TRY(read_binary(off, GP_UINT32, &real, 1));
        value = (int64_t)real;
    } else if (!gp_lexer_next(&off->lexer) || *off->lexer.at == '-' ||
               !gp_lexer_integer(&off->lexer, &value)) {
        return GP_EXPECTED(&off->lexer, what);
    }
    *count = (uint64_t)value < SIZE_MAX ? (size_t)value : SIZE_MAX;
    return GLPICK_OK;
}

static glpick_status read_counts(off_reader *off) {
    off->dimension = 3;
    if (off->has_dimension)
        GP_TRY(read_count(off, "the number of dimensions", &off->dimension));
    if (off->dimension != 2 && off->dimension != 3)
        return GP_REFUSE(off->job, "the vertices have %zu dimensions: 2 or 3 can be read",
                         off->dimension);
    GP_TRY(read_count(off, "the number of vertices", &off->vertex_count));
    GP_TRY(read_count(off, "the number of faces", &off->face_count));
    if (off->job->binary || is_free(off) || gp_lexer_more(&off->lexer))
        GP_TRY(read_count(off, "the number of edges", &off->edge_count));
    if (!off->job->binary && !is_free(off) && gp_lexer_more(&off->lexer))
        return GP_EXPECTED(&off->lexer, "a new line after the counts");
    const size_t room = (size_t)(off->lexer.end - off->lexer.at) / 4;
    if (off->vertex_count > room || off->face_count > room - off->vertex_count)
        return GP_CORRUPT(off->job, off->lexer.at,
                          "the file, of %zu bytes, is too short for %zu vertices and %zu faces: it "
                          "is cut, or the counts are wrong",
                          off->job->source.size, off->vertex_count, off->face_count);
    return GLPICK_OK;
}

static glpick_status read_coordinate(off_reader *off, double *value, gp_field *field) {
    if (is_free(off))
        gp_lexer_next(&off->lexer);
    if (!off->job->binary)
        return gp_read_coordinate(off->reader, &off->lexer, value, field);
    *field = (gp_field){
        {off->lexer.at, 4}, GP_FLOAT32, off->dialect == USUAL ? GP_BIG_ENDIAN : GP_LITTLE_ENDIAN};
    GP_TRY(read_binary(off, GP_FLOAT32, value, 1));
    return gp_check_coordinate(off->reader, field->bytes.start, *value);
}

static glpick_status read_free(off_reader *off, double *values, size_t count) {
    for (size_t i = 0; i < count; i++)
        if (!gp_lexer_next(&off->lexer) || !gp_lexer_real(&off->lexer, &values[i]))
            return GP_EXPECTED(&off->lexer, "a number");
    return GLPICK_OK;
}

/* After the position come the normal, the colour and the texture coordinates. */
static glpick_status read_vertex_extras(off_reader *off, size_t vertex) {
    const size_t normal_size = off->has_normal ? off->dimension : 0, uv_size = off->has_uv ? 2 : 0;
    double values[MOST_EXTRAS] = {0};
    size_t count = normal_size + (off->has_color ? 4 : 0) + uv_size;
    GP_TRY(off->job->binary ? read_binary(off, GP_FLOAT32, values, count)
           : is_free(off)   ? read_free(off, values, count)
                            : gp_lexer_reals(&off->lexer, values, GP_COUNT_OF(values), &count));
    off->extra_count = count;
    if (count < normal_size + uv_size)
        return GP_EXPECTED(&off->lexer, "the normal or texture coordinates that the keyword names");
    gp_details *details = off->reader->details;
    if (details && normal_size)
        GP_TRY(GP_JOB_PUSH(off->job, details->normals,
                           (gp_vec3){values[0], values[1], normal_size == 3 ? values[2] : 0}));
    const size_t color_size = count - normal_size - uv_size;
    if (color_size && !(off->has_color && color_size <= 4)) {
        off->reader->model->extras |= GP_HAS_UNKNOWN_DATA;
        return GLPICK_OK;
    }
    if (color_size >= 3)
        GP_TRY(gp_raw_colors_put(off->job, &off->vertex_colors, vertex, values + normal_size,
                                 color_size));
    return uv_size
               ? gp_builder_uv(off->job, off->mesh, vertex, values[count - 2], values[count - 1])
               : GLPICK_OK;
}

static glpick_status read_vertex(off_reader *off, size_t vertex) {
    if (!off->job->binary)
        gp_lexer_next(&off->lexer);
    const char *at = off->lexer.at;
    double position[3] = {0, 0, 0}, w = 1;
    gp_field fields[3], w_field;
    const size_t dimension = off->dimension == 2 ? 2 : 3;
    for (size_t axis = 0; axis < dimension; axis++)
        GP_TRY(read_coordinate(off, &position[axis], &fields[axis]));
    if (off->has_w)
        GP_TRY(read_coordinate(off, &w, &w_field));
    gp_patch *patch = off->reader->patch;
    for (size_t axis = 0; axis < dimension; axis++) {
        if (off->has_w) {
            position[axis] = isfinite(w) ? position[axis] / w : (double)NAN;
            GP_TRY(gp_check_coordinate(off->reader, at, position[axis]));
        }
        if (patch)
            GP_TRY(gp_patch_coordinate(patch, vertex, axis, fields[axis], w));
    }
    if (patch && dimension == 2 && gp_patch_has_moved(patch, vertex, 2))
        return GP_REFUSE(off->job, "vertex %zu has moved in z, which the file does not have",
                         vertex);
    const size_t last_count = off->extra_count;
    off->extra_count = 0;
    if (off->job->binary || is_free(off) || off->has_normal || off->has_uv ||
        gp_lexer_more(&off->lexer))
        GP_TRY(read_vertex_extras(off, vertex));
    off->most_extras = off->extra_count > off->most_extras ? off->extra_count : off->most_extras;
    off->is_ragged |= off->extra_count != last_count && vertex && off->lexer.at < off->lexer.end;
    return gp_builder_vertex(off->job, off->mesh, position);
}

/* An entry of one or two vertices is a point or a line. Not so in a free-form file, where the
 * colours or the remains of a damaged file would too easily pass for such entries. */
static glpick_status read_face(off_reader *off, size_t entry) {
    gp_job *job = off->job;
    gp_builder *mesh = off->mesh;
    size_t size, count = 0;
    GP_TRY(read_count(off, "a face's number of corners", &size));
    if (!size)
        return GP_CORRUPT(job, off->lexer.at, "face %zu has no corners", entry);
    if (size < 3 && is_free(off))
        return GP_CORRUPT(job, off->lexer.at, "face %zu has fewer than three corners", entry);
    gp_numbers *list = size == 1 ? &mesh->points : size == 2 ? &mesh->lines : &mesh->corners;
    for (size_t i = 0; i < size; i++) {
        size_t vertex;
        GP_TRY(read_count(off, "a vertex number", &vertex));
        if (vertex >= off->vertex_count)
            return GP_CORRUPT(job, off->lexer.at, "face %zu names vertex %zu, but the file has %zu",
                              entry, vertex, off->vertex_count);
        GP_TRY(GP_JOB_PUSH(job, *list, (uint32_t)vertex));
    }
    double color[4];
    if (off->dialect != FREE_FORM)
        GP_TRY(job->binary ? read_count(off, "a colour's size", &count)
                           : gp_lexer_reals(&off->lexer, color, 4, &count));
    if (count > 4)
        return GP_CORRUPT(job, off->lexer.at, "face %zu has %zu values after its corners", entry,
                          count);
    if (job->binary)
        GP_TRY(read_binary(off, GP_FLOAT32, color, count));
    if (size < 3)
        return GLPICK_OK;
    if (count >= 3)
        GP_TRY(gp_raw_colors_put(job, &off->face_colors, mesh->face_count, color, count));
    return gp_builder_face(job, mesh, size);
}

static glpick_status check_end(off_reader *off) {
    if (!gp_lexer_next(&off->lexer))
        return GLPICK_OK;
    /* A few writers list the edges, as pairs. */
    gp_lexer ahead = off->lexer;
    gp_lexer_word(&ahead);
    gp_lexer_word(&ahead);
    if (off->job->binary || is_free(off) || !off->edge_count || gp_lexer_more(&ahead))
        return GP_CORRUPT(off->job, off->lexer.at, "there is more data than the counts allow");
    gp_job_warn(off->job, off->lexer.at, "the edges after the faces are not read");
    return GLPICK_OK;
}

/* Reads all that follows the keyword. */
static glpick_status read_body(off_reader *off) {
    gp_reader *reader = off->reader;
    gp_job *job = off->job;
    GP_TRY(read_counts(off));
    reader->model->extras = off->has_normal ? GP_HAS_NORMALS : 0u;
    GP_TRY(GP_JOB_RESERVE(job, off->mesh->doubles, 3 * off->vertex_count));
    for (size_t vertex = 0; vertex < off->vertex_count; vertex++) {
        gp_reader_progress(reader, off->lexer.at);
        GP_TRY(read_vertex(off, vertex));
    }
    if (off->dialect == FREE_VERTICES && gp_lexer_more(&off->lexer))
        return GP_EXPECTED(&off->lexer, "a new line after the vertices");
    size_t entry = 0;
    if (!job->binary)
        GP_TRY(gp_read_triangle_rows(reader, &off->lexer, GP_TEXT, off->vertex_count,
                                     off->face_count, &entry));
    for (; entry < off->face_count; entry++) {
        gp_reader_progress(reader, off->lexer.at);
        GP_TRY(read_face(off, entry));
    }
    GP_TRY(check_end(off));
    GP_TRY(gp_raw_colors_convert(job, &off->vertex_colors, &off->mesh->vertex_colors));
    return gp_raw_colors_convert(job, &off->face_colors, &off->mesh->face_colors);
}

/* When no dialect fits, whether the file is more likely a faulty one of the later dialect. */
static bool explains_better(const off_reader *later, const off_reader *usual) {
    if (later->job->binary)
        return later->dimension < usual->dimension ||
               (later->dimension == usual->dimension && later->vertex_count < usual->vertex_count &&
                later->face_count <= usual->face_count);
    /* With several vertices on a line, the usual reading runs out of lines, but nothing is cut. */
    return later->dialect == FREE_FORM && usual->is_ragged && usual->lexer.at == usual->lexer.end;
}

/* Even rows with normals or colours, cut at the right place, have just the numbers for a free-form
 * file. Only faces could tell the two apart. */
static bool is_cut_cloud(const off_reader *usual) {
    return !usual->job->binary && !usual->face_count && usual->lexer.at == usual->lexer.end &&
           !usual->is_ragged && usual->most_extras && usual->most_extras <= MOST_EXTRAS;
}

static bool is_misfit(glpick_status status) {
    return status == GLPICK_ERROR_FORMAT || status == GLPICK_ERROR_UNSUPPORTED;
}

/* `start` has read the keyword. A failure is reported in `fault`, and not to the job's caller. */
static glpick_status try_dialects(const off_reader *start, glpick_error *fault) {
    gp_job *job = start->job;
    off_reader usual = *start;
    job->error = fault;
    glpick_status status = read_body(&usual);
    if (is_cut_cloud(&usual))
        return status;
    const unsigned last = job->binary ? LITTLE_ENDIAN_BINARY : FREE_FORM;
    for (unsigned dialect = job->binary ? last : FREE_VERTICES;
         dialect <= last && is_misfit(status); dialect++) {
        glpick_error other;
        off_reader later = *start;
        later.dialect = (off_dialect)dialect;
        GP_RELEASE(&job->allocator, later.mesh->doubles);
        *later.mesh = (gp_builder){0};
        job->error = &other;
        const glpick_status result = read_body(&later);
        job->error = fault;
        if (result >= 0) {
            start->reader->model->dialect = dialect;
            gp_job_warn(job, NULL, "%s",
                        job->binary ? "the numbers are little-endian, though OFF is big-endian"
                                    : "the vertices and faces are not one to a line, so they are "
                                      "read by their counts");
            return result;
        }
        if (!is_misfit(result) || explains_better(&later, &usual)) {
            status = result;
            *fault = other;
        }
    }
    return status;
}

glpick_status gp_read_off(gp_reader *reader) {
    gp_job *job = reader->job;
    off_reader off = {.reader = reader,
                      .job = job,
                      .mesh = &reader->mesh,
                      .lexer = gp_lexer_open(job, job->source, GP_LEXER_COMMENTS),
                      .dialect = (off_dialect)reader->model->dialect};
    GP_TRY(read_keyword(&off));
    if (!job->binary)
        GP_TRY(gp_lexer_check(&off.lexer));
    if (!gp_reader_is_loading(reader))
        return read_body(&off);
    glpick_error *const error = job->error, fault;
    const glpick_status status = try_dialects(&off, &fault);
    job->error = error;
    if (status < 0 && error)
        *error = fault;
    return status;
}
