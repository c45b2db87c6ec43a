#include "viewer/input/editor.h"

#include "viewer/files/selection_file.h"
#include "viewer/input/toolbar.h"
#include "viewer/model/edits.h"
#include "viewer/tools/selecting.h"

#include <assert.h>

#define DEFAULT_BRUSH_RADIUS 28

void editor_adopt_waiting(editor *ed) {
    assert(ed->waiting.doc && !ed->drag.active);
    const double ui_scale = ed->work.doc ? ed->work.ui_scale : 1;
    workspace_release(&ed->work);
    output_paths_release(&ed->outputs);
    ed->work = ed->waiting;
    ed->waiting = (workspace){0};
    ed->hover = (hover_state){.stale = true, .pick_seconds = ed->hover.pick_seconds};
    ed->drag.keeps_seams = drag_expects_seams(ed->work.doc);
    workspace_set_ui_scale(&ed->work, ui_scale);
    notify(&ed->notice, NOTICE_INFO, "%s", gp_text_string(&ed->work.warning));
}

bool editor_open(editor *ed, const viewer_options *options, const editor_host *host,
                 glpick_error *error) {
    const pick_engine gl_engine = options->pixels_only ? ENGINE_PIXELS_ONLY : ENGINE_COLOR;
    *ed = (editor){.host = *host,
                   .options = *options,
                   .notice.log = host->log,
                   .pick = {.engine = host->loader ? gl_engine : ENGINE_RAY,
                            .pass_blended = options->pass_blended},
                   .region.brush_radius = DEFAULT_BRUSH_RADIUS,
                   .show.wireframe = true};
    if (!workspace_open(&ed->waiting, options, host->loader, &ed->notice, error))
        return false;
    editor_adopt_waiting(ed);
    if (!options->selection_path)
        return true;
    edit_state_release(&ed->work.state);
    if (!selection_load(options->selection_path, ed->work.doc, &ed->work.state, error))
        return false;
    if (workspace_selected_count(&ed->work))
        ed->pick.mode = mode_for_kind(workspace_selected_kind(&ed->work));
    return true;
}

void editor_close(editor *ed) {
    glpick_drag_destroy(ed->drag.active);
    GP_RELEASE(NULL, ed->region.path);
    workspace_release(&ed->work);
    workspace_release(&ed->waiting);
    output_paths_release(&ed->outputs);
    gp_text_free(&ed->prompt.typed);
    gp_text_free(&ed->notice.message);
}

void editor_resize(editor *ed, int width_px, int height_px, double ui_scale) {
    int32_t *size = ed->work.nav.now.size;
    if (width_px < 1 || height_px < 1 ||
        (size[0] == width_px && size[1] == height_px && ed->work.ui_scale == ui_scale))
        return;
    /* A drag is tied to the view that it began in. */
    if (ed->held.kind == GESTURE_DRAG)
        editor_cancel_gesture(ed);
    size[0] = width_px;
    size[1] = height_px;
    workspace_set_ui_scale(&ed->work, ui_scale);
}

void editor_update(editor *ed) {
    assert((ed->held.kind == GESTURE_DRAG) == (ed->drag.active != NULL));
    const bool pointing = ed->held.kind == GESTURE_NONE && ed->prompt.kind == PROMPT_NONE &&
                          !ed->show.help && toolbar_button_at(&ed->pick, &ed->work) < 0;
    if (ed->held.kind == GESTURE_DRAG)
        drag_follow(&ed->drag, &ed->pick, &ed->work);
    else if (ed->held.kind != GESTURE_PRESS)
        hover_update(&ed->hover, &ed->pick, &ed->work, pointing);
}

void editor_set_mode(editor *ed, int mode) {
    if (mode == (int)ed->pick.mode)
        return;
    /* Point mode draws dots on the vertices, and the ID buffer's colours depend on the mode. */
    if (mode == MODE_POINT || ed->pick.mode == MODE_POINT || ed->show.ids)
        ed->work.changes |= CHANGED_SCENE;
    ed->hover.stale = true;
    ed->hover.last_click.kind = GLPICK_MISS;
    select_set_mode(&ed->pick, &ed->work, (pick_mode)mode);
}

bool editor_try_drag(editor *ed) {
    gesture *held = &ed->held;
    if (held->kind != GESTURE_PRESS || held->button != BUTTON_LEFT || held->modifiers ||
        ed->region.tool != TOOL_NONE || !drag_is_offered(&ed->pick, &ed->work, &ed->hover.hit))
        return false;
    const bool begun = drag_begin(&ed->drag, &ed->pick, &ed->work, &ed->hover.hit);
    held->kind = begun ? GESTURE_DRAG : GESTURE_SPENT;
    ed->hover.hit.kind = GLPICK_MISS;
    return true;
}

void editor_cancel_gesture(editor *ed) {
    if (ed->held.kind == GESTURE_DRAG)
        drag_cancel(&ed->drag, &ed->work);
    else if (ed->held.kind == GESTURE_REGION)
        edit_abort(&ed->work);
    if (ed->held.kind != GESTURE_NONE)
        ed->held.kind = GESTURE_SPENT;
    ed->work.changes |= CHANGED_OVERLAY;
}
