#include "viewer/commands.h"

#include "viewer/dragging.h"
#include "viewer/elements.h"
#include "viewer/history.h"
#include "viewer/input.h"
#include "viewer/landmarks.h"
#include "viewer/outputs.h"
#include "viewer/prompt.h"
#include "viewer/selecting.h"

#include <stddef.h>

#define ORBIT_STEP_RADIANS (GP_PI / 12)
#define PAN_STEP 40
#define SECTION_STEPS 500 /* fine steps across the scene */

vector command_view_center(const editor *ed) {
    const navigation *nav = &ed->work.nav;
    /* With the whole scene in sight, its middle; once zoomed in, what is being looked at. */
    const vector middle = box_center(&nav->box);
    const camera look_at = navigation_look_at(nav);
    const vector eye = vector_of(look_at.eye), target = vector_of(look_at.target);
    double pixel[3];
    return vector_distance(eye, target) > 0.5 * box_diagonal(&nav->box) &&
                   editor_project(ed, middle, pixel)
               ? middle
               : target;
}

void command_cancel_gesture(editor *ed) {
    drag_cancel(ed);
    if (ed->held.kind == GESTURE_REGION)
        history_abort(ed);
    if (ed->held.kind != GESTURE_NONE)
        ed->held.kind = GESTURE_SPENT;
    ed->changes |= CHANGED_OVERLAY;
}

static void set_mode(editor *ed, int mode) {
    select_mode(ed, (editor_mode)mode);
}

static void change_selection(editor *ed, int change) {
    select_change(ed, (selection_change)change);
}

static void toggle_tool(editor *ed, int tool) {
    ed->tool = ed->tool == (editor_tool)tool ? TOOL_NONE : (editor_tool)tool;
}

/* `offset` is that of a bool in the editor. */
static void toggle_overlay(editor *ed, int offset) {
    bool *flag = (bool *)((char *)ed + offset);
    *flag = !*flag;
    ed->hover_stale = true;
}

static void toggle_picture(editor *ed, int offset) {
    toggle_overlay(ed, offset);
    ed->changes |= CHANGED_PICTURE;
}

static void toggle_creases(editor *ed, int unused) {
    (void)unused;
    ed->creases_only = ed->mode != MODE_LINE || !ed->creases_only;
    ed->hover_stale = true;
    select_mode(ed, MODE_LINE);
}

static void toggle_engine(editor *ed, int unused) {
    (void)unused;
    const bool to_color = ed->engine == GLPICK_ENGINE_RAY && ed->host.loader;
    ed->engine = to_color ? GLPICK_ENGINE_COLOR : GLPICK_ENGINE_RAY;
    ed->hover_stale = true;
}

static void escape(editor *ed, int unused) {
    (void)unused;
    if (ed->show_help)
        toggle_overlay(ed, offsetof(editor, show_help));
    else if (ed->tool != TOOL_NONE)
        ed->tool = TOOL_NONE;
    else
        select_change(ed, SELECT_NONE);
}

static void frame(editor *ed, int selection_first) {
    scene_box box;
    if (!selection_first || !select_box(ed, &box))
        box = ed->work.nav.box;
    navigation_frame(&ed->work.nav, &box);
    editor_view_changed(ed);
}

static void look_along(editor *ed, int axis) {
    navigation *nav = &ed->work.nav;
    const bool again = navigation_axes(nav).forward.at[axis] < -1 + 1e-9;
    navigation_aim(nav, command_view_center(ed), vector_times(vector_axis(axis), again ? 1 : -1));
    editor_view_changed(ed);
}

static void step_camera(editor *ed, int key) {
    const int right = (key == KEY_RIGHT) - (key == KEY_LEFT);
    const int down = (key == KEY_DOWN) - (key == KEY_UP);
    const double pan = PAN_STEP * ed->ui_scale;
    if (ed->modifiers & SHIFT)
        navigation_pan(&ed->work.nav, command_view_center(ed), right * pan, down * pan);
    else
        navigation_orbit(&ed->work.nav, command_view_center(ed), right * ORBIT_STEP_RADIANS,
                         down * ORBIT_STEP_RADIANS);
    editor_view_changed(ed);
}

static void toggle_orthographic(editor *ed, int unused) {
    (void)unused;
    navigation_toggle_orthographic(&ed->work.nav);
    editor_view_changed(ed);
}

static void toggle_up_axis(editor *ed, int unused) {
    (void)unused;
    navigation_toggle_up_axis(&ed->work.nav);
    editor_view_changed(ed);
    editor_say(ed, "%c is up", "XYZ"[nearest_axis(ed->work.nav.up_axis)]);
}

static void apply_section(editor *ed) {
    double planes[4 * GLPICK_MAX_CLIP_PLANES];
    const size_t count = editor_clip_planes(ed, planes);
    if (glpick_scene_set_clip_planes(ed->work.doc->scene, planes, count) < 0)
        editor_complain(ed, "%s", glpick_scene_error(ed->work.doc->scene));
    editor_view_changed(ed);
}

/* It cuts away the near half, square to the axis that the view is closest to. */
static void toggle_section(editor *ed, int unused) {
    (void)unused;
    workspace *work = &ed->work;
    if (work->doc->clip_plane_count == GLPICK_MAX_CLIP_PLANES) {
        editor_say(ed, "The scene uses all %d clip planes already", GLPICK_MAX_CLIP_PLANES);
        return;
    }
    const vector forward = navigation_axes(&work->nav).forward;
    const int axis = nearest_axis(forward);
    const double side = forward.at[axis] < 0 ? -1 : 1;
    for (int k = 0; k < 3; k++)
        work->section[k] = k == axis ? side : 0;
    work->section[3] = -side * box_center(&work->nav.box).at[axis];
    work->section_on = !work->section_on;
    apply_section(ed);
}

static void slide_section(editor *ed, int deeper) {
    workspace *work = &ed->work;
    if (!work->section_on) {
        editor_say(ed, "S turns the section plane on");
        return;
    }
    const int axis = nearest_axis(vector_of(work->section));
    const double side = work->section[axis], low = work->nav.box.min[axis];
    const double high = work->nav.box.max[axis];
    const double step = (high - low) / SECTION_STEPS * (ed->modifiers & SHIFT ? 1 : 10);
    const double place = -side * work->section[3] + side * deeper * step;
    work->section[3] = -side * fmax(low - step, fmin(high + step, place));
    apply_section(ed);
}

static void ask(editor *ed, int prompt) {
    prompt_open(ed, (prompt_kind)prompt);
}

/* These give actions that take no argument the table's signature. */
#define PLAIN(action)                                                                              \
    static void run_##action(editor *ed, int unused) {                                             \
        (void)unused;                                                                              \
        (void)action(ed);                                                                          \
    }
PLAIN(history_undo)
PLAIN(history_redo)
PLAIN(landmark_place)
PLAIN(landmark_delete)
PLAIN(output_copy_numbers)
PLAIN(output_camera)
PLAIN(input_quit)

static void export_selection(editor *ed, int as_csv) {
    output_selection(ed, as_csv);
}

static void save(editor *ed, int unused) {
    (void)unused;
    output_meshes(ed, ed->options.overwrite);
}

#define FLAG(name) (int)offsetof(editor, name)
#define HEADING(title)                                                                             \
    { .keys = (title) }
#define POINTER(what, does)                                                                        \
    { .keys = (what), .meaning = (does) }
#define KEY(label, does, key, modifiers, action, with)                                             \
    { label, does, {{key, modifiers}}, action, with, false }
#define KEYS(label, does, key, modifiers, key2, modifiers2, action, with)                          \
    { label, does, {{key, modifiers}, {key2, modifiers2}}, action, with, false }
#define HELD(label, does, key, modifiers, key2, modifiers2, action, with)                          \
    { label, does, {{key, modifiers}, {key2, modifiers2}}, action, with, true }

/* clang-format off */
const command command_table[] = {
    HEADING("Modes"),
    KEY("1  2", "Point, Line", '1', 0, set_mode, MODE_POINT),
    KEY(NULL, NULL, '2', 0, set_mode, MODE_LINE),
    KEY("3  4  5", "Triangle, Quad, Polygon", '3', 0, set_mode, MODE_TRIANGLE),
    KEY(NULL, NULL, '4', 0, set_mode, MODE_QUAD),
    KEY(NULL, NULL, '5', 0, set_mode, MODE_POLYGON),
    KEY("6", "Any face", '6', 0, set_mode, MODE_FACE),
    KEY("7  8", "Object, Group", '7', 0, set_mode, MODE_OBJECT),
    KEY(NULL, NULL, '8', 0, set_mode, MODE_GROUP),
    KEY("0", "Auto", '0', 0, set_mode, MODE_AUTO),
    KEY("K", "Lines: creases only", 'k', 0, toggle_creases, 0),
    KEY("E", "Colour or ray engine", 'e', 0, toggle_engine, 0),

    HEADING("Select"),
    POINTER("Click", "Select, and print the hit"),
    POINTER("Shift, Ctrl+click", "Add, remove"),
    POINTER("Alt+click", "The next thing behind"),
    POINTER("Shift, Ctrl+drag", "Add, remove a box"),
    KEY("B  L  C", "Box, lasso, brush", 'b', 0, toggle_tool, TOOL_BOX),
    KEY(NULL, NULL, 'l', 0, toggle_tool, TOOL_LASSO),
    KEY(NULL, NULL, 'c', 0, toggle_tool, TOOL_BRUSH),
    KEYS("A  Esc", "All, none", 'a', 0, 'a', CTRL, change_selection, SELECT_ALL),
    KEY(NULL, NULL, KEY_ESCAPE, 0, escape, 0),
    HELD("+  -", "Grow, shrink", '+', 0, '=', 0, change_selection, SELECT_GROW),
    HELD(NULL, NULL, '+', CTRL, '=', SHIFT, change_selection, SELECT_GROW),
    HELD(NULL, NULL, '-', 0, '-', CTRL, change_selection, SELECT_SHRINK),
    KEY("Ctrl+L", "Connected", 'l', CTRL, change_selection, SELECT_CONNECTED),
    KEY("Ctrl+I", "Invert", 'i', CTRL, change_selection, SELECT_INVERT),
    KEYS("/  Ctrl+F", "Find by number", '/', 0, 'f', CTRL, ask, PROMPT_FIND),

    HEADING("Camera"),
    POINTER("Drag, right-drag", "Orbit (also Alt+drag)"),
    POINTER("Shift+right-drag", "Pan (also Shift+Alt+drag)"),
    POINTER("Scroll", "Zoom to the cursor"),
    POINTER("Alt, Shift+scroll", "Orbit, pan on a trackpad"),
    HELD("Arrows", "Orbit; with Shift, pan", KEY_LEFT, 0, KEY_LEFT, SHIFT, step_camera, KEY_LEFT),
    HELD(NULL, NULL, KEY_RIGHT, 0, KEY_RIGHT, SHIFT, step_camera, KEY_RIGHT),
    HELD(NULL, NULL, KEY_UP, 0, KEY_UP, SHIFT, step_camera, KEY_UP),
    HELD(NULL, NULL, KEY_DOWN, 0, KEY_DOWN, SHIFT, step_camera, KEY_DOWN),
    KEY("F", "Frame the selection", 'f', 0, frame, true),
    KEYS("Home  Shift+F", "Frame all", KEY_HOME, 0, 'f', SHIFT, frame, false),
    KEY("X  Y  Z", "Axis view; again, its back", 'x', 0, look_along, 0),
    KEY(NULL, NULL, 'y', 0, look_along, 1),
    KEY(NULL, NULL, 'z', 0, look_along, 2),
    KEY("O", "Orthographic", 'o', 0, toggle_orthographic, 0),
    KEY("U", "Y-up or Z-up", 'u', 0, toggle_up_axis, 0),

    HEADING("Picture"),
    KEY("W", "Wireframe", 'w', 0, toggle_picture, FLAG(wireframe)),
    KEYS("T  Alt+Z", "X-ray: select through", 't', 0, 'z', ALT, toggle_picture, FLAG(xray)),
    KEY("I", "ID buffer in false colour", 'i', 0, toggle_picture, FLAG(show_ids)),
    KEY("N", "Numbers of the selection", 'n', 0, toggle_overlay, FLAG(show_numbers)),
    KEY("S", "Section plane", 's', 0, toggle_section, 0),
    HELD(",  .", "Slide it; with Shift, finely", ',', 0, ',', SHIFT, slide_section, -1),
    HELD(NULL, NULL, '.', 0, '.', SHIFT, slide_section, 1),
    KEYS("H  F1", "This list", 'h', 0, KEY_F1, 0, toggle_overlay, FLAG(show_help)),

    HEADING("Edit"),
    POINTER("Drag an element", "Move it, or the selection"),
    POINTER("  then X  Y  Z", "Keep to an axis"),
    POINTER("  then hold Ctrl", "Snap to a vertex"),
    POINTER("  then Esc", "Cancel"),
    KEY("J", "Keep seams joined", 'j', 0, toggle_overlay, FLAG(work.keeps_seams)),
    HELD("Ctrl+Z", "Undo", 'z', CTRL, 0, 0, run_history_undo, 0),
    HELD("Ctrl+Y", "Redo (also Ctrl+Shift+Z)", 'y', CTRL, 'z', CTRL | SHIFT, run_history_redo, 0),
    KEY("M", "Landmark at the cursor", 'm', 0, run_landmark_place, 0),
    KEYS("R  F2", "Rename a landmark", 'r', 0, KEY_F2, 0, ask, PROMPT_RENAME),
    KEYS("Delete", "Delete a landmark", KEY_DELETE, 0, KEY_BACKSPACE, 0, run_landmark_delete, 0),

    HEADING("Files"),
    KEY("Ctrl+C", "Copy the numbers", 'c', CTRL, run_output_copy_numbers, 0),
    KEY("Ctrl+E", "Export selection as JSON", 'e', CTRL, export_selection, false),
    KEY("Ctrl+Shift+E", "Export selection as CSV", 'e', CTRL | SHIFT, export_selection, true),
    KEY("Ctrl+K", "Save the camera", 'k', CTRL, run_output_camera, 0),
    KEYS("P  F12", "Screenshot", 'p', 0, KEY_F12, 0, toggle_overlay, FLAG(screenshot_wanted)),
    KEY("Ctrl+S", "Save the edited mesh", 's', CTRL, save, 0),
    KEY("Ctrl+Shift+S", "Save over the original", 's', CTRL | SHIFT, ask, PROMPT_OVERWRITE),
    KEY("Ctrl+O", "Open, or drop a file", 'o', CTRL, ask, PROMPT_OPEN),
    KEYS("Q  Ctrl+Q", "Quit", 'q', 0, 'q', CTRL, run_input_quit, 0),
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

static void key_in_gesture(editor *ed, int key) {
    if (key == KEY_ESCAPE)
        command_cancel_gesture(ed);
    if (key < 'x' || key > 'z')
        return;
    /* An axis can be named before the cursor has begun to move. */
    if (ed->held.kind == GESTURE_PRESS && ed->held.button == BUTTON_LEFT && !ed->held.modifiers &&
        ed->tool == TOOL_NONE && drag_is_offered(ed))
        drag_begin(ed);
    if (ed->held.kind == GESTURE_DRAG)
        drag_toggle_axis(ed, key - 'x');
}

void input_key(editor *ed, int key, bool repeated) {
    const command *found = find_command(key, ed->modifiers);
    if (ed->prompt != PROMPT_NONE) {
        if (!repeated || key == KEY_BACKSPACE)
            prompt_key(ed, key);
    } else if (ed->held.kind != GESTURE_NONE) {
        if (!repeated)
            key_in_gesture(ed, key);
    } else if (found && (!repeated || found->repeats)) {
        editor_say(ed, "%s", "");
        found->run(ed, found->argument);
    }
}
