/* One ray's traversal mostly waits: for a node to arrive from memory, and after each mispredicted
 * branch. So the walks are interleaved. Each in turn visits one node, with no branch, and
 * prefetches its next, which arrives while the others have their turns.
 *
 * The slab test is in floats, and is conservative as in Ize's "Robust BVH Ray Traversal": the ray
 * leaves each AABB a few roundings late. The ray first moves up to the BVH in doubles, so that its
 * distance from there costs no precision.
 *
 * A child on the stack is its parent and a key. The key is the float at which the ray enters the
 * child, with the child's number in its lowest two bits. Such keys are in the same order as floats
 * and as integers. Other entries have negative keys, and parents that are not in the BVH. */
#include "geometry/ray_walk.h"

#include "geometry/camera.h"

#include <assert.h>
#include <float.h>

/* These stand in for a leaf's size. The first is the bottom of the stack. The second is the end of
 * an oriented node, and its key holds the `oriented` to go back to. */
enum { END = GP_ORIENTED - 2, LEAVE };
static const gp_bvh_node ABOVE_ROOT = {0}, ABOVE_END = {.leaf_size = {END}},
                         ABOVE_LEAVE = {.leaf_size = {LEAVE}};
enum { CHILD_BITS = GP_BVH_WIDTH - 1 };
/* One walk in this many is not waited for, since so few have too little to overlap. */
enum { SLOWEST_SHARE = 4 };

/* What a few float operations may do to a number, as a share of it. */
#define FLOAT_ROUNDING (4 * FLT_EPSILON)
/* A ray that is parallel to a slab gets this slope, since infinity times 0 is NaN. It is far less
 * than the rounding that the pad allows for. */
#define LEAST_SLOPE 1e-18f
/* Floats are kept to this, so that their sums are finite. */
#define FLOAT_LIMIT (FLT_MAX / 4)
/* No child is nearer than this, since a processor may take a denormal key for zero. */
#define LEAST_KEY FLT_MIN

static inline gp_float4 floats_of(gp_vec3 a) {
    return gp_floats((float)a.x, (float)a.y, (float)a.z, 0);
}

static inline void splat_axes(gp_float4 xyz, gp_float4 splats[3]) {
    splats[0] = GP_SHUFFLE(xyz, 0, 0, xyz, 0, 0);
    splats[1] = GP_SHUFFLE(xyz, 1, 1, xyz, 1, 1);
    splats[2] = GP_SHUFFLE(xyz, 2, 2, xyz, 2, 2);
}

/* A walk's `sides`, for each set of axes along which the ray goes backwards. */
#define LOW(axis) offsetof(gp_bvh_node, bounds[0][axis])
#define HIGH(axis) offsetof(gp_bvh_node, bounds[1][axis])
static const uint8_t SIDES[8][8] = {
    {LOW(0), LOW(1), LOW(2), HIGH(0), HIGH(1), HIGH(2)},
    {HIGH(0), LOW(1), LOW(2), LOW(0), HIGH(1), HIGH(2)},
    {LOW(0), HIGH(1), LOW(2), HIGH(0), LOW(1), HIGH(2)},
    {HIGH(0), HIGH(1), LOW(2), LOW(0), LOW(1), HIGH(2)},
    {LOW(0), LOW(1), HIGH(2), HIGH(0), HIGH(1), LOW(2)},
    {HIGH(0), LOW(1), HIGH(2), LOW(0), HIGH(1), LOW(2)},
    {LOW(0), HIGH(1), HIGH(2), HIGH(0), LOW(1), LOW(2)},
    {HIGH(0), HIGH(1), HIGH(2), LOW(0), LOW(1), LOW(2)},
};

static inline void set_slabs(gp_ray_walk *walk, gp_vec3 ray_start, gp_vec3 ray_step,
                             gp_vec3 ray_pad) {
    const gp_float4 limit = gp_splat_float(FLOAT_LIMIT), step = floats_of(ray_step);
    const gp_float4 start =
        gp_max4(gp_min4(floats_of(ray_start), limit), gp_splat_float(-FLOAT_LIMIT));
    const gp_float4 width =
        gp_add4(gp_max4(gp_min4(floats_of(ray_pad), limit), gp_splat_float(4 * LEAST_KEY)),
                gp_mul4(gp_abs4(start), gp_splat_float(FLOAT_ROUNDING)));
    const gp_float4 run =
        gp_div4(gp_splat_float(1), gp_max4(gp_abs4(step), gp_splat_float(LEAST_SLOPE)));
    const gp_int4 signs = gp_and4(gp_bits_of(step), gp_splat_int(INT32_MIN));
    const gp_float4 pad = gp_from_bits(gp_or4(gp_bits_of(width), signs));
    splat_axes(gp_add4(start, pad), walk->enter_from);
    splat_axes(gp_sub4(start, pad), walk->leave_from);
    splat_axes(gp_from_bits(gp_or4(gp_bits_of(run), signs)), walk->inverse);
    memcpy(walk->sides, SIDES[gp_mask_bits(gp_differ4(signs, gp_splat_int(0)))],
           sizeof walk->sides);
}

/* Gives the key of the last child that the ray may still enter. */
static inline int32_t set_end(gp_ray_walk *walk, double depth) {
    const double length = depth + GP_SLIVER_DEPTH_SHARE * fabs(depth) - walk->first_depth;
    const gp_float4 end = gp_splat_float((float)(length * walk->scale));
    walk->end = gp_min4(gp_max4(end, gp_splat_float(LEAST_KEY)), gp_splat_float(FLOAT_LIMIT));
    return GP_LANE(gp_bits_of(gp_mul4(walk->end, gp_splat_float(1 + FLOAT_ROUNDING))), 0) |
           CHILD_BITS;
}

static inline void push(gp_ray_walk *walk, int32_t key, const gp_bvh_node *parent) {
    walk->keys[walk->height] = key;
    walk->parents[walk->height++] = parent;
}

void gp_walk_begin(gp_ray_walk *walk, const gp_bvh *bvh, const gp_padded_ray *ray, double min_depth,
                   double max_depth) {
    assert(gp_bvh_has_items(bvh));
    const gp_vec3 along = ray->step, from = gp_sub(bvh->aabb.min, ray->start),
                  to = gp_sub(bvh->aabb.max, ray->start);
    const double scale = gp_largest(along), unit = 1 / scale, per_square = 1 / gp_dot(along, along);
    const double farthest =
        gp_min(gp_largest(gp_upper(to, gp_scale(from, -1))) * unit, gp_max(max_depth, -min_depth));
    const double typical = gp_largest(gp_sub(bvh->origin, ray->start)) * unit + fabs(min_depth);
    const gp_vec3 pad = gp_add_scaled(ray->pad, ray->spread, gp_slack_depth(typical, farthest));
    /* No corner of the BVH's AABB is less far along the ray than this. */
    const double ahead =
        (gp_min(from.x * along.x, to.x * along.x) + gp_min(from.y * along.y, to.y * along.y) +
         gp_min(from.z * along.z, to.z * along.z) - gp_dot(pad, gp_abs(along))) *
        per_square;
    walk->first_depth = gp_max(ahead, min_depth - GP_SLIVER_DEPTH_SHARE * fabs(min_depth));
    walk->scale = scale;
    walk->ray.start = gp_sub(gp_add_scaled(ray->start, along, walk->first_depth), bvh->origin);
    walk->ray.step = gp_scale(along, unit);
    walk->ray.pad = pad;
    walk->bvh = bvh;
    walk->nodes = bvh->nodes;
    walk->oriented = 0;
    walk->overflowed = false;
    walk->height = 0;
    push(walk, INT32_MIN, &ABOVE_END);
    push(walk, 0, &ABOVE_ROOT);
    (void)set_end(walk, max_depth);
    set_slabs(walk, walk->ray.start, walk->ray.step, pad);
}

void gp_walk_shorten(gp_ray_walk *walk, double max_depth) {
    const int32_t last_key = set_end(walk, max_depth);
    size_t kept = 1;
    for (size_t i = 1; i < walk->height; i++) {
        const int32_t key = walk->keys[i];
        walk->keys[kept] = key;
        walk->parents[kept] = walk->parents[i];
        kept += key <= last_key;
    }
    walk->height = kept;
}

/* For up to two cache lines' worth, at any alignment. */
static inline void prefetch(const void *start, size_t size) {
    gp_prefetch(start);
    gp_prefetch((const char *)start + size / 2);
    gp_prefetch((const char *)start + size - 1);
}

/* Takes the top entry of the stack. */
static inline void pop(gp_ray_walk *walk) {
    const size_t top = --walk->height;
    const gp_bvh_node *parent = walk->parents[top];
    const int32_t child = walk->keys[top] & CHILD_BITS;
    const uint32_t index = parent->index[child];
    const uint8_t size = parent->leaf_size[child];
    /* A mask, since compilers would make a branch of a choice. */
    const gp_bvh_node *node = &walk->nodes[index & -(uint32_t)!size];
    walk->node = node;
    walk->leaf = index;
    walk->leaf_size = size;
    prefetch(node, sizeof *node);
}

static inline gp_float4 slab(const gp_ray_walk *walk, const gp_float4 from[3], int side, int axis) {
    const gp_float4 bounds = gp_load_floats((const char *)walk->node + walk->sides[side + axis]);
    return gp_mul4(gp_sub4(bounds, from[axis]), walk->inverse[axis]);
}

/* Gives the keys of the children, with 0 for those that the ray misses. */
static inline gp_float4 test_children(const gp_ray_walk *walk) {
    static const int32_t USED[GP_BVH_WIDTH + 1][GP_BVH_WIDTH] = {
        {0}, {-1}, {-1, -1}, {-1, -1, -1}, {-1, -1, -1, -1}};
    static const int32_t CHILDREN[GP_BVH_WIDTH] = {0, 1, 2, 3};
    const gp_float4 *enter = walk->enter_from, *leave = walk->leave_from;
    const gp_float4 first = gp_max4(gp_max4(slab(walk, enter, 0, 0), slab(walk, enter, 0, 1)),
                                    gp_max4(slab(walk, enter, 0, 2), gp_splat_float(LEAST_KEY)));
    const gp_float4 last = gp_min4(gp_min4(slab(walk, leave, 3, 0), slab(walk, leave, 3, 1)),
                                   gp_min4(slab(walk, leave, 3, 2), walk->end));
    const gp_int4 hit =
        gp_and4(gp_at_least4(gp_mul4(last, gp_splat_float(1 + FLOAT_ROUNDING)), first),
                gp_load_ints(USED[walk->node->child_count]));
    const gp_int4 keys =
        gp_or4(gp_and4(gp_bits_of(first), gp_splat_int(~CHILD_BITS)), gp_load_ints(CHILDREN));
    return gp_from_bits(gp_and4(keys, hit));
}

/* The nearest goes on top. Those that are missed sort above it, and are left off. */
static inline void push_children(gp_ray_walk *walk, gp_float4 keys) {
    static const uint8_t BITS_SET[16] = {0, 1, 1, 2, 1, 2, 2, 3, 1, 2, 2, 3, 2, 3, 3, 4};
    const size_t height = walk->height;
    const gp_bvh_node *node = walk->node;
    /* One place is kept free, for entering an oriented node. */
    if (height >= GP_WALK_STACK - GP_BVH_WIDTH) {
        walk->overflowed = true;
        walk->height = 1;
        return;
    }
    const gp_float4 sorted = gp_sort4(keys);
    memcpy(&walk->keys[height], &sorted, sizeof sorted);
    for (size_t child = 0; child < GP_BVH_WIDTH; child++)
        walk->parents[height + child] = node;
    walk->height = height + BITS_SET[gp_mask_bits(gp_below4(gp_splat_float(0), keys))];
}

/* Leaves and enters oriented nodes, until the walk is at something else. */
static void change_axes(gp_ray_walk *walk) {
    const gp_oriented_node *oriented = walk->bvh->oriented_nodes;
    while (walk->leaf_size == LEAVE) {
        walk->oriented = (uint32_t)(walk->keys[walk->height] & INT32_MAX) / GP_BVH_WIDTH;
        pop(walk);
    }
    if (walk->leaf_size == END)
        return;
    if (walk->leaf_size == GP_ORIENTED) {
        push(walk, INT32_MIN | (int32_t)(walk->oriented * GP_BVH_WIDTH), &ABOVE_LEAVE);
        walk->oriented = walk->leaf + 1;
        walk->node = &walk->nodes[oriented[walk->leaf].node];
        walk->leaf_size = 0;
        prefetch(walk->node, sizeof *walk->node);
    }
    const gp_padded_ray *ray = &walk->ray;
    if (!walk->oriented) {
        set_slabs(walk, ray->start, ray->step, ray->pad);
        return;
    }
    const gp_affine *rotation = &oriented[walk->oriented - 1].rotation;
    const gp_affine sizes = gp_abs_linear(rotation);
    const gp_vec3 pad = gp_add_scaled(ray->pad, gp_abs(ray->start), GP_DOUBLE_ROUNDING);
    set_slabs(walk, gp_apply_linear(rotation, ray->start), gp_apply_linear(rotation, ray->step),
              gp_apply_linear(&sizes, pad));
}

/* Pops every walk, and lists those that are then at nodes. `at_nodes` may be `walks`. */
static inline size_t pop_all(gp_ray_walk *const *walks, size_t count, gp_ray_walk **at_nodes) {
    gp_ray_walk *turning[GP_MOST_WALKS];
    size_t left = 0, turning_count = 0;
    for (size_t i = 0; i < count; i++) {
        gp_ray_walk *walk = at_nodes[left] = walks[i];
        pop(walk);
        left += !walk->leaf_size;
        if (walk->leaf_size >= LEAVE) {
            turning[turning_count++] = walk;
            prefetch(&walk->bvh->oriented_nodes[walk->leaf], sizeof(gp_oriented_node));
        }
    }
    for (size_t i = 0; i < turning_count; i++) {
        change_axes(turning[i]);
        at_nodes[left] = turning[i];
        left += !turning[i]->leaf_size;
    }
    return left;
}

size_t gp_walks_advance(gp_walks *walks) {
    gp_ray_walk **at_nodes = walks->under_way, **listed = walks->listed;
    size_t left = walks->under_way_count;
    const size_t count = walks->listed_count + left;
    assert(count <= GP_MOST_WALKS);
    for (size_t i = 0; i < left; i++)
        listed[walks->listed_count + i] = at_nodes[i];
    left += pop_all(listed, walks->listed_count, at_nodes + left);
    /* Each step has a loop of its own, since a processor overlaps short chains of instructions
     * better than long ones. */
    for (gp_float4 keys[GP_MOST_WALKS]; left > count / SLOWEST_SHARE;
         left = pop_all(at_nodes, left, at_nodes)) {
        for (size_t i = 0; i < left; i++)
            keys[i] = test_children(at_nodes[i]);
        for (size_t i = 0; i < left; i++)
            push_children(at_nodes[i], keys[i]);
    }
    walks->under_way_count = left;
    walks->listed_count = count - left;

    gp_ray_walk *ended[GP_MOST_WALKS];
    size_t at_leaves = 0, ended_count = 0;
    for (size_t i = 0; i < count; i++) {
        gp_ray_walk *walk = listed[i];
        listed[at_leaves] = ended[ended_count] = walk;
        at_leaves += walk->leaf_size - 1u < GP_LEAF_ITEMS;
        ended_count += walk->leaf_size == END;
    }
    for (size_t i = 0; i < at_leaves; i++)
        gp_prefetch(listed[i]->bvh->items + listed[i]->leaf);
    for (size_t i = 0; i < ended_count; i++)
        listed[at_leaves + i] = ended[i];
    return at_leaves;
}
