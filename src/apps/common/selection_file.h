/* Reading selection files: the selection, its click order and the landmarks, as JSON or CSV.
 * docs/viewer.md describes both formats. */
#ifndef APP_SELECTION_FILE_H
#define APP_SELECTION_FILE_H

#include "common/landmark.h"

/* The `kind` of a landmark's row. */
#define SELECTION_CSV_LANDMARK "landmark"

typedef struct selection_file {
    glpick_selection *selection;
    element_list clicked; /* the selected vertices that were picked one by one, in that order */
    landmark_list landmarks;
} selection_file;

/* These fill an empty `file`, and check it against the document. Release it after a failure too.
 * A path's extension chooses between JSON and CSV. */
bool selection_file_read(const char *path, const document *doc, selection_file *file,
                         glpick_error *error);
bool selection_file_from_json(struct json_t *root, const document *doc, selection_file *file,
                              glpick_error *error);
void selection_file_release(selection_file *file);

/* The part of selection_file_read that parses CSV. */
bool selection_read_csv(const char *path, const document *doc, selection_file *file,
                        glpick_error *error);
/* The row that names the columns. */
void selection_add_csv_header(gp_text *out);

#endif
