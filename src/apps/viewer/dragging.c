#include "viewer/dragging.h"

#include "viewer/elements.h"
#include "viewer/history.h"
#include "viewer/hover.h"
#include "viewer/input.h"
#include "viewer/seams.h"
#include "viewer/selecting.h"

#include <string.h>

#define SNAP_REACH 16

/* In Auto, Object and Group mode the whole model answers, and a newcomer's first drag on it is
 * meant to turn it. There, only what is already selected moves. */
bool drag_is_offered(const editor *ed) {
    const bool direct = ed->mode >= MODE_POINT && ed->mode <= MODE_FACE;
    return ed->hover.kind != GLPICK_MISS && (direct || select_holds_hover(ed));
}

/* The hit's vertex that is nearest to where it was grabbed. */
static glpick_element handle_of(const editor *ed, const glpick_hit *hit) {
    glpick_element handle = hit_element(hit, GLPICK_ELEMENT_VERTEX);
    if (hit_is_face(hit)) {
        handle.number = hit->nearest_vertex;
    } else if (hit->kind == GLPICK_KIND_LINE) {
        double distances[2];
        for (int i = 0; i < 2; i++)
            distances[i] =
                vector_distance(vertex_world_position(ed->work.doc, &handle, hit->vertices[i]),
                                vector_of(hit->position));
        handle.number = hit->vertices[distances[1] < distances[0]];
    }
    return handle;
}

static vector handle_position(const editor *ed) {
    return vertex_world_position(ed->work.doc, &ed->held.handle, ed->held.handle.number);
}

static bool note_starts(editor *ed) {
    glpick_dragged_vertex vertex;
    for (size_t i = 0; glpick_drag_get_vertex(ed->held.drag, i, &vertex); i++) {
        vertex_place place = {vertex.object.index, vertex.vertex, {0}};
        memcpy(place.position, vertex.start, sizeof place.position);
        if (!GP_PUSH(NULL, ed->work.pending.places, place))
            return false;
    }
    return true;
}

static void end_drag(editor *ed) {
    glpick_drag_destroy(ed->held.drag);
    ed->held.drag = NULL;
    ed->held.kind = GESTURE_SPENT;
    ed->hover_stale = true;
}

static glpick_drag *grab_selection(editor *ed) {
    const workspace *work = &ed->work;
    glpick_selection *with_twins = NULL;
    if (work->keeps_seams) {
        with_twins = seams_select_twins(work->doc, work->state.selection);
        if (!editor_memory_ok(ed, with_twins))
            return NULL;
    }
    glpick_error error;
    glpick_drag *drag = glpick_drag_create(work->doc->scene, &ed->view, &ed->hover,
                                           ed->held.press[0], ed->held.press[1],
                                           with_twins ? with_twins : work->state.selection, &error);
    if (!drag)
        editor_complain(ed, "%s", error.message);
    glpick_selection_destroy(with_twins);
    return drag;
}

void drag_begin(editor *ed) {
    gesture *held = &ed->held;
    held->kind = GESTURE_SPENT;
    if (!history_begin(ed))
        return;
    const glpick_element_kind kind = hover_kind(ed, &ed->hover);
    const glpick_element element = hit_element(&ed->hover, kind);
    if (select_holds_hover(ed) || select_elements(ed, kind, GLPICK_REPLACE, &element, 1))
        held->drag = grab_selection(ed);
    if (!held->drag || !editor_memory_ok(ed, note_starts(ed))) {
        end_drag(ed);
        history_abort(ed);
        return;
    }
    held->kind = GESTURE_DRAG;
    held->pivot = vector_of(ed->hover.position);
    held->handle = handle_of(ed, &ed->hover);
    held->handle_start = handle_position(ed);
    held->axis = -1;
    held->stale = true;
    ed->hover.kind = GLPICK_MISS;
    ed->changes |= CHANGED_SELECTION;
}

static void show_moved(editor *ed) {
    workspace *work = &ed->work;
    const size_t count = work->pending.places.count;
    if (count && editor_memory_ok(ed, GP_RESERVE(NULL, work->moved, work->moved.count + count))) {
        memcpy(&work->moved.items[work->moved.count], work->pending.places.items,
               count * sizeof(vertex_place));
        work->moved.count += count;
    }
    editor_shape_changed(ed);
}

/* The target is looked for with the mesh at rest, since the faces that follow the cursor tend to
 * cover it; and then as the drag has it, for what the moved part used to cover. */
static bool find_snap_target(editor *ed, const double *axis, glpick_hit *target) {
    glpick_query query = hover_query(ed, MODE_POINT);
    query.radius_px = SNAP_REACH * ed->ui_scale;
    query.engine = GLPICK_ENGINE_RAY;
    query.filter = glpick_drag_filter;
    query.filter_context = ed->held.drag;
    if (glpick_drag_reset(ed->held.drag, NULL) == GLPICK_OK && hover_pick(ed, &query, target))
        return true;
    return glpick_drag_move(ed->held.drag, ed->cursor[0], ed->cursor[1], axis, NULL) == GLPICK_OK &&
           hover_pick(ed, &query, target);
}

void drag_follow(editor *ed) {
    gesture *held = &ed->held;
    if (!held->stale)
        return;
    held->stale = false;
    const vector direction = vector_axis(held->axis);
    const double *axis = held->axis < 0 ? NULL : direction.at;
    glpick_error error;
    glpick_status status;
    held->snapped = (ed->modifiers & CTRL) && find_snap_target(ed, axis, &ed->hover);
    if (held->snapped) {
        const vector grip = vector_minus(held->pivot, held->handle_start);
        const vector goal = vector_step(vector_of(ed->hover.position), grip, 1);
        status = glpick_drag_move_to(held->drag, goal.at, axis, &error);
    } else {
        ed->hover.kind = GLPICK_MISS;
        status = glpick_drag_move(held->drag, ed->cursor[0], ed->cursor[1], axis, &error);
    }
    if (status < 0)
        editor_complain(ed, "%s", error.message);
    held->offset = vector_minus(handle_position(ed), held->handle_start);
    show_moved(ed);
}

void drag_toggle_axis(editor *ed, int axis) {
    ed->held.axis = ed->held.axis == axis ? -1 : axis;
    ed->held.stale = true;
}

void drag_finish(editor *ed) {
    workspace *work = &ed->work;
    drag_follow(ed);
    end_drag(ed);
    bool moved = false;
    for (size_t i = 0; i < work->pending.places.count; i++) {
        const vertex_place *start = &work->pending.places.items[i];
        vector now = {{0}};
        glpick_object_get_positions(work->doc->scene, work->doc->objects[start->object].handle,
                                    start->vertex, 1, now.at);
        if (vector_distance(now, vector_of(start->position)) > 0)
            moved = work->edited[start->object] = true;
    }
    if (moved)
        work->state.mesh_version = ++ed->last_version;
    history_commit(ed, moved ? "move" : "selection");
}

void drag_cancel(editor *ed) {
    if (ed->held.kind != GESTURE_DRAG)
        return;
    glpick_error error;
    if (glpick_drag_reset(ed->held.drag, &error) < 0)
        editor_complain(ed, "%s", error.message);
    show_moved(ed);
    end_drag(ed);
    history_abort(ed);
}
