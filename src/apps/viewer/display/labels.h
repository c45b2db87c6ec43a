/* Text that is pinned to the scene: the landmarks' names, the selection's numbers and the demo's
 * captions. A label that would overlap an earlier one is left out. */
#ifndef APP_VIEWER_LABELS_H
#define APP_VIEWER_LABELS_H

#include "viewer/model/rectangle.h"
#include "viewer/tools/picking.h"

#define LABEL_TEXT_SIZE 12

typedef enum label_kind { LABEL_CAPTION, LABEL_NUMBER, LABEL_LANDMARK } label_kind;

typedef struct label {
    label_kind kind;
    rectangle area;
    size_t text_at; /* in the list's `strings` */
} label;

typedef struct landmark_dot {
    double pixel[3];
    bool visible;
} landmark_dot;

/* A zeroed list is empty. */
typedef struct label_list {
    GP_ARRAY(label) labels;
    GP_ARRAY(landmark_dot) dots; /* one for each landmark in the window, even a hidden one */
    gp_text strings;
    bool too_many_numbers;
} label_list;

/* The box for a string, centred on a pixel or else above and to the right of it. */
rectangle label_area(const workspace *work, const double pixel[2], const char *string,
                     bool centred);
/* The labels stay valid until the view, a mesh, the selection or the landmarks change. */
void labels_update(label_list *list, const picking *pick, const workspace *work, bool numbers);
void labels_release(label_list *list);

#endif
