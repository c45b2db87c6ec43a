/* What lasts from request to request: the document, the camera, and GL once it is needed. */
#ifndef CLI_SESSION_H
#define CLI_SESSION_H

#include "cli/context.h"
#include "common/selection_file.h"

/* What requests change. It is plain data, so a failed request can put it back. */
typedef struct settings {
    camera given;
    camera fitted;
    glpick_view view;
    context_choice context;
} settings;

/* Set `doc` and the defaults, and leave the rest zero. */
typedef struct session {
    document *doc;
    settings current;
    glpick_engine default_engine;
    bool default_solid_points, solid_points;
    gl_context context;
    glpick_picker *gl_picker, *ray_picker;
    double *rounding; /* for each object, the largest rounding of a move; NULL before any move */
} session;

/* Destroys the document too. */
void session_close(session *state);

/* The camera file of a request, if any, with its other view keys on top. */
bool request_camera(const request *wanted, camera *result, glpick_error *error);
/* Applies `changes` to the camera, and the request's choices of context and of solid points. */
bool session_update(session *state, const camera *changes, const request *wanted,
                    glpick_error *error);

/* These make the context or the picker on first use. NULL on failure. */
glpick_gl_loader session_gl(session *state, glpick_error *error);
glpick_picker *session_picker(session *state, glpick_engine engine, glpick_error *error);

/* Reads the request's selection file, and warns if it is for another mesh. Release `marked` after a
 * failure too. */
bool session_read_selection(const session *state, const request *wanted, annotations *marked,
                            glpick_error *error);

#endif
