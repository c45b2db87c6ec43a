/* Makes a tree's nodes, by splitting the sorted items where their curve does. */
#include "geometry/curve.h"
#include "geometry/slivers.h"

enum {
    TURN_ITEMS = 64,                   /* fewer are not worth a turn */
    MOST_TURNS = 8,                    /* one within another */
    CROWDED = 32,                      /* a cell with more items gets a grid of its own */
    HALVING_DEPTH = GP_TREE_DEPTH - 20 /* from here on, splits are even, which bounds the depth */
};

/* What goes into one lane of a node. The top of a tree leaves these for workers to build. */
typedef struct branch {
    gp_range items;
    uint32_t parent, lane;
    int depth;
} branch;

typedef struct builder {
    const gp_allocator *allocator;
    gp_curve curve;
    GP_ARRAY(gp_node) nodes;
    GP_ARRAY(gp_turn) turns;

    int turn_depth;
    uint32_t branch_items; /* nodes of no more than this are left as branches */
    GP_ARRAY(branch) branches;
} builder;

/* How many of the items go into the first half. */
static uint32_t split(builder *build, gp_range items, int depth) {
    if (depth >= HALVING_DEPTH)
        return items.count / 2;
    if (items.count > CROWDED && !gp_differing_cell_bits(&build->curve, items))
        gp_curve_refine(&build->curve, items);
    const uint64_t differing = gp_differing_cell_bits(&build->curve, items);
    if (!differing)
        return items.count / 2;
    const uint64_t bit = (uint64_t)1 << gp_highest_bit(differing);
    const uint64_t *keys = build->curve.keys + items.first;
    uint32_t last_clear = 0;
    /* Three looks at a time, since each step must wait for the one before. */
    for (uint32_t step = items.count; step > 1;) {
        step = (step + 3) / 4;
        uint32_t clear = 0;
        for (uint32_t i = 1, place = last_clear + step; i < 4; i++, place += step)
            clear += !(keys[place < items.count ? place : items.count - 1] & bit);
        last_clear += clear * step;
    }
    return last_clear + 1;
}

/* Splits the largest part until every lane is in use: smaller leaves cost no memory here. */
static uint32_t fill_lanes(builder *build, gp_range parts[GP_LANES], int depth) {
    uint32_t lanes = 1;
    for (; lanes < GP_LANES; lanes++) {
        uint32_t largest = 0;
        for (uint32_t lane = 1; lane < lanes; lane++)
            largest = parts[lane].count > parts[largest].count ? lane : largest;
        const gp_range whole = parts[largest];
        if (whole.count < 2)
            break;
        const uint32_t half = split(build, whole, depth);
        for (uint32_t lane = lanes; lane > largest + 1; lane--)
            parts[lane] = parts[lane - 1];
        parts[largest].count = half;
        parts[largest + 1] = (gp_range){whole.first + half, whole.count - half};
    }
    return lanes;
}

static bool add_node(builder *build, gp_range items, int depth);

static bool wants_turn(const builder *build, gp_range items, gp_affine *rotation) {
    if (!build->curve.source->points || items.count < TURN_ITEMS || build->turn_depth == MOST_TURNS)
        return false;
    uint32_t samples[GP_SLIVER_SAMPLES];
    for (uint32_t i = 0; i < GP_SLIVER_SAMPLES; i++)
        samples[i] =
            (uint32_t)
                build->curve.keys[items.first + (items.count - 1) / (GP_SLIVER_SAMPLES - 1) * i];
    return gp_find_turn(build->curve.source, samples, build->curve.rotation, rotation);
}

static bool add_turn(builder *build, gp_range items, const gp_affine *rotation, int depth) {
    if (!GP_PUSH(build->allocator, build->turns,
                 (gp_turn){*rotation, (uint32_t)build->nodes.count, items.first, items.count}))
        return false;
    const gp_affine *outer = build->curve.rotation;
    build->curve.rotation = rotation;
    build->turn_depth++;
    gp_curve_refine(&build->curve, items);
    const bool done = add_node(build, items, depth);
    build->turn_depth--;
    build->curve.rotation = outer;
    return done;
}

static bool add_child(builder *build, const branch *child) {
    const gp_range items = child->items;
    gp_node *node = &build->nodes.items[child->parent];
    gp_affine rotation;
    if (items.count <= GP_LEAF_ITEMS) {
        node->child[child->lane] = items.first;
        node->leaf_size[child->lane] = (uint8_t)items.count;
        return true;
    }
    if (wants_turn(build, items, &rotation)) {
        node->child[child->lane] = (uint32_t)build->turns.count;
        node->leaf_size[child->lane] = GP_TURNED;
        return add_turn(build, items, &rotation, child->depth);
    }
    if (!build->curve.rotation && items.count <= build->branch_items)
        return GP_PUSH(build->allocator, build->branches, *child);
    node->child[child->lane] = (uint32_t)build->nodes.count;
    return add_node(build, items, child->depth);
}

static bool add_node(builder *build, gp_range items, int depth) {
    gp_range parts[GP_LANES] = {items};
    const uint32_t lanes = fill_lanes(build, parts, depth), index = (uint32_t)build->nodes.count;
    if (!GP_PUSH(build->allocator, build->nodes, (gp_node){.lanes = lanes}))
        return false;
    for (uint32_t lane = 0; lane < lanes; lane++)
        if (!add_child(build, &(branch){parts[lane], index, lane, depth + 1}))
            return false;
    return true;
}

typedef struct crew {
    builder *top;
    gp_shared_allocator shared; /* its lock guards the top's nodes and turns too */
    builder own[GP_MOST_THREADS];
} crew;

/* Moves a worker's nodes and turns to the end of the top's. */
static bool graft(builder *top, const builder *own, const branch *place) {
    const uint32_t first_node = (uint32_t)top->nodes.count, first_turn = (uint32_t)top->turns.count;
    if (!GP_RESERVE(top->allocator, top->nodes, first_node + own->nodes.count) ||
        !GP_RESERVE(top->allocator, top->turns, first_turn + own->turns.count))
        return false;
    top->nodes.items[place->parent].child[place->lane] = first_node;
    for (size_t i = 0; i < own->nodes.count; i++) {
        gp_node *node = &top->nodes.items[top->nodes.count++];
        *node = own->nodes.items[i];
        for (uint32_t lane = 0; lane < GP_LANES; lane++)
            node->child[lane] += (node->leaf_size[lane] == 0) * first_node +
                                 (node->leaf_size[lane] == GP_TURNED) * first_turn;
    }
    for (size_t i = 0; i < own->turns.count; i++) {
        top->turns.items[top->turns.count] = own->turns.items[i];
        top->turns.items[top->turns.count++].node += first_node;
    }
    return true;
}

static bool build_branch(void *context, size_t task, unsigned worker) {
    crew *team = context;
    const branch *place = &team->top->branches.items[task];
    builder own = team->own[worker];
    own.nodes.count = own.turns.count = 0;
    bool done = add_node(&own, place->items, place->depth);
    team->own[worker] = own;
    gp_lock_acquire(&team->shared.lock);
    done = done && graft(team->top, &own, place);
    gp_lock_release(&team->shared.lock);
    return done;
}

static bool build_branches(builder *top, unsigned workers) {
    crew team = {.top = top};
    gp_share_allocator(&team.shared, top->allocator);
    for (unsigned i = 0; i < workers; i++)
        team.own[i] = (builder){.allocator = &team.shared.allocator, .curve = top->curve};
    const bool done = gp_run_tasks(workers, top->branches.count, build_branch, &team);
    for (unsigned i = 0; i < workers; i++) {
        GP_RELEASE(top->allocator, team.own[i].nodes);
        GP_RELEASE(top->allocator, team.own[i].turns);
    }
    return done;
}

static bool make_nodes(builder *build, uint32_t count, unsigned workers) {
    build->branch_items = workers > 1 ? GP_TASK_ITEMS : 0;
    const bool done = GP_RESERVE(build->allocator, build->nodes, (size_t)count / 10 + 1) &&
                      add_node(build, (gp_range){0, count}, 0) &&
                      (!build->branches.count || build_branches(build, workers));
    GP_RELEASE(build->allocator, build->branches);
    return done;
}

typedef struct listing {
    const uint64_t *keys;
    uint32_t *items, count;
} listing;

static bool list_items(void *context, size_t task, unsigned worker) {
    const listing work = *(const listing *)context;
    const gp_range own = gp_task_items(work.count, task);
    (void)worker;
    for (size_t i = own.first; i < own.first + own.count; i++)
        work.items[i] = (uint32_t)work.keys[i];
    return true;
}

static void *shrink(const gp_allocator *allocator, void *block, size_t count, size_t size) {
    void *smaller = gp_resize(allocator, block, count, size);
    return smaller ? smaller : block;
}

bool gp_tree_build(gp_tree *tree, const gp_allocator *allocator, const gp_tree_source *source,
                   uint32_t first, uint32_t count, const gp_aabb *domain) {
    if (count == 0) {
        gp_tree_free(tree, allocator);
        return true;
    }
    const unsigned workers = gp_tree_workers(source, count);
    builder build = {.allocator = allocator,
                     .curve = {source, gp_allocate(allocator, count, sizeof(uint64_t)),
                               gp_allocate(allocator, count, sizeof(uint64_t)), NULL}};
    const bool has_keys = build.curve.keys && build.curve.spare;
    if (has_keys)
        gp_curve_sort(&build.curve, first, count, domain, workers);
    if (!has_keys || !make_nodes(&build, count, workers)) {
        gp_free(allocator, build.curve.keys);
        gp_free(allocator, build.curve.spare);
        GP_RELEASE(allocator, build.nodes);
        GP_RELEASE(allocator, build.turns);
        return false;
    }
    /* The spare keys' pages are already mapped, which makes them the cheapest home for items. */
    uint32_t *items = (void *)build.curve.spare;
    gp_run_tasks(workers, gp_task_count(count), list_items,
                 &(listing){build.curve.keys, items, count});
    gp_tree_free(tree, allocator);
    tree->origin = gp_curve_center(&build.curve, count / 2);
    gp_free(allocator, build.curve.keys);
    tree->items = shrink(allocator, items, count, sizeof *items);
    tree->item_count = count;
    tree->turns = build.turns.items;
    tree->nodes = shrink(allocator, build.nodes.items, build.nodes.count, sizeof(gp_node));
    tree->node_count = (uint32_t)build.nodes.count;
    gp_tree_refit(tree, source, NULL);
    tree->built_spread = tree->spread;
    return true;
}

void gp_tree_free(gp_tree *tree, const gp_allocator *allocator) {
    gp_free(allocator, tree->nodes);
    gp_free(allocator, tree->items);
    gp_free(allocator, tree->turns);
    *tree = (gp_tree){0};
}
