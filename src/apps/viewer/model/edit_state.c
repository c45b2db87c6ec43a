#include "viewer/model/edit_state.h"

bool edit_state_copy(edit_state *copy, const edit_state *source, const document *doc) {
    *copy = *source;
    if (copy->hidden)
        copy->hidden->users++;
    return annotations_copy(&copy->marked, &source->marked, doc);
}

void edit_state_release(edit_state *state) {
    annotations_release(&state->marked);
    hiding_release(state->hidden);
    *state = (edit_state){0};
}
