#include "viewer/model/workspace.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

/* Points that are too few for a cloud have this size, unless the file gives one. */
#define MARKER_SIZE 4

static const unsigned char demo_scene[] = {
#include "demo.json.inc"
};

typedef struct load_listener {
    workspace *work;
    const workspace_host *host;
} load_listener;

static void note_warning(void *context, const char *message) {
    workspace *work = ((load_listener *)context)->work;
    notify(work->notice, NOTICE_LOGGED, "%s", message);
    if (!work->warning.length)
        gp_text_add(&work->warning, message);
}

static void note_progress(void *context, const char *path, double fraction) {
    const workspace_host *host = ((load_listener *)context)->host;
    if (host->progress)
        host->progress(host->context, path, fraction);
}

static void warn_of_camera(const workspace *work, load_listener *listener) {
    glpick_view view;
    const char *doubt = camera_to_view(&work->nav.now, &view, NULL)
                            ? camera_doubt(&work->nav.now, &view, work->doc->box)
                            : NULL;
    if (doubt)
        note_warning(listener, doubt);
    if (work->doc->main.found)
        notify(work->notice, NOTICE_LOGGED, OUTLIER_NOTICE);
}

/* The demo is a chart, so it is seen square on, with room for its lowest labels. */
static void frame_demo(navigation *nav) {
    gp_aabb chart = nav->box;
    chart.min.y -= 0.06 * (chart.max.y - chart.min.y);
    chart.min.z = chart.max.z = 0;
    navigation_aim(nav, gp_aabb_center(chart), (gp_vec3){0, 0, -1});
    navigation_frame(nav, chart);
}

/* A cloud hides what is behind its surface. Fewer points hide what is behind their discs. */
static bool read_styles(workspace *work, glpick_error *error) {
    const document *doc = work->doc;
    for (size_t i = 0; i < doc->object_count; i++) {
        const glpick_object_info info = object_info(doc, i);
        const uint32_t points = info.primitive_counts[GLPICK_DIMENSION_POINT];
        glpick_style *style = &work->styles[i];
        style->struct_size = sizeof *style;
        glpick_object_get_style(doc->scene, doc->objects[i].handle, style);
        if (object_is_cloud(doc, i)) {
            style->flags |= GLPICK_SOLID_POINTS;
            work->point_size =
                fmax(work->point_size,
                     style->point_size_px == 1 ? cloud_point_size(points) : style->point_size_px);
        } else if (points && !info.primitive_counts[GLPICK_DIMENSION_FACE]) {
            style->flags |= GLPICK_POINTS_OCCLUDE | GLPICK_POINTS_ON_SURFACES;
        }
    }
    if (work->point_size > 0)
        work->fit_picker = glpick_picker_create(doc->scene, NULL, error);
    return work->point_size == 0 || work->fit_picker;
}

static bool load(workspace *work, const viewer_options *options, const workspace_host *host,
                 glpick_error *error) {
    const size_t count = options->file_count;
    const camera partial = options->camera ? *options->camera : (camera){0};
    load_listener listener = {work, host};
    const document_options loading = {.outside_folder = options->outside_folder,
                                      .warning = note_warning,
                                      .progress = note_progress,
                                      .context = &listener};
    const document *doc = work->doc =
        count ? document_load(options->files, count, &loading, error)
              : document_load_text("demo.json", (const char *)demo_scene, sizeof demo_scene - 1,
                                   error);
    if (!doc || !navigation_start_on(&work->nav, &partial, doc->box, &doc->main, error))
        return false;
    warn_of_camera(work, &listener);
    document_set_solid_points(work->doc, options->solid_points);
    if (!count && !(partial.given & ~(uint32_t)(CAMERA_SIZE | CAMERA_RESIZE)))
        frame_demo(&work->nav);
    work->picker = glpick_picker_create(doc->scene, host->loader, error);
    if (!work->picker)
        return false;
    work->path = count ? string_copy(options->files[0]) : NULL;
    work->styles = calloc(doc->object_count + 1, sizeof *work->styles);
    work->saved.edited = calloc(doc->object_count + 1, sizeof *work->saved.edited);
    work->state.marked.selection = glpick_selection_create(doc->scene, GLPICK_ELEMENT_VERTEX);
    if ((count && !work->path) || !work->styles || !work->saved.edited ||
        !work->state.marked.selection || !parts_list(&work->parts, doc))
        return FAIL_MEMORY(error);
    return read_styles(work, error);
}

bool workspace_open(workspace *work, const viewer_options *options, const workspace_host *host,
                    glpick_error *error) {
    *work = (workspace){.notice = host->notice,
                        .is_borrowed = options->result_path != NULL,
                        .changes = CHANGED_DOCUMENT};
    if (load(work, options, host, error))
        return true;
    workspace_release(work);
    return false;
}

void workspace_release(workspace *work) {
    if (work->fit)
        surface_fit_request(work->fit, NULL);
    glpick_picker_destroy(work->fit_picker);
    history_release(&work->history);
    edit_state_release(&work->state);
    glpick_picker_destroy(work->picker);
    document_destroy(work->doc);
    GP_RELEASE(NULL, work->moved);
    gp_text_free(&work->warning);
    free(work->path);
    free(work->styles);
    free(work->saved.edited);
    free(work->saved.selection_paths[0]);
    free(work->saved.selection_paths[1]);
    GP_RELEASE(NULL, work->parts);
    *work = (workspace){0};
}

/* The sizes in a style are framebuffer pixels, so they have to follow the screen's scale. */
static void set_style(const workspace *work, size_t object) {
    const document *doc = work->doc;
    const glpick_object_info info = object_info(doc, object);
    glpick_style style = work->styles[object], now = style;
    glpick_object_get_style(doc->scene, doc->objects[object].handle, &now);
    style.flags |= now.flags & GLPICK_HIDDEN;
    if (work->shows_culled)
        style.cull = GLPICK_CULL_NONE;
    if (info.primitive_counts[GLPICK_DIMENSION_POINT]) {
        /* A size of exactly 1 would ask the renderer to choose one. */
        const double size = object_is_cloud(doc, object) ? fmax(work->point_size, 1.01)
                            : style.point_size_px == 1   ? MARKER_SIZE
                                                         : style.point_size_px;
        style.point_size_px = size * work->ui_scale;
    }
    if (info.primitive_counts[GLPICK_DIMENSION_LINE])
        style.line_width_px *= work->ui_scale;
    glpick_object_set_style(doc->scene, doc->objects[object].handle, &style);
}

/* It does not wait for a fit that has not begun, so the window can take its scale first. */
static void set_styles(const workspace *work) {
    if (work->fit)
        gp_lock_acquire(&work->fit->lock);
    for (size_t i = 0; i < work->doc->object_count; i++)
        set_style(work, i);
    if (work->fit)
        gp_lock_release(&work->fit->lock);
}

void workspace_set_ui_scale(workspace *work, double ui_scale) {
    if (ui_scale != work->ui_scale) {
        work->ui_scale = ui_scale;
        set_styles(work);
    }
    workspace_view_changed(work);
}

void workspace_set_point_size(workspace *work, double size) {
    if (work->point_size == 0 || work->point_size == size)
        return;
    work->point_size = size;
    set_styles(work);
    workspace_view_changed(work);
}

void workspace_show_culled(workspace *work, bool shown) {
    if (work->shows_culled == shown)
        return;
    work->shows_culled = shown;
    for (size_t i = 0; i < work->doc->object_count; i++) {
        if (work->styles[i].cull != GLPICK_CULL_NONE) {
            workspace_finish_fit(work);
            set_style(work, i);
        }
    }
    workspace_view_changed(work);
}

void workspace_fit_with(workspace *work, surface_fit *fit) {
    work->fit = fit;
    if (fit)
        surface_fit_request(fit, work->fit_picker);
}

bool workspace_is_fitting(const workspace *work) {
    return work->fit && surface_fit_is_pending(work->fit);
}

void workspace_finish_fit(const workspace *work) {
    if (work->fit)
        surface_fit_finish(work->fit);
}

bool workspace_picker_ok(const workspace *work, glpick_status status) {
    return notice_check(work->notice, status >= 0, glpick_picker_error(work->picker));
}

bool workspace_selection_ok(const workspace *work, glpick_status status) {
    return notice_check(work->notice, status >= 0,
                        glpick_selection_error(work->state.marked.selection));
}

bool workspace_memory_ok(const workspace *work, bool ok) {
    return notice_check(work->notice, ok, "out of memory");
}

void workspace_view_changed(workspace *work) {
    glpick_view view;
    glpick_error error;
    if (notice_check(work->notice, camera_to_view(&work->nav.now, &view, &error), error.message))
        work->view = view;
    work->view_version++;
    work->changes |= CHANGED_SCENE;
}

void workspace_section_changed(workspace *work) {
    double planes[4 * GLPICK_MAX_CLIP_PLANES];
    const size_t count = workspace_clip_planes(work, planes);
    workspace_finish_fit(work);
    if (glpick_scene_set_clip_planes(work->doc->scene, planes, count) < 0)
        notify(work->notice, NOTICE_ERROR, "%s", glpick_scene_error(work->doc->scene));
    workspace_view_changed(work);
}

/* A cloud's points are not solid while they move, or each query would fit their surface again. */
static void restyle_moved_clouds(const workspace *work, const vertex_position *vertices,
                                 size_t count, bool solid) {
    for (size_t i = 0; i < count; i++) {
        const uint32_t object = vertices[i].object;
        if ((i && object == vertices[i - 1].object) || !object_is_cloud(work->doc, object))
            continue;
        work->styles[object].flags &= ~(uint32_t)GLPICK_SOLID_POINTS;
        work->styles[object].flags |= solid ? GLPICK_SOLID_POINTS : 0;
        set_style(work, object);
    }
}

void workspace_vertices_moved(workspace *work, const vertex_position *vertices, size_t count,
                              bool settled) {
    if (count &&
        workspace_memory_ok(work, GP_RESERVE(NULL, work->moved, work->moved.count + count))) {
        memcpy(&work->moved.items[work->moved.count], vertices, count * sizeof *vertices);
        work->moved.count += count;
    }
    if (work->is_moving == settled)
        restyle_moved_clouds(work, vertices, count, settled);
    work->is_moving = !settled;
    workspace_bounds_changed(work);
    if (settled)
        workspace_fit_with(work, work->fit);
}

void workspace_bounds_changed(workspace *work) {
    double min[3], max[3];
    if (glpick_scene_bounds(work->doc->scene, min, max))
        navigation_set_box(&work->nav, gp_aabb_load(min, max));
    workspace_view_changed(work);
}

size_t workspace_clip_planes(const workspace *work, double planes[4 * GLPICK_MAX_CLIP_PLANES]) {
    const section *cut = &work->section;
    const size_t count = work->doc->clip_plane_count;
    memcpy(planes, work->doc->clip_planes, 4 * count * sizeof *planes);
    if (!cut->on)
        return count;
    assert(count < GLPICK_MAX_CLIP_PLANES);
    gp_vec3_store(&planes[4 * count], gp_scale(gp_axis(cut->axis), cut->sign));
    planes[4 * count + 3] = -cut->sign * cut->position;
    return count + 1;
}

bool workspace_project(const workspace *work, gp_vec3 world, double pixel[3]) {
    return view_project(&work->view, world, pixel);
}

/* It is the model's centre while all of it is in view, and the camera's target otherwise. */
gp_vec3 workspace_view_center(const workspace *work) {
    const gp_aabb home = navigation_home(&work->nav);
    const gp_vec3 center = gp_aabb_center(home);
    const camera look_at = navigation_look_at(&work->nav);
    const gp_vec3 eye = gp_vec3_load(look_at.eye), target = gp_vec3_load(look_at.target);
    const bool zoomed_out = gp_distance(eye, target) > 0.5 * gp_aabb_diagonal(home);
    double pixel[3];
    return zoomed_out && workspace_project(work, center, pixel) ? center : target;
}

bool workspace_has_selected(const workspace *work, glpick_element_kind kind,
                            const glpick_element *element) {
    return workspace_selected_kind(work) == kind &&
           glpick_selection_contains(work->state.marked.selection, element);
}

bool workspace_has_unsaved_annotations(const workspace *work) {
    const edit_state *now = &work->state;
    const save_state *saved = &work->saved;
    /* Deleting the last one is a change only if a file has it. */
    const bool matters =
        now->marked.sets.count || landmarks_placed(&now->marked.landmarks) ||
        (saved->selection_paths[saved->as_csv] && saved->origins[saved->as_csv] == now->origin);
    return (matters && (now->landmark_version != saved->landmark_version ||
                        now->set_version != saved->set_version)) ||
           (workspace_selected_count(work) > 1 &&
            now->selection_version != saved->selection_version);
}
