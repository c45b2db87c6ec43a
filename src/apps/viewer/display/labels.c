#include "viewer/display/labels.h"

#include "viewer/display/font.h"

/* More numbers than this in the window could not be read. */
#define MAX_NUMBERS 2000
/* A caption goes this far below the origin of its object. No object of the demo reaches so far. */
#define CAPTION_DROP 1.08

rectangle label_area(const workspace *work, const double pixel[2], const char *string,
                     bool centred) {
    const double scale = work->ui_scale, height = 18 * scale;
    const double width = font_text_width((int)lround(LABEL_TEXT_SIZE * scale), string) + 10 * scale;
    return centred
               ? (rectangle){pixel[0] - width / 2, pixel[1] - height / 2, width, height}
               : (rectangle){pixel[0] + 6 * scale, pixel[1] - height - 4 * scale, width, height};
}

static bool is_free(const label_list *list, rectangle a) {
    for (size_t i = 0; i < list->labels.count; i++) {
        const rectangle b = list->labels.items[i].area;
        if (a.left < b.left + b.width && b.left < a.left + a.width && a.top < b.top + b.height &&
            b.top < a.top + a.height)
            return false;
    }
    return true;
}

/* Returns whether the label had room. */
static bool add_label(label_list *list, const workspace *work, label_kind kind, gp_vec3 position,
                      bool centred, const char *string) {
    double pixel[3];
    if (!workspace_project(work, position, pixel))
        return false;
    const size_t text_at = list->strings.length;
    text_add_safe(&list->strings, string);
    gp_text_add_bytes(&list->strings, "", 1);
    if (list->strings.failed)
        return false;
    const rectangle area = label_area(work, pixel, &list->strings.data[text_at], centred);
    return is_free(list, area) && GP_PUSH(NULL, list->labels, (label){kind, area, text_at});
}

static void add_landmark(label_list *list, const picking *pick, const workspace *work,
                         const landmark *point) {
    const gp_vec3 position = landmark_position(work->doc, point);
    landmark_dot dot;
    dot.visible = pick->xray || picking_sees(pick, work, GLPICK_ELEMENT_FACE, &point->face,
                                             position, GLPICK_TOUCH);
    if (workspace_project(work, position, dot.pixel) && GP_PUSH(NULL, list->dots, dot) &&
        dot.visible)
        add_label(list, work, LABEL_LANDMARK, position, false, point->name);
}

static void add_number(label_list *list, const picking *pick, const workspace *work,
                       const glpick_element *element, gp_vec3 position) {
    const glpick_element_kind kind = workspace_selected_kind(work);
    char number[32] = "none";
    if (kind == GLPICK_ELEMENT_EDGE)
        snprintf(number, sizeof number, "%u–%u", element->number, element->other);
    else if (element->number != GLPICK_NONE)
        snprintf(number, sizeof number, "%u",
                 kind == GLPICK_ELEMENT_OBJECT ? element->object.index : element->number);
    /* Visibility is the costly test, so it is made only for a label that has room. */
    if (add_label(list, work, LABEL_NUMBER, position, kind != GLPICK_ELEMENT_VERTEX, number) &&
        kind <= GLPICK_ELEMENT_FACE && !pick->xray &&
        !picking_sees(pick, work, kind, element, position, GLPICK_CENTER))
        list->labels.count--;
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
        add_number(list, pick, work, &in_window.items[i],
                   element_center(work->doc, kind, &in_window.items[i], &scratch));
    GP_RELEASE(NULL, in_window);
    GP_RELEASE(NULL, scratch);
}

void labels_update(label_list *list, const picking *pick, const workspace *work, bool numbers) {
    list->labels.count = list->dots.count = 0;
    list->too_many_numbers = false;
    gp_text_clear(&list->strings);
    for (size_t i = 0; i < work->state.landmarks.count; i++)
        add_landmark(list, pick, work, &work->state.landmarks.items[i]);
    if (numbers)
        add_numbers(list, pick, work);
    for (size_t i = 0; !work->path && i < work->doc->object_count; i++) {
        const glpick_object_info info = object_info(work->doc, i);
        const gp_vec3 below =
            gp_add(gp_vec3_load(&info.transform[12]), (gp_vec3){0, -CAPTION_DROP, 0});
        add_label(list, work, LABEL_CAPTION, below, true, work->doc->objects[i].name);
    }
}

void labels_release(label_list *list) {
    GP_RELEASE(NULL, list->labels);
    GP_RELEASE(NULL, list->dots);
    gp_text_free(&list->strings);
}
