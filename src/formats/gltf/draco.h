/* KHR_draco_mesh_compression: a primitive's stream holds its faces, and its accessors' data. */
#ifndef GP_FORMATS_GLTF_DRACO_H
#define GP_FORMATS_GLTF_DRACO_H

#include "formats/gltf/accessor.h"

typedef struct gp_draco_faces {
    bool is_decoded;         /* false if the primitive has no stream, or has plain data beside it */
    const uint32_t *indices; /* the model owns them; NULL for a point cloud */
    size_t index_count;
} gp_draco_faces;

/* Decodes the primitive's stream, if it needs one. Its accessors then open as any others do: those
 * that a load reads, or with `normals`, only that of the normals. */
glpick_status gp_gltf_decode_draco(gp_gltf *gltf, gp_gltf_item primitive, bool normals,
                                   gp_draco_faces *faces);

#endif
