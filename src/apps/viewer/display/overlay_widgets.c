#include "viewer/display/overlay.h"

#define SMALL_TEXT_SIZE 12
#define PADDING 8
#define INK_LIT ((ink){0.25f, 0.27f, 0.32f, 1})

/* Paints as much of the user's text as fits, with an ellipsis if that is not all. */
static void paint_fitted(painter *paint, double left, double middle, double width, int size,
                         const char *string, ink color) {
    gp_text safe = {0};
    text_add_safe(&safe, string);
    if (font_text_width(size, gp_text_string(&safe)) > width) {
        safe.length =
            font_text_fit(size, gp_text_string(&safe), width - font_text_width(size, "…"));
        gp_text_add(&safe, "…");
    }
    paint_text(paint, left, middle, size, gp_text_string(&safe), color);
    gp_text_free(&safe);
}

static void paint_button(painter *paint, const workspace *work, const widget *button, bool lit) {
    const double scale = work->ui_scale;
    rectangle area = button->area;
    int size = overlay_text_size(work, SMALL_TEXT_SIZE - (button->kind == WIDGET_ICON));
    if (button->kind == WIDGET_MODE) {
        area.width -= 3 * scale;
        size = overlay_text_size(work, fmin(TEXT_SIZE, floor(area.width / scale / 5.7)));
    }
    if (button->kind != WIDGET_ICON || lit)
        paint_box(paint, area, 5 * scale,
                  button->on || (lit && button->kind == WIDGET_ICON) ? INK_ACTIVE
                  : lit                                              ? INK_LIT
                                                                     : INK_PANEL);
    const double width =
        font_text_width(size, button->detail) + font_text_width(size, button->text);
    const double middle = area.top + area.height / 2;
    const bool bright = button->on || lit;
    const double pen = paint_text(paint, area.left + (area.width - width) / 2, middle, size,
                                  button->detail, button->on ? INK_TEXT : INK_QUIET);
    paint_text(paint, pen, middle, size, button->text,
               bright || button->kind == WIDGET_MODE ? INK_TEXT : INK_QUIET);
}

static void paint_slider(painter *paint, const workspace *work, const widget *slider, bool lit) {
    const double scale = work->ui_scale;
    const rectangle track = slider_track(slider);
    const double start[2] = {track.left, track.top}, end[2] = {track.left + track.width, track.top};
    const double knob[2] = {track.left + gp_clamp(slider->share, 0, 1) * track.width, track.top};
    paint_box(paint, slider->area, 5 * scale, INK_PANEL);
    paint_text(paint, slider->area.left + PADDING * scale, track.top,
               overlay_text_size(work, SMALL_TEXT_SIZE), slider->text, INK_TEXT);
    paint_line(paint, start, end, 4 * scale, INK_LIT);
    paint_line(paint, start, knob, 4 * scale, INK_ACTIVE);
    paint_circle(paint, knob, (lit ? 7 : 6) * scale, 0, INK_TEXT);
}

static void paint_axis(painter *paint, const editor *ed, const widget *axis, bool lit) {
    const double scale = ed->work.ui_scale, radius = axis->area.width / 2;
    const double tip[2] = {axis->area.left + radius, axis->area.top + radius};
    const int size = overlay_text_size(&ed->work, 11);
    paint_line(paint, ed->widgets.axes_center, tip, 2 * scale, axis_ink(axis->argument));
    if (lit)
        paint_circle(paint, tip, radius + scale, 0, INK_TEXT);
    paint_circle(paint, tip, radius - scale, 0, axis_ink(axis->argument));
    paint_text(paint, tip[0] - font_text_width(size, axis->text) / 2, tip[1], size, axis->text,
               (ink){0, 0, 0, 1});
}

/* A panel that is `on` has more rows than it shows, so it gets a scroll mark. */
static void paint_backdrop(painter *paint, const workspace *work, const widget *panel) {
    const double scale = work->ui_scale, length = 30 * scale;
    const rectangle area = panel->area;
    paint_box(paint, area, 6 * scale, INK_PANEL);
    if (panel->on)
        paint_box(paint,
                  (rectangle){area.left + area.width - 4 * scale,
                              area.top + panel->share * (area.height - length), 3 * scale, length},
                  scale, INK_QUIET);
}

/* `right` is where the row's icons begin. */
static void paint_row(painter *paint, const workspace *work, const widget *row, double right,
                      bool lit) {
    const double scale = work->ui_scale, middle = row->area.top + row->area.height / 2;
    const int size = overlay_text_size(work, SMALL_TEXT_SIZE);
    rectangle area = row->area;
    double left = area.left + (row->indented ? 2.5 : 1) * PADDING * scale;
    area.left += 3 * scale;
    area.width -= 8 * scale;
    if (row->on || (lit && row->press))
        paint_box(paint, area, 4 * scale, row->on ? (ink){0.16f, 0.28f, 0.50f, 1} : INK_LIT);
    if (row->swatch.alpha > 0) {
        paint_circle(paint, (double[]){left + 5 * scale, middle}, 5 * scale, 0, row->swatch);
        left += 16 * scale;
    }
    const int small = overlay_text_size(work, SMALL_TEXT_SIZE - 1);
    right -= 3 * scale + font_text_width(small, row->detail);
    paint_text(paint, right, middle, small, row->detail, row->warning ? INK_WARNING : INK_QUIET);
    paint_fitted(paint, left, middle, right - left - 4 * scale, size, row->text,
                 row->kind == WIDGET_HEADING ? INK_SELECTED
                 : row->warning              ? INK_WARNING
                 : row->quiet && !row->on    ? (ink){0.52f, 0.55f, 0.61f, 1}
                                             : INK_TEXT);
}

void overlay_paint_widgets(painter *paint, const editor *ed) {
    const workspace *work = &ed->work;
    const widget *under = ed->held.kind <= GESTURE_SPENT ? widget_under_cursor(ed) : NULL;
    const widget *items = ed->widgets.items.items;
    for (size_t i = 0, count = ed->widgets.items.count; i < count; i++) {
        const widget *item = &items[i];
        if (item->kind == WIDGET_ROW || item->kind == WIDGET_HEADING) {
            double right = item->area.left + item->area.width - PADDING * work->ui_scale;
            for (size_t k = i + 1; k < count && items[k].kind == WIDGET_ICON; k++)
                right = items[k].area.left;
            paint_row(paint, work, item, right, item == under);
        } else if (item->kind == WIDGET_PANEL) {
            paint_backdrop(paint, work, item);
        } else if (item->kind == WIDGET_SLIDER) {
            paint_slider(paint, work, item, item == under);
        } else if (item->kind == WIDGET_AXIS) {
            paint_axis(paint, ed, item, item == under);
        } else {
            paint_button(paint, work, item, item == under);
        }
    }
}
