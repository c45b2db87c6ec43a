#include "common/selection_file.h"

#include "base/ascii.h"
#include "common/answers.h"
#include "common/json_input.h"

#include <stdlib.h>
#include <string.h>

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

static bool read_point(const document *doc, const json_t *entry, selection_file *file,
                       glpick_error *error) {
    glpick_element vertex;
    return read_location(doc, entry, "vertex", &vertex, error) &&
           (GP_PUSH(NULL, file->clicked, vertex) || FAIL_MEMORY(error));
}

static bool read_landmark(const document *doc, const json_t *entry, selection_file *file,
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
        (GP_PUSH(NULL, file->landmarks, point) || FAIL_MEMORY(error));
    free((void *)weights);
    return ok;
}

static bool read_list(const document *doc, const json_t *root, const char *key,
                      bool (*read)(const document *, const json_t *, selection_file *,
                                   glpick_error *),
                      selection_file *file, glpick_error *error) {
    const json_t *list = json_object_get(root, key);
    if (list && !json_is_array(list))
        return FAIL_ARGUMENT(error, "%s: expected an array", key);
    for (size_t i = 0; i < json_array_size(list); i++)
        if (!read(doc, json_array_get(list, i), file, error))
            return FAIL_AT(error, "%s[%zu]", key, i);
    return true;
}

static bool read_json(json_t *root, const document *doc, selection_file *file,
                      glpick_error *error) {
    /* A misspelt key would lose its data, so an unknown one is refused. `measure` is not read. */
    static const char *const keys[] = {"version",   "kind",    "selection", "points",
                                       "landmarks", "measure", NULL};
    file->selection = selection_from_json(doc, root, error);
    return file->selection && json_check_keys(root, keys, error) &&
           read_list(doc, root, "points", read_point, file, error) &&
           read_list(doc, root, "landmarks", read_landmark, file, error);
}

/* Every clicked vertex must be selected. Only its first mention is kept. */
static bool check_clicks(const document *doc, selection_file *file, glpick_error *error) {
    glpick_selection *seen = glpick_selection_create(doc->scene, GLPICK_ELEMENT_VERTEX);
    const bool of_vertices = glpick_selection_kind(file->selection) == GLPICK_ELEMENT_VERTEX;
    bool ok = seen || FAIL_MEMORY(error);
    size_t kept = 0;
    for (size_t i = 0; ok && i < file->clicked.count; i++) {
        const glpick_element vertex = file->clicked.items[i];
        if (!of_vertices || !glpick_selection_contains(file->selection, &vertex)) {
            ok = FAIL_ARGUMENT(error, "the picked point %u of object %u is not in the selection",
                               vertex.number, vertex.object.index);
        } else if (!glpick_selection_contains(seen, &vertex)) {
            file->clicked.items[kept++] = vertex;
            ok = glpick_selection_edit(seen, GLPICK_ADD, &vertex, 1) >= 0 || FAIL_MEMORY(error);
        }
    }
    file->clicked.count = kept;
    glpick_selection_destroy(seen);
    return ok;
}

bool selection_file_from_json(json_t *root, const document *doc, selection_file *file,
                              glpick_error *error) {
    return read_json(root, doc, file, error) && check_clicks(doc, file, error);
}

bool selection_file_read(const char *path, const document *doc, selection_file *file,
                         glpick_error *error) {
    const size_t length = strlen(path);
    if (length >= 4 && gp_ascii_equal(&path[length - 4], ".csv"))
        return (selection_read_csv(path, doc, file, error) && check_clicks(doc, file, error)) ||
               FAIL_AT(error, "%s", path);
    json_t *root = json_read_file(path, error);
    const bool ok =
        root && (selection_file_from_json(root, doc, file, error) || FAIL_AT(error, "%s", path));
    json_decref(root);
    return ok;
}

void selection_file_release(selection_file *file) {
    glpick_selection_destroy(file->selection);
    file->selection = NULL;
    GP_RELEASE(NULL, file->clicked);
    GP_RELEASE(NULL, file->landmarks);
}
