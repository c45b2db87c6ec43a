/* A selection's elements, in whichever form suits how it is being used.
 *
 * They are a flat set, which is small and quick to make, but takes a pass for any change. After
 * several small changes in a row they become a tree, until a large change needs the flat set. */
#ifndef GP_SELECTION_STORE_H
#define GP_SELECTION_STORE_H

#include "scene/scene.h"
#include "selection/key_tree.h"

/* All zero is an empty one. At most one of the two forms has elements. */
typedef struct gp_store {
    gp_key_set set;
    gp_key_tree tree;
    unsigned small_changes; /* in a row, to the flat set */
} gp_store;

static inline size_t gp_store_count(const gp_store *store) {
    return store->set.keys.count + store->tree.count;
}

gp_set_entry gp_store_at(const gp_store *store, size_t rank);
bool gp_store_has(const gp_store *store, gp_set_entry entry);
/* Drops the elements that a scene has lost since a revision, with their object, instance or mesh.
 */
void gp_store_follow(gp_store *store, const glpick_scene *scene, glpick_element_kind kind,
                     uint64_t revision);
void gp_store_free(const gp_allocator *allocator, gp_store *store);

/* These are false if memory runs out, and then leave the elements as they were. */

/* Copies the elements into an empty set, which is the caller's to free. */
bool gp_store_list(const gp_allocator *allocator, const gp_store *store, gp_key_set *set);
/* Puts all elements into the store's `set`. */
bool gp_store_flatten(const gp_allocator *allocator, gp_store *store);
/* `other` is sorted. */
bool gp_store_combine(const gp_allocator *allocator, gp_store *store, glpick_set_op op,
                      const gp_key_set *other);

#endif
