#include "base/platform/paths.h"
#include "viewer/display/overlay.h"
#include "viewer/display/readout.h"
#include "viewer/input/dialogs.h"

#include <string.h>

#define PADDING 10
#define LINE_HEIGHT 19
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
 * it is placed at `at`, within the window. The box is at most `room` wide. The first paragraph has
 * a colour of its own. */
static void paint_panel(painter *paint, const workspace *work, const char *content,
                        const double at[2], const double anchor[2], double room, ink first,
                        ink others) {
    const double scale = work->ui_scale, padding = PADDING * scale;
    const double max_width = fmin(room - 2 * padding, 900 * scale);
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
    area.left = gp_clamp(at[0] - anchor[0] * area.width, 0, work->view.viewport[2] - area.width);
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

/* If there is no room for both, a tool's hint replaces the status, and any other is left out. */
static void paint_status_bar(painter *paint, const editor *ed, const label_list *labels) {
    const double scale = ed->work.ui_scale, width = ed->work.view.viewport[2],
                 height = STATUS_BAR_HEIGHT * scale;
    const double middle = ed->work.view.viewport[3] - height / 2;
    const int size = overlay_text_size(&ed->work, 12);
    const bool has_tool = ed->region.tool != TOOL_NONE || ed->pick.tool != CLICK_SELECTS;
    gp_text status = {0}, hint = {0};
    paint_box(paint, (rectangle){0, middle - height / 2, width, height + 1}, 0, INK_PANEL);
    readout_status(&status, ed);
    if (labels->too_many_numbers)
        gp_text_add(&status, "  ·  zoom in to see the numbers");
    readout_hint(&hint, ed);
    const double left = width - PADDING * scale - font_text_width(size, gp_text_string(&hint));
    const bool both = left > 3 * PADDING * scale + font_text_width(size, gp_text_string(&status));
    if (both || !has_tool)
        paint_text(paint, PADDING * scale, middle, size, gp_text_string(&status), INK_TEXT);
    if (both || has_tool)
        paint_text(paint, both ? left : PADDING * scale, middle, size, gp_text_string(&hint),
                   has_tool ? INK_SELECTED : INK_QUIET);
    gp_text_free(&status);
    gp_text_free(&hint);
}

static void paint_prompt(painter *paint, const editor *ed) {
    const int32_t *viewport = ed->work.view.viewport;
    gp_text content = {0};
    const char *answers = dialog_describe(ed, &content);
    if (prompt_takes_text(&ed->prompt)) {
        gp_text_add(&content, ed->prompt.all_selected ? ":  [" : ":  ");
        text_add_safe(&content, gp_text_string(&ed->prompt.typed));
        gp_text_add(&content, ed->prompt.all_selected ? "]" : "▏");
    }
    gp_text_printf(&content, "\n%s", answers);
    paint_box(paint, (rectangle){0, 0, viewport[2], viewport[3]}, 0,
              (ink){0.3f, 0.32f, 0.36f, 0.55f});
    paint_panel(paint, &ed->work, gp_text_string(&content),
                (double[]){viewport[2] / 2.0, viewport[3] / 3.0}, (double[]){0.5, 0.5}, viewport[2],
                INK_TEXT, INK_QUIET);
    gp_text_free(&content);
}

/* A tip goes beside the tool buttons and the panel, and below anything else. */
static void paint_tip(painter *paint, const editor *ed) {
    const widget *under = ed->held.kind == GESTURE_NONE ? widget_under_cursor(ed) : NULL;
    if (!under || !under->tip || ed->prompt.kind != PROMPT_NONE || ed->show.help)
        return;
    const double gap = 6 * ed->work.ui_scale, width = ed->work.view.viewport[2];
    const rectangle area = under->area;
    const bool on_right = area.left > width / 2 || under->kind >= WIDGET_HEADING;
    const double left = under->kind >= WIDGET_HEADING ? ed->widgets.panel.left : area.left;
    paint_panel(paint, &ed->work, under->tip,
                (double[]){on_right ? left - gap : area.left + area.width + gap,
                           area.top + area.height / 2},
                (double[]){on_right, 0.5}, width, INK_TEXT, INK_TEXT);
}

/* `left` and `right` bound the room between the tool buttons and the panel. */
static void paint_readouts(painter *paint, const editor *ed, double left, double right) {
    const double scale = ed->work.ui_scale, height = ed->work.view.viewport[3];
    const double bottom = height - (STATUS_BAR_HEIGHT + WIDGET_MARGIN) * scale;
    gp_text content = {0}, measures = {0};
    readout_hover(&content, ed);
    const ink first = ed->hover.other_face_kind || !content.length ? INK_SELECTED : INK_HOVERED;
    if (toolbar_is_shown(ed))
        readout_measures(&measures, ed);
    const bool is_model = !content.length && !measures.length && toolbar_is_shown(ed);
    if (is_model)
        readout_model(&content, ed);
    gp_text_printf(&content, "%s%s", content.length && measures.length ? "\n" : "",
                   gp_text_string(&measures));
    /* The readout moves to the other corner before the cursor can get under it. */
    const bool dodges = !is_model && !widget_under_cursor(ed) &&
                        ed->pick.cursor[0] < fmin((left + right) / 2, left + 420 * scale) &&
                        ed->pick.cursor[1] > height - 200 * scale;
    paint_panel(paint, &ed->work, gp_text_string(&content),
                (double[]){dodges ? right : left, bottom}, (double[]){dodges, 1}, right - left,
                is_model ? INK_QUIET : first, is_model ? INK_QUIET : INK_TEXT);
    gp_text_free(&content);
    gp_text_free(&measures);
}

void overlay_paint_panels(painter *paint, const editor *ed, const label_list *labels) {
    const double scale = ed->work.ui_scale, margin = WIDGET_MARGIN * scale;
    const double width = ed->work.view.viewport[2], height = ed->work.view.viewport[3];
    const double tools = toolbar_is_shown(ed) ? margin + TOOL_BUTTON_WIDTH * scale : 0;
    const rectangle panel = ed->widgets.panel;
    paint_status_bar(paint, ed, labels);
    /* The readout keeps to the corners, unless a short window brings the buttons or the panel
     * there. */
    const bool panel_is_low =
        panel.top + panel.height > height - 200 * scale && toolbar_is_shown(ed);
    paint_readouts(paint, ed, margin + (height < 640 * scale ? tools : 0),
                   (panel_is_low ? panel.left : width) - margin);
    if (ed->prompt.kind != PROMPT_NONE)
        paint_prompt(paint, ed);
    const ink color = ed->notice.is_error     ? INK_WARNING
                      : ed->notice.is_warning ? (ink){1, 0.85f, 0.35f, 1}
                                              : INK_TEXT;
    paint_panel(paint, &ed->work, readout_notice(ed), (double[]){width / 2, ed->widgets.top},
                (double[]){0.5, 0}, width - 2 * (tools + margin), color, color);
    paint_tip(paint, ed);
}

void overlay_paint_progress(painter *paint, const int size[2], double ui_scale, const char *path,
                            double fraction) {
    const double half = 150 * ui_scale, middle[2] = {size[0] / 2.0, size[1] / 2.0};
    const double start[2] = {middle[0] - half, middle[1]};
    const int text_size = (int)lround(TEXT_SIZE * ui_scale);
    gp_text text = {0};
    gp_text_add(&text, "Loading ");
    text_add_safe(&text, gp_path_name(path));
    paint_text(paint, middle[0] - font_text_width(text_size, gp_text_string(&text)) / 2,
               middle[1] - 22 * ui_scale, text_size, gp_text_string(&text), INK_TEXT);
    paint_line(paint, start, (double[]){middle[0] + half, middle[1]}, 6 * ui_scale, INK_PANEL);
    paint_line(paint, start, (double[]){start[0] + 2 * half * fraction, middle[1]}, 6 * ui_scale,
               INK_ACTIVE);
    gp_text_free(&text);
}
