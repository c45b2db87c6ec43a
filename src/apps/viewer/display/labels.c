#include "viewer/display/labels.h"

/* More numbers than this in the window could not be read, and each costs a visibility query. */
#define MAX_NUMBERS 2000
/* A caption goes this far below the origin of its object. No object of the demo reaches so far. */
#define CAPTION_DROP 1.08

static void add_label(label_list *list, const workspace *work, label_kind kind, gp_vec3 position,
                      bool hidden, const char *string) {
    double pixel[3];
    if (!workspace_project(work, position, pixel))
        return;
    const label added = {kind, {pixel[0], pixel[1]}, hidden, list->strings.length};
    text_add_safe(&list->strings, string);
    gp_text_add_bytes(&list->strings, "", 1);
    if (!list->strings.failed)
        (void)GP_PUSH(NULL, list->labels, added);
}

static void add_captions(label_list *list, const workspace *work) {
    const document *doc = work->doc;
    for (size_t i = 0; i < doc->object_count; i++) {
        const glpick_object_info info = object_info(doc, i);
        add_label(list, work, LABEL_CAPTION,
                  gp_add_scaled(gp_vec3_load(&info.transform[12]), gp_axis(1), -CAPTION_DROP),
                  false, doc->objects[i].name);
    }
}

static void add_number(label_list *list, const picking *pick, const workspace *work,
                       glpick_element_kind kind, const glpick_element *element, gp_vec3 position) {
    if (kind <= GLPICK_ELEMENT_FACE && !pick->xray &&
        !picking_sees(pick, work, kind, element, position, GLPICK_CENTER))
        return;
    char number[32] = "none";
    if (kind == GLPICK_ELEMENT_EDGE)
        snprintf(number, sizeof number, "%u–%u", element->number, element->other);
    else if (element->number != GLPICK_NONE)
        snprintf(number, sizeof number, "%u",
                 kind == GLPICK_ELEMENT_OBJECT ? element->object.index : element->number);
    add_label(list, work, LABEL_NUMBER, position, false, number);
}

static void add_numbers(label_list *list, const picking *pick, const workspace *work) {
    glpick_selection *selection = work->state.selection;
    const glpick_element_kind kind = glpick_selection_kind(selection);
    number_list scratch = {0};
    element_list in_window = {0};
    glpick_element element;
    double pixel[3];
    for (size_t i = 0; !list->too_many_numbers && glpick_selection_get(selection, i, &element); i++)
        if (workspace_project(work, element_center(work->doc, kind, &element, &scratch), pixel))
            list->too_many_numbers =
                in_window.count == MAX_NUMBERS || !GP_PUSH(NULL, in_window, element);
    for (size_t i = 0; !list->too_many_numbers && i < in_window.count; i++)
        add_number(list, pick, work, kind, &in_window.items[i],
                   element_center(work->doc, kind, &in_window.items[i], &scratch));
    GP_RELEASE(NULL, in_window);
    GP_RELEASE(NULL, scratch);
}

void labels_update(label_list *list, const picking *pick, const workspace *work, bool numbers) {
    list->labels.count = 0;
    list->too_many_numbers = false;
    gp_text_clear(&list->strings);
    for (size_t i = 0; i < work->state.landmarks.count; i++) {
        const landmark *point = &work->state.landmarks.items[i];
        const gp_vec3 position = landmark_position(work->doc, point);
        const bool shows = pick->xray || picking_sees(pick, work, GLPICK_ELEMENT_FACE, &point->face,
                                                      position, GLPICK_TOUCH);
        add_label(list, work, LABEL_LANDMARK, position, !shows, point->name);
    }
    if (numbers)
        add_numbers(list, pick, work);
    if (!work->path)
        add_captions(list, work);
}

void labels_release(label_list *list) {
    GP_RELEASE(NULL, list->labels);
    gp_text_free(&list->strings);
}
