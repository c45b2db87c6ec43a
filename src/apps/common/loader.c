#include "common/loader.h"

#include "common/elements.h"

#include <assert.h>
#include <string.h>

/* The share of a load's time that goes to reading; the rest builds the BVH. */
#define READING_SHARE 0.7

char *loader_keep_string(loader *load, const char *string, glpick_error *error) {
    char *copy = gp_duplicate(&load->doc->allocator, string, strlen(string) + 1, 1);
    if (!copy)
        (void)FAIL_MEMORY(error);
    return copy;
}

document_object *loader_add_object(loader *load, glpick_object handle, const char *name,
                                   glpick_error *error) {
    document *doc = load->doc;
    const bool has_room = doc->object_count < doc->object_capacity ||
                          gp_array_grow(&doc->allocator, &doc->objects, &doc->object_capacity, 1,
                                        sizeof *doc->objects);
    char *copy = has_room ? loader_keep_string(load, name, error) : NULL;
    if (!copy) {
        (void)FAIL_MEMORY(error);
        return NULL;
    }
    assert(handle.index == doc->object_count);
    document_object *object = &doc->objects[doc->object_count++];
    *object = (document_object){.handle = handle, .name = copy};
    return object;
}

/* The library's message cannot name the command-line option that would help. */
static const char *hint_for(const char *message) {
    return strstr(message, "outside the model's folder") ? " (--outside-folder allows it)" : "";
}

static void on_warning(void *context, const char *message) {
    loader *load = context;
    progress_erase(&load->line);
    gp_text hinted = {0};
    gp_text_printf(&hinted, "%s%s", message, hint_for(message));
    load->options.warning(load->options.context, hinted.failed ? message : hinted.data);
    gp_text_free(&hinted);
}

static void on_progress(void *context, double fraction) {
    loader *load = context;
    if (!progress_is_due(&load->line))
        return;
    progress_show(&load->line, load->path, READING_SHARE * fraction);
    if (load->options.progress)
        load->options.progress(load->options.context, load->path, READING_SHARE * fraction);
}

static bool read_model(loader *load, document_source *source, glpick_error *error) {
    /* A file from an earlier load may have changed since. */
    for (const document_source *earlier = source->next; earlier != load->earlier_sources;
         earlier = earlier->next) {
        if (strcmp(earlier->path, source->path) == 0) {
            source->model = earlier->model;
            return true;
        }
    }
    const glpick_load_desc desc = {
        GLPICK_SIZED(glpick_load_desc),
        .flags = load->options.outside_folder ? GLPICK_LOAD_OUTSIDE_FOLDER : 0,
        .warning = on_warning, .progress = on_progress, .context = load};
    load->path = source->path;
    source->owns_model = true;
    glpick_error cause;
    return glpick_model_load(source->path, &desc, &source->model, &cause) == GLPICK_OK ||
           FAIL(error, cause.status, "%s%s", cause.message, hint_for(cause.message));
}

static bool has_only_black(const document *doc, const document_object *object) {
    const glpick_part_info *part = &object->part;
    const glpick_object_info info = object_info(doc, object->handle.index);
    const uint8_t *rgba = part->face_colors ? part->face_colors : part->vertex_colors;
    const size_t count =
        part->face_colors ? info.primitive_counts[GLPICK_DIMENSION_FACE] : info.vertex_count;
    for (size_t i = 0; rgba && i < 4 * count; i += 4)
        if (rgba[i] || rgba[i + 1] || rgba[i + 2])
            return false;
    return rgba && count;
}

/* A black part among others is meant to be black, so only a whole file counts. The colours stay in
 * the model, so that saving and exporting keep them. */
static void note_black_file(loader *load, const document_source *source, size_t part_count) {
    document *doc = load->doc;
    const size_t first = doc->object_count - part_count;
    for (size_t i = first; i < doc->object_count; i++)
        if (!has_only_black(doc, &doc->objects[i]))
            return;
    for (size_t i = first; i < doc->object_count; i++)
        doc->objects[i].is_all_black = true;
    if (!part_count || !source->owns_model)
        return;
    gp_text message = {0};
    gp_text_printf(&message, "%s: every colour is black, so it is drawn without them",
                   source->path);
    on_warning(load, gp_text_string(&message));
    gp_text_free(&message);
}

bool loader_add_model(loader *load, const char *path, const glpick_placement_desc *placement,
                      glpick_error *error) {
    document *doc = load->doc;
    document_source *source = gp_allocate_zeroed(&doc->allocator, 1, sizeof *source);
    if (!source)
        return FAIL_MEMORY(error);
    source->number = doc->sources ? doc->sources->number + 1 : 0;
    source->next = doc->sources;
    doc->sources = source;
    source->path = loader_keep_string(load, path, error);
    if (!source->path || !read_model(load, source, error))
        return false;

    const uint32_t part_count = glpick_model_part_count(source->model);
    source->objects = gp_allocate(&doc->allocator, part_count, sizeof *source->objects);
    if (!source->objects)
        return FAIL_MEMORY(error);
    if (glpick_model_add(source->model, doc->scene, placement, source->objects, error) != GLPICK_OK)
        return false;
    for (uint32_t i = 0; i < part_count; i++) {
        glpick_part_info part = {GLPICK_SIZED(glpick_part_info)};
        if (glpick_model_get_part(source->model, i, &part, error) != GLPICK_OK)
            return false;
        document_object *object = loader_add_object(load, source->objects[i], part.name, error);
        if (!object)
            return false;
        object->source = source;
        object->part = part;
    }
    note_black_file(load, source, part_count);
    return true;
}
