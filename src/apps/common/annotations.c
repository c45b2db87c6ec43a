#include "common/selection_file.h"

static glpick_selection *copy_selection(const annotations *marked, const document *doc) {
    return selection_copy_as(doc, marked->selection, glpick_selection_kind(marked->selection));
}

bool annotations_copy(annotations *copy, const annotations *source, const document *doc) {
    *copy = (annotations){.selection = copy_selection(source, doc)};
    bool ok = copy->selection && sets_copy(&copy->sets, &source->sets);
    for (size_t i = 0; ok && i < source->clicked.count; i++)
        ok = GP_PUSH(NULL, copy->clicked, source->clicked.items[i]);
    for (size_t i = 0; ok && i < source->landmarks.count; i++)
        ok = GP_PUSH(NULL, copy->landmarks, source->landmarks.items[i]);
    return ok;
}

void annotations_release(annotations *marked) {
    glpick_selection_destroy(marked->selection);
    marked->selection = NULL;
    GP_RELEASE(NULL, marked->clicked);
    sets_release(&marked->sets);
    GP_RELEASE(NULL, marked->landmarks);
}

bool annotations_list_in_order(const annotations *marked, const document *doc,
                               element_list *ordered) {
    const element_list *clicked = &marked->clicked;
    glpick_selection *rest = copy_selection(marked, doc);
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
