/* The side panel: the check, the sets, the landmarks and the parts, as one list that scrolls. */
#include "viewer/input/commands.h"
#include "viewer/input/input.h"
#include "viewer/tools/find.h"
#include "viewer/tools/hiding.h"
#include "viewer/tools/naming.h"

#define PANEL_WIDTH 212
#define ROW_HEIGHT 21
#define TAB_WIDTH 64

/* Rows are counted from the top of the whole list, and only those in view become widgets. */
typedef struct layout {
    editor *ed;
    double left, top;
    size_t row, first, capacity;
    size_t focus;     /* the row to bring into view, plus one; or 0 */
    double icon_left; /* of the last icon on the present row */
} layout;

/* Moves on to the next row, and returns whether it is in view. */
static bool next_row(layout *rows) {
    rows->icon_left = rows->left + PANEL_WIDTH - 4;
    return rows->row++ >= rows->first && rows->row <= rows->first + rows->capacity;
}

static double row_top(const layout *rows) {
    return rows->top + (double)(rows->row - 1 - rows->first) * ROW_HEIGHT;
}

static void add_row(const layout *rows, widget row, const char *text) {
    row.area = (rectangle){rows->left, row_top(rows), PANEL_WIDTH, ROW_HEIGHT};
    widgets_add(rows->ed, row, text);
}

/* Icons go from right to left. */
static void add_icon(layout *rows, double width, const char *text, const char *tip,
                     void (*press)(editor *, int), int argument) {
    rows->icon_left -= width + 2;
    widgets_add(rows->ed,
                (widget){WIDGET_ICON,
                         {rows->icon_left, row_top(rows) + 1, width, ROW_HEIGHT - 2},
                         .tip = tip,
                         .press = press,
                         .argument = argument},
                text);
}

static void step_in_kind(editor *ed, int kind) {
    check_step_in_kind(&ed->check, &ed->pick, &ed->work, (size_t)kind);
}

static void select_faults(editor *ed, int kind) {
    check_select_all(&ed->check, &ed->pick, &ed->work, (size_t)kind);
}

static void add_check(layout *rows) {
    const mesh_check *check = &rows->ed->check;
    if (check->on && next_row(rows)) {
        add_row(rows, (widget){.kind = WIDGET_HEADING},
                check->left_out ? "Check of shown parts" : "Mesh check");
        add_icon(rows, 24, "▶", "The next fault  ·  Space", editor_step, 1);
        add_icon(rows, 24, "◀", "The previous fault  ·  Shift+Space", editor_step, -1);
    }
    for (size_t kind = 0; check->on && kind < FAULT_KINDS; kind++) {
        const size_t count = check->counts[kind];
        char text[FAULT_TEXT_SIZE];
        if (!next_row(rows))
            continue;
        check_describe(check, kind, text);
        add_row(rows,
                (widget){WIDGET_ROW, .tip = count ? "Go to the next of these" : NULL,
                         .on = check->kind == kind && check_is_at_fault(check, &rows->ed->work),
                         .quiet = !count, .warning = count, .press = count ? step_in_kind : NULL,
                         .argument = (int)kind},
                text);
        if (count)
            add_icon(rows, 28, "all", "Select all of these", select_faults, (int)kind);
    }
}

static void recall_set(editor *ed, int index) {
    set_recall(&ed->pick, &ed->work, (size_t)index);
}

static void delete_set(editor *ed, int index) {
    set_delete(&ed->work, (size_t)index);
}

static void add_sets(layout *rows) {
    const edit_state *state = &rows->ed->work.state;
    const set_list *sets = &state->marked.sets;
    if (sets->count && next_row(rows)) {
        add_row(rows, (widget){.kind = WIDGET_HEADING}, "Sets");
        add_icon(rows, 36, "OBJ", "Export the model with a group for each set  ·  Ctrl+Shift+G",
                 editor_export_sets, true);
        add_icon(rows, 36, "STL", "Export the model with a solid for each set  ·  Ctrl+G",
                 editor_export_sets, false);
    }
    for (size_t i = 0; i < sets->count; i++) {
        if (!next_row(rows))
            continue;
        glpick_selection *set = set_selection(sets, i);
        const size_t count = glpick_selection_count(set);
        widget row = {WIDGET_ROW,
                      .tip = "Click selects it  ·  R renames it",
                      .on = !strcmp(state->recalled_set, sets->items[i].name),
                      .swatch = set_ink(i),
                      .press = recall_set,
                      .argument = (int)i,
                      .subject = ROW_SET};
        snprintf(row.detail, sizeof row.detail, "%zu %s", count,
                 element_noun(glpick_selection_kind(set), count));
        add_row(rows, row, sets->items[i].name);
        add_icon(rows, 18, "×", "Delete this set  ·  Delete", delete_set, (int)i);
    }
}

static void choose_landmark(editor *ed, int index) {
    editor_set_click_tool(ed, CLICK_PLACES);
    ed->marking.chosen = (size_t)index;
}

static void add_landmarks(layout *rows) {
    const editor *ed = rows->ed;
    const landmark_list *list = &ed->work.state.marked.landmarks;
    const size_t next = landmark_next(&ed->marking, &ed->work), placed = landmarks_placed(list);
    if (list->count && next_row(rows)) {
        char text[64] = "Landmarks";
        if (placed < list->count || ed->names.count)
            snprintf(text, sizeof text, "Landmarks  %zu of %zu", placed, list->count);
        add_row(rows, (widget){.kind = WIDGET_HEADING}, text);
        add_icon(rows, 24, "▶", "The next file in the folder  ·  Page Down", input_step_file, 1);
        add_icon(rows, 24, "◀", "The previous file  ·  Page Up", input_step_file, -1);
    }
    for (size_t i = 0; i < list->count; i++) {
        const bool in_view = next_row(rows), unplaced = list->items[i].site == LANDMARK_UNPLACED;
        if (i == next)
            rows->focus = rows->row;
        if (!in_view)
            continue;
        widget row = {WIDGET_ROW,
                      .tip = "Click, then click the model to place it  ·  R renames it",
                      .on = i == next && ed->pick.tool == CLICK_PLACES,
                      .quiet = unplaced,
                      .warning = landmark_name_is_repeated(list, i),
                      .swatch = unplaced ? (ink){1, 1, 1, 0.15f} : (ink){LANDMARK_RGB, 1},
                      .press = choose_landmark,
                      .argument = (int)i,
                      .subject = ROW_LANDMARK};
        snprintf(row.detail, sizeof row.detail, "%s",
                 row.warning ? "duplicate"
                 : row.on    ? "next"
                             : "");
        add_row(rows, row, list->items[i].name);
    }
}

static void select_part(editor *ed, int index) {
    find_select_part(&ed->pick, &ed->work, (size_t)index);
}

static void toggle_part(editor *ed, int index) {
    hide_part(&ed->work, (size_t)index, !ed->work.parts.items[index].hidden);
}

static void add_parts(layout *rows) {
    const workspace *work = &rows->ed->work;
    if (next_row(rows))
        add_row(rows, (widget){.kind = WIDGET_HEADING}, "Parts");
    for (size_t i = 0; i < work->parts.count; i++) {
        if (!next_row(rows))
            continue;
        const part *listed = &work->parts.items[i];
        const bool whole = listed->tag == GLPICK_NONE;
        const glpick_element element = {work->doc->objects[listed->object].handle, 0,
                                        whole ? 0 : listed->tag, 0};
        add_row(rows,
                (widget){WIDGET_ROW,
                         .on = workspace_has_selected(
                             work, whole ? GLPICK_ELEMENT_OBJECT : GLPICK_ELEMENT_GROUP, &element),
                         .quiet = listed->hidden, .indented = !whole, .press = select_part,
                         .argument = (int)i},
                *listed->name ? listed->name : "(no name)");
        add_icon(rows, 38, listed->hidden ? "show" : "hide", NULL, toggle_part, (int)i);
    }
}

static void add_rows(layout *rows) {
    rows->row = 0;
    add_check(rows);
    add_sets(rows);
    add_landmarks(rows);
    add_parts(rows);
}

/* Every document has parts, so they count only once some are hidden. */
static bool panel_is_open(const editor *ed) {
    const edit_state *state = &ed->work.state;
    if (ed->panel.fold != PANEL_AUTOMATIC)
        return ed->panel.fold == PANEL_OPEN;
    return toolbar_is_shown(ed) && (ed->check.on || state->marked.sets.count ||
                                    state->marked.landmarks.count || state->hidden);
}

void panel_toggle(editor *ed, int unused) {
    (void)unused;
    ed->panel.fold = panel_is_open(ed) ? PANEL_FOLDED : PANEL_OPEN;
}

void panel_lay_out(editor *ed, double top) {
    const double scale = ed->work.ui_scale;
    const double right = ed->work.view.viewport[2] / scale - WIDGET_MARGIN;
    const double bottom = ed->work.view.viewport[3] / scale - STATUS_BAR_HEIGHT - WIDGET_MARGIN;
    const bool open = panel_is_open(ed);
    ed->widgets.panel = (rectangle){0};
    if (open || toolbar_is_shown(ed))
        widgets_add(ed,
                    (widget){WIDGET_BUTTON,
                             {right - TAB_WIDTH, top, TAB_WIDTH, ROW_HEIGHT},
                             .tip = "Parts, sets and landmarks  ·  Tab",
                             .press = panel_toggle},
                    open ? "Panel ▾" : "Panel ▸");
    if (!open)
        return;
    /* The first pass has no room for a row, so it only counts them. */
    layout rows = {ed, right - PANEL_WIDTH, top + ROW_HEIGHT + 6, .row = 0};
    add_rows(&rows);
    const double room = fmax(1, floor((bottom - rows.top) / ROW_HEIGHT)), count = (double)rows.row;
    panel_state *panel = &ed->panel;
    if (rows.focus && rows.focus != panel->revealed)
        panel->scroll =
            gp_clamp(panel->scroll, (double)rows.focus + 1 - room, (double)rows.focus - 2);
    panel->revealed = rows.focus;
    panel->scroll = gp_clamp(panel->scroll, 0, fmax(0, count - room));
    rows.first = (size_t)panel->scroll;
    rows.capacity = (size_t)fmin(room, count);

    const rectangle area = {rows.left, rows.top - 3, PANEL_WIDTH,
                            (double)rows.capacity * ROW_HEIGHT + 6};
    widgets_add(ed,
                (widget){WIDGET_PANEL, area, .on = count > room,
                         .share = count > room ? (double)rows.first / (count - room) : 0},
                "");
    ed->widgets.panel =
        (rectangle){area.left * scale, area.top * scale, area.width * scale, area.height * scale};
    add_rows(&rows);
}
