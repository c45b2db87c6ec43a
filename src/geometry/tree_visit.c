/* Finds the leaves that reach into a convex volume. */
#include "geometry/tree.h"

#include <float.h>

static bool is_outside(gp_box box, const gp_plane *planes, int plane_count) {
    for (int i = 0; i < plane_count; i++) {
        const gp_vec3 normal = planes[i].normal;
        const gp_vec3 farthest = {normal.x < 0 ? box.min.x : box.max.x,
                                  normal.y < 0 ? box.min.y : box.max.y,
                                  normal.z < 0 ? box.min.z : box.max.z};
        if (gp_plane_at(planes[i], farthest) < 0)
            return true;
    }
    return box.min.x > box.max.x;
}

bool gp_tree_visit(const gp_tree *tree, const gp_plane *planes, int plane_count, gp_leaf_fn leaf,
                   void *context) {
    if (!tree->node_count)
        return true;
    gp_plane shifted[GP_TREE_PLANES];
    for (int i = 0; i < plane_count; i++) {
        const double terms =
            gp_dot(gp_abs(planes[i].normal), gp_abs(tree->origin)) + fabs(planes[i].offset);
        shifted[i] = (gp_plane){planes[i].normal,
                                gp_plane_at(planes[i], tree->origin) + 16 * DBL_EPSILON * terms};
    }
    uint32_t stack[GP_TREE_STACK];
    size_t height = 0;
    stack[height++] = 0;
    while (height) {
        const gp_node *node = &tree->nodes[stack[--height]];
        for (uint32_t lane = 0; lane < node->lanes; lane++) {
            if (is_outside(gp_lane_box(node, lane), shifted, plane_count))
                continue;
            if (!node->leaf_size[lane])
                stack[height++] = node->child[lane];
            else if (!leaf(context, tree->items + node->child[lane], node->leaf_size[lane]))
                return false;
        }
    }
    return true;
}

bool gp_tree_visit_point(const gp_tree *tree, gp_vec3 point, gp_leaf_fn leaf, void *context) {
    const gp_plane sides[] = {{{1, 0, 0}, -point.x}, {{-1, 0, 0}, point.x}, {{0, 1, 0}, -point.y},
                              {{0, -1, 0}, point.y}, {{0, 0, 1}, -point.z}, {{0, 0, -1}, point.z}};
    return gp_tree_visit(tree, sides, 6, leaf, context);
}
