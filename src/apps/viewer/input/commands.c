#include "viewer/input/commands.h"

#include "viewer/files/clipboard.h"
#include "viewer/input/dialogs.h"
#include "viewer/input/input.h"
#include "viewer/model/edits.h"
#include "viewer/tools/landmarking.h"
#include "viewer/tools/selecting.h"

#define ORBIT_STEP_RADIANS (GP_PI / 12)
#define PAN_STEP 40
#define SECTION_STEPS 500 /* fine steps across the scene */
/* The camera looks along an axis if the cosine between them is this near to 1. That allows for
 * rounding, and for an angle far below a pixel. */
#define ALONG_AXIS_TOLERANCE 1e-9

static void change_selection(editor *ed, int change) {
    select_change(&ed->pick, &ed->work, (selection_change)change);
}

static void toggle_tool(editor *ed, int tool) {
    ed->region.tool = ed->region.tool == (region_tool)tool ? TOOL_NONE : (region_tool)tool;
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
    else
        change_selection(ed, SELECT_NONE);
}

static void frame(editor *ed, int selection_first) {
    const gp_aabb box = selection_first ? select_bounds(&ed->work) : gp_aabb_empty();
    navigation_frame(&ed->work.nav, gp_aabb_is_empty(box) ? ed->work.nav.box : box);
    workspace_view_changed(&ed->work);
}

static void look_along(editor *ed, int axis) {
    workspace *work = &ed->work;
    const bool again =
        gp_component(navigation_axes(&work->nav).forward, axis) < -1 + ALONG_AXIS_TOLERANCE;
    navigation_aim(&work->nav, workspace_view_center(work),
                   gp_scale(gp_axis(axis), again ? 1 : -1));
    workspace_view_changed(work);
}

static void step_camera(editor *ed, int key) {
    const int right = (key == KEY_RIGHT) - (key == KEY_LEFT);
    const int down = (key == KEY_DOWN) - (key == KEY_UP);
    const gp_vec3 pivot = workspace_view_center(&ed->work);
    const double pan = PAN_STEP * ed->work.ui_scale, turn = ORBIT_STEP_RADIANS;
    if (ed->pick.modifiers & SHIFT)
        navigation_pan(&ed->work.nav, pivot, right * pan, down * pan);
    else
        navigation_orbit(&ed->work.nav, pivot, right * turn, down * turn);
    workspace_view_changed(&ed->work);
}

static void toggle_orthographic(editor *ed) {
    navigation_toggle_orthographic(&ed->work.nav);
    workspace_view_changed(&ed->work);
}

static void toggle_up_axis(editor *ed) {
    navigation_toggle_up_axis(&ed->work.nav);
    workspace_view_changed(&ed->work);
    notify(&ed->notice, NOTICE_INFO, "%c is up", "XYZ"[gp_dominant_axis(ed->work.nav.up_axis)]);
}

/* The section cuts away the near half, across the axis nearest to the line of sight. */
static void toggle_section(editor *ed) {
    workspace *work = &ed->work;
    if (work->doc->clip_plane_count == GLPICK_MAX_CLIP_PLANES) {
        notify(work->notice, NOTICE_INFO, "The scene uses all %d clip planes already",
               GLPICK_MAX_CLIP_PLANES);
        return;
    }
    const gp_vec3 forward = navigation_axes(&work->nav).forward;
    const int axis = gp_dominant_axis(forward);
    work->section = (section){!work->section.on, axis, gp_component(forward, axis) < 0 ? -1 : 1,
                              gp_component(gp_aabb_center(work->nav.box), axis)};
    workspace_section_changed(work);
}

static void slide_section(editor *ed, int deeper) {
    section *cut = &ed->work.section;
    if (!cut->on) {
        notify(&ed->notice, NOTICE_INFO, "S turns the section plane on");
        return;
    }
    const double low = gp_component(ed->work.nav.box.min, cut->axis);
    const double high = gp_component(ed->work.nav.box.max, cut->axis);
    const double step = (high - low) / SECTION_STEPS * (ed->pick.modifiers & SHIFT ? 1 : 10);
    cut->position = gp_clamp(cut->position + cut->sign * deeper * step, low - step, high + step);
    workspace_section_changed(&ed->work);
}

static void step_history(editor *ed, int forward) {
    (forward ? edit_redo : edit_undo)(&ed->work);
    picking_follow_selection(&ed->pick, &ed->work);
    ed->hover.stale = true;
}

static void edit_landmark(editor *ed, int place) {
    (place ? landmark_place : landmark_delete)(&ed->pick, &ed->work);
}

static void copy_numbers(editor *ed) {
    gp_text numbers = {0};
    if (clipboard_add_numbers(&numbers, &ed->work))
        ed->host.set_clipboard(ed->host.context, gp_text_string(&numbers));
    gp_text_free(&numbers);
}

static void export_selection(editor *ed, int as_csv) {
    output_selection(&ed->outputs, &ed->work, as_csv);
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
    {"Ctrl+L", "Connected", {{'l', CTRL}}, RUN(change_selection, SELECT_CONNECTED)},
    {"Ctrl+I", "Invert", {{'i', CTRL}}, RUN(change_selection, SELECT_INVERT)},
    {"/  Ctrl+F", "Find by number", {{'/', 0}, {'f', CTRL}}, RUN(dialog_open, PROMPT_FIND)},

    {.keys = "Camera"},
    {"Drag, right-drag", .meaning = "Orbit (also Alt+drag)"},
    {"Shift+right-drag", .meaning = "Pan (also Shift+Alt+drag)"},
    {"Scroll", .meaning = "Zoom to the cursor"},
    {"Alt, Shift+scroll", .meaning = "Orbit, pan on a trackpad"},
    {"Arrows", "Orbit; with Shift, pan", {{KEY_LEFT, 0}, {KEY_LEFT, SHIFT}},
     RUN(step_camera, KEY_LEFT), .repeats = true},
    {NULL, NULL, {{KEY_RIGHT, 0}, {KEY_RIGHT, SHIFT}},
     RUN(step_camera, KEY_RIGHT), .repeats = true},
    {NULL, NULL, {{KEY_UP, 0}, {KEY_UP, SHIFT}}, RUN(step_camera, KEY_UP), .repeats = true},
    {NULL, NULL, {{KEY_DOWN, 0}, {KEY_DOWN, SHIFT}}, RUN(step_camera, KEY_DOWN), .repeats = true},
    {"F", "Frame the selection", {{'f', 0}}, RUN(frame, true)},
    {"Home  Shift+F", "Frame all", {{KEY_HOME, 0}, {'f', SHIFT}}, RUN(frame, false)},
    {"X  Y  Z", "Axis view; again, its back", {{'x', 0}}, RUN(look_along, 0)},
    {NULL, NULL, {{'y', 0}}, RUN(look_along, 1)},
    {NULL, NULL, {{'z', 0}}, RUN(look_along, 2)},
    {"O", "Orthographic", {{'o', 0}}, .run = toggle_orthographic},
    {"U", "Y-up or Z-up", {{'u', 0}}, .run = toggle_up_axis},

    {.keys = "Display"},
    {"W", "Wireframe", {{'w', 0}}, TOGGLE(show.wireframe), .redraws = true},
    {"T  Alt+Z", "X-ray: select through", {{'t', 0}, {'z', ALT}},
     TOGGLE(pick.xray), .redraws = true},
    {"I", "ID buffer in false colour", {{'i', 0}}, TOGGLE(show.ids), .redraws = true},
    {"N", "Numbers of the selection", {{'n', 0}}, TOGGLE(show.numbers)},
    {"S", "Section plane", {{'s', 0}}, .run = toggle_section},
    {",  .", "Slide it; with Shift, finely", {{',', 0}, {',', SHIFT}},
     RUN(slide_section, -1), .repeats = true},
    {NULL, NULL, {{'.', 0}, {'.', SHIFT}}, RUN(slide_section, 1), .repeats = true},
    {"H  F1", "This list", {{'h', 0}, {KEY_F1, 0}}, TOGGLE(show.help)},

    {.keys = "Edit"},
    {"Drag an element", .meaning = "Move it, or the selection"},
    {"  then X  Y  Z", .meaning = "Keep to an axis"},
    {"  then hold Ctrl", .meaning = "Snap to a vertex"},
    {"  then Esc", .meaning = "Cancel"},
    {"J", "Keep seams joined", {{'j', 0}}, TOGGLE(drag.keeps_seams)},
    {"Ctrl+Z", "Undo", {{'z', CTRL}}, RUN(step_history, false), .repeats = true},
    {"Ctrl+Y", "Redo (also Ctrl+Shift+Z)", {{'y', CTRL}, {'z', CTRL | SHIFT}},
     RUN(step_history, true), .repeats = true},
    {"M", "Landmark at the cursor", {{'m', 0}}, RUN(edit_landmark, true)},
    {"R  F2", "Rename a landmark", {{'r', 0}, {KEY_F2, 0}}, RUN(dialog_open, PROMPT_RENAME)},
    {"Delete", "Delete a landmark", {{KEY_DELETE, 0}, {KEY_BACKSPACE, 0}},
     RUN(edit_landmark, false)},

    {.keys = "Files"},
    {"Ctrl+C", "Copy the numbers", {{'c', CTRL}}, .run = copy_numbers},
    {"Ctrl+E", "Export selection as JSON", {{'e', CTRL}}, RUN(export_selection, false)},
    {"Ctrl+Shift+E", "Export selection as CSV", {{'e', CTRL | SHIFT}}, RUN(export_selection, true)},
    {"Ctrl+K", "Save the camera", {{'k', CTRL}}, .run = save_camera},
    {"P  F12", "Screenshot", {{'p', 0}, {KEY_F12, 0}}, TOGGLE(screenshot_wanted)},
    {"Ctrl+S", "Save the edited mesh", {{'s', CTRL}}, .run = save_meshes},
    {"Ctrl+Shift+S", "Save over the original", {{'s', CTRL | SHIFT}},
     RUN(dialog_open, PROMPT_OVERWRITE)},
    {"Ctrl+O", "Open, or drop a file", {{'o', CTRL}}, RUN(dialog_open, PROMPT_OPEN)},
    {"Q  Ctrl+Q", "Quit", {{'q', 0}, {'q', CTRL}}, .run = input_quit},
};
/* clang-format on */
const size_t command_count = GP_COUNT_OF(command_table);

static const command *find_command(int key, unsigned modifiers) {
    for (size_t i = 0; i < command_count; i++) {
        const key_chord *chords = command_table[i].chords;
        for (size_t k = 0; k < 2; k++)
            if (key && chords[k].key == key && chords[k].modifiers == modifiers)
                return &command_table[i];
    }
    return NULL;
}

static void run_command(editor *ed, const command *found) {
    notify(&ed->notice, NOTICE_INFO, "%s", "");
    if (found->run) {
        found->run(ed);
    } else if (found->run_with) {
        found->run_with(ed, found->argument);
    } else {
        bool *flag = (bool *)((char *)ed + found->toggles);
        *flag = !*flag;
        ed->hover.stale = true;
        ed->work.changes |= found->redraws ? CHANGED_SCENE : 0;
    }
}

static void key_in_gesture(editor *ed, int key) {
    if (key == KEY_ESCAPE)
        editor_cancel_gesture(ed);
    if (key < 'x' || key > 'z')
        return;
    /* An axis can be named before the cursor has begun to move. */
    editor_try_drag(ed);
    if (ed->held.kind == GESTURE_DRAG) {
        ed->drag.axis = ed->drag.axis == key - 'x' ? -1 : key - 'x';
        ed->drag.stale = true;
    }
}

void input_key(editor *ed, int key, bool repeated) {
    const command *found = find_command(key, ed->pick.modifiers);
    if (ed->prompt.kind != PROMPT_NONE) {
        if (!repeated || key == KEY_BACKSPACE)
            dialog_key(ed, key);
    } else if (ed->held.kind != GESTURE_NONE) {
        if (!repeated)
            key_in_gesture(ed, key);
    } else if (found && (!repeated || found->repeats)) {
        run_command(ed, found);
    }
}
