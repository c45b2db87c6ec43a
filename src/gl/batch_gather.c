/* The culling before an ID pass. It drops only what cannot own a pixel of the window. */
#include "gl/batch.h"

/* How far behind a face something must be, relative to the depth range, for every GPU to agree. */
#define SURE_DEPTH 1e-4

typedef struct gathering {
    gp_batch *batch;
    const gp_sight *sight;
    gp_probe probe;
    gp_vec2 min, max; /* the outermost pixel centres */
    size_t budget;
    bool out_of_memory;
} gathering;

static bool has_center_between(double low, double high, double min, double max) {
    low = gp_max(low, min);
    high = gp_min(high, max);
    return low <= high && (double)(int32_t)(high - 0.5) + 0.5 >= low;
}

/* Lowers the probe's depth limit to a face that covers the whole window. */
static void note_cover(gathering *work, const gp_site *site, const gp_vec3 corners[3]) {
    const gp_sight *sight = work->sight;
    const double margin = 2 * work->batch->margin_px;
    double depth = -HUGE_VAL;
    for (int i = 0; i < 4; i++) {
        const gp_vec2 pixel = {i & 1 ? work->max.x + margin : work->min.x - margin,
                               i & 2 ? work->max.y + margin : work->min.y - margin};
        gp_spot spot;
        if (site->mesh->has_holes || !gp_meet_triangle(&sight->camera, pixel, corners, &spot) ||
            !gp_is_inside(sight->planes, sight->depth_plane_count, spot.at))
            return;
        depth = gp_max(depth, spot.at.z);
    }
    const double range = sight->camera.perspective ? depth : sight->max_depth - sight->min_depth;
    work->probe.max_depth = gp_min(work->probe.max_depth, depth + SURE_DEPTH * range);
}

/* Whether the window lies wholly outside one side of a triangle. */
static bool is_beside(const gathering *work, const gp_vec2 pixels[3]) {
    const gp_vec2 center = work->probe.center, half = work->probe.half_size;
    const gp_vec2 a = {pixels[1].x - pixels[0].x, pixels[1].y - pixels[0].y};
    const double side =
        copysign(1, gp_cross2(a, (gp_vec2){pixels[2].x - pixels[0].x, pixels[2].y - pixels[0].y}));
    bool beside = false;
    for (int i = 0; i < 3; i++) {
        const gp_vec2 from = pixels[i], to = pixels[i == 2 ? 0 : i + 1];
        const gp_vec2 edge = {to.x - from.x, to.y - from.y};
        beside |= side * gp_cross2(edge, (gp_vec2){center.x - from.x, center.y - from.y}) <
                  -(fabs(edge.y) * half.x + fabs(edge.x) * half.y);
    }
    return beside;
}

static bool face_may_show(gathering *work, const gp_site *site, uint32_t piece) {
    const gp_camera *camera = &work->sight->camera;
    gp_vec3 corners[3];
    gp_site_corners(site, GLPICK_DIMENSION_FACE, piece, corners);
    const double nearest = gp_min(corners[0].z, gp_min(corners[1].z, corners[2].z));
    if (nearest > work->probe.max_depth || gp_face_is_absent(work->sight, site, piece, corners))
        return false;
    if (work->batch->content & GP_VERTEX_DOTS)
        return true;
    if (camera->perspective && nearest < work->sight->min_depth) {
        note_cover(work, site, corners);
        return true;
    }
    const gp_vec2 pixels[3] = {gp_to_pixel(camera, corners[0]), gp_to_pixel(camera, corners[1]),
                               gp_to_pixel(camera, corners[2])};
    const double margin = work->batch->margin_px;
    const gp_vec2 low = {gp_min(pixels[0].x, gp_min(pixels[1].x, pixels[2].x)) - margin,
                         gp_min(pixels[0].y, gp_min(pixels[1].y, pixels[2].y)) - margin};
    const gp_vec2 high = {gp_max(pixels[0].x, gp_max(pixels[1].x, pixels[2].x)) + margin,
                          gp_max(pixels[0].y, gp_max(pixels[1].y, pixels[2].y)) + margin};
    if (!has_center_between(low.x, high.x, work->min.x, work->max.x) ||
        !has_center_between(low.y, high.y, work->min.y, work->max.y) || is_beside(work, pixels))
        return false;
    if (low.x < work->min.x && low.y < work->min.y && high.x > work->max.x && high.y > work->max.y)
        note_cover(work, site, corners);
    return true;
}

static bool keep(gp_batch *batch, const gp_site *site, glpick_dimension dimension, uint32_t piece) {
    gp_batch_group *last =
        batch->groups.count ? &batch->groups.items[batch->groups.count - 1] : NULL;
    if (last && last->object == site->object && last->instance == site->instance &&
        last->dimension == dimension)
        last->count++;
    else if (!GP_PUSH(
                 batch->allocator, batch->groups,
                 (gp_batch_group){site->object, site->instance, dimension, batch->pieces.count, 1}))
        return false;
    return GP_PUSH(batch->allocator, batch->pieces, piece);
}

static bool gather_leaf(void *context, const gp_site *site, glpick_dimension dimension,
                        const uint32_t *pieces, uint32_t count) {
    gathering *work = context;
    if (count > work->budget)
        return false;
    work->budget -= count;
    for (uint32_t i = 0; i < count; i++) {
        if (dimension == GLPICK_DIMENSION_FACE ? !face_may_show(work, site, pieces[i])
                                               : !gp_is_pickable(site->object))
            continue;
        if (!keep(work->batch, site, dimension, pieces[i])) {
            work->out_of_memory = true;
            return false;
        }
    }
    return true;
}

glpick_status gp_batch_gather(gp_batch *batch, const gp_sight *sight, gp_rectangle area,
                              unsigned content, size_t budget, bool *complete,
                              glpick_error *error) {
    batch->area = area;
    batch->content = content;
    batch->page_x = content == GP_FACES ? area.x - area.x % GP_PAGE : area.x;
    batch->page_y = content == GP_FACES ? area.y - area.y % GP_PAGE : area.y;
    batch->groups.count = batch->pieces.count = 0;

    gathering work = {.batch = batch,
                      .sight = sight,
                      .min = {area.x + 0.5, area.y + 0.5},
                      .max = {area.x + area.width - 0.5, area.y + area.height - 0.5},
                      .budget = budget};
    const gp_scene_traits *traits = &sight->scene->traits;
    const double mark_reach = gp_max(traits->point_size_px, traits->line_width_px) / 2;
    const double margin = 2 * batch->margin_px;
    work.probe = gp_window_probe(
        sight, (gp_vec2){area.x + area.width / 2.0, area.y + area.height / 2.0},
        (gp_vec2){(area.width - 1) / 2.0 + margin, (area.height - 1) / 2.0 + margin},
        content == GP_FACES ? 0 : mark_reach * sqrt(2));
    *complete = gp_walk(sight, &work.probe, content & GP_ALL_DIMENSIONS, gather_leaf, &work);
    return work.out_of_memory ? GP_FAIL_MEMORY(error) : GLPICK_OK;
}

void gp_batch_free(gp_batch *batch) {
    GP_RELEASE(batch->allocator, batch->groups);
    GP_RELEASE(batch->allocator, batch->pieces);
    GP_RELEASE(batch->allocator, batch->spare);
    GP_RELEASE(batch->allocator, batch->corners);
    GP_RELEASE(batch->allocator, batch->uvs);
    GP_RELEASE(batch->allocator, batch->runs);
}
