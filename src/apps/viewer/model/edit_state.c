#include "viewer/model/edit_state.h"

bool edit_state_copy(edit_state *copy, const edit_state *source, const document *doc) {
    *copy = (edit_state){.mesh_version = source->mesh_version,
                         .landmark_version = source->landmark_version};
    copy->selection =
        selection_copy_as(doc, source->selection, glpick_selection_kind(source->selection));
    bool ok = copy->selection;
    for (size_t i = 0; ok && i < source->clicked.count; i++)
        ok = GP_PUSH(NULL, copy->clicked, source->clicked.items[i]);
    for (size_t i = 0; ok && i < source->landmarks.count; i++)
        ok = GP_PUSH(NULL, copy->landmarks, source->landmarks.items[i]);
    return ok;
}

void edit_state_release(edit_state *state) {
    glpick_selection_destroy(state->selection);
    GP_RELEASE(NULL, state->clicked);
    GP_RELEASE(NULL, state->landmarks);
    *state = (edit_state){0};
}

bool edit_state_list_in_order(const edit_state *state, const document *doc, element_list *ordered) {
    const element_list *clicked = &state->clicked;
    glpick_selection *rest =
        selection_copy_as(doc, state->selection, glpick_selection_kind(state->selection));
    bool ok =
        rest && glpick_selection_edit(rest, GLPICK_SUBTRACT, clicked->items, clicked->count) >= 0;
    *ordered = (element_list){0};
    for (size_t i = 0; ok && i < clicked->count; i++)
        ok = GP_PUSH(NULL, *ordered, clicked->items[i]);
    glpick_element element;
    for (size_t i = 0; ok && glpick_selection_get(rest, i, &element); i++)
        ok = GP_PUSH(NULL, *ordered, element);
    glpick_selection_destroy(rest);
    return ok;
}
