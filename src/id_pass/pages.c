#include "id_pass/pages.h"

/* One thread feeds the driver, and more workers than this would only wait for it. Longer rounds
 * leave them idle less often, and take more memory. */
enum { MOST_WORKERS = 4, PAGES_PER_WORKER = 2, MOST_IN_ROUND = MOST_WORKERS * PAGES_PER_WORKER };

/* A page is gathered in one round, drawn and read in the next, and visited in the one after, by the
 * task that then gathers another page in its place. */
typedef struct page_slot {
    gp_batch batch;
    GP_ARRAY(uint32_t) pixels;
    uint32_t base;
    enum { EMPTY, GATHERED, READ } state;
} page_slot;

typedef struct page_pipeline {
    gp_id_pass *pass;
    const gp_query_context *ctx;
    unsigned content;
    gp_page_fn visit;
    void *data;
    glpick_error *error;
    gp_shared_allocator shared;
    gp_gather_memory memory[MOST_WORKERS];
    page_slot slots[2][MOST_IN_ROUND];
    size_t page_count, in_round, round;
    page_slot *in_flight; /* the one that the GPU is drawing, or NULL */
    glpick_status status; /* of the drawing */
} page_pipeline;

static glpick_status visit_slot(const page_pipeline *work, page_slot *slot) {
    const gp_batch *batch = &slot->batch;
    slot->state = EMPTY;
    return work->visit(work->data,
                       &(gp_drawn_page){batch->area, batch->covered, slot->pixels.items, slot->base,
                                        batch->triangles.items, batch->triangles.count});
}

static glpick_status read_in_flight(page_pipeline *work) {
    page_slot *slot = work->in_flight;
    work->in_flight = NULL;
    return slot ? gp_id_pass_read_indices(work->pass, &slot->batch, slot->base, slot->pixels.items,
                                          work->error)
                : GLPICK_OK;
}

/* Leaves the last page in flight, so that the GPU works while this thread gathers. */
static glpick_status draw_gathered(page_pipeline *work) {
    page_slot *slots = work->slots[(work->round + 1) % 2];
    for (page_slot *slot = slots; slot != slots + work->in_round; slot++) {
        if (slot->state != GATHERED)
            continue;
        slot->state = READ;
        if (!slot->batch.triangles.count)
            continue;
        GP_TRY(read_in_flight(work));
        GP_TRY(gp_id_pass_draw_indices(work->pass, &slot->batch, &slot->base, work->error));
        work->in_flight = slot;
    }
    return GLPICK_OK;
}

/* Task 0 draws the previous round, if the calling thread takes it. The rest have a slot each. */
static bool take_task(void *data, size_t task, unsigned worker) {
    page_pipeline *work = data;
    if (task == 0)
        return worker != 0 || (work->status = draw_gathered(work)) == GLPICK_OK;
    page_slot *slot = &work->slots[work->round % 2][task - 1];
    if (slot->state == READ)
        (void)visit_slot(work, slot);
    const size_t page = work->round * work->in_round + task - 1;
    if (page >= work->page_count)
        return true;
    const gp_rectangle viewport = gp_viewport(&work->ctx->camera);
    bool complete;
    slot->state = GATHERED;
    slot->batch.memory = &work->memory[worker];
    return gp_batch_gather(&slot->batch, work->ctx,
                           gp_rectangle_within(viewport, gp_page(viewport, GP_FIRST_PAGE, page)),
                           work->content, SIZE_MAX, &complete, NULL) == GLPICK_OK &&
           (!slot->batch.triangles.count ||
            GP_RESERVE(slot->batch.allocator, slot->pixels, gp_area(slot->batch.area)));
}

static glpick_status run_round(page_pipeline *work, unsigned workers) {
    const bool gathered = gp_run_tasks(workers, work->in_round + 1, take_task, work);
    GP_TRY(work->status);
    if (!gathered)
        return GP_FAIL_MEMORY(work->error);
    /* If another worker took task 0, the previous round has not been drawn yet. */
    GP_TRY(draw_gathered(work));
    GP_TRY(read_in_flight(work));
    page_slot *drawn = work->slots[(work->round + 1) % 2];
    for (size_t i = 0; work->content != GP_FACES && i < work->in_round; i++)
        if (drawn[i].state == READ)
            GP_TRY(visit_slot(work, &drawn[i]));
    return GLPICK_OK;
}

glpick_status gp_draw_pages(gp_id_pass *pass, const gp_query_context *ctx, unsigned content,
                            gp_page_fn visit, void *data, glpick_error *error) {
    page_pipeline work = {pass, ctx, content, visit, data, .error = error};
    const gp_allocator *allocator = &work.shared.allocator;
    gp_share_allocator(&work.shared, pass->batch.allocator);
    for (size_t i = 0; i < 2 * (size_t)MOST_IN_ROUND; i++)
        work.slots[i % 2][i / 2].batch =
            (gp_batch){.allocator = allocator, .margin_px = pass->batch.margin_px};
    const size_t pages = work.page_count = gp_page_count(gp_viewport(&ctx->camera), GP_FIRST_PAGE);
    const unsigned workers = gp_worker_count(ctx->scene->max_threads,
                                             pages / 2 < MOST_WORKERS ? pages / 2 : MOST_WORKERS);
    work.in_round = workers > 1 ? workers * PAGES_PER_WORKER : 1;
    glpick_status status = GLPICK_OK;
    for (const size_t rounds = (pages + work.in_round - 1) / work.in_round + 2;
         status == GLPICK_OK && work.round < rounds; work.round++)
        status = run_round(&work, workers);
    gp_draw_list_free(allocator, &pass->draw_list);
    for (size_t i = 0; i < 2 * (size_t)MOST_IN_ROUND; i++) {
        gp_batch_free(&work.slots[i % 2][i / 2].batch);
        GP_RELEASE(allocator, work.slots[i % 2][i / 2].pixels);
    }
    for (size_t i = 0; i < MOST_WORKERS; i++)
        gp_gather_memory_free(allocator, &work.memory[i]);
    return status;
}
