/* The two kinds of GL context that Python's calls use: one of our own, which all scenes share, and
 * whichever of the program's is current. Ours is only ever current on a thread that is started for
 * one job, so it never displaces the program's. */
#ifndef PYTHON_CONTEXTS_H
#define PYTHON_CONTEXTS_H

#include "base/memory.h"
#include "base/platform/threads.h"

#include <glpick/pick.h>

/* A picker in one of the program's contexts. */
typedef struct guest_picker {
    void *context;
    /* A new context may get a destroyed one's address, so ours is marked by a shader object. */
    unsigned marker;
    glpick_picker *picker;
} guest_picker;

/* A scene's pickers that have GL. All zero is none. */
typedef struct gl_pickers {
    glpick_picker *own;
    unsigned losses; /* of our context, before `own` was made */
    GP_ARRAY(guest_picker) guests;
} gl_pickers;

typedef bool gl_job(void *data, glpick_gl_loader loader, glpick_error *error);
typedef bool picker_job(void *data, glpick_picker *picker, glpick_error *error);

/* Runs the job while our context is current. The context is made on first use. */
bool own_context_run(gl_job *job, void *data, glpick_error *error);
/* Runs the job with the scene's picker in our context, or in the one that is current. */
bool gl_pickers_run(gl_pickers *pickers, glpick_scene *scene, bool in_current, picker_job *job,
                    void *data, glpick_error *error);
/* What a picker made in a context that is not current stays there, until that is destroyed. */
void gl_pickers_release(gl_pickers *pickers);

/* Call this in the child of a fork, which has none of the driver's threads. */
void own_context_forked(void);
/* Waits for the job in progress and lets no other start, so that the driver can be unloaded. */
void own_context_stop(void);

#endif
