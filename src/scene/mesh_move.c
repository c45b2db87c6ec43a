/* Moves vertices. The BVH finds the pieces at a vertex, so no adjacency is stored. */
#include "base/error.h"
#include "scene/mesh_build.h"

#include <stdlib.h>

/* A move is refitted piece by piece if it has at most ALWAYS_FEW vertices plus one in
 * WHOLE_PASS_SHARE, and the faces that it touches have few corners. Otherwise one pass over
 * everything is quicker. */
enum { WHOLE_PASS_SHARE = 32, ALWAYS_FEW = 16, MOST_POINTS_PER_VERTEX = 16 };

typedef struct move_effects {
    const gp_allocator *allocator;
    const gp_mesh *mesh;
    uint32_t vertex;
    GP_ARRAY(uint32_t) faces;
    GP_ARRAY(gp_vec3) old_points;
} move_effects;

static uint32_t moved_vertex(const glpick_move_desc *move, size_t i) {
    return move->vertices ? move->vertices[i] : (uint32_t)i;
}

static bool note_faces(void *data, const uint32_t *items, uint32_t count) {
    move_effects *found = data;
    for (uint32_t i = 0; i < count; i++) {
        const gp_piece piece =
            gp_piece_of(&found->mesh->primitives[GLPICK_DIMENSION_FACE], items[i]);
        for (int corner = 0; corner < 3; corner++)
            if (piece.vertices[corner] == found->vertex && piece.corner_count > 3 &&
                !GP_PUSH(found->allocator, found->faces, piece.primitive))
                return false;
    }
    return true;
}

static int compare_numbers(const void *a, const void *b) {
    return GP_COMPARE(*(const uint32_t *)a, *(const uint32_t *)b);
}

static bool note_old_point(move_effects *found, uint32_t vertex) {
    return GP_PUSH(found->allocator, found->old_points, gp_mesh_position(found->mesh, vertex));
}

/* Lists the faces that may need new triangles, and the old positions at which to refit: those of
 * the moved vertices, and of every corner of those faces. */
static bool find_touched(move_effects *found, const glpick_move_desc *move) {
    const gp_primitives *list = &found->mesh->primitives[GLPICK_DIMENSION_FACE];
    for (size_t i = 0; i < move->count; i++) {
        found->vertex = moved_vertex(move, i);
        if (!note_old_point(found, found->vertex))
            return false;
        if (list->size != 3 &&
            !gp_bvh_visit_point(&list->bvh, found->old_points.items[i], note_faces, found))
            return false;
    }
    const size_t listed = found->faces.count;
    uint32_t *faces = found->faces.items;
    if (listed)
        qsort(faces, listed, sizeof *faces, compare_numbers);
    found->faces.count = 0;
    for (size_t i = 0; i < listed; i++) {
        if (found->faces.count && faces[i] == faces[found->faces.count - 1])
            continue;
        const uint32_t face = faces[found->faces.count++] = faces[i];
        for (uint32_t corner = 0; corner < gp_corner_count(list, face); corner++)
            if (!note_old_point(found,
                                gp_corner_vertex(list, gp_first_corner(list, face) + corner)))
                return false;
    }
    return true;
}

static void write_position(gp_mesh *mesh, uint32_t vertex, gp_vec3 position) {
    const float rounded[3] = {(float)position.x, (float)position.y, (float)position.z};
    unsigned char *bytes = mesh->owned_positions + vertex * mesh->stride;
    if (mesh->position_type == GLPICK_DOUBLE)
        memcpy(bytes, &position, sizeof position);
    else
        memcpy(bytes, rounded, sizeof rounded);
}

static bool apply(const gp_allocator *allocator, gp_mesh *mesh, const glpick_move_desc *move,
                  size_t stride, const gp_mesh_change *change) {
    /* Only triangulation can fail, so the old positions are saved only if there are polygons. */
    const gp_primitives *faces = &mesh->primitives[GLPICK_DIMENSION_FACE];
    const size_t saved_count = faces->count && faces->size != 3 ? move->count : 0;
    gp_vec3 *saved = gp_allocate(allocator, saved_count, sizeof *saved);
    if (!saved)
        return false;
    for (size_t i = 0; i < saved_count; i++)
        saved[i] = gp_mesh_position(mesh, moved_vertex(move, i));
    const unsigned char *positions = move->positions;
    for (size_t i = 0; i < move->count; i++)
        write_position(mesh, moved_vertex(move, i),
                       gp_read_position(positions + i * stride, move->position_type));
    const bool done = gp_mesh_refit(allocator, mesh, change);
    for (size_t i = 0; !done && i < saved_count; i++)
        write_position(mesh, moved_vertex(move, i), saved[i]);
    gp_free(allocator, saved);
    return done;
}

glpick_status gp_mesh_move(const gp_allocator *allocator, gp_mesh *mesh,
                           const glpick_move_desc *move, glpick_error *error) {
    size_t stride = move->position_stride;
    gp_aabb aabb;
    GP_TRY(gp_check_positions(move->positions, move->position_type, &stride, move->count, &aabb,
                              error));
    for (size_t i = 0; i < move->count; i++)
        if (moved_vertex(move, i) >= mesh->vertex_count)
            return GP_FAIL_ARGUMENT(error, "vertex %u is out of range: the mesh has %u vertices",
                                    moved_vertex(move, i), mesh->vertex_count);
    const size_t most_vertices = ALWAYS_FEW + mesh->vertex_count / WHOLE_PASS_SHARE;
    move_effects found = {.allocator = allocator, .mesh = mesh};
    bool few = move->count <= most_vertices;
    bool done = gp_mesh_own_positions(allocator, mesh) && (!few || find_touched(&found, move));
    few = few && found.old_points.count <= MOST_POINTS_PER_VERTEX * most_vertices;
    const gp_mesh_change change = {found.faces.items, found.faces.count, found.old_points.items,
                                   found.old_points.count};
    done = done && apply(allocator, mesh, move, stride, few ? &change : NULL);
    GP_RELEASE(allocator, found.faces);
    GP_RELEASE(allocator, found.old_points);
    if (!done)
        return GP_FAIL_MEMORY(error);
    mesh->revision++;
    return GLPICK_OK;
}
