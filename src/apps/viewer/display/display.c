#include "viewer/display/display.h"

#include "base/platform/clock.h"
#include "render/renderer.h"
#include "viewer/display/id_map.h"
#include "viewer/display/overlay.h"

/* A scene that takes longer than this to draw is drafted during a gesture. This only
 * affects software rasterisers, since a GPU's driver returns before the drawing is done. */
#define DRAFT_ABOVE_SECONDS 0.04

struct display {
    GladGLContext gl;
    canvas scene;
    renderer *drawer; /* NULL if the document could not be uploaded */
    painter paint;
    id_map ids;
    label_list labels;
    bool labelled_numbers;
    double scene_seconds; /* of the last full draw */
    uint64_t drawn_view;  /* the workspace's view_version at the last draw */
    bool drafted;
    bool waits_for_rest; /* the draft stays until display_refine, and not only until a release */
    display_stats stats;
};

display *display_create(glpick_gl_loader loader, glpick_error *error) {
    display *screen = calloc(1, sizeof *screen);
    if ((screen || FAIL_MEMORY(error)) && gpu_load(&screen->gl, loader, error) &&
        painter_start(&screen->paint, &screen->gl, error))
        return screen;
    free(screen);
    return NULL;
}

void display_destroy(display *screen) {
    if (!screen)
        return;
    renderer_destroy(screen->drawer);
    painter_release(&screen->paint);
    canvas_release(&screen->scene, &screen->gl);
    id_map_release(&screen->ids, &screen->gl);
    labels_release(&screen->labels);
    free(screen);
}

bool display_is_behind(const editor *ed) {
    return ed->work.changes || ed->notice.changed || ed->screenshot_wanted;
}

display_stats display_get_stats(const display *screen) {
    display_stats stats = screen->stats;
    stats.uploaded_bytes = screen->drawer ? renderer_uploaded_bytes(screen->drawer) : 0;
    return stats;
}

static bool upload_moves(display *screen, const workspace *work, glpick_error *error) {
    const vertex_position *moved = work->moved.items;
    number_list vertices = {0};
    bool ok = true;
    for (size_t i = 0; ok && i < work->moved.count; i++) {
        ok = GP_PUSH(NULL, vertices, moved[i].vertex) || FAIL_MEMORY(error);
        if (!ok || (i + 1 < work->moved.count && moved[i + 1].object == moved[i].object))
            continue;
        ok = renderer_move_vertices(screen->drawer, moved[i].object, vertices.items, vertices.count,
                                    !work->is_moving, error);
        vertices.count = 0;
    }
    GP_RELEASE(NULL, vertices);
    return ok;
}

static bool catch_up(display *screen, const workspace *work, glpick_error *error) {
    if (work->changes & CHANGED_DOCUMENT) {
        renderer_destroy(screen->drawer);
        id_map_release(&screen->ids, &screen->gl);
        screen->drawer = renderer_create(&screen->gl, work->doc, error);
        if (!screen->drawer)
            return false;
        screen->scene_seconds = renderer_has_large_cloud(screen->drawer) ? INFINITY : 0;
        screen->drawn_view = 0;
    }
    const annotations *marked = &work->state.marked;
    return !screen->drawer || (upload_moves(screen, work, error) &&
                               (!(work->changes & (CHANGED_DOCUMENT | CHANGED_SELECTION)) ||
                                renderer_set_selection(screen->drawer, marked->selection, error)) &&
                               (!(work->changes & (CHANGED_DOCUMENT | CHANGED_SETS)) ||
                                renderer_set_sets(screen->drawer, &marked->sets, error)));
}

static bool is_in_motion(const editor *ed) {
    return ed->held.kind >= GESTURE_ORBIT;
}

static bool draw_scene(display *screen, const editor *ed, render_settings settings, bool in_full,
                       glpick_error *error) {
    const GladGLContext *gl = &screen->gl;
    const bool view_changed = screen->drawn_view != ed->work.view_version;
    screen->drawn_view = ed->work.view_version;
    screen->stats.scene_draws++;
    screen->drafted = screen->waits_for_rest = false;
    if (ed->show.ids || !screen->drawer) {
        gl->BindFramebuffer(GL_FRAMEBUFFER, screen->scene.resolved);
        gl->ClearColor(BACKGROUND_RGB, 1);
        gl->Clear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
        gl->BindTexture(GL_TEXTURE_2D, screen->scene.resolved_color);
        if (ed->show.ids)
            id_map_upload_colors(&screen->ids, gl, &ed->pick, &ed->work);
        return true;
    }
    /* A large cloud is drafted for its first frame and for a turn of the wheel too. */
    const bool slow = !in_full && screen->scene_seconds > DRAFT_ABOVE_SECONDS;
    screen->waits_for_rest = slow && view_changed && renderer_has_large_cloud(screen->drawer);
    screen->drafted = settings.draft = screen->waits_for_rest || (slow && is_in_motion(ed));
    const double start = gp_clock_seconds();
    const bool ok = renderer_draw(screen->drawer, &settings, &screen->scene, error);
    if (!screen->drafted)
        screen->scene_seconds = gp_clock_seconds() - start;
    return ok;
}

static void compose(display *screen, editor *ed, const render_settings *settings,
                    GLuint framebuffer) {
    const GladGLContext *gl = &screen->gl;
    const int width = ed->work.view.viewport[2], height = ed->work.view.viewport[3];
    const bool hovering = ed->hover.hit.kind != GLPICK_MISS && ed->pick.tool == CLICK_SELECTS;
    const glpick_element_kind kind =
        hovering ? picking_kind(&ed->pick, &ed->work, &ed->hover.hit) : GLPICK_ELEMENT_VERTEX;
    const glpick_element hovered = hit_element(&ed->hover.hit, kind);
    const bool masked = kind > GLPICK_ELEMENT_FACE &&
                        id_map_mask(&screen->ids, gl, &ed->pick, &ed->work, kind, &hovered);

    gl->BindFramebuffer(GL_READ_FRAMEBUFFER, screen->scene.resolved);
    gl->BindFramebuffer(GL_DRAW_FRAMEBUFFER, framebuffer);
    gl->Viewport(0, 0, width, height);
    if (screen->scene.resolved)
        gl->BlitFramebuffer(0, 0, width, height, 0, 0, width, height, GL_COLOR_BUFFER_BIT,
                            GL_NEAREST);
    glpick_error error;
    /* A selected face keeps its own colour, inside the hover's outline. */
    if (kind == GLPICK_ELEMENT_FACE && screen->drawer &&
        !workspace_has_selected(&ed->work, kind, &hovered) &&
        !renderer_tint_face(screen->drawer, settings, &ed->hover.hit, (float[]){HOVERED_RGB, 0.55f},
                            screen->scene.resolved_depth, &error))
        notify(&ed->notice, NOTICE_ERROR, "%s", error.message);

    painter_begin(&screen->paint, (rectangle){0, 0, width, height});
    if (masked)
        paint_mask(&screen->paint, screen->ids.mask, screen->ids.mask_area, INK_HOVERED);
    overlay_paint_scene(&screen->paint, ed, &screen->labels);
    overlay_paint_widgets(&screen->paint, ed);
    overlay_paint_panels(&screen->paint, ed, &screen->labels);
    if (ed->show.help)
        overlay_paint_help(&screen->paint, ed);
    painter_end(&screen->paint);
}

static void draw_frame(display *screen, editor *ed, GLuint framebuffer, bool in_full) {
    workspace *work = &ed->work;
    const bool draft_ends = in_full || (!is_in_motion(ed) && !screen->waits_for_rest);
    const bool new_scene = work->changes >= CHANGED_SCENE || (screen->drafted && draft_ends);
    double planes[4 * GLPICK_MAX_CLIP_PLANES];
    glpick_error error;
    bool ok = catch_up(screen, work, &error);
    work->moved.count = 0;
    ok = canvas_resize(&screen->scene, &screen->gl, work->view.viewport[2], work->view.viewport[3],
                       &error) &&
         ok;
    const render_settings settings = {.view = &work->view,
                                      .clip_planes = planes,
                                      .clip_plane_count = workspace_clip_planes(work, planes),
                                      .ui_scale = work->ui_scale,
                                      .wireframe = ed->show.wireframe,
                                      .vertex_dots = ed->pick.mode == MODE_POINT,
                                      .xray = ed->pick.xray,
                                      .tint_backs = ed->show.backs};
    if (new_scene && screen->scene.resolved)
        ok = draw_scene(screen, ed, settings, in_full, &error) && ok;
    notice_check(&ed->notice, ok, error.message);
    const bool numbers = ed->show.numbers || (check_is_at_fault(&ed->check, work) &&
                                              workspace_selected_count(work) == 1);
    if (new_scene || work->changes & CHANGED_LABELS || screen->labelled_numbers != numbers)
        labels_update(&screen->labels, &ed->pick, work, numbers);
    screen->labelled_numbers = numbers;
    compose(screen, ed, &settings, framebuffer);
    screen->stats.frames++;
    work->changes = 0;
    ed->notice.changed = false;
}

/* This uses a framebuffer of its own, because the covered pixels of a window cannot be read. */
bool display_read(display *screen, editor *ed, uint8_t *rgba) {
    const GladGLContext *gl = &screen->gl;
    const int width = ed->work.view.viewport[2], height = ed->work.view.viewport[3];
    GLuint framebuffer, pixels;
    gl->GenRenderbuffers(1, &pixels);
    gl->BindRenderbuffer(GL_RENDERBUFFER, pixels);
    gl->RenderbufferStorage(GL_RENDERBUFFER, GL_RGBA8, width, height);
    gl->GenFramebuffers(1, &framebuffer);
    gl->BindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    gl->FramebufferRenderbuffer(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_RENDERBUFFER, pixels);
    draw_frame(screen, ed, framebuffer, true);
    gl->BindFramebuffer(GL_READ_FRAMEBUFFER, framebuffer);
    framebuffer_read(gl, 0, 0, width, height, (size_t)width, rgba);
    gl->DeleteFramebuffers(1, &framebuffer);
    gl->DeleteRenderbuffers(1, &pixels);
    glpick_error error;
    return notice_check(&ed->notice, gpu_check(gl, "reading the frame", &error), error.message);
}

void display_draw(display *screen, editor *ed, unsigned framebuffer) {
    if (ed->screenshot_wanted) {
        ed->screenshot_wanted = false;
        uint8_t *rgba =
            calloc((size_t)ed->work.view.viewport[2] * (size_t)ed->work.view.viewport[3], 4);
        if (workspace_memory_ok(&ed->work, rgba) && display_read(screen, ed, rgba))
            output_screenshot(&ed->work, rgba);
        free(rgba);
    }
    draw_frame(screen, ed, framebuffer, false);
}

bool display_waits_for_rest(const display *screen, const editor *ed) {
    return screen->waits_for_rest && !is_in_motion(ed);
}

void display_refine(display *screen, editor *ed, unsigned framebuffer) {
    draw_frame(screen, ed, framebuffer, true);
}

void display_draw_progress(display *screen, const int size[2], double ui_scale, const char *path,
                           double fraction) {
    const GladGLContext *gl = &screen->gl;
    gl->BindFramebuffer(GL_FRAMEBUFFER, 0);
    gl->Viewport(0, 0, size[0], size[1]);
    gl->ClearColor(BACKGROUND_RGB, 1);
    gl->Clear(GL_COLOR_BUFFER_BIT);
    painter_begin(&screen->paint, (rectangle){0, 0, size[0], size[1]});
    overlay_paint_progress(&screen->paint, size, ui_scale, path, fraction);
    painter_end(&screen->paint);
}
