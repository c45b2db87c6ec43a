/* The selection file of `view --result`, which closing the window writes. */
#ifndef APP_VIEWER_RESULT_FILE_H
#define APP_VIEWER_RESULT_FILE_H

#include "viewer/model/workspace.h"

/* Fails if the options name a result file that cannot be written, or that would replace a model or
 * the list of names. It may be the selection file. `doc` is NULL until the files are loaded. */
bool result_file_check(const viewer_options *options, const document *doc, glpick_error *error);
/* Writes it even if nothing is marked. A failure is shown in the notice. */
bool result_file_write(const workspace *work, const char *path);

#endif
