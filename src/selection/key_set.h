/* Sets of elements: for each instance, a sorted run of keys (see gp_piece_key). */
#ifndef GP_SELECTION_KEY_SET_H
#define GP_SELECTION_KEY_SET_H

#include "base/memory.h"

#include <glpick/selection.h>

typedef struct gp_run {
    uint32_t object, instance;
    size_t first, count; /* in `keys`; never empty */
} gp_run;

/* All zero is an empty one. It is filled in any order, then sorted before it is read. */
typedef struct gp_key_set {
    GP_ARRAY(gp_run) runs;
    GP_ARRAY(uint64_t) keys;
} gp_key_set;

/* The calls that return bool are false if memory runs out, and then leave the set as it was. */

static inline bool gp_set_push(const gp_allocator *allocator, gp_key_set *set, uint32_t object,
                               uint32_t instance, uint64_t key) {
    if (!GP_RESERVE(allocator, set->keys, set->keys.count + 1))
        return false;
    gp_run *runs = set->runs.items;
    const size_t last = set->runs.count - 1;
    if (set->runs.count && runs[last].object == object && runs[last].instance == instance) {
        if (set->keys.items[set->keys.count - 1] == key)
            return true;
        runs[last].count++;
    } else if (!GP_PUSH(allocator, set->runs, (gp_run){object, instance, set->keys.count, 1})) {
        return false;
    }
    set->keys.items[set->keys.count++] = key;
    return true;
}

/* Sorts, and drops repeats. */
bool gp_set_sort(const gp_allocator *allocator, gp_key_set *set);
/* Both are sorted, and may be the same. */
bool gp_set_combine(const gp_allocator *allocator, gp_key_set *set, glpick_set_op op,
                    const gp_key_set *other);
void gp_set_free(const gp_allocator *allocator, gp_key_set *set);

/* NULL if the set has nothing of this instance. */
const gp_run *gp_set_find(const gp_key_set *set, uint32_t object, uint32_t instance);
/* The place in the run of the first key that is not below `key`. */
size_t gp_run_place_of(const gp_key_set *set, const gp_run *run, uint64_t key);

static inline bool gp_run_has(const gp_key_set *set, const gp_run *run, uint64_t key) {
    const size_t place = gp_run_place_of(set, run, key);
    return place < run->count && set->keys.items[run->first + place] == key;
}

#endif
