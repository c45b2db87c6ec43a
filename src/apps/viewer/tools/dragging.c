#include "viewer/tools/dragging.h"

#include "viewer/model/edits.h"
#include "viewer/tools/selecting.h"

#include <assert.h>

/* In Auto, Object and Group mode, every point of the model gives a hit, and a newcomer who drags
 * there means to orbit. So those modes move only what is already selected. */
bool drag_suits(const picking *pick, const workspace *work, const glpick_hit *hit) {
    const bool direct = pick->mode >= MODE_POINT && pick->mode <= MODE_FACE;
    return pick->tool == CLICK_SELECTS && hit->kind != GLPICK_MISS &&
           (direct || select_holds_hit(work, hit));
}

bool drag_is_offered(const drag_state *drag, const picking *pick, const workspace *work,
                     const glpick_hit *hit) {
    return !drag->locked && drag_suits(pick, work, hit);
}

static glpick_element handle_of(const glpick_hit *hit) {
    glpick_element handle = hit_element(hit, GLPICK_ELEMENT_VERTEX);
    if (hit->kind == GLPICK_KIND_LINE) {
        const gp_vec3 grabbed = gp_vec3_load(hit->position);
        const gp_vec3 a = gp_vec3_load(hit->corners[0]), b = gp_vec3_load(hit->corners[1]);
        handle.number = hit->vertices[gp_distance(b, grabbed) < gp_distance(a, grabbed)];
    }
    return handle;
}

static bool note_starts(const drag_state *drag, history_step *step) {
    glpick_dragged_vertex moving;
    for (size_t i = 0; glpick_drag_get_vertex(drag->active, i, &moving); i++) {
        const vertex_position start = {moving.object.index, moving.vertex,
                                       gp_vec3_load(moving.start)};
        if (!GP_PUSH(NULL, step->positions, start))
            return false;
    }
    return true;
}

static void let_go(drag_state *drag) {
    glpick_drag_destroy(drag->active);
    drag->active = NULL;
}

static bool grab_selection(drag_state *drag, const picking *pick, workspace *work,
                           const glpick_hit *hit) {
    glpick_selection *moving = work->state.marked.selection;
    glpick_error error = {0};
    glpick_selection_join_by_position(moving, drag->keeps_seams);
    drag->active = glpick_drag_create(work->doc->scene, &work->view, hit, pick->cursor[0],
                                      pick->cursor[1], moving, &error);
    glpick_selection_join_by_position(moving, false);
    return notice_check(work->notice, drag->active, error.message) &&
           workspace_memory_ok(work, note_starts(drag, &work->history.pending));
}

static void show_moved(workspace *work, bool settled) {
    const history_step *step = &work->history.pending;
    workspace_vertices_moved(work, step->positions.items, step->positions.count, settled);
}

bool drag_begin(drag_state *drag, const picking *pick, workspace *work, const glpick_hit *hit) {
    assert(!drag->active);
    workspace_finish_fit(work);
    if (!edit_begin(work))
        return false;
    const glpick_element_kind kind = picking_kind(pick, work, hit);
    const glpick_element element = hit_element(hit, kind);
    if (!(select_holds_hit(work, hit) ||
          select_elements(work, kind, GLPICK_REPLACE, &element, 1)) ||
        !grab_selection(drag, pick, work, hit)) {
        let_go(drag);
        edit_abort(work);
        return false;
    }
    drag->grab_point = gp_vec3_load(hit->position);
    drag->handle = handle_of(hit);
    drag->handle_start = vertex_world_position(work->doc, &drag->handle, drag->handle.number);
    drag->axis = -1;
    drag->stale = true;
    work->changes |= CHANGED_SELECTION;
    show_moved(work, false);
    return true;
}

/* It looks twice. The first look is with the mesh at rest, because the faces that follow the cursor
 * tend to cover the target. The second is with the mesh dragged, to find what that uncovers. */
static bool find_snap(drag_state *drag, const picking *pick, const workspace *work,
                      const double *axis) {
    if (glpick_drag_reset(drag->active, NULL) == GLPICK_OK &&
        picking_snap(pick, work, glpick_drag_filter, drag->active, &drag->snap))
        return true;
    return glpick_drag_move(drag->active, pick->cursor[0], pick->cursor[1], axis, NULL) ==
               GLPICK_OK &&
           picking_snap(pick, work, glpick_drag_filter, drag->active, &drag->snap);
}

void drag_follow(drag_state *drag, const picking *pick, workspace *work) {
    assert(drag->active);
    if (!drag->stale)
        return;
    drag->stale = false;
    const double direction[] = {drag->axis == 0, drag->axis == 1, drag->axis == 2};
    const double *axis = drag->axis < 0 ? NULL : direction;
    glpick_error error;
    glpick_status status;
    if ((pick->modifiers & CTRL) && find_snap(drag, pick, work, axis)) {
        double goal[3];
        gp_vec3_store(goal, gp_add(gp_vec3_load(drag->snap.position),
                                   gp_sub(drag->grab_point, drag->handle_start)));
        status = glpick_drag_move_to(drag->active, goal, axis, &error);
    } else {
        drag->snap.kind = GLPICK_MISS;
        status = glpick_drag_move(drag->active, pick->cursor[0], pick->cursor[1], axis, &error);
    }
    notice_check(work->notice, status >= 0, error.message);
    drag->offset = gp_sub(vertex_world_position(work->doc, &drag->handle, drag->handle.number),
                          drag->handle_start);
    show_moved(work, false);
}

void drag_finish(drag_state *drag, const picking *pick, workspace *work) {
    drag_follow(drag, pick, work);
    show_moved(work, true);
    let_go(drag);
    bool moved = false;
    for (size_t i = 0; i < work->history.pending.positions.count; i++) {
        const vertex_position *start = &work->history.pending.positions.items[i];
        const glpick_object object = work->doc->objects[start->object].handle;
        if (!gp_equal(vertex_local_position(work->doc, object, start->vertex), start->local))
            moved = work->saved.edited[start->object] = true;
    }
    if (moved)
        work->state.mesh_version = workspace_new_version(work);
    edit_commit(work, moved ? "move" : "selection");
}

void drag_cancel(drag_state *drag, workspace *work) {
    glpick_error error;
    notice_check(work->notice, glpick_drag_reset(drag->active, &error) >= 0, error.message);
    show_moved(work, true);
    let_go(drag);
    edit_abort(work);
}
