/* The public picks: of the scene alone, with a list of host draws, and with a recording. */
#include "host/list.h"
#include "pick/request.h"

/* A caller's query, with what host draws have added to it. */
typedef struct asked {
    gp_search search;
    gp_engine engine;
    gp_host_pass *host_pass;
} asked;

static glpick_status ask(glpick_picker *picker, const glpick_view *view, const glpick_query *query,
                         asked *pick) {
    pick->host_pass = NULL;
    return picker ? gp_read_query(picker, view, query, &pick->search, &pick->engine)
                  : GLPICK_ERROR_ARGUMENT;
}

glpick_status glpick_pick(glpick_picker *picker, const glpick_view *view, const glpick_query *query,
                          glpick_hit *hit) {
    asked pick;
    GP_TRY(gp_clear_hit(picker, hit));
    GP_TRY(ask(picker, view, query, &pick));
    return gp_pick_now(picker, &pick.search, pick.engine, NULL, hit);
}

glpick_status glpick_pick_all(glpick_picker *picker, const glpick_view *view,
                              const glpick_query *query, size_t *count) {
    asked pick;
    GP_TRY(gp_clear_list(picker, count));
    GP_TRY(ask(picker, view, query, &pick));
    return gp_count_list(picker, gp_pick_now(picker, &pick.search, pick.engine, NULL, NULL), count);
}

glpick_status glpick_pick_request(glpick_picker *picker, const glpick_view *view,
                                  const glpick_query *query, uint64_t *ticket) {
    asked pick;
    GP_TRY(ask(picker, view, query, &pick));
    return gp_pick_later(picker, &pick.search, pick.engine, NULL, ticket);
}

static glpick_status replay_list(glpick_picker *picker, const gp_draw_descs *draws, asked *pick) {
    gp_host_plan plan;
    GP_TRY(gp_plan_host_pass(picker, &pick->search, pick->engine, draws->traits, &plan));
    if (!pick->search.primitives && pick->search.kinds & (GLPICK_PICK_POINT | GLPICK_PICK_LINE))
        GP_TRY(gp_list_check_narrowing(draws, &picker->host));
    GP_TRY(gp_host_pass_create(&picker->host, &picker->view, plan, &pick->host_pass));
    return gp_list_replay(draws, pick->host_pass);
}

static glpick_status ask_with_list(glpick_picker *picker, const glpick_view *view,
                                   const glpick_query *query, const glpick_host_draw *given,
                                   size_t count, asked *pick) {
    GP_TRY(gp_picker_check_list(picker));
    GP_TRY(ask(picker, view, query, pick));
    gp_draw_descs draws = {0};
    glpick_status status = gp_list_read(&draws, &picker->host, &picker->ctx, given, count);
    if (status == GLPICK_OK)
        status = replay_list(picker, &draws, pick);
    gp_list_free(&draws, &picker->host);
    if (status < 0)
        gp_host_pass_destroy(pick->host_pass, true);
    return status;
}

glpick_status glpick_host_pick(glpick_picker *picker, const glpick_view *view,
                               const glpick_query *query, const glpick_host_draw *draws,
                               size_t draw_count, glpick_hit *hit) {
    asked pick;
    GP_TRY(gp_clear_hit(picker, hit));
    GP_TRY(ask_with_list(picker, view, query, draws, draw_count, &pick));
    return gp_pick_now(picker, &pick.search, pick.engine, pick.host_pass, hit);
}

glpick_status glpick_host_pick_request(glpick_picker *picker, const glpick_view *view,
                                       const glpick_query *query, const glpick_host_draw *draws,
                                       size_t draw_count, uint64_t *ticket) {
    asked pick;
    GP_TRY(ask_with_list(picker, view, query, draws, draw_count, &pick));
    return gp_pick_later(picker, &pick.search, pick.engine, pick.host_pass, ticket);
}

static glpick_status plan_recording(glpick_picker *picker, const glpick_view *view,
                                    const glpick_query *query, asked *pick) {
    gp_host_plan plan;
    GP_TRY(ask(picker, view, query, pick));
    GP_TRY(gp_picker_check_host(picker));
    GP_TRY(GP_STRUCT_READ(glpick_query, &picker->recorded.query, query, &picker->error));
    /* Wider points and lines are drawn at their width, so they reach into the area by themselves.
     */
    const gp_scene_traits any = {
        .dimensions = GP_ALL_DIMENSIONS, .point_size_px = 1, .line_width_px = 1};
    GP_TRY(gp_plan_host_pass(picker, &pick->search, pick->engine, any, &plan));
    return gp_host_pass_create(&picker->host, &picker->view, plan, &pick->host_pass);
}

glpick_status glpick_record_begin(glpick_picker *picker, const glpick_view *view,
                                  const glpick_query *query) {
    if (!picker)
        return GLPICK_ERROR_ARGUMENT;
    asked pick;
    gp_recorder_begin(&picker->recorder, &picker->host);
    picker->recorded.is_region = false;
    const glpick_status status = plan_recording(picker, view, query, &pick);
    return gp_recorder_start(&picker->recorder, pick.host_pass, status);
}

/* The query is read again, since the draws have settled the view and the scene may have changed.
 * `checked` is the status of checking the caller's other arguments. */
static glpick_status ask_with_recording(glpick_picker *picker, glpick_status checked, asked *pick) {
    gp_host_pass *pass;
    GP_TRY(gp_end_recording(picker, false, checked, &pass));
    const glpick_status status = ask(picker, &pass->view, &picker->recorded.query, pick);
    if (status < 0)
        gp_host_pass_destroy(pass, true);
    else
        pick->host_pass = pass;
    return status;
}

glpick_status glpick_record_end(glpick_picker *picker, glpick_hit *hit) {
    asked pick;
    GP_TRY(ask_with_recording(picker, gp_clear_hit(picker, hit), &pick));
    return gp_pick_now(picker, &pick.search, pick.engine, pick.host_pass, hit);
}

glpick_status glpick_record_end_request(glpick_picker *picker, uint64_t *ticket) {
    asked pick;
    GP_TRY(ask_with_recording(picker, GLPICK_OK, &pick));
    return gp_pick_later(picker, &pick.search, pick.engine, pick.host_pass, ticket);
}

glpick_status glpick_record_end_latest(glpick_picker *picker, glpick_hit *hit) {
    asked pick;
    GP_TRY(ask_with_recording(picker, gp_clear_hit(picker, hit), &pick));
    return gp_pick_latest(picker, &pick.search, pick.host_pass, hit);
}
