/* Sets of elements: for each instance, a sorted run of keys (see gp_piece_key). */
#ifndef GP_SELECTION_KEY_SET_H
#define GP_SELECTION_KEY_SET_H

#include "base/memory.h"

#include <glpick/selection.h>

typedef struct gp_key_run {
    uint32_t object, instance;
    size_t first, count; /* in `keys`; never empty */
} gp_key_run;

/* All zero is an empty one. It is filled in any order, then sorted before it is read. */
typedef struct gp_key_set {
    GP_ARRAY(gp_key_run) runs;
    GP_ARRAY(uint64_t) keys;
} gp_key_set;

/* The calls that return bool are false if memory runs out, and then leave the set as it was. */

static inline bool gp_set_push(const gp_allocator *allocator, gp_key_set *set, uint32_t object,
                               uint32_t instance, uint64_t key) {
    if (!GP_RESERVE(allocator, set->keys, set->keys.count + 1))
        return false;
    gp_key_run *runs = set->runs.items;
    const size_t last = set->runs.count - 1;
    if (set->runs.count && runs[last].object == object && runs[last].instance == instance) {
        if (set->keys.items[set->keys.count - 1] == key)
            return true;
        runs[last].count++;
    } else if (!GP_PUSH(allocator, set->runs, (gp_key_run){object, instance, set->keys.count, 1})) {
        return false;
    }
    set->keys.items[set->keys.count++] = key;
    return true;
}

/* For assertions: whether runs and keys are in strictly rising order. */
static inline bool gp_set_is_sorted(const gp_key_set *set) {
    for (size_t i = 0; i < set->runs.count; i++) {
        const gp_key_run *run = &set->runs.items[i];
        if (i && (run[-1].object == run->object ? run[-1].instance >= run->instance
                                                : run[-1].object > run->object))
            return false;
        for (size_t key = run->first + 1; key < run->first + run->count; key++)
            if (set->keys.items[key - 1] >= set->keys.items[key])
                return false;
    }
    return true;
}

/* Sorts, and drops repeats. */
bool gp_set_sort(const gp_allocator *allocator, gp_key_set *set);
/* Combines `other` into `set`. Both are sorted, and they may be the same set. */
bool gp_set_combine(const gp_allocator *allocator, gp_key_set *set, glpick_set_op op,
                    const gp_key_set *other);
void gp_set_free(const gp_allocator *allocator, gp_key_set *set);

bool gp_set_has_instance(const gp_key_set *set, uint32_t object, uint32_t instance);
/* The place in the run of the first key that is not below `key`. */
size_t gp_key_run_lower_bound(const gp_key_set *set, const gp_key_run *run, uint64_t key);

static inline bool gp_key_run_has(const gp_key_set *set, const gp_key_run *run, uint64_t key) {
    const size_t place = gp_key_run_lower_bound(set, run, key);
    return place < run->count && set->keys.items[run->first + place] == key;
}

#endif
