/* The fast path for the faces of PLY and OFF files, which are mostly rows of "3 A B C". */
#include "formats/reader.h"

#include <assert.h>

enum { ROWS_PER_REPORT = 4096, BINARY_ROW_SIZE = 13 };

/* These return the end of the row, or NULL if it holds anything but a triangle. */
static const char *read_text_row(const char *at, uint32_t corners[3]) {
    while (gp_is_newline(*at) || *at == ' ')
        at++;
    if (*at++ != '3')
        return NULL;
    for (size_t i = 0; i < 3; i++) {
        if (!gp_is_blank(*at))
            return NULL;
        while (gp_is_blank(*at))
            at++;
        const unsigned digits = gp_parse_digits(at, &corners[i]);
        if (!digits)
            return NULL;
        at += digits;
    }
    at += *at == ' ';
    return gp_is_newline(*at) ? at : NULL;
}

static const char *read_binary_row(const char *at, const char *end, bool big_endian,
                                   uint32_t corners[3]) {
    if (end - at < BINARY_ROW_SIZE || *at != 3)
        return NULL;
    for (size_t i = 0; i < 3; i++)
        corners[i] = gp_read_uint32(at + 1 + 4 * i, big_endian);
    return at + BINARY_ROW_SIZE;
}

glpick_status gp_read_triangle_rows(gp_reader *reader, gp_lexer *lexer, gp_encoding encoding,
                                    size_t vertex_count, size_t limit, size_t *taken) {
    gp_builder *mesh = &reader->mesh;
    const char *at = lexer->at, *const end = lexer->end;
    size_t count = 0;
    /* No row is shorter than 8 bytes, which bounds the memory that a corrupt count can claim. */
    const size_t room = (size_t)(end - at) / 8;
    limit = mesh->face_sizes.count ? 0 : limit < room ? limit : room;
    GP_TRY(GP_JOB_RESERVE(reader->job, mesh->corners, mesh->corners.count + 3 * limit));
    for (; count < limit; count++) {
        uint32_t *corners = mesh->corners.items + mesh->corners.count + 3 * count;
        const char *after = encoding == GP_TEXT
                                ? read_text_row(at, corners)
                                : read_binary_row(at, end, encoding == GP_BIG_ENDIAN, corners);
        if (!after || corners[0] >= vertex_count || corners[1] >= vertex_count ||
            corners[2] >= vertex_count)
            break;
        at = after;
        if (count % ROWS_PER_REPORT == 0)
            gp_reader_progress(reader, at);
    }
    if (encoding != GP_TEXT && !mesh->face_count)
        reader->model->triangle_rows = (gp_triangle_rows){
            (size_t)(lexer->at - reader->model->source.start), count, encoding == GP_BIG_ENDIAN};
    lexer->at = at;
    mesh->corners.count += 3 * count;
    mesh->face_count += count;
    *taken = count;
    return GLPICK_OK;
}

void gp_drop_triangle_rows(glpick_model *model, char *source) {
    const size_t size = model->triangle_rows.count * BINARY_ROW_SIZE;
    if (!size)
        return;
    char *rows = source + model->triangle_rows.offset;
    model->source.size -= size;
    memmove(rows, rows + size, model->source.size - model->triangle_rows.offset);
    void *smaller = gp_resize(&model->allocator, source, model->source.size, 1);
    if (smaller)
        model->source.start = smaller;
}

glpick_status gp_restore_triangle_rows(gp_job *job, const glpick_model *model, gp_span *file) {
    const gp_triangle_rows rows = model->triangle_rows;
    const size_t size = model->source.size + rows.count * BINARY_ROW_SIZE;
    char *at = gp_allocate_zeroed(&job->allocator, size + GP_TEXT_PADDING, 1);
    if (!at)
        return GP_NO_MEMORY(job);
    *file = (gp_span){at, size};
    assert(3 * rows.count <= model->meshes.items[0].desc.index_count);
    memcpy(at, model->source.start, rows.offset);
    at += rows.offset;
    const uint32_t *corners = model->meshes.items[0].desc.indices;
    for (size_t row = 0; row < rows.count; row++, at += BINARY_ROW_SIZE) {
        *at = 3;
        for (size_t i = 0; i < 3; i++)
            gp_scalar_write(at + 1 + 4 * i, GP_UINT32, rows.big_endian, *corners++);
    }
    memcpy(at, model->source.start + rows.offset, model->source.size - rows.offset);
    return GLPICK_OK;
}
