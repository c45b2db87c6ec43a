/* Edits that can be undone: of the selection, the landmarks and the vertices alike. Every change to
 * `work->state` lies between edit_begin and either edit_commit or edit_abort. */
#ifndef APP_VIEWER_EDITS_H
#define APP_VIEWER_EDITS_H

#include "viewer/model/workspace.h"

/* If this returns false, nothing may be changed. An edit that moves vertices then lists their old
 * positions in `work->history.pending`. */
bool edit_begin(workspace *work);
/* `name` completes "Undid the ...". An edit that changed nothing leaves no step. */
void edit_commit(workspace *work, const char *name);
/* Restores the selection and the landmarks. */
void edit_abort(workspace *work);
/* Commits an edit of the selection if `ok`, and aborts it if not. Returns `ok`. */
bool edit_end_selection(workspace *work, bool ok);

void edit_undo(workspace *work);
void edit_redo(workspace *work);

#endif
