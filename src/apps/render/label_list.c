#include "render/label_list.h"

#include "render/painter.h"

#define TEXT_SIZE 12
#define LABEL_HEIGHT 18
#define PADDING 5

void labels_clear(label_list *list, double scale) {
    list->scale = scale;
    list->labels.count = list->dots.count = 0;
    list->too_many_numbers = false;
    gp_text_clear(&list->strings);
}

void labels_release(label_list *list) {
    GP_RELEASE(NULL, list->labels);
    GP_RELEASE(NULL, list->dots);
    gp_text_free(&list->strings);
}

static int text_size(const label_list *list) {
    return (int)lround(TEXT_SIZE * list->scale);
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

bool labels_add(label_list *list, label_kind kind, const double pixel[2], bool centred,
                const char *string) {
    const size_t text_at = list->strings.length;
    text_add_safe(&list->strings, string);
    gp_text_add_bytes(&list->strings, "", 1);
    if (list->strings.failed)
        return false;
    const double scale = list->scale, height = LABEL_HEIGHT * scale;
    const double width =
        font_text_width(text_size(list), &list->strings.data[text_at]) + 2 * PADDING * scale;
    /* A name or a measure tries each corner round its point, starting at the top right. */
    for (int corner = 0; corner < (kind >= LABEL_MEASURE && !centred ? 4 : 1); corner++) {
        const double right = centred      ? 0
                             : corner & 2 ? -1
                                          : 1,
                     down = centred      ? 0
                            : corner & 1 ? 1
                                         : -1;
        const rectangle area = {pixel[0] - width / 2 + right * (width / 2 + 6 * scale),
                                pixel[1] - height / 2 + down * (height / 2 + 4 * scale), width,
                                height};
        if (is_free(list, area))
            return GP_PUSH(NULL, list->labels, (label){kind, area, text_at});
    }
    return false;
}

void labels_add_landmarks(label_list *list, const document *doc, glpick_picker *picker,
                          const glpick_view *view, const landmark_list *landmarks) {
    for (size_t i = 0; i < landmarks->count; i++) {
        const landmark *point = &landmarks->items[i];
        if (point->site == LANDMARK_UNPLACED)
            continue;
        const gp_vec3 at = landmark_position(doc, point);
        landmark_dot dot = {.visible = true};
        if (!view_project(view, at, dot.pixel))
            continue;
        if (picker)
            glpick_are_visible(picker, view, NULL, (double[]){at.x, at.y, at.z}, 1, &dot.visible);
        if (GP_PUSH(NULL, list->dots, dot) && dot.visible)
            labels_add(list,
                       landmark_name_is_repeated(landmarks, i) ? LABEL_REPEATED_LANDMARK
                                                               : LABEL_LANDMARK,
                       dot.pixel, false, point->name);
    }
}

void labels_paint(painter *paint, const label_list *list) {
    const struct {
        ink text, box;
    } styles[] = {[LABEL_CAPTION] = {INK_QUIET, {0, 0, 0, 0}},
                  [LABEL_NUMBER] = {{1, 0.82f, 0.55f, 1}, INK_PANEL},
                  [LABEL_CORNER] = {INK_TEXT, INK_PANEL},
                  [LABEL_MEASURE] = {INK_TEXT, INK_PANEL},
                  [LABEL_LANDMARK] = {{1, 0.72f, 0.9f, 1}, INK_PANEL},
                  [LABEL_REPEATED_LANDMARK] = {INK_TEXT, {0.72f, 0.10f, 0.10f, 0.95f}}};
    for (size_t i = 0; i < list->dots.count; i++) {
        const landmark_dot *dot = &list->dots.items[i];
        paint_dot(paint, dot->pixel, 4, list->scale, (ink){LANDMARK_RGB, dot->visible ? 1 : 0.3f});
    }
    for (size_t i = 0; i < list->labels.count && font_is_built_in(); i++) {
        const label *item = &list->labels.items[i];
        const rectangle area = item->area;
        if (styles[item->kind].box.alpha > 0)
            paint_box(paint, area, 4 * list->scale, styles[item->kind].box);
        paint_text(paint, area.left + PADDING * list->scale, area.top + area.height / 2,
                   text_size(list), &list->strings.data[item->text_at], styles[item->kind].text);
    }
}
