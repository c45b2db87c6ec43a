/* Moves vertices, and brings what depends on them up to date.
 *
 * An ordinary mesh follows a small move at once: its BVHs are refitted at the old positions. Where
 * that proves slow, the move is only noted, and the next query catches up with all such moves
 * together. It goes piece by piece through an adjacency table, or if much has moved or there is no
 * memory for that, by one pass over everything. */
#include "scene/mesh_move.h"

#include "base/error.h"
#include "geometry/bvh_refit.h"
#include "scene/adjacency.h"
#include "scene/large_faces.h"
#include "scene/mesh_build.h"

/* A move of more than ALWAYS_FEW vertices plus one in WHOLE_PASS_SHARE is a pass over the mesh. */
enum { WHOLE_PASS_SHARE = 32, ALWAYS_FEW = 16 };
/* Searches by position may enter one AABB more than usual for this many pieces. By then they have
 * taken about as long as making a table does. */
enum { PIECES_PER_WASTED_AABB = 8 };

typedef GP_ARRAY(gp_vec3) point_list;

static uint32_t moved_vertex(const glpick_move_desc *move, size_t i) {
    return move->vertices ? move->vertices[i] : (uint32_t)i;
}

static bool has_polygons(const gp_primitives *list) {
    return list->count && (!list->size || list->size == 4);
}

static bool are_few(const gp_mesh *mesh, size_t vertex_count) {
    return vertex_count <= ALWAYS_FEW + mesh->vertex_count / WHOLE_PASS_SHARE;
}

/* What some moved vertices touch in one list. */
typedef struct touched {
    gp_number_list primitives, pieces;
    bool many; /* so many that one pass over the list is quicker */
} touched;

static void release(const gp_allocator *allocator, touched *found) {
    GP_RELEASE(allocator, found->primitives);
    GP_RELEASE(allocator, found->pieces);
}

static size_t search_budget(const gp_primitives *list) {
    return GP_USUAL_SEARCH + list->piece_count / PIECES_PER_WASTED_AABB - list->wasted_search;
}

static void end_search(gp_primitives *list, size_t budget_left) {
    const size_t spent = search_budget(list) - budget_left;
    list->wasted_search += spent > GP_USUAL_SEARCH ? spent - GP_USUAL_SEARCH : 0;
}

/* Every piece of a face may change when one of its corners moves. False if the pieces are many, or
 * if memory or the search's budget runs out. */
static bool find_touched(const gp_allocator *allocator, const gp_mesh *mesh, gp_primitives *list,
                         const glpick_move_desc *move, touched *found) {
    for (size_t i = 0; i < move->count && !found->many; i++) {
        size_t budget = search_budget(list);
        if (!gp_primitives_at(allocator, mesh, list, moved_vertex(move, i), &budget,
                              &found->primitives))
            return false;
        end_search(list, budget);
        found->many = gp_bvh_are_many(found->primitives.count, list->piece_count);
    }
    if (!found->many)
        gp_sort_numbers(&found->primitives);
    for (size_t i = 0; i < found->primitives.count && !found->many; i++) {
        const uint32_t first = gp_first_piece(list, found->primitives.items[i]),
                       end = gp_first_piece(list, found->primitives.items[i] + 1);
        found->many = gp_bvh_are_many(found->pieces.count + (end - first), list->piece_count);
        for (uint32_t piece = first; piece < end && !found->many; piece++)
            if (!GP_PUSH(allocator, found->pieces, piece))
                return false;
    }
    return !found->many;
}

/* Triangulates the listed faces again, or with NULL, all. False if memory runs out, and they then
 * keep their old triangles. */
static bool recut(const gp_allocator *allocator, gp_mesh *mesh, const gp_number_list *faces,
                  size_t *recut_count) {
    const uint32_t *numbers = faces ? faces->items : NULL;
    const size_t count = faces ? faces->count : mesh->primitives[GLPICK_DIMENSION_FACE].count;
    if (count)
        gp_large_faces_refit(allocator, mesh, numbers, count);
    return gp_mesh_triangulate(allocator, mesh, numbers, count, recut_count);
}

/* A loose BVH is only slow, so it stays if there is no memory to rebuild it. */
static void rebuild(const gp_allocator *allocator, gp_primitives *list, const gp_bvh_input *input) {
    if (list->adjacency)
        gp_bvh_unlink(&list->adjacency->links, allocator);
    (void)gp_bvh_build(&list->bvh, allocator, input, 0, list->piece_count, &list->bvh.aabb);
}

static bool catch_up_list(const gp_allocator *allocator, gp_mesh *mesh, gp_primitives *list) {
    const gp_mesh_list pieces = {mesh, list};
    const gp_bvh_input input = gp_piece_input(&pieces);
    const glpick_move_desc move = {.vertices = mesh->moved.items, .count = mesh->moved.count};
    touched found = {0};
    size_t recut_count = 0;
    const bool few = !mesh->all_moved && gp_adjacency_create(allocator, mesh, list) &&
                     find_touched(allocator, mesh, list, &move, &found);
    const bool done =
        !has_polygons(list) || recut(allocator, mesh, few ? &found.primitives : NULL, &recut_count);
    const bool edited =
        few && gp_bvh_edit(&list->bvh, &list->adjacency->links, allocator, &input,
                           list->piece_count, found.pieces.items, found.pieces.count);
    release(allocator, &found);
    if (!edited && list->adjacency)
        gp_bvh_unlink(&list->adjacency->links, allocator);
    if (!edited)
        gp_bvh_refit(&list->bvh, &input);
    if ((few && !edited) || gp_bvh_are_many(recut_count, list->piece_count) ||
        gp_bvh_needs_rebuild(&list->bvh))
        rebuild(allocator, list, &input);
    return done;
}

bool gp_mesh_catch_up(const gp_allocator *allocator, gp_mesh *mesh) {
    bool done = true;
    for (gp_primitives *list = mesh->primitives; list != mesh->primitives + GP_DIMENSIONS; list++)
        if (list->count)
            done = catch_up_list(allocator, mesh, list) && done;
    gp_mesh_join_aabbs(mesh);
    mesh->moved.count = 0;
    mesh->all_moved = !done;
    return done;
}

static void put_off(const gp_allocator *allocator, gp_mesh *mesh, const glpick_move_desc *move) {
    const size_t wanted = mesh->moved.count + move->count;
    mesh->all_moved =
        mesh->all_moved || !are_few(mesh, wanted) || !GP_RESERVE(allocator, mesh->moved, wanted);
    for (size_t i = 0; i < move->count && !mesh->all_moved; i++)
        mesh->moved.items[mesh->moved.count++] = moved_vertex(move, i);
}

/* What an ordinary mesh must know from before a move, in order to follow it at once. */
typedef struct old_places {
    point_list vertices;
    touched polygons;
    point_list corners; /* one of each of the polygons' pieces */
} old_places;

static bool find_old_places(const gp_allocator *allocator, gp_mesh *mesh,
                            const glpick_move_desc *move, old_places *old) {
    gp_primitives *faces = &mesh->primitives[GLPICK_DIMENSION_FACE];
    bool done = !gp_mesh_is_behind(mesh) && are_few(mesh, move->count);
    for (int dimension = 0; dimension < GP_DIMENSIONS; dimension++)
        done = done && !mesh->primitives[dimension].adjacency;
    for (size_t i = 0; done && i < move->count; i++)
        done = GP_PUSH(allocator, old->vertices, gp_mesh_position(mesh, moved_vertex(move, i)));
    done = done &&
           (!has_polygons(faces) || find_touched(allocator, mesh, faces, move, &old->polygons));
    /* The middle corner is not the hub of a fan, where a search would be slow. */
    for (size_t i = 0; done && i < old->polygons.pieces.count; i++)
        done = GP_PUSH(
            allocator, old->corners,
            gp_mesh_position(mesh, gp_piece_of(faces, old->polygons.pieces.items[i]).vertices[1]));
    return done;
}

static bool refit_at(const gp_allocator *allocator, gp_mesh *mesh, gp_primitives *list,
                     const point_list *points) {
    const gp_mesh_list pieces = {mesh, list};
    const gp_bvh_input input = gp_piece_input(&pieces);
    for (size_t i = 0; i < points->count; i++) {
        size_t budget = search_budget(list);
        if (!gp_bvh_refit_at(&list->bvh, &input, points->items[i], &budget))
            return false;
        end_search(list, budget);
    }
    if (gp_bvh_needs_rebuild(&list->bvh))
        rebuild(allocator, list, &input);
    return true;
}

static bool follow_at_once(const gp_allocator *allocator, gp_mesh *mesh, const old_places *old) {
    bool done = recut(allocator, mesh, &old->polygons.primitives, NULL);
    for (gp_primitives *list = mesh->primitives; list != mesh->primitives + GP_DIMENSIONS; list++)
        if (done && list->count)
            done = refit_at(allocator, mesh, list,
                            has_polygons(list) ? &old->corners : &old->vertices);
    if (done)
        gp_mesh_join_aabbs(mesh);
    return done;
}

static void write_position(gp_mesh *mesh, uint32_t vertex, gp_vec3 position) {
    const float rounded[3] = {(float)position.x, (float)position.y, (float)position.z};
    unsigned char *bytes = mesh->owned_positions + vertex * mesh->stride;
    if (mesh->position_type == GLPICK_DOUBLE)
        memcpy(bytes, &position, sizeof position);
    else
        memcpy(bytes, rounded, sizeof rounded);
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
    if (!gp_mesh_own_positions(allocator, mesh))
        return GP_FAIL_MEMORY(error);
    old_places old = {0};
    const bool ordinary = find_old_places(allocator, mesh, move, &old);
    const unsigned char *positions = move->positions;
    for (size_t i = 0; i < move->count; i++)
        write_position(mesh, moved_vertex(move, i),
                       gp_read_position(positions + i * stride, move->position_type));
    mesh->all_moved |= old.polygons.many;
    if (!ordinary || !follow_at_once(allocator, mesh, &old))
        put_off(allocator, mesh, move);
    GP_RELEASE(allocator, old.vertices);
    GP_RELEASE(allocator, old.corners);
    release(allocator, &old.polygons);
    mesh->revision++;
    return GLPICK_OK;
}
