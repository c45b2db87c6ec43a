/* The commands pick and select. */
#include "cli/commands.h"
#include "common/answers.h"

static uint32_t query_flags(const request *wanted) {
    return (wanted->pass_blended ? GLPICK_PASS_BLENDED : 0u) |
           (wanted->subpixel ? GLPICK_SUBPIXEL : 0u) |
           (wanted->pixels_only ? GLPICK_PIXELS_ONLY : 0u) |
           (wanted->through ? GLPICK_THROUGH : 0u);
}

static bool add_all_hits(const session *state, glpick_picker *picker, const glpick_query *query,
                         gp_text *out, glpick_error *error) {
    size_t count = 0;
    if (!picker_succeeded(picker, glpick_pick_all(picker, &state->current.view, query, &count),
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
    const glpick_query query = {GLPICK_SIZED(glpick_query),
                                .mode = wanted->pick_mode,
                                .x = wanted->at[0],
                                .y = wanted->at[1],
                                .radius_px = wanted->radius_px,
                                .crease_degrees = wanted->crease_degrees,
                                .engine = engine,
                                .flags = query_flags(wanted)};
    if (wanted->all)
        return add_all_hits(state, picker, &query, out, error);
    glpick_hit hit = {GLPICK_SIZED(glpick_hit)};
    if (!picker_succeeded(picker, glpick_pick(picker, &state->current.view, &query, &hit), error))
        return false;
    hit_add_json(out, state->doc, &hit);
    return true;
}

bool answer_select(session *state, const request *wanted, gp_text *out, glpick_error *error) {
    glpick_picker *picker = session_picker(state, GLPICK_ENGINE_RAY, error);
    if (!picker)
        return false;
    glpick_selection *selection = glpick_selection_create(state->doc->scene, wanted->element_kind);
    if (!selection)
        return FAIL_MEMORY(error);
    const glpick_region region = {GLPICK_SIZED(glpick_region),
                                  .shape = wanted->shape,
                                  .coordinates = wanted->region.numbers,
                                  .coordinate_count = wanted->region.count,
                                  .rule = (glpick_rule)wanted->rule,
                                  .flags = query_flags(wanted),
                                  .crease_degrees = wanted->crease_degrees};
    const glpick_status status =
        glpick_select(picker, &state->current.view, &region, GLPICK_REPLACE, selection);
    if (status == GLPICK_OK) {
        gp_text_add(out, "{");
        selection_add_json_members(out, state->doc, selection);
        gp_text_add(out, "}");
    }
    glpick_selection_destroy(selection);
    return picker_succeeded(picker, status, error);
}
