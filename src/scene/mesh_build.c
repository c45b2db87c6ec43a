#include "scene/mesh_build.h"

#include "base/error.h"
#include "geometry/triangulate.h"
#include "scene/adjacency.h"
#include "scene/large_faces.h"

static inline gp_aabb aabb_from_floats(gp_float4 low, gp_float4 high) {
    return (gp_aabb){{GP_LANE(low, 0), GP_LANE(low, 1), GP_LANE(low, 2)},
                     {GP_LANE(high, 0), GP_LANE(high, 1), GP_LANE(high, 2)}};
}

/* Bounds all float positions but the last, from which a load of four floats would overrun. Returns
 * how many it bounded, which is 0 if one is out of range. */
static size_t bound_floats(const unsigned char *bytes, size_t stride, size_t count, gp_aabb *aabb) {
    enum { XYZ = 7 };
    gp_float4 low = gp_splat_float(HUGE_VALF), high = gp_splat_float(-HUGE_VALF);
    gp_int4 not_nan = gp_splat_int(-1);
    for (size_t i = 0; i + 1 < count; i++) {
        const gp_float4 at = gp_load_floats(bytes + i * stride);
        low = gp_min4(low, at);
        high = gp_max4(high, at);
        not_nan = gp_and4(not_nan, gp_at_least4(at, low));
    }
    const gp_aabb all = aabb_from_floats(low, high);
    if ((gp_mask_bits(not_nan) & XYZ) != XYZ || !gp_in_range(all.min) || !gp_in_range(all.max))
        return 0;
    *aabb = all;
    return count - 1;
}

glpick_status gp_check_positions(const void *positions, glpick_position_type type, size_t *stride,
                                 size_t count, gp_aabb *aabb, glpick_error *error) {
    GP_CHECK_ENUM(type, GLPICK_DOUBLE, "position type", error);
    if (count > GLPICK_MAX_COUNT)
        return GP_FAIL(error, GLPICK_ERROR_LIMIT, "out of IDs: %zu vertices, and the limit is %u",
                       count, GLPICK_MAX_COUNT);
    if (count && !positions)
        return GP_FAIL_ARGUMENT(error, "positions is NULL, for %zu vertices", count);
    if (!*stride)
        *stride = gp_position_size(type);
    if (*stride < gp_position_size(type))
        return GP_FAIL_ARGUMENT(error,
                                "the position stride is %zu bytes, less than a position's %zu",
                                *stride, gp_position_size(type));
    gp_aabb all = gp_aabb_empty();
    for (size_t i = type == GLPICK_FLOAT ? bound_floats(positions, *stride, count, &all) : 0;
         i < count; i++) {
        const gp_vec3 position =
            gp_read_position((const unsigned char *)positions + i * *stride, type);
        if (!gp_in_range(position))
            return GP_FAIL_ARGUMENT(error, "position %zu is NaN, infinite or above 1e30", i);
        all = gp_aabb_with(all, position);
    }
    *aabb = all;
    return GLPICK_OK;
}

bool gp_mesh_own_positions(const gp_allocator *allocator, gp_mesh *mesh) {
    if (mesh->owned_positions)
        return true;
    const size_t size = gp_position_size(mesh->position_type);
    const bool packed = mesh->stride == size;
    unsigned char *copy = packed
                              ? gp_duplicate(allocator, mesh->positions, mesh->vertex_count, size)
                              : gp_allocate(allocator, mesh->vertex_count, size);
    if (!copy)
        return false;
    for (size_t i = 0; !packed && i < mesh->vertex_count; i++)
        memcpy(copy + i * size, mesh->positions + i * mesh->stride, size);
    mesh->positions = mesh->owned_positions = copy;
    mesh->stride = size;
    return true;
}

/* Most meshes are indexed triangles of floats, and most of a BVH's build time is spent finding
 * their centres and AABBs. So they have SIMD versions of both. */

static inline gp_float4 float_corner(const gp_mesh_list *pieces, size_t place) {
    const uint32_t vertex = pieces->list->corners[place];
    const unsigned char *bytes = pieces->mesh->positions + vertex * pieces->mesh->stride;
    float last[4] = {0};
    /* Reading a fourth float is quicker, and it is there for all vertices but the last. */
    if (vertex + 1 == pieces->mesh->vertex_count)
        bytes = memcpy(last, bytes, 3 * sizeof(float));
    return gp_load_floats(bytes);
}

static void float_triangle_centers(const void *data, uint32_t first, uint32_t count,
                                   gp_float4 *centers) {
    const gp_mesh_list pieces = *(const gp_mesh_list *)data;
    for (size_t i = 0, place = 3 * (size_t)first; i < count; i++, place += 3) {
        const gp_float4 a = float_corner(&pieces, place), b = float_corner(&pieces, place + 1),
                        c = float_corner(&pieces, place + 2);
        centers[i] = gp_mul4(gp_add4(gp_min4(a, gp_min4(b, c)), gp_max4(a, gp_max4(b, c))),
                             gp_splat_float(0.5f));
    }
}

static gp_aabb bound_float_triangles(const void *data, const uint32_t *items, uint32_t count) {
    const gp_mesh_list *pieces = data;
    gp_float4 low = float_corner(pieces, 3 * (size_t)items[0]), high = low;
    for (uint32_t i = 0; i < count; i++)
        for (size_t corner = 0; corner < 3; corner++) {
            const gp_float4 at = float_corner(pieces, 3 * (size_t)items[i] + corner);
            low = gp_min4(low, at);
            high = gp_max4(high, at);
        }
    return aabb_from_floats(low, high);
}

static void prefetch_triangles(const void *data, const uint32_t *items, uint32_t count) {
    const gp_mesh_list *pieces = data;
    for (uint32_t i = 0; i < count; i++)
        for (size_t corner = 0; corner < 3; corner++)
            gp_prefetch(pieces->mesh->positions +
                        pieces->list->corners[3 * (size_t)items[i] + corner] *
                            pieces->mesh->stride);
}

static int piece_points(const void *data, uint32_t item, gp_vec3 points[GP_ITEM_POINTS]) {
    const gp_mesh_list *pieces = data;
    uint32_t vertices[3];
    gp_piece_vertices(pieces->list, item, vertices);
    for (int corner = 0; corner < 3; corner++)
        points[corner] = gp_mesh_position(pieces->mesh, vertices[corner]);
    const uint32_t primitive = gp_piece_primitive(pieces->list, item);
    if (gp_corner_count(pieces->list, primitive) <= 3 ||
        gp_first_piece(pieces->list, primitive) != item)
        return 3;
    points[3] = gp_face_center(pieces->mesh, primitive);
    return 4;
}

static gp_aabb bound_pieces(const void *data, const uint32_t *items, uint32_t count) {
    gp_aabb aabb = gp_aabb_empty();
    for (uint32_t i = 0; i < count; i++) {
        gp_vec3 points[GP_ITEM_POINTS];
        for (int point = piece_points(data, items[i], points); point-- > 0;)
            aabb = gp_aabb_with(aabb, points[point]);
    }
    return aabb;
}

static gp_aabb bound_points(const void *data, const uint32_t *items, uint32_t count) {
    const gp_mesh_list *pieces = data;
    gp_aabb aabb = gp_aabb_empty();
    for (uint32_t i = 0; i < count; i++)
        aabb = gp_aabb_with(
            aabb, gp_mesh_position(pieces->mesh, gp_corner_vertex(pieces->list, items[i])));
    return aabb;
}

gp_bvh_input gp_piece_input(const gp_mesh_list *pieces) {
    gp_bvh_input input = {
        .bound = bound_points, .data = pieces, .max_threads = pieces->mesh->max_threads};
    if (pieces->list->size == 1)
        return input;
    input.bound = bound_pieces;
    input.points = piece_points;
    if (pieces->list->size != 3 || !pieces->list->corners)
        return input;
    input.prefetch = prefetch_triangles;
    if (pieces->mesh->position_type == GLPICK_FLOAT) {
        input.bound = bound_float_triangles;
        input.centers = float_triangle_centers;
    }
    return input;
}

void gp_mesh_join_aabbs(gp_mesh *mesh) {
    mesh->aabb = gp_aabb_empty();
    for (int dimension = 0; dimension < GP_DIMENSIONS; dimension++)
        if (mesh->primitives[dimension].count)
            mesh->aabb = gp_aabb_join(mesh->aabb, mesh->primitives[dimension].bvh.aabb);
}

typedef GP_ARRAY(gp_vec3) position_list;

/* Writes one face's triangles to `triangles`, or in a list of quads, its flag to `flipped`. */
static bool triangulate_face(const gp_allocator *allocator, const gp_mesh *mesh, uint32_t face,
                             position_list *corners, uint32_t *triangles, uint8_t *flipped) {
    const gp_primitives *list = &mesh->primitives[GLPICK_DIMENSION_FACE];
    const uint32_t first = gp_first_corner(list, face), count = gp_corner_count(list, face);
    if (!GP_RESERVE(allocator, *corners, count))
        return false;
    for (uint32_t i = 0; i < count; i++)
        corners->items[i] = gp_mesh_position(mesh, gp_corner_vertex(list, first + i));
    if (!flipped)
        return gp_triangulate(allocator, corners->items, count, triangles);
    *flipped = gp_quad_is_flipped(corners->items);
    return true;
}

bool gp_mesh_triangulate(const gp_allocator *allocator, gp_mesh *mesh, const uint32_t *faces,
                         size_t count, size_t *recut_count) {
    gp_primitives *list = &mesh->primitives[GLPICK_DIMENSION_FACE];
    if (list->size == 3 || !count)
        return true;
    size_t numbers = 0;
    for (size_t i = 0; !list->size && i < count; i++)
        numbers += 3 * (size_t)(gp_corner_count(list, faces ? faces[i] : (uint32_t)i) - 2);
    uint32_t *fresh = gp_allocate(allocator, numbers, sizeof *fresh);
    position_list corners = {0};
    bool done = fresh;
    for (size_t i = 0, used = 0; done && i < count; i++) {
        const uint32_t face = faces ? faces[i] : (uint32_t)i;
        done = triangulate_face(allocator, mesh, face, &corners, fresh + used,
                                list->size ? &list->flipped[face] : NULL);
        used += list->size ? 0 : 3 * (size_t)(gp_corner_count(list, face) - 2);
    }
    for (size_t i = 0, used = 0; done && !list->size && i < count; i++) {
        const uint32_t face = faces ? faces[i] : (uint32_t)i;
        const size_t size = 3 * (size_t)(gp_corner_count(list, face) - 2);
        uint32_t *old = list->triangles + 3 * (size_t)gp_first_piece(list, face);
        for (size_t k = 0; recut_count && k < size; k += 3)
            *recut_count += memcmp(old + k, fresh + used + k, 3 * sizeof *old) != 0;
        memcpy(old, fresh + used, size * sizeof *old);
        used += size;
    }
    GP_RELEASE(allocator, corners);
    gp_free(allocator, fresh);
    return done;
}

static bool allocate_triangles(const gp_allocator *allocator, gp_primitives *faces) {
    if (faces->size == 4)
        return (faces->flipped = gp_allocate(allocator, faces->count, 1)) != NULL;
    if (faces->size || !faces->count)
        return true;
    faces->triangles = gp_allocate(allocator, faces->piece_count, 3 * sizeof(uint32_t));
    faces->piece_faces = gp_allocate(allocator, faces->piece_count, sizeof(uint32_t));
    if (!faces->triangles || !faces->piece_faces)
        return false;
    for (uint32_t face = 0, piece = 0; face < faces->count; face++)
        for (; piece < gp_first_piece(faces, face + 1); piece++)
            faces->piece_faces[piece] = face;
    return true;
}

bool gp_mesh_build(const gp_allocator *allocator, gp_mesh *mesh, const gp_aabb *domain) {
    gp_primitives *faces = &mesh->primitives[GLPICK_DIMENSION_FACE];
    if (!allocate_triangles(allocator, faces) ||
        !gp_mesh_triangulate(allocator, mesh, NULL, faces->count, NULL) ||
        !gp_large_faces_create(allocator, mesh))
        return false;
    for (gp_primitives *list = mesh->primitives; list != mesh->primitives + GP_DIMENSIONS; list++) {
        const gp_mesh_list pieces = {mesh, list};
        const gp_bvh_input input = gp_piece_input(&pieces);
        if (!gp_bvh_build(&list->bvh, allocator, &input, 0, list->piece_count, domain))
            return false;
    }
    gp_mesh_join_aabbs(mesh);
    return true;
}

void gp_mesh_unbuild(const gp_allocator *allocator, gp_mesh *mesh) {
    for (gp_primitives *list = mesh->primitives; list != mesh->primitives + GP_DIMENSIONS; list++) {
        gp_free(allocator, list->flipped);
        gp_free(allocator, list->triangles);
        gp_free(allocator, list->piece_faces);
        gp_bvh_free(&list->bvh, allocator);
        gp_adjacency_free(allocator, list->adjacency);
    }
    gp_large_faces_free(allocator, mesh);
    GP_RELEASE(allocator, mesh->moved);
    gp_free(allocator, mesh->edges.keys);
    gp_free(allocator, mesh->groups.keys);
}
