/* Asynchronous picks: the passes of a blocking pick, read into buffers behind a fence. The same
 * searchers then run on what arrives. */
#include "pick/id_cache.h"

typedef struct readback {
    bool wireframe;
    uint32_t stamp;
    GLuint buffer;
    gp_id_buffer ids;
} readback;

struct gp_request {
    gp_request *next;
    uint64_t ticket, revision;
    gp_query_context ctx;
    gp_search search;
    GP_ARRAY(readback) readbacks;
    gp_addition addition;
    GLsync fence; /* NULL if nothing was drawn */
};

static void free_request(glpick_picker *picker, gp_request *request, bool has_context) {
    for (size_t i = 0; i < request->readbacks.count; i++) {
        if (has_context)
            picker->pass->gl.call.DeleteBuffers(1, &request->readbacks.items[i].buffer);
        gp_free(picker->allocator, request->readbacks.items[i].ids.pixels);
    }
    if (request->addition.release)
        request->addition.release(request->addition.data, has_context);
    if (request->fence && has_context)
        picker->pass->gl.call.DeleteSync(request->fence);
    GP_RELEASE(picker->allocator, request->readbacks);
    gp_free(picker->allocator, request);
}

static void end_request(glpick_picker *picker, gp_request **link, bool has_context) {
    gp_request *request = *link;
    *link = request->next;
    free_request(picker, request, has_context);
}

void gp_requests_free(glpick_picker *picker, bool has_context) {
    while (picker->requests)
        end_request(picker, &picker->requests, has_context);
}

/* Draws the batch that was gathered. */
static glpick_status add_readback(glpick_picker *picker, gp_request *request, bool wireframe) {
    gp_id_pass *pass = picker->pass;
    if (!GP_RESERVE(picker->allocator, request->readbacks, request->readbacks.count + 1))
        return GP_FAIL_MEMORY(&picker->error);
    GP_TRY(gp_id_pass_draw(pass, &pass->batch, &picker->error));
    request->readbacks.items[request->readbacks.count++] =
        (readback){wireframe, pass->stamp, gp_id_pass_read_later(pass), {pass->batch.area, NULL}};
    return GLPICK_OK;
}

static glpick_status add_readbacks(glpick_picker *picker, gp_request *request) {
    const gp_search *search = &request->search;
    const gp_camera *camera = &request->ctx.camera;
    gp_batch *batch = &picker->pass->batch;
    if (search->kinds & (GLPICK_PICK_POINT | GLPICK_PICK_LINE)) {
        GP_TRY(gp_gather_wireframe(batch, search));
        GP_TRY(add_readback(picker, request, true));
    }
    if (!(search->kinds & GLPICK_PICK_FACE))
        return GLPICK_OK;
    const gp_rectangle area =
        gp_rectangle_round(camera, search->x, search->y, (int32_t)search->face_radius_px);
    for (int32_t y = area.y - area.y % GP_PAGE; y < area.y + area.height; y += GP_PAGE)
        for (int32_t x = area.x - area.x % GP_PAGE; x < area.x + area.width; x += GP_PAGE) {
            bool complete;
            GP_TRY(gp_batch_gather(batch, &request->ctx,
                                   gp_rectangle_within(area, gp_page_at(camera, x, y)), GP_FACES,
                                   SIZE_MAX, &complete, &picker->error));
            GP_TRY(add_readback(picker, request, false));
        }
    return GLPICK_OK;
}

static glpick_status submit(glpick_picker *picker, gp_request *request) {
    gp_id_pass *pass = picker->pass;
    GP_TRY(gp_id_pass_begin(pass, &picker->error));
    const glpick_status status = add_readbacks(picker, request);
    gp_id_pass_end(pass);
    request->fence = pass->gl.call.FenceSync(GL_SYNC_GPU_COMMANDS_COMPLETE, 0);
    pass->gl.call.Flush();
    if (status == GLPICK_OK && !request->fence)
        return GP_FAIL(&picker->error, GLPICK_ERROR_GL,
                       "the driver made no fence: the context may be lost");
    return status;
}

glpick_status gp_request_start(glpick_picker *picker, const gp_search *search, bool by_color,
                               gp_addition addition, uint64_t *ticket) {
    gp_request *request = gp_allocate(picker->allocator, 1, sizeof *request);
    if (!request) {
        if (addition.release)
            addition.release(addition.data, true);
        return GP_FAIL_MEMORY(&picker->error);
    }
    *request = (gp_request){.next = picker->requests,
                            .revision = picker->scene->revision,
                            .ctx = *search->ctx,
                            .search = *search,
                            .addition = addition};
    request->search.ctx = &request->ctx;
    const glpick_status status =
        by_color && search->in_viewport ? submit(picker, request) : GLPICK_OK;
    if (status < 0) {
        free_request(picker, request, true);
        return status;
    }
    *ticket = request->ticket = ++picker->last_ticket;
    picker->requests = request;
    return GLPICK_OK;
}

glpick_status glpick_pick_request(glpick_picker *picker, const glpick_view *view,
                                  const glpick_query *query, uint64_t *ticket) {
    if (!picker)
        return GLPICK_ERROR_ARGUMENT;
    if (!ticket)
        return GP_FAIL_ARGUMENT(&picker->error, "the place for the ticket is NULL");
    gp_search search;
    bool by_color;
    GP_TRY(gp_picker_search(picker, view, query, &search, &by_color));
    return gp_request_start(picker, &search, by_color, (gp_addition){0}, ticket);
}

static glpick_status readback_at(void *data, bool wireframe, int32_t x, int32_t y,
                                 const gp_id_buffer **buffer) {
    const gp_request *request = data;
    for (size_t i = 0; i < request->readbacks.count; i++) {
        *buffer = &request->readbacks.items[i].ids;
        if (request->readbacks.items[i].wireframe == wireframe &&
            gp_rectangle_has((*buffer)->area, x, y))
            return GLPICK_OK;
    }
    return GP_FAIL(request->search.error, GLPICK_ERROR_STATE,
                   "the request did not draw pixel %d, %d", x, y);
}

static glpick_status collect(glpick_picker *picker, gp_request *request, glpick_hit *hit) {
    if (request->revision != picker->scene->revision)
        return GP_FAIL(&picker->error, GLPICK_ERROR_STALE,
                       "the scene has changed since the request");
    if (!request->fence)
        return gp_picker_answer(&request->search, hit);
    GLint state = 0;
    picker->pass->gl.call.GetSynciv(request->fence, GL_SYNC_STATUS, 1, NULL, &state);
    if (state == GL_UNSIGNALED)
        return GLPICK_PENDING;
    if (state != GL_SIGNALED)
        return GP_FAIL(&picker->error, GLPICK_ERROR_GL,
                       "the picker's GL context is not current, or is lost");
    for (size_t i = 0; i < request->readbacks.count; i++) {
        readback *drawn = &request->readbacks.items[i];
        const size_t count = gp_area(drawn->ids.area);
        drawn->ids.pixels = gp_allocate(picker->allocator, count, sizeof(gp_id));
        if (!drawn->ids.pixels)
            return GP_FAIL_MEMORY(&picker->error);
        GP_TRY(gp_id_pass_collect(picker->pass, drawn->buffer, drawn->stamp, drawn->ids.pixels,
                                  count, &picker->error));
    }
    const gp_id_source ids = {readback_at, request};
    gp_search search = request->search;
    search.ids = &ids;
    if (request->addition.answer)
        return request->addition.answer(request->addition.data, &search, hit);
    return gp_picker_answer(&search, hit);
}

static glpick_status find_request(glpick_picker *picker, uint64_t ticket, gp_request ***link) {
    if (!picker)
        return GLPICK_ERROR_ARGUMENT;
    for (*link = &picker->requests; **link; *link = &(**link)->next)
        if ((**link)->ticket == ticket)
            return GLPICK_OK;
    return GP_FAIL_ARGUMENT(&picker->error, "ticket %llu was never given, or has ended",
                            (unsigned long long)ticket);
}

glpick_status glpick_pick_poll(glpick_picker *picker, uint64_t ticket, glpick_hit *hit) {
    gp_request **link;
    GP_TRY(find_request(picker, ticket, &link));
    glpick_status status = gp_struct_check(hit, "glpick_hit", &picker->error);
    if (status == GLPICK_OK) {
        hit->kind = GLPICK_MISS;
        status = collect(picker, *link, hit);
    }
    if (status != GLPICK_PENDING)
        end_request(picker, link, true);
    return status;
}

glpick_status glpick_pick_cancel(glpick_picker *picker, uint64_t ticket) {
    gp_request **link;
    GP_TRY(find_request(picker, ticket, &link));
    end_request(picker, link, true);
    return GLPICK_OK;
}
