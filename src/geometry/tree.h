/* A four-wide tree of boxes over numbered items: a mesh's pieces, or a scene's instances. */
#ifndef GP_GEOMETRY_TREE_H
#define GP_GEOMETRY_TREE_H

#include "base/platform/simd.h"
#include "base/vector.h"
#include "base/workers.h"

enum {
    GP_LANES = 4,
    GP_LEAF_ITEMS = 8,
    GP_TURNED = 255,
    GP_ITEM_POINTS = 4,
    GP_TREE_DEPTH = 64,
    GP_TREE_STACK = (GP_LANES - 1) * GP_TREE_DEPTH + 1
};

/* Up to four children, side by side so that they are tested together. */
typedef struct gp_node {
    float bounds[2][3][GP_LANES]; /* minimum, maximum; from the tree's origin, rounded outward */
    uint32_t child[GP_LANES];     /* a later node, a leaf's first place in `items`, or a turn */
    uint8_t leaf_size[GP_LANES];  /* 0 for a node, GP_TURNED for a turn */
    uint32_t lanes;               /* how many are in use */
} gp_node;

/* A branch whose boxes are along axes of its own: see slivers.h. */
typedef struct gp_turn {
    gp_affine rotation; /* from the tree's axes, whatever turns it is within */
    uint32_t node, first_item, item_count;
} gp_turn;

/* All zero is an empty tree. */
typedef struct gp_tree {
    gp_node *nodes; /* the root first */
    uint32_t *items;
    gp_turn *turns;
    uint32_t node_count, item_count;
    gp_vec3 origin; /* among the items, so that floats keep their detail far from zero */
    gp_aabb box;    /* round all items */
    /* The sum of the boxes' squared sizes, which the cost of a walk follows. */
    double spread, built_spread;
    size_t refits; /* since `spread` was measured */
} gp_tree;

/* The items that a tree is over. */
typedef struct gp_tree_source {
    gp_aabb (*bound)(const void *context, const uint32_t *items, uint32_t count);
    const void *context;
    /* Optional, and allows turns: an item's three corners, then maybe one more point that its box
     * must hold. Returns how many. */
    int (*points)(const void *context, uint32_t item, gp_vec3 points[GP_ITEM_POINTS]);
    /* Optional, for speed: a point near the middle of each item from `first` on, in the fourth
     * float of which anything may be. */
    void (*middles)(const void *context, uint32_t first, uint32_t count, gp_float4 *middles);
    /* Optional, for speed: asks the processor for what `bound` will soon read. */
    void (*prefetch)(const void *context, const uint32_t *items, uint32_t count);
    uint32_t max_threads; /* that may call these at once; 0 is one for each core */
} gp_tree_source;

/* A worker takes about this many items at a time. Fewer do not repay starting a thread. */
enum { GP_TASK_ITEMS = 16384 };

static inline unsigned gp_tree_workers(const gp_tree_source *source, uint32_t item_count) {
    return gp_worker_count(source->max_threads, item_count / GP_TASK_ITEMS);
}

/* Gets one leaf's items, and returns false to end the walk. */
typedef bool (*gp_leaf_fn)(void *context, const uint32_t *items, uint32_t count);

/* Builds over the items first to first + count - 1, in place of what the tree held. `domain` is
 * NULL or a box round them. False, with the tree as it was, if memory runs out. */
bool gp_tree_build(gp_tree *tree, const gp_allocator *allocator, const gp_tree_source *source,
                   uint32_t first, uint32_t count, const gp_aabb *domain);
void gp_tree_free(gp_tree *tree, const gp_allocator *allocator);

/* Brings the leaves that hold `old_place` up to date, or with NULL, all of them. In a tree that
 * allows turns, the place is a single point. */
void gp_tree_refit(gp_tree *tree, const gp_tree_source *source, const gp_aabb *old_place);
/* Whether refits have loosened the tree so far that a new one would repay its cost. */
bool gp_tree_is_worn(gp_tree *tree);

/* Visits the leaves that are not wholly outside one of the half-spaces, of which there are at
 * most GP_TREE_PLANES. False if `leaf` ended the walk. */
enum { GP_TREE_PLANES = 24 };
bool gp_tree_visit(const gp_tree *tree, const gp_plane *planes, int plane_count, gp_leaf_fn leaf,
                   void *context);
/* Visits the leaves whose boxes hold a point. */
bool gp_tree_visit_point(const gp_tree *tree, gp_vec3 point, gp_leaf_fn leaf, void *context);

/* One child's box, from the tree's origin. */
static inline gp_aabb gp_lane_box(const gp_node *node, uint32_t lane) {
    return (gp_aabb){
        {node->bounds[0][0][lane], node->bounds[0][1][lane], node->bounds[0][2][lane]},
        {node->bounds[1][0][lane], node->bounds[1][1][lane], node->bounds[1][2][lane]}};
}

#endif
