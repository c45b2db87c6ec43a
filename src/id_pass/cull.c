/* Traverses the BVHs for an ID pass, front to back, and skips each AABB that holds no pixel centre
 * or lies behind what has been gathered (see coverage.h). */
#include "id_pass/contest.h"
#include "id_pass/encode.h"

#include <assert.h>

/* An AABB this many times the size of the window is worth finding its entry depth there. */
#define LARGE_AABB 16.0
/* In a window of this many pixels, a few leaves that are visited late hardly weaken the culling. */
enum { LARGE_WINDOW_PIXELS = 4096 };
/* There, the leaves of an open node cost more to test than to take if its width plus its height is
 * between these. Those of a smaller one often hold no pixel centre. */
enum { LEAST_WHOLE_PX = 8, MOST_WHOLE_PX = 32 };

/* A budget of pieces also allows for this many AABBs, plus one for every few pieces. Among slivers,
 * it is the AABBs that take the time. */
enum { FREE_AABBS = 64, PIECES_PER_AABB = 4 };

typedef struct gather_state {
    gp_encoder encoder;
    gp_traversal traversal;
    double reach_px; /* how far beyond its AABB something may be drawn */
    size_t budget, aabb_budget;
    gp_instance_view waiting; /* for copies of it that may follow; its object is NULL for none */
    bool out_of_memory;
} gather_state;

static bool may_own_pixel(const gather_state *work, gp_vec3 min, gp_vec3 max) {
    const gp_batch *batch = work->encoder.batch;
    const double reach = work->reach_px;
    return gp_coverage_is_open(
        &work->encoder.coverage,
        (gp_vec2){min.x - batch->page_x - reach, min.y - batch->page_y - reach},
        (gp_vec2){max.x - batch->page_x + reach, max.y - batch->page_y + reach},
        gp_nearness(&work->encoder, gp_lifted(&work->encoder, min.z)));
}

static bool owns_no_pixel(void *data, const gp_affine *to_raster, gp_aabb aabb) {
    gather_state *work = data;
    const gp_query_context *ctx = work->encoder.ctx;
    gp_traversal *window = &work->traversal;
    if (!work->aabb_budget)
        return true;
    work->aabb_budget--;
    gp_vec3 min, max;
    if (!gp_aabb_on_screen(&ctx->camera, to_raster, aabb, &min, &max)) {
        min = (gp_vec3){-HUGE_VAL, -HUGE_VAL, ctx->min_depth};
        max = (gp_vec3){HUGE_VAL, HUGE_VAL, HUGE_VAL};
    } else if (!may_own_pixel(work, min, max)) {
        return true;
    }
    const double size_px = max.x - min.x + max.y - min.y;
    window->whole_nodes =
        window->pipelined && size_px > (double)LEAST_WHOLE_PX && size_px < (double)MOST_WHOLE_PX;
    if (!work->encoder.batch->triangles.count ||
        size_px < LARGE_AABB * (1 + window->half_size.x + window->half_size.y))
        return false;
    min.z = gp_max(
        gp_aabb_entry_depth(&ctx->camera, to_raster, aabb, window->center, window->half_size),
        min.z);
    return !may_own_pixel(work, min, max);
}

static bool gather_leaf(void *data, const gp_instance_view *instance, glpick_dimension dimension,
                        const uint32_t *pieces, uint32_t count) {
    gather_state *work = data;
    if (count > work->budget)
        return false;
    work->budget -= count;
    work->out_of_memory = !gp_encode_pieces(&work->encoder, instance, dimension, pieces, count);
    return !work->out_of_memory;
}

static bool gather_waiting(gather_state *work) {
    return !work->waiting.object ||
           gp_traverse_instance(&work->waiting, &work->traversal,
                                work->encoder.batch->content & GP_ALL_DIMENSIONS, gather_leaf,
                                work);
}

/* Instances that would draw the same come together in the BVH, and only the first drawn is taken.
 * A wireframe depends on its object's style as well. */
static bool gather_instance(void *data, const gp_instance_view *instance) {
    gather_state *work = data;
    const gp_instance_view *waiting = &work->waiting;
    if (!work->aabb_budget)
        return false;
    work->aabb_budget--;
    const bool is_copy =
        waiting->object && waiting->mesh == instance->mesh &&
        waiting->culled_facing == instance->culled_facing &&
        (waiting->object == instance->object || work->encoder.batch->content == GP_FACES) &&
        gp_affine_equal(&waiting->to_raster, &instance->to_raster);
    if (!is_copy && !gather_waiting(work))
        return false;
    if (is_copy) {
        const gp_id ids[2] = {gp_encode_id(waiting, 0, 0), gp_encode_id(instance, 0, 0)};
        if (gp_id_drawn_before(instance->ctx->scene, &ids[0], &ids[1]))
            return true;
    }
    work->waiting = *instance;
    return true;
}

glpick_status gp_batch_gather(gp_batch *batch, const gp_query_context *ctx, gp_rectangle area,
                              unsigned content, size_t budget, bool *complete,
                              glpick_error *error) {
    assert(ctx->source_count == 1 && area.width <= GP_PAGE && area.height <= GP_PAGE);
    batch->scene = ctx->scene;
    batch->content = content;
    batch->area = area;
    batch->page_x = content == GP_FACES ? area.x - area.x % GP_PAGE : area.x;
    batch->page_y = content == GP_FACES ? area.y - area.y % GP_PAGE : area.y;
    batch->greater_is_nearer = ctx->camera.perspective;
    batch->groups.count = batch->triangles.count = batch->triangle_uvs.count = 0;

    const gp_scene_traits *traits = &ctx->scene->traits;
    const double wire_reach = gp_max(1, gp_max(traits->point_size_px, traits->line_width_px)) / 2;
    gather_state work;
    gp_encoder_begin(&work.encoder, batch, ctx);
    work.reach_px = batch->margin_px + GP_SNAP_PX + (content == GP_FACES ? 0 : wire_reach);
    work.budget = budget;
    work.aabb_budget = budget == SIZE_MAX ? SIZE_MAX : FREE_AABBS + budget / PIECES_PER_AABB;
    work.waiting.object = NULL;
    work.out_of_memory = false;
    work.traversal = gp_window_traversal(
        ctx, (gp_vec2){area.x + area.width / 2.0, area.y + area.height / 2.0},
        (gp_vec2){(area.width - 1) / 2.0 + work.reach_px, (area.height - 1) / 2.0 + work.reach_px},
        0);
    work.traversal.pipelined = gp_area(area) >= LARGE_WINDOW_PIXELS;
    work.traversal.skip = owns_no_pixel;
    work.traversal.skip_data = &work;
    *complete = gp_traverse_instances(ctx, &work.traversal, gather_instance, &work) &&
                gather_waiting(&work) && work.aabb_budget;
    const gp_span columns = work.encoder.columns, rows = work.encoder.rows;
    batch->covered = batch->triangles.count
                         ? (gp_rectangle){area.x + columns.first, area.y + rows.first,
                                          columns.end - columns.first, rows.end - rows.first}
                         : (gp_rectangle){area.x, area.y, 0, 0};
    if (*complete && content == GP_FACES && work.encoder.coverage.is_contested)
        work.out_of_memory = !gp_settle_contests(batch, ctx, &work.encoder.coverage);
    return work.out_of_memory ? GP_FAIL_MEMORY(error) : GLPICK_OK;
}

void gp_batch_free(gp_batch *batch) {
    GP_RELEASE(batch->allocator, batch->groups);
    GP_RELEASE(batch->allocator, batch->triangles);
    GP_RELEASE(batch->allocator, batch->corners);
    GP_RELEASE(batch->allocator, batch->triangle_uvs);
}

void gp_gather_memory_free(const gp_allocator *allocator, gp_gather_memory *memory) {
    GP_RELEASE(allocator, memory->coverage);
    GP_RELEASE(allocator, memory->keys);
    GP_RELEASE(allocator, memory->buckets);
    GP_RELEASE(allocator, memory->links);
    GP_RELEASE(allocator, memory->contenders);
    GP_RELEASE(allocator, memory->contests);
}
