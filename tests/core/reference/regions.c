/* Which elements a box, a circle or a lasso selects. */
#include "reference.h"
#include "support/check.h"

#include <math.h>
#include <stdlib.h>

enum { OUTSIDE = 1, INSIDE = 2 }; /* bits: the sides of the boundary that a polygon reaches */

typedef struct xy {
    double x, y;
} xy;

static xy pixel_of(const ref_point *point) {
    return (xy){point->x / point->w, point->y / point->w};
}

static size_t boundary_size(const glpick_region *region) {
    return region->shape == GLPICK_BOX ? 4 : region->coordinate_count / 2;
}

static xy boundary_point(const glpick_region *region, size_t i) {
    const double *c = region->coordinates;
    i %= boundary_size(region);
    if (region->shape == GLPICK_BOX)
        return (xy){c[i == 1 || i == 2 ? 2 : 0], c[i >= 2 ? 3 : 1]};
    return (xy){c[2 * i], c[2 * i + 1]};
}

static bool left_of(xy a, xy b, xy p) {
    return (b.x - a.x) * (p.y - a.y) > (b.y - a.y) * (p.x - a.x);
}

static bool crosses(xy a, xy b, xy c, xy d) {
    return left_of(a, b, c) != left_of(a, b, d) && left_of(c, d, a) != left_of(c, d, b);
}

static bool region_holds(const glpick_region *region, xy p) {
    const double *c = region->coordinates;
    if (region->shape == GLPICK_CIRCLE)
        return hypot(p.x - c[0], p.y - c[1]) < c[2];
    bool inside = false;
    for (size_t i = 0; i < boundary_size(region); i++)
        inside ^=
            crosses(p, (xy){-1e5, -3e4}, boundary_point(region, i), boundary_point(region, i + 1));
    return inside;
}

static bool polygon_holds(const ref_point *points, uint32_t count, xy p) {
    uint32_t lefts = 0;
    for (uint32_t i = 0; i < count; i++)
        lefts += left_of(pixel_of(&points[i]), pixel_of(&points[(i + 1) % count]), p);
    return count > 2 && (lefts == 0 || lefts == count);
}

static int classify(const glpick_region *region, const ref_point *points, uint32_t count) {
    int where = 0;
    for (uint32_t i = 0; i < count; i++) {
        const ref_point *a = &points[i], *b = &points[(i + 1) % count];
        where |= region_holds(region, pixel_of(a)) ? INSIDE : OUTSIDE;
        if (region->shape == GLPICK_CIRCLE) {
            const xy center = {region->coordinates[0], region->coordinates[1]};
            const ref_point nearest = segment_nearest(a, b, center.x, center.y);
            if (region_holds(region, pixel_of(&nearest)) || polygon_holds(points, count, center))
                where |= INSIDE;
            continue;
        }
        for (size_t k = 0; k < boundary_size(region); k++)
            if (crosses(pixel_of(a), pixel_of(b), boundary_point(region, k),
                        boundary_point(region, k + 1)) ||
                polygon_holds(points, count, boundary_point(region, k)))
                return INSIDE | OUTSIDE;
    }
    return where;
}

bool ref_polygon_touches(const ref_polygon *polygon, const glpick_region *region) {
    return classify(region, polygon->points, polygon->count) & INSIDE;
}

/* Which sides of the boundary an element reaches, after clipping and its alpha mask. */
static int classify_element(const reference *ref, const ref_element *element,
                            const glpick_region *region) {
    int where = 0;
    if (element->corner_count <= 2) {
        ref_spans spans;
        ref_drawn_spans(ref, element, &spans);
        for (uint32_t i = 0; i < spans.count; i++)
            where |= classify(region, spans.ends[i], 2);
    }
    for (uint32_t i = 0; i < element->piece_count; i++) {
        const ref_piece *piece = &ref->pieces.at[element->first_piece + i];
        where |= classify(region, ref->piece_points.at + piece->first_point, piece->point_count);
    }
    return where;
}

static bool is_unclipped(const reference *ref, const ref_point *point) {
    ref_polygon polygon;
    polygon.count = 1;
    polygon.points[0] = *point;
    return polygon_clip(ref, &polygon);
}

/* The centre of a concave face need not be on it. */
static bool holds_its_center(const reference *ref, const ref_element *element) {
    const ref_point center = ref_center(ref, element);
    for (uint32_t i = 0; i < element->piece_count; i++)
        if (ref_piece_margin(ref, &ref->pieces.at[element->first_piece + i], center.x / center.w,
                             center.y / center.w) >= 0)
            return true;
    return element->corner_count <= 2 && ref_is_solid(ref, element, &center);
}

static verdict center_rule(const reference *ref, const ref_element *element,
                           const glpick_region *region) {
    const ref_point center = ref_center(ref, element);
    if (!is_unclipped(ref, &center) || !region_holds(region, pixel_of(&center)))
        return NO;
    const verdict on_it = verdict_of(holds_its_center(ref, element), true);
    return region->flags & GLPICK_THROUGH ? on_it
                                          : both(on_it, ref_point_visible(ref, element, &center));
}

static bool owns_a_pixel(const reference *ref, const ref_element *face,
                         const glpick_region *region) {
    for (uint32_t i = 0; i < face->piece_count; i++) {
        const ref_piece *piece = &ref->pieces.at[face->first_piece + i];
        for (int row = (int)piece->box[1]; row < piece->box[3]; row++)
            for (int column = (int)piece->box[0]; column < piece->box[2]; column++) {
                const xy p = {column + 0.5, row + 0.5};
                if (ref_piece_margin(ref, piece, p.x, p.y) <= 0 || !region_holds(region, p))
                    continue;
                if (region->flags & GLPICK_THROUGH)
                    return true;
                const ref_front front = ref_front_at(ref, p.x, p.y, 1e-4);
                if (!front.background && front.count == 1 && front.pieces[0] == piece)
                    return true;
            }
    }
    return false;
}

static verdict touch_rule(const reference *ref, const ref_element *element,
                          const glpick_region *region) {
    if (element->corner_count == 1)
        return center_rule(ref, element, region);
    if (!(classify_element(ref, element, region) & INSIDE))
        return element->masked && region->flags & GLPICK_THROUGH
                   ? MAYBE
                   : both(MAYBE, center_rule(ref, element, region));
    const bool through = region->flags & GLPICK_THROUGH;
    if ((through && !element->masked) || center_rule(ref, element, region) == YES)
        return YES;
    if (through) /* An alpha mask is sampled, so a thin solid strip may be missed. */
        return verdict_of(owns_a_pixel(ref, element, region), true);
    if (element->corner_count > 2)
        return ref_face_shows_in(ref, element, MAYBE, region)
                   ? verdict_of(owns_a_pixel(ref, element, region), true)
                   : both(MAYBE, center_rule(ref, element, region));
    ref_spans spans;
    ref_visible_spans(ref, element, MAYBE, &spans);
    for (uint32_t i = 0; i < spans.count; i++)
        if (classify(region, spans.ends[i], 2) & INSIDE)
            return MAYBE;
    return NO;
}

/* docs/answers.md does not say whether a clipped or masked element can be wholly inside, so such an
 * element is at most MAYBE. */
static verdict inside_rule(const reference *ref, const ref_element *element,
                           const glpick_region *region) {
    if (classify_element(ref, element, region) & OUTSIDE)
        return NO;
    bool whole = !element->masked;
    for (uint32_t i = 0; i < element->corner_count; i++)
        whole &= is_unclipped(ref, &ref_corner(ref, element, i)->at);
    return both(verdict_of(whole, true), touch_rule(ref, element, region));
}

verdict ref_selected(const reference *ref, const ref_element *element,
                     const glpick_region *region) {
    if (element->drawn == NO)
        return NO;
    return both(element->drawn, region->rule == GLPICK_CENTER   ? center_rule(ref, element, region)
                                : region->rule == GLPICK_INSIDE ? inside_rule(ref, element, region)
                                                                : touch_rule(ref, element, region));
}

/* The mean of the group's vertices, each counted once. */
static ref_point group_center(const reference *ref, const ref_group *group) {
    bool *counted = test_allocate(ref->positions.count, sizeof *counted);
    ref_point mean = {.all = {0}};
    uint32_t count = 0;
    for (uint32_t i = 0; i < ref->primitives.count; i++) {
        const ref_element *member = &ref->primitives.at[i];
        for (uint32_t k = 0; k < member->corner_count && ref_in_group(group, member); k++) {
            const uint32_t position = ref->corners.at[member->first_corner + k];
            if (!counted[position])
                mean = point_between(&mean, &ref->positions.at[position].at, 1.0 / ++count);
            counted[position] = true;
        }
    }
    free(counted);
    return mean;
}

static verdict group_center_rule(const reference *ref, const ref_group *group,
                                 const glpick_region *region) {
    const ref_point center = group_center(ref, group);
    if (!is_unclipped(ref, &center) || !region_holds(region, pixel_of(&center)))
        return NO;
    return region->flags & GLPICK_THROUGH ? YES : ref_group_point_visible(ref, group, &center);
}

/* A group is touched if any of its primitives is. It is inside if it is touched and every
 * primitive that is on screen is inside, whether or not it is hidden. */
verdict ref_group_selected(const reference *ref, const ref_group *group,
                           const glpick_region *region) {
    if (region->rule == GLPICK_CENTER)
        return group_center_rule(ref, group, region);
    const glpick_region everywhere = {.shape = GLPICK_BOX,
                                      .flags = GLPICK_THROUGH,
                                      .coordinates = (double[]){-1, -2, 9e3, 8e3},
                                      .coordinate_count = 4};
    glpick_region touch = *region, inside = *region;
    touch.rule = GLPICK_TOUCH;
    inside.flags |= GLPICK_THROUGH;
    verdict touched = NO, contained = YES;
    for (uint32_t i = 0; i < ref->primitives.count; i++) {
        const ref_element *member = &ref->primitives.at[i];
        if (!ref_in_group(group, member))
            continue;
        touched = either(touched, ref_selected(ref, member, &touch));
        if (region->rule == GLPICK_INSIDE) {
            const bool on_screen = ref_selected(ref, member, &everywhere) == YES;
            contained =
                both(contained, either(ref_selected(ref, member, &inside), on_screen ? NO : MAYBE));
        }
    }
    return both(touched, contained);
}
