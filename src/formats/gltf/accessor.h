/* glTF's buffers, buffer views and accessors. */
#ifndef GP_FORMATS_GLTF_ACCESSOR_H
#define GP_FORMATS_GLTF_ACCESSOR_H

#include "formats/gltf/document.h"
#include "formats/number.h"

/* Evenly spaced elements in a buffer. */
typedef struct gp_gltf_slice {
    const char *first; /* NULL if there is no data */
    size_t stride;
    uint32_t buffer; /* GLPICK_NONE if they were decompressed */
    bool is_meshopt; /* the file has them compressed, even if these are from its fallback */
} gp_gltf_slice;

/* Opening an accessor checks that all of its elements lie within their buffers. */
typedef struct gp_accessor {
    gp_gltf_item item;
    gp_scalar type, sparse_index_type;
    bool normalized;
    size_t components, element_size, count, sparse_count;
    gp_gltf_slice dense, sparse_indices, sparse_values;
} gp_accessor;

/* A buffer view's bytes. Its buffer is read, and it is decompressed, when it is first needed. */
glpick_status gp_gltf_view(gp_gltf *gltf, gp_gltf_item view, gp_span *bytes, uint32_t *buffer);
glpick_status gp_accessor_open(gp_gltf *gltf, gp_gltf_item item, gp_accessor *accessor);
/* Opens the accessor that a member names, which must have from `least` to `most` components.
 * Without the member, it has no `item.json` and no elements. */
glpick_status gp_accessor_open_member(gp_gltf *gltf, gp_gltf_item item, const char *key,
                                      size_t least, size_t most, gp_accessor *accessor);
/* The same for an attribute, which must have a value for each vertex. */
glpick_status gp_gltf_attribute(gp_gltf *gltf, gp_gltf_item attributes, const char *name,
                                size_t least, size_t most, size_t vertex_count,
                                gp_accessor *accessor);
/* The slice that starts at an element, sparse or dense. An element with no data is all zero. */
gp_gltf_slice gp_accessor_find(const gp_accessor *accessor, size_t element);
/* The elements, if they can be used in place as an array of this 4-byte type, or else NULL. */
const void *gp_accessor_packed(const gp_accessor *accessor, gp_scalar type);
/* Writes an element's components, with normalised integers scaled. */
void gp_accessor_read(const gp_accessor *accessor, size_t element, double *values);

#endif
