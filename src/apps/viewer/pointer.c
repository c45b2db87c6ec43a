/* What the pointer's buttons, moves and wheel mean. */
#include "viewer/commands.h"
#include "viewer/controls.h"
#include "viewer/dragging.h"
#include "viewer/history.h"
#include "viewer/hover.h"
#include "viewer/input.h"
#include "viewer/selecting.h"

#include <string.h>

/* Distances are in units of the interface, which are pixels at a scale of 1. */
#define CLICK_SLOP 4
#define ORBIT_RADIANS_PER_UNIT 0.007
#define UNITS_PER_NOTCH 24
#define ZOOM_PER_NOTCH 1.18
#define BRUSH_ARC_STEPS 12

void input_modifiers(editor *ed, unsigned modifiers) {
    if (modifiers == ed->modifiers)
        return;
    const editor_mode before = hover_mode(ed);
    ed->modifiers = modifiers;
    ed->hover_stale |= hover_mode(ed) != before;
    ed->held.stale = true;
}

static vector orbit_pivot(editor *ed) {
    vector pivot;
    return hover_surface_point(ed, &pivot) ? pivot : command_view_center(ed);
}

static vector zoom_pivot(editor *ed) {
    vector pivot;
    if (hover_surface_point(ed, &pivot))
        return pivot;
    pivot = command_view_center(ed);
    double at[3];
    if (ed->cursor_inside && glpick_project(&ed->view, pivot.at, at, NULL) == GLPICK_OK)
        glpick_unproject(&ed->view, (double[]){ed->cursor[0], ed->cursor[1], at[2]}, pivot.at,
                         NULL);
    return pivot;
}

static void move_camera(editor *ed, vector pivot, bool pan, double right_px, double down_px) {
    const double radians = ORBIT_RADIANS_PER_UNIT / ed->ui_scale;
    if (pan)
        navigation_pan(&ed->work.nav, pivot, right_px, down_px);
    else
        navigation_orbit(&ed->work.nav, pivot, right_px * radians, down_px * radians);
    editor_view_changed(ed);
}

/* The area swept between two places, so that a quick stroke leaves no gaps. */
static void brush(editor *ed, const double from[2], const double to[2]) {
    const double radius = ed->brush_radius * ed->ui_scale;
    const double heading = atan2(to[1] - from[1], to[0] - from[0]);
    double outline[2][BRUSH_ARC_STEPS + 1][2];
    for (int end = 0; end < 2; end++) {
        for (int i = 0; i <= BRUSH_ARC_STEPS; i++) {
            const double angle = heading + GP_PI * (end + 0.5 + (double)i / BRUSH_ARC_STEPS);
            outline[end][i][0] = (end ? to : from)[0] + radius * cos(angle);
            outline[end][i][1] = (end ? to : from)[1] + radius * sin(angle);
        }
    }
    select_region(ed, GLPICK_LASSO, &outline[0][0][0], sizeof outline / sizeof(double),
                  ed->held.modifiers & CTRL ? GLPICK_SUBTRACT : GLPICK_ADD);
    ed->changes |= CHANGED_SELECTION;
}

static void extend_region(editor *ed, const double from[2]) {
    gesture *held = &ed->held;
    if (held->shape == TOOL_BRUSH)
        brush(ed, from, ed->cursor);
    else if (held->shape == TOOL_LASSO &&
             editor_memory_ok(ed, GP_RESERVE(NULL, held->outline, held->outline.count + 2))) {
        memcpy(&held->outline.items[held->outline.count], ed->cursor, sizeof ed->cursor);
        held->outline.count += 2;
    }
}

static void begin_region(editor *ed, editor_tool shape) {
    gesture *held = &ed->held;
    held->kind = history_begin(ed) ? GESTURE_REGION : GESTURE_SPENT;
    held->shape = shape;
    held->outline.count = 0;
    if (held->kind == GESTURE_REGION)
        extend_region(ed, ed->cursor);
}

static void finish_region(editor *ed) {
    const gesture *held = &ed->held;
    const glpick_set_op op = select_op(held->modifiers);
    const double box[4] = {held->press[0], held->press[1], ed->cursor[0], ed->cursor[1]};
    bool ok = true;
    if (held->shape == TOOL_BOX)
        ok = select_region(ed, GLPICK_BOX, box, 4, op);
    else if (held->shape == TOOL_LASSO && held->outline.count >= 6)
        ok = select_region(ed, GLPICK_LASSO, held->outline.items, held->outline.count, op);
    if (ok)
        history_commit(ed, "selection");
    else
        history_abort(ed);
    if (held->shape != TOOL_BRUSH)
        ed->tool = TOOL_NONE;
}

/* The cursor is at the press. */
static void begin_gesture(editor *ed) {
    gesture *held = &ed->held;
    const bool selects = held->button == BUTTON_LEFT && !(held->modifiers & ALT);
    if (selects && (ed->tool != TOOL_NONE || held->modifiers)) {
        begin_region(ed, ed->tool == TOOL_NONE ? TOOL_BOX : ed->tool);
    } else if (selects && drag_is_offered(ed)) {
        drag_begin(ed);
    } else {
        held->kind = held->modifiers & SHIFT ? GESTURE_PAN : GESTURE_ORBIT;
        held->pivot = orbit_pivot(ed);
    }
}

void input_move(editor *ed, double x, double y) {
    gesture *held = &ed->held;
    if (ed->cursor_inside && x == ed->cursor[0] && y == ed->cursor[1])
        return;
    if (held->kind == GESTURE_PRESS) {
        if (hypot(x - held->press[0], y - held->press[1]) < CLICK_SLOP * ed->ui_scale)
            return;
        begin_gesture(ed);
    }
    const double from[2] = {ed->cursor[0], ed->cursor[1]};
    ed->cursor[0] = x;
    ed->cursor[1] = y;
    ed->cursor_inside = ed->hover_stale = held->stale = true;
    if (held->kind == GESTURE_ORBIT || held->kind == GESTURE_PAN)
        move_camera(ed, held->pivot, held->kind == GESTURE_PAN, x - from[0], y - from[1]);
    else if (held->kind == GESTURE_REGION)
        extend_region(ed, from);
}

void input_leave(editor *ed) {
    if (ed->held.kind == GESTURE_NONE) {
        ed->cursor_inside = false;
        ed->hover_stale = true;
    }
}

void input_press(editor *ed, input_button button) {
    gesture *held = &ed->held;
    if (held->kind != GESTURE_NONE) {
        if (button == BUTTON_RIGHT)
            command_cancel_gesture(ed);
        return;
    }
    if (ed->prompt != PROMPT_NONE)
        return;
    editor_say(ed, "%s", "");
    editor_update(ed);
    held->kind = GESTURE_SPENT;
    held->button = (int)button;
    held->modifiers = ed->modifiers;
    memcpy(held->press, ed->cursor, sizeof held->press);

    const int control = button == BUTTON_LEFT ? control_under_cursor(ed) : -1;
    if (ed->show_help || control == CONTROL_HELP)
        ed->show_help = !ed->show_help;
    else if (control >= 0)
        select_mode(ed, (editor_mode)control);
    else if (ed->tool == TOOL_BRUSH && button == BUTTON_LEFT && !(ed->modifiers & ALT))
        begin_region(ed, TOOL_BRUSH);
    else
        held->kind = GESTURE_PRESS;
}

void input_release(editor *ed, input_button button) {
    gesture *held = &ed->held;
    if (held->kind == GESTURE_NONE || held->button != (int)button)
        return;
    if (held->kind == GESTURE_PRESS && button == BUTTON_LEFT) {
        /* A click means what it meant at the press, however soon a modifier is let go. */
        const unsigned modifiers = ed->modifiers;
        ed->modifiers = held->modifiers;
        select_click(ed);
        ed->modifiers = modifiers;
    } else if (held->kind == GESTURE_DRAG) {
        drag_finish(ed);
    } else if (held->kind == GESTURE_REGION) {
        finish_region(ed);
    }
    /* After an Alt-click, the highlight stays on what was stepped to. */
    ed->hover_stale |= held->kind != GESTURE_PRESS;
    held->kind = GESTURE_NONE;
    ed->changes |= CHANGED_OVERLAY;
}

void input_scroll(editor *ed, double right, double up) {
    if (ed->held.kind != GESTURE_NONE || ed->prompt != PROMPT_NONE)
        return;
    const double notch = UNITS_PER_NOTCH * ed->ui_scale;
    if (ed->modifiers & (SHIFT | ALT)) {
        move_camera(ed, command_view_center(ed), ed->modifiers & SHIFT, right * notch, up * notch);
    } else if (ed->tool == TOOL_BRUSH && !(ed->modifiers & CTRL)) {
        ed->brush_radius = fmax(2, fmin(400, ed->brush_radius * pow(ZOOM_PER_NOTCH, up)));
        ed->changes |= CHANGED_OVERLAY;
    } else if (up != 0) {
        navigation_zoom(&ed->work.nav, zoom_pivot(ed), pow(ZOOM_PER_NOTCH, up));
        editor_view_changed(ed);
    }
}
