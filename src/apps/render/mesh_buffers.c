#include "render/mesh_buffers.h"

#include <assert.h>
#include <cglm/cglm.h>
#include <string.h>

#define STAGING_BYTES (1u << 20)

/* A mesh without UVs leaves out the last field. One without colours too leaves out the last two. */
typedef struct corner {
    float position[3];
    int8_t normal[4];
    uint8_t edge_weights[4]; /* barycentric coordinates, for the wireframe */
    uint8_t color[4];
    float uv[2];
} corner;

/* Gathers consecutive corners into one upload. */
typedef struct corner_writer {
    mesh_buffers *mesh;
    const GladGLContext *gl;
    GP_ARRAY(uint8_t) staged;
    size_t staged_at; /* bytes into the corner buffer */
    number_list vertices, triangles;
} corner_writer;

static bool read_face(const mesh_buffers *mesh, uint32_t face, number_list *vertices) {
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

static void note_edge(mesh_buffers *mesh, uint32_t from, uint32_t to) {
    float *a = mesh->vertices[from], *b = mesh->vertices[to];
    const float length = glm_vec3_distance(a, b);
    a[3] = glm_max(a[3], length);
    b[3] = glm_max(b[3], length);
}

static void upload(mesh_buffers *mesh, const GladGLContext *gl, GLuint buffer, size_t offset,
                   const void *bytes, size_t size) {
    gl->BindBuffer(GL_ARRAY_BUFFER, buffer);
    gl->BufferSubData(GL_ARRAY_BUFFER, (GLintptr)offset, (GLsizeiptr)size, bytes);
    mesh->uploaded_bytes += size;
}

static void flush_corners(corner_writer *writer) {
    if (writer->staged.count)
        upload(writer->mesh, writer->gl, writer->mesh->corner_buffer, writer->staged_at,
               writer->staged.items, writer->staged.count);
    writer->staged.count = 0;
}

static void finish_corners(corner_writer *writer) {
    flush_corners(writer);
    GP_RELEASE(NULL, writer->staged);
    GP_RELEASE(NULL, writer->vertices);
    GP_RELEASE(NULL, writer->triangles);
}

/* Sums the area vectors of a triangle fan, which gives the same normal as Newell's method. */
static void face_normal(const mesh_buffers *mesh, const number_list *loop, int8_t packed[3]) {
    float *first = mesh->vertices[loop->items[0]];
    vec3 sum = GLM_VEC3_ZERO_INIT, a, b, area;
    for (size_t i = 2; i < loop->count; i++) {
        glm_vec3_sub(mesh->vertices[loop->items[i - 1]], first, a);
        glm_vec3_sub(mesh->vertices[loop->items[i]], first, b);
        glm_vec3_cross(a, b, area);
        glm_vec3_add(sum, area, sum);
    }
    /* glm_vec3_normalize would take a small face's area for zero. */
    const float length = glm_vec3_norm(sum);
    for (int k = 0; k < 3; k++)
        packed[k] = (int8_t)(length > 0 ? lroundf(127 * sum[k] / length) : k == 2 ? 127 : 0);
}

static void paint_corner(const mesh_buffers *mesh, uint32_t face, uint32_t place, uint32_t vertex,
                         corner *out) {
    const glpick_part_info *part = &mesh->object->part;
    if (part->face_colors)
        memcpy(out->color, &part->face_colors[4 * (size_t)face], 4);
    else if (part->vertex_colors)
        memcpy(out->color, &part->vertex_colors[4 * (size_t)vertex], 4);
    if (part->uvs) {
        const bool by_corner = part->flags & GLPICK_PART_CORNER_UVS;
        memcpy(out->uv, &part->uvs[2 * (by_corner ? mesh->corners_before[face] + place : vertex)],
               sizeof out->uv);
    }
}

static int compare_numbers(const void *left, const void *right) {
    return GP_COMPARE(*(const uint32_t *)left, *(const uint32_t *)right);
}

static bool has_number(const number_list *sorted, uint32_t number) {
    return sorted->count &&
           bsearch(&number, sorted->items, sorted->count, sizeof number, compare_numbers);
}

static bool write_face(corner_writer *writer, uint32_t face) {
    const mesh_buffers *mesh = writer->mesh;
    number_list *loop = &writer->vertices, *triangles = &writer->triangles;
    const size_t at = 3 * mesh->corner_size * mesh->first_triangles[face];
    if (at != writer->staged_at + writer->staged.count || writer->staged.count > STAGING_BYTES) {
        flush_corners(writer);
        writer->staged_at = at;
    }
    const size_t count = 3 * mesh_face_triangle_count(mesh, face);
    if (!read_face(mesh, face, loop) || !GP_RESERVE(NULL, *triangles, count) ||
        !GP_RESERVE(NULL, writer->staged, writer->staged.count + count * mesh->corner_size) ||
        glpick_object_get_triangles(mesh->scene, mesh->object->handle, face, triangles->items,
                                    count, &triangles->count) < 0)
        return false;
    assert(triangles->count == count);

    corner out = {.color = {255, 255, 255, 255}};
    face_normal(mesh, loop, out.normal);
    const bool hidden = has_number(&mesh->hidden_faces, face);
    for (size_t i = 0; i < count; i++) {
        const uint32_t *triangle = &triangles->items[i - i % 3];
        const uint32_t place = triangle[i % 3], vertex = loop->items[place];
        /* The shader draws a wire where a weight falls to 0, so a diagonal's stays at 1. */
        for (size_t k = 0; k < 3; k++) {
            const uint32_t a = triangle[(k + 1) % 3], b = triangle[(k + 2) % 3];
            const size_t gap = a > b ? a - b : b - a;
            const bool diagonal = gap != 1 && gap != loop->count - 1;
            out.edge_weights[k] = diagonal || k == i % 3 ? 255 : 0;
        }
        memcpy(out.position, mesh->vertices[hidden ? loop->items[0] : vertex], sizeof out.position);
        paint_corner(mesh, face, place, vertex, &out);
        memcpy(&writer->staged.items[writer->staged.count], &out, mesh->corner_size);
        writer->staged.count += mesh->corner_size;
    }
    return true;
}

static bool measure_faces(mesh_buffers *mesh) {
    number_list loop = {0};
    bool ok = true;
    for (uint32_t face = 0; ok && face < mesh->primitive_counts[GLPICK_DIMENSION_FACE]; face++) {
        ok = read_face(mesh, face, &loop);
        mesh->corners_before[face + 1] = mesh->corners_before[face] + loop.count;
        for (size_t i = 0, previous = loop.count - 1; i < loop.count; previous = i++)
            note_edge(mesh, loop.items[previous], loop.items[i]);
    }
    GP_RELEASE(NULL, loop);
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

static bool fill_faces(mesh_buffers *mesh, const GladGLContext *gl, size_t triangle_count) {
    const glpick_part_info *part = &mesh->object->part;
    const bool colored = part->vertex_colors || part->face_colors;
    const size_t size = part->uvs ? sizeof(corner)
                        : colored ? offsetof(corner, uv)
                                  : offsetof(corner, color);
    mesh->corner_size = size;
    gl->GenVertexArrays(1, &mesh->face_array);
    gl->BindVertexArray(mesh->face_array);
    mesh->corner_buffer = gpu_buffer(gl, NULL, 3 * size * triangle_count);
    gpu_attribute(gl, ATTRIBUTE_POSITION, 3, GL_FLOAT, size, offsetof(corner, position));
    gpu_attribute(gl, ATTRIBUTE_NORMAL, 4, GL_BYTE, size, offsetof(corner, normal));
    gpu_attribute(gl, ATTRIBUTE_EDGE_WEIGHTS, 4, GL_UNSIGNED_BYTE, size,
                  offsetof(corner, edge_weights));
    if (colored)
        gpu_attribute(gl, ATTRIBUTE_COLOR, 4, GL_UNSIGNED_BYTE, size, offsetof(corner, color));
    if (part->uvs)
        gpu_attribute(gl, ATTRIBUTE_UV, 2, GL_FLOAT, size, offsetof(corner, uv));

    corner_writer writer = {.mesh = mesh, .gl = gl};
    bool ok = true;
    for (uint32_t face = 0; ok && face < mesh->primitive_counts[GLPICK_DIMENSION_FACE]; face++)
        ok = write_face(&writer, face);
    finish_corners(&writer);
    return ok;
}

bool mesh_append_stroke(const mesh_buffers *mesh, glpick_dimension dimension, uint32_t primitive,
                        number_list *indices) {
    size_t count = 0;
    const bool ok =
        GP_RESERVE(NULL, *indices, indices->count + 2) &&
        glpick_object_get_primitive(mesh->scene, mesh->object->handle, dimension, primitive,
                                    &indices->items[indices->count], 2, &count) >= 0;
    assert(count <= 2);
    indices->count += count;
    return ok;
}

static bool fill_strokes(mesh_buffers *mesh, const GladGLContext *gl) {
    number_list indices = {0};
    bool ok = true;
    for (glpick_dimension dimension = 0; dimension <= GLPICK_DIMENSION_LINE; dimension++)
        for (uint32_t i = 0; ok && i < mesh->primitive_counts[dimension]; i++)
            ok = mesh_append_stroke(mesh, dimension, i, &indices);
    for (size_t i = mesh->primitive_counts[GLPICK_DIMENSION_POINT]; i + 1 < indices.count; i += 2)
        note_edge(mesh, indices.items[i], indices.items[i + 1]);
    if (indices.count)
        mesh->stroke_indices = gpu_buffer(gl, indices.items, indices.count * sizeof(uint32_t));
    GP_RELEASE(NULL, indices);

    gl->GenVertexArrays(1, &mesh->stroke_array);
    gl->BindVertexArray(mesh->stroke_array);
    mesh->vertex_buffer =
        gpu_buffer(gl, mesh->vertices, mesh->vertex_count * sizeof *mesh->vertices);
    gpu_attribute(gl, ATTRIBUTE_POSITION, 4, GL_FLOAT, 0, 0);
    if (mesh->object->part.vertex_colors && mesh->stroke_indices) {
        mesh->color_buffer =
            gpu_buffer(gl, mesh->object->part.vertex_colors, 4 * (size_t)mesh->vertex_count);
        gpu_attribute(gl, ATTRIBUTE_COLOR, 4, GL_UNSIGNED_BYTE, 0, 0);
    }
    return ok;
}

bool mesh_buffers_fill(mesh_buffers *mesh, const GladGLContext *gl, glpick_scene *scene,
                       const document_object *object, texture_store *textures,
                       glpick_error *error) {
    glpick_object_info info = {GLPICK_SIZED(glpick_object_info)};
    *mesh = (mesh_buffers){.scene = scene, .object = object};
    const glpick_status status = glpick_object_get_info(scene, object->handle, &info);
    if (status < 0)
        return FAIL(error, status, "%s", glpick_scene_error(scene));
    const gp_aabb box = gp_aabb_load(info.local_min, info.local_max);
    if (gp_aabb_is_empty(box))
        return true;
    mesh->vertex_count = info.vertex_count;
    memcpy(mesh->primitive_counts, info.primitive_counts, sizeof mesh->primitive_counts);
    mesh->center = gp_aabb_center(box);
    mesh->unit = gp_aabb_diagonal(box) > 0 ? gp_aabb_diagonal(box) : 1;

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
         !(batch_faces(mesh, gl, textures) && fill_faces(mesh, gl, triangle_count))) ||
        !fill_strokes(mesh, gl))
        return FAIL_MEMORY(error);
    return gpu_check(gl, "uploading a mesh", error);
}

void mesh_buffers_release(mesh_buffers *mesh, const GladGLContext *gl) {
    gl->DeleteVertexArrays(2, (GLuint[]){mesh->face_array, mesh->stroke_array});
    gl->DeleteBuffers(4, (GLuint[]){mesh->corner_buffer, mesh->vertex_buffer, mesh->color_buffer,
                                    mesh->stroke_indices});
    GP_RELEASE(NULL, mesh->batches);
    GP_RELEASE(NULL, mesh->hidden_faces);
    free(mesh->vertices);
    free(mesh->corners_before);
    free(mesh->first_triangles);
    free(mesh->vertex_face_starts);
    free(mesh->vertex_faces);
    *mesh = (mesh_buffers){0};
}

/* A counting sort: the first pass counts each vertex's faces, and the second places them. */
static bool index_vertex_faces(mesh_buffers *mesh) {
    const uint32_t face_count = mesh->primitive_counts[GLPICK_DIMENSION_FACE];
    size_t *starts = calloc((size_t)mesh->vertex_count + 2, sizeof *starts);
    uint32_t *faces = calloc(mesh->corners_before[face_count] + 1, sizeof *faces);
    number_list loop = {0};
    bool ok = starts && faces;
    for (int pass = 0; ok && pass < 2; pass++) {
        for (uint32_t face = 0; ok && face < face_count; face++) {
            ok = read_face(mesh, face, &loop);
            for (size_t i = 0; i < loop.count; i++) {
                if (pass == 0)
                    starts[loop.items[i] + 2]++;
                else
                    faces[starts[loop.items[i] + 1]++] = face;
            }
        }
        for (size_t vertex = 0; pass == 0 && vertex < mesh->vertex_count; vertex++)
            starts[vertex + 2] += starts[vertex + 1];
    }
    GP_RELEASE(NULL, loop);
    if (!ok) {
        free(starts);
        free(faces);
        return false;
    }
    mesh->vertex_face_starts = starts;
    mesh->vertex_faces = faces;
    return true;
}

static bool move_faces(mesh_buffers *mesh, const GladGLContext *gl, const uint32_t *vertices,
                       size_t count) {
    if (!mesh->vertex_faces && !index_vertex_faces(mesh))
        return false;
    number_list faces = {0};
    bool ok = true;
    for (size_t i = 0; i < count; i++) {
        const size_t *start = &mesh->vertex_face_starts[vertices[i]];
        for (size_t k = start[0]; ok && k < start[1]; k++)
            ok = GP_PUSH(NULL, faces, mesh->vertex_faces[k]);
    }
    if (faces.count)
        qsort(faces.items, faces.count, sizeof *faces.items, compare_numbers);
    corner_writer writer = {.mesh = mesh, .gl = gl};
    for (size_t i = 0; ok && i < faces.count; i++)
        ok = (i && faces.items[i] == faces.items[i - 1]) || write_face(&writer, faces.items[i]);
    finish_corners(&writer);
    GP_RELEASE(NULL, faces);
    return ok;
}

bool mesh_buffers_move(mesh_buffers *mesh, const GladGLContext *gl, const uint32_t *vertices,
                       size_t count, glpick_error *error) {
    if (!mesh->vertices)
        return true;
    for (size_t i = 0, run_start = 0; i < count; i++) {
        read_position(mesh, vertices[i]);
        if (i + 1 < count && vertices[i + 1] == vertices[i] + 1)
            continue;
        const size_t first = vertices[run_start], size = sizeof *mesh->vertices;
        upload(mesh, gl, mesh->vertex_buffer, first * size, mesh->vertices[first],
               (i + 1 - run_start) * size);
        run_start = i + 1;
    }
    return move_faces(mesh, gl, vertices, count) || FAIL_MEMORY(error);
}

bool mesh_buffers_follow_hiding(mesh_buffers *mesh, const GladGLContext *gl, glpick_error *error) {
    const glpick_object handle = mesh->object->handle;
    glpick_object_info info = {GLPICK_SIZED(glpick_object_info)};
    glpick_object_get_info(mesh->scene, handle, &info);
    if (!mesh->vertices || info.hiding_revision == mesh->hiding_revision)
        return true;
    number_list before = mesh->hidden_faces, now = {0};
    size_t count = 0;
    glpick_object_get_hidden_faces(mesh->scene, handle, NULL, 0, &count);
    if (!GP_RESERVE(NULL, now, count))
        return FAIL_MEMORY(error);
    glpick_object_get_hidden_faces(mesh->scene, handle, now.items, count, &now.count);
    mesh->hidden_faces = now;
    mesh->hiding_revision = info.hiding_revision;
    corner_writer writer = {.mesh = mesh, .gl = gl};
    bool ok = true;
    for (size_t i = 0; ok && i < before.count; i++)
        ok = has_number(&now, before.items[i]) || write_face(&writer, before.items[i]);
    for (size_t i = 0; ok && i < now.count; i++)
        ok = has_number(&before, now.items[i]) || write_face(&writer, now.items[i]);
    finish_corners(&writer);
    GP_RELEASE(NULL, before);
    return ok || FAIL_MEMORY(error);
}
