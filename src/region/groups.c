/* Groups and objects in a region. */
#include "geometry/sort.h"
#include "region/region.h"

/* Adds the groups of an instance, or the instance itself, if they have a piece outside the
 * region. */
static bool add_overhanging(const gp_region_query *query, const gp_key_run *run,
                            gp_key_set *overhanging) {
    const glpick_scene *scene = query->ctx->scene;
    const gp_instance_view instance =
        gp_view_instance(query->ctx, gp_found_object(query->ctx, run->object), run->instance);
    for (unsigned dimension = 0; dimension < GP_DIMENSIONS; dimension++) {
        const gp_primitives *list = &instance.mesh->primitives[dimension];
        for (uint32_t piece = 0; piece < list->piece_count; piece++) {
            const gp_piece_view view = gp_view_piece(&instance, (glpick_dimension)dimension, piece);
            if (gp_primitive_is_hidden(instance.mesh, list, gp_piece_primitive(list, piece)) ||
                gp_region_holds(query, &view, view.dimension, 0))
                continue;
            if (!gp_set_push(&scene->allocator, overhanging, run->object, run->instance,
                             gp_group_key(query, list, gp_piece_primitive(list, piece))))
                return false;
            if (query->kind == GLPICK_ELEMENT_OBJECT || !list->tags)
                break;
        }
    }
    return true;
}

/* An instance is tried at one piece in each of this many leaves of its BVHs. */
enum { QUICK_TRIES = 8 };

typedef struct quick_search {
    const gp_region_query *query;
    gp_traversal traversal;
    gp_key_set *settled;
    gp_occluder occluder;
    int tries_left;
    bool touched;
} quick_search;

static bool try_leaf(void *data, const gp_instance_view *instance, glpick_dimension dimension,
                     const uint32_t *pieces, uint32_t count) {
    quick_search *work = data;
    const gp_region_query *query = work->query;
    const gp_piece_view piece = gp_view_piece(instance, dimension, pieces[count / 2]);
    const gp_piece numbers = gp_piece_numbers(&piece);
    const gp_element element = gp_element_at_middle(&piece, dimension, 0);
    const gp_target target =
        gp_target_of(instance, element.point.at, dimension, gp_piece_key(&numbers, dimension, 0));
    work->touched = gp_piece_has(&numbers, dimension, 0) &&
                    gp_in_view(instance->source, target.at) &&
                    gp_shape_has(query->shape, target.pixel) && !gp_is_absent(&piece) &&
                    !gp_is_in_hole(&piece, &element.point) &&
                    gp_element_answers(query->ctx, &query->conditions, &element) &&
                    (query->through || !gp_is_hidden(query->ctx, &target, &work->occluder));
    return !work->touched && --work->tries_left;
}

/* An instance that is one group or object needs just one piece that shows. Most have one among
 * their first few, and the tiles then need not look at the rest. */
static bool settle_instance(void *data, const gp_instance_view *instance) {
    quick_search *work = data;
    const gp_region_query *query = work->query;
    const bool by_tag = query->kind == GLPICK_ELEMENT_GROUP;
    for (int dimension = 0; dimension < GP_DIMENSIONS; dimension++)
        if (by_tag && instance->mesh->primitives[dimension].tags)
            return true;
    work->tries_left = QUICK_TRIES;
    work->touched = false;
    gp_traverse_instance(instance, &work->traversal, GP_ALL_DIMENSIONS, try_leaf, work);
    return !work->touched || gp_set_push(&query->ctx->scene->allocator, work->settled,
                                         gp_found_number(query->ctx, instance->object),
                                         instance->number, by_tag ? GLPICK_NONE : 0);
}

static bool select_touched(const gp_region_query *query, gp_key_set *found) {
    const gp_allocator *allocator = &query->ctx->scene->allocator;
    gp_region_query touching = *query;
    touching.rule = GLPICK_TOUCH;
    gp_key_set settled = {0};
    touching.settled = &settled;
    quick_search quick = {query, gp_bounds_traversal(query->ctx, query->shape->bounds),
                          .settled = &settled};
    bool done = gp_traverse_instances(query->ctx, &quick.traversal, settle_instance, &quick) &&
                gp_set_sort(allocator, &settled) && gp_select_elements(&touching, found) &&
                gp_set_combine(allocator, found, GLPICK_ADD, &settled);
    gp_set_free(allocator, &settled);
    if (query->rule == GLPICK_TOUCH)
        return done;
    gp_key_set overhanging = {0};
    for (size_t i = 0; done && i < found->runs.count; i++)
        done = add_overhanging(query, &found->runs.items[i], &overhanging);
    done = done && gp_set_sort(allocator, &overhanging) &&
           gp_set_combine(allocator, found, GLPICK_SUBTRACT, &overhanging);
    gp_set_free(allocator, &overhanging);
    return done;
}

/* The mean of a group's vertices, and one of its pieces to stand for it in the user's filter. */
typedef struct center {
    uint32_t key;
    gp_vec3 at;
    glpick_dimension dimension;
    uint32_t piece; /* GLPICK_NONE if all are culled */
} center;

typedef struct center_search {
    const gp_region_query *query;
    const gp_allocator *allocator;
    const gp_mesh *mesh; /* that `centers` are of */
    GP_ARRAY(center) centers;
    GP_ARRAY(uint64_t) pairs, spare; /* a group's key in the high half, a vertex in the low */
    gp_key_set instances;
    gp_occluder occluder;
} center_search;

/* Gives each group its first piece that takes part in the query. */
static void choose_pieces(center_search *work, const gp_instance_view *instance) {
    size_t missing = work->centers.count;
    for (size_t i = 0; i < work->centers.count; i++)
        work->centers.items[i].piece = GLPICK_NONE;
    for (unsigned dimension = 0; dimension < GP_DIMENSIONS; dimension++) {
        const gp_primitives *list = &instance->mesh->primitives[dimension];
        for (uint32_t piece = 0; missing && piece < list->piece_count; piece++) {
            const uint32_t key = gp_group_key(work->query, list, gp_piece_primitive(list, piece));
            center *group = work->centers.items;
            for (size_t left = work->centers.count; left > 1; left -= left / 2)
                group += group[left / 2].key <= key ? left / 2 : 0;
            if (group->key != key || group->piece != GLPICK_NONE)
                continue;
            const gp_piece_view view = gp_view_piece(instance, (glpick_dimension)dimension, piece);
            if (gp_is_absent(&view))
                continue;
            group->dimension = (glpick_dimension)dimension;
            group->piece = piece;
            missing--;
        }
    }
}

static bool find_centers(center_search *work, const gp_mesh *mesh) {
    work->mesh = mesh;
    work->pairs.count = work->centers.count = 0;
    for (const gp_primitives *list = mesh->primitives; list != mesh->primitives + GP_DIMENSIONS;
         list++)
        for (uint32_t primitive = 0; primitive < list->count; primitive++)
            for (uint32_t i = gp_first_corner(list, primitive);
                 i < gp_first_corner(list, primitive + 1); i++)
                if (!gp_primitive_is_hidden(mesh, list, primitive) &&
                    !GP_PUSH(work->allocator, work->pairs,
                             (uint64_t)gp_group_key(work->query, list, primitive) << 32 |
                                 gp_corner_vertex(list, i)))
                    return false;
    const size_t count = work->pairs.count;
    if (!GP_RESERVE(work->allocator, work->spare, count))
        return false;
    gp_sort_keys(work->pairs.items, work->spare.items, count, 0);
    const uint64_t *pairs = work->pairs.items;
    for (size_t first = 0, end = 0; first < count; first = end) {
        const gp_vec3 start = gp_mesh_position(mesh, (uint32_t)pairs[first]);
        gp_vec3 sum = {0, 0, 0};
        double vertices = 0;
        for (; end < count && pairs[end] >> 32 == pairs[first] >> 32; end++)
            if (end == first || pairs[end] != pairs[end - 1]) {
                sum = gp_add(sum, gp_sub(gp_mesh_position(mesh, (uint32_t)pairs[end]), start));
                vertices++;
            }
        if (!GP_PUSH(work->allocator, work->centers,
                     (center){(uint32_t)(pairs[first] >> 32),
                              gp_add(start, gp_scale(sum, 1 / vertices)), 0, 0}))
            return false;
    }

    return true;
}

/* A solid's centre is inside it, so its own faces do not hide it. */
static bool center_is_selected(center_search *work, const gp_instance_view *instance,
                               const center *group) {
    const gp_region_query *query = work->query;
    const gp_query_context *ctx = query->ctx;
    const gp_vec3 at = gp_apply(&instance->to_raster, group->at);
    const gp_target target = gp_target_of(instance, at, query->kind, group->key);
    const gp_piece_view piece = gp_view_piece(instance, group->dimension, group->piece);
    const gp_element element = gp_element_of(&piece, piece.dimension, 0);
    return gp_in_view(instance->source, at) && gp_shape_has(query->shape, target.pixel) &&
           gp_element_answers(ctx, &query->conditions, &element) &&
           (query->through || !gp_is_hidden(ctx, &target, &work->occluder));
}

static bool note_instance(void *data, const gp_instance_view *instance) {
    center_search *work = data;
    return gp_set_push(work->allocator, &work->instances,
                       gp_found_number(instance->ctx, instance->object), instance->number, 0);
}

static bool select_centered(const gp_region_query *query, gp_key_set *found) {
    const gp_query_context *ctx = query->ctx;
    const gp_traversal traversal = gp_bounds_traversal(ctx, query->shape->bounds);
    center_search work = {.query = query, .allocator = &ctx->scene->allocator};
    bool done = gp_traverse_instances(ctx, &traversal, note_instance, &work) &&
                gp_set_sort(work.allocator, &work.instances);
    for (size_t i = 0; done && i < work.instances.runs.count; i++) {
        const gp_key_run *run = &work.instances.runs.items[i];
        const gp_instance_view instance =
            gp_view_instance(ctx, gp_found_object(ctx, run->object), run->instance);
        done = instance.mesh == work.mesh || find_centers(&work, instance.mesh);
        if (done)
            choose_pieces(&work, &instance);
        for (size_t j = 0; done && j < work.centers.count; j++)
            if (work.centers.items[j].piece != GLPICK_NONE &&
                center_is_selected(&work, &instance, &work.centers.items[j]))
                done = gp_set_push(work.allocator, found, run->object, run->instance,
                                   work.centers.items[j].key);
    }
    GP_RELEASE(work.allocator, work.centers);
    GP_RELEASE(work.allocator, work.pairs);
    GP_RELEASE(work.allocator, work.spare);
    gp_set_free(work.allocator, &work.instances);
    return done;
}

bool gp_select_groups(const gp_region_query *query, gp_key_set *found) {
    if (query->shape->bounds.min.x >= query->shape->bounds.max.x)
        return true;
    return query->rule == GLPICK_CENTER ? select_centered(query, found)
                                        : select_touched(query, found);
}
