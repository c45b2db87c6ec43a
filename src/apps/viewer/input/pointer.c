/* What the pointer's buttons, moves and wheel mean. */
#include "common/answers.h"
#include "viewer/input/commands.h"
#include "viewer/input/input.h"
#include "viewer/tools/selecting.h"

/* Distances are in units of the interface, which are pixels at a scale of 1. */
#define CLICK_SLOP 4
#define ORBIT_RADIANS_PER_UNIT 0.007
#define UNITS_PER_NOTCH 24
#define ROWS_PER_NOTCH 3
#define ZOOM_PER_NOTCH 1.18

void input_modifiers(editor *ed, unsigned modifiers) {
    if (modifiers == ed->pick.modifiers)
        return;
    const pick_mode before = picking_mode(&ed->pick, &ed->work);
    ed->pick.modifiers = modifiers;
    ed->hover.stale |=
        picking_mode(&ed->pick, &ed->work) != before || ed->pick.tool == CLICK_PLACES;
    ed->drag.stale = true;
}

/* The point of the surface under the cursor. Where there is none, it is the view's centre, or with
 * `at_cursor`, the point under the cursor at that centre's depth. */
static gp_vec3 camera_pivot(const picking *pick, const workspace *work, bool at_cursor) {
    /* The colour engine would need a new ID pass after each step of a zoom. */
    const glpick_query query = picking_query(pick, work, MODE_OBJECT, ENGINE_RAY);
    glpick_hit hit;
    double pivot[3], pixel[3];
    gp_vec3_store(pivot, workspace_view_center(work));
    const bool on_surface =
        pick->cursor_inside && !workspace_is_fitting(work) && picking_run(pick, work, &query, &hit);
    if (on_surface || (at_cursor && pick->cursor_inside &&
                       glpick_project(&work->view, pivot, pixel, NULL) >= 0)) {
        const double depth = on_surface ? hit.depth : pixel[2];
        glpick_unproject(&work->view, (double[]){query.x, query.y, depth}, pivot, NULL);
    }
    return gp_vec3_load(pivot);
}

static void move_camera(workspace *work, gp_vec3 pivot, bool pan, double right_px, double down_px) {
    const double radians = ORBIT_RADIANS_PER_UNIT / work->ui_scale;
    if (pan)
        navigation_pan(&work->nav, pivot, right_px, down_px);
    else
        navigation_orbit(&work->nav, pivot, right_px * radians, down_px * radians);
    workspace_view_changed(work);
}

static void begin_region(editor *ed) {
    const bool begun = region_begin(&ed->region, &ed->pick, &ed->work, ed->held.modifiers);
    ed->held.kind = begun ? GESTURE_REGION : GESTURE_SPENT;
}

/* The cursor is still where the button was pressed. */
static void begin_gesture(editor *ed) {
    gesture *held = &ed->held;
    const bool selects = held->button == BUTTON_LEFT && !(held->modifiers & ALT);
    /* With the landmark tool, Ctrl means a snap and not a box. */
    const unsigned modifiers = held->modifiers & ~(ed->pick.tool == CLICK_PLACES ? CTRL : 0u);
    if (selects && !modifiers && ed->region.tool == TOOL_NONE &&
        landmark_slide_begin(&ed->marking, &ed->pick, &ed->work)) {
        held->kind = GESTURE_LANDMARK;
    } else if (selects && (ed->region.tool != TOOL_NONE || modifiers)) {
        begin_region(ed);
    } else if (!editor_try_drag(ed)) {
        held->kind = held->modifiers & SHIFT ? GESTURE_PAN : GESTURE_ORBIT;
        held->pivot = camera_pivot(&ed->pick, &ed->work, false);
    }
}

void input_move(editor *ed, double x, double y) {
    const gesture *held = &ed->held;
    const double from[2] = {ed->pick.cursor[0], ed->pick.cursor[1]};
    if (ed->pick.cursor_inside && x == from[0] && y == from[1])
        return;
    if (held->kind == GESTURE_PRESS) {
        if (hypot(x - from[0], y - from[1]) < CLICK_SLOP * ed->work.ui_scale)
            return;
        begin_gesture(ed);
    }
    ed->pick.cursor[0] = x;
    ed->pick.cursor[1] = y;
    ed->pick.cursor_inside = ed->hover.stale = ed->drag.stale = true;
    if (held->kind == GESTURE_ORBIT || held->kind == GESTURE_PAN)
        move_camera(&ed->work, held->pivot, held->kind == GESTURE_PAN, x - from[0], y - from[1]);
    else if (held->kind == GESTURE_REGION)
        region_extend(&ed->region, &ed->pick, &ed->work, from);
}

void input_leave(editor *ed) {
    if (ed->held.kind == GESTURE_NONE) {
        ed->pick.cursor_inside = false;
        ed->hover.stale = true;
    }
}

/* It takes a copy, since a press may lay the widgets out again. */
static void press_widget(editor *ed, widget pressed) {
    if (pressed.slide) {
        ed->held.kind = GESTURE_SLIDER;
        ed->held.slider = pressed;
        widget_slide(ed, &pressed);
    } else if (pressed.press) {
        pressed.press(ed, pressed.argument);
    }
}

void input_press(editor *ed, input_button button) {
    gesture *held = &ed->held;
    if (held->kind != GESTURE_NONE) {
        if (button == BUTTON_RIGHT)
            editor_cancel_gesture(ed);
        return;
    }
    if (ed->prompt.kind != PROMPT_NONE)
        return;
    notify(&ed->notice, NOTICE_INFO, "%s", "");
    editor_update(ed);
    *held = (gesture){GESTURE_SPENT, button, .modifiers = ed->pick.modifiers};

    const widget *under = widget_under_cursor(ed);
    ed->hover.stale |= under || ed->show.help;
    if (ed->show.help)
        ed->show.help = false;
    else if (under && button == BUTTON_LEFT)
        press_widget(ed, *under);
    else if (ed->region.tool == TOOL_BRUSH && button == BUTTON_LEFT && !(ed->pick.modifiers & ALT))
        begin_region(ed);
    else
        held->kind = GESTURE_PRESS;
}

/* A double click on a set's or a landmark's row renames it. On other widgets it is two presses. */
void input_press_again(editor *ed) {
    const bool idle = ed->held.kind == GESTURE_NONE && ed->prompt.kind == PROMPT_NONE;
    input_press(ed, BUTTON_LEFT);
    const widget *under = widget_under_cursor(ed);
    if (idle && under && under->subject != ROW_OTHER)
        editor_rename(ed);
    else if (idle)
        ed->held.second = !(ed->held.modifiers & ALT);
}

static void place(editor *ed) {
    if (ed->names.count && landmark_next(&ed->marking, &ed->work) == NO_LANDMARK)
        notify(&ed->notice, NOTICE_INFO,
               "All are placed. Drag one to move it. Page Down opens the next file, and M adds a "
               "landmark.");
    else
        landmark_place(&ed->marking, &ed->work, &ed->hover.hit);
}

static void click(editor *ed) {
    workspace *work = &ed->work;
    /* The modifiers of the press count, even if one was let go before the button. */
    picking pick = ed->pick;
    pick.modifiers = ed->held.modifiers;
    /* Nothing was hovered during a fit, so the click has to wait for it. */
    if (ed->was_fitting) {
        ed->hover.stale = true;
        hover_update(&ed->hover, &pick, work, true);
    }
    hover_click(&ed->hover, &pick, work);
    gp_text line = {0};
    glpick_error error;
    hit_add_json(&line, work->doc, &ed->hover.hit);
    notice_check(&ed->notice, text_print_line(&line, ed->host.hits, &error), error.message);
    gp_text_free(&line);

    const uint64_t revision = work->history.revision;
    if (pick.tool == CLICK_SELECTS && ed->held.second) {
        extend_at_cursor(&ed->extended, &pick, work, &ed->hover.hit);
    } else if (pick.tool == CLICK_SELECTS) {
        select_hit(&pick, work, &ed->hover.hit);
        extend_note_click(&ed->extended, work, revision);
    } else if (pick.tool == CLICK_MEASURES && !ed->held.second) {
        measure_add_point(&ed->measure, &ed->hover.hit);
    } else if (!ed->held.second) {
        place(ed);
    }
}

void input_release(editor *ed, input_button button) {
    gesture *held = &ed->held;
    if (held->kind == GESTURE_NONE || held->button != button)
        return;
    if (held->kind == GESTURE_PRESS && button == BUTTON_LEFT)
        click(ed);
    else if (held->kind == GESTURE_DRAG)
        drag_finish(&ed->drag, &ed->pick, &ed->work);
    else if (held->kind == GESTURE_REGION)
        region_finish(&ed->region, &ed->pick, &ed->work);
    else if (held->kind == GESTURE_LANDMARK)
        landmark_slide_finish(&ed->marking, &ed->pick, &ed->work);
    else if (held->kind == GESTURE_SLIDER)
        widget_slide(ed, &held->slider);
    /* A click keeps its hit, so that the highlight stays on what an Alt+click stepped to. */
    ed->hover.stale |= held->kind != GESTURE_PRESS;
    held->kind = GESTURE_NONE;
    ed->work.changes |= CHANGED_OVERLAY;
}

void input_scroll(editor *ed, double right, double up) {
    if (ed->held.kind != GESTURE_NONE || ed->prompt.kind != PROMPT_NONE)
        return;
    const double notch = UNITS_PER_NOTCH * ed->work.ui_scale;
    if (rectangle_holds(ed->widgets.panel, ed->pick.cursor)) {
        ed->panel.scroll -= ROWS_PER_NOTCH * up;
        ed->work.changes |= CHANGED_OVERLAY;
    } else if (ed->pick.modifiers & (SHIFT | ALT)) {
        move_camera(&ed->work, workspace_view_center(&ed->work), ed->pick.modifiers & SHIFT,
                    right * notch, up * notch);
    } else if (ed->region.tool == TOOL_BRUSH && !(ed->pick.modifiers & CTRL)) {
        ed->region.brush_radius =
            gp_clamp(ed->region.brush_radius * pow(ZOOM_PER_NOTCH, up), 2, 400);
        ed->work.changes |= CHANGED_OVERLAY;
    } else if (up != 0) {
        navigation_zoom(&ed->work.nav, camera_pivot(&ed->pick, &ed->work, true),
                        pow(ZOOM_PER_NOTCH, up));
        workspace_view_changed(&ed->work);
    }
}
