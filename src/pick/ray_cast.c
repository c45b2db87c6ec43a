/* World-space rays. A ray is a parallel camera of one pixel, so the searchers serve as they are. */
#include "geometry/intersect.h"
#include "pick/picker.h"

typedef struct ray_cast {
    const gp_query_context *ctx;
    const glpick_ray_query *query;
    gp_hit_list *list; /* NULL for the nearest alone */
    gp_element nearest;
} ray_cast;

glpick_status gp_read_ray_query(glpick_picker *picker, const glpick_ray_query *query,
                                glpick_ray_query *read) {
    *read = (glpick_ray_query){0};
    if (query)
        GP_TRY(GP_STRUCT_READ(glpick_ray_query, read, query, &picker->error));
    GP_CHECK_ENUM(read->target, GLPICK_RAY_SPHERES, "ray target", &picker->error);
    GP_TRY(gp_check_flags(read->flags, GLPICK_PASS_BLENDED, "a ray", &picker->error));
    return gp_scene_update(picker->scene, &picker->error);
}

static glpick_status begin(glpick_picker *picker, const glpick_ray *ray,
                           const glpick_ray_query *query, glpick_ray_query *read,
                           gp_query_context *ctx) {
    GP_TRY(gp_read_ray_query(picker, query, read));
    GP_TRY(gp_camera_from_ray(&ctx->camera, ray, &picker->error));
    gp_query_context_begin(ctx, picker->scene, read->layers, read->flags);
    return GLPICK_OK;
}

static double depth_of_bounds(const ray_cast *cast, const gp_instance_view *instance, double low,
                              double high) {
    const gp_aabb aabb = instance->mesh->aabb;
    if (cast->query->target == GLPICK_RAY_BOXES) {
        const gp_affine to_local = gp_inverse(&instance->to_raster);
        return gp_intersect_aabb(&to_local, aabb, low, high);
    }
    const gp_vec3 center = gp_apply(&instance->to_raster, gp_aabb_center(aabb));
    double radius = 0;
    for (int corner = 0; corner < 4; corner++)
        radius = gp_max(
            radius, gp_length(gp_sub(gp_apply(&instance->to_raster, gp_aabb_corner(aabb, corner)),
                                     center)));
    return gp_intersect_sphere(center, radius, low, high);
}

static bool try_instance(ray_cast *cast, gp_instance entry, const double range[2]) {
    const glpick_scene *scene = cast->ctx->scene;
    if (entry.object == GLPICK_NONE)
        return true;
    const gp_object *object = &scene->objects.items[entry.object];
    if (!gp_query_sees(cast->ctx, &object->style) || !gp_is_pickable(object) ||
        gp_aabb_is_empty(object->mesh->aabb) || gp_instance_is_collapsed(object, entry.instance))
        return true;
    const gp_instance_view instance = gp_view_instance(cast->ctx, object, entry.instance);
    gp_element bounds = {.object = object, .instance = entry.instance};
    bounds.point.at.z = depth_of_bounds(cast, &instance, range[0], range[1]);
    if (bounds.point.at.z == HUGE_VAL)
        return true;
    if (cast->query->filter) {
        glpick_hit hit = {.struct_size = GP_CANDIDATE_SIZE};
        gp_bounds_hit(cast->ctx, &bounds, &hit);
        if (!cast->query->filter(cast->query->filter_context, &hit))
            return true;
    }
    if (gp_in_front_of(&cast->ctx->camera, &bounds, &cast->nearest))
        cast->nearest = bounds;
    return !cast->list ||
           GP_PUSH(&scene->allocator, cast->list->entries, (gp_listed){bounds, 0, 0});
}

/* An object's sphere is centred in a node's AABB, and is no larger than the sphere round that AABB.
 * So it stays within one diagonal of the AABB's centre. */
static bool try_node(ray_cast *cast, const gp_bvh *bvh, const gp_bvh_node *node,
                     const double range[2]) {
    const gp_query_context *ctx = cast->ctx;
    for (uint32_t child = 0; child < node->child_count; child++) {
        const gp_aabb aabb = gp_child_aabb(node, child);
        const gp_vec3 center =
            gp_apply(&ctx->camera.to_raster, gp_add(gp_aabb_center(aabb), bvh->origin));
        const double reach = gp_length(gp_aabb_size(aabb)) + gp_slack(&ctx->camera, center.z);
        const double end =
            cast->nearest.object && !cast->list ? cast->nearest.point.at.z : range[1];
        if (gp_aabb_is_empty(aabb) || hypot(center.x, center.y) > reach ||
            center.z + reach < range[0] || center.z - reach > end)
            continue;
        if (!node->leaf_size[child] && !try_node(cast, bvh, &bvh->nodes[node->index[child]], range))
            return false;
        for (uint32_t i = 0; i < node->leaf_size[child]; i++)
            if (!try_instance(
                    cast, ctx->scene->top_level.instances.items[bvh->items[node->index[child] + i]],
                    range))
                return false;
    }
    return true;
}

/* False if memory runs out. */
static bool cast_at_bounds(ray_cast *cast) {
    const gp_query_context *ctx = cast->ctx;
    double range[2] = {-HUGE_VAL, HUGE_VAL};
    const gp_source *source = &ctx->sources[GP_SCENE_SOURCE];
    for (int i = 0; i < source->depth_plane_count; i++)
        gp_clip_ray(&ctx->camera, (gp_vec2){0, 0}, source->planes[i], &range[0], &range[1]);
    const gp_bvh *bvh = &ctx->scene->top_level.bvh;
    return !bvh->node_count || try_node(cast, bvh, bvh->nodes, range);
}

void gp_cast_at_bounds(const gp_query_context *ctx, const glpick_ray_query *query,
                       glpick_hit *hit) {
    ray_cast cast = {.ctx = ctx, .query = query};
    if (cast_at_bounds(&cast) && cast.nearest.object)
        gp_bounds_hit(ctx, &cast.nearest, hit);
}

glpick_status glpick_cast_ray(glpick_picker *picker, const glpick_ray *ray,
                              const glpick_ray_query *query, glpick_hit *hit) {
    GP_TRY(gp_clear_hit(picker, hit));
    glpick_ray_query read;
    gp_query_context ctx;
    GP_TRY(begin(picker, ray, query, &read, &ctx));
    glpick_hit ours = {0};
    if (read.target == GLPICK_RAY_FACES) {
        const gp_conditions conditions = {0, read.filter, read.filter_context};
        const gp_element face = gp_front_face(&ctx, (gp_vec2){0, 0});
        if (face.object && gp_element_answers(&ctx, &conditions, &face))
            gp_element_hit(&ctx, &face, &ours);
    } else {
        gp_cast_at_bounds(&ctx, &read, &ours);
    }
    gp_struct_write(hit, &ours, sizeof ours);
    return GLPICK_OK;
}

glpick_status glpick_cast_ray_all(glpick_picker *picker, const glpick_ray *ray,
                                  const glpick_ray_query *query, size_t *count) {
    GP_TRY(gp_clear_list(picker, count));
    glpick_ray_query read;
    gp_query_context ctx;
    GP_TRY(begin(picker, ray, query, &read, &ctx));
    glpick_status status;
    if (read.target == GLPICK_RAY_FACES) {
        const gp_search search = {.ctx = &ctx,
                                  .in_viewport = true,
                                  .mode = GLPICK_PICK_FACE,
                                  .kinds = GLPICK_PICK_FACE,
                                  .conditions = {0, read.filter, read.filter_context},
                                  .error = &picker->error};
        status = gp_list_search(&picker->list, &search);
    } else {
        ray_cast cast = {.ctx = &ctx, .query = &read, .list = &picker->list};
        gp_list_begin(cast.list, &ctx, true);
        status = cast_at_bounds(&cast) ? GLPICK_OK : GP_FAIL_MEMORY(&picker->error);
        gp_list_finish(cast.list, true);
    }
    return gp_count_list(picker, status, count);
}
