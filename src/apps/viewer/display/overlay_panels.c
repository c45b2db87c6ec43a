#include "viewer/display/overlay.h"
#include "viewer/display/readout.h"
#include "viewer/input/dialogs.h"
#include "viewer/input/toolbar.h"

#include <string.h>

#define MARGIN 8
#define PADDING 10
#define LINE_HEIGHT 19
#define BAR_HEIGHT 26
#define MAX_LINES 12

/* Takes one line from `*rest`, breaking at a space where it is too wide. */
static void take_line(int size, const char **rest, double width, gp_text *line) {
    const char *start = *rest;
    const size_t whole = strcspn(start, "\n"), fitting = font_text_fit(size, start, width);
    size_t length = whole < fitting ? whole : fitting;
    for (size_t end = length; length < whole && end > length / 2; end--) {
        if (start[end] == ' ') {
            length = end;
            break;
        }
    }
    gp_text_clear(line);
    gp_text_add_bytes(line, start, length);
    *rest += length + (start[length] == '\n' || start[length] == ' ');
}

/* Paints lines of text in a box. `anchor` is a point of the box, from 0 to 1 along each side, and
 * it is placed at `at`. The first paragraph has a colour of its own. */
static void paint_panel(painter *paint, const workspace *work, const char *content,
                        const double at[2], const double anchor[2], ink first, ink others) {
    const double scale = work->ui_scale, padding = PADDING * scale;
    const double max_width =
        fmin(work->view.viewport[2] - 2 * (MARGIN * scale + padding), 900 * scale);
    const int size = overlay_text_size(work, TEXT_SIZE);
    const char *first_end = content + strcspn(content, "\n");
    gp_text lines[MAX_LINES] = {0};
    size_t count = 0, first_count = 0;
    rectangle area = {0};
    for (const char *rest = content; *rest && count < MAX_LINES; count++) {
        first_count += rest < first_end;
        take_line(size, &rest, max_width, &lines[count]);
        area.width = fmax(area.width, font_text_width(size, gp_text_string(&lines[count])));
    }
    area.width += 2 * padding;
    area.height = (double)count * LINE_HEIGHT * scale + padding;
    area.left = at[0] - anchor[0] * area.width;
    area.top = at[1] - anchor[1] * area.height;
    if (count)
        paint_box(paint, area, 6 * scale, INK_PANEL);
    for (size_t i = 0; i < count; i++) {
        paint_text(paint, area.left + padding,
                   area.top + padding / 2 + ((double)i + 0.5) * LINE_HEIGHT * scale, size,
                   gp_text_string(&lines[i]), i < first_count ? first : others);
        gp_text_free(&lines[i]);
    }
}

static void paint_toolbar(painter *paint, const editor *ed) {
    const double scale = ed->work.ui_scale;
    const int size = overlay_text_size(&ed->work, TEXT_SIZE),
              hovered = toolbar_button_at(&ed->pick, &ed->work);
    for (int button = 0; button < TOOLBAR_BUTTONS; button++) {
        const bool help = button == TOOLBAR_HELP;
        const bool active = help ? ed->show.help : button == (int)ed->pick.mode;
        const char key[] = {(char)(help ? 'H' : '0' + button), ' ', 0};
        const char *name = help ? "Help" : mode_table[button].name;
        rectangle area = toolbar_button_area(&ed->work, button);
        area.width -= 3 * scale;
        paint_box(paint, area, 5 * scale,
                  active              ? (ink){0.22f, 0.42f, 0.75f, 1}
                  : button == hovered ? (ink){0.25f, 0.27f, 0.32f, 1}
                                      : INK_PANEL);
        const double width = font_text_width(size, key) + font_text_width(size, name);
        const double middle = area.top + area.height / 2;
        const double pen = paint_text(paint, area.left + (area.width - width) / 2, middle, size,
                                      key, active ? INK_TEXT : INK_QUIET);
        paint_text(paint, pen, middle, size, name, INK_TEXT);
    }
}

/* The hint is left out if there is no room for it beside the status. */
static void paint_status_bar(painter *paint, const editor *ed, const label_list *labels) {
    const double scale = ed->work.ui_scale, width = ed->work.view.viewport[2],
                 height = BAR_HEIGHT * scale;
    const double middle = ed->work.view.viewport[3] - height / 2;
    const int size = overlay_text_size(&ed->work, 12);
    gp_text content = {0};
    paint_box(paint, (rectangle){0, middle - height / 2, width, height + 1}, 0, INK_PANEL);
    readout_status(&content, ed);
    if (labels->too_many_numbers)
        gp_text_add(&content, "  ·  zoom in to see the numbers");
    const double pen =
        paint_text(paint, PADDING * scale, middle, size, gp_text_string(&content), INK_TEXT);
    gp_text_clear(&content);
    readout_hint(&content, ed);
    const double left = width - PADDING * scale - font_text_width(size, gp_text_string(&content));
    if (left > pen + 2 * PADDING * scale)
        paint_text(paint, left, middle, size, gp_text_string(&content),
                   ed->region.tool == TOOL_NONE ? INK_QUIET : INK_SELECTED);
    gp_text_free(&content);
}

static void paint_prompt(painter *paint, const editor *ed) {
    const char *question, *answers;
    const int32_t *viewport = ed->work.view.viewport;
    gp_text content = {0};
    dialog_describe(ed, &question, &answers);
    gp_text_add(&content, question);
    if (prompt_takes_text(&ed->prompt)) {
        gp_text_add(&content, ed->prompt.all_selected ? ":  [" : ":  ");
        text_add_safe(&content, gp_text_string(&ed->prompt.typed));
        gp_text_add(&content, ed->prompt.all_selected ? "]" : "▏");
    }
    gp_text_printf(&content, "\n%s", answers);
    paint_box(paint, (rectangle){0, 0, viewport[2], viewport[3]}, 0, (ink){0, 0, 0, 0.35f});
    paint_panel(paint, &ed->work, gp_text_string(&content),
                (double[]){viewport[2] / 2.0, viewport[3] / 3.0}, (double[]){0.5, 0.5}, INK_TEXT,
                INK_QUIET);
    gp_text_free(&content);
}

void overlay_paint_panels(painter *paint, const editor *ed, const label_list *labels) {
    const double scale = ed->work.ui_scale, margin = MARGIN * scale;
    const double width = ed->work.view.viewport[2], height = ed->work.view.viewport[3];
    const double top = toolbar_is_shown(&ed->work)
                           ? 2 * margin + toolbar_button_area(&ed->work, 0).height
                           : margin;
    if (toolbar_is_shown(&ed->work))
        paint_toolbar(paint, ed);
    paint_status_bar(paint, ed, labels);

    /* The readout moves to the other corner before the cursor can get under it. */
    gp_text content = {0};
    readout_hover(&content, ed);
    const bool dodges = ed->pick.cursor[0] < fmin(width / 2, 420 * scale) &&
                        ed->pick.cursor[1] > height - 150 * scale;
    paint_panel(paint, &ed->work, gp_text_string(&content),
                (double[]){dodges ? width - margin : margin, height - BAR_HEIGHT * scale - margin},
                (double[]){dodges, 1}, ed->hover.other_face_kind ? INK_SELECTED : INK_HOVERED,
                INK_TEXT);
    gp_text_free(&content);

    if (ed->prompt.kind != PROMPT_NONE)
        paint_prompt(paint, ed);
    const ink color = ed->notice.is_error ? (ink){1, 0.5f, 0.48f, 1} : INK_TEXT;
    paint_panel(paint, &ed->work, gp_text_string(&ed->notice.message), (double[]){width / 2, top},
                (double[]){0.5, 0}, color, color);
}
