/* Undo and redo, of moves, selections and landmarks alike.
 *
 * Every change lies between history_begin and either history_commit or history_abort. */
#ifndef APP_VIEWER_HISTORY_H
#define APP_VIEWER_HISTORY_H

#include "viewer/editor.h"

/* If it is false, it has complained, and nothing may be changed. */
bool history_begin(editor *ed);
/* A change that changed nothing leaves no step. Old positions are in `work.pending.places`. */
void history_commit(editor *ed, const char *name);
/* Puts the selection and the landmarks back. */
void history_abort(editor *ed);
void history_undo(editor *ed);
void history_redo(editor *ed);

void picks_release(picks *state);
void history_release(workspace *work);

#endif
