/* The undo stack. A step holds the state on the other side of an edit, so undo and redo both swap
 * it with the present state. */
#ifndef APP_VIEWER_HISTORY_H
#define APP_VIEWER_HISTORY_H

#include "viewer/model/edit_state.h"

typedef struct vertex_position {
    uint32_t object, vertex;
    gp_vec3 local;
} vertex_position;

typedef struct history_step {
    const char *name;
    edit_state state;
    GP_ARRAY(vertex_position) positions; /* grouped by object */
} history_step;

/* A zeroed history is empty. */
typedef struct history {
    GP_ARRAY(history_step) steps;
    size_t undoable;      /* the steps before this one undo, and the rest redo */
    history_step pending; /* the state before the edit that is being made */
    uint64_t revision;    /* goes up with each step that is made, undone or redone */
} history;

/* Copies the present state into `pending`. False if memory runs out. */
bool history_begin(history *undo, const edit_state *now, const document *doc);
/* Pushes `pending` as the newest step, and drops the steps that could be redone. */
void history_commit(history *undo, const char *name);
void history_step_release(history_step *step);
void history_release(history *undo);

#endif
