#include "samples.h"

#include <stdio.h>

static void make_png(bytes *out) {
    put_png(out, 2, 1, (uint8_t[]){255, 0, 0, 0, 0, 255, 0, 255});
}

static void make_mtl(bytes *out) {
    put_text(out, "newmtl leaf\nKd 1 0.5 0\nmap_Kd -s 2 2 1 -o 0 0.5 -clamp on leaf.png\n"
                  "map_d ./leaf.png\nnewmtl glass\nKd 0.2\nd 0.5\nTr 0.5\n");
}

static void make_obj(bytes *out) {
    put_text(out, "# a sample\r\nmtllib sample.mtl\r\no thing\nv 0 0 0 1 0 0\nv 1.000 0 0  # one\n"
                  "v 1 1 0 0.5\nv 0 1e0 0\nv 9 9 9\nvt 0 0\nvt 1 0\nvt 1 1\nvn 0 0 1\ng top\n"
                  "usemtl leaf\nf 1/1/1 2/2/1 \\\n 3/3/1 4/1/1\ns off\ng side\nusemtl glass\n"
                  "f -5//1 -4//1 -1//1\nl 1 2 3\np 4 5\n");
}

static void put_ply_header(bytes *out, const char *format) {
    put_text(out,
             "ply\nformat %s 1.0\ncomment TextureFile leaf.png\nelement vertex 4\n"
             "property float x\nproperty short quality\nproperty float y\nproperty float z\n"
             "property uchar red\nproperty uchar green\nproperty uchar blue\nelement face 1\n"
             "property list uchar int vertex_indices\nproperty list uchar float texcoord\n"
             "element tristrips 1\nproperty list int int vertex_indices\n"
             "element edge 1\nproperty int vertex1\nproperty int vertex2\nend_header\n",
             format);
}

static void make_text_ply(bytes *out) {
    put_ply_header(out, "ascii");
    put_text(out, "0 7 0 0 255 0 0\n1.000 7 0 0 0 255 0\n1 7 1 0 0 0 255\n0 7 1 0 9 9 9\n"
                  "4 0 1 2 3 8 0 0 1 0 1 1 0 1\n5 0 1 3 2 -1\n0 2\n");
}

static void make_little_ply(bytes *out) {
    put_ply_header(out, out->big_endian ? "binary_big_endian" : "binary_little_endian");
    for (int i = 0; i < 4; i++) {
        PUT(out, 'f', i == 1 || i == 2);
        PUT(out, 'h', 7);
        PUT(out, 'f', i > 1, 0);
        PUT(out, 'b', 255, 9, 0);
    }
    PUT(out, 'b', 4);
    PUT(out, 'i', 0, 1, 2, 3);
    PUT(out, 'b', 8);
    PUT(out, 'f', 0, 0, 1, 0, 1, 1, 0, 1);
    PUT(out, 'i', 5, 0, 1, 3, 2, -1, 0, 2);
}

static void make_big_ply(bytes *out) {
    out->big_endian = true;
    make_little_ply(out);
}

static void make_plain_ply(bytes *out) {
    out->big_endian = true;
    put_text(out, "ply\nformat binary_big_endian 1.0\nelement face 3\n"
                  "property list uchar int vertex_indices\nelement vertex 4\nproperty double x\n"
                  "property double y\nproperty double z\nend_header\n");
    for (int face = 0; face < 3; face++) {
        const size_t size = face < 2 ? 3 : 4;
        PUT(out, 'b', (double)size);
        put_numbers(out, 'i', (double[]){0, 1, 2, 3} + face % 2, size);
    }
    PUT(out, 'd', 0, 0, 0, 1, 0, 0, 1, 1, 0, 0, 1, 0);
}

static void make_text_stl(bytes *out) {
    put_text(out, "solid sample part\n");
    for (int x = 0; x < 3; x++)
        put_text(out,
                 " facet normal 0 0 1.0\n  outer loop\n   vertex %d.000 0 0\n   vertex %d.000 0 0\n"
                 "   vertex %d 1 0\n  endloop\n endfacet\n",
                 x, x + 1, x);
    put_text(out, "endsolid");
}

static void make_binary_stl(bytes *out) {
    put_stl_header(out, "solid sample", 3);
    for (int x = 0; x < 3; x++)
        put_stl_facet(out, x, 0x83E0);
}

static void make_text_off(bytes *out) {
    put_text(out, "STCNOFF # all of it\n4 3 0\n0 0 0 0 0 1 255 0 0 255 0 0\n"
                  "1.000 0 0 0 0 1 0 255 0 255 1 0\n1 1 0 0 0 1 0 0 255 255 1 1\n"
                  "0 1 0 0 0 1 9 9 9 255 0 1\n\n4 0 1 2 3 0.5 0.5 1\n2 0 2\n3 0 1 2\n");
}

static void make_binary_off(bytes *out) {
    out->big_endian = true;
    put_text(out, "4OFF BINARY\n");
    PUT(out, 'i', 3, 1, 0);
    PUT(out, 'f', 0, 0, 0, 1, 2, 0, 0, 2, 0, 1, 0, 1);
    PUT(out, 'i', 3, 0, 1, 2, 3);
    PUT(out, 'f', 1, 0, 0);
}

static void make_buffer(bytes *out) {
    PUT(out, 'f', 0, 0, 0, 1, 0, 0, 1, 1, 0, 0, 1, 0);
    PUT(out, 'h', 0, 1, 2, 0, 2, 3);
    PUT(out, 'b', 0, 0, 255, 0, 255, 255, 0, 255);
    PUT(out, 'f', 0, 0, 2, 1, 0, 2, 1, 1, 2, 0, 1, 2);
    PUT(out, 'b', 255, 0, 0, 0, 255, 0, 0, 0, 255, 0, 0, 0, 255, 0, 0, 0);
    PUT(out, 'f', 0, 0, 5);
}

static void put_gltf(bytes *out, const char *buffer_uri, const char *image_uri) {
    put_json(
        out,
        "{'asset':{'version':'2.0'},'extras':{'id':123456789012345678901234567890,'x':0.10},\n"
        "'scene':0,'scenes':[{'nodes':[0,3]}],\n"
        "'nodes':[{'name':'root','mesh':0,'children':[1,2],'rotation':[0,0,0,1]},\n"
        " {'mesh':0,'matrix':[-1,0,0,0,0,1,0,0,0,0,1,0,0,0,1,1],\n"
        "  'extensions':{'EXT_mesh_gpu_instancing':{'attributes':{'TRANSLATION':3}}}},\n"
        " {'translation':[0,0,3],'scale':[1,2,1]},{'mesh':1,'skin':0}],\n"
        "'skins':[{'joints':[2]}],\n"
        "'meshes':[{'name':'quad','primitives':[{'attributes':{'POSITION':0,'TEXCOORD_0':2},\n"
        "  'indices':1,'material':0}]},\n"
        " {'weights':[0.5],'primitives':[{'mode':6,'targets':[{'POSITION':6}],\n"
        "  'attributes':{'POSITION':3,'JOINTS_0':4,'WEIGHTS_0':5,'COLOR_0':5}}]}],\n"
        "'materials':[{'alphaMode':'MASK','pbrMetallicRoughness':{'baseColorFactor':[1,1,1,1],\n"
        " 'baseColorTexture':{'index':0,'extensions':{'KHR_texture_transform':{'scale':[1,2]}}}}}],"
        "\n"
        "'textures':[{'source':0,'sampler':0}],'samplers':[{'wrapS':33071}],\n"
        "'images':[{'uri':'%s'}],\n"
        "'accessors':[{'bufferView':0,'componentType':5126,'count':4,'type':'VEC3',\n"
        "  'min':[0,0,0],'max':[1,1,0]},\n"
        " {'bufferView':0,'byteOffset':48,'componentType':5123,'count':6,'type':'SCALAR'},\n"
        " {'bufferView':0,'byteOffset':60,'componentType':5121,'normalized':true,'count':4,\n"
        "  'type':'VEC2'},\n"
        " {'bufferView':1,'componentType':5126,'count':4,'type':'VEC3'},\n"
        " {'componentType':5121,'count':4,'type':'VEC4'},\n"
        " {'bufferView':0,'byteOffset':116,'componentType':5121,'normalized':true,'count':4,\n"
        "  'type':'VEC4'},\n"
        " {'componentType':5126,'count':4,'type':'VEC3','sparse':{'count':1,\n"
        "  'indices':{'bufferView':0,'byteOffset':52,'componentType':5123},\n"
        "  'values':{'bufferView':0,'byteOffset':132}}}],\n"
        "'bufferViews':[{'buffer':0,'byteLength':144},\n"
        " {'buffer':0,'byteOffset':68,'byteLength':48,'byteStride':12}],\n"
        "'buffers':[{%s%s%s'byteLength':144}]}",
        image_uri, buffer_uri ? "'uri':'" : "", buffer_uri ? buffer_uri : "",
        buffer_uri ? "'," : "");
}

static void make_gltf(bytes *out) {
    put_gltf(out, "sample%20data.bin", "leaf.png");
}

static void make_embedded_gltf(bytes *out) {
    bytes buffer = {0}, image = {0}, buffer_uri = {0}, image_uri = {0};
    make_buffer(&buffer);
    make_png(&image);
    put_text(&buffer_uri, "data:application/octet-stream;base64,");
    put_base64(&buffer_uri, &buffer);
    put_text(&image_uri, "data:image/png;base64,");
    put_base64(&image_uri, &image);
    put_gltf(out, buffer_uri.data, image_uri.data);
}

static void make_glb(bytes *out) {
    bytes json = {0}, buffer = {0};
    put_gltf(&json, NULL, "leaf.png");
    make_buffer(&buffer);
    put_glb(out, &json, &buffer);
}

/* The count makes a cut between rows plain to see. */
static void make_text_xyz(bytes *out) {
    put_text(out,
             "3\n//X Y Z R G B Nx Ny Nz\n0.0 0.0 0.0 255 0 0 0 0 1\n1.0 0.0 0.0 0 255 0 0 0 1\n\n"
             "0.0 1e0 0.0 0 0 255 0 0 1\n");
}

static void make_spreadsheet_xyz(bytes *out) {
    put_text(out, "3;;;\r\n;;;\r\n\"id\";X (m);Y (m);Z "
                  "(m)\r\n\"a;\"\"b\";0,0;0;0\r\nc;\"1,00\";0;0\r\nd;0,5;1;2");
}

const sample SAMPLES[] = {{"sample.obj", make_obj},
                          {"text.ply", make_text_ply},
                          {"little.ply", make_little_ply},
                          {"big.ply", make_big_ply},
                          {"plain.ply", make_plain_ply},
                          {"text.stl", make_text_stl},
                          {"binary.stl", make_binary_stl},
                          {"text.off", make_text_off},
                          {"binary.off", make_binary_off},
                          {"text.xyz", make_text_xyz},
                          {"spreadsheet.xyz", make_spreadsheet_xyz},
                          {"sample.gltf", make_gltf},
                          {"embedded.gltf", make_embedded_gltf},
                          {"sample.glb", make_glb}};
const size_t SAMPLE_COUNT = sizeof SAMPLES / sizeof *SAMPLES;

const sample SAMPLE_ASSETS[] = {
    {"leaf.png", make_png}, {"sample.mtl", make_mtl}, {"sample data.bin", make_buffer}};
const size_t SAMPLE_ASSET_COUNT = sizeof SAMPLE_ASSETS / sizeof *SAMPLE_ASSETS;

bool write_samples(const sample *samples, size_t count) {
    for (size_t i = 0; i < count; i++) {
        bytes made = {0};
        samples[i].make(&made);
        FILE *file = fopen(samples[i].name, "wb");
        if (!file)
            return false;
        const bool written = fwrite(made.data, 1, made.size, file) == made.size;
        if (fclose(file) != 0 || !written)
            return false;
    }
    return true;
}
