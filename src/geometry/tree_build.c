/* Sorts the items along a Morton curve, and splits them where the curve does. */
#include "geometry/slivers.h"
#include "geometry/sort.h"
#include "geometry/tree.h"

#include <string.h>

enum {
    GRID = 1024,     /* cells along an axis: three such numbers fit the upper half of a key */
    TURN_ITEMS = 64, /* fewer are not worth a turn */
    MOST_TURNS = 8,  /* one within another */
    BATCH = 128,
    CROWDED = 32,                      /* a cell with more items gets a grid of its own */
    HALVING_DEPTH = GP_TREE_DEPTH - 20 /* from here on, splits are even, which bounds the depth */
};

typedef struct builder {
    const gp_allocator *allocator;
    const gp_tree_source *source;
    uint64_t *keys, *spare; /* the cell above, the item below */
    GP_ARRAY(gp_node) nodes;
    GP_ARRAY(gp_turn) turns;
    const gp_affine *rotation; /* in force, or NULL */
    int turn_depth;
} builder;

typedef struct range {
    uint32_t first, count;
} range;

static gp_vec3 center_of(const builder *build, uint64_t key) {
    const uint32_t item = (uint32_t)key;
    const gp_box box = build->rotation ? gp_turned_box(build->source, &item, 1, (gp_vec3){0, 0, 0},
                                                       build->rotation)
                                       : build->source->bound(build->source->context, &item, 1);
    return gp_box_is_empty(box) ? (gp_vec3){0, 0, 0} : gp_box_center(box);
}

/* The cell's place along the curve, from a point's place in the grid. */
static uint64_t cell_key(gp_float4 place, uint32_t item) {
    const gp_int4 inside = (place >= 0) & (place < (float)GRID);
    gp_int4 bits = __builtin_convertvector((gp_float4)((gp_int4)place & inside), gp_int4);
    bits |= (place >= (float)GRID) & (GRID - 1);
    /* Two zero bits go between the bits of each number. */
    bits = (bits | bits << 16) & 0x030000ff;
    bits = (bits | bits << 8) & 0x0300f00f;
    bits = (bits | bits << 4) & 0x030c30c3;
    bits = (bits | bits << 2) & 0x09249249;
    return (uint64_t)(bits[0] << 2 | bits[1] << 1 | bits[2]) << 32 | item;
}

static gp_float4 to_floats(gp_vec3 point) {
    return (gp_float4){(float)point.x, (float)point.y, (float)point.z, 0};
}

static double grid_scale(gp_box domain) {
    const double size = gp_largest(gp_box_size(domain));
    return size > 1e-30 ? GRID / size : 0;
}

static gp_box box_of_centers(const builder *build, range items) {
    gp_box box = gp_box_empty();
    for (uint32_t i = 0; i < items.count; i++)
        box = gp_box_with(box, center_of(build, build->keys[items.first + i]));
    return box;
}

/* Returns the array that holds the sorted range. */
static uint64_t *sort_into_cells(builder *build, range items, gp_box domain) {
    uint64_t *keys = build->keys + items.first;
    const double scale = grid_scale(domain);
    for (uint32_t i = 0; i < items.count; i++)
        keys[i] =
            cell_key(to_floats(gp_scale(gp_sub(center_of(build, keys[i]), domain.min), scale)),
                     (uint32_t)keys[i]);
    return gp_sort_keys(keys, build->spare + items.first, items.count, 32) - items.first;
}

static uint64_t differing_cell_bits(const builder *build, range items) {
    return (build->keys[items.first] ^ build->keys[items.first + items.count - 1]) >> 32 << 32;
}

/* Gives a crowded cell its own grid. Items at one place are numbered apart, so that this is not
 * tried on them again. */
static void refine(builder *build, range items) {
    const uint64_t *sorted = sort_into_cells(build, items, box_of_centers(build, items));
    uint64_t *keys = build->keys + items.first;
    memmove(keys, sorted + items.first, items.count * sizeof *keys);
    if (!differing_cell_bits(build, items))
        for (uint32_t i = 0; i < items.count; i++)
            keys[i] = (uint64_t)i << 32 | (uint32_t)keys[i];
}

/* How many of the items go into the first half. */
static uint32_t split(builder *build, range items, int depth) {
    if (depth >= HALVING_DEPTH)
        return items.count / 2;
    if (items.count > CROWDED && !differing_cell_bits(build, items))
        refine(build, items);
    const uint64_t differing = differing_cell_bits(build, items);
    if (!differing)
        return items.count / 2;
    const uint64_t bit = (uint64_t)1 << (63 - __builtin_clzll(differing));
    const uint64_t *keys = build->keys + items.first;
    uint32_t last_clear = 0;
    for (uint32_t left = items.count; left > 1; left -= left / 2)
        last_clear += keys[last_clear + left / 2] & bit ? 0 : left / 2;
    return last_clear + 1;
}

/* Splits the largest part until every lane is in use: smaller leaves cost no memory here. */
static uint32_t fill_lanes(builder *build, range parts[GP_LANES], int depth) {
    uint32_t lanes = 1;
    for (; lanes < GP_LANES; lanes++) {
        uint32_t largest = 0;
        for (uint32_t lane = 1; lane < lanes; lane++)
            largest = parts[lane].count > parts[largest].count ? lane : largest;
        const range whole = parts[largest];
        if (whole.count < 2)
            break;
        const uint32_t half = split(build, whole, depth);
        for (uint32_t lane = lanes; lane > largest + 1; lane--)
            parts[lane] = parts[lane - 1];
        parts[largest].count = half;
        parts[largest + 1] = (range){whole.first + half, whole.count - half};
    }
    return lanes;
}

static bool add_node(builder *build, range items, int depth);

static bool wants_turn(const builder *build, range items, gp_affine *rotation) {
    if (!build->source->points || items.count < TURN_ITEMS || build->turn_depth == MOST_TURNS)
        return false;
    uint32_t samples[GP_SLIVER_SAMPLES];
    for (uint32_t i = 0; i < GP_SLIVER_SAMPLES; i++)
        samples[i] =
            (uint32_t)build->keys[items.first + (items.count - 1) / (GP_SLIVER_SAMPLES - 1) * i];
    return gp_find_turn(build->source, samples, build->rotation, rotation);
}

static bool add_turn(builder *build, range items, const gp_affine *rotation, int depth) {
    if (!GP_PUSH(build->allocator, build->turns,
                 (gp_turn){*rotation, (uint32_t)build->nodes.count, items.first, items.count}))
        return false;
    const gp_affine *outer = build->rotation;
    build->rotation = rotation;
    build->turn_depth++;
    refine(build, items);
    const bool done = add_node(build, items, depth);
    build->turn_depth--;
    build->rotation = outer;
    return done;
}

static bool add_node(builder *build, range items, int depth) {
    range parts[GP_LANES] = {items};
    const uint32_t lanes = fill_lanes(build, parts, depth);
    const size_t index = build->nodes.count;
    if (!GP_PUSH(build->allocator, build->nodes, (gp_node){.lanes = lanes}))
        return false;
    for (uint32_t lane = 0; lane < lanes; lane++) {
        gp_node *node = &build->nodes.items[index];
        if (parts[lane].count <= GP_LEAF_ITEMS) {
            node->child[lane] = parts[lane].first;
            node->leaf_size[lane] = (uint8_t)parts[lane].count;
            continue;
        }
        gp_affine rotation;
        const bool turns = wants_turn(build, parts[lane], &rotation);
        node->child[lane] = (uint32_t)(turns ? build->turns.count : build->nodes.count);
        node->leaf_size[lane] = turns ? GP_TURNED : 0;
        if (!(turns ? add_turn(build, parts[lane], &rotation, depth + 1)
                    : add_node(build, parts[lane], depth + 1)))
            return false;
    }
    return true;
}

/* Gives all items their keys, and returns the array that holds them sorted. */
static uint64_t *sort_all(builder *build, uint32_t first, uint32_t count, const gp_box *domain) {
    if (!domain || !build->source->middles) {
        const range all = {0, count};
        for (uint32_t i = 0; i < count; i++)
            build->keys[i] = first + i;
        return sort_into_cells(build, all, domain ? *domain : box_of_centers(build, all));
    }
    const gp_float4 origin = to_floats(domain->min);
    const float scale = (float)grid_scale(*domain);
    for (uint32_t start = 0; start < count; start += BATCH) {
        gp_float4 middles[BATCH];
        const uint32_t size = count - start < BATCH ? count - start : BATCH;
        build->source->middles(build->source->context, first + start, size, middles);
        for (uint32_t i = 0; i < size; i++)
            build->keys[start + i] = cell_key((middles[i] - origin) * scale, first + start + i);
    }
    return gp_sort_keys(build->keys, build->spare, count, 32);
}

static bool arrange(builder *build, uint32_t first, uint32_t count, const gp_box *domain) {
    const range all = {0, count};
    uint64_t *sorted = sort_all(build, first, count, domain);
    if (sorted != build->keys) {
        build->spare = build->keys;
        build->keys = sorted;
    }
    return GP_RESERVE(build->allocator, build->nodes, (size_t)count / 10 + 1) &&
           add_node(build, all, 0);
}

static void *shrink(const gp_allocator *allocator, void *block, size_t count, size_t size) {
    void *smaller = gp_resize(allocator, block, count, size);
    return smaller ? smaller : block;
}

bool gp_tree_build(gp_tree *tree, const gp_allocator *allocator, const gp_tree_source *source,
                   uint32_t first, uint32_t count, const gp_box *domain) {
    if (count == 0) {
        gp_tree_free(tree, allocator);
        return true;
    }
    builder build = {.allocator = allocator,
                     .source = source,
                     .keys = gp_allocate(allocator, count, sizeof(uint64_t)),
                     .spare = gp_allocate(allocator, count, sizeof(uint64_t))};
    if (!build.keys || !build.spare || !arrange(&build, first, count, domain)) {
        gp_free(allocator, build.keys);
        gp_free(allocator, build.spare);
        GP_RELEASE(allocator, build.nodes);
        GP_RELEASE(allocator, build.turns);
        return false;
    }
    /* The spare keys' pages are already mapped, which makes them the cheapest home for items. */
    uint32_t *items = (void *)build.spare;
    for (uint32_t i = 0; i < count; i++)
        items[i] = (uint32_t)build.keys[i];
    gp_tree_free(tree, allocator);
    tree->origin = center_of(&build, build.keys[count / 2]);
    gp_free(allocator, build.keys);
    tree->items = shrink(allocator, items, count, sizeof *items);
    tree->item_count = count;
    tree->turns = build.turns.items;
    tree->nodes = shrink(allocator, build.nodes.items, build.nodes.count, sizeof(gp_node));
    tree->node_count = (uint32_t)build.nodes.count;
    gp_tree_refit(tree, source, NULL);
    tree->built_spread = gp_tree_spread(tree);
    tree->refits = 0;
    return true;
}

void gp_tree_free(gp_tree *tree, const gp_allocator *allocator) {
    gp_free(allocator, tree->nodes);
    gp_free(allocator, tree->items);
    gp_free(allocator, tree->turns);
    *tree = (gp_tree){0};
}
