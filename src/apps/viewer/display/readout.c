#include "viewer/display/readout.h"

#include "base/platform/paths.h"
#include "common/answers.h"
#include "viewer/tools/landmarking.h"

#include <string.h>

#define GAP "  ·  "
#define MAX_LISTED_VERTICES 12

static void add_selection_size(gp_text *out, const workspace *work) {
    const size_t count = workspace_selected_count(work);
    gp_text_printf(out, "%zu %s selected", count,
                   element_noun(workspace_selected_kind(work), count));
}

void readout_title(gp_text *out, const editor *ed) {
    gp_text_add(out, "glpick - ");
    text_add_safe(out, ed->work.path ? gp_path_name(ed->work.path) : "demo");
    gp_text_printf(out, "%s - %s", workspace_has_unsaved_mesh(&ed->work) ? "*" : "",
                   mode_table[ed->pick.mode].name);
    if (workspace_selected_count(&ed->work)) {
        gp_text_add(out, " - ");
        add_selection_size(out, &ed->work);
    }
}

void readout_add_length(gp_text *out, const workspace *work, double length) {
    const double size = gp_aabb_diagonal(work->doc->box);
    const int decimals = (int)fmax(0, 4 - floor(log10(size > 0 ? size : 1)));
    if (decimals > 12 || fabs(length) >= 1e15)
        gp_text_printf(out, "%.6g", length);
    else /* What rounds to zero is shown without a sign. */
        gp_text_printf(out, "%.*f", decimals, fabs(length) < 0.5 * pow(10, -decimals) ? 0 : length);
}

static void add_position(gp_text *out, const workspace *work, const char *lead, gp_vec3 position) {
    gp_text_add(out, lead);
    for (int k = 0; k < 3; k++) {
        gp_text_add(out, k ? ", " : "");
        readout_add_length(out, work, gp_component(position, k));
    }
}

static pick_mode mode_of_face(glpick_kind kind) {
    return (pick_mode)(MODE_TRIANGLE + (kind - GLPICK_KIND_TRIANGLE));
}

static void add_element(gp_text *out, const workspace *work, const glpick_hit *hit) {
    if (hit->kind == GLPICK_KIND_POINT) {
        gp_text_printf(out, "Vertex %u", hit->vertices[0]);
        return;
    }
    if (hit->kind == GLPICK_KIND_LINE && hit->dimension == GLPICK_DIMENSION_FACE) {
        gp_text_printf(out, "Edge %u – %u" GAP "of face %u", hit->vertices[0], hit->vertices[1],
                       hit->primitive);
        return;
    }
    number_list vertices = {0};
    list_primitive_vertices(&vertices, work->doc->scene, hit->object, hit->dimension,
                            hit->primitive);
    gp_text_printf(out, "%s %u" GAP "vertices",
                   hit_is_face(hit) ? mode_table[mode_of_face(hit->kind)].name : "Line",
                   hit->primitive);
    for (size_t i = 0; i < vertices.count && i < MAX_LISTED_VERTICES; i++)
        gp_text_printf(out, "%s %u", i ? "," : "", vertices.items[i]);
    if (vertices.count > MAX_LISTED_VERTICES)
        gp_text_printf(out, " and %zu more", vertices.count - MAX_LISTED_VERTICES);
    GP_RELEASE(NULL, vertices);
}

static void add_object(gp_text *out, const workspace *work, const glpick_hit *hit) {
    const document *doc = work->doc;
    gp_text_printf(out, "Object %u  ", hit->object.index);
    text_add_safe(out, doc->objects[hit->object.index].name);
    if (object_info(doc, hit->object.index).instance_count > 1)
        gp_text_printf(out, GAP "instance %u", hit->instance);
}

static void add_group(gp_text *out, const workspace *work, const glpick_hit *hit) {
    if (hit->tag == GLPICK_NONE) {
        gp_text_add(out, "In no group");
        return;
    }
    const char *name = document_group_name(work->doc, hit->object.index, hit->tag);
    gp_text_printf(out, "Group %u  ", hit->tag);
    text_add_safe(out, name ? name : "");
}

/* What a click would select comes first. */
static void add_hit(gp_text *out, const editor *ed, const glpick_hit *hit) {
    const glpick_element_kind kind = picking_kind(&ed->pick, &ed->work, hit);
    (kind == GLPICK_ELEMENT_OBJECT  ? add_object
     : kind == GLPICK_ELEMENT_GROUP ? add_group
                                    : add_element)(out, &ed->work, hit);
    gp_text_add(out, "\n");
    (kind == GLPICK_ELEMENT_OBJECT ? add_element : add_object)(out, &ed->work, hit);
    if (kind != GLPICK_ELEMENT_GROUP && hit->tag != GLPICK_NONE) {
        gp_text_add(out, "\n");
        add_group(out, &ed->work, hit);
    }
    add_position(out, &ed->work, "\nAt ", gp_vec3_load(hit->position));
}

static void add_drag(gp_text *out, const editor *ed) {
    const drag_state *drag = &ed->drag;
    const size_t count = ed->work.history.pending.positions.count;
    gp_text_printf(out, "Moving %zu %s", count, element_noun(GLPICK_ELEMENT_VERTEX, count));
    if (drag->axis >= 0)
        gp_text_printf(out, " along %c", "XYZ"[drag->axis]);
    if (drag->snap.kind != GLPICK_MISS)
        gp_text_printf(out, GAP "snapped to vertex %u", drag->snap.vertices[0]);
    add_position(out, &ed->work, "\nBy ", drag->offset);
    gp_text_printf(out, "\nVertex %u", drag->handle.number);
    add_position(out, &ed->work, " is at ", gp_add(drag->handle_start, drag->offset));
}

void readout_hover(gp_text *out, const editor *ed) {
    const size_t hovered_landmark =
        ed->held.kind == GESTURE_NONE ? landmark_under_cursor(&ed->pick, &ed->work) : NO_LANDMARK;
    if (ed->held.kind == GESTURE_DRAG) {
        add_drag(out, ed);
    } else if (hovered_landmark != NO_LANDMARK) {
        const landmark *point = &ed->work.state.landmarks.items[hovered_landmark];
        gp_text_printf(out, "Landmark %zu  ", hovered_landmark);
        text_add_safe(out, point->name);
        gp_text_printf(out, "\nOn face %u of object %u", point->face.number,
                       point->face.object.index);
        add_position(out, &ed->work, "\nAt ", landmark_position(ed->work.doc, point));
    } else if (ed->hover.hit.kind != GLPICK_MISS) {
        add_hit(out, ed, &ed->hover.hit);
    } else if (ed->hover.other_face_kind != GLPICK_MISS) {
        const pick_mode fitting = mode_of_face(ed->hover.other_face_kind);
        gp_text_printf(out, "This face is a %s, not a %s\nPress %d for %s mode, or %d for any face",
                       hit_kind_name(ed->hover.other_face_kind),
                       hit_kind_name(mode_table[ed->pick.mode].only_kind), fitting,
                       mode_table[fitting].name, MODE_FACE);
    }
}

bool readout_measured_points(const workspace *work, gp_vec3 ends[2]) {
    const edit_state *state = &work->state;
    const bool vertices = glpick_selection_kind(state->selection) == GLPICK_ELEMENT_VERTEX &&
                          glpick_selection_count(state->selection) == 2;
    if (!vertices && state->landmarks.count != 2)
        return false;
    glpick_element vertex;
    for (size_t i = 0; i < 2; i++)
        ends[i] = vertices && glpick_selection_get(state->selection, i, &vertex)
                      ? vertex_world_position(work->doc, &vertex, vertex.number)
                      : landmark_position(work->doc, &state->landmarks.items[i]);
    return true;
}

void readout_status(gp_text *out, const editor *ed) {
    const size_t landmarks = ed->work.state.landmarks.count;
    const struct {
        bool on;
        const char *name;
    } switches[] = {{picking_crease_degrees(&ed->pick, ed->pick.mode) > 0, "creases only"},
                    {ed->pick.xray, "x-ray"},
                    {ed->show.ids, "ID buffer"},
                    {ed->work.section.on, "section"},
                    {ed->drag.keeps_seams, "seams joined"},
                    {ed->work.nav.now.given & CAMERA_ORTHO, "orthographic"}};
    gp_text_printf(out, "%s mode", mode_table[ed->pick.mode].name);
    for (size_t i = 0; i < GP_COUNT_OF(switches); i++)
        if (switches[i].on)
            gp_text_printf(out, GAP "%s", switches[i].name);
    gp_text_add(out, GAP);
    add_selection_size(out, &ed->work);
    if (landmarks)
        gp_text_printf(out, GAP "%zu landmark%s", landmarks, landmarks == 1 ? "" : "s");
    gp_vec3 ends[2];
    if (readout_measured_points(&ed->work, ends)) {
        gp_text_add(out, GAP "distance ");
        readout_add_length(out, &ed->work, gp_distance(ends[0], ends[1]));
    }
    static const char *const engines[ENGINE_COUNT] = {"colour", "pixels-only", "ray"};
    gp_text_printf(out, GAP "%s pick", engines[ed->pick.engine]);
    if (ed->hover.pick_seconds > 0)
        gp_text_printf(out, " %.2f ms", 1e3 * ed->hover.pick_seconds);
}

void readout_hint(gp_text *out, const editor *ed) {
    static const char *const tool_hints[] = {
        [TOOL_BOX] = "Drag a box" GAP "Shift adds" GAP "Ctrl removes" GAP "Esc cancels",
        [TOOL_LASSO] = "Drag a lasso" GAP "Shift adds" GAP "Ctrl removes" GAP "Esc cancels",
        [TOOL_BRUSH] = "Paint to select" GAP "Ctrl removes" GAP "Scroll resizes" GAP "Esc ends"};
    if (ed->held.kind == GESTURE_DRAG)
        gp_text_add(out, "X, Y, Z keep to an axis" GAP "Ctrl snaps" GAP "Esc cancels");
    else if (ed->region.tool != TOOL_NONE)
        gp_text_add(out, tool_hints[ed->region.tool]);
    else if (drag_is_offered(&ed->pick, &ed->work, &ed->hover.hit))
        gp_text_add(out, "Click selects" GAP "Drag moves" GAP "Right-drag orbits" GAP "H for help");
    else
        gp_text_add(out, "Click selects" GAP "Drag orbits" GAP "Scroll zooms" GAP "H for help");
}
