#include "viewer/input/editor.h"

#include "base/platform/paths.h"
#include "common/name_list.h"
#include "viewer/files/annotation_files.h"
#include "viewer/files/result_file.h"
#include "viewer/model/edits.h"
#include "viewer/tools/selecting.h"

#include <assert.h>
#include <stdlib.h>

#define DEFAULT_BRUSH_RADIUS 28

bool editor_load_waiting(editor *ed, const viewer_options *options, glpick_error *error) {
    const workspace_host host = {ed->host.loader, &ed->notice, ed->host.progress, ed->host.context};
    return workspace_open(&ed->waiting, options, &host, error);
}

/* What came with the files is not there to be undone. */
static void forget_history(workspace *work) {
    history_release(&work->history);
    work->history = (history){0};
}

void editor_adopt_waiting(editor *ed, bool resumes) {
    assert(ed->waiting.doc && !ed->drag.active);
    const double ui_scale = ed->work.doc ? ed->work.ui_scale : 1;
    const bool checks = ed->check.on;
    check_release(&ed->check);
    workspace_release(&ed->work);
    output_paths_release(&ed->outputs);
    free(ed->failed_step);
    ed->failed_step = NULL;
    workspace *work = &ed->work;
    *work = ed->waiting;
    ed->waiting = (workspace){0};
    ed->hover = (hover_state){.stale = true, .pick_seconds = ed->hover.pick_seconds};
    ed->extended = (double_click){0};
    ed->marking = (landmarking){.chosen = NO_LANDMARK};
    ed->measure = (measuring){0};
    ed->widgets.items.count = 0;
    /* glTF repeats a vertex wherever normals or UVs change, and shows a back face only on purpose.
     */
    ed->drag.keeps_seams = document_has_gltf(work->doc);
    ed->show.backs = !document_has_gltf(work->doc);
    workspace_set_ui_scale(work, ui_scale);
    if ((resumes || ed->names.count) && !work->state.origin)
        annotations_resume(work, &ed->names);
    annotations_list_names(work, &ed->names);
    /* Faces that the files hide are the first state of the hiding, so they can be shown too. */
    workspace_memory_ok(work, hiding_record(&work->state.hidden, work->doc, &work->parts));
    forget_history(work);
    workspace_fit_with(work, ed->host.fits_in_background ? &ed->fit : NULL);
    picking_follow_selection(&ed->pick, work);
    if (ed->names.count && landmark_next(&ed->marking, work) != NO_LANDMARK)
        editor_set_click_tool(ed, CLICK_PLACES);
    if (checks)
        check_run(&ed->check, work);
    notify(&ed->notice, NOTICE_INFO, "%s", gp_text_string(&work->warning));
    ed->notice.is_warning = work->warning.length;
    char *unloaded =
        work->state.origin || work->warning.length ? NULL : annotations_find_own_file(work);
    if (unloaded)
        notify(&ed->notice, NOTICE_INFO,
               "%s has earlier work on this model. Ctrl+O and Enter load it.",
               gp_path_name(unloaded));
    free(unloaded);
    if (work->doc->main.found)
        gp_text_printf(&ed->notice.message, "%s" OUTLIER_NOTICE,
                       ed->notice.message.length ? "\n" : "");
}

bool editor_read_names(editor *ed, const char *path, glpick_error *error) {
    landmark_list names = {0};
    if (!name_list_read(path, &names, error)) {
        GP_RELEASE(NULL, names);
        return false;
    }
    GP_RELEASE(NULL, ed->names);
    ed->names = names;
    ed->marking.chosen = NO_LANDMARK;
    editor_set_click_tool(ed, CLICK_PLACES);
    for (size_t i = 0; i < names.count; i++) {
        if (landmark_name_is_repeated(&names, i)) {
            notify(&ed->notice, NOTICE_WARNING, "%s has the name %s more than once", path,
                   names.items[i].name);
            break;
        }
    }
    return true;
}

/* A selection that was loaded is converted as the mode's key would do it, so undo brings it back.
 */
static void start_in_mode(editor *ed, uint32_t query_mode) {
    const bool had_selection = workspace_selected_count(&ed->work);
    for (int mode = 0; mode < MODE_COUNT; mode++)
        if (mode_table[mode].query_mode == query_mode)
            select_set_mode(&ed->pick, &ed->work, (pick_mode)mode);
    if (!had_selection)
        forget_history(&ed->work);
}

bool editor_open(editor *ed, const viewer_options *options, const editor_host *host,
                 glpick_error *error) {
    const pick_engine gl_engine = options->pixels_only ? ENGINE_PIXELS_ONLY : ENGINE_COLOR;
    *ed = (editor){.host = *host,
                   .options = *options,
                   .notice.log = host->log,
                   .fit.lock = GP_UNLOCKED,
                   .pick = {.engine = host->loader ? gl_engine : ENGINE_RAY,
                            .crease_degrees = DEFAULT_CREASE_DEGREES,
                            .pass_blended = options->pass_blended},
                   .region.brush_radius = DEFAULT_BRUSH_RADIUS,
                   .drag.locked = options->result_path != NULL,
                   .show.wireframe = true};
    const char *names = options->landmark_names_path, *selection = options->selection_path;
    if ((names && !editor_read_names(ed, names, error)) ||
        !editor_load_waiting(ed, options, error) ||
        !result_file_check(options, ed->waiting.doc, error) ||
        (selection && !annotations_load(&ed->waiting, selection, &ed->names, error)))
        return false;
    editor_adopt_waiting(ed, false);
    if (workspace_selected_count(&ed->work))
        ed->pick.mode = mode_for_kind(workspace_selected_kind(&ed->work));
    if (options->mode)
        start_in_mode(ed, options->mode);
    return true;
}

void editor_close(editor *ed) {
    glpick_drag_destroy(ed->drag.active);
    check_release(&ed->check);
    GP_RELEASE(NULL, ed->region.path);
    GP_RELEASE(NULL, ed->names);
    GP_RELEASE(NULL, ed->widgets.items);
    free(ed->failed_step);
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
    workspace *work = &ed->work;
    workspace_show_culled(work, ed->pick.xray);
    const bool fitting = workspace_is_fitting(work);
    if (fitting != ed->was_fitting) {
        ed->was_fitting = fitting;
        ed->hover.stale = true;
        work->changes |= CHANGED_LABELS;
    }
    if (ed->held.kind == GESTURE_DRAG)
        drag_follow(&ed->drag, &ed->pick, work);
    else if (ed->held.kind == GESTURE_LANDMARK)
        landmark_slide(&ed->marking, &ed->pick, work);
    else if (ed->held.kind == GESTURE_SLIDER)
        widget_slide(ed, &ed->held.slider);
    if (ed->held.kind == GESTURE_NONE || ed->held.kind == GESTURE_SLIDER) {
        check_update(&ed->check, work);
        measure_update_totals(&ed->measure, work);
    }
    widgets_lay_out(ed);
    const bool pointing = ed->held.kind == GESTURE_NONE && ed->prompt.kind == PROMPT_NONE &&
                          !ed->show.help && !fitting && !widget_under_cursor(ed);
    if (ed->held.kind != GESTURE_DRAG && ed->held.kind != GESTURE_PRESS)
        hover_update(&ed->hover, &ed->pick, work, pointing);
}

void editor_set_mode(editor *ed, int mode) {
    /* Measuring goes on, since Line mode with creases only narrows its snaps. */
    if (ed->pick.tool == CLICK_PLACES)
        editor_set_click_tool(ed, CLICK_SELECTS);
    if (mode == (int)ed->pick.mode)
        return;
    /* Point mode draws dots on the vertices, and the ID buffer's colours depend on the mode. */
    if (mode == MODE_POINT || ed->pick.mode == MODE_POINT || ed->show.ids)
        ed->work.changes |= CHANGED_SCENE;
    ed->hover.stale = true;
    ed->hover.last_click.kind = GLPICK_MISS;
    select_set_mode(&ed->pick, &ed->work, (pick_mode)mode);
}

void editor_set_click_tool(editor *ed, click_tool tool) {
    ed->pick.tool = tool;
    ed->measure.count = 0;
    if (tool != CLICK_PLACES)
        ed->marking.chosen = NO_LANDMARK;
    if (tool != CLICK_SELECTS)
        ed->region.tool = TOOL_NONE;
    ed->hover.stale = true;
}

void editor_set_crease_angle(editor *ed, double degrees) {
    degrees = gp_clamp(round(degrees), 1, MAX_CREASE_DEGREES);
    if (degrees == ed->pick.crease_degrees)
        return;
    ed->pick.crease_degrees = degrees;
    ed->hover.stale = true;
    extend_again(&ed->extended, &ed->pick, &ed->work);
}

void editor_set_point_size(editor *ed, double size) {
    workspace_set_point_size(&ed->work, gp_clamp(round(size), 1, MAX_POINT_SIZE));
}

bool editor_refuses(editor *ed, const char *what) {
    if (ed->work.is_borrowed)
        notify(&ed->notice, NOTICE_INFO, "This window returns a selection, so it cannot %s", what);
    return ed->work.is_borrowed;
}

bool editor_try_drag(editor *ed) {
    gesture *held = &ed->held;
    if (held->kind != GESTURE_PRESS || held->button != BUTTON_LEFT || held->modifiers ||
        ed->region.tool != TOOL_NONE || !drag_suits(&ed->pick, &ed->work, &ed->hover.hit) ||
        landmark_under_cursor(&ed->pick, &ed->work) != NO_LANDMARK ||
        editor_refuses(ed, "move vertices") || ed->drag.locked)
        return false;
    const bool begun = drag_begin(&ed->drag, &ed->pick, &ed->work, &ed->hover.hit);
    held->kind = begun ? GESTURE_DRAG : GESTURE_SPENT;
    ed->hover.hit.kind = GLPICK_MISS;
    return true;
}

void editor_cancel_gesture(editor *ed) {
    if (ed->held.kind == GESTURE_DRAG)
        drag_cancel(&ed->drag, &ed->work);
    else if (ed->held.kind == GESTURE_REGION || ed->held.kind == GESTURE_LANDMARK)
        edit_abort(&ed->work);
    if (ed->held.kind != GESTURE_NONE)
        ed->held.kind = GESTURE_SPENT;
    ed->work.changes |= CHANGED_OVERLAY;
}
