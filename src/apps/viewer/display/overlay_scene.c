#include "viewer/display/overlay.h"
#include "viewer/display/readout.h"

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

/* A snap is a square, and a plain point of the surface a small dot. */
static void paint_target(painter *paint, const workspace *work, const glpick_hit *hit) {
    const double scale = work->ui_scale, half = 6 * scale;
    double pixel[3];
    if (hit->kind == GLPICK_MISS || !workspace_project(work, gp_vec3_load(hit->position), pixel))
        return;
    const double square[] = {pixel[0] - half, pixel[1] - half, pixel[0] + half, pixel[1] - half,
                             pixel[0] + half, pixel[1] + half, pixel[0] - half, pixel[1] + half};
    for (int layer = 0; hit->snap && layer < 2; layer++)
        for (int i = 0; i < 4; i++)
            paint_line(paint, &square[2 * i], &square[2 * ((i + 1) % 4)], (layer ? 2 : 4) * scale,
                       layer ? INK_HOVERED : INK_SHADOW);
    paint_dot(paint, pixel, 2.5, scale, INK_HOVERED);
}

/* A selected element keeps its own colour in the middle, so that a click has a visible effect. */
static void paint_hover(painter *paint, const editor *ed) {
    const glpick_hit *hit = &ed->hover.hit;
    const glpick_element_kind kind = hit_element_kind(hit);
    if (hit->kind == GLPICK_MISS || picking_kind(&ed->pick, &ed->work, hit) != kind)
        return;
    const document *doc = ed->work.doc;
    const glpick_element element = hit_element(hit, kind);
    const bool selected = workspace_has_selected(&ed->work, kind, &element);
    double pixel[3];
    if (kind == GLPICK_ELEMENT_VERTEX &&
        workspace_project(&ed->work, gp_vec3_load(hit->position), pixel)) {
        paint_dot(paint, pixel, 6, ed->work.ui_scale, INK_HOVERED);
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
        const gp_vec3 reach =
            gp_scale(gp_axis(drag->axis), 100 * gp_aabb_diagonal(navigation_home(&work->nav)));
        paint_segment(paint, work, gp_sub(drag->grab_point, reach), gp_add(drag->grab_point, reach),
                      1.5, axis_ink(drag->axis));
    }
    /* The section's outline is one side of the scene's AABB, slid along the axis. */
    const int axis = work->section.axis;
    const int u = 1 << (axis + 1) % 3, v = 1 << (axis + 2) % 3, order[] = {0, u, u | v, v, 0};
    const gp_aabb home = navigation_home(&work->nav);
    const gp_vec3 slide =
        gp_scale(gp_axis(axis), work->section.position - gp_component(home.min, axis));
    for (int side = 0; work->section.on && side < 4; side++)
        paint_segment(paint, work, gp_add(gp_aabb_corner(home, order[side]), slide),
                      gp_add(gp_aabb_corner(home, order[side + 1]), slide), 1, axis_ink(axis));
}

static void paint_distance(painter *paint, label_list *labels, const workspace *work,
                           const gp_vec3 ends[2]) {
    double pixels[2][2];
    if (!project_segment(work, ends[0], ends[1], pixels))
        return;
    gp_text length = {0};
    readout_add_length(&length, work, gp_distance(ends[0], ends[1]));
    paint_line(paint, pixels[0], pixels[1], 3 * work->ui_scale, INK_SHADOW);
    paint_line(paint, pixels[0], pixels[1], 1.2 * work->ui_scale, INK_TEXT);
    double middle[2] = {(pixels[0][0] + pixels[1][0]) / 2, (pixels[0][1] + pixels[1][1]) / 2};
    /* A short line would be lost under its own label. */
    if (hypot(pixels[0][0] - pixels[1][0], pixels[0][1] - pixels[1][1]) < 110 * work->ui_scale)
        middle[1] = fmax(pixels[0][1], pixels[1][1]) + 18 * work->ui_scale;
    labels_add(labels, LABEL_MEASURE, middle, true, gp_text_string(&length));
    gp_text_free(&length);
}

static void paint_measure(painter *paint, const editor *ed) {
    const workspace *work = &ed->work;
    gp_vec3 points[MAX_MEASURED_POINTS];
    const size_t count = readout_measured_points(ed, points);
    label_list labels = {.scale = work->ui_scale};
    double pixel[3];
    if (count == MAX_MEASURED_POINTS && workspace_project(work, points[1], pixel)) {
        char angle[16];
        snprintf(angle, sizeof angle, "%.2f°", measure_angle(points));
        labels_add(&labels, LABEL_MEASURE, pixel, false, angle);
    }
    for (size_t i = 0; i + 1 < count; i++)
        paint_distance(paint, &labels, work, &points[i]);
    for (size_t i = 0; ed->pick.tool == CLICK_MEASURES && i < ed->measure.count; i++)
        if (workspace_project(work, points[i], pixel))
            paint_dot(paint, pixel, 3.5, work->ui_scale, INK_TEXT);
    labels_paint(paint, &labels);
    labels_release(&labels);
}

static void paint_normal(painter *paint, const workspace *work) {
    gp_vec3 ends[2];
    double pixels[2][2];
    if (!selected_face_arrow(work, ends) || !project_segment(work, ends[0], ends[1], pixels))
        return;
    const double scale = work->ui_scale, *tip = pixels[1];
    const double heading = atan2(pixels[0][1] - tip[1], pixels[0][0] - tip[0]);
    for (int layer = 0; layer < 2; layer++) {
        const double width = (layer ? 2 : 4) * scale;
        const ink color = layer ? INK_TEXT : INK_SHADOW;
        paint_line(paint, pixels[0], tip, width, color);
        for (int side = -1; side <= 1; side += 2)
            paint_line(paint, tip,
                       (double[]){tip[0] + 10 * scale * cos(heading + 0.45 * side),
                                  tip[1] + 10 * scale * sin(heading + 0.45 * side)},
                       width, color);
    }
    paint_dot(paint, pixels[0], 2.5, scale, INK_TEXT);
}

/* A faulty face is outlined over everything, since a degenerate one has no pixels to colour. */
static void paint_fault(painter *paint, const workspace *work) {
    glpick_element face;
    number_list loop = {0};
    double pixel[3];
    if (workspace_selected_kind(work) != GLPICK_ELEMENT_FACE ||
        !glpick_selection_get(work->state.marked.selection, 0, &face))
        return;
    element_vertices(work->doc, GLPICK_ELEMENT_FACE, &face, &loop);
    for (size_t i = 0; i < loop.count; i++) {
        const gp_vec3 corner = vertex_world_position(work->doc, &face, loop.items[i]);
        paint_segment(paint, work, corner,
                      vertex_world_position(work->doc, &face, loop.items[(i + 1) % loop.count]),
                      2.5, INK_SELECTED);
        if (workspace_project(work, corner, pixel))
            paint_dot(paint, pixel, 4, work->ui_scale, INK_SELECTED);
    }
    GP_RELEASE(NULL, loop);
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

void overlay_paint_scene(painter *paint, const editor *ed, const label_list *labels) {
    const bool at_fault = check_is_at_fault(&ed->check, &ed->work);
    paint_guides(paint, &ed->work, &ed->drag);
    if (at_fault)
        paint_fault(paint, &ed->work);
    if (ed->drag.active)
        paint_target(paint, &ed->work, &ed->drag.snap);
    else if (ed->pick.tool != CLICK_SELECTS)
        paint_target(paint, &ed->work, &ed->hover.hit);
    else
        paint_hover(paint, ed);
    if (ed->show.numbers || at_fault)
        paint_normal(paint, &ed->work);
    paint_measure(paint, ed);
    labels_paint(paint, labels);
    paint_region(paint, ed);
}
