/* What is painted over the scene in every frame. */
#ifndef APP_VIEWER_OVERLAY_H
#define APP_VIEWER_OVERLAY_H

#include "render/palette.h"
#include "viewer/display/labels.h"
#include "viewer/display/painter.h"
#include "viewer/input/editor.h"

#define TEXT_SIZE 13

#define INK_TEXT ((ink){0.93f, 0.94f, 0.96f, 1})
#define INK_QUIET ((ink){0.66f, 0.69f, 0.75f, 1})
#define INK_PANEL ((ink){0.07f, 0.08f, 0.10f, 0.88f})
#define INK_HOVERED ((ink){HOVERED_RGB, 1})
#define INK_SELECTED ((ink){SELECTED_RGB, 1})

static inline int overlay_text_size(const workspace *work, double size) {
    return (int)lround(size * work->ui_scale);
}

/* What is tied to the scene or the cursor: highlights, guides, labels and region outlines. */
void overlay_paint_scene(painter *paint, const editor *ed, const label_list *labels);
/* What is tied to the window: buttons, readouts, messages and prompts. */
void overlay_paint_panels(painter *paint, const editor *ed, const label_list *labels);
void overlay_paint_help(painter *paint, const editor *ed);

#endif
