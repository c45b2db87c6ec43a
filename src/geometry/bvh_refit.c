/* Keeps a tree's boxes round its items as they move. */
#include "geometry/oriented_nodes.h"

#include <float.h>

/* Half a float's range: a box's size then fits a float too. */
#define FLOAT_LIMIT ((double)FLT_MAX / 2)

/* Rounding to a float moves a number by less than this shift does. */
static float float_below(double value) {
    value = gp_clamp(value, -FLOAT_LIMIT, FLOAT_LIMIT);
    return (float)(value - fabs(value) * (double)FLT_EPSILON);
}

/* What the boxes that were refitted come to. */
typedef struct totals {
    gp_aabb aabb;
    double cost;      /* only in a refit of everything */
    uint32_t fetched; /* the end of the items that have been prefetched */
} totals;

typedef struct refitting {
    const gp_bvh *bvh;
    const gp_bvh_source *source;
    const gp_affine *rotation; /* of the turn that it is within, or NULL */
    const gp_aabb *old_place;  /* from the tree's origin */
    totals *sum;
} refitting;

/* Leaves come in the order of their items, whose own data is scattered over a large mesh. */
static void fetch_ahead(const refitting *work, uint32_t first) {
    enum { AHEAD = 64 };
    if (work->old_place || !work->source->prefetch || first + GP_LEAF_ITEMS < work->sum->fetched)
        return;
    const uint32_t left = work->bvh->item_count - first, count = left < AHEAD ? left : AHEAD;
    work->source->prefetch(work->source->data, work->bvh->items + first, count);
    work->sum->fetched = first + AHEAD;
}

static void fit_items(const refitting *work, gp_bvh_node *node, uint32_t child, uint32_t first,
                      uint32_t count) {
    const gp_bvh *bvh = work->bvh;
    gp_aabb aabb;
    if (work->rotation) {
        aabb =
            gp_oriented_aabb(work->source, bvh->items + first, count, bvh->origin, work->rotation);
    } else {
        fetch_ahead(work, first);
        aabb = work->source->bound(work->source->data, bvh->items + first, count);
        work->sum->aabb = gp_aabb_join(work->sum->aabb, aabb);
        aabb = (gp_aabb){gp_sub(aabb.min, bvh->origin), gp_sub(aabb.max, bvh->origin)};
    }
    double low[3], high[3];
    gp_vec3_store(low, aabb.min);
    gp_vec3_store(high, aabb.max);
    for (int axis = 0; axis < 3; axis++) {
        node->bounds[0][axis][child] = float_below(low[axis]);
        node->bounds[1][axis][child] = -float_below(-high[axis]);
    }
}

static void fit_child(gp_bvh_node *node, uint32_t child, const gp_bvh_node *index) {
    for (int axis = 0; axis < 3; axis++) {
        const float *lows = index->bounds[0][axis], *highs = index->bounds[1][axis];
        float low = lows[0], high = highs[0];
        for (uint32_t i = 1; i < index->child_count; i++) {
            low = lows[i] < low ? lows[i] : low;
            high = highs[i] > high ? highs[i] : high;
        }
        node->bounds[0][axis][child] = low;
        node->bounds[1][axis][child] = high;
    }
}

static bool holds(gp_aabb outer, gp_aabb inner) {
    return outer.min.x <= inner.min.x && outer.min.y <= inner.min.y && outer.min.z <= inner.min.z &&
           outer.max.x >= inner.max.x && outer.max.y >= inner.max.y && outer.max.z >= inner.max.z;
}

static bool holds_old_place(const refitting *work, gp_aabb aabb) {
    if (!work->rotation)
        return holds(aabb, *work->old_place);
    const gp_vec3 point = gp_apply_linear(work->rotation, work->old_place->min);
    return holds(aabb, (gp_aabb){point, point});
}

static double cost_of(const gp_bvh_node *node) {
    double cost = 0;
    for (uint32_t child = 0; child < node->child_count; child++) {
        const gp_vec3 size = gp_aabb_size(gp_child_aabb(node, child));
        cost += size.x >= 0 ? gp_dot(size, size) : 0;
    }
    return cost;
}

/* Without `descend`, the nodes right under this one are taken to be up to date. */
static void refit_node(const refitting *work, gp_bvh_node *node, bool descend) {
    gp_bvh_node *nodes = work->bvh->nodes;
    for (uint32_t child = 0; child < node->child_count; child++) {
        const uint32_t index = node->index[child];
        if (work->old_place && !holds_old_place(work, gp_child_aabb(node, child)))
            continue;
        if (node->leaf_size[child] == GP_ORIENTED) {
            const gp_oriented_node *oriented = &work->bvh->oriented_nodes[index];
            refitting within = *work;
            within.rotation = &oriented->rotation;
            refit_node(&within, &nodes[oriented->node], true);
            fit_items(work, node, child, oriented->first_item, oriented->item_count);
        } else if (node->leaf_size[child]) {
            fit_items(work, node, child, index, node->leaf_size[child]);
        } else {
            if (descend)
                refit_node(work, &nodes[index], true);
            fit_child(node, child, &nodes[index]);
        }
    }
    if (!work->old_place)
        work->sum->cost += cost_of(node);
}

enum { TOP_NODES = 128 };

/* The top of a tree, breadth first. The workers share out the branches at its end. */
typedef struct top_nodes {
    refitting all;
    uint32_t nodes[TOP_NODES];
    totals sums[TOP_NODES];
    size_t first_branch, count;
} top_nodes;

static bool refit_branch(void *data, size_t task, unsigned worker) {
    top_nodes *top = data;
    (void)worker;
    const size_t branch = top->first_branch + task;
    totals sum = {.aabb = gp_aabb_empty()};
    refitting work = top->all;
    work.sum = &sum;
    refit_node(&work, &work.bvh->nodes[top->nodes[branch]], true);
    top->sums[branch] = sum;
    return true;
}

static void refit_all(gp_bvh *bvh, const gp_bvh_source *source) {
    totals sum = {.aabb = gp_aabb_empty()};
    top_nodes top;
    top.all = (refitting){bvh, source, NULL, NULL, &sum};
    top.nodes[0] = 0;
    top.first_branch = 0;
    top.count = 1;
    while (top.first_branch < top.count && top.count + GP_BVH_WIDTH <= TOP_NODES) {
        const gp_bvh_node *node = &bvh->nodes[top.nodes[top.first_branch++]];
        for (uint32_t child = 0; child < node->child_count; child++)
            if (!node->leaf_size[child])
                top.nodes[top.count++] = node->index[child];
    }
    gp_run_tasks(gp_bvh_workers(source, bvh->item_count), top.count - top.first_branch,
                 refit_branch, &top);
    for (size_t i = top.first_branch; i < top.count; i++) {
        sum.aabb = gp_aabb_join(sum.aabb, top.sums[i].aabb);
        sum.cost += top.sums[i].cost;
    }
    for (size_t i = top.first_branch; i-- > 0;)
        refit_node(&top.all, &bvh->nodes[top.nodes[i]], false);
    bvh->aabb = sum.aabb;
    bvh->cost = sum.cost;
    bvh->refits = 0;
}

void gp_bvh_refit(gp_bvh *bvh, const gp_bvh_source *source, const gp_aabb *old_place) {
    if (!bvh->node_count)
        return;
    if (!old_place) {
        refit_all(bvh, source);
        return;
    }
    const gp_aabb place = {gp_sub(old_place->min, bvh->origin),
                           gp_sub(old_place->max, bvh->origin)};
    totals sum = {.aabb = bvh->aabb};
    refit_node(&(refitting){bvh, source, NULL, &place, &sum}, bvh->nodes, true);
    bvh->refits++;

    /* The exact box has only grown. The root's tells how far it may shrink. */
    gp_bvh_node top;
    fit_child(&top, 0, bvh->nodes);
    const gp_aabb rounded = gp_child_aabb(&top, 0);
    bvh->aabb = (gp_aabb){gp_upper(sum.aabb.min, gp_add(rounded.min, bvh->origin)),
                          gp_lower(sum.aabb.max, gp_add(rounded.max, bvh->origin))};
}

bool gp_bvh_needs_rebuild(gp_bvh *bvh) {
    /* Measuring costs a pass over the nodes, so it waits for as much work in refits. */
    if (bvh->refits > bvh->item_count / 64) {
        bvh->refits = 0;
        bvh->cost = 0;
        for (uint32_t i = 0; i < bvh->node_count; i++)
            bvh->cost += cost_of(&bvh->nodes[i]);
    }
    return !bvh->refits && bvh->cost > 3 * bvh->built_cost;
}
