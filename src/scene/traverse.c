#include "scene/traverse.h"

typedef struct scene_traversal {
    const gp_query_context *ctx;
    const gp_source *source;
    const gp_traversal *traversal;
    unsigned dimensions;
    gp_pieces_fn visit;
    void *data;
    gp_instance_view instance;
    glpick_dimension dimension;
} scene_traversal;

static bool visit_pieces(void *data, const uint32_t *pieces, uint32_t count) {
    const scene_traversal *state = data;
    /* A large mesh's vertices are rarely in the cache. Prefetching lets the leaf's misses
     * overlap. */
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
    scene_traversal *state = data;
    const glpick_scene *scene = state->source->scene;
    for (uint32_t i = 0; i < count; i++) {
        const gp_instance entry = scene->top_level.instances.items[instances[i]];
        if (entry.object == GLPICK_NONE)
            continue;
        const gp_object *object = &scene->objects.items[entry.object];
        if (!gp_query_sees(state->ctx, &object->style))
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

bool gp_traverse_instances(const gp_query_context *ctx, const gp_source *source,
                           const gp_traversal *traversal, gp_leaf_fn visit, void *data) {
    const gp_top_level *top_level = &source->scene->top_level;
    const gp_camera *camera = &ctx->camera;
    if (top_level->instances.count == 1)
        return visit(data, &(uint32_t){0}, 1);
    return gp_bvh_traverse(&top_level->bvh, camera, &camera->to_raster, traversal, visit, data);
}

bool gp_traverse_bvhs(const gp_query_context *ctx, const gp_source *source,
                      const gp_traversal *traversal, unsigned dimensions, gp_pieces_fn visit,
                      void *data) {
    scene_traversal state;
    state.ctx = ctx;
    state.source = source;
    state.traversal = traversal;
    state.dimensions = dimensions;
    state.visit = visit;
    state.data = data;
    return gp_traverse_instances(ctx, source, traversal, visit_instances, &state);
}
