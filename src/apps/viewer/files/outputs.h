/* The files that the viewer writes. They go beside the first file that was opened, or into the
 * working folder if that file's folder is read-only. Their names never replace a file from an
 * earlier run. Each call tells the user what it wrote, or why it could not. */
#ifndef APP_VIEWER_OUTPUTS_H
#define APP_VIEWER_OUTPUTS_H

#include "viewer/model/workspace.h"

typedef struct output_path {
    const void *subject; /* the address of what was written */
    char *ending, *path;
} output_path;

/* The paths used so far, so that saving something again goes to the same file. */
typedef GP_ARRAY(output_path) output_paths;

void output_paths_release(output_paths *used);

bool output_selection(output_paths *used, workspace *work, bool as_csv);
void output_camera(output_paths *used, const workspace *work);
/* Saves each file that has been edited. */
bool output_meshes(output_paths *used, workspace *work, bool overwrite);
/* The pixels are of the view's size, top row first. */
void output_screenshot(const workspace *work, const uint8_t *rgba);

#endif
