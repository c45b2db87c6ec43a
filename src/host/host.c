/* The public calls that pick and select. */
#include "host/region.h"
#include "host/search.h"
#include "pick/id_cache.h"

uint32_t glpick_host_features(const glpick_picker *picker) {
    if (!picker || !picker->pass)
        return 0;
    const gp_gl *gl = &picker->pass->gl;
    const uint32_t of_desktop = GLPICK_HOST_CAN_NARROW | GLPICK_HOST_CAN_ADJACENCY |
                                GLPICK_HOST_CAN_BASE_VERTEX | GLPICK_HOST_CAN_RESTART_INDEX;
    return GLPICK_HOST_CAN_DRAW | (gp_gl_has(gl, GP_GL_DESKTOP) ? of_desktop : 0) |
           (gp_gl_has(gl, GP_GL_PATCHES) ? GLPICK_HOST_CAN_PATCHES : 0u) |
           (gp_gl_has(gl, GP_GL_BASE_INSTANCE) ? GLPICK_HOST_CAN_BASE_INSTANCE : 0u) |
           (gp_gl_has(gl, GP_GL_CLIP_DISTANCES) ? GLPICK_HOST_CAN_CLIP_DISTANCES : 0u);
}

static void release(void *context, bool has_context) {
    gp_host *host = context;
    const gp_allocator *allocator = host->picker->allocator;
    gp_requests_free(host->picker, has_context);
    while (host->programs)
        gp_program_free(host->programs, has_context);
    if (has_context) {
        gp_host_gl(host)->call.DeleteFramebuffers(1, &host->framebuffer);
        gp_host_gl(host)->call.DeleteRenderbuffers(GP_RECORD_WORDS + 1, host->renderbuffers);
    }
    GP_RELEASE(allocator, host->selected);
    gp_free(allocator, host);
}

glpick_status gp_host_of(glpick_picker *picker, gp_host **host) {
    if (!picker)
        return GLPICK_ERROR_ARGUMENT;
    if (!picker->pass)
        return GP_FAIL(&picker->error, GLPICK_ERROR_UNSUPPORTED,
                       "host draws need a picker with a GL context");
    if (!picker->addition.data) {
        gp_host *made = gp_allocate(picker->allocator, 1, sizeof *made);
        if (!made)
            return GP_FAIL_MEMORY(&picker->error);
        *made = (gp_host){.picker = picker};
        picker->addition = (gp_addition){.release = release, .data = made};
    }
    *host = picker->addition.data;
    return GLPICK_OK;
}

/* Reads the query, and has the GPU start on the picture. */
static glpick_status submit(glpick_picker *picker, const glpick_view *view,
                            const glpick_query *query, const glpick_host_draw *draws, size_t count,
                            gp_search *search, gp_picture **picture) {
    gp_host *host;
    bool by_color;
    GP_TRY(gp_host_of(picker, &host));
    GP_TRY(gp_picker_search(picker, view, query, search, &by_color));
    if (!by_color)
        return GP_FAIL(&picker->error, GLPICK_ERROR_UNSUPPORTED,
                       "host draws are for the colour engine only");
    GP_TRY(gp_picture_create(host, draws, count, picture));
    const glpick_status status = gp_host_search_submit(*picture, search);
    if (status < 0)
        gp_picture_free(*picture, true);
    return status;
}

glpick_status glpick_host_pick(glpick_picker *picker, const glpick_view *view,
                               const glpick_query *query, const glpick_host_draw *draws,
                               size_t draw_count, glpick_hit *hit) {
    if (!picker)
        return GLPICK_ERROR_ARGUMENT;
    GP_TRY(gp_struct_check(hit, "glpick_hit", &picker->error));
    hit->kind = GLPICK_MISS;
    gp_search search;
    gp_picture *picture;
    GP_TRY(submit(picker, view, query, draws, draw_count, &search, &picture));
    gp_cache_reader reader = {picker, &search};
    const gp_id_source ids = {gp_cached_buffer_at, &reader};
    search.ids = &ids;
    const glpick_status status = gp_host_search_answer(picture, &search, hit);
    gp_picture_free(picture, true);
    return status;
}

glpick_status glpick_host_pick_request(glpick_picker *picker, const glpick_view *view,
                                       const glpick_query *query, const glpick_host_draw *draws,
                                       size_t draw_count, uint64_t *ticket) {
    if (!picker)
        return GLPICK_ERROR_ARGUMENT;
    if (!ticket)
        return GP_FAIL_ARGUMENT(&picker->error, "the place for the ticket is NULL");
    gp_search search;
    gp_picture *picture;
    GP_TRY(submit(picker, view, query, draws, draw_count, &search, &picture));
    return gp_request_start(picker, &search, true,
                            (gp_addition){gp_picture_free, gp_host_search_answer, picture}, ticket);
}

static glpick_status select_both(gp_picture *picture, const glpick_view *view,
                                 const glpick_region *region, glpick_set_op op,
                                 glpick_selection *selection) {
    glpick_picker *picker = picture->host->picker;
    gp_region_shape shape;
    GP_TRY(gp_shape_create(&shape, picker->allocator, &picker->ctx.camera, region, &picker->error));
    const gp_region_query query = {
        .ctx = &picker->ctx,
        .shape = &shape,
        .kind = glpick_selection_kind(selection),
        .rule = region->rule,
        .through = region->flags & GLPICK_THROUGH,
        .conditions = {region->crease_degrees, region->filter, region->filter_context}};
    gp_joint_sight joint = {0};
    const glpick_status status =
        gp_host_region_select(picture, &query, &joint, &picture->host->selected);
    gp_shape_free(&shape, picker->allocator);
    GP_TRY(status);
    return gp_picker_select(picker, view, region, joint.scene.hider, op, selection);
}

glpick_status glpick_host_select(glpick_picker *picker, const glpick_view *view,
                                 const glpick_region *region, const glpick_host_draw *draws,
                                 size_t draw_count, glpick_set_op op, glpick_selection *selection,
                                 const glpick_element **elements, size_t *element_count) {
    gp_host *host;
    GP_TRY(gp_host_of(picker, &host));
    if (!selection || !elements || !element_count)
        return GP_FAIL_ARGUMENT(&picker->error,
                                "the selection, or the place for the elements, is NULL");
    *elements = NULL;
    *element_count = host->selected.count = 0;
    glpick_region read;
    gp_picture *picture;
    GP_TRY(GP_STRUCT_READ(glpick_region, &read, region, &picker->error));
    read.struct_size = sizeof read;
    GP_TRY(gp_picker_look(picker, view, read.layers, read.flags));
    GP_TRY(gp_picture_create(host, draws, draw_count, &picture));
    const glpick_status status = select_both(picture, view, &read, op, selection);
    gp_picture_free(picture, true);
    GP_TRY(status);
    *elements = host->selected.items;
    *element_count = host->selected.count;
    return GLPICK_OK;
}
