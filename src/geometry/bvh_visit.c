/* Finds the leaves that reach into a convex volume. As in frustum culling, an AABB is outside a
 * plane if its farthest corner along the normal is. */
#include "geometry/bvh.h"

#include <assert.h>
#include <float.h>

/* Moving a plane to the BVH's origin rounds its offset by less than this share of the terms. The
 * plane is moved out by as much, so that what lies exactly on it is still found. */
#define SHIFT_ROUNDING (16 * DBL_EPSILON)

/* A bit for each child that is not empty and is outside no plane. The loop over the children has a
 * fixed length and no branches, so that compilers make SIMD of it. */
static unsigned children_inside(const gp_bvh_node *node, const gp_plane *planes, int plane_count) {
    double least[GP_BVH_WIDTH] = {0};
    for (int i = 0; i < plane_count; i++) {
        const gp_plane *plane = &planes[i];
        const float *x = node->bounds[!(plane->normal.x < 0)][0],
                    *y = node->bounds[!(plane->normal.y < 0)][1],
                    *z = node->bounds[!(plane->normal.z < 0)][2];
        GP_KEEP_LOOP
        for (int child = 0; child < GP_BVH_WIDTH; child++)
            least[child] =
                gp_min(gp_plane_at(*plane, (gp_vec3){x[child], y[child], z[child]}), least[child]);
    }
    unsigned inside = 0;
    for (uint32_t child = 0; child < node->child_count; child++)
        inside |= (unsigned)((least[child] >= 0) &
                             (node->bounds[0][0][child] <= node->bounds[1][0][child]))
                  << child;
    return inside;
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
    for (unsigned left = children_inside(node, planes, visit->plane_count); left && going;
         left &= left - 1) {
        const int child = gp_lowest_bit(left);
        const uint32_t index = node->index[child], leaf_size = node->leaf_size[child];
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

typedef struct segment_visitor {
    const gp_bvh *bvh;
    gp_vec3 from, to; /* relative to the BVH's origin */
    double margin;
    gp_leaf_fn leaf;
    void *data;
} segment_visitor;

/* An AABB holds both ends if it reaches below their minimum and above their maximum. */
static gp_aabb least_aabb(const segment_visitor *visit, const gp_affine *rotation) {
    const gp_vec3 from = rotation ? gp_apply_linear(rotation, visit->from) : visit->from,
                  to = rotation ? gp_apply_linear(rotation, visit->to) : visit->to;
    const gp_vec3 margin = {visit->margin, visit->margin, visit->margin};
    return (gp_aabb){gp_add(gp_lower(from, to), margin), gp_sub(gp_upper(from, to), margin)};
}

static bool visit_holders(const segment_visitor *visit, const gp_aabb *least,
                          const gp_bvh_node *node) {
    const gp_bvh *bvh = visit->bvh;
    bool going = true;
    for (uint32_t child = 0; child < node->child_count && going; child++) {
        const uint32_t index = node->index[child], leaf_size = node->leaf_size[child];
        const gp_aabb aabb = gp_child_aabb(node, child);
        const gp_vec3 short_by =
            gp_upper(gp_sub(aabb.min, least->min), gp_sub(least->max, aabb.max));
        if (gp_max(short_by.x, gp_max(short_by.y, short_by.z)) > 0)
            continue;
        if (leaf_size == GP_ORIENTED) {
            const gp_oriented_node *oriented = &bvh->oriented_nodes[index];
            const gp_aabb rotated = least_aabb(visit, &oriented->rotation);
            going = visit_holders(visit, &rotated, &bvh->nodes[oriented->node]);
        } else {
            going = leaf_size ? visit->leaf(visit->data, bvh->items + index, leaf_size)
                              : visit_holders(visit, least, &bvh->nodes[index]);
        }
    }
    return going;
}

bool gp_bvh_visit_segment(const gp_bvh *bvh, gp_vec3 from, gp_vec3 to, gp_leaf_fn leaf,
                          void *data) {
    const double terms = gp_largest(bvh->origin) + gp_max(gp_largest(from), gp_largest(to));
    const segment_visitor visit = {
        bvh, gp_sub(from, bvh->origin), gp_sub(to, bvh->origin), SHIFT_ROUNDING * terms, leaf,
        data};
    const gp_aabb least = least_aabb(&visit, NULL);
    return !bvh->node_count || visit_holders(&visit, &least, bvh->nodes);
}

bool gp_bvh_visit_point(const gp_bvh *bvh, gp_vec3 point, gp_leaf_fn leaf, void *data) {
    return gp_bvh_visit_segment(bvh, point, point, leaf, data);
}
