/* A C interface to the Draco library, which has only one for C++. */
#ifndef GP_FORMATS_GLTF_DRACO_STREAM_H
#define GP_FORMATS_GLTF_DRACO_STREAM_H

#include <glpick/base.h>

#ifdef __cplusplus
extern "C" {
#endif

/* A decoded mesh or point cloud. */
typedef struct gp_draco {
    void *geometry;
    uint32_t point_count, face_count;
} gp_draco;

typedef struct gp_draco_attribute {
    uint32_t component_type; /* glTF's code, or 0 for a type that glTF does not have */
    uint32_t components, element_size;
    bool normalized;
} gp_draco_attribute;

/* Fails with GLPICK_ERROR_LIMIT before it would need much more than `memory` bytes. After a
 * failure, `why` has Draco's reason, and there is nothing to release. */
glpick_status gp_draco_decode(const void *bytes, size_t size, uint64_t memory, gp_draco *decoded,
                              glpick_error *why);
void gp_draco_release(gp_draco *decoded);

/* False if there is no attribute of this ID. */
bool gp_draco_describe(const gp_draco *decoded, uint32_t id, gp_draco_attribute *attribute);
/* Writes an element for each point. False if the stream lacks one. */
bool gp_draco_copy_attribute(const gp_draco *decoded, uint32_t id, void *elements);
/* Writes three numbers for each face. Each is below the count of points. */
void gp_draco_copy_faces(const gp_draco *decoded, uint32_t *indices);

#ifdef __cplusplus
}
#endif
#endif
