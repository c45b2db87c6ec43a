/* export: saves a selection, and answers with the map to the original numbers. */
#include "common/export.h"
#include "cli/commands.h"

/* The answer's `map`, and the totals of its entries. */
typedef struct map_text {
    gp_text entries;
    size_t vertex_count, face_count;
} map_text;

static void add_map_entry(void *context, const glpick_export_map *map) {
    map_text *text = context;
    gp_text_add(&text->entries, text->entries.length ? "," : "");
    export_map_add_json(&text->entries, map);
    text->vertex_count += map->vertex_count;
    text->face_count += map->face_count;
}

static void print_warning(void *context, const char *message) {
    (void)context;
    text_report("warning: %s", message);
}

/* A file's sets come before its selection, in the formats that can name them. */
static bool save(const document *doc, const annotations *marked, const request *wanted,
                 map_text *map, glpick_error *error) {
    const export_listener listener = {print_warning, add_map_entry, map};
    const set_list *sets = &marked->sets;
    const char *path = wanted->save_path;
    if (wanted->set_name) {
        const size_t index = sets_find(sets, wanted->set_name);
        return index < sets->count
                   ? export_selection(doc, set_selection(sets, index), path, &listener, error)
                   : FAIL_ARGUMENT(error, "the selection file has no set \"%.200s\"",
                                   wanted->set_name);
    }
    const bool has_selection = glpick_selection_count(marked->selection);
    const glpick_format format = glpick_format_from_path(path);
    const bool lacks_groups = format == GLPICK_FORMAT_PLY || format == GLPICK_FORMAT_XYZ;
    if (!sets->count || (has_selection && lacks_groups))
        return export_selection(doc, marked->selection, path, &listener, error);
    if (lacks_groups)
        return FAIL_ARGUMENT(error,
                             "%s has no groups to hold named sets: export them to OBJ or "
                             "STL, or choose one with --set",
                             format == GLPICK_FORMAT_PLY ? "PLY" : "XYZ");
    if (has_selection)
        print_warning(NULL, "the named sets are exported, and the unnamed selection is not");
    return export_sets(doc, sets, path, &listener, error);
}

bool answer_export(session *state, const request *wanted, gp_text *out, glpick_error *error) {
    const document *doc = state->doc;
    if (!session_check_output(state, wanted, wanted->save_path, error))
        return false;
    annotations marked;
    map_text map = {0};
    const bool done = session_read_selection(state, wanted, &marked, error) &&
                      save(doc, &marked, wanted, &map, error);
    if (done) {
        gp_text_add(out, "{\"ok\":true");
        text_member_integer(out, "vertices", map.vertex_count);
        text_member_integer(out, "faces", map.face_count);
        gp_text_add(out, ",\"map\":[");
        gp_text_add(out, gp_text_string(&map.entries));
        gp_text_add(out, "]}");
        out->failed |= map.entries.failed;
    } else if (error->status == GLPICK_ERROR_ARGUMENT) {
        /* A selection that is empty is no wrong usage of the options. */
        error->status = GLPICK_ERROR_FORMAT;
    }
    gp_text_free(&map.entries);
    annotations_release(&marked);
    return done;
}
