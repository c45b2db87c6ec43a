/* What the steps of loading a glTF file share. */
#ifndef GP_FORMATS_GLTF_LOADER_H
#define GP_FORMATS_GLTF_LOADER_H

#include "formats/gltf/accessor.h"
#include "formats/image.h"

typedef struct gp_gltf_node {
    double world[16];
    uint32_t parent; /* or GLPICK_NONE */
    bool placed;     /* `world` is known */
    bool shown;
} gp_gltf_node;

/* What a primitive needs to know of its material. */
typedef struct gp_gltf_surface {
    bool read, double_sided, has_uv_transform;
    uint64_t uv_set;
    double uv_transform[2][3]; /* rows, for u, v, 1 */
} gp_gltf_surface;

/* An accessor's decodings, which the primitives that use it share. */
typedef struct gp_gltf_decoded {
    const void *positions;
    const uint32_t *indices;
    uint32_t highest_index;
    const float *uvs;
    const uint8_t *colors;
} gp_gltf_decoded;

typedef struct gp_gltf_picture {
    bool read;
    gp_image image;
} gp_gltf_picture;

typedef struct gp_gltf_mesh {
    bool named, built;
    const char *name;
    uint32_t first; /* its first primitive, in its own pose, among the model's meshes */
} gp_gltf_mesh;

/* Each array has an entry for each of the file's list. */
typedef struct gp_gltf_loader {
    gp_gltf gltf;
    gp_images images;
    gp_gltf_node *nodes;
    gp_gltf_mesh *meshes;
    gp_gltf_surface *surfaces;
    gp_gltf_decoded *accessors;
    gp_gltf_picture *pictures;
} gp_gltf_loader;

/* What bends a node's mesh. */
typedef struct gp_gltf_pose {
    gp_gltf_item weights;    /* of morph targets */
    const gp_affine *joints; /* NULL, or transforms from the mesh to the world */
    size_t joint_count;
} gp_gltf_pose;

/* Fills the model's material of the same number, and its surface, when it is first used. */
glpick_status gp_gltf_read_material(gp_gltf_loader *loader, gp_gltf_item material);
/* Appends a mesh to the model. */
glpick_status gp_gltf_read_primitive(gp_gltf_loader *loader, gp_gltf_item primitive,
                                     const gp_gltf_pose *pose);
/* Gives the mesh posed positions in place of its own, if the pose changes them. */
glpick_status gp_gltf_apply_pose(gp_gltf *gltf, gp_gltf_item primitive, const gp_gltf_pose *pose,
                                 gp_file_mesh *mesh);
/* Memory of the model's for what `item` expands to. */
glpick_status gp_gltf_allocate(gp_gltf *gltf, gp_gltf_item item, size_t count, size_t size,
                               void **block);
/* Opens a primitive's attribute, if it has it; it must have a value for each vertex. */
glpick_status gp_gltf_attribute(gp_gltf *gltf, gp_gltf_item attributes, const char *name,
                                size_t least, size_t most, size_t vertex_count,
                                gp_accessor *accessor);

/* glTF's colour numbers are linear. */
double gp_linear_to_srgb(double value);

#endif
