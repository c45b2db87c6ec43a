/* Picks on loaded files, by both engines. */
#include "gltf_snippets.h"
#include "support/cameras.h"
#include "support/context.h"

#include <glpick/glpick.h>

static glpick_gl_loader loader;

/* The hit, on which both engines must agree. */
static glpick_hit pick_in(const glpick_view *view, glpick_query query) {
    glpick_error error;
    glpick_picker *picker = glpick_picker_create(opened.scene, loader, &error);
    assert_that(picker, "%s", error.message);
    glpick_hit color = {GLPICK_SIZED(glpick_hit)}, ray = color;
    query.struct_size = sizeof query;
    query.engine = GLPICK_ENGINE_COLOR;
    assert_ok(glpick_pick(picker, view, &query, &color));
    query.engine = GLPICK_ENGINE_RAY;
    assert_ok(glpick_pick(picker, view, &query, &ray));
    glpick_picker_destroy(picker);
    assert_int_equal(color.kind, ray.kind);
    if (ray.kind != GLPICK_MISS) {
        assert_int_equal(color.object.index, ray.object.index);
        assert_int_equal(color.instance, ray.instance);
        assert_int_equal(color.vertex_count, ray.vertex_count);
        assert_memory_equal(color.vertices, ray.vertices, sizeof ray.vertices);
    }
    return color;
}

static glpick_hit pick(double x, double y, uint32_t flags) {
    const glpick_view view = camera_o();
    return pick_in(&view, (glpick_query){.x = x, .y = y, .flags = flags});
}

static int object_at(double x, double y, uint32_t flags) {
    const glpick_hit hit = pick(x, y, flags);
    return hit.kind == GLPICK_MISS ? -1 : (int)hit.object.index;
}

static size_t count_selected(glpick_element_kind kind, double x0, double y0, double x1, double y1) {
    const glpick_view view = camera_o();
    const glpick_region box = {GLPICK_SIZED(glpick_region),
                               .coordinates = (double[]){x0, y0, x1, y1}, .coordinate_count = 4};
    glpick_picker *picker = glpick_picker_create(opened.scene, NULL, NULL);
    glpick_selection *selection = glpick_selection_create(opened.scene, kind);
    assert_ok(glpick_select(picker, &view, &box, GLPICK_REPLACE, selection));
    const size_t count = glpick_selection_count(selection);
    glpick_selection_destroy(selection);
    glpick_picker_destroy(picker);
    return count;
}

/* 48 bytes: a fan that faces the camera, from the bottom left. */
static bytes square(double low, double high) {
    bytes buffer = {0};
    PUT(&buffer, 'f', O(low, high), O(high, high), O(high, low), O(low, low));
    return buffer;
}

#define FAN(rest) "{'primitives':[{'mode':6,'attributes':{'POSITION':0" rest "}]}"

static void an_obj_cube_keeps_its_vertex_numbers(void **state) {
    (void)state;
    load_text("cube.obj", "v 9 9 9\nv -1 -1 -1\nv 1 -1 -1\nv -1 1 -1\nv 1 1 -1\nv -1 -1 1\n"
                          "v 1 -1 1\nv -1 1 1\nv 1 1 1\nvn 1 0 0\nvn 0 1 0\nvn 0 0 1\nvn -1 0 0\n"
                          "vn 0 -1 0\nvn 0 0 -1\nf 3//1 5//1 9//1 7//1\nf 4//2 8//2 9//2 5//2\n"
                          "f 6//3 7//3 9//3 8//3\nf 2//4 6//4 8//4 4//4\nf 2//5 3//5 7//5 6//5\n"
                          "f 2//6 4//6 5//6 3//6\n");
    assert_int_equal(info_of(0).vertex_count, 9);
    const glpick_view view = camera_o();
    for (uint32_t face = 0; face < 3; face++) {
        /* Turns that face to the camera, with the last corner at (70, 30). */
        double turn[16] = {[12] = 50, 50, -50, 1};
        for (uint32_t row = 0; row < 3; row++)
            turn[4 * ((face + 1 + row) % 3) + row] = 20;
        assert_ok(glpick_object_set_transform(opened.scene, opened.objects[0], turn));
        move(0, 8, 1, 1, 1);
        const glpick_hit hit =
            pick_in(&view, (glpick_query){.mode = GLPICK_PICK_POINT, .x = 68, .y = 32});
        assert_int_equal(hit.kind, GLPICK_KIND_POINT);
        assert_int_equal(hit.vertices[0], 8);
        assert_int_equal(pick(68, 32, 0).primitive, face);
        assert_int_equal(object_at(75, 25, 0), -1);
        move(0, 8, 2, 2, 2);
        assert_int_equal(pick(75, 25, 0).primitive, face);
    }
}

static void picks_follow_a_skin(void **state) {
    (void)state;
    bytes buffer = square(10, 30);
    for (int i = 0; i < 4; i++)
        PUT(&buffer, 'f', 1, 0, 0, 0);
    load_gltf(&buffer,
              "'nodes':[{'mesh':0,'skin':0},{'translation':[50,0,0]}],'skins':[{'joints':"
              "[1]}],'meshes':[" FAN(",'JOINTS_0':1,'WEIGHTS_0':2}") "],'accessors':[" VECTORS(
                  0, 4) ",{'componentType':5121,'count':4,'type':'VEC4'}," ACCESSOR(48, 5126, 4,
                                                                                    VEC4) "]");
    assert_int_equal(object_at(70, 20, 0), 0);
    assert_int_equal(object_at(20, 20, 0), -1);
}

static void picks_follow_a_morph_target(void **state) {
    (void)state;
    bytes buffer = square(10, 30);
    for (int i = 0; i < 4; i++)
        PUT(&buffer, 'f', 50, 0, 0);
    load_gltf(
        &buffer,
        "'nodes':[{'mesh':0,'weights':[1]}],'meshes':[" FAN(
            "},'targets':[{'POSITION':1}]") "],'accessors':[" VECTORS(0, 4) "," VECTORS(48, 4) "]");
    assert_int_equal(object_at(70, 20, 0), 0);
    assert_int_equal(object_at(20, 20, 0), -1);
}

static void quantised_interleaved_positions_are_hit(void **state) {
    (void)state;
    bytes buffer = {0};
    PUT(&buffer, 'h', 0, 0, 0, 7, 65535, 0, 0, 7, 65535, 65535, 0, 7, 0, 65535, 0, 7);
    load_gltf(&buffer, "'nodes':[{'mesh':0,'translation':[10,10,-10],'scale':[80,80,1]}],"
                       "'meshes':[" FAN("}") "],'accessors':[{'bufferView':1,'componentType':5123,"
                                             "'normalized':true,'count':4,'type':'VEC3'}]");
    const glpick_hit hit = pick(50, 50, 0);
    assert_xyz(hit.position, 50.5, 49.5, -10, 1e-9);
    assert_int_equal(object_at(5, 5, 0), -1);
}

static void gpu_instances_answer_with_their_number(void **state) {
    (void)state;
    bytes buffer = square(0, 10);
    PUT(&buffer, 'f', 0, 0, 0, 20, 0, 0, 40, 0, 0);
    load_gltf(&buffer,
              "'nodes':[{'mesh':0,'translation':[5,-5,0],'extensions':"
              "{'EXT_mesh_gpu_instancing':{'attributes':{'TRANSLATION':1}}}}],"
              "'meshes':[" FAN("}") "],'accessors':[" VECTORS(0, 4) "," VECTORS(48, 3) "]");
    assert_int_equal(pick(50, 10, 0).instance, 2);
    assert_int_equal(object_at(20, 10, 0), -1);
}

static void survey_points_a_decimetre_apart_pick_apart(void **state) {
    (void)state;
    bytes file = {0};
    put_text(&file, "ply\nformat binary_little_endian 1.0\nelement vertex 2\nproperty double x\n"
                    "property double y\nproperty double z\nend_header\n");
    PUT(&file, 'd', 540000, 5094171.0, 0, 540000, 5094171.1, 0);
    load_bytes("survey.ply", &file);
    glpick_view view = camera_o();
    memcpy(view.view,
           (double[]){100, 0, 0, 0, 0, 100, 0, 0, 0, 0, 1, 0, 50.5 - 54000000, 49.5 - 509417100,
                      -10, 1},
           sizeof view.view);
    for (uint32_t i = 0; i < 2; i++) {
        const glpick_hit hit = pick_in(&view, (glpick_query){.x = 50, .y = 50 - 10.0 * i});
        assert_int_equal(hit.kind, GLPICK_KIND_POINT);
        assert_int_equal(hit.vertices[0], i);
        assert_xyz(hit.position, 540000, 5094171 + 0.1 * i, 0, 1e-6);
        assert_near(hit.distance_px, 0, 1e-3);
    }
}

/* The top left texel is clear, the top right one half so, and the bottom row solid. */
static void write_mask(void) {
    bytes png = {0};
    put_png(&png, 2, 2, (uint8_t[]){9, 9, 9, 0, 9, 9, 9, 153, 9, 9, 9, 255, 9, 9, 9, 255});
    write_bytes("mask.png", &png);
}

/* Object 0 has the material, and object 1 is behind it. */
static void load_cover(const char *material, double alpha) {
    bytes buffer = square(0, 100), members = {0};
    PUT(&buffer, 'f', 0, 1, 1, 1, 1, 0, 0, 0);
    write_mask();
    put_text(&members,
             "'nodes':[{'mesh':0},{'mesh':1,'translation':[0,0,-5]}],'meshes':[" FAN(
                 ",'TEXCOORD_0':1},'material':0") "," FAN("}") "],'materials':[{%s,"
                                                               "'pbrMetallicRoughness':{'"
                                                               "baseColorFactor':[1,1,1,%g],'"
                                                               "baseColorTexture':{'index':0}}}],"
                                                               "'textures':[{'source':0}],'images':"
                                                               "[{'uri':'mask.png'}],"
                                                               "'accessors':[" VECTORS(
                                                                   0, 4) "," ACCESSOR(48, 5126, 4,
                                                                                      VEC2) "]",
             material, alpha);
    load_gltf(&buffer, members.data);
}

static void gltf_cut_outs_neither_answer_nor_hide(void **state) {
    (void)state;
    static const struct {
        const char *material;
        double alpha;
        int clear, partial, solid;
    } cases[] = {{"'alphaMode':'MASK'", 1, 1, 0, 0},
                 {"'alphaMode':'MASK','alphaCutoff':0.7", 1, 1, 1, 0},
                 {"'alphaMode':'MASK'", 0.7, 1, 1, 0},
                 {"'alphaMode':'MASK'", 0.4, 1, 1, 1},
                 {"'alphaMode':'MASK','alphaCutoff':0", 0, 0, 0, 0},
                 {"'alphaMode':'OPAQUE'", 0, 0, 0, 0}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        load_cover(cases[i].material, cases[i].alpha);
        assert_int_equal(object_at(25, 20, 0), cases[i].clear);
        assert_int_equal(object_at(75, 20, 0), cases[i].partial);
        assert_int_equal(object_at(25, 80, 0), cases[i].solid);
        assert_int_equal(count_selected(GLPICK_ELEMENT_OBJECT, 10, 10, 30, 30), 1);
        assert_int_equal(count_selected(GLPICK_ELEMENT_OBJECT, 10, 10, 30, 90),
                         cases[i].clear == cases[i].solid ? 1 : 2);
    }
}

static void blended_surfaces_answer_unless_passed(void **state) {
    (void)state;
    load_cover("'alphaMode':'BLEND'", 0.2);
    assert_int_equal(object_at(25, 80, 0), 0);
    assert_int_equal(object_at(25, 80, GLPICK_PASS_BLENDED), 1);
}

static void only_double_sided_materials_answer_from_behind(void **state) {
    (void)state;
    const double turned[] = {-1, 0, 0, 0, 0, 1, 0, 0, 0, 0, -1, 0, 100, 0, -20, 1};
    for (int both = 0; both < 2; both++) {
        load_cover(both ? "'doubleSided':true" : "'doubleSided':false", 1);
        assert_ok(glpick_object_set_transform(opened.scene, opened.objects[0], turned));
        assert_int_equal(object_at(25, 80, 0), both ? 0 : 1);
    }
}

static void obj_cut_outs_have_their_top_row_at_v_one(void **state) {
    (void)state;
    write_mask();
    bytes grey = {0};
    put_png(&grey, 1, 2, (uint8_t[]){0, 0, 0, 255, 255, 255, 255, 255});
    write_bytes("grey.png", &grey);
    static const char *const libraries[] = {"newmtl leaf\nmap_Kd mask.png\n",
                                            "newmtl leaf\nmap_d grey.png\n"};
    for (size_t i = 0; i < COUNT_OF(libraries); i++) {
        write_text("a.mtl", libraries[i]);
        load_text("a.obj", "mtllib a.mtl\nv 0 0 -20\nv 100 0 -20\nv 100 100 -20\nv 0 100 -20\n"
                           "f 1 2 3 4\nv 0 0 -10\nv 100 0 -10\nv 100 100 -10\nv 0 100 -10\n"
                           "vt 0 0\nvt 1 0\nvt 1 1\nvt 0 1\nusemtl leaf\nf 5/1 6/2 7/3 8/4\n");
        assert_int_equal(pick(25, 20, 0).primitive, 0);
        assert_int_equal(pick(25, 20, 0).kind, GLPICK_KIND_QUAD);
        assert_int_equal(pick(25, 80, 0).primitive, 1);
        assert_near(pick(25, 80, 0).uv[1], 0.195, 1e-6);
    }
}

static int set_up(void **state) {
    const int result = test_context_setup(state);
    loader = glpick_headless_loader(*state);
    return result;
}

int main(void) {
    const struct CMUnitTest tests[] = {
        FILE_TEST(an_obj_cube_keeps_its_vertex_numbers),
        FILE_TEST(picks_follow_a_skin),
        FILE_TEST(picks_follow_a_morph_target),
        FILE_TEST(quantised_interleaved_positions_are_hit),
        FILE_TEST(gpu_instances_answer_with_their_number),
        FILE_TEST(survey_points_a_decimetre_apart_pick_apart),
        FILE_TEST(gltf_cut_outs_neither_answer_nor_hide),
        FILE_TEST(blended_surfaces_answer_unless_passed),
        FILE_TEST(only_double_sided_materials_answer_from_behind),
        FILE_TEST(obj_cut_outs_have_their_top_row_at_v_one),
    };
    return cmocka_run_group_tests(tests, set_up, test_context_teardown);
}
