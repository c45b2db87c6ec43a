/* A sliver's own normal would cut a flat surface in two, or lead over a crease in two small steps.
 * So it borrows that of a sound face, and then belongs to that face's surface alone.
 *
 * The lender is the face along its longest side. Where slivers adjoin, Kruskal's algorithm decides:
 * their edges are taken from the longest down, and each joins its two faces unless both already
 * have a lender. */
#include "topology/creases.h"

#include "topology/winding_sets.h"

#include <stdlib.h>

typedef struct sliver_edge {
    double length;
    uint32_t edge, faces[2];
    bool opposed;
} sliver_edge;

typedef GP_ARRAY(sliver_edge) sliver_edges;

static bool is_sliver(const gp_mesh *mesh, uint32_t face) {
    return gp_edges_of(mesh)->shapes[face] != GP_SOUND;
}

/* Starts a face's set, and lists a sliver's edges to the faces that have none yet or are sound. */
static bool meet_face(gp_creases *creases, uint32_t face, sliver_edges *found) {
    const gp_mesh *mesh = creases->rule.mesh;
    if (gp_is_marked(&creases->met, face, 1))
        return true;
    if (!gp_mark(&creases->met, face, 1))
        return false;
    gp_winding_start(creases->links, face);
    uint32_t count;
    const uint32_t *edges = gp_face_edges(mesh, face, &count);
    for (uint32_t i = 0; is_sliver(mesh, face) && i < count; i++) {
        const gp_edge_faces at = gp_faces_at(mesh, edges[i]);
        if (at.count != 2)
            continue;
        const uint32_t other = at.sides[at.sides[0].face == face].face;
        const double length = gp_distance(gp_mesh_position(mesh, at.sides[0].from),
                                          gp_mesh_position(mesh, at.sides[0].to));
        if ((!is_sliver(mesh, other) || !gp_is_marked(&creases->met, other, 1)) &&
            !GP_PUSH(creases->allocator, *found,
                     (sliver_edge){length, edges[i], {face, other}, at.opposed}))
            return false;
    }
    return true;
}

static int longest_first(const void *left, const void *right) {
    const sliver_edge *a = left, *b = right;
    return 2 * GP_COMPARE(b->length, a->length) + GP_COMPARE(a->edge, b->edge);
}

static void join_along(const gp_creases *creases, const sliver_edge *edge) {
    const gp_mesh *mesh = creases->rule.mesh;
    const gp_winding a = gp_winding_of(creases->links, edge->faces[0]),
                     b = gp_winding_of(creases->links, edge->faces[1]);
    const uint8_t *shapes = gp_edges_of(mesh)->shapes;
    /* The root is the better shaped face, or the earlier, so that it depends on no seed. */
    const bool a_lends =
        shapes[a.root] != shapes[b.root] ? shapes[a.root] < shapes[b.root] : a.root < b.root;
    if (is_sliver(mesh, a.root) || is_sliver(mesh, b.root))
        gp_winding_join(creases->links, a_lends ? b : a, a_lends ? a : b, edge->opposed);
}

/* Finds the lenders of a sliver and of all that it adjoins. */
static bool find_lenders(gp_creases *creases, uint32_t sliver) {
    const uint32_t face_count = creases->rule.mesh->primitives[GLPICK_DIMENSION_FACE].count;
    if (!creases->links) {
        creases->links = gp_allocate(creases->allocator, face_count, sizeof(uint32_t));
        if (!creases->links || !gp_marks_create(&creases->met, creases->allocator, face_count))
            return false;
    }
    sliver_edges found = {0};
    bool done = meet_face(creases, sliver, &found);
    for (size_t i = 0; done && i < found.count; i++)
        done = meet_face(creases, found.items[i].faces[1], &found);
    if (done && found.count)
        qsort(found.items, found.count, sizeof *found.items, longest_first);
    for (size_t i = 0; done && i < found.count; i++)
        join_along(creases, &found.items[i]);
    GP_RELEASE(creases->allocator, found);
    return done;
}

/* The face whose normal stands for this one's. */
static gp_winding lender_of(gp_creases *creases, uint32_t face) {
    if (!is_sliver(creases->rule.mesh, face))
        return (gp_winding){face, false};
    creases->failed = creases->failed || !find_lenders(creases, face);
    return creases->failed ? (gp_winding){face, false} : gp_winding_of(creases->links, face);
}

static gp_facet facet_of(const gp_bend_rule *rule, uint32_t face) {
    const gp_primitives *faces = &rule->mesh->primitives[GLPICK_DIMENSION_FACE];
    const gp_edge_table *table = gp_edges_of(rule->mesh);
    if (table->shapes[face] >= GP_DEGENERATE)
        return (gp_facet){0};
    return gp_facet_of(rule,
                       faces->size ? gp_first_piece(faces, face) : table->largest_pieces[face]);
}

gp_edge_class gp_classify_edge(gp_creases *creases, const gp_edge_faces *faces) {
    if (faces->count != 2)
        return faces->count ? GP_CREASE : GP_UNKNOWN_BEND;
    const gp_winding a = lender_of(creases, faces->sides[0].face),
                     b = lender_of(creases, faces->sides[1].face);
    const gp_facet first = facet_of(&creases->rule, a.root),
                   second = facet_of(&creases->rule, b.root);
    if (!gp_has_normal(first) || !gp_has_normal(second))
        return GP_UNKNOWN_BEND;
    return gp_bends(&creases->rule, first, second, faces->opposed ^ a.opposed ^ b.opposed)
               ? GP_CREASE
               : GP_SMOOTH;
}

bool gp_creases_end(gp_creases *creases) {
    gp_free(creases->allocator, creases->links);
    gp_marks_free(&creases->met);
    return !creases->failed;
}
