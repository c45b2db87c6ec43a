/* Pieces of small glTF files. JSON is written with ' for ". */
#ifndef TEST_FORMATS_GLTF_SNIPPETS_H
#define TEST_FORMATS_GLTF_SNIPPETS_H

#include "fixture.h"

#define ACCESSOR(offset, component, count, type)                                                   \
    "{'bufferView':0,'byteOffset':" #offset ",'componentType':" #component ",'count':" #count      \
    ",'type':'" #type "'}"
#define VECTORS(offset, count) ACCESSOR(offset, 5126, count, VEC3)
#define ONE_MESH "'meshes':[{'primitives':[{'attributes':{'POSITION':0}}]}],"
#define ONE_NODE "'nodes':[{'mesh':0}],"

/* Writes model.gltf with these members, and model.bin as its buffer 0. View 0 is all of that,
 * and view 1 the same with a stride of 8. */
static inline void write_gltf(const bytes *buffer, const char *members) {
    bytes json = {0};
    put_json(&json,
             "{'asset':{'version':'2.0'},\n%s,\n'buffers':[{'uri':'model.bin','byteLength':%zu}],\n"
             "'bufferViews':[{'buffer':0,'byteLength':%zu},"
             "{'buffer':0,'byteLength':%zu,'byteStride':8}]}",
             members, buffer->size, buffer->size, buffer->size);
    write_bytes("model.bin", buffer);
    write_bytes("model.gltf", &json);
}

static inline void load_gltf(const bytes *buffer, const char *members) {
    write_gltf(buffer, members);
    load("model.gltf");
}

/* 36 bytes: (1, 0, 0), (0, 1, 0) and (0, 0, 1). */
static inline bytes triangle_buffer(void) {
    bytes buffer = {0};
    PUT(&buffer, 'f', 1, 0, 0, 0, 1, 0, 0, 0, 1);
    return buffer;
}

#endif
