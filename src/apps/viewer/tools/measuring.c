#include "viewer/tools/measuring.h"

void measure_add_point(measuring *measure, const glpick_hit *hit) {
    if (measure->count == MAX_MEASURED_POINTS || hit->kind == GLPICK_MISS)
        measure->count = 0;
    if (hit->kind != GLPICK_MISS)
        measure->points[measure->count++] = gp_vec3_load(hit->position);
}

void measure_update_totals(measuring *measure, const workspace *work) {
    const edit_state *state = &work->state;
    if (measure->totals.struct_size && measure->selection_version == state->selection_version &&
        measure->mesh_version == state->mesh_version)
        return;
    /* The tool's points are places in the world, which a moved mesh has left behind. */
    if (measure->mesh_version != state->mesh_version)
        measure->count = 0;
    measure->selection_version = state->selection_version;
    measure->mesh_version = state->mesh_version;
    measure->totals = (glpick_measures){GLPICK_SIZED(glpick_measures)};
    workspace_selection_ok(work,
                           glpick_selection_measure(state->marked.selection, &measure->totals));
}

size_t measure_points(const measuring *measure, const picking *pick, const workspace *work,
                      gp_vec3 points[MAX_MEASURED_POINTS]) {
    const annotations *marked = &work->state.marked;
    if (pick->tool == CLICK_MEASURES) {
        memcpy(points, measure->points, sizeof measure->points);
        return measure->count;
    }
    const size_t count =
        workspace_selected_kind(work) == GLPICK_ELEMENT_VERTEX ? workspace_selected_count(work) : 0;
    if (count == 2 || (count == 3 && marked->clicked.count == 3)) {
        for (size_t i = 0; i < count; i++) {
            glpick_element vertex;
            if (marked->clicked.count == count)
                vertex = marked->clicked.items[i];
            else
                glpick_selection_get(marked->selection, i, &vertex);
            points[i] = vertex_world_position(work->doc, &vertex, vertex.number);
        }
        return count;
    }
    if (marked->landmarks.count != 2 || landmarks_placed(&marked->landmarks) != 2)
        return 0;
    for (size_t i = 0; i < 2; i++)
        points[i] = landmark_position(work->doc, &marked->landmarks.items[i]);
    return 2;
}

double measure_angle(const gp_vec3 points[MAX_MEASURED_POINTS]) {
    const gp_vec3 a = gp_sub(points[0], points[1]), b = gp_sub(points[2], points[1]);
    return atan2(gp_length(gp_cross(a, b)), gp_dot(a, b)) * 180 / GP_PI;
}

double measure_face_area(const document *doc, const glpick_element *face) {
    glpick_measures measures = {GLPICK_SIZED(glpick_measures)};
    glpick_selection *one = glpick_selection_create(doc->scene, GLPICK_ELEMENT_FACE);
    if (one && glpick_selection_edit(one, GLPICK_ADD, face, 1) >= 0)
        glpick_selection_measure(one, &measures);
    glpick_selection_destroy(one);
    return measures.area;
}
