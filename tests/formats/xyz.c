/* Reading and saving XYZ point lists. */
#include "fixture.h"

#include <stdio.h>

static void assert_two_points(const char *text) {
    load_text("a.xyz", text);
    assert_that(info_of(0).vertex_count == 2, "%u points in: %s", info_of(0).vertex_count, text);
    assert_vertex(0, 1.5, -2, 3);
    assert_vertex(1, 4, 5.25, 60);
    assert_points("0, 1");
}

static void every_way_of_writing_the_rows_gives_the_same_points(void **state) {
    (void)state;
    static const char *const files[] = {
        "1.5 -2 3\n4 5.25 60\n",
        "\xEF\xBB\xBF  1.5   -2\t3 \r\n\r\n+4 5.25 6e1",
        "1.5\t-2\t3\r4 5.25 60\r",
        "1.5\t\t-2\t\t3\n4\t5.25\t60\n",
        ",,,\n1.5, -2, 3,\n4,5.25,60,,\n,,,\n",
        "1.5 -2 3\n \n4 5.25 60\n",
        "% x y z\n1.5 -2 3\n4 5.25 60\n",
        "# Offset: X 100.0 Y 200.0 Z 0.0\n1.5 -2 3 7 8 9\n4 5.25 60 7 8 9\n",
        "//Y X Z\n# Scale: x 1 y 1 z 1\n-2 1.5 3 7 8 9\n5.25 4 60 7 8 9\n",
        "id,x,y,z,450\n7,1.5,-2,3,0\n8,4,5.25,60,0\n",
        "N\xC2\xB0;Easting;Northing;Elevation\n1;1.5;-2;3\n2;4;5.25;60\n",
        "N,Easting,Northing,Elevation\n1,1.5,-2,3\n2,4,5.25,60\n",
        "x,y,z,note\n1.5,-2,3,a\n4,5.25,60,",
        "P1: 1.5 -2 3\nP2: 4 5.25 60\n",
        "1,5;-2;3\n4;5,25;60;\n",
        "1,5\t-2\t3\n4\t5,25\t60\n",
        "1,5 -2 3\n4 5,25 60\n",
        "\"x\",\"y\",\"z\"\n\"1,5\",\"-2\",\"3\"\n4,\"5,25\",60\n",
        "//X Y Z\n2\n1.5 -2 3\n4 5.25 60\n",
        "# the x and y are local\n1.5 -2 3 # first\n# 7 8 9\n4 5.25 60\n",
        "2\n1.5 -2 3\n4 5.25 60\n",
        "id,x,y,z\n7,1.5,-2,3\n8,4,5.25,60\n",
        "# Columns: id x y z\n7 1.5 -2 3\n8 4 5.25 60\n",
        ",Z,note,Y,X\n0,3,\"a, \"\"b\"\", 9\",-2,1.5\n1,60,,5.25,4\n",
        "Point ID\tNorthing\tEasting\tElevation\n\t-2\t1.5\t3\nP 2\t5.25\t4\t60\n",
        "No X (m) Y (m) Z (m)\n7 1.5 -2 3\n8 4 5.25 60\n",
        "height;pos_x;pos_y;z_m\n9;1.5;-2;3\n9;4;5.25;60\n",
        "P,N,E,Z,D\n1,-2,1.5,3,tree\n2,5.25,4,60,kerb\n",
        "2\nA 1.5 -2 3\nB 4 5.25 60\n",
        "P1 1.5 -2 3\nP2 4 5.25 60\n",
        ",1.5,-2,3\n,4,5.25,60\n"};
    for (size_t i = 0; i < COUNT_OF(files); i++) {
        assert_two_points(files[i]);
        assert_no_warning();
        assert_int_equal(glpick_model_format(opened.model), GLPICK_FORMAT_XYZ);
        save("b.xyz");
        assert_string_equal(read_bytes("b.xyz").data, files[i]);
    }
}

static void a_likely_reading_is_taken_with_a_warning(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {"Scan 3 of the hall\nx y z\n1.5 -2 3\n4 5.25 60\n", "line 1"},
        {"x,y,z\nm,m,m\n1.5,-2,3\n4,5.25,60\n", "line 2"},
        {"a b c\n1.5 -2 3\n4 5.25 60\n", "first three numbers"},
        {"id,x,y,depth\n7,1.5,-2,3\n8,4,5.25,60\n", "column 4"},
        {"\"x\" \"y\" \"z\"\n\"1\" 1.5 -2 3\n\"7\" 4 5.25 60\n", "columns 2, 3 and 4"},
        {" x y z\n0 1.5 -2 3\n1 4 5.25 60\n", "number the rows"},
        {"x,y,z\n0,1.5,-2,3\n1,4,5.25,60\n", "number the rows"},
        {"#\tx\ty\tz\n1\t1.5\t-2\t3\n2\t4\t5.25\t60\n", "number the rows"},
        {"x y z\n1.5 -2 3 9\n4 5.25 60 9\n", "one cell more"},
        {"x,y,X,Y,Z\n9,9,1.5,-2,3\n9,9,4,5.25,60\n", "twice"},
        {"x,y,depth,width,height\n1.5,-2,9,9,3\n4,5.25,9,9,60\n", "columns 1, 2 and 5"},
        {"0,1,2\n1.5,-2.0,3.0\n4.0,5.25,60.0\n", "numbers the columns"},
        {",0,1,2\n0,1.5,-2,3\n1,4,5.25,60\n", "numbers the columns"},
        {"x,y,z\n,,\n1.5,-2,3\n4,5.25,60\n", "line 2"},
        {"x y z i\n1.5 -2 3 10\n4  5.25 60\n", "line 3: this row has 3 cells"},
        {"Point ID X Y Z\n1 0.5 1.5 -2 3\n2 0.5 4 5.25 60\n", "two words"},
        {"id,x,y,z\n#1,7,8,9\nP2,1.5,-2,3\nP3,4,5.25,60\n", "line 2: this line and any like it"},
        {"id,x,y,z\nP1,1.5,-2,3\nP2,4,5.25,60\n#3,7,8,9\n", "line 4: this line and any like it"},
        {"1.5,-2,3,9\n4,5.25,60", "may be cut"},
        {"Date: 2024 05 12\nTime: 10 30 00\n1.5 -2 3 9\n4 5.25 60 9\n", "line 1"},
        {"Scanned 2024 05 12\n1.5 -2 3\n4 5.25 60\n", "line 1"},
        {"Scan 12 of 30 at 1200 dpi\n1.5 -2 3\n4 5.25 60\n", "line 1"},
        {"Origin X 100.0 Y 200.0 Z 0.0\n1.5 -2 3\n4 5.25 60\n", "line 1"},
        {"# Z up Y north X east\n1.5 -2 3 7 8 9\n4 5.25 60 7 8 9\n", "not read as a header"},
        {"# offset x y\n1.5 -2 3\n4 5.25 60\n", "not read as a header"},
        {"1\n1.5 -2 3\n4 5.25 60\n", "count of 1"},
        {"1,500\t-2,000\t3,000\n4,000\t5,250\t60,000\n", "thousands"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        assert_two_points(cases[i][0]);
        assert_mentions(opened.warnings, cases[i][1]);
    }
    load_text("a.xyz", "1 0.5 0.5 0.5\n2 1.5 0.5 0.5\n3 0.5 1.5 0.5\n");
    assert_mentions(opened.warnings, "id x y z");
    load_text("a.xyz", "1,5,2,5,3,5\n");
    assert_vertex(0, 1, 5, 2);
    assert_mentions(opened.warnings, "separators");
    load_text("a.xyz", "0 0 1.5 2.5 3.5 10 20 30\n0 1 1.6 2.6 3.6 10 20 30\n");
    assert_mentions(opened.warnings, "starts in column 3");
    load_text("a.xyz", "1,2,3,9,9\n1,2,3.5,9\n1,2,3,9,9\n1,2,3");
    assert_mentions(opened.warnings, "may be cut");
}

static void faults_and_ambiguities_are_named(void **state) {
    (void)state;
    static const char *const cases[][3] = {
        {"x,y,z\n1,5,2,5,3,5\n", "line 1", "decimal"},
        {"1,5,2,3\n1,2,3\n", "line 2", "decimal"},
        {"1,234\t987\t12\n", "line 1", "thousands"},
        {"1;2;3\n1.234,5;2;3\n", "line 2", "thousands"},
        {"1.234;2;3\n1,5;2;3\n", "line 2", "both commas and points"},
        {"Point ID X Y Z\n1 2 3 4\n", "line 1", "5 names"},
        {",2,3,4\n1.5,2,3,4\n", "line 2", "header"},
        {"1\t\t3\t9\n1\t2\t3\t9\n", "line 2", "empty cell"},
        {"1 2 x\n1 2 3\n", "line 1", "\"x\""},
        {"1 2 3\n4 5\n", "line 2", "the line ends"},
        {"1 2 3\n4 5", "line 2", "cut short"},
        {"1 2 3 0.5\n1 2 3 0.5\n4 5 6", "line 3", "cut short"},
        {"x y z i\n1.5 2.5 3.5 10\n4.5 5.5 6", "line 3", "cut short"},
        {"x,y,z\n1.5,2,3\n4,5,", "line 3", "cut short, or else that cell is empty"},
        {"AC101,1.5,2.5,3.5\nAC102,1.5,x,3\n", "line 2", "\"x\""},
        {"3\n1 2 3\n4 5 6\n", "line 3", "count of 3"},
        {"1 2 3\n1 2 1e31\n", "line 2", "1e30"},
        {"x y z\n", "line 1", "no row"},
        {"2\n-76.4 1 2\nO 0.0 0.0 0.0\nH 0.8 0.6 0.0\n", "", "chemistry"},
        {"1\r\n\r\nFe 0.0 0.0 0.0\r\n", "", "chemistry"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_text_refused("a.xyz", cases[i][0], cases[i][1], cases[i][2]);
}

static void rows_without_a_position_keep_their_numbers(void **state) {
    (void)state;
    load_text("a.xyz",
              "x,y,z\nNaN,NaN,NaN\n1,2,3\n4,,6\n#DIV/0!,#N/A,1\n1,1,\n-1.#IND,0,0\n7,8,9\n");
    assert_points("1, 6");
    assert_vertex(6, 7, 8, 9);
    assert_mentions(opened.warnings, "line 2: 5 of the vertices");
    load_text("a.xyz", "1,2,3\n1,1,\n");
    assert_mentions(opened.warnings, "1 of the vertices");
    static const char *const empty_rows[] = {"x,y,z\n1.5,2,3\n,,\n4,5,6\n,,\n",
                                             "1\t2\t3\r\n\t\t\r\n4\t5\t6\r\n", "1 2 3\n  \n4 5 6"};
    for (size_t i = 0; i < COUNT_OF(empty_rows); i++) {
        load_text("a.xyz", empty_rows[i]);
        assert_points("0, 2");
        assert_mentions(opened.warnings, "1 of the vertices");
        move(0, 2, 7, 8, 9);
        save("a.xyz");
        load("a.xyz");
        assert_vertex(2, 7, 8, 9);
    }
}

static void colours_are_read_if_named_or_beyond_doubt(void **state) {
    (void)state;
    static const char *const coloured[] = {
        "0 0 0 255 51 0\n", "0 0 0 -1204 255 51 0\n", "0 0 0 0.6 0.8 0.0 255 51 0\n",
        "B,G,R,x,y,z\n0,0.2,1,0,0,0\n", "x y z red green blue\n0 0 0 65535 13107 0\n"};
    for (size_t i = 0; i < COUNT_OF(coloured); i++) {
        load_text("a.xyz", coloured[i]);
        assert_non_null(part_of(0).vertex_colors);
        assert_color(part_of(0).vertex_colors, 255, 51, 0, 255);
    }
    static const char *const plain[] = {"0 0 0 0 0 1\n", "0 0 0 9 255 51 0\n",
                                        "0 0 0 9 9 9\n1 1 1 9 9 300\n",
                                        "x y z a b c\n0 0 0 255 51 0\n"};
    for (size_t i = 0; i < COUNT_OF(plain); i++) {
        load_text("a.xyz", plain[i]);
        assert_null(part_of(0).vertex_colors);
    }
    FILE *file = fopen("long.xyz", "wb");
    assert_that(file, "cannot write");
    for (int i = 0; i <= 2000; i++)
        assert_true(fputs(i < 2000 ? "0 0 0 9 9 9\n" : "0 0 0 9 9 0.5\n", file) >= 0);
    assert_int_equal(fclose(file), 0);
    load("long.xyz");
    assert_null(part_of(0).vertex_colors);
}

static void a_save_changes_only_moved_cells_and_keeps_their_style(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {"1.000 2.000 3.000 a\r\n", "2.500 2.000 0.0625 a\r\n"},
        {"1.00E+00\t2\t3.000e+00\n", "2.50E+00\t2\t6.250e-02\n"},
        {"z;y;x;i\n3;2,0;1,00;0.5\n", "z;y;x;i\n0,0625;2,0;2,50;0.5\n"},
        {"\"1,0\",2,3\n", "\"2,5\",2,\"0,0625\"\n"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        load_text("a.xyz", cases[i][0]);
        move(0, 0, 2.5, 2, 0.0625);
        save("a.xyz");
        assert_no_warning();
        assert_string_equal(read_bytes("a.xyz").data, cases[i][1]);
    }
}

static void note_warning(void *context, const char *message) {
    put_text(context, "%s", message);
}

/* Returns the warnings. */
static bytes export_vertices_0_and_2(const char *path) {
    glpick_selection *selection = glpick_selection_create(opened.scene, GLPICK_ELEMENT_VERTEX);
    const glpick_element elements[] = {{.object = opened.objects[0]},
                                       {.object = opened.objects[0], .number = 2}};
    assert_ok(glpick_selection_edit(selection, GLPICK_ADD, elements, 2));
    const glpick_placed_model placed = {opened.model, opened.objects};
    const glpick_export_desc what = {GLPICK_SIZED(glpick_export_desc), .selection = selection,
                                     .models = &placed, .model_count = 1};
    bytes warnings = {0};
    const glpick_save_desc desc = {GLPICK_SIZED(glpick_save_desc), .warning = note_warning,
                                   .context = &warnings};
    const glpick_status status = glpick_selection_save(opened.scene, &what, path, &desc, NULL);
    glpick_selection_destroy(selection);
    assert_ok(status);
    return warnings;
}

static void a_cut_out_keeps_the_columns_of_its_rows(void **state) {
    (void)state;
    load_text("a.xyz",
              "3\r\nid;x;y;z;nx;ny;nz\r\na;1,50;0;0;1;0;0\r\nb;0;0;0;0;0;1\r\nc;0;2,0;7;0;0;1");
    assert_string_equal(export_vertices_0_and_2("b.xyz").data, "");
    assert_string_equal(read_bytes("b.xyz").data,
                        "id;x;y;z;nx;ny;nz\r\na;1,50;0;0;1;0;0\r\nc;0;2,0;7;0;0;1\r\n");
    assert_mentions(export_vertices_0_and_2("b.ply").data, "leaves out: other properties");

    const double quarter_turn[16] = {0, 1, 0, 0, -1, 0, 0, 0, 0, 0, 1, 0, 0, 0, 0.5, 1};
    assert_ok(glpick_object_set_transform(opened.scene, opened.objects[0], quarter_turn));
    export_vertices_0_and_2("b.xyz");
    assert_string_equal(read_bytes("b.xyz").data,
                        "id;x;y;z;nx;ny;nz\r\na;0,00;1,5;0,5;0;1;0\r\nc;-2;0,0;7,5;0;0;1\r\n");
}

static void what_is_written_reads_back_beyond_doubt(void **state) {
    (void)state;
    load_text("a.xyz", "1,5\t2\t3\n4\t5\t6\n");
    move(0, 0, 1.125, 2, 3);
    save("a.xyz");
    load("a.xyz");
    assert_no_warning();
    assert_vertex(0, 1.125, 2, 3);
    load_text("a.xyz", "1,234 5 6\n1,5 2 3\n7 8 9\n");
    export_vertices_0_and_2("b.xyz");
    assert_string_equal(read_bytes("b.xyz").data, "1,2340 5 6\n7 8 9\n");
    load_text("a.xyz", "x,y,z\n1,1,2,3\n2,4,5,6\n3,7,8,9\n");
    export_vertices_0_and_2("b.xyz");
    assert_string_equal(read_bytes("b.xyz").data, "id,x,y,z\n1,1,2,3\n3,7,8,9\n");
    load("b.xyz");
    assert_no_warning();
    assert_vertex(1, 7, 8, 9);
    load_text("a.xyz", "id;x;y\na;1;2;3\n");
    assert_mentions(opened.warnings, "names no z, so column 4");
    assert_vertex(0, 1, 2, 3);
    load_text("a.obj", "v 0 1 2\nv 0.5 0.5 0.5\n");
    save("a.xyz");
    load("a.xyz");
    assert_vertex(0, 0, 1, 2);
}

static void any_model_is_saved_as_its_points(void **state) {
    (void)state;
    load_text("a.obj",
              "v 0 0 0 1 0 0\nv 0.1 0 0 0 1 0\nv nan 0 0 0 0 1\nv 0 1 0 0 0 1\nf 1 2 4\nl 1 2\n");
    save("a.xyz");
    assert_string_equal(read_bytes("a.xyz").data,
                        "# x y z red green blue\n0 0 0 255 0 0\n0.1 0 0 0 255 0\n"
                        "nan nan nan 0 0 255\n0 1 0 0 0 255\n");
    assert_mentions(opened.warnings, "saving as XYZ leaves out: faces; lines\n");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        FILE_TEST(every_way_of_writing_the_rows_gives_the_same_points),
        FILE_TEST(a_likely_reading_is_taken_with_a_warning),
        FILE_TEST(faults_and_ambiguities_are_named),
        FILE_TEST(rows_without_a_position_keep_their_numbers),
        FILE_TEST(colours_are_read_if_named_or_beyond_doubt),
        FILE_TEST(a_save_changes_only_moved_cells_and_keeps_their_style),
        FILE_TEST(a_cut_out_keeps_the_columns_of_its_rows),
        FILE_TEST(what_is_written_reads_back_beyond_doubt),
        FILE_TEST(any_model_is_saved_as_its_points),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
