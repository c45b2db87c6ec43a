/* The mesh check: a list of the faults that the library finds, and a place in that list. */
#ifndef APP_VIEWER_CHECKING_H
#define APP_VIEWER_CHECKING_H

#include "viewer/tools/picking.h"

/* The traits that are listed are those from 0 up to this. */
enum { FAULT_KINDS = GLPICK_DEGENERATE_FACES + 1 };

/* A zeroed check is off. */
typedef struct mesh_check {
    bool on;
    glpick_selection *found[FAULT_KINDS]; /* by glpick_trait */
    size_t counts[FAULT_KINDS];           /* a hole counts once, however many edges it has */
    GP_ARRAY(glpick_loop_vertex) rims;
    GP_ARRAY(size_t) rim_starts; /* one more than there are holes */
    number_list cracks;          /* the holes that have another rim all but on top of theirs */
    uint64_t mesh_version;
    uint64_t left_out; /* a hash of the hidden objects, or 0 if there are none */

    /* The fault that was last stepped to. It is current until the selection changes. */
    bool has_stepped;
    size_t kind, place;
    uint64_t selection_version;
} mesh_check;

enum { FAULT_TEXT_SIZE = 80 };
/* Such as "2 flipped faces". */
void check_describe(const mesh_check *check, size_t kind, char text[FAULT_TEXT_SIZE]);

/* Checks the shown objects, with their hidden faces, so that hiding makes no holes. */
void check_run(mesh_check *check, workspace *work);
/* Checks again if vertices have moved, or if other objects are shown. */
void check_update(mesh_check *check, workspace *work);
/* Turns it off. Do this before the document goes. */
void check_release(mesh_check *check);

/* Selects and shows the next fault, or with a `direction` of -1, the previous one. */
void check_step(mesh_check *check, picking *pick, workspace *work, int direction);
/* The same among the faults of one kind. */
void check_step_in_kind(mesh_check *check, picking *pick, workspace *work, size_t kind);
void check_select_all(const mesh_check *check, picking *pick, workspace *work, size_t kind);
bool check_is_at_fault(const mesh_check *check, const workspace *work);

#endif
