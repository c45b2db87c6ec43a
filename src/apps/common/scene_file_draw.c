/* Scene files: the entries that hold their own geometry. */
#include "common/loader.h"

#include <string.h>

static const named_value mode_names[] = {
    {"points", GLPICK_POINTS},
    {"lines", GLPICK_LINES},
    {"line_strip", GLPICK_LINE_STRIP},
    {"line_loop", GLPICK_LINE_LOOP},
    {"triangles", GLPICK_TRIANGLES},
    {"triangle_strip", GLPICK_TRIANGLE_STRIP},
    {"triangle_fan", GLPICK_TRIANGLE_FAN},
    {"quads", GLPICK_QUADS},
    {"quad_strip", GLPICK_QUAD_STRIP},
    {"polygon", GLPICK_POLYGON},
    {"lines_adjacency", GLPICK_LINES_ADJACENCY},
    {"line_strip_adjacency", GLPICK_LINE_STRIP_ADJACENCY},
    {"triangles_adjacency", GLPICK_TRIANGLES_ADJACENCY},
    {"triangle_strip_adjacency", GLPICK_TRIANGLE_STRIP_ADJACENCY},
    {NULL, 0}};

/* Leaves `result` alone if the key is absent. */
static bool read_optional(const json_t *entry, const char *key, int64_t min, int64_t max,
                          int64_t *result, glpick_error *error) {
    const json_t *value = json_object_get(entry, key);
    return !value || json_read_integer(value, min, max, result, error) || FAIL_AT(error, "%s", key);
}

static bool read_range(const json_t *entry, glpick_mesh_desc *desc, glpick_error *error) {
    const int64_t total = (int64_t)(desc->indices ? desc->index_count : desc->vertex_count);
    int64_t first = 0, base_vertex = 0, restart = -1;
    if (!read_optional(entry, "first", 0, total, &first, error))
        return false;
    int64_t count = total - first;
    if (!read_optional(entry, "count", 0, total - first, &count, error) ||
        !read_optional(entry, "base_vertex", INT32_MIN, INT32_MAX, &base_vertex, error) ||
        !read_optional(entry, "restart", 0, UINT32_MAX, &restart, error))
        return false;
    /* To the library a count of 0 means all the rest, so an empty draw starts at the end. */
    desc->first = (size_t)(count ? first : total);
    desc->count = (size_t)count;
    desc->base_vertex = (int32_t)base_vertex;
    if (restart >= 0) {
        desc->flags |= GLPICK_MESH_RESTART;
        desc->restart_index = (uint32_t)restart;
    }
    return true;
}

static bool read_gl_draw(const gp_allocator *scratch, const json_t *entry, glpick_mesh_desc *desc,
                         glpick_error *error) {
    uint32_t mode;
    if (!json_read_choice(json_object_get(entry, "mode"), mode_names, &mode, error))
        return FAIL_AT(error, "mode");
    desc->mode = (glpick_draw_mode)mode;
    const json_t *indices = json_object_get(entry, "indices");
    const uint32_t *numbers = NULL;
    if (indices && !json_read_indices(indices, scratch, &numbers, &desc->index_count, error))
        return FAIL_AT(error, "indices");
    desc->indices = numbers;
    return read_range(entry, desc, error);
}

/* An array of arrays of vertex numbers, end to end. */
static bool read_index_lists(const gp_allocator *scratch, const json_t *lists, size_t least,
                             size_t most, const uint32_t **result, size_t *count,
                             glpick_error *error) {
    if (!json_check_array(lists, error))
        return false;
    size_t total = 0;
    for (size_t i = 0; i < json_array_size(lists); i++) {
        const size_t size = json_array_size(json_array_get(lists, i));
        if (size < least || size > most)
            return FAIL_ARGUMENT(error, "item %zu: expected an array of %zu%s vertex numbers", i,
                                 least, most > least ? " or more" : "");
        total += size;
    }
    uint32_t *next = gp_allocate(scratch, total, sizeof *next);
    *result = next;
    if (!next)
        return FAIL_MEMORY(error);
    for (size_t i = 0; i < json_array_size(lists); i++) {
        const json_t *list = json_array_get(lists, i);
        for (size_t k = 0; k < json_array_size(list); k++)
            if (!json_read_index(json_array_get(list, k), next++, error))
                return FAIL_AT(error, "item %zu", i);
    }
    *count = total;
    return true;
}

static bool read_face_list(const gp_allocator *scratch, const json_t *entry, glpick_mesh_desc *desc,
                           glpick_error *error) {
    static const char *const replaced[] = {"mode",  "indices",     "first",
                                           "count", "base_vertex", "restart"};
    for (size_t i = 0; i < GP_COUNT_OF(replaced); i++)
        if (json_object_get(entry, replaced[i]))
            return FAIL_ARGUMENT(error, "%s: cannot be given together with faces", replaced[i]);
    const json_t *faces = json_object_get(entry, "faces");
    const uint32_t *corners;
    if (!read_index_lists(scratch, faces, 3, UINT32_MAX, &corners, &desc->index_count, error))
        return FAIL_AT(error, "faces");
    const size_t count = json_array_size(faces);
    uint32_t *sizes = gp_allocate(scratch, count, sizeof *sizes);
    if (!sizes)
        return FAIL_MEMORY(error);
    for (size_t i = 0; i < count; i++)
        sizes[i] = (uint32_t)json_array_size(json_array_get(faces, i));
    desc->mode = GLPICK_FACE_LIST;
    desc->indices = corners;
    desc->face_sizes = sizes;
    desc->face_count = count;
    return true;
}

static bool read_loose_primitives(const gp_allocator *scratch, const json_t *entry,
                                  glpick_mesh_desc *desc, glpick_error *error) {
    const json_t *lines = json_object_get(entry, "lines");
    size_t ends = 0;
    if (lines && !read_index_lists(scratch, lines, 2, 2, &desc->lines, &ends, error))
        return FAIL_AT(error, "lines");
    desc->line_count = ends / 2;
    const json_t *points = json_object_get(entry, "points");
    if (points && !json_read_indices(points, scratch, &desc->points, &desc->point_count, error))
        return FAIL_AT(error, "points");
    return true;
}

/* Only the library knows how many primitives a draw makes, so it is added to a temporary scene. */
static bool count_primitives(const glpick_mesh_desc *desc, glpick_object_info *info,
                             glpick_error *error) {
    glpick_scene *scene = glpick_scene_create(NULL);
    if (!scene)
        return FAIL_MEMORY(error);
    glpick_object handle;
    const bool added = scene_succeeded(scene, glpick_scene_add(scene, desc, &handle), error);
    if (added)
        (void)glpick_object_get_info(scene, handle, info);
    glpick_scene_destroy(scene);
    return added;
}

/* The tags are for the primitives of the highest dimension that the mesh has. */
static bool read_tags(const gp_allocator *scratch, const json_t *tags, glpick_mesh_desc *desc,
                      glpick_error *error) {
    size_t count;
    const uint32_t *numbers;
    if (!json_read_indices(tags, scratch, &numbers, &count, error))
        return FAIL_AT(error, "tags");
    glpick_object_info info = {GLPICK_SIZED(glpick_object_info)};
    if (!count_primitives(desc, &info, error))
        return false;
    int dimension = GLPICK_DIMENSION_FACE;
    while (dimension > 0 && info.primitive_counts[dimension] == 0)
        dimension--;
    if (count != info.primitive_counts[dimension])
        return FAIL_ARGUMENT(error, "tags: expected %u, one for each primitive, not %zu",
                             info.primitive_counts[dimension], count);
    const uint32_t **fields[] = {&desc->point_tags, &desc->line_tags, &desc->face_tags};
    *fields[dimension] = numbers;
    return true;
}

static bool read_group_names(loader *load, const json_t *names, document_object *object,
                             glpick_error *error) {
    if (!json_check_array(names, error))
        return false;
    object->group_names =
        gp_allocate(&load->doc->allocator, json_array_size(names), sizeof *object->group_names);
    if (!object->group_names)
        return FAIL_MEMORY(error);
    for (size_t i = 0; i < json_array_size(names); i++) {
        const char *name;
        if (!json_read_string(json_array_get(names, i), &name, error))
            return FAIL_AT(error, "item %zu", i);
        object->group_names[object->group_count++] = loader_keep_string(load, name, error);
        if (!object->group_names[i])
            return false;
    }
    return true;
}

static bool read_precision(const json_t *entry, glpick_mesh_desc *desc, glpick_error *error) {
    const json_t *step = json_object_get(entry, "position_step");
    int64_t digits = 0;
    if (step && !json_read_number(step, &desc->position_step, error))
        return FAIL_AT(error, "position_step");
    if (!read_optional(entry, "position_digits", 0, UINT32_MAX, &digits, error))
        return false;
    desc->position_digits = (uint32_t)digits;
    return true;
}

/* The arrays of `desc` come from `scratch`. */
static bool read_mesh(const gp_allocator *scratch, const json_t *entry, glpick_mesh_desc *desc,
                      glpick_error *error) {
    const double *positions;
    if (!json_read_rows(json_object_get(entry, "positions"), 3, scratch, &positions,
                        &desc->vertex_count, error))
        return FAIL_AT(error, "positions");
    desc->positions = positions;
    desc->position_type = GLPICK_DOUBLE;
    const bool is_face_list = json_object_get(entry, "faces") != NULL;
    const json_t *tags = json_object_get(entry, "tags");
    return (is_face_list ? read_face_list : read_gl_draw)(scratch, entry, desc, error) &&
           read_loose_primitives(scratch, entry, desc, error) &&
           read_precision(entry, desc, error) && (!tags || read_tags(scratch, tags, desc, error));
}

static const char *mode_name(const glpick_mesh_desc *desc) {
    return desc->mode == GLPICK_FACE_LIST ? "faces" : named_value_name(mode_names, desc->mode);
}

bool mesh_from_json(json_t *mesh, const gp_allocator *scratch, glpick_mesh_desc *desc,
                    glpick_error *error) {
    static const char *const keys[] = {MESH_KEYS, NULL};
    return json_check_keys(mesh, keys, error) && read_mesh(scratch, mesh, desc, error);
}

static bool is_in_use(const document_source *source) {
    for (uint32_t i = 0; i < glpick_model_part_count(source->model); i++)
        if (source->objects[i].generation)
            return true;
    return source->is_extended;
}

static void release_if_unused(const document *doc, glpick_model *model) {
    for (const document_source *source = doc->sources; source; source = source->next)
        if (source->model == model && is_in_use(source))
            return;
    for (document_source *source = doc->sources; source; source = source->next)
        source->model = source->model == model ? NULL : source->model;
    glpick_model_destroy(model);
}

bool document_set_mesh(document *doc, uint32_t object, const glpick_mesh_desc *mesh,
                       glpick_error *error) {
    document_object *entry = &doc->objects[object];
    const bool append = mesh->flags & GLPICK_MESH_APPEND;
    if (!scene_succeeded(doc->scene, glpick_object_set_mesh(doc->scene, entry->handle, mesh),
                         error))
        return false;
    gp_free(&doc->allocator, entry->own_colors);
    entry->own_colors = NULL;
    /* The file's colours and UVs are for the old vertices and faces. */
    document_source *source = entry->source;
    if (source) {
        source->objects[object - source->objects[0].index].generation = 0;
        source->is_extended |= append;
        release_if_unused(doc, source->model);
    }
    entry->source = NULL;
    entry->part = (glpick_part_info){.tag_count = append ? entry->part.tag_count : 0,
                                     .tag_names = append ? entry->part.tag_names : NULL};
    entry->draw_mode = mode_name(mesh);
    return true;
}

bool scene_file_add_draw(loader *load, const json_t *entry, const glpick_mesh_desc *mesh,
                         const glpick_placement_desc *placement, glpick_error *error) {
    glpick_mesh_desc desc = mesh ? *mesh : (glpick_mesh_desc){GLPICK_SIZED(glpick_mesh_desc)};
    desc.transform = placement->transform;
    desc.style = placement->style;
    if (placement->instances) {
        desc.instances = placement->instances;
        desc.instance_count = placement->instance_count;
    }
    glpick_scene *scene = load->doc->scene;
    glpick_object handle;
    if (!(mesh || read_mesh(&load->scratch, entry, &desc, error)) ||
        !scene_succeeded(scene, glpick_scene_add(scene, &desc, &handle), error))
        return false;

    const char *mode = mode_name(&desc);
    document_object *object = loader_add_object(load, handle, mode, error);
    if (!object)
        return false;
    object->draw_mode = mode;
    const json_t *groups = json_object_get(entry, "groups");
    return !groups || read_group_names(load, groups, object, error) || FAIL_AT(error, "groups");
}
