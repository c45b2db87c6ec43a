/* One mesh, resident on the GPU. Positions are normalised in double precision, to the mesh's centre
 * and diagonal, before they are rounded to floats. Floats then serve a mesh of any size, however
 * far it lies from the origin.
 *
 * Faces are stored as unshared triangle corners, so that each corner can carry its face's normal
 * and say which triangle sides are real edges. Strokes, which are lines, points and vertex dots,
 * are indices into one buffer of vertices. */
#ifndef APP_RENDER_MESH_BUFFERS_H
#define APP_RENDER_MESH_BUFFERS_H

#include "base/vector.h"
#include "common/document.h"
#include "render/primitive.h"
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
    GLuint stroke_array, vertex_buffer, color_buffer;
    GLuint stroke_indices; /* the point primitives' vertices, then the line segments' */
    GP_ARRAY(face_batch) batches;

    size_t corner_size;
    float (*vertices)[4];      /* x, y, z, and the vertex's longest edge when loaded */
    size_t *corners_before;    /* prefix sums of the faces' corner counts */
    uint32_t *first_triangles; /* where each face starts in the corner buffer */
    /* The faces round each vertex, as compressed sparse rows. The first edit builds them. */
    size_t *vertex_face_starts;
    uint32_t *vertex_faces;
    number_list hidden_faces; /* in rising order; their triangles are stored collapsed */
    uint64_t hiding_revision;
    uint64_t uploaded_bytes;
} mesh_buffers;

/* Release it after a failure too. */
bool mesh_buffers_fill(mesh_buffers *mesh, const GladGLContext *gl, glpick_scene *scene,
                       const document_object *object, texture_store *textures, glpick_error *error);
void mesh_buffers_release(mesh_buffers *mesh, const GladGLContext *gl);

/* Uploads these vertices as the scene now has them, and the faces that use them. */
bool mesh_buffers_move(mesh_buffers *mesh, const GladGLContext *gl, const uint32_t *vertices,
                       size_t count, glpick_error *error);

/* Uploads the faces that have been hidden or shown since the last call. */
bool mesh_buffers_follow_hiding(mesh_buffers *mesh, const GladGLContext *gl, glpick_error *error);

/* Appends the vertex of a point primitive, or the two of a line segment. */
bool mesh_append_stroke(const mesh_buffers *mesh, glpick_dimension dimension, uint32_t primitive,
                        number_list *indices);

static inline size_t mesh_face_triangle_count(const mesh_buffers *mesh, uint32_t face) {
    return mesh->corners_before[face + 1] - mesh->corners_before[face] - 2;
}

#endif
