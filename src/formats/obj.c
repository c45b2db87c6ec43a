/* Wavefront OBJ. */
#include "formats/mtl.h"
#include "formats/reader.h"

enum { POSITION, TEXTURE, NORMAL, LIST_COUNT };

/* One of the lists that corners refer to. A reference may come before its entry. */
typedef struct obj_list {
    size_t count;
    int64_t highest; /* counting from 1 */
    const char *highest_at;
} obj_list;

typedef struct obj_reader {
    gp_reader *reader;
    gp_job *job;
    gp_builder *mesh;
    gp_lexer lexer;
    obj_list lists[LIST_COUNT];
    GP_ARRAY(float) uvs;
    gp_numbers corner_uvs;
    gp_raw_colors colors;
    bool has_short_line;

    /* A tag or a material is numbered when the first primitive uses it. */
    gp_span object, group, material_name;
    uint32_t object_number, tag, material;
    bool tag_is_stale, material_is_stale;
    gp_keys objects, groups, tags, materials, libraries, skipped;
} obj_reader;

static glpick_status read_vertex(obj_reader *obj) {
    const size_t vertex = obj->lists[POSITION].count++;
    double position[3], extra[4];
    for (size_t axis = 0; axis < 3; axis++) {
        gp_field field;
        GP_TRY(gp_read_coordinate(obj->reader, &obj->lexer, &position[axis], &field));
        if (obj->reader->patch)
            GP_TRY(gp_patch_coordinate(obj->reader->patch, vertex, axis, field, 1));
    }
    if (gp_lexer_more(&obj->lexer)) {
        size_t count;
        GP_TRY(gp_lexer_reals(&obj->lexer, extra, 4, &count));
        if (count != 3 && count != 4)
            obj->reader->model->extras |= GP_HAS_UNKNOWN_DATA;
        else
            GP_TRY(gp_raw_colors_put(obj->job, &obj->colors, vertex, extra, count));
    }
    return gp_builder_vertex(obj->job, obj->mesh, position);
}

static glpick_status read_uv(obj_reader *obj) {
    double uv[2] = {0, 0};
    size_t count;
    GP_TRY(gp_lexer_reals(&obj->lexer, uv, 2, &count));
    if (!count)
        return GP_EXPECTED(&obj->lexer, "a texture coordinate");
    obj->lists[TEXTURE].count++;
    GP_TRY(GP_JOB_PUSH(obj->job, obj->uvs, gp_texture_coordinate(uv[0])));
    return GP_JOB_PUSH(obj->job, obj->uvs, gp_texture_coordinate(uv[1]));
}

/* Exporters spell an undefined normal in many ways, so any three words pass. Only an export needs
 * the numbers. */
static glpick_status read_normal(obj_reader *obj) {
    gp_details *details = obj->reader->details;
    double normal[3] = {NAN, NAN, NAN};
    for (int i = 0; i < 3; i++) {
        if (!gp_lexer_more(&obj->lexer))
            return GP_EXPECTED(&obj->lexer, "three numbers for a normal");
        double value;
        gp_lexer ahead = obj->lexer;
        if (details && gp_lexer_real(&ahead, &value))
            normal[i] = value;
        while (obj->lexer.at < obj->lexer.end && (unsigned char)*obj->lexer.at > ' ')
            obj->lexer.at++;
    }
    obj->lists[NORMAL].count++;
    obj->reader->model->extras |= GP_HAS_NORMALS;
    gp_lexer_skip_line(&obj->lexer);
    return details ? GP_JOB_PUSH(obj->job, details->normals, gp_vec3_load(normal)) : GLPICK_OK;
}

static const char *const ENTRY_NAMES[LIST_COUNT] = {"vertex", "texture coordinate", "normal"};

/* Reads v, v/t, v//n or v/t/n, as numbers from 0 or GLPICK_NONE. */
static glpick_status read_corner(obj_reader *obj, uint32_t numbers[LIST_COUNT]) {
    const char *const start = obj->lexer.at, *at = start;
    numbers[POSITION] = numbers[TEXTURE] = numbers[NORMAL] = GLPICK_NONE;
    for (size_t i = 0; i < LIST_COUNT && (i == POSITION || *at == '/'); i++) {
        int64_t number = 0;
        at += i != POSITION;
        const char *after = gp_parse_integer(at, &number);
        if (!after && i == POSITION)
            return GP_EXPECTED(&obj->lexer, "a vertex number");
        if (!number && i == POSITION)
            return GP_CORRUPT(obj->job, start, "there is no vertex 0: OBJ counts from 1");
        at = after ? after : at;
        obj_list *list = &obj->lists[i];
        if (number < -(int64_t)list->count)
            return GP_CORRUPT(obj->job, start, "there is no %s %lld: only %zu come before it",
                              ENTRY_NAMES[i], (long long)number, list->count);
        if (number > list->highest) {
            list->highest = number;
            list->highest_at = start;
        }
        numbers[i] = (uint32_t)(number < 0 ? (int64_t)list->count + number : number - 1);
    }
    if (!gp_lexer_ends_word(&obj->lexer, at))
        return GP_EXPECTED(&obj->lexer, "a vertex number");
    obj->lexer.at = at;
    return GLPICK_OK;
}

/* A group belongs to its object, so groups named "default" in two objects get two tags. */
static glpick_status update_tag(obj_reader *obj) {
    if (!obj->tag_is_stale)
        return GLPICK_OK;
    obj->tag_is_stale = false;
    obj->tag = GLPICK_NONE;
    const gp_span name = obj->group.size ? obj->group : obj->object;
    if (!name.size)
        return GLPICK_OK;
    uint32_t key[2] = {obj->object_number, GLPICK_NONE};
    if (obj->group.size)
        GP_TRY(gp_keys_add(obj->job, &obj->groups, name.start, name.size, &key[1]));
    GP_TRY(gp_keys_add(obj->job, &obj->tags, key, sizeof key, &obj->tag));
    glpick_model *model = obj->reader->model;
    return obj->tag < model->tag_names.count ? GLPICK_OK : gp_model_add_tag(obj->job, model, name);
}

static glpick_status update_material(obj_reader *obj) {
    if (!obj->material_is_stale)
        return GLPICK_OK;
    obj->material_is_stale = false;
    obj->material = GLPICK_NONE;
    const gp_span name = obj->material_name;
    if (!name.size)
        return GLPICK_OK;
    GP_TRY(gp_keys_add(obj->job, &obj->materials, name.start, name.size, &obj->material));
    glpick_model *model = obj->reader->model;
    return obj->material < model->materials.count ? GLPICK_OK
                                                  : gp_model_add_material(obj->job, model, name);
}

static glpick_status add_corner(obj_reader *obj, const uint32_t corner[LIST_COUNT]) {
    gp_job *job = obj->job;
    gp_numbers *corners = &obj->mesh->corners;
    gp_details *details = obj->reader->details;
    if (corner[TEXTURE] != GLPICK_NONE)
        GP_TRY(gp_numbers_put(job, &obj->corner_uvs, corners->count, corner[TEXTURE]));
    if (details)
        GP_TRY(gp_numbers_put(job, &details->corner_normals, corners->count, corner[NORMAL]));
    return GP_JOB_PUSH(job, *corners, corner[POSITION]);
}

static glpick_status read_face(obj_reader *obj) {
    gp_job *job = obj->job;
    gp_builder *mesh = obj->mesh;
    uint32_t corner[LIST_COUNT];
    size_t size = 0, fields = 0, first_fields = 0;
    for (;; size++) {
        if (gp_lexer_more(&obj->lexer))
            GP_TRY(read_corner(obj, corner));
        else if (size >= 3)
            break;
        else if (size && obj->lexer.at < obj->lexer.end)
            gp_reader_note_short_face(obj->reader, obj->lexer.at);
        else
            return GP_EXPECTED(&obj->lexer, "three or more corners in a face");
        fields = corner[NORMAL] != GLPICK_NONE ? 3 : corner[TEXTURE] != GLPICK_NONE ? 2 : 1;
        first_fields = size ? first_fields : fields;
        GP_TRY(add_corner(obj, corner));
    }
    if (obj->lexer.at == obj->lexer.end && fields < first_fields)
        return GP_EXPECTED(&obj->lexer, "the rest of the last corner");
    GP_TRY(update_tag(obj));
    GP_TRY(update_material(obj));
    GP_TRY(gp_numbers_put(job, &mesh->tags[GLPICK_DIMENSION_FACE], mesh->face_count, obj->tag));
    GP_TRY(gp_numbers_put(job, &mesh->face_materials, mesh->face_count, obj->material));
    return gp_builder_face(job, mesh, size);
}

static glpick_status read_polyline(obj_reader *obj) {
    GP_TRY(update_tag(obj));
    size_t size = 0;
    for (uint32_t previous = 0; gp_lexer_more(&obj->lexer); size++) {
        uint32_t corner[LIST_COUNT];
        GP_TRY(read_corner(obj, corner));
        if (size)
            GP_TRY(gp_builder_line(obj->job, obj->mesh, previous, corner[POSITION], obj->tag));
        previous = corner[POSITION];
    }
    if (size >= 2)
        return GLPICK_OK;
    if (!size || obj->lexer.at == obj->lexer.end)
        return GP_EXPECTED(&obj->lexer, "two or more vertices in a line");
    if (!obj->has_short_line)
        gp_job_warn(obj->job, obj->lexer.at, "a line of one vertex has no segment, and is skipped");
    obj->has_short_line = true;
    return GLPICK_OK;
}

static glpick_status read_points(obj_reader *obj) {
    GP_TRY(update_tag(obj));
    gp_lexer_more(&obj->lexer);
    do {
        uint32_t corner[LIST_COUNT];
        GP_TRY(read_corner(obj, corner));
        GP_TRY(gp_builder_point(obj->job, obj->mesh, corner[POSITION], obj->tag));
    } while (gp_lexer_more(&obj->lexer));
    return GLPICK_OK;
}

static glpick_status read_object(obj_reader *obj) {
    obj->object = gp_lexer_rest(&obj->lexer);
    obj->group.size = 0;
    obj->tag_is_stale = true;
    return gp_keys_add(obj->job, &obj->objects, obj->object.start, obj->object.size,
                       &obj->object_number);
}

static glpick_status read_group(obj_reader *obj) {
    obj->group = gp_lexer_rest(&obj->lexer);
    obj->tag_is_stale = true;
    return GLPICK_OK;
}

static glpick_status read_material(obj_reader *obj) {
    obj->material_name = gp_lexer_rest(&obj->lexer);
    obj->material_is_stale = true;
    return GLPICK_OK;
}

static glpick_status read_library(obj_reader *obj) {
    const gp_span names = gp_lexer_rest(&obj->lexer);
    uint32_t number;
    if (!names.size)
        return GLPICK_OK;
    obj->reader->model->extras |= GP_HAS_REFERENCES;
    return gp_keys_add(obj->job, &obj->libraries, names.start, names.size, &number);
}

static bool is_keyword(gp_span word) {
    for (size_t i = 0; i < word.size; i++) {
        const char c = word.start[i];
        if (!((c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_' ||
              (i > 1 && gp_is_digit(c))))
            return false;
    }
    return true;
}

static glpick_status skip_statement(obj_reader *obj, gp_span keyword) {
    /* These change nothing that can be picked. */
    static const char *const quiet[] = {"s",      "t",      "vp",        "mg",        "lod",
                                        "usemap", "maplib", "bevel",     "c_interp",  "d_interp",
                                        "ctech",  "stech",  "trace_obj", "shadow_obj"};
    if (!is_keyword(keyword)) {
        obj->lexer.at = keyword.start;
        return GP_EXPECTED(&obj->lexer, "an OBJ keyword such as v or f");
    }
    gp_lexer_rest(&obj->lexer);
    if (!gp_span_is(keyword, "s"))
        obj->reader->model->extras |= GP_HAS_UNKNOWN_DATA;
    for (size_t i = 0; i < GP_COUNT_OF(quiet); i++)
        if (gp_span_is(keyword, quiet[i]))
            return GLPICK_OK;
    const size_t known = obj->skipped.ends.count;
    uint32_t number;
    GP_TRY(gp_keys_add(obj->job, &obj->skipped, keyword.start, keyword.size, &number));
    if (number == known)
        gp_job_warn(obj->job, keyword.start, "\"%.*s\" statements are not read", GP_QUOTE(keyword));
    return GLPICK_OK;
}

static glpick_status read_statement(obj_reader *obj) {
    static const struct {
        const char *keyword;
        glpick_status (*read)(obj_reader *obj);
    } statements[] = {{"f", read_face},         {"v", read_vertex},       {"vt", read_uv},
                      {"vn", read_normal},      {"l", read_polyline},     {"p", read_points},
                      {"o", read_object},       {"g", read_group},        {"fo", read_face},
                      {"mtllib", read_library}, {"usemtl", read_material}};
    const gp_span keyword = gp_lexer_word(&obj->lexer);
    for (size_t i = 0; i < GP_COUNT_OF(statements); i++)
        if (gp_span_is(keyword, statements[i].keyword))
            return statements[i].read(obj);
    return skip_statement(obj, keyword);
}

static glpick_status check_references(obj_reader *obj) {
    for (size_t i = 0; i < LIST_COUNT; i++) {
        const obj_list *list = &obj->lists[i];
        if (list->highest <= (int64_t)list->count)
            continue;
        /* Files whose vt or vn lines were all stripped are common, and their geometry is intact. */
        if (i == POSITION || list->count)
            return GP_CORRUPT(obj->job, list->highest_at, "there is no %s %lld: the file has %zu",
                              ENTRY_NAMES[i], (long long)list->highest, list->count);
        gp_job_warn(obj->job, list->highest_at, "a corner names a %s, but the file has none",
                    ENTRY_NAMES[i]);
    }
    if (!obj->lists[POSITION].count)
        return GP_CORRUPT(obj->job, obj->lexer.end, "the file ends without any vertex");
    return GLPICK_OK;
}

static glpick_status resolve_uvs(obj_reader *obj, const gp_uv_mapping *mappings) {
    static const gp_uv_mapping plain = {.scale = {1, 1}};
    gp_builder *mesh = obj->mesh;
    if (!obj->uvs.count || !obj->corner_uvs.count)
        return GLPICK_OK;
    mesh->corner_uvs = true;
    GP_TRY(gp_builder_uv(obj->job, mesh, mesh->corners.count - 1, 0, 0));
    for (size_t face = 0, corner = 0; face < mesh->face_count; face++) {
        const uint32_t material =
            face < mesh->face_materials.count ? mesh->face_materials.items[face] : GLPICK_NONE;
        const gp_uv_mapping *mapping = material == GLPICK_NONE ? &plain : &mappings[material];
        for (const size_t end = corner + gp_builder_face_size(mesh, face); corner < end; corner++) {
            if (corner >= obj->corner_uvs.count || obj->corner_uvs.items[corner] == GLPICK_NONE)
                continue;
            const float *uv = obj->uvs.items + 2 * (size_t)obj->corner_uvs.items[corner];
            for (size_t i = 0; i < 2; i++)
                mesh->uvs.items[2 * corner + i] =
                    gp_texture_coordinate(uv[i] * mapping->scale[i] + mapping->offset[i]);
        }
    }
    return GLPICK_OK;
}

static glpick_status read_appearance(obj_reader *obj) {
    gp_job *job = obj->job;
    glpick_model *model = obj->reader->model;
    gp_uv_mapping *mappings =
        gp_allocate(&job->allocator, model->materials.count, sizeof *mappings);
    if (!mappings)
        return GP_NO_MEMORY(job);
    GP_TRY(gp_read_mtl(job, model, &obj->libraries, &obj->materials, mappings));
    GP_TRY(resolve_uvs(obj, mappings));
    return gp_raw_colors_convert(job, &obj->colors, &obj->mesh->vertex_colors);
}

glpick_status gp_read_obj(gp_reader *reader) {
    gp_job *job = reader->job;
    obj_reader obj = {.reader = reader,
                      .job = job,
                      .mesh = &reader->mesh,
                      .lexer =
                          gp_lexer_open(job, job->source, GP_LEXER_COMMENTS | GP_LEXER_WRAPPING),
                      .object_number = GLPICK_NONE,
                      .tag = GLPICK_NONE,
                      .material = GLPICK_NONE};
    GP_TRY(gp_lexer_check(&obj.lexer));
    while (gp_lexer_next(&obj.lexer)) {
        gp_reader_progress(reader, obj.lexer.at);
        GP_TRY(read_statement(&obj));
    }
    GP_TRY(check_references(&obj));
    /* Normals that no face refers to are the vertices' own if there is one for each, as in a cloud.
     */
    gp_details *details = reader->details;
    if (details && !details->corner_normals.count &&
        details->normals.count != obj.lists[POSITION].count) {
        details->normals.count = 0;
        details->has_more = true;
    }
    return gp_reader_is_loading(reader) ? read_appearance(&obj) : GLPICK_OK;
}
