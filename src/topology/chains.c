/* As in Hierholzer's algorithm, a walk takes unused edges until it is stuck, and a cycle is cut off
 * whenever it comes back to a node of its path. Walks start first at the nodes with an odd number
 * of edges, and end at the next such node. What is left then falls into cycles.
 *
 * Edge i has the ends 2i and 2i + 1. A node is a position, and has the number of its first end. */
#include "topology/chains.h"

#include "scene/twins.h"
#include "topology/edges.h"

typedef struct edge_end {
    uint32_t next; /* the next end at its node */
    bool used;
    /* The rest is read only at a node. */
    bool odd;
    uint32_t unread;  /* the first of its ends that may be unused */
    uint32_t on_path; /* its place in the path plus one, or 0 */
} edge_end;

typedef struct chain_walk {
    const gp_allocator *allocator;
    uint64_t *vertices; /* of each end */
    uint32_t *nodes;
    edge_end *ends;
    gp_number_list path; /* the end at which each node was reached; at the start, the node */
    gp_chains *result;
} chain_walk;

static uint32_t unused_end(const chain_walk *walk, uint32_t node) {
    uint32_t *end = &walk->ends[node].unread;
    while (*end != GLPICK_NONE && walk->ends[*end].used)
        *end = walk->ends[*end].next;
    return *end;
}

/* Makes a chain of the path from a place on, and leaves only that place's node on the path. */
static bool cut_chain(chain_walk *walk, size_t from) {
    gp_chains *result = walk->result;
    const uint32_t *path = walk->path.items, second = path[from + 1];
    const gp_chain chain = {result->vertices.count, walk->path.count - from,
                            walk->vertices[second ^ 1] << 32 | walk->vertices[second]};
    for (size_t i = from; i < walk->path.count; i++) {
        const uint32_t node = walk->nodes[path[i]];
        walk->ends[node].on_path = 0;
        if (!GP_PUSH(walk->allocator, result->vertices, (uint32_t)walk->vertices[node]))
            return false;
    }
    walk->ends[walk->nodes[path[from]]].on_path = (uint32_t)from + 1;
    walk->path.count = from + 1;
    return GP_PUSH(walk->allocator, result->chains, chain);
}

static bool walk_from(chain_walk *walk, uint32_t start) {
    walk->path.count = 0;
    bool done = GP_PUSH(walk->allocator, walk->path, start);
    walk->ends[start].on_path = 1;
    for (uint32_t node = start, end; done && (end = unused_end(walk, node)) != GLPICK_NONE;) {
        walk->ends[end].used = walk->ends[end ^ 1].used = true;
        node = walk->nodes[end ^ 1];
        edge_end *reached = &walk->ends[node];
        done = GP_PUSH(walk->allocator, walk->path, end ^ 1);
        if (reached->on_path)
            done = done && cut_chain(walk, reached->on_path - 1);
        else if (reached->odd)
            done = done && cut_chain(walk, 0);
        else
            reached->on_path = (uint32_t)walk->path.count;
        node = done ? walk->nodes[walk->path.items[walk->path.count - 1]] : node;
    }
    assert(!done || walk->path.count == 1);
    walk->ends[start].on_path = 0;
    return done;
}

static void link_ends(const chain_walk *walk, const uint32_t *first_edges, uint32_t count) {
    for (uint32_t end = 0; end < 2 * count; end++)
        walk->ends[end] = (edge_end){.unread = GLPICK_NONE};
    for (uint32_t end = 2 * count; end-- > 0;) {
        if (first_edges[end / 2] != end / 2 || walk->nodes[end] == walk->nodes[end ^ 1])
            continue;
        edge_end *node = &walk->ends[walk->nodes[end]];
        walk->ends[end].next = node->unread;
        node->unread = end;
        node->odd = !node->odd;
    }
}

bool gp_chain_edges(const gp_allocator *allocator, const gp_mesh *mesh, const uint64_t *edges,
                    size_t count, gp_chains *result) {
    uint32_t *first_edges = gp_first_twins(allocator, mesh, GLPICK_DIMENSION_LINE, edges, count);
    chain_walk walk = {allocator, gp_allocate(allocator, count, 2 * sizeof(uint64_t)),
                       .ends = gp_allocate(allocator, count, 2 * sizeof(edge_end)),
                       .result = result};
    for (size_t i = 0; walk.vertices && i < count; i++) {
        walk.vertices[2 * i] = edges[i] >> 32;
        walk.vertices[2 * i + 1] = (uint32_t)edges[i];
    }
    if (first_edges && walk.vertices && walk.ends)
        walk.nodes =
            gp_first_twins(allocator, mesh, GLPICK_DIMENSION_POINT, walk.vertices, 2 * count);
    bool done = walk.nodes;
    if (done)
        link_ends(&walk, first_edges, (uint32_t)count);
    for (int odd = 1; odd >= 0; odd--)
        for (uint32_t node = 0; done && node < 2 * count; node++)
            if (walk.ends[node].odd == odd && unused_end(&walk, node) != GLPICK_NONE)
                done = walk_from(&walk, node);
    gp_free(allocator, first_edges);
    gp_free(allocator, walk.vertices);
    gp_free(allocator, walk.nodes);
    gp_free(allocator, walk.ends);
    GP_RELEASE(allocator, walk.path);
    return done;
}

void gp_chains_orient(const gp_mesh *mesh, gp_chains *result) {
    for (size_t i = 0; i < result->chains.count; i++) {
        const gp_chain *chain = &result->chains.items[i];
        const gp_side step = {GLPICK_NONE, (uint32_t)(chain->edge >> 32), (uint32_t)chain->edge};
        const uint32_t edge = gp_find_edge(mesh, gp_side_key(step));
        const gp_edge_faces faces = gp_faces_at(mesh, edge);
        gp_side_cursor cursor = gp_sides_of(mesh, edge);
        gp_side side = faces.sides[0];
        if ((!faces.count && !gp_next_side(&cursor, &side)) ||
            gp_side_rises(mesh, side) == gp_side_rises(mesh, step))
            continue;
        uint32_t *low = result->vertices.items + chain->first, *high = low + chain->count - 1;
        for (; low < high; low++, high--) {
            const uint32_t vertex = *low;
            *low = *high;
            *high = vertex;
        }
    }
}

void gp_chains_free(const gp_allocator *allocator, gp_chains *result) {
    GP_RELEASE(allocator, result->chains);
    GP_RELEASE(allocator, result->vertices);
}
