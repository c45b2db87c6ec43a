#include "selection/store.h"

/* A change is small if it has at most one element for every SMALL_SHARE in the store. Making the
 * tree takes about as long as PASSES_PER_TREE passes over the flat set. */
enum { SMALL_SHARE = 16, PASSES_PER_TREE = 8 };

static gp_set_entry entry_in(const gp_key_set *set, size_t rank) {
    const gp_key_run *run = set->runs.items;
    for (size_t left = set->runs.count; left > 1; left -= left / 2)
        run += run[left / 2].first <= rank ? left / 2 : 0;
    return (gp_set_entry){run->object, run->instance, set->keys.items[rank]};
}

gp_set_entry gp_store_at(const gp_store *store, size_t rank) {
    return store->tree.count ? gp_tree_at(&store->tree, rank) : entry_in(&store->set, rank);
}

/* How many elements are below this one. */
static size_t rank_of(const gp_store *store, gp_set_entry entry) {
    if (store->tree.count)
        return gp_tree_rank(&store->tree, entry);
    const gp_key_set *set = &store->set;
    size_t low = 0, high = set->runs.count;
    while (low < high) {
        const size_t middle = low + (high - low) / 2;
        const gp_key_run *run = &set->runs.items[middle];
        if (run->object == entry.object && run->instance == entry.instance)
            return run->first + gp_key_run_lower_bound(set, run, entry.key);
        if (gp_entry_is_below((gp_set_entry){run->object, run->instance, 0}, entry))
            low = middle + 1;
        else
            high = middle;
    }
    return low < set->runs.count ? set->runs.items[low].first : set->keys.count;
}

bool gp_store_has(const gp_store *store, gp_set_entry entry) {
    const size_t rank = rank_of(store, entry);
    return rank < gp_store_count(store) && !gp_entry_is_below(entry, gp_store_at(store, rank));
}

void gp_store_free(const gp_allocator *allocator, gp_store *store) {
    gp_set_free(allocator, &store->set);
    gp_tree_free(allocator, &store->tree);
    store->small_changes = 0;
}

bool gp_store_list(const gp_allocator *allocator, const gp_store *store, gp_key_set *set) {
    return store->tree.count ? gp_tree_list(allocator, &store->tree, set)
                             : gp_set_combine(allocator, set, GLPICK_ADD, &store->set);
}

bool gp_store_flatten(const gp_allocator *allocator, gp_store *store) {
    const bool done = gp_tree_list(allocator, &store->tree, &store->set);
    if (done)
        gp_tree_free(allocator, &store->tree);
    else
        gp_set_free(allocator, &store->set);
    store->small_changes = 0;
    return done;
}

/* Counts a small change, and says whether to make it in the tree. */
static bool use_tree(const gp_allocator *allocator, gp_store *store) {
    if (store->tree.count || ++store->small_changes <= PASSES_PER_TREE)
        return store->tree.count;
    bool done = true;
    for (size_t i = 0; done && i < store->set.keys.count; i++)
        done = gp_tree_insert(allocator, &store->tree, entry_in(&store->set, i));
    if (done)
        gp_set_free(allocator, &store->set);
    else
        gp_tree_free(allocator, &store->tree);
    store->small_changes = 0;
    return store->tree.count;
}

/* Adds, subtracts or toggles. Only an insertion can fail, so those come first, and are undone by
 * erasing. */
static bool change_tree(const gp_allocator *allocator, gp_store *store, glpick_set_op op,
                        const gp_key_set *other) {
    bool *held = gp_allocate(allocator, other->keys.count, sizeof *held);
    bool done = held;
    size_t tried = 0;
    for (; done && tried < other->keys.count; tried += done) {
        const gp_set_entry entry = entry_in(other, tried);
        held[tried] = gp_store_has(store, entry);
        done =
            held[tried] || op == GLPICK_SUBTRACT || gp_tree_insert(allocator, &store->tree, entry);
    }
    for (size_t i = 0; i < tried; i++)
        if (done ? held[i] && op != GLPICK_ADD : !held[i])
            gp_tree_erase(allocator, &store->tree, rank_of(store, entry_in(other, i)));
    gp_free(allocator, held);
    return done;
}

bool gp_store_combine(const gp_allocator *allocator, gp_store *store, glpick_set_op op,
                      const gp_key_set *other) {
    const bool small = op != GLPICK_REPLACE && op != GLPICK_INTERSECT &&
                       other->keys.count <= gp_store_count(store) / SMALL_SHARE;
    if (small && use_tree(allocator, store))
        return change_tree(allocator, store, op, other);
    return (small || gp_store_flatten(allocator, store)) &&
           gp_set_combine(allocator, &store->set, op, other);
}

/* How many of a slot's instances still have the elements of a revision. A newer object has only
 * taken over the number of a removed one. */
static uint32_t instances_kept(const glpick_scene *scene, uint32_t slot, glpick_element_kind kind,
                               uint64_t revision) {
    const gp_object *object = &scene->objects.items[slot];
    const bool renumbered = kind != GLPICK_ELEMENT_OBJECT && object->renumbered_at > revision;
    return object->order > revision || renumbered ? 0 : object->instance_count;
}

static void drop_from_set(gp_key_set *set, const glpick_scene *scene, glpick_element_kind kind,
                          uint64_t revision) {
    size_t runs = 0, keys = 0;
    for (size_t i = 0; i < set->runs.count; i++) {
        const gp_key_run run = set->runs.items[i];
        if (run.instance >= instances_kept(scene, run.object, kind, revision))
            continue;
        memmove(set->keys.items + keys, set->keys.items + run.first, run.count * sizeof(uint64_t));
        set->runs.items[runs++] = (gp_key_run){run.object, run.instance, keys, run.count};
        keys += run.count;
    }
    set->runs.count = runs;
    set->keys.count = keys;
}

void gp_store_follow(gp_store *store, const glpick_scene *scene, glpick_element_kind kind,
                     uint64_t revision) {
    for (uint32_t slot = gp_next_removal(scene, 0, revision);
         slot != GLPICK_NONE && gp_store_count(store);
         slot = gp_next_removal(scene, slot + 1, revision)) {
        const size_t first =
            rank_of(store, (gp_set_entry){slot, instances_kept(scene, slot, kind, revision), 0});
        size_t end = rank_of(store, (gp_set_entry){slot + 1, 0, 0});
        if (first < end && !use_tree(&scene->allocator, store)) {
            drop_from_set(&store->set, scene, kind, revision);
            return;
        }
        while (end > first)
            gp_tree_erase(&scene->allocator, &store->tree, --end);
    }
}
