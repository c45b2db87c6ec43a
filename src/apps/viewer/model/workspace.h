/* The open files and what is dropped with them: the camera, the selection and the history.
 * Functions that take a workspace report their failures through its notice. */
#ifndef APP_VIEWER_WORKSPACE_H
#define APP_VIEWER_WORKSPACE_H

#include "viewer/model/history.h"
#include "viewer/model/navigation.h"
#include "viewer/model/notice.h"
#include "viewer/model/surface_fit.h"
#include "viewer/viewer.h"

#define OUTLIER_NOTICE "Something lies far outside the model: Shift+Home shows it, Home returns."

/* What the display has to bring up to date. */
enum workspace_changes {
    CHANGED_OVERLAY = 1,
    CHANGED_LABELS = 2,
    CHANGED_SCENE = 4, /* from here on, the scene must be drawn again */
    CHANGED_SELECTION = 8,
    CHANGED_SETS = 16,
    CHANGED_DOCUMENT = 32
};

/* A clip plane at `position` along `axis`. It keeps the side that `sign` points to. */
typedef struct section {
    bool on;
    int axis;
    double sign, position;
} section;

/* What tells saved work from unsaved work. */
typedef struct save_state {
    bool *edited; /* by object */
    /* The edit state's, when each was last saved. */
    uint64_t mesh_version, selection_version, landmark_version, set_version;
    uint64_t last_version; /* the highest that an edit has taken */
    /* The selection files, JSON and CSV, that were loaded or last written. Either may be NULL. */
    char *selection_paths[2];
    uint64_t origins[2]; /* the edit state's at those times, which tells if the load was undone */
    bool as_csv;         /* which of those came last */
} save_state;

/* What a workspace needs from the program around it. */
typedef struct workspace_host {
    glpick_gl_loader loader; /* may be NULL */
    notice *notice;
    void (*progress)(void *context, const char *path, double fraction); /* may be NULL */
    void *context;
} workspace_host;

typedef struct workspace {
    notice *notice;
    document *doc;
    char *path;      /* of the first file; NULL for the demo scene */
    gp_text warning; /* the first one from loading */
    /* With --result, the files may be temporary ones of the program that waits for the selection.
     * Nothing is then written beside them or back to them, and their vertices stay as they are. */
    bool is_borrowed;
    glpick_picker *picker;
    glpick_style *styles; /* by object, as loaded */
    bool shows_culled;    /* the styles' culling is off, as x-ray needs */
    part_list parts;
    double point_size;         /* of clouds, at a scale of 1; 0 if there are none */
    glpick_picker *fit_picker; /* NULL if there are no clouds */
    surface_fit *fit;          /* NULL unless the window fits in the background */

    navigation nav;
    section section;
    glpick_view view;
    double ui_scale;       /* pixels to one unit of text, buttons and reach */
    uint64_t view_version; /* goes up whenever a pick at one pixel may change its answer */

    edit_state state;
    history history;
    save_state saved;

    unsigned changes;                /* workspace_changes, since the last frame */
    GP_ARRAY(vertex_position) moved; /* since the last frame */
    bool is_moving;                  /* a drag is still moving them */
} workspace;

/* Loads the options' files, and fits their camera. The workspace may be moved afterwards. After a
 * failure it is empty, and the reason is in `error` alone. */
bool workspace_open(workspace *work, const viewer_options *options, const workspace_host *host,
                    glpick_error *error);
void workspace_release(workspace *work);
void workspace_set_ui_scale(workspace *work, double ui_scale);
void workspace_set_point_size(workspace *work, double size);
void workspace_show_culled(workspace *work, bool shown);

/* Has the clouds' surface fitted in the background from now on. `fit` may be NULL. */
void workspace_fit_with(workspace *work, surface_fit *fit);
/* Whether a query would have to wait for that. */
bool workspace_is_fitting(const workspace *work);
/* Call this before changing the scene. */
void workspace_finish_fit(const workspace *work);

/* Each returns whether a call succeeded, and shows the reason if it did not. */
bool workspace_picker_ok(const workspace *work, glpick_status status);
bool workspace_selection_ok(const workspace *work, glpick_status status);
bool workspace_memory_ok(const workspace *work, bool ok);

/* Call this after changing `nav`. */
void workspace_view_changed(workspace *work);
/* Call this after changing `section`. */
void workspace_section_changed(workspace *work);
/* Call this after moving vertices in the scene. It does not read their `local` fields. */
void workspace_vertices_moved(workspace *work, const vertex_position *vertices, size_t count,
                              bool settled);
/* Call this after hiding or showing something. */
void workspace_bounds_changed(workspace *work);

/* Gives the document's planes and the section's, and returns their number. */
size_t workspace_clip_planes(const workspace *work, double planes[4 * GLPICK_MAX_CLIP_PLANES]);
/* Gives x, y and depth. False for a point outside the window or behind the eye. */
bool workspace_project(const workspace *work, gp_vec3 world, double pixel[3]);
/* The point that the camera moves about when the cursor is on nothing. */
gp_vec3 workspace_view_center(const workspace *work);
bool workspace_has_selected(const workspace *work, glpick_element_kind kind,
                            const glpick_element *element);

static inline glpick_element_kind workspace_selected_kind(const workspace *work) {
    return glpick_selection_kind(work->state.marked.selection);
}
static inline size_t workspace_selected_count(const workspace *work) {
    return glpick_selection_count(work->state.marked.selection);
}
static inline bool workspace_has_unsaved_mesh(const workspace *work) {
    return work->state.mesh_version != work->saved.mesh_version;
}
/* A selection of one element does not count, since its click was printed. */
bool workspace_has_unsaved_annotations(const workspace *work);
/* Says that the selection needs no saving: it is in a file or a set, or was found and not made. */
static inline void workspace_selection_is_safe(workspace *work) {
    work->saved.selection_version = work->state.selection_version;
}
static inline uint64_t workspace_new_version(workspace *work) {
    return ++work->saved.last_version;
}

#endif
