/* Files that break their format's rules but have one sensible reading, and formats that are not
 * read. */
#include "fixture.h"

#include <math.h>

#define PLY_HEADER(format, more)                                                                   \
    "ply\nformat " format " 1.0\n" more "element vertex 4\nproperty float x\nproperty float y\n"   \
    "property float z\nelement face 2\nproperty list uchar int vertex_indices\nend_header\n"
#define FACET(vertices) "facet normal 0 0 1\nouter loop\n" vertices "endloop\nendfacet\n"
#define CORNERS "vertex 0 0 0\nvertex 1 0 0\nvertex 0 1 0\n"

/* Moves vertex 1 from x = 1 to x = 7. That must change the bytes of a "1" and no others. */
static void assert_move_changes_only_ones(const char *path, size_t count) {
    const bytes before = read_bytes(path);
    save(path);
    assert_file_is(path, &before);
    move(0, 1, 7, 0, 0);
    save(path);
    assert_no_warning();
    bytes after = read_bytes(path);
    for (char *seven; (seven = strchr(after.data, '7')); count--)
        *seven = '1';
    assert_int_equal(count, 0);
    assert_string_equal(after.data, before.data);
}

static void every_spelling_of_nan_and_infinity_leaves_out_a_vertex_and_its_faces(void **state) {
    (void)state;
    static const char *const words[] = {
        "nan",     "-NaN",     "-nan(ind)", "nan(0x8)", "NaNQ",          "inf", "-Infinity",
        "1.#QNAN", "1.#QNAN0", "-1.#IND00", "1.#INF",   "1.#INF00e+000", "1.#J"};
    static const struct {
        const char *path, *before, *after;
        size_t uses; /* of vertex 1's position */
    } files[] = {
        {"a.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nv 5 5 ", "\nf 1 2 3\nf 4 3 2\n", 1},
        {"a.off", "OFF\n4 2 0\n0 0 0\n1 0 0\n0 1 0\n5 5 ", "\n3 0 1 2\n3 3 2 1\n", 1},
        {"a.ply", PLY_HEADER("ascii", "") "0 0 0\n1 0 0\n0 1 0\n5 5 ", "\n3 0 1 2\n3 3 2 1\n", 1},
        {"a.stl", "solid\n" FACET(CORNERS) "facet normal 0 0 1\nouter loop\nvertex 5 5 ",
         "\nvertex 0 1 0\nvertex 1 0 0\nendloop\nendfacet\nendsolid\n", 2}};
    for (size_t i = 0; i < COUNT_OF(words) * COUNT_OF(files); i++) {
        const size_t k = i % COUNT_OF(files);
        bytes file = {0};
        put_text(&file, "%s%s%s", files[k].before, words[i / COUNT_OF(files)], files[k].after);
        load_bytes(files[k].path, &file);
        assert_int_equal(info_of(0).vertex_count, 4);
        assert_faces("0 1 2, 2 2 2");
        uint32_t hidden[2];
        size_t count;
        assert_ok(
            glpick_object_get_hidden_faces(opened.scene, opened.objects[0], hidden, 2, &count));
        assert_true(count == 1 && hidden[0] == 1);
        assert_xyz(info_of(0).local_max, 1, 1, 0, 0);
        assert_mentions(opened.warnings, "1 of the vertices has no position");
        assert_move_changes_only_ones(files[k].path, files[k].uses);
        move(0, 3, 1, 1, 1);
        assert_status(try_save(files[k].path), GLPICK_ERROR_UNSUPPORTED);
    }
    load_text("a.obj", "v 0 0 1.#Just a comment\n");
    assert_vertex(0, 0, 0, 1);
}

static void lines_and_points_do_not_reach_a_vertex_at_nan(void **state) {
    (void)state;
    load_text("a.obj", "v nan 0 0\nv 1 0 0\nv 0 1 0\nl 1 2 3\ng a\np 1\ng b\np 3\n");
    assert_lines("1 1, 1 2");
    assert_points("2");
    assert_string_equal(group_of(GLPICK_DIMENSION_POINT, 0), "b");
    assert_text_refused("a.obj", "v nan 0 0\nv 1 0 0\nv 0 1 0\np 1\n", "line 1",
                        "none of the points");
}

static void a_conversion_keeps_the_corners_at_nan_or_warns(void **state) {
    (void)state;
    load_text("a.off", "OFF\n4 2 0\n0 0 0\n1 0 0\n0 1 0\nnan 0 0\n3 0 1 2\n3 3 2 1\n");
    save("a.obj");
    assert_mentions(read_bytes("a.obj").data, "f 4 3 2");
    save("a.stl");
    assert_mentions(opened.warnings, "written with no size");
    move(0, 3, 1, 1, 0);
    save("a.ply");
    load("a.ply");
    assert_faces("0 1 2, 3 2 1");
    load_text("a.obj", "v nan 0 0\nv 1 0 0\nv 0 1 0\nl 1 2 3\n");
    save("a.ply");
    assert_mentions(opened.warnings, "written with no size");
}

static void binary_files_with_nan_come_back_byte_for_byte(void **state) {
    (void)state;
    bytes ply = {0}, stl = {0};
    put_text(&ply, PLY_HEADER("binary_little_endian", ""));
    PUT(&ply, 'f', 0, 0, 0, 1, 0, 0, 0, 1, 0, HUGE_VAL, 0, 0);
    for (int first = 0; first < 2; first++) {
        PUT(&ply, 'b', 3);
        PUT(&ply, 'i', first, first + 1, first + 2);
    }
    load_bytes("a.ply", &ply);
    assert_faces("0 1 2, 1 1 1");
    save("a.ply");
    assert_file_is("a.ply", &ply);
    put_stl_header(&stl, "", 2);
    put_stl_facet(&stl, NAN, 0);
    put_stl_facet(&stl, 0, 0);
    load_bytes("a.stl", &stl);
    assert_faces("1 1 1, 1 2 3");
    save("a.stl");
    assert_file_is("a.stl", &stl);
}

static void a_short_face_keeps_its_number(void **state) {
    (void)state;
    load_text("a.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nf 1/1 2/1\nf 3\nf 1 2 3\nl 2\n");
    assert_faces("0 1 1, 2 2 2, 0 1 2");
    assert_lines("");
    assert_mentions(opened.warnings, "line 5: face 0 has fewer than three corners");
    assert_mentions(opened.warnings, "line 8: a line of one vertex");
    assert_move_changes_only_ones("a.obj", 1);
    load_text("a.stl", "solid\n" FACET(CORNERS) "facet\nouter loop\nvertex 0 0 0\nvertex 1 0 "
                                                "0\nendloop\nendfacet\nendsolid\n");
    assert_faces("0 1 2, 0 1 1");
    assert_mentions(opened.warnings, "face 1 has fewer than three corners");
    assert_move_changes_only_ones("a.stl", 2);
    assert_text_refused("a.obj", "v 0 0 0\nv 1 2\n", "line 2", "the line ends");
}

static void off_lines_may_break_anywhere(void **state) {
    (void)state;
    static const char *const files[] = {
        "OFF\n3 2 0\n0 0 0  1 0 0  0 1 0\n3 0 1 2 0.5 0.5 0.5\n3 2 1 0\n",
        "OFF 3 2 0 0 0 0 1 0 0 0 1 0 3 0 1 2 3 2 1 0",
        "OFF\n3\n2\n0\n0\n0\n0\n1\n0\n0\n0\n1\n0\n3\n0\n1\n2\n3\n2\n1\n0\n",
        "OFF\n3 2 0\n0 0 0\n1 0 0\n0 1 0\n3 0 1 2 3 2 1 0\n",
        "COFF\n3 2 0\n0 0 0\n9 9 9 9\n1 0 0\n9 9 9 9\n0 1 0\n9 9 9 9\n3 0 1 2\n3 2 1 0\n"};
    for (size_t i = 0; i < COUNT_OF(files); i++) {
        load_text("a.off", files[i]);
        assert_faces("0 1 2, 2 1 0");
        assert_vertex(2, 0, 1, 0);
        assert_mentions(opened.warnings, "not one to a line");
        assert_move_changes_only_ones("a.off", 1);
    }
    assert_text_refused("a.off", "OFF\n3 1 0\n0 0 0 1 0 0 0 1 0\n3 0 1 5\n", "line 4", "vertex 5");
    assert_text_refused("a.off", "OFF\n3 1 0\n0 0 0 1 0 0 0 1 0\n3 0 1", "line 4", "cut short");
    assert_text_refused("a.off", "OFF\n4 0 0\n0 0 0 9 9 9\n1 0 0 9 9 9\n0 1 0 9 9 9\n", "line 5",
                        "cut short");
    assert_text_refused("a.off", "OFF\n4 0 0\n0 0 0 1 0 0\n1 0 0 0 1 0\n", "line 4", "cut short");
}

static bytes little_endian_off(double x) {
    bytes file = {0};
    put_text(&file, "OFF BINARY\n");
    PUT(&file, 'i', 3, 1, 0);
    PUT(&file, 'f', 0, 0, 0, x, 0, 0, 0, 1.5, 0);
    PUT(&file, 'i', 3, 2, 0, 1, 0);
    return file;
}

static void binary_off_may_be_little_endian(void **state) {
    (void)state;
    const bytes file = little_endian_off(1), moved = little_endian_off(7);
    load_bytes("a.off", &file);
    assert_faces("2 0 1");
    assert_vertex(2, 0, 1.5, 0);
    assert_mentions(opened.warnings, "little-endian");
    move(0, 1, 7, 0, 0);
    save("a.off");
    assert_file_is("a.off", &moved);
    write_data("a.off", file.data, file.size - 1);
    assert_refused("a.off", "byte 78", "cut short");
}

static void a_stray_line_in_a_ply_header_is_skipped_unless_it_may_declare_data(void **state) {
    (void)state;
    load_text(
        "a.ply",
        PLY_HEADER("ascii",
                   "Created by a scanner\n") "0 0 0\n1 0 0\n0 1 0\n1 1 0\n3 0 1 2\n3 3 2 1\n");
    assert_faces("0 1 2, 3 2 1");
    assert_mentions(opened.warnings, "\"Created by a scanner\"");
    assert_move_changes_only_ones("a.ply", 1);
    assert_text_refused("a.ply", PLY_HEADER("ascii", "propety float w\n"), "line 3", "propety");
    assert_text_refused("a.ply", "ply\nformat ascii 1.0\nelement vertex 1\nproperty float x\n0\n",
                        "line 5", "end_header");
    bytes file = {0};
    put_text(&file,
             "ply\nformat binary_little_endian 1.0\nelement vertex 1\nfloat w\nproperty float x\n"
             "property float y\nproperty float z\nend_header\n");
    PUT(&file, 'f', 9, 1, 2, 3);
    write_bytes("a.ply", &file);
    assert_refused("a.ply", "byte", "\"float w\"");
}

static void other_formats_are_refused_by_name(void **state) {
    (void)state;
    static const char *const cases[][3] = {
        {"a.3MF", "PK\x03\x04", "3MF"},
        {"a.stl", "PK\x03\x04 ... 3D/3dmodel.model ...", "3MF"},
        {"a.usdz", "PK\x03\x04", "USD"},
        {"a.obj", "Kaydara FBX Binary  ", "FBX"},
        {"a", "ISO-10303-21;\nHEADER;\n", "STEP"},
        {"a.ifc", "ISO-10303-21;\nHEADER;\n", "IFC"},
        {"a.laz", "LASF", "LAZ"},
        {"a.xml", "<?xml version=\"1.0\"?>\n<COLLADA>", "COLLADA"},
        {"a.pcd", "VERSION .7\n", "PCD"},
        {"a.ply",
         "ply\nformat binary_little_endian 1.0\nelement chunk 0\nproperty float min_x\n"
         "element vertex 1\nproperty uint packed_position\nend_header\n1234",
         "compressed Gaussian splat"},
        {"a.csv", "1,2,3\n", ".xyz"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        assert_text_refused(cases[i][0], cases[i][1], "Python package", cases[i][2]);
        assert_status(opened.error.status, GLPICK_ERROR_UNSUPPORTED);
    }
    assert_text_refused("a.stl", "PK\x03\x04 ... part.stl ...", "", "ZIP archive");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        FILE_TEST(every_spelling_of_nan_and_infinity_leaves_out_a_vertex_and_its_faces),
        FILE_TEST(lines_and_points_do_not_reach_a_vertex_at_nan),
        FILE_TEST(a_conversion_keeps_the_corners_at_nan_or_warns),
        FILE_TEST(binary_files_with_nan_come_back_byte_for_byte),
        FILE_TEST(a_short_face_keeps_its_number),
        FILE_TEST(off_lines_may_break_anywhere),
        FILE_TEST(binary_off_may_be_little_endian),
        FILE_TEST(a_stray_line_in_a_ply_header_is_skipped_unless_it_may_declare_data),
        FILE_TEST(other_formats_are_refused_by_name),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
