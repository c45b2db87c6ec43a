/* Ear clipping. The polygon is projected along the dominant axis of its normal. An ear is a convex
 * corner whose triangle holds no reflex corner, and ears are cut off until two corners are left.
 *
 * The plain method takes quadratic time or worse. Here a queue holds the corners that may have
 * become ears, and where there are many reflex corners, a BVH finds those near an ear. A polygon
 * that crosses itself can run out of ears. Some corner is then cut off anyway, so that every face
 * gets count - 2 triangles. */
#include "geometry/triangulate.h"

#include "geometry/bvh.h"

#include <assert.h>

/* Up to this many corners fit on the stack, and testing each is quicker than a BVH. */
enum { SMALL_POLYGON = 32 };
/* An empty queue is refilled with all corners that are left. That is limited to this many times the
 * polygon's size in all, so that one that crosses itself cannot take quadratic time. */
enum { SEARCHES_PER_CORNER = 8 };

bool gp_quad_is_flipped(const gp_vec3 corners[4]) {
    const gp_vec3 normal = gp_cross(gp_sub(corners[2], corners[0]), gp_sub(corners[3], corners[1]));
    bool reflex[4];
    for (int i = 0; i < 4; i++) {
        const gp_vec3 cross =
            gp_triangle_normal(corners[(i + 3) % 4], corners[i], corners[(i + 1) % 4]);
        reflex[i] = gp_dot(cross, normal) < 0;
    }
    return (reflex[1] || reflex[3]) && !reflex[0] && !reflex[2];
}

typedef struct corner {
    double x, y;
    uint32_t previous, next;
    bool clipped, queued;
    bool waits; /* it goes to the back of the queue once more */
} corner;

/* The polygon, laid flat and counter-clockwise, as its ears come off. */
typedef struct ring {
    corner *corners;
    uint32_t count, left;
    uint32_t any;    /* a corner that is left */
    uint32_t *queue; /* corners that may have become ears, in a circular buffer */
    uint32_t queue_start, queue_length;
    uint32_t *reflex; /* only a corner that was not convex at the start can block an ear */
    uint32_t reflex_count;
    gp_bvh reflex_bvh;
    const corner *ear[3];
    uint32_t *triangles;
} ring;

static double cross(const corner *a, const corner *b, const corner *c) {
    return (b->x - a->x) * (c->y - a->y) - (b->y - a->y) * (c->x - a->x);
}

static double cross_at(const ring *polygon, uint32_t i) {
    const corner *all = polygon->corners;
    return cross(&all[all[i].previous], &all[i], &all[all[i].next]);
}

static bool coincide(const corner *a, const corner *b) {
    return a->x == b->x && a->y == b->y;
}

static void lay_flat(ring *polygon, const gp_vec3 *corners) {
    const uint32_t count = polygon->count;
    gp_vec3 sum = {0, 0, 0};
    for (uint32_t i = 1; i + 1 < count; i++)
        sum = gp_add(sum, gp_triangle_normal(corners[0], corners[i], corners[i + 1]));
    double normal[3];
    gp_vec3_store(normal, sum);
    int dropped = fabs(normal[0]) > fabs(normal[1]) ? 0 : 1;
    dropped = fabs(normal[2]) >= fabs(normal[dropped]) ? 2 : dropped;
    const double side = normal[dropped] < 0 ? -1 : 1;
    for (uint32_t i = 0; i < count; i++) {
        double place[3];
        gp_vec3_store(place, gp_sub(corners[i], corners[0]));
        polygon->corners[i] = (corner){.x = place[(dropped + 1) % 3],
                                       .y = place[(dropped + 2) % 3] * side,
                                       .previous = i ? i - 1 : count - 1,
                                       .next = i + 1 < count ? i + 1 : 0};
    }
}

static void clip(ring *polygon, uint32_t i) {
    corner *tip = &polygon->corners[i];
    assert(!tip->clipped && polygon->left > 2);
    *polygon->triangles++ = tip->previous;
    *polygon->triangles++ = i;
    *polygon->triangles++ = tip->next;
    polygon->corners[tip->previous].next = tip->next;
    polygon->corners[tip->next].previous = tip->previous;
    tip->clipped = true;
    polygon->any = tip->next;
    polygon->left--;
}

/* Clips repeated corners, which would hide a reflex one, and lists the corners that are not
 * strictly convex. Returns whether what is left is convex. */
static bool is_convex(ring *polygon) {
    const corner *all = polygon->corners;
    for (uint32_t i = 0; i < polygon->count && polygon->left > 2; i++)
        if (coincide(&all[i], &all[all[i].next]))
            clip(polygon, i);
    bool convex = true;
    for (uint32_t i = 0; i < polygon->count; i++) {
        const corner *before = &all[all[i].previous], *at = &all[i], *after = &all[at->next];
        const double bend = cross(before, at, after);
        if (at->clipped || bend > 0)
            continue;
        polygon->reflex[polygon->reflex_count++] = i;
        const double onward =
            (at->x - before->x) * (after->x - at->x) + (at->y - before->y) * (after->y - at->y);
        convex &= bend == 0 && onward > 0;
    }
    return convex;
}

static gp_aabb bound_reflex(const void *data, const uint32_t *items, uint32_t count) {
    const ring *polygon = data;
    gp_aabb aabb = gp_aabb_empty();
    for (uint32_t i = 0; i < count; i++) {
        const corner *at = &polygon->corners[polygon->reflex[items[i]]];
        if (!at->clipped)
            aabb = gp_aabb_with(aabb, (gp_vec3){at->x, at->y, 0});
    }
    return aabb;
}

static bool blocks(const ring *polygon, uint32_t reflex_place) {
    const corner *at = &polygon->corners[polygon->reflex[reflex_place]];
    for (int side = 0; side < 3; side++)
        if (coincide(at, polygon->ear[side]) ||
            cross(polygon->ear[side], polygon->ear[(side + 1) % 3], at) < 0)
            return false;
    return !at->clipped;
}

static bool none_blocks(void *data, const uint32_t *items, uint32_t count) {
    for (uint32_t i = 0; i < count; i++)
        if (blocks(data, items[i]))
            return false;
    return true;
}

static bool is_ear(ring *polygon, uint32_t i) {
    const double bend = cross_at(polygon, i);
    if (bend <= 0)
        return bend == 0;
    const corner *all = polygon->corners;
    polygon->ear[0] = &all[all[i].previous];
    polygon->ear[1] = &all[i];
    polygon->ear[2] = &all[all[i].next];
    if (!polygon->reflex_bvh.node_count) {
        for (uint32_t place = 0; place < polygon->reflex_count; place++)
            if (blocks(polygon, place))
                return false;
        return true;
    }
    gp_plane sides[7];
    gp_aabb aabb = gp_aabb_empty();
    for (int side = 0; side < 3; side++) {
        const corner *from = polygon->ear[side], *to = polygon->ear[(side + 1) % 3];
        const gp_vec3 inward = {from->y - to->y, to->x - from->x, 0};
        const gp_vec3 start = {from->x, from->y, 0};
        sides[4 + side] = (gp_plane){inward, -gp_dot(inward, start)};
        aabb = gp_aabb_with(aabb, start);
    }
    sides[0] = (gp_plane){{1, 0, 0}, -aabb.min.x};
    sides[1] = (gp_plane){{-1, 0, 0}, aabb.max.x};
    sides[2] = (gp_plane){{0, 1, 0}, -aabb.min.y};
    sides[3] = (gp_plane){{0, -1, 0}, aabb.max.y};
    return gp_bvh_visit(&polygon->reflex_bvh, sides, 7, none_blocks, polygon);
}

static void enqueue(ring *polygon, uint32_t i) {
    corner *at = &polygon->corners[i];
    if (at->queued)
        return;
    assert(polygon->queue_length < polygon->count);
    at->queued = true;
    polygon->queue[(polygon->queue_start + polygon->queue_length++) % polygon->count] = i;
}

/* Every other corner first: neighbouring ears in a row would make a fan of slivers. */
static void enqueue_all(ring *polygon) {
    for (uint32_t parity = 0; parity < 2; parity++)
        for (uint32_t n = 0, i = polygon->any; n < polygon->left; n++) {
            if (n % 2 == parity)
                enqueue(polygon, i);
            i = polygon->corners[i].next;
        }
}

/* In a large polygon, an ear's neighbours wait for the next round. Each round then halves a smooth
 * stretch of the outline, and only the last few triangles are long. */
static void clip_and_requeue(ring *polygon, uint32_t i) {
    const uint32_t neighbours[2] = {polygon->corners[i].previous, polygon->corners[i].next};
    clip(polygon, i);
    for (int side = 0; side < 2; side++) {
        corner *neighbour = &polygon->corners[neighbours[side]];
        neighbour->waits = neighbour->queued && polygon->count > SMALL_POLYGON;
        enqueue(polygon, neighbours[side]);
    }
}

static void clip_ears(ring *polygon) {
    const gp_bvh_input input = {.bound = bound_reflex, .data = polygon, .max_threads = 1};
    uint64_t searches = SEARCHES_PER_CORNER * (uint64_t)polygon->count;
    uint32_t left_at_search = UINT32_MAX, left_at_refit = polygon->left;
    while (polygon->left > 2) {
        if (polygon->left < left_at_refit / 2) {
            gp_bvh_refit(&polygon->reflex_bvh, &input);
            left_at_refit = polygon->left;
        }
        if (polygon->queue_length) {
            const uint32_t i = polygon->queue[polygon->queue_start];
            polygon->queue_start = (polygon->queue_start + 1) % polygon->count;
            polygon->queue_length--;
            const bool waits = polygon->corners[i].waits;
            polygon->corners[i].queued = polygon->corners[i].waits = false;
            if (waits)
                enqueue(polygon, i);
            else if (is_ear(polygon, i))
                clip_and_requeue(polygon, i);
        } else if (polygon->left < left_at_search && searches >= polygon->left) {
            searches -= polygon->left;
            left_at_search = polygon->left;
            enqueue_all(polygon);
        } else {
            clip_and_requeue(polygon, polygon->any);
        }
    }
}

static bool triangulate_ring(const gp_allocator *allocator, ring *polygon, const gp_vec3 *corners) {
    uint32_t *triangles = polygon->triangles;
    lay_flat(polygon, corners);
    if (is_convex(polygon)) {
        for (uint32_t i = 1; i + 1 < polygon->count; i++) {
            *triangles++ = 0;
            *triangles++ = i;
            *triangles++ = i + 1;
        }
        return true;
    }
    const gp_bvh_input input = {.bound = bound_reflex, .data = polygon, .max_threads = 1};
    if (polygon->reflex_count > SMALL_POLYGON &&
        !gp_bvh_build(&polygon->reflex_bvh, allocator, &input, 0, polygon->reflex_count, NULL))
        return false;
    clip_ears(polygon);
    gp_bvh_free(&polygon->reflex_bvh, allocator);
    return true;
}

bool gp_triangulate(const gp_allocator *allocator, const gp_vec3 *corners, uint32_t count,
                    uint32_t *triangles) {
    assert(count >= 3);
    corner few_corners[SMALL_POLYGON];
    uint32_t few_numbers[2 * SMALL_POLYGON];
    const bool small = count <= SMALL_POLYGON;
    corner *flat = small ? few_corners : gp_allocate(allocator, count, sizeof *flat);
    uint32_t *numbers = small ? few_numbers : gp_allocate(allocator, count, 2 * sizeof *numbers);
    bool done = flat && numbers;
    if (done) {
        ring polygon = {.corners = flat,
                        .count = count,
                        .left = count,
                        .queue = numbers,
                        .reflex = numbers + count,
                        .triangles = triangles};
        done = triangulate_ring(allocator, &polygon, corners);
    }
    if (!small) {
        gp_free(allocator, flat);
        gp_free(allocator, numbers);
    }
    return done;
}
