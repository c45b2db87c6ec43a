#include "viewer/tools/extending.h"

#include "viewer/model/edits.h"
#include "viewer/tools/selecting.h"

/* In Auto mode, a crease must be this near to win over a face. It is less than a click's reach, so
 * that the narrow wall of a hole can be taken. */
#define CREASE_REACH 4

void extend_note_click(double_click *last, const workspace *work, uint64_t revision_before) {
    *last = (double_click){.made_step = work->history.revision != revision_before,
                           .revision = work->history.revision};
}

bool extend_is_adjustable(const double_click *last, const workspace *work) {
    return last->adjustable && last->revision == work->history.revision;
}

/* The seed's surface or loop, or NULL. */
static glpick_selection *grow(const picking *pick, const workspace *work, glpick_element_kind kind,
                              const glpick_element *seed) {
    glpick_selection *grown = glpick_selection_create(work->doc->scene, kind);
    if (!workspace_memory_ok(work, grown))
        return NULL;
    const bool ok = glpick_selection_edit(grown, GLPICK_ADD, seed, 1) >= 0 &&
                    glpick_selection_extend(grown,
                                            kind == GLPICK_ELEMENT_FACE ? GLPICK_EXTEND_SURFACE
                                                                        : GLPICK_EXTEND_LOOP,
                                            pick->crease_degrees) >= 0;
    if (notice_check(work->notice, ok, glpick_selection_error(grown)))
        return grown;
    glpick_selection_destroy(grown);
    return NULL;
}

static void apply(double_click *last, const picking *pick, workspace *work) {
    if (last->made_step && last->revision == work->history.revision)
        edit_retract(work);
    const uint64_t before = work->history.revision;
    glpick_selection *grown = grow(pick, work, last->kind, &last->seed);
    /* Point mode takes the surface's vertices, and so does adding to vertices in Auto mode. */
    const bool as_vertices =
        pick->mode == MODE_POINT || (last->op != GLPICK_REPLACE && workspace_selected_count(work) &&
                                     workspace_selected_kind(work) == GLPICK_ELEMENT_VERTEX);
    if (grown && edit_begin(work))
        edit_end_selection(
            work, (!as_vertices ||
                   workspace_memory_ok(
                       work, glpick_selection_convert(grown, GLPICK_ELEMENT_VERTEX, false) >= 0)) &&
                      select_set(work, last->op, grown) &&
                      (!mode_table[pick->mode].only_kind || select_keep_to_mode(pick, work)));
    if (grown && last->kind == GLPICK_ELEMENT_EDGE && glpick_selection_count(grown) == 1)
        notify(work->notice, NOTICE_INFO,
               "The loop ends where creases meet. Shift and a double click add the next.");
    glpick_selection_destroy(grown);
    last->adjustable = true;
    last->made_step = work->history.revision != before;
    last->revision = work->history.revision;
}

/* Whether an edge is part of a loop of quads that keeps to the edge's own surface. */
static bool has_smooth_loop(const picking *pick, const workspace *work, const glpick_hit *hit) {
    const glpick_element edge = hit_element(hit, GLPICK_ELEMENT_EDGE),
                         face = hit_element(hit, GLPICK_ELEMENT_FACE);
    glpick_selection *loop = grow(pick, work, GLPICK_ELEMENT_EDGE, &edge);
    glpick_selection *surface = loop && glpick_selection_count(loop) > 1
                                    ? grow(pick, work, GLPICK_ELEMENT_FACE, &face)
                                    : NULL;
    const bool found = surface &&
                       glpick_selection_convert(surface, GLPICK_ELEMENT_EDGE, false) >= 0 &&
                       selection_is_within(loop, surface);
    glpick_selection_destroy(loop);
    glpick_selection_destroy(surface);
    return found;
}

/* A CAD face is full of edges that mean nothing to its designer. So Auto mode takes an edge only if
 * it is a crease, a line or part of a smooth loop, and the face otherwise. */
static bool find_seed(const picking *pick, const workspace *work, const glpick_hit *hit,
                      bool keeps_kind, glpick_hit *seed) {
    *seed = *hit;
    const glpick_element_kind selected = workspace_selected_kind(work);
    const pick_mode mode = keeps_kind ? mode_for_kind(selected) : pick->mode;
    if (mode == MODE_LINE || (mode != MODE_POINT && hit_is_face(hit)))
        return hit->kind != GLPICK_MISS;
    glpick_query query = picking_query(pick, work, MODE_LINE, pick->engine);
    query.crease_degrees = pick->crease_degrees;
    query.radius_px = CREASE_REACH * work->ui_scale;
    if (mode == MODE_AUTO && picking_run(pick, work, &query, seed))
        return true;
    *seed = *hit;
    query.radius_px = 0;
    glpick_hit crease;
    if (mode == MODE_AUTO && hit->kind == GLPICK_KIND_LINE &&
        hit->dimension == GLPICK_DIMENSION_FACE && !picking_run(pick, work, &query, &crease) &&
        has_smooth_loop(pick, work, hit))
        return true;
    query = picking_query(pick, work, MODE_FACE, pick->engine);
    if (picking_run(pick, work, &query, seed))
        return true;
    *seed = *hit;
    return mode == MODE_AUTO && hit->kind == GLPICK_KIND_LINE;
}

void extend_at_cursor(double_click *last, const picking *pick, workspace *work,
                      const glpick_hit *hit) {
    const glpick_set_op op = select_op(pick->modifiers);
    const history *undo = &work->history;
    /* The first click may have chosen a kind for an empty selection, which does not count. */
    glpick_selection *before = last->made_step && last->revision == undo->revision
                                   ? undo->steps.items[undo->undoable - 1].state.marked.selection
                                   : work->state.marked.selection;
    const bool keeps_kind =
        pick->mode == MODE_AUTO && op != GLPICK_REPLACE && glpick_selection_count(before);
    glpick_hit seed;
    if (picking_kind(pick, work, hit) > GLPICK_ELEMENT_FACE ||
        !find_seed(pick, work, hit, keeps_kind, &seed))
        return;
    last->kind = hit_element_kind(&seed);
    last->seed = hit_element(&seed, last->kind);
    last->op = op;
    apply(last, pick, work);
}

void extend_again(double_click *last, const picking *pick, workspace *work) {
    if (extend_is_adjustable(last, work))
        apply(last, pick, work);
}
