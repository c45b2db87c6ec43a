#include "viewer/model/edits.h"

#include <assert.h>
#include <stdlib.h>

bool edit_begin(workspace *work) {
    return workspace_memory_ok(work, history_begin(&work->history, &work->state, work->doc));
}

/* The workspace_changes that lead from one state to the other. */
static unsigned differences(const edit_state *a, const edit_state *b) {
    return (a->selection_version != b->selection_version ? CHANGED_SELECTION : 0u) |
           (a->set_version != b->set_version ? CHANGED_SETS : 0u) |
           (a->landmark_version != b->landmark_version ? CHANGED_LABELS : 0u) |
           (a->mesh_version != b->mesh_version || a->hidden != b->hidden ? CHANGED_SCENE : 0u);
}

void edit_commit(workspace *work, const char *name) {
    edit_state *now = &work->state;
    const edit_state *before = &work->history.pending.state;
    assert(before->marked.selection);
    size_t kept = 0;
    for (size_t i = 0; i < now->marked.clicked.count; i++)
        if (workspace_has_selected(work, GLPICK_ELEMENT_VERTEX, &now->marked.clicked.items[i]))
            now->marked.clicked.items[kept++] = now->marked.clicked.items[i];
    now->marked.clicked.count = kept;

    const bool reselected = !selection_equals(before->marked.selection, now->marked.selection);
    if (reselected)
        now->selection_version = workspace_new_version(work);
    const unsigned changes = differences(before, now);
    work->changes |= CHANGED_OVERLAY | changes;
    if (changes || before->marked.clicked.count != kept)
        history_commit(&work->history, name);
    else
        history_step_release(&work->history.pending);
}

void edit_apply_hiding(workspace *work, const hiding *record) {
    workspace_finish_fit(work);
    workspace_memory_ok(work, hiding_apply(record, work->doc, &work->parts));
    workspace_bounds_changed(work);
}

static void swap_state(workspace *work, edit_state *other) {
    assert(other->marked.selection);
    const edit_state present = work->state;
    work->state = *other;
    *other = present;
    work->changes |= CHANGED_SELECTION | differences(&present, &work->state);
    if (present.hidden != work->state.hidden)
        edit_apply_hiding(work, work->state.hidden);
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
    assert(!work->history.pending.state.marked.selection);
    vertex_position *stored = step->positions.items;
    bool ok = true;
    work->history.revision++;
    if (step->positions.count)
        workspace_finish_fit(work);
    for (size_t first = 0, end = 0; ok && first < step->positions.count; first = end) {
        while (end < step->positions.count && stored[end].object == stored[first].object)
            end++;
        ok = swap_positions(work, &stored[first], end - first);
    }
    if (step->positions.count)
        workspace_vertices_moved(work, stored, step->positions.count, true);
    if (ok)
        swap_state(work, &step->state);
    return ok;
}

void edit_retract(workspace *work) {
    history *undo = &work->history;
    assert(undo->undoable > 0 && undo->undoable == undo->steps.count);
    if (swap_step(work, &undo->steps.items[undo->undoable - 1]))
        history_step_release(&undo->steps.items[undo->steps.count = --undo->undoable]);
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
