/* Text that is pinned to the scene: the demo's names, the selection's numbers and the landmarks. */
#ifndef APP_VIEWER_LABELS_H
#define APP_VIEWER_LABELS_H

#include "viewer/tools/picking.h"

typedef enum label_kind { LABEL_CAPTION, LABEL_NUMBER, LABEL_LANDMARK } label_kind;

typedef struct label {
    label_kind kind;
    double pixel[2];
    bool hidden;    /* behind a face */
    size_t text_at; /* in the list's `strings` */
} label;

/* A zeroed list is empty. */
typedef struct label_list {
    GP_ARRAY(label) labels;
    gp_text strings;
    bool too_many_numbers;
} label_list;

/* The labels stay valid until the view, a mesh, the selection or the landmarks change. */
void labels_update(label_list *list, const picking *pick, const workspace *work, bool numbers);
void labels_release(label_list *list);

#endif
