/* Moves vertices, and brings what depends on them up to date. Each list's BVH follows in one of
 * three ways. An ordinary one is refitted at the old positions. One where that has proved slow gets
 * an adjacency table, and is edited piece by piece. And any is refitted whole if much has moved, or
 * if there is no memory for the other two. */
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

typedef struct mover {
    const gp_allocator *allocator;
    gp_mesh *mesh;
    const glpick_move_desc *move;
    bool few;
    point_list old_positions; /* of the moved vertices */

    /* For quads and polygons, all of whose pieces may change when one corner moves. */
    bool few_faces;
    gp_number_list faces;
    point_list old_corners; /* one of each piece of those faces */
    size_t recut_count;     /* the pieces that have got other corners */
} mover;

static uint32_t moved_vertex(const glpick_move_desc *move, size_t i) {
    return move->vertices ? move->vertices[i] : (uint32_t)i;
}

static bool has_polygons(const gp_primitives *list) {
    return list->count && (!list->size || list->size == 4);
}

static size_t search_budget(const gp_primitives *list) {
    return GP_USUAL_SEARCH + list->piece_count / PIECES_PER_WASTED_AABB - list->wasted_search;
}

static void end_search(gp_primitives *list, size_t budget_left) {
    const size_t spent = search_budget(list) - budget_left;
    list->wasted_search += spent > GP_USUAL_SEARCH ? spent - GP_USUAL_SEARCH : 0;
}

/* This and the next are false if one pass over the list is quicker, or memory runs out. */
static bool find_primitives(const mover *work, gp_primitives *list, gp_number_list *found) {
    for (size_t i = 0; i < work->move->count; i++) {
        const uint32_t vertex = moved_vertex(work->move, i);
        size_t budget = search_budget(list);
        if (!gp_primitives_at(work->allocator, work->mesh, list, vertex, &budget, found) &&
            !(gp_adjacency_create(work->allocator, work->mesh, list) &&
              gp_primitives_at(work->allocator, work->mesh, list, vertex, &budget, found)))
            return false;
        end_search(list, budget);
        if (gp_bvh_are_many(found->count, list->piece_count))
            return false;
    }
    gp_sort_numbers(found);
    return true;
}

static bool list_pieces(const mover *work, const gp_primitives *list,
                        const gp_number_list *primitives, gp_number_list *pieces) {
    for (size_t i = 0; i < primitives->count; i++) {
        const uint32_t first = gp_first_piece(list, primitives->items[i]),
                       end = gp_first_piece(list, primitives->items[i] + 1);
        if (gp_bvh_are_many(pieces->count + (end - first), list->piece_count))
            return false;
        for (uint32_t piece = first; piece < end; piece++)
            if (!GP_PUSH(work->allocator, *pieces, piece))
                return false;
    }
    return true;
}

static bool find_faces(mover *work, gp_primitives *faces) {
    gp_number_list pieces = {0};
    bool done = find_primitives(work, faces, &work->faces) &&
                list_pieces(work, faces, &work->faces, &pieces);
    /* The middle corner is not the hub of a fan, where a search would be slow. */
    for (size_t i = 0; done && i < pieces.count; i++)
        done =
            GP_PUSH(work->allocator, work->old_corners,
                    gp_mesh_position(work->mesh, gp_piece_of(faces, pieces.items[i]).vertices[1]));
    GP_RELEASE(work->allocator, pieces);
    return done;
}

static bool refit_by_position(const mover *work, gp_primitives *list, const gp_bvh_input *input) {
    const point_list *points = has_polygons(list) ? &work->old_corners : &work->old_positions;
    bool done = !list->adjacency;
    for (size_t i = 0; done && i < points->count; i++) {
        size_t budget = search_budget(list);
        done = gp_bvh_refit_at(&list->bvh, input, points->items[i], &budget);
        end_search(list, budget);
    }
    return done;
}

/* Sets `*stuck` if the BVH itself could not take the edit. */
static bool edit_by_table(const mover *work, gp_primitives *list, const gp_bvh_input *input,
                          bool *stuck) {
    gp_number_list primitives = {0}, pieces = {0};
    const bool few = gp_adjacency_create(work->allocator, work->mesh, list) &&
                     find_primitives(work, list, &primitives) &&
                     list_pieces(work, list, &primitives, &pieces);
    *stuck = few && !gp_bvh_edit(&list->bvh, &list->adjacency->links, work->allocator, input,
                                 list->piece_count, pieces.items, pieces.count);
    GP_RELEASE(work->allocator, primitives);
    GP_RELEASE(work->allocator, pieces);
    return few && !*stuck;
}

static void follow_move(const mover *work, gp_primitives *list) {
    const gp_mesh_list pieces = {work->mesh, list};
    const gp_bvh_input input = gp_piece_input(&pieces);
    const bool polygons = has_polygons(list);
    bool rebuild = polygons && gp_bvh_are_many(work->recut_count, list->piece_count);
    const bool followed =
        (polygons ? work->few_faces : work->few) &&
        (refit_by_position(work, list, &input) || edit_by_table(work, list, &input, &rebuild));
    if (!followed)
        gp_bvh_refit(&list->bvh, &input);
    rebuild = rebuild || gp_bvh_needs_rebuild(&list->bvh);
    if (list->adjacency && (rebuild || !followed))
        gp_bvh_unlink(&list->adjacency->links, work->allocator);
    /* A loose BVH is only slow, so it stays if there is no memory to rebuild it. */
    if (rebuild)
        (void)gp_bvh_build(&list->bvh, work->allocator, &input, 0, list->piece_count,
                           &list->bvh.aabb);
}

static void write_position(gp_mesh *mesh, uint32_t vertex, gp_vec3 position) {
    const float rounded[3] = {(float)position.x, (float)position.y, (float)position.z};
    unsigned char *bytes = mesh->owned_positions + vertex * mesh->stride;
    if (mesh->position_type == GLPICK_DOUBLE)
        memcpy(bytes, &position, sizeof position);
    else
        memcpy(bytes, rounded, sizeof rounded);
}

/* False, with the mesh as it was, if memory runs out. */
static bool apply(mover *work, size_t stride) {
    gp_mesh *mesh = work->mesh;
    const glpick_move_desc *move = work->move;
    gp_primitives *faces = &mesh->primitives[GLPICK_DIMENSION_FACE];
    /* A whole pass needs the old positions only to put them back, if triangulation fails. */
    const size_t saved = work->few || has_polygons(faces) ? move->count : 0;
    if (!gp_mesh_own_positions(work->allocator, mesh) ||
        !GP_RESERVE(work->allocator, work->old_positions, saved))
        return false;
    for (size_t i = 0; i < saved; i++)
        work->old_positions.items[i] = gp_mesh_position(mesh, moved_vertex(move, i));
    work->old_positions.count = saved;
    work->few_faces = work->few && has_polygons(faces) && find_faces(work, faces);

    const unsigned char *positions = move->positions;
    for (size_t i = 0; i < move->count; i++)
        write_position(mesh, moved_vertex(move, i),
                       gp_read_position(positions + i * stride, move->position_type));
    const uint32_t *changed = work->few_faces ? work->faces.items : NULL;
    const size_t changed_count = work->few_faces ? work->faces.count : faces->count;
    if (!gp_mesh_triangulate(work->allocator, mesh, changed, changed_count, &work->recut_count)) {
        for (size_t i = 0; i < saved; i++)
            write_position(mesh, moved_vertex(move, i), work->old_positions.items[i]);
        return false;
    }
    if (changed_count)
        gp_large_faces_refit(work->allocator, mesh, changed, changed_count);
    for (gp_primitives *list = mesh->primitives; list != mesh->primitives + GP_DIMENSIONS; list++)
        if (list->count)
            follow_move(work, list);
    gp_mesh_join_aabbs(mesh);
    return true;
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
    mover work = {.allocator = allocator,
                  .mesh = mesh,
                  .move = move,
                  .few = move->count <= ALWAYS_FEW + mesh->vertex_count / WHOLE_PASS_SHARE};
    const bool done = apply(&work, stride);
    GP_RELEASE(allocator, work.old_positions);
    GP_RELEASE(allocator, work.faces);
    GP_RELEASE(allocator, work.old_corners);
    if (!done)
        return GP_FAIL_MEMORY(error);
    mesh->revision++;
    return GLPICK_OK;
}
