/* Exact visibility. A piece's shadow volume is bounded by a plane through the eye and each of its
 * sides, and by the piece's own plane. An element is visible if any of it is left after every
 * shadow volume has been subtracted. */
#include "reference.h"
#include "support/check.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Distances behind a face's plane, in world units. A point within ON_PLANE is surely visible, and
 * one beyond ROUNDING is surely hidden. Between them, either answer is right. */
#define ON_PLANE 1e-10
#define ROUNDING 2e-5

static double behind(const ref_piece *piece, const ref_point *point) {
    return dot3(piece->behind, point->world) + piece->behind[3];
}

/* How far behind the piece's plane its shadow starts. A polygon that touches the plane and then
 * runs behind it, as a neighbouring face does, gets no tolerance: that would uncover a thin strip
 * along the shared corner or side. */
static double depth_tolerance(const ref_piece *piece, const ref_polygon *polygon, verdict level) {
    bool touches = false, leaves = false;
    for (uint32_t i = 0; i < polygon->count; i++) {
        touches |= fabs(behind(piece, &polygon->points[i])) < ON_PLANE;
        leaves |= behind(piece, &polygon->points[i]) > ROUNDING;
    }
    return touches && leaves ? -ON_PLANE : level == YES ? ON_PLANE : ROUNDING;
}

/* The signed distance from one plane of the piece's shadow volume, positive inside. The planes
 * through the sides come first, and the last is the piece's own. */
static double in_shadow(const reference *ref, const ref_piece *piece, uint32_t plane,
                        const ref_point *point, double tolerance) {
    if (plane == piece->side_count)
        return behind(piece, point) - tolerance;
    const ref_side *side = &ref->piece_sides.at[piece->first_point + plane];
    return side->a * point->x + side->b * point->y + side->c * point->w;
}

static number_list occluders(const reference *ref, const ref_element *owner,
                             const ref_polygon *polygon) {
    double box[4];
    polygon_box(polygon, box);
    number_list near = ref_pieces_near(ref, box);
    uint32_t kept = 0;
    for (uint32_t i = 0; i < near.count; i++)
        if (!ref_owns(ref, &ref->primitives.at[ref->pieces.at[near.at[i]].face], owner))
            near.at[kept++] = near.at[i];
    near.count = kept;
    return near;
}

double ref_piece_margin(const reference *ref, const ref_piece *piece, double x, double y) {
    const ref_side *sides = ref->piece_sides.at + piece->first_point;
    double margin = INFINITY;
    for (uint32_t i = 0; i < piece->side_count; i++)
        margin = fmin(margin, sides[i].a * x + sides[i].b * y + sides[i].c);
    return margin;
}

bool ref_is_solid(const reference *ref, const ref_element *element, const ref_point *point) {
    const glpick_material_desc *mask = &ref->scene->objects[element->object].mask;
    return !element->masked || texel_is_solid(mask, (int)floor(point->uv[0] * mask->width),
                                              (int)floor(point->uv[1] * mask->height));
}

/* The next parameter after `t` at which the segment enters another texel, or 1. */
static double texel_end(const glpick_material_desc *mask, const ref_point ends[2], double t) {
    double next = 1;
    for (int i = 0; i < 2 && mask->alpha; i++) {
        const double size = i ? mask->height : mask->width;
        const double start = ends[0].uv[i] * size, step = ends[1].uv[i] * size - start;
        if (step != 0)
            next = fmin(next, (floor(start + (t + 1e-9) * step) + (step > 0) - start) / step);
    }
    return next;
}

static void add_span(ref_spans *spans, const ref_point ends[2], double from, double to) {
    assert_that(spans->count < MAX_SPANS, "the reference's span list is full");
    spans->ends[spans->count][0] = point_between(ends, ends + 1, from);
    spans->ends[spans->count++][1] = point_between(ends, ends + 1, to);
}

void ref_drawn_spans(const reference *ref, const ref_element *element, ref_spans *spans) {
    ref_polygon polygon;
    element_polygon(ref, element, &polygon);
    polygon_clip(ref, &polygon);
    spans->count = 0;
    if (!polygon.count)
        return;
    const ref_point ends[] = {polygon.points[0], polygon.points[polygon.count - 1]};
    double from = 0;
    while (from < 1) {
        const double to = texel_end(&ref->scene->objects[element->object].mask, ends, from);
        const ref_point middle = point_between(ends, ends + 1, (from + to) / 2);
        if (ref_is_solid(ref, element, &middle))
            add_span(spans, ends, from, to);
        from = to;
    }
}

static verdict visible_past(const reference *ref, const ref_piece *piece, const ref_point *point) {
    if (ref_piece_margin(ref, piece, point->x / point->w, point->y / point->w) < 0)
        return YES;
    const double depth = behind(piece, point);
    return verdict_of(depth < ON_PLANE, depth < ROUNDING);
}

verdict ref_group_point_visible(const reference *ref, const ref_group *group,
                                const ref_point *point) {
    verdict visible = YES;
    for (uint32_t i = 0; i < ref->pieces.count; i++)
        if (!ref_in_group(group, &ref->primitives.at[ref->pieces.at[i].face]))
            visible = both(visible, visible_past(ref, &ref->pieces.at[i], point));
    return visible;
}

verdict ref_point_visible(const reference *ref, const ref_element *owner, const ref_point *point) {
    ref_polygon polygon;
    polygon.count = 1;
    polygon.points[0] = *point;
    if (!polygon_clip(ref, &polygon) ||
        (owner->corner_count == 1 && !ref_is_solid(ref, owner, point)))
        return NO;
    verdict visible = YES;
    const number_list near = occluders(ref, owner, &polygon);
    for (uint32_t i = 0; i < near.count; i++)
        visible = both(visible, visible_past(ref, &ref->pieces.at[near.at[i]], point));
    free(near.at);
    return visible;
}

typedef struct interval {
    double from, to;
} interval;

static int compare_intervals(const void *a, const void *b) {
    const double first = ((const interval *)a)->from, second = ((const interval *)b)->from;
    return (first > second) - (first < second);
}

static interval shadow_on(const reference *ref, const ref_piece *piece, const ref_polygon *segment,
                          double tolerance) {
    interval shadow = {0, 1};
    for (uint32_t plane = 0; plane <= piece->side_count; plane++) {
        const double a = in_shadow(ref, piece, plane, &segment->points[0], tolerance);
        const double b = in_shadow(ref, piece, plane, &segment->points[1], tolerance);
        if (a < 0 && b < 0)
            return (interval){1, 1};
        if (a < 0)
            shadow.from = fmax(shadow.from, a / (a - b));
        if (b < 0)
            shadow.to = fmin(shadow.to, a / (a - b));
    }
    return shadow.from < shadow.to ? shadow : (interval){1, 1};
}

/* The shortest visible span that counts. The library samples an alpha mask four times a pixel along
 * an edge, so with a mask it may miss a span shorter than that. */
static double shortest_span_px(const reference *ref, verdict level) {
    bool holes = false;
    for (uint32_t i = 0; i < ref->scene->object_count; i++)
        holes |= ref->scene->objects[i].mask.alpha != NULL;
    return level != YES ? 1e-6 : holes ? 0.25 : 0.01;
}

static void add_visible_spans(const reference *ref, const ref_element *edge,
                              const ref_polygon *segment, verdict level, ref_spans *spans) {
    const number_list near = occluders(ref, edge, segment);
    interval *shadows = test_allocate(near.count + 1, sizeof *shadows);
    for (uint32_t i = 0; i < near.count; i++) {
        const ref_piece *piece = &ref->pieces.at[near.at[i]];
        shadows[i] = shadow_on(ref, piece, segment, depth_tolerance(piece, segment, level));
    }
    shadows[near.count] = (interval){1, 1};
    qsort(shadows, near.count, sizeof *shadows, compare_intervals);
    double reached = 0;
    for (uint32_t i = 0; i <= near.count; reached = fmax(reached, shadows[i++].to)) {
        if (shadows[i].from <= reached)
            continue;
        add_span(spans, segment->points, reached, shadows[i].from);
        const ref_point *a = spans->ends[spans->count - 1], *b = a + 1;
        spans->count -=
            point_distance_px(a, b->x / b->w, b->y / b->w) < shortest_span_px(ref, level);
    }
    free(shadows);
    free(near.at);
}

void ref_visible_spans(const reference *ref, const ref_element *edge, verdict level,
                       ref_spans *spans) {
    ref_spans drawn;
    ref_drawn_spans(ref, edge, &drawn);
    spans->count = 0;
    for (uint32_t i = 0; i < drawn.count; i++)
        add_visible_spans(ref, edge, &(ref_polygon){2, {drawn.ends[i][0], drawn.ends[i][1]}}, level,
                          spans);
}

static bool cut_by_shadow_plane(const reference *ref, const ref_piece *piece, uint32_t plane,
                                double tolerance, double sign, ref_polygon *uncovered) {
    double values[MAX_POINTS];
    for (uint32_t i = 0; i < uncovered->count; i++)
        values[i] = sign * in_shadow(ref, piece, plane, &uncovered->points[i], tolerance);
    polygon_cut(uncovered, values);
    return fabs(polygon_area(uncovered)) > 1e-11;
}

static void copy_polygon(ref_polygon *to, const ref_polygon *from) {
    to->count = from->count;
    memcpy(to->points, from->points, from->count * sizeof *from->points);
}

static bool is_clear_of(const reference *ref, const ref_piece *piece, double tolerance,
                        const ref_polygon *uncovered) {
    for (uint32_t plane = 0; plane <= piece->side_count; plane++) {
        uint32_t outside = 0;
        while (outside < uncovered->count &&
               in_shadow(ref, piece, plane, &uncovered->points[outside], tolerance) < 0)
            outside++;
        if (outside == uncovered->count)
            return true;
    }
    ref_polygon rest;
    copy_polygon(&rest, uncovered);
    for (uint32_t plane = piece->side_count + 1; plane--;)
        if (!cut_by_shadow_plane(ref, piece, plane, tolerance, 1, &rest))
            return true;
    return false;
}

/* Whether any of `uncovered` is left after subtracting the shadows of the occluders from `next` on.
 * `whole` is the piece that it was cut from. Only what lies in `region` counts, unless that is
 * NULL. */
static bool survives(const reference *ref, const number_list *near, uint32_t next, verdict level,
                     const ref_polygon *whole, const ref_polygon *uncovered,
                     const glpick_region *region) {
    if (region && !ref_polygon_touches(uncovered, region))
        return false;
    for (; next < near->count; next++) {
        const ref_piece *piece = &ref->pieces.at[near->at[next]];
        const double tolerance = depth_tolerance(piece, whole, level);
        if (is_clear_of(ref, piece, tolerance, uncovered))
            continue;
        ref_polygon rest, outside;
        copy_polygon(&rest, uncovered);
        for (uint32_t plane = 0; plane <= piece->side_count; plane++) {
            copy_polygon(&outside, &rest);
            if (cut_by_shadow_plane(ref, piece, plane, tolerance, -1, &outside) &&
                survives(ref, near, next + 1, level, whole, &outside, region))
                return true;
            cut_by_shadow_plane(ref, piece, plane, tolerance, 1, &rest);
        }
        return false;
    }
    return true;
}

bool ref_face_shows_in(const reference *ref, const ref_element *face, verdict level,
                       const glpick_region *region) {
    bool shows = false;
    for (uint32_t i = 0; i < face->piece_count && !shows; i++) {
        ref_polygon whole;
        piece_polygon(ref, &ref->pieces.at[face->first_piece + i], &whole);
        number_list near = occluders(ref, face, &whole);
        uint32_t kept = 0;
        for (uint32_t k = 0; k < near.count; k++) {
            const ref_piece *piece = &ref->pieces.at[near.at[k]];
            if (!is_clear_of(ref, piece, depth_tolerance(piece, &whole, level), &whole))
                near.at[kept++] = near.at[k];
        }
        near.count = kept;
        shows = survives(ref, &near, 0, level, &whole, &whole, region);
        free(near.at);
    }
    return shows;
}

bool ref_shows(const reference *ref, const ref_element *element, verdict level) {
    if (element->corner_count == 1)
        return ref_point_visible(ref, element, &ref_corner(ref, element, 0)->at) >= level;
    if (element->corner_count > 2)
        return ref_face_shows_in(ref, element, level, NULL);
    ref_spans spans;
    ref_visible_spans(ref, element, level, &spans);
    return spans.count > 0;
}

ref_point ref_piece_point(const ref_piece *piece, double x, double y) {
    double weights[3];
    for (int i = 0; i < 3; i++) {
        const ref_point *a = &piece->triangle[(i + 1) % 3], *b = &piece->triangle[(i + 2) % 3];
        weights[i] = (a->x - x * a->w) * (b->y - y * b->w) - (a->y - y * a->w) * (b->x - x * b->w);
    }
    ref_point point = {.all = {0}};
    for (size_t k = 0; k < COUNT_OF(point.all); k++)
        for (int i = 0; i < 3; i++)
            point.all[k] +=
                piece->triangle[i].all[k] * weights[i] / (weights[0] + weights[1] + weights[2]);
    return point;
}

/* The range of depths that the piece has within `slack_px` of a position. */
static interval depths_near(const ref_piece *piece, double x, double y, double slack_px) {
    const double depth = ref_piece_point(piece, x, y).depth;
    const double spread = fabs(ref_piece_point(piece, x + slack_px, y).depth - depth) +
                          fabs(ref_piece_point(piece, x, y + slack_px).depth - depth) +
                          fmax(ROUNDING, 0.005 * slack_px);
    return (interval){depth - spread, depth + spread};
}

ref_front ref_front_at(const reference *ref, double x, double y, double slack_px) {
    const number_list near =
        ref_pieces_near(ref, (double[]){x - slack_px, y - slack_px, x + slack_px, y + slack_px});
    double farthest = INFINITY;
    for (uint32_t i = 0; i < near.count; i++)
        if (ref_piece_margin(ref, &ref->pieces.at[near.at[i]], x, y) >= slack_px)
            farthest = fmin(farthest, depths_near(&ref->pieces.at[near.at[i]], x, y, slack_px).to);
    ref_front front = {.background = isinf(farthest)};
    for (uint32_t i = 0; i < near.count; i++) {
        const ref_piece *piece = &ref->pieces.at[near.at[i]];
        if (ref_piece_margin(ref, piece, x, y) < -slack_px ||
            depths_near(piece, x, y, slack_px).from > farthest)
            continue;
        assert_that(front.count < COUNT_OF(front.pieces), "the reference's front list is full");
        front.pieces[front.count++] = piece;
    }
    free(near.at);
    return front;
}
