/* The viewer's state, apart from any window and any drawing. input.h changes it, and display.h
 * shows it. A failure after the start is a message to the user, never the end. */
#ifndef APP_VIEWER_EDITOR_H
#define APP_VIEWER_EDITOR_H

#include "common/document.h"
#include "render/primitive.h"
#include "viewer/navigation.h"
#include "viewer/viewer.h"

#include <stdlib.h>

#define LANDMARK_NAME_SIZE 128
#define LANDMARK_CORNERS 4

/* The value is the mode's key. */
typedef enum editor_mode {
    MODE_AUTO,
    MODE_POINT,
    MODE_LINE,
    MODE_TRIANGLE,
    MODE_QUAD,
    MODE_POLYGON,
    MODE_FACE,
    MODE_OBJECT,
    MODE_GROUP,
    MODE_COUNT
} editor_mode;

typedef enum editor_tool { TOOL_NONE, TOOL_BOX, TOOL_LASSO, TOOL_BRUSH } editor_tool;

/* What a held button is doing. */
typedef enum gesture_kind {
    GESTURE_NONE,
    GESTURE_PRESS, /* it has not gone far enough to be more than a click */
    GESTURE_SPENT, /* cancelled, or used up by a control */
    GESTURE_ORBIT, /* from here on, the cursor is changing something */
    GESTURE_PAN,
    GESTURE_REGION,
    GESTURE_DRAG
} gesture_kind;

typedef enum prompt_kind {
    PROMPT_NONE,
    PROMPT_FIND, /* these three take text */
    PROMPT_RENAME,
    PROMPT_OPEN,
    PROMPT_QUIT, /* these three are questions */
    PROMPT_REPLACE_DOCUMENT,
    PROMPT_OVERWRITE
} prompt_kind;

/* What the display has not yet caught up with. */
enum editor_changes {
    CHANGED_OVERLAY = 1,
    CHANGED_PICTURE = 2,
    CHANGED_SELECTION = 4,
    CHANGED_DOCUMENT = 8
};

/* A point on a face, which follows the face's vertices. */
typedef struct landmark {
    glpick_element face;
    uint32_t corners[LANDMARK_CORNERS];
    double weights[LANDMARK_CORNERS];
    char name[LANDMARK_NAME_SIZE];
} landmark;

typedef GP_ARRAY(glpick_element) element_list;

/* What undo brings back, beside positions. A version is never used twice. */
typedef struct picks {
    glpick_selection *selection;
    element_list clicked; /* the selected vertices that were picked one by one, in that order */
    GP_ARRAY(landmark) landmarks;
    uint64_t mesh_version, landmark_version;
} picks;

typedef struct vertex_place {
    uint32_t object, vertex;
    double position[3];
} vertex_place;

/* The state on the other side of an undo or a redo. */
typedef struct history_step {
    const char *name;
    picks state;
    GP_ARRAY(vertex_place) places;
} history_step;

typedef struct gesture {
    gesture_kind kind;
    int button;
    unsigned modifiers; /* at the press */
    double press[2];
    vector pivot; /* what the camera turns about, or where a drag took hold */
    editor_tool shape;
    GP_ARRAY(double) outline; /* a lasso's x, y pairs */

    glpick_drag *drag;
    glpick_element handle; /* the grabbed element's vertex that snaps */
    vector handle_start;
    int axis; /* -1 for none */
    bool stale, snapped;
    vector offset;
} gesture;

/* Something that was written, so that it is written to the same place again. */
typedef struct output_name {
    const void *subject;
    char *suffix, *path;
} output_name;

/* What belongs to the open files, and goes with them. */
typedef struct workspace {
    document *doc;
    char *path; /* the first file's; NULL for the demo scene */
    glpick_picker *picker;
    glpick_style *styles; /* by object, as loaded */
    bool *edited;         /* by object */
    navigation nav;
    picks state;
    GP_ARRAY(history_step) history;
    size_t history_place; /* steps before it undo, and the rest redo */
    history_step pending; /* the change that is being made */
    uint64_t saved_mesh_version, saved_landmark_version;
    GP_ARRAY(output_name) outputs;
    GP_ARRAY(vertex_place) moved; /* since the display last looked */
    gp_text warning;              /* the first from loading */
    bool keeps_seams;             /* a drag takes along the vertices that lie on a moving one */
    bool section_on;
    double section[4];
} workspace;

typedef struct editor_host {
    glpick_gl_loader loader; /* NULL leaves the ray engine alone */
    FILE *hits;              /* each click's line of JSON goes here */
    FILE *log;               /* warnings, errors and the names of written files; may be NULL */
    void (*set_clipboard)(void *context, const char *content);
    void *context;
} editor_host;

typedef struct editor {
    editor_host host;
    viewer_options options;
    workspace work;
    workspace waiting; /* loaded, while the user is asked about the unsaved one */
    uint64_t last_version;

    glpick_view view;
    double ui_scale;
    double cursor[2];
    unsigned modifiers;
    bool cursor_inside;
    gesture held;

    editor_mode mode;
    editor_tool tool;
    double brush_radius;
    glpick_engine engine;
    bool creases_only, wireframe, xray, show_ids, show_numbers, show_help;

    glpick_hit hover;
    bool hover_stale;
    glpick_kind other_face_kind; /* what is under the cursor when the mode wants another face */
    double pick_seconds;
    glpick_hit last_click;
    double last_click_at[2];

    gp_text message, typed;
    size_t renamed_landmark;
    prompt_kind prompt;
    bool typed_selected; /* the next character replaces it */
    bool message_is_error;

    unsigned changes; /* editor_changes */
    bool screenshot_wanted, finished;
} editor;

/* Loads the files and the selection. A context must be current if the host has a loader. The
 * editor must not move afterwards. Close it after a failure too. */
bool editor_open(editor *ed, const viewer_options *options, const editor_host *host,
                 glpick_error *error);
void editor_close(editor *ed);
/* `ui_scale` is pixels to one unit of text and controls. */
void editor_resize(editor *ed, int width_px, int height_px, double ui_scale);
/* Brings the hover or the drag up to date with the input so far. */
void editor_update(editor *ed);

/* Each shows a message until the next key or press. The last two also log it. */
void editor_say(editor *ed, const char *format, ...) GP_PRINTF(2);
void editor_report(editor *ed, const char *format, ...) GP_PRINTF(2);
void editor_complain(editor *ed, const char *format, ...) GP_PRINTF(2);
/* Each is true for success, and otherwise complains. */
bool editor_picker_ok(editor *ed, glpick_status status);
bool editor_selection_ok(editor *ed, glpick_status status);
bool editor_memory_ok(editor *ed, bool ok);

/* Call after changing `work.nav`, or what is visible. */
void editor_view_changed(editor *ed);
/* Call after moving vertices and listing them in `work.moved`. */
void editor_shape_changed(editor *ed);
/* The document's planes and the section. */
size_t editor_clip_planes(const editor *ed, double planes[4 * GLPICK_MAX_CLIP_PLANES]);
bool editor_has_unsaved_mesh(const editor *ed);
bool editor_has_unsaved_landmarks(const editor *ed);

/* Loads files into `waiting`, and makes that the open workspace. */
bool editor_load_waiting(editor *ed, const char *const *paths, size_t count, glpick_error *error);
void editor_adopt_waiting(editor *ed);
void workspace_release(workspace *work);

#endif
