/* Reading OBJ and MTL. */
#include "fixture.h"
#include "support/random.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#define SQUARE "v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\n"

static void faces_lines_and_points_each_count_from_zero(void **state) {
    (void)state;
    load_text("mixed.obj", "p 5\n" SQUARE "l 1 2 3\nf 1 2 3\nv 2 2 2 0.5\nf -5 -4 -3 -1 -2\n"
                           "p 1 2\nf 1/1 2/1 3/1 4/1\nvt 0 0\n");
    assert_faces("0 1 2, 0 1 2 4 3, 0 1 2 3");
    assert_lines("0 1, 1 2");
    assert_points("4, 0, 1");
    assert_vertex(4, 2, 2, 2);
    assert_string_equal(part_of(0).name, "mixed");
    assert_no_warning();
}

static void vertices_alone_are_a_point_cloud(void **state) {
    (void)state;
    load_text("cloud.obj", SQUARE);
    assert_points("0, 1, 2, 3");
    load_text("wire.obj", SQUARE "l 2 3");
    assert_points("");
    assert_lines("1 2");
}

static void bom_backslashes_and_tabs_lose_no_vertex(void **state) {
    (void)state;
    load_text("SAVED.OBJ", "\xEF\xBB\xBFv 0 0 0\r\n# from C:\\models\\a\r\nv 1 0 0\r\n"
                           "# in C:\\models\\\r\nV\t1\t1\t0 \r\n\r\n  v 0 1 0#last\r"
                           "f\t1\t2\\\r\n\t3\t4\r\n\x1A");
    assert_int_equal(info_of(0).vertex_count, 4);
    assert_faces("0 1 2 3");
    assert_vertex(2, 1, 1, 0);
    assert_no_warning();
}

static void objects_and_groups_are_tags(void **state) {
    (void)state;
    load_text("tags.obj",
              SQUARE "f 1 2 3\no left arm\nf 1 2 3\ng lid\nf 1 2 3\nl 1 2\ng part#2 # x\n"
                     "f 1 2 3\ng lid\nf 1 2 3\no caf\xE9\np 1\ng lid\nf 1 2 3\n");
    const char *const names[] = {"(none)", "left arm", "lid", "part#2", "lid", "lid"};
    for (uint32_t face = 0; face < COUNT_OF(names); face++)
        assert_string_equal(group_of(GLPICK_DIMENSION_FACE, face), names[face]);
    assert_string_equal(group_of(GLPICK_DIMENSION_LINE, 0), "lid");
    assert_string_equal(group_of(GLPICK_DIMENSION_POINT, 0), "caf\xC3\xA9");
    assert_ptr_equal(group_of(GLPICK_DIMENSION_FACE, 2), group_of(GLPICK_DIMENSION_FACE, 4));
    assert_ptr_not_equal(group_of(GLPICK_DIMENSION_FACE, 2), group_of(GLPICK_DIMENSION_FACE, 5));
}

static void colours_run_to_one_or_to_255(void **state) {
    (void)state;
    load_text("unit.obj", "v 0 0 0\nv 0 0 0 1 0.2 0\nv 0 0 0\n");
    assert_color(part_of(0).vertex_colors, 255, 255, 255, 255);
    assert_color(part_of(0).vertex_colors + 4, 255, 51, 0, 255);
    assert_color(part_of(0).vertex_colors + 8, 255, 255, 255, 255);
    load_text("bytes.obj", "v 0 0 0 1 1 0\nv 0 0 0 200 10 0\n");
    assert_color(part_of(0).vertex_colors, 1, 1, 0, 255);
    assert_color(part_of(0).vertex_colors + 4, 200, 10, 0, 255);
}

static void materials_and_textures_are_found_by_windows_paths(void **state) {
    (void)state;
    bytes png = {0};
    put_png(&png, 1, 2, (uint8_t[]){1, 2, 3, 255, 4, 5, 6, 255});
    assert_true(make_folder("Maps"));
    write_bytes("Maps/h\xC3\xB6lz grain.png", &png);
    write_bytes("moved.png", &png);
    write_text("my parts.mtl", "NEWMTL oak wood\r\nKd 0.5 0.25 1\r\nTr 1\r\n"
                               "map_Kd -s 2 4 1 -o 1 0 0 -clamp on maps\\h\xF6lz grain.PNG\r\n");
    write_text("b.mtl", "newmtl glass\nd 0.25\nmap_Kd C:\\Users\\me\\moved.png\n");
    load_text("a.obj",
              "mtllib my parts.mtl b.mtl\n" SQUARE "vt 0.5 0.25\nf 1 2 3\nusemtl oak wood\n"
              "f 1/1 2/1 3/1\nusemtl glass\nf 1/1 2/1 3/1\n");
    assert_no_warning();
    const glpick_part_info part = part_of(0);
    assert_memory_equal(part.face_materials, ((uint32_t[]){GLPICK_NONE, 0, 1}), 12);
    assert_int_equal(part.flags, GLPICK_PART_CORNER_UVS);
    assert_memory_equal(part.uvs + 10, ((float[]){2, 1, 0.5f, 0.25f}), 16);
    const glpick_model_material oak = material_of(0), glass = material_of(1);
    assert_string_equal(oak.name, "oak wood");
    assert_xyz(oak.color, 0.5, 0.25, 1, 0);
    assert_int_equal(oak.alpha_mode, GLPICK_ALPHA_OPAQUE);
    assert_int_equal(oak.wrap_u, GLPICK_WRAP_CLAMP);
    assert_color(oak.texels, 4, 5, 6, 255);
    assert_int_equal(glass.alpha_mode, GLPICK_ALPHA_BLEND);
    assert_near(glass.color[3], 0.25, 0);
    assert_int_equal(glass.height, 2);
}

static void missing_and_broken_assets_are_warnings(void **state) {
    (void)state;
    load_text("a.obj", "mtllib gone.mtl\nusemtl m\n" SQUARE "f 1 2 3\ncurv 0 1 1 2\n");
    assert_mentions(opened.warnings, "gone.mtl");
    assert_mentions(opened.warnings, "line 8: \"curv\"");
    write_text("gone.mtl", "newmtl m\nKd 0,5 0,5 0,5\nmap_Kd lost.png\nmap_d a.obj\n");
    load("a.obj");
    assert_mentions(opened.warnings, "lost.png");
    assert_mentions(opened.warnings, "not a PNG");
    assert_mentions(opened.warnings, "numbers of Kd");
    assert_null(material_of(0).texels);
    assert_faces("0 1 2");
}

static void faults_are_named_with_their_line(void **state) {
    (void)state;
    static const char *const cases[][3] = {
        {"v 0 0 0\r\nv 0,5 1 2\r\n", "line 2", "comma"},
        {"v 0 0 0\rv 1 2\rv 0 0 0", "line 2", "the line ends"},
        {"v 1 2 3x\n", "line 1", "\"3x\""},
        {"v 1 2 3e\n", "line 1", "\"3e\""},
        {"v 0x10 2 3\n", "line 1", "0x10"},
        {"v nan 2 3\n", "line 1", "finite"},
        {"v 1e999 2 3\n", "line 1", "finite"},
        {"v 1 2 3 v 4 5 6\n", "line 1", "\"v\""},
        {SQUARE "f 1 2 5\n", "line 5", "vertex 5"},
        {SQUARE "f 1 2 4294967297\n", "line 5", "vertex 4294967297"},
        {SQUARE "f 0 1 2\n", "line 5", "counts from 1"},
        {SQUARE "f 1 2 -5\n", "line 5", "vertex -5"},
        {SQUARE "f 1 2 3.5\n", "line 5", "3.5"},
        {SQUARE "vt 0 0\nf 1/1 2/2 3/1\n", "line 6", "texture coordinate 2"},
        {SQUARE "f 1 2", "line 5", "cut short"},
        {SQUARE "vt 0 0\nf 1/1 2/1 3", "line 6", "cut short"},
        {SQUARE "1 2 3\n", "line 5", "keyword"},
        {"# nothing\n", "line 1", "vertex"},
        {"", "byte 0", "empty"},
        {"version https://git-lfs.example/spec/v1\n", "", "Git LFS"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_text_refused("bad.obj", cases[i][0], cases[i][1], cases[i][2]);
    write_data("wide.obj", "\xFF\xFEv\0 \0", 6);
    assert_refused("wide.obj", "", "UTF-16");
    write_data("zero.obj", "v 0 0 0\n\0\0\0", 11);
    assert_refused("zero.obj", "line 2", "zero byte");
}

static void messages_hold_no_control_characters(void **state) {
    (void)state;
    assert_text_refused("a.obj", "v \x1B[2J\x9B\xFF 0 0", "line 1", "\\u001b[2J\\u009b\xC3\xBF");
    /* A right-to-left mark would reorder the message, and a no-break space would pass unseen. */
    assert_text_refused("a.obj", "v 1\xE2\x80\x8F\xC2\xA0 0 0", "line 1", "1\\u200f\\u00a0");
}

/* strtod gives the expected values. Half of the numbers lie close to midway between two doubles. */
static void numbers_are_correctly_rounded(void **state) {
    (void)state;
    enum { COUNT = 60000 };
    test_random random = {5};
    double *expected = test_allocate(COUNT, sizeof *expected);
    FILE *file = fopen("numbers.obj", "w");
    assert_that(file, "cannot write");
    for (size_t i = 0; i < COUNT; i++) {
        const double value =
            random_between(&random, -1, 1) * pow(10, random_between(&random, -9, 20));
        const long double middle = ((long double)value + nextafter(value, HUGE_VAL)) / 2;
        char text[80];
        if (i % 2)
            (void)snprintf(text, sizeof text, "%.*Le", 16 + (int)random_below(&random, 5), middle);
        else
            (void)snprintf(text, sizeof text, "%+.*f", (int)random_below(&random, 24), value);
        expected[i] = strtod(text, NULL);
        assert_true(fprintf(file, "%s %s", i % 3 ? "" : "\nv", text) > 0);
    }
    assert_int_equal(fclose(file), 0);
    load("numbers.obj");
    for (uint32_t i = 0; i < COUNT; i++)
        assert_near(position_of(0, i / 3)[i % 3], expected[i], 0);
    free(expected);
    load_text("forms.obj", "v .5 -5. 1E+2\nv 9007199254740993 1e-400 000.1\n");
    assert_vertex(0, 0.5, -5, 100);
    assert_vertex(1, 9007199254740992.0, 0, 0.1);
}

static void d_0_is_opaque_only_if_it_would_hide_every_face(void **state) {
    (void)state;
#define TRIANGLE "mtllib a.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\n"
    write_text("a.mtl", "newmtl clear\nd 0\nnewmtl solid\nd 1\n");
    load_text("a.obj", TRIANGLE "usemtl clear\nf 1 2 3\n");
    assert_int_equal(material_of(0).alpha_mode, GLPICK_ALPHA_OPAQUE);
    assert_near(material_of(0).color[3], 1, 0);
    assert_mentions(opened.warnings, "read as opaque");
    const char *const partly[] = {TRIANGLE "usemtl clear\nf 1 2 3\nusemtl solid\nf 3 2 1\n",
                                  TRIANGLE "f 3 2 1\nusemtl clear\nf 1 2 3\n"};
    for (size_t i = 0; i < 2; i++) {
        load_text("a.obj", partly[i]);
        assert_int_equal(material_of(0).alpha_mode, GLPICK_ALPHA_BLEND);
        assert_near(material_of(0).color[3], 0, 0);
        assert_mentions(opened.warnings, "invisible");
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        FILE_TEST(faces_lines_and_points_each_count_from_zero),
        FILE_TEST(vertices_alone_are_a_point_cloud),
        FILE_TEST(bom_backslashes_and_tabs_lose_no_vertex),
        FILE_TEST(objects_and_groups_are_tags),
        FILE_TEST(colours_run_to_one_or_to_255),
        FILE_TEST(materials_and_textures_are_found_by_windows_paths),
        FILE_TEST(d_0_is_opaque_only_if_it_would_hide_every_face),
        FILE_TEST(missing_and_broken_assets_are_warnings),
        FILE_TEST(faults_are_named_with_their_line),
        FILE_TEST(messages_hold_no_control_characters),
        FILE_TEST(numbers_are_correctly_rounded),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
