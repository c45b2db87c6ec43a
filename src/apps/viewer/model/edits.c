#include "viewer/model/edits.h"

#include <assert.h>
#include <stdlib.h>

bool edit_begin(workspace *work) {
    return workspace_memory_ok(work, history_begin(&work->history, &work->state, work->doc));
}

static bool same_selection(glpick_selection *a, glpick_selection *b) {
    const size_t count = glpick_selection_count(a);
    if (count != glpick_selection_count(b) ||
        (count && glpick_selection_kind(a) != glpick_selection_kind(b)))
        return false;
    glpick_element in_a, in_b;
    for (size_t i = 0; glpick_selection_get(a, i, &in_a) && glpick_selection_get(b, i, &in_b); i++)
        if (!same_element(&in_a, &in_b))
            return false;
    return true;
}

void edit_commit(workspace *work, const char *name) {
    edit_state *now = &work->state;
    const edit_state *before = &work->history.pending.state;
    assert(before->selection);
    size_t kept = 0;
    for (size_t i = 0; i < now->clicked.count; i++)
        if (workspace_has_selected(work, GLPICK_ELEMENT_VERTEX, &now->clicked.items[i]))
            now->clicked.items[kept++] = now->clicked.items[i];
    now->clicked.count = kept;

    const bool reselected = !same_selection(before->selection, now->selection);
    work->changes |= CHANGED_OVERLAY | (reselected ? CHANGED_SELECTION : 0);
    if (reselected || before->clicked.count != kept || before->mesh_version != now->mesh_version ||
        before->landmark_version != now->landmark_version)
        history_commit(&work->history, name);
    else
        history_step_release(&work->history.pending);
}

static void swap_state(workspace *work, edit_state *other) {
    assert(other->selection);
    const edit_state present = work->state;
    work->state = *other;
    *other = present;
    work->changes |= CHANGED_SELECTION;
}

void edit_abort(workspace *work) {
    swap_state(work, &work->history.pending.state);
    history_step_release(&work->history.pending);
}

bool edit_end_selection(workspace *work, bool ok) {
    if (ok)
        edit_commit(work, "selection");
    else
        edit_abort(work);
    return ok;
}

/* Swaps some positions of one object with those that the scene has. */
static bool swap_positions(workspace *work, vertex_position *stored, size_t count) {
    const document *doc = work->doc;
    const glpick_object object = doc->objects[stored->object].handle;
    uint32_t *numbers = calloc(count, sizeof *numbers);
    gp_vec3 *present = calloc(count, sizeof *present);
    const bool allocated = numbers && present;
    for (size_t i = 0; allocated && i < count; i++) {
        numbers[i] = stored[i].vertex;
        present[i] = vertex_local_position(doc, object, numbers[i]);
    }
    const glpick_move_desc move = {GLPICK_SIZED(glpick_move_desc),
                                   .position_type = GLPICK_DOUBLE,
                                   .positions = &stored->local,
                                   .position_stride = sizeof *stored,
                                   .vertices = numbers,
                                   .count = count};
    const bool ok =
        allocated && glpick_object_move_vertices(doc->scene, object, &move) == GLPICK_OK;
    for (size_t i = 0; ok && i < count; i++)
        stored[i].local = present[i];
    free(numbers);
    free(present);
    return notice_check(work->notice, ok,
                        allocated ? glpick_scene_error(doc->scene) : "out of memory");
}

static bool swap_step(workspace *work, history_step *step) {
    assert(!work->history.pending.state.selection);
    vertex_position *stored = step->positions.items;
    bool ok = true;
    for (size_t first = 0, end = 0; ok && first < step->positions.count; first = end) {
        while (end < step->positions.count && stored[end].object == stored[first].object)
            end++;
        ok = swap_positions(work, &stored[first], end - first);
    }
    if (step->positions.count)
        workspace_vertices_moved(work, stored, step->positions.count);
    if (ok)
        swap_state(work, &step->state);
    return ok;
}

void edit_undo(workspace *work) {
    history *undo = &work->history;
    if (undo->undoable == 0)
        notify(work->notice, NOTICE_INFO, "Nothing to undo");
    else if (swap_step(work, &undo->steps.items[undo->undoable - 1]))
        notify(work->notice, NOTICE_INFO, "Undid the %s", undo->steps.items[--undo->undoable].name);
}

void edit_redo(workspace *work) {
    history *undo = &work->history;
    if (undo->undoable == undo->steps.count)
        notify(work->notice, NOTICE_INFO, "Nothing to redo");
    else if (swap_step(work, &undo->steps.items[undo->undoable]))
        notify(work->notice, NOTICE_INFO, "Redid the %s", undo->steps.items[undo->undoable++].name);
}
