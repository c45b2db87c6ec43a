#include "viewer/display/overlay.h"
#include "viewer/display/readout.h"
#include "viewer/input/toolbar.h"

#define INK_SHADOW ((ink){0.02f, 0.05f, 0.08f, 0.75f})
#define LANDMARK_RGB 1, 0.35f, 0.75f

static const ink axis_inks[3] = {
    {0.98f, 0.38f, 0.40f, 1}, {0.55f, 0.85f, 0.25f, 1}, {0.35f, 0.60f, 1, 1}};

/* Clips a segment to the view's four side planes by the Liang-Barsky method, and projects what is
 * left. In a perspective view, those planes also cut off whatever is behind the eye. */
static bool project_segment(const workspace *work, gp_vec3 from, gp_vec3 to, double pixels[2][2]) {
    const gp_affine to_eye = gp_affine_load(work->view.view);
    double a[4], b[4], span[2] = {0, 1}; /* the ends in clip space, and what is kept between them */
    for (int row = 0; row < 4; row++) {
        a[row] = gp_plane_at(gp_matrix_row(work->view.projection, row), gp_apply(&to_eye, from));
        b[row] = gp_plane_at(gp_matrix_row(work->view.projection, row), gp_apply(&to_eye, to));
    }
    for (int side = 0; side < 4; side++) {
        const double sign = side % 2 ? -1 : 1;
        const double inside_a = a[3] + sign * a[side / 2], inside_b = b[3] + sign * b[side / 2];
        if (inside_a < 0 && inside_b < 0)
            return false;
        if (inside_a < 0)
            span[0] = fmax(span[0], inside_a / (inside_a - inside_b));
        if (inside_b < 0)
            span[1] = fmin(span[1], inside_a / (inside_a - inside_b));
    }
    for (int end = 0; end < 2; end++) {
        const double w = a[3] + span[end] * (b[3] - a[3]);
        if (!(w > 0))
            return false;
        for (int k = 0; k < 2; k++)
            pixels[end][k] = (1 + (k ? -1 : 1) * (a[k] + span[end] * (b[k] - a[k])) / w) *
                             work->view.viewport[2 + k] / 2;
    }
    return span[0] <= span[1];
}

static void paint_segment(painter *paint, const workspace *work, gp_vec3 from, gp_vec3 to,
                          double width, ink color) {
    double pixels[2][2];
    if (project_segment(work, from, to, pixels))
        paint_line(paint, pixels[0], pixels[1], width * work->ui_scale, color);
}

static void paint_dot(painter *paint, const workspace *work, const double pixel[2], double radius,
                      ink color) {
    ink shadow = INK_SHADOW;
    shadow.alpha *= color.alpha;
    paint_circle(paint, pixel, (radius + 1.5) * work->ui_scale, 0, shadow);
    paint_circle(paint, pixel, radius * work->ui_scale, 0, color);
}

/* The hovered element, or during a drag the vertex that it snaps to. A selected element keeps its
 * own colour in the middle, so that a click has a visible effect. */
static void paint_hover(painter *paint, const editor *ed) {
    const glpick_hit *hit = ed->drag.active ? &ed->drag.snap : &ed->hover.hit;
    const glpick_element_kind kind = hit_element_kind(hit);
    if (hit->kind == GLPICK_MISS ||
        (!ed->drag.active && picking_kind(&ed->pick, &ed->work, hit) != kind))
        return;
    const document *doc = ed->work.doc;
    const glpick_element element = hit_element(hit, kind);
    const bool selected = workspace_has_selected(&ed->work, kind, &element);
    double pixel[3];
    if (kind == GLPICK_ELEMENT_VERTEX &&
        workspace_project(&ed->work, gp_vec3_load(hit->position), pixel)) {
        paint_dot(paint, &ed->work, pixel, 6, INK_HOVERED);
        if (selected)
            paint_circle(paint, pixel, 4 * ed->work.ui_scale, 0, INK_SELECTED);
    }
    number_list loop = {0};
    if (kind != GLPICK_ELEMENT_VERTEX && element_vertices(doc, kind, &element, &loop)) {
        const double width = kind == GLPICK_ELEMENT_EDGE ? (selected ? 6 : 4) : 2;
        const ink inks[] = {INK_SHADOW, INK_HOVERED, INK_SELECTED};
        const double widths[] = {width + 2, width, width - 3};
        for (int layer = 0; layer < (selected && kind == GLPICK_ELEMENT_EDGE ? 3 : 2); layer++)
            for (size_t i = 0; i < (kind == GLPICK_ELEMENT_EDGE ? 1 : loop.count); i++)
                paint_segment(
                    paint, &ed->work, vertex_world_position(doc, &element, loop.items[i]),
                    vertex_world_position(doc, &element, loop.items[(i + 1) % loop.count]),
                    widths[layer], inks[layer]);
    }
    GP_RELEASE(NULL, loop);
}

static void paint_guides(painter *paint, const workspace *work, const drag_state *drag) {
    if (drag->active && drag->axis >= 0) {
        const gp_vec3 reach = gp_scale(gp_axis(drag->axis), 100 * gp_aabb_diagonal(work->nav.box));
        paint_segment(paint, work, gp_sub(drag->grab_point, reach), gp_add(drag->grab_point, reach),
                      1.5, axis_inks[drag->axis]);
    }
    /* The section's outline is one side of the scene's AABB, slid along the axis. */
    const int axis = work->section.axis;
    const int u = 1 << (axis + 1) % 3, v = 1 << (axis + 2) % 3, order[] = {0, u, u | v, v, 0};
    const gp_vec3 slide =
        gp_scale(gp_axis(axis), work->section.position - gp_component(work->nav.box.min, axis));
    for (int side = 0; work->section.on && side < 4; side++)
        paint_segment(paint, work, gp_add(gp_aabb_corner(work->nav.box, order[side]), slide),
                      gp_add(gp_aabb_corner(work->nav.box, order[side + 1]), slide), 1,
                      axis_inks[axis]);
}

static void paint_label(painter *paint, const workspace *work, rectangle area, const char *string,
                        ink color, bool boxed) {
    if (boxed)
        paint_box(paint, area, 4 * work->ui_scale, INK_PANEL);
    paint_text(paint, area.left + 5 * work->ui_scale, area.top + area.height / 2,
               overlay_text_size(work, LABEL_TEXT_SIZE), string, color);
}

static void paint_distance(painter *paint, const workspace *work) {
    gp_vec3 ends[2];
    double pixels[2][2];
    if (!readout_measured_points(work, ends) || !project_segment(work, ends[0], ends[1], pixels))
        return;
    gp_text length = {0};
    readout_add_length(&length, work, gp_distance(ends[0], ends[1]));
    paint_line(paint, pixels[0], pixels[1], 3 * work->ui_scale, INK_SHADOW);
    paint_line(paint, pixels[0], pixels[1], 1.2 * work->ui_scale, INK_TEXT);
    double middle[2] = {(pixels[0][0] + pixels[1][0]) / 2, (pixels[0][1] + pixels[1][1]) / 2};
    /* A short line would be lost under its own label. */
    if (hypot(pixels[0][0] - pixels[1][0], pixels[0][1] - pixels[1][1]) < 110 * work->ui_scale)
        middle[1] = fmax(pixels[0][1], pixels[1][1]) + 18 * work->ui_scale;
    paint_label(paint, work, label_area(work, middle, gp_text_string(&length), true),
                gp_text_string(&length), INK_TEXT, true);
    gp_text_free(&length);
}

static void paint_labels(painter *paint, const workspace *work, const label_list *list) {
    const ink inks[] = {[LABEL_CAPTION] = INK_QUIET,
                        [LABEL_NUMBER] = {1, 0.82f, 0.55f, 1},
                        [LABEL_LANDMARK] = {1, 0.72f, 0.9f, 1}};
    for (size_t i = 0; i < list->dots.count; i++) {
        const landmark_dot *dot = &list->dots.items[i];
        paint_dot(paint, work, dot->pixel, 4, (ink){LANDMARK_RGB, dot->visible ? 1 : 0.3f});
    }
    for (size_t i = 0; i < list->labels.count; i++) {
        const label *item = &list->labels.items[i];
        paint_label(paint, work, item->area, &list->strings.data[item->text_at], inks[item->kind],
                    item->kind != LABEL_CAPTION);
    }
}

static void paint_loop(painter *paint, const workspace *work, const double *points, size_t count) {
    for (int layer = 0; layer < 2; layer++)
        for (size_t i = 0; i < count; i++)
            paint_line(paint, &points[2 * i], &points[2 * ((i + 1) % count)],
                       (layer ? 1.2 : 3) * work->ui_scale, layer ? INK_TEXT : INK_SHADOW);
}

static void paint_region(painter *paint, const editor *ed) {
    const region_state *region = &ed->region;
    const bool stroking = ed->held.kind == GESTURE_REGION;
    const double *from = region->path.items, *to = ed->pick.cursor, scale = ed->work.ui_scale;
    if (stroking && (region->tool == TOOL_NONE || region->tool == TOOL_BOX)) {
        paint_box(paint,
                  (rectangle){fmin(from[0], to[0]), fmin(from[1], to[1]), fabs(to[0] - from[0]),
                              fabs(to[1] - from[1])},
                  0, (ink){1, 1, 1, 0.08f});
        paint_loop(paint, &ed->work,
                   (double[]){from[0], from[1], to[0], from[1], to[0], to[1], from[0], to[1]}, 4);
    } else if (stroking && region->tool == TOOL_LASSO) {
        paint_loop(paint, &ed->work, region->path.items, region->path.count / 2);
    } else if (region->tool == TOOL_BRUSH && ed->pick.cursor_inside) {
        paint_circle(paint, to, (region->brush_radius + 1) * scale, 3.2 * scale, INK_SHADOW);
        paint_circle(paint, to, region->brush_radius * scale, 1.2 * scale, INK_TEXT);
    }
}

static void paint_axes(painter *paint, const workspace *work) {
    const double scale = work->ui_scale, *view = work->view.view;
    const double center[2] = {work->view.viewport[2] - 48 * scale, 48 * scale};
    if (work->view.viewport[2] < 960 * scale || !toolbar_is_shown(work))
        return;
    bool painted[3] = {false};
    for (int i = 0; i < 3; i++) {
        int axis = -1; /* the farthest one that is not yet painted */
        for (int k = 0; k < 3; k++)
            if (!painted[k] && (axis < 0 || view[4 * k + 2] < view[4 * axis + 2]))
                axis = k;
        painted[axis] = true;
        const gp_vec3 direction = gp_unit(gp_vec3_load(&view[4 * axis]));
        const double tip[2] = {center[0] + 28 * scale * direction.x,
                               center[1] - 28 * scale * direction.y};
        const char name[] = {"XYZ"[axis], 0};
        const int size = overlay_text_size(work, 11);
        paint_line(paint, center, tip, 2 * scale, axis_inks[axis]);
        paint_circle(paint, tip, 8 * scale, 0, axis_inks[axis]);
        paint_text(paint, tip[0] - font_text_width(size, name) / 2, tip[1], size, name,
                   (ink){0, 0, 0, 1});
    }
}

void overlay_paint_scene(painter *paint, const editor *ed, const label_list *labels) {
    paint_guides(paint, &ed->work, &ed->drag);
    paint_distance(paint, &ed->work);
    paint_hover(paint, ed);
    paint_labels(paint, &ed->work, labels);
    paint_region(paint, ed);
    paint_axes(paint, &ed->work);
}
