#include "cli/session.h"

#include <stdlib.h>

static void close_gl(session *state) {
    glpick_picker_destroy(state->gl_picker);
    context_close(&state->context);
    state->gl_picker = NULL;
}

void session_close(session *state) {
    close_gl(state);
    glpick_picker_destroy(state->ray_picker);
    document_destroy(state->doc);
    free(state->rounding);
}

bool request_camera(const request *wanted, camera *result, glpick_error *error) {
    json_t *file = wanted->camera_file;
    *result = (camera){0};
    if (json_is_string(file) && !camera_read_file(json_string_value(file), result, error))
        return false;
    if (json_is_object(file) && !camera_from_json(file, result, error))
        return FAIL_AT(error, "camera");
    camera_merge(result, &wanted->camera_keys);
    return true;
}

bool session_update(session *state, const camera *changes, const request *wanted,
                    glpick_error *error) {
    settings *current = &state->current;
    context_choose(&current->context, wanted);
    const bool solid = wanted->solid_points == NOT_CHOSEN ? state->default_solid_points
                                                          : wanted->solid_points == 1;
    if (solid != state->solid_points)
        document_set_solid_points(state->doc, solid);
    state->solid_points = solid;
    if (!changes->given && current->fitted.given)
        return true;
    camera_merge(&current->given, changes);
    current->fitted = camera_fit(&current->given, state->doc->box);
    return camera_to_view(&current->fitted, &current->view, error);
}

glpick_gl_loader session_gl(session *state, glpick_error *error) {
    const context_choice choice = state->current.context, opened = state->context.choice;
    if (choice.backend != opened.backend || choice.gpu != opened.gpu)
        close_gl(state);
    if (!state->context.loader && !context_open(&state->context, choice, error))
        return NULL;
    return state->context.loader;
}

glpick_picker *session_picker(session *state, glpick_engine engine, glpick_error *error) {
    const bool by_ray = engine == GLPICK_ENGINE_RAY;
    const glpick_gl_loader loader = by_ray ? NULL : session_gl(state, error);
    if (!by_ray && !loader)
        return NULL;
    glpick_picker **picker = by_ray ? &state->ray_picker : &state->gl_picker;
    if (!*picker)
        *picker = glpick_picker_create(state->doc->scene, loader, error);
    return *picker;
}

bool session_read_selection(const session *state, const request *wanted, annotations *marked,
                            glpick_error *error) {
    const char *path = json_string_value(wanted->selection_file);
    selection_file file = {.doc = state->doc};
    const bool done = path ? selection_file_read(path, &file, error)
                           : selection_file_from_json(wanted->selection_file, &file, error) ||
                                 FAIL_AT(error, "selection");
    *marked = file.marked;
    if (done && *file.match.warning)
        text_report("warning: %s: %s", path ? path : "selection", file.match.warning);
    /* A file that does not suit the scene is no wrong usage of the options. */
    if (!done && error->status == GLPICK_ERROR_ARGUMENT)
        error->status = GLPICK_ERROR_FORMAT;
    return done;
}
