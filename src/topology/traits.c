#include "topology/traits.h"

#include "topology/chains.h"
#include "topology/winding_sets.h"

static uint32_t face_count(const gp_mesh *mesh) {
    return mesh->primitives[GLPICK_DIMENSION_FACE].count;
}

static bool find_edges(const gp_allocator *allocator, const gp_mesh *mesh, uint32_t faces,
                       gp_keys_found *found) {
    const gp_edge_table *table = gp_edges_of(mesh);
    for (uint32_t edge = 0; edge < table->count; edge++) {
        const gp_edge_faces at = gp_faces_at(mesh, edge);
        if (at.count == faces && !GP_PUSH(allocator, *found, gp_side_key(at.sides[0])))
            return false;
    }
    return true;
}

static bool find_boundary(const gp_allocator *allocator, const gp_mesh *mesh,
                          gp_keys_found *found) {
    return find_edges(allocator, mesh, 1, found);
}

static bool find_non_manifold(const gp_allocator *allocator, const gp_mesh *mesh,
                              gp_keys_found *found) {
    return find_edges(allocator, mesh, 3, found);
}

/* The root of each connected piece is its first face. */
static void join_pieces(const gp_mesh *mesh, uint32_t *links) {
    for (uint32_t face = 0; face < face_count(mesh); face++)
        gp_winding_start(links, face);
    for (uint32_t edge = 0; edge < gp_edges_of(mesh)->count; edge++) {
        const gp_edge_faces at = gp_faces_at(mesh, edge);
        if (at.count != 2)
            continue;
        const gp_winding a = gp_winding_of(links, at.sides[0].face),
                         b = gp_winding_of(links, at.sides[1].face);
        gp_winding_join(links, a.root < b.root ? b : a, a.root < b.root ? a : b, at.opposed);
    }
}

/* A hidden face or a later copy is a piece by itself, so it is never flipped. */
static bool find_flipped(const gp_allocator *allocator, const gp_mesh *mesh, gp_keys_found *found) {
    uint32_t *links = gp_allocate(allocator, face_count(mesh), sizeof *links);
    /* At each root, by how many its supporters outnumber its opponents. */
    int32_t *leads = gp_allocate_zeroed(allocator, face_count(mesh), sizeof *leads);
    bool done = links && leads;
    if (done)
        join_pieces(mesh, links);
    for (uint32_t face = 0; done && face < face_count(mesh); face++) {
        const gp_winding winding = gp_winding_of(links, face);
        leads[winding.root] += winding.opposed ? -1 : 1;
    }
    for (uint32_t face = 0; done && face < face_count(mesh); face++) {
        const gp_winding winding = gp_winding_of(links, face);
        if (winding.opposed == (leads[winding.root] >= 0))
            done = GP_PUSH(allocator, *found, face);
    }
    gp_free(allocator, links);
    gp_free(allocator, leads);
    return done;
}

static bool find_duplicates(const gp_allocator *allocator, const gp_mesh *mesh,
                            gp_keys_found *found) {
    const gp_twin_chains *copies = &gp_edges_of(mesh)->faces;
    for (uint32_t first = 0; first < face_count(mesh); first++) {
        uint32_t shown = 0;
        for (uint32_t face = first; copies->first[first] == first && face != GLPICK_NONE;
             face = copies->next[face])
            if (!gp_face_is_hidden(mesh, face) && shown++ && !GP_PUSH(allocator, *found, face))
                return false;
    }
    return true;
}

static bool find_degenerate(const gp_allocator *allocator, const gp_mesh *mesh,
                            gp_keys_found *found) {
    for (uint32_t face = 0; face < face_count(mesh); face++)
        if (gp_edges_of(mesh)->shapes[face] >= GP_DEGENERATE && !gp_face_is_hidden(mesh, face) &&
            !GP_PUSH(allocator, *found, face))
            return false;
    return true;
}

static bool find_loose(const gp_allocator *allocator, const gp_mesh *mesh, gp_keys_found *found) {
    uint8_t *used = gp_allocate_zeroed(allocator, mesh->vertex_count, 1);
    bool done = used;
    for (int dimension = 0; done && dimension < GP_DIMENSIONS; dimension++) {
        const gp_primitives *list = &mesh->primitives[dimension];
        for (uint32_t i = 0; i < list->count; i++)
            for (uint32_t place = gp_first_corner(list, i);
                 !gp_primitive_is_hidden(mesh, list, i) && place < gp_first_corner(list, i + 1);
                 place++)
                used[gp_corner_vertex(list, place)] = 1;
    }
    for (uint32_t vertex = 0; done && vertex < mesh->vertex_count; vertex++)
        done = used[vertex] || GP_PUSH(allocator, *found, vertex);
    gp_free(allocator, used);
    return done;
}

static const gp_trait TRAITS[] = {
    [GLPICK_BOUNDARY_EDGES] = {"a search for boundary edges", GLPICK_ELEMENT_EDGE, find_boundary},
    [GLPICK_NON_MANIFOLD_EDGES] = {"a search for non-manifold edges", GLPICK_ELEMENT_EDGE,
                                   find_non_manifold},
    [GLPICK_FLIPPED_FACES] = {"a search for flipped faces", GLPICK_ELEMENT_FACE, find_flipped},
    [GLPICK_DUPLICATE_FACES] = {"a search for duplicate faces", GLPICK_ELEMENT_FACE,
                                find_duplicates},
    [GLPICK_DEGENERATE_FACES] = {"a search for degenerate faces", GLPICK_ELEMENT_FACE,
                                 find_degenerate},
    [GLPICK_LOOSE_VERTICES] = {"a search for loose vertices", GLPICK_ELEMENT_VERTEX, find_loose}};

const gp_trait *gp_trait_of(glpick_trait trait) {
    assert((size_t)trait < GP_COUNT_OF(TRAITS));
    return &TRAITS[trait];
}

/* Where loops touch, their number can depend on the order of the edges. So these are sorted, as a
 * selection's are. */
bool gp_count_faults(const gp_allocator *allocator, const gp_mesh *mesh, glpick_health *health) {
    uint32_t *const counts[] = {[GLPICK_BOUNDARY_EDGES] = &health->boundary_loops,
                                [GLPICK_NON_MANIFOLD_EDGES] = &health->non_manifold_edges,
                                [GLPICK_FLIPPED_FACES] = &health->flipped_faces,
                                [GLPICK_DUPLICATE_FACES] = &health->duplicate_faces,
                                [GLPICK_DEGENERATE_FACES] = &health->degenerate_faces,
                                [GLPICK_LOOSE_VERTICES] = &health->loose_vertices};
    gp_keys_found found = {0};
    gp_chains loops = {0};
    bool done = true;
    for (size_t trait = 0; done && trait < GP_COUNT_OF(counts); trait++) {
        const bool in_loops = trait == GLPICK_BOUNDARY_EDGES;
        found.count = 0;
        done = TRAITS[trait].find(allocator, mesh, &found) &&
               (!in_loops || (gp_sort_found(allocator, &found) &&
                              gp_chain_edges(allocator, mesh, found.items, found.count, &loops)));
        *counts[trait] = (uint32_t)(in_loops ? loops.chains.count : found.count);
    }
    GP_RELEASE(allocator, found);
    gp_chains_free(allocator, &loops);
    return done;
}
