/* A ray is traversed depth first with the slab test, the nearest child first. The slabs are padded
 * by the camera's slack, to allow for the margin of gp_intersect_triangle.
 *
 * For a window, each child's AABB is mapped into raster space by its centre and half size, which
 * gives lower bounds on its depth and on its distance from the window. With `nearest_first` the
 * search is best-first, as for a nearest neighbour, with a sorted stack as the priority queue.
 * Otherwise it is depth first, like a ray's.
 *
 * The loops that test a node's four children have a fixed length and no branches, so that compilers
 * make SIMD of them. */
#include "geometry/traversal.h"

#include "geometry/oriented_nodes.h"

#include <assert.h>

/* A best-first search keeps this many entries in order, and past that goes depth first. */
enum { ORDERED_NODES = 256 };
enum { RAY_STACK = GP_BVH_STACK + 1, WINDOW_STACK = ORDERED_NODES + GP_BVH_WIDTH + GP_BVH_STACK };
/* A ray and a window are widened by these multiples of the camera's slack, so that they stay wider
 * than the tests of the pieces. */
#define RAY_SLACKS 2
#define WINDOW_SLACKS 4
/* A ray that is parallel to a slab gets this inverse slope, since infinity times 0 is NaN. */
#define HUGE_INVERSE 1e200
#define LEAST_SLOPE 1e-200
/* Keeps w and its square above 0 for an AABB that is behind the eye. */
#define LEAST_W 1e-100

typedef struct traversal_state {
    const gp_bvh *bvh;
    const gp_camera *camera;
    const gp_traversal *traversal;
    gp_affine to_raster; /* for points relative to the BVH's origin */
    gp_leaf_fn leaf;
    void *data;
} traversal_state;

/* The map from a node's space to raster space, sheared so that the window's centre is the z
 * axis. */
static gp_affine centered(const traversal_state *state, const gp_affine *to_raster) {
    const gp_plane w = state->camera->perspective ? to_raster->z : (gp_plane){{0, 0, 0}, 1};
    return (gp_affine){gp_plane_add(to_raster->x, w, -state->traversal->center.x),
                       gp_plane_add(to_raster->y, w, -state->traversal->center.y), to_raster->z};
}

static inline void prefetch(const gp_bvh *bvh, uint32_t index, uint32_t leaf_size) {
    const char *start =
        leaf_size ? (const char *)(bvh->items + index) : (const char *)(bvh->nodes + index);
    gp_prefetch(start);
    gp_prefetch(leaf_size ? start : start + sizeof(gp_bvh_node) / 2);
    gp_prefetch(leaf_size ? start : start + sizeof(gp_bvh_node) - 1);
}

/* A ray in a node's space, with depth as its parameter. It is in doubles: floats would blur it on
 * every axis when it is far from the BVH's origin on one, as in a model of two distant
 * buildings. */
typedef struct slabs {
    double enter_from[3], leave_from[3], inverse[3];
    size_t enter_side[3];
} slabs;

/* What a ray's slabs are made from, along any axes. */
typedef struct ray_shape {
    gp_affine back; /* from raster space round the ray to the BVH's */
    double slack, near_depth;
} ray_shape;

static ray_shape shape_ray(const traversal_state *state) {
    const gp_bvh *bvh = state->bvh;
    const gp_affine map = centered(state, &state->to_raster);
    const double middle =
        gp_plane_at(state->to_raster.z, gp_sub(gp_aabb_center(bvh->aabb), bvh->origin));
    const double depth_extent = gp_dot(gp_abs(state->to_raster.z.normal), gp_aabb_size(bvh->aabb));
    const double depth =
        gp_min(fabs(middle) + depth_extent,
               gp_max(fabs(state->traversal->min_depth), fabs(state->traversal->max_depth)));
    const double near_depth =
        gp_slack_depth(fabs(state->to_raster.z.offset) + fabs(state->traversal->min_depth), depth);
    return (ray_shape){gp_inverse(&map),
                       RAY_SLACKS * gp_slack(state->camera, near_depth) +
                           state->traversal->ray_radius_px * gp_camera_w(state->camera, depth),
                       near_depth};
}

static void make_slabs(const gp_bvh *bvh, const ray_shape *shape, const gp_affine *back,
                       slabs *ray) {
    const double slack = shape->slack, near_depth = shape->near_depth;
    const gp_plane rows[3] = {back->x, back->y, back->z};
    for (int axis = 0; axis < 3; axis++) {
        const gp_vec3 row = rows[axis].normal;
        const double start = rows[axis].offset;
        const double pad = slack * (fabs(row.x) + fabs(row.y)) +
                           GP_SLIVER_DEPTH_SHARE * fabs(row.z) * near_depth +
                           GP_DOUBLE_ROUNDING * (fabs(start) + gp_largest(bvh->origin));
        ray->inverse[axis] = fabs(row.z) > LEAST_SLOPE ? 1 / row.z : HUGE_INVERSE;
        ray->enter_side[axis] = ray->inverse[axis] < 0;
        ray->enter_from[axis] = start + copysign(pad, ray->inverse[axis]);
        ray->leave_from[axis] = start - copysign(pad, ray->inverse[axis]);
    }
}

/* Gives the depth at which the ray enters each child's AABB, and how far it then stays inside,
 * which is negative for a miss. */
static inline void intersect_children(const gp_bvh_node *node, const slabs *ray, double low,
                                      double high, double *restrict depths,
                                      double *restrict lengths) {
    const float *enter[3], *leave[3];
    for (int axis = 0; axis < 3; axis++) {
        enter[axis] = node->bounds[ray->enter_side[axis]][axis];
        leave[axis] = node->bounds[1 - ray->enter_side[axis]][axis];
    }
    GP_KEEP_LOOP
    for (int child = 0; child < GP_BVH_WIDTH; child++) {
        double first = low, last = high;
        for (int axis = 0; axis < 3; axis++) {
            first =
                gp_max((enter[axis][child] - ray->enter_from[axis]) * ray->inverse[axis], first);
            last = gp_min((leave[axis][child] - ray->leave_from[axis]) * ray->inverse[axis], last);
        }
        depths[child] = first;
        lengths[child] = last - first;
    }
}

typedef struct ray_entry {
    uint32_t index, leaf_size;
    double depth;
} ray_entry;

static bool traverse_ray(const traversal_state *state, const ray_shape *shape, uint32_t root,
                         const gp_affine *back) {
    const gp_bvh *bvh = state->bvh;
    const gp_traversal *traversal = state->traversal;
    if (traversal->entries)
        ++*traversal->entries;
    slabs ray;
    make_slabs(bvh, shape, back, &ray);
    ray_entry stack[RAY_STACK];
    size_t height = 0;
    stack[height++] = (ray_entry){root, 0, -HUGE_VAL};
    while (height) {
        const ray_entry next = stack[--height];
        if (next.depth > traversal->max_depth)
            continue;
        if (next.leaf_size == GP_ORIENTED) {
            const gp_oriented_node *oriented = &bvh->oriented_nodes[next.index];
            const gp_affine rotated = gp_compose(&oriented->rotation, &shape->back);
            if (!traverse_ray(state, shape, oriented->node, &rotated))
                return false;
        } else if (next.leaf_size) {
            if (!state->leaf(state->data, bvh->items + next.index, next.leaf_size))
                return false;
        } else {
            const gp_bvh_node *node = &bvh->nodes[next.index];
            double depths[GP_BVH_WIDTH], lengths[GP_BVH_WIDTH];
            intersect_children(node, &ray, traversal->min_depth, traversal->max_depth, depths,
                               lengths);
            const size_t floor = height;
            unsigned hit = 0;
            for (uint32_t child = 0; child < GP_BVH_WIDTH; child++)
                hit |= (unsigned)(lengths[child] >= 0) << child;
            for (hit &= (1u << node->child_count) - 1; hit; hit &= hit - 1) {
                const int child = gp_lowest_bit(hit);
                const ray_entry entry = {node->index[child], node->leaf_size[child], depths[child]};
                assert(height < RAY_STACK);
                size_t place = height++;
                prefetch(bvh, entry.index, entry.leaf_size);
                for (; place > floor && stack[place - 1].depth < entry.depth; place--)
                    stack[place] = stack[place - 1];
                stack[place] = entry;
            }
        }
    }
    return true;
}

/* Maps an AABB of a node's space to raster space around the window's centre. `middle` maps its
 * centre, and `size`, which has the absolute values, maps its half size. */
typedef struct window_map {
    gp_affine middle, size;
    double w_per_depth, w_offset;
    gp_vec2 half_size;
    double noise;
} window_map;

static window_map make_window_map(const traversal_state *state, const gp_affine *to_raster,
                                  bool oriented) {
    const gp_camera *camera = state->camera;
    gp_affine map = centered(state, to_raster);
    gp_vec2 half = {state->traversal->half_size.x + WINDOW_SLACKS * camera->slack_px,
                    state->traversal->half_size.y + WINDOW_SLACKS * camera->slack_px};
    const double length = sqrt(map.x.normal.x * map.x.normal.x + map.y.normal.x * map.y.normal.x);
    if (oriented && length > 0) {
        /* An oriented node's AABBs are long in x. The screen is rotated to match, so that their
         * bounds on it are thin too. */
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
        .noise = WINDOW_SLACKS * camera->lateral_noise};
}

/* max(value, 0), in a form that stays free of branches. */
static inline double positive_part(double value) {
    return (value + fabs(value)) * 0.5;
}

typedef struct child_bounds {
    double depth[GP_BVH_WIDTH], last_depth[GP_BVH_WIDTH], distance_squared[GP_BVH_WIDTH];
} child_bounds;

static inline void bound_in_window(const gp_bvh_node *node, const window_map *map,
                                   child_bounds *restrict out) {
    for (uint32_t child = 0; child < GP_BVH_WIDTH; child++) {
        const gp_aabb aabb = gp_child_aabb(node, child);
        const gp_vec3 middle = gp_apply(&map->middle, gp_aabb_center(aabb));
        /* A little over half, for the rounding in the centre of a very large AABB. */
        const gp_vec3 half =
            gp_apply_linear(&map->size, gp_scale(gp_aabb_size(aabb), 0.5 + GP_DOUBLE_ROUNDING));
        const double w =
            positive_part((middle.z + half.z) * map->w_per_depth + map->w_offset) + LEAST_W;
        const double x = positive_part(fabs(middle.x) - half.x - map->half_size.x * w - map->noise);
        const double y = positive_part(fabs(middle.y) - half.y - map->half_size.y * w - map->noise);
        out->depth[child] = middle.z - half.z;
        out->last_depth[child] = middle.z + half.z;
        out->distance_squared[child] = (x * x + y * y) / (w * w);
    }
}

typedef struct window_entry {
    const gp_bvh_node *node;
    uint32_t child;
    double depth, distance_squared; /* lower bounds */
} window_entry;

static inline bool comes_before(const window_entry *a, const window_entry *b, bool nearest_first) {
    if (nearest_first && a->distance_squared != b->distance_squared)
        return a->distance_squared < b->distance_squared;
    return a->depth < b->depth;
}

static inline bool in_reach(const window_entry *entry, const gp_traversal *traversal) {
    return entry->depth <= traversal->max_depth &&
           entry->distance_squared <= traversal->reach_px * traversal->reach_px;
}

/* Puts a node's children on the stack, the one to visit first on top. Returns the new height. */
static size_t push_children(const traversal_state *state, const window_map *map,
                            const gp_bvh_node *node, window_entry *stack, size_t height) {
    const gp_traversal *traversal = state->traversal;
    const size_t floor = traversal->nearest_first && height < ORDERED_NODES ? 0 : height;
    child_bounds bounds;
    bound_in_window(node, map, &bounds);
    for (uint32_t child = 0; child < node->child_count; child++) {
        const window_entry entry = {node, child, bounds.depth[child],
                                    bounds.distance_squared[child]};
        if (bounds.last_depth[child] < gp_max(entry.depth, traversal->min_depth) ||
            !in_reach(&entry, traversal))
            continue;
        prefetch(state->bvh, node->index[child], node->leaf_size[child]);
        assert(height < WINDOW_STACK);
        size_t place = height++;
        for (; place > floor && comes_before(&stack[place - 1], &entry, traversal->nearest_first);
             place--)
            stack[place] = stack[place - 1];
        stack[place] = entry;
    }
    return height;
}

/* Most oriented nodes that a window meets run past it. Measuring only across them shows that at a
 * fraction of the cost of entering. */
static bool runs_past(const traversal_state *state, const gp_oriented_node *oriented) {
    const gp_camera *camera = state->camera;
    const gp_traversal *traversal = state->traversal;
    const gp_affine map = centered(state, &state->to_raster);
    const gp_vec2 along = {gp_dot(map.x.normal, oriented->rotation.x.normal),
                           gp_dot(map.y.normal, oriented->rotation.x.normal)};
    gp_plane across = gp_plane_add(gp_plane_scale(map.y, along.x), map.x, -along.y);
    across.normal = gp_apply_linear(&oriented->rotation, across.normal);
    const double w = gp_camera_w(camera, gp_max(traversal->max_depth, 0)),
                 slack = WINDOW_SLACKS * (camera->slack_px * w + camera->lateral_noise);
    const double reach = fabs(along.y) * (traversal->half_size.x * w + slack) +
                         fabs(along.x) * (traversal->half_size.y * w + slack) +
                         sqrt(along.x * along.x + along.y * along.y) * traversal->reach_px * w;
    const gp_bvh_node *node = &state->bvh->nodes[oriented->node];
    bool past = true;
    for (uint32_t child = 0; child < node->child_count; child++) {
        const gp_aabb aabb = gp_child_aabb(node, child);
        past &=
            fabs(gp_plane_at(across, gp_aabb_center(aabb))) >
            reach + gp_dot(gp_abs(across.normal), gp_aabb_size(aabb)) * (0.5 + GP_DOUBLE_ROUNDING);
    }
    return past;
}

/* How many items a node has, if its children are leaves that follow each other. Otherwise 0. */
static uint32_t run_length(const gp_bvh_node *node) {
    uint32_t length = 0;
    bool is_run = true;
    for (uint32_t child = 0; child < node->child_count; child++) {
        is_run &= (node->leaf_size[child] - 1u < GP_LEAF_ITEMS) &
                  (node->index[child] == node->index[0] + length);
        length += node->leaf_size[child];
    }
    return is_run ? length : 0;
}

static bool traverse_window(const traversal_state *state, uint32_t root,
                            const gp_affine *to_raster) {
    const gp_bvh *bvh = state->bvh;
    const gp_traversal *traversal = state->traversal;
    const window_map map = make_window_map(state, to_raster, root != 0);
    window_entry stack[WINDOW_STACK];
    size_t height = push_children(state, &map, &bvh->nodes[root], stack, 0);
    while (height) {
        const window_entry next = stack[--height];
        const uint32_t index = next.node->index[next.child],
                       leaf_size = next.node->leaf_size[next.child];
        if (!in_reach(&next, traversal) ||
            (leaf_size == GP_ORIENTED && runs_past(state, &bvh->oriented_nodes[index])) ||
            (traversal->skip && traversal->skip(traversal->skip_data, to_raster,
                                                gp_child_aabb(next.node, next.child))))
            continue;
        if (leaf_size == GP_ORIENTED) {
            const gp_affine oriented =
                gp_from_oriented(&state->to_raster, &bvh->oriented_nodes[index]);
            if (!traverse_window(state, bvh->oriented_nodes[index].node, &oriented))
                return false;
        } else if (!leaf_size) {
            const gp_bvh_node *node = &bvh->nodes[index];
            const uint32_t run = traversal->whole_nodes ? run_length(node) : 0;
            if (!run)
                height = push_children(state, &map, node, stack, height);
            else if (!state->leaf(state->data, bvh->items + node->index[0], run))
                return false;
        } else if (!state->leaf(state->data, bvh->items + index, leaf_size)) {
            return false;
        }
    }
    return true;
}

bool gp_bvh_traverse(const gp_bvh *bvh, const gp_camera *camera, const gp_affine *to_raster,
                     const gp_traversal *traversal, gp_leaf_fn leaf, void *data) {
    if (!bvh->node_count || gp_aabb_is_empty(bvh->aabb))
        return true;
    traversal_state state = {bvh, camera, traversal, *to_raster, leaf, data};
    state.to_raster.x.offset = gp_plane_at(to_raster->x, bvh->origin);
    state.to_raster.y.offset = gp_plane_at(to_raster->y, bvh->origin);
    state.to_raster.z.offset = gp_plane_at(to_raster->z, bvh->origin);
    const bool is_ray =
        traversal->half_size.x == 0 && traversal->half_size.y == 0 && traversal->reach_px == 0;
    if (!is_ray)
        return traverse_window(&state, 0, &state.to_raster);
    const ray_shape shape = shape_ray(&state);
    return traverse_ray(&state, &shape, 0, &shape.back);
}
