#include "viewer/labels.h"

#include "viewer/elements.h"
#include "viewer/landmarks.h"

/* More in the window than this could not be read, and would cost a ray each. */
#define MAX_NUMBERS 2000
/* The demo's shapes stand about their origins, and reach less far down than this. */
#define CAPTION_DROP 1.08

static void add_label(label_list *list, const editor *ed, label_kind kind, vector position,
                      bool hidden, const char *string) {
    double pixel[3];
    if (!editor_project(ed, position, pixel))
        return;
    const label added = {kind, {pixel[0], pixel[1]}, hidden, list->strings.length};
    text_add_safe(&list->strings, string);
    gp_text_add_bytes(&list->strings, "", 1);
    if (!list->strings.failed)
        (void)GP_PUSH(NULL, list->labels, added);
}

static void add_captions(label_list *list, const editor *ed) {
    const document *doc = ed->work.doc;
    for (size_t i = 0; i < doc->object_count; i++) {
        glpick_object_info info = {GLPICK_SIZED(glpick_object_info)};
        glpick_object_get_info(doc->scene, doc->objects[i].handle, &info);
        add_label(list, ed, LABEL_CAPTION,
                  vector_step(vector_of(&info.transform[12]), vector_axis(1), -CAPTION_DROP), false,
                  doc->objects[i].name);
    }
}

static void add_number(label_list *list, const editor *ed, glpick_element_kind kind,
                       const glpick_element *element, vector position) {
    if (kind <= GLPICK_ELEMENT_FACE && !ed->xray &&
        editor_point_is_hidden(ed, position, kind == GLPICK_ELEMENT_FACE ? element : NULL))
        return;
    char number[32] = "none";
    if (kind == GLPICK_ELEMENT_EDGE)
        snprintf(number, sizeof number, "%u–%u", element->number, element->other);
    else if (element->number != GLPICK_NONE)
        snprintf(number, sizeof number, "%u",
                 kind == GLPICK_ELEMENT_OBJECT ? element->object.index : element->number);
    add_label(list, ed, LABEL_NUMBER, position, false, number);
}

static void add_numbers(label_list *list, const editor *ed) {
    glpick_selection *selection = ed->work.state.selection;
    const glpick_element_kind kind = glpick_selection_kind(selection);
    number_list scratch = {0};
    element_list in_window = {0};
    glpick_element element;
    double pixel[3];
    for (size_t i = 0; !list->too_many_numbers && glpick_selection_get(selection, i, &element); i++)
        if (editor_project(ed, element_center(ed->work.doc, kind, &element, &scratch), pixel))
            list->too_many_numbers =
                in_window.count == MAX_NUMBERS || !GP_PUSH(NULL, in_window, element);
    for (size_t i = 0; !list->too_many_numbers && i < in_window.count; i++)
        add_number(list, ed, kind, &in_window.items[i],
                   element_center(ed->work.doc, kind, &in_window.items[i], &scratch));
    GP_RELEASE(NULL, in_window);
    GP_RELEASE(NULL, scratch);
}

void labels_update(label_list *list, const editor *ed) {
    list->labels.count = 0;
    list->too_many_numbers = false;
    gp_text_clear(&list->strings);
    for (size_t i = 0; i < ed->work.state.landmarks.count; i++) {
        const landmark *mark = &ed->work.state.landmarks.items[i];
        const vector position = landmark_position(ed->work.doc, mark);
        add_label(list, ed, LABEL_LANDMARK, position,
                  !ed->xray && editor_point_is_hidden(ed, position, &mark->face), mark->name);
    }
    if (ed->show_numbers)
        add_numbers(list, ed);
    if (!ed->work.path)
        add_captions(list, ed);
}

void labels_release(label_list *list) {
    GP_RELEASE(NULL, list->labels);
    gp_text_free(&list->strings);
}
