#include "viewer/history.h"

#include "viewer/elements.h"

#include <string.h>

/* The oldest steps go once the history holds more than this. The newest always stays. */
#define MAX_HISTORY_BYTES ((size_t)512 << 20)

void picks_release(picks *state) {
    glpick_selection_destroy(state->selection);
    GP_RELEASE(NULL, state->clicked);
    GP_RELEASE(NULL, state->landmarks);
    *state = (picks){0};
}

static void step_release(history_step *step) {
    picks_release(&step->state);
    GP_RELEASE(NULL, step->places);
}

void history_release(workspace *work) {
    for (size_t i = 0; i < work->history.count; i++)
        step_release(&work->history.items[i]);
    GP_RELEASE(NULL, work->history);
    step_release(&work->pending);
}

bool history_begin(editor *ed) {
    const picks *now = &ed->work.state;
    picks *copy = &ed->work.pending.state;
    copy->mesh_version = now->mesh_version;
    copy->landmark_version = now->landmark_version;
    copy->selection =
        glpick_selection_create(ed->work.doc->scene, glpick_selection_kind(now->selection));
    bool ok = copy->selection &&
              glpick_selection_combine(copy->selection, GLPICK_REPLACE, now->selection) >= 0 &&
              GP_RESERVE(NULL, ed->work.history, ed->work.history.count + 1);
    for (size_t i = 0; ok && i < now->clicked.count; i++)
        ok = GP_PUSH(NULL, copy->clicked, now->clicked.items[i]);
    for (size_t i = 0; ok && i < now->landmarks.count; i++)
        ok = GP_PUSH(NULL, copy->landmarks, now->landmarks.items[i]);
    if (!ok)
        step_release(&ed->work.pending);
    return editor_memory_ok(ed, ok);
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

static void drop_unselected_clicks(picks *state) {
    const bool of_vertices = glpick_selection_kind(state->selection) == GLPICK_ELEMENT_VERTEX;
    size_t kept = 0;
    for (size_t i = 0; of_vertices && i < state->clicked.count; i++)
        if (glpick_selection_contains(state->selection, &state->clicked.items[i]))
            state->clicked.items[kept++] = state->clicked.items[i];
    state->clicked.count = kept;
}

static size_t step_bytes(const history_step *step) {
    return sizeof *step + step->places.capacity * sizeof(vertex_place) +
           step->state.landmarks.capacity * sizeof(landmark) +
           (glpick_selection_count(step->state.selection) + step->state.clicked.capacity) *
               sizeof(glpick_element);
}

static void drop_oldest_steps(workspace *work) {
    history_step *steps = work->history.items;
    size_t first = work->history.count - 1;
    for (size_t bytes = step_bytes(&steps[first]); first > 0; first--) {
        bytes += step_bytes(&steps[first - 1]);
        if (bytes > MAX_HISTORY_BYTES)
            break;
    }
    for (size_t i = 0; i < first; i++)
        step_release(&steps[i]);
    work->history.count -= first;
    memmove(steps, &steps[first], work->history.count * sizeof *steps);
}

void history_commit(editor *ed, const char *name) {
    workspace *work = &ed->work;
    const picks *before = &work->pending.state;
    drop_unselected_clicks(&work->state);
    const bool reselected = !same_selection(before->selection, work->state.selection);
    ed->changes |= CHANGED_OVERLAY | (reselected ? CHANGED_SELECTION : 0);
    if (!reselected && before->clicked.count == work->state.clicked.count &&
        before->mesh_version == work->state.mesh_version &&
        before->landmark_version == work->state.landmark_version) {
        step_release(&work->pending);
        return;
    }
    while (work->history.count > work->history_place)
        step_release(&work->history.items[--work->history.count]);
    work->pending.name = name;
    work->history.items[work->history.count++] = work->pending;
    work->pending = (history_step){0};
    drop_oldest_steps(work);
    work->history_place = work->history.count;
}

static void swap_picks(editor *ed, picks *other) {
    const picks kept = ed->work.state;
    ed->work.state = *other;
    *other = kept;
    glpick_selection *selection = ed->work.state.selection;
    const glpick_element_kind kind = glpick_selection_kind(selection);
    if (ed->mode != MODE_AUTO && mode_table[ed->mode].selects != kind &&
        glpick_selection_count(selection))
        ed->mode = mode_for_kind(kind);
    ed->hover_stale = true;
    ed->changes |= CHANGED_SELECTION;
}

void history_abort(editor *ed) {
    swap_picks(ed, &ed->work.pending.state);
    step_release(&ed->work.pending);
}

/* Exchanges the positions of one object's run of places with the scene's. */
static bool swap_run(editor *ed, vertex_place *places, size_t count) {
    const document *doc = ed->work.doc;
    const glpick_object object = doc->objects[places->object].handle;
    uint32_t *numbers = calloc(count, sizeof *numbers);
    if (!numbers)
        return editor_memory_ok(ed, false);
    vertex_place *present = &ed->work.moved.items[ed->work.moved.count];
    for (size_t i = 0; i < count; i++) {
        present[i] = places[i];
        numbers[i] = places[i].vertex;
        glpick_object_get_positions(doc->scene, object, numbers[i], 1, present[i].position);
    }
    const glpick_move_desc move = {GLPICK_SIZED(glpick_move_desc),
                                   .position_type = GLPICK_DOUBLE,
                                   .positions = places->position,
                                   .position_stride = sizeof *places,
                                   .vertices = numbers,
                                   .count = count};
    const bool ok = glpick_object_move_vertices(doc->scene, object, &move) == GLPICK_OK;
    free(numbers);
    if (!ok) {
        editor_complain(ed, "%s", glpick_scene_error(doc->scene));
        return false;
    }
    memcpy(places, present, count * sizeof *places);
    ed->work.moved.count += count;
    return true;
}

static bool swap_step(editor *ed, history_step *step) {
    vertex_place *places = step->places.items;
    bool ok = editor_memory_ok(
        ed, GP_RESERVE(NULL, ed->work.moved, ed->work.moved.count + step->places.count));
    for (size_t first = 0, end = 0; ok && first < step->places.count; first = end) {
        while (end < step->places.count && places[end].object == places[first].object)
            end++;
        ok = swap_run(ed, &places[first], end - first);
    }
    if (step->places.count)
        editor_shape_changed(ed);
    if (ok)
        swap_picks(ed, &step->state);
    return ok;
}

void history_undo(editor *ed) {
    workspace *work = &ed->work;
    if (work->history_place == 0)
        editor_say(ed, "Nothing to undo");
    else if (swap_step(ed, &work->history.items[work->history_place - 1]))
        editor_say(ed, "Undid the %s", work->history.items[--work->history_place].name);
}

void history_redo(editor *ed) {
    workspace *work = &ed->work;
    if (work->history_place == work->history.count)
        editor_say(ed, "Nothing to redo");
    else if (swap_step(ed, &work->history.items[work->history_place]))
        editor_say(ed, "Redid the %s", work->history.items[work->history_place++].name);
}
