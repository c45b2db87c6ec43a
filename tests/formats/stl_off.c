/* Reading STL and OFF. */
#include "fixture.h"

#define CORNERS "0 0 0\n1 0 0\n0 1 0\n"

static void binary_stl_may_start_with_solid(void **state) {
    (void)state;
    bytes file = {0};
    put_stl_header(&file, "solid part", 1);
    put_stl_facet(&file, 0, 0);
    assert_int_equal(file.size, 134);
    load_bytes("a.stl", &file);
    assert_faces("0 1 2");
    assert_no_warning();
}

static void binary_stl_with_a_low_count_is_read_with_a_warning(void **state) {
    (void)state;
    bytes file = {0};
    put_stl_header(&file, "", 0);
    put_stl_facet(&file, 0, 0);
    put_stl_facet(&file, 5, 0);
    assert_int_equal(file.size, 184);
    load_bytes("a.stl", &file);
    assert_faces("0 1 2, 3 4 5");
    assert_mentions(opened.warnings, "counts 0 facets");
}

static void stl_padding_is_not_a_facet(void **state) {
    (void)state;
    bytes file = {0};
    put_stl_header(&file, "", 1);
    put_stl_facet(&file, 0, 0);
    put_raw(&file, (char[50]){0}, 50);
    load_bytes("a.stl", &file);
    assert_faces("0 1 2");
    assert_mentions(opened.warnings, "50 bytes");
}

static void stl_attribute_words_are_colours_and_equal_positions_one_vertex(void **state) {
    (void)state;
    bytes file = {0};
    put_stl_header(&file, "", 3);
    put_stl_facet(&file, -1, 0);
    put_stl_facet(&file, -0.0, 0x7C00);
    put_stl_facet(&file, 1, 0x83E0);
    assert_int_equal(file.size, 234);
    load_bytes("a.STL", &file);
    assert_faces("0 1 2, 1 3 4, 3 5 6");
    assert_vertex(5, 2, 0, 0);
    assert_color(part_of(0).face_colors + 8, 0, 255, 0, 255);
}

static void stl_that_is_all_black_has_no_colours(void **state) {
    (void)state;
    const struct {
        const char *title;
        uint16_t black, red;
    } dialects[] = {{"", 0x8000, 0xFC00}, {"COLOR=", 0, 0x001F}};
    for (size_t i = 0; i < 2; i++) {
        bytes file = {0}, mixed = {0};
        put_stl_header(&file, dialects[i].title, 2);
        put_stl_facet(&file, 0, dialects[i].black);
        put_stl_facet(&file, 5, dialects[i].black);
        load_bytes("a.stl", &file);
        assert_null(part_of(0).face_colors);
        assert_mentions(opened.warnings, "black");
        put_stl_header(&mixed, dialects[i].title, 2);
        put_stl_facet(&mixed, 0, dialects[i].black);
        put_stl_facet(&mixed, 5, dialects[i].red);
        load_bytes("a.stl", &mixed);
        assert_color(part_of(0).face_colors, 0, 0, 0, 255);
        assert_no_warning();
    }
}

static void text_stl_dialects_are_read(void **state) {
    (void)state;
    load_text("a.stl",
              "\xEF\xBB\xBFSOLID\r\nFACET NORMAL 0 0 1\r\nOUTER LOOP\r\nVERTEX 0 0 0\r\n"
              "VERTEX 1 0 0\r\nVERTEX 0 1 0\r\nENDLOOP\r\nENDFACET\r\nENDSOLID\r\n"
              "solid part - 2\n\tfacet normal nan -1.#IND -nan(ind)\nouter loop\n"
              "vertex 1.0 0 -0\nvertex 5094171.1 0 0\nvertex 0 1e0 0\nend loop\nend facet\n"
              "end solid\n");
    assert_faces("0 1 2, 1 3 2");
    assert_vertex(3, 5094171.1, 0, 0);
    assert_string_equal(group_of(GLPICK_DIMENSION_FACE, 1), "part - 2");
    assert_no_warning();
    load_text("one-line.stl", "solid a facet normal 0 0 1 outer loop vertex 0 0 0 vertex 1 0 0 "
                              "vertex 0 1 0 endloop endfacet endsolid a");
    assert_faces("0 1 2");
}

static void stl_faults_are_named_with_their_place(void **state) {
    (void)state;
#define OPENING "solid\nfacet normal 0 0 1\nouter loop\nvertex 0 0 0\nvertex 1 0 0\nvertex 0 1 0\n"
    assert_text_refused("a.stl", OPENING "endloop\nendfacet\n", "line 8", "cut short");
    assert_text_refused("a.stl", OPENING "vertex 1 1 0\n", "line 7", "three vertices");
    bytes file = {0};
    put_stl_header(&file, "solid", 2);
    put_stl_facet(&file, 0, 0);
    write_bytes("a.stl", &file);
    assert_refused("a.stl", "byte 134", "cut short");
    put_stl_facet(&file, 1e38, 0);
    write_bytes("a.stl", &file);
    assert_refused("a.stl", "byte 146", "1e30");
}

static void off_counts_may_be_joined_to_the_keyword(void **state) {
    (void)state;
    static const char *const starts[] = {"OFF3 1 0\n", "OFF 3 1 0\n", "OFF\n3 1 0\n", "3 1 0\n",
                                         "\xEF\xBB\xBF# made up\r\noff\r\n\r\n3\t1 # no edges\r\n"};
    for (size_t i = 0; i < COUNT_OF(starts); i++) {
        bytes file = {0};
        put_text(&file, "%s" CORNERS "3 0 1 2\n", starts[i]);
        load_bytes("a.off", &file);
        assert_int_equal(info_of(0).vertex_count, 3);
        assert_faces("0 1 2");
    }
}

static void off_variants_are_read(void **state) {
    (void)state;
    load_text("a.off", "STCNOFF\n1 0 0\n1 2 3  0 0 1  10 20 30 255  0.5 0.25\n");
    assert_vertex(0, 1, 2, 3);
    assert_color(part_of(0).vertex_colors, 10, 20, 30, 255);
    assert_memory_equal(part_of(0).uvs, ((float[]){0.5f, 0.25f}), 8);
    load_text("a.off", "NOFF\n1 0 0\n1 2 3 0 0 1\n");
    assert_vertex(0, 1, 2, 3);
    load_text("a.off", "4OFF\n1 0 0\n2 4 6 2\n");
    assert_vertex(0, 1, 2, 3);
    load_text("a.off", "nOFF\n2\n1 0 0\n5 6\n");
    assert_vertex(0, 5, 6, 0);
    load_text("a.off",
              "OFF\n3 4 0\n" CORNERS "1 2\n3 0 1 2\n2 0 1\n12 0 1 2 0 1 2\n0 1 2 0 1 2 1 0 0.2\n");
    assert_faces("0 1 2, 0 1 2 0 1 2 0 1 2 0 1 2");
    assert_lines("0 1");
    assert_points("2");
    assert_color(part_of(0).face_colors + 4, 255, 0, 51, 255);

    bytes file = {.big_endian = true};
    put_text(&file, "OFF BINARY\n");
    PUT(&file, 'i', 3, 1, 0);
    PUT(&file, 'f', 0, 0, 0, 1, 0, 0, 0, 1.5, 0);
    PUT(&file, 'i', 3, 2, 0, 1, 0);
    load_bytes("a.off", &file);
    assert_faces("2 0 1");
    assert_vertex(2, 0, 1.5, 0);
}

static void off_faults_are_named_with_their_line(void **state) {
    (void)state;
    assert_text_refused("a.off", "OFF\n3 1 0\n" CORNERS "3 0 1 3\n", "line 6", "vertex 3");
    assert_text_refused("a.off", "OFF\n3 2 0\n" CORNERS "3 0 1 2\n", "line 6", "cut short");
    assert_text_refused("a.off", "OFF\n3 1 3\n" CORNERS "3 0 1 2\n3 0 1 2\n", "line 7",
                        "more data");
    assert_text_refused("a.off", "OFF\n3 0 0\n0 0 0\n1 0\n0 1 0\n", "line 4", "coordinate");
    assert_text_refused("a.off", "nOFF\n5\n0 0 0\n", "", "5 dimensions");
}

static void the_content_names_the_format_before_the_extension(void **state) {
    (void)state;
    load_text("mesh.obj", "OFF\n3 1 0\n" CORNERS "3 0 1 2\n");
    assert_int_equal(glpick_model_format(opened.model), GLPICK_FORMAT_OFF);
    save("mesh.obj");
    assert_string_equal(read_bytes("mesh.obj").data, "OFF\n3 1 0\n" CORNERS "3 0 1 2\n");
    assert_text_refused("mesh.foo", "Kaydara", "", "unknown format");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        FILE_TEST(binary_stl_may_start_with_solid),
        FILE_TEST(binary_stl_with_a_low_count_is_read_with_a_warning),
        FILE_TEST(stl_padding_is_not_a_facet),
        FILE_TEST(stl_attribute_words_are_colours_and_equal_positions_one_vertex),
        FILE_TEST(stl_that_is_all_black_has_no_colours),
        FILE_TEST(text_stl_dialects_are_read),
        FILE_TEST(stl_faults_are_named_with_their_place),
        FILE_TEST(off_counts_may_be_joined_to_the_keyword),
        FILE_TEST(off_variants_are_read),
        FILE_TEST(off_faults_are_named_with_their_line),
        FILE_TEST(the_content_names_the_format_before_the_extension),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
