/* A mesh's points, lines, vertex dots and crease outline, as indices into its buffer of vertices.
 */
#include "render/mesh_buffers.h"

#include <assert.h>

#define SAMPLE_POINTS 100000
/* More creases than this are the noise of a scan, and an outline would only blacken it. */
#define MAX_OUTLINED_CREASES 100000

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

/* A cloud whose file has no normals, or only some, gets none. It is lit by depth. */
static bool fill_normals(mesh_buffers *mesh, const GladGLContext *gl) {
    const document_source *source = mesh->object->source;
    const uint32_t part = source ? mesh->object->handle.index - source->objects[0].index : 0;
    size_t count = 0, missing = 0;
    if (!source || glpick_model_get_normals(source->model, part, NULL, 0, &count, NULL) < 0 ||
        count != mesh->vertex_count)
        return true;
    float *normals = calloc(count, 3 * sizeof *normals);
    const bool ok =
        normals && glpick_model_get_normals(source->model, part, normals, count, &count, NULL) >= 0;
    for (const float *at = normals; ok && at < normals + 3 * count; at += 3)
        missing += at[0] == 0 && at[1] == 0 && at[2] == 0;
    if (ok && missing < count / 2) {
        mesh->normal_buffer = gpu_buffer(gl, normals, 3 * count * sizeof *normals);
        gpu_attribute(gl, ATTRIBUTE_NORMAL, 3, GL_FLOAT, 0, 0);
    }
    free(normals);
    return ok;
}

/* Takes one point from each run of the cloud. Its place in the run varies, so that the sample of a
 * scan that was made row by row has no stripes. */
static bool add_sample(mesh_buffers *mesh, number_list *indices) {
    const size_t count = mesh->primitive_counts[GLPICK_DIMENSION_POINT],
                 run = count / SAMPLE_POINTS;
    mesh->sample_count = run > 1 ? count / run : 0;
    if (!GP_RESERVE(NULL, *indices, indices->count + mesh->sample_count))
        return false;
    for (uint32_t i = 0; i < mesh->sample_count; i++)
        indices->items[indices->count++] = indices->items[i * run + (i * 2654435761u >> 16) % run];
    return true;
}

bool mesh_fill_strokes(mesh_buffers *mesh, const GladGLContext *gl) {
    number_list indices = {0};
    bool ok = true;
    for (glpick_dimension dimension = 0; dimension <= GLPICK_DIMENSION_LINE; dimension++)
        for (uint32_t i = 0; ok && i < mesh->primitive_counts[dimension]; i++)
            ok = mesh_append_stroke(mesh, dimension, i, &indices);
    for (size_t i = mesh->primitive_counts[GLPICK_DIMENSION_POINT]; i + 1 < indices.count; i += 2)
        mesh_note_edge(mesh, indices.items[i], indices.items[i + 1]);
    ok = ok && (!mesh->is_cloud || add_sample(mesh, &indices));
    if (indices.count)
        mesh->stroke_indices = gpu_buffer(gl, indices.items, indices.count * sizeof(uint32_t));
    GP_RELEASE(NULL, indices);

    gl->GenVertexArrays(1, &mesh->stroke_array);
    gl->BindVertexArray(mesh->stroke_array);
    mesh->vertex_buffer =
        gpu_buffer(gl, mesh->vertices, mesh->vertex_count * sizeof *mesh->vertices);
    gpu_attribute(gl, ATTRIBUTE_POSITION, 4, GL_FLOAT, 0, 0);
    const uint8_t *colors = object_shown_colors(mesh->object, false);
    if (colors && mesh->stroke_indices) {
        mesh->color_buffer = gpu_buffer(gl, colors, 4 * (size_t)mesh->vertex_count);
        gpu_attribute(gl, ATTRIBUTE_COLOR, 4, GL_UNSIGNED_BYTE, 0, 0);
    }
    return ok && (!mesh->is_cloud || fill_normals(mesh, gl));
}

bool mesh_fill_outline(mesh_buffers *mesh, const GladGLContext *gl) {
    number_list ends = {0}, loop = {0};
    bool ok = true;
    for (uint32_t face = 0; ok && face < mesh->primitive_counts[GLPICK_DIMENSION_FACE]; face++) {
        const size_t first = mesh->corners_before[face],
                     size = mesh->corners_before[face + 1] - first;
        for (size_t side = 0; ok && side < size; side++)
            if (mesh->creases[first + side] && !numbers_have(&mesh->hidden_faces, face))
                ok = mesh_read_face(mesh, face, &loop) && GP_PUSH(NULL, ends, loop.items[side]) &&
                     GP_PUSH(NULL, ends, loop.items[(side + 1) % size]);
    }
    gl->DeleteBuffers(1, &mesh->outline_indices);
    mesh->outline_count = ok && ends.count <= 2 * (size_t)MAX_OUTLINED_CREASES ? ends.count : 0;
    mesh->outline_indices = gpu_buffer(gl, ends.items, mesh->outline_count * sizeof *ends.items);
    mesh->outline_is_stale = false;
    GP_RELEASE(NULL, ends);
    GP_RELEASE(NULL, loop);
    return ok;
}

/* A vertex has no dot if it has faces and all of them are hidden. */
bool mesh_fill_dots(mesh_buffers *mesh, const GladGLContext *gl) {
    number_list shown = {0};
    gl->DeleteBuffers(1, &mesh->dot_indices);
    mesh->dot_indices = 0;
    if (!mesh->hidden_faces.count)
        return true;
    if (!GP_RESERVE(NULL, shown, mesh->vertex_count))
        return false;
    for (uint32_t vertex = 0; vertex < mesh->vertex_count; vertex++) {
        const number_list faces = smoothing_faces_at(&mesh->smooth, vertex);
        size_t hidden = 0;
        while (hidden < faces.count && numbers_have(&mesh->hidden_faces, faces.items[hidden]))
            hidden++;
        if (!faces.count || hidden < faces.count)
            shown.items[shown.count++] = vertex;
    }
    mesh->dot_indices = gpu_buffer(gl, shown.items, shown.count * sizeof *shown.items);
    mesh->dot_count = shown.count;
    GP_RELEASE(NULL, shown);
    return true;
}
