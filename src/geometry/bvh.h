/* A four-wide tree of boxes over numbered items: a mesh's pieces, or a scene's instances. */
#ifndef GP_GEOMETRY_BVH_H
#define GP_GEOMETRY_BVH_H

#include "base/platform/simd.h"
#include "base/vector.h"
#include "base/workers.h"

enum {
    GP_BVH_WIDTH = 4,
    GP_LEAF_ITEMS = 8,
    GP_ORIENTED = 255,
    GP_ITEM_POINTS = 4,
    GP_BVH_DEPTH = 64,
    GP_BVH_STACK = (GP_BVH_WIDTH - 1) * GP_BVH_DEPTH + 1
};

/* Up to four children, side by side so that they are tested together. */
typedef struct gp_bvh_node {
    float bounds[2][3]
                [GP_BVH_WIDTH];      /* minimum, maximum; from the tree's origin, rounded outward */
    uint32_t index[GP_BVH_WIDTH];    /* a later node, a leaf's first place in `items`, or a turn */
    uint8_t leaf_size[GP_BVH_WIDTH]; /* 0 for a node, GP_ORIENTED for a turn */
    uint32_t child_count;            /* how many are in use */
} gp_bvh_node;

/* A branch whose boxes are along axes of its own: see slivers.h. */
typedef struct gp_oriented_node {
    gp_affine rotation; /* from the tree's axes, whatever turns it is within */
    uint32_t node, first_item, item_count;
} gp_oriented_node;

/* All zero is an empty tree. */
typedef struct gp_bvh {
    gp_bvh_node *nodes; /* the root first */
    uint32_t *items;
    gp_oriented_node *oriented_nodes;
    uint32_t node_count, item_count;
    gp_vec3 origin; /* among the items, so that floats keep their detail far from zero */
    gp_aabb aabb;   /* round all items */
    /* The sum of the boxes' squared sizes, which the cost of a walk follows. */
    double cost, built_cost;
    size_t refits; /* since `cost` was measured */
} gp_bvh;

/* The items that a tree is over. */
typedef struct gp_bvh_source {
    gp_aabb (*bound)(const void *data, const uint32_t *items, uint32_t count);
    const void *data;
    /* Optional, and allows turns: an item's three corners, then maybe one more point that its box
     * must hold. Returns how many. */
    int (*points)(const void *data, uint32_t item, gp_vec3 points[GP_ITEM_POINTS]);
    /* Optional, for speed: a point near the middle of each item from `first` on, in the fourth
     * float of which anything may be. */
    void (*centers)(const void *data, uint32_t first, uint32_t count, gp_float4 *centers);
    /* Optional, for speed: asks the processor for what `bound` will soon read. */
    void (*prefetch)(const void *data, const uint32_t *items, uint32_t count);
    uint32_t max_threads; /* that may call these at once; 0 is one for each core */
} gp_bvh_source;

/* A worker takes about this many items at a time. Fewer do not repay starting a thread. */
enum { GP_TASK_ITEMS = 16384 };

static inline unsigned gp_bvh_workers(const gp_bvh_source *source, uint32_t item_count) {
    return gp_worker_count(source->max_threads, item_count / GP_TASK_ITEMS);
}

/* Gets one leaf's items, and returns false to end the walk. */
typedef bool (*gp_leaf_fn)(void *data, const uint32_t *items, uint32_t count);

/* Builds over the items first to first + count - 1, in place of what the tree held. `domain` is
 * NULL or a box round them. False, with the tree as it was, if memory runs out. */
bool gp_bvh_build(gp_bvh *bvh, const gp_allocator *allocator, const gp_bvh_source *source,
                  uint32_t first, uint32_t count, const gp_aabb *domain);
void gp_bvh_free(gp_bvh *bvh, const gp_allocator *allocator);

/* Brings the leaves that hold `old_place` up to date, or with NULL, all of them. In a tree that
 * allows turns, the place is a single point. */
void gp_bvh_refit(gp_bvh *bvh, const gp_bvh_source *source, const gp_aabb *old_place);
/* Whether refits have loosened the tree so far that a new one would repay its cost. */
bool gp_bvh_needs_rebuild(gp_bvh *bvh);

/* Visits the leaves that are not wholly outside one of the half-spaces, of which there are at
 * most GP_BVH_PLANES. False if `leaf` ended the walk. */
enum { GP_BVH_PLANES = 24 };
bool gp_bvh_visit(const gp_bvh *bvh, const gp_plane *planes, int plane_count, gp_leaf_fn leaf,
                  void *data);
/* Visits the leaves whose boxes hold a point. */
bool gp_bvh_visit_point(const gp_bvh *bvh, gp_vec3 point, gp_leaf_fn leaf, void *data);

/* One child's box, from the tree's origin. */
static inline gp_aabb gp_child_aabb(const gp_bvh_node *node, uint32_t child) {
    return (gp_aabb){
        {node->bounds[0][0][child], node->bounds[0][1][child], node->bounds[0][2][child]},
        {node->bounds[1][0][child], node->bounds[1][1][child], node->bounds[1][2][child]}};
}

#endif
