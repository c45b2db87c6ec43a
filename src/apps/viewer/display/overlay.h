/* What is painted over the scene in every frame. */
#ifndef APP_VIEWER_OVERLAY_H
#define APP_VIEWER_OVERLAY_H

#include "render/painter.h"
#include "viewer/display/labels.h"
#include "viewer/input/editor.h"

#define TEXT_SIZE 13

#define INK_HOVERED ((ink){HOVERED_RGB, 1})
#define INK_SELECTED ((ink){SELECTED_RGB, 1})
#define INK_ACTIVE ((ink){0.22f, 0.42f, 0.75f, 1})

static inline ink axis_ink(int axis) {
    static const ink inks[] = {
        {0.98f, 0.38f, 0.40f, 1}, {0.55f, 0.85f, 0.25f, 1}, {0.35f, 0.60f, 1, 1}};
    return inks[axis];
}

static inline int overlay_text_size(const workspace *work, double size) {
    return (int)lround(size * work->ui_scale);
}

/* What is tied to the scene or the cursor: highlights, guides, labels and region outlines. */
void overlay_paint_scene(painter *paint, const editor *ed, const label_list *labels);
void overlay_paint_widgets(painter *paint, const editor *ed);
/* What else is tied to the window: readouts, messages, tooltips and prompts. */
void overlay_paint_panels(painter *paint, const editor *ed, const label_list *labels);
void overlay_paint_help(painter *paint, const editor *ed);
/* A bar in the middle of a window of this size. It needs no editor, since one may be loading. */
void overlay_paint_progress(painter *paint, const int size[2], double ui_scale, const char *path,
                            double fraction);

#endif
