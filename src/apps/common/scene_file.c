/* Scene files: the top level, and what mesh files and draws have in common. */
#include "base/platform/files.h"
#include "common/loader.h"

#include <string.h>

enum { SCENE_FILE_VERSION = 1 };

#define STYLE_KEYS                                                                                 \
    "name", "color", "cull", "point_size", "line_width", "surface_tolerance", "points_occlude",    \
        "points_on_surfaces", "solid_points", "hidden", "pickable", "overlay"
#define COMMON_KEYS STYLE_KEYS, "transform", "instances", "hidden_faces"

static const char *const scene_keys[] = {"version", "objects", "clip_planes", NULL};
static const char *const file_keys[] = {COMMON_KEYS, "file", "parts", NULL};
static const char *const draw_keys[] = {COMMON_KEYS, MESH_KEYS, "groups", NULL};

/* A placement, and the memory that it points to. */
typedef struct placement {
    glpick_placement_desc desc;
    glpick_style style;
    double transform[16];
} placement;

static bool read_placement(loader *load, const json_t *entry, placement *where,
                           glpick_error *error) {
    *where = (placement){.desc = {GLPICK_SIZED(glpick_placement_desc), .style = &where->style},
                         .style = {GLPICK_SIZED(glpick_style)}};
    const json_t *transform = json_object_get(entry, "transform");
    if (transform && !json_read_matrix(transform, true, where->transform, error))
        return FAIL_AT(error, "transform");
    where->desc.transform = transform ? where->transform : NULL;
    const json_t *instances = json_object_get(entry, "instances");
    if (instances && !json_read_matrices(instances, &load->scratch, &where->desc.instances,
                                         &where->desc.instance_count, error))
        return FAIL_AT(error, "instances");
    return entry_read_style(entry, &where->style, error);
}

static bool add_mesh_file(loader *load, const char *scene_path, const json_t *entry,
                          const placement *where, glpick_error *error) {
    const char *name;
    if (!json_read_string(json_object_get(entry, "file"), &name, error))
        return FAIL_AT(error, "file");
    char path[GP_PATH_SIZE];
    if (!gp_path_beside(scene_path, name, path))
        return FAIL(error, GLPICK_ERROR_IO, "%.400s: cannot read the file: %s", name,
                    gp_file_reason(errno));
    document *doc = load->doc;
    const size_t first = doc->object_count;
    const bool added = loader_add_model(load, path, &where->desc, error);
    /* The entry's cull, even "none", overrides the culling of single-sided materials. */
    if (added && json_object_get(entry, "cull"))
        for (size_t i = first; i < doc->object_count; i++)
            if (glpick_object_set_style(doc->scene, doc->objects[i].handle, &where->style) < 0)
                return FAIL_ARGUMENT(error, "%s", glpick_scene_error(doc->scene));
    return added;
}

static bool hide_faces(loader *load, const json_t *entry, glpick_object object,
                       glpick_error *error) {
    const json_t *value = json_object_get(entry, "hidden_faces");
    glpick_scene *scene = load->doc->scene;
    const uint32_t *faces;
    size_t count;
    return !value ||
           (json_read_indices(value, &load->scratch, &faces, &count, error) &&
            scene_succeeded(scene, glpick_object_hide_faces(scene, object, faces, count, true),
                            error)) ||
           FAIL_AT(error, "hidden_faces");
}

static bool change_part(loader *load, json_t *keys, uint32_t number, glpick_error *error) {
    static const char *const known[] = {STYLE_KEYS, "hidden_faces", "matrices", NULL};
    glpick_scene *scene = load->doc->scene;
    const glpick_object handle = load->doc->objects[number].handle;
    const json_t *value = json_object_get(keys, "matrices");
    const double *matrices;
    size_t count;
    if (!json_check_keys(keys, known, error) ||
        !document_set_style(load->doc, number, keys, error) ||
        !hide_faces(load, keys, handle, error))
        return false;
    return !value ||
           (json_read_matrices(value, &load->scratch, &matrices, &count, error) &&
            scene_succeeded(scene, glpick_object_set_transform(scene, handle, NULL), error) &&
            scene_succeeded(scene, glpick_object_set_instances(scene, handle, matrices, count),
                            error)) ||
           FAIL_AT(error, "matrices");
}

/* The file's objects are those from `first` on. */
static bool change_parts(loader *load, const json_t *parts, size_t first, glpick_error *error) {
    const size_t count = load->doc->object_count - first;
    if (!json_check_array(parts, error))
        return FAIL_AT(error, "parts");
    if (json_array_size(parts) > count)
        return FAIL_ARGUMENT(error, "parts: the file has only %zu", count);
    for (size_t i = 0; i < json_array_size(parts); i++)
        if (!change_part(load, json_array_get(parts, i), (uint32_t)(first + i), error))
            return FAIL_AT(error, "parts[%zu]", i);
    return true;
}

bool scene_file_add_entry(loader *load, const char *path, json_t *entry,
                          const glpick_mesh_desc *mesh, glpick_error *error) {
    document *doc = load->doc;
    const bool is_file = json_object_get(entry, "file") != NULL;
    if (!json_check_keys(entry, is_file ? file_keys : draw_keys, error))
        return is_file && *path ? FAIL_AT(error, "beside \"file\"") : false;
    const size_t first = doc->object_count;
    placement where;
    bool added = read_placement(load, entry, &where, error) &&
                 (is_file ? add_mesh_file(load, path, entry, &where, error)
                          : scene_file_add_draw(load, entry, mesh, &where.desc, error));
    for (size_t i = first; added && i < doc->object_count; i++)
        added = entry_read_name_and_color(doc, entry, &doc->objects[i], error) &&
                hide_faces(load, entry, doc->objects[i].handle, error);
    const json_t *parts = json_object_get(entry, "parts");
    added = added && (!parts || change_parts(load, parts, first, error));
    gp_pool_free_all(&load->scratch_pool);
    return added;
}

static bool add_clip_planes(loader *load, const json_t *value, glpick_error *error) {
    document *doc = load->doc;
    const double *planes;
    size_t count;
    if (!json_read_rows(value, 4, &load->scratch, &planes, &count, error))
        return false;
    const size_t total = doc->clip_plane_count + count;
    if (total > GLPICK_MAX_CLIP_PLANES)
        return FAIL(error, GLPICK_ERROR_LIMIT, "%zu planes in all; the most is %d", total,
                    GLPICK_MAX_CLIP_PLANES);
    memcpy(doc->clip_planes + 4 * doc->clip_plane_count, planes, 4 * count * sizeof *planes);
    return document_set_clip_planes(doc, doc->clip_planes, total, error);
}

bool scene_file_add(loader *load, const char *path, json_t *root, glpick_error *error) {
    if (!json_check_version(root, SCENE_FILE_VERSION, error) ||
        !json_check_keys(root, scene_keys, error))
        return false;
    const json_t *planes = json_object_get(root, "clip_planes");
    if (planes && !add_clip_planes(load, planes, error))
        return FAIL_AT(error, "clip_planes");
    const json_t *entries = json_object_get(root, "objects");
    if (!json_check_array(entries, error))
        return FAIL_AT(error, "objects");
    const size_t count = json_array_size(entries);
    for (size_t i = 0; i < count; i++) {
        progress_show(&load->line, path, (double)i / (double)count);
        if (!scene_file_add_entry(load, path, json_array_get(entries, i), NULL, error))
            return FAIL_AT(error, "objects[%zu]", i);
    }
    return true;
}
