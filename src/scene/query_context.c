#include "scene/query_context.h"

#include <assert.h>

/* Where an oblique near plane reaches the eye, the view starts at this share of the scene's depth,
 * since nothing at the eye has a place on screen. */
#define LEAST_DEPTH_SHARE 1e-9
/* A little over half an AABB's size, so that an AABB that touches a plane counts as cut by it. */
#define GENEROUS_HALF 0.500001
/* The depth range reaches this many depth ties beyond the scene's AABB, so that rounding cannot put
 * a hit on the AABB's side out of range. */
#define RANGE_MARGIN_TIES 16
/* A face's rounding adds up over this many terms, each as large as the scene's coordinates. */
#define ROUNDING_TERMS 4

/* Moves a plane out by what rounding may do, so that what lies exactly on it is kept. */
static inline void add_plane(const gp_camera *camera, gp_source *source, gp_plane plane) {
    assert(source->plane_count + 4 < GP_VOLUME_PLANES);
    const double per_unit =
        gp_is_ray(camera) ? gp_length(plane.normal) : gp_normal_length(camera, plane.normal);
    plane.offset += per_unit * camera->depth_noise + GP_DEPTH_ROUNDING * fabs(plane.offset);
    if (camera->perspective)
        plane.normal.z += GP_DEPTH_ROUNDING * per_unit;
    else
        plane.offset += GP_DEPTH_ROUNDING * per_unit * camera->height_per_w;
    source->planes[source->plane_count++] = plane;
}

static gp_aabb scene_aabb(const glpick_scene *scene) {
    return scene->top_level.bvh.node_count ? scene->top_level.bvh.aabb : gp_aabb_empty();
}

static void widen_depth_range(gp_query_context *ctx, gp_source *source, gp_aabb world) {
    const gp_camera *camera = &ctx->camera;
    double least, most;
    gp_range_over(camera->to_raster.z, &world, &least, &most);
    const double margin = RANGE_MARGIN_TIES * gp_depth_tie(camera, gp_max(fabs(least), fabs(most)));
    double nearest = HUGE_VAL, farthest = -HUGE_VAL;
    if (gp_is_ray(camera)) {
        nearest = -source->planes[0].offset;
        farthest = source->planes[1].normal.z < 0 ? source->planes[1].offset : HUGE_VAL;
    }
    for (int corner = 0; corner < 4 && !gp_is_ray(camera); corner++) {
        const gp_vec2 pixel = {corner & 1 ? camera->width : 0, corner & 2 ? camera->height : 0};
        double low = -HUGE_VAL, high = HUGE_VAL;
        gp_clip_ray(camera, pixel, source->planes[0], &low, &high);
        gp_clip_ray(camera, pixel, source->planes[1], &low, &high);
        nearest = gp_min(nearest, low);
        farthest = gp_max(farthest, high);
    }
    if (camera->perspective && !(nearest > 0)) {
        nearest = LEAST_DEPTH_SHARE * fabs(most);
        source->planes[source->plane_count++] = (gp_plane){{0, 0, 1}, -nearest};
    }
    ctx->min_depth = gp_min(ctx->min_depth, gp_max(nearest, least - margin));
    ctx->max_depth = gp_max(ctx->max_depth, gp_min(farthest, most + margin));
}

static void widen_shadows(gp_query_context *ctx, gp_aabb world) {
    const gp_camera *camera = &ctx->camera;
    if (camera->height == 0 || !(ctx->min_depth <= ctx->max_depth))
        return;
    const double magnitude = gp_length(gp_upper(gp_abs(world.min), gp_abs(world.max)));
    const double rounding =
        ROUNDING_TERMS * GP_FLOAT_ROUNDING * magnitude + 2 * ctx->traits.rounding;
    const double reach_px = gp_widest_tie_px(camera, ctx->max_depth - ctx->min_depth) +
                            rounding / gp_pixel_size(camera, ctx->min_depth);
    ctx->shadow_px = gp_clamp(reach_px, ctx->shadow_px, GP_MOST_ROUNDING_PX);
}

static bool keeps_aabb(gp_plane plane, gp_aabb aabb) {
    return gp_plane_at(plane, gp_aabb_center(aabb)) >
           gp_dot(gp_abs(plane.normal), gp_aabb_size(aabb)) * GENEROUS_HALF;
}

gp_source *gp_add_source(gp_query_context *ctx, const glpick_scene *scene) {
    assert(ctx->source_count < GP_MOST_SOURCES);
    const gp_camera *camera = &ctx->camera;
    gp_source *source = &ctx->sources[ctx->source_count++];
    source->scene = scene;
    source->ids = NULL;
    source->pixels_only = false;
    source->size = 0;
    source->plane_count = 0;
    gp_traits_join(&ctx->traits, scene->traits);
    add_plane(camera, source, camera->near_plane);
    add_plane(camera, source, camera->far_plane);
    const gp_aabb world = scene_aabb(scene);
    if (!gp_aabb_is_empty(world)) {
        source->size = gp_length(gp_aabb_size(world));
        widen_depth_range(ctx, source, world);
        ctx->rounding =
            gp_max(ctx->rounding, GP_FLOAT_ROUNDING * source->size + 2 * ctx->traits.rounding);
        widen_shadows(ctx, world);
    }
    for (int i = 0; i < scene->clip_plane_count; i++)
        add_plane(camera, source, gp_pull_back(scene->clip_planes[i], &camera->to_world));
    source->depth_plane_count = source->plane_count;
    source->cuts_in_depth = gp_is_ray(camera);
    for (int i = 0; i < source->plane_count && !source->cuts_in_depth; i++)
        source->cuts_in_depth =
            !keeps_aabb(gp_pull_back(source->planes[i], &camera->to_raster), world);
    if (camera->width > 0) {
        const double slack = camera->slack_px;
        gp_screen_rectangle(camera, (gp_vec2){-slack, -slack},
                            (gp_vec2){camera->width + slack, camera->height + slack},
                            source->planes + source->plane_count);
        source->plane_count += 4;
    }
    return source;
}

void gp_query_context_begin(gp_query_context *ctx, const glpick_scene *scene, uint64_t layers,
                            uint32_t flags) {
    ctx->scene = scene;
    ctx->layers = layers ? layers : UINT64_MAX;
    ctx->pass_blended = flags & GLPICK_PASS_BLENDED;
    ctx->needed_flags = 0;
    ctx->source_count = 0;
    ctx->min_depth = HUGE_VAL;
    ctx->max_depth = -HUGE_VAL;
    ctx->rounding = ctx->shadow_px = 0;
    ctx->traits = (gp_scene_traits){0};
    gp_add_source(ctx, scene);
}

gp_instance_view gp_view_instance(const gp_query_context *ctx, const gp_object *object,
                                  uint32_t number) {
    assert(number < object->instance_count && !gp_instance_is_collapsed(object, number));
    const gp_affine to_world = gp_object_to_world(object, number);
    const gp_affine to_raster = gp_compose(&ctx->camera.to_raster, &to_world);
    double culled_facing = 0;
    if (object->style.cull != GLPICK_CULL_NONE) {
        const bool mirrored = (gp_determinant(&to_raster) < 0) != gp_is_clockwise(object);
        culled_facing = mirrored == (object->style.cull == GLPICK_CULL_FRONT) ? 1 : -1;
    }
    return (gp_instance_view){
        ctx, gp_source_of(ctx, object), object, object->mesh, number, to_raster, culled_facing};
}

int gp_planes_round(const gp_camera *camera, const gp_source *source, gp_vec2 min, gp_vec2 max,
                    gp_plane planes[GP_VOLUME_PLANES]) {
    memcpy(planes, source->planes, (size_t)source->depth_plane_count * sizeof *planes);
    gp_screen_rectangle(camera, min, max, planes + source->depth_plane_count);
    return source->depth_plane_count + 4;
}
