#include "scene/traverse.h"

/* In a pipelined traversal a leaf waits in a queue of this length. At each step something more is
 * prefetched: its pieces, then their indices, then their vertices. */
enum { QUEUED_LEAVES = 3, LEAST_PIPELINED_PIECES = 1 << 15 };

typedef struct leaf {
    const uint32_t *pieces;
    uint32_t count;
} leaf;

typedef struct mesh_traversal {
    const gp_traversal *traversal;
    unsigned dimensions;
    gp_pieces_fn visit;
    void *data;
    const gp_instance_view *instance;
    glpick_dimension dimension;
    leaf queue[QUEUED_LEAVES];
    size_t found; /* how many leaves have joined the queue */
} mesh_traversal;

/* A large mesh is rarely in the cache. Prefetching lets the leaf's misses overlap. */
static inline void prefetch_leaf(const mesh_traversal *state, leaf of, bool vertices) {
    const gp_mesh *mesh = state->instance->mesh;
    const gp_primitives *list = &mesh->primitives[state->dimension];
    for (uint32_t i = 0; list->corners && list->size && i < of.count; i++) {
        const uint32_t *corners =
            list->corners + (size_t)gp_piece_primitive(list, of.pieces[i]) * list->size;
        if (!vertices) {
            gp_prefetch(corners);
            continue;
        }
        gp_prefetch(mesh->positions + corners[0] * mesh->stride);
        gp_prefetch(mesh->positions + corners[list->size - 1] * mesh->stride);
    }
}

static bool visit_pieces(void *data, const uint32_t *pieces, uint32_t count) {
    const mesh_traversal *state = data;
    prefetch_leaf(state, (leaf){pieces, count}, true);
    return state->visit(state->data, state->instance, state->dimension, pieces, count);
}

static bool queue_pieces(void *data, const uint32_t *pieces, uint32_t count) {
    mesh_traversal *state = data;
    const size_t place = state->found++;
    const leaf oldest = state->queue[place % QUEUED_LEAVES];
    state->queue[place % QUEUED_LEAVES] = (leaf){pieces, count};
    if (count) {
        gp_prefetch(pieces);
        gp_prefetch(pieces + count - 1);
    }
    prefetch_leaf(state, state->queue[(place + 2) % QUEUED_LEAVES], false);
    prefetch_leaf(state, state->queue[(place + 1) % QUEUED_LEAVES], true);
    return !oldest.count || state->visit(state->data, state->instance, state->dimension,
                                         oldest.pieces, oldest.count);
}

static bool traverse_mesh(mesh_traversal *state) {
    const gp_bvh *bvh = &state->instance->mesh->primitives[state->dimension].bvh;
    const bool pipelined = state->traversal->pipelined && bvh->item_count >= LEAST_PIPELINED_PIECES;
    if (pipelined) {
        memset(state->queue, 0, sizeof state->queue);
        state->found = 0;
    }
    bool going = gp_bvh_traverse(bvh, &state->instance->ctx->camera, &state->instance->to_raster,
                                 state->traversal, pipelined ? queue_pieces : visit_pieces, state);
    for (int i = 0; pipelined && going && i < QUEUED_LEAVES; i++)
        going = queue_pieces(state, NULL, 0);
    return going;
}

static bool visit_mesh(void *data, const gp_instance_view *instance) {
    mesh_traversal *state = data;
    state->instance = instance;
    bool going = true;
    for (unsigned dimension = 0; dimension < GP_DIMENSIONS && going; dimension++) {
        state->dimension = (glpick_dimension)dimension;
        going = !(state->dimensions >> dimension & 1) || traverse_mesh(state);
    }
    state->instance = NULL;
    return going;
}

bool gp_traverse_instance(const gp_instance_view *instance, const gp_traversal *traversal,
                          unsigned dimensions, gp_pieces_fn visit, void *data) {
    return visit_mesh(&(mesh_traversal){traversal, dimensions, visit, .data = data}, instance);
}

typedef struct top_traversal {
    const gp_query_context *ctx;
    const glpick_scene *scene;
    gp_instance_fn visit;
    void *data;
} top_traversal;

static bool visit_instances(void *data, const uint32_t *instances, uint32_t count) {
    const top_traversal *state = data;
    for (uint32_t i = 0; i < count; i++) {
        const gp_instance entry = state->scene->top_level.instances.items[instances[i]];
        if (entry.object == GLPICK_NONE)
            continue;
        const gp_object *object = &state->scene->objects.items[entry.object];
        if (!gp_query_sees(state->ctx, &object->style) ||
            gp_instance_is_collapsed(object, entry.instance))
            continue;
        const gp_instance_view instance = gp_view_instance(state->ctx, object, entry.instance);
        if (!state->visit(state->data, &instance))
            return false;
    }
    return true;
}

static bool traverse_top_level(top_traversal state, const gp_traversal *traversal) {
    const gp_top_level *top_level = &state.scene->top_level;
    const gp_camera *camera = &state.ctx->camera;
    if (top_level->instances.count == 1)
        return visit_instances(&state, &(uint32_t){0}, 1);
    return gp_bvh_traverse(&top_level->bvh, camera, &camera->to_raster, traversal, visit_instances,
                           &state);
}

bool gp_traverse_instances(const gp_query_context *ctx, const gp_traversal *traversal,
                           gp_instance_fn visit, void *data) {
    for (int i = 0; i < ctx->source_count; i++)
        if (!traverse_top_level((top_traversal){ctx, ctx->sources[i].scene, visit, data},
                                traversal))
            return false;
    return true;
}

bool gp_traverse_bvhs(const gp_query_context *ctx, const gp_source *source,
                      const gp_traversal *traversal, unsigned dimensions, gp_pieces_fn visit,
                      void *data) {
    mesh_traversal meshes = {traversal, dimensions, visit, .data = data};
    return traverse_top_level((top_traversal){ctx, source->scene, visit_mesh, &meshes}, traversal);
}
