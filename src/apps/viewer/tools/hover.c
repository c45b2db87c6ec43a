#include "viewer/tools/hover.h"

#include "base/platform/clock.h"

#include <string.h>

/* Alt+clicks that are at most this many pixels apart step through the same list. */
#define SAME_PLACE 4

void hover_update(hover_state *hover, const picking *pick, workspace *work, bool enabled) {
    if (hover->view_version != work->view_version)
        hover->last_click.kind = GLPICK_MISS;
    else if (!hover->stale)
        return;
    hover->stale = false;
    hover->view_version = work->view_version;
    hover->hit.kind = hover->other_face_kind = GLPICK_MISS;
    work->changes |= CHANGED_OVERLAY;
    if (!enabled || !pick->cursor_inside)
        return;
    const pick_mode mode = picking_mode(pick, work);
    glpick_query query = picking_query(pick, work, mode, pick->engine);
    const double start = gp_clock_seconds();
    const bool selects = pick->tool == CLICK_SELECTS;
    const bool found =
        selects ? picking_run(pick, work, &query, &hover->hit)
                : picking_point(pick, work, pick->tool == CLICK_MEASURES || pick->modifiers & CTRL,
                                &hover->hit);
    hover->pick_seconds = gp_clock_seconds() - start;

    glpick_hit other;
    query.mode = GLPICK_PICK_FACE;
    if (!found && selects && mode_table[mode].only_kind && picking_run(pick, work, &query, &other))
        hover->other_face_kind = other.kind;
}

void hover_click(hover_state *hover, const picking *pick, const workspace *work) {
    const double moved =
        hypot(pick->cursor[0] - hover->last_click_at[0], pick->cursor[1] - hover->last_click_at[1]);
    const bool again =
        hover->last_click.kind != GLPICK_MISS && moved <= SAME_PLACE * work->ui_scale;
    if (pick->modifiers & ALT && pick->tool == CLICK_SELECTS)
        hover->hit = picking_behind(pick, work, again ? &hover->last_click : &hover->hit);
    hover->last_click = hover->hit;
    memcpy(hover->last_click_at, pick->cursor, sizeof pick->cursor);
}
