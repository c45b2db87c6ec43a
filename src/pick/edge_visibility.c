/* Finds an edge's nearest visible point, much as hidden-line removal does. It starts at the edge's
 * nearest point and marches outward both ways. Whenever a face is in the way, it works out the
 * interval of the edge that this face hides, its shadow, and jumps to the end of that. */
#include "pick/shadow_ray.h"

/* The step out of a shadow. Where a shadow's end cannot be worked out (a hole in a texture, a
 * point's disc) steps double, up to the longest. */
#define SHORTEST_STEP_PX 1e-4
#define LONGEST_STEP_PX 0.25
/* A step must clear the rounding of a large viewport, and a very short edge still takes several. */
#define STEP_IN_SLACKS 16
#define LONGEST_STEP_SHARE 0.25
/* An edge that is seen end on is tried this share of its length in, since a visible end is not
 * enough. */
#define END_ON_INSET 1e-3

typedef struct edge_march {
    const gp_query_context *ctx;
    const gp_piece_view *piece;
    const gp_screen_segment *segment;
    gp_occluder *occluder;
    uint64_t key;
    gp_vec3 ends[2];
    double step;      /* as a share of the segment */
    gp_target target; /* the last point that was tried */
    bool occluded;    /* whether it was `occluder` that hid it */
    bool beside;      /* whether it was outside the last shadow, and hidden only for rounding */
} edge_march;

static bool shows_at(edge_march *march, gp_bary_point point) {
    march->occluded = false;
    if (gp_is_in_hole(march->piece, &point))
        return false;
    if (!march->occluder)
        return true;
    march->target = gp_target_of(march->piece->instance, point.at, GLPICK_ELEMENT_EDGE, march->key);
    march->target.ends = march->ends;
    march->occluded = gp_is_hidden(march->ctx, &march->target, march->occluder);
    return !march->occluded;
}

/* Widens a range, which is the last point's place, to the stretch of the segment in its shadow. */
static void find_shadow(edge_march *march, double range[2]) {
    const gp_camera *camera = &march->ctx->camera;
    gp_shadow shadow;
    if (!march->occluded || !gp_shadow_at(march->occluder, &march->target, &shadow))
        return;
    const gp_vec3 from = gp_to_screen(camera, march->segment->ends[0].at),
                  to = gp_to_screen(camera, march->segment->ends[1].at),
                  point = gp_to_screen(camera, march->target.at);
    march->beside = false;
    range[0] = -HUGE_VAL;
    range[1] = HUGE_VAL;
    for (int i = 0; i < shadow.count; i++) {
        const gp_plane plane = shadow.planes[i];
        const double outside = i + 1 < shadow.count ? gp_max(-gp_plane_at(plane, point), 0) : 0;
        const double margin = i + 1 < shadow.count ? camera->slack_px + outside : 0;
        march->beside |= outside > camera->slack_px;
        gp_keep_positive(gp_plane_at(plane, from) + margin, gp_plane_at(plane, to) + margin, range);
    }
}

static bool shows_along(edge_march *march, double along) {
    return shows_at(march, gp_segment_point(&march->ctx->camera, march->segment, along));
}

/* Narrows a step down to where the edge comes into view. Which occluders were met on the way
 * depends on the BVHs' order, so the answer is moved to a whole number of shortest steps, which
 * does not. */
static double bisect(edge_march *march, double hidden, double visible) {
    const double step = copysign(march->step, visible - hidden);
    while (fabs(visible - hidden) > 1.5 * march->step) {
        const double middle = (hidden + visible) / 2;
        *(shows_along(march, middle) ? &visible : &hidden) = middle;
    }
    for (int i = 1; i <= 3; i++) {
        const double whole = (floor(hidden / step) + i) * step;
        if (whole > 0 && whole < 1 && shows_along(march, whole))
            return whole;
    }
    return visible;
}

static bool is_over_budget(const edge_march *march) {
    return march->occluder && gp_is_spent(march->occluder);
}

/* The first visible place from `start`, which is hidden; NaN if there is none within about `span`.
 * The span never shortens a step, so that the place does not depend on what was found before. */
static double first_visible(edge_march *march, double start, const double shadow[2], int forward,
                            double span) {
    const double sign = forward ? 1 : -1, limit = forward ? 1 - march->step : march->step;
    const double longest = gp_max(LONGEST_STEP_PX / march->segment->length_px, march->step);
    double along = start, step = march->step, shadow_end = shadow[forward];
    for (;;) {
        if (sign * (shadow_end - along) > 0) {
            /* Just beside a face, where rounding widens its shadow, there is no true end. */
            along = shadow_end;
            step = march->beside ? step : march->step;
        }
        if (!(sign * (limit - along) > march->step / 2 && fabs(along - start) <= span) ||
            is_over_budget(march))
            return (double)NAN;
        const double hidden = along;
        along = forward ? gp_min(along + step, limit) : gp_max(along - step, limit);
        step = gp_min(2 * step, longest);
        if (shows_along(march, along))
            return bisect(march, hidden, along);
        double range[2] = {along, along};
        find_shadow(march, range);
        shadow_end = range[forward];
    }
}

static double distance_at(const gp_screen_segment *segment, double along, gp_vec2 pixel) {
    const gp_vec2 from = segment->pixels[0], to = segment->pixels[1];
    return gp_pixel_distance(
        (gp_vec2){from.x + (to.x - from.x) * along, from.y + (to.y - from.y) * along}, pixel);
}

static double nearest_visible(edge_march *march, gp_vec2 pixel, double reach_px) {
    const gp_screen_segment *segment = march->segment;
    const double nearest = gp_segment_nearest(segment, pixel);
    if (segment->length_px == 0)
        return shows_at(march, gp_mix_points(&segment->ends[0], &segment->ends[1],
                                             gp_clamp(nearest, END_ON_INSET, 1 - END_ON_INSET)))
                   ? nearest
                   : (double)NAN;
    march->step = gp_min(gp_max(SHORTEST_STEP_PX, STEP_IN_SLACKS * march->ctx->camera.slack_px) /
                             segment->length_px,
                         LONGEST_STEP_SHARE);
    const double start = gp_clamp(nearest, march->step, 1 - march->step);
    if (shows_along(march, start))
        return nearest;
    double shadow[2] = {start, start};
    find_shadow(march, shadow);
    const double least = distance_at(segment, nearest, pixel);
    double span = sqrt(gp_max(reach_px * reach_px - least * least, 0)) / segment->length_px;
    double best = (double)NAN;
    for (int forward = 0; forward < 2; forward++) {
        const double found = first_visible(march, start, shadow, forward, span + march->step);
        if (!isnan(found) && !(fabs(found - start) > fabs(best - start))) {
            best = found;
            span = gp_min(fabs(found - start), span);
        }
    }
    return best;
}

bool gp_find_visible_point(const gp_piece_view *piece, const gp_screen_segment *segment,
                           gp_vec2 pixel, double reach_px, gp_occluder *occluder,
                           gp_element *edge) {
    const gp_query_context *ctx = piece->instance->ctx;
    const gp_piece numbers = gp_piece_numbers(piece);
    const uint64_t key = gp_piece_key(&numbers, GLPICK_DIMENSION_LINE, edge->corner);
    edge_march march = {
        ctx,
        piece,
        segment,
        occluder,
        key,
        .ends = {piece->corners[edge->corner], piece->corners[gp_next_corner(edge->corner)]}};
    const double along = nearest_visible(&march, pixel, reach_px);
    if (isnan(along) || is_over_budget(&march))
        return false;
    edge->point = gp_segment_point(&ctx->camera, segment, along);
    edge->distance_px = distance_at(segment, along, pixel);
    return edge->distance_px <= reach_px;
}
