#include "viewer/display/readout.h"

#include "base/platform/paths.h"
#include "common/answers.h"

#include <string.h>

#define MAX_LISTED_VERTICES 12

static void add_selection_size(gp_text *out, const workspace *work) {
    const size_t count = workspace_selected_count(work);
    gp_text_printf(out, "%zu %s selected", count,
                   element_noun(workspace_selected_kind(work), count));
}

void readout_title(gp_text *out, const editor *ed) {
    gp_text_add(out, "glpick - ");
    const char *name = ed->work.path ? gp_path_name(ed->work.path) : "demo";
    text_add_safe(out, ed->options.title ? ed->options.title : name);
    gp_text_printf(out, "%s - %s", workspace_has_unsaved_mesh(&ed->work) ? "*" : "",
                   mode_table[ed->pick.mode].name);
    if (workspace_selected_count(&ed->work)) {
        gp_text_add(out, " - ");
        add_selection_size(out, &ed->work);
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
    const document_object *object = &doc->objects[hit->object.index];
    /* A glTF part is often known only by the nearest named node above it. */
    const size_t above = object->part.node_path_count - (object->part.node_name != NULL);
    if (above) {
        text_add_safe(out, object->part.node_path[above - 1]);
        gp_text_add(out, " / ");
    }
    text_add_safe(out, object->name);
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
    readout_add_position(out, &ed->work, "\nAt ", gp_vec3_load(hit->position));
    if (kind == GLPICK_ELEMENT_EDGE) {
        gp_text_add(out, "\nLength ");
        readout_add_length(
            out, &ed->work,
            gp_distance(gp_vec3_load(hit->corners[0]), gp_vec3_load(hit->corners[1])));
    } else if (kind == GLPICK_ELEMENT_FACE) {
        const glpick_element face = hit_element(hit, kind);
        readout_add_face(out, &ed->work, "\nArea", &face);
    }
}

/* Such as "vertex 3" or "the midpoint of edge 3 – 4". */
static void add_snap(gp_text *out, const glpick_hit *hit) {
    if (hit->snap == GLPICK_SNAP_VERTEX)
        gp_text_printf(out, "vertex %u", hit->vertices[0]);
    else if (hit->snap == GLPICK_SNAP_CENTER)
        gp_text_printf(out, "the centre of face %u", hit->primitive);
    else
        gp_text_printf(out, "%sedge %u – %u",
                       hit->snap == GLPICK_SNAP_MIDPOINT   ? "the midpoint of "
                       : hit->snap == GLPICK_SNAP_CROSSING ? "a crossing on "
                                                           : "",
                       hit->vertices[0], hit->vertices[1]);
}

/* Where a click of the landmark tool or the measuring tool would go. */
static void add_target(gp_text *out, const workspace *work, const glpick_hit *hit) {
    gp_text_add(out, hit->snap ? "Snaps to " : "On ");
    if (hit->snap)
        add_snap(out, hit);
    else
        gp_text_printf(out, "%s %u", hit_is_face(hit) ? "face" : "vertex",
                       hit_is_face(hit) ? hit->primitive : hit->vertices[0]);
    readout_add_position(out, work, "\nAt ", gp_vec3_load(hit->position));
}

static void add_landmark(gp_text *out, const workspace *work, size_t index) {
    const landmark_list *list = &work->state.marked.landmarks;
    const landmark *point = &list->items[index];
    gp_text_printf(out, "Landmark %zu  ", index);
    text_add_safe(out, point->name);
    gp_text_add(out, landmark_name_is_repeated(list, index) ? GAP "a duplicate name" : "");
    gp_text_printf(out, "\nOn %s %u of object %u",
                   point->site == LANDMARK_ON_FACE ? "face" : "vertex", point->element.number,
                   point->element.object.index);
    readout_add_position(out, work, "\nAt ", landmark_position(work->doc, point));
}

static void add_drag(gp_text *out, const editor *ed) {
    const drag_state *drag = &ed->drag;
    const size_t count = ed->work.history.pending.positions.count;
    gp_text_printf(out, "Moving %zu %s", count, element_noun(GLPICK_ELEMENT_VERTEX, count));
    if (drag->axis >= 0)
        gp_text_printf(out, " along %c", "XYZ"[drag->axis]);
    if (drag->snap.kind != GLPICK_MISS) {
        gp_text_add(out, GAP "snapped to ");
        add_snap(out, &drag->snap);
    }
    readout_add_position(out, &ed->work, "\nBy ", drag->offset);
    gp_text_printf(out, "\nVertex %u", drag->handle.number);
    readout_add_position(out, &ed->work, " is at ", gp_add(drag->handle_start, drag->offset));
}

void readout_hover(gp_text *out, const editor *ed) {
    const bool idle = ed->held.kind == GESTURE_NONE && !widget_under_cursor(ed) &&
                      ed->pick.tool != CLICK_MEASURES;
    const size_t landmark_index = ed->held.kind == GESTURE_LANDMARK ? ed->marking.sliding
                                  : idle ? landmark_under_cursor(&ed->pick, &ed->work)
                                         : NO_LANDMARK;
    if (ed->held.kind == GESTURE_DRAG) {
        add_drag(out, ed);
    } else if (landmark_index != NO_LANDMARK) {
        add_landmark(out, &ed->work, landmark_index);
    } else if (ed->hover.hit.kind != GLPICK_MISS && ed->pick.tool != CLICK_SELECTS) {
        add_target(out, &ed->work, &ed->hover.hit);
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

const char *readout_notice(const editor *ed) {
    return ed->work.is_borrowed && !ed->notice.message.length
               ? "Close the window, or press Q, to return the selection"
               : gp_text_string(&ed->notice.message);
}

void readout_status(gp_text *out, const editor *ed) {
    const size_t landmarks = landmarks_placed(&ed->work.state.marked.landmarks);
    const struct {
        bool on;
        const char *name;
    } switches[] = {{picking_crease_degrees(&ed->pick, ed->pick.mode) > 0, "creases only"},
                    {ed->pick.xray, "x-ray"},
                    {ed->show.ids, "ID buffer"},
                    {ed->work.section.on, "section"},
                    {ed->drag.locked, "locked"},
                    {ed->work.state.hidden != NULL, "some hidden"},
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
    gp_vec3 points[MAX_MEASURED_POINTS];
    const size_t measured = readout_measured_points(ed, points);
    if (measured == 2) {
        gp_text_add(out, GAP "distance ");
        readout_add_length(out, &ed->work, gp_distance(points[0], points[1]));
    } else if (measured == 3) {
        gp_text_printf(out, GAP "angle %.2f°", measure_angle(points));
    }
    if (workspace_is_fitting(&ed->work)) {
        gp_text_add(out, GAP "fitting the cloud's surface…");
        return;
    }
    static const char *const engines[ENGINE_COUNT] = {"colour", "pixels-only", "ray"};
    gp_text_printf(out, GAP "%s pick", engines[ed->pick.engine]);
    if (ed->hover.pick_seconds > 0)
        gp_text_printf(out, " %.2f ms", 1e3 * ed->hover.pick_seconds);
}

static void add_placing_hint(gp_text *out, const editor *ed) {
    const size_t next = landmark_next(&ed->marking, &ed->work);
    if (next != NO_LANDMARK) {
        gp_text_add(out, "Click to place ");
        text_add_safe(out, ed->work.state.marked.landmarks.items[next].name);
        gp_text_add(out, GAP "Space skips" GAP "Ctrl snaps" GAP "Esc ends");
    } else if (ed->names.count) {
        gp_text_printf(out, "All are placed" GAP "Drag one to move it" GAP "%s",
                       ed->work.is_borrowed ? "Q returns them" : "Page Down saves and goes on");
    } else {
        gp_text_add(out, "Click places a landmark" GAP "Ctrl snaps" GAP "Esc ends");
    }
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
    else if (ed->held.kind == GESTURE_LANDMARK)
        gp_text_add(out, "Ctrl snaps" GAP "Esc cancels");
    else if (ed->pick.tool == CLICK_MEASURES)
        gp_text_add(out, "Click two points for a distance, or three for an angle" GAP "Esc ends");
    else if (ed->pick.tool == CLICK_PLACES)
        add_placing_hint(out, ed);
    else if (!widget_under_cursor(ed) && landmark_under_cursor(&ed->pick, &ed->work) != NO_LANDMARK)
        gp_text_add(out, "Drag slides the landmark" GAP "R renames" GAP "Delete removes");
    else if (drag_is_offered(&ed->drag, &ed->pick, &ed->work, &ed->hover.hit))
        gp_text_add(out, "Click selects" GAP "Drag moves" GAP "Right-drag orbits" GAP "H for help");
    else if (ed->hover.hit.kind != GLPICK_MISS && ed->hover.hit.dimension == GLPICK_DIMENSION_FACE)
        gp_text_add(out, "Click selects" GAP "Double click takes a surface" GAP "Drag orbits");
    else
        gp_text_add(out, "Click selects" GAP "Drag orbits" GAP "Scroll zooms" GAP "H for help");
}
