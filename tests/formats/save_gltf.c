/* Saving glTF and GLB. */
#include "gltf_snippets.h"
#include "samples.h"

#include <stdio.h>

static void write_all_samples(void) {
    assert_true(write_samples(SAMPLES, SAMPLE_COUNT));
    assert_true(write_samples(SAMPLE_ASSETS, SAMPLE_ASSET_COUNT));
}

static void assert_save_refused(const char *reason) {
    const size_t files = count_files(".");
    assert_status(try_save("out.gltf"), GLPICK_ERROR_UNSUPPORTED);
    assert_mentions(opened.error.message, reason);
    assert_int_equal(count_files("."), files);
}

static void only_positions_bounds_and_the_buffers_name_change(void **state) {
    (void)state;
    write_all_samples();
    const bytes json = read_bytes("sample.gltf"), buffer = read_bytes("sample data.bin");
    load("sample.gltf");
    move(0, 1, 2, -1, 0);
    save("copy.gltf");
    assert_string_equal(read_bytes("sample.gltf").data, json.data);
    assert_memory_equal(read_bytes("sample data.bin").data, buffer.data, buffer.size);

    const bytes saved = read_bytes("copy.gltf");
    char name[64];
    assert_int_equal(sscanf(strstr(saved.data, "copy-"), "%63[^\"]", name), 1);
    const char *bounds = strstr(json.data, "[0,0,0],\"max"), *uri = strstr(json.data, "sample%20");
    const char *middle = bounds + strlen("[0,0,0],\"max\":[1,1,0]");
    bytes expected = {0};
    put_text(&expected, "%.*s[0,-1,0],\"max\":[2,1,0]%.*s%s%s", (int)(bounds - json.data),
             json.data, (int)(uri - middle), middle, name, uri + strlen("sample%20data.bin"));
    assert_string_equal(saved.data, expected.data);
    expected = buffer;
    memcpy(expected.data + 12, (float[]){2, -1}, 8);
    assert_memory_equal(read_bytes(name).data, expected.data, buffer.size + 1);
}

static void a_glb_stays_aligned(void **state) {
    (void)state;
    write_all_samples();
    static const double places[] = {2, 20, 200, 2000};
    for (size_t i = 0; i < COUNT_OF(places); i++) {
        load("sample.glb");
        move(0, 1, places[i], 0, 0);
        save("out.glb");
        const bytes file = read_bytes("out.glb");
        uint32_t header[4];
        memcpy(header, file.data, sizeof header);
        assert_int_equal(header[2], file.size);
        assert_int_equal(header[3] % 4, 0);
        assert_memory_equal(file.data + 24 + header[3], "BIN", 4);
    }
}

static void a_copy_in_another_folder_stands_alone(void **state) {
    (void)state;
    write_all_samples();
    assert_true(make_folder("copy"));
    write_text("copy/leaf.png", "someone else's");
    load("sample.gltf");
    save("copy/a b.gltf");
    save("copy/a b.gltf");
    assert_int_equal(count_files("copy"), 4);
    assert_string_equal(read_bytes("copy/leaf.png").data, "someone else's");
    load("copy/a b.gltf");
    assert_no_warning();
    assert_int_equal(material_of(0).width, 2);
}

static void a_shared_accessor_takes_an_edit_only_if_all_who_draw_it_agree(void **state) {
    (void)state;
    bytes buffer = triangle_buffer();
    PUT(&buffer, 'b', 0, 1, 1, 2);
    load_gltf(&buffer,
              ONE_NODE "'meshes':[{'primitives':[{'attributes':{'POSITION':0},'mode':1,"
                       "'indices':1},{'attributes':{'POSITION':0},'mode':1,'indices':2}]}],"
                       "'accessors':[" VECTORS(0, 3) "," ACCESSOR(36, 5121, 2, SCALAR) "," ACCESSOR(
                           38, 5121, 2, SCALAR) "]");
    move(0, 0, 5, 5, 5);
    save("first.gltf");
    move(0, 1, 6, 6, 6);
    assert_save_refused("shared with part 1");
    move(1, 1, 7, 7, 7);
    assert_save_refused("shared with part 1");
    move(1, 1, 6, 6, 6);
    save("both.gltf");
    load("both.gltf");
    assert_vertex(0, 5, 5, 5);
    assert_vertex(1, 6, 6, 6);
}

static void an_edit_that_would_change_something_else_is_refused(void **state) {
    (void)state;
    const bytes buffer = triangle_buffer();
    load_gltf(&buffer,
              ONE_NODE "'meshes':[{'primitives':[{'attributes':{'POSITION':0,'NORMAL':0}}]}],"
                       "'accessors':[" VECTORS(0, 3) "]");
    move(0, 0, 5, 5, 5);
    assert_save_refused("NORMAL");
    load_gltf(&buffer, ONE_NODE ONE_MESH "'accessors':[" VECTORS(0, 3) "," VECTORS(24, 1) "]");
    move(0, 0, 5, 5, 5);
    save("apart.gltf");
    move(0, 2, 5, 5, 5);
    assert_save_refused("accessors[1]");
    write_all_samples();
    load("sample.gltf");
    move(2, 0, 5, 5, 5);
    assert_save_refused("skin");
}

static void quantised_positions_are_rounded_or_refused(void **state) {
    (void)state;
    bytes buffer = {0};
    PUT(&buffer, 'b', 0, 0, 0);
    load_gltf(&buffer,
              ONE_NODE ONE_MESH "'accessors':[{'bufferView':0,'componentType':5121,"
                                "'normalized':true,'count':1,'type':'VEC3','max':[0,0,0]}]");
    move(0, 0, 1.5, 0, 0);
    assert_save_refused("range");
    move(0, 0, 0.201, 0, 1);
    save("near.gltf");
    assert_mentions(opened.warnings, "rounded");
    assert_mentions(read_bytes("near.gltf").data, "[51,0,255]");
    load("near.gltf");
    assert_vertex(0, 0.2, 0, 1);
}

static void a_sparse_vertex_is_stored_in_its_own_entry(void **state) {
    (void)state;
    bytes buffer = triangle_buffer();
    PUT(&buffer, 'b', 1);
    load_gltf(&buffer, ONE_NODE ONE_MESH
              "'accessors':[{'componentType':5126,'count':3,'type':'VEC3','sparse':{'count':1,"
              "'indices':{'bufferView':0,'byteOffset':36,'componentType':5121},"
              "'values':{'bufferView':0}}}]");
    move(0, 1, 4, 5, 6);
    save("sparse.gltf");
    move(0, 2, 4, 5, 6);
    assert_save_refused("sparse");
    load("sparse.gltf");
    assert_vertex(1, 4, 5, 6);
}

static void converting_places_each_instance_and_keeps_front_sides(void **state) {
    (void)state;
    const bytes buffer = triangle_buffer();
    load_gltf(&buffer,
              "'nodes':[{'mesh':0,'name':'a\\nf 1 1 1'},{'mesh':0,'scale':[-2,1,1]}]," ONE_MESH
              "'accessors':[" VECTORS(0, 3) "]");
    save("out.obj");
    assert_mentions(opened.warnings, "node tree");
    load("out.obj");
    assert_faces("0 1 2, 3 5 4");
    assert_vertex(3, -2, 0, 0);
    assert_string_equal(group_of(GLPICK_DIMENSION_FACE, 0), "a_f 1 1 1_0");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        FILE_TEST(only_positions_bounds_and_the_buffers_name_change),
        FILE_TEST(a_glb_stays_aligned),
        FILE_TEST(a_copy_in_another_folder_stands_alone),
        FILE_TEST(a_shared_accessor_takes_an_edit_only_if_all_who_draw_it_agree),
        FILE_TEST(an_edit_that_would_change_something_else_is_refused),
        FILE_TEST(quantised_positions_are_rounded_or_refused),
        FILE_TEST(a_sparse_vertex_is_stored_in_its_own_entry),
        FILE_TEST(converting_places_each_instance_and_keeps_front_sides),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
