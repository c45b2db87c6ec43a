/* export: saves a selection, and answers with the map to the original numbers. */
#include "base/platform/files.h"
#include "cli/commands.h"
#include "common/selection_file.h"

/* The answer's `map`, and the totals of its entries. */
typedef struct map_text {
    gp_text entries;
    size_t vertex_count, face_count;
} map_text;

static void add_indices(gp_text *out, const char *key, const uint32_t *numbers, size_t count) {
    text_member(out, key);
    gp_text_add(out, "[");
    for (size_t i = 0; i < count; i++) {
        if (i)
            gp_text_add_bytes(out, ",", 1);
        text_add_integer(out, numbers[i]);
    }
    gp_text_add(out, "]");
}

static void add_map_entry(void *context, const glpick_export_map *map) {
    map_text *text = context;
    gp_text *out = &text->entries;
    gp_text_printf(out, "%s{\"object\":%u,\"instance\":%u", out->length ? "," : "",
                   map->object.index, map->instance);
    add_indices(out, "vertices", map->vertices, map->vertex_count);
    add_indices(out, "faces", map->faces, map->face_count);
    gp_text_add(out, "}");
    text->vertex_count += map->vertex_count;
    text->face_count += map->face_count;
}

static void print_warning(void *context, const char *message) {
    (void)context;
    text_report("warning: %s", message);
}

static bool check_not_input(const char *path, const char *input, glpick_error *error) {
    return !input || !gp_file_is_same(path, input) ||
           FAIL_ARGUMENT(error, "%s would replace the input %s: export to another file", path,
                         input);
}

static bool check_destination(const document *doc, const request *wanted, glpick_error *error) {
    for (const document_source *source = doc->sources; source; source = source->next)
        if (!check_not_input(wanted->save_path, source->path, error))
            return false;
    return check_not_input(wanted->save_path, json_string_value(wanted->selection_file), error);
}

static bool read_selection(const document *doc, json_t *value, selection_file *file,
                           glpick_error *error) {
    const char *path = json_string_value(value);
    if (path)
        return selection_file_read(path, doc, file, error);
    return selection_file_from_json(value, doc, file, error) || FAIL_AT(error, "selection");
}

static bool save(const document *doc, glpick_selection *selection, const char *path, map_text *map,
                 glpick_error *error) {
    GP_ARRAY(glpick_placed_model) models = {0};
    bool done = true;
    for (const document_source *source = doc->sources; done && source; source = source->next)
        done = GP_PUSH(NULL, models, (glpick_placed_model){source->model, source->objects}) ||
               FAIL_MEMORY(error);
    const glpick_export_desc what = {
        GLPICK_SIZED(glpick_export_desc), .selection = selection, .models = models.items,
        .model_count = models.count,      .map = add_map_entry,   .context = map};
    const glpick_save_desc desc = {GLPICK_SIZED(glpick_save_desc), .warning = print_warning};
    done = done && glpick_selection_save(doc->scene, &what, path, &desc, error) == GLPICK_OK;
    GP_RELEASE(NULL, models);
    return done;
}

bool answer_export(session *state, const request *wanted, gp_text *out, glpick_error *error) {
    const document *doc = state->doc;
    if (!check_destination(doc, wanted, error))
        return false;
    selection_file file = {0};
    map_text map = {0};
    const bool done = read_selection(doc, wanted->selection_file, &file, error) &&
                      save(doc, file.selection, wanted->save_path, &map, error);
    if (done) {
        gp_text_add(out, "{\"ok\":true");
        text_member_integer(out, "vertices", map.vertex_count);
        text_member_integer(out, "faces", map.face_count);
        gp_text_add(out, ",\"map\":[");
        gp_text_add(out, gp_text_string(&map.entries));
        gp_text_add(out, "]}");
        out->failed |= map.entries.failed;
    } else if (error->status == GLPICK_ERROR_ARGUMENT) {
        /* A selection that is empty or does not suit the scene is no wrong usage of the options. */
        error->status = GLPICK_ERROR_FORMAT;
    }
    gp_text_free(&map.entries);
    selection_file_release(&file);
    return done;
}
