/* Whether a pick, or a list of all hits, is one that the contract allows. */
#include "reference.h"
#include "support/check.h"

#include <math.h>
#include <stdlib.h>

#define NEAR_PX 2e-3

static bool picks_primitives(uint32_t mode) {
    return !(mode & GLPICK_PICK_AUTO);
}

static double reach_of(const reference *ref, const ref_query *query, const ref_element *element) {
    const glpick_style *style = &ref->scene->objects[element->object].style;
    if (element->corner_count > 2)
        return fmax(0, query->radius);
    const double size = element->corner_count == 1 ? style->point_size_px : style->line_width_px;
    return (query->radius == 0 ? 8 : fmax(0, query->radius)) + (size > 0 ? size : 1) / 2;
}

static double distance_to(const ref_point *points, uint32_t count, double x, double y) {
    double distance = INFINITY;
    for (uint32_t i = 0; i < count; i++) {
        const ref_point nearest = segment_nearest(&points[i], &points[(i + 1) % count], x, y);
        distance = fmin(distance, point_distance_px(&nearest, x, y));
    }
    return distance;
}

static double distance_to_spans(const ref_spans *spans, double x, double y) {
    double distance = INFINITY;
    for (uint32_t i = 0; i < spans->count; i++)
        distance = fmin(distance, distance_to(spans->ends[i], 2, x, y));
    return distance;
}

/* The distance in pixels to a vertex or an edge, whether or not it is hidden. */
static double distance_through(const reference *ref, const ref_element *element, double x,
                               double y) {
    ref_spans spans;
    ref_drawn_spans(ref, element, &spans);
    return distance_to_spans(&spans, x, y);
}

/* The distance in pixels to the nearest point of a vertex or an edge whose visibility is `level` or
 * better. */
static double distance_visible(const reference *ref, const ref_element *element, verdict level,
                               double x, double y) {
    const ref_point *first = &ref_corner(ref, element, 0)->at;
    if (element->corner_count == 1)
        return ref_point_visible(ref, element, first) >= level ? point_distance_px(first, x, y)
                                                               : INFINITY;
    ref_spans spans;
    ref_visible_spans(ref, element, level, &spans);
    return distance_to_spans(&spans, x, y);
}

static bool any_surely_visible_within(const reference *ref, const ref_query *query,
                                      const element_list *elements, double limit) {
    for (uint32_t i = 0; i < elements->count; i++) {
        const ref_element *element = &elements->at[i];
        const double within =
            fmin(limit - query->nearest_slack_px, reach_of(ref, query, element)) - NEAR_PX;
        if (element->drawn == YES && (element->loose || !picks_primitives(query->mode)) &&
            distance_through(ref, element, query->x, query->y) < within &&
            distance_visible(ref, element, YES, query->x, query->y) < within)
            return true;
    }
    return false;
}

static const char *check_vertex_or_edge_pick(const reference *ref, const ref_query *query,
                                             const glpick_hit *hit, const ref_element *element) {
    const ref_point at = ref_project(ref, hit->position);
    if (picks_primitives(query->mode) ? hit->dimension + 1 != element->corner_count
                                      : query->mode != element->corner_count)
        return "the mode does not ask for this kind";
    if (hit->distance_px > reach_of(ref, query, element) + NEAR_PX)
        return "it is out of reach";
    if (distance_visible(ref, element, MAYBE, at.x / at.w, at.y / at.w) >
        query->hidden_slack_px + NEAR_PX)
        return "it is hidden there";
    if (query->mode != GLPICK_PICK_LINE &&
        any_surely_visible_within(ref, query, &ref->vertices, hit->distance_px))
        return "a visible vertex is nearer";
    if (hit->kind == GLPICK_KIND_LINE &&
        any_surely_visible_within(ref, query, &ref->edges, hit->distance_px))
        return "a visible edge is nearer";
    return NULL;
}

static bool accepts(const ref_query *query, const ref_element *face) {
    const uint32_t bit = GLPICK_PICK_TRIANGLE << (face->kind - GLPICK_KIND_TRIANGLE);
    return face->drawn != NO && (picks_primitives(query->mode) || query->mode & bit);
}

static bool in_viewport(const reference *ref, double x, double y) {
    return x >= 0 && y >= 0 && x < ref->view.viewport[2] && y < ref->view.viewport[3];
}

/* `face` is NULL for a miss. */
static const char *check_face_pick(const reference *ref, const ref_query *query,
                                   const glpick_hit *hit, const ref_element *face) {
    const double radius = fmax(0, query->radius);
    double sure = INFINITY, found = INFINITY;
    for (int dy = -(int)radius; dy <= radius; dy++)
        for (int dx = -(int)radius; dx <= radius; dx++) {
            const double x = query->x + dx, y = query->y + dy, distance = hypot(dx, dy);
            if (distance > radius || !in_viewport(ref, x, y))
                continue;
            const ref_front front = ref_front_at(ref, x, y, query->slack_px);
            bool all_accepted = !front.background;
            for (uint32_t i = 0; i < front.count; i++) {
                const ref_element *there = &ref->primitives.at[front.pieces[i]->face];
                all_accepted &= accepts(query, there);
                if (there == face)
                    found = fmin(found, distance);
            }
            if (all_accepted)
                sure = fmin(sure, distance);
        }
    if (!face)
        return isinf(sure) ? NULL : "a face was missed";
    if (!accepts(query, face))
        return "the mode does not ask for this kind";
    if (isinf(found))
        return "the face is not in front at any pixel within reach";
    if (found > sure)
        return "a face at a nearer pixel was passed over";
    return hit->distance_px > fmin(sure, radius) + 4 * query->slack_px + NEAR_PX
               ? "position is not at the nearest covered pixel"
               : NULL;
}

const char *ref_check_pick(const reference *ref, const ref_query *query, const glpick_hit *hit) {
    if (!in_viewport(ref, query->x, query->y))
        return hit->kind == GLPICK_MISS ? NULL : "it is outside the viewport";
    const ref_element *element = NULL;
    const char *fault = hit->kind ? ref_check_fields(ref, query, hit, &element) : NULL;
    if (fault)
        return fault;
    if (element && element->corner_count <= 2)
        return check_vertex_or_edge_pick(ref, query, hit, element);
    const bool primitives = picks_primitives(query->mode);
    if ((primitives || query->mode == GLPICK_PICK_POINT) &&
        any_surely_visible_within(ref, query, &ref->vertices, INFINITY))
        return "a visible vertex was missed";
    if ((primitives || query->mode == GLPICK_PICK_LINE) &&
        any_surely_visible_within(ref, query, &ref->edges, INFINITY))
        return "a visible edge was missed";
    if (!primitives && !(query->mode & GLPICK_PICK_FACE))
        return element ? "the mode does not ask for a face" : NULL;
    return check_face_pick(ref, query, hit, element);
}

static verdict opposite(verdict v) {
    return (verdict)(YES - v);
}

/* A vertex beats the nearest edge in that edge's outer quarters. The quarters may be measured in
 * the world or on screen, so the verdict is sure only where both agree. Only the edge's own end
 * vertex is sure to win. */
static verdict vertex_beats_edge(const reference *ref, const glpick_hit *vertex,
                                 const glpick_hit *edge) {
    if (!vertex->kind || !edge->kind)
        return vertex->kind ? YES : NO;
    const ref_element *point =
        ref_find_vertex_or_edge(ref, vertex->object.index, vertex->instance, vertex->vertices, 1);
    const ref_element *line =
        ref_find_vertex_or_edge(ref, edge->object.index, edge->instance, edge->vertices, 2);
    if (point->loose && vertex->distance_px < edge->distance_px + NEAR_PX)
        return verdict_of(vertex->distance_px < edge->distance_px - NEAR_PX, true);
    ref_polygon segment;
    element_polygon(ref, line, &segment);
    const ref_point a = segment.points[0], b = segment.points[1],
                    at = ref_project(ref, edge->position);
    if (!polygon_clip(ref, &segment))
        return MAYBE;
    const double on_screen =
        point_distance_px(&at, a.x / a.w, a.y / a.w) / point_distance_px(&b, a.x / a.w, a.y / a.w);
    const double in_world = on_screen * a.w / (on_screen * a.w + (1 - on_screen) * b.w);
    const double off[] = {fabs(on_screen - 0.5), fabs(in_world - 0.5)};
    const bool own_end = ref_corner(ref, point, 0) == ref_corner(ref, line, on_screen > 0.5);
    return verdict_of(own_end && fmin(off[0], off[1]) > 0.251, fmax(off[0], off[1]) > 0.249);
}

static verdict beats_face(const reference *ref, const glpick_hit *hit, const glpick_hit *face) {
    if (!hit->kind || !face->kind)
        return hit->kind ? YES : NO;
    const ref_point center =
        ref_center(ref, ref_find_primitive(ref, face->object.index, face->instance,
                                           GLPICK_DIMENSION_FACE, face->primitive));
    if (center.w <= 0)
        return MAYBE;
    /* The library may measure from the centre to the whole edge, or to the clipped edge. */
    ref_polygon segment;
    element_polygon(ref,
                    ref_find_vertex_or_edge(ref, hit->object.index, hit->instance, hit->vertices,
                                            hit->vertex_count),
                    &segment);
    const double x = center.x / center.w, y = center.y / center.w;
    const bool in_front = segment.points[0].w > 0 && segment.points[segment.count - 1].w > 0;
    const double least = in_front ? distance_to(segment.points, segment.count, x, y) : 0;
    polygon_clip(ref, &segment);
    const double most = distance_to(segment.points, segment.count, x, y);
    return verdict_of(hit->distance_px < least / 2 - NEAR_PX,
                      hit->distance_px < most / 2 + NEAR_PX);
}

const char *ref_check_mix(const reference *ref, const ref_query *query, const glpick_hit by_mode[3],
                          const glpick_hit *hit) {
    const verdict first = vertex_beats_edge(ref, &by_mode[0], &by_mode[1]);
    const verdict vertex = both(first, beats_face(ref, &by_mode[0], &by_mode[2]));
    const verdict edge = beats_face(ref, &by_mode[1], &by_mode[2]);
    /* If the vertex beats the edge but loses to the face, the edge or the face may win. */
    const verdict wins[] = {vertex, both(opposite(vertex), edge),
                            both(opposite(vertex), opposite(both(opposite(first), edge)))};
    const int winner = hit->kind == GLPICK_KIND_POINT ? 0 : hit->kind == GLPICK_KIND_LINE ? 1 : 2;
    if (wins[winner] == NO)
        return "the wrong one of vertex, edge and face won";
    if (hit->kind != by_mode[winner].kind ||
        (hit->kind && fabs(hit->distance_px - by_mode[winner].distance_px) > NEAR_PX))
        return "the winner is not what its own mode gives";
    const ref_element *element;
    return hit->kind ? ref_check_fields(ref, query, hit, &element) : NULL;
}

static verdict face_in_reach(const reference *ref, const ref_query *query,
                             const ref_element *face) {
    const double radius = reach_of(ref, query, face);
    verdict found = NO;
    for (uint32_t i = 0; i < face->piece_count; i++) {
        const ref_piece *piece = &ref->pieces.at[face->first_piece + i];
        if (ref_piece_margin(ref, piece, query->x, query->y) < -radius - query->slack_px)
            continue;
        if (ref_piece_margin(ref, piece, query->x, query->y) >= -query->slack_px ||
            distance_to(ref->piece_points.at + piece->first_point, piece->point_count, query->x,
                        query->y) < radius + query->slack_px)
            found = MAYBE;
        for (int dy = -(int)radius; dy <= radius; dy++)
            for (int dx = -(int)radius; dx <= radius; dx++)
                if (hypot(dx, dy) <= radius &&
                    ref_piece_margin(ref, piece, query->x + dx, query->y + dy) > query->slack_px)
                    return YES;
    }
    return found;
}

static verdict listed(const reference *ref, const ref_query *query, const ref_element *element) {
    if (element->corner_count > 2)
        return accepts(query, element) ? face_in_reach(ref, query, element) : NO;
    if (picks_primitives(query->mode) ? !element->loose : !(query->mode & element->corner_count))
        return NO;
    const double spare =
        reach_of(ref, query, element) - distance_through(ref, element, query->x, query->y);
    return both(element->drawn, verdict_of(spare > NEAR_PX, spare > -NEAR_PX));
}

/* How many of the first `count` hits name the element, or in object and group modes its instance or
 * its group. */
static size_t times_listed(const reference *ref, const ref_query *query, const glpick_hit *hits,
                           const ref_element *const *elements, size_t count,
                           const ref_element *element, uint32_t tag) {
    size_t times = 0;
    for (size_t i = 0; i < count; i++) {
        const bool same_instance =
            elements[i]->object == element->object && elements[i]->instance == element->instance;
        if (query->mode == GLPICK_PICK_OBJECT || query->mode == GLPICK_PICK_GROUP)
            times += same_instance && (query->mode == GLPICK_PICK_OBJECT || hits[i].tag == tag);
        else
            times += elements[i]->kind == element->kind && ref_owns(ref, elements[i], element);
    }
    return times;
}

static const char *check_listed(const reference *ref, const ref_query *query,
                                const glpick_hit *hits, const ref_element **elements,
                                size_t count) {
    for (size_t i = 0; i < count; i++) {
        const char *fault = ref_check_fields(ref, query, &hits[i], &elements[i]);
        if (fault)
            return fault;
        if (listed(ref, query, elements[i]) == NO)
            return "a listed element is out of reach";
        if (i && hits[i].depth < hits[i - 1].depth - 2e-5)
            return "the list is not front to back";
        if (times_listed(ref, query, hits, elements, i, elements[i], hits[i].tag))
            return "an element is listed twice";
    }
    const element_list *lists[] = {&ref->primitives, &ref->vertices, &ref->edges};
    for (int k = 0; k < (picks_primitives(query->mode) ? 1 : 3); k++)
        for (uint32_t i = 0; i < lists[k]->count; i++) {
            const ref_element *element = &lists[k]->at[i];
            if (listed(ref, query, element) == YES &&
                !times_listed(ref, query, hits, elements, count, element, element->tag))
                return "an element within reach is not listed";
        }
    return NULL;
}

const char *ref_check_list(const reference *ref, const ref_query *query, const glpick_hit *hits,
                           size_t count) {
    if (!in_viewport(ref, query->x, query->y))
        return count ? "it is outside the viewport" : NULL;
    const ref_element **elements = test_allocate(count, sizeof(const ref_element *));
    const char *fault = check_listed(ref, query, hits, elements, count);
    free(elements);
    return fault;
}
