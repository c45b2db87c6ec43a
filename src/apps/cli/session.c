#include "cli/session.h"

#include "cli/speck_warning.h"
#include "common/output_file.h"

#include <stdarg.h>
#include <stdlib.h>

enum { MOST_WARNINGS = 20, WARNING_SIZE = 1024 };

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

void session_warn(session *state, const char *format, ...) {
    if (state->warning_count > MOST_WARNINGS)
        return;
    char message[WARNING_SIZE];
    va_list values;
    va_start(values, format);
    (void)vsnprintf(message, sizeof message, format, values);
    va_end(values);
    const bool is_last = state->warning_count++ == MOST_WARNINGS;
    text_report("warning: %s",
                is_last ? "further warnings about cameras and file names are left out" : message);
}

bool session_check_output(const session *state, const request *wanted, const char *path,
                          glpick_error *error) {
    const char *const others[] = {state->camera_path, json_string_value(wanted->camera_file),
                                  json_string_value(wanted->selection_file)};
    return output_spares_files(path, others, GP_COUNT_OF(others), error) &&
           output_spares_models(path, state->doc, error);
}

bool request_camera_file(const request *wanted, camera *file, glpick_error *error) {
    json_t *value = wanted->camera_file;
    *file = (camera){0};
    if (json_is_string(value))
        return camera_read_file(json_string_value(value), file, error);
    return !value || camera_from_json(value, file, error) || FAIL_AT(error, "camera");
}

/* The bounds are those of now, since edits may have moved the scene into view. */
static void warn_of_doubt(session *state) {
    double min[3], max[3];
    const gp_aabb box =
        glpick_scene_bounds(state->doc->scene, min, max) ? gp_aabb_load(min, max) : gp_aabb_empty();
    const char *doubt = camera_doubt(&state->current.fitted, &state->current.view, box);
    if (doubt)
        session_warn(state, "%s", doubt);
}

static bool views_are_equal(const glpick_view *a, const glpick_view *b) {
    bool equal = a->flags == b->flags;
    for (int i = 0; i < 16; i++)
        equal &= a->view[i] == b->view[i] && a->projection[i] == b->projection[i];
    return equal;
}

/* A new camera file takes the place of the last one, and keeps nothing of it. View keys that were
 * given outside files stay in force, except those that the new file has too. */
static bool update_camera(session *state, const camera *file, const camera *keys,
                          glpick_error *error) {
    settings *current = &state->current;
    if (file) {
        current->file = *file;
        current->given = current->keys;
        camera_merge(&current->given, file);
    }
    camera_override(&current->keys, keys);
    camera_override(&current->given, keys);
    const glpick_view before = current->view;
    current->fitted = camera_fit(&current->given, state->doc->box);
    if (!camera_to_view(&current->fitted, &current->view, error))
        return false;
    const char *size_doubt = camera_size_doubt(&current->file, keys, &current->given);
    if (size_doubt)
        session_warn(state, "%s", size_doubt);
    if (current->given.given && !views_are_equal(&before, &current->view))
        warn_of_doubt(state);
    return true;
}

bool session_update(session *state, const camera *file, const request *wanted,
                    glpick_error *error) {
    settings *current = &state->current;
    context_choose(&current->context, wanted);
    const bool solid = wanted->solid_points == NOT_CHOSEN ? state->default_solid_points
                                                          : wanted->solid_points == 1;
    if (solid != state->solid_points)
        document_set_solid_points(state->doc, solid);
    state->solid_points = solid;
    if (!wanted->camera_file && !wanted->camera_keys.given && current->fitted.given)
        return true;
    return update_camera(state, wanted->camera_file ? file : NULL, &wanted->camera_keys, error);
}

const glpick_view *session_view(session *state) {
    const settings *current = &state->current;
    gp_text warning = {0};
    if (!state->warned_of_speck &&
        speck_warning_add(&warning, state->doc, &current->given, &current->view)) {
        session_warn(state, "%s", gp_text_string(&warning));
        state->warned_of_speck = true;
    }
    gp_text_free(&warning);
    return &current->view;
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
