/* The short way through a list of triangles. */
#include "formats/reader.h"

enum { ROWS_PER_REPORT = 4096, BINARY_ROW_SIZE = 13 };

/* These return the end of the row, or NULL if it is not a plain triangle. */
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

glpick_status gp_read_plain_triangles(gp_reader *reader, gp_lexer *text, gp_encoding encoding,
                                      size_t vertex_count, size_t limit, size_t *taken) {
    gp_builder *mesh = &reader->mesh;
    const char *at = text->at, *const end = text->end;
    size_t count = 0;
    /* No row is shorter than 8 bytes, so a wrong limit cannot ask for more than the file earns. */
    const size_t room = (size_t)(end - at) / 8;
    limit = mesh->face_sizes.count ? 0 : limit < room ? limit : room;
    if (!GP_RESERVE(&reader->job->allocator, mesh->corners, mesh->corners.count + 3 * limit))
        return GP_NO_MEMORY(reader->job);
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
        reader->model->plain_rows = (gp_plain_rows){
            (size_t)(text->at - reader->model->source.start), count, encoding == GP_BIG_ENDIAN};
    text->at = at;
    mesh->corners.count += 3 * count;
    mesh->face_count += count;
    *taken = count;
    return GLPICK_OK;
}

void gp_drop_plain_rows(glpick_model *model, void **source) {
    const size_t size = model->plain_rows.count * BINARY_ROW_SIZE;
    if (!size)
        return;
    char *rows = (char *)*source + model->plain_rows.offset;
    model->source.size -= size;
    memmove(rows, rows + size, model->source.size - model->plain_rows.offset);
    void *smaller = gp_resize(&model->allocator, *source, model->source.size, 1);
    if (smaller)
        model->source.start = *source = smaller;
}

glpick_status gp_restore_plain_rows(gp_job *job, const glpick_model *model, gp_bytes *file) {
    const gp_plain_rows rows = model->plain_rows;
    file->size = model->source.size + rows.count * BINARY_ROW_SIZE;
    file->start = gp_allocate_zeroed(&job->allocator, file->size + GP_TEXT_PADDING, 1);
    if (!file->start)
        return GP_NO_MEMORY(job);
    memcpy(file->start, model->source.start, rows.offset);
    char *at = file->start + rows.offset;
    const uint32_t *corners = model->meshes.items[0].draw.indices;
    for (size_t row = 0; row < rows.count; row++, at += BINARY_ROW_SIZE) {
        *at = 3;
        for (size_t i = 0; i < 3; i++)
            gp_scalar_write(at + 1 + 4 * i, GP_UINT32, rows.big_endian, *corners++);
    }
    memcpy(at, model->source.start + rows.offset, model->source.size - rows.offset);
    return GLPICK_OK;
}
