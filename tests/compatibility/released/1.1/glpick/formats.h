/* Reading and saving OBJ, PLY, STL, OFF, XYZ, glTF and GLB files. Vertices and faces keep the
 * numbers that they have in the file. Link glpick::formats.
 *
 * Load a file with glpick_model_load, and put it in a scene with glpick_model_add. After moving
 * vertices in the scene, write them back with glpick_model_save, or save a part of the scene
 * with glpick_selection_save. Destroy the scene first, and then the model.
 *
 * A model is a loaded file. It never changes, so any number of threads may read it, and it may be
 * added to any number of scenes. Each of its parts becomes one object in a scene. A glTF file has
 * one for each mesh primitive of each node, depth first. Any other file has one part.
 *
 * Names, warnings and error messages are valid UTF-8: an invalid byte in a file is read as
 * Latin-1. Warnings and errors contain no control characters. Names can contain them, so escape
 * names for output. Nothing depends on the process's locale. */
#ifndef GLPICK_FORMATS_H
#define GLPICK_FORMATS_H

#include "scene.h"
#include "selection.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct glpick_model glpick_model;

typedef enum glpick_format {
    GLPICK_FORMAT_UNKNOWN = 0,
    GLPICK_FORMAT_OBJ = 1,
    GLPICK_FORMAT_PLY = 2,
    GLPICK_FORMAT_STL = 3,
    GLPICK_FORMAT_OFF = 4,
    GLPICK_FORMAT_GLTF = 5,
    GLPICK_FORMAT_GLB = 6,
    GLPICK_FORMAT_XYZ = 7
} glpick_format;

typedef enum glpick_alpha_mode {
    GLPICK_ALPHA_OPAQUE = 0, /* alpha is ignored */
    GLPICK_ALPHA_MASK = 1,   /* a hole where colour alpha times texel alpha is below the cutoff */
    GLPICK_ALPHA_BLEND = 2
} glpick_alpha_mode;

enum glpick_load_flags {
    /* Buffers, MTL files and textures may lie outside the model's folder. They must still be
     * regular files. */
    GLPICK_LOAD_OUTSIDE_FOLDER = 1
};

enum glpick_part_flags {
    GLPICK_PART_CORNER_UVS = 1,  /* `uvs` has a pair for each face corner, faces in order */
    GLPICK_PART_SINGLE_SIDED = 2 /* its back faces are culled */
};

/* The message starts with the file's path, and is valid during the call. */
typedef void (*glpick_warning_fn)(void *context, const char *message);
/* `fraction` grows from 0 to 1, in steps of about a megabyte; a load that succeeds ends on 1. */
typedef void (*glpick_progress_fn)(void *context, double fraction);

typedef struct glpick_load_desc {
    uint32_t struct_size;
    uint32_t flags;                  /* glpick_load_flags */
    glpick_reallocate_fn reallocate; /* NULL means malloc, which Jansson and stb always use */
    void *reallocate_context;
    glpick_warning_fn warning;   /* may be NULL */
    glpick_progress_fn progress; /* may be NULL */
    void *context;               /* for `warning` and `progress` */
} glpick_load_desc;

/* Where a model goes in a scene. A vertex is transformed by the file's own matrices, then by one of
 * `instances`, and then by `transform`. If the file gives a part n instances of its own, the
 * object's instance i * n + j combines `instances[i]` with the file's instance j. */
typedef struct glpick_placement_desc {
    uint32_t struct_size;
    uint32_t reserved;
    const double *transform; /* NULL means the identity */
    const double *instances; /* NULL means one identity */
    size_t instance_count;
    /* NULL means the defaults. With GLPICK_CULL_NONE, a single-sided part culls its back faces. */
    const glpick_style *style;
} glpick_placement_desc;

typedef struct glpick_save_desc {
    uint32_t struct_size;
    uint32_t reserved;
    glpick_reallocate_fn reallocate; /* for working memory; NULL: the model's, or the C library's */
    void *reallocate_context;
    glpick_warning_fn warning; /* what was rounded, merged or left out; may be NULL */
    void *context;             /* for `warning` */
} glpick_save_desc;

/* A model, and the handles that one call of glpick_model_add gave. Zero the handle of a part that
 * has had its mesh replaced. This struct never grows. */
typedef struct glpick_placed_model {
    const glpick_model *model;
    const glpick_object *objects;
} glpick_placed_model;

/* The original numbers of what one instance gave to a saved selection, in the new file's order. */
typedef struct glpick_export_map {
    uint32_t struct_size;
    uint32_t instance;
    glpick_object object;
    /* In STL, vertices at one position are one, and the first of them is listed. */
    const uint32_t *vertices;
    size_t vertex_count;
    const uint32_t *faces; /* in STL, a polygon is listed once for each of its triangles */
    size_t face_count;
} glpick_export_map;

/* The map and its arrays are valid during the call. */
typedef void (*glpick_export_map_fn)(void *context, const glpick_export_map *map);

/* A selection to save as an OBJ group or an STL solid. This struct never grows. */
typedef struct glpick_named_set {
    const char *name; /* not empty; spaces become underscores, and a clash gets a number */
    glpick_selection *selection;
} glpick_named_set;

typedef struct glpick_export_desc {
    uint32_t struct_size;
    uint32_t flags; /* none is defined, so it must be 0 */
    glpick_selection *selection;
    /* The files that the selected objects came from, which supply colours, normals, UVs, group
     * names and other properties. An object from none of them gives only its geometry and tags. */
    const glpick_placed_model *models;
    size_t model_count;
    /* May be NULL. Once the file is saved, this is called for each instance in it, in order. Each
     * instance's vertices and faces follow those of the one before. */
    glpick_export_map_fn map;
    void *context; /* for `map` */
    /* Names for parts of what `selection` saves, in OBJ or STL. A face that is in several sets goes
     * to the last of them. One that is in none keeps its own group, or goes to "unnamed". OBJ also
     * gets a set's edges and vertices, as lines and points. STL is then saved as text, with the
     * faces in order of their solids, so `map` is called for each instance of each solid. */
    const glpick_named_set *sets;
    size_t set_count;
} glpick_export_desc;

/* The pointers are valid until the model is destroyed. Colours are sRGB bytes: R, G, B, A. */
typedef struct glpick_part_info {
    uint32_t struct_size;
    uint32_t flags; /* glpick_part_flags */
    /* The glTF node's name, or else its mesh's, or else the file's name without its extension. */
    const char *name;
    const char *node_name; /* glTF; NULL where there is none */
    const char *mesh_name;
    uint32_t node; /* glTF's numbers; GLPICK_NONE in other formats */
    uint32_t mesh;
    uint32_t mesh_primitive;
    uint32_t tag_count;
    const char *const *tag_names;   /* by tag: OBJ groups and objects, and STL solids */
    const uint8_t *vertex_colors;   /* NULL, or a colour for each vertex */
    const uint8_t *face_colors;     /* NULL, or a colour for each face */
    const float *uvs;               /* NULL, or u, v for each vertex; see GLPICK_PART_CORNER_UVS */
    const uint32_t *face_materials; /* NULL, or each face's material, which may be GLPICK_NONE */
    uint32_t material; /* of primitives that `face_materials` does not cover; may be GLPICK_NONE */
    uint32_t reserved;
    /* glTF: the names of the part's node and of its ancestors, from the root down. Nodes without a
     * name are left out, and so are all but the nearest 64. */
    const char *const *node_path;
    size_t node_path_count;
    /* glTF: the `extras` of the nearest of those nodes that has any, named or not, or else the
     * mesh's. It is JSON on one line, or NULL. */
    const char *extras;
} glpick_part_info;

/* A surface's colour is the product of `color`, the texel and the vertex or face colour. A material
 * that no part uses has only its name. */
typedef struct glpick_model_material {
    uint32_t struct_size;
    glpick_alpha_mode alpha_mode;
    const char *name; /* may be empty */
    /* NULL, or sRGB bytes R, G, B, A, with the first row at v = 0 in every format. Materials with
     * the same image have the same pointer. */
    const uint8_t *texels;
    uint32_t width;
    uint32_t height;
    glpick_wrap wrap_u;
    glpick_wrap wrap_v;
    double color[4]; /* sRGB and alpha, 0 to 1 */
    double alpha_cutoff;
} glpick_model_material;

/* The format that a path's extension names, in upper or lower case. */
GLPICK_API glpick_format glpick_format_from_path(const char *path);

/* Reads a whole file. On failure `*model` is NULL, and the message gives the file, the line or
 * byte, and the cause. A missing texture or MTL file is only a warning. The format is recognised
 * from the file's first bytes, or failing that from its extension. `desc` may be NULL. */
GLPICK_API glpick_status glpick_model_load(const char *path, const glpick_load_desc *desc,
                                           glpick_model **model, glpick_error *error);
/* Scenes borrow the model's arrays, so first destroy those scenes or remove the model's objects
 * from them. `model` may be NULL. */
GLPICK_API void glpick_model_destroy(glpick_model *model);

GLPICK_API glpick_format glpick_model_format(const glpick_model *model);
/* The path of another file that the load read, such as a buffer, an MTL file or a texture. They are
 * numbered from 0, and past the last this gives NULL. A program can then avoid overwriting them. */
GLPICK_API const char *glpick_model_referenced_file(const glpick_model *model, uint32_t number);
/* 0 for a glTF scene without meshes. */
GLPICK_API uint32_t glpick_model_part_count(const glpick_model *model);
GLPICK_API uint32_t glpick_model_material_count(const glpick_model *model);
GLPICK_API glpick_status glpick_model_get_part(const glpick_model *model, uint32_t part,
                                               glpick_part_info *info, glpick_error *error);
GLPICK_API glpick_status glpick_model_get_material(const glpick_model *model, uint32_t material,
                                                   glpick_model_material *info,
                                                   glpick_error *error);

/* The normals that the file gives a part's vertices, as x, y, z in the mesh's own space. Writes at
 * most `capacity` normals, and to `count`, the part's number of vertices, or 0 if the file has no
 * normals. A vertex with no normal of its own, as on an OBJ file's faces, gets zeros. A model does
 * not keep its normals, so unless `capacity` is 0, this takes about as long as the load did. */
GLPICK_API glpick_status glpick_model_get_normals(const glpick_model *model, uint32_t part,
                                                  float *normals, size_t capacity, size_t *count,
                                                  glpick_error *error);

/* Adds an object for each part, in order. On failure it adds none. Parts that share a glTF mesh
 * share it in the scene too, but objects from separate calls share nothing. `placement` may be
 * NULL. Unless `objects` is NULL, it receives a handle for each part. */
GLPICK_API glpick_status glpick_model_add(const glpick_model *model, glpick_scene *scene,
                                          const glpick_placement_desc *placement,
                                          glpick_object *objects, glpick_error *error);

/* Saves the model with the vertex positions that it now has in the scene. `objects` are the handles
 * from glpick_model_add. If `scene` is NULL, the model is saved as it was loaded. The placement is
 * never saved.
 *
 * The extension of `path` chooses the format. In the model's own format only the moved positions
 * change, and an edit that the file cannot hold fails with GLPICK_ERROR_UNSUPPORTED. Any model can
 * also be saved as OBJ, PLY, STL or XYZ, with a warning for what is left out. A failed save leaves
 * the old file intact. `desc` may be NULL. */
GLPICK_API glpick_status glpick_model_save(const glpick_model *model, glpick_scene *scene,
                                           const glpick_object *objects, const char *path,
                                           const glpick_save_desc *desc, glpick_error *error);
/* Saves any object's mesh, in object space, as OBJ, PLY, STL or XYZ. */
GLPICK_API glpick_status glpick_object_save(glpick_scene *scene, glpick_object object,
                                            const char *path, const glpick_save_desc *desc,
                                            glpick_error *error);
/* Saves a selection of `scene` as one OBJ, PLY, STL or XYZ file, in world space. Faces, groups
 * and objects give their primitives, vertices give a cloud, and edges give lines. Only the vertices
 * that these use are saved. Groups and objects leave out their hidden faces.
 *
 * A PLY file keeps the names, types and values of a PLY model's properties, and holds the map in
 * properties of its own. An XYZ file keeps an XYZ model's columns. What the format cannot hold is
 * left out, with a warning. An empty selection is an error, and so is one without faces in STL. A
 * failed save leaves the old file intact. `desc` may be NULL. */
GLPICK_API glpick_status glpick_selection_save(glpick_scene *scene, const glpick_export_desc *what,
                                               const char *path, const glpick_save_desc *desc,
                                               glpick_error *error);

#ifdef __cplusplus
}
#endif
#endif
