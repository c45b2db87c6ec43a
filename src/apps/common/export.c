#include "common/export.h"

static bool save(const document *doc, glpick_export_desc what, const char *path,
                 const export_listener *listener, glpick_error *error) {
    GP_ARRAY(glpick_placed_model) models = {0};
    bool done = true;
    for (const document_source *source = doc->sources; done && source; source = source->next)
        done = !source->model ||
               GP_PUSH(NULL, models, (glpick_placed_model){source->model, source->objects}) ||
               FAIL_MEMORY(error);
    what.struct_size = sizeof what;
    what.models = models.items;
    what.model_count = models.count;
    what.map = listener->map;
    what.context = listener->context;
    const glpick_save_desc desc = {GLPICK_SIZED(glpick_save_desc), .warning = listener->warning,
                                   .context = listener->context};
    done = done && glpick_selection_save(doc->scene, &what, path, &desc, error) == GLPICK_OK;
    GP_RELEASE(NULL, models);
    return done;
}

bool export_selection(const document *doc, glpick_selection *selection, const char *path,
                      const export_listener *listener, glpick_error *error) {
    return save(doc, (glpick_export_desc){.selection = selection}, path, listener, error);
}

bool export_sets(const document *doc, const set_list *sets, const char *path,
                 const export_listener *listener, glpick_error *error) {
    GP_ARRAY(glpick_named_set) named = {0};
    glpick_selection *all = glpick_selection_create(doc->scene, GLPICK_ELEMENT_OBJECT);
    bool done = all && glpick_selection_invert(all) == GLPICK_OK;
    for (size_t i = 0; done && i < sets->count; i++)
        done =
            GP_PUSH(NULL, named, (glpick_named_set){sets->items[i].name, set_selection(sets, i)});
    const glpick_export_desc what = {
        .selection = all, .sets = named.items, .set_count = named.count};
    done = done ? save(doc, what, path, listener, error) : FAIL_MEMORY(error);
    glpick_selection_destroy(all);
    GP_RELEASE(NULL, named);
    return done;
}

void export_map_add_json(gp_text *out, const glpick_export_map *map) {
    gp_text_printf(out, "{\"object\":%u,\"instance\":%u", map->object.index, map->instance);
    text_member_indices(out, "vertices", map->vertices, map->vertex_count);
    text_member_indices(out, "faces", map->faces, map->face_count);
    gp_text_add(out, "}");
}
