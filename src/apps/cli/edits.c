/* move and save. */
#include "cli/commands.h"

/* A scene of one object needs no number. */
static bool choose_object(const document *doc, const request *wanted, uint32_t *object,
                          glpick_error *error) {
    if (wanted->object == GLPICK_NONE && doc->object_count != 1)
        return FAIL_ARGUMENT(error, "object is required: the scene has %zu", doc->object_count);
    *object = wanted->object == GLPICK_NONE ? 0 : wanted->object;
    return document_check_object(doc, *object, error);
}

bool answer_move(session *state, const request *wanted, text *out, glpick_error *error) {
    const document *doc = state->doc;
    uint32_t object;
    if (!choose_object(doc, wanted, &object, error))
        return false;
    const glpick_move_desc move = {GLPICK_SIZED(glpick_move_desc), .position_type = GLPICK_DOUBLE,
                                   .positions = wanted->positions.numbers,
                                   .vertices = wanted->vertices, .count = wanted->vertex_count};
    const glpick_status status =
        glpick_object_move_vertices(doc->scene, doc->objects[object].handle, &move);
    if (status != GLPICK_OK)
        return FAIL(error, status, "object %u: %s", object, glpick_scene_error(doc->scene));
    text_add(out, ANSWER_DONE);
    return true;
}

bool answer_save(session *state, const request *wanted, text *out, glpick_error *error) {
    uint32_t object;
    if (!choose_object(state->doc, wanted, &object, error) ||
        !document_save(state->doc, object, wanted->save_path, NULL, NULL, error))
        return false;
    text_add(out, ANSWER_DONE);
    return true;
}
