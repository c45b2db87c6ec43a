/* The lane loops here have a fixed length and no branch, so that compilers make SIMD of them. */
#include "geometry/probe.h"

/* A walk for the nearest keeps this many boxes in order, and past that goes depth first. */
enum { ORDERED_BOXES = 256 };

typedef struct walk {
    const gp_tree *tree;
    const gp_camera *camera;
    const gp_probe *probe;
    gp_affine placed; /* from the tree's origin to sight space */
    gp_leaf_fn leaf;
    void *context;
} walk;

/* A node's space, as sight space with the window's centre sheared onto the z axis. */
static gp_affine centered(const walk *state, const gp_affine *to_sight) {
    const gp_plane w = state->camera->perspective ? to_sight->z : (gp_plane){{0, 0, 0}, 1};
    return (gp_affine){gp_plane_add(to_sight->x, w, -state->probe->center.x),
                       gp_plane_add(to_sight->y, w, -state->probe->center.y), to_sight->z};
}

static gp_affine place_turn(const walk *state, const gp_turn *turn) {
    const gp_affine back = gp_inverse(&turn->rotation);
    return gp_compose(&state->placed, &back);
}

static inline void prefetch(const gp_tree *tree, uint32_t child, uint32_t leaf_size) {
    const char *start =
        leaf_size ? (const char *)(tree->items + child) : (const char *)(tree->nodes + child);
    gp_prefetch(start);
    gp_prefetch(leaf_size ? start : start + sizeof(gp_node) / 2);
    gp_prefetch(leaf_size ? start : start + sizeof(gp_node) - 1);
}

/* A line of sight in a node's space, with depth as its parameter. Floats would blur it on every
 * axis where it is far from the tree's origin on one, as between two sites of a survey. */
typedef struct slabs {
    double enter_from[3], leave_from[3], inverse[3];
    size_t enter_side[3];
} slabs;

static void make_slabs(const walk *state, const gp_affine *to_sight, slabs *ray) {
    const gp_tree *tree = state->tree;
    const gp_affine map = centered(state, to_sight), back = gp_inverse(&map);
    const double middle =
        gp_plane_at(state->placed.z, gp_sub(gp_aabb_center(tree->box), tree->origin));
    const double spread = gp_dot(gp_abs(state->placed.z.normal), gp_aabb_size(tree->box));
    const double depth = gp_min(fabs(middle) + spread, gp_max(fabs(state->probe->min_depth),
                                                              fabs(state->probe->max_depth)));
    /* Far-off geometry must not widen the ray where it is near. */
    const double near_depth = gp_clamp(
        1024 * (fabs(state->placed.z.offset) + fabs(state->probe->min_depth)), 1e-5 * depth, depth);
    const double slack = 2 * gp_slack(state->camera, near_depth);
    const gp_plane rows[3] = {back.x, back.y, back.z};
    for (int axis = 0; axis < 3; axis++) {
        const gp_vec3 row = rows[axis].normal;
        const double start = rows[axis].offset;
        const double pad =
            slack * (fabs(row.x) + fabs(row.y)) +
            1e-14 * (fabs(start) + fabs(row.z) * near_depth + gp_largest(tree->origin));
        /* A huge finite inverse, where an infinite one would make NaN. */
        ray->inverse[axis] = fabs(row.z) > 1e-200 ? 1 / row.z : 1e200;
        ray->enter_side[axis] = ray->inverse[axis] < 0;
        ray->enter_from[axis] = start + copysign(pad, ray->inverse[axis]);
        ray->leave_from[axis] = start - copysign(pad, ray->inverse[axis]);
    }
}

/* Gives each box's first depth on the ray, and how far it goes on: negative for a miss. */
static inline void meet_boxes(const gp_node *node, const slabs *ray, double low, double high,
                              double *restrict depths, double *restrict lengths) {
    const float *enter[3], *leave[3];
    for (int axis = 0; axis < 3; axis++) {
        enter[axis] = node->bounds[ray->enter_side[axis]][axis];
        leave[axis] = node->bounds[1 - ray->enter_side[axis]][axis];
    }
    GP_KEEP_LOOP
    for (int lane = 0; lane < GP_LANES; lane++) {
        double first = low, last = high;
        for (int axis = 0; axis < 3; axis++) {
            first = gp_max((enter[axis][lane] - ray->enter_from[axis]) * ray->inverse[axis], first);
            last = gp_min((leave[axis][lane] - ray->leave_from[axis]) * ray->inverse[axis], last);
        }
        depths[lane] = first;
        lengths[lane] = last - first;
    }
}

typedef struct ray_entry {
    uint32_t child, leaf_size;
    double depth;
} ray_entry;

static bool walk_ray(const walk *state, uint32_t root, const gp_affine *to_sight) {
    const gp_tree *tree = state->tree;
    const gp_probe *probe = state->probe;
    slabs ray;
    make_slabs(state, to_sight, &ray);
    ray_entry stack[GP_TREE_STACK + 1];
    size_t height = 0;
    stack[height++] = (ray_entry){root, 0, -HUGE_VAL};
    while (height) {
        const ray_entry next = stack[--height];
        if (next.depth > probe->max_depth)
            continue;
        if (next.leaf_size == GP_TURNED) {
            const gp_affine turned = place_turn(state, &tree->turns[next.child]);
            if (!walk_ray(state, tree->turns[next.child].node, &turned))
                return false;
        } else if (next.leaf_size) {
            if (!state->leaf(state->context, tree->items + next.child, next.leaf_size))
                return false;
        } else {
            const gp_node *node = &tree->nodes[next.child];
            double depths[GP_LANES], lengths[GP_LANES];
            meet_boxes(node, &ray, probe->min_depth, probe->max_depth, depths, lengths);
            const size_t floor = height;
            unsigned met = 0;
            for (uint32_t lane = 0; lane < GP_LANES; lane++)
                met |= (unsigned)(lengths[lane] >= 0) << lane;
            for (met &= (1u << node->lanes) - 1; met; met &= met - 1) {
                const int lane = gp_lowest_bit(met);
                const ray_entry entry = {node->child[lane], node->leaf_size[lane], depths[lane]};
                size_t place = height++;
                prefetch(tree, entry.child, entry.leaf_size);
                for (; place > floor && stack[place - 1].depth < entry.depth; place--)
                    stack[place] = stack[place - 1];
                stack[place] = entry;
            }
        }
    }
    return true;
}

/* A window's view of a node's space. The size of a box maps by absolute values. */
typedef struct window_map {
    gp_affine middle, size;
    double w_per_depth, w_offset;
    gp_vec2 half_size;
    double noise;
} window_map;

static window_map make_window_map(const walk *state, const gp_affine *to_sight, bool turned) {
    const gp_camera *camera = state->camera;
    gp_affine map = centered(state, to_sight);
    gp_vec2 half = {state->probe->half_size.x + 4 * camera->slack_px,
                    state->probe->half_size.y + 4 * camera->slack_px};
    const double length = hypot(map.x.normal.x, map.y.normal.x);
    if (turned && length > 0) {
        /* These boxes are long in x. The screen turns too, so that they are thin on it. */
        const double cosine = map.x.normal.x / length, sine = map.y.normal.x / length;
        map = (gp_affine){gp_plane_add(gp_plane_scale(map.x, cosine), map.y, sine),
                          gp_plane_add(gp_plane_scale(map.y, cosine), map.x, -sine), map.z};
        half = (gp_vec2){half.x * fabs(cosine) + half.y * fabs(sine),
                         half.x * fabs(sine) + half.y * fabs(cosine)};
    }
    return (window_map){
        .middle = map,
        .size = {{gp_abs(map.x.normal), 0}, {gp_abs(map.y.normal), 0}, {gp_abs(map.z.normal), 0}},
        .w_per_depth = camera->perspective,
        .w_offset = !camera->perspective,
        .half_size = half,
        .noise = 4 * camera->lateral_noise};
}

/* max(value, 0), in a form that stays free of branches. */
static inline double positive_part(double value) {
    return (value + fabs(value)) * 0.5;
}

typedef struct lane_bounds {
    double depth[GP_LANES], last_depth[GP_LANES], distance_squared[GP_LANES];
} lane_bounds;

static inline void bound_in_window(const gp_node *node, const window_map *map,
                                   lane_bounds *restrict out) {
    for (uint32_t lane = 0; lane < GP_LANES; lane++) {
        const gp_aabb box = gp_lane_box(node, lane);
        const gp_vec3 middle = gp_apply(&map->middle, gp_aabb_center(box));
        /* A little larger, for the rounding in the middle of a box that reaches far off. */
        const gp_vec3 half = gp_apply_linear(&map->size, gp_scale(gp_aabb_size(box), 0.5 + 1e-14));
        const double w =
            positive_part((middle.z + half.z) * map->w_per_depth + map->w_offset) + 1e-100;
        const double x = positive_part(fabs(middle.x) - half.x - map->half_size.x * w - map->noise);
        const double y = positive_part(fabs(middle.y) - half.y - map->half_size.y * w - map->noise);
        out->depth[lane] = middle.z - half.z;
        out->last_depth[lane] = middle.z + half.z;
        out->distance_squared[lane] = (x * x + y * y) / (w * w);
    }
}

typedef struct window_entry {
    const gp_node *node;
    uint32_t lane;
    double depth, distance_squared; /* lower bounds */
} window_entry;

static inline bool comes_before(const window_entry *a, const window_entry *b, bool nearest_first) {
    if (nearest_first && a->distance_squared != b->distance_squared)
        return a->distance_squared < b->distance_squared;
    return a->depth < b->depth;
}

static inline bool in_reach(const window_entry *box, const gp_probe *probe) {
    return box->depth <= probe->max_depth &&
           box->distance_squared <= probe->reach_px * probe->reach_px;
}

/* Puts a node's children on the stack, the one to visit first on top. Returns the new height. */
static size_t push_children(const walk *state, const window_map *map, const gp_node *node,
                            window_entry *stack, size_t height) {
    const gp_probe *probe = state->probe;
    const size_t floor = probe->nearest_first && height < ORDERED_BOXES ? 0 : height;
    lane_bounds bounds;
    bound_in_window(node, map, &bounds);
    for (uint32_t lane = 0; lane < node->lanes; lane++) {
        const window_entry child = {node, lane, bounds.depth[lane], bounds.distance_squared[lane]};
        if (bounds.last_depth[lane] < gp_max(child.depth, probe->min_depth) ||
            !in_reach(&child, probe))
            continue;
        prefetch(state->tree, node->child[lane], node->leaf_size[lane]);
        size_t place = height++;
        for (; place > floor && comes_before(&stack[place - 1], &child, probe->nearest_first);
             place--)
            stack[place] = stack[place - 1];
        stack[place] = child;
    }
    return height;
}

static bool walk_window(const walk *state, uint32_t root, const gp_affine *to_sight) {
    const gp_tree *tree = state->tree;
    const gp_probe *probe = state->probe;
    const window_map map = make_window_map(state, to_sight, root != 0);
    window_entry stack[ORDERED_BOXES + GP_LANES + GP_TREE_STACK];
    size_t height = push_children(state, &map, &tree->nodes[root], stack, 0);
    while (height) {
        const window_entry next = stack[--height];
        if (!in_reach(&next, probe) ||
            (probe->skip &&
             probe->skip(probe->skip_context, to_sight, gp_lane_box(next.node, next.lane))))
            continue;
        const uint32_t child = next.node->child[next.lane],
                       leaf_size = next.node->leaf_size[next.lane];
        if (leaf_size == GP_TURNED) {
            const gp_affine turned = place_turn(state, &tree->turns[child]);
            if (!walk_window(state, tree->turns[child].node, &turned))
                return false;
        } else if (!leaf_size) {
            height = push_children(state, &map, &tree->nodes[child], stack, height);
        } else if (!state->leaf(state->context, tree->items + child, leaf_size)) {
            return false;
        }
    }
    return true;
}

bool gp_tree_probe(const gp_tree *tree, const gp_camera *camera, const gp_affine *to_sight,
                   const gp_probe *probe, gp_leaf_fn leaf, void *context) {
    if (!tree->node_count || gp_aabb_is_empty(tree->box))
        return true;
    walk state = {tree, camera, probe, *to_sight, leaf, context};
    state.placed.x.offset = gp_plane_at(to_sight->x, tree->origin);
    state.placed.y.offset = gp_plane_at(to_sight->y, tree->origin);
    state.placed.z.offset = gp_plane_at(to_sight->z, tree->origin);
    const bool is_ray = probe->half_size.x == 0 && probe->half_size.y == 0 && probe->reach_px == 0;
    return is_ray ? walk_ray(&state, 0, &state.placed) : walk_window(&state, 0, &state.placed);
}
