/* The whole state of the viewer, apart from the window and the drawing. input.h changes it, and
 * display.h shows it. The editor owns the model and the tools; they know nothing of it. */
#ifndef APP_VIEWER_EDITOR_H
#define APP_VIEWER_EDITOR_H

#include "viewer/files/outputs.h"
#include "viewer/input/prompt.h"
#include "viewer/input/widgets.h"
#include "viewer/tools/checking.h"
#include "viewer/tools/dragging.h"
#include "viewer/tools/extending.h"
#include "viewer/tools/hover.h"
#include "viewer/tools/landmarking.h"
#include "viewer/tools/measuring.h"
#include "viewer/tools/regions.h"

#define MAX_CREASE_DEGREES 90
#define MAX_POINT_SIZE 12

typedef enum input_button { BUTTON_LEFT, BUTTON_RIGHT, BUTTON_MIDDLE } input_button;

/* What a held button is doing. */
typedef enum gesture_kind {
    GESTURE_NONE,
    GESTURE_PRESS, /* the cursor has not yet moved far enough for more than a click */
    GESTURE_SPENT, /* it was cancelled, or used by a widget */
    GESTURE_ORBIT, /* from here on, moving the cursor changes something */
    GESTURE_PAN,
    GESTURE_REGION,
    GESTURE_DRAG,
    GESTURE_LANDMARK,
    GESTURE_SLIDER
} gesture_kind;

typedef struct gesture {
    gesture_kind kind;
    input_button button;
    unsigned modifiers; /* at the press */
    gp_vec3 pivot;      /* of an orbit or a pan */
    bool second;        /* it is the second press of a double click */
    widget slider;
} gesture;

typedef struct editor_host {
    glpick_gl_loader loader; /* if NULL, only the ray engine is available */
    FILE *hits;              /* each click's line of JSON goes here */
    FILE *log;               /* warnings, errors and the names of written files; may be NULL */
    void (*set_clipboard)(void *context, const char *content);
    /* May be NULL. It shows how far a slow load has come, from 0 to 1. */
    void (*progress)(void *context, const char *path, double fraction);
    void *context;
    bool fits_in_background; /* the host finishes the editor's `fit` on another thread */
} editor_host;

typedef struct editor {
    editor_host host;
    viewer_options options;
    notice notice;
    workspace work;
    workspace waiting; /* loaded, while the user is asked about unsaved work */
    output_paths outputs;
    landmark_list names; /* those to place on each file; it may be empty */
    char *failed_step;   /* a file that could not be opened, which the next step passes over */
    int failed_direction;
    surface_fit fit;
    bool was_fitting;

    picking pick;
    hover_state hover;
    region_state region;
    drag_state drag;
    double_click extended;
    landmarking marking;
    measuring measure;
    mesh_check check;
    gesture held;
    prompt_state prompt;
    widget_list widgets;
    panel_state panel;

    struct {
        bool wireframe, backs, ids, numbers, help;
    } show;
    bool screenshot_wanted, finished;
    bool result_failed; /* the last try to write the result file did */
} editor;

/* Loads the files and the selection. A context must be current if the host has a loader. The
 * editor must not move afterwards. Close it after a failure too. */
bool editor_open(editor *ed, const viewer_options *options, const editor_host *host,
                 glpick_error *error);
void editor_close(editor *ed);
void editor_resize(editor *ed, int width_px, int height_px, double ui_scale);
/* Brings the gesture, the hover, the measures and the widgets up to date with the input so far. */
void editor_update(editor *ed);

/* Loads files into the waiting workspace. `options` has the files and the camera. */
bool editor_load_waiting(editor *ed, const viewer_options *options, glpick_error *error);
/* Replaces the open workspace with the waiting one. If it `resumes`, or there is a list of names, a
 * model that came with no selection file gets its own. */
void editor_adopt_waiting(editor *ed, bool resumes);
/* Makes this the list of landmarks to place, on the open files and on those that follow. */
bool editor_read_names(editor *ed, const char *path, glpick_error *error);

void editor_set_mode(editor *ed, int mode);
void editor_set_click_tool(editor *ed, click_tool tool);
/* These two round their values, and keep them within their limits. */
void editor_set_crease_angle(editor *ed, double degrees);
void editor_set_point_size(editor *ed, double size);
/* Whether an action that changes the models must be refused, because the selection is to be
 * returned for them. If so, the notice says that `what` cannot be done. */
bool editor_refuses(editor *ed, const char *what);
/* Starts to drag the hovered element, if the press allows that. Returns whether it tried. */
bool editor_try_drag(editor *ed);
/* Ends a drag, a slide or a region with no effect. The button is still held, but does nothing more.
 */
void editor_cancel_gesture(editor *ed);

#endif
