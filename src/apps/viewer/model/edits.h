/* Edits that can be undone: of the annotations, the hiding and the vertices alike. Every change to
 * `work->state` lies between edit_begin and either edit_commit or edit_abort. */
#ifndef APP_VIEWER_EDITS_H
#define APP_VIEWER_EDITS_H

#include "viewer/model/workspace.h"

/* If this returns false, nothing may be changed. An edit that moves vertices then lists their old
 * positions in `work->history.pending`. */
bool edit_begin(workspace *work);
/* `name` completes "Undid the ...". An edit that changed nothing leaves no step. */
void edit_commit(workspace *work, const char *name);
/* Restores all but the vertices. */
void edit_abort(workspace *work);
/* Commits an edit of the selection if `ok`, and aborts it if not. Returns `ok`. */
bool edit_end_selection(workspace *work, bool ok);

/* Makes the scene hide what a record has. The edit state is not changed, so a caller that shows
 * everything for a while must apply the state's own record afterwards. */
void edit_apply_hiding(workspace *work, const hiding *record);

/* Takes back the step that was just made, so that a better one can replace it. */
void edit_retract(workspace *work);
void edit_undo(workspace *work);
void edit_redo(workspace *work);

#endif
