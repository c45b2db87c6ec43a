/* A point is in a lasso by the even-odd rule: a ray to its right crosses an odd number of sides. A
 * lasso may have very many sides, so its bounds are cut into horizontal bands of equal height, and
 * a counting sort lists the sides that reach each band. Every test looks only at the bands that it
 * spans.
 *
 * Segments and polygons are tested in one way for a box and a lasso. A segment is cut wherever it
 * crosses a side, and the middle of each stretch decides for all of it. A polygon that no side
 * passes through is wholly inside or wholly outside, and its middle tells which. */
#include "region/shape.h"

#include "base/error.h"
#include "geometry/clip.h"

#include <assert.h>

enum { MOST_BANDS = 256, MOST_LASSO_POINTS = 1000000 };
/* The limit on a circle's or a lasso's numbers, which keeps their rounding far below a pixel. */
#define FARTHEST_PX 1e12
/* A side is extended by this share at each end, so that no segment slips through a corner. */
#define SIDE_OVERHANG 1e-9
/* A polygon's side that is shorter than this has no reliable direction, and is ignored. */
#define SHORTEST_SIDE_PX 1e-9
/* A rectangle is widened by this many times slack_px, more than gp_shape_has shifts a point. */
#define RECTANGLE_SLACKS 2

static glpick_status check_region(const glpick_region *region, glpick_error *error) {
    const size_t count = region->coordinate_count;
    GP_CHECK_ENUM(region->shape, GLPICK_LASSO, "region shape", error);
    if (region->shape == GLPICK_BOX && count != 4)
        return GP_FAIL_ARGUMENT(error, "a box takes 4 numbers, not %zu", count);
    if (region->shape == GLPICK_CIRCLE && count != 3)
        return GP_FAIL_ARGUMENT(error, "a circle takes 3 numbers, not %zu", count);
    if (region->shape == GLPICK_LASSO && (count < 6 || count % 2))
        return GP_FAIL_ARGUMENT(
            error, "a lasso takes at least three points, as x, y pairs, not %zu numbers", count);
    if (count / 2 > MOST_LASSO_POINTS)
        return GP_FAIL(error, GLPICK_ERROR_LIMIT, "the lasso has %zu points, and the limit is %d",
                       count / 2, MOST_LASSO_POINTS);
    if (!region->coordinates)
        return GP_FAIL_ARGUMENT(error, "the region's coordinates are NULL");
    for (size_t i = 0; i < count; i++)
        if (!isfinite(region->coordinates[i]) ||
            (region->shape != GLPICK_BOX && fabs(region->coordinates[i]) > FARTHEST_PX))
            return GP_FAIL_ARGUMENT(error, "the region's number %zu is NaN, infinite or above 1e12",
                                    i);
    if (region->shape == GLPICK_CIRCLE && region->coordinates[2] < 0)
        return GP_FAIL_ARGUMENT(error, "the circle's radius is negative");
    return GLPICK_OK;
}

static int band_at(const gp_region_shape *shape, double y) {
    assert(shape->band_count > 0);
    const double share = (y - shape->bounds.min.y) / (shape->bounds.max.y - shape->bounds.min.y);
    return (int)gp_clamp(share * shape->band_count, 0, shape->band_count - 1);
}

static bool sort_into_bands(gp_region_shape *shape, const gp_allocator *allocator, uint32_t count) {
    shape->band_count = count < MOST_BANDS ? (int)count : MOST_BANDS;
    size_t *starts = shape->band_starts =
        gp_allocate_zeroed(allocator, (size_t)shape->band_count + 1, sizeof *starts);
    for (int filling = 0; starts && filling < 2; filling++) {
        for (uint32_t i = 0; i < count; i++) {
            const double a = shape->points[i].y, b = shape->points[i + 1].y;
            for (int band = band_at(shape, gp_min(a, b)); band <= band_at(shape, gp_max(a, b));
                 band++)
                if (filling)
                    shape->band_sides[--starts[band]] = i;
                else
                    starts[band]++;
        }
        for (int band = 1; !filling && band <= shape->band_count; band++)
            starts[band] += starts[band - 1];
        if (!filling && !(shape->band_sides =
                              gp_allocate(allocator, starts[shape->band_count], sizeof(uint32_t))))
            return false;
    }
    return starts;
}

glpick_status gp_shape_create(gp_region_shape *shape, const gp_allocator *allocator,
                              const gp_camera *camera, const glpick_region *region,
                              glpick_error *error) {
    GP_TRY(check_region(region, error));
    const double *numbers = region->coordinates;
    const uint32_t count = (uint32_t)(region->coordinate_count / 2);
    const gp_vec2 first = gp_cursor_to_pixel(camera, numbers[0], numbers[1]);
    *shape =
        (gp_region_shape){.kind = region->shape, .slack_px = camera->slack_px, .center = first};
    shape->points = gp_allocate(allocator, (size_t)count + 1, sizeof *shape->points);
    if (!shape->points)
        return GP_FAIL_MEMORY(error);
    if (shape->kind == GLPICK_CIRCLE)
        shape->radius = numbers[2] * camera->cursor_scale.x;
    gp_bounds all = {{first.x - shape->radius, first.y - shape->radius},
                     {first.x + shape->radius, first.y + shape->radius}};
    for (uint32_t i = 0; i < count; i++) {
        shape->points[i] = gp_cursor_to_pixel(camera, numbers[2 * i], numbers[2 * i + 1]);
        all = gp_bounds_of(all.min, all.max, shape->points[i]);
    }
    shape->points[count] = first;
    shape->bounds =
        (gp_bounds){{gp_max(all.min.x, 0), gp_max(all.min.y, 0)},
                    {gp_min(all.max.x, camera->width), gp_min(all.max.y, camera->height)}};
    if (!(shape->bounds.min.x < shape->bounds.max.x && shape->bounds.min.y < shape->bounds.max.y)) {
        shape->kind = GLPICK_BOX;
        shape->bounds = (gp_bounds){{0, 0}, {0, 0}};
    }
    if (shape->kind != GLPICK_LASSO || sort_into_bands(shape, allocator, count))
        return GLPICK_OK;
    gp_shape_free(shape, allocator);
    return GP_FAIL_MEMORY(error);
}

void gp_shape_free(gp_region_shape *shape, const gp_allocator *allocator) {
    gp_free(allocator, shape->points);
    gp_free(allocator, shape->band_sides);
    gp_free(allocator, shape->band_starts);
}

static gp_vec2 minus(gp_vec2 a, gp_vec2 b) {
    return (gp_vec2){a.x - b.x, a.y - b.y};
}

static gp_vec2 between(gp_vec2 a, gp_vec2 b, double t) {
    return (gp_vec2){a.x + (b.x - a.x) * t, a.y + (b.y - a.y) * t};
}

bool gp_shape_has(const gp_region_shape *shape, gp_vec2 point) {
    if (!gp_bounds_have(shape->bounds, point, shape->slack_px))
        return false;
    if (shape->kind != GLPICK_LASSO)
        return shape->kind == GLPICK_BOX ||
               gp_pixel_distance(point, shape->center) < shape->radius - shape->slack_px;
    const gp_vec2 at = {point.x + shape->slack_px, point.y + shape->slack_px};
    const int band = band_at(shape, at.y);
    bool inside = false;
    for (size_t i = shape->band_starts[band]; i < shape->band_starts[band + 1]; i++) {
        const gp_vec2 *side = &shape->points[shape->band_sides[i]];
        if ((side[0].y > at.y) != (side[1].y > at.y))
            inside ^=
                between(side[0], side[1], (at.y - side[0].y) / (side[1].y - side[0].y)).x > at.x;
    }
    return inside;
}

/* Iterates over the straight sides that may matter between two heights: the four of the bounds,
 * then a lasso's. A side that is in several bands comes once for each. */
typedef struct side_list {
    const gp_region_shape *shape;
    int corner;
    size_t next, end;
    gp_vec2 from, to;
} side_list;

static side_list sides_between(const gp_region_shape *shape, double top, double bottom) {
    side_list sides = {.shape = shape};
    if (shape->kind == GLPICK_LASSO) {
        sides.next = shape->band_starts[band_at(shape, top)];
        sides.end = shape->band_starts[band_at(shape, bottom) + 1];
    }
    return sides;
}

static bool next_side(side_list *sides) {
    const gp_region_shape *shape = sides->shape;
    if (sides->corner < 4) {
        const gp_vec2 min = shape->bounds.min, max = shape->bounds.max;
        const gp_vec2 corners[5] = {min, {max.x, min.y}, max, {min.x, max.y}, min};
        sides->from = corners[sides->corner];
        sides->to = corners[++sides->corner];
        return true;
    }
    if (sides->next == sides->end)
        return false;
    const gp_vec2 *side = &shape->points[shape->band_sides[sides->next++]];
    sides->from = side[0];
    sides->to = side[1];
    return true;
}

gp_overlap gp_shape_overlap(const gp_region_shape *shape, gp_bounds bounds) {
    const double margin = RECTANGLE_SLACKS * shape->slack_px;
    if (!gp_bounds_overlap(bounds, shape->bounds, margin))
        return GP_OUTSIDE;
    if (shape->kind == GLPICK_CIRCLE) {
        const gp_vec2 center = shape->center;
        const gp_vec2 nearest = {gp_clamp(center.x, bounds.min.x, bounds.max.x),
                                 gp_clamp(center.y, bounds.min.y, bounds.max.y)};
        if (gp_pixel_distance(nearest, center) > shape->radius + margin)
            return GP_OUTSIDE;
        if (hypot(gp_max(center.x - bounds.min.x, bounds.max.x - center.x),
                  gp_max(center.y - bounds.min.y, bounds.max.y - center.y)) >
            shape->radius - margin)
            return GP_PARTLY;
    }
    side_list sides = sides_between(shape, bounds.min.y - margin, bounds.max.y + margin);
    const gp_vec2 middle = between(bounds.min, bounds.max, 0.5), half = minus(bounds.max, middle);
    while (next_side(&sides)) {
        const gp_vec2 along = minus(sides.to, sides.from);
        if (gp_bounds_overlap(bounds, gp_bounds_of(sides.from, sides.to, sides.to), margin) &&
            fabs(gp_cross2(along, minus(middle, sides.from))) <=
                fabs(along.y) * (half.x + margin) + fabs(along.x) * (half.y + margin))
            return GP_PARTLY;
    }
    return gp_shape_has(shape, middle) ? GP_INSIDE : GP_OUTSIDE;
}

/* The first share of a segment's length, past `after`, at which it may cross the boundary, or 1. */
static double next_crossing(const gp_region_shape *shape, gp_vec2 from, gp_vec2 to, double after) {
    const gp_vec2 along = minus(to, from);
    double first = 1;
    side_list sides = sides_between(shape, gp_min(from.y, to.y), gp_max(from.y, to.y));
    while (next_side(&sides)) {
        const gp_vec2 side = minus(sides.to, sides.from), offset = minus(sides.from, from);
        const double t = gp_cross2(offset, side) / gp_cross2(along, side);
        const double on_side = gp_cross2(offset, along) / gp_cross2(along, side);
        if (t > after && t < first && fabs(on_side - 0.5) <= 0.5 + SIDE_OVERHANG)
            first = t;
    }
    if (shape->kind != GLPICK_CIRCLE)
        return first;
    const double length = hypot(along.x, along.y);
    const gp_vec2 offset = minus(shape->center, from);
    const double middle = (offset.x * along.x + offset.y * along.y) / length,
                 beside = gp_cross2(along, offset) / length;
    const double half_chord = sqrt(shape->radius * shape->radius - beside * beside);
    for (int sign = -1; sign <= 1; sign += 2) {
        const double t = (middle + sign * half_chord) / length;
        first = t > after && t < first ? t : first;
    }
    return first;
}

bool gp_shape_next_stretch(const gp_region_shape *shape, gp_vec2 from, gp_vec2 to,
                           double stretch[2]) {
    const double length = gp_pixel_distance(from, to), least = GP_TOUCH_SLACKS * shape->slack_px;
    while (stretch[1] < 1) {
        stretch[0] = stretch[1];
        stretch[1] =
            length > least ? next_crossing(shape, from, to, stretch[0] + least / length) : 1;
        const bool touch_only = stretch[0] > 0 && (stretch[1] - stretch[0]) * length <= least;
        if (!touch_only && gp_shape_has(shape, between(from, to, (stretch[0] + stretch[1]) / 2)))
            return true;
    }
    return false;
}

/* How far a point is on the inner side of a convex polygon's side `i`. */
static double distance_inside(const gp_vec2 *corners, int count, double winding, int i,
                              gp_vec2 point) {
    const gp_vec2 edge = minus(corners[(i + 1) % count], corners[i]);
    const double length = hypot(edge.x, edge.y);
    return length > SHORTEST_SIDE_PX ? winding * gp_cross2(edge, minus(point, corners[i])) / length
                                     : FARTHEST_PX;
}

/* Whether some of a segment is at least `inset` inside a convex polygon. Gives the middle of that
 * stretch, and its distance from the polygon's boundary. */
static bool passes_through(const gp_vec2 *corners, int count, double winding, double inset,
                           gp_vec2 from, gp_vec2 to, gp_vec2 *middle, double *clearance) {
    double range[2] = {0, 1};
    for (int i = 0; i < count; i++)
        gp_keep_positive(distance_inside(corners, count, winding, i, from) - inset,
                         distance_inside(corners, count, winding, i, to) - inset, range);
    *middle = between(from, to, (range[0] + range[1]) / 2);
    *clearance = FARTHEST_PX;
    for (int i = 0; i < count; i++)
        *clearance = gp_min(*clearance, distance_inside(corners, count, winding, i, *middle));
    return range[0] < range[1] && *clearance >= inset;
}

/* Looks for a point of the shape on either side of a point of its boundary. It starts at half the
 * clearance and comes 16 times closer each time, in case the shape is thin there. */
static bool find_beside(const gp_region_shape *shape, gp_vec2 point, gp_vec2 across,
                        double clearance, gp_vec2 *witness) {
    const double length = hypot(across.x, across.y);
    for (int attempt = 0; attempt < 8; attempt++) {
        const double step =
            ldexp(attempt & 1 ? -clearance : clearance, -1 - attempt / 2 * 4) / length;
        *witness = (gp_vec2){point.x + across.x * step, point.y + across.y * step};
        if (gp_shape_has(shape, *witness))
            return true;
    }
    return false;
}

/* gp_shape_polygon for a circle. `middle` is the mean of the polygon's corners. */
static gp_overlap circle_overlap(const gp_region_shape *shape, const gp_vec2 *corners, int count,
                                 double winding, gp_vec2 middle, gp_vec2 *witness) {
    gp_vec2 nearest = middle;
    bool all = true, holds_center = true;
    for (int i = 0; i < count; i++) {
        const gp_screen_segment edge = {
            .pixels = {corners[i], corners[(i + 1) % count]},
            .length_px = gp_pixel_distance(corners[i], corners[(i + 1) % count])};
        const gp_vec2 point =
            between(edge.pixels[0], edge.pixels[1], gp_segment_nearest(&edge, shape->center));
        if (gp_pixel_distance(point, shape->center) < gp_pixel_distance(nearest, shape->center))
            nearest = point;
        holds_center &= winding * gp_cross2(minus(edge.pixels[1], corners[i]),
                                            minus(shape->center, corners[i])) >=
                        0;
        all &= gp_pixel_distance(corners[i], shape->center) <= shape->radius;
    }
    nearest = holds_center ? shape->center : nearest;
    const double room = shape->radius - gp_pixel_distance(nearest, shape->center);
    *witness = between(nearest, middle, gp_min(room / 2 / gp_pixel_distance(nearest, middle), 1));
    return room <= GP_TOUCH_SLACKS * shape->slack_px ? GP_OUTSIDE : all ? GP_INSIDE : GP_PARTLY;
}

gp_overlap gp_shape_polygon(const gp_region_shape *shape, const gp_vec2 *corners, int count,
                            gp_vec2 *witness) {
    assert(count >= 3);
    gp_bounds bounds = {corners[0], corners[0]};
    gp_vec2 middle = {0, 0};
    double area = 0;
    for (int i = 0; i < count; i++) {
        bounds = gp_bounds_of(bounds.min, bounds.max, corners[i]);
        middle = between(middle, corners[i], 1.0 / (i + 1));
        area +=
            gp_cross2(minus(corners[i], corners[0]), minus(corners[(i + 1) % count], corners[0]));
    }
    const double winding = copysign(1, area);
    if (shape->kind == GLPICK_CIRCLE)
        return circle_overlap(shape, corners, count, winding, middle, witness);
    side_list sides = sides_between(shape, bounds.min.y, bounds.max.y);
    while (next_side(&sides)) {
        gp_vec2 point;
        double clearance;
        if (gp_bounds_overlap(bounds, gp_bounds_of(sides.from, sides.to, sides.to), 0) &&
            passes_through(corners, count, winding, GP_TOUCH_SLACKS * shape->slack_px, sides.from,
                           sides.to, &point, &clearance) &&
            find_beside(shape, point,
                        (gp_vec2){sides.from.y - sides.to.y, sides.to.x - sides.from.x}, clearance,
                        witness))
            return GP_PARTLY;
    }
    *witness = middle;
    return gp_shape_has(shape, middle) ? GP_INSIDE : GP_OUTSIDE;
}
