#include "scene/large_faces.h"

#include "base/error.h"
#include "geometry/bvh_refit.h"

#include <stdlib.h>

/* A face is large with more corners than this. */
enum { FEW_CORNERS = 64 };

typedef struct outline {
    const gp_mesh *mesh;
    uint32_t first, count; /* in the faces' corners */
} outline;

static outline outline_of(const gp_mesh *mesh, uint32_t face) {
    const gp_primitives *faces = &mesh->primitives[GLPICK_DIMENSION_FACE];
    return (outline){mesh, gp_first_corner(faces, face), gp_corner_count(faces, face)};
}

static gp_vec3 corner_of(const outline *face, uint32_t corner) {
    return gp_mesh_position(face->mesh,
                            gp_corner_vertex(&face->mesh->primitives[GLPICK_DIMENSION_FACE],
                                             face->first + (corner < face->count ? corner : 0)));
}

static gp_vec3 mean_of(const outline *face) {
    const gp_vec3 start = corner_of(face, 0);
    gp_vec3 sum = {0, 0, 0};
    for (uint32_t i = 1; i < face->count; i++)
        sum = gp_add(sum, gp_sub(corner_of(face, i), start));
    return gp_add(start, gp_scale(sum, 1.0 / face->count));
}

static gp_aabb bound_sides(const void *data, const uint32_t *sides, uint32_t count) {
    gp_aabb aabb = gp_aabb_empty();
    for (uint32_t i = 0; i < count; i++)
        aabb = gp_aabb_with(gp_aabb_with(aabb, corner_of(data, sides[i])),
                            corner_of(data, sides[i] + 1));
    return aabb;
}

/* False if the BVH needed building, and memory ran out. An old one is then still right. */
static bool fit(const gp_allocator *allocator, const gp_mesh *mesh, gp_large_face *large) {
    const outline face = outline_of(mesh, large->face);
    const gp_bvh_input input = {
        .bound = bound_sides, .data = &face, .max_threads = mesh->max_threads};
    large->center = mean_of(&face);
    gp_bvh_refit(&large->sides, &input);
    return (large->sides.node_count && !gp_bvh_needs_rebuild(&large->sides)) ||
           gp_bvh_build(&large->sides, allocator, &input, 0, face.count, NULL);
}

bool gp_large_faces_create(const gp_allocator *allocator, gp_mesh *mesh) {
    const gp_primitives *faces = &mesh->primitives[GLPICK_DIMENSION_FACE];
    for (uint32_t face = 0; !faces->size && face < faces->count; face++)
        if (gp_corner_count(faces, face) > FEW_CORNERS &&
            !(GP_PUSH(allocator, mesh->large_faces, (gp_large_face){.face = face}) &&
              fit(allocator, mesh, &mesh->large_faces.items[mesh->large_faces.count - 1])))
            return false;
    return true;
}

void gp_large_faces_free(const gp_allocator *allocator, gp_mesh *mesh) {
    for (size_t i = 0; i < mesh->large_faces.count; i++)
        gp_bvh_free(&mesh->large_faces.items[i].sides, allocator);
    GP_RELEASE(allocator, mesh->large_faces);
}

void gp_large_faces_refit(const gp_allocator *allocator, gp_mesh *mesh, const uint32_t *faces,
                          size_t count) {
    for (size_t i = 0; i < (faces ? count : mesh->large_faces.count); i++) {
        gp_large_face *large =
            faces ? gp_large_face_of(mesh, faces[i]) : &mesh->large_faces.items[i];
        if (large)
            (void)fit(allocator, mesh, large);
    }
}

static int compare_face(const void *face, const void *large) {
    return GP_COMPARE(*(const uint32_t *)face, ((const gp_large_face *)large)->face);
}

gp_large_face *gp_large_face_of(const gp_mesh *mesh, uint32_t face) {
    if (gp_corner_count(&mesh->primitives[GLPICK_DIMENSION_FACE], face) <= FEW_CORNERS)
        return NULL;
    return bsearch(&face, mesh->large_faces.items, mesh->large_faces.count, sizeof(gp_large_face),
                   compare_face);
}

gp_vec3 gp_face_center(const gp_mesh *mesh, uint32_t face) {
    const gp_large_face *large = gp_large_face_of(mesh, face);
    const outline corners = outline_of(mesh, face);
    return large ? large->center : mean_of(&corners);
}

typedef struct element_search {
    outline face;
    glpick_dimension dimension;
    uint64_t key;
} element_search;

static bool side_has(const element_search *search, uint32_t side) {
    const gp_primitives *faces = &search->face.mesh->primitives[GLPICK_DIMENSION_FACE];
    const uint32_t first = search->face.first, from = gp_corner_vertex(faces, first + side),
                   to = gp_corner_vertex(faces,
                                         first + (side + 1 < search->face.count ? side + 1 : 0));
    return (search->dimension == GLPICK_DIMENSION_LINE ? gp_edge_key(from, to) : from) ==
           search->key;
}

static bool sides_lack(void *data, const uint32_t *sides, uint32_t count) {
    bool has = false;
    for (uint32_t i = 0; i < count; i++)
        has |= side_has(data, sides[i]);
    return !has;
}

bool gp_face_has(const gp_mesh *mesh, uint32_t face, glpick_dimension dimension, uint64_t key) {
    const gp_large_face *large = gp_large_face_of(mesh, face);
    element_search search = {outline_of(mesh, face), dimension, key};
    if (large)
        return !gp_bvh_visit_point(&large->sides, gp_mesh_position(mesh, (uint32_t)key), sides_lack,
                                   &search);
    for (uint32_t side = 0; side < search.face.count; side++)
        if (side_has(&search, side))
            return true;
    return false;
}
