/* An edge loop is walked from its seed both ways. The seed decides by which of three rules. */
#include "topology/extend.h"

/* Bits, with which a walk marks the edges that it has taken and the vertices where it has stopped.
 * No walk passes where one by its rule has stopped, so a hub's edges are read only once. */
typedef enum loop_rule { ALONG_CREASES = 1, ALONG_SEGMENTS = 2, THROUGH_QUADS = 4 } loop_rule;
enum { LISTED = 8 };

typedef struct loop_walk {
    gp_creases *creases;
    const gp_mesh *mesh;
    gp_marks edges, vertices;
    gp_keys_found *found;
} loop_walk;

static bool is_link(const loop_walk *walk, loop_rule rule, uint32_t edge) {
    if (rule == ALONG_SEGMENTS)
        return gp_edge_has_segment(walk->mesh, edge);
    const gp_edge_faces faces = gp_faces_at(walk->mesh, edge);
    return gp_classify_edge(walk->creases, &faces) == GP_CREASE;
}

/* The only other link at a vertex, or GLPICK_NONE. */
static uint32_t next_link(const loop_walk *walk, loop_rule rule, uint32_t edge, uint32_t vertex) {
    uint32_t count, next = GLPICK_NONE;
    const uint32_t *spokes = gp_vertex_edges(walk->mesh, vertex, &count);
    for (uint32_t i = 0; i < count; i++)
        if (spokes[i] != edge && is_link(walk, rule, spokes[i])) {
            if (next != GLPICK_NONE)
                return GLPICK_NONE;
            next = spokes[i];
        }
    return next;
}

static bool is_between_quads(const gp_mesh *mesh, const gp_edge_faces *at) {
    const gp_primitives *faces = &mesh->primitives[GLPICK_DIMENSION_FACE];
    return at->count == 2 && gp_corner_count(faces, at->sides[0].face) == 4 &&
           gp_corner_count(faces, at->sides[1].face) == 4;
}

static bool has_face(const gp_edge_faces *at, uint32_t face) {
    return at->sides[0].face == face || at->sides[1].face == face;
}

/* Where four quads meet, the edge that shares none of them with this one. Else GLPICK_NONE. */
static uint32_t opposite_edge(const gp_mesh *mesh, uint32_t edge, uint32_t vertex) {
    const gp_edge_faces own = gp_faces_at(mesh, edge);
    uint32_t count, valence = 0, opposites = 0, next = GLPICK_NONE;
    const uint32_t *spokes = gp_vertex_edges(mesh, vertex, &count);
    for (uint32_t i = 0; i < count && valence <= 4; i++) {
        const gp_edge_faces at = gp_faces_at(mesh, spokes[i]);
        if (!at.count)
            continue;
        if (!is_between_quads(mesh, &at))
            return GLPICK_NONE;
        valence++;
        if (!has_face(&own, at.sides[0].face) && !has_face(&own, at.sides[1].face)) {
            next = spokes[i];
            opposites++;
        }
    }
    return valence == 4 && opposites == 1 ? next : GLPICK_NONE;
}

static bool list_edge(const loop_walk *walk, uint32_t edge, uint64_t key) {
    return gp_is_marked(&walk->edges, edge, LISTED) ||
           (gp_mark(&walk->edges, edge, LISTED) &&
            GP_PUSH(walk->creases->allocator, *walk->found, key));
}

static bool walk_on(const loop_walk *walk, loop_rule rule, uint32_t edge, uint32_t vertex) {
    while (!gp_is_marked(&walk->vertices, vertex, rule)) {
        edge = rule == THROUGH_QUADS ? opposite_edge(walk->mesh, edge, vertex)
                                     : next_link(walk, rule, edge, vertex);
        if (edge == GLPICK_NONE)
            return gp_mark(&walk->vertices, vertex, rule);
        if (gp_is_marked(&walk->edges, edge, rule))
            break;
        if (!gp_mark(&walk->edges, edge, rule))
            return false;
        gp_side_cursor cursor = gp_sides_of(walk->mesh, edge);
        gp_side side;
        if (gp_next_side(&cursor, &side) && !list_edge(walk, edge, gp_side_key(side)))
            return false;
        const uint64_t ends = gp_edges_of(walk->mesh)->keys[edge];
        vertex ^= (uint32_t)(ends >> 32) ^ (uint32_t)ends;
    }
    return true;
}

static bool walk_from(const loop_walk *walk, uint32_t edge) {
    const loop_rule rule = is_link(walk, ALONG_CREASES, edge)    ? ALONG_CREASES
                           : is_link(walk, ALONG_SEGMENTS, edge) ? ALONG_SEGMENTS
                                                                 : THROUGH_QUADS;
    if (gp_is_marked(&walk->edges, edge, rule) ||
        (rule == THROUGH_QUADS && !gp_faces_at(walk->mesh, edge).count))
        return true;
    const uint64_t ends = gp_edges_of(walk->mesh)->keys[edge];
    return gp_mark(&walk->edges, edge, rule) && walk_on(walk, rule, edge, (uint32_t)(ends >> 32)) &&
           walk_on(walk, rule, edge, (uint32_t)ends);
}

bool gp_extend_loops(gp_creases *creases, const uint64_t *seeds, size_t count,
                     gp_keys_found *found) {
    const gp_allocator *allocator = creases->allocator;
    const gp_mesh *mesh = creases->rule.mesh;
    loop_walk walk = {creases, mesh, .found = found};
    bool done = gp_marks_create(&walk.edges, allocator, gp_edges_of(mesh)->count) &&
                gp_marks_create(&walk.vertices, allocator, mesh->vertex_count);
    /* The seeds are listed first, so that they stay, under their own numbers. */
    for (size_t i = 0; done && i < count; i++)
        done = gp_mark(&walk.edges, gp_find_edge(mesh, seeds[i]), LISTED) &&
               GP_PUSH(allocator, *found, seeds[i]);
    for (size_t i = 0; done && i < count; i++)
        done = walk_from(&walk, gp_find_edge(mesh, seeds[i]));
    gp_marks_free(&walk.edges);
    gp_marks_free(&walk.vertices);
    return done;
}
