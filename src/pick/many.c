/* Many pixels or rays in one call. Workers take them a batch at a time, and ray_batch.c finds the
 * batch's front faces. Whatever else a query needs comes from the single calls' own code. */
#include "pick/hit_arrays.h"
#include "pick/picker.h"
#include "pick/ray_batch.h"
#include "pick/tile_order.h"

/* A worker takes at least this many at a time. Fewer front faces do not repay starting a thread. */
enum { FACES_PER_TASK = 16 * GP_BATCH_RAYS };

typedef struct worker {
    gp_ray_batch *batch;
    uint16_t *order; /* of a task's pixels */
    glpick_error error;
} worker;

typedef struct job job;
/* Answers up to GP_BATCH_RAYS of the job's pixels or rays, which are at these places in its arrays.
 */
typedef glpick_status (*batch_fn)(const job *work, worker *own, const size_t *places, size_t count);

struct job {
    const glpick_scene *scene;
    glpick_hit_arrays hits;
    size_t count, task_size;
    batch_fn answer;
    worker *workers;
    gp_shared_allocator shared; /* for the searchers */

    const double *xy;
    gp_search search; /* but for its cursor */
    bool subpixel;
    bool front_decides; /* nothing but the face at the cursor can answer, or hide it */

    glpick_ray_arrays rays;
    glpick_ray_query ray_query;
};

/* Pixels are taken tile by tile, so that a batch's rays meet the same nodes and triangles. */
static bool run_task(void *data, size_t task, unsigned number) {
    const job *work = data;
    worker *own = &work->workers[number];
    const size_t start = task * work->task_size;
    const size_t count =
        work->count - start < work->task_size ? work->count - start : work->task_size;
    if (work->xy)
        gp_order_by_tiles(work->xy + 2 * start, count, own->order);
    for (size_t done = 0; done < count;) {
        size_t places[GP_BATCH_RAYS], taken = 0;
        for (; taken < GP_BATCH_RAYS && done < count; taken++, done++)
            places[taken] = start + (work->xy ? own->order[done] : done);
        if (work->answer(work, own, places, taken) < 0)
            return false;
    }
    return true;
}

/* A user's filter is promised the calling thread. */
static glpick_status run_job(job *work, bool has_filter, glpick_error *error) {
    const gp_allocator *allocator = &work->scene->allocator;
    const size_t tasks = work->count / work->task_size + (work->count % work->task_size > 0);
    const unsigned count = gp_worker_count(has_filter ? 1 : work->scene->max_threads, tasks);
    worker *workers = work->workers = gp_allocate_zeroed(allocator, count, sizeof *workers);
    bool ready = workers;
    for (unsigned i = 0; ready && i < count; i++) {
        workers[i].batch = gp_ray_batch_create(allocator);
        workers[i].order = gp_allocate(allocator, work->xy ? work->task_size : 0, sizeof(uint16_t));
        ready = workers[i].batch && workers[i].order;
    }
    glpick_status status = ready ? GLPICK_OK : GP_FAIL_MEMORY(error);
    gp_share_allocator(&work->shared, allocator);
    work->search.allocator = &work->shared.allocator;
    if (ready)
        (void)gp_run_tasks(count, tasks, run_task, work);
    for (unsigned i = 0; workers && i < count; i++) {
        if (workers[i].error.status < 0) {
            *error = workers[i].error;
            status = error->status;
        }
        gp_ray_batch_destroy(allocator, workers[i].batch);
        gp_free(allocator, workers[i].order);
    }
    gp_free(allocator, workers);
    return status;
}

static glpick_status pick_batch(const job *work, worker *own, const size_t *places, size_t count) {
    static const gp_element NOTHING = {0};
    gp_search search = work->search;
    const double *xy = work->xy;
    gp_vec2 pixels[GP_BATCH_RAYS];
    uint8_t numbers[GP_BATCH_RAYS]; /* in the batch, of the pixels that are in the viewport */
    size_t in_viewport = 0;
    const gp_element *answers[GP_BATCH_RAYS] = {0};
    for (size_t i = 0; i < count; i++) {
        gp_place_cursor(&search, xy[2 * places[i]], xy[2 * places[i] + 1], work->subpixel);
        pixels[in_viewport] = search.cursor;
        numbers[in_viewport] = (uint8_t)i;
        in_viewport += search.in_viewport;
    }
    gp_front fronts[GP_BATCH_RAYS] = {0};
    if (gp_search_dimensions(&search, GLPICK_DIMENSION_FACE))
        gp_fronts_at_pixels(own->batch, search.ctx, pixels, in_viewport, fronts);
    gp_element best[GP_BATCH_RAYS];
    search.error = &own->error;
    for (size_t k = 0; k < in_viewport; k++) {
        const size_t i = numbers[k];
        const gp_element *face = fronts[k].face;
        if (work->front_decides) {
            if (face && search.kinds & gp_element_mode(face) &&
                gp_element_answers(search.ctx, &search.conditions, face))
                answers[i] = face;
            continue;
        }
        gp_place_cursor(&search, xy[2 * places[i]], xy[2 * places[i] + 1], work->subpixel);
        search.front = face ? face : &NOTHING;
        GP_TRY(gp_search_best(&search, &best[i]));
        answers[i] = best[i].object ? &best[i] : NULL;
    }
    gp_store_elements(&work->hits, places, answers, count);
    return GLPICK_OK;
}

glpick_status glpick_pick_many(glpick_picker *picker, const glpick_view *view,
                               const glpick_query *query, const double *xy, size_t count,
                               const glpick_hit_arrays *hits) {
    if (!picker)
        return GLPICK_ERROR_ARGUMENT;
    glpick_error *error = &picker->error;
    job work = {.scene = picker->scene, .count = count, .xy = xy};
    glpick_query read;
    GP_TRY(GP_STRUCT_READ(glpick_hit_arrays, &work.hits, hits, error));
    GP_TRY(GP_STRUCT_READ(glpick_query, &read, query, error));
    if (read.engine == GLPICK_ENGINE_COLOR || read.flags & GLPICK_PIXELS_ONLY)
        return GP_FAIL(error, GLPICK_ERROR_UNSUPPORTED,
                       "only the ray engine picks many pixels at once; the colour engine has "
                       "glpick_render_maps");
    if (read.snaps)
        return GP_FAIL(error, GLPICK_ERROR_UNSUPPORTED, "only a single pick can snap");
    read.struct_size = sizeof read;
    read.x = read.y = 0;
    gp_engine engine;
    GP_TRY(gp_read_query(picker, view, &read, &work.search, &engine));
    if (count && !xy)
        return GP_FAIL_ARGUMENT(error, "the array of pixels is NULL");
    const size_t bad = gp_first_not_finite(xy, 2 * count);
    if (bad < 2 * count)
        return GP_FAIL_ARGUMENT(error, "pixel %zu is NaN or infinite", bad / 2);
    work.subpixel = read.flags & GLPICK_SUBPIXEL;
    const bool wires = gp_search_dimensions(&work.search, GLPICK_DIMENSION_POINT) ||
                       gp_search_dimensions(&work.search, GLPICK_DIMENSION_LINE);
    work.front_decides = !wires && work.search.face_radius_px < 1 && !work.hits.distances_px &&
                         !work.search.through && !gp_points_may_hide(&picker->ctx.traits) &&
                         !(picker->ctx.traits.flags & GLPICK_OVERLAY);
    work.answer = pick_batch;
    /* The more pixels a task has, the closer its tiles bring them. */
    const size_t share =
        count / gp_worker_count(picker->scene->max_threads, count / FACES_PER_TASK) / 2;
    work.task_size = wires                     ? GP_BATCH_RAYS
                     : share < FACES_PER_TASK  ? FACES_PER_TASK
                     : share < GP_MOST_ORDERED ? share
                                               : GP_MOST_ORDERED;
    return count ? run_job(&work, read.filter, error) : GLPICK_OK;
}

/* Reads and checks one ray. */
static inline glpick_status read_ray(const glpick_ray_arrays *rays, size_t index, glpick_ray *ray,
                                     glpick_error *error) {
    memcpy(ray->origin, rays->origins + (rays->flags & GLPICK_ONE_ORIGIN ? 0 : 3 * index),
           sizeof ray->origin);
    memcpy(ray->direction, rays->directions + (rays->flags & GLPICK_ONE_DIRECTION ? 0 : 3 * index),
           sizeof ray->direction);
    ray->length = rays->lengths ? rays->lengths[index] : 0;
    return gp_check_ray(ray, error);
}

static glpick_status cast_at_bounds(const job *work, worker *own, const size_t *places,
                                    size_t count) {
    for (size_t i = 0; i < count; i++) {
        glpick_ray ray;
        gp_query_context ctx;
        glpick_hit hit = {0};
        GP_TRY(read_ray(&work->rays, places[i], &ray, &own->error));
        GP_TRY(gp_camera_from_ray(&ctx.camera, &ray, &own->error));
        gp_query_context_begin(&ctx, work->scene, work->ray_query.layers, work->ray_query.flags);
        gp_cast_at_bounds(&ctx, &work->ray_query, &hit);
        gp_store_hit(&work->hits, places[i], &hit);
    }
    return GLPICK_OK;
}

static glpick_status cast_at_faces(const job *work, worker *own, const size_t *places,
                                   size_t count) {
    const gp_conditions conditions = {0, work->ray_query.filter, work->ray_query.filter_context};
    glpick_ray rays[GP_BATCH_RAYS];
    size_t read = 0;
    do
        GP_TRY(read_ray(&work->rays, places[read], &rays[read], &own->error));
    while (++read < count);
    gp_front fronts[GP_BATCH_RAYS];
    gp_fronts_along_rays(own->batch, work->scene, &work->ray_query, rays, count, fronts);
    const gp_element *answers[GP_BATCH_RAYS];
    for (size_t i = 0; i < count; i++) {
        const gp_element *face = fronts[i].face;
        answers[i] = face && gp_element_answers(fronts[i].ctx, &conditions, face) ? face : NULL;
    }
    gp_store_elements(&work->hits, places, answers, count);
    return GLPICK_OK;
}

/* Workers check the rays as they come to them, so the one that failed may not be the first. */
static glpick_status name_first_bad_ray(const glpick_ray_arrays *rays, glpick_error *error) {
    glpick_error why = *error;
    size_t index = 0;
    for (glpick_ray ray; index < rays->count && read_ray(rays, index, &ray, &why) == GLPICK_OK;)
        index++;
    return GP_FAIL_ARGUMENT(error, "ray %zu: %s", index, why.message);
}

glpick_status glpick_cast_rays(glpick_picker *picker, const glpick_ray_arrays *rays,
                               const glpick_ray_query *query, const glpick_hit_arrays *hits) {
    if (!picker)
        return GLPICK_ERROR_ARGUMENT;
    glpick_error *error = &picker->error;
    job work = {.scene = picker->scene, .task_size = FACES_PER_TASK};
    GP_TRY(GP_STRUCT_READ(glpick_hit_arrays, &work.hits, hits, error));
    GP_TRY(GP_STRUCT_READ(glpick_ray_arrays, &work.rays, rays, error));
    GP_TRY(gp_check_flags(work.rays.flags, GLPICK_ONE_ORIGIN | GLPICK_ONE_DIRECTION,
                          "arrays of rays", error));
    GP_TRY(gp_read_ray_query(picker, query, &work.ray_query));
    work.count = work.rays.count;
    if (!work.count)
        return GLPICK_OK;
    if (!work.rays.origins || !work.rays.directions)
        return GP_FAIL_ARGUMENT(error, "the array of origins or of directions is NULL");
    work.answer = work.ray_query.target == GLPICK_RAY_FACES ? cast_at_faces : cast_at_bounds;
    const glpick_status status = run_job(&work, work.ray_query.filter, error);
    return status == GLPICK_ERROR_ARGUMENT ? name_first_bad_ray(&work.rays, error) : status;
}
