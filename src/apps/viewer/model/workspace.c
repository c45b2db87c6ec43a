#include "viewer/model/workspace.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

/* A cloud's points are drawn, and hide others, at this size unless the file gives one. */
#define CLOUD_POINT_SIZE 4

static const unsigned char demo_scene[] = {
#include "demo.json.inc"
};

static void note_warning(void *context, const char *message) {
    workspace *work = context;
    notify(work->notice, NOTICE_LOGGED, "%s", message);
    if (!work->warning.length)
        gp_text_add(&work->warning, message);
}

/* The demo is a chart, so it is seen square on, with room for its lowest labels. */
static void frame_demo(navigation *nav) {
    gp_aabb chart = nav->box;
    chart.min.y -= 0.06 * (chart.max.y - chart.min.y);
    chart.min.z = chart.max.z = 0;
    navigation_aim(nav, gp_aabb_center(chart), (gp_vec3){0, 0, -1});
    navigation_frame(nav, chart);
}

static bool load(workspace *work, const viewer_options *options, glpick_gl_loader loader,
                 glpick_error *error) {
    const size_t count = options->file_count;
    const camera partial = options->camera ? *options->camera : (camera){0};
    const document_options loading = {options->outside_folder, note_warning, work};
    const document *doc = work->doc =
        count ? document_load(options->files, count, &loading, error)
              : document_load_text("demo.json", (const char *)demo_scene, sizeof demo_scene - 1,
                                   error);
    if (!doc || !navigation_start(&work->nav, &partial, doc->box, error))
        return false;
    document_set_solid_points(work->doc, options->solid_points);
    if (!count && !(partial.given & ~(uint32_t)CAMERA_SIZE))
        frame_demo(&work->nav);
    work->picker = glpick_picker_create(doc->scene, loader, error);
    if (!work->picker)
        return false;
    work->path = count ? string_copy(options->files[0]) : NULL;
    work->styles = calloc(doc->object_count + 1, sizeof *work->styles);
    work->saved.edited = calloc(doc->object_count + 1, sizeof *work->saved.edited);
    work->state.selection = glpick_selection_create(doc->scene, GLPICK_ELEMENT_VERTEX);
    if ((count && !work->path) || !work->styles || !work->saved.edited || !work->state.selection)
        return FAIL_MEMORY(error);
    for (size_t i = 0; i < doc->object_count; i++) {
        work->styles[i].struct_size = sizeof *work->styles;
        glpick_object_get_style(doc->scene, doc->objects[i].handle, &work->styles[i]);
    }
    return true;
}

bool workspace_open(workspace *work, const viewer_options *options, glpick_gl_loader loader,
                    notice *shown, glpick_error *error) {
    *work = (workspace){.notice = shown, .changes = CHANGED_DOCUMENT};
    if (load(work, options, loader, error))
        return true;
    workspace_release(work);
    return false;
}

void workspace_release(workspace *work) {
    history_release(&work->history);
    edit_state_release(&work->state);
    glpick_picker_destroy(work->picker);
    document_destroy(work->doc);
    GP_RELEASE(NULL, work->moved);
    gp_text_free(&work->warning);
    free(work->path);
    free(work->styles);
    free(work->saved.edited);
    *work = (workspace){0};
}

/* The sizes in a style are framebuffer pixels, so they have to follow the screen's scale. */
void workspace_set_ui_scale(workspace *work, double ui_scale) {
    const document *doc = work->doc;
    for (size_t i = 0; ui_scale != work->ui_scale && i < doc->object_count; i++) {
        const glpick_object_info info = object_info(doc, i);
        const uint32_t *counts = info.primitive_counts;
        glpick_style style = work->styles[i];
        if (counts[GLPICK_DIMENSION_POINT] && !counts[GLPICK_DIMENSION_FACE])
            style.flags |= GLPICK_POINTS_OCCLUDE | GLPICK_POINTS_ON_SURFACES;
        if (counts[GLPICK_DIMENSION_POINT]) {
            style.point_size_px = style.point_size_px == 1 ? CLOUD_POINT_SIZE : style.point_size_px;
            style.point_size_px *= ui_scale;
        }
        if (counts[GLPICK_DIMENSION_LINE])
            style.line_width_px *= ui_scale;
        glpick_object_set_style(doc->scene, doc->objects[i].handle, &style);
    }
    work->ui_scale = ui_scale;
    workspace_view_changed(work);
}

bool workspace_picker_ok(const workspace *work, glpick_status status) {
    return notice_check(work->notice, status >= 0, glpick_picker_error(work->picker));
}

bool workspace_selection_ok(const workspace *work, glpick_status status) {
    return notice_check(work->notice, status >= 0, glpick_selection_error(work->state.selection));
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
    if (glpick_scene_set_clip_planes(work->doc->scene, planes, count) < 0)
        notify(work->notice, NOTICE_ERROR, "%s", glpick_scene_error(work->doc->scene));
    workspace_view_changed(work);
}

void workspace_vertices_moved(workspace *work, const vertex_position *vertices, size_t count) {
    if (count &&
        workspace_memory_ok(work, GP_RESERVE(NULL, work->moved, work->moved.count + count))) {
        memcpy(&work->moved.items[work->moved.count], vertices, count * sizeof *vertices);
        work->moved.count += count;
    }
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
    return glpick_project(&work->view, (double[]){world.x, world.y, world.z}, pixel, NULL) ==
               GLPICK_OK &&
           pixel[0] >= 0 && pixel[0] < work->view.viewport[2] && pixel[1] >= 0 &&
           pixel[1] < work->view.viewport[3];
}

/* It is the scene's centre while the whole scene is in view, and the camera's target otherwise. */
gp_vec3 workspace_view_center(const workspace *work) {
    const gp_vec3 center = gp_aabb_center(work->nav.box);
    const camera look_at = navigation_look_at(&work->nav);
    const gp_vec3 eye = gp_vec3_load(look_at.eye), target = gp_vec3_load(look_at.target);
    const bool zoomed_out = gp_distance(eye, target) > 0.5 * gp_aabb_diagonal(work->nav.box);
    double pixel[3];
    return zoomed_out && workspace_project(work, center, pixel) ? center : target;
}

bool workspace_has_selected(const workspace *work, glpick_element_kind kind,
                            const glpick_element *element) {
    return workspace_selected_kind(work) == kind &&
           glpick_selection_contains(work->state.selection, element);
}
