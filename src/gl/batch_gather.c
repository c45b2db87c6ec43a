/* Walks the trees for an ID pass, front to back, and passes over each box that holds no pixel
 * centre or lies behind what has been gathered. */
#include "gl/batch_shapes.h"

/* A box this many times the size of the window is worth a closer look at its depth there. */
#define LARGE_BOX 16.0

typedef struct gathering {
    gp_shaper shaper;
    gp_probe probe;
    double reach_px; /* how far beyond its box something may be drawn */
    size_t budget;
    bool out_of_memory;
} gathering;

static bool is_open(const gathering *work, gp_vec3 min, gp_vec3 max) {
    const gp_rectangle area = work->shaper.batch->area;
    const double reach = work->reach_px;
    return gp_coverage_is_open(&work->shaper.coverage,
                               (gp_screen_corner){min.x - area.x - reach, min.y - area.y - reach,
                                                  gp_nearness(&work->shaper, min.z)},
                               (gp_vec2){max.x - area.x + reach, max.y - area.y + reach});
}

static bool owns_no_pixel(void *context, const gp_affine *to_sight, gp_aabb box) {
    const gathering *work = context;
    const gp_sight *sight = work->shaper.sight;
    const gp_probe *window = &work->probe;
    gp_vec3 min, max;
    if (!gp_box_on_screen(&sight->camera, to_sight, box, &min, &max)) {
        min = (gp_vec3){-HUGE_VAL, -HUGE_VAL, sight->min_depth};
        max = (gp_vec3){HUGE_VAL, HUGE_VAL, HUGE_VAL};
    } else if (!is_open(work, min, max)) {
        return true;
    }
    if (!work->shaper.batch->shapes.count ||
        max.x - min.x + max.y - min.y < LARGE_BOX * (1 + window->half_size.x + window->half_size.y))
        return false;
    min.z =
        gp_max(gp_box_entry_depth(&sight->camera, to_sight, box, window->center, window->half_size),
               min.z);
    return !is_open(work, min, max);
}

/* Makes the batch's last group the one for these pieces. */
static bool open_group(gp_batch *batch, const gp_site *site, glpick_dimension dimension) {
    const gp_batch_group group = {site->object, site->instance, dimension, batch->shapes.count, 0};
    if (batch->groups.count) {
        const gp_batch_group *last = &batch->groups.items[batch->groups.count - 1];
        if (last->object == group.object && last->instance == group.instance &&
            last->dimension == dimension)
            return true;
        batch->groups.count -= !last->count;
    }
    return GP_PUSH(batch->allocator, batch->groups, group);
}

static bool gather_leaf(void *context, const gp_site *site, glpick_dimension dimension,
                        const uint32_t *pieces, uint32_t count) {
    gathering *work = context;
    gp_batch *batch = work->shaper.batch;
    if (count > work->budget)
        return false;
    work->budget -= count;
    work->out_of_memory = !open_group(batch, site, dimension);
    for (uint32_t i = 0; i < count && !work->out_of_memory; i++)
        work->out_of_memory = !gp_shape_piece(&work->shaper, site, dimension, pieces[i]);
    if (work->out_of_memory)
        return false;
    gp_batch_group *group = &batch->groups.items[batch->groups.count - 1];
    group->count = batch->shapes.count - group->first;
    return true;
}

glpick_status gp_batch_gather(gp_batch *batch, const gp_sight *sight, gp_rectangle area,
                              unsigned content, size_t budget, bool *complete,
                              glpick_error *error) {
    batch->area = area;
    batch->page_x = content == GP_FACES ? area.x - area.x % GP_PAGE : area.x;
    batch->page_y = content == GP_FACES ? area.y - area.y % GP_PAGE : area.y;
    batch->greater_is_nearer = sight->camera.perspective;
    batch->groups.count = batch->shapes.count = batch->shape_uvs.count = 0;
    if (!GP_RESERVE(batch->allocator, batch->coverage, gp_area(area)))
        return GP_FAIL_MEMORY(error);

    const gp_scene_traits *traits = &sight->scene->traits;
    const double mark_reach = gp_max(1, gp_max(traits->point_size_px, traits->line_width_px)) / 2;
    gathering work;
    gp_shaper_begin(&work.shaper, batch, sight, content);
    work.reach_px = batch->margin_px + 1.0 / 256 + (content == GP_FACES ? 0 : mark_reach);
    work.budget = budget;
    work.out_of_memory = false;
    work.probe = gp_window_probe(
        sight, (gp_vec2){area.x + area.width / 2.0, area.y + area.height / 2.0},
        (gp_vec2){(area.width - 1) / 2.0 + work.reach_px, (area.height - 1) / 2.0 + work.reach_px},
        0);
    work.probe.skip = owns_no_pixel;
    work.probe.skip_context = &work;
    *complete = gp_walk(sight, &work.probe, content & GP_ALL_DIMENSIONS, gather_leaf, &work);
    return work.out_of_memory ? GP_FAIL_MEMORY(error) : GLPICK_OK;
}

void gp_batch_free(gp_batch *batch) {
    GP_RELEASE(batch->allocator, batch->coverage);
    GP_RELEASE(batch->allocator, batch->groups);
    GP_RELEASE(batch->allocator, batch->shapes);
    GP_RELEASE(batch->allocator, batch->shape_uvs);
}
