/* Reading PLY. */
#include "fixture.h"

#define XYZ "property float x\nproperty float y\nproperty float z\n"
#define TEXT_PLY(count) "ply\nformat ascii 1.0\nelement vertex " #count "\n" XYZ
#define FACES(count) "element face " #count "\nproperty list uchar int vertex_indices\n"
#define CORNERS "0 0 0\n1 0 0\n0 1 0\n"

static const char *const ENCODINGS[] = {"ascii", "binary_little_endian", "binary_big_endian"};

/* One record; `types` has a letter for each value. */
static void put_record(bytes *out, size_t encoding, const char *types, const double *values) {
    out->big_endian = encoding == 2;
    for (size_t i = 0; types[i]; i++) {
        if (encoding)
            put_numbers(out, types[i], values + i, 1);
        else
            put_text(out, "%.17g%c", values[i], types[i + 1] ? ' ' : '\n');
    }
}
#define RECORD(out, encoding, types, ...) put_record(out, encoding, types, (double[]){__VA_ARGS__})

static void extra_properties_and_types_are_read_in_each_encoding(void **state) {
    (void)state;
    for (size_t encoding = 0; encoding < COUNT_OF(ENCODINGS); encoding++) {
        bytes file = {0};
        put_text(&file,
                 "ply\nformat %s 1.0\nelement vertex 4\n" XYZ
                 "property uchar red\nproperty uchar green\nproperty uchar blue\nelement face 2\n"
                 "property list ushort uint vertex_indices\nproperty list uchar float texcoord\n"
                 "property uchar red\nproperty uchar green\nproperty uchar blue\nend_header\n",
                 ENCODINGS[encoding]);
        for (int i = 0; i < 4; i++)
            RECORD(&file, encoding, "fffbbb", i % 2, i > 1, -0.5, 10 * i, 20, 30);
        for (int i = 0; i < 2; i++)
            RECORD(&file, encoding, "hiiibffffffbbb", 3, i, 1 + 2 * i, 2, 6, 0, 0, 1, 0, 0.25, i, 7,
                   8, 9 + i);
        load_bytes("a.ply", &file);
        assert_int_equal(info_of(0).vertex_count, 4);
        assert_faces("0 1 2, 1 3 2");
        assert_vertex(3, 1, 1, -0.5);
        assert_color(part_of(0).vertex_colors + 12, 30, 20, 30, 255);
        assert_color(part_of(0).face_colors + 4, 7, 8, 10, 255);
        assert_memory_equal(part_of(0).uvs + 10, ((float[]){0.25f, 1}), 8);
        assert_no_warning();
    }
}

static void elements_and_properties_come_in_any_order(void **state) {
    (void)state;
    for (size_t encoding = 0; encoding < COUNT_OF(ENCODINGS); encoding++) {
        bytes file = {0};
        put_text(&file,
                 "PLY\r\nFORMAT %s 1.0\r\nobj_info made up\r\nelement edge 1\r\n"
                 "property int16 vertex2\r\nproperty int16 vertex1\r\nelement none 4000000000\r\n"
                 "element camera 1\r\nproperty list int double x\r\n\r\nelement vertex 2\r\n"
                 "property char Z\r\nproperty\tfloat64\ty\r\nproperty list uchar uchar seen\r\n"
                 "property int x\r\nend_header\r\n",
                 ENCODINGS[encoding]);
        RECORD(&file, encoding, "hh", 0, 1);
        RECORD(&file, encoding, "id", 1, 99);
        RECORD(&file, encoding, "bdbi", 10, 0, 0, 0);
        RECORD(&file, encoding, "bdbbbi", -3, 5094171.1, 2, 7, 7, -70000);
        load_bytes("a.PLY", &file);
        assert_vertex(0, 0, 0, 10);
        assert_vertex(1, -70000, 5094171.1, -3);
        assert_lines("1 0");
    }
}

static void strips_restart_and_keep_their_winding(void **state) {
    (void)state;
    load_text("a.ply", TEXT_PLY(7) "element tristrips 1\nproperty list int int vertex_indices\n"
                                   "end_header\n" CORNERS CORNERS "2 2 2\n8 0 1 2 3 -1 4 5 6\n");
    assert_faces("0 1 2, 2 1 3, 4 5 6");
}

static void triangles_and_other_faces_mix_in_each_encoding(void **state) {
    (void)state;
    for (size_t encoding = 0; encoding < COUNT_OF(ENCODINGS); encoding++) {
        bytes file = {0};
        put_text(&file, "ply\nformat %s 1.0\nelement vertex 4\n" XYZ FACES(4) "end_header\n",
                 ENCODINGS[encoding]);
        for (int i = 0; i < 4; i++)
            RECORD(&file, encoding, "fff", i, i * i, 0);
        RECORD(&file, encoding, "biii", 3, 2, 0, 1);
        RECORD(&file, encoding, "biii", 3, 3, 1, 0);
        RECORD(&file, encoding, "biiii", 4, 0, 1, 2, 3);
        RECORD(&file, encoding, "biii", 3, 1, 2, 3);
        load_bytes("a.ply", &file);
        assert_faces("2 0 1, 3 1 0, 0 1 2 3, 1 2 3");
    }
}

static void a_face_of_two_corners_keeps_its_number(void **state) {
    (void)state;
    load_text("a.ply", TEXT_PLY(3) FACES(2) "end_header\n" CORNERS "2 0 1\n3 0 1 2\n");
    assert_faces("0 1 1, 0 1 2");
    assert_mentions(opened.warnings, "face 0");
}

static void points_without_a_return_keep_their_numbers(void **state) {
    (void)state;
    load_text("a.ply", TEXT_PLY(3) FACES(0) "end_header\n1 1 1\nnan nan nan\n2 2 2\n");
    assert_points("0, 2");
    assert_mentions(opened.warnings, "NaN");
    move(0, 2, 3, 2, 2);
    save("a.ply");
    assert_mentions(read_bytes("a.ply").data, "nan nan nan\n3 2 2\n");
    move(0, 1, 1, 0, 0);
    assert_status(try_save("a.ply"), GLPICK_ERROR_UNSUPPORTED);
}

static void vertex_uvs_and_real_colours_are_read(void **state) {
    (void)state;
    load_text("a.ply", TEXT_PLY(1) "property float s\nproperty float t\nproperty float red\n"
                                   "property float green\nproperty float blue\nend_header\n"
                                   "0 0 0 0.5 0.75 1 0.2 0\n");
    assert_memory_equal(part_of(0).uvs, ((float[]){0.5f, 0.75f}), 8);
    assert_color(part_of(0).vertex_colors, 255, 51, 0, 255);
}

static void faults_are_named_with_their_place(void **state) {
    (void)state;
    static const char *const cases[][3] = {
        {TEXT_PLY(3), "line 6", "end_header"},
        {"ply\nformat binary 1.0\n", "line 2", "binary_little_endian"},
        {"ply\nformat ascii 1.0\nelement vertex -1\n", "line 3", "count"},
        {TEXT_PLY(1) "property half w\n", "line 7", "half"},
        {TEXT_PLY(3) "end_header\n0 0 0\n1 0    \n0 1 0\n0 0 0\n", "line 9", "number of values"},
        {TEXT_PLY(2) "end_header\n" CORNERS, "line 10", "more data"},
        {TEXT_PLY(1) "end_header\n0,5 0 0\n", "line 8", "comma"},
        {TEXT_PLY(3) FACES(1) "end_header\n" CORNERS "3 0 1 3\n", "line 13", "vertex 3"},
        {TEXT_PLY(3) FACES(1) "end_header\n" CORNERS "3 0 1 -1\n", "line 13", "vertex -1"},
        {TEXT_PLY(3) FACES(1) "end_header\n" CORNERS "3 0 1 1.5\n", "line 13", "vertex 1.5"},
        {TEXT_PLY(3) FACES(1) "end_header\n1e31 0 0\n1 0 0\n0 1 0\n3 0 1 2\n", "line 10", "1e30"},
        {TEXT_PLY(1) "element face 1\nproperty int a\nend_header\n", "line", "too short"},
        {TEXT_PLY(1) "element face 1\nproperty int a\nend_header\n0 0 0\n1\n", "line 7",
         "vertex_indices"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_text_refused("bad.ply", cases[i][0], cases[i][1], cases[i][2]);
    bytes file = {0};
    put_text(&file, "ply\nformat binary_little_endian 1.0\nelement vertex 1\n" XYZ FACES(
                        1) "end_header\n");
    RECORD(&file, 1, "fffbiii", 0, 0, 0, 3, 0, 0, 9);
    write_bytes("bad.ply", &file);
    bytes place = {0};
    put_text(&place, "byte %zu:", file.size - 4);
    assert_refused("bad.ply", place.data, "vertex 9");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        FILE_TEST(extra_properties_and_types_are_read_in_each_encoding),
        FILE_TEST(elements_and_properties_come_in_any_order),
        FILE_TEST(strips_restart_and_keep_their_winding),
        FILE_TEST(triangles_and_other_faces_mix_in_each_encoding),
        FILE_TEST(a_face_of_two_corners_keeps_its_number),
        FILE_TEST(points_without_a_return_keep_their_numbers),
        FILE_TEST(vertex_uvs_and_real_colours_are_read),
        FILE_TEST(faults_are_named_with_their_place),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
