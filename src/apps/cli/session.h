/* What lasts from request to request: the document, the camera, and GL once it is needed. */
#ifndef CLI_SESSION_H
#define CLI_SESSION_H

#include "cli/context.h"
#include "common/selection_file.h"

/* What requests change. It is plain data, so a failed request can put it back. */
typedef struct settings {
    camera file;  /* the last camera file */
    camera keys;  /* the view keys that were given outside camera files */
    camera given; /* both together, the later over the earlier */
    camera fitted;
    glpick_view view;
    context_choice context;
} settings;

/* Set `doc` and the defaults, and leave the rest zero. */
typedef struct session {
    document *doc;
    const char *camera_path; /* the command line's camera file, or NULL */
    settings current;
    unsigned warning_count;
    bool warned_of_speck;
    glpick_engine default_engine;
    bool default_solid_points, solid_points;
    gl_context context;
    glpick_picker *gl_picker, *ray_picker;
    double *rounding; /* for each object, the largest rounding of a move; NULL before any move */
} session;

/* Destroys the document too. */
void session_close(session *state);

/* Reads the request's camera file. Without one, `file` has nothing given. */
bool request_camera_file(const request *wanted, camera *file, glpick_error *error);
/* Applies a request's camera file and view keys, and its choices of context and of solid points. */
bool session_update(session *state, const camera *file, const request *wanted, glpick_error *error);

/* The view, for an answer that depends on it. It warns, once, if the model is a speck in it. */
const glpick_view *session_view(session *state);

/* Prints a warning about a request. A long batch prints only its first few, since a caller that
 * never reads standard error would otherwise find the pipe full and the batch stuck. */
void session_warn(session *state, const char *format, ...) GP_PRINTF(2);
/* Fails if writing to `path` would replace a file that the session or the request reads. */
bool session_check_output(const session *state, const request *wanted, const char *path,
                          glpick_error *error);

/* These make the context or the picker on first use. NULL on failure. */
glpick_gl_loader session_gl(session *state, glpick_error *error);
glpick_picker *session_picker(session *state, glpick_engine engine, glpick_error *error);

/* Reads the request's selection file, and warns if it is for another mesh. Release `marked` after a
 * failure too. */
bool session_read_selection(const session *state, const request *wanted, annotations *marked,
                            glpick_error *error);

#endif
