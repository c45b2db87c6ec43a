/* Finds the leaves that reach into a convex volume. As in frustum culling, an AABB is outside a
 * plane if its farthest corner along the normal is. */
#include "geometry/bvh.h"

#include <assert.h>
#include <float.h>

/* Moving a plane to the BVH's origin rounds its offset by less than this share of the terms. The
 * plane is moved out by as much, so that what lies exactly on it is still found. */
#define SHIFT_ROUNDING (16 * DBL_EPSILON)

static bool is_outside(gp_aabb aabb, const gp_plane *planes, int plane_count) {
    for (int i = 0; i < plane_count; i++) {
        const gp_vec3 normal = planes[i].normal;
        const gp_vec3 farthest = {normal.x < 0 ? aabb.min.x : aabb.max.x,
                                  normal.y < 0 ? aabb.min.y : aabb.max.y,
                                  normal.z < 0 ? aabb.min.z : aabb.max.z};
        if (gp_plane_at(planes[i], farthest) < 0)
            return true;
    }
    return aabb.min.x > aabb.max.x;
}

typedef struct visitor {
    const gp_bvh *bvh;
    const gp_plane *planes; /* relative to the BVH's origin */
    int plane_count;
    gp_leaf_fn leaf;
    void *data;
} visitor;

static bool visit_oriented_node(const visitor *visit, const gp_oriented_node *oriented);

/* `planes` are along the node's axes. */
static bool visit_node(const visitor *visit, const gp_plane *planes, const gp_bvh_node *node) {
    const gp_bvh *bvh = visit->bvh;
    bool going = true;
    for (uint32_t child = 0; child < node->child_count && going; child++) {
        const uint32_t index = node->index[child], leaf_size = node->leaf_size[child];
        if (is_outside(gp_child_aabb(node, child), planes, visit->plane_count))
            continue;
        if (leaf_size == GP_ORIENTED)
            going = visit_oriented_node(visit, &bvh->oriented_nodes[index]);
        else
            going = leaf_size ? visit->leaf(visit->data, bvh->items + index, leaf_size)
                              : visit_node(visit, planes, &bvh->nodes[index]);
    }
    return going;
}

static bool visit_oriented_node(const visitor *visit, const gp_oriented_node *oriented) {
    gp_plane rotated[GP_BVH_PLANES];
    for (int i = 0; i < visit->plane_count; i++)
        rotated[i] = (gp_plane){gp_apply_linear(&oriented->rotation, visit->planes[i].normal),
                                visit->planes[i].offset};
    return visit_node(visit, rotated, &visit->bvh->nodes[oriented->node]);
}

bool gp_bvh_visit(const gp_bvh *bvh, const gp_plane *planes, int plane_count, gp_leaf_fn leaf,
                  void *data) {
    assert(plane_count <= GP_BVH_PLANES);
    if (!bvh->node_count)
        return true;
    gp_plane shifted[GP_BVH_PLANES];
    for (int i = 0; i < plane_count; i++) {
        const double terms =
            gp_dot(gp_abs(planes[i].normal), gp_abs(bvh->origin)) + fabs(planes[i].offset);
        shifted[i] = (gp_plane){planes[i].normal,
                                gp_plane_at(planes[i], bvh->origin) + SHIFT_ROUNDING * terms};
    }
    return visit_node(&(visitor){bvh, shifted, plane_count, leaf, data}, shifted, bvh->nodes);
}

bool gp_bvh_visit_point(const gp_bvh *bvh, gp_vec3 point, gp_leaf_fn leaf, void *data) {
    const gp_plane sides[] = {{{1, 0, 0}, -point.x}, {{-1, 0, 0}, point.x}, {{0, 1, 0}, -point.y},
                              {{0, -1, 0}, point.y}, {{0, 0, 1}, -point.z}, {{0, 0, -1}, point.z}};
    return gp_bvh_visit(bvh, sides, 6, leaf, data);
}
