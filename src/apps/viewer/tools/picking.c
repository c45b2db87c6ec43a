#include "viewer/tools/picking.h"

#include <assert.h>

#define REACH 8 /* the library's default radius, in pixels at a scale of 1 */
#define SNAP_REACH 14
/* The radius of the region that stands for one point. It is well above the rounding in projecting
 * the point, and too small to hold many other elements. */
#define POINT_REGION_PX 0.05

const mode_info mode_table[MODE_COUNT] = {
    [MODE_AUTO] = {"Auto", GLPICK_PICK_AUTO, GLPICK_ELEMENT_VERTEX, GLPICK_MISS},
    [MODE_POINT] = {"Point", GLPICK_PICK_POINT, GLPICK_ELEMENT_VERTEX, GLPICK_MISS},
    [MODE_LINE] = {"Line", GLPICK_PICK_LINE, GLPICK_ELEMENT_EDGE, GLPICK_MISS},
    [MODE_TRIANGLE] = {"Triangle", GLPICK_PICK_TRIANGLE, GLPICK_ELEMENT_FACE, GLPICK_KIND_TRIANGLE},
    [MODE_QUAD] = {"Quad", GLPICK_PICK_QUAD, GLPICK_ELEMENT_FACE, GLPICK_KIND_QUAD},
    [MODE_POLYGON] = {"Polygon", GLPICK_PICK_POLYGON, GLPICK_ELEMENT_FACE, GLPICK_KIND_POLYGON},
    [MODE_FACE] = {"Face", GLPICK_PICK_FACE, GLPICK_ELEMENT_FACE, GLPICK_MISS},
    [MODE_OBJECT] = {"Object", GLPICK_PICK_OBJECT, GLPICK_ELEMENT_OBJECT, GLPICK_MISS},
    [MODE_GROUP] = {"Group", GLPICK_PICK_GROUP, GLPICK_ELEMENT_GROUP, GLPICK_MISS},
};

pick_mode mode_for_kind(glpick_element_kind kind) {
    for (pick_mode mode = MODE_POINT; mode < MODE_COUNT; mode++)
        if (mode_table[mode].selects == kind && !mode_table[mode].only_kind)
            return mode;
    return MODE_AUTO;
}

void picking_follow_selection(picking *pick, const workspace *work) {
    const glpick_element_kind kind = workspace_selected_kind(work);
    if (pick->mode != MODE_AUTO && mode_table[pick->mode].selects != kind &&
        workspace_selected_count(work))
        pick->mode = mode_for_kind(kind);
}

pick_mode picking_mode(const picking *pick, const workspace *work) {
    if (pick->mode == MODE_AUTO && (pick->modifiers & (SHIFT | CTRL)) &&
        workspace_selected_count(work))
        return mode_for_kind(workspace_selected_kind(work));
    return pick->mode;
}

glpick_element_kind picking_kind(const picking *pick, const workspace *work,
                                 const glpick_hit *hit) {
    const glpick_element_kind kind = mode_table[picking_mode(pick, work)].selects;
    return kind > GLPICK_ELEMENT_FACE && pick->tool == CLICK_SELECTS ? kind : hit_element_kind(hit);
}

double picking_crease_degrees(const picking *pick, pick_mode mode) {
    return pick->creases_only && mode == MODE_LINE ? pick->crease_degrees : 0;
}

glpick_query picking_query(const picking *pick, const workspace *work, pick_mode mode,
                           pick_engine engine) {
    return (glpick_query){GLPICK_SIZED(glpick_query),
                          .mode = mode_table[mode].query_mode,
                          .x = pick->cursor[0],
                          .y = pick->cursor[1],
                          .radius_px = REACH * work->ui_scale,
                          .face_radius_px = GLPICK_RADIUS_ZERO,
                          .crease_degrees = picking_crease_degrees(pick, mode),
                          .engine = engine == ENGINE_RAY ? GLPICK_ENGINE_RAY : GLPICK_ENGINE_COLOR,
                          .flags = picking_flags(pick) |
                                   (engine == ENGINE_PIXELS_ONLY ? GLPICK_PIXELS_ONLY : 0)};
}

static glpick_hit listed_hit(const workspace *work, size_t index) {
    glpick_hit hit = {GLPICK_SIZED(glpick_hit)};
    workspace_picker_ok(work, glpick_picker_get_hit(work->picker, index, &hit));
    return hit;
}

/* A list is for reaching hidden elements. They own no pixel, so it is never pixels only. */
static size_t list_hits(const workspace *work, glpick_query query) {
    query.flags &= ~(uint32_t)GLPICK_PIXELS_ONLY;
    size_t count = 0;
    const glpick_status status = glpick_pick_all(work->picker, &work->view, &query, &count);
    return workspace_picker_ok(work, status) ? count : 0;
}

bool picking_run(const picking *pick, const workspace *work, const glpick_query *query,
                 glpick_hit *hit) {
    glpick_query asked = *query;
    if (pick->xray &&
        (asked.snaps || asked.mode == GLPICK_PICK_POINT || asked.mode == GLPICK_PICK_LINE))
        asked.flags = (asked.flags | GLPICK_THROUGH) & ~(uint32_t)GLPICK_PIXELS_ONLY;
    *hit = (glpick_hit){GLPICK_SIZED(glpick_hit)};
    if (!workspace_picker_ok(work, glpick_pick(work->picker, &work->view, &asked, hit)))
        hit->kind = GLPICK_MISS;
    return hit->kind != GLPICK_MISS;
}

bool picking_snap(const picking *pick, const workspace *work, glpick_filter_fn filter,
                  void *context, glpick_hit *hit) {
    glpick_query query = picking_query(pick, work, MODE_AUTO, ENGINE_RAY);
    query.snaps = GLPICK_SNAP_ALL;
    query.radius_px = SNAP_REACH * work->ui_scale;
    query.face_radius_px = 0;
    query.filter = filter;
    query.filter_context = context;
    /* With creases only, the triangles inside a flat face offer no points. */
    query.crease_degrees = picking_crease_degrees(pick, pick->mode);
    if (query.crease_degrees > 0)
        query.snaps &= ~(uint32_t)GLPICK_SNAP_CENTER;
    return picking_run(pick, work, &query, hit);
}

static bool is_point_primitive(void *context, const glpick_hit *candidate) {
    (void)context;
    return candidate->dimension == GLPICK_DIMENSION_POINT;
}

bool picking_point(const picking *pick, const workspace *work, bool snaps, glpick_hit *hit) {
    if (snaps && picking_snap(pick, work, NULL, NULL, hit))
        return true;
    glpick_query query = picking_query(pick, work, MODE_POINT, pick->engine);
    query.filter = is_point_primitive;
    if (picking_run(pick, work, &query, hit))
        return true;
    query = picking_query(pick, work, MODE_FACE, pick->engine);
    return picking_run(pick, work, &query, hit);
}

glpick_hit picking_behind(const picking *pick, const workspace *work, const glpick_hit *front) {
    const glpick_element_kind kind = picking_kind(pick, work, front);
    const pick_mode mode = pick->mode == MODE_AUTO ? mode_for_kind(kind) : pick->mode;
    const glpick_query query = picking_query(pick, work, mode, pick->engine);
    const glpick_element passed = hit_element(front, kind);
    const size_t count = list_hits(work, query);
    for (size_t i = 0; front->kind != GLPICK_MISS && i + 1 < count; i++) {
        const glpick_hit listed = listed_hit(work, i);
        const glpick_element element = hit_element(&listed, kind);
        if (same_element(&element, &passed))
            return listed_hit(work, i + 1);
    }
    return count ? listed_hit(work, 0) : *front;
}

bool picking_sees(const picking *pick, const workspace *work, glpick_element_kind kind,
                  const glpick_element *element, gp_vec3 point, glpick_rule rule) {
    assert(kind <= GLPICK_ELEMENT_FACE);
    double circle[3];
    if (!workspace_project(work, point, circle))
        return false;
    circle[2] = POINT_REGION_PX;
    const glpick_region region = {
        GLPICK_SIZED(glpick_region), .shape = GLPICK_CIRCLE, .coordinates = circle,
        .coordinate_count = 3,       .rule = rule,           .flags = picking_flags(pick)};
    glpick_selection *found = glpick_selection_create(work->doc->scene, kind);
    const bool seen = glpick_select(work->picker, &work->view, &region, GLPICK_ADD, found) >= 0 &&
                      glpick_selection_contains(found, element);
    glpick_selection_destroy(found);
    return seen;
}
