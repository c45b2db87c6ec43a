#include "base/ascii.h"
#include "common/loader.h"

#include <stdlib.h>
#include <string.h>

static void print_warning(void *context, const char *message) {
    (void)context;
    text_report("warning: %s", message);
}

static bool start(loader *load, const document_options *options, glpick_error *error) {
    *load = (loader){.doc = calloc(1, sizeof *load->doc), .line = progress_start()};
    if (options)
        load->options = *options;
    if (!load->options.warning)
        load->options.warning = print_warning;
    load->scratch = gp_pool_start(&load->scratch_pool, (gp_allocator){0});
    if (!load->doc)
        return FAIL_MEMORY(error);
    load->doc->allocator = gp_pool_start(&load->doc->pool, (gp_allocator){0});
    load->doc->scene = glpick_scene_create(NULL);
    return load->doc->scene || FAIL_MEMORY(error);
}

static document *finish(loader *load, bool loaded) {
    progress_erase(&load->line);
    gp_pool_free_all(&load->scratch_pool);
    document *doc = load->doc;
    if (!loaded) {
        document_destroy(doc);
        return NULL;
    }
    double min[3], max[3];
    const gp_aabb unit = {{-0.5, -0.5, -0.5}, {0.5, 0.5, 0.5}};
    doc->box = glpick_scene_bounds(doc->scene, min, max) ? gp_aabb_load(min, max) : unit;
    return doc;
}

/* Takes over `root`, which is NULL if it could not be read. */
static bool add_scene(loader *load, const char *path, json_t *root, glpick_error *error) {
    if (!root)
        return false;
    const bool added = scene_file_add(load, path, root, error) || FAIL_AT(error, "%s", path);
    json_decref(root);
    return added;
}

static bool add_file(loader *load, const char *path, glpick_error *error) {
    const char *extension = strrchr(path, '.');
    if (extension && gp_ascii_equal(extension, ".json"))
        return add_scene(load, path, json_read_file(path, error), error);
    return loader_add_model(load, path, NULL, error);
}

document *document_load(const char *const *paths, size_t count, const document_options *options,
                        glpick_error *error) {
    loader load;
    bool loaded = start(&load, options, error);
    for (size_t i = 0; loaded && i < count; i++)
        loaded = add_file(&load, paths[i], error);
    return finish(&load, loaded);
}

document *document_load_text(const char *name, const char *json, size_t length,
                             glpick_error *error) {
    loader load;
    const bool loaded = start(&load, NULL, error) &&
                        add_scene(&load, name, json_read_text(name, json, length, error), error);
    return finish(&load, loaded);
}

void document_destroy(document *doc) {
    if (!doc)
        return;
    glpick_scene_destroy(doc->scene);
    for (const document_source *source = doc->sources; source; source = source->next)
        if (source->owns_model)
            glpick_model_destroy(source->model);
    gp_pool_free_all(&doc->pool);
    free(doc);
}

bool document_check_object(const document *doc, uint32_t object, glpick_error *error) {
    return object < doc->object_count ||
           FAIL_ARGUMENT(error, "there is no object %u; the scene has %zu", object,
                         doc->object_count);
}

bool element_in_instance(const document *doc, int64_t object, int64_t instance,
                         glpick_element *element, glpick_error *error) {
    if ((uint64_t)object >= doc->object_count)
        return FAIL_ARGUMENT(error, "there is no object %lld: the scene has %zu", (long long)object,
                             doc->object_count);
    glpick_object_info info = {GLPICK_SIZED(glpick_object_info)};
    glpick_object_get_info(doc->scene, doc->objects[object].handle, &info);
    const uint32_t count = info.instance_count;
    *element = (glpick_element){doc->objects[object].handle, (uint32_t)instance, 0, 0};
    return instance < count || FAIL_ARGUMENT(error, "object %lld has no instance %lld: it has %u",
                                             (long long)object, (long long)instance, count);
}

bool document_has_gltf(const document *doc) {
    for (const document_source *source = doc->sources; source; source = source->next) {
        const glpick_format format = glpick_model_format(source->model);
        if (format == GLPICK_FORMAT_GLTF || format == GLPICK_FORMAT_GLB)
            return true;
    }
    return false;
}

const char *document_group_name(const document *doc, uint32_t object, uint32_t tag) {
    const document_object *entry = &doc->objects[object];
    if (tag < entry->group_count)
        return entry->group_names[tag];
    return tag < entry->part.tag_count ? entry->part.tag_names[tag] : NULL;
}

void document_set_solid_points(document *doc, bool everywhere) {
    for (size_t i = 0; i < doc->object_count; i++) {
        document_object *object = &doc->objects[i];
        glpick_style style = {GLPICK_SIZED(glpick_style)};
        /* These cannot fail, since a document's objects are never removed. */
        (void)glpick_object_get_style(doc->scene, object->handle, &style);
        if (!object->made_solid && (!everywhere || style.flags & GLPICK_SOLID_POINTS))
            continue;
        (void)glpick_object_set_flags(doc->scene, object->handle, GLPICK_SOLID_POINTS, everywhere);
        object->made_solid = everywhere;
    }
}

bool document_save(const document *doc, uint32_t object, const char *path,
                   glpick_warning_fn warning, void *warning_context, glpick_error *error) {
    if (!document_check_object(doc, object, error))
        return false;
    const glpick_save_desc desc = {GLPICK_SIZED(glpick_save_desc),
                                   .warning = warning ? warning : print_warning,
                                   .context = warning_context};
    const document_source *source = doc->objects[object].source;
    for (uint32_t i = 0; source && i < glpick_model_part_count(source->model); i++)
        if (!source->objects[i].generation)
            return FAIL(error, GLPICK_ERROR_UNSUPPORTED,
                        "%s cannot be saved whole, because its object %u has a new mesh: export "
                        "a selection of the objects",
                        source->path, source->objects[i].index);
    if (source)
        return glpick_model_save(source->model, doc->scene, source->objects, path, &desc, error) ==
               GLPICK_OK;
    return glpick_object_save(doc->scene, doc->objects[object].handle, path, &desc, error) ==
           GLPICK_OK;
}
