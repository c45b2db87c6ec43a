/* Finds the leaves that reach into a convex volume. */
#include "geometry/tree.h"

#include <float.h>

static bool is_outside(gp_aabb box, const gp_plane *planes, int plane_count) {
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

typedef struct visiting {
    const gp_tree *tree;
    const gp_plane *planes; /* from the tree's origin */
    int plane_count;
    gp_leaf_fn leaf;
    void *context;
} visiting;

static bool visit_turn(const visiting *walk, const gp_turn *turn);

/* `planes` are along the node's axes. */
static bool visit_node(const visiting *walk, const gp_plane *planes, const gp_node *node) {
    const gp_tree *tree = walk->tree;
    bool going = true;
    for (uint32_t lane = 0; lane < node->lanes && going; lane++) {
        const uint32_t child = node->child[lane], leaf_size = node->leaf_size[lane];
        if (is_outside(gp_lane_box(node, lane), planes, walk->plane_count))
            continue;
        if (leaf_size == GP_TURNED)
            going = visit_turn(walk, &tree->turns[child]);
        else
            going = leaf_size ? walk->leaf(walk->context, tree->items + child, leaf_size)
                              : visit_node(walk, planes, &tree->nodes[child]);
    }
    return going;
}

static bool visit_turn(const visiting *walk, const gp_turn *turn) {
    gp_plane turned[GP_TREE_PLANES];
    for (int i = 0; i < walk->plane_count; i++)
        turned[i] = (gp_plane){gp_apply_linear(&turn->rotation, walk->planes[i].normal),
                               walk->planes[i].offset};
    return visit_node(walk, turned, &walk->tree->nodes[turn->node]);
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
    return visit_node(&(visiting){tree, shifted, plane_count, leaf, context}, shifted, tree->nodes);
}

bool gp_tree_visit_point(const gp_tree *tree, gp_vec3 point, gp_leaf_fn leaf, void *context) {
    const gp_plane sides[] = {{{1, 0, 0}, -point.x}, {{-1, 0, 0}, point.x}, {{0, 1, 0}, -point.y},
                              {{0, -1, 0}, point.y}, {{0, 0, 1}, -point.z}, {{0, 0, -1}, point.z}};
    return gp_tree_visit(tree, sides, 6, leaf, context);
}
