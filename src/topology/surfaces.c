/* A surface is a flood fill over faces. It and a boundary mark each edge that they have looked at,
 * so an edge with a great many faces is read once. */
#include "topology/extend.h"

typedef struct face_marks {
    const gp_allocator *allocator;
    const gp_mesh *mesh;
    gp_marks faces; /* at the first of each face's copies */
    gp_marks edges;
    GP_ARRAY(uint32_t) marked; /* a shown copy of each marked face, in the order of marking */
} face_marks;

static bool mark_face(face_marks *marks, uint32_t face) {
    const gp_edge_table *table = gp_edges_of(marks->mesh);
    const uint32_t first = table->faces.first[face];
    if (gp_is_marked(&marks->faces, first, 1) || gp_face_is_hidden(marks->mesh, face) ||
        table->shapes[face] == GP_PINCHED)
        return true;
    return gp_mark(&marks->faces, first, 1) && GP_PUSH(marks->allocator, marks->marked, face);
}

static bool begin(face_marks *marks, const gp_creases *creases, const uint64_t *seeds,
                  size_t count) {
    const gp_mesh *mesh = creases->rule.mesh;
    *marks = (face_marks){.allocator = creases->allocator, .mesh = mesh};
    bool done = gp_marks_create(&marks->faces, marks->allocator,
                                mesh->primitives[GLPICK_DIMENSION_FACE].count) &&
                gp_marks_create(&marks->edges, marks->allocator, gp_edges_of(mesh)->count);
    for (size_t i = 0; done && i < count; i++)
        done = mark_face(marks, (uint32_t)seeds[i]);
    return done;
}

static void end(face_marks *marks) {
    gp_marks_free(&marks->faces);
    gp_marks_free(&marks->edges);
    GP_RELEASE(marks->allocator, marks->marked);
}

static bool cross_edges(face_marks *marks, gp_creases *creases, uint32_t face) {
    uint32_t count;
    const uint32_t *edges = gp_face_edges(marks->mesh, face, &count);
    for (uint32_t i = 0; i < count; i++) {
        if (gp_is_marked(&marks->edges, edges[i], 1))
            continue;
        if (!gp_mark(&marks->edges, edges[i], 1))
            return false;
        const gp_edge_faces at = gp_faces_at(marks->mesh, edges[i]);
        if (gp_classify_edge(creases, &at) == GP_SMOOTH &&
            !(mark_face(marks, at.sides[0].face) && mark_face(marks, at.sides[1].face)))
            return false;
    }
    return true;
}

bool gp_extend_surfaces(gp_creases *creases, const uint64_t *seeds, size_t count,
                        gp_keys_found *found) {
    face_marks marks;
    bool done = begin(&marks, creases, seeds, count);
    const gp_twin_chains *copies = &gp_edges_of(marks.mesh)->faces;
    for (size_t i = 0; done && i < count; i++)
        done = GP_PUSH(marks.allocator, *found, seeds[i]);
    for (size_t i = 0; done && i < marks.marked.count; i++) {
        done = cross_edges(&marks, creases, marks.marked.items[i]);
        for (uint32_t copy = copies->first[marks.marked.items[i]]; done && copy != GLPICK_NONE;
             copy = copies->next[copy])
            done = gp_face_is_hidden(marks.mesh, copy) || GP_PUSH(marks.allocator, *found, copy);
    }
    end(&marks);
    return done;
}

static bool has_one_marked_face(const face_marks *marks, uint32_t edge) {
    const uint32_t *first = gp_edges_of(marks->mesh)->faces.first;
    gp_side_cursor cursor = gp_sides_of(marks->mesh, edge);
    gp_side side;
    uint32_t count = 0;
    while (gp_next_side(&cursor, &side))
        count += side.face != GLPICK_NONE && gp_is_marked(&marks->faces, first[side.face], 1);
    return count == 1;
}

/* An edge is given under the numbers that its selected face has for it. */
bool gp_extend_to_boundary(gp_creases *creases, const uint64_t *seeds, size_t count,
                           gp_keys_found *found) {
    face_marks marks;
    bool done = begin(&marks, creases, seeds, count);
    const gp_primitives *faces = &marks.mesh->primitives[GLPICK_DIMENSION_FACE];
    const uint32_t *first = marks.mesh->joins->vertices.first;
    for (size_t i = 0; done && i < marks.marked.count; i++) {
        uint32_t side_count;
        const uint32_t *edges = gp_face_edges(marks.mesh, marks.marked.items[i], &side_count);
        for (uint32_t corner = 0; done && corner < side_count; corner++) {
            const gp_side side = gp_face_side(faces, marks.marked.items[i], corner);
            if (first[side.from] != first[side.to] && !gp_is_marked(&marks.edges, edges[corner], 1))
                done = gp_mark(&marks.edges, edges[corner], 1) &&
                       (!has_one_marked_face(&marks, edges[corner]) ||
                        GP_PUSH(marks.allocator, *found, gp_side_key(side)));
        }
    }
    end(&marks);
    return done;
}
