#include "viewer/model/history.h"

#include <assert.h>
#include <string.h>

/* The oldest steps are dropped once the history holds more than this. The newest always stays. */
#define MAX_HISTORY_BYTES ((size_t)512 << 20)

void history_step_release(history_step *step) {
    edit_state_release(&step->state);
    GP_RELEASE(NULL, step->positions);
}

void history_release(history *undo) {
    for (size_t i = 0; i < undo->steps.count; i++)
        history_step_release(&undo->steps.items[i]);
    GP_RELEASE(NULL, undo->steps);
    history_step_release(&undo->pending);
}

bool history_begin(history *undo, const edit_state *now, const document *doc) {
    assert(!undo->pending.state.marked.selection);
    /* Room for the step is reserved now, so that committing it cannot fail. */
    if (GP_RESERVE(NULL, undo->steps, undo->steps.count + 1) &&
        edit_state_copy(&undo->pending.state, now, doc))
        return true;
    history_step_release(&undo->pending);
    return false;
}

static size_t step_bytes(const history_step *step) {
    return sizeof *step + step->positions.capacity * sizeof(vertex_position) +
           step->state.marked.landmarks.capacity * sizeof(landmark) +
           (step->state.hidden ? step->state.hidden->elements.capacity / step->state.hidden->users
                               : 0) *
               sizeof(glpick_element) +
           (glpick_selection_count(step->state.marked.selection) +
            step->state.marked.clicked.capacity) *
               sizeof(glpick_element);
}

void history_commit(history *undo, const char *name) {
    assert(undo->undoable <= undo->steps.count && undo->undoable < undo->steps.capacity);
    history_step *steps = undo->steps.items;
    while (undo->steps.count > undo->undoable)
        history_step_release(&steps[--undo->steps.count]);
    const size_t newest = undo->undoable;
    steps[newest] = undo->pending;
    steps[newest].name = name;
    undo->pending = (history_step){0};
    undo->revision++;

    size_t oldest = newest;
    for (size_t bytes = step_bytes(&steps[newest]); oldest > 0; oldest--) {
        bytes += step_bytes(&steps[oldest - 1]);
        if (bytes > MAX_HISTORY_BYTES)
            break;
    }
    for (size_t i = 0; i < oldest; i++)
        history_step_release(&steps[i]);
    undo->undoable = undo->steps.count = newest + 1 - oldest;
    memmove(steps, &steps[oldest], undo->steps.count * sizeof *steps);
}
