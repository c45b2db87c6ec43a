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

typedef struct refitting {
    gp_tree *tree;
    const gp_tree_source *source;
    const gp_affine *rotation; /* of the turn that it is within, or NULL */
    const gp_box *old_place;   /* from the tree's origin */
} refitting;

static void fit_items(const refitting *work, gp_node *node, uint32_t lane, uint32_t first,
                      uint32_t count) {
    gp_tree *tree = work->tree;
    gp_box box;
    if (work->rotation) {
        box = gp_turned_box(work->source, tree->items + first, count, tree->origin, work->rotation);
    } else {
        box = work->source->bound(work->source->context, tree->items + first, count);
        tree->box = gp_box_join(tree->box, box);
        box = (gp_box){gp_sub(box.min, tree->origin), gp_sub(box.max, tree->origin)};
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

static bool holds(gp_box outer, gp_box inner) {
    return outer.min.x <= inner.min.x && outer.min.y <= inner.min.y && outer.min.z <= inner.min.z &&
           outer.max.x >= inner.max.x && outer.max.y >= inner.max.y && outer.max.z >= inner.max.z;
}

static bool holds_old_place(const refitting *work, gp_box box) {
    if (!work->old_place || !work->rotation)
        return !work->old_place || holds(box, *work->old_place);
    const gp_vec3 point = gp_apply_linear(work->rotation, work->old_place->min);
    return holds(box, (gp_box){point, point});
}

static void refit_node(const refitting *work, gp_node *node) {
    gp_node *nodes = work->tree->nodes;
    for (uint32_t lane = 0; lane < node->lanes; lane++) {
        const uint32_t child = node->child[lane];
        if (!holds_old_place(work, gp_lane_box(node, lane)))
            continue;
        if (node->leaf_size[lane] == GP_TURNED) {
            const gp_turn *turn = &work->tree->turns[child];
            refit_node(&(refitting){work->tree, work->source, &turn->rotation, work->old_place},
                       &nodes[turn->node]);
            fit_items(work, node, lane, turn->first_item, turn->item_count);
        } else if (node->leaf_size[lane]) {
            fit_items(work, node, lane, child, node->leaf_size[lane]);
        } else {
            refit_node(work, &nodes[child]);
            fit_lane(node, lane, &nodes[child]);
        }
    }
}

void gp_tree_refit(gp_tree *tree, const gp_tree_source *source, const gp_box *old_place) {
    if (!tree->node_count)
        return;
    if (!old_place) {
        tree->box = gp_box_empty();
        refit_node(&(refitting){tree, source, NULL, NULL}, tree->nodes);
        tree->refits += tree->item_count;
        return;
    }
    const gp_box place = {gp_sub(old_place->min, tree->origin),
                          gp_sub(old_place->max, tree->origin)};
    refit_node(&(refitting){tree, source, NULL, &place}, tree->nodes);
    tree->refits++;

    /* The exact box has only grown. The root's tells how far it may shrink. */
    gp_node top;
    fit_lane(&top, 0, tree->nodes);
    const gp_box rounded = gp_lane_box(&top, 0);
    tree->box = (gp_box){gp_upper(tree->box.min, gp_add(rounded.min, tree->origin)),
                         gp_lower(tree->box.max, gp_add(rounded.max, tree->origin))};
}

double gp_tree_spread(const gp_tree *tree) {
    double spread = 0;
    for (uint32_t i = 0; i < tree->node_count; i++)
        for (uint32_t lane = 0; lane < tree->nodes[i].lanes; lane++) {
            const gp_vec3 size = gp_box_size(gp_lane_box(&tree->nodes[i], lane));
            spread += size.x >= 0 ? gp_dot(size, size) : 0;
        }
    return spread;
}

bool gp_tree_is_worn(gp_tree *tree) {
    /* Looking costs a pass over the nodes, so it waits for as much work in refits. */
    if (tree->refits <= tree->item_count / 64)
        return false;
    tree->refits = 0;
    return gp_tree_spread(tree) > 3 * tree->built_spread;
}
