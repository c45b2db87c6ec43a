#include "viewer/landmarks.h"

#include "viewer/elements.h"
#include "viewer/history.h"
#include "viewer/hover.h"

#include <string.h>

#define LANDMARK_REACH 12

vector landmark_position(const document *doc, const landmark *mark) {
    number_list vertices = {0};
    vector position = {{0}};
    if (element_vertices(doc, GLPICK_ELEMENT_FACE, &mark->face, &vertices)) {
        /* Summed as offsets, so that weights which round do not scale a far-off position. */
        const vector origin = position = vertex_world_position(doc, &mark->face, vertices.items[0]);
        for (size_t i = 0; i < LANDMARK_CORNERS; i++) {
            const vector corner =
                vertex_world_position(doc, &mark->face, vertices.items[mark->corners[i]]);
            position = vector_step(position, vector_minus(corner, origin), mark->weights[i]);
        }
    }
    GP_RELEASE(NULL, vertices);
    return position;
}

static size_t corner_count(const document *doc, const glpick_element *face) {
    size_t count = 0;
    uint32_t first;
    return glpick_object_get_primitive(doc->scene, face->object, GLPICK_DIMENSION_FACE,
                                       face->number, &first, 1, &count) == GLPICK_OK
               ? count
               : 0;
}

void landmark_add_weights(gp_text *out, const document *doc, const landmark *mark,
                          const char *separator) {
    for (size_t corner = 0, count = corner_count(doc, &mark->face); corner < count; corner++) {
        double weight = 0;
        for (size_t i = 0; i < LANDMARK_CORNERS; i++)
            weight += mark->corners[i] == corner ? mark->weights[i] : 0;
        gp_text_add(out, corner ? separator : "");
        text_add_number(out, weight);
    }
}

bool landmark_from_weights(const document *doc, const glpick_element *face, const double *weights,
                           size_t count, const char *name, landmark *mark, glpick_error *error) {
    const size_t corners = corner_count(doc, face);
    if (!corners)
        return FAIL_ARGUMENT(error, "object %u has no face %u", face->object.index, face->number);
    if (count != corners)
        return FAIL_ARGUMENT(error, "face %u has %zu corners, but there are %zu weights",
                             face->number, corners, count);
    if (strlen(name) >= LANDMARK_NAME_SIZE)
        return FAIL_ARGUMENT(error, "a name has at most %d bytes", LANDMARK_NAME_SIZE - 1);
    *mark = (landmark){.face = *face};
    snprintf(mark->name, sizeof mark->name, "%s", name);
    double sum = 0;
    for (size_t corner = 0, used = 0; corner < count; corner++) {
        if (weights[corner] == 0)
            continue;
        if (used == LANDMARK_CORNERS)
            return FAIL_ARGUMENT(error, "at most %d weights may differ from 0", LANDMARK_CORNERS);
        mark->corners[used] = (uint32_t)corner;
        mark->weights[used++] = weights[corner];
        sum += weights[corner];
    }
    return fabs(sum - 1) < 1e-3 || FAIL_ARGUMENT(error, "the weights add up to %g, not to 1", sum);
}

size_t landmark_under_cursor(const editor *ed) {
    size_t nearest = NO_LANDMARK;
    double reach = LANDMARK_REACH * ed->ui_scale, pixel[3];
    for (size_t i = 0; ed->cursor_inside && i < ed->work.state.landmarks.count; i++) {
        if (!editor_project(ed, landmark_position(ed->work.doc, &ed->work.state.landmarks.items[i]),
                            pixel))
            continue;
        const double distance = hypot(pixel[0] - ed->cursor[0], pixel[1] - ed->cursor[1]);
        if (distance <= reach) {
            reach = distance;
            nearest = i;
        }
    }
    return nearest;
}

size_t landmark_meant(editor *ed) {
    const size_t count = ed->work.state.landmarks.count, hovered = landmark_under_cursor(ed);
    if (count)
        return hovered != NO_LANDMARK ? hovered : count - 1;
    editor_say(ed, "There are no landmarks. M places one at the cursor.");
    return NO_LANDMARK;
}

static void commit(editor *ed, const char *name) {
    ed->work.state.landmark_version = ++ed->last_version;
    history_commit(ed, name);
}

static bool name_is_taken(const picks *state, const char *name) {
    for (size_t i = 0; i < state->landmarks.count; i++)
        if (!strcmp(state->landmarks.items[i].name, name))
            return true;
    return false;
}

void landmark_place(editor *ed) {
    picks *state = &ed->work.state;
    const glpick_query query = hover_query(ed, MODE_FACE);
    glpick_hit hit;
    if (!ed->cursor_inside || !hover_pick(ed, &query, &hit)) {
        editor_say(ed, "Point at a face to place a landmark on it");
        return;
    }
    landmark mark = {.face = hit_element(&hit, GLPICK_ELEMENT_FACE)};
    memcpy(mark.corners, hit.weight_corners, sizeof hit.weight_corners);
    memcpy(mark.weights, hit.weights, sizeof hit.weights);
    size_t number = state->landmarks.count;
    do
        snprintf(mark.name, sizeof mark.name, "L%zu", number++);
    while (name_is_taken(state, mark.name));
    if (!editor_memory_ok(ed, GP_RESERVE(NULL, state->landmarks, state->landmarks.count + 1)) ||
        !history_begin(ed))
        return;
    state->landmarks.items[state->landmarks.count++] = mark;
    commit(ed, "landmark");
    editor_say(ed, "Placed %s. R renames it, and Delete removes it.", mark.name);
}

void landmark_rename(editor *ed, size_t index, const char *name) {
    landmark *mark = &ed->work.state.landmarks.items[index];
    if (!*name || !strcmp(name, mark->name) || !history_begin(ed))
        return;
    snprintf(mark->name, sizeof mark->name, "%s", name);
    commit(ed, "renaming");
}

void landmark_delete(editor *ed) {
    picks *state = &ed->work.state;
    const size_t index = landmark_meant(ed);
    if (index == NO_LANDMARK || !history_begin(ed))
        return;
    landmark *mark = &state->landmarks.items[index];
    editor_say(ed, "Deleted %s", mark->name);
    memmove(mark, mark + 1, (--state->landmarks.count - index) * sizeof *mark);
    commit(ed, "deletion");
}
