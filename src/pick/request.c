#include "pick/request.h"

#include <stdlib.h>

/* The pixels that a search from pixels alone may read. */
static gp_rectangle search_area(const gp_search *search) {
    double reach_px = search->face_radius_px;
    for (unsigned i = 0; i < GLPICK_DIMENSION_FACE; i++)
        if (gp_search_dimensions(search, (glpick_dimension)i))
            reach_px =
                gp_max(reach_px, gp_search_reach(search, (glpick_dimension)i) + GP_PIXEL_MARGIN_PX);
    return gp_rectangle_round(&search->ctx->camera, search->x, search->y, (int32_t)ceil(reach_px));
}

glpick_status gp_plan_host_pass(glpick_picker *picker, const gp_search *given, gp_engine engine,
                                gp_scene_traits traits, gp_host_plan *plan) {
    gp_query_context ctx = *given->ctx;
    gp_search widened = *given, *search = &widened;
    gp_traits_join(&ctx.traits, traits);
    widened.ctx = &ctx;
    if (engine == GP_RAY_ENGINE)
        return GP_FAIL(&picker->error, GLPICK_ERROR_UNSUPPORTED,
                       "host draws are for the colour engine only");
    *plan = (gp_host_plan){.dimensions = gp_search_dimensions(search, GLPICK_DIMENSION_POINT) |
                                         gp_search_dimensions(search, GLPICK_DIMENSION_LINE),
                           .needs_numbers = !(search->kinds & GLPICK_PICK_FACE),
                           .pass_blended = ctx.pass_blended,
                           .traits = traits};
    if (search->in_viewport)
        plan->area = search_area(search);
    return GLPICK_OK;
}

/* Everything that can answer or hide within the search's area. */
static glpick_status draw_for_pixels(glpick_picker *picker, gp_request *request) {
    const gp_scene_traits *traits = &picker->scene->traits;
    const gp_rectangle area = search_area(&request->search);
    const unsigned content = gp_wireframe_content(&request->search) |
                             (traits->flags & GLPICK_POINTS_OCCLUDE ? GP_FACES | GP_POINTS : 0u);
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

/* Fills a request, which needs releasing even if this fails. A search that has the cache draws the
 * scene as it goes. */
static glpick_status submit(glpick_picker *picker, const gp_search *search, gp_engine engine,
                            gp_host_pass *host_pass, gp_request *request) {
    *request = (gp_request){.revision = picker->scene->revision,
                            .engine = engine,
                            .ctx = picker->ctx,
                            .search = *search,
                            .host_pass = host_pass};
    request->search.ctx = &request->ctx;
    if (host_pass)
        gp_traits_join(&request->ctx.traits, host_pass->plan.traits);
    if (engine == GP_RAY_ENGINE || !search->in_viewport || search->cache)
        return GLPICK_OK;
    request->search.window = &request->window;
    GP_TRY(gp_id_pass_begin(picker->pass, &picker->error));
    const glpick_status status =
        (engine == GP_PIXEL_ENGINE ? draw_for_pixels : draw_for_exact_search)(picker, request);
    gp_id_pass_end(picker->pass);
    return status;
}

glpick_status gp_answer(glpick_picker *picker, const gp_search *search, glpick_hit *hit) {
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

static bool has_host_pixels(const gp_request *request) {
    return request->host_pass && request->host_pass->window.readbacks.count;
}

static glpick_status resolve(glpick_picker *picker, gp_request *request, glpick_hit *hit) {
    gp_source *sources = request->ctx.sources;
    GP_TRY(gp_window_collect(&request->window, picker->pass, gp_copy_scene_ids, picker->scene,
                             &picker->error));
    if (request->engine == GP_PIXEL_ENGINE) {
        sources[GP_SCENE_SOURCE].ids = &request->window;
        sources[GP_SCENE_SOURCE].pixels_only = true;
    }
    if (has_host_pixels(request)) {
        GP_TRY(gp_host_pass_add_source(request->host_pass, &request->ctx));
        sources[GP_HOST_SOURCE].pixels_only = true;
    }
    if (!has_host_pixels(request) || !hit)
        return gp_answer(picker, &request->search, hit);
    glpick_hit ours = {GLPICK_SIZED(glpick_hit)};
    GP_TRY(gp_answer(picker, &request->search, &ours));
    gp_host_pass_correct_hit(request->host_pass, &ours);
    gp_struct_write(hit, &ours, sizeof ours);
    return GLPICK_OK;
}

static void release(glpick_picker *picker, gp_request *request, bool has_context) {
    if (request->engine != GP_RAY_ENGINE)
        gp_window_free(&request->window, picker->pass, has_context);
    gp_host_pass_destroy(request->host_pass, has_context);
    if (request->fence && has_context)
        picker->pass->gl.call.DeleteSync(request->fence);
}

glpick_status gp_pick_now(glpick_picker *picker, gp_search *search, gp_engine engine,
                          gp_host_pass *host_pass, glpick_hit *hit) {
    if (engine == GP_EXACT_ENGINE) {
        search->cache = &picker->cache;
        search->pass = picker->pass;
    }
    /* Here there is nothing to submit, and a hover over cached tiles should not pay for a request.
     */
    if (!host_pass && engine != GP_PIXEL_ENGINE) {
        const uint64_t passes = search->cache ? picker->pass->passes : 0;
        GP_TRY(gp_answer(picker, search, hit));
        picker->cache_hits += search->cache && picker->pass->passes == passes;
        return GLPICK_OK;
    }
    gp_request request;
    glpick_status status = submit(picker, search, engine, host_pass, &request);
    if (status == GLPICK_OK)
        status = resolve(picker, &request, hit);
    release(picker, &request, true);
    return status;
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

/* Frees the oldest requests of the hover. */
static void drop_hovers(glpick_picker *picker, size_t count, bool has_context) {
    gp_hover *hover = &picker->hover;
    for (size_t i = 0; i < count; i++)
        free_request(picker, hover->requests[i], has_context);
    hover->count -= count;
    for (size_t i = 0; i < hover->count; i++)
        hover->requests[i] = hover->requests[count + i];
}

void gp_requests_free(glpick_picker *picker, bool has_context) {
    for (size_t i = 0; i < picker->tickets.count; i++)
        free_request(picker, picker->tickets.items[i].request, has_context);
    GP_RELEASE(picker->allocator, picker->tickets);
    picker->ended_tickets = 0;
    drop_hovers(picker, picker->hover.count, has_context);
}

static glpick_status set_fence(glpick_picker *picker, gp_request *request) {
    request->fence = picker->pass->gl.call.FenceSync(GL_SYNC_GPU_COMMANDS_COMPLETE, 0);
    picker->pass->gl.call.Flush();
    return request->fence ? GLPICK_OK
                          : GP_FAIL(&picker->error, GLPICK_ERROR_GL,
                                    "the driver made no fence: the context may be lost");
}

static glpick_status make_request(glpick_picker *picker, const gp_search *search, gp_engine engine,
                                  gp_host_pass *host_pass, gp_request **made) {
    gp_request *request = gp_allocate(picker->allocator, 1, sizeof *request);
    if (!request) {
        gp_host_pass_destroy(host_pass, true);
        return GP_FAIL_MEMORY(&picker->error);
    }
    glpick_status status = submit(picker, search, engine, host_pass, request);
    if (status == GLPICK_OK && (request->search.window || has_host_pixels(request)))
        status = set_fence(picker, request);
    if (status < 0)
        free_request(picker, request, true);
    else
        *made = request;
    return status;
}

glpick_status gp_pick_later(glpick_picker *picker, const gp_search *search, gp_engine engine,
                            gp_host_pass *host_pass, uint64_t *ticket) {
    if (!ticket) {
        gp_host_pass_destroy(host_pass, true);
        return GP_FAIL_ARGUMENT(&picker->error, "the place for the ticket is NULL");
    }
    gp_request *request;
    GP_TRY(make_request(picker, search, engine, host_pass, &request));
    if (!GP_PUSH(picker->allocator, picker->tickets,
                 (gp_ticket){picker->last_ticket + 1, request})) {
        free_request(picker, request, true);
        return GP_FAIL_MEMORY(&picker->error);
    }
    *ticket = ++picker->last_ticket;
    return GLPICK_OK;
}

/* GLPICK_PENDING while the GPU is still at work on it. */
static glpick_status check_fence(glpick_picker *picker, const gp_request *request) {
    GLint state = request->fence ? 0 : GL_SIGNALED;
    if (request->fence)
        picker->pass->gl.call.GetSynciv(request->fence, GL_SYNC_STATUS, 1, NULL, &state);
    if (state == GL_UNSIGNALED)
        return GLPICK_PENDING;
    if (state != GL_SIGNALED)
        return GP_FAIL(&picker->error, GLPICK_ERROR_GL,
                       "the picker's GL context is not current, or is lost");
    return GLPICK_OK;
}

/* A hover's request holds nothing of the scene, so edits cannot make it stale: the ray engine looks
 * at the scene, through the request's camera, when the draws' pixels have arrived. */
static glpick_status resolve_hover(glpick_picker *picker, gp_request *request) {
    gp_query_context *ctx = &request->ctx;
    GP_TRY(gp_scene_update(picker->scene, &picker->error));
    gp_query_context_begin(ctx, picker->scene, ctx->layers,
                           ctx->pass_blended ? GLPICK_PASS_BLENDED : 0);
    picker->hover.hit.struct_size = sizeof picker->hover.hit;
    return resolve(picker, request, &picker->hover.hit);
}

glpick_status gp_pick_latest(glpick_picker *picker, const gp_search *search,
                             gp_host_pass *host_pass, glpick_hit *hit) {
    gp_hover *hover = &picker->hover;
    /* Past the limit the newest gives way, so that the older ones still get to finish. */
    if (hover->count == GP_MOST_HOVERS)
        free_request(picker, hover->requests[--hover->count], true);
    GP_TRY(make_request(picker, search, GP_RAY_ENGINE, host_pass, &hover->requests[hover->count]));
    glpick_status status = GLPICK_PENDING;
    size_t ended = ++hover->count;
    while (ended && (status = check_fence(picker, hover->requests[ended - 1])) == GLPICK_PENDING)
        ended--;
    if (status == GLPICK_OK)
        status = resolve_hover(picker, hover->requests[ended - 1]);
    drop_hovers(picker, ended, true);
    hover->answered = status == GLPICK_OK || (hover->answered && status == GLPICK_PENDING);
    if (!hover->answered)
        return status;
    gp_struct_write(hit, &hover->hit, sizeof hover->hit);
    return GLPICK_OK;
}

static glpick_status poll_request(glpick_picker *picker, gp_request *request, glpick_hit *hit) {
    GP_TRY(gp_clear_hit(picker, hit));
    if (request->revision != picker->scene->revision)
        return GP_FAIL(&picker->error, GLPICK_ERROR_STALE,
                       "the scene has changed since the request");
    const glpick_status status = check_fence(picker, request);
    return status == GLPICK_OK ? resolve(picker, request, hit) : status;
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
