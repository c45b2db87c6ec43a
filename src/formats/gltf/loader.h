/* What the steps of loading a glTF file share. */
#ifndef GP_FORMATS_GLTF_LOADER_H
#define GP_FORMATS_GLTF_LOADER_H

#include "formats/gltf/accessor.h"
#include "formats/image.h"

typedef struct gp_gltf_node {
    double world[16];
    uint32_t parent; /* or GLPICK_NONE */
    bool has_world;
    bool in_scene;
    /* The rest is for nodes in the scene, and takes in what they inherit. */
    bool is_invisible;
    const char *name;
    /* The nearest node with a name, which may be this one, and the nearest above this one. */
    uint32_t named, named_ancestor;
    const char *extras; /* the nearest, as JSON */
} gp_gltf_node;

/* What a primitive needs to know of its material. */
typedef struct gp_gltf_material {
    bool read, double_sided, has_uv_transform;
    uint64_t uv_set;
    double uv_transform[2][3]; /* rows, for u, v, 1 */
} gp_gltf_material;

/* An accessor's decoded arrays, shared by the primitives that use it. */
typedef struct gp_gltf_decoded {
    const char *source; /* the first element that they were decoded from */
    const void *positions;
    const uint32_t *indices;
    uint32_t highest_index;
    const float *uvs;
    const uint8_t *colors;
} gp_gltf_decoded;

typedef struct gp_gltf_image {
    bool read;
    gp_image image;
} gp_gltf_image;

typedef struct gp_gltf_mesh {
    bool named, built;
    const char *name, *extras;
    uint32_t first; /* the model's mesh for its first primitive, in the default pose */
} gp_gltf_mesh;

/* Each array has an entry for each item in the file's list of the same name. */
typedef struct gp_gltf_loader {
    gp_gltf gltf;
    gp_images decoder;
    gp_gltf_node *nodes;
    gp_gltf_mesh *meshes;
    gp_gltf_material *materials;
    gp_gltf_decoded *accessors;
    gp_gltf_image *images;
} gp_gltf_loader;

/* What deforms a node's mesh. */
typedef struct gp_gltf_pose {
    gp_gltf_item weights;    /* of morph targets */
    const gp_affine *joints; /* NULL, or transforms from the mesh to the world */
    size_t joint_count;
} gp_gltf_pose;

/* Gives each node and mesh its own `extras`. */
glpick_status gp_gltf_read_extras(gp_gltf_loader *loader);
/* Gives a node its name, and what it inherits. Its parent must have been given its own. */
glpick_status gp_gltf_inherit(gp_gltf_loader *loader, gp_gltf_item node);
/* Sets the names and the extras of a part, whose node and mesh are set. */
glpick_status gp_gltf_name_part(gp_gltf_loader *loader, gp_file_part *part);
/* Fills the model's material of the same number, and the loader's, on its first use. */
glpick_status gp_gltf_read_material(gp_gltf_loader *loader, gp_gltf_item material);
/* Appends a mesh to the model. */
glpick_status gp_gltf_read_primitive(gp_gltf_loader *loader, gp_gltf_item primitive,
                                     const gp_gltf_pose *pose);
/* Gives the mesh posed positions in place of its own, if the pose changes them. */
glpick_status gp_gltf_apply_pose(gp_gltf *gltf, gp_gltf_item primitive, const gp_gltf_pose *pose,
                                 gp_file_mesh *mesh);

/* glTF's colours are linear, and a model's are sRGB. */
double gp_linear_to_srgb(double value);

#endif
