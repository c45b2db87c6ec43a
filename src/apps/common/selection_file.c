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

/* Release 1.0 did not read positions, so a faulty one is no error. */
static void match_position(selection_file *file, const json_t *entry, const glpick_element *element,
                           gp_vec3 now) {
    double saved[3];
    if (json_read_numbers(json_object_get(entry, "position"), saved, 3, NULL))
        mesh_match_position(&file->match, file->doc, element, saved, now);
}

static bool read_mesh(json_t *entry, selection_file *file, glpick_error *error) {
    return mesh_match_record(&file->match, file->doc, entry, error);
}

static bool read_point(json_t *entry, selection_file *file, glpick_error *error) {
    glpick_element vertex;
    if (!read_location(file->doc, entry, "vertex", &vertex, error))
        return false;
    if (glpick_selection_contains(file->marked.selection, &vertex))
        match_position(file, entry, &vertex,
                       vertex_world_position(file->doc, &vertex, vertex.number));
    return GP_PUSH(NULL, file->marked.clicked, vertex) || FAIL_MEMORY(error);
}

static bool read_name(const json_t *entry, const char **name, glpick_error *error) {
    return json_read_string(json_object_get(entry, "name"), name, error) || FAIL_AT(error, "name");
}

static bool read_landmark(json_t *entry, selection_file *file, glpick_error *error) {
    const document *doc = file->doc;
    const bool on_vertex = json_object_get(entry, "vertex") && !json_object_get(entry, "face");
    glpick_element element;
    const char *name = "";
    const double *weights = NULL;
    size_t count = 0;
    landmark point;
    bool ok = read_location(doc, entry, on_vertex ? "vertex" : "face", &element, error) &&
              read_name(entry, &name, error);
    if (ok && on_vertex)
        ok = landmark_from_vertex(doc, &element, name, &point, error);
    else if (ok)
        ok = (json_read_rows(json_object_get(entry, "weights"), 1, NULL, &weights, &count, error) ||
              FAIL_AT(error, "weights")) &&
             landmark_from_weights(doc, &element, weights, count, name, &point, error);
    free((void *)weights);
    if (!ok)
        return false;
    match_position(file, entry, &element, landmark_position(doc, &point));
    return GP_PUSH(NULL, file->marked.landmarks, point) || FAIL_MEMORY(error);
}

static bool read_set(json_t *entry, selection_file *file, glpick_error *error) {
    set_list *sets = &file->marked.sets;
    const char *name;
    if (!read_name(entry, &name, error))
        return false;
    if (sets_find(sets, name) < sets->count)
        return FAIL_ARGUMENT(error, "an earlier set is also called \"%s\"", name);
    glpick_selection *selection = selection_from_json(file->doc, entry, error);
    return selection && sets_put(sets, name, selection, error);
}

static bool read_list(const json_t *root, const char *key,
                      bool (*read)(json_t *, selection_file *, glpick_error *),
                      selection_file *file, glpick_error *error) {
    const json_t *list = json_object_get(root, key);
    if (list && !json_is_array(list))
        return FAIL_ARGUMENT(error, "%s: expected an array", key);
    for (size_t i = 0; i < json_array_size(list); i++)
        if (!read(json_array_get(list, i), file, error))
            return FAIL_AT(error, "%s[%zu]", key, i);
    return true;
}

/* A file of sets or landmarks needs no selection of its own. */
static glpick_selection *read_selection(const document *doc, const json_t *root,
                                        glpick_error *error) {
    if (json_object_get(root, "selection") ||
        !(json_object_get(root, "sets") || json_object_get(root, "landmarks")))
        return selection_from_json(doc, root, error);
    glpick_selection *none = glpick_selection_create(doc->scene, GLPICK_ELEMENT_VERTEX);
    if (!none)
        (void)FAIL_MEMORY(error);
    return none;
}

static bool read_json(json_t *root, selection_file *file, glpick_error *error) {
    /* A misspelt key would lose its data, so an unknown one is refused. `measure` is not read. */
    static const char *const keys[] = {"version",   "kind",   "selection", "points", "sets",
                                       "landmarks", "meshes", "measure",   NULL};
    if (!json_check_version(root, SELECTION_FILE_VERSION, error) ||
        !read_list(root, "meshes", read_mesh, file, error))
        return false;
    file->marked.selection = read_selection(file->doc, root, error);
    return file->marked.selection && json_check_keys(root, keys, error) &&
           read_list(root, "points", read_point, file, error) &&
           read_list(root, "sets", read_set, file, error) &&
           read_list(root, "landmarks", read_landmark, file, error);
}

/* Every clicked vertex must be selected. Only its first mention is kept. */
static bool check_clicks(const document *doc, annotations *file, glpick_error *error) {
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

/* A number that is out of range is best explained by a mesh that is known to differ. */
static bool finish(selection_file *file, bool ok, glpick_error *error) {
    GP_RELEASE(NULL, file->match.same_objects);
    ok = ok && check_clicks(file->doc, &file->marked, error);
    return ok || (*file->match.warning && FAIL_AT(error, "%s", file->match.warning));
}

bool selection_file_from_json(json_t *root, selection_file *file, glpick_error *error) {
    return finish(file, read_json(root, file, error), error);
}

bool selection_path_is_csv(const char *path) {
    const char *dot = strrchr(path, '.');
    return dot && gp_ascii_equal(dot, ".csv");
}

bool selection_file_read(const char *path, selection_file *file, glpick_error *error) {
    if (selection_path_is_csv(path))
        return finish(file, selection_read_csv(path, file, error), error) ||
               FAIL_AT(error, "%s", path);
    json_t *root = json_read_file(path, error);
    const bool ok =
        root && (selection_file_from_json(root, file, error) || FAIL_AT(error, "%s", path));
    json_decref(root);
    return ok;
}
