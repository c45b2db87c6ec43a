#include "id_pass/pages.h"

/* One thread feeds the driver, and more workers than this would only wait for it. Longer rounds
 * leave them idle less often, and take more memory. */
enum { MOST_WORKERS = 4, MOST_IN_ROUND = 8 };

/* The pages that are gathered together. */
typedef struct page_round {
    gp_batch batches[MOST_IN_ROUND];
    size_t first_page, count;
} page_round;

typedef struct page_pipeline {
    gp_id_pass *pass;
    const gp_query_context *ctx;
    unsigned content;
    gp_page_fn visit;
    void *data;
    glpick_error *error;
    gp_rectangle viewport;
    page_round *being_gathered, *gathered;
    gp_id *pixels;
    gp_rectangle in_flight; /* the page that the GPU is drawing, or an empty one */
    glpick_status status;   /* of the drawing */
} page_pipeline;

/* Reads the page that is being drawn, if there is one, and hands it on once `next` is being drawn
 * in its place. That keeps the CPU and the GPU both at work. */
static glpick_status advance_page(page_pipeline *work, gp_batch *next) {
    const gp_id_buffer page = {.area = work->in_flight, .pixels = work->pixels};
    if (gp_area(page.area))
        GP_TRY(gp_id_pass_read(work->pass, page.pixels, work->error));
    if (next) {
        GP_TRY(gp_id_pass_draw(work->pass, next, work->error));
        work->pass->gl.call.Flush();
        work->in_flight = next->area;
    }
    return gp_area(page.area) ? work->visit(work->data, &page) : GLPICK_OK;
}

static bool draw_gathered(page_pipeline *work) {
    page_round *ready = work->gathered;
    for (gp_batch *batch = ready->batches;
         batch != ready->batches + ready->count && work->status == GLPICK_OK; batch++)
        work->status = batch->triangles.count
                           ? advance_page(work, batch)
                           : work->visit(work->data, &(gp_id_buffer){.area = batch->area});
    ready->count = 0;
    return work->status == GLPICK_OK;
}

/* Task 0 draws the previous round, if the calling thread takes it. The rest gather a page each. */
static bool take_task(void *data, size_t task, unsigned worker) {
    page_pipeline *work = data;
    if (task == 0)
        return worker != 0 || draw_gathered(work);
    const size_t page = work->being_gathered->first_page + task - 1;
    const gp_rectangle area =
        gp_rectangle_within(work->viewport, gp_page(work->viewport, GP_FIRST_PAGE, page));
    bool complete;
    return gp_batch_gather(&work->being_gathered->batches[task - 1], work->ctx, area, work->content,
                           SIZE_MAX, &complete, NULL) == GLPICK_OK;
}

static glpick_status draw_rounds(page_pipeline *work) {
    work->viewport = gp_viewport(&work->ctx->camera);
    const size_t pages = gp_page_count(work->viewport, GP_FIRST_PAGE);
    const unsigned workers = gp_worker_count(work->ctx->scene->max_threads,
                                             pages / 2 < MOST_WORKERS ? pages / 2 : MOST_WORKERS);
    const size_t in_round = workers > 1 ? MOST_IN_ROUND : 1;
    for (size_t page = 0; page < pages; page += in_round) {
        page_round *const fresh = work->being_gathered;
        fresh->first_page = page;
        fresh->count = pages - page < in_round ? pages - page : in_round;
        const bool gathered = gp_run_tasks(workers, fresh->count + 1, take_task, work);
        /* If another worker took task 0, the previous round has not been drawn yet. */
        if (!draw_gathered(work))
            return work->status;
        if (!gathered)
            return GP_FAIL_MEMORY(work->error);
        work->being_gathered = work->gathered;
        work->gathered = fresh;
    }
    return draw_gathered(work) ? advance_page(work, NULL) : work->status;
}

glpick_status gp_draw_pages(gp_id_pass *pass, const gp_query_context *ctx, unsigned content,
                            gp_page_fn visit, void *data, glpick_error *error) {
    const gp_allocator *allocator = pass->batch.allocator;
    gp_shared_allocator shared;
    gp_share_allocator(&shared, allocator);
    page_round rounds[2] = {0};
    for (size_t i = 0; i < 2 * (size_t)MOST_IN_ROUND; i++)
        rounds[i % 2].batches[i / 2] =
            (gp_batch){.allocator = &shared.allocator, .margin_px = pass->batch.margin_px};
    gp_id *pixels = gp_allocate(allocator, (size_t)GP_PAGE * GP_PAGE, sizeof *pixels);
    page_pipeline work = {pass,
                          ctx,
                          content,
                          visit,
                          data,
                          error,
                          .being_gathered = &rounds[0],
                          .gathered = &rounds[1],
                          .pixels = pixels};
    const glpick_status status = work.pixels ? draw_rounds(&work) : GP_FAIL_MEMORY(error);
    gp_free(allocator, work.pixels);
    gp_draw_list_free(allocator, &pass->draw_list);
    for (size_t i = 0; i < 2 * (size_t)MOST_IN_ROUND; i++)
        gp_batch_free(&rounds[i % 2].batches[i / 2]);
    return status;
}
