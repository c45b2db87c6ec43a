/* Neighbouring rays meet the same nodes and triangles. So the BVH is traversed once, for the window
 * round them all, and each triangle is projected once, as a rasteriser would. The pixels within its
 * bounds then get the exact test of a single ray. */
#include "pick/window_scan.h"

/* A triangle's bounds are widened by this multiple of the camera's slack, so that they stay wider
 * than the exact test. */
#define BOUNDS_SLACKS 2
enum {
    MOST_AREA_PER_PIXEL = 256,
    /* Work is counted in exact tests. Past this much for each pixel, rays are quicker apart. */
    MOST_WORK_PER_PIXEL = 24,
    WORK_PER_TRIANGLE = 3
};

typedef struct window_scan {
    gp_traversal traversal;
    gp_front_search *searches;
    size_t count;
    float x[GP_MOST_SCANNED], y[GP_MOST_SCANNED]; /* from the window's centre */
    uint64_t all, without_face;                   /* sets of pixels */
    int work_left;
} window_scan;

/* Rounding to floats keeps the order of numbers, so it loses no pixel. */
static uint64_t pixels_within(const window_scan *scan, gp_vec2 low, gp_vec2 high) {
    const gp_float4 left = gp_splat_float((float)low.x), right = gp_splat_float((float)high.x),
                    top = gp_splat_float((float)low.y), bottom = gp_splat_float((float)high.y);
    uint64_t within = 0;
    for (size_t i = 0; i < GP_MOST_SCANNED; i += 4) {
        const gp_float4 x = gp_load_floats(scan->x + i), y = gp_load_floats(scan->y + i);
        const gp_int4 across = gp_and4(gp_at_least4(x, left), gp_at_least4(right, x)),
                      down = gp_and4(gp_at_least4(y, top), gp_at_least4(bottom, y));
        within |= (uint64_t)gp_mask_bits(gp_and4(across, down)) << i;
    }
    return within & scan->all;
}

/* The pixels whose rays may hit a triangle that has this range of depths. */
static uint64_t pixels_near(const window_scan *scan, const gp_piece_view *face, double nearest,
                            double farthest) {
    const gp_camera *camera = &face->instance->ctx->camera;
    const gp_vec2 center = scan->traversal.center, half = scan->traversal.half_size;
    if (!(gp_camera_w(camera, nearest) > 0))
        return scan->all;
    const gp_vec2 a = gp_to_pixel(camera, face->corners[0]),
                  b = gp_to_pixel(camera, face->corners[1]),
                  c = gp_to_pixel(camera, face->corners[2]);
    const double margin =
        BOUNDS_SLACKS * gp_slack(camera, gp_max(farthest, -nearest)) / gp_camera_w(camera, nearest);
    const gp_vec2 low = {gp_min(a.x, gp_min(b.x, c.x)) - margin - center.x,
                         gp_min(a.y, gp_min(b.y, c.y)) - margin - center.y};
    const gp_vec2 high = {gp_max(a.x, gp_max(b.x, c.x)) + margin - center.x,
                          gp_max(a.y, gp_max(b.y, c.y)) + margin - center.y};
    if (gp_max(gp_max(low.x, -high.x) - half.x, gp_max(low.y, -high.y) - half.y) > 0)
        return 0;
    return pixels_within(scan, low, high);
}

static bool scan_leaf(void *data, const gp_instance_view *instance, glpick_dimension dimension,
                      const uint32_t *pieces, uint32_t count) {
    window_scan *scan = data;
    bool any_hit = false;
    for (uint32_t i = 0; i < count; i++) {
        const gp_piece_view face = gp_view_piece(instance, GLPICK_DIMENSION_FACE, pieces[i]);
        const gp_vec3 *corners = face.corners;
        const double nearest = gp_min(corners[0].z, gp_min(corners[1].z, corners[2].z)),
                     farthest = gp_max(corners[0].z, gp_max(corners[1].z, corners[2].z));
        /* A hit's depth is a blend of the corners', which rounding may take just outside them. */
        const double least = nearest - GP_DOUBLE_ROUNDING * gp_max(farthest, -nearest);
        scan->work_left -= WORK_PER_TRIANGLE;
        for (uint64_t left = pixels_near(scan, &face, nearest, farthest); left; left &= left - 1) {
            gp_front_search *search = &scan->searches[gp_lowest_bit(left)];
            if (least > search->traversal.max_depth)
                continue;
            scan->work_left--;
            if (gp_front_search_try(search, &face)) {
                scan->without_face &= ~((uint64_t)1 << gp_lowest_bit(left));
                any_hit = true;
            }
        }
    }
    (void)dimension;
    if (any_hit && !scan->without_face) {
        double max_depth = -HUGE_VAL;
        for (size_t i = 0; i < scan->count; i++)
            max_depth = gp_max(max_depth, scan->searches[i].traversal.max_depth);
        scan->traversal.max_depth = max_depth;
    }
    return scan->work_left > 0;
}

gp_scan_result gp_scan_window(const gp_query_context *ctx, const gp_vec2 *pixels, size_t count,
                              gp_front_search *searches) {
    assert(count > 0 && count <= GP_MOST_SCANNED);
    gp_vec2 low = pixels[0], high = low;
    for (size_t i = 1; i < count; i++) {
        low = (gp_vec2){gp_min(low.x, pixels[i].x), gp_min(low.y, pixels[i].y)};
        high = (gp_vec2){gp_max(high.x, pixels[i].x), gp_max(high.y, pixels[i].y)};
    }
    const gp_vec2 size = {high.x - low.x, high.y - low.y};
    if ((size.x + 1) * (size.y + 1) > (double)MOST_AREA_PER_PIXEL * (double)count)
        return GP_TOO_SPARSE;
    const gp_vec2 half = {size.x / 2, size.y / 2}, center = {low.x + half.x, low.y + half.y};
    const uint64_t all = UINT64_MAX >> (GP_MOST_SCANNED - count);
    window_scan scan = {.traversal = gp_window_traversal(ctx, center, half, 0),
                        .searches = searches,
                        .count = count,
                        .all = all,
                        .without_face = all,
                        .work_left = MOST_WORK_PER_PIXEL * (int)count};
    for (size_t i = 0; i < count; i++) {
        scan.x[i] = (float)(pixels[i].x - center.x);
        scan.y[i] = (float)(pixels[i].y - center.y);
        gp_front_search_begin(&searches[i], ctx, pixels[i]);
    }
    return gp_traverse_bvhs(ctx, &ctx->sources[GP_SCENE_SOURCE], &scan.traversal, GP_FACES,
                            scan_leaf, &scan)
               ? GP_SCANNED
               : GP_TOO_CROWDED;
}
