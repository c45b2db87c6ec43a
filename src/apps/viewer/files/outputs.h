/* The files that the viewer writes. They go beside the first file that was opened, or into the
 * working folder if that file's folder is read-only or the file is borrowed. Their names never
 * replace a file from an earlier run. Each call tells the user what it wrote, or why it could not.
 */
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

/* A path such as "spot.selection.json", from malloc, or NULL. If it must be `unused`, it may get a
 * number. */
char *output_path_for(const workspace *work, const char *purpose, const char *ending, bool unused);
/* Whether this is the name of a mesh that the viewer writes. */
bool output_is_ours(const char *name);

/* Saves the selection as a new mesh or cloud. Each call makes another file. */
void output_part(workspace *work);
/* Saves the whole model with its named sets. `ending` is ".stl" or ".obj". */
void output_sets(output_paths *used, workspace *work, const char *ending);
/* Says that a file with positions was written, and warns if they are not those of the model's file.
 */
void output_announce_positions(const workspace *work, const char *path, const char *warnings);

void output_camera(output_paths *used, const workspace *work);
/* Saves each file that has been edited. */
bool output_meshes(output_paths *used, workspace *work, bool overwrite);
/* The pixels are of the view's size, top row first. */
void output_screenshot(const workspace *work, const uint8_t *rgba);

#endif
