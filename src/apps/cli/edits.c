/* The ops that change an object, and save. */
#include "cli/commands.h"

#include <math.h>
#include <stdlib.h>

/* The object's number may be left out if the scene has only one. */
static bool choose_object(const document *doc, const request *wanted, uint32_t *object,
                          glpick_error *error) {
    if (wanted->object == GLPICK_NONE && doc->object_count != 1)
        return FAIL_ARGUMENT(error, "object is required: the scene has %zu", doc->object_count);
    *object = wanted->object == GLPICK_NONE ? 0 : wanted->object;
    return document_check_object(doc, *object, error);
}

/* A mesh of floats rounds a position during the move, so only here can the rounding be seen. */
static void note_rounding(session *state, uint32_t object, const value_list *positions) {
    glpick_object_info info = {GLPICK_SIZED(glpick_object_info)};
    if (glpick_object_get_info(state->doc->scene, state->doc->objects[object].handle, &info) < 0 ||
        info.position_type != GLPICK_FLOAT)
        return;
    for (size_t i = 0; i < positions->count; i++) {
        const double asked = positions->numbers[i];
        state->rounding[object] = fmax(state->rounding[object], fabs(asked - (float)asked));
    }
}

static void warn_of_rounding(const session *state, uint32_t object, const char *path) {
    const document_source *source = state->doc->objects[object].source;
    if (!state->rounding || !source)
        return;
    double most = 0;
    for (uint32_t part = 0; part < glpick_model_part_count(source->model); part++)
        most = fmax(most, state->rounding[source->objects[part].index]);
    if (most > 0)
        text_report(
            "warning: %s: moved positions were rounded, by up to %.2g, to the 32-bit floats "
            "that %s holds",
            path, most, source->path);
}

bool answer_move(session *state, const request *wanted, gp_text *out, glpick_error *error) {
    const document *doc = state->doc;
    uint32_t object;
    if (!choose_object(doc, wanted, &object, error))
        return false;
    if (!state->rounding)
        state->rounding = calloc(doc->object_count, sizeof *state->rounding);
    if (!state->rounding)
        return FAIL_MEMORY(error);
    const glpick_move_desc move = {GLPICK_SIZED(glpick_move_desc), .position_type = GLPICK_DOUBLE,
                                   .positions = wanted->positions.numbers,
                                   .vertices = wanted->vertices.numbers,
                                   .count = wanted->vertices.count};
    if (!scene_succeeded(
            doc->scene, glpick_object_move_vertices(doc->scene, doc->objects[object].handle, &move),
            error))
        return FAIL_AT(error, "object %u", object);
    note_rounding(state, object, &wanted->positions);
    gp_text_add(out, ANSWER_DONE);
    return true;
}

static bool set_hidden(const document *doc, const request *wanted, bool hidden, gp_text *out,
                       glpick_error *error) {
    uint32_t object;
    gp_text_add(out, ANSWER_DONE);
    return choose_object(doc, wanted, &object, error) &&
           (document_hide(doc, object, wanted->faces.numbers, wanted->faces.count, hidden, error) ||
            FAIL_AT(error, "object %u", object));
}

bool answer_hide(session *state, const request *wanted, gp_text *out, glpick_error *error) {
    return set_hidden(state->doc, wanted, true, out, error);
}

bool answer_show(session *state, const request *wanted, gp_text *out, glpick_error *error) {
    return set_hidden(state->doc, wanted, false, out, error);
}

static bool set_mesh(document *doc, const request *wanted, bool append, gp_text *out,
                     glpick_error *error) {
    uint32_t object;
    gp_text_add(out, ANSWER_DONE);
    glpick_mesh_desc mesh = {GLPICK_SIZED(glpick_mesh_desc),
                             .flags = append ? GLPICK_MESH_APPEND : 0};
    return choose_object(doc, wanted, &object, error) &&
           ((mesh_from_json(wanted->mesh, &wanted->allocator, &mesh, error) &&
             document_set_mesh(doc, object, &mesh, error)) ||
            FAIL_AT(error, "mesh"));
}

bool answer_replace(session *state, const request *wanted, gp_text *out, glpick_error *error) {
    return set_mesh(state->doc, wanted, false, out, error);
}

bool answer_append(session *state, const request *wanted, gp_text *out, glpick_error *error) {
    return set_mesh(state->doc, wanted, true, out, error);
}

bool answer_save(session *state, const request *wanted, gp_text *out, glpick_error *error) {
    uint32_t object;
    if (!choose_object(state->doc, wanted, &object, error) ||
        !document_save(state->doc, object, wanted->save_path, NULL, NULL, error))
        return false;
    warn_of_rounding(state, object, wanted->save_path);
    gp_text_add(out, ANSWER_DONE);
    return true;
}
