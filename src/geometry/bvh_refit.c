#include "geometry/bvh_refit.h"

#include "geometry/oriented_nodes.h"

#include <float.h>

/* Half a float's range, so that an AABB's size fits a float too. */
#define FLOAT_LIMIT ((double)FLT_MAX / 2)
/* A BVH needs a rebuild at this many times the cost that it was built with. */
#define REBUILD_COST_RATIO 3
/* Measuring the cost is a pass over the nodes, so it waits for one refit for this many items. */
enum { ITEMS_PER_REFIT = 64 };
/* It also needs a rebuild after this many insertions, plus one for every two items of its build. */
enum { FEW_INSERTIONS = 64 };

/* Rounds down. The value is first lowered by more than the conversion can raise it. */
static float float_below(double value) {
    value = gp_clamp(value, -FLOAT_LIMIT, FLOAT_LIMIT);
    return (float)(value - fabs(value) * (double)FLT_EPSILON);
}

static gp_vec3 floats_below(gp_vec3 point) {
    return (gp_vec3){float_below(point.x), float_below(point.y), float_below(point.z)};
}

gp_aabb gp_round_outward(gp_aabb aabb) {
    return (gp_aabb){floats_below(aabb.min), gp_scale(floats_below(gp_scale(aabb.max, -1)), -1)};
}

gp_aabb gp_node_aabb(const gp_bvh_node *node) {
    gp_aabb aabb = gp_aabb_empty();
    for (uint32_t child = 0; child < node->child_count; child++)
        aabb = gp_aabb_join(aabb, gp_child_aabb(node, child));
    return aabb;
}

/* Running totals over the AABBs that have been refitted. */
typedef struct totals {
    gp_aabb aabb;
    double cost;
    uint32_t fetched; /* the end of the items that have been prefetched */
} totals;

typedef struct refit_state {
    const gp_bvh *bvh;
    const gp_bvh_input *input;
    const gp_affine *rotation; /* of the enclosing oriented node, or NULL */
    totals *sum;
} refit_state;

/* A full refit reads `items` in order, but their vertices are scattered over a large mesh, so they
 * are prefetched. */
static void fetch_ahead(const refit_state *work, uint32_t first) {
    enum { AHEAD = 64 };
    if (!work->input->prefetch || first + GP_LEAF_ITEMS < work->sum->fetched)
        return;
    const uint32_t left = work->bvh->item_count - first, count = left < AHEAD ? left : AHEAD;
    work->input->prefetch(work->input->data, work->bvh->items + first, count);
    work->sum->fetched = first + AHEAD;
}

static void fit_items(const refit_state *work, gp_bvh_node *node, uint32_t child, uint32_t first,
                      uint32_t count) {
    const gp_bvh *bvh = work->bvh;
    gp_aabb aabb;
    if (work->rotation) {
        aabb =
            gp_oriented_aabb(work->input, bvh->items + first, count, bvh->origin, work->rotation);
    } else {
        fetch_ahead(work, first);
        aabb = work->input->bound(work->input->data, bvh->items + first, count);
        work->sum->aabb = gp_aabb_join(work->sum->aabb, aabb);
        aabb = gp_relative_aabb(bvh, aabb);
    }
    double low[3], high[3];
    gp_vec3_store(low, aabb.min);
    gp_vec3_store(high, aabb.max);
    for (int axis = 0; axis < 3; axis++) {
        node->bounds[0][axis][child] = float_below(low[axis]);
        node->bounds[1][axis][child] = -float_below(-high[axis]);
    }
}

static void fit_child(gp_bvh_node *node, uint32_t child, const gp_bvh_node *below) {
    for (int axis = 0; axis < 3; axis++) {
        const float *lows = below->bounds[0][axis], *highs = below->bounds[1][axis];
        float low = lows[0], high = highs[0];
        for (uint32_t i = 1; i < below->child_count; i++) {
            low = lows[i] < low ? lows[i] : low;
            high = highs[i] > high ? highs[i] : high;
        }
        node->bounds[0][axis][child] = low;
        node->bounds[1][axis][child] = high;
    }
}

static double cost_of(const gp_bvh_node *node) {
    double cost = 0;
    for (uint32_t child = 0; child < node->child_count; child++)
        cost += gp_aabb_cost(gp_child_aabb(node, child));
    return cost;
}

/* Without `descend`, the nodes right under this one are taken to be up to date. */
static void refit_node(const refit_state *work, gp_bvh_node *node, bool descend) {
    gp_bvh_node *nodes = work->bvh->nodes;
    for (uint32_t child = 0; child < node->child_count; child++) {
        const uint32_t index = node->index[child];
        if (node->leaf_size[child] == GP_ORIENTED) {
            const gp_oriented_node *oriented = &work->bvh->oriented_nodes[index];
            refit_state within = *work;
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
    work->sum->cost += cost_of(node);
}

enum { TOP_NODES = 128 };

/* The top of a BVH, breadth first. Workers refit the subtrees from `first_branch` on. */
typedef struct top_nodes {
    refit_state all;
    uint32_t nodes[TOP_NODES];
    totals sums[TOP_NODES];
    size_t first_branch, count;
} top_nodes;

static bool refit_branch(void *data, size_t task, unsigned worker) {
    top_nodes *top = data;
    (void)worker;
    const size_t branch = top->first_branch + task;
    totals sum = {.aabb = gp_aabb_empty()};
    refit_state work = top->all;
    work.sum = &sum;
    refit_node(&work, &work.bvh->nodes[top->nodes[branch]], true);
    top->sums[branch] = sum;
    return true;
}

void gp_bvh_refit(gp_bvh *bvh, const gp_bvh_input *input) {
    if (!bvh->node_count)
        return;
    totals sum = {.aabb = gp_aabb_empty()};
    top_nodes top;
    top.all = (refit_state){bvh, input, NULL, &sum};
    top.nodes[0] = 0;
    top.first_branch = 0;
    top.count = 1;
    while (top.first_branch < top.count && top.count + GP_BVH_WIDTH <= TOP_NODES) {
        const gp_bvh_node *node = &bvh->nodes[top.nodes[top.first_branch++]];
        for (uint32_t child = 0; child < node->child_count; child++)
            if (!node->leaf_size[child])
                top.nodes[top.count++] = node->index[child];
    }
    gp_run_tasks(gp_bvh_workers(input, bvh->item_count), top.count - top.first_branch, refit_branch,
                 &top);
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

static bool child_holds(const gp_bvh_node *node, uint32_t child, gp_vec3 point) {
    const gp_aabb aabb = gp_child_aabb(node, child);
    return aabb.min.x <= point.x && aabb.min.y <= point.y && aabb.min.z <= point.z &&
           aabb.max.x >= point.x && aabb.max.y >= point.y && aabb.max.z >= point.z;
}

/* `point` is relative to the BVH's origin. */
static bool refit_at(const refit_state *work, gp_bvh_node *node, gp_vec3 point, size_t *budget) {
    bool done = true;
    for (uint32_t child = 0; done && child < node->child_count; child++) {
        const uint32_t index = node->index[child];
        if (!child_holds(node, child, point))
            continue;
        if (!*budget || node->leaf_size[child] == GP_ORIENTED)
            return false;
        --*budget;
        if (node->leaf_size[child]) {
            fit_items(work, node, child, index, node->leaf_size[child]);
        } else {
            done = refit_at(work, &work->bvh->nodes[index], point, budget);
            fit_child(node, child, &work->bvh->nodes[index]);
        }
    }
    return done;
}

bool gp_bvh_refit_at(gp_bvh *bvh, const gp_bvh_input *input, gp_vec3 point, size_t *budget) {
    totals sum = {.aabb = gp_aabb_empty(), .fetched = UINT32_MAX};
    const bool done = refit_at(&(refit_state){bvh, input, NULL, &sum}, bvh->nodes,
                               gp_sub(point, bvh->origin), budget);
    gp_bvh_end_refit(bvh, sum.aabb, 1);
    return done;
}

/* The exact AABB can only grow here. The root's rounded one lets it shrink again. */
void gp_bvh_end_refit(gp_bvh *bvh, gp_aabb moved, size_t refits) {
    const gp_aabb grown = gp_aabb_join(bvh->aabb, moved), rounded = gp_node_aabb(bvh->nodes);
    bvh->aabb = (gp_aabb){gp_upper(grown.min, gp_add(rounded.min, bvh->origin)),
                          gp_lower(grown.max, gp_add(rounded.max, bvh->origin))};
    bvh->refits += refits;
}

bool gp_bvh_needs_rebuild(gp_bvh *bvh) {
    if (bvh->refits > bvh->item_count / ITEMS_PER_REFIT) {
        bvh->refits = 0;
        bvh->cost = 0;
        for (uint32_t i = 0; i < bvh->node_count; i++)
            bvh->cost += cost_of(&bvh->nodes[i]);
    }
    return bvh->insertions > FEW_INSERTIONS + (bvh->item_count - bvh->insertions) / 2 ||
           (!bvh->refits && bvh->cost > REBUILD_COST_RATIO * bvh->built_cost);
}
