#include "reference.h"
#include "support/check.h"

#include <math.h>
#include <string.h>

ref_point point_between(const ref_point *a, const ref_point *b, double t) {
    ref_point out;
    for (size_t i = 0; i < COUNT_OF(out.all); i++)
        out.all[i] = a->all[i] + t * (b->all[i] - a->all[i]);
    return out;
}

double point_distance_px(const ref_point *point, double x, double y) {
    return hypot(point->x / point->w - x, point->y / point->w - y);
}

ref_point segment_nearest(const ref_point *a, const ref_point *b, double x, double y) {
    const double ax = a->x / a->w, ay = a->y / a->w;
    const double dx = b->x / b->w - ax, dy = b->y / b->w - ay;
    const double u = fmin(1, fmax(0, ((x - ax) * dx + (y - ay) * dy) / (dx * dx + dy * dy)));
    return point_between(a, b, u * a->w / (u * a->w + (1 - u) * b->w));
}

void polygon_cut(ref_polygon *polygon, const double *values) {
    ref_point kept[MAX_POINTS];
    uint32_t count = 0;
    for (uint32_t i = 0; i < polygon->count; i++) {
        const uint32_t next = (i + 1) % polygon->count;
        const bool closes_segment = polygon->count == 2 && i == 1;
        assert_that(count + 2 <= MAX_POINTS, "the reference's polygon is full");
        if (values[i] >= 0)
            kept[count++] = polygon->points[i];
        if ((values[i] >= 0) != (values[next] >= 0) && !closes_segment)
            kept[count++] = point_between(&polygon->points[i], &polygon->points[next],
                                          values[i] / (values[i] - values[next]));
    }
    polygon->count = count;
    memcpy(polygon->points, kept, count * sizeof *kept);
}

static double inside_of(const reference *ref, const ref_point *p, uint32_t plane) {
    if (plane >= 6)
        return dot3(ref->scene->planes[plane - 6], p->world) + ref->scene->planes[plane - 6][3];
    const double sides[] = {p->x,
                            p->y,
                            p->w * ref->view.viewport[2] - p->x,
                            p->w * ref->view.viewport[3] - p->y,
                            p->w - p->z,
                            ref->view.flags & GLPICK_VIEW_ZERO_TO_ONE ? p->z : p->z + p->w};
    return sides[plane];
}

bool polygon_clip(const reference *ref, ref_polygon *polygon) {
    bool whole = true;
    for (uint32_t plane = 0; plane < 6 + ref->scene->plane_count; plane++) {
        double values[MAX_POINTS] = {0};
        bool cut = false;
        for (uint32_t i = 0; i < polygon->count; i++) {
            values[i] = inside_of(ref, &polygon->points[i], plane);
            cut |= values[i] < 0;
        }
        if (cut)
            polygon_cut(polygon, values);
        whole &= !cut;
    }
    return whole;
}

double polygon_area(const ref_polygon *polygon) {
    double area = 0;
    for (uint32_t i = 2; i < polygon->count; i++) {
        const ref_point *a = polygon->points, *b = a + i - 1, *c = a + i;
        const double x = a->x / a->w, y = a->y / a->w;
        area += (b->x / b->w - x) * (c->y / c->w - y) - (b->y / b->w - y) * (c->x / c->w - x);
    }
    return area / 2;
}

void polygon_box(const ref_polygon *polygon, double box[4]) {
    box[0] = box[1] = INFINITY;
    box[2] = box[3] = -INFINITY;
    for (const ref_point *p = polygon->points; p < polygon->points + polygon->count; p++) {
        box[0] = fmin(box[0], p->x / p->w - 1e-6);
        box[1] = fmin(box[1], p->y / p->w - 1e-6);
        box[2] = fmax(box[2], p->x / p->w + 1e-6);
        box[3] = fmax(box[3], p->y / p->w + 1e-6);
    }
}

void piece_polygon(const reference *ref, const ref_piece *piece, ref_polygon *polygon) {
    polygon->count = piece->point_count;
    memcpy(polygon->points, ref->piece_points.at + piece->first_point,
           piece->point_count * sizeof(ref_point));
}

void element_polygon(const reference *ref, const ref_element *element, ref_polygon *polygon) {
    polygon->count = element->corner_count;
    for (uint32_t i = 0; i < element->corner_count; i++)
        polygon->points[i] = ref_corner(ref, element, i)->at;
}
