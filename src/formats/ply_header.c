#include "formats/ply.h"

#include "formats/foreign.h"

static glpick_status read_format(gp_lexer *lexer, gp_ply_header *header) {
    static const char *const names[] = {[GP_TEXT] = "ascii",
                                        [GP_LITTLE_ENDIAN] = "binary_little_endian",
                                        [GP_BIG_ENDIAN] = "binary_big_endian"};
    for (size_t i = 0; i < GP_COUNT_OF(names); i++)
        if (gp_lexer_accept(lexer, names[i])) {
            header->encoding = (gp_encoding)i;
            return GLPICK_OK;
        }
    return GP_EXPECTED(lexer, "ascii, binary_little_endian or binary_big_endian");
}

/* Both spellings of each gp_scalar. The first is the one that more programs read. */
static const char *const TYPE_NAMES[][2] = {
    {"char", "int8"},     {"uchar", "uint8"},   {"short", "int16"}, {"ushort", "uint16"},
    {"int", "int32"},     {"uint", "uint32"},   {"int64", "long"},  {"uint64", "ulong"},
    {"float", "float32"}, {"double", "float64"}};

const char *gp_ply_type_name(gp_scalar type) {
    return TYPE_NAMES[type][0];
}

static bool accept_type(gp_lexer *lexer, gp_scalar *type) {
    for (size_t i = 0; i < GP_COUNT_OF(TYPE_NAMES); i++)
        if (gp_lexer_accept(lexer, TYPE_NAMES[i][0]) || gp_lexer_accept(lexer, TYPE_NAMES[i][1])) {
            *type = (gp_scalar)i;
            return true;
        }
    return false;
}

static glpick_status read_type(gp_lexer *lexer, gp_scalar *type) {
    return accept_type(lexer, type) ? GLPICK_OK
                                    : GP_EXPECTED(lexer, "a property type such as float or uchar");
}

static glpick_status read_element(gp_lexer *lexer, gp_ply_header *header) {
    static const char *const names[] = {[GP_PLY_VERTICES] = "vertex",
                                        [GP_PLY_FACES] = "face",
                                        [GP_PLY_EDGES] = "edge",
                                        [GP_PLY_STRIPS] = "tristrips"};
    gp_ply_element element = {.name = gp_lexer_word(lexer),
                              .first_property = header->properties.count};
    for (size_t kind = GP_PLY_VERTICES; kind < GP_COUNT_OF(names); kind++)
        if (gp_span_is(element.name, names[kind]))
            element.kind = (gp_ply_kind)kind;
    int64_t count;
    if (!gp_lexer_more(lexer) || *lexer->at == '-' || !gp_lexer_integer(lexer, &count))
        return GP_EXPECTED(lexer, "an element's name and count");
    element.count = (uint64_t)count;
    return GP_JOB_PUSH(lexer->job, header->elements, element);
}

static gp_ply_role role_of(gp_ply_kind kind, gp_span name, bool is_list) {
    enum {
        VERTEX = 1 << GP_PLY_VERTICES,
        FACE = 1 << GP_PLY_FACES,
        EDGE = 1 << GP_PLY_EDGES,
        STRIP = 1 << GP_PLY_STRIPS
    };
    static const struct {
        gp_ply_role role;
        unsigned kinds;
        const char *names[4];
    } roles[] = {{GP_PLY_X, VERTEX, {"x"}},
                 {GP_PLY_Y, VERTEX, {"y"}},
                 {GP_PLY_Z, VERTEX, {"z"}},
                 {GP_PLY_RED, VERTEX | FACE, {"red", "r", "diffuse_red"}},
                 {GP_PLY_GREEN, VERTEX | FACE, {"green", "g", "diffuse_green"}},
                 {GP_PLY_BLUE, VERTEX | FACE, {"blue", "b", "diffuse_blue"}},
                 {GP_PLY_ALPHA, VERTEX | FACE, {"alpha", "a", "diffuse_alpha"}},
                 {GP_PLY_U, VERTEX, {"s", "u", "texture_u", "texture_s"}},
                 {GP_PLY_V, VERTEX, {"t", "v", "texture_v", "texture_t"}},
                 {GP_PLY_NX, VERTEX | FACE, {"nx"}},
                 {GP_PLY_NY, VERTEX | FACE, {"ny"}},
                 {GP_PLY_NZ, VERTEX | FACE, {"nz"}},
                 {GP_PLY_FROM, EDGE, {"vertex1", "v1", "source"}},
                 {GP_PLY_TO, EDGE, {"vertex2", "v2", "target"}},
                 {GP_PLY_TEXTURE, FACE, {"texnumber"}},
                 {GP_PLY_INDICES, FACE | EDGE | STRIP, {"vertex_indices", "vertex_index"}},
                 {GP_PLY_CORNER_UVS, FACE, {"texcoord"}}};
    for (size_t i = 0; i < GP_COUNT_OF(roles); i++)
        if (roles[i].kinds >> kind & 1 && is_list == (roles[i].role >= GP_PLY_INDICES))
            for (size_t j = 0; j < 4 && roles[i].names[j]; j++)
                if (gp_span_is(name, roles[i].names[j]))
                    return roles[i].role;
    return GP_PLY_UNKNOWN;
}

static glpick_status read_property(gp_lexer *lexer, gp_ply_header *header) {
    if (!header->elements.count)
        return GP_CORRUPT(lexer->job, lexer->at, "a property comes before any element");
    gp_ply_element *element = &header->elements.items[header->elements.count - 1];
    gp_ply_property property = {.is_list = gp_lexer_accept(lexer, "list")};
    if (property.is_list)
        GP_TRY(read_type(lexer, &property.count_type));
    GP_TRY(read_type(lexer, &property.type));
    const gp_span name = property.name = gp_lexer_rest(lexer);
    if (!name.size)
        return GP_EXPECTED(lexer, "a property's name");
    property.role = role_of(element->kind, name, property.is_list);
    if (gp_ply_has(element, property.role)) {
        if (property.role <= GP_PLY_Z || property.role == GP_PLY_INDICES)
            return GP_CORRUPT(lexer->job, name.start, "property %.*s is there twice",
                              GP_QUOTE(name));
        property.role = GP_PLY_UNKNOWN;
    }
    element->roles |= 1u << property.role;
    element->types[property.role] = property.type;
    element->property_count++;
    return GP_JOB_PUSH(lexer->job, header->properties, property);
}

static const char *missing_property(const gp_ply_element *element) {
    const bool has_list = gp_ply_has(element, GP_PLY_INDICES);
    switch (element->kind) {
    case GP_PLY_VERTICES:
        return gp_ply_has(element, GP_PLY_X) && gp_ply_has(element, GP_PLY_Y) ? NULL : "x and y";
    case GP_PLY_EDGES:
        return has_list || (gp_ply_has(element, GP_PLY_FROM) && gp_ply_has(element, GP_PLY_TO))
                   ? NULL
                   : "vertex1 and vertex2";
    case GP_PLY_OTHER:
        return NULL;
    default:
        return has_list ? NULL : "a vertex_indices list";
    }
}

static bool is_packed(const gp_ply_header *header, const gp_ply_element *element) {
    for (size_t i = 0; i < element->property_count; i++)
        if (gp_span_is(header->properties.items[element->first_property + i].name,
                       "packed_position"))
            return true;
    return false;
}

/* Refuses counts that the file has no room for, before anything is allocated for them. */
static glpick_status check_elements(gp_job *job, gp_ply_header *header, uint64_t room) {
    bool has_vertices = false;
    for (size_t i = 0; i < header->elements.count; i++) {
        const gp_ply_element *element = &header->elements.items[i];
        const char *at = element->name.start, *missing = missing_property(element);
        if (missing && element->kind == GP_PLY_VERTICES && is_packed(header, element))
            return GP_REFUSE(job,
                             "compressed Gaussian splat PLY files are not read: " GP_USE_PYTHON);
        if (element->count && missing)
            return GP_CORRUPT(job, at, "element %.*s needs %s", GP_QUOTE(element->name), missing);
        uint64_t least = 0;
        for (size_t j = 0; j < element->property_count; j++) {
            const gp_ply_property *p = &header->properties.items[element->first_property + j];
            least += header->encoding == GP_TEXT
                         ? 2
                         : gp_scalar_size(p->is_list ? p->count_type : p->type);
        }
        if (least && element->count > room / least)
            return GP_CORRUPT(job, at,
                              "the file, of %zu bytes, is too short for %llu of element %.*s: it "
                              "is cut, or the count is wrong",
                              job->source.size, (unsigned long long)element->count,
                              GP_QUOTE(element->name));
        room -= least * element->count;
        header->face_element_count +=
            element->count && (element->kind == GP_PLY_FACES || element->kind == GP_PLY_STRIPS);
        if (element->kind != GP_PLY_VERTICES)
            continue;
        if (has_vertices)
            return GP_CORRUPT(job, at, "there are two vertex elements");
        if (element->count > GLPICK_MAX_COUNT)
            return GP_TOO_LARGE(job, at, "more than %u vertices", GLPICK_MAX_COUNT);
        if (element->count && !gp_ply_has(element, GP_PLY_Z))
            gp_job_warn(job, at, "the vertices have no z property, so z is 0");
        has_vertices = true;
        header->vertex_count = (size_t)element->count;
    }
    return has_vertices ? GLPICK_OK
                        : GP_CORRUPT(job, job->source.start, "the header has no vertex element");
}

static glpick_status fail_keyword(gp_lexer *lexer, const char *line) {
    lexer->at = line;
    return GP_EXPECTED(lexer, "format, element, property, comment or end_header");
}

/* Exporters leave out the word "comment", or break a comment over two lines. But a line that goes
 * on as a property does is a misspelt one, and the data cannot be read without it. */
static glpick_status skip_stray_line(gp_lexer *lexer, gp_ply_header *header) {
    gp_lexer ahead = *lexer;
    gp_scalar type;
    gp_lexer_word(&ahead);
    if (gp_lexer_accept(&ahead, "list") || accept_type(&ahead, &type))
        return fail_keyword(lexer, lexer->at);
    if (!header->stray_line.size)
        header->stray_line = gp_lexer_rest(lexer);
    return GLPICK_OK;
}

glpick_status gp_ply_read_header(gp_lexer *lexer, gp_ply_header *header) {
    gp_job *job = lexer->job;
    if (!gp_lexer_next(lexer) || !gp_lexer_accept(lexer, "ply"))
        return GP_EXPECTED(lexer, "\"ply\"");
    gp_lexer_skip_line(lexer);
    const bool bare_returns = lexer->at[0] == '\r' && lexer->at[1] != '\n';
    bool has_format = false;
    for (;; gp_lexer_skip_line(lexer)) {
        if (!gp_lexer_next(lexer))
            return header->stray_line.size ? fail_keyword(lexer, header->stray_line.start)
                                           : GP_EXPECTED(lexer, "end_header");
        if (gp_lexer_accept(lexer, "end_header"))
            break;
        if (gp_lexer_accept(lexer, "format")) {
            GP_TRY(read_format(lexer, header));
            has_format = true;
        } else if (gp_lexer_accept(lexer, "element")) {
            GP_TRY(read_element(lexer, header));
        } else if (gp_lexer_accept(lexer, "property")) {
            GP_TRY(read_property(lexer, header));
        } else if (!gp_lexer_accept(lexer, "comment") && !gp_lexer_accept(lexer, "obj_info")) {
            GP_TRY(skip_stray_line(lexer, header));
        } else if (gp_lexer_accept(lexer, "texturefile")) {
            GP_TRY(GP_JOB_PUSH(job, header->textures, gp_lexer_rest(lexer)));
        }
    }
    if (!has_format)
        return GP_CORRUPT(job, lexer->at, "the header has no format line");
    if (gp_lexer_more(lexer))
        return GP_EXPECTED(lexer, "a new line after end_header");
    /* Binary data may start with any byte, so exactly one line end is taken. */
    gp_lexer_skip_line(lexer);
    if (lexer->at < lexer->end)
        lexer->at += lexer->at[0] == '\r' && lexer->at[1] == '\n' && !bare_returns ? 2 : 1;
    if (header->encoding != GP_TEXT)
        lexer->end = job->source.start + job->source.size;
    return check_elements(job, header,
                          (uint64_t)(lexer->end - lexer->at) + (header->encoding == GP_TEXT));
}
