/* A sorted set of elements that takes and loses one at a time, in logarithmic time. */
#ifndef GP_SELECTION_KEY_TREE_H
#define GP_SELECTION_KEY_TREE_H

#include "selection/key_set.h"

/* In order of object, instance and key. */
typedef struct gp_set_entry {
    uint32_t object, instance;
    uint64_t key;
} gp_set_entry;

/* All zero is an empty one. */
typedef struct gp_key_tree {
    struct gp_tree_node *root;
    int height; /* 0 if the root is a leaf */
    size_t count;
} gp_key_tree;

/* How many entries are below this one. */
size_t gp_tree_rank(const gp_key_tree *tree, gp_set_entry entry);
gp_set_entry gp_tree_at(const gp_key_tree *tree, size_t rank);
/* The entry must be new. False, with the same entries as before, if memory runs out. */
bool gp_tree_insert(const gp_allocator *allocator, gp_key_tree *tree, gp_set_entry entry);
/* It cannot fail. */
void gp_tree_erase(const gp_allocator *allocator, gp_key_tree *tree, size_t rank);
/* Pushes all entries onto a set, in order. False if memory runs out. */
bool gp_tree_list(const gp_allocator *allocator, const gp_key_tree *tree, gp_key_set *set);
void gp_tree_free(const gp_allocator *allocator, gp_key_tree *tree);

static inline bool gp_entry_is_below(gp_set_entry a, gp_set_entry b) {
    if (a.object != b.object)
        return a.object < b.object;
    return a.instance != b.instance ? a.instance < b.instance : a.key < b.key;
}

#endif
