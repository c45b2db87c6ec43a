#include "viewer/files/clipboard.h"

static void add_number(gp_text *out, glpick_element_kind kind, const glpick_element *element) {
    if (kind == GLPICK_ELEMENT_EDGE)
        gp_text_printf(out, "[%u, %u]", element->number, element->other);
    else if (kind == GLPICK_ELEMENT_GROUP && element->number == GLPICK_NONE)
        gp_text_add(out, "null");
    else
        text_add_integer(out,
                         kind == GLPICK_ELEMENT_OBJECT ? element->object.index : element->number);
}

/* If the elements are of several instances, each run of one instance gets a labelled line. */
static void add_numbers(gp_text *out, glpick_element_kind kind, const element_list *elements) {
    const glpick_element *items = elements->items;
    bool mixed = false, instanced = false;
    for (size_t i = 0; i < elements->count; i++) {
        mixed |= !same_instance(&items[i], &items[0]);
        instanced |= items[i].instance > 0;
    }
    const bool labelled = kind == GLPICK_ELEMENT_OBJECT ? instanced : mixed;
    for (size_t i = 0; i < elements->count; i++) {
        const bool new_line = labelled && (i == 0 || !same_instance(&items[i], &items[i - 1]));
        gp_text_add(out, i == 0 ? "" : new_line ? "\n" : ", ");
        if (new_line) {
            gp_text_printf(out, "object %u", items[i].object.index);
            if (instanced)
                gp_text_printf(out, " instance %u", items[i].instance);
            if (kind == GLPICK_ELEMENT_OBJECT)
                continue;
            gp_text_add(out, ": ");
        }
        add_number(out, kind, &items[i]);
    }
}

bool clipboard_add_numbers(gp_text *out, const workspace *work) {
    const glpick_element_kind kind = workspace_selected_kind(work);
    element_list elements;
    const bool listed = annotations_list_in_order(&work->state.marked, work->doc, &elements);
    const size_t count = elements.count;
    add_numbers(out, kind, &elements);
    GP_RELEASE(NULL, elements);
    if (!workspace_memory_ok(work, listed && !out->failed))
        return false;
    if (count)
        notify(work->notice, NOTICE_INFO, "Copied the %s of %zu %s",
               count == 1 ? "number" : "numbers", count, element_noun(kind, count));
    else
        notify(work->notice, NOTICE_INFO, "Nothing is selected");
    return count;
}
