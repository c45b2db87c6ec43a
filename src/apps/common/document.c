#include "base/ascii.h"
#include "common/loader.h"

#include <stdlib.h>
#include <string.h>

static void print_warning(void *context, const char *message) {
    (void)context;
    text_report("warning: %s", message);
}

static document *create(const document_options *options, glpick_error *error) {
    document *doc = calloc(1, sizeof *doc);
    if (doc) {
        doc->allocator = gp_pool_start(&doc->pool, (gp_allocator){0});
        doc->scene = glpick_scene_create(&(glpick_scene_desc){
            GLPICK_SIZED(glpick_scene_desc), .max_threads = options ? options->max_threads : 0});
    }
    if (doc && doc->scene)
        return doc;
    free(doc);
    (void)FAIL_MEMORY(error);
    return NULL;
}

static void start(loader *load, document *doc, const document_options *options) {
    *load = (loader){.doc = doc,
                     .line = progress_start(),
                     .earlier_sources = doc->sources,
                     .earlier_objects = doc->object_count,
                     .earlier_planes = doc->clip_plane_count};
    if (options)
        load->options = *options;
    if (!load->options.warning)
        load->options.warning = print_warning;
    load->line.on_terminal &= !load->options.quiet;
    load->scratch = gp_pool_start(&load->scratch_pool, (gp_allocator){0});
}

static void drop_sources(document *doc, const document_source *until) {
    for (; doc->sources != until; doc->sources = doc->sources->next)
        if (doc->sources->owns_model)
            glpick_model_destroy(doc->sources->model);
}

/* The scene may have an object that the document has not yet recorded. */
static void take_back(const loader *load) {
    document *doc = load->doc;
    for (uint32_t count = glpick_scene_object_count(doc->scene); count > load->earlier_objects;)
        (void)glpick_scene_remove(doc->scene, glpick_scene_object(doc->scene, --count));
    doc->object_count = load->earlier_objects;
    drop_sources(doc, load->earlier_sources);
    doc->clip_plane_count = load->earlier_planes;
    (void)glpick_scene_set_clip_planes(doc->scene, doc->clip_planes, doc->clip_plane_count);
}

static bool finish(loader *load, bool loaded) {
    progress_erase(&load->line);
    gp_pool_free_all(&load->scratch_pool);
    if (!loaded)
        take_back(load);
    return loaded;
}

static document *keep_if(bool loaded, document *doc) {
    if (!loaded) {
        document_destroy(doc);
        return NULL;
    }
    doc->box = document_bounds(doc);
    doc->main = main_part_find(doc->scene);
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
    if (!extension || !gp_ascii_equal(extension, ".json"))
        return loader_add_model(load, path, NULL, error);
    const char *kept = loader_keep_string(load, path, error);
    return kept && add_scene(load, path, json_read_file(path, error), error) &&
           (GP_PUSH(&load->doc->allocator, load->doc->scene_files, kept) || FAIL_MEMORY(error));
}

bool document_add_files(document *doc, const char *const *paths, size_t count,
                        const document_options *options, glpick_error *error) {
    loader load;
    start(&load, doc, options);
    bool loaded = true;
    for (size_t i = 0; loaded && i < count; i++)
        loaded = add_file(&load, paths[i], error);
    return finish(&load, loaded);
}

bool document_add_entry(document *doc, json_t *entry, const glpick_mesh_desc *mesh,
                        const document_options *options, glpick_error *error) {
    loader load;
    start(&load, doc, options);
    return finish(&load, scene_file_add_entry(&load, "", entry, mesh, error));
}

document *document_load(const char *const *paths, size_t count, const document_options *options,
                        glpick_error *error) {
    document *doc = create(options, error);
    return keep_if(doc && document_add_files(doc, paths, count, options, error), doc);
}

document *document_load_text(const char *name, const char *json, size_t length,
                             glpick_error *error) {
    document *doc = create(NULL, error);
    if (!doc)
        return NULL;
    loader load;
    start(&load, doc, NULL);
    json_t *root = json_read_text(name, json, length, error);
    return keep_if(finish(&load, add_scene(&load, name, root, error)), doc);
}

void document_destroy(document *doc) {
    if (!doc)
        return;
    glpick_scene_destroy(doc->scene);
    drop_sources(doc, NULL);
    gp_pool_free_all(&doc->pool);
    free(doc);
}

gp_aabb document_bounds(const document *doc) {
    double min[3], max[3];
    const gp_aabb unit = {{-0.5, -0.5, -0.5}, {0.5, 0.5, 0.5}};
    return glpick_scene_bounds(doc->scene, min, max) ? gp_aabb_load(min, max) : unit;
}

double document_scale(const document *doc) {
    const double diagonal = gp_aabb_diagonal(main_part_within(&doc->main, doc->box));
    return diagonal > 0 ? diagonal : 1;
}

bool document_set_clip_planes(document *doc, const double *planes, size_t count,
                              glpick_error *error) {
    if (!scene_succeeded(doc->scene, glpick_scene_set_clip_planes(doc->scene, planes, count),
                         error))
        return false;
    if (count)
        memmove(doc->clip_planes, planes, 4 * count * sizeof *planes);
    doc->clip_plane_count = count;
    return true;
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

/* Showing an object shows all of it, its hidden faces too. */
static glpick_status hide_object(glpick_scene *scene, glpick_object object, bool hidden) {
    glpick_object_info info = {GLPICK_SIZED(glpick_object_info)};
    GP_TRY(glpick_object_get_info(scene, object, &info));
    if (!hidden)
        GP_TRY(glpick_object_hide_faces(scene, object, NULL,
                                        info.primitive_counts[GLPICK_DIMENSION_FACE], false));
    return glpick_object_set_flags(scene, object, GLPICK_HIDDEN, hidden);
}

bool document_hide(const document *doc, uint32_t object, const uint32_t *faces, size_t count,
                   bool hidden, glpick_error *error) {
    const glpick_object handle = doc->objects[object].handle;
    const glpick_status status =
        faces ? glpick_object_hide_faces(doc->scene, handle, faces, count, hidden)
              : hide_object(doc->scene, handle, hidden);
    return scene_succeeded(doc->scene, status, error);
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
