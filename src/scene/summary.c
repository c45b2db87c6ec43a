/* What is known about a scene's objects as a whole: its traits, its bounds, and which slots are
 * free or have lost instances. Each must follow an edit without a pass over the other objects, and
 * equal that of the same scene built afresh.
 *
 * So they are kept in a segment tree over the slots. Node 1 is the root, node i sums up nodes 2i
 * and 2i + 1, and each leaf sums up LEAF_SLOTS slots. Bounds are costly and rarely wanted, so an
 * edit only marks them as stale. */
#include "scene/scene.h"

enum { LEAF_SLOTS = 8 };

typedef struct gp_summary {
    gp_scene_traits traits;
    uint64_t last_removal;
    uint32_t first_free; /* GLPICK_NONE if every slot has an object */
    uint32_t used_end;   /* one more than the highest slot with an object, or 0 */
    bool has_bounds;     /* if so, all the nodes below have theirs too */
    gp_aabb bounds;
} gp_summary;

gp_scene_traits gp_style_traits(const glpick_style *style, unsigned dimensions) {
    const uint32_t for_points = GLPICK_POINTS_OCCLUDE | GLPICK_SOLID_POINTS;
    const uint32_t flags = style->flags & (dimensions & GP_POINTS ? ~0u : ~for_points);
    return (gp_scene_traits){dimensions,
                             flags,
                             style->point_size_px,
                             style->line_width_px,
                             style->surface_tolerance,
                             flags & GLPICK_POINTS_OCCLUDE ? style->point_size_px : 0,
                             .error = 0};
}

void gp_traits_join(gp_scene_traits *traits, gp_scene_traits other) {
    *traits =
        (gp_scene_traits){traits->dimensions | other.dimensions,
                          traits->flags | other.flags,
                          gp_max(traits->point_size_px, other.point_size_px),
                          gp_max(traits->line_width_px, other.line_width_px),
                          gp_max(traits->surface_tolerance, other.surface_tolerance),
                          gp_max(traits->occluding_point_size_px, other.occluding_point_size_px),
                          gp_max(traits->error, other.error),
                          gp_max(traits->error_per_depth, other.error_per_depth),
                          gp_max(traits->rounding, other.rounding)};
}

static void join(gp_summary *sum, const gp_summary *other) {
    gp_traits_join(&sum->traits, other->traits);
    if (other->last_removal > sum->last_removal)
        sum->last_removal = other->last_removal;
    if (other->first_free < sum->first_free)
        sum->first_free = other->first_free;
    if (other->used_end > sum->used_end)
        sum->used_end = other->used_end;
}

/* A slot past the end counts as a free one. */
static const gp_object *object_at(const glpick_scene *scene, size_t slot) {
    static const gp_object FREE_SLOT;
    return slot < scene->objects.count ? &scene->objects.items[slot] : &FREE_SLOT;
}

static bool is_leaf(const glpick_scene *scene, size_t node) {
    return node >= scene->summary_leaves;
}

static size_t leaf_of(const glpick_scene *scene, uint32_t slot) {
    return scene->summary_leaves + slot / LEAF_SLOTS;
}

static uint32_t first_slot(const glpick_scene *scene, size_t leaf) {
    return (uint32_t)(leaf - scene->summary_leaves) * LEAF_SLOTS;
}

static void sum_up(glpick_scene *scene, size_t node) {
    gp_summary sum = {.first_free = GLPICK_NONE};
    for (size_t i = 0; !is_leaf(scene, node) && i < 2; i++)
        join(&sum, &scene->summaries[2 * node + i]);
    for (uint32_t i = 0; is_leaf(scene, node) && i < LEAF_SLOTS; i++) {
        const uint32_t slot = first_slot(scene, node) + i;
        const gp_object *object = object_at(scene, slot);
        join(&sum, &(gp_summary){.traits = gp_style_traits(&object->style, object->dimensions),
                                 .last_removal = object->last_removal,
                                 .first_free = object->mesh ? GLPICK_NONE : slot,
                                 .used_end = object->mesh ? slot + 1 : 0});
        sum.traits.rounding = gp_max(sum.traits.rounding, object->rounding);
    }
    scene->summaries[node] = sum;
}

bool gp_summary_reserve(glpick_scene *scene) {
    if (scene->objects.count < scene->summary_leaves * LEAF_SLOTS)
        return true;
    const size_t leaves = scene->summary_leaves ? 2 * scene->summary_leaves : 1;
    gp_summary *grown = gp_resize(&scene->allocator, scene->summaries, 2 * leaves, sizeof *grown);
    if (!grown)
        return false;
    scene->summaries = grown;
    scene->summary_leaves = leaves;
    for (size_t node = 2 * leaves - 1; node; node--)
        sum_up(scene, node);
    return true;
}

void gp_summary_update(glpick_scene *scene, uint32_t slot) {
    for (size_t node = leaf_of(scene, slot); node; node /= 2)
        sum_up(scene, node);
    /* The errors are not of any style, but set by whoever decodes a host's draws. */
    const gp_scene_traits old = scene->traits;
    scene->traits = scene->summaries[1].traits;
    scene->traits.error = old.error;
    scene->traits.error_per_depth = old.error_per_depth;
}

void gp_summary_moved(glpick_scene *scene, uint32_t slot) {
    for (size_t node = leaf_of(scene, slot); node && scene->summaries[node].has_bounds; node /= 2)
        scene->summaries[node].has_bounds = false;
}

uint32_t gp_first_free_slot(const glpick_scene *scene) {
    const uint32_t slot = scene->summaries ? scene->summaries[1].first_free : GLPICK_NONE;
    return slot < scene->objects.count ? slot : (uint32_t)scene->objects.count;
}

uint32_t glpick_scene_object_count(const glpick_scene *scene) {
    return scene && scene->summaries ? scene->summaries[1].used_end : 0;
}

/* The node sums up `size` slots from `first` on. */
static uint32_t find_removal(const glpick_scene *scene, size_t node, size_t first, size_t size,
                             uint32_t from, uint64_t revision) {
    if (first + size <= from || scene->summaries[node].last_removal <= revision)
        return GLPICK_NONE;
    if (is_leaf(scene, node)) {
        for (size_t slot = first > from ? first : from; slot < first + size; slot++)
            if (object_at(scene, slot)->last_removal > revision)
                return (uint32_t)slot;
        return GLPICK_NONE;
    }
    const uint32_t found = find_removal(scene, 2 * node, first, size / 2, from, revision);
    return found != GLPICK_NONE
               ? found
               : find_removal(scene, 2 * node + 1, first + size / 2, size / 2, from, revision);
}

uint32_t gp_next_removal(const glpick_scene *scene, uint32_t from, uint64_t revision) {
    return scene->summaries
               ? find_removal(scene, 1, 0, scene->summary_leaves * LEAF_SLOTS, from, revision)
               : GLPICK_NONE;
}

static gp_aabb bounds_of(const glpick_scene *scene, size_t node) {
    gp_summary *sum = &scene->summaries[node];
    if (sum->has_bounds)
        return sum->bounds;
    gp_aabb aabb = gp_aabb_empty();
    for (size_t i = 0; !is_leaf(scene, node) && i < 2; i++)
        aabb = gp_aabb_join(aabb, bounds_of(scene, 2 * node + i));
    for (uint32_t i = 0; is_leaf(scene, node) && i < LEAF_SLOTS; i++) {
        const gp_object *object = object_at(scene, first_slot(scene, node) + i);
        const uint32_t shown = object->style.flags & GLPICK_HIDDEN ? 0 : object->instance_count;
        for (uint32_t instance = 0; instance < shown; instance++)
            aabb = gp_aabb_join(aabb, gp_instance_aabb(object, instance));
    }
    sum->has_bounds = true;
    return sum->bounds = aabb;
}

bool glpick_scene_bounds(const glpick_scene *scene, double min[3], double max[3]) {
    if (!scene || !scene->summaries || !min || !max)
        return false;
    /* This is a query, which other threads may be making too. No scene is really const. */
    glpick_scene *shared = (glpick_scene *)scene;
    gp_lock_acquire(&shared->updating);
    (void)gp_reshape_catch_up(shared); /* The AABBs follow even if memory runs out. */
    shared->catch_ups++;
    const gp_aabb aabb = bounds_of(scene, 1);
    gp_lock_release(&shared->updating);
    if (gp_aabb_is_empty(aabb))
        return false;
    gp_vec3_store(min, aabb.min);
    gp_vec3_store(max, aabb.max);
    return true;
}
