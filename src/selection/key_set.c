#include "selection/key_set.h"

#include "base/error.h"
#include "geometry/sort.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

static int compare_runs(const void *left, const void *right) {
    const gp_key_run *a = left, *b = right;
    return 2 * GP_COMPARE(a->object, b->object) + GP_COMPARE(a->instance, b->instance);
}

void gp_set_free(const gp_allocator *allocator, gp_key_set *set) {
    GP_RELEASE(allocator, set->runs);
    GP_RELEASE(allocator, set->keys);
}

bool gp_set_sort(const gp_allocator *allocator, gp_key_set *set) {
    if (!set->runs.count)
        return true;
    uint64_t *grouped = gp_allocate(allocator, set->keys.count, sizeof *grouped);
    if (!grouped)
        return false;
    gp_key_run *runs = set->runs.items;
    qsort(runs, set->runs.count, sizeof *runs, compare_runs);
    size_t run_count = 0;
    for (size_t i = 0, total = 0; i < set->runs.count; i++) {
        const gp_key_run run = runs[i];
        memcpy(grouped + total, set->keys.items + run.first, run.count * sizeof *grouped);
        if (run_count && compare_runs(&runs[run_count - 1], &run) == 0)
            runs[run_count - 1].count += run.count;
        else
            runs[run_count++] = (gp_key_run){run.object, run.instance, total, run.count};
        total += run.count;
    }
    uint64_t *keys = set->keys.items;
    size_t kept = 0;
    for (gp_key_run *run = runs; run != runs + run_count; run++) {
        uint64_t *sorted = grouped + run->first;
        gp_sort_keys(sorted, keys + run->first, run->count, 0);
        run->first = kept;
        keys[kept++] = sorted[0];
        for (size_t i = 1; i < run->count; i++)
            if (sorted[i] != keys[kept - 1])
                keys[kept++] = sorted[i];
        run->count = kept - run->first;
    }
    set->runs.count = run_count;
    set->keys.count = kept;
    gp_free(allocator, grouped);
    return true;
}

/* A place in a sorted set. */
typedef struct set_place {
    const gp_key_set *set;
    size_t run, key;
} set_place;

static bool at_end(const set_place *place) {
    return place->key == place->set->keys.count;
}

/* -1, 0 or 1. */
static int compare_places(const set_place *a, const set_place *b) {
    if (at_end(a) || at_end(b))
        return at_end(a) ? 1 : -1;
    const int order = compare_runs(&a->set->runs.items[a->run], &b->set->runs.items[b->run]);
    const uint64_t left = a->set->keys.items[a->key], right = b->set->keys.items[b->key];
    return order ? GP_COMPARE(order, 0) : GP_COMPARE(left, right);
}

static void advance(set_place *place) {
    const gp_key_run *run = &place->set->runs.items[place->run];
    place->run += ++place->key == run->first + run->count;
}

bool gp_set_combine(const gp_allocator *allocator, gp_key_set *set, glpick_set_op op,
                    const gp_key_set *other) {
    /* Whether an element stays that is in the set alone, in both, or in the other alone. */
    static const bool KEEPS[][3] = {[GLPICK_REPLACE] = {false, true, true},
                                    [GLPICK_ADD] = {true, true, true},
                                    [GLPICK_SUBTRACT] = {true, false, false},
                                    [GLPICK_TOGGLE] = {true, false, true},
                                    [GLPICK_INTERSECT] = {false, true, false}};
    assert(gp_set_is_sorted(set) && gp_set_is_sorted(other));
    gp_key_set result = {0};
    set_place ours = {set, 0, 0}, theirs = {other, 0, 0};
    while (!at_end(&ours) || !at_end(&theirs)) {
        const int order = compare_places(&ours, &theirs);
        const set_place *first = order <= 0 ? &ours : &theirs;
        const gp_key_run *run = &first->set->runs.items[first->run];
        if (KEEPS[op][order + 1] && !gp_set_push(allocator, &result, run->object, run->instance,
                                                 first->set->keys.items[first->key])) {
            gp_set_free(allocator, &result);
            return false;
        }
        if (order <= 0)
            advance(&ours);
        if (order >= 0)
            advance(&theirs);
    }
    gp_set_free(allocator, set);
    *set = result;
    return true;
}

bool gp_set_has_instance(const gp_key_set *set, uint32_t object, uint32_t instance) {
    const gp_key_run wanted = {object, instance, 0, 0};
    return set->runs.count &&
           bsearch(&wanted, set->runs.items, set->runs.count, sizeof wanted, compare_runs);
}

size_t gp_key_run_lower_bound(const gp_key_set *set, const gp_key_run *run, uint64_t key) {
    size_t low = 0, high = run->count;
    while (low < high) {
        const size_t middle = low + (high - low) / 2;
        if (set->keys.items[run->first + middle] < key)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}
