/* The commands pick and visible. */
#include "cli/commands.h"
#include "common/answers.h"

glpick_query request_query(const request *wanted, glpick_engine engine) {
    const double *at = wanted->at.numbers;
    return (glpick_query){GLPICK_SIZED(glpick_query),
                          .mode = wanted->pick_mode,
                          .snaps = wanted->snaps,
                          .x = at ? at[0] : 0,
                          .y = at ? at[1] : 0,
                          .radius_px = wanted->radius_px,
                          .face_radius_px = wanted->face_radius_px,
                          .crease_degrees = wanted->crease_degrees,
                          .engine = engine,
                          .flags = (wanted->pass_blended ? GLPICK_PASS_BLENDED : 0u) |
                                   (wanted->subpixel ? GLPICK_SUBPIXEL : 0u) |
                                   (wanted->pixels_only ? GLPICK_PIXELS_ONLY : 0u) |
                                   (wanted->through ? GLPICK_THROUGH : 0u)};
}

static bool add_all_hits(session *state, glpick_picker *picker, const glpick_query *query,
                         gp_text *out, glpick_error *error) {
    size_t count = 0;
    if (!picker_succeeded(picker, glpick_pick_all(picker, session_view(state), query, &count),
                          error))
        return false;
    gp_text_add(out, "{\"hits\":[");
    for (size_t i = 0; i < count; i++) {
        glpick_hit hit = {GLPICK_SIZED(glpick_hit)};
        if (!picker_succeeded(picker, glpick_picker_get_hit(picker, i, &hit), error))
            return false;
        gp_text_add(out, i ? "," : "");
        hit_add_json(out, state->doc, &hit);
    }
    gp_text_add(out, "]}");
    return true;
}

bool answer_pick(session *state, const request *wanted, gp_text *out, glpick_error *error) {
    const glpick_engine engine =
        wanted->engine ? (glpick_engine)wanted->engine : state->default_engine;
    if (wanted->subpixel && engine != GLPICK_ENGINE_RAY)
        return FAIL_ARGUMENT(error, "subpixel needs the ray engine");
    glpick_picker *picker = session_picker(state, engine, error);
    if (!picker)
        return false;
    const glpick_query query = request_query(wanted, engine);
    if (wanted->all)
        return add_all_hits(state, picker, &query, out, error);
    glpick_hit hit = {GLPICK_SIZED(glpick_hit)};
    if (!picker_succeeded(picker, glpick_pick(picker, session_view(state), &query, &hit), error))
        return false;
    hit_add_json(out, state->doc, &hit);
    return true;
}

bool answer_visible(session *state, const request *wanted, gp_text *out, glpick_error *error) {
    glpick_picker *picker = session_picker(state, GLPICK_ENGINE_RAY, error);
    if (!picker)
        return false;
    const size_t count = wanted->positions.count / 3;
    bool *visible = gp_allocate(&wanted->allocator, count, sizeof *visible);
    if (!visible)
        return FAIL_MEMORY(error);
    const glpick_query query = request_query(wanted, GLPICK_ENGINE_RAY);
    if (!picker_succeeded(picker,
                          glpick_are_visible(picker, session_view(state), &query,
                                             wanted->positions.numbers, count, visible),
                          error))
        return false;
    gp_text_add(out, "{\"visible\":[");
    for (size_t i = 0; i < count; i++)
        gp_text_printf(out, "%s%s", i ? "," : "", visible[i] ? "true" : "false");
    gp_text_add(out, "]}");
    return true;
}
