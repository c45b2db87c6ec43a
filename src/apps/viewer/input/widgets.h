/* The buttons, sliders, axes and side panel, laid out afresh from the editor's state. One list
 * serves both for painting and for finding what is under the cursor. They float over the picture,
 * so they never change what a pixel of the scene means. */
#ifndef APP_VIEWER_WIDGETS_H
#define APP_VIEWER_WIDGETS_H

#include "common/landmark.h"
#include "render/palette.h"
#include "render/rectangle.h"

struct editor;

/* The layout, in pixels at a scale of 1. */
#define WIDGET_MARGIN 8
#define MODE_BUTTON_HEIGHT 26
#define TOOL_BUTTON_WIDTH 72
#define STATUS_BAR_HEIGHT 26

typedef enum widget_kind {
    WIDGET_MODE, /* its detail is its key */
    WIDGET_BUTTON,
    WIDGET_SLIDER,
    WIDGET_AXIS,  /* its argument is the axis */
    WIDGET_PANEL, /* the side panel's background */
    WIDGET_HEADING,
    WIDGET_ROW,
    WIDGET_ICON /* a small button on a row or a heading */
} widget_kind;

/* What R and Delete act on while the cursor is on a row. */
typedef enum row_subject { ROW_OTHER, ROW_SET, ROW_LANDMARK } row_subject;

typedef struct widget {
    widget_kind kind;
    rectangle area;
    char text[NAME_SIZE], detail[40]; /* the text is not yet escaped */
    const char *tip;                  /* may be NULL */
    bool on, quiet, warning, indented;
    ink swatch;   /* none if its alpha is 0 */
    double share; /* of a slider, from 0 to 1 */
    /* At most one of these is set. */
    void (*press)(struct editor *ed, int argument);
    void (*slide)(struct editor *ed, double share);
    int argument;
    row_subject subject; /* its place in that list is the argument */
} widget;

typedef struct widget_list {
    GP_ARRAY(widget) items; /* from back to front */
    double axes_center[2];
    double top;      /* below the toolbar and the sliders, in pixels */
    rectangle panel; /* empty while it is folded */
} widget_list;

typedef enum panel_fold { PANEL_AUTOMATIC, PANEL_OPEN, PANEL_FOLDED } panel_fold;

typedef struct panel_state {
    panel_fold fold;
    double scroll;   /* in rows */
    size_t revealed; /* the row that was last scrolled into view, plus one */
} panel_state;

/* A window too small for the toolbar has no widgets, unless the panel has been asked for. */
bool toolbar_is_shown(const struct editor *ed);
void widgets_lay_out(struct editor *ed);
/* The front one under the cursor, or NULL. It is valid until the next layout. */
const widget *widget_under_cursor(const struct editor *ed);
/* Sets a slider by the cursor's place along it. */
void widget_slide(struct editor *ed, const widget *slider);
/* The part of a slider that its knob runs along. */
rectangle slider_track(const widget *slider);

/* Appends a copy, with an area in pixels at a scale of 1. */
void widgets_add(struct editor *ed, widget added, const char *text);
/* The part of the layout that is in panel.c. `top` is at a scale of 1. */
void panel_lay_out(struct editor *ed, double top);
void panel_toggle(struct editor *ed, int unused);

#endif
