/* An item that stays near its leaf is refitted in place, from that leaf up. One that is new or has
 * gone far is inserted as into an R-tree: it descends into the child that it enlarges least, and
 * becomes a leaf of its own at the bottom. A full node splits in two, which may split its parent in
 * turn, so the BVH deepens only at the root and stays balanced for any order of insertions.
 *
 * Oriented nodes keep their items and take no new ones. */
#include "geometry/bvh_edit.h"

#include "geometry/bvh_refit.h"
#include "geometry/oriented_nodes.h"

#include <assert.h>

/* An item leaves its leaf if staying would multiply the leaf's cost by more than this. */
#define FAR_COST_RATIO 9
/* Up to FEW_CHANGES plus one item in CHANGE_SHARE are followed one by one. */
enum { FEW_CHANGES = 64, CHANGE_SHARE = 16 };

typedef struct editor {
    gp_bvh *bvh;
    gp_bvh_links *links;
    const gp_allocator *allocator;
    const gp_bvh_input *input;
} editor;

/* A node's child, apart from the node. */
typedef struct entry {
    gp_aabb aabb;
    uint32_t index;
    uint8_t leaf_size;
} entry;

static entry entry_of(const gp_bvh_node *node, uint32_t child) {
    return (entry){gp_child_aabb(node, child), node->index[child], node->leaf_size[child]};
}

static void put_entry(gp_bvh_node *node, uint32_t child, entry given) {
    gp_set_child_aabb(node, child, given.aabb);
    node->index[child] = given.index;
    node->leaf_size[child] = given.leaf_size;
}

/* The node under a child, or GLPICK_NONE for a leaf. */
static uint32_t node_under(const gp_bvh *bvh, const gp_bvh_node *node, uint32_t child) {
    if (node->leaf_size[child] == GP_ORIENTED)
        return bvh->oriented_nodes[node->index[child]].node;
    return node->leaf_size[child] ? GLPICK_NONE : node->index[child];
}

static void link_child(const editor *edit, uint32_t number, uint32_t child) {
    const gp_bvh_node *node = &edit->bvh->nodes[number];
    const uint32_t below = node_under(edit->bvh, node, child);
    if (below != GLPICK_NONE)
        edit->links->nodes[below] =
            (gp_node_link){number, node->leaf_size[child] ? node->index[child]
                                                          : edit->links->nodes[number].oriented};
    for (uint32_t i = 0; below == GLPICK_NONE && i < node->leaf_size[child]; i++)
        edit->links->holders.items[edit->bvh->items[node->index[child] + i]] = number;
}

static gp_aabb bound_leaf(const editor *edit, const gp_bvh_node *node, uint32_t child) {
    return edit->input->bound(edit->input->data, edit->bvh->items + node->index[child],
                              node->leaf_size[child]);
}

static void fit_plain_aabb(const editor *edit, uint32_t number) {
    const gp_bvh_node *node = &edit->bvh->nodes[number];
    gp_aabb aabb = gp_aabb_empty();
    for (uint32_t child = 0; child < node->child_count; child++) {
        const uint32_t below = node_under(edit->bvh, node, child);
        aabb = gp_aabb_join(aabb, below == GLPICK_NONE ? bound_leaf(edit, node, child)
                                                       : edit->links->plain_aabbs[below]);
    }
    edit->links->plain_aabbs[number] = aabb;
}

static void link_subtree(const editor *edit, uint32_t number, uint32_t depth) {
    const gp_bvh_node *node = &edit->bvh->nodes[number];
    edit->links->depth = depth > edit->links->depth ? depth : edit->links->depth;
    for (uint32_t child = 0; child < node->child_count; child++) {
        const uint32_t below = node_under(edit->bvh, node, child);
        link_child(edit, number, child);
        if (below != GLPICK_NONE)
            link_subtree(edit, below, depth + 1);
    }
    if (edit->links->nodes[number].oriented != GLPICK_NONE)
        fit_plain_aabb(edit, number);
}

static bool make_links(const editor *edit, uint32_t item_count) {
    const gp_bvh *bvh = edit->bvh;
    gp_bvh_links *links = edit->links;
    if (!GP_RESERVE(edit->allocator, links->holders, item_count))
        return false;
    while (links->holders.count < item_count)
        links->holders.items[links->holders.count++] = GLPICK_NONE;
    if (links->nodes)
        return true;
    links->nodes = gp_allocate(edit->allocator, bvh->node_count, sizeof *links->nodes);
    links->plain_aabbs = gp_allocate(edit->allocator, bvh->node_count, sizeof *links->plain_aabbs);
    if (!links->nodes || !links->plain_aabbs) {
        gp_bvh_unlink(links, edit->allocator);
        return false;
    }
    links->link_capacity = links->node_capacity = bvh->node_count;
    links->item_capacity = bvh->item_count;
    links->nodes[0] = (gp_node_link){GLPICK_NONE, GLPICK_NONE};
    link_subtree(edit, 0, 0);
    return true;
}

/* Which child of its parent a node is. */
static uint32_t child_number(const editor *edit, uint32_t number) {
    const gp_bvh_node *parent = &edit->bvh->nodes[edit->links->nodes[number].parent];
    uint32_t child = 0;
    while (node_under(edit->bvh, parent, child) != number)
        child++;
    assert(child < parent->child_count);
    return child;
}

/* Which child of its holder has an item. `place` gets the item's place in the BVH's `items`. */
static uint32_t find_leaf(const editor *edit, uint32_t item, uint32_t *place) {
    const gp_bvh_node *node = &edit->bvh->nodes[edit->links->holders.items[item]];
    for (uint32_t child = 0;; child++) {
        assert(child < node->child_count);
        const uint32_t size = node->leaf_size[child] == GP_ORIENTED ? 0 : node->leaf_size[child];
        for (*place = node->index[child]; *place < node->index[child] + size; ++*place)
            if (edit->bvh->items[*place] == item)
                return child;
    }
}

/* The AABB of some items, as a child of this node keeps it. */
static gp_aabb aabb_within(const editor *edit, uint32_t number, const uint32_t *items,
                           uint32_t count) {
    const gp_bvh *bvh = edit->bvh;
    const uint32_t oriented = edit->links->nodes[number].oriented;
    return gp_round_outward(
        oriented == GLPICK_NONE
            ? gp_relative_aabb(bvh, edit->input->bound(edit->input->data, items, count))
            : gp_oriented_aabb(edit->input, items, count, bvh->origin,
                               &bvh->oriented_nodes[oriented].rotation));
}

/* Refits the ancestors of a node, in which `item` has moved. The AABB of one oriented node within
 * another only grows. The outermost is exact, because the BVH's own AABB must be. */
static void refit_above(const editor *edit, uint32_t number, uint32_t item) {
    const gp_node_link *links = edit->links->nodes;
    for (; number; number = links[number].parent) {
        const uint32_t above = links[number].parent, child = child_number(edit, number);
        gp_bvh_node *parent = &edit->bvh->nodes[above];
        const gp_aabb old = gp_child_aabb(parent, child);
        gp_aabb aabb;
        if (links[number].oriented != GLPICK_NONE)
            fit_plain_aabb(edit, number);
        if (!parent->leaf_size[child])
            aabb = gp_node_aabb(&edit->bvh->nodes[number]);
        else if (links[above].oriented != GLPICK_NONE)
            aabb = gp_aabb_join(old, aabb_within(edit, above, &item, 1));
        else
            aabb = gp_round_outward(gp_relative_aabb(edit->bvh, edit->links->plain_aabbs[number]));
        if (links[above].oriented == GLPICK_NONE && gp_equal(aabb.min, old.min) &&
            gp_equal(aabb.max, old.max))
            return;
        gp_set_child_aabb(parent, child, aabb);
    }
}

static void refit_leaf(const editor *edit, uint32_t item) {
    uint32_t place;
    const uint32_t number = edit->links->holders.items[item], child = find_leaf(edit, item, &place);
    gp_bvh_node *node = &edit->bvh->nodes[number];
    gp_set_child_aabb(
        node, child,
        aabb_within(edit, number, edit->bvh->items + node->index[child], node->leaf_size[child]));
    refit_above(edit, number, item);
}

/* Takes an item out, with the nodes that this empties. Returns another item of its leaf, which is
 * yet to be refitted, or GLPICK_NONE. */
static uint32_t take_out(const editor *edit, uint32_t item) {
    gp_bvh *bvh = edit->bvh;
    uint32_t place, number = edit->links->holders.items[item],
                    child = find_leaf(edit, item, &place);
    gp_bvh_node *node = &bvh->nodes[number];
    edit->links->holders.items[item] = GLPICK_NONE;
    if (node->leaf_size[child] > 1) {
        bvh->items[place] = bvh->items[node->index[child] + --node->leaf_size[child]];
        return bvh->items[node->index[child]];
    }
    while (node->child_count == 1 && number) {
        node->child_count = 0;
        child = child_number(edit, number);
        number = edit->links->nodes[number].parent;
        node = &bvh->nodes[number];
    }
    put_entry(node, child, entry_of(node, --node->child_count));
    refit_above(edit, number, item);
    return GLPICK_NONE;
}

static void append(const editor *edit, uint32_t number, entry added) {
    gp_bvh_node *node = &edit->bvh->nodes[number];
    put_entry(node, node->child_count, added);
    link_child(edit, number, node->child_count++);
}

static uint32_t new_node(const editor *edit) {
    const uint32_t number = edit->bvh->node_count++;
    edit->bvh->nodes[number] = (gp_bvh_node){0};
    edit->links->nodes[number] = (gp_node_link){GLPICK_NONE, GLPICK_NONE};
    return number;
}

/* The two entries that are best parted from the rest, as a set of bits. */
static unsigned cheapest_pair(const entry entries[GP_BVH_WIDTH + 1]) {
    unsigned best = 0;
    double least = HUGE_VAL;
    for (unsigned first = 0; first < GP_BVH_WIDTH; first++)
        for (unsigned second = first + 1; second <= GP_BVH_WIDTH; second++) {
            gp_aabb rest = gp_aabb_empty();
            for (unsigned i = 0; i <= GP_BVH_WIDTH; i++)
                rest = i == first || i == second ? rest : gp_aabb_join(rest, entries[i].aabb);
            const double cost =
                gp_aabb_cost(rest) +
                gp_aabb_cost(gp_aabb_join(entries[first].aabb, entries[second].aabb));
            if (cost < least) {
                least = cost;
                best = 1u << first | 1u << second;
            }
        }
    return best;
}

/* Gives a node one more child. The AABBs above it already hold that child. */
static void add_child(const editor *edit, uint32_t number, entry added) {
    gp_bvh_node *nodes = edit->bvh->nodes;
    while (nodes[number].child_count == GP_BVH_WIDTH) {
        entry entries[GP_BVH_WIDTH + 1] = {[GP_BVH_WIDTH] = added};
        for (uint32_t child = 0; child < GP_BVH_WIDTH; child++)
            entries[child] = entry_of(&nodes[number], child);
        nodes[number].child_count = 0;
        if (!number) { /* The root keeps its place, so its children move down a level. */
            number = new_node(edit);
            append(edit, 0, (entry){.index = number});
            edit->links->depth++;
        }
        const uint32_t sibling = new_node(edit), above = edit->links->nodes[number].parent;
        const unsigned pair = cheapest_pair(entries);
        for (unsigned i = 0; i <= GP_BVH_WIDTH; i++)
            append(edit, pair >> i & 1 ? sibling : number, entries[i]);
        gp_set_child_aabb(&nodes[above], child_number(edit, number), gp_node_aabb(&nodes[number]));
        added = (entry){gp_node_aabb(&nodes[sibling]), sibling, 0};
        number = above;
    }
    append(edit, number, added);
}

/* The child whose cost an AABB adds least to. Of those that already hold it, the smallest. */
static uint32_t least_enlarged(const gp_bvh_node *node, gp_aabb aabb) {
    double low[3], high[3], costs[GP_BVH_WIDTH] = {0}, growths[GP_BVH_WIDTH] = {0};
    gp_vec3_store(low, aabb.min);
    gp_vec3_store(high, aabb.max);
    for (int axis = 0; axis < 3; axis++) {
        GP_KEEP_LOOP
        for (int child = 0; child < GP_BVH_WIDTH; child++) {
            const double from = node->bounds[0][axis][child], to = node->bounds[1][axis][child];
            const double size = gp_max(to - from, 0),
                         grown = gp_max(to, high[axis]) - gp_min(from, low[axis]);
            costs[child] += size * size;
            growths[child] += grown * grown - size * size;
        }
    }
    uint32_t best = 0;
    for (uint32_t child = 1; child < node->child_count; child++)
        best = (growths[child] < growths[best]) |
                       ((growths[child] == growths[best]) & (costs[child] < costs[best]))
                   ? child
                   : best;
    return best;
}

static void insert(const editor *edit, uint32_t item, gp_aabb aabb) {
    gp_bvh *bvh = edit->bvh;
    uint32_t number = 0;
    for (gp_bvh_node *node = bvh->nodes; node->child_count; node = &bvh->nodes[number]) {
        const uint32_t child = least_enlarged(node, aabb);
        if (node->leaf_size[child])
            break;
        gp_set_child_aabb(node, child, gp_aabb_join(gp_child_aabb(node, child), aabb));
        number = node->index[child];
    }
    bvh->items[bvh->item_count] = item;
    add_child(edit, number, (entry){aabb, bvh->item_count++, 1});
    bvh->insertions++;
}

static bool reserve(const editor *edit, void *array, size_t *capacity, size_t wanted, size_t size) {
    return wanted <= *capacity || gp_array_grow(edit->allocator, array, capacity, wanted, size);
}

/* Makes room for an insertion that splits a node at every level. */
static bool prepare_insertion(const editor *edit) {
    gp_bvh *bvh = edit->bvh;
    gp_bvh_links *links = edit->links;
    const size_t nodes = (size_t)bvh->node_count + links->depth + 2;
    return links->depth + 1 < GP_BVH_DEPTH && bvh->item_count < UINT32_MAX &&
           reserve(edit, &bvh->nodes, &links->node_capacity, nodes, sizeof *bvh->nodes) &&
           reserve(edit, &links->nodes, &links->link_capacity, nodes, sizeof *links->nodes) &&
           reserve(edit, &bvh->items, &links->item_capacity, (size_t)bvh->item_count + 1,
                   sizeof *bvh->items);
}

/* A lone item is also far if it has shrunk a lot, since its place was chosen for its old AABB. */
static bool is_far(const editor *edit, uint32_t item, gp_aabb aabb) {
    uint32_t place;
    const entry leaf = entry_of(&edit->bvh->nodes[edit->links->holders.items[item]],
                                find_leaf(edit, item, &place));
    const double cost = gp_aabb_cost(leaf.aabb);
    return gp_aabb_cost(gp_aabb_join(leaf.aabb, aabb)) >
           FAR_COST_RATIO * (leaf.leaf_size > 1 ? cost : gp_min(cost, gp_aabb_cost(aabb)));
}

/* Moves an item to where it belongs. `*item` becomes one whose leaf is yet to be refitted, or
 * GLPICK_NONE. */
static bool relocate(const editor *edit, uint32_t *item, gp_aabb exact) {
    const uint32_t moved = *item, holder = edit->links->holders.items[moved];
    const gp_aabb aabb = gp_round_outward(gp_relative_aabb(edit->bvh, exact));
    const bool held = holder != GLPICK_NONE, empty = gp_aabb_is_empty(exact);
    if (held && (edit->links->nodes[holder].oriented != GLPICK_NONE ||
                 (!empty && !is_far(edit, moved, aabb))))
        return true;
    if (!empty && !prepare_insertion(edit))
        return false;
    *item = held ? take_out(edit, moved) : GLPICK_NONE;
    if (!empty)
        insert(edit, moved, aabb);
    return true;
}

/* Leaves are refitted last. Until then their AABBs tell where their items were, and are not
 * stretched by items that are about to leave. */
bool gp_bvh_edit(gp_bvh *bvh, gp_bvh_links *links, const gp_allocator *allocator,
                 const gp_bvh_input *input, uint32_t item_count, uint32_t *items, size_t count) {
    assert(bvh->node_count);
    const editor edit = {bvh, links, allocator, input};
    gp_aabb moved = gp_aabb_empty();
    if (!make_links(&edit, item_count))
        return false;
    for (size_t i = 0; i < count; i++) {
        const gp_aabb aabb = input->bound(input->data, &items[i], 1);
        moved = gp_aabb_join(moved, aabb);
        if (!relocate(&edit, &items[i], aabb))
            return false;
    }
    for (size_t i = 0; i < count; i++)
        if (items[i] != GLPICK_NONE && links->holders.items[items[i]] != GLPICK_NONE)
            refit_leaf(&edit, items[i]);
    gp_bvh_end_refit(bvh, moved, count);
    return true;
}

bool gp_bvh_are_many(size_t change_count, size_t item_count) {
    return change_count > FEW_CHANGES + item_count / CHANGE_SHARE;
}

void gp_bvh_unlink(gp_bvh_links *links, const gp_allocator *allocator) {
    GP_RELEASE(allocator, links->holders);
    gp_free(allocator, links->nodes);
    gp_free(allocator, links->plain_aabbs);
    *links = (gp_bvh_links){0};
}
