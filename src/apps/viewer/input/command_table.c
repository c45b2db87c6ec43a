/* The table of keys, and the commands that are too small for a file of their own. */
#include "viewer/input/commands.h"

#include "viewer/files/annotation_files.h"
#include "viewer/files/clipboard.h"
#include "viewer/input/dialogs.h"
#include "viewer/input/input.h"
#include "viewer/model/edits.h"
#include "viewer/tools/hiding.h"
#include "viewer/tools/naming.h"
#include "viewer/tools/selecting.h"

#include <stdlib.h>

#define ANGLE_STEP 5

static void change_selection(editor *ed, int change) {
    select_change(&ed->pick, &ed->work, (selection_change)change);
}

static void toggle_tool(editor *ed, int tool) {
    ed->region.tool = ed->region.tool == (region_tool)tool ? TOOL_NONE : (region_tool)tool;
    editor_set_click_tool(ed, CLICK_SELECTS);
}

static void toggle_click_tool(editor *ed, int tool) {
    editor_set_click_tool(ed, ed->pick.tool == (click_tool)tool ? CLICK_SELECTS : (click_tool)tool);
}

static void change_angle(editor *ed, int direction) {
    const double now = ed->pick.crease_degrees;
    const bool fine = now + 0.5 * direction < ANGLE_STEP;
    editor_set_crease_angle(ed, fine ? now + direction
                                     : ANGLE_STEP * (direction > 0 ? floor(now / ANGLE_STEP) + 1
                                                                   : ceil(now / ANGLE_STEP) - 1));
    if (!extend_is_adjustable(&ed->extended, &ed->work) || !toolbar_is_shown(ed))
        notify(&ed->notice, NOTICE_INFO, "The crease angle is %.0f°", ed->pick.crease_degrees);
}

static void change_point_size(editor *ed, int step) {
    if (ed->work.point_size == 0)
        notify(&ed->notice, NOTICE_INFO, "There is no cloud");
    editor_set_point_size(ed, ed->work.point_size + step);
}

static void toggle_creases(editor *ed) {
    ed->pick.creases_only = ed->pick.mode != MODE_LINE || !ed->pick.creases_only;
    ed->hover.stale = true;
    editor_set_mode(ed, MODE_LINE);
}

static void next_engine(editor *ed) {
    if (ed->host.loader)
        ed->pick.engine = (pick_engine)((ed->pick.engine + 1) % ENGINE_COUNT);
    ed->hover.stale = true;
}

static void escape(editor *ed) {
    ed->hover.stale |= ed->show.help;
    if (ed->show.help)
        ed->show.help = false;
    else if (ed->region.tool != TOOL_NONE)
        ed->region.tool = TOOL_NONE;
    else if (ed->pick.tool != CLICK_SELECTS)
        editor_set_click_tool(ed, CLICK_SELECTS);
    else
        change_selection(ed, SELECT_NONE);
}

static void toggle_lock(editor *ed) {
    if (!editor_refuses(ed, "move vertices"))
        ed->drag.locked = !ed->drag.locked;
    ed->hover.stale = true;
}

static void step_history(editor *ed, int forward) {
    (forward ? edit_redo : edit_undo)(&ed->work);
    picking_follow_selection(&ed->pick, &ed->work);
    ed->marking.chosen = NO_LANDMARK;
    ed->hover.stale = true;
}

static void place_landmark(editor *ed) {
    glpick_hit hit = {.kind = GLPICK_MISS};
    if (ed->pick.cursor_inside && !widget_under_cursor(ed))
        picking_point(&ed->pick, &ed->work, false, &hit);
    landmark_place(&ed->marking, &ed->work, &hit);
}

static void name_selection(editor *ed) {
    char name[NAME_SIZE];
    set_suggest_name(&ed->work, name);
    if (workspace_selected_count(&ed->work))
        dialog_open_with(ed, PROMPT_NAME_SET, name);
    else
        notify(&ed->notice, NOTICE_INFO,
               "Select something to name. A double click takes a whole surface.");
}

/* The set or the landmark whose row is under the cursor, or else the landmark that is meant. */
static row_subject find_subject(editor *ed, size_t *index) {
    const widget *row = widget_under_cursor(ed);
    if (row && row->subject != ROW_OTHER) {
        *index = (size_t)row->argument;
        return row->subject;
    }
    *index = row ? NO_LANDMARK : landmark_meant(&ed->pick, &ed->work);
    return *index == NO_LANDMARK ? ROW_OTHER : ROW_LANDMARK;
}

void editor_rename(editor *ed) {
    const annotations *marked = &ed->work.state.marked;
    const row_subject subject = find_subject(ed, &ed->prompt.renamed);
    /* The first click of a double click on its row chose it, but it is not meant to move. */
    if (subject == ROW_LANDMARK && ed->marking.chosen == ed->prompt.renamed &&
        marked->landmarks.items[ed->prompt.renamed].site != LANDMARK_UNPLACED) {
        ed->marking.chosen = NO_LANDMARK;
        editor_set_click_tool(ed, ed->names.count ? CLICK_PLACES : CLICK_SELECTS);
    }
    if (subject == ROW_SET)
        dialog_open_with(ed, PROMPT_RENAME_SET, marked->sets.items[ed->prompt.renamed].name);
    else if (subject == ROW_LANDMARK)
        dialog_open_with(ed, PROMPT_RENAME_LANDMARK,
                         marked->landmarks.items[ed->prompt.renamed].name);
}

static void delete_subject(editor *ed) {
    size_t index;
    const row_subject subject = find_subject(ed, &index);
    if (subject == ROW_SET)
        set_delete(&ed->work, index);
    else if (subject == ROW_LANDMARK)
        landmark_delete(&ed->marking, &ed->work, index);
}

static void toggle_check(editor *ed) {
    if (ed->check.on) {
        check_release(&ed->check);
        return;
    }
    check_run(&ed->check, &ed->work);
    if (!ed->check.on)
        return;
    if (ed->panel.fold == PANEL_FOLDED)
        ed->panel.fold = PANEL_AUTOMATIC;
    ed->panel.scroll = 0;
    gp_text found = {0};
    for (size_t kind = 0; kind < FAULT_KINDS; kind++) {
        char text[FAULT_TEXT_SIZE];
        check_describe(&ed->check, kind, text);
        if (ed->check.counts[kind])
            gp_text_printf(&found, "%s%s", found.length ? ", " : "", text);
    }
    notify(&ed->notice, NOTICE_LOGGED, "The check found %s%s",
           found.length ? gp_text_string(&found) : "no faults",
           found.length ? ". Space steps through them." : "");
    gp_text_free(&found);
}

void editor_step(editor *ed, int direction) {
    if (ed->pick.tool == CLICK_PLACES && landmark_skip(&ed->marking, &ed->work, direction))
        return;
    if (ed->check.on)
        check_step(&ed->check, &ed->pick, &ed->work, direction);
    else
        notify(&ed->notice, NOTICE_INFO,
               "V checks the mesh, and Space then steps through its faults");
}

static void hide(editor *ed, int isolate) {
    hide_selection(&ed->work, isolate);
}

static void show_all(editor *ed) {
    hide_nothing(&ed->work);
}

static void copy_numbers(editor *ed) {
    gp_text numbers = {0};
    if (clipboard_add_numbers(&numbers, &ed->work))
        ed->host.set_clipboard(ed->host.context, gp_text_string(&numbers));
    gp_text_free(&numbers);
}

/* It offers the model's own selection file, if that is not in use. */
static void ask_for_file(editor *ed) {
    const bool is_in_use = ed->work.state.origin || ed->work.saved.selection_paths[0];
    char *own = is_in_use ? NULL : annotations_find_own_file(&ed->work);
    dialog_open_with(ed, PROMPT_OPEN, own ? own : "");
    free(own);
}

static void save_annotations(editor *ed, int as_csv) {
    if (annotations_are_empty(&ed->work) && !workspace_has_unsaved_annotations(&ed->work))
        notify(&ed->notice, NOTICE_INFO,
               "There is nothing to export: select something, or place a landmark");
    else
        dialog_save_annotations(ed, as_csv);
}

void editor_export_sets(editor *ed, int as_obj) {
    output_sets(&ed->outputs, &ed->work, as_obj ? ".obj" : ".stl");
}

static void save_part(editor *ed) {
    output_part(&ed->work);
}

static void save_camera(editor *ed) {
    output_camera(&ed->outputs, &ed->work);
}

static void save_meshes(editor *ed) {
    output_meshes(&ed->outputs, &ed->work, ed->options.overwrite);
}

#define RUN(function, value) .run_with = (function), .argument = (value)
#define TOGGLE(member) .toggles = offsetof(editor, member)

/* clang-format off */
const command command_table[] = {
    {.keys = "Modes"},
    {"1  2", "Point, Line", {{'1', 0}}, RUN(editor_set_mode, MODE_POINT)},
    {NULL, NULL, {{'2', 0}}, RUN(editor_set_mode, MODE_LINE)},
    {"3  4  5", "Triangle, Quad, Polygon", {{'3', 0}}, RUN(editor_set_mode, MODE_TRIANGLE)},
    {NULL, NULL, {{'4', 0}}, RUN(editor_set_mode, MODE_QUAD)},
    {NULL, NULL, {{'5', 0}}, RUN(editor_set_mode, MODE_POLYGON)},
    {"6", "Any face", {{'6', 0}}, RUN(editor_set_mode, MODE_FACE)},
    {"7  8", "Object, Group", {{'7', 0}}, RUN(editor_set_mode, MODE_OBJECT)},
    {NULL, NULL, {{'8', 0}}, RUN(editor_set_mode, MODE_GROUP)},
    {"0", "Auto", {{'0', 0}}, RUN(editor_set_mode, MODE_AUTO)},
    {"K", "Lines: creases only", {{'k', 0}}, .run = toggle_creases},
    {"E", "Colour, pixels only, ray", {{'e', 0}}, .run = next_engine},

    {.keys = "Select"},
    {"Click", .meaning = "Select, and print the hit"},
    {"Double click", .meaning = "A surface, or an edge's loop"},
    {"[  ]", "Their crease angle", {{'[', 0}}, RUN(change_angle, -1), .repeats = true},
    {NULL, NULL, {{']', 0}}, RUN(change_angle, 1), .repeats = true},
    {"Shift, Ctrl+click", .meaning = "Add, remove"},
    {"Alt+click", .meaning = "The next thing behind"},
    {"Shift, Ctrl+drag", .meaning = "Add, remove a box"},
    {"B  L  C", "Box, lasso, brush", {{'b', 0}}, RUN(toggle_tool, TOOL_BOX)},
    {NULL, NULL, {{'l', 0}}, RUN(toggle_tool, TOOL_LASSO)},
    {NULL, NULL, {{'c', 0}}, RUN(toggle_tool, TOOL_BRUSH)},
    {"A  Esc", "All, none", {{'a', 0}, {'a', CTRL}}, RUN(change_selection, SELECT_ALL)},
    {NULL, NULL, {{KEY_ESCAPE, 0}}, .run = escape},
    {"+  -", "Grow, shrink", {{'+', 0}, {'=', 0}},
     RUN(change_selection, SELECT_GROW), .repeats = true},
    {NULL, NULL, {{'+', CTRL}, {'=', SHIFT}}, RUN(change_selection, SELECT_GROW), .repeats = true},
    {NULL, NULL, {{'-', 0}, {'-', CTRL}}, RUN(change_selection, SELECT_SHRINK), .repeats = true},
    {"Ctrl+L", "Connected, or the loop", {{'l', CTRL}}, RUN(change_selection, SELECT_CONNECTED)},
    {"Ctrl+I", "Invert", {{'i', CTRL}}, RUN(change_selection, SELECT_INVERT)},
    {"/  Ctrl+F", "Find a number or a part", {{'/', 0}, {'f', CTRL}}, RUN(dialog_open, PROMPT_FIND)},

    {.keys = "Inspect"},
    {"D", "Measure", {{'d', 0}}, RUN(toggle_click_tool, CLICK_MEASURES)},
    {"V", "Check the mesh", {{'v', 0}}, .run = toggle_check},
    {"Space", "The next fault or name", {{' ', 0}}, RUN(editor_step, 1), .repeats = true},
    {NULL, NULL, {{' ', SHIFT}}, RUN(editor_step, -1), .repeats = true},
    {"Ctrl+H  Shift+H", "Hide, isolate", {{'h', CTRL}}, RUN(hide, false)},
    {NULL, NULL, {{'h', SHIFT}}, RUN(hide, true)},
    {"Alt+H", "Show all", {{'h', ALT}}, .run = show_all},

    {.keys = "Camera", .argument = 1},
    {"Drag, right-drag", .meaning = "Orbit (also Alt+drag)"},
    {"Shift+right-drag", .meaning = "Pan (also Shift+Alt+drag)"},
    {"Scroll", .meaning = "Zoom to the cursor"},
    {"Alt, Shift+scroll", .meaning = "Orbit, pan on a trackpad"},
    {"Arrows", "Orbit; with Shift, pan", {{KEY_LEFT, 0}, {KEY_LEFT, SHIFT}},
     RUN(camera_step, KEY_LEFT), .repeats = true},
    {NULL, NULL, {{KEY_RIGHT, 0}, {KEY_RIGHT, SHIFT}},
     RUN(camera_step, KEY_RIGHT), .repeats = true},
    {NULL, NULL, {{KEY_UP, 0}, {KEY_UP, SHIFT}}, RUN(camera_step, KEY_UP), .repeats = true},
    {NULL, NULL, {{KEY_DOWN, 0}, {KEY_DOWN, SHIFT}}, RUN(camera_step, KEY_DOWN), .repeats = true},
    {"F", "Frame the selection", {{'f', 0}}, RUN(camera_frame, true)},
    {"Home  Shift+F", "Frame the model", {{KEY_HOME, 0}, {'f', SHIFT}}, RUN(camera_frame, false)},
    {"Shift+Home", "Frame far strays", {{KEY_HOME, SHIFT}}, .run = camera_frame_outliers},
    {"X  Y  Z", "Axis view; again, its back", {{'x', 0}}, RUN(camera_look_along, 0)},
    {NULL, NULL, {{'y', 0}}, RUN(camera_look_along, 1)},
    {NULL, NULL, {{'z', 0}}, RUN(camera_look_along, 2)},
    {"O", "Orthographic", {{'o', 0}}, .run = camera_toggle_orthographic},
    {"U", "Y-up or Z-up", {{'u', 0}}, .run = camera_toggle_up_axis},

    {.keys = "Display", .argument = 1},
    {"W", "Wireframe", {{'w', 0}}, TOGGLE(show.wireframe), .redraws = true},
    {"T  Alt+Z", "X-ray: select through", {{'t', 0}, {'z', ALT}},
     TOGGLE(pick.xray), .redraws = true},
    {"Shift+B", "Tint back faces", {{'b', SHIFT}}, TOGGLE(show.backs), .redraws = true},
    {"{  }", "A cloud's point size", {{'{', 0}}, RUN(change_point_size, -1), .repeats = true},
    {NULL, NULL, {{'}', 0}}, RUN(change_point_size, 1), .repeats = true},
    {"I", "ID buffer in false colour", {{'i', 0}}, TOGGLE(show.ids), .redraws = true},
    {"N", "Numbers of the selection", {{'n', 0}}, TOGGLE(show.numbers)},
    {"S", "Section plane", {{'s', 0}}, .run = section_toggle},
    {",  .", "Slide it", {{',', 0}}, RUN(section_slide, -10), .repeats = true},
    {NULL, NULL, {{'.', 0}}, RUN(section_slide, 10), .repeats = true},
    {"<  >", "Slide it finely", {{'<', 0}, {',', SHIFT}}, RUN(section_slide, -1), .repeats = true},
    {NULL, NULL, {{'>', 0}, {'.', SHIFT}}, RUN(section_slide, 1), .repeats = true},
    {"Tab", "The side panel", {{KEY_TAB, 0}}, RUN(panel_toggle, 0)},
    {"H  F1", "This list", {{'h', 0}, {KEY_F1, 0}}, TOGGLE(show.help)},

    {.keys = "Move", .argument = 2},
    {"Drag an element", .meaning = "Move it, or the selection"},
    {"  then X  Y  Z", .meaning = "Keep to an axis"},
    {"  then hold Ctrl", .meaning = "Snap"},
    {"  then Esc", .meaning = "Cancel"},
    {"Shift+L", "Lock the mesh", {{'l', SHIFT}}, .run = toggle_lock},
    {"J", "Keep seams joined", {{'j', 0}}, TOGGLE(drag.keeps_seams)},
    {"Ctrl+Z", "Undo", {{'z', CTRL}}, RUN(step_history, false), .repeats = true},
    {"Ctrl+Y", "Redo (also Ctrl+Shift+Z)", {{'y', CTRL}, {'z', CTRL | SHIFT}},
     RUN(step_history, true), .repeats = true},

    {.keys = "Sets and landmarks", .argument = 2},
    {"G", "Name the selection", {{'g', 0}}, .run = name_selection},
    {"M", "Landmark at the cursor", {{'m', 0}}, .run = place_landmark},
    {"Shift+M", "Each click places one", {{'m', SHIFT}}, RUN(toggle_click_tool, CLICK_PLACES)},
    {"Drag a landmark", .meaning = "Slide it; Ctrl snaps"},
    {"R  F2", "Rename", {{'r', 0}, {KEY_F2, 0}}, .run = editor_rename},
    {"Delete", "Delete", {{KEY_DELETE, 0}, {KEY_BACKSPACE, 0}}, .run = delete_subject},

    {.keys = "Files", .argument = 2},
    {"Ctrl+C", "Copy the numbers", {{'c', CTRL}}, .run = copy_numbers},
    {"Ctrl+E", "Save selection and sets", {{'e', CTRL}}, RUN(save_annotations, false)},
    {"Ctrl+Shift+E", "The same as CSV", {{'e', CTRL | SHIFT}}, RUN(save_annotations, true)},
    {"Ctrl+G", "Sets as STL; with Shift, OBJ", {{'g', CTRL}}, RUN(editor_export_sets, false)},
    {NULL, NULL, {{'g', CTRL | SHIFT}}, RUN(editor_export_sets, true)},
    {"Ctrl+P", "Cut out the selection", {{'p', CTRL}}, .run = save_part},
    {"Ctrl+K", "Save the camera", {{'k', CTRL}}, .run = save_camera},
    {"P  F12", "Screenshot", {{'p', 0}, {KEY_F12, 0}}, TOGGLE(screenshot_wanted)},
    {"Ctrl+S", "Save the edited mesh", {{'s', CTRL}}, .run = save_meshes},
    {"Ctrl+Shift+S", "Save over the original", {{'s', CTRL | SHIFT}},
     RUN(dialog_open, PROMPT_OVERWRITE)},
    {"Ctrl+O", "Open, or drop a file", {{'o', CTRL}}, .run = ask_for_file},
    {"Page Down, Up", "The next, previous file", {{KEY_PAGE_DOWN, 0}}, RUN(input_step_file, 1)},
    {NULL, NULL, {{KEY_PAGE_UP, 0}}, RUN(input_step_file, -1)},
    {"Q  Ctrl+Q", "Quit", {{'q', 0}, {'q', CTRL}}, .run = input_quit},
};
/* clang-format on */
const size_t command_count = GP_COUNT_OF(command_table);
