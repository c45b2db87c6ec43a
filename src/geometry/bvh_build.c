/* Builds a linear BVH (LBVH). The items are radix sorted by Morton code (morton.h draws the key),
 * and each range is split at the highest bit in which its codes differ. That is much quicker than a
 * build by the surface area heuristic.
 *
 * Three things differ from the textbook. A node splits its largest range until it has four
 * children. A crowded cell gets a finer grid of its own, so that 30 bits are enough for a small,
 * detailed model in a huge scene. And parallel slivers get an oriented node (oriented_nodes.h).
 *
 * The calling thread builds the top of the BVH and leaves its branches to workers. The AABBs are
 * filled in last, by a refit. */
#include "geometry/morton.h"
#include "geometry/oriented_nodes.h"

#include <assert.h>

enum {
    LEAST_ORIENTED_ITEMS = 4,         /* fewer are not worth an oriented node */
    MANY_ITEMS = 64,                  /* fewer are oriented only among slivers, and only once */
    MOST_ORIENTED_DEPTH = 8,          /* oriented nodes, one within another */
    CROWDED = 32,                     /* a cell with more items gets a grid of its own */
    HALVING_DEPTH = GP_BVH_DEPTH - 20 /* from here on, splits are even, which bounds the depth */
};

/* The items of one child of a node, before its subtree is built. */
typedef struct branch {
    gp_range items;
    uint32_t parent, child;
    int depth;
    bool among_slivers; /* its parent had some */
} branch;

typedef struct builder {
    const gp_allocator *allocator;
    gp_morton morton;
    GP_ARRAY(gp_bvh_node) nodes;
    GP_ARRAY(gp_oriented_node) oriented_nodes;

    int oriented_depth;
    uint32_t branch_items; /* a child with no more items than this is left to a worker */
    GP_ARRAY(branch) branches;
} builder;

/* Returns how many of the items go into the first half. */
static uint32_t split(builder *build, gp_range items, int depth) {
    if (depth >= HALVING_DEPTH)
        return items.count / 2;
    if (items.count > CROWDED && !gp_differing_code_bits(&build->morton, items))
        gp_morton_refine(&build->morton, items);
    const uint64_t differing = gp_differing_code_bits(&build->morton, items);
    if (!differing)
        return items.count / 2;
    const uint64_t bit = (uint64_t)1 << gp_highest_bit(differing);
    const uint64_t *keys = build->morton.keys + items.first;
    uint32_t last_clear = 0;
    /* Searches for the last key with the bit clear. Each step loads three keys and keeps a quarter
     * of the range: the loads overlap, and a binary search's would wait for each other. */
    for (uint32_t step = items.count; step > 1;) {
        step = (step + 3) / 4;
        uint32_t clear = 0;
        for (uint32_t i = 1, slot = last_clear + step; i < 4; i++, slot += step)
            clear += !(keys[slot < items.count ? slot : items.count - 1] & bit);
        last_clear += clear * step;
    }
    return last_clear + 1;
}

/* Sampling every small child would slow the build of an ordinary mesh down. */
static gp_slivers sample_slivers(const builder *build, gp_range items, bool among_slivers,
                                 gp_affine *rotation) {
    const bool worth_it = items.count >= MANY_ITEMS || (among_slivers && !build->oriented_depth &&
                                                        items.count >= LEAST_ORIENTED_ITEMS);
    if (!build->morton.input->points || !worth_it || build->oriented_depth == MOST_ORIENTED_DEPTH)
        return GP_NO_SLIVERS;
    uint32_t samples[GP_SLIVER_SAMPLES];
    for (uint64_t i = 0; i < GP_SLIVER_SAMPLES; i++)
        samples[i] =
            (uint32_t)
                build->morton.keys[items.first + (items.count - 1) * i / (GP_SLIVER_SAMPLES - 1)];
    return gp_find_orientation(build->morton.input, samples, build->morton.rotation, rotation);
}

/* Splits the largest range until the node is full, since an unused child takes the same memory. A
 * range that will be an oriented node stays whole, since a ray pays for each one that it enters. */
static uint32_t split_into_children(builder *build, gp_range ranges[GP_BVH_WIDTH], int depth,
                                    bool among_slivers) {
    uint32_t child_count = 1;
    for (uint32_t kept = 0; child_count < GP_BVH_WIDTH;) {
        uint32_t largest = 0;
        gp_range whole = {0, 0};
        for (uint32_t child = 0; child < child_count; child++)
            if (ranges[child].count > whole.count && !(kept >> child & 1))
                whole = ranges[largest = child];
        if (whole.count < 2)
            break;
        gp_affine rotation;
        if (among_slivers && (child_count > 1 || depth == 0) && !build->oriented_depth &&
            sample_slivers(build, whole, true, &rotation) == GP_PARALLEL_SLIVERS) {
            kept |= 1u << largest;
            continue;
        }
        const uint32_t half = split(build, whole, depth);
        assert(half > 0 && half < whole.count);
        for (uint32_t child = child_count++; child > largest + 1; child--)
            ranges[child] = ranges[child - 1];
        kept += kept >> largest << largest;
        ranges[largest].count = half;
        ranges[largest + 1] = (gp_range){whole.first + half, whole.count - half};
    }
    return child_count;
}

static bool add_node(builder *build, gp_range items, int depth, bool among_slivers);

static bool add_oriented_node(builder *build, gp_range items, const gp_affine *rotation,
                              int depth) {
    if (!GP_PUSH(
            build->allocator, build->oriented_nodes,
            (gp_oriented_node){*rotation, (uint32_t)build->nodes.count, items.first, items.count}))
        return false;
    const gp_affine *outer = build->morton.rotation;
    build->morton.rotation = rotation;
    build->oriented_depth++;
    gp_morton_refine(&build->morton, items);
    const bool done = add_node(build, items, depth, true);
    build->oriented_depth--;
    build->morton.rotation = outer;
    return done;
}

static bool add_child(builder *build, const branch *slot) {
    const gp_range items = slot->items;
    gp_bvh_node *node = &build->nodes.items[slot->parent];
    gp_affine rotation;
    const gp_slivers slivers = sample_slivers(build, items, slot->among_slivers, &rotation);
    if (slivers == GP_PARALLEL_SLIVERS) {
        node->index[slot->child] = (uint32_t)build->oriented_nodes.count;
        node->leaf_size[slot->child] = GP_ORIENTED;
        return add_oriented_node(build, items, &rotation, slot->depth);
    }
    /* Long slivers that cross would make a leaf whose AABB is far larger than any of theirs. */
    if (items.count <= GP_LEAF_ITEMS && slivers != GP_LONG_SLIVERS) {
        node->index[slot->child] = items.first;
        node->leaf_size[slot->child] = (uint8_t)items.count;
        return true;
    }
    const bool among_slivers =
        slivers != GP_NO_SLIVERS || (items.count < MANY_ITEMS && slot->among_slivers);
    if (!build->morton.rotation && items.count <= build->branch_items)
        return GP_PUSH(build->allocator, build->branches,
                       (branch){items, slot->parent, slot->child, slot->depth, among_slivers});
    node->index[slot->child] = (uint32_t)build->nodes.count;
    return add_node(build, items, slot->depth, among_slivers);
}

static bool add_node(builder *build, gp_range items, int depth, bool among_slivers) {
    assert(items.count > 0 && depth < GP_BVH_DEPTH);
    gp_range ranges[GP_BVH_WIDTH] = {items};
    const uint32_t child_count = split_into_children(build, ranges, depth, among_slivers),
                   index = (uint32_t)build->nodes.count;
    if (!GP_PUSH(build->allocator, build->nodes, (gp_bvh_node){.child_count = child_count}))
        return false;
    for (uint32_t child = 0; child < child_count; child++)
        if (!add_child(build, &(branch){ranges[child], index, child, depth + 1, among_slivers}))
            return false;
    return true;
}

typedef struct shared_state {
    builder *top;
    gp_shared_allocator shared; /* its lock also guards the top's two arrays of nodes */
    builder own[GP_MOST_THREADS];
} shared_state;

/* Appends a worker's subtree to the top's arrays, and links it to its parent. */
static bool graft(builder *top, const builder *own, const branch *slot) {
    const uint32_t first_node = (uint32_t)top->nodes.count,
                   first_oriented = (uint32_t)top->oriented_nodes.count;
    if (!GP_RESERVE(top->allocator, top->nodes, first_node + own->nodes.count) ||
        !GP_RESERVE(top->allocator, top->oriented_nodes,
                    first_oriented + own->oriented_nodes.count))
        return false;
    top->nodes.items[slot->parent].index[slot->child] = first_node;
    for (size_t i = 0; i < own->nodes.count; i++) {
        gp_bvh_node *node = &top->nodes.items[top->nodes.count++];
        *node = own->nodes.items[i];
        for (uint32_t child = 0; child < GP_BVH_WIDTH; child++)
            node->index[child] += (node->leaf_size[child] == 0) * first_node +
                                  (node->leaf_size[child] == GP_ORIENTED) * first_oriented;
    }
    for (size_t i = 0; i < own->oriented_nodes.count; i++) {
        top->oriented_nodes.items[top->oriented_nodes.count] = own->oriented_nodes.items[i];
        top->oriented_nodes.items[top->oriented_nodes.count++].node += first_node;
    }
    return true;
}

static bool build_branch(void *data, size_t task, unsigned worker) {
    shared_state *state = data;
    const branch *slot = &state->top->branches.items[task];
    builder own = state->own[worker];
    own.nodes.count = own.oriented_nodes.count = 0;
    bool done = add_node(&own, slot->items, slot->depth, slot->among_slivers);
    state->own[worker] = own;
    gp_lock_acquire(&state->shared.lock);
    done = done && graft(state->top, &own, slot);
    gp_lock_release(&state->shared.lock);
    return done;
}

static bool build_branches(builder *top, unsigned workers) {
    shared_state state = {.top = top};
    gp_share_allocator(&state.shared, top->allocator);
    for (unsigned i = 0; i < workers; i++)
        state.own[i] = (builder){.allocator = &state.shared.allocator, .morton = top->morton};
    const bool done = gp_run_tasks(workers, top->branches.count, build_branch, &state);
    for (unsigned i = 0; i < workers; i++) {
        GP_RELEASE(top->allocator, state.own[i].nodes);
        GP_RELEASE(top->allocator, state.own[i].oriented_nodes);
    }
    return done;
}

static bool make_nodes(builder *build, uint32_t count, unsigned workers) {
    build->branch_items = workers > 1 ? GP_TASK_ITEMS : 0;
    const bool done = GP_RESERVE(build->allocator, build->nodes, (size_t)count / 10 + 1) &&
                      add_node(build, (gp_range){0, count}, 0, true) &&
                      (!build->branches.count || build_branches(build, workers));
    GP_RELEASE(build->allocator, build->branches);
    return done;
}

typedef struct item_job {
    const uint64_t *keys;
    uint32_t *items, count;
} item_job;

static bool list_items(void *data, size_t task, unsigned worker) {
    const item_job work = *(const item_job *)data;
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

bool gp_bvh_build(gp_bvh *bvh, const gp_allocator *allocator, const gp_bvh_input *input,
                  uint32_t first, uint32_t count, const gp_aabb *domain) {
    if (count == 0) {
        gp_bvh_free(bvh, allocator);
        return true;
    }
    const unsigned workers = gp_bvh_workers(input, count);
    builder build = {.allocator = allocator,
                     .morton = {input, gp_allocate(allocator, count, sizeof(uint64_t)),
                                gp_allocate(allocator, count, sizeof(uint64_t)), NULL}};
    const bool has_keys = build.morton.keys && build.morton.spare;
    if (has_keys)
        gp_morton_sort(&build.morton, first, count, domain, workers);
    if (!has_keys || !make_nodes(&build, count, workers)) {
        gp_free(allocator, build.morton.keys);
        gp_free(allocator, build.morton.spare);
        GP_RELEASE(allocator, build.nodes);
        GP_RELEASE(allocator, build.oriented_nodes);
        return false;
    }
    /* The spare keys' memory is already paged in, so it is reused for the items. */
    uint32_t *items = (void *)build.morton.spare;
    gp_run_tasks(workers, gp_task_count(count), list_items,
                 &(item_job){build.morton.keys, items, count});
    gp_bvh_free(bvh, allocator);
    bvh->origin = gp_morton_center(&build.morton, count / 2);
    gp_free(allocator, build.morton.keys);
    bvh->items = shrink(allocator, items, count, sizeof *items);
    bvh->item_count = count;
    bvh->oriented_nodes = build.oriented_nodes.items;
    bvh->nodes = shrink(allocator, build.nodes.items, build.nodes.count, sizeof(gp_bvh_node));
    bvh->node_count = (uint32_t)build.nodes.count;
    gp_bvh_refit(bvh, input);
    bvh->built_cost = bvh->cost;
    return true;
}

void gp_bvh_free(gp_bvh *bvh, const gp_allocator *allocator) {
    gp_free(allocator, bvh->nodes);
    gp_free(allocator, bvh->items);
    gp_free(allocator, bvh->oriented_nodes);
    *bvh = (gp_bvh){0};
}
