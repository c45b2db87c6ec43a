#include "viewer/files/selection_file.h"

#include "base/ascii.h"

#include <string.h>

/* Every clicked vertex must be selected. Only its first mention is kept. */
static bool check_clicks(const document *doc, edit_state *state, glpick_error *error) {
    glpick_selection *seen = glpick_selection_create(doc->scene, GLPICK_ELEMENT_VERTEX);
    const bool of_vertices = glpick_selection_kind(state->selection) == GLPICK_ELEMENT_VERTEX;
    bool ok = seen || FAIL_MEMORY(error);
    size_t kept = 0;
    for (size_t i = 0; ok && i < state->clicked.count; i++) {
        const glpick_element vertex = state->clicked.items[i];
        if (!of_vertices || !glpick_selection_contains(state->selection, &vertex)) {
            ok = FAIL_ARGUMENT(error, "the picked point %u of object %u is not in the selection",
                               vertex.number, vertex.object.index);
        } else if (!glpick_selection_contains(seen, &vertex)) {
            state->clicked.items[kept++] = vertex;
            ok = glpick_selection_edit(seen, GLPICK_ADD, &vertex, 1) >= 0 || FAIL_MEMORY(error);
        }
    }
    state->clicked.count = kept;
    glpick_selection_destroy(seen);
    return ok;
}

bool selection_file_read(const char *path, const document *doc, edit_state *state,
                         glpick_error *error) {
    const size_t length = strlen(path);
    const bool csv = length >= 4 && gp_ascii_equal(&path[length - 4], ".csv");
    return (csv ? selection_read_csv : selection_read_json)(path, doc, state, error) &&
           (check_clicks(doc, state, error) || FAIL_AT(error, "%s", path));
}
