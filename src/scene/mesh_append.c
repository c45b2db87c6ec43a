/* Appends a draw to a mesh. The draw is made a mesh of its own over all the vertices, which checks
 * it and undoes its draw mode. The two meshes are then described as one face list. */
#include "base/error.h"
#include "scene/adjacency.h"
#include "scene/material.h"
#include "scene/mesh_build.h"

typedef struct join {
    const gp_allocator *allocator;
    const gp_mesh *old;
    const glpick_mesh_desc *given;
    glpick_mesh_desc shifted; /* `given`, over the old vertices and the new */
    unsigned char *positions;
    gp_number_list loose[2]; /* its points and lines */
    gp_mesh *added;
    gp_number_list corners[GP_DIMENSIONS], tags[GP_DIMENSIONS], face_sizes, face_materials;
    GP_ARRAY(float) uvs; /* for each corner */
    GP_ARRAY(glpick_material *) materials;
} join;

/* Floats become doubles if either part has doubles. */
static glpick_status join_positions(join *work, glpick_error *error) {
    const glpick_mesh_desc *given = work->given;
    const uint32_t first = work->old->vertex_count;
    size_t stride = given->position_stride;
    gp_aabb domain;
    GP_TRY(gp_check_positions(given->positions, given->position_type, &stride, given->vertex_count,
                              &domain, error));
    const glpick_position_type type =
        given->position_type == GLPICK_DOUBLE ? GLPICK_DOUBLE : work->old->position_type;
    const size_t count = first + given->vertex_count, size = gp_position_size(type);
    if (count > GLPICK_MAX_COUNT)
        return GP_FAIL(error, GLPICK_ERROR_LIMIT, "out of IDs: %zu vertices, and the limit is %u",
                       count, GLPICK_MAX_COUNT);
    if (!(work->positions = gp_allocate(work->allocator, count, size)))
        return GP_FAIL_MEMORY(error);
    const unsigned char *new_positions = given->positions;
    for (uint32_t i = 0; i < count; i++) {
        const gp_vec3 at = i < first ? gp_mesh_position(work->old, i)
                                     : gp_read_position(new_positions + (i - first) * stride,
                                                        given->position_type);
        const float rounded[3] = {(float)at.x, (float)at.y, (float)at.z};
        memcpy(work->positions + i * size, type == GLPICK_DOUBLE ? (const void *)&at : rounded,
               size);
    }
    work->shifted.positions = work->positions;
    work->shifted.position_type = type;
    work->shifted.position_stride = 0;
    work->shifted.vertex_count = count;
    return GLPICK_OK;
}

/* A number that is out of range stays so. */
static bool shift_loose(const join *work, const uint32_t **numbers, size_t count,
                        gp_number_list *shifted) {
    for (size_t i = 0; *numbers && i < count; i++) {
        const uint32_t number = (*numbers)[i];
        if (!GP_PUSH(work->allocator, *shifted,
                     number > GLPICK_MAX_COUNT ? number : number + work->old->vertex_count))
            return false;
    }
    *numbers = shifted->items;
    return true;
}

static glpick_status make_added(join *work, glpick_error *error) {
    glpick_mesh_desc *draw = &work->shifted;
    const uint32_t first = work->old->vertex_count;
    *draw = *work->given;
    GP_TRY(join_positions(work, error));
    draw->flags = (draw->flags & ~(uint32_t)GLPICK_MESH_APPEND) | GLPICK_MESH_BORROW;
    /* UVs that go by vertex are taken from `given`: see uv_of. */
    if (!(draw->flags & GLPICK_MESH_CORNER_UVS && draw->indices))
        draw->uvs = NULL;
    if (draw->indices ? draw->base_vertex > (int32_t)(GLPICK_MAX_COUNT - first)
                      : draw->first > work->given->vertex_count)
        return GP_FAIL_ARGUMENT(error, "`base_vertex` or `first` is past the new vertices");
    if (draw->indices)
        draw->base_vertex += (int32_t)first;
    else
        draw->first += first;
    if (draw->point_count <= GLPICK_MAX_COUNT && draw->line_count <= GLPICK_MAX_COUNT &&
        !(shift_loose(work, &draw->points, draw->point_count, &work->loose[0]) &&
          shift_loose(work, &draw->lines, 2 * draw->line_count, &work->loose[1])))
        return GP_FAIL_MEMORY(error);
    return gp_mesh_create(work->allocator, work->old->max_threads, draw, &work->added, error);
}

/* The UV of a corner of either part. One that has none gets zeros. */
static const float *uv_of(const join *work, const gp_mesh *part, uint32_t place, uint32_t vertex) {
    static const float NO_UV[2];
    const gp_mesh *old = work->old;
    if (part->uvs)
        return part->uvs + 2 * (size_t)(part->corner_uvs ? place : vertex);
    if (vertex >= old->vertex_count)
        return work->given->uvs ? work->given->uvs + 2 * (size_t)(vertex - old->vertex_count)
                                : NO_UV;
    return old->uvs && !old->corner_uvs ? old->uvs + 2 * (size_t)vertex : NO_UV;
}

static bool add_faces(join *work, const gp_mesh *part) {
    const gp_allocator *allocator = work->allocator;
    const gp_primitives *faces = &part->primitives[GLPICK_DIMENSION_FACE];
    const uint32_t first_material = (uint32_t)work->materials.count;
    const bool has_materials = work->old->material_count || work->added->material_count;
    bool done = true;
    for (size_t i = 0; done && has_materials && (!i || i < part->material_count); i++) {
        glpick_material *material = part->material_count ? part->materials[i] : NULL;
        /* NOLINTNEXTLINE(bugprone-sizeof-expression): the items are pointers */
        done = GP_PUSH(allocator, work->materials, material);
    }
    for (uint32_t face = 0; done && face < faces->count; face++)
        done = GP_PUSH(allocator, work->face_sizes, gp_corner_count(faces, face)) &&
               (!has_materials ||
                GP_PUSH(allocator, work->face_materials,
                        first_material + (part->face_materials ? part->face_materials[face] : 0)));
    const uint32_t corners = faces->count ? gp_first_corner(faces, faces->count) : 0;
    for (uint32_t i = 0; done && (work->old->uvs || work->given->uvs) && i < corners; i++) {
        const float *uv = uv_of(work, part, i, gp_corner_vertex(faces, i));
        done = GP_PUSH(allocator, work->uvs, uv[0]) && GP_PUSH(allocator, work->uvs, uv[1]);
    }
    return done;
}

static bool add_part(join *work, const gp_mesh *part) {
    bool done = add_faces(work, part);
    for (int dimension = 0; dimension < GP_DIMENSIONS; dimension++) {
        const gp_primitives *list = &part->primitives[dimension];
        const uint32_t corners = list->count ? gp_first_corner(list, list->count) : 0;
        const bool tagged =
            work->old->primitives[dimension].tags || work->added->primitives[dimension].tags;
        for (uint32_t i = 0; done && i < corners; i++)
            done = GP_PUSH(work->allocator, work->corners[dimension], gp_corner_vertex(list, i));
        for (uint32_t i = 0; done && tagged && i < list->count; i++)
            done = GP_PUSH(work->allocator, work->tags[dimension], gp_primitive_tag(list, i));
    }
    return done;
}

/* Carries over what a description cannot say. False if memory runs out. */
static bool inherit(const join *work, gp_mesh *mesh) {
    const gp_mesh *old = work->old, *added = work->added;
    const uint32_t old_faces = old->primitives[GLPICK_DIMENSION_FACE].count,
                   added_faces = added->primitives[GLPICK_DIMENSION_FACE].count;
    mesh->precision =
        old->precision.most > added->precision.most ? old->precision : added->precision;
    mesh->is_strip = old->is_strip || added->is_strip;
    mesh->all_polygons = (old->all_polygons || !old_faces) && (added->all_polygons || !added_faces);
    if (!old->hidden_count)
        return true;
    mesh->hidden_faces =
        gp_allocate_zeroed(work->allocator, gp_hiding_size(old_faces + added_faces), 1);
    if (!mesh->hidden_faces)
        return false;
    memcpy(mesh->hidden_faces, old->hidden_faces, gp_hiding_size(old_faces));
    mesh->hidden_count = old->hidden_count;
    return true;
}

static glpick_status make_joined(join *work, gp_mesh **created, glpick_error *error) {
    GP_TRY(make_added(work, error));
    if (!add_part(work, work->old) || !add_part(work, work->added))
        return GP_FAIL_MEMORY(error);
    const glpick_mesh_desc joined = {.mode = GLPICK_FACE_LIST,
                                     .flags = GLPICK_MESH_CORNER_UVS,
                                     .position_type = work->shifted.position_type,
                                     .positions = work->positions,
                                     .vertex_count = work->shifted.vertex_count,
                                     .indices = work->corners[2].count ? work->corners[2].items
                                                                       : &(uint32_t){0},
                                     .index_count = work->corners[2].count,
                                     .face_sizes = work->face_sizes.items,
                                     .face_count = work->face_sizes.count,
                                     .lines = work->corners[1].items,
                                     .line_count = work->corners[1].count / 2,
                                     .points = work->corners[0].items,
                                     .point_count = work->corners[0].count,
                                     .face_tags = work->tags[2].items,
                                     .line_tags = work->tags[1].items,
                                     .point_tags = work->tags[0].items,
                                     .uvs = work->uvs.items,
                                     .materials = work->materials.items,
                                     .material_count = work->materials.count,
                                     .face_materials = work->face_materials.items};
    GP_TRY(gp_mesh_create(work->allocator, work->old->max_threads, &joined, created, error));
    if (inherit(work, *created))
        return GLPICK_OK;
    gp_mesh_release(work->allocator, *created);
    return GP_FAIL_MEMORY(error);
}

glpick_status gp_mesh_append(const gp_allocator *allocator, const gp_mesh *old,
                             const glpick_mesh_desc *desc, gp_mesh **created, glpick_error *error) {
    join work = {.allocator = allocator, .old = old, .given = desc};
    const glpick_status status = make_joined(&work, created, error);
    gp_mesh_release(allocator, work.added);
    gp_free(allocator, work.positions);
    for (int dimension = 0; dimension < GP_DIMENSIONS; dimension++) {
        GP_RELEASE(allocator, work.corners[dimension]);
        GP_RELEASE(allocator, work.tags[dimension]);
    }
    GP_RELEASE(allocator, work.loose[0]);
    GP_RELEASE(allocator, work.loose[1]);
    GP_RELEASE(allocator, work.face_sizes);
    GP_RELEASE(allocator, work.face_materials);
    GP_RELEASE(allocator, work.uvs);
    GP_RELEASE(allocator, work.materials);
    return status;
}
