/* The picker's state, for the files that make up its public calls. */
#ifndef GP_PICK_PICKER_H
#define GP_PICK_PICKER_H

#include "pick/hit_list.h"
#include "record/recorder.h"

typedef struct gp_ticket {
    uint64_t number;
    struct gp_request *request; /* NULL once it has ended */
} gp_ticket;

enum { GP_MOST_HOVERS = 8 };

/* The requests of glpick_record_end_latest that are in flight, oldest first, and the last answer.
 */
typedef struct gp_hover {
    struct gp_request *requests[GP_MOST_HOVERS];
    size_t count;
    bool answered;
    glpick_hit hit;
} gp_hover;

/* What a recording was begun for. */
typedef struct gp_recorded_query {
    bool is_region;
    glpick_query query;
    glpick_region region;
    glpick_set_op op;
    glpick_selection *selection;
} gp_recorded_query;

struct glpick_picker {
    glpick_scene *scene;
    const gp_allocator *allocator;
    gp_id_pass *pass; /* NULL without GL */
    gp_id_cache cache;
    uint64_t cache_hits;
    gp_host host;
    gp_recorder recorder;
    gp_recorded_query recorded;
    gp_hover hover;

    /* The last view, and the query context that was made from it. */
    glpick_view view;
    gp_query_context ctx;
    uint64_t ctx_revision;
    bool has_camera;

    gp_hit_list list;
    GP_ARRAY(glpick_element) host_elements; /* of the last region */
    GP_ARRAY(gp_ticket) tickets;            /* in order of number */
    size_t ended_tickets;
    uint64_t last_ticket;
    glpick_error error;
};

/* Brings the picker's query context up to date. If the viewport has no pixels, its camera's width
 * is 0. */
glpick_status gp_picker_look(glpick_picker *picker, const glpick_view *view, uint64_t layers,
                             uint32_t flags);
/* Fails unless there is a picker, and it can draw a host's draws. */
glpick_status gp_picker_check_host(glpick_picker *picker);
/* The same for a list of them, which needs the targets that a recording would be using. */
glpick_status gp_picker_check_list(glpick_picker *picker);
/* Ends a recording of a region or of a pick, even if `checked` is a failure. On success the caller
 * owns the pass, which has been read. */
glpick_status gp_end_recording(glpick_picker *picker, bool is_region, glpick_status checked,
                               gp_host_pass **pass);
/* Ends every request. */
void gp_requests_free(glpick_picker *picker, bool has_context);

typedef enum gp_engine { GP_RAY_ENGINE, GP_EXACT_ENGINE, GP_PIXEL_ENGINE } gp_engine;

/* Checks a caller's query, looks through its view, and makes its search, as yet with no IDs. */
glpick_status gp_read_query(glpick_picker *picker, const glpick_view *view,
                            const glpick_query *query, gp_search *search, gp_engine *engine);
glpick_status gp_check_crease(double degrees, glpick_error *error);
/* Moves a search to finite cursor coordinates, or without `subpixel`, to their pixel's centre. */
static inline void gp_place_cursor(gp_search *search, double x, double y, bool subpixel) {
    const gp_camera *camera = &search->ctx->camera;
    const gp_vec2 at = gp_cursor_to_pixel(camera, x, y);
    search->in_viewport = at.x >= 0 && at.y >= 0 && at.x < camera->width && at.y < camera->height;
    if (!search->in_viewport)
        return;
    search->x = (int32_t)at.x;
    search->y = (int32_t)at.y;
    search->cursor = subpixel ? at : (gp_vec2){search->x + 0.5, search->y + 0.5};
}

/* Checks a caller's ray query, which may be NULL, and brings the scene up to date. */
glpick_status gp_read_ray_query(glpick_picker *picker, const glpick_ray_query *query,
                                glpick_ray_query *read);
/* Fills `hit` with the nearest bounding volume along a context's ray, if there is one. */
void gp_cast_at_bounds(const gp_query_context *ctx, const glpick_ray_query *query, glpick_hit *hit);

/* A public call starts with one of these two, so that a failure leaves a miss or an empty list. */
static inline glpick_status gp_clear_hit(glpick_picker *picker, glpick_hit *hit) {
    GP_TRY(picker ? gp_struct_check(hit, "glpick_hit", &picker->error) : GLPICK_ERROR_ARGUMENT);
    hit->kind = GLPICK_MISS;
    return GLPICK_OK;
}

static inline glpick_status gp_clear_list(glpick_picker *picker, size_t *count) {
    if (!picker || !count)
        return GP_FAIL_ARGUMENT(picker ? &picker->error : NULL, "the place for the count is NULL");
    *count = picker->list.entries.count = 0;
    return GLPICK_OK;
}

/* Ends a call that makes a list, and returns `status`. */
static inline glpick_status gp_count_list(glpick_picker *picker, glpick_status status,
                                          size_t *count) {
    *count = picker->list.entries.count = status < 0 ? 0 : picker->list.entries.count;
    return status;
}

#endif
