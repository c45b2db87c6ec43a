/* One mesh, resident on the GPU. Positions are floats, relative to the middle of the mesh.
 *
 * Faces are unshared triangle corners, which lets them carry a flat normal and their true edges.
 * Lines, points and dots are indices into one buffer of vertices. */
#ifndef APP_RENDER_MESH_BUFFERS_H
#define APP_RENDER_MESH_BUFFERS_H

#include "common/document.h"
#include "render/textures.h"
#include "render/vector.h"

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
    vector origin;
    double diagonal;

    GLuint face_array, corner_buffer;
    GLuint stroke_array, vertex_buffer, color_buffer;
    GLuint stroke_indices; /* the point primitives' vertices, then the line segments' */
    LIST(face_batch) batches;

    size_t corner_size;
    float (*vertices)[4];      /* a position, and the longest edge there as the mesh was loaded */
    size_t *corners_before;    /* by face, in the file; one more than there are faces */
    uint32_t *first_triangles; /* by face, in the corner buffer */
    /* The faces at each vertex, from the first edit on. */
    size_t *vertex_face_starts;
    uint32_t *vertex_faces;
    uint64_t uploaded_bytes;
} mesh_buffers;

/* Release it after a failure too. */
bool mesh_buffers_fill(mesh_buffers *mesh, const GladGLContext *gl, glpick_scene *scene,
                       const document_object *object, texture_store *textures, glpick_error *error);
void mesh_buffers_release(mesh_buffers *mesh, const GladGLContext *gl);

/* Uploads these vertices as the scene now has them, and the faces that use them. */
bool mesh_buffers_move(mesh_buffers *mesh, const GladGLContext *gl, const uint32_t *vertices,
                       size_t count, glpick_error *error);

static inline size_t mesh_face_triangle_count(const mesh_buffers *mesh, uint32_t face) {
    return mesh->corners_before[face + 1] - mesh->corners_before[face] - 2;
}

#endif
