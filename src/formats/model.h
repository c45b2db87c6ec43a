/* What a loaded file holds. */
#ifndef GP_FORMATS_MODEL_H
#define GP_FORMATS_MODEL_H

#include "base/vector.h"
#include "formats/files.h"

typedef struct gp_file_mesh {
    glpick_mesh_desc desc; /* with no materials, transform, instances or style */
    const uint8_t *vertex_colors, *face_colors;
    uint32_t material; /* where `desc.face_materials` is NULL */
    bool single_sided;
    /* The vertices that missing.h describes, in rising order. If there are any, `file_corners` has
     * the faces' corners as the file gives them. */
    const uint32_t *missing, *file_corners;
    size_t missing_count;
    /* glTF only. */
    uint32_t position_accessor;
    bool skinned;              /* a skin gives positions in world space */
    const char *posed_by;      /* for messages; NULL if the positions are the accessor's own */
    const char *compressed_by; /* for messages; NULL if the positions are stored plainly */
} gp_file_mesh;

typedef struct gp_file_part {
    uint32_t mesh; /* in the model's `meshes` */
    uint32_t gltf_node, gltf_mesh, gltf_primitive;
    const char *node_name, *mesh_name;
    const char *const *node_path;
    uint32_t node_path_count;
    const char *extras;
    const double *matrices; /* one for each instance; NULL means one identity */
    size_t instance_count;
    bool hidden; /* scaled to nothing, or made invisible */
} gp_file_part;

typedef struct gp_file_material {
    glpick_model_material info;
    double texel_cutoff; /* picks pass through texels whose alpha is lower; 0 for no cut-outs */
} gp_file_material;

/* Data in a file that is lost unless the model is saved in its own format. */
enum gp_model_extras {
    GP_HAS_NORMALS = 1,
    GP_HAS_UNKNOWN_DATA = 2,
    GP_HAS_ANIMATION = 4,
    GP_HAS_REFERENCES = 8, /* to other files, by relative path */
    GP_HAS_INVISIBLE_NODES = 16
};

/* Rows of a binary PLY file that can be rebuilt, byte for byte, from the mesh's first triangles. */
typedef struct gp_triangle_rows {
    size_t offset, count;
    bool big_endian;
} gp_triangle_rows;

struct glpick_model {
    gp_pool pool; /* owns all that the pointers below lead to */
    gp_allocator allocator;
    glpick_format format;
    glpick_format named_format; /* by its extension, which may be wrong */
    unsigned extras;
    unsigned dialect; /* what its reader found out about the file, and needs to read it again */
    const char *name;
    gp_folder folder;
    gp_span source; /* the file, kept for saving; `triangle_rows` are cut out after the load */
    gp_triangle_rows triangle_rows;
    GP_ARRAY(gp_file_mesh) meshes;
    GP_ARRAY(gp_file_part) parts;
    GP_ARRAY(gp_file_material) materials;
    GP_ARRAY(const char *) tag_names;
    GP_ARRAY(const char *) referenced_files;
    uint64_t texel_count;
    gp_span *buffers; /* glTF's; `start` is NULL in one that no mesh or texture needed */
};

/* An empty model with another's source, for a save to read again. It lasts until the job ends. */
glpick_model gp_model_reopen(const gp_job *job, const glpick_model *original);
/* Moves a block from the job's memory to the model's, and returns it. Takes NULL. */
void *gp_model_keep(glpick_model *model, void *block);
/* Zeroed memory that the model owns. Returns NULL, and reports it, if memory runs out. */
void *gp_model_allocate(gp_job *job, glpick_model *model, size_t count, size_t size);
/* A copy, as valid UTF-8, that the model owns. */
glpick_status gp_model_text(gp_job *job, glpick_model *model, gp_span bytes, const char **text);
/* As gp_file_read, for a file that the model refers to. The model notes its path. */
glpick_status gp_model_read_file(gp_job *job, glpick_model *model, const char *path,
                                 gp_bytes *bytes, const char **why);
/* Appends a white, opaque material. */
glpick_status gp_model_add_material(gp_job *job, glpick_model *model, gp_span name);
glpick_status gp_model_add_tag(gp_job *job, glpick_model *model, gp_span name);

static inline bool gp_model_is_gltf(const glpick_model *model) {
    return model->format == GLPICK_FORMAT_GLTF || model->format == GLPICK_FORMAT_GLB;
}

static inline bool gp_is_coordinate(double value) {
    return value >= -GP_MAX_COORDINATE && value <= GP_MAX_COORDINATE;
}

static inline double gp_mesh_coordinate(const gp_file_mesh *mesh, size_t vertex, size_t axis) {
    return mesh->desc.position_type == GLPICK_DOUBLE
               ? ((const double *)mesh->desc.positions)[3 * vertex + axis]
               : ((const float *)mesh->desc.positions)[3 * vertex + axis];
}

/* NaN gives 0. */
static inline double gp_clamp_unit(double value) {
    return value > 0 ? (value < 1 ? value : 1) : 0;
}

static inline uint8_t gp_color_byte(double value) {
    return (uint8_t)(gp_clamp_unit(value) * 255 + 0.5);
}

/* A scene takes only finite floats for texture coordinates, so anything else becomes 0. */
static inline float gp_texture_coordinate(double value) {
    return gp_is_coordinate(value) ? (float)value : 0;
}

#endif
