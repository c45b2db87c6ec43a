/* Text that is pinned to the scene, and the landmarks' dots. A label that would overlap an earlier
 * one is left out. */
#ifndef APP_RENDER_LABEL_LIST_H
#define APP_RENDER_LABEL_LIST_H

#include "common/landmark.h"
#include "render/rectangle.h"

struct painter;

typedef enum label_kind {
    LABEL_CAPTION,
    LABEL_NUMBER,
    LABEL_CORNER, /* the number of a vertex of the selected face */
    LABEL_MEASURE,
    LABEL_LANDMARK,
    LABEL_REPEATED_LANDMARK
} label_kind;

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
    double scale; /* of the text and the dots */
    GP_ARRAY(label) labels;
    GP_ARRAY(landmark_dot) dots; /* one for each landmark in the view, even a hidden one */
    gp_text strings;
    bool too_many_numbers;
} label_list;

/* Empties the list, and sets its scale. */
void labels_clear(label_list *list, double scale);
void labels_release(label_list *list);

/* Adds a label that is centred on a pixel, or else is beside it. Returns whether it had room. */
bool labels_add(label_list *list, label_kind kind, const double pixel[2], bool centred,
                const char *string);
/* Only the visible landmarks get their names. If `picker` is NULL, all count as visible. */
void labels_add_landmarks(label_list *list, const document *doc, glpick_picker *picker,
                          const glpick_view *view, const landmark_list *landmarks);

void labels_paint(struct painter *paint, const label_list *list);

#endif
