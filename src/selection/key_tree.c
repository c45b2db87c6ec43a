/* A counted B+ tree: each branch knows how many entries are under it, so an entry can be found by
 * its rank. An insertion splits the full nodes on its way down. Nodes are never merged, only freed
 * when empty, so that erasing needs no memory. */
#include "selection/key_tree.h"

#include <assert.h>
#include <string.h>

enum { ORDER = 32 };

typedef struct gp_tree_node tree_node;

typedef struct branch {
    tree_node *node;
    size_t total;
} branch;

struct gp_tree_node {
    size_t count;
    /* A leaf's entries. Otherwise, from the second on, the lowest that each branch may hold. */
    gp_set_entry entries[ORDER];
    branch branches[]; /* ORDER of them, or none in a leaf */
};

static tree_node *new_node(const gp_allocator *allocator, int height) {
    return gp_allocate_zeroed(allocator, 1,
                              sizeof(tree_node) + (height ? ORDER * sizeof(branch) : 0));
}

static void free_node(const gp_allocator *allocator, tree_node *node, int height) {
    for (size_t i = 0; height && i < node->count; i++)
        free_node(allocator, node->branches[i].node, height - 1);
    gp_free(allocator, node);
}

void gp_tree_free(const gp_allocator *allocator, gp_key_tree *tree) {
    if (tree->root)
        free_node(allocator, tree->root, tree->height);
    *tree = (gp_key_tree){0};
}

/* In a leaf, how many entries are below this one. Otherwise, the branch that it belongs in. */
static size_t place_of(const tree_node *node, int height, gp_set_entry entry) {
    size_t low = 0, high = node->count - (height ? 1 : 0);
    while (low < high) {
        const size_t middle = (low + high) / 2;
        if (height ? !gp_entry_is_below(entry, node->entries[middle + 1])
                   : gp_entry_is_below(node->entries[middle], entry))
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

/* The branch that holds a rank, which becomes the rank within that branch. */
static size_t branch_of(const tree_node *node, size_t *rank) {
    size_t place = 0;
    for (; *rank >= node->branches[place].total; place++)
        *rank -= node->branches[place].total;
    return place;
}

/* Moves a node's places from `from` on to those from `to` on, in the same node or a new one. */
static void move_tail(tree_node *source, size_t from, tree_node *target, size_t to, int height) {
    const size_t count = source->count - from;
    memmove(target->entries + to, source->entries + from, count * sizeof(gp_set_entry));
    if (height)
        memmove(target->branches + to, source->branches + from, count * sizeof(branch));
    source->count = from;
    target->count = to + count;
}

size_t gp_tree_rank(const gp_key_tree *tree, gp_set_entry entry) {
    size_t rank = 0;
    const tree_node *node = tree->root;
    for (int height = tree->height; height; height--) {
        const size_t place = place_of(node, height, entry);
        for (size_t i = 0; i < place; i++)
            rank += node->branches[i].total;
        node = node->branches[place].node;
    }
    return node ? rank + place_of(node, 0, entry) : 0;
}

gp_set_entry gp_tree_at(const gp_key_tree *tree, size_t rank) {
    assert(rank < tree->count);
    const tree_node *node = tree->root;
    for (int height = tree->height; height; height--)
        node = node->branches[branch_of(node, &rank)].node;
    return node->entries[rank];
}

static bool split_branch(const gp_allocator *allocator, tree_node *node, int height, size_t place) {
    tree_node *upper = new_node(allocator, height - 1);
    if (!upper)
        return false;
    move_tail(node->branches[place].node, ORDER / 2, upper, 0, height - 1);
    size_t total = 0;
    for (size_t i = 0; i < upper->count; i++)
        total += height > 1 ? upper->branches[i].total : 1;
    move_tail(node, place + 1, node, place + 2, height);
    node->entries[place + 1] = upper->entries[0];
    node->branches[place + 1] = (branch){upper, total};
    node->branches[place].total -= total;
    return true;
}

/* The node is not full. */
static bool insert(const gp_allocator *allocator, tree_node *node, int height, gp_set_entry entry) {
    size_t place = place_of(node, height, entry);
    if (!height) {
        move_tail(node, place, node, place + 1, 0);
        node->entries[place] = entry;
        return true;
    }
    if (node->branches[place].node->count == ORDER) {
        if (!split_branch(allocator, node, height, place))
            return false;
        place = place_of(node, height, entry);
    }
    const bool done = insert(allocator, node->branches[place].node, height - 1, entry);
    node->branches[place].total += done;
    return done;
}

bool gp_tree_insert(const gp_allocator *allocator, gp_key_tree *tree, gp_set_entry entry) {
    if (!tree->root || tree->root->count == ORDER) {
        const int height = tree->root ? tree->height + 1 : 0;
        tree_node *root = new_node(allocator, height);
        if (!root)
            return false;
        if (height)
            root->branches[root->count++] = (branch){tree->root, tree->count};
        *tree = (gp_key_tree){root, height, tree->count};
    }
    const bool done = insert(allocator, tree->root, tree->height, entry);
    tree->count += done;
    return done;
}

void gp_tree_erase(const gp_allocator *allocator, gp_key_tree *tree, size_t rank) {
    assert(rank < tree->count);
    if (!--tree->count) {
        gp_tree_free(allocator, tree);
        return;
    }
    tree_node *node = tree->root;
    for (int height = tree->height; height; height--) {
        const size_t place = branch_of(node, &rank);
        if (!--node->branches[place].total) {
            free_node(allocator, node->branches[place].node, height - 1);
            move_tail(node, place + 1, node, place, height);
            return;
        }
        node = node->branches[place].node;
    }
    move_tail(node, rank + 1, node, rank, 0);
}

static bool list_node(const gp_allocator *allocator, const tree_node *node, int height,
                      gp_key_set *set) {
    for (size_t i = 0; i < node->count; i++) {
        const gp_set_entry *entry = &node->entries[i];
        if (!(height ? list_node(allocator, node->branches[i].node, height - 1, set)
                     : gp_set_push(allocator, set, entry->object, entry->instance, entry->key)))
            return false;
    }
    return true;
}

bool gp_tree_list(const gp_allocator *allocator, const gp_key_tree *tree, gp_key_set *set) {
    return !tree->root || list_node(allocator, tree->root, tree->height, set);
}
