/* The public picks. Each is the same two steps: submit draws the passes and starts reading them
 * back, and resolve runs the searchers on what has arrived. A request puts a fence between the two,
 * and a blocking pick does not. */
#include "host/pass.h"
#include "pick/picker.h"

#include <stdlib.h>

typedef struct draw_list {
    const glpick_host_draw *items;
    size_t count;
} draw_list;

typedef struct gp_request {
    uint64_t revision;
    gp_engine engine;
    gp_query_context ctx;
    gp_search search;
    gp_id_window window; /* of the scene */
    gp_host_pass host_pass;
    GLsync fence; /* NULL if nothing was drawn */
} gp_request;

/* The pixels that a search from pixels alone may read. */
static gp_rectangle search_area(const gp_search *search) {
    double reach_px = search->face_radius_px;
    for (unsigned i = 0; i < GLPICK_DIMENSION_FACE; i++)
        if (gp_search_dimensions(search, (glpick_dimension)i))
            reach_px =
                gp_max(reach_px, gp_search_reach(search, (glpick_dimension)i) + GP_PIXEL_MARGIN_PX);
    return gp_rectangle_round(&search->ctx->camera, search->x, search->y, (int32_t)ceil(reach_px));
}

static glpick_status submit_host_draws(glpick_picker *picker, gp_request *request,
                                       const draw_list *draws) {
    const gp_search *search = &request->search;
    gp_host_pass *pass = &request->host_pass;
    if (request->engine == GP_RAY_ENGINE)
        return GP_FAIL(&picker->error, GLPICK_ERROR_UNSUPPORTED,
                       "host draws are for the colour engine only");
    GP_TRY(gp_host_pass_begin(pass, &picker->host, &request->ctx, &picker->view, draws->items,
                              draws->count));
    if (!search->primitives && search->kinds & (GLPICK_PICK_POINT | GLPICK_PICK_LINE))
        GP_TRY(gp_draws_check_narrowing(&pass->draws, &picker->host));
    if (!search->in_viewport)
        return GLPICK_OK;
    gp_traits_join(&request->ctx.traits, pass->draws.traits);
    return gp_host_pass_draw(pass, search_area(search),
                             GP_FACES | gp_search_dimensions(search, GLPICK_DIMENSION_POINT) |
                                 gp_search_dimensions(search, GLPICK_DIMENSION_LINE));
}

/* Everything that can answer or hide within the search's area. */
static glpick_status draw_for_pixels(glpick_picker *picker, gp_request *request) {
    const gp_scene_traits *traits = &picker->scene->traits;
    const gp_rectangle area = search_area(&request->search);
    const unsigned content = gp_wireframe_content(&request->search) |
                             (traits->occluding_point_size_px > 0 ? GP_FACES | GP_POINTS : 0u);
    if (content & (GP_VERTEX_DOTS | (traits->dimensions & (GP_POINTS | GP_LINES))))
        GP_TRY(gp_window_draw(&request->window, picker->pass, &picker->ctx, area, content,
                              &picker->error));
    return gp_window_draw(&request->window, picker->pass, &picker->ctx, area, GP_FACES,
                          &picker->error);
}

/* What a blocking pick would ask the cache for. */
static glpick_status draw_for_exact_search(glpick_picker *picker, gp_request *request) {
    const gp_search *search = &request->search;
    const unsigned content = gp_wireframe_content(search);
    gp_id_pass *pass = picker->pass;
    if (content) {
        GP_TRY(gp_gather_once(&pass->batch, &picker->ctx, content, search->x, search->y,
                              &picker->error));
        request->window.layers[gp_layer_of(content)].area = pass->batch.area;
        GP_TRY(gp_window_draw_batch(&request->window, pass, gp_layer_of(content), &picker->error));
    }
    if (!(gp_search_dimensions(search, GLPICK_DIMENSION_FACE) & picker->scene->traits.dimensions))
        return GLPICK_OK;
    const gp_rectangle area = gp_rectangle_round(&picker->ctx.camera, search->x, search->y,
                                                 (int32_t)search->face_radius_px);
    return gp_window_draw(&request->window, pass, &picker->ctx, area, GP_FACES, &picker->error);
}

/* Fills a request, which needs releasing even if this fails. `draws` may be NULL. A search that has
 * the cache draws the scene as it goes. */
static glpick_status submit(glpick_picker *picker, const gp_search *search, gp_engine engine,
                            const draw_list *draws, gp_request *request) {
    *request = (gp_request){.revision = picker->scene->revision,
                            .engine = engine,
                            .ctx = picker->ctx,
                            .search = *search};
    request->search.ctx = &request->ctx;
    if (draws)
        GP_TRY(submit_host_draws(picker, request, draws));
    if (engine == GP_RAY_ENGINE || !search->in_viewport || search->cache)
        return GLPICK_OK;
    request->search.window = &request->window;
    GP_TRY(gp_id_pass_begin(picker->pass, &picker->error));
    const glpick_status status =
        (engine == GP_PIXEL_ENGINE ? draw_for_pixels : draw_for_exact_search)(picker, request);
    gp_id_pass_end(picker->pass);
    return status;
}

/* Writes the caller's hit, which has been checked. With NULL, it makes the picker's list. */
static glpick_status answer(glpick_picker *picker, const gp_search *search, glpick_hit *hit) {
    if (!hit)
        return gp_list_search(&picker->list, search);
    gp_element best;
    GP_TRY(gp_search_best(search, &best));
    glpick_hit ours = {0};
    if (best.object)
        gp_element_hit(search->ctx, &best, &ours);
    gp_struct_write(hit, &ours, sizeof ours);
    return GLPICK_OK;
}

static glpick_status resolve(glpick_picker *picker, gp_request *request, glpick_hit *hit) {
    gp_source *sources = request->ctx.sources;
    GP_TRY(gp_window_collect(&request->window, picker->pass, gp_copy_scene_ids, picker->scene,
                             &picker->error));
    if (request->engine == GP_PIXEL_ENGINE) {
        sources[GP_SCENE_SOURCE].ids = &request->window;
        sources[GP_SCENE_SOURCE].pixels_only = true;
    }
    if (request->host_pass.window.readbacks.count) {
        GP_TRY(gp_host_pass_add_source(&request->host_pass, &request->ctx));
        sources[GP_HOST_SOURCE].pixels_only = true;
    }
    return answer(picker, &request->search, hit);
}

static void release(glpick_picker *picker, gp_request *request, bool has_context) {
    if (request->engine == GP_RAY_ENGINE)
        return;
    gp_window_free(&request->window, picker->pass, has_context);
    gp_host_pass_free(&request->host_pass, has_context);
    if (request->fence && has_context)
        picker->pass->gl.call.DeleteSync(request->fence);
}

static glpick_status pick_now(glpick_picker *picker, const glpick_view *view,
                              const glpick_query *query, const draw_list *draws, glpick_hit *hit) {
    gp_search search;
    gp_engine engine;
    GP_TRY(gp_read_query(picker, view, query, &search, &engine));
    if (engine == GP_EXACT_ENGINE) {
        search.cache = &picker->cache;
        search.pass = picker->pass;
    }
    /* Here there is nothing to submit, and a hover over cached tiles should not pay for a request.
     */
    if (!draws && engine != GP_PIXEL_ENGINE) {
        const uint64_t passes = search.cache ? picker->pass->passes : 0;
        GP_TRY(answer(picker, &search, hit));
        picker->cache_hits += search.cache && picker->pass->passes == passes;
        return GLPICK_OK;
    }
    gp_request request;
    glpick_status status = submit(picker, &search, engine, draws, &request);
    if (status == GLPICK_OK)
        status = resolve(picker, &request, hit);
    release(picker, &request, true);
    return status;
}

glpick_status glpick_pick(glpick_picker *picker, const glpick_view *view, const glpick_query *query,
                          glpick_hit *hit) {
    GP_TRY(gp_clear_hit(picker, hit));
    return pick_now(picker, view, query, NULL, hit);
}

glpick_status glpick_host_pick(glpick_picker *picker, const glpick_view *view,
                               const glpick_query *query, const glpick_host_draw *draws,
                               size_t draw_count, glpick_hit *hit) {
    GP_TRY(gp_clear_hit(picker, hit));
    GP_TRY(gp_picker_check_host(picker));
    return pick_now(picker, view, query, &(draw_list){draws, draw_count}, hit);
}

glpick_status glpick_pick_all(glpick_picker *picker, const glpick_view *view,
                              const glpick_query *query, size_t *count) {
    GP_TRY(gp_clear_list(picker, count));
    return gp_count_list(picker, pick_now(picker, view, query, NULL, NULL), count);
}

static void free_request(glpick_picker *picker, gp_request *request, bool has_context) {
    if (request)
        release(picker, request, has_context);
    gp_free(picker->allocator, request);
}

/* Ended tickets are dropped once they are half of the list. */
static void end_ticket(glpick_picker *picker, gp_ticket *ended) {
    free_request(picker, ended->request, true);
    ended->request = NULL;
    if (2 * ++picker->ended_tickets < picker->tickets.count)
        return;
    size_t kept = 0;
    for (size_t i = 0; i < picker->tickets.count; i++)
        if (picker->tickets.items[i].request)
            picker->tickets.items[kept++] = picker->tickets.items[i];
    picker->tickets.count = kept;
    picker->ended_tickets = 0;
}

void gp_requests_free(glpick_picker *picker, bool has_context) {
    for (size_t i = 0; i < picker->tickets.count; i++)
        free_request(picker, picker->tickets.items[i].request, has_context);
    GP_RELEASE(picker->allocator, picker->tickets);
    picker->ended_tickets = 0;
}

static glpick_status set_fence(glpick_picker *picker, gp_request *request) {
    request->fence = picker->pass->gl.call.FenceSync(GL_SYNC_GPU_COMMANDS_COMPLETE, 0);
    picker->pass->gl.call.Flush();
    return request->fence ? GLPICK_OK
                          : GP_FAIL(&picker->error, GLPICK_ERROR_GL,
                                    "the driver made no fence: the context may be lost");
}

static glpick_status pick_later(glpick_picker *picker, const glpick_view *view,
                                const glpick_query *query, const draw_list *draws,
                                uint64_t *ticket) {
    if (!ticket)
        return GP_FAIL_ARGUMENT(&picker->error, "the place for the ticket is NULL");
    gp_search search;
    gp_engine engine;
    GP_TRY(gp_read_query(picker, view, query, &search, &engine));
    if (!GP_RESERVE(picker->allocator, picker->tickets, picker->tickets.count + 1))
        return GP_FAIL_MEMORY(&picker->error);
    gp_request *request = gp_allocate(picker->allocator, 1, sizeof *request);
    if (!request)
        return GP_FAIL_MEMORY(&picker->error);
    glpick_status status = submit(picker, &search, engine, draws, request);
    if (status == GLPICK_OK && request->search.window)
        status = set_fence(picker, request);
    if (status < 0) {
        free_request(picker, request, true);
        return status;
    }
    *ticket = ++picker->last_ticket;
    picker->tickets.items[picker->tickets.count++] = (gp_ticket){*ticket, request};
    return status;
}

glpick_status glpick_pick_request(glpick_picker *picker, const glpick_view *view,
                                  const glpick_query *query, uint64_t *ticket) {
    return picker ? pick_later(picker, view, query, NULL, ticket) : GLPICK_ERROR_ARGUMENT;
}

glpick_status glpick_host_pick_request(glpick_picker *picker, const glpick_view *view,
                                       const glpick_query *query, const glpick_host_draw *draws,
                                       size_t draw_count, uint64_t *ticket) {
    GP_TRY(gp_picker_check_host(picker));
    return pick_later(picker, view, query, &(draw_list){draws, draw_count}, ticket);
}

static glpick_status poll_request(glpick_picker *picker, gp_request *request, glpick_hit *hit) {
    GP_TRY(gp_clear_hit(picker, hit));
    if (request->revision != picker->scene->revision)
        return GP_FAIL(&picker->error, GLPICK_ERROR_STALE,
                       "the scene has changed since the request");
    GLint state = request->fence ? 0 : GL_SIGNALED;
    if (request->fence)
        picker->pass->gl.call.GetSynciv(request->fence, GL_SYNC_STATUS, 1, NULL, &state);
    if (state == GL_UNSIGNALED)
        return GLPICK_PENDING;
    if (state != GL_SIGNALED)
        return GP_FAIL(&picker->error, GLPICK_ERROR_GL,
                       "the picker's GL context is not current, or is lost");
    return resolve(picker, request, hit);
}

static int compare_ticket(const void *number, const void *ticket) {
    return GP_COMPARE(*(const uint64_t *)number, ((const gp_ticket *)ticket)->number);
}

static glpick_status find_ticket(glpick_picker *picker, uint64_t number, gp_ticket **found) {
    if (!picker)
        return GLPICK_ERROR_ARGUMENT;
    *found = picker->tickets.count ? bsearch(&number, picker->tickets.items, picker->tickets.count,
                                             sizeof(gp_ticket), compare_ticket)
                                   : NULL;
    if (*found && (*found)->request)
        return GLPICK_OK;
    return GP_FAIL_ARGUMENT(&picker->error, "ticket %llu was never given, or has ended",
                            (unsigned long long)number);
}

glpick_status glpick_pick_poll(glpick_picker *picker, uint64_t ticket, glpick_hit *hit) {
    gp_ticket *found;
    GP_TRY(find_ticket(picker, ticket, &found));
    const glpick_status status = poll_request(picker, found->request, hit);
    if (status != GLPICK_PENDING)
        end_ticket(picker, found);
    return status;
}

glpick_status glpick_pick_cancel(glpick_picker *picker, uint64_t ticket) {
    gp_ticket *found;
    GP_TRY(find_ticket(picker, ticket, &found));
    end_ticket(picker, found);
    return GLPICK_OK;
}
