/* Selection files: the selection, its click order, the named sets and the landmarks, as JSON or
 * CSV. docs/selection-files.md describes both formats. */
#ifndef APP_SELECTION_FILE_H
#define APP_SELECTION_FILE_H

#include "common/mesh_match.h"
#include "common/named_set.h"

/* The kinds of CSV row beside those of elements. A set's row has its elements' kind and the suffix.
 */
#define SELECTION_CSV_LANDMARK "landmark"
#define SELECTION_CSV_POINT_LANDMARK "point_landmark"
#define SELECTION_CSV_SET_SUFFIX "_set"

/* What a user has marked on a document, and a selection file holds. */
typedef struct annotations {
    glpick_selection *selection;
    element_list clicked; /* the selected vertices that were picked one by one, in that order */
    set_list sets;
    landmark_list landmarks;
} annotations;

/* False if memory runs out. Release the copy in either case. */
bool annotations_copy(annotations *copy, const annotations *source, const document *doc);
void annotations_release(annotations *marked);
/* Lists the clicked vertices in their order, and then the rest of the selection. False if memory
 * runs out. Release the list in either case. */
bool annotations_list_in_order(const annotations *marked, const document *doc,
                               element_list *ordered);

/* The state of one reading. */
typedef struct selection_file {
    const document *doc;
    annotations marked;
    mesh_match match; /* show its warning, if it has one */
} selection_file;

/* These fill a `file` of which only `doc` is set, and check it against that. Release its
 * annotations after a failure too. A path's extension chooses between JSON and CSV. */
bool selection_file_read(const char *path, selection_file *file, glpick_error *error);
bool selection_file_from_json(struct json_t *root, selection_file *file, glpick_error *error);
bool selection_path_is_csv(const char *path);
/* Landmarks that are still to be placed are left out. */
bool selection_file_write(const char *path, const document *doc, const annotations *marked,
                          glpick_error *error);

/* The content of a JSON file. */
void selection_file_add_json(gp_text *out, const document *doc, const annotations *marked);

/* The part of selection_file_read that parses CSV. */
bool selection_read_csv(const char *path, selection_file *file, glpick_error *error);
/* The row that names the columns. */
void selection_add_csv_header(gp_text *out);

#endif
