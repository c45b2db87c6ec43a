#include "viewer/display/labels.h"

/* More numbers than this in the window could not be read. */
#define MAX_NUMBERS 2000
/* A caption goes this far below the origin of its object. No object of the demo reaches so far. */
#define CAPTION_DROP 1.08
/* How far a lone face's labels stand off from its corners and its arrow, at a scale of 1. */
#define LABEL_STANDOFF 22
/* A face with more corners than this has too many to number. */
#define MAX_NUMBERED_CORNERS 32

/* Returns whether the label had room. */
static bool add_label(label_list *list, const workspace *work, label_kind kind, gp_vec3 position,
                      bool centred, const char *string) {
    double pixel[3];
    return workspace_project(work, position, pixel) &&
           labels_add(list, kind, pixel, centred, string);
}

bool selected_face_arrow(const workspace *work, gp_vec3 ends[2]) {
    glpick_element face;
    if (workspace_selected_kind(work) != GLPICK_ELEMENT_FACE ||
        workspace_selected_count(work) != 1 ||
        !glpick_selection_get(work->state.marked.selection, 0, &face))
        return false;
    number_list loop = {0};
    const gp_vec3 normal = face_world_normal(work->doc, &face, &loop);
    ends[0] = element_center(work->doc, GLPICK_ELEMENT_FACE, &face, &loop);
    double reach = 0;
    for (size_t i = 0; i < loop.count; i++)
        reach = fmax(reach,
                     gp_distance(ends[0], vertex_world_position(work->doc, &face, loop.items[i])));
    ends[1] = gp_add_scaled(ends[0], normal, 1.4 * reach);
    GP_RELEASE(NULL, loop);
    return true;
}

/* Adds a label beyond a point, as seen from `center`, so that it leaves the point clear. If that
 * place is taken, it goes farther out. */
static bool add_beyond(label_list *list, const workspace *work, label_kind kind, gp_vec3 center,
                       gp_vec3 point, const char *string) {
    double from[3], to[3];
    if (!workspace_project(work, center, from) || !workspace_project(work, point, to))
        return false;
    const double length = hypot(to[0] - from[0], to[1] - from[1]);
    const double way[2] = {length > 1 ? 1.5 * (to[0] - from[0]) / length : 0,
                           length > 1 ? (to[1] - from[1]) / length : -1};
    for (int steps = 1; steps <= 3; steps++) {
        const double step = steps * LABEL_STANDOFF * list->scale;
        if (labels_add(list, kind, (double[]){to[0] + step * way[0], to[1] + step * way[1]}, true,
                       string))
            return true;
    }
    return false;
}

/* A lone face has its number at the tip of its normal, and its vertices' round its corners. */
static void add_lone_face(label_list *list, const workspace *work, const gp_vec3 arrow[2]) {
    glpick_element face;
    number_list loop = {0};
    char text[32];
    glpick_selection_get(work->state.marked.selection, 0, &face);
    element_vertices(work->doc, GLPICK_ELEMENT_FACE, &face, &loop);
    snprintf(text, sizeof text, "f%u", face.number);
    if (!add_beyond(list, work, LABEL_NUMBER, arrow[0], arrow[1], text))
        add_label(list, work, LABEL_NUMBER, arrow[0], false, text);
    for (size_t i = 0; loop.count <= MAX_NUMBERED_CORNERS && i < loop.count; i++) {
        const gp_vec3 corner = vertex_world_position(work->doc, &face, loop.items[i]);
        snprintf(text, sizeof text, "v%u", loop.items[i]);
        add_beyond(list, work, LABEL_CORNER, arrow[0], corner, text);
    }
    GP_RELEASE(NULL, loop);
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
    glpick_selection *selection = work->state.marked.selection;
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
    const bool fitting = workspace_is_fitting(work);
    gp_vec3 arrow[2];
    labels_clear(list, work->ui_scale);
    labels_add_landmarks(list, work->doc, pick->xray || fitting ? NULL : work->picker, &work->view,
                         &work->state.marked.landmarks);
    if (numbers && selected_face_arrow(work, arrow))
        add_lone_face(list, work, arrow);
    else if (numbers && !fitting)
        add_numbers(list, pick, work);
    for (size_t i = 0; !work->path && i < work->doc->object_count; i++) {
        const glpick_object_info info = object_info(work->doc, i);
        const gp_vec3 below =
            gp_add(gp_vec3_load(&info.transform[12]), (gp_vec3){0, -CAPTION_DROP, 0});
        add_label(list, work, LABEL_CAPTION, below, true, work->doc->objects[i].name);
    }
}
