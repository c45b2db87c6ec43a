/* The readouts that give lengths, areas, angles and sizes. */
#include "viewer/display/readout.h"

/* A loop is called round if no vertex is farther than this share of the diameter from its circle.
 */
#define ROUND_TOLERANCE 0.01

void readout_add_length(gp_text *out, const workspace *work, double length) {
    const double size = document_scale(work->doc);
    const int decimals = (int)fmax(0, 4 - floor(log10(size)));
    if (decimals > 12 || fabs(length) >= 1e15)
        gp_text_printf(out, "%.6g", length);
    else /* What rounds to zero is shown without a sign. */
        gp_text_printf(out, "%.*f", decimals, fabs(length) < 0.5 * pow(10, -decimals) ? 0 : length);
}

void readout_add_position(gp_text *out, const workspace *work, const char *lead, gp_vec3 position) {
    gp_text_add(out, lead);
    for (int k = 0; k < 3; k++) {
        gp_text_add(out, k ? ", " : "");
        readout_add_length(out, work, gp_component(position, k));
    }
}

void readout_add_face(gp_text *out, const workspace *work, const char *lead,
                      const glpick_element *face) {
    number_list scratch = {0};
    const gp_vec3 normal = face_world_normal(work->doc, face, &scratch);
    GP_RELEASE(NULL, scratch);
    gp_text_printf(out, "%s %.6g" GAP "normal", lead, measure_face_area(work->doc, face));
    /* Adding zero turns -0 into 0. */
    for (int k = 0; k < 3; k++)
        gp_text_printf(out, "%s %g", k ? "," : "",
                       round(1000 * gp_component(normal, k)) / 1000 + 0.0);
}

size_t readout_measured_points(const editor *ed, gp_vec3 points[MAX_MEASURED_POINTS]) {
    size_t count = measure_points(&ed->measure, &ed->pick, &ed->work, points);
    if (ed->pick.tool == CLICK_MEASURES && count == 1 && ed->hover.hit.kind != GLPICK_MISS)
        points[count++] = gp_vec3_load(ed->hover.hit.position);
    return count;
}

static void add_points(gp_text *out, const workspace *work, const gp_vec3 *points, size_t count) {
    gp_text_add(out, count == 2 ? "Distance " : "Distances ");
    readout_add_length(out, work, gp_distance(points[0], points[1]));
    if (count == 2) {
        readout_add_position(out, work, GAP "Δ ", gp_sub(points[1], points[0]));
        return;
    }
    gp_text_add(out, " and ");
    readout_add_length(out, work, gp_distance(points[1], points[2]));
    gp_text_printf(out, GAP "angle %.2f°", measure_angle(points));
}

static void add_totals(gp_text *out, const workspace *work, const glpick_measures *totals) {
    const glpick_element_kind kind = workspace_selected_kind(work);
    const size_t count = workspace_selected_count(work);
    glpick_element first;
    glpick_selection_get(work->state.marked.selection, 0, &first);
    if (kind == GLPICK_ELEMENT_FACE && count == 1) {
        gp_text_printf(out, "Selected: face %u", first.number);
        readout_add_face(out, work, GAP "area", &first);
        return;
    }
    gp_text_printf(out, "Selected: %zu %s", count, element_noun(kind, count));
    if (kind == GLPICK_ELEMENT_VERTEX) {
        readout_add_position(out, work, count == 1 ? " at " : GAP "mean ",
                             gp_vec3_load(totals->centroid));
    } else if (kind == GLPICK_ELEMENT_EDGE) {
        gp_text_add(out, GAP "length ");
        readout_add_length(out, work, totals->length);
    } else {
        gp_text_printf(out, GAP "area %.6g", totals->area);
    }
    if (!totals->has_circle)
        return;
    const bool is_round = totals->circle_error <= ROUND_TOLERANCE * totals->diameter;
    gp_text_add(out, is_round ? "\nDiameter " : "\nNot round; best diameter ");
    readout_add_length(out, work, totals->diameter);
    readout_add_position(out, work, GAP "centre ", gp_vec3_load(totals->center));
}

void readout_measures(gp_text *out, const editor *ed) {
    const workspace *work = &ed->work;
    gp_vec3 points[MAX_MEASURED_POINTS];
    const size_t count = readout_measured_points(ed, points);
    if (count > 1)
        add_points(out, work, points, count);
    /* The totals are those of the last finished edit. */
    if (ed->pick.tool != CLICK_MEASURES && workspace_selected_count(work) &&
        ed->held.kind != GESTURE_DRAG && ed->held.kind != GESTURE_REGION) {
        gp_text_add(out, count > 1 ? "\n" : "");
        add_totals(out, work, &ed->measure.totals);
    }
}

void readout_model(gp_text *out, const editor *ed) {
    const workspace *work = &ed->work;
    uint64_t vertices = 0, faces = 0;
    if (!work->path)
        return;
    for (size_t i = 0; i < work->doc->object_count; i++) {
        const glpick_object_info info = object_info(work->doc, i);
        vertices += (uint64_t)info.instance_count * info.vertex_count;
        faces += (uint64_t)info.instance_count * info.primitive_counts[GLPICK_DIMENSION_FACE];
    }
    if (work->doc->object_count != 1)
        gp_text_printf(out, "%zu objects" GAP, work->doc->object_count);
    gp_text_printf(out, "%llu %s" GAP "%llu %s", (unsigned long long)vertices,
                   element_noun(GLPICK_ELEMENT_VERTEX, vertices != 1 ? 2 : 1),
                   (unsigned long long)faces,
                   element_noun(GLPICK_ELEMENT_FACE, faces != 1 ? 2 : 1));
    /* The camera's box follows moves, but leaves out hidden objects. */
    const gp_vec3 size = gp_aabb_size(work->state.hidden ? work->doc->box : work->nav.box);
    for (int k = 0; k < 3; k++) {
        gp_text_add(out, k ? " × " : "\nSize ");
        readout_add_length(out, work, gp_component(size, k));
    }
}
