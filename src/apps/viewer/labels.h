/* Text that is pinned to the scene: the demo's names, the selection's numbers and the landmarks. */
#ifndef APP_VIEWER_LABELS_H
#define APP_VIEWER_LABELS_H

#include "viewer/editor.h"

typedef enum label_kind { LABEL_CAPTION, LABEL_NUMBER, LABEL_LANDMARK } label_kind;

typedef struct label {
    label_kind kind;
    double pixel[2];
    bool hidden;    /* behind a face */
    size_t text_at; /* in the list's `strings` */
} label;

/* All zero is an empty one. */
typedef struct label_list {
    GP_ARRAY(label) labels;
    gp_text strings;
    bool too_many_numbers;
} label_list;

/* They hold until the view, the shape, the selection or the landmarks change. */
void labels_update(label_list *list, const editor *ed);
void labels_release(label_list *list);

#endif
