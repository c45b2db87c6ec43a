/* One mesh, resident on the GPU. Positions are normalised in double precision, to the mesh's centre
 * and diagonal, before they are rounded to floats. Floats then serve a mesh of any size, however
 * far it lies from the origin.
 *
 * Faces are stored as unshared triangle corners, so that each corner can carry its own normal
 * and say which triangle sides are real edges. Strokes, which are lines, points and vertex dots,
 * are indices into one buffer of vertices. */
#ifndef APP_RENDER_MESH_BUFFERS_H
#define APP_RENDER_MESH_BUFFERS_H

#include "base/vector.h"
#include "common/document.h"
#include "common/primitive.h"
#include "render/smoothing.h"
#include "render/textures.h"

enum attribute_location {
    ATTRIBUTE_POSITION,
    ATTRIBUTE_COLOR,
    ATTRIBUTE_NORMAL,
    ATTRIBUTE_EDGE_WEIGHTS,
    ATTRIBUTE_UV
};

/* The triangles of one material. */
typedef struct face_batch {
    size_t first_triangle, triangle_count;
    bool has_material;
    glpick_model_material material;
    GLuint texture; /* or 0 */
} face_batch;

typedef struct mesh_buffers {
    glpick_scene *scene;
    const document_object *object; /* the first that has this mesh */
    uint32_t vertex_count, primitive_counts[3];
    gp_vec3 center; /* a stored position p stands for center + unit * p */
    double unit;

    GLuint face_array, corner_buffer;
    GLuint stroke_array, vertex_buffer, color_buffer, normal_buffer;
    /* The point primitives' vertices, then the line segments', and then a cloud's sample. */
    GLuint stroke_indices;
    bool is_cloud;
    size_t sample_count;    /* evenly spread points, which stand for a large cloud in a draft */
    GLuint outline_indices; /* the ends of the creases */
    size_t outline_count;
    GP_ARRAY(face_batch) batches;

    size_t corner_size;
    float (*vertices)[4];      /* x, y, z, and the vertex's longest edge when loaded */
    size_t *corners_before;    /* prefix sums of the faces' corner counts */
    uint32_t *first_triangles; /* where each face starts in the corner buffer */
    smoothing smooth;
    bool *creases; /* for each corner of a face, whether the side that starts there is one */
    bool outline_is_stale;
    number_list hidden_faces; /* in rising order; their triangles are stored collapsed */
    GLuint dot_indices;       /* the vertices that those leave to be seen; 0 for all */
    size_t dot_count;
    uint64_t hiding_revision;
    uint64_t uploaded_bytes;
} mesh_buffers;

/* Release it after a failure too. */
bool mesh_buffers_fill(mesh_buffers *mesh, const GladGLContext *gl, const document *doc,
                       size_t object_number, texture_store *textures, glpick_error *error);
void mesh_buffers_release(mesh_buffers *mesh, const GladGLContext *gl);

/* Uploads these vertices as the scene now has them, and the faces that use them. Once they have
 * `settled`, the shading of the faces next to those is brought up to date too. */
bool mesh_buffers_move(mesh_buffers *mesh, const GladGLContext *gl, const uint32_t *vertices,
                       size_t count, bool settled, glpick_error *error);
/* Uploads the faces that have been hidden or shown since the last call, and the outline. */
bool mesh_buffers_catch_up(mesh_buffers *mesh, const GladGLContext *gl, glpick_error *error);

/* The parts of those calls that are in mesh_corners.c and mesh_strokes.c. They are false if memory
 * runs out. For mesh_write_faces, NULL means the faces 0, 1, 2... */
bool mesh_fill_corners(mesh_buffers *mesh, const GladGLContext *gl, size_t triangle_count);
bool mesh_write_faces(mesh_buffers *mesh, const GladGLContext *gl, const uint32_t *faces,
                      size_t count);
bool mesh_fill_strokes(mesh_buffers *mesh, const GladGLContext *gl);
bool mesh_fill_outline(mesh_buffers *mesh, const GladGLContext *gl);
bool mesh_fill_dots(mesh_buffers *mesh, const GladGLContext *gl);
void mesh_upload(mesh_buffers *mesh, const GladGLContext *gl, GLuint buffer, size_t offset,
                 const void *bytes, size_t size);
bool mesh_read_face(const mesh_buffers *mesh, uint32_t face, number_list *vertices);
/* Notes an edge's length at its ends, for thinning out the vertex dots. */
void mesh_note_edge(mesh_buffers *mesh, uint32_t from, uint32_t to);

/* Appends the vertex of a point primitive, or the two of a line segment. */
bool mesh_append_stroke(const mesh_buffers *mesh, glpick_dimension dimension, uint32_t primitive,
                        number_list *indices);

static inline size_t mesh_face_triangle_count(const mesh_buffers *mesh, uint32_t face) {
    return mesh->corners_before[face + 1] - mesh->corners_before[face] - 2;
}

#endif
