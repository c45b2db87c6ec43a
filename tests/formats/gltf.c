/* Reading glTF, and placing models in scenes. */
#include "gltf_snippets.h"
#include "samples.h"
#include "support/cameras.h"

static void all_seven_modes_are_assembled(void **state) {
    (void)state;
    static const struct {
        glpick_dimension dimension;
        const char *list;
    } modes[] = {{0, "0, 1, 2, 3"},    {1, "0 1, 2 3"}, {1, "0 1, 1 2, 2 3, 3 0"},
                 {1, "0 1, 1 2, 2 3"}, {2, "0 1 2"},    {2, "0 1 2, 2 1 3"},
                 {2, "0 1 2, 0 2 3"}};
    bytes buffer = triangle_buffer(), members = {0};
    PUT(&buffer, 'f', 1, 1, 1);
    put_text(&members, ONE_NODE "'accessors':[" VECTORS(0, 4) "],'meshes':[{'primitives':[");
    for (int mode = 0; mode < 7; mode++)
        put_text(&members, "{'mode':%d,'attributes':{'POSITION':0}}%s", mode,
                 mode < 6 ? "," : "]}]");
    load_gltf(&buffer, members.data);
    for (uint32_t mode = 0; mode < 7; mode++) {
        assert_string_equal(list_of(mode, modes[mode].dimension), modes[mode].list);
        assert_int_equal(part_of(mode).mesh_primitive, mode);
    }
}

static void parts_are_depth_first_and_share_meshes(void **state) {
    (void)state;
    const bytes buffer = triangle_buffer();
    load_gltf(&buffer, "'scene':1,'scenes':[{'nodes':[4]},{'nodes':[2,0]}],'nodes':[{'mesh':0},"
                       "{'mesh':0,'name':'caf\xE9','scale':[2,2,2]},{'mesh':0,'children':[3,1],"
                       "'translation':[0,0,5],'rotation':[0,0,0.70710678,0.70710678]},"
                       "{'mesh':0,'matrix':[1,0,0,0,0,1,0,0,0,0,1,0,7,0,0,1]},{'mesh':0}],"
                       "'meshes':[{'name':'tri','primitives':[{'attributes':{'POSITION':0}}]}],"
                       "'accessors':[" VECTORS(0, 3) "]");
    assert_int_equal(glpick_model_part_count(opened.model), 4);
    const uint32_t nodes[] = {2, 3, 1, 0};
    for (uint32_t i = 0; i < 4; i++) {
        assert_int_equal(part_of(i).node, nodes[i]);
        assert_int_equal(info_of(i).mesh_id, info_of(0).mesh_id);
    }
    assert_string_equal(part_of(0).name, "tri");
    assert_string_equal(part_of(2).name, "caf\xC3\xA9");
    assert_xyz(world_position_of(0, 0, 0), 0, 1, 5, 1e-12);
    assert_xyz(world_position_of(1, 0, 0), 0, 8, 5, 1e-12);
    assert_xyz(world_position_of(2, 0, 1), -2, 0, 5, 1e-12);
}

static void placement_comes_after_the_files_own_instances(void **state) {
    (void)state;
    bytes buffer = triangle_buffer();
    PUT(&buffer, 'f', 0, 0, 0, 10, 0, 0);
    load_gltf(&buffer, "'extensionsRequired':['EXT_mesh_gpu_instancing'],'nodes':[{'mesh':0,"
                       "'scale':[2,2,2],'extensions':{'EXT_mesh_gpu_instancing':{'attributes':"
                       "{'TRANSLATION':1}}}}]," ONE_MESH
                       "'accessors':[" VECTORS(0, 3) "," VECTORS(36, 2) "]");
    assert_int_equal(info_of(0).instance_count, 2);
    assert_xyz(world_position_of(0, 1, 0), 22, 0, 0, 0);
    const glpick_style style = {GLPICK_SIZED(glpick_style), .user_value = 77};
    const glpick_placement_desc placement = {
        GLPICK_SIZED(glpick_placement_desc), .transform = (double[]){SCALING(1, 3, 1)},
        .instances = (double[]){TRANSLATION(0, 1, 0), TRANSLATION(0, 100, 0)}, .instance_count = 2,
        .style = &style};
    assert_ok(glpick_model_add(opened.model, opened.scene, &placement, opened.objects + 1, NULL));
    assert_int_equal(info_of(1).instance_count, 4);
    assert_int_not_equal(info_of(1).mesh_id, info_of(0).mesh_id);
    assert_xyz(world_position_of(1, 1, 0), 22, 3, 0, 0);
    assert_xyz(world_position_of(1, 2, 0), 2, 300, 0, 0);
    glpick_style found = {GLPICK_SIZED(glpick_style)};
    assert_ok(glpick_object_get_style(opened.scene, opened.objects[1], &found));
    assert_int_equal(found.user_value, 77);
    assert_int_equal(found.cull, GLPICK_CULL_BACK);
}

static void zero_scale_flattens_or_hides(void **state) {
    (void)state;
    const bytes buffer = triangle_buffer();
    load_gltf(&buffer,
              "'nodes':[{'mesh':0,'scale':[0,0,0]},{'mesh':0,'scale':[1,1,0]},"
              "{'scale':[0,3,0],'children':[3]},{'mesh':0,'rotation':[0,0,0.6,0.8]}]," ONE_MESH
              "'accessors':[" VECTORS(0, 3) "]");
    for (uint32_t i = 0; i < 3; i++) {
        glpick_style style = {GLPICK_SIZED(glpick_style)};
        assert_ok(glpick_object_get_style(opened.scene, opened.objects[i], &style));
        assert_int_equal(style.flags, i ? 0 : GLPICK_HIDDEN);
    }
    assert_xyz(world_position_of(1, 0, 0), 1, 0, 0, 0);
    assert_xyz(world_position_of(1, 0, 2), 0, 0, 0, 1e-5);
    assert_xyz(world_position_of(2, 0, 0), 0, 2.88, 0, 1e-5);
}

static void an_instance_of_zero_scale_is_hidden_and_keeps_its_number(void **state) {
    (void)state;
    bytes buffer = triangle_buffer();
    PUT(&buffer, 'f', 500, 0, 0, 10, 0, 0, 0, 0, 0, 1, 1, 1);
    load_gltf(&buffer, "'nodes':[{'mesh':0,'extensions':{'EXT_mesh_gpu_instancing':{'attributes':"
                       "{'TRANSLATION':1,'SCALE':2}}}}]," ONE_MESH
                       "'accessors':[" VECTORS(0, 3) "," VECTORS(36, 2) "," VECTORS(60, 2) "]");
    double min[3], max[3];
    assert_true(glpick_scene_bounds(opened.scene, min, max));
    assert_near(max[0], 11, 1e-5);
    assert_xyz(world_position_of(0, 1, 0), 11, 0, 0, 0);
}

static void sparse_and_quantised_accessors_are_decoded(void **state) {
    (void)state;
    bytes buffer = {0};
    PUT(&buffer, 'h', -32768, 0, 32767, 9, 1, 2, 3, 9, 0, 0, 0, 9, 2, 32767, 32767, 0);
    load_gltf(&buffer, ONE_NODE ONE_MESH
              "'extensionsRequired':['KHR_mesh_quantization'],'accessors':[{'bufferView':1,"
              "'componentType':5122,'normalized':true,'count':3,'type':'VEC3','sparse':{'count':1,"
              "'indices':{'bufferView':0,'byteOffset':24,'componentType':5123},"
              "'values':{'bufferView':0,'byteOffset':26}}}]");
    assert_vertex(0, -1, 0, 1);
    assert_vertex(1, 1 / 32767.0, 2 / 32767.0, 3 / 32767.0);
    assert_vertex(2, 1, 1, 0);
}

static void skins_blend_joints_and_ignore_their_node(void **state) {
    (void)state;
    bytes buffer = triangle_buffer();
    PUT(&buffer, 'b', 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0);
    PUT(&buffer, 'f', 1, 0, 0, 0, 1, 0, 0, 0, 0.25, 0.75, 0, 0);
    PUT(&buffer, 'f', TRANSLATION(0, 0, 0), TRANSLATION(0, -1, 0));
    load_gltf(&buffer,
              "'scenes':[{'nodes':[0]}],'nodes':[{'mesh':0,'skin':0,'translation':[99,99,99]},"
              "{'translation':[8,0,0],'children':[2]},{'scale':[2,2,2]}],"
              "'skins':[{'joints':[1,2],'inverseBindMatrices':3}],'meshes':[{'primitives':"
              "[{'attributes':{'POSITION':0,'JOINTS_0':1,'WEIGHTS_0':2}}]}],'accessors':[" VECTORS(
                  0, 3) "," ACCESSOR(36, 5121, 3, VEC4) "," ACCESSOR(48, 5126, 3,
                                                                     VEC4) "," ACCESSOR(96, 5126, 2,
                                                                                        MAT4) "]");
    assert_xyz(world_position_of(0, 0, 0), 9, 0, 0, 0);
    assert_xyz(world_position_of(0, 0, 1), 8, 0, 0, 0);
    assert_xyz(world_position_of(0, 0, 2), 8, -1.5, 1.75, 0);
}

static void a_nodes_weights_replace_its_meshes(void **state) {
    (void)state;
    const bytes buffer = triangle_buffer();
    load_gltf(&buffer, "'nodes':[{'mesh':0,'weights':[2]},{'mesh':0}],'meshes':[{'weights':[0.5],"
                       "'primitives':[{'attributes':{'POSITION':0},'targets':[{'POSITION':0}]}]}],"
                       "'accessors':[" VECTORS(0, 3) "]");
    assert_xyz(position_of(0, 0), 3, 0, 0, 0);
    assert_xyz(position_of(1, 0), 1.5, 0, 0, 0);
}

static void external_embedded_and_binary_files_agree(void **state) {
    (void)state;
    assert_true(write_samples(SAMPLES, SAMPLE_COUNT));
    assert_true(write_samples(SAMPLE_ASSETS, SAMPLE_ASSET_COUNT));
    static const char *const names[] = {"sample.gltf", "embedded.gltf", "sample.glb"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        load(names[i]);
        assert_no_warning();
        assert_faces("0 1 2, 0 2 3");
        assert_xyz(world_position_of(2, 0, 2), 1, 2, 7.5, 0);
        assert_memory_equal(part_of(0).uvs + 4, ((float[]){1, 2}), 8);
        assert_color(part_of(2).vertex_colors, 255, 0, 0, 0);
        const glpick_model_material material = material_of(part_of(0).material);
        assert_color(material.texels + 4, 0, 255, 0, 255);
        assert_int_equal(material.alpha_mode, GLPICK_ALPHA_MASK);
        assert_int_equal(material.wrap_u, GLPICK_WRAP_CLAMP);
        assert_int_equal(material.wrap_v, GLPICK_WRAP_REPEAT);
    }
}

static void a_missing_texture_is_a_warning_and_colours_become_srgb(void **state) {
    (void)state;
    const bytes buffer = triangle_buffer();
    load_gltf(&buffer,
              ONE_NODE "'meshes':[{'primitives':[{'attributes':{'POSITION':0},'material':0}]}],"
                       "'materials':[{'doubleSided':true,'pbrMetallicRoughness':{'baseColorFactor':"
                       "[0.214,0,1,1],'baseColorTexture':{'index':0}}}],'textures':[{'source':0}],"
                       "'images':[{'uri':'gone.png'}],'accessors':[" VECTORS(0, 3) "]");
    assert_mentions(opened.warnings, "gone.png");
    const glpick_model_material material = material_of(0);
    assert_xyz(material.color, 0.5, 0, 1, 1e-3);
    assert_int_equal(part_of(0).flags, 0);
}

static void faults_are_named_with_their_place(void **state) {
    (void)state;
#define TRIANGLE "'accessors':[" VECTORS(0, 3) "]"
    static const char *const cases[][3] = {
        {"'extensionsRequired':['EXT_mesh_new_codec']", "", "EXT_mesh_new_codec"},
        {"'nodes':[{'children':[1]},\n{'children':[0]}]", "nodes[", "cycle"},
        {"'nodes':[{'children':[0]}]", "line 2: nodes[0]", "cycle"},
        {"'nodes':[{'children':[1,1]},\n{}]", "line 3: nodes[1]", "more than once"},
        {"'nodes':[{'mesh':4}]", "nodes[0]", "mesh is 4"},
        {"'nodes':[{'mesh':-1}]", "nodes[0]", "whole number"},
        {"'nodes':[{'scale':[1,1]}]", "nodes[0]", "3 numbers"},
        {"'nodes':[{'matrix':[1,0,0,5,0,1,0,0,0,0,1,0,0,0,0,1]}]", "nodes[0]", "column-major"},
        {"'nodes':{}", "line 1", "nodes must be an array"},
        {"'nodes':[,]", "line 2", "JSON"},
        {ONE_NODE ONE_MESH "'accessors':[" VECTORS(0, 4) "]", "accessors[0]", "do not fit"},
        {ONE_NODE ONE_MESH "'accessors':[" ACCESSOR(0, 5126, 3, VEC2) "]", "accessors[0]",
         "POSITION"},
        {ONE_NODE "'meshes':[{'primitives':[{'attributes':{'POSITION':0},'indices':1}]}],"
                  "'accessors':[" VECTORS(0, 3) "," ACCESSOR(0, 5121, 3, SCALAR) "]",
         "meshes[0]", "an index is 128"},
        {ONE_NODE "'meshes':[{'primitives':[{'attributes':{'POSITION':0},'mode':7}]}]," TRIANGLE,
         "meshes[0]", "mode 7"}};
    const bytes buffer = triangle_buffer();
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        write_gltf(&buffer, cases[i][0]);
        assert_refused("model.gltf", cases[i][1], cases[i][2]);
    }
    write_gltf(&buffer, ONE_NODE ONE_MESH TRIANGLE);
    write_data("model.bin", buffer.data, 30);
    assert_refused("model.gltf", "byte 30", "model.bin is cut short");
}

static void version_1_is_refused_by_name(void **state) {
    (void)state;
    static const char *const files[] = {"{\"asset\":{\"version\":\"1.0\"}}",
                                        "{\"asset\":{\"version\":1}}", "{\"accessors\":{}}"};
    for (size_t i = 0; i < COUNT_OF(files); i++)
        assert_text_refused("old.gltf", files[i], "", "glTF 1.0");
    write_data("old.glb", "glTF\1\0\0\0\x18\0\0\0\4\0\0\0\0\0\0\0{}  ", 24);
    assert_refused("old.glb", "", "glTF 1.0");
    assert_text_refused("other.gltf", "{\"objects\":[]}", "", "not glTF");
    load_text("number.gltf", "{\"asset\":{\"version\":2.0}}");
    assert_mentions(opened.warnings, "asset.version is a number");
}

static bool is_hidden(uint32_t object) {
    glpick_style style = {GLPICK_SIZED(glpick_style)};
    assert_int_equal(glpick_object_get_style(opened.scene, opened.objects[object], &style), 0);
    return style.flags & GLPICK_HIDDEN;
}

static void an_invisible_node_hides_its_subtree_and_keeps_its_numbers(void **state) {
    (void)state;
#define VISIBLE(value) "'extensions':{'KHR_node_visibility':{'visible':" #value "}}"
    const bytes buffer = triangle_buffer();
    load_gltf(&buffer, "'extensionsRequired':['KHR_node_visibility'],'nodes':[{'children':[1],"
                       "'mesh':0," VISIBLE(false) "},{'mesh':0," VISIBLE(
                           true) "},{'mesh':0," VISIBLE(true) "}]," ONE_MESH TRIANGLE);
    assert_true(is_hidden(0) && is_hidden(1) && !is_hidden(2));
    assert_int_equal(part_of(2).node, 2);
    save("all.obj");
    assert_mentions(opened.warnings, "which nodes are invisible");
}

static void a_part_has_its_named_ancestors_and_the_nearest_extras(void **state) {
    (void)state;
    const bytes buffer = triangle_buffer();
    load_gltf(&buffer,
              "'nodes':[{'name':'Plant','extras':{'site':1},'children':[1,4]},{'children':[2],"
              "'extras':{\n'id' : 12345678901234567890,\t'note':'a \\' b\xE9'}},"
              "{'name':'Pump 7','extras':{},'children':[3]},{'mesh':0},{'name':'Tank','mesh':0},"
              "{'mesh':0}],'meshes':[{'extras':[7],'primitives':[{'attributes':{'POSITION':0}}]}]"
              "," TRIANGLE);
    const glpick_part_info pump = part_of(0), tank = part_of(1), loose = part_of(2);
    assert_true(pump.node_path_count == 2 && tank.node_path_count == 2 && !loose.node_path_count);
    assert_string_equal(pump.node_path[0], "Plant");
    assert_string_equal(pump.node_path[1], "Pump 7");
    assert_string_equal(tank.node_path[1], "Tank");
    assert_string_equal(pump.extras, "{\"id\":12345678901234567890,\"note\":\"a \\\" b\xC3\xA9\"}");
    assert_string_equal(tank.extras, "{\"site\":1}");
    assert_string_equal(loose.extras, "[7]");
}

static void a_long_path_keeps_its_nearest_names(void **state) {
    (void)state;
    const bytes buffer = triangle_buffer();
    bytes members = {0};
    put_text(&members, ONE_MESH TRIANGLE ",'nodes':[");
    for (int i = 0; i < 99; i++)
        put_text(&members, "{'name':'%d','children':[%d]},", i, i + 1);
    put_text(&members, "{'mesh':0}]");
    load_gltf(&buffer, members.data);
    assert_int_equal(part_of(0).node_path_count, 64);
    assert_string_equal(part_of(0).node_path[0], "35");
    assert_string_equal(part_of(0).node_path[63], "98");
}

/* Both chunks need padding. `written` is how much of the last chunk's is there, and `counted` how
 * much of all of it the file's length takes in. The chunks' own lengths leave it out. */
static bytes glb_with_padding(size_t written, size_t counted) {
    bytes json = {0}, binary = triangle_buffer(), file = {0};
    put_json(&json, "{'asset':{'version':'2.0'}," ONE_NODE ONE_MESH
                    "'accessors':[{'bufferView':0,'componentType':5126,'count':3,'type':'VEC3',"
                    "'max':[1,1,1]}],'buffers':[{'byteLength':37}],"
                    "'bufferViews':[{'buffer':0,'byteLength':36}]}");
    while (json.size % 4 != 1)
        put_text(&json, " ");
    PUT(&binary, 'b', 9);
    put_text(&file, "glTF");
    PUT(&file, 'i', 2, (double)(28 + json.size + binary.size + counted), (double)json.size);
    put_text(&file, "JSON%s   ", json.data);
    PUT(&file, 'i', (double)binary.size, 0x004E4942);
    put_raw(&file, binary.data, binary.size + written);
    return file;
}

static void a_glb_whose_lengths_leave_out_its_padding_loads_and_saves(void **state) {
    (void)state;
    for (size_t written = 0; written <= 3; written += 3) {
        for (size_t counted = 0; counted <= 6; counted += 3) {
            const bytes file = glb_with_padding(written, counted);
            load_bytes("sloppy.glb", &file);
            assert_mentions(opened.warnings, "padding");
            assert_vertex(2, 0, 0, 1);
            save("same.glb");
            assert_file_is("same.glb", &file);
            move(0, 2, 0, 0, 12.5);
            save("moved.glb");
            load("moved.glb");
            assert_no_warning();
            assert_vertex(2, 0, 0, 12.5);
        }
    }
    const bytes whole = glb_with_padding(0, 3);
    for (size_t missing = 1; missing <= 48; missing++) {
        write_data("cut.glb", whole.data, whole.size - missing);
        assert_refused("cut.glb", "", "cut short");
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        FILE_TEST(all_seven_modes_are_assembled),
        FILE_TEST(parts_are_depth_first_and_share_meshes),
        FILE_TEST(placement_comes_after_the_files_own_instances),
        FILE_TEST(zero_scale_flattens_or_hides),
        FILE_TEST(an_instance_of_zero_scale_is_hidden_and_keeps_its_number),
        FILE_TEST(sparse_and_quantised_accessors_are_decoded),
        FILE_TEST(skins_blend_joints_and_ignore_their_node),
        FILE_TEST(a_nodes_weights_replace_its_meshes),
        FILE_TEST(external_embedded_and_binary_files_agree),
        FILE_TEST(a_missing_texture_is_a_warning_and_colours_become_srgb),
        FILE_TEST(faults_are_named_with_their_place),
        FILE_TEST(version_1_is_refused_by_name),
        FILE_TEST(an_invisible_node_hides_its_subtree_and_keeps_its_numbers),
        FILE_TEST(a_part_has_its_named_ancestors_and_the_nearest_extras),
        FILE_TEST(a_long_path_keeps_its_nearest_names),
        FILE_TEST(a_glb_whose_lengths_leave_out_its_padding_loads_and_saves),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
