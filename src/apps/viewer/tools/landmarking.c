#include "viewer/tools/landmarking.h"

#include "viewer/model/edits.h"

#include <assert.h>
#include <string.h>

#define LANDMARK_REACH 12 /* pixels at a scale of 1 */

size_t landmark_under_cursor(const picking *pick, const workspace *work) {
    size_t nearest = NO_LANDMARK;
    double reach = LANDMARK_REACH * work->ui_scale, pixel[3];
    for (size_t i = 0; pick->cursor_inside && i < work->state.landmarks.count; i++) {
        if (!workspace_project(work, landmark_position(work->doc, &work->state.landmarks.items[i]),
                               pixel))
            continue;
        const double distance = hypot(pixel[0] - pick->cursor[0], pixel[1] - pick->cursor[1]);
        if (distance <= reach) {
            reach = distance;
            nearest = i;
        }
    }
    return nearest;
}

size_t landmark_meant(const picking *pick, const workspace *work) {
    const size_t count = work->state.landmarks.count, hovered = landmark_under_cursor(pick, work);
    if (count)
        return hovered != NO_LANDMARK ? hovered : count - 1;
    notify(work->notice, NOTICE_INFO, "There are no landmarks. M places one at the cursor.");
    return NO_LANDMARK;
}

static void commit(workspace *work, const char *name) {
    work->state.landmark_version = ++work->saved.last_version;
    edit_commit(work, name);
}

static bool name_is_taken(const edit_state *state, const char *name) {
    for (size_t i = 0; i < state->landmarks.count; i++)
        if (!strcmp(state->landmarks.items[i].name, name))
            return true;
    return false;
}

void landmark_place(const picking *pick, workspace *work) {
    edit_state *state = &work->state;
    const glpick_query query = picking_query(pick, work, MODE_FACE, pick->engine);
    glpick_hit hit;
    if (!pick->cursor_inside || !picking_run(pick, work, &query, &hit)) {
        notify(work->notice, NOTICE_INFO, "Point at a face to place a landmark on it");
        return;
    }
    landmark point = {.face = hit_element(&hit, GLPICK_ELEMENT_FACE)};
    memcpy(point.corners, hit.weight_corners, sizeof hit.weight_corners);
    memcpy(point.weights, hit.weights, sizeof hit.weights);
    size_t number = state->landmarks.count;
    do
        snprintf(point.name, sizeof point.name, "L%zu", number++);
    while (name_is_taken(state, point.name));
    if (!workspace_memory_ok(work,
                             GP_RESERVE(NULL, state->landmarks, state->landmarks.count + 1)) ||
        !edit_begin(work))
        return;
    state->landmarks.items[state->landmarks.count++] = point;
    commit(work, "landmark");
    notify(work->notice, NOTICE_INFO, "Placed %s. R renames it, and Delete removes it.",
           point.name);
}

void landmark_rename(workspace *work, size_t index, const char *name) {
    assert(index < work->state.landmarks.count);
    landmark *point = &work->state.landmarks.items[index];
    if (!*name || !strcmp(name, point->name) || !edit_begin(work))
        return;
    snprintf(point->name, sizeof point->name, "%s", name);
    commit(work, "renaming");
}

void landmark_delete(const picking *pick, workspace *work) {
    edit_state *state = &work->state;
    const size_t index = landmark_meant(pick, work);
    if (index == NO_LANDMARK || !edit_begin(work))
        return;
    landmark *point = &state->landmarks.items[index];
    notify(work->notice, NOTICE_INFO, "Deleted %s", point->name);
    memmove(point, point + 1, (--state->landmarks.count - index) * sizeof *point);
    commit(work, "deletion");
}
