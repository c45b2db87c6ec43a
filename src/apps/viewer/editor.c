#include "viewer/editor.h"

#include "viewer/dragging.h"
#include "viewer/history.h"
#include "viewer/hover.h"
#include "viewer/selection_file.h"

#include <stdarg.h>
#include <string.h>

/* A cloud's points are drawn, and hide what is behind them, at this size unless they have one. */
#define CLOUD_POINT_SIZE 4
#define DEFAULT_BRUSH_RADIUS 28

static const unsigned char demo_scene[] = {
#include "demo.json.inc"
};

static void set_message(editor *ed, bool is_error, bool logged, const char *format,
                        va_list arguments) {
    char raw[2048];
    vsnprintf(raw, sizeof raw, format, arguments);
    gp_text_clear(&ed->message);
    text_add_safe(&ed->message, raw);
    ed->message_is_error = is_error;
    ed->changes |= CHANGED_OVERLAY;
    if (logged && ed->host.log)
        fprintf(ed->host.log, "glpick: %s\n", gp_text_string(&ed->message));
}

void editor_say(editor *ed, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    set_message(ed, false, false, format, arguments);
    va_end(arguments);
}

void editor_report(editor *ed, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    set_message(ed, false, true, format, arguments);
    va_end(arguments);
}

void editor_complain(editor *ed, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    set_message(ed, true, true, format, arguments);
    va_end(arguments);
}

bool editor_picker_ok(editor *ed, glpick_status status) {
    if (status < 0)
        editor_complain(ed, "%s", glpick_picker_error(ed->work.picker));
    return status >= 0;
}

bool editor_selection_ok(editor *ed, glpick_status status) {
    if (status < 0)
        editor_complain(ed, "%s", glpick_selection_error(ed->work.state.selection));
    return status >= 0;
}

bool editor_memory_ok(editor *ed, bool ok) {
    if (!ok)
        editor_complain(ed, "out of memory");
    return ok;
}

void editor_view_changed(editor *ed) {
    glpick_view view;
    glpick_error error;
    if (camera_to_view(&ed->work.nav.now, &view, &error))
        ed->view = view;
    else
        editor_complain(ed, "%s", error.message);
    ed->hover_stale = true;
    ed->last_click.kind = GLPICK_MISS;
    ed->changes |= CHANGED_PICTURE;
}

void editor_shape_changed(editor *ed) {
    scene_box box;
    if (glpick_scene_bounds(ed->work.doc->scene, box.min, box.max))
        navigation_set_box(&ed->work.nav, &box);
    editor_view_changed(ed);
}

size_t editor_clip_planes(const editor *ed, double planes[4 * GLPICK_MAX_CLIP_PLANES]) {
    size_t count = ed->work.doc->clip_plane_count;
    memcpy(planes, ed->work.doc->clip_planes, 4 * count * sizeof *planes);
    if (ed->work.section_on)
        memcpy(&planes[4 * count++], ed->work.section, sizeof ed->work.section);
    return count;
}

bool editor_has_unsaved_mesh(const editor *ed) {
    return ed->work.state.mesh_version != ed->work.saved_mesh_version;
}

bool editor_has_unsaved_landmarks(const editor *ed) {
    return ed->work.state.landmarks.count &&
           ed->work.state.landmark_version != ed->work.saved_landmark_version;
}

/* Sizes in a style are framebuffer pixels, so they follow the screen's scale. */
static void apply_styles(editor *ed) {
    const document *doc = ed->work.doc;
    for (size_t i = 0; i < doc->object_count; i++) {
        glpick_object_info info = {GLPICK_SIZED(glpick_object_info)};
        glpick_style style = ed->work.styles[i];
        glpick_object_get_info(doc->scene, doc->objects[i].handle, &info);
        const uint32_t *counts = info.primitive_counts;
        if (counts[GLPICK_DIMENSION_POINT] && !counts[GLPICK_DIMENSION_FACE])
            style.flags |= GLPICK_POINTS_OCCLUDE | GLPICK_POINTS_ON_SURFACES;
        if (counts[GLPICK_DIMENSION_POINT]) {
            style.point_size_px = style.point_size_px == 1 ? CLOUD_POINT_SIZE : style.point_size_px;
            style.point_size_px *= ed->ui_scale;
        }
        if (counts[GLPICK_DIMENSION_LINE])
            style.line_width_px *= ed->ui_scale;
        glpick_object_set_style(doc->scene, doc->objects[i].handle, &style);
    }
}

void editor_resize(editor *ed, int width_px, int height_px, double ui_scale) {
    int32_t *size = ed->work.nav.now.size;
    if (width_px < 1 || height_px < 1 ||
        (size[0] == width_px && size[1] == height_px && ed->ui_scale == ui_scale))
        return;
    /* A drag is tied to the view that it began in. */
    drag_cancel(ed);
    size[0] = width_px;
    size[1] = height_px;
    if (ed->ui_scale != ui_scale) {
        ed->ui_scale = ui_scale;
        apply_styles(ed);
    }
    editor_view_changed(ed);
}

void editor_update(editor *ed) {
    if (ed->held.kind == GESTURE_DRAG)
        drag_follow(ed);
    else if (ed->hover_stale && ed->held.kind != GESTURE_PRESS)
        hover_update(ed);
}

void workspace_release(workspace *work) {
    history_release(work);
    picks_release(&work->state);
    glpick_picker_destroy(work->picker);
    document_destroy(work->doc);
    for (size_t i = 0; i < work->outputs.count; i++) {
        free(work->outputs.items[i].suffix);
        free(work->outputs.items[i].path);
    }
    GP_RELEASE(NULL, work->outputs);
    GP_RELEASE(NULL, work->moved);
    gp_text_free(&work->warning);
    free(work->path);
    free(work->styles);
    free(work->edited);
    *work = (workspace){0};
}

static void note_warning(void *context, const char *message) {
    editor *ed = context;
    editor_report(ed, "%s", message);
    if (!ed->waiting.warning.length)
        gp_text_add(&ed->waiting.warning, message);
}

static bool load(editor *ed, const char *const *paths, size_t count, const camera *partial,
                 glpick_error *error) {
    workspace *work = &ed->waiting;
    const document_options options = {ed->options.outside_folder, note_warning, ed};
    work->doc = count ? document_load(paths, count, &options, error)
                      : document_load_text("demo.json", (const char *)demo_scene,
                                           sizeof demo_scene - 1, error);
    if (!work->doc || !navigation_start(&work->nav, partial, &work->doc->box, error))
        return false;
    work->picker = glpick_picker_create(work->doc->scene, ed->host.loader, error);
    if (!work->picker)
        return false;
    work->path = count ? string_copy(paths[0]) : NULL;
    work->styles = calloc(work->doc->object_count + 1, sizeof *work->styles);
    work->edited = calloc(work->doc->object_count + 1, sizeof *work->edited);
    work->state.selection = glpick_selection_create(work->doc->scene, GLPICK_ELEMENT_VERTEX);
    if ((count && !work->path) || !work->styles || !work->edited || !work->state.selection)
        return FAIL_MEMORY(error);
    for (size_t i = 0; i < work->doc->object_count; i++) {
        work->styles[i].struct_size = sizeof *work->styles;
        glpick_object_get_style(work->doc->scene, work->doc->objects[i].handle, &work->styles[i]);
        /* glTF repeats a vertex wherever normals or UVs change, so one copy alone would tear. */
        const document_source *source = work->doc->objects[i].source;
        const glpick_format format =
            source ? glpick_model_format(source->model) : GLPICK_FORMAT_UNKNOWN;
        work->keeps_seams |= format == GLPICK_FORMAT_GLTF || format == GLPICK_FORMAT_GLB;
    }
    return true;
}

bool editor_load_waiting(editor *ed, const char *const *paths, size_t count, glpick_error *error) {
    const int32_t *size = ed->work.nav.now.size;
    const camera partial = {.given = CAMERA_SIZE, .size = {size[0], size[1]}};
    workspace_release(&ed->waiting);
    if (load(ed, paths, count, &partial, error))
        return true;
    workspace_release(&ed->waiting);
    return false;
}

void editor_adopt_waiting(editor *ed) {
    workspace_release(&ed->work);
    ed->work = ed->waiting;
    ed->waiting = (workspace){0};
    ed->hover.kind = GLPICK_MISS;
    apply_styles(ed);
    editor_view_changed(ed);
    ed->changes |= CHANGED_DOCUMENT;
    editor_say(ed, "%s", gp_text_string(&ed->work.warning));
}

/* The demo is a chart, so it is seen square on, with room for its lowest labels. */
static void frame_demo(editor *ed) {
    navigation *nav = &ed->work.nav;
    scene_box chart = ed->work.doc->box;
    chart.min[1] -= 0.06 * (chart.max[1] - chart.min[1]);
    chart.min[2] = chart.max[2] = 0;
    navigation_aim(nav, box_center(&chart), vector_times(vector_axis(2), -1));
    navigation_frame(nav, &chart);
    editor_view_changed(ed);
}

bool editor_open(editor *ed, const viewer_options *options, const editor_host *host,
                 glpick_error *error) {
    *ed = (editor){.host = *host,
                   .options = *options,
                   .ui_scale = 1,
                   .brush_radius = DEFAULT_BRUSH_RADIUS,
                   .engine = host->loader ? GLPICK_ENGINE_COLOR : GLPICK_ENGINE_RAY,
                   .wireframe = true};
    const camera partial = options->camera ? *options->camera : (camera){0};
    if (!load(ed, options->files, options->file_count, &partial, error))
        return false;
    editor_adopt_waiting(ed);
    if (!options->file_count && !(partial.given & ~(uint32_t)CAMERA_SIZE))
        frame_demo(ed);
    return !options->selection_path || selection_file_load(ed, options->selection_path, error);
}

void editor_close(editor *ed) {
    glpick_drag_destroy(ed->held.drag);
    GP_RELEASE(NULL, ed->held.outline);
    workspace_release(&ed->work);
    workspace_release(&ed->waiting);
    gp_text_free(&ed->typed);
    gp_text_free(&ed->message);
}
