/* The data of a PLY file. */
#include "formats/ply.h"

#include "formats/image.h"
#include "formats/reader.h"

#include <assert.h>

typedef struct ply_reader {
    gp_reader *reader;
    gp_job *job;
    gp_builder *mesh;
    gp_lexer lexer; /* also the position in binary data */
    gp_ply_header header;
    const gp_ply_element *element;
    size_t record;
    const char *record_at;
    /* The current record. */
    double values[GP_PLY_ROLE_COUNT];
    gp_numbers indices;
    GP_ARRAY(double) corner_uvs;
} ply_reader;

static glpick_status fail_cut(ply_reader *ply) {
    return GP_CORRUPT(
        ply->job, ply->lexer.end, "the file is cut short: it ends in %.*s %zu of %llu",
        GP_QUOTE(ply->element->name), ply->record, (unsigned long long)ply->element->count);
}

static glpick_status read_text_value(ply_reader *ply, double *value, const char **at) {
    if (!gp_lexer_next(&ply->lexer))
        return fail_cut(ply);
    *at = ply->lexer.at;
    return gp_lexer_real(&ply->lexer, value) ? GLPICK_OK : GP_EXPECTED(&ply->lexer, "a number");
}

/* `at` is where the value starts. */
static inline glpick_status read_value(ply_reader *ply, gp_scalar type, double *value,
                                       const char **at) {
    if (ply->header.encoding == GP_TEXT)
        return read_text_value(ply, value, at);
    const size_t size = gp_scalar_size(type);
    if ((size_t)(ply->lexer.end - ply->lexer.at) < size)
        return fail_cut(ply);
    *at = ply->lexer.at;
    *value = gp_scalar_read(*at, type, ply->header.encoding == GP_BIG_ENDIAN);
    ply->lexer.at += size;
    return GLPICK_OK;
}

static inline bool is_below(double value, size_t count) {
    return value >= 0 && value < (double)count && value == (double)(int64_t)value;
}

static glpick_status fail_vertex(ply_reader *ply, const char *at, double value) {
    return GP_CORRUPT(ply->job, at, "%.*s %zu names vertex %.17g, but the file has %zu",
                      GP_QUOTE(ply->element->name), ply->record, value, ply->header.vertex_count);
}

static glpick_status read_list(ply_reader *ply, const gp_ply_property *property) {
    double value = 0;
    const char *at = ply->lexer.at;
    GP_TRY(read_value(ply, property->count_type, &value, &at));
    if (!is_below(value, (size_t)(ply->lexer.end - ply->lexer.at) + 1))
        return GP_CORRUPT(ply->job, at,
                          "%.*s %zu has a list of %.17g entries: the file is cut, or the count is "
                          "wrong",
                          GP_QUOTE(ply->element->name), ply->record, value);
    for (size_t left = (size_t)value; left; left--) {
        GP_TRY(read_value(ply, property->type, &value, &at));
        if (property->role == GP_PLY_INDICES) {
            uint32_t vertex = GLPICK_NONE;
            if (is_below(value, ply->header.vertex_count))
                vertex = (uint32_t)value;
            else if (ply->element->kind != GP_PLY_STRIPS || (value != -1 && value != UINT32_MAX))
                return fail_vertex(ply, at, value);
            GP_TRY(GP_JOB_PUSH(ply->job, ply->indices, vertex));
        } else if (property->role == GP_PLY_CORNER_UVS) {
            GP_TRY(GP_JOB_PUSH(ply->job, ply->corner_uvs, value));
        }
    }
    return GLPICK_OK;
}

static glpick_status read_record(ply_reader *ply) {
    const bool is_text = ply->header.encoding == GP_TEXT;
    if (is_text)
        gp_lexer_next(&ply->lexer);
    ply->record_at = ply->lexer.at;
    ply->indices.count = ply->corner_uvs.count = 0;
    const gp_ply_property *property = ply->header.properties.items + ply->element->first_property;
    for (size_t left = ply->element->property_count; left; left--, property++) {
        if (property->is_list) {
            GP_TRY(read_list(ply, property));
            continue;
        }
        const char *at = ply->lexer.at;
        GP_TRY(read_value(ply, property->type, &ply->values[property->role], &at));
        if (property->role > GP_PLY_Z)
            continue;
        GP_TRY(gp_check_coordinate(ply->reader, at, ply->values[property->role]));
        if (is_text)
            gp_precision_note(&ply->mesh->precision, at);
        if (ply->reader->patch) {
            const gp_field field = {
                {at, (size_t)(ply->lexer.at - at)}, property->type, ply->header.encoding};
            GP_TRY(gp_patch_coordinate(ply->reader->patch, ply->record, property->role, field, 1));
        }
    }
    if (is_text && gp_lexer_more(&ply->lexer))
        return GP_CORRUPT(ply->job, ply->record_at,
                          "%.*s %zu does not have the number of values that the header declares",
                          GP_QUOTE(ply->element->name), ply->record);
    return GLPICK_OK;
}

static glpick_status add_color(ply_reader *ply, gp_colors *colors, size_t index) {
    const gp_ply_element *element = ply->element;
    if ((element->roles >> GP_PLY_RED & 7) != 7)
        return GLPICK_OK;
    const double *values = ply->values + GP_PLY_RED;
    /* Floats run to 1, or to 255 if one is 2 or more. Integers run to 255, except for ushort. */
    const double real_unit = values[0] >= 2 || values[1] >= 2 || values[2] >= 2 ? 255 : 1;
    uint8_t rgba[4] = {0, 0, 0, 255};
    for (size_t i = 0; i < (gp_ply_has(element, GP_PLY_ALPHA) ? 4u : 3u); i++) {
        const gp_scalar type = element->types[GP_PLY_RED + i];
        const double unit = type >= GP_FLOAT32 ? real_unit : type == GP_UINT16 ? 65535 : 255;
        rgba[i] = gp_color_byte(values[i] / unit);
    }
    return gp_colors_put(ply->job, colors, index, rgba);
}

static glpick_status add_vertex(ply_reader *ply) {
    gp_builder *mesh = ply->mesh;
    const size_t vertex = mesh->vertex_count++;
    assert(vertex < ply->header.vertex_count);
    const double *position = ply->values + GP_PLY_X;
    const gp_patch *patch = ply->reader->patch;
    for (size_t axis = 0; axis < 3; axis++) {
        if (mesh->floats.items)
            mesh->floats.items[mesh->floats.count++] = (float)position[axis];
        else
            mesh->doubles.items[mesh->doubles.count++] = position[axis];
    }
    if (patch && !gp_ply_has(ply->element, GP_PLY_Z) && gp_patch_has_moved(patch, vertex, 2))
        return GP_REFUSE(ply->job, "vertex %zu has moved in z, which the file does not have",
                         vertex);
    if (!mesh->corner_uvs && (ply->element->roles >> GP_PLY_U & 3) == 3)
        GP_TRY(gp_builder_uv(ply->job, mesh, vertex, ply->values[GP_PLY_U], ply->values[GP_PLY_V]));
    gp_details *details = ply->reader->details;
    if (details && (ply->element->roles >> GP_PLY_NX & 7) == 7)
        GP_TRY(GP_JOB_PUSH(ply->job, details->normals, gp_vec3_load(ply->values + GP_PLY_NX)));
    return add_color(ply, &mesh->vertex_colors, vertex);
}

static glpick_status add_face(ply_reader *ply) {
    gp_job *job = ply->job;
    gp_builder *mesh = ply->mesh;
    const size_t given = ply->indices.count, size = given < 3 ? 3 : given;
    const size_t first = mesh->corners.count;
    if (!given)
        return GP_CORRUPT(job, ply->record_at, "face %zu has no corners", ply->record);
    if (given < 3)
        gp_reader_note_short_face(ply->reader, ply->record_at);
    GP_TRY(GP_JOB_RESERVE(job, mesh->corners, first + size));
    for (size_t i = 0; i < size; i++)
        mesh->corners.items[first + i] = ply->indices.items[i < given ? i : given - 1];
    mesh->corners.count += size;
    const double *uvs = ply->corner_uvs.items;
    for (size_t i = 0; ply->corner_uvs.count == 2 * given && i < given; i++)
        GP_TRY(gp_builder_uv(job, mesh, first + i, uvs[2 * i], uvs[2 * i + 1]));
    const double texture = ply->values[GP_PLY_TEXTURE];
    if (is_below(texture, ply->header.textures.count))
        GP_TRY(gp_numbers_put(job, &mesh->face_materials, mesh->face_count, (uint32_t)texture));
    GP_TRY(add_color(ply, &mesh->face_colors, mesh->face_count));
    return gp_builder_face(job, mesh, size);
}

static glpick_status add_strips(ply_reader *ply) {
    gp_job *job = ply->job;
    gp_builder *mesh = ply->mesh;
    for (size_t i = 0, run = 0; i < ply->indices.count; i++) {
        const uint32_t *last = &ply->indices.items[i];
        run = *last == GLPICK_NONE ? 0 : run + 1;
        if (run < 3)
            continue;
        const bool flipped = run % 2 == 0;
        GP_TRY(GP_JOB_PUSH(job, mesh->corners, last[flipped ? -1 : -2]));
        GP_TRY(GP_JOB_PUSH(job, mesh->corners, last[flipped ? -2 : -1]));
        GP_TRY(GP_JOB_PUSH(job, mesh->corners, *last));
        if (ply->header.textures.count)
            GP_TRY(gp_numbers_put(job, &mesh->face_materials, mesh->face_count, 0));
        GP_TRY(gp_builder_face(job, mesh, 3));
    }
    return GLPICK_OK;
}

static glpick_status add_edges(ply_reader *ply) {
    if (!gp_ply_has(ply->element, GP_PLY_INDICES))
        for (size_t end = GP_PLY_FROM; end <= GP_PLY_TO; end++) {
            if (!is_below(ply->values[end], ply->header.vertex_count))
                return fail_vertex(ply, ply->record_at, ply->values[end]);
            GP_TRY(GP_JOB_PUSH(ply->job, ply->indices, (uint32_t)ply->values[end]));
        }
    if (ply->indices.count < 2)
        return GP_CORRUPT(ply->job, ply->record_at, "edge %zu has fewer than two ends",
                          ply->record);
    for (size_t i = 1; i < ply->indices.count; i++)
        GP_TRY(gp_builder_line(ply->job, ply->mesh, ply->indices.items[i - 1],
                               ply->indices.items[i], GLPICK_NONE));
    return GLPICK_OK;
}

static glpick_status reserve_positions(ply_reader *ply) {
    const gp_scalar *types = ply->element->types;
    const size_t count = 3 * ply->header.vertex_count;
    const bool single = ply->header.encoding != GP_TEXT && types[GP_PLY_X] == GP_FLOAT32 &&
                        types[GP_PLY_Y] == GP_FLOAT32 && types[GP_PLY_Z] == GP_FLOAT32;
    return single ? GP_JOB_RESERVE(ply->job, ply->mesh->floats, count)
                  : GP_JOB_RESERVE(ply->job, ply->mesh->doubles, count);
}

static bool may_be_triangle_rows(const ply_reader *ply) {
    const gp_ply_property *list = ply->header.properties.items + ply->element->first_property;
    return ply->element->kind == GP_PLY_FACES && ply->element->property_count == 1 &&
           !ply->header.textures.count &&
           (ply->header.encoding == GP_TEXT ||
            (list->count_type <= GP_UINT8 && (list->type == GP_INT32 || list->type == GP_UINT32)));
}

/* Where to note an element's rows for an export, or NULL. A face must be found by its number, so
 * faces have rows only if they all come from one element. */
static gp_ply_rows *start_rows(ply_reader *ply) {
    gp_details *details = ply->reader->details;
    const gp_ply_element *element = ply->element;
    if (!details)
        return NULL;
    const bool is_faces = element->kind == GP_PLY_FACES && ply->header.face_element_count == 1 &&
                          element->property_count > 1;
    if (!is_faces && element->kind != GP_PLY_VERTICES) {
        details->has_more |= gp_ply_has(element, GP_PLY_UNKNOWN);
        return NULL;
    }
    details->has_face_normals |= is_faces && element->roles >> GP_PLY_NX & 7;
    gp_ply_rows *rows = &details->rows[is_faces ? GP_OF_FACES : GP_OF_VERTICES];
    *rows = (gp_ply_rows){.properties = ply->header.properties.items + element->first_property,
                          .property_count = element->property_count,
                          .encoding = ply->header.encoding,
                          .end = ply->lexer.end};
    return rows;
}

static glpick_status read_element(ply_reader *ply, const gp_ply_element *element) {
    static glpick_status (*const adders[])(ply_reader *) = {[GP_PLY_VERTICES] = add_vertex,
                                                            [GP_PLY_FACES] = add_face,
                                                            [GP_PLY_EDGES] = add_edges,
                                                            [GP_PLY_STRIPS] = add_strips};
    if (!element->property_count || !element->count)
        return GLPICK_OK;
    ply->element = element;
    memset(ply->values, 0, sizeof ply->values);
    ply->reader->model->extras |= (element->roles >> GP_PLY_NX & 7 ? GP_HAS_NORMALS : 0u) |
                                  (gp_ply_has(element, GP_PLY_UNKNOWN) ? GP_HAS_UNKNOWN_DATA : 0u);
    if (element->kind == GP_PLY_VERTICES)
        GP_TRY(reserve_positions(ply));
    gp_ply_rows *rows = start_rows(ply);
    size_t taken = 0;
    if (may_be_triangle_rows(ply))
        GP_TRY(gp_read_triangle_rows(ply->reader, &ply->lexer, ply->header.encoding,
                                     ply->header.vertex_count, (size_t)element->count, &taken));
    for (ply->record = taken; ply->record < element->count; ply->record++) {
        gp_reader_progress(ply->reader, ply->lexer.at);
        GP_TRY(read_record(ply));
        if (rows)
            GP_TRY(GP_JOB_PUSH(ply->job, rows->starts, ply->record_at));
        if (element->kind != GP_PLY_OTHER)
            GP_TRY(adders[element->kind](ply));
    }
    return GLPICK_OK;
}

static glpick_status check_end(ply_reader *ply) {
    gp_lexer *lexer = &ply->lexer;
    if (ply->header.encoding == GP_TEXT)
        return gp_lexer_next(lexer)
                   ? GP_CORRUPT(ply->job, lexer->at,
                                "there is more data than the header's counts allow")
                   : GLPICK_OK;
    const size_t left = (size_t)(lexer->end - lexer->at);
    if (strspn(lexer->at, "\r\n") >= left)
        return GLPICK_OK;
    /* The stray line may be a damaged declaration of those bytes, and then all rows are misread. */
    if (ply->header.stray_line.size)
        return GP_CORRUPT(ply->job, lexer->at,
                          "%zu bytes follow the data that the header declares, and it has a line "
                          "that is not understood: \"%.*s\"",
                          left, GP_QUOTE(ply->header.stray_line));
    gp_job_warn(ply->job, lexer->at,
                "%zu bytes follow the data that the header declares, and are not read", left);
    return GLPICK_OK;
}

static glpick_status read_texture(gp_images *images, gp_span name) {
    glpick_model *model = images->model;
    gp_image image;
    model->extras |= GP_HAS_REFERENCES;
    GP_TRY(gp_images_read(images, model->folder.path, name, &image));
    GP_TRY(gp_model_add_material(images->job, model, name));
    gp_file_material *material = &model->materials.items[model->materials.count - 1];
    gp_material_set_image(material, image);
    if (image.has_alpha) {
        material->info.alpha_mode = GLPICK_ALPHA_MASK;
        material->texel_cutoff = material->info.alpha_cutoff;
    }
    return GLPICK_OK;
}

glpick_status gp_read_ply(gp_reader *reader) {
    gp_job *job = reader->job;
    ply_reader ply = {.reader = reader,
                      .job = job,
                      .mesh = &reader->mesh,
                      .lexer = gp_lexer_open(job, job->source, GP_LEXER_COMMENTS)};
    const gp_ply_header *header = &ply.header;
    GP_TRY(gp_ply_read_header(&ply.lexer, &ply.header));
    job->binary = header->encoding != GP_TEXT;
    if (!job->binary)
        GP_TRY(gp_lexer_check(&ply.lexer));
    for (size_t i = 0; i < header->elements.count; i++)
        ply.mesh->corner_uvs |= header->elements.items[i].count &&
                                gp_ply_has(&header->elements.items[i], GP_PLY_CORNER_UVS);
    for (size_t i = 0; i < header->elements.count; i++)
        GP_TRY(read_element(&ply, &header->elements.items[i]));
    GP_TRY(check_end(&ply));
    if (header->stray_line.size)
        gp_job_warn(job, NULL, "the header has a stray line, which is skipped: \"%.*s\"",
                    GP_QUOTE(header->stray_line));
    gp_images images = {.job = job, .model = reader->model, .bottom_row_first = true};
    for (size_t i = 0; i < header->textures.count && gp_reader_is_loading(reader); i++)
        GP_TRY(read_texture(&images, header->textures.items[i]));
    return GLPICK_OK;
}
