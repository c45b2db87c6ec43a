/* The lane loops here have a fixed length and no branch, so that compilers make SIMD of them. */
#include "geometry/probe.h"

typedef struct pending {
    uint32_t child, leaf_size;
    double depth, distance_squared; /* lower bounds */
} pending;

typedef struct lane_bounds {
    double depth[GP_LANES], distance_squared[GP_LANES];
    double last_depth[GP_LANES]; /* below `depth` for a box that is missed */
} lane_bounds;

/* A line of sight in the tree's space, with depth as its parameter. */
typedef struct slabs {
    double enter_from[3], leave_from[3], inverse[3];
    int enter_side[3];
} slabs;

/* Sight space, with the window's centre sheared onto the z axis. */
static gp_affine centered(const gp_camera *camera, const gp_affine *to_sight, gp_vec2 center) {
    const gp_plane w = camera->perspective ? to_sight->z : (gp_plane){{0, 0, 0}, 1};
    return (gp_affine){gp_plane_add(to_sight->x, w, -center.x),
                       gp_plane_add(to_sight->y, w, -center.y), to_sight->z};
}

static slabs make_slabs(const gp_tree *tree, const gp_camera *camera, const gp_affine *map,
                        const gp_probe *probe) {
    const gp_affine back = gp_inverse(map);
    const double middle = gp_plane_at(map->z, gp_sub(gp_box_center(tree->box), tree->origin));
    const double spread = gp_dot(gp_abs(map->z.normal), gp_box_size(tree->box));
    const double depth =
        gp_min(fabs(middle) + spread, gp_max(fabs(probe->min_depth), fabs(probe->max_depth)));
    const double slack = 2 * gp_slack(camera, depth);
    const gp_plane rows[3] = {back.x, back.y, back.z};
    slabs ray;
    for (int axis = 0; axis < 3; axis++) {
        const gp_vec3 row = rows[axis].normal;
        const double start = rows[axis].offset;
        const double pad = slack * (fabs(row.x) + fabs(row.y)) +
                           1e-14 * (fabs(start) + fabs(row.z) * depth + gp_largest(tree->origin));
        /* A huge finite inverse, where an infinite one would make NaN. */
        ray.inverse[axis] = fabs(row.z) > 1e-200 ? 1 / row.z : 1e200;
        ray.enter_side[axis] = ray.inverse[axis] < 0;
        ray.enter_from[axis] = ray.enter_side[axis] ? start - pad : start + pad;
        ray.leave_from[axis] = ray.enter_side[axis] ? start + pad : start - pad;
    }
    return ray;
}

static inline void bound_along_ray(const gp_node *node, const slabs *ray, lane_bounds *out) {
    const float *enter_x = node->bounds[ray->enter_side[0]][0],
                *leave_x = node->bounds[!ray->enter_side[0]][0];
    const float *enter_y = node->bounds[ray->enter_side[1]][1],
                *leave_y = node->bounds[!ray->enter_side[1]][1];
    const float *enter_z = node->bounds[ray->enter_side[2]][2],
                *leave_z = node->bounds[!ray->enter_side[2]][2];
    for (int lane = 0; lane < GP_LANES; lane++) {
        out->depth[lane] = gp_max(gp_max((enter_x[lane] - ray->enter_from[0]) * ray->inverse[0],
                                         (enter_y[lane] - ray->enter_from[1]) * ray->inverse[1]),
                                  (enter_z[lane] - ray->enter_from[2]) * ray->inverse[2]);
        out->last_depth[lane] =
            gp_min(gp_min((leave_x[lane] - ray->leave_from[0]) * ray->inverse[0],
                          (leave_y[lane] - ray->leave_from[1]) * ray->inverse[1]),
                   (leave_z[lane] - ray->leave_from[2]) * ray->inverse[2]);
        out->distance_squared[lane] = 0;
    }
}

/* A window's view of the tree's space. The size of a box maps by absolute values. */
typedef struct window_map {
    gp_affine middle, size;
    double w_per_depth, w_offset;
    gp_vec2 half_size;
    double noise;
} window_map;

static window_map make_window_map(const gp_camera *camera, const gp_affine *map,
                                  const gp_probe *probe) {
    return (window_map){.middle = *map,
                        .size = {{gp_abs(map->x.normal), 0},
                                 {gp_abs(map->y.normal), 0},
                                 {gp_abs(map->z.normal), 0}},
                        .w_per_depth = camera->perspective,
                        .w_offset = !camera->perspective,
                        .half_size = {probe->half_size.x + 4 * camera->slack_px,
                                      probe->half_size.y + 4 * camera->slack_px},
                        .noise = 4 * camera->lateral_noise};
}

/* max(value, 0), in a form that stays free of branches. */
static inline double positive_part(double value) {
    return (value + fabs(value)) * 0.5;
}

static inline void bound_in_window(const gp_node *node, const window_map *map, lane_bounds *out) {
    for (uint32_t lane = 0; lane < GP_LANES; lane++) {
        const gp_box box = gp_lane_box(node, lane);
        const gp_vec3 middle = gp_apply(&map->middle, gp_box_center(box));
        const gp_vec3 half = gp_apply_linear(&map->size, gp_scale(gp_box_size(box), 0.5));
        const double w =
            positive_part((middle.z + half.z) * map->w_per_depth + map->w_offset) + 1e-100;
        const double x = positive_part(fabs(middle.x) - half.x - map->half_size.x * w - map->noise);
        const double y = positive_part(fabs(middle.y) - half.y - map->half_size.y * w - map->noise);
        out->depth[lane] = middle.z - half.z;
        out->last_depth[lane] = middle.z + half.z;
        out->distance_squared[lane] = (x * x + y * y) / (w * w);
    }
}

static inline bool comes_before(const pending *a, const pending *b, bool nearest_first) {
    if (nearest_first && a->distance_squared != b->distance_squared)
        return a->distance_squared < b->distance_squared;
    return a->depth < b->depth;
}

static inline bool in_reach(const pending *box, const gp_probe *probe) {
    return (box->depth <= probe->max_depth) &
           (box->distance_squared <= probe->reach_px * probe->reach_px);
}

bool gp_tree_probe(const gp_tree *tree, const gp_camera *camera, const gp_affine *to_sight,
                   const gp_probe *probe, gp_leaf_fn leaf, void *context) {
    if (!tree->node_count || gp_box_is_empty(tree->box))
        return true;
    gp_affine placed = *to_sight;
    placed.x.offset = gp_plane_at(to_sight->x, tree->origin);
    placed.y.offset = gp_plane_at(to_sight->y, tree->origin);
    placed.z.offset = gp_plane_at(to_sight->z, tree->origin);
    const gp_affine map = centered(camera, &placed, probe->center);
    const bool is_ray = probe->half_size.x == 0 && probe->half_size.y == 0 && probe->reach_px == 0;
    union {
        slabs ray;
        window_map window;
    } test;
    if (is_ray)
        test.ray = make_slabs(tree, camera, &map, probe);
    else
        test.window = make_window_map(camera, &map, probe);

    pending stack[GP_TREE_STACK];
    size_t height = 0;
    stack[height++] = (pending){0, 0, -HUGE_VAL, 0};
    while (height) {
        const pending next = stack[--height];
        if (!in_reach(&next, probe))
            continue;
        if (next.leaf_size) {
            if (!leaf(context, tree->items + next.child, next.leaf_size))
                return false;
            continue;
        }
        const gp_node *node = &tree->nodes[next.child];
        lane_bounds bounds;
        if (is_ray)
            bound_along_ray(node, &test.ray, &bounds);
        else
            bound_in_window(node, &test.window, &bounds);
        const size_t floor = height;
        for (uint32_t lane = 0; lane < node->lanes; lane++) {
            const pending child = {node->child[lane], node->leaf_size[lane], bounds.depth[lane],
                                   bounds.distance_squared[lane]};
            if (bounds.last_depth[lane] < gp_max(child.depth, probe->min_depth) ||
                !in_reach(&child, probe))
                continue;
            if (probe->skip && probe->skip(probe->skip_context, &placed, gp_lane_box(node, lane)))
                continue;
            size_t place = height++;
            for (; place > floor && comes_before(&stack[place - 1], &child, probe->nearest_first);
                 place--)
                stack[place] = stack[place - 1];
            stack[place] = child;
        }
    }
    return true;
}
