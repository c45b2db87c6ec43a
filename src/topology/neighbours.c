/* Every answer is made from the sides that lie at a vertex or along an edge. The BVH finds them in
 * an ordinary mesh, so that costs no memory and no time after a move. Where AABBs pile up, as at a
 * fan's hub or in a stack of copies, the search gives up and the edge table is used. */
#include "topology/neighbours.h"

#include "scene/adjacency.h"
#include "scene/twins.h"

#include <stdlib.h>

typedef struct side_search {
    glpick_scene *scene;
    gp_mesh *mesh;
    gp_vec3 ends[2]; /* the same for a vertex */
    bool at_vertex;
    glpick_dimension dimension; /* of the BVH that is being searched */
    size_t budget;              /* of leaves */
    bool failed;
    GP_ARRAY(gp_side) sides;
} side_search;

/* A side at a vertex is turned to start there. */
static void offer_side(side_search *search, gp_side side) {
    for (int turn = 0; turn < 2; turn++, side = (gp_side){side.face, side.to, side.from})
        if (gp_equal(gp_mesh_position(search->mesh, side.from), search->ends[0]) &&
            (search->at_vertex ||
             gp_equal(gp_mesh_position(search->mesh, side.to), search->ends[1]))) {
            if (side.face == GLPICK_NONE || !gp_face_is_pinched(search->mesh, side.face))
                search->failed |= !GP_PUSH(&search->scene->allocator, search->sides, side);
            return;
        }
}

static bool search_leaf(void *data, const uint32_t *pieces, uint32_t count) {
    side_search *search = data;
    const gp_primitives *list = &search->mesh->primitives[search->dimension];
    for (uint32_t i = 0; i < count; i++) {
        const gp_piece piece = gp_piece_of(list, pieces[i]);
        if (search->dimension == GLPICK_DIMENSION_LINE)
            offer_side(search, gp_segment_side(search->mesh, piece.primitive));
        else if (!gp_face_is_hidden(search->mesh, piece.primitive))
            for (int corner = 0; corner < 3; corner++)
                offer_side(search, gp_face_side(list, piece.primitive, piece.corners[corner]));
    }
    return --search->budget > 0;
}

static void read_edge(side_search *search, uint32_t edge) {
    gp_side_cursor cursor = gp_sides_of(search->mesh, edge);
    for (gp_side side; gp_next_side(&cursor, &side);)
        offer_side(search, side);
}

/* Appends the sides along an edge, or with the same vertex twice, those at that vertex. An edge
 * of no length has none. */
static void find_sides(side_search *search, uint32_t from, uint32_t to) {
    gp_mesh *mesh = search->mesh;
    const size_t known = search->sides.count;
    search->ends[0] = gp_mesh_position(mesh, from);
    search->ends[1] = gp_mesh_position(mesh, to);
    if (!search->at_vertex && gp_equal(search->ends[0], search->ends[1]))
        return;
    search->budget = GP_USUAL_SEARCH;
    for (int dimension = GLPICK_DIMENSION_LINE; search->budget && dimension < GP_DIMENSIONS;
         dimension++) {
        search->dimension = (glpick_dimension)dimension;
        gp_bvh_visit_segment(&mesh->primitives[dimension].bvh, search->ends[0], search->ends[1],
                             search_leaf, search);
    }
    if (search->budget)
        return;
    search->sides.count = known;
    if (!gp_mesh_join(search->scene, mesh, true)) {
        search->failed = true;
    } else if (search->at_vertex) {
        uint32_t count;
        const uint32_t *spokes = gp_vertex_edges(mesh, from, &count);
        for (uint32_t i = 0; i < count; i++)
            read_edge(search, spokes[i]);
    } else {
        read_edge(search, gp_find_edge(mesh, gp_edge_key(from, to)));
    }
}

static void find_sides_of_face(side_search *search, uint32_t face) {
    const gp_mesh *mesh = search->mesh;
    const gp_primitives *faces = &mesh->primitives[GLPICK_DIMENSION_FACE];
    for (uint32_t corner = 0; corner < gp_corner_count(faces, face) && !search->failed; corner++) {
        const gp_side side = gp_face_side(faces, face, corner);
        find_sides(search, side.from, side.to);
    }
}

static int compare_sides(const void *left, const void *right) {
    const gp_side *a = left, *b = right;
    return 4 * GP_COMPARE(a->face, b->face) + 2 * GP_COMPARE(a->from, b->from) +
           GP_COMPARE(a->to, b->to);
}

static bool list_keys(side_search *search, glpick_dimension wanted, gp_keys_found *found) {
    if (search->sides.count)
        qsort(search->sides.items, search->sides.count, sizeof(gp_side), compare_sides);
    for (size_t i = 0; i < search->sides.count; i++) {
        const gp_side side = search->sides.items[i];
        const uint64_t keys[GP_DIMENSIONS] = {side.to, gp_side_key(side), side.face};
        const bool skipped =
            wanted == GLPICK_DIMENSION_FACE
                ? side.face == GLPICK_NONE
                : gp_equal(gp_mesh_position(search->mesh, side.to), search->ends[0]);
        /* A large face has many sides, and would be hashed for each. */
        const bool repeated = found->count && found->items[found->count - 1] == keys[wanted];
        if (!skipped && !repeated && !GP_PUSH(&search->scene->allocator, *found, keys[wanted]))
            return false;
    }
    return true;
}

bool gp_find_neighbours(glpick_scene *scene, gp_mesh *mesh, glpick_dimension dimension,
                        uint64_t key, glpick_dimension wanted, gp_keys_found *found) {
    const gp_allocator *allocator = &scene->allocator;
    side_search search = {scene, mesh, .at_vertex = dimension == GLPICK_DIMENSION_POINT};
    if (dimension != GLPICK_DIMENSION_FACE)
        find_sides(&search, (uint32_t)key, (uint32_t)(search.at_vertex ? key : key >> 32));
    else if (!gp_face_is_hidden(mesh, (uint32_t)key) && !gp_face_is_pinched(mesh, (uint32_t)key))
        find_sides_of_face(&search, (uint32_t)key);
    /* A face goes at the head of its own list, so that it and its copies drop out as twins. */
    const size_t skipped = dimension == GLPICK_DIMENSION_FACE;
    const bool listed = !search.failed && (!skipped || GP_PUSH(allocator, *found, key)) &&
                        list_keys(&search, wanted, found);
    uint32_t *firsts =
        listed ? gp_first_twins(allocator, mesh, wanted, found->items, found->count) : NULL;
    const size_t count = firsts ? found->count : 0;
    const bool done = firsts;
    found->count = 0;
    for (size_t i = skipped; i < count; i++)
        if (firsts[i] == i)
            found->items[found->count++] = found->items[i];
    gp_free(allocator, firsts);
    GP_RELEASE(allocator, search.sides);
    return done;
}
