/* Keeps a tree's boxes round its items as they move. */
#include "geometry/slivers.h"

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
    gp_aabb box;
    double spread;    /* only in a refit of everything */
    uint32_t fetched; /* the end of the items that have been prefetched */
} totals;

typedef struct refitting {
    const gp_tree *tree;
    const gp_tree_source *source;
    const gp_affine *rotation; /* of the turn that it is within, or NULL */
    const gp_aabb *old_place;  /* from the tree's origin */
    totals *sum;
} refitting;

/* Leaves come in the order of their items, whose own data is scattered over a large mesh. */
static void fetch_ahead(const refitting *work, uint32_t first) {
    enum { AHEAD = 64 };
    if (work->old_place || !work->source->prefetch || first + GP_LEAF_ITEMS < work->sum->fetched)
        return;
    const uint32_t left = work->tree->item_count - first, count = left < AHEAD ? left : AHEAD;
    work->source->prefetch(work->source->context, work->tree->items + first, count);
    work->sum->fetched = first + AHEAD;
}

static void fit_items(const refitting *work, gp_node *node, uint32_t lane, uint32_t first,
                      uint32_t count) {
    const gp_tree *tree = work->tree;
    gp_aabb box;
    if (work->rotation) {
        box = gp_turned_box(work->source, tree->items + first, count, tree->origin, work->rotation);
    } else {
        fetch_ahead(work, first);
        box = work->source->bound(work->source->context, tree->items + first, count);
        work->sum->box = gp_aabb_join(work->sum->box, box);
        box = (gp_aabb){gp_sub(box.min, tree->origin), gp_sub(box.max, tree->origin)};
    }
    double low[3], high[3];
    gp_vec3_store(low, box.min);
    gp_vec3_store(high, box.max);
    for (int axis = 0; axis < 3; axis++) {
        node->bounds[0][axis][lane] = float_below(low[axis]);
        node->bounds[1][axis][lane] = -float_below(-high[axis]);
    }
}

static void fit_lane(gp_node *node, uint32_t lane, const gp_node *child) {
    for (int axis = 0; axis < 3; axis++) {
        const float *lows = child->bounds[0][axis], *highs = child->bounds[1][axis];
        float low = lows[0], high = highs[0];
        for (uint32_t i = 1; i < child->lanes; i++) {
            low = lows[i] < low ? lows[i] : low;
            high = highs[i] > high ? highs[i] : high;
        }
        node->bounds[0][axis][lane] = low;
        node->bounds[1][axis][lane] = high;
    }
}

static bool holds(gp_aabb outer, gp_aabb inner) {
    return outer.min.x <= inner.min.x && outer.min.y <= inner.min.y && outer.min.z <= inner.min.z &&
           outer.max.x >= inner.max.x && outer.max.y >= inner.max.y && outer.max.z >= inner.max.z;
}

static bool holds_old_place(const refitting *work, gp_aabb box) {
    if (!work->rotation)
        return holds(box, *work->old_place);
    const gp_vec3 point = gp_apply_linear(work->rotation, work->old_place->min);
    return holds(box, (gp_aabb){point, point});
}

static double spread_of(const gp_node *node) {
    double spread = 0;
    for (uint32_t lane = 0; lane < node->lanes; lane++) {
        const gp_vec3 size = gp_aabb_size(gp_lane_box(node, lane));
        spread += size.x >= 0 ? gp_dot(size, size) : 0;
    }
    return spread;
}

/* Without `descend`, the nodes right under this one are taken to be up to date. */
static void refit_node(const refitting *work, gp_node *node, bool descend) {
    gp_node *nodes = work->tree->nodes;
    for (uint32_t lane = 0; lane < node->lanes; lane++) {
        const uint32_t child = node->child[lane];
        if (work->old_place && !holds_old_place(work, gp_lane_box(node, lane)))
            continue;
        if (node->leaf_size[lane] == GP_TURNED) {
            const gp_turn *turn = &work->tree->turns[child];
            refitting within = *work;
            within.rotation = &turn->rotation;
            refit_node(&within, &nodes[turn->node], true);
            fit_items(work, node, lane, turn->first_item, turn->item_count);
        } else if (node->leaf_size[lane]) {
            fit_items(work, node, lane, child, node->leaf_size[lane]);
        } else {
            if (descend)
                refit_node(work, &nodes[child], true);
            fit_lane(node, lane, &nodes[child]);
        }
    }
    if (!work->old_place)
        work->sum->spread += spread_of(node);
}

enum { TOP_NODES = 128 };

/* The top of a tree, breadth first. The workers share out the branches at its end. */
typedef struct crown {
    refitting all;
    uint32_t nodes[TOP_NODES];
    totals sums[TOP_NODES];
    size_t first_branch, count;
} crown;

static bool refit_branch(void *context, size_t task, unsigned worker) {
    crown *top = context;
    (void)worker;
    const size_t branch = top->first_branch + task;
    totals sum = {.box = gp_aabb_empty()};
    refitting work = top->all;
    work.sum = &sum;
    refit_node(&work, &work.tree->nodes[top->nodes[branch]], true);
    top->sums[branch] = sum;
    return true;
}

static void refit_all(gp_tree *tree, const gp_tree_source *source) {
    totals sum = {.box = gp_aabb_empty()};
    crown top;
    top.all = (refitting){tree, source, NULL, NULL, &sum};
    top.nodes[0] = 0;
    top.first_branch = 0;
    top.count = 1;
    while (top.first_branch < top.count && top.count + GP_LANES <= TOP_NODES) {
        const gp_node *node = &tree->nodes[top.nodes[top.first_branch++]];
        for (uint32_t lane = 0; lane < node->lanes; lane++)
            if (!node->leaf_size[lane])
                top.nodes[top.count++] = node->child[lane];
    }
    gp_run_tasks(gp_tree_workers(source, tree->item_count), top.count - top.first_branch,
                 refit_branch, &top);
    for (size_t i = top.first_branch; i < top.count; i++) {
        sum.box = gp_aabb_join(sum.box, top.sums[i].box);
        sum.spread += top.sums[i].spread;
    }
    for (size_t i = top.first_branch; i-- > 0;)
        refit_node(&top.all, &tree->nodes[top.nodes[i]], false);
    tree->box = sum.box;
    tree->spread = sum.spread;
    tree->refits = 0;
}

void gp_tree_refit(gp_tree *tree, const gp_tree_source *source, const gp_aabb *old_place) {
    if (!tree->node_count)
        return;
    if (!old_place) {
        refit_all(tree, source);
        return;
    }
    const gp_aabb place = {gp_sub(old_place->min, tree->origin),
                           gp_sub(old_place->max, tree->origin)};
    totals sum = {.box = tree->box};
    refit_node(&(refitting){tree, source, NULL, &place, &sum}, tree->nodes, true);
    tree->refits++;

    /* The exact box has only grown. The root's tells how far it may shrink. */
    gp_node top;
    fit_lane(&top, 0, tree->nodes);
    const gp_aabb rounded = gp_lane_box(&top, 0);
    tree->box = (gp_aabb){gp_upper(sum.box.min, gp_add(rounded.min, tree->origin)),
                          gp_lower(sum.box.max, gp_add(rounded.max, tree->origin))};
}

bool gp_tree_is_worn(gp_tree *tree) {
    /* Measuring costs a pass over the nodes, so it waits for as much work in refits. */
    if (tree->refits > tree->item_count / 64) {
        tree->refits = 0;
        tree->spread = 0;
        for (uint32_t i = 0; i < tree->node_count; i++)
            tree->spread += spread_of(&tree->nodes[i]);
    }
    return !tree->refits && tree->spread > 3 * tree->built_spread;
}
