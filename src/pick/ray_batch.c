/* The rays go forward in rounds, as a wavefront. In a round, the rays walk to their next leaves,
 * the triangles of all those leaves go through the filter, and the few that pass get the exact test
 * of a single ray. Floats only choose what is tested, so they cannot change an answer. */
#include "pick/ray_batch.h"

#include "pick/window_scan.h"
#include "scene/triangle_filter.h"

/* A ray is widened by this multiple of the camera's slack, so that it stays wider than the exact
 * test. */
#define PAD_SLACKS 2
/* Once a window has been too crowded to scan, this many batches do not try. */
enum { UNSCANNED_BATCHES = 24 };
_Static_assert(GP_BATCH_RAYS <= (int)GP_MOST_SCANNED, "a batch must fit a scan");
/* If so many triangles have passed the filter, floats may be too coarse for what the ray meets. It
 * then starts again alone, in doubles. */
enum { MOST_PASSED = 256 };

/* A world-space ray is widened by this share of its coordinates, which is more than its camera's
 * slack and the rounding on the way. */
#define PAD_SHARE (4 * GP_DOUBLE_ROUNDING)

/* One ray's progress. It is in the top-level BVH, or else in one instance's. */
typedef struct lane {
    gp_triangle_filter filter; /* begun at an instance's first leaf, and until then with no mesh */
    gp_padded_ray in_world;
    double min_depth, max_depth;
    gp_vec2 pixel;
    const gp_object *object;
    uint32_t instance, passed;
    const uint32_t *instances; /* the rest of a top-level leaf */
    uint32_t instance_count;
    bool in_top_level, given_up;
    /* Many rays come near no face. So these wait for the first exact test, and `ctx` is NULL. */
    const gp_query_context *ctx;
    gp_front_search *search;
    const glpick_ray *ray; /* a world-space one, whose context is `ray_ctx` */
    gp_ray_walk mesh_walk, top_walk;
    gp_query_context ray_ctx;
} lane;

struct gp_ray_batch {
    lane lanes[GP_BATCH_RAYS];
    gp_front_search searches[GP_BATCH_RAYS];
    gp_walks walks;
    const glpick_scene *scene;
    const gp_query_context *ctx; /* of pixels, or NULL */
    uint64_t layers;
    uint32_t flags;
    unsigned unscanned; /* batches that are still not to try a scan */

    /* Neighbouring rays mostly meet the same instance, so what was last made for one is kept. */
    gp_instance_view view;
    const gp_object *object;
    uint32_t instance;
    gp_affine to_local, to_local_sizes;
    double shift_rounding;
    bool unmoved;
    void *block;
};

/* A user's allocator need not align for SIMD. */
gp_ray_batch *gp_ray_batch_create(const gp_allocator *allocator) {
    enum { ALIGNMENT = _Alignof(gp_ray_batch) };
    char *block = gp_allocate(allocator, 1, sizeof(gp_ray_batch) + ALIGNMENT);
    if (!block)
        return NULL;
    gp_ray_batch *batch = (void *)(block + (ALIGNMENT - (uintptr_t)block % ALIGNMENT));
    batch->block = block;
    batch->unscanned = 0;
    return batch;
}

void gp_ray_batch_destroy(const gp_allocator *allocator, gp_ray_batch *batch) {
    if (batch)
        gp_free(allocator, batch->block);
}

static inline gp_vec3 on_every_axis(double value) {
    return (gp_vec3){value, value, value};
}

static inline void enter_instance(gp_ray_batch *batch, lane *own, const gp_bvh *bvh) {
    if (batch->object != own->object || batch->instance != own->instance) {
        const gp_affine to_world = gp_object_to_world(own->object, own->instance);
        const gp_affine identity = gp_affine_identity();
        batch->object = own->object;
        batch->instance = own->instance;
        batch->unmoved = gp_affine_equal(&to_world, &identity);
        batch->to_local = gp_inverse(&to_world);
        batch->to_local_sizes = gp_abs_linear(&batch->to_local);
        batch->shift_rounding = GP_DOUBLE_ROUNDING * gp_largest(gp_translation(&to_world));
    }
    const gp_padded_ray *ray = &own->in_world;
    gp_padded_ray moved;
    if (!batch->unmoved) {
        moved = (gp_padded_ray){
            gp_apply(&batch->to_local, ray->start), gp_apply_linear(&batch->to_local, ray->step),
            gp_apply_linear(&batch->to_local_sizes,
                            gp_add(ray->pad, on_every_axis(batch->shift_rounding))),
            gp_apply_linear(&batch->to_local_sizes, ray->spread)};
        ray = &moved;
    }
    gp_walk_begin(&own->mesh_walk, bvh, ray, own->min_depth, own->max_depth);
    own->filter.mesh = NULL;
}

static inline void list_walk(gp_ray_batch *batch, gp_ray_walk *walk) {
    batch->walks.listed[batch->walks.listed_count++] = walk;
}

/* Lists the walk that a ray goes on with when it is in no instance, unless it has finished. */
static void list_next_walk(gp_ray_batch *batch, lane *own) {
    const glpick_scene *scene = batch->scene;
    while (own->instance_count) {
        own->instance_count--;
        const gp_instance entry = scene->top_level.instances.items[*own->instances++];
        if (entry.object == GLPICK_NONE)
            continue;
        own->object = &scene->objects.items[entry.object];
        own->instance = entry.instance;
        const gp_bvh *bvh = &own->object->mesh->primitives[GLPICK_DIMENSION_FACE].bvh;
        if (!gp_is_on_layers(&own->object->style, batch->layers) || !gp_bvh_has_items(bvh) ||
            gp_instance_is_collapsed(own->object, own->instance))
            continue;
        enter_instance(batch, own, bvh);
        list_walk(batch, &own->mesh_walk);
        return;
    }
    if (own->in_top_level)
        list_walk(batch, &own->top_walk);
}

static void begin_search(const gp_ray_batch *batch, lane *own) {
    own->ctx = batch->ctx ? batch->ctx : &own->ray_ctx;
    if (!batch->ctx) {
        gp_camera_along(&own->ray_ctx.camera, own->ray, &own->in_world.step);
        gp_query_context_begin(&own->ray_ctx, batch->scene, batch->layers, batch->flags);
    }
    gp_front_search_begin(own->search, own->ctx, own->pixel);
    own->min_depth = own->search->traversal.min_depth;
    own->max_depth = own->search->traversal.max_depth;
}

static inline void begin_lane(gp_ray_batch *batch, lane *own) {
    static const uint32_t FIRST = 0;
    const gp_top_level *top_level = &batch->scene->top_level;
    own->mesh_walk.owner = own->top_walk.owner = own;
    own->search = &batch->searches[own - batch->lanes];
    own->ctx = NULL;
    own->passed = 0;
    own->given_up = false;
    if (batch->scene->clip_plane_count)
        begin_search(batch, own);
    if (!(own->min_depth <= own->max_depth) || !gp_bvh_has_items(&top_level->bvh))
        return;
    own->in_top_level = top_level->instances.count > 1;
    own->instances = &FIRST;
    own->instance_count = !own->in_top_level;
    if (own->in_top_level)
        gp_walk_begin(&own->top_walk, &top_level->bvh, &own->in_world, own->min_depth,
                      own->max_depth);
    list_next_walk(batch, own);
}

static void test_exactly(gp_ray_batch *batch, lane *own, const gp_filter_job *job) {
    gp_instance_view *view = &batch->view;
    if (!own->ctx)
        begin_search(batch, own);
    if (view->ctx != own->ctx || view->object != own->object || view->number != own->instance)
        *view = gp_view_instance(own->ctx, own->object, own->instance);
    for (unsigned passed = job->passed; passed; passed &= passed - 1, own->passed++) {
        const gp_piece_view face =
            gp_view_piece(view, GLPICK_DIMENSION_FACE, job->pieces[gp_lowest_bit(passed)]);
        (void)gp_front_search_try(own->search, &face);
    }
    own->given_up |= own->passed > MOST_PASSED;
    own->max_depth = own->given_up ? own->min_depth : own->search->traversal.max_depth;
    gp_walk_shorten(&own->mesh_walk, own->max_depth);
    if (own->in_top_level)
        gp_walk_shorten(&own->top_walk, own->max_depth);
}

/* Takes most walks through one leaf. The lists are made without branches, since what goes into them
 * cannot be predicted. */
static void run_round(gp_ray_batch *batch) {
    const size_t at_leaves = gp_walks_advance(&batch->walks), count = batch->walks.listed_count;
    gp_filter_job jobs[GP_MOST_FILTER_JOBS];
    size_t job_count = 0;
    batch->walks.listed_count = 0;
    for (size_t i = 0; i < at_leaves; i++) {
        gp_ray_walk *walk = batch->walks.listed[i];
        lane *own = walk->owner;
        const uint32_t *items = walk->bvh->items + walk->leaf, size = walk->leaf_size;
        if (walk == &own->top_walk) {
            own->instances = items;
            own->instance_count = size;
            list_next_walk(batch, own);
            continue;
        }
        if (!own->filter.mesh)
            gp_filter_begin(&own->filter, own->object->mesh, walk);
        const uint32_t skipped = size > GP_FILTER_PIECES ? GP_FILTER_PIECES : 0;
        jobs[job_count] = (gp_filter_job){&own->filter, items, size, 0};
        jobs[job_count + 1] = (gp_filter_job){&own->filter, items + skipped, size - skipped, 0};
        job_count += skipped ? 2 : 1;
        list_walk(batch, walk);
    }
    for (size_t i = at_leaves; i < count; i++) {
        const gp_ray_walk *walk = batch->walks.listed[i];
        lane *own = walk->owner;
        own->given_up |= walk->overflowed;
        if (own->in_top_level && walk != &own->top_walk && !own->given_up)
            list_next_walk(batch, own);
    }

    gp_filter_run(jobs, job_count);
    const gp_filter_job *passing[GP_MOST_FILTER_JOBS];
    size_t passing_count = 0;
    for (size_t i = 0; i < job_count; i++) {
        passing[passing_count] = &jobs[i];
        passing_count += jobs[i].passed != 0;
    }
    /* A filter is the first member of its lane. */
    for (size_t i = 0; i < passing_count; i++)
        test_exactly(batch, (lane *)passing[i]->filter, passing[i]);
}

static inline gp_front finish_search(gp_front_search *search, const gp_query_context *ctx) {
    gp_front_search_end(search, ctx);
    return (gp_front){search->front.object ? &search->front : NULL, ctx};
}

/* For lanes that have their rays. */
static void run_lanes(gp_ray_batch *batch, size_t count, gp_front *fronts) {
    batch->walks.listed_count = batch->walks.under_way_count = 0;
    batch->view.ctx = NULL;
    batch->object = NULL;
    for (size_t i = 0; i < count; i++)
        begin_lane(batch, &batch->lanes[i]);
    while (batch->walks.listed_count || batch->walks.under_way_count)
        run_round(batch);
    for (size_t i = 0; i < count; i++) {
        lane *own = &batch->lanes[i];
        if (own->given_up) {
            begin_search(batch, own);
            own->search->front = gp_front_face(own->ctx, own->pixel);
            fronts[i] =
                (gp_front){own->search->front.object ? &own->search->front : NULL, own->ctx};
        } else {
            fronts[i] = own->ctx ? finish_search(own->search, own->ctx) : (gp_front){0};
        }
    }
}

/* What the ray through any pixel of the viewport is widened by at a depth. */
static gp_vec3 pad_of_view(const gp_camera *camera, double depth) {
    const double slack = PAD_SLACKS * gp_slack(camera, depth);
    const gp_affine sizes = gp_abs_linear(&camera->to_world);
    const gp_vec3 corner = gp_from_pixel(camera, (gp_vec2){camera->width, camera->height}, depth);
    const double rounding = GP_DOUBLE_ROUNDING * (gp_largest(gp_translation(&camera->to_world)) +
                                                  gp_largest(gp_apply_linear(&sizes, corner)));
    return gp_add(gp_apply_linear(&sizes, (gp_vec3){slack, slack, 0}), on_every_axis(rounding));
}

static bool try_scan(gp_ray_batch *batch, const gp_vec2 *pixels, size_t count) {
    if (batch->unscanned) {
        batch->unscanned--;
        return false;
    }
    const gp_scan_result result = gp_scan_window(batch->ctx, pixels, count, batch->searches);
    batch->unscanned = result == GP_TOO_CROWDED ? UNSCANNED_BATCHES : 0;
    return result == GP_SCANNED;
}

void gp_fronts_at_pixels(gp_ray_batch *batch, const gp_query_context *ctx, const gp_vec2 *pixels,
                         size_t count, gp_front *fronts) {
    assert(count <= GP_BATCH_RAYS);
    batch->ctx = ctx;
    batch->scene = ctx->scene;
    batch->layers = ctx->layers;
    if (!count || try_scan(batch, pixels, count)) {
        for (size_t i = 0; i < count; i++)
            fronts[i] = finish_search(&batch->searches[i], ctx);
        return;
    }
    const gp_camera *camera = &ctx->camera;
    /* The pad grows evenly with depth, so two depths give it at all. */
    const double depth = gp_max(gp_max(ctx->max_depth, -ctx->min_depth), DBL_MIN);
    const gp_vec3 pad = pad_of_view(camera, 0),
                  spread = gp_scale(gp_sub(pad_of_view(camera, depth), pad), 1 / depth);
    for (size_t i = 0; i < count; i++) {
        lane *own = &batch->lanes[i];
        own->pixel = pixels[i];
        own->in_world = (gp_padded_ray){
            gp_apply(&camera->to_world, gp_from_pixel(camera, pixels[i], 0)),
            gp_apply_linear(&camera->to_world, gp_ray_step(camera, pixels[i])), pad, spread};
        own->min_depth = ctx->min_depth;
        own->max_depth = ctx->max_depth;
    }
    run_lanes(batch, count, fronts);
}

void gp_fronts_along_rays(gp_ray_batch *batch, const glpick_scene *scene,
                          const glpick_ray_query *query, const glpick_ray *rays, size_t count,
                          gp_front *fronts) {
    assert(count <= GP_BATCH_RAYS);
    batch->ctx = NULL;
    batch->scene = scene;
    batch->layers = query->layers ? query->layers : UINT64_MAX;
    batch->flags = query->flags;
    for (size_t i = 0; i < count; i++) {
        lane *own = &batch->lanes[i];
        const gp_vec3 start = gp_vec3_load(rays[i].origin);
        own->ray = &rays[i];
        own->pixel = (gp_vec2){0, 0};
        own->in_world =
            (gp_padded_ray){start, gp_ray_direction(&rays[i]),
                            on_every_axis(PAD_SHARE * gp_largest(start)), on_every_axis(PAD_SHARE)};
        own->min_depth = 0;
        own->max_depth = rays[i].length > 0 ? rays[i].length : HUGE_VAL;
    }
    run_lanes(batch, count, fronts);
}
