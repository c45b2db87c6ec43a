/* STL, in text and in binary. Equal positions are one vertex, in order of first appearance. */
#include "formats/stl.h"

#include "formats/reader.h"
#include "formats/weld.h"

#include <math.h>

enum { BATCH = 32 };

/* Where a facet's numbers are. */
typedef struct stl_facet {
    gp_field fields[4][3]; /* the normal's, which may be empty, and then the corners' */
} stl_facet;

typedef struct stl_reader {
    gp_reader *reader;
    gp_job *job;
    gp_builder *mesh;
    gp_welder welder;
    double batch[BATCH * 9]; /* the corners of facets that are not welded yet */
    size_t batch_size;
} stl_reader;

void gp_stl_normal(const double *positions, const uint32_t corners[3], double normal[3]) {
    gp_vec3_store(normal, gp_triangle_normal(gp_vec3_load(positions + 3 * (size_t)corners[0]),
                                             gp_vec3_load(positions + 3 * (size_t)corners[1]),
                                             gp_vec3_load(positions + 3 * (size_t)corners[2])));
    const double length = hypot(hypot(normal[0], normal[1]), normal[2]);
    /* Adding zero turns -0 into 0. */
    for (size_t i = 0; i < 3; i++)
        normal[i] = length > 0 ? normal[i] / length + 0.0 : 0;
}

glpick_status gp_stl_check_numbering(gp_job *job, const double *positions, size_t vertex_count,
                                     const uint32_t *corners, size_t corner_count) {
    bool *seen = gp_allocate_zeroed(&job->allocator, vertex_count, sizeof *seen);
    if (!seen)
        return GP_NO_MEMORY(job);
    gp_builder distinct = {0};
    gp_welder welder = {.mesh = &distinct};
    size_t used = 0;
    bool renumbered = false;
    for (size_t i = 0; i < corner_count; i++) {
        if (seen[corners[i]])
            continue;
        seen[corners[i]] = true;
        used++;
        uint32_t vertex = 0;
        GP_TRY(gp_weld(job, &welder, positions + 3 * (size_t)corners[i], 1, &vertex));
        renumbered |= vertex != corners[i];
    }
    if (distinct.vertex_count < used)
        gp_job_warn(job, NULL,
                    "STL merges vertices at equal positions: %zu become %zu, and their numbers "
                    "change",
                    used, distinct.vertex_count);
    else if (renumbered || used < vertex_count)
        gp_job_warn(job, NULL,
                    "STL has no vertex list: vertex numbers change, and only those of faces are "
                    "kept");
    return GLPICK_OK;
}

static glpick_status patch_facet(gp_patch *patch, const stl_facet *facet, size_t face) {
    const uint32_t *corners = gp_stl_corners(patch->original) + 3 * face;
    bool touched = false;
    for (size_t i = 0; i < 9; i++)
        touched |= gp_patch_has_moved(patch, corners[i / 3], i % 3);
    if (!touched)
        return GLPICK_OK;
    double normal[3];
    gp_stl_normal(patch->positions, corners, normal);
    bool has_normal = true;
    for (size_t i = 0; i < 3; i++)
        has_normal &= !gp_is_missing(patch->original, corners[i]);
    for (size_t axis = 0; has_normal && axis < 3 && facet->fields[0][axis].bytes.size; axis++)
        gp_patch_number(patch, facet->fields[0][axis], normal[axis]);
    for (size_t i = 0; i < 9 && facet->fields[1 + i / 3][0].bytes.size; i++)
        GP_TRY(
            gp_patch_coordinate(patch, corners[i / 3], i % 3, facet->fields[1 + i / 3][i % 3], 1));
    return GLPICK_OK;
}

static glpick_status weld_batch(stl_reader *stl) {
    gp_numbers *corners = &stl->mesh->corners;
    const size_t first = corners->count, count = 3 * stl->batch_size;
    if (!count)
        return GLPICK_OK;
    GP_TRY(GP_JOB_RESERVE(stl->job, *corners, first + count));
    corners->count += count;
    stl->batch_size = 0;
    /* All corners without a position are one vertex. Unlike NaN, infinity equals itself. */
    for (double *xyz = stl->batch; stl->mesh->first_missing && xyz < stl->batch + 3 * count;
         xyz += 3)
        if (!gp_in_range(gp_vec3_load(xyz)))
            xyz[0] = xyz[1] = xyz[2] = HUGE_VAL;
    return gp_weld(stl->job, &stl->welder, stl->batch, count, corners->items + first);
}

static glpick_status add_facet(stl_reader *stl, const stl_facet *facet) {
    const size_t face = stl->mesh->face_count++;
    if (stl->reader->patch)
        return patch_facet(stl->reader->patch, facet, face);
    return ++stl->batch_size == BATCH ? weld_batch(stl) : GLPICK_OK;
}

static glpick_status count_facets(gp_job *job, size_t *count) {
    const gp_span source = job->source;
    if (source.size < GP_STL_HEADER_SIZE)
        return GP_CORRUPT(job, source.start + source.size,
                          "the file ends within the 84-byte header of a binary STL, and does not "
                          "start with \"solid\"");
    const char *count_at = source.start + GP_STL_TITLE_SIZE;
    const size_t claimed = gp_read_uint32(count_at, false);
    const size_t room = (source.size - GP_STL_HEADER_SIZE) / GP_STL_FACET_SIZE;
    const bool whole = (source.size - GP_STL_HEADER_SIZE) % GP_STL_FACET_SIZE == 0;
    if (claimed > room || (!claimed && !whole))
        return GP_CORRUPT(job, source.start + source.size,
                          "the file is cut short, or is no STL: it ends after %zu facets, and its "
                          "header counts %zu",
                          room, claimed);
    *count = claimed;
    const char *rest = source.start + GP_STL_HEADER_SIZE + claimed * GP_STL_FACET_SIZE;
    const size_t left = (size_t)(source.start + source.size - rest);
    const bool is_padding = !left || memcmp(rest, rest + 1, left - 1) == 0;
    if (whole && !is_padding) {
        *count = room;
        gp_job_warn(job, count_at,
                    "the header counts %zu facets, but the file has %zu; all are read", claimed,
                    room);
    } else if (left) {
        gp_job_warn(job, rest, "%zu bytes follow the last facet, and are not read", left);
    }
    return GLPICK_OK;
}

/* Each channel has five bits. Materialise, which writes "COLOR=" in the title, puts red lowest and
 * clears the top bit if the facet has a colour. VisCAM puts blue lowest and sets that bit. */
static glpick_status add_color(stl_reader *stl, unsigned word, bool materialise) {
    if ((word >> 15 == 1) == materialise)
        return GLPICK_OK;
    uint8_t rgba[4] = {0, 0, 0, 255};
    for (unsigned i = 0; i < 3; i++)
        rgba[materialise ? i : 2 - i] = gp_color_byte((word >> 5 * i & 31) / 31.0);
    return gp_colors_put(stl->job, &stl->mesh->face_colors, stl->mesh->face_count, rgba);
}

/* Some exporters fill every word with what reads as black, and mean no colour by it. */
static void drop_black_colors(stl_reader *stl, size_t facet_count) {
    gp_colors *colors = &stl->mesh->face_colors;
    if (!facet_count || colors->count != 4 * facet_count)
        return;
    for (size_t i = 0; i < colors->count; i += 4)
        if (colors->items[i] || colors->items[i + 1] || colors->items[i + 2])
            return;
    colors->count = 0;
    gp_job_warn(stl->job, NULL, "every facet's colour is black, which is read as no colour");
}

static glpick_status read_binary(stl_reader *stl) {
    gp_job *job = stl->job;
    size_t count;
    GP_TRY(count_facets(job, &count));
    bool materialise = false;
    for (size_t i = 0; i + 6 <= GP_STL_TITLE_SIZE; i++)
        materialise |= memcmp(job->source.start + i, "COLOR=", 6) == 0;
    const char *at = job->source.start + GP_STL_HEADER_SIZE;
    /* A closed surface has half as many vertices as facets. */
    GP_TRY(gp_weld_reserve(job, &stl->welder, count / 2));
    GP_TRY(GP_JOB_RESERVE(job, stl->mesh->corners, 3 * count));
    stl_facet facet = {0};
    for (size_t face = 0; face < count; face++, at += GP_STL_FACET_SIZE) {
        gp_reader_progress(stl->reader, at);
        for (size_t i = 0; i < 9; i++) {
            const double value = gp_scalar_read(at + 12 + 4 * i, GP_FLOAT32, false);
            GP_TRY(gp_check_coordinate(stl->reader, at + 12 + 4 * i, value));
            stl->batch[9 * stl->batch_size + i] = value;
        }
        for (size_t i = 0; stl->reader->patch && i < 12; i++)
            facet.fields[i / 3][i % 3] = (gp_field){{at + 4 * i, 4}, GP_FLOAT32, GP_LITTLE_ENDIAN};
        GP_TRY(add_color(stl, (unsigned)gp_scalar_read(at + 48, GP_UINT16, false), materialise));
        GP_TRY(add_facet(stl, &facet));
    }
    drop_black_colors(stl, count);
    return GLPICK_OK;
}

static bool accept_next(gp_lexer *lexer, const char *keyword) {
    return gp_lexer_next(lexer) && gp_lexer_accept(lexer, keyword);
}

/* Takes "endloop" or "end loop", and the like. */
static bool accept_end(gp_lexer *lexer, const char *joined) {
    if (accept_next(lexer, joined))
        return true;
    const char *before = lexer->at;
    if (gp_lexer_accept(lexer, "end") && gp_lexer_accept(lexer, joined + strlen("end")))
        return true;
    lexer->at = before;
    return false;
}

static glpick_status read_text_facet(stl_reader *stl, gp_lexer *lexer) {
    stl_facet facet = {0};
    /* The normal is not used. Exporters spell an undefined one in many ways, so any words pass. */
    if (accept_next(lexer, "normal"))
        for (size_t axis = 0; axis < 3 && gp_lexer_more(lexer); axis++)
            facet.fields[0][axis] = (gp_field){gp_lexer_word(lexer), GP_FLOAT64, GP_TEXT};
    if (!accept_next(lexer, "outerloop") &&
        !(gp_lexer_accept(lexer, "outer") && accept_next(lexer, "loop")))
        return GP_EXPECTED(lexer, "\"outer loop\"");
    double *xyz = stl->batch + 9 * stl->batch_size;
    size_t size = 0;
    for (; size < 3 && accept_next(lexer, "vertex"); size++)
        for (size_t axis = 0; axis < 3; axis++)
            GP_TRY(gp_read_coordinate(stl->reader, lexer, &xyz[3 * size + axis],
                                      &facet.fields[1 + size][axis]));
    if (!size || !accept_end(lexer, "endloop"))
        return GP_EXPECTED(lexer, size < 3 ? "\"vertex\"" : "\"endloop\" after three vertices");
    if (size < 3)
        gp_reader_note_short_face(stl->reader, lexer->at);
    for (size_t i = 3 * size; i < 9; i++)
        xyz[i] = xyz[i - 3];
    if (!accept_end(lexer, "endfacet"))
        return GP_EXPECTED(lexer, "\"endfacet\"");
    return add_facet(stl, &facet);
}

/* A name ends with its line, or at the first facet if the whole file is on one line. */
static gp_span read_name(gp_lexer *lexer) {
    gp_lexer_more(lexer);
    gp_span name = {lexer->at, 0};
    while (gp_lexer_more(lexer)) {
        gp_lexer ahead = *lexer;
        if (gp_lexer_accept(&ahead, "facet") && gp_lexer_accept(&ahead, "normal"))
            break;
        gp_lexer_word(lexer);
        name.size = (size_t)(lexer->at - name.start);
    }
    return name;
}

static glpick_status read_text(stl_reader *stl, gp_lexer *lexer) {
    gp_job *job = stl->job;
    glpick_model *model = stl->reader->model;
    gp_numbers *tags = &stl->mesh->tags[GLPICK_DIMENSION_FACE];
    GP_TRY(gp_lexer_check(lexer));
    do {
        if (!gp_lexer_accept(lexer, "solid"))
            return GP_EXPECTED(lexer, "\"solid\"");
        const uint32_t solid = (uint32_t)model->tag_names.count;
        GP_TRY(gp_model_add_tag(job, model, read_name(lexer)));
        if (accept_next(lexer, "color"))
            gp_lexer_skip_line(lexer);
        while (accept_next(lexer, "facet")) {
            gp_reader_progress(stl->reader, lexer->at);
            GP_TRY(gp_numbers_put(job, tags, stl->mesh->face_count, solid));
            GP_TRY(read_text_facet(stl, lexer));
        }
        if (!accept_end(lexer, "endsolid"))
            return GP_EXPECTED(lexer, "\"facet\" or \"endsolid\"");
        read_name(lexer);
    } while (gp_lexer_next(lexer));
    if (model->tag_names.count == 1)
        model->tag_names.count = tags->count = 0;
    return GLPICK_OK;
}

/* A binary title may start with "solid" too. The facet count after it has a zero byte unless there
 * are 16 million facets or more, and such a file is recognised by its size. */
static bool is_text(gp_lexer lexer, gp_span source) {
    if (source.size >= GP_STL_HEADER_SIZE &&
        (memchr(source.start, 0, GP_STL_HEADER_SIZE) ||
         source.size - GP_STL_HEADER_SIZE ==
             (uint64_t)gp_read_uint32(source.start + GP_STL_TITLE_SIZE, false) * GP_STL_FACET_SIZE))
        return false;
    return accept_next(&lexer, "solid") ||
           (source.size >= GP_STL_HEADER_SIZE && !memchr(source.start, 0, source.size));
}

glpick_status gp_read_stl(gp_reader *reader) {
    gp_job *job = reader->job;
    stl_reader stl = {.reader = reader, .job = job, .mesh = &reader->mesh};
    gp_lexer lexer = gp_lexer_open(job, job->source, 0);
    job->binary = !is_text(lexer, job->source);
    stl.welder = (gp_welder){.mesh = stl.mesh, .single = job->binary};
    gp_lexer_next(&lexer);
    GP_TRY(job->binary ? read_binary(&stl) : read_text(&stl, &lexer));
    return weld_batch(&stl);
}
