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
        {"'extensionsRequired':['KHR_draco_mesh_compression']", "", "KHR_draco_mesh_compression"},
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
    assert_text_refused("old.gltf", "{\"asset\":{\"version\":\"1.0\"}}", "", "glTF 1.0");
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
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
