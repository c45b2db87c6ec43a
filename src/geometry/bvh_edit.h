/* Follows changes to single items of a BVH, in logarithmic time however the items lie. */
#ifndef GP_GEOMETRY_BVH_EDIT_H
#define GP_GEOMETRY_BVH_EDIT_H

#include "geometry/bvh.h"

typedef struct gp_node_link {
    uint32_t parent;
    uint32_t oriented; /* the innermost oriented node that it is in, or GLPICK_NONE */
} gp_node_link;

/* The way from each item up to the root. All zero means that the links are yet to be made. */
typedef struct gp_bvh_links {
    GP_ARRAY(uint32_t) holders; /* the node that has each item's leaf, or GLPICK_NONE */
    gp_node_link *nodes;
    gp_aabb *plain_aabbs; /* of the nodes within oriented nodes, along the BVH's own axes */
    size_t link_capacity, node_capacity, item_capacity;
    uint32_t depth; /* no node is deeper */
} gp_bvh_links;

/* Whether so many changes are quicker to follow by one pass over all items. */
bool gp_bvh_are_many(size_t change_count, size_t item_count);

/* Follows the listed items, which may have moved, be new, or have become empty. All items are
 * numbered below `item_count`. The BVH must have a node, and the list is overwritten.
 *
 * False if memory runs out or the BVH gets too deep. It then still has all of its old items that
 * are not empty, but needs a full refit. */
bool gp_bvh_edit(gp_bvh *bvh, gp_bvh_links *links, const gp_allocator *allocator,
                 const gp_bvh_input *input, uint32_t item_count, uint32_t *items, size_t count);
/* Call this when the BVH is built again, or if it has oriented nodes, refitted by other means. */
void gp_bvh_unlink(gp_bvh_links *links, const gp_allocator *allocator);

#endif
