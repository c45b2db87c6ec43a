/* The whole state of the viewer, apart from the window and the drawing. input.h changes it, and
 * display.h shows it. The editor owns the model and the tools; they know nothing of it. */
#ifndef APP_VIEWER_EDITOR_H
#define APP_VIEWER_EDITOR_H

#include "viewer/files/outputs.h"
#include "viewer/input/prompt.h"
#include "viewer/tools/dragging.h"
#include "viewer/tools/hover.h"
#include "viewer/tools/regions.h"

typedef enum input_button { BUTTON_LEFT, BUTTON_RIGHT, BUTTON_MIDDLE } input_button;

/* What a held button is doing. */
typedef enum gesture_kind {
    GESTURE_NONE,
    GESTURE_PRESS, /* the cursor has not yet moved far enough for more than a click */
    GESTURE_SPENT, /* it was cancelled, or used by the toolbar */
    GESTURE_ORBIT, /* from here on, moving the cursor changes something */
    GESTURE_PAN,
    GESTURE_REGION,
    GESTURE_DRAG
} gesture_kind;

typedef struct gesture {
    gesture_kind kind;
    input_button button;
    unsigned modifiers; /* at the press */
    gp_vec3 pivot;      /* of an orbit or a pan */
} gesture;

typedef struct editor_host {
    glpick_gl_loader loader; /* if NULL, only the ray engine is available */
    FILE *hits;              /* each click's line of JSON goes here */
    FILE *log;               /* warnings, errors and the names of written files; may be NULL */
    void (*set_clipboard)(void *context, const char *content);
    void *context;
} editor_host;

typedef struct editor {
    editor_host host;
    viewer_options options;
    notice notice;
    workspace work;
    workspace waiting; /* loaded, while the user is asked about unsaved work */
    output_paths outputs;

    picking pick;
    hover_state hover;
    region_state region;
    drag_state drag;
    gesture held;
    prompt_state prompt;

    struct {
        bool wireframe, ids, numbers, help;
    } show;
    bool screenshot_wanted, finished;
} editor;

/* Loads the files and the selection. A context must be current if the host has a loader. The
 * editor must not move afterwards. Close it after a failure too. */
bool editor_open(editor *ed, const viewer_options *options, const editor_host *host,
                 glpick_error *error);
void editor_close(editor *ed);
void editor_resize(editor *ed, int width_px, int height_px, double ui_scale);
/* Brings the hover or the drag up to date with the input so far. */
void editor_update(editor *ed);

/* Replaces the open workspace with the waiting one. */
void editor_adopt_waiting(editor *ed);
void editor_set_mode(editor *ed, int mode);
/* Starts to drag the hovered element, if the press allows that. Returns whether it tried. */
bool editor_try_drag(editor *ed);
/* Ends a drag or a region with no effect. The button is still held, but does nothing more. */
void editor_cancel_gesture(editor *ed);

#endif
