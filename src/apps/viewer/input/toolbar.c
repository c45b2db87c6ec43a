/* The mode buttons along the top, the tool buttons down the left, the sliders and the axes. */
#include "viewer/files/annotation_files.h"
#include "viewer/input/commands.h"
#include "viewer/input/input.h"

#define MODE_BUTTON_WIDTH 84
#define TOOL_BUTTON_HEIGHT 21
#define SLIDER_WIDTH 270
#define SLIDER_HEIGHT 24
#define AXES_REACH 28
#define AXIS_RADIUS 9
#define MIN_WINDOW_WIDTH 620
#define MIN_WINDOW_HEIGHT 312

#define BELOW_MODES (2 * WIDGET_MARGIN + MODE_BUTTON_HEIGHT)

static double window_width(const editor *ed) {
    return ed->work.view.viewport[2] / ed->work.ui_scale;
}

static double window_height(const editor *ed) {
    return ed->work.view.viewport[3] / ed->work.ui_scale;
}

bool toolbar_is_shown(const editor *ed) {
    return window_width(ed) >= MIN_WINDOW_WIDTH && window_height(ed) >= MIN_WINDOW_HEIGHT;
}

void widgets_add(editor *ed, widget added, const char *text) {
    const double scale = ed->work.ui_scale;
    const rectangle area = added.area;
    added.area =
        (rectangle){area.left * scale, area.top * scale, area.width * scale, area.height * scale};
    snprintf(added.text, sizeof added.text, "%s", text);
    workspace_memory_ok(&ed->work, GP_PUSH(NULL, ed->widgets.items, added));
}

static void toggle_help(editor *ed, int unused) {
    (void)unused;
    ed->show.help = !ed->show.help;
}

/* The buttons are in the order of the keyboard, where 0 comes last. Returns where they end. */
static double add_modes(editor *ed) {
    const double width =
        fmin(MODE_BUTTON_WIDTH, floor((window_width(ed) - 2 * WIDGET_MARGIN) / (MODE_COUNT + 1)));
    for (int place = 0; place <= MODE_COUNT; place++) {
        const bool help = place == MODE_COUNT;
        const int mode = (place + 1) % MODE_COUNT;
        widgets_add(
            ed,
            (widget){WIDGET_MODE,
                     {WIDGET_MARGIN + place * width, WIDGET_MARGIN, width, MODE_BUTTON_HEIGHT},
                     .detail = {(char)(help ? 'H' : '0' + mode), ' '},
                     .on = help ? ed->show.help : mode == (int)ed->pick.mode,
                     .press = help ? toggle_help : editor_set_mode,
                     .argument = mode},
            help ? "Help" : mode_table[mode].name);
    }
    return WIDGET_MARGIN + (MODE_COUNT + 1) * width;
}

static void press_chord(editor *ed, int chord) {
    command_run_chord(ed, (key_chord){chord >> 8, (unsigned)chord & 0xFF});
}

/* The buttons that act on something appear with it, below the others, so that those never move. */
static void add_tools(editor *ed) {
    const workspace *work = &ed->work;
    const bool selected = workspace_selected_count(work);
    const bool annotated = !annotations_are_empty(work);
    const struct {
        const char *name, *tip;
        key_chord chord;
        bool shown, on, starts_group;
    } tools[] = {
        {"Box", "Select in a box  ·  B", {'b', 0}, true, ed->region.tool == TOOL_BOX, false},
        {"Lasso", "Select in a lasso  ·  L", {'l', 0}, true, ed->region.tool == TOOL_LASSO, false},
        {"Brush", "Paint to select  ·  C", {'c', 0}, true, ed->region.tool == TOOL_BRUSH, false},
        {"Find", "Find a number or a part  ·  /", {'/', 0}, true, false, false},
        {"Landmark",
         "Each click places a landmark  ·  Shift+M",
         {'m', SHIFT},
         true,
         ed->pick.tool == CLICK_PLACES,
         true},
        {"Measure",
         "Distances and angles, with snaps  ·  D",
         {'d', 0},
         true,
         ed->pick.tool == CLICK_MEASURES,
         false},
        {"Check", "List the mesh's holes and bad faces  ·  V", {'v', 0}, true, ed->check.on, false},
        {"X-ray", "See and select through faces  ·  T", {'t', 0}, true, ed->pick.xray, true},
        {"Section", "Cut with a plane  ·  S", {'s', 0}, true, work->section.on, false},
        {"Lock", "No drag moves the mesh  ·  Shift+L", {'l', SHIFT}, true, ed->drag.locked, false},
        {"Save",
         "Save the selection, sets and landmarks  ·  Ctrl+E",
         {'e', work->saved.as_csv ? CTRL | SHIFT : CTRL},
         annotated,
         false,
         true},
        {"Name", "Make the selection a named set  ·  G", {'g', 0}, selected, false, false},
        {"Cut out",
         "Save the selection as a new cloud or mesh  ·  Ctrl+P",
         {'p', CTRL},
         selected,
         false,
         false},
        {"Hide", "Hide the selection  ·  Ctrl+H", {'h', CTRL}, selected, false, false},
        {"Isolate", "Hide all but the selection  ·  Shift+H", {'h', SHIFT}, selected, false, false},
        {"Show all",
         "Show what is hidden  ·  Alt+H",
         {'h', ALT},
         work->state.hidden != NULL,
         false,
         false}};
    double top = BELOW_MODES;
    for (size_t i = 0; i < GP_COUNT_OF(tools); i++) {
        top += tools[i].starts_group ? WIDGET_MARGIN - 2 : 0;
        if (!tools[i].shown || top + TOOL_BUTTON_HEIGHT > window_height(ed) - STATUS_BAR_HEIGHT)
            continue;
        widgets_add(ed,
                    (widget){WIDGET_BUTTON,
                             {WIDGET_MARGIN, top, TOOL_BUTTON_WIDTH, TOOL_BUTTON_HEIGHT},
                             .tip = tools[i].tip,
                             .on = tools[i].on,
                             .press = press_chord,
                             .argument = tools[i].chord.key << 8 | (int)tools[i].chord.modifiers},
                    tools[i].name);
        top += TOOL_BUTTON_HEIGHT + 2;
    }
}

static void slide_angle(editor *ed, double share) {
    editor_set_crease_angle(ed, share * MAX_CREASE_DEGREES);
}

static void slide_point_size(editor *ed, double share) {
    editor_set_point_size(ed, 1 + share * (MAX_POINT_SIZE - 1));
}

/* Returns where they end. */
static double add_sliders(editor *ed) {
    const workspace *work = &ed->work;
    widget slider = {
        WIDGET_SLIDER,
        {2 * WIDGET_MARGIN + TOOL_BUTTON_WIDTH, BELOW_MODES, SLIDER_WIDTH, SLIDER_HEIGHT},
        .tip = "The size of a cloud's points  ·  {  }",
        .share = (work->point_size - 1) / (MAX_POINT_SIZE - 1),
        .slide = slide_point_size};
    char text[32];
    if (work->point_size > 0) {
        snprintf(text, sizeof text, "Point size %.0f", work->point_size);
        widgets_add(ed, slider, text);
        slider.area.top += SLIDER_HEIGHT + 4;
    }
    if (extend_is_adjustable(&ed->extended, work) ||
        picking_crease_degrees(&ed->pick, ed->pick.mode) > 0) {
        snprintf(text, sizeof text, "Angle %.0f°", ed->pick.crease_degrees);
        slider.tip = "Surfaces end, and loops run, at edges this sharp  ·  [  ]";
        slider.share = ed->pick.crease_degrees / MAX_CREASE_DEGREES;
        slider.slide = slide_angle;
        widgets_add(ed, slider, text);
        slider.area.top += SLIDER_HEIGHT + 4;
    }
    return slider.area.top;
}

rectangle slider_track(const widget *slider) {
    const rectangle area = slider->area;
    return (rectangle){area.left + 0.38 * area.width, area.top + area.height / 2, 0.56 * area.width,
                       0};
}

void widget_slide(editor *ed, const widget *slider) {
    const rectangle track = slider_track(slider);
    slider->slide(ed, gp_clamp((ed->pick.cursor[0] - track.left) / track.width, 0, 1));
}

/* The farthest comes first, so that the nearest is painted last and takes the click. */
static void add_axes(editor *ed, const double center[2]) {
    static const char *const tips[] = {"Look along X  ·  X", "Look along Y  ·  Y",
                                       "Look along Z  ·  Z"};
    const double *view = ed->work.view.view;
    bool added[3] = {false};
    for (int i = 0; i < 3; i++) {
        int axis = -1;
        for (int k = 0; k < 3; k++)
            if (!added[k] && (axis < 0 || view[4 * k + 2] < view[4 * axis + 2]))
                axis = k;
        added[axis] = true;
        const gp_vec3 direction = gp_unit(gp_vec3_load(&view[4 * axis]));
        widgets_add(ed,
                    (widget){WIDGET_AXIS,
                             {center[0] + AXES_REACH * direction.x - AXIS_RADIUS,
                              center[1] - AXES_REACH * direction.y - AXIS_RADIUS, 2 * AXIS_RADIUS,
                              2 * AXIS_RADIUS},
                             .tip = tips[axis],
                             .press = camera_look_along,
                             .argument = axis},
                    (char[]){"XYZ"[axis], 0});
    }
    for (int k = 0; k < 2; k++)
        ed->widgets.axes_center[k] = center[k] * ed->work.ui_scale;
}

void widgets_lay_out(editor *ed) {
    widget_list *list = &ed->widgets;
    list->items.count = 0;
    list->top = WIDGET_MARGIN * ed->work.ui_scale;
    if (!toolbar_is_shown(ed)) {
        panel_lay_out(ed, WIDGET_MARGIN);
        return;
    }
    const double radius = AXES_REACH + AXIS_RADIUS, right = window_width(ed) - WIDGET_MARGIN;
    const double axes_top = add_modes(ed) + 2 * radius <= right ? WIDGET_MARGIN : BELOW_MODES;
    add_tools(ed);
    list->top = add_sliders(ed) * ed->work.ui_scale;
    add_axes(ed, (double[]){right - radius, axes_top + radius});
    panel_lay_out(ed, axes_top + 2 * radius + WIDGET_MARGIN);
}

const widget *widget_under_cursor(const editor *ed) {
    const widget_list *list = &ed->widgets;
    for (size_t i = list->items.count; ed->pick.cursor_inside && i-- > 0;)
        if (rectangle_holds(list->items.items[i].area, ed->pick.cursor))
            return &list->items.items[i];
    return NULL;
}
