#include "formats/ply_columns.h"

/* Properties that mean something only together. Each set is either copied or computed. */
typedef enum property_set { POSITION, NORMAL, COLOR, UV, CORNERS, OTHER } property_set;

static const struct {
    gp_ply_role first;
    unsigned needed, count; /* alpha may be missing */
    const char *names[4];
} SETS[OTHER] = {[POSITION] = {GP_PLY_X, 3, 3, {"x", "y", "z"}},
                 [NORMAL] = {GP_PLY_NX, 3, 3, {"nx", "ny", "nz"}},
                 [COLOR] = {GP_PLY_RED, 3, 4, {"red", "green", "blue", "alpha"}},
                 [UV] = {GP_PLY_U, 2, 2, {"s", "t"}},
                 [CORNERS] = {GP_PLY_INDICES, 0, 2, {"vertex_indices", "texcoord"}}};

typedef struct chooser {
    const gp_flat *flat;
    gp_job *job;
    size_t element;
    gp_columns *out;
    bool turns;                /* some instance's transform changes normals */
    bool is_copied[OTHER + 1]; /* by set */
} chooser;

static gp_span span_of(const char *text) {
    return (gp_span){text, strlen(text)};
}

static bool same_name(gp_span a, gp_span b) {
    return a.size == b.size && memcmp(a.start, b.start, a.size) == 0;
}

static unsigned roles_of(const gp_ply_rows *rows) {
    unsigned roles = 0;
    for (size_t i = 0; i < rows->property_count; i++)
        roles |= 1u << rows->properties[i].role;
    return roles;
}

static bool has_set(unsigned roles, property_set set) {
    const unsigned mask = (1u << SETS[set].needed) - 1;
    return (roles >> SETS[set].first & mask) == mask;
}

/* A `t` without an `s` is no texture coordinate, but x and y are a position without z too. */
static property_set set_of(unsigned roles, gp_ply_role role) {
    for (property_set set = POSITION; set < OTHER; set++)
        if (role >= SETS[set].first && role < SETS[set].first + SETS[set].count)
            return set == POSITION || has_set(roles, set) ? set : OTHER;
    return OTHER;
}

static bool same_layout(const gp_ply_rows *a, const gp_ply_rows *b) {
    bool same = a->property_count == b->property_count;
    for (size_t i = 0; same && i < a->property_count; i++) {
        const gp_ply_property *p = &a->properties[i], *q = &b->properties[i];
        same = same_name(p->name, q->name) && p->type == q->type && p->is_list == q->is_list;
    }
    return same;
}

/* Lists the distinct files that give rows. An instance that gives none has no use for its file. */
static glpick_status find_files(chooser *choose) {
    static const gp_ply_rows no_rows = {0};
    gp_columns *out = choose->out;
    gp_keys seen = {0};
    for (size_t i = 0, start = 0; i < choose->flat->instances.count; i++) {
        const gp_flat_instance *instance = &choose->flat->instances.items[i];
        const size_t end =
            choose->element == GP_OF_FACES ? instance->face_end : instance->vertex_end;
        const gp_column_file file = {
            .rows = instance->details ? &instance->details->rows[choose->element] : &no_rows};
        const uintptr_t key = (uintptr_t)file.rows;
        uint32_t place = 0;
        if (end > start) {
            GP_TRY(gp_keys_add(choose->job, &seen, &key, sizeof key, &place));
            if (place == out->files.count)
                GP_TRY(GP_JOB_PUSH(choose->job, out->files, file));
            choose->turns |= file.rows->property_count && gp_flat_turns_normals(instance);
        }
        GP_TRY(GP_JOB_PUSH(choose->job, out->instance_files, place));
        start = end;
    }
    return GLPICK_OK;
}

/* A set is copied if all files lay their rows out alike and its values still hold. */
static void choose_copied_sets(chooser *choose) {
    const gp_columns *out = choose->out;
    bool alike = out->files.count;
    for (size_t i = 1; alike && i < out->files.count; i++)
        alike = same_layout(out->files.items[0].rows, out->files.items[i].rows);
    const unsigned roles = alike ? roles_of(out->files.items[0].rows) : 0;
    choose->is_copied[POSITION] = has_set(roles, POSITION) && !choose->flat->has_moved;
    choose->is_copied[NORMAL] =
        (choose->element == GP_OF_FACES || has_set(roles, NORMAL)) && !choose->turns;
    choose->is_copied[COLOR] = has_set(roles, COLOR);
    choose->is_copied[UV] = has_set(roles, UV);
    choose->is_copied[OTHER] = true;
}

/* The first of `count` columns that a file can share for this property, or else `count`. */
static size_t find_shared(const gp_columns *out, const gp_column_file *file, size_t count,
                          const gp_ply_property *property) {
    size_t i = 0;
    for (; i < count; i++) {
        const gp_column *column = &out->list.items[i];
        if (column->source == GP_COLUMN_FILE && file->properties.items[i] == GLPICK_NONE &&
            column->property.is_list == property->is_list &&
            same_name(column->property.name, property->name))
            break;
    }
    return i;
}

static glpick_status add_file_columns(chooser *choose, gp_column_file *file, bool is_first) {
    gp_columns *out = choose->out;
    const size_t known = out->list.count;
    const unsigned roles = roles_of(file->rows);
    size_t unused = 0;
    for (size_t i = 0; i < known; i++) {
        unused += out->list.items[i].source == GP_COLUMN_FILE;
        GP_TRY(GP_JOB_PUSH(choose->job, file->properties, GLPICK_NONE));
    }
    for (uint32_t i = 0; i < file->rows->property_count; i++) {
        const gp_ply_property *property = &file->rows->properties[i];
        const property_set set = set_of(roles, property->role);
        if (!choose->is_copied[set]) {
            out->has_lost_normals |= set == NORMAL && choose->element == GP_OF_FACES;
            continue;
        }
        const size_t place = find_shared(out, file, known, property);
        if (place == known) {
            const gp_column column = {.property = *property, .source = GP_COLUMN_FILE};
            GP_TRY(GP_JOB_PUSH(choose->job, out->list, column));
            GP_TRY(GP_JOB_PUSH(choose->job, file->properties, i));
            out->has_gaps |= !is_first;
            continue;
        }
        gp_ply_property *shared = &out->list.items[place].property;
        if (shared->type != property->type)
            shared->type = GP_FLOAT64;
        if (shared->count_type != property->count_type)
            shared->count_type = GP_UINT32;
        file->properties.items[place] = i;
        unused--;
    }
    out->has_gaps |= unused > 0;
    return GLPICK_OK;
}

static glpick_status add_computed(chooser *choose, property_set set, unsigned member,
                                  gp_scalar type, gp_scalar count_type) {
    const gp_column column = {.property = {.name = span_of(SETS[set].names[member]),
                                           .role = (gp_ply_role)(SETS[set].first + member),
                                           .type = type,
                                           .count_type = count_type,
                                           .is_list = set == CORNERS}};
    return GP_JOB_PUSH(choose->job, choose->out->list, column);
}

static glpick_status add_set(chooser *choose, property_set set, bool is_present, gp_scalar type) {
    for (unsigned i = 0; is_present && !choose->is_copied[set] && i < SETS[set].count; i++)
        GP_TRY(add_computed(choose, set, i, type, type));
    return GLPICK_OK;
}

/* What is a double in one of the files stays one. */
static gp_scalar real_type(const gp_columns *out, gp_ply_role role) {
    for (size_t i = 0; i < out->files.count; i++) {
        const gp_ply_rows *rows = out->files.items[i].rows;
        for (size_t k = 0; k < rows->property_count; k++)
            if (rows->properties[k].role == role && rows->properties[k].type == GP_FLOAT64)
                return GP_FLOAT64;
    }
    return GP_FLOAT32;
}

static glpick_status add_positions(chooser *choose) {
    const gp_builder *mesh = &choose->flat->mesh;
    gp_scalar type = real_type(choose->out, GP_PLY_X);
    for (size_t i = 0; i < mesh->doubles.count; i++)
        if ((float)mesh->doubles.items[i] != mesh->doubles.items[i])
            type = GP_FLOAT64;
    return add_set(choose, POSITION, true, type);
}

static glpick_status add_corners(chooser *choose) {
    const gp_builder *mesh = &choose->flat->mesh;
    const bool has_uvs = mesh->uvs.count && !choose->flat->vertex_uvs.count;
    gp_scalar count_type = GP_UINT8;
    for (size_t face = 0; face < mesh->face_sizes.count; face++)
        if (mesh->face_sizes.items[face] > (has_uvs ? UINT8_MAX / 2 : UINT8_MAX))
            count_type = GP_UINT32;
    GP_TRY(add_computed(choose, CORNERS, 0, GP_INT32, count_type));
    return has_uvs ? add_computed(choose, CORNERS, 1, GP_FLOAT32, count_type) : GLPICK_OK;
}

static glpick_status add_map(chooser *choose) {
    const char *const names[] = {"original_object", "original_instance",
                                 choose->element == GP_OF_FACES ? "original_face"
                                                                : "original_vertex"};
    for (unsigned i = 0; i < GP_COUNT_OF(names); i++) {
        const gp_column column = {
            .property = {.name = span_of(names[i]), .role = GP_PLY_UNKNOWN, .type = GP_INT32},
            .source = (gp_column_source)(GP_COLUMN_OBJECT + i)};
        GP_TRY(GP_JOB_PUSH(choose->job, choose->out->list, column));
    }
    return GLPICK_OK;
}

/* Names that were renamed before are renamed again, so that the maps of any number of exports in a
 * row stay apart. */
static void rename_clashes(gp_columns *out) {
    const gp_span prefix = span_of(GP_PLY_EARLIER);
    for (size_t i = 0; i < out->list.count; i++) {
        if (out->list.items[i].source == GP_COLUMN_FILE)
            continue;
        for (size_t k = 0; k < out->list.count; k++) {
            gp_column *column = &out->list.items[k];
            gp_span name = column->property.name;
            while (name.size > prefix.size && same_name((gp_span){name.start, prefix.size}, prefix))
                name = (gp_span){name.start + prefix.size, name.size - prefix.size};
            column->is_renamed |= column->source == GP_COLUMN_FILE &&
                                  same_name(name, out->list.items[i].property.name);
        }
    }
}

glpick_status gp_columns_choose(const gp_flat *flat, size_t element, gp_columns *columns) {
    chooser choose = {.flat = flat, .job = flat->job, .element = element, .out = columns};
    const bool of_vertices = element == GP_OF_VERTICES;
    const gp_colors *colors = of_vertices ? &flat->mesh.vertex_colors : &flat->mesh.face_colors;
    GP_TRY(find_files(&choose));
    choose_copied_sets(&choose);
    GP_TRY(of_vertices ? add_positions(&choose) : add_corners(&choose));
    for (size_t i = 0; i < columns->files.count; i++)
        GP_TRY(add_file_columns(&choose, &columns->files.items[i], i == 0));
    GP_TRY(add_set(&choose, NORMAL, of_vertices && flat->normals.count,
                   real_type(columns, GP_PLY_NX)));
    GP_TRY(add_set(&choose, COLOR, colors->count, GP_UINT8));
    GP_TRY(add_set(&choose, UV, of_vertices && flat->vertex_uvs.count, GP_FLOAT32));
    if (flat->is_export)
        GP_TRY(add_map(&choose));
    rename_clashes(columns);
    return GLPICK_OK;
}
