#include "common/answers.h"
#include "common/json_input.h"
#include "viewer/files/selection_file.h"

#include <stdlib.h>

static void add_location(gp_text *out, const char *number_key, const glpick_element *element,
                         gp_vec3 position) {
    gp_text_printf(out,
                   "\"object\":%u,\"instance\":%u,\"%s\":%u,\"position\":", element->object.index,
                   element->instance, number_key, element->number);
    text_add_numbers(out, (double[]){position.x, position.y, position.z}, 3);
}

void selection_add_json(gp_text *out, const document *doc, const edit_state *state) {
    gp_text_add(out, "{");
    selection_add_json_members(out, doc, state->selection, NULL);
    gp_text_add(out, ",\n\"points\":[");
    for (size_t i = 0; i < state->clicked.count; i++) {
        const glpick_element *vertex = &state->clicked.items[i];
        gp_text_add(out, i ? ",\n{" : "\n{");
        add_location(out, "vertex", vertex, vertex_world_position(doc, vertex, vertex->number));
        gp_text_add(out, "}");
    }
    gp_text_add(out, "],\n\"landmarks\":[");
    for (size_t i = 0; i < state->landmarks.count; i++) {
        const landmark *point = &state->landmarks.items[i];
        gp_text_add(out, i ? ",\n{\"name\":" : "\n{\"name\":");
        text_add_json(out, point->name);
        gp_text_add(out, ",");
        add_location(out, "face", &point->face, landmark_position(doc, point));
        gp_text_add(out, ",\"weights\":[");
        landmark_add_weights(out, doc, point, ",");
        gp_text_add(out, "]}");
    }
    gp_text_add(out, "]}\n");
}

static bool read_member(const json_t *entry, const char *key, bool required, int64_t *value,
                        glpick_error *error) {
    const json_t *member = json_object_get(entry, key);
    *value = 0;
    return (!member && !required) || json_read_integer(member, 0, UINT32_MAX, value, error) ||
           FAIL_AT(error, "%s", key);
}

static bool read_location(const document *doc, const json_t *entry, const char *number_key,
                          glpick_element *element, glpick_error *error) {
    int64_t object, instance, number;
    if (!read_member(entry, "object", false, &object, error) ||
        !read_member(entry, "instance", false, &instance, error) ||
        !read_member(entry, number_key, true, &number, error) ||
        !element_in_instance(doc, object, instance, element, error))
        return false;
    element->number = (uint32_t)number;
    return true;
}

static bool read_point(const document *doc, const json_t *entry, edit_state *state,
                       glpick_error *error) {
    glpick_element vertex;
    return read_location(doc, entry, "vertex", &vertex, error) &&
           (GP_PUSH(NULL, state->clicked, vertex) || FAIL_MEMORY(error));
}

static bool read_landmark(const document *doc, const json_t *entry, edit_state *state,
                          glpick_error *error) {
    glpick_element face;
    const char *name = "";
    const double *weights = NULL;
    size_t count = 0;
    landmark point;
    const bool ok =
        read_location(doc, entry, "face", &face, error) &&
        (json_read_string(json_object_get(entry, "name"), &name, error) ||
         FAIL_AT(error, "name")) &&
        (json_read_rows(json_object_get(entry, "weights"), 1, NULL, &weights, &count, error) ||
         FAIL_AT(error, "weights")) &&
        landmark_from_weights(doc, &face, weights, count, name, &point, error) &&
        (GP_PUSH(NULL, state->landmarks, point) || FAIL_MEMORY(error));
    free((void *)weights);
    return ok;
}

static bool read_list(const document *doc, const json_t *root, const char *key,
                      bool (*read)(const document *, const json_t *, edit_state *, glpick_error *),
                      edit_state *state, glpick_error *error) {
    const json_t *list = json_object_get(root, key);
    if (list && !json_is_array(list))
        return FAIL_ARGUMENT(error, "%s: expected an array", key);
    for (size_t i = 0; i < json_array_size(list); i++)
        if (!read(doc, json_array_get(list, i), state, error))
            return FAIL_AT(error, "%s[%zu]", key, i);
    return true;
}

bool selection_read_json(const char *path, const document *doc, edit_state *state,
                         glpick_error *error) {
    static const char *const keys[] = {"version", "kind", "selection", "points", "landmarks", NULL};
    json_t *root = json_read_file(path, error);
    if (!root)
        return false;
    state->selection = selection_from_json(doc, root, error);
    const bool ok = state->selection && json_check_keys(root, keys, error) &&
                    read_list(doc, root, "points", read_point, state, error) &&
                    read_list(doc, root, "landmarks", read_landmark, state, error);
    json_decref(root);
    return ok || FAIL_AT(error, "%s", path);
}
