/* A four-wide bounding volume hierarchy (BVH) over numbered items: a mesh's pieces, or a scene's
 * instances. bvh_build.c builds it, bvh_refit.c and bvh_edit.c follow changes, and traversal.c and
 * bvh_visit.c search it. */
#ifndef GP_GEOMETRY_BVH_H
#define GP_GEOMETRY_BVH_H

#include "base/platform/simd.h"
#include "base/vector.h"
#include "base/workers.h"

enum {
    GP_BVH_WIDTH = 4,
    GP_LEAF_ITEMS = 8, /* the most in one leaf */
    GP_ORIENTED = 255, /* a `leaf_size` that marks an oriented node */
    GP_ITEM_POINTS = 4,
    GP_BVH_DEPTH = 64, /* the build keeps every node above this depth */
    GP_BVH_STACK = (GP_BVH_WIDTH - 1) * GP_BVH_DEPTH + 1
};

/* Up to four children, laid out as SIMD lanes so that they are tested together. */
typedef struct gp_bvh_node {
    /* The children's AABBs as [minimum or maximum][axis][child]. They are relative to the BVH's
     * origin, and rounded outward. */
    float bounds[2][3][GP_BVH_WIDTH];
    uint32_t index[GP_BVH_WIDTH];    /* into `nodes`, `items` or `oriented_nodes` */
    uint8_t leaf_size[GP_BVH_WIDTH]; /* 0 for a node, a leaf's item count, or GP_ORIENTED */
    uint32_t child_count;
} gp_bvh_node;

/* The root of a subtree whose AABBs are along rotated axes: see oriented_nodes.h. */
typedef struct gp_oriented_node {
    gp_affine rotation; /* from the BVH's own axes, even within another oriented node */
    uint32_t node, first_item, item_count;
} gp_oriented_node;

/* All zero is an empty BVH. */
typedef struct gp_bvh {
    gp_bvh_node *nodes; /* the root first; edits leave the rest in any order, and some unused */
    uint32_t *items;    /* edits leave places here that no leaf has, so read it through leaves */
    gp_oriented_node *oriented_nodes;
    uint32_t node_count, item_count;
    gp_vec3 origin; /* among the items, so that floats keep their detail far from zero */
    gp_aabb aabb;   /* around all items */
    /* The sum of the squared diagonals of all children's AABBs, now and just after the build. It
     * estimates the work of a traversal, as the surface area heuristic does. */
    double cost, built_cost;
    size_t refits;       /* since `cost` was measured */
    uint32_t insertions; /* since the build; each adds to `item_count` */
} gp_bvh;

/* How the BVH learns about its items. */
typedef struct gp_bvh_input {
    gp_aabb (*bound)(const void *data, const uint32_t *items, uint32_t count);
    const void *data;
    /* Optional, and needed for oriented nodes. Gives an item's three corners, then maybe one more
     * point that its AABB must hold, and returns how many points that is. */
    int (*points)(const void *data, uint32_t item, gp_vec3 points[GP_ITEM_POINTS]);
    /* Optional, for speed. Gives a point near the middle of each item from `first` on. The fourth
     * float of each is ignored. */
    void (*centers)(const void *data, uint32_t first, uint32_t count, gp_float4 *centers);
    /* Optional, for speed. Prefetches what `bound` will soon read. */
    void (*prefetch)(const void *data, const uint32_t *items, uint32_t count);
    uint32_t max_threads; /* that may call these at once; 0 is one for each core */
} gp_bvh_input;

/* A worker takes about this many items at a time. Fewer do not repay starting a thread. */
enum { GP_TASK_ITEMS = 16384 };

static inline unsigned gp_bvh_workers(const gp_bvh_input *input, uint32_t item_count) {
    return gp_worker_count(input->max_threads, item_count / GP_TASK_ITEMS);
}

/* Gets one leaf's items, and returns false to end the traversal. */
typedef bool (*gp_leaf_fn)(void *data, const uint32_t *items, uint32_t count);

/* Builds over the items `first` to `first + count - 1`, in place of what the BVH held. `domain` is
 * NULL or an AABB around them. False, with the BVH unchanged, if memory runs out. */
bool gp_bvh_build(gp_bvh *bvh, const gp_allocator *allocator, const gp_bvh_input *input,
                  uint32_t first, uint32_t count, const gp_aabb *domain);
void gp_bvh_free(gp_bvh *bvh, const gp_allocator *allocator);

/* Recomputes every AABB. */
void gp_bvh_refit(gp_bvh *bvh, const gp_bvh_input *input);

/* Visits the leaves that are not wholly outside one of the half-spaces, of which there are at most
 * GP_BVH_PLANES. False if `leaf` ended the traversal. */
enum { GP_BVH_PLANES = 24 };
bool gp_bvh_visit(const gp_bvh *bvh, const gp_plane *planes, int plane_count, gp_leaf_fn leaf,
                  void *data);
/* The same for the leaves whose AABBs hold a point. */
bool gp_bvh_visit_point(const gp_bvh *bvh, gp_vec3 point, gp_leaf_fn leaf, void *data);
/* And for those that hold two. */
bool gp_bvh_visit_segment(const gp_bvh *bvh, gp_vec3 from, gp_vec3 to, gp_leaf_fn leaf, void *data);

/* One child's AABB, relative to the BVH's origin. */
static inline gp_aabb gp_child_aabb(const gp_bvh_node *node, uint32_t child) {
    return (gp_aabb){
        {node->bounds[0][0][child], node->bounds[0][1][child], node->bounds[0][2][child]},
        {node->bounds[1][0][child], node->bounds[1][1][child], node->bounds[1][2][child]}};
}

#endif
