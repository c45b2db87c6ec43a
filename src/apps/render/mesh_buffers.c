#include "render/mesh_buffers.h"

#include "base/flat_matrix.h"
#include "common/elements.h"

#include <assert.h>
#include <cglm/cglm.h>
#include <string.h>

bool mesh_read_face(const mesh_buffers *mesh, uint32_t face, number_list *vertices) {
    return list_primitive_vertices(vertices, mesh->scene, mesh->object->handle,
                                   GLPICK_DIMENSION_FACE, face);
}

static void read_position(mesh_buffers *mesh, uint32_t vertex) {
    assert(vertex < mesh->vertex_count);
    double xyz[3] = {0};
    glpick_object_get_positions(mesh->scene, mesh->object->handle, vertex, 1, xyz);
    const gp_vec3 at = gp_scale(gp_sub(gp_vec3_load(xyz), mesh->center), 1 / mesh->unit);
    glm_vec3_copy((vec3){(float)at.x, (float)at.y, (float)at.z}, mesh->vertices[vertex]);
}

void mesh_note_edge(mesh_buffers *mesh, uint32_t from, uint32_t to) {
    float *a = mesh->vertices[from], *b = mesh->vertices[to];
    const float length = glm_vec3_distance(a, b);
    a[3] = glm_max(a[3], length);
    b[3] = glm_max(b[3], length);
}

void mesh_upload(mesh_buffers *mesh, const GladGLContext *gl, GLuint buffer, size_t offset,
                 const void *bytes, size_t size) {
    gl->BindBuffer(GL_ARRAY_BUFFER, buffer);
    gl->BufferSubData(GL_ARRAY_BUFFER, (GLintptr)offset, (GLsizeiptr)size, bytes);
    mesh->uploaded_bytes += size;
}

/* Reads all faces once, for their sizes, their edges' lengths and their smoothing. */
static bool measure_faces(mesh_buffers *mesh) {
    const uint32_t face_count = mesh->primitive_counts[GLPICK_DIMENSION_FACE];
    number_list loop = {0}, corners = {0};
    bool ok = true;
    for (uint32_t face = 0; ok && face < face_count; face++) {
        ok = mesh_read_face(mesh, face, &loop) &&
             GP_RESERVE(NULL, corners, corners.count + loop.count);
        for (size_t i = 0, previous = loop.count - 1; ok && i < loop.count; previous = i++) {
            mesh_note_edge(mesh, loop.items[previous], loop.items[i]);
            corners.items[corners.count++] = loop.items[i];
        }
        mesh->corners_before[face + 1] = corners.count;
    }
    mesh->creases = calloc(corners.count + 1, sizeof *mesh->creases);
    ok = ok && mesh->creases &&
         (!face_count || smoothing_fill(&mesh->smooth, mesh->vertices, mesh->vertex_count,
                                        corners.items, mesh->corners_before, face_count));
    GP_RELEASE(NULL, loop);
    GP_RELEASE(NULL, corners);
    return ok;
}

/* The face's material number plus one, or 0 if it has no material. */
static size_t material_slot(const mesh_buffers *mesh, uint32_t face) {
    const glpick_part_info *part = &mesh->object->part;
    if (!mesh->object->source)
        return 0;
    const uint32_t material = part->face_materials ? part->face_materials[face] : part->material;
    return material == GLPICK_NONE ? 0 : (size_t)material + 1;
}

static bool add_batch(mesh_buffers *mesh, const GladGLContext *gl, texture_store *textures,
                      size_t slot, size_t first_triangle, size_t triangle_count) {
    face_batch batch = {first_triangle, triangle_count,
                        .material = {GLPICK_SIZED(glpick_model_material)}};
    batch.has_material =
        slot > 0 && glpick_model_get_material(mesh->object->source->model, (uint32_t)(slot - 1),
                                              &batch.material, NULL) == GLPICK_OK;
    if (batch.material.texels && mesh->object->part.uvs) {
        batch.texture = texture_of_material(textures, gl, &batch.material);
        if (!batch.texture)
            return false;
    }
    return GP_PUSH(NULL, mesh->batches, batch);
}

/* Orders the corner buffer by material with a counting sort, so that each material is one draw. */
static bool batch_faces(mesh_buffers *mesh, const GladGLContext *gl, texture_store *textures) {
    const uint32_t face_count = mesh->primitive_counts[GLPICK_DIMENSION_FACE];
    size_t slot_count = 1;
    for (uint32_t face = 0; face < face_count; face++)
        if (material_slot(mesh, face) >= slot_count)
            slot_count = material_slot(mesh, face) + 1;
    size_t *next = calloc(slot_count, sizeof *next);
    if (!next)
        return false;
    for (uint32_t face = 0; face < face_count; face++)
        next[material_slot(mesh, face)] += mesh_face_triangle_count(mesh, face);
    bool ok = true;
    for (size_t slot = 0, first = 0; ok && slot < slot_count; slot++) {
        const size_t count = next[slot];
        ok = count == 0 || add_batch(mesh, gl, textures, slot, first, count);
        next[slot] = first;
        first += count;
    }
    for (uint32_t face = 0; ok && face < face_count; face++) {
        size_t *place = &next[material_slot(mesh, face)];
        mesh->first_triangles[face] = (uint32_t)*place;
        *place += mesh_face_triangle_count(mesh, face);
    }
    free(next);
    return ok;
}

/* The part of an object's AABB, in its own space, where floats must be at their most precise. */
static gp_aabb precise_region(const document *doc, glpick_object object, gp_aabb box) {
    double matrix[16];
    if (!doc->main.found || glpick_object_get_matrix(doc->scene, object, 0, matrix) < 0)
        return box;
    const gp_affine to_world = gp_affine_load(matrix);
    if (gp_is_collapsed(&to_world))
        return box;
    const gp_affine to_local = gp_inverse(&to_world);
    const main_part local = {.found = true, .box = gp_apply_aabb(&to_local, doc->main.box)};
    return main_part_within(&local, box);
}

bool mesh_buffers_fill(mesh_buffers *mesh, const GladGLContext *gl, const document *doc,
                       size_t object_number, texture_store *textures, glpick_error *error) {
    const document_object *object = &doc->objects[object_number];
    const glpick_object_info info = object_info(doc, object_number);
    *mesh = (mesh_buffers){
        .scene = doc->scene, .object = object, .is_cloud = object_is_cloud(doc, object_number)};
    const gp_aabb box = gp_aabb_load(info.local_min, info.local_max);
    if (gp_aabb_is_empty(box))
        return true;
    mesh->vertex_count = info.vertex_count;
    memcpy(mesh->primitive_counts, info.primitive_counts, sizeof mesh->primitive_counts);
    const gp_aabb region = precise_region(doc, object->handle, box);
    mesh->center = gp_aabb_center(region);
    mesh->unit = gp_aabb_diagonal(region) > 0 ? gp_aabb_diagonal(region) : 1;

    const size_t face_count = info.primitive_counts[GLPICK_DIMENSION_FACE];
    mesh->vertices = calloc(info.vertex_count, sizeof *mesh->vertices);
    mesh->corners_before = calloc(face_count + 1, sizeof *mesh->corners_before);
    mesh->first_triangles = calloc(face_count + 1, sizeof *mesh->first_triangles);
    if (!mesh->vertices || !mesh->corners_before || !mesh->first_triangles)
        return FAIL_MEMORY(error);
    for (uint32_t vertex = 0; vertex < info.vertex_count; vertex++)
        read_position(mesh, vertex);
    if (!measure_faces(mesh))
        return FAIL_MEMORY(error);
    const size_t triangle_count = mesh->corners_before[face_count] - 2 * face_count;
    if (triangle_count > INT32_MAX / 3 || info.primitive_counts[1] > INT32_MAX / 2)
        return FAIL(error, GLPICK_ERROR_LIMIT, "%s has too many primitives to draw", object->name);
    if ((face_count &&
         !(batch_faces(mesh, gl, textures) && mesh_fill_corners(mesh, gl, triangle_count))) ||
        !mesh_fill_strokes(mesh, gl))
        return FAIL_MEMORY(error);
    return gpu_check(gl, "uploading a mesh", error);
}

void mesh_buffers_release(mesh_buffers *mesh, const GladGLContext *gl) {
    gl->DeleteVertexArrays(2, (GLuint[]){mesh->face_array, mesh->stroke_array});
    gl->DeleteBuffers(7, (GLuint[]){mesh->corner_buffer, mesh->vertex_buffer, mesh->color_buffer,
                                    mesh->normal_buffer, mesh->stroke_indices,
                                    mesh->outline_indices, mesh->dot_indices});
    GP_RELEASE(NULL, mesh->batches);
    GP_RELEASE(NULL, mesh->hidden_faces);
    free(mesh->vertices);
    free(mesh->corners_before);
    free(mesh->first_triangles);
    free(mesh->creases);
    smoothing_release(&mesh->smooth);
    *mesh = (mesh_buffers){0};
}

static bool add_faces_at(const mesh_buffers *mesh, const uint32_t *vertices, size_t count,
                         number_list *faces) {
    for (size_t i = 0; i < count; i++) {
        const number_list round = smoothing_faces_at(&mesh->smooth, vertices[i]);
        for (size_t k = 0; k < round.count; k++)
            if (!GP_PUSH(NULL, *faces, round.items[k]))
                return false;
    }
    numbers_sort(faces);
    return true;
}

static bool move_faces(mesh_buffers *mesh, const GladGLContext *gl, const uint32_t *vertices,
                       size_t count, bool settled) {
    number_list faces = {0}, loop = {0}, corners = {0};
    bool ok = !mesh->smooth.faces || add_faces_at(mesh, vertices, count, &faces);
    for (size_t i = 0; ok && i < faces.count; i++) {
        ok = mesh_read_face(mesh, faces.items[i], &loop);
        if (ok)
            smoothing_set_face(&mesh->smooth, mesh->vertices, faces.items[i], loop.items,
                               loop.count);
        for (size_t k = 0; ok && settled && k < loop.count; k++)
            ok = GP_PUSH(NULL, corners, loop.items[k]);
    }
    numbers_sort(&corners);
    ok = ok && add_faces_at(mesh, corners.items, corners.count, &faces) &&
         mesh_write_faces(mesh, gl, faces.items, faces.count);
    /* Finding the outline takes a pass over the mesh, so it waits for the end of a drag. */
    mesh->outline_is_stale = settled && faces.count;
    GP_RELEASE(NULL, faces);
    GP_RELEASE(NULL, loop);
    GP_RELEASE(NULL, corners);
    return ok;
}

bool mesh_buffers_move(mesh_buffers *mesh, const GladGLContext *gl, const uint32_t *vertices,
                       size_t count, bool settled, glpick_error *error) {
    if (!mesh->vertices)
        return true;
    for (size_t i = 0, run_start = 0; i < count; i++) {
        read_position(mesh, vertices[i]);
        if (i + 1 < count && vertices[i + 1] == vertices[i] + 1)
            continue;
        const size_t first = vertices[run_start], size = sizeof *mesh->vertices;
        mesh_upload(mesh, gl, mesh->vertex_buffer, first * size, mesh->vertices[first],
                    (i + 1 - run_start) * size);
        run_start = i + 1;
    }
    return move_faces(mesh, gl, vertices, count, settled) || FAIL_MEMORY(error);
}

/* Adds the numbers of `from` that `other` lacks. */
static bool add_difference(number_list *found, const number_list *from, const number_list *other) {
    for (size_t i = 0; i < from->count; i++)
        if (!numbers_have(other, from->items[i]) && !GP_PUSH(NULL, *found, from->items[i]))
            return false;
    return true;
}

static bool follow_hiding(mesh_buffers *mesh, const GladGLContext *gl) {
    glpick_object_info info = {GLPICK_SIZED(glpick_object_info)};
    glpick_object_get_info(mesh->scene, mesh->object->handle, &info);
    if (info.hiding_revision == mesh->hiding_revision)
        return true;
    number_list before = mesh->hidden_faces, changed = {0}, *now = &mesh->hidden_faces;
    *now = (number_list){0};
    mesh->hiding_revision = info.hiding_revision;
    mesh->outline_is_stale = true;
    const bool ok =
        list_hidden_faces(now, mesh->scene, mesh->object->handle) &&
        add_difference(&changed, &before, now) && add_difference(&changed, now, &before) &&
        mesh_write_faces(mesh, gl, changed.items, changed.count) && mesh_fill_dots(mesh, gl);
    GP_RELEASE(NULL, before);
    GP_RELEASE(NULL, changed);
    return ok;
}

bool mesh_buffers_catch_up(mesh_buffers *mesh, const GladGLContext *gl, glpick_error *error) {
    return !mesh->vertices ||
           (follow_hiding(mesh, gl) && (!mesh->outline_is_stale || mesh_fill_outline(mesh, gl))) ||
           FAIL_MEMORY(error);
}
