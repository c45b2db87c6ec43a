/* The entry to `glpick view`. */
#ifndef APP_VIEWER_VIEWER_H
#define APP_VIEWER_VIEWER_H

#include <glpick/base.h>

struct camera;

typedef struct viewer_options {
    const char *const *files; /* none shows the demo scene */
    size_t file_count;
    const struct camera *camera;     /* the view options as given, not yet fitted to a scene */
    const char *selection_path;      /* --selection, or NULL */
    const char *landmark_names_path; /* --landmarks, or NULL */
    bool overwrite;                  /* --overwrite: saving replaces the original file */
    bool outside_folder;             /* --outside-folder */
    bool pass_blended;               /* --pass-blended */
    bool solid_points;               /* --solid-points */
    bool pixels_only;                /* --pixels-only */
    const char *result_path;         /* --result: closing writes the selection file here; or NULL */
    const char *title;               /* --title, in place of the file's name; or NULL */
    uint32_t mode;                   /* --mode, as a glpick_mode; 0 if it is not given */
} viewer_options;

/* Runs until the window is closed. On failure, with no display too, it prints nothing: the caller
 * prints the error. */
glpick_status viewer_run(const viewer_options *options, glpick_error *error);

#endif
