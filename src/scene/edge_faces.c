/* The BVH is searched for the AABBs that hold both ends of the edge, which are few even where one
 * end is a fan's hub. They are many only where faces are stacked on the edge itself. Each of those
 * would then look at all the others, so the distinct faces of such an edge are cached. */
#include "scene/edge_faces.h"

enum {
    CROWDED_PIECES = 64, /* an edge is cached if its search looks at more */
    CACHED_EDGES = 32,
    CACHED_FACES = 8,
    LEAST_CACHED_PIECES = 512, /* a smaller mesh has no cache */
    COMPARED_CORNERS = 256     /* larger faces are compared at about this many, evenly spread */
};

/* Where a face has the edge. */
typedef struct edge_use {
    uint32_t piece;
    uint32_t corner; /* of the face, at the edge's start */
    bool forward;    /* whether the face's next corner is the edge's end */
} edge_use;

typedef struct cached_edge {
    gp_vec3 ends[2];
    uint64_t revision; /* see revision_of */
    uint32_t count;    /* of distinct faces. Past CACHED_FACES, `uses` is a sample of them */
    edge_use uses[CACHED_FACES];
} cached_edge;

typedef struct gp_edge_cache {
    gp_lock lock;
    gp_atomic stored; /* whether any edge was, so that an ordinary mesh needs no lock */
    uint32_t oldest;
    cached_edge edges[CACHED_EDGES];
} gp_edge_cache;

typedef struct edge_search {
    const gp_mesh *mesh;
    gp_vec3 ends[2]; /* in an order that does not depend on the face */
    edge_use own;
    gp_neighbour_fn visit;
    void *data;
    size_t budget;          /* of pieces */
    cached_edge *collected; /* if set, faces go here and are not visited */
} edge_search;

bool gp_edge_cache_create(const gp_allocator *allocator, gp_mesh *mesh) {
    if (mesh->primitives[GLPICK_DIMENSION_FACE].piece_count < LEAST_CACHED_PIECES)
        return true;
    mesh->edge_cache = gp_allocate_zeroed(allocator, 1, sizeof *mesh->edge_cache);
    if (mesh->edge_cache)
        mesh->edge_cache->lock = (gp_lock)GP_UNLOCKED;
    return mesh->edge_cache != NULL;
}

static edge_use use_of(const gp_piece *piece, uint32_t number, uint32_t side, bool forward) {
    return (edge_use){number, piece->corners[forward ? side : gp_next_corner(side)], forward};
}

/* The position that is some steps round the face, starting along the edge. */
static gp_vec3 position_after(const gp_mesh *mesh, edge_use use, uint32_t steps) {
    const gp_primitives *faces = &mesh->primitives[GLPICK_DIMENSION_FACE];
    const uint32_t face = gp_piece_primitive(faces, use.piece),
                   count = gp_corner_count(faces, face);
    const uint32_t corner = (use.corner + (use.forward ? steps : count - steps)) % count;
    return gp_mesh_position(mesh, gp_corner_vertex(faces, gp_first_corner(faces, face) + corner));
}

static bool is_copy(const gp_mesh *mesh, edge_use a, edge_use b) {
    const gp_primitives *faces = &mesh->primitives[GLPICK_DIMENSION_FACE];
    const uint32_t count = gp_corner_count(faces, gp_piece_primitive(faces, a.piece));
    if (count != gp_corner_count(faces, gp_piece_primitive(faces, b.piece)))
        return false;
    for (uint32_t steps = 2; steps < count; steps += 1 + count / COMPARED_CORNERS)
        if (!gp_equal(position_after(mesh, a, steps), position_after(mesh, b, steps)))
            return false;
    return true;
}

static bool visit_use(const edge_search *search, edge_use use) {
    return use.piece == search->own.piece || is_copy(search->mesh, use, search->own) ||
           search->visit(search->data, use.piece, use.forward == search->own.forward);
}

/* Where there are too many faces, this is reservoir sampling, with a hash for its random number. */
static void collect(const gp_mesh *mesh, cached_edge *edge, edge_use use) {
    for (uint32_t i = 0; i < edge->count && i < CACHED_FACES; i++)
        if (is_copy(mesh, use, edge->uses[i]))
            return;
    const uint32_t before = edge->count++;
    const uint32_t place =
        before < CACHED_FACES
            ? before
            : (uint32_t)((uint64_t)(before * UINT32_C(0x9e3779b9)) * edge->count >> 32);
    if (place < CACHED_FACES)
        edge->uses[place] = use;
}

static bool search_leaf(void *data, const uint32_t *pieces, uint32_t count) {
    edge_search *search = data;
    const gp_mesh *mesh = search->mesh;
    const gp_primitives *faces = &mesh->primitives[GLPICK_DIMENSION_FACE];
    for (uint32_t i = 0; i < count; i++) {
        uint32_t vertices[3];
        gp_piece_vertices(faces, pieces[i], vertices);
        unsigned at_start = 0, at_end = 0;
        for (uint32_t corner = 0; corner < 3; corner++) {
            const gp_vec3 position = gp_mesh_position(mesh, vertices[corner]);
            at_start |= (unsigned)gp_equal(position, search->ends[0]) << corner;
            at_end |= (unsigned)gp_equal(position, search->ends[1]) << corner;
        }
        for (uint32_t side = 0; side < 3 && at_start && at_end; side++) {
            const uint32_t next = gp_next_corner(side);
            const bool forward = at_start >> side & at_end >> next & 1;
            if (!forward && !(at_end >> side & at_start >> next & 1))
                continue;
            const gp_piece piece = gp_piece_of(faces, pieces[i]);
            if (!gp_piece_has_edge(&piece, side) || gp_face_is_hidden(mesh, piece.primitive))
                continue;
            const edge_use use = use_of(&piece, pieces[i], side, forward);
            if (search->collected)
                collect(mesh, search->collected, use);
            else if (!visit_use(search, use))
                return false;
        }
    }
    search->budget -= count < search->budget ? count : search->budget;
    return search->budget > 0;
}

/* False if the search ran out of its budget. */
static bool search_bvh(edge_search *search, size_t budget, cached_edge *collected) {
    search->budget = budget;
    search->collected = collected;
    gp_bvh_visit_segment(&search->mesh->primitives[GLPICK_DIMENSION_FACE].bvh, search->ends[0],
                         search->ends[1], search_leaf, search);
    return search->budget > 0;
}

/* Grows whenever the faces at an edge may have changed. */
static uint64_t revision_of(const gp_mesh *mesh) {
    return mesh->revision + mesh->hiding_revision;
}

static bool look_up(const edge_search *search, cached_edge *found) {
    gp_edge_cache *cache = search->mesh->edge_cache;
    found->count = 0;
    gp_lock_acquire(&cache->lock);
    for (const cached_edge *edge = cache->edges;
         edge != cache->edges + CACHED_EDGES && !found->count; edge++)
        if (gp_equal(edge->ends[0], search->ends[0]) && gp_equal(edge->ends[1], search->ends[1]) &&
            edge->revision == revision_of(search->mesh))
            *found = *edge;
    gp_lock_release(&cache->lock);
    return found->count > 0;
}

static void fill_cache(edge_search *search, cached_edge *edge) {
    gp_edge_cache *cache = search->mesh->edge_cache;
    *edge =
        (cached_edge){{search->ends[0], search->ends[1]}, revision_of(search->mesh), .count = 0};
    (void)search_bvh(search, SIZE_MAX, edge);
    gp_lock_acquire(&cache->lock);
    cache->edges[cache->oldest++ % CACHED_EDGES] = *edge;
    (void)gp_atomic_exchange(&cache->stored, true);
    gp_lock_release(&cache->lock);
}

static bool comes_first(gp_vec3 a, gp_vec3 b) {
    return a.x != b.x ? a.x < b.x : a.y != b.y ? a.y < b.y : a.z <= b.z;
}

void gp_visit_neighbours(const gp_mesh *mesh, uint32_t piece, uint32_t side, gp_neighbour_fn visit,
                         void *data) {
    const gp_piece own = gp_piece_of(&mesh->primitives[GLPICK_DIMENSION_FACE], piece);
    const gp_vec3 from = gp_mesh_position(mesh, own.vertices[side]),
                  to = gp_mesh_position(mesh, own.vertices[gp_next_corner(side)]);
    const bool forward = comes_first(from, to);
    edge_search search = {mesh,
                          {forward ? from : to, forward ? to : from},
                          use_of(&own, piece, side, forward),
                          visit,
                          .data = data};
    cached_edge edge;
    gp_edge_cache *cache = mesh->edge_cache;
    if (!cache || !gp_atomic_load(&cache->stored) || !look_up(&search, &edge)) {
        if (search_bvh(&search, cache ? CROWDED_PIECES : SIZE_MAX, NULL) || !cache)
            return;
        fill_cache(&search, &edge);
    }
    for (uint32_t i = 0; i < edge.count && i < CACHED_FACES; i++)
        if (!visit_use(&search, edge.uses[i]))
            return;
    if (edge.count > CACHED_FACES)
        (void)search_bvh(&search, SIZE_MAX, NULL);
}
