/* The scene: meshes, placed by transforms and instances. It needs no GL context.
 *
 * A transform or an instance's matrix must be finite and affine, but may be singular:
 * - One that scales the mesh to a point or onto a line, or is all zeros, hides the instance as
 *   GLPICK_HIDDEN would. It keeps its number, and is back as soon as it has another matrix. Such a
 *   matrix reads back with only its translation.
 * - One that flattens the mesh along just one axis leaves faces that OpenGL draws, so they answer.
 *   It is kept, and reads back, with a millionth of its largest scale along that axis.
 *
 * Threads: a call that changes a scene needs it to itself. While nothing changes it, any number
 * of pickers may query it, each on its own thread. */
#ifndef GLPICK_SCENE_H
#define GLPICK_SCENE_H

#include "base.h"

#ifdef __cplusplus
extern "C" {
#endif

#define GLPICK_MAX_CLIP_PLANES 8
/* The most objects and instances in a scene, and vertices, indices and triangles in a mesh. */
#define GLPICK_MAX_COUNT 2147483647u

typedef struct glpick_scene glpick_scene;
typedef struct glpick_material glpick_material;

/* An object's handle. `index` is its number, from 0 in the order of adding, and never changes.
 * A later object may take a removed one's number; the old handle then gives GLPICK_ERROR_STALE.
 * No object of a scene has a `generation` of 0. */
typedef struct glpick_object {
    uint32_t index;
    uint32_t generation;
} glpick_object;

/* The values are OpenGL's own, so a GLenum can be cast. Zero is GLPICK_POINTS. */
typedef enum glpick_draw_mode {
    GLPICK_POINTS = 0,
    GLPICK_LINES = 1,
    GLPICK_LINE_LOOP = 2,
    GLPICK_LINE_STRIP = 3,
    GLPICK_TRIANGLES = 4,
    GLPICK_TRIANGLE_STRIP = 5,
    GLPICK_TRIANGLE_FAN = 6,
    GLPICK_QUADS = 7,
    GLPICK_QUAD_STRIP = 8,
    GLPICK_POLYGON = 9,
    GLPICK_LINES_ADJACENCY = 10,
    GLPICK_LINE_STRIP_ADJACENCY = 11,
    GLPICK_TRIANGLES_ADJACENCY = 12,
    GLPICK_TRIANGLE_STRIP_ADJACENCY = 13,
    GLPICK_FACE_LIST = 256 /* faces of mixed sizes, as files hold them: see `face_sizes` */
} glpick_draw_mode;

/* A mesh numbers its points, its line segments and its faces apart, each from 0. */
typedef enum glpick_dimension {
    GLPICK_DIMENSION_POINT = 0,
    GLPICK_DIMENSION_LINE = 1,
    GLPICK_DIMENSION_FACE = 2
} glpick_dimension;

typedef enum glpick_position_type { GLPICK_FLOAT = 0, GLPICK_DOUBLE = 1 } glpick_position_type;

/* OpenGL's own enums may be given too, and mean the same as the first three. */
typedef enum glpick_index_type {
    GLPICK_UINT32 = 0,
    GLPICK_UINT16 = 1,
    GLPICK_UINT8 = 2,
    GLPICK_GL_UNSIGNED_BYTE = 0x1401,
    GLPICK_GL_UNSIGNED_SHORT = 0x1403,
    GLPICK_GL_UNSIGNED_INT = 0x1405
} glpick_index_type;

/* Front faces are counter-clockwise. A mirroring transform flips the front side. */
typedef enum glpick_cull {
    GLPICK_CULL_NONE = 0,
    GLPICK_CULL_BACK = 1,
    GLPICK_CULL_FRONT = 2
} glpick_cull;

typedef enum glpick_wrap {
    GLPICK_WRAP_REPEAT = 0,
    GLPICK_WRAP_CLAMP = 1,
    GLPICK_WRAP_MIRROR = 2
} glpick_wrap;

enum glpick_style_flags {
    GLPICK_HIDDEN = 1,         /* neither answers nor hides */
    GLPICK_UNPICKABLE = 2,     /* hides, but never answers */
    GLPICK_POINTS_OCCLUDE = 4, /* its point primitives hide as discs of `point_size_px` */
    /* For scans, together with GLPICK_POINTS_OCCLUDE: neighbours on one sloping surface do not hide
     * each other. Without it, every point of a dense slope is under the disc of a nearer one. */
    GLPICK_POINTS_ON_SURFACES = 8,
    /* Its point primitives sample a surface, which hides what is behind it at any zoom. The surface
     * is fitted by the next query, and again after its vertices move. */
    GLPICK_SOLID_POINTS = 16,
    /* For gizmos. A pick tries these objects first, as if nothing else were there. Lists, regions,
     * rays and maps treat them like any other. */
    GLPICK_OVERLAY = 32
};

enum glpick_mesh_flags {
    /* `restart_index` ends a strip, loop, fan or polygon. Left at 0, that is index 0: for the usual
     * all-ones index, use GLPICK_MESH_RESTART_FIXED. */
    GLPICK_MESH_RESTART = 1,
    /* `positions` and `indices` outlive the mesh unchanged, so they need not be copied. */
    GLPICK_MESH_BORROW = 2,
    /* `uvs` has a pair for each index, in place of each vertex. For GLPICK_TRIANGLES,
     * GLPICK_QUADS and GLPICK_FACE_LIST without restart. */
    GLPICK_MESH_CORNER_UVS = 4,
    /* Restarts at the index type's highest value, as GL_PRIMITIVE_RESTART_FIXED_INDEX does. It
     * needs no GLPICK_MESH_RESTART, and `restart_index` is not read. */
    GLPICK_MESH_RESTART_FIXED = 8,
    /* For glpick_object_set_mesh: the vertices and primitives are numbered on from the object's
     * own, which stay. Indices count from the first new vertex, so a negative `base_vertex` reaches
     * the old ones. Nothing is borrowed. */
    GLPICK_MESH_APPEND = 16
};

enum glpick_material_flags {
    GLPICK_MATERIAL_BLENDED = 1 /* translucent: GLPICK_PASS_BLENDED looks through it */
};

enum glpick_matrices_flags {
    /* Each matrix is stored row by row, with its translation at 3, 7 and 11, as raylib's are. */
    GLPICK_MATRICES_BY_ROWS = 1
};

typedef struct glpick_scene_desc {
    uint32_t struct_size;
    /* How many threads may share one large build, edit, region, map or array of rays. They end
     * before the call returns. 0: one for each core. 1: the library starts none. */
    uint32_t max_threads;
    glpick_reallocate_fn reallocate; /* NULL: the C library's. Pickers and selections use it too */
    void *reallocate_context;
} glpick_scene_desc;

/* How an object takes part in queries. */
typedef struct glpick_style {
    uint32_t struct_size;
    uint32_t flags;       /* glpick_style_flags */
    uint64_t layers;      /* a bit for each layer that it is on; 0 means 1 */
    uint64_t user_value;  /* comes back in hits */
    double point_size_px; /* at most 1024; 0 means 1 */
    double line_width_px; /* the same */
    /* In world units. A face does not hide what lies this close to its plane. Where the face and
     * the element are of two objects, the larger of their tolerances holds. */
    double surface_tolerance;
    glpick_cull cull;
    uint32_t reserved;
} glpick_style;

/* An object's transform and instances as floats, 16 for each matrix. They are copied. */
typedef struct glpick_matrices_desc {
    uint32_t struct_size;
    uint32_t flags;         /* glpick_matrices_flags */
    const float *transform; /* NULL keeps the object's, which at first is the identity */
    const float *instances; /* NULL keeps the object's, which at first are one identity */
    size_t instance_count;
    size_t instance_stride; /* bytes from matrix to matrix; 0 means packed */
    /* Which existing instance each of `instances` is for; the others stay as they are. NULL means
     * that `instances` replaces them all, and a new mesh takes only NULL. */
    const uint32_t *instance_numbers;
} glpick_matrices_desc;

/* A draw, as OpenGL would be given it. Only `mode`, `positions` and `vertex_count` are needed. */
typedef struct glpick_mesh_desc {
    uint32_t struct_size;
    glpick_draw_mode mode;
    uint32_t flags; /* glpick_mesh_flags */
    glpick_position_type position_type;
    const void *positions;  /* x, y, z of each vertex: finite, and at most 1e30 in size */
    size_t position_stride; /* bytes; 0 means packed */
    size_t vertex_count;

    const void *indices; /* NULL draws the vertices in order */
    size_t index_count;
    size_t first;               /* the draw's range in `indices`, or in the vertices without them */
    size_t count;               /* 0 means all from `first` on */
    const uint32_t *face_sizes; /* GLPICK_FACE_LIST: each face's number of corners, 3 or more */
    size_t face_count;

    /* Loose line segments (two vertex numbers each) and points beside a draw of another
     * dimension, as an OBJ file may have. `base_vertex` does not apply to them. */
    const uint32_t *lines;
    size_t line_count;
    const uint32_t *points;
    size_t point_count;

    /* NULL, or a tag for each primitive of that dimension; GLPICK_NONE leaves one untagged. */
    const uint32_t *face_tags;
    const uint32_t *line_tags;
    const uint32_t *point_tags;

    const float *uvs;                  /* NULL, or packed u, v pairs */
    glpick_material *const *materials; /* a NULL entry is opaque */
    size_t material_count;
    const uint32_t *face_materials; /* each face's place in `materials`; NULL means the first */

    const double *transform; /* NULL means the identity */
    const double *instances; /* matrices, applied before `transform`; NULL means one identity */
    size_t instance_count;
    const glpick_style *style; /* NULL means the defaults */

    glpick_index_type index_type;
    int32_t base_vertex;    /* added to each index */
    uint32_t restart_index; /* compared with each index before `base_vertex` is added */
    uint32_t reserved;
    /* If set, the new object shares this one's mesh, and only `transform`, the instances and
     * `style` are read. Moving a vertex then moves it in both. */
    glpick_object share_mesh;

    /* How the positions were rounded, as in a text file: to multiples of a step (0.001 for "%.3f"),
     * to a number of significant digits (6 for "%g"), or to the coarser of the two. A face then
     * does not hide what that rounding may have sunk into it. 0 means that they were not rounded
     * so. */
    double position_step;
    uint32_t position_digits;
    uint32_t reserved2;

    /* NULL, or floats in place of `transform`, `instances` and `instance_count`, which must then be
     * left zero. */
    const glpick_matrices_desc *matrices;
    const void *reserved3;
} glpick_mesh_desc;

/* What a surface lets through. A texel whose alpha / 255 is below `cutoff` is a hole, which
 * neither answers nor hides. The nearest texel is taken; the first row is at v = 0. */
typedef struct glpick_material_desc {
    uint32_t struct_size;
    uint32_t flags;       /* glpick_material_flags */
    const uint8_t *alpha; /* the first texel's alpha, or NULL for no holes; it is copied */
    size_t alpha_stride;  /* bytes from texel to texel: 4 for RGBA; 0 means 1 */
    uint32_t width;
    uint32_t height;
    glpick_wrap wrap_u;
    glpick_wrap wrap_v;
    double cutoff; /* 0 means 0.5 */
} glpick_material_desc;

/* New object-space positions. A mesh of floats rounds them to floats. */
typedef struct glpick_move_desc {
    uint32_t struct_size;
    glpick_position_type position_type;
    const void *positions;
    size_t position_stride;   /* bytes; 0 means packed */
    const uint32_t *vertices; /* which vertex each position is for; NULL means 0, 1, 2... */
    size_t count;
} glpick_move_desc;

typedef struct glpick_object_info {
    uint32_t struct_size;
    uint32_t instance_count;
    uint32_t vertex_count;
    uint32_t primitive_counts[3]; /* by glpick_dimension, for one instance */
    glpick_position_type position_type;
    uint32_t reserved;
    uint64_t mesh_id;       /* equal for objects that share a mesh; never used again in a scene */
    uint64_t mesh_revision; /* grows when vertices move */
    double transform[16];
    /* The object-space box round the vertices that primitives use, rounded outward by at most a
     * float's precision. Minimum is above maximum when there are none. */
    double local_min[3];
    double local_max[3];
    uint64_t hiding_revision; /* grows when faces are hidden or shown */
} glpick_object_info;

/* Returns NULL if memory runs out. `desc` may be NULL. */
GLPICK_API glpick_scene *glpick_scene_create(const glpick_scene_desc *desc);
/* Destroy the scene's pickers and selections first. Takes NULL. */
GLPICK_API void glpick_scene_destroy(glpick_scene *scene);
/* Why the last failed call on this scene failed. Valid until the next call. */
GLPICK_API const char *glpick_scene_error(const glpick_scene *scene);
/* Grows with every change to the scene. Setting a transform, instances, a style or clip planes to
 * what they already are is no change. */
GLPICK_API uint64_t glpick_scene_revision(const glpick_scene *scene);

/* Adds an object. The arrays are copied unless GLPICK_MESH_BORROW is set. `object` may be NULL. */
GLPICK_API glpick_status glpick_scene_add(glpick_scene *scene, const glpick_mesh_desc *desc,
                                          glpick_object *object);
GLPICK_API glpick_status glpick_scene_remove(glpick_scene *scene, glpick_object object);
/* One more than the highest object number in use. */
GLPICK_API uint32_t glpick_scene_object_count(const glpick_scene *scene);
/* The handle of the object with this number; its generation is 0 if there is none. */
GLPICK_API glpick_object glpick_scene_object(const glpick_scene *scene, uint32_t index);
/* Replaces the clip planes: a, b, c, d for each, keeping ax + by + cz + d >= 0 in world space. */
GLPICK_API glpick_status glpick_scene_set_clip_planes(glpick_scene *scene, const double *planes,
                                                      size_t count);
/* A world-space box round the instances that are not hidden. False if there is nothing in it. */
GLPICK_API bool glpick_scene_bounds(const glpick_scene *scene, double min[3], double max[3]);

/* A material for this scene's meshes; another scene refuses it. Release it when you have added the
 * meshes, which keep it alive. */
GLPICK_API glpick_status glpick_material_create(glpick_scene *scene,
                                                const glpick_material_desc *desc,
                                                glpick_material **material);
/* Takes NULL. Like a change to the scene, it needs the scene to itself. */
GLPICK_API void glpick_material_release(glpick_material *material);

/* NULL means the identity. */
GLPICK_API glpick_status glpick_object_set_transform(glpick_scene *scene, glpick_object object,
                                                     const double transform[16]);
/* Replaces all instances. A count of 0 leaves none, and NULL with 1 is one identity. */
GLPICK_API glpick_status glpick_object_set_instances(glpick_scene *scene, glpick_object object,
                                                     const double *matrices, size_t count);
/* Moves one instance. */
GLPICK_API glpick_status glpick_object_set_instance(glpick_scene *scene, glpick_object object,
                                                    uint32_t instance, const double matrix[16]);
/* Does the work of the three calls above, for a host whose matrices are floats. */
GLPICK_API glpick_status glpick_object_set_matrices(glpick_scene *scene, glpick_object object,
                                                    const glpick_matrices_desc *matrices);
GLPICK_API glpick_status glpick_object_set_style(glpick_scene *scene, glpick_object object,
                                                 const glpick_style *style);
/* Sets or clears some glpick_style_flags, and keeps the rest of the style. */
GLPICK_API glpick_status glpick_object_set_flags(glpick_scene *scene, glpick_object object,
                                                 uint32_t flags, bool on);
/* The cost is proportional to the size of the primitives at the moved vertices, and the next query
 * may pay part of it. Borrowed positions are copied first, never written. */
GLPICK_API glpick_status glpick_object_move_vertices(glpick_scene *scene, glpick_object object,
                                                     const glpick_move_desc *move);
/* Replaces the object's mesh, or with GLPICK_MESH_APPEND, adds to it. Its handle, style, transform
 * and instances stay, so those of `desc` are not read. Objects that shared the old mesh keep that.
 * Selections lose the elements of a replaced mesh. Either way, the whole mesh is built anew. */
GLPICK_API glpick_status glpick_object_set_mesh(glpick_scene *scene, glpick_object object,
                                                const glpick_mesh_desc *desc);
/* Hides faces or shows them again, at a cost in step with `count`. NULL for `faces` means 0,
 * 1, 2... A hidden face keeps its number, and stays in the bounds and in the selections that have
 * it. Otherwise it is as if deleted, in every instance and every object that shares the mesh. */
GLPICK_API glpick_status glpick_object_hide_faces(glpick_scene *scene, glpick_object object,
                                                  const uint32_t *faces, size_t count, bool hidden);

GLPICK_API glpick_status glpick_object_get_info(glpick_scene *scene, glpick_object object,
                                                glpick_object_info *info);
/* The style, with its defaults filled in. */
GLPICK_API glpick_status glpick_object_get_style(glpick_scene *scene, glpick_object object,
                                                 glpick_style *style);
/* One instance's whole object-to-world matrix. */
GLPICK_API glpick_status glpick_object_get_matrix(glpick_scene *scene, glpick_object object,
                                                  uint32_t instance, double matrix[16]);
/* Writes 3 * count object-space coordinates, from vertex `first` on. */
GLPICK_API glpick_status glpick_object_get_positions(glpick_scene *scene, glpick_object object,
                                                     size_t first, size_t count, double *xyz);
/* A primitive's vertex numbers, in boundary order. Writes at most `capacity` of them, and their
 * true number to `count`. */
GLPICK_API glpick_status glpick_object_get_primitive(glpick_scene *scene, glpick_object object,
                                                     glpick_dimension dimension, uint32_t primitive,
                                                     uint32_t *vertices, size_t capacity,
                                                     size_t *count);
/* The triangles that glpick cuts a face into, so that you can draw the same surface. A face of n
 * corners gives 3 * (n - 2) corner numbers, each below n. `capacity` and `count` are as above. */
GLPICK_API glpick_status glpick_object_get_triangles(glpick_scene *scene, glpick_object object,
                                                     uint32_t face, uint32_t *corners,
                                                     size_t capacity, size_t *count);
/* The numbers of the hidden faces, in rising order. `capacity` and `count` are as above. */
GLPICK_API glpick_status glpick_object_get_hidden_faces(glpick_scene *scene, glpick_object object,
                                                        uint32_t *faces, size_t capacity,
                                                        size_t *count);
/* A primitive's tag, or GLPICK_NONE. */
GLPICK_API glpick_status glpick_object_get_tag(glpick_scene *scene, glpick_object object,
                                               glpick_dimension dimension, uint32_t primitive,
                                               uint32_t *tag);

#ifdef __cplusplus
}
#endif
#endif
