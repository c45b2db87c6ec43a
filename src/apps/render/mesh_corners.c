/* A mesh's faces, as the triangle corners that are drawn. */
#include "render/mesh_buffers.h"

#include <assert.h>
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

static void flush_corners(corner_writer *writer) {
    if (writer->staged.count)
        mesh_upload(writer->mesh, writer->gl, writer->mesh->corner_buffer, writer->staged_at,
                    writer->staged.items, writer->staged.count);
    writer->staged.count = 0;
}

static void paint_corner(const mesh_buffers *mesh, uint32_t face, uint32_t place, uint32_t vertex,
                         corner *out) {
    const glpick_part_info *part = &mesh->object->part;
    const uint8_t *face_colors = object_shown_colors(mesh->object, true),
                  *vertex_colors = object_shown_colors(mesh->object, false);
    if (face_colors)
        memcpy(out->color, &face_colors[4 * (size_t)face], 4);
    else if (vertex_colors)
        memcpy(out->color, &vertex_colors[4 * (size_t)vertex], 4);
    if (part->uvs) {
        const bool by_corner = part->flags & GLPICK_PART_CORNER_UVS;
        memcpy(out->uv, &part->uvs[2 * (by_corner ? mesh->corners_before[face] + place : vertex)],
               sizeof out->uv);
    }
}

static bool write_face(corner_writer *writer, uint32_t face) {
    mesh_buffers *mesh = writer->mesh;
    number_list *loop = &writer->vertices, *triangles = &writer->triangles;
    const size_t at = 3 * mesh->corner_size * mesh->first_triangles[face];
    if (at != writer->staged_at + writer->staged.count || writer->staged.count > STAGING_BYTES) {
        flush_corners(writer);
        writer->staged_at = at;
    }
    const size_t count = 3 * mesh_face_triangle_count(mesh, face);
    if (!mesh_read_face(mesh, face, loop) || !GP_RESERVE(NULL, *triangles, count) ||
        !GP_RESERVE(NULL, writer->staged, writer->staged.count + count * mesh->corner_size) ||
        glpick_object_get_triangles(mesh->scene, mesh->object->handle, face, triangles->items,
                                    count, &triangles->count) < 0)
        return false;
    assert(triangles->count == count);

    corner out = {.color = {255, 255, 255, 255}};
    bool *creases = &mesh->creases[mesh->corners_before[face]];
    for (size_t from = loop->count - 1, to = 0; to < loop->count; from = to++)
        creases[from] =
            smoothing_is_crease(&mesh->smooth, face, loop->items[from], loop->items[to]);
    const bool hidden = numbers_have(&mesh->hidden_faces, face);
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
        smoothing_corner_normal(&mesh->smooth, face, vertex, out.normal);
        paint_corner(mesh, face, place, vertex, &out);
        memcpy(&writer->staged.items[writer->staged.count], &out, mesh->corner_size);
        writer->staged.count += mesh->corner_size;
    }
    return true;
}

bool mesh_write_faces(mesh_buffers *mesh, const GladGLContext *gl, const uint32_t *faces,
                      size_t count) {
    corner_writer writer = {.mesh = mesh, .gl = gl};
    bool ok = true;
    for (uint32_t i = 0; ok && i < count; i++)
        ok = write_face(&writer, faces ? faces[i] : i);
    flush_corners(&writer);
    GP_RELEASE(NULL, writer.staged);
    GP_RELEASE(NULL, writer.vertices);
    GP_RELEASE(NULL, writer.triangles);
    return ok;
}

bool mesh_fill_corners(mesh_buffers *mesh, const GladGLContext *gl, size_t triangle_count) {
    const glpick_part_info *part = &mesh->object->part;
    const bool colored = object_is_painted(mesh->object);
    const size_t size = part->uvs ? sizeof(corner)
                        : colored ? offsetof(corner, uv)
                                  : offsetof(corner, color);
    mesh->corner_size = size;
    mesh->outline_is_stale = true;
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
    return mesh_write_faces(mesh, gl, NULL, mesh->primitive_counts[GLPICK_DIMENSION_FACE]);
}
