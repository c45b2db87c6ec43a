/* Scene files: the top level, and what mesh files and draws have in common. */
#include "base/platform/files.h"
#include "common/loader.h"

#include <string.h>

enum { SCENE_FILE_VERSION = 1 };

#define COMMON_KEYS                                                                                \
    "name", "color", "transform", "instances", "cull", "point_size", "line_width",                 \
        "surface_tolerance", "points_occlude", "points_on_surfaces", "solid_points", "hidden",     \
        "pickable", "overlay"

static const char *const scene_keys[] = {"version", "objects", "clip_planes", NULL};
static const char *const file_keys[] = {COMMON_KEYS, "file", NULL};
static const char *const draw_keys[] = {COMMON_KEYS, MESH_KEYS, "groups", NULL};

static const named_value cull_names[] = {{"none", GLPICK_CULL_NONE},
                                         {"back", GLPICK_CULL_BACK},
                                         {"front", GLPICK_CULL_FRONT},
                                         {NULL, 0}};

/* A placement, and the memory that it points to. */
typedef struct placement {
    glpick_placement_desc desc;
    glpick_style style;
    double transform[16];
} placement;

static bool read_flags(const json_t *entry, glpick_style *style, glpick_error *error) {
    static const struct {
        const char *key;
        bool sets_when;
        uint32_t flag;
    } flags[] = {{"hidden", true, GLPICK_HIDDEN},
                 {"pickable", false, GLPICK_UNPICKABLE},
                 {"overlay", true, GLPICK_OVERLAY},
                 {"solid_points", true, GLPICK_SOLID_POINTS},
                 {"points_occlude", true, GLPICK_POINTS_OCCLUDE},
                 {"points_on_surfaces", true, GLPICK_POINTS_ON_SURFACES}};
    for (size_t i = 0; i < GP_COUNT_OF(flags); i++) {
        const json_t *value = json_object_get(entry, flags[i].key);
        bool on = !flags[i].sets_when;
        if (value && !json_read_bool(value, &on, error))
            return FAIL_AT(error, "%s", flags[i].key);
        style->flags |= on == flags[i].sets_when ? flags[i].flag : 0;
    }
    return true;
}

static bool read_style(const json_t *entry, glpick_style *style, glpick_error *error) {
    const struct {
        const char *key;
        double *field;
        bool may_be_zero;
    } lengths[] = {{"point_size", &style->point_size_px, false},
                   {"line_width", &style->line_width_px, false},
                   {"surface_tolerance", &style->surface_tolerance, true}};
    for (size_t i = 0; i < GP_COUNT_OF(lengths); i++) {
        const json_t *value = json_object_get(entry, lengths[i].key);
        if (!value)
            continue;
        if (!json_read_number(value, lengths[i].field, error))
            return FAIL_AT(error, "%s", lengths[i].key);
        if (lengths[i].may_be_zero ? *lengths[i].field < 0 : *lengths[i].field <= 0)
            return FAIL_ARGUMENT(error, "%s: must be %s", lengths[i].key,
                                 lengths[i].may_be_zero ? "0 or more" : "above 0");
    }
    const json_t *cull = json_object_get(entry, "cull");
    uint32_t side = GLPICK_CULL_NONE;
    if (cull && !json_read_choice(cull, cull_names, &side, error))
        return FAIL_AT(error, "cull");
    style->cull = (glpick_cull)side;
    return read_flags(entry, style, error);
}

static bool read_placement(loader *load, const json_t *entry, placement *where,
                           glpick_error *error) {
    *where = (placement){.desc = {GLPICK_SIZED(glpick_placement_desc), .style = &where->style},
                         .style = {GLPICK_SIZED(glpick_style)}};
    const json_t *transform = json_object_get(entry, "transform");
    if (transform && !json_read_numbers(transform, where->transform, 16, error))
        return FAIL_AT(error, "transform");
    where->desc.transform = transform ? where->transform : NULL;
    const json_t *instances = json_object_get(entry, "instances");
    if (instances && !json_read_rows(instances, 16, &load->scratch, &where->desc.instances,
                                     &where->desc.instance_count, error))
        return FAIL_AT(error, "instances");
    return read_style(entry, &where->style, error);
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

static bool read_name_and_color(loader *load, const json_t *entry, document_object *object,
                                glpick_error *error) {
    const json_t *color = json_object_get(entry, "color");
    if (color && !json_read_numbers(color, object->color, 3, error))
        return FAIL_AT(error, "color");
    object->has_color = color != NULL;
    for (int i = 0; i < 3; i++)
        if (object->color[i] < 0 || object->color[i] > 1)
            return FAIL_ARGUMENT(error, "color: expected red, green and blue from 0 to 1");

    const json_t *value = json_object_get(entry, "name");
    const char *name;
    if (!value)
        return true;
    if (!json_read_string(value, &name, error))
        return FAIL_AT(error, "name");
    object->name = loader_keep_string(load, name, error);
    return object->name;
}

static bool add_entry(loader *load, const char *scene_path, json_t *entry, glpick_error *error) {
    const bool is_file = json_object_get(entry, "file") != NULL;
    if (!json_check_keys(entry, is_file ? file_keys : draw_keys, error))
        return is_file ? FAIL_AT(error, "beside \"file\"") : false;
    const size_t first = load->doc->object_count;
    placement where;
    bool added = read_placement(load, entry, &where, error) &&
                 (is_file ? add_mesh_file(load, scene_path, entry, &where, error)
                          : scene_file_add_draw(load, entry, &where.desc, error));
    gp_pool_free_all(&load->scratch_pool);
    for (size_t i = first; added && i < load->doc->object_count; i++)
        added = read_name_and_color(load, entry, &load->doc->objects[i], error);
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
    doc->clip_plane_count = total;
    return scene_succeeded(
        doc->scene, glpick_scene_set_clip_planes(doc->scene, doc->clip_planes, total), error);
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
        if (!add_entry(load, path, json_array_get(entries, i), error))
            return FAIL_AT(error, "objects[%zu]", i);
    }
    return true;
}
