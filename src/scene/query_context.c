#include "scene/query_context.h"

/* Past this many corners, a face's normal is taken from one of its triangles. */
enum { SUMMED_CORNERS = 16 };

/* Moves a plane out by what rounding may do, so that what lies exactly on it is kept. */
static void add_plane(gp_query_context *ctx, gp_plane plane) {
    const gp_camera *camera = &ctx->camera;
    const double per_unit = gp_length(gp_pull_back(plane, &camera->to_raster).normal);
    plane.offset += per_unit * camera->depth_noise + 1e-12 * fabs(plane.offset);
    if (camera->perspective)
        plane.normal.z += 1e-12 * per_unit;
    else
        plane.offset += 1e-12 * per_unit * camera->height_per_w;
    ctx->planes[ctx->plane_count++] = plane;
}

static gp_aabb scene_aabb(const glpick_scene *scene) {
    const gp_bvh *bvhs[2] = {&scene->top_level.static_bvh, &scene->top_level.dynamic_bvh};
    gp_aabb aabb = gp_aabb_empty();
    for (int i = 0; i < 2; i++)
        if (bvhs[i]->node_count)
            aabb = gp_aabb_join(aabb, bvhs[i]->aabb);
    return aabb;
}

static void find_depth_range(gp_query_context *ctx, gp_aabb world) {
    const gp_camera *camera = &ctx->camera;
    const gp_aabb aabb = gp_apply_aabb(&camera->to_raster, world);
    const double margin = 16 * gp_depth_tie(camera, gp_max(fabs(aabb.min.z), fabs(aabb.max.z)));
    double nearest = HUGE_VAL, farthest = -HUGE_VAL;
    for (int corner = 0; corner < 4; corner++) {
        const gp_vec2 pixel = {corner & 1 ? camera->width : 0, corner & 2 ? camera->height : 0};
        double low = -HUGE_VAL, high = HUGE_VAL;
        gp_clip_ray(camera, pixel, ctx->planes[0], &low, &high);
        gp_clip_ray(camera, pixel, ctx->planes[1], &low, &high);
        nearest = gp_min(nearest, low);
        farthest = gp_max(farthest, high);
    }
    ctx->min_depth = gp_max(nearest, aabb.min.z - margin);
    ctx->max_depth = gp_min(farthest, aabb.max.z + margin);
    /* An oblique near plane need not keep the eye's own plane out of view. */
    if (camera->perspective && !(nearest > 0)) {
        const double least = 1e-9 * fabs(aabb.max.z);
        ctx->min_depth = gp_max(ctx->min_depth, least);
        ctx->planes[ctx->plane_count++] = (gp_plane){{0, 0, 1}, -least};
    }
}

static bool keeps_aabb(gp_plane plane, gp_aabb aabb) {
    return gp_plane_at(plane, gp_aabb_center(aabb)) >
           gp_dot(gp_abs(plane.normal), gp_aabb_size(aabb)) * 0.500001;
}

void gp_query_context_begin(gp_query_context *ctx, const glpick_scene *scene, uint64_t layers,
                            uint32_t flags) {
    const gp_camera *camera = &ctx->camera;
    ctx->scene = scene;
    ctx->layers = layers ? layers : UINT64_MAX;
    ctx->pass_blended = flags & GLPICK_PASS_BLENDED;
    ctx->hider = (gp_hider){NULL, NULL};
    ctx->plane_count = 0;
    add_plane(ctx, camera->near_plane);
    add_plane(ctx, camera->far_plane);
    const gp_aabb world = scene_aabb(scene);
    ctx->min_depth = ctx->max_depth = 1;
    ctx->scene_size = 0;
    if (!gp_aabb_is_empty(world)) {
        ctx->scene_size = gp_length(gp_aabb_size(world));
        find_depth_range(ctx, world);
    }
    for (int i = 0; i < scene->clip_plane_count; i++)
        add_plane(ctx, gp_pull_back(scene->clip_planes[i], &camera->to_world));
    ctx->depth_plane_count = ctx->plane_count;
    ctx->cuts_in_depth = false;
    for (int i = 0; i < ctx->plane_count; i++)
        ctx->cuts_in_depth |= !keeps_aabb(gp_pull_back(ctx->planes[i], &camera->to_raster), world);
    if (camera->width > 0) {
        const double slack = camera->slack_px;
        gp_screen_rectangle(camera, (gp_vec2){-slack, -slack},
                            (gp_vec2){camera->width + slack, camera->height + slack},
                            ctx->planes + ctx->plane_count);
        ctx->plane_count += 4;
    }
}

gp_instance_view gp_view_instance(const gp_query_context *ctx, const gp_object *object,
                                  uint32_t number) {
    const gp_affine to_world = gp_object_to_world(object, number);
    gp_instance_view instance = {object, object->mesh, number,
                                 gp_compose(&ctx->camera.to_raster, &to_world), 0};
    if (object->style.cull != GLPICK_CULL_NONE) {
        const bool mirrored = gp_determinant(&instance.to_raster) < 0;
        instance.culled_facing = mirrored == (object->style.cull == GLPICK_CULL_FRONT) ? 1 : -1;
    }
    return instance;
}

gp_traversal gp_window_traversal(const gp_query_context *ctx, gp_vec2 center, gp_vec2 half_size,
                                 double reach_px) {
    return (gp_traversal){.center = center,
                          .half_size = half_size,
                          .reach_px = reach_px,
                          .min_depth = ctx->min_depth,
                          .max_depth = ctx->max_depth};
}

gp_traversal gp_ray_traversal(const gp_query_context *ctx, gp_vec2 pixel) {
    gp_traversal traversal = gp_window_traversal(ctx, pixel, (gp_vec2){0, 0}, 0);
    for (int i = 0; ctx->cuts_in_depth && i < ctx->depth_plane_count; i++)
        gp_clip_ray(&ctx->camera, pixel, ctx->planes[i], &traversal.min_depth,
                    &traversal.max_depth);
    return traversal;
}

typedef struct traversing {
    const gp_query_context *ctx;
    const gp_traversal *traversal;
    unsigned dimensions;
    gp_pieces_fn visit;
    void *data;
    gp_instance_view instance;
    glpick_dimension dimension;
} traversing;

static bool visit_pieces(void *data, const uint32_t *pieces, uint32_t count) {
    const traversing *state = data;
    /* A large mesh's vertices are not in the cache. Asked for together, they arrive together. */
    const gp_mesh *mesh = state->instance.mesh;
    const gp_primitives *list = &mesh->primitives[state->dimension];
    for (uint32_t i = 0; list->corners && list->size && i < count; i++) {
        const uint32_t *corners =
            list->corners + (size_t)gp_piece_primitive(list, pieces[i]) * list->size;
        gp_prefetch(mesh->positions + corners[0] * mesh->stride);
        gp_prefetch(mesh->positions + corners[list->size - 1] * mesh->stride);
    }
    return state->visit(state->data, &state->instance, state->dimension, pieces, count);
}

static bool visit_instances(void *data, const uint32_t *instances, uint32_t count) {
    traversing *state = data;
    const glpick_scene *scene = state->ctx->scene;
    for (uint32_t i = 0; i < count; i++) {
        const gp_instance entry = scene->top_level.instances.items[instances[i]];
        if (entry.object == GLPICK_NONE)
            continue;
        const gp_object *object = &scene->objects.items[entry.object];
        if (!gp_query_sees(state->ctx, object))
            continue;
        state->instance = gp_view_instance(state->ctx, object, entry.instance);
        for (unsigned dimension = 0; dimension < GP_DIMENSIONS; dimension++) {
            state->dimension = (glpick_dimension)dimension;
            if (state->dimensions >> dimension & 1 &&
                !gp_bvh_traverse(&object->mesh->primitives[dimension].bvh, &state->ctx->camera,
                                 &state->instance.to_raster, state->traversal, visit_pieces, state))
                return false;
        }
    }
    return true;
}

bool gp_traverse_instances(const gp_query_context *ctx, const gp_traversal *traversal,
                           gp_leaf_fn visit, void *data) {
    const gp_top_level *top_level = &ctx->scene->top_level;
    const gp_camera *camera = &ctx->camera;
    if (top_level->instances.count == 1)
        return visit(data, &(uint32_t){0}, 1);
    return gp_bvh_traverse(&top_level->static_bvh, camera, &camera->to_raster, traversal, visit,
                           data) &&
           gp_bvh_traverse(&top_level->dynamic_bvh, camera, &camera->to_raster, traversal, visit,
                           data);
}

bool gp_traverse(const gp_query_context *ctx, const gp_traversal *traversal, unsigned dimensions,
                 gp_pieces_fn visit, void *data) {
    traversing state;
    state.ctx = ctx;
    state.traversal = traversal;
    state.dimensions = dimensions;
    state.visit = visit;
    state.data = data;
    return gp_traverse_instances(ctx, traversal, visit_instances, &state);
}

/* Zero for a triangle whose area is only rounding. */
static gp_vec3 piece_normal(const gp_mesh *mesh, uint32_t piece) {
    uint32_t vertices[3];
    gp_piece_vertices(&mesh->primitives[GLPICK_DIMENSION_FACE], piece, vertices);
    const gp_vec3 first = gp_mesh_position(mesh, vertices[0]);
    const gp_vec3 a = gp_sub(gp_mesh_position(mesh, vertices[1]), first);
    const gp_vec3 b = gp_sub(gp_mesh_position(mesh, vertices[2]), first);
    const gp_vec3 normal = gp_cross(a, b);
    return gp_largest(normal) > 1e-9 * gp_largest(a) * gp_largest(b) ? normal : (gp_vec3){0, 0, 0};
}

gp_vec3 gp_face_normal(const gp_mesh *mesh, uint32_t piece) {
    const gp_primitives *faces = &mesh->primitives[GLPICK_DIMENSION_FACE];
    const uint32_t face = gp_piece_primitive(faces, piece);
    const uint32_t first = gp_first_piece(faces, face), end = gp_first_piece(faces, face + 1);
    const bool summed = gp_corner_count(faces, face) <= SUMMED_CORNERS;
    gp_vec3 normal = summed ? (gp_vec3){0, 0, 0} : piece_normal(mesh, piece);
    /* From the end, where ear clipping leaves its largest triangles. */
    for (uint32_t i = end; i > first && (summed || gp_largest(normal) == 0); i--)
        normal = gp_add(normal, piece_normal(mesh, i - 1));
    return normal;
}

/* A triangle of no area still carries edges of its face, so it faces as the face does. */
bool gp_sliver_is_culled(const gp_query_context *ctx, const gp_instance_view *instance,
                         uint32_t piece, gp_vec3 corner) {
    const gp_affine to_local = gp_inverse(&instance->to_raster);
    const gp_plane plane =
        gp_pull_back((gp_plane){gp_face_normal(instance->mesh, piece), 0}, &to_local);
    const double facing = gp_facing(&ctx->camera, plane.normal, corner);
    return facing * gp_determinant(&instance->to_raster) * instance->culled_facing >= 0;
}
