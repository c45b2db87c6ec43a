/* The double click, named sets, and saving them without loss. */
#include "viewer/display/readout.h"
#include "viewer/editor_fixture.h"

#include <string.h>

/* Four strips, 80 pixels wide from x = 40, each cut along a diagonal. They bend by 10, 40 and 0
 * degrees, and share no vertex numbers. */
static void open_folded_sheet(editor_fixture *f) {
    const double slopes[] = {0, 10, 50, 50};
    gp_text obj = {0};
    double z = 0;
    for (int i = 0; i < 4; i++) {
        const double next = z - 80 * tan(slopes[i] * M_PI / 180);
        const int x = 40 + 80 * i;
        gp_text_printf(&obj, "v %d 100 %.9f\nv %d 100 %.9f\nv %d 300 %.9f\nv %d 300 %.9f\n", x, z,
                       x + 80, next, x + 80, next, x, z);
        gp_text_add(&obj, "f -4 -3 -2\nf -4 -2 -1\n");
        z = next;
    }
    write_file("folded.obj", gp_text_string(&obj));
    gp_text_free(&obj);
    open_file(f, "folded.obj");
}

static void name_it(editor_fixture *f, const char *name) {
    key(f, 'g', 0);
    enter(f, name);
}

/* Such as "inlet: 2 faces, rim: 1 edge". */
static const char *sets_of(editor_fixture *f) {
    const set_list *sets = &f->ed.work.state.marked.sets;
    gp_text_clear(&f->scratch);
    for (size_t i = 0; i < sets->count; i++) {
        const size_t count = glpick_selection_count(set_selection(sets, i));
        gp_text_printf(&f->scratch, "%s%s: %zu %s", i ? ", " : "", sets->items[i].name, count,
                       element_noun(glpick_selection_kind(set_selection(sets, i)), count));
    }
    return gp_text_string(&f->scratch);
}

static void reload(editor_fixture *f, const char *model, const char *selection) {
    glpick_error error;
    assert_that(try_open(f, model, (viewer_options){.selection_path = selection}, &error), "%s",
                error.message);
}

static void double_click_takes_the_surface_even_from_a_diagonal(void **state) {
    editor_fixture *f = *state;
    open_folded_sheet(f);
    double_click_at(f, 80, 200, 0);
    assert_selected(f, "face 0 1 2 3");
    double_click_at(f, 340, 250, SHIFT);
    assert_selected(f, "face 0 1 2 3 4 5 6 7");
    double_click_at(f, 60, 150, CTRL);
    assert_selected(f, "face 4 5 6 7");
    for (int i = 0; i < 3; i++)
        key(f, 'z', CTRL);
    assert_selected(f, "none");
}

static void angle_reshapes_the_last_surface_as_one_step(void **state) {
    editor_fixture *f = *state;
    open_folded_sheet(f);
    double_click_at(f, 60, 150, 0);
    for (int i = 0; i < 3; i++)
        key(f, ']', 0);
    assert_selected(f, "face 0 1 2 3 4 5 6 7");
    for (int i = 0; i < 8; i++)
        key(f, '[', 0);
    assert_selected(f, "face 0 1");
    key(f, 'z', CTRL);
    assert_selected(f, "none");
    key(f, ']', 0);
    assert_selected(f, "none");
}

static void point_mode_takes_the_surfaces_vertices(void **state) {
    editor_fixture *f = *state;
    key(f, '1', 0);
    double_click_at(f, 200, 100, 0);
    assert_selected(f, "point 0 1 2 3 4 5");
}

static void rim_is_taken_by_a_double_click_or_by_connected_creases(void **state) {
    editor_fixture *f = *state;
    /* A pixel is a quarter of a millimetre, and the bore's rim is at x = 200 + 56. */
    f->lens = (camera){
        .given = f->lens.given, .size = {400, 400}, .eye = {0, 0, 200}, .ortho_height = 100};
    open_file(f, PROJECT_FOLDER "/assets/flange.obj");
    double_click_at(f, 257, 202, 0);
    assert_readout(f, readout_measures, "96 edges");
    assert_readout(f, readout_measures, "Diameter 28.00");

    /* All of the lid's creases are connected, but a loop ends where three meet. */
    write_file("lid.obj", "v 100 100 0\nv 300 100 0\nv 300 300 0\nv 100 300 0\nv 100 100 -50\n"
                          "v 300 100 -50\nf 1 2 3 4\nf 2 1 5 6\n");
    f->lens = (camera){.given = f->lens.given,
                       .size = {400, 400},
                       .eye = {200, 200, 500},
                       .target = {200, 200, 0},
                       .ortho_height = 400};
    open_file(f, "lid.obj");
    key(f, 'k', 0);
    click(f, 200, 100, 0);
    key(f, 'l', CTRL);
    assert_selected(f, "line 0-3 1-2 2-3");
}

static void edge_of_a_smooth_quad_mesh_gives_its_loop(void **state) {
    editor_fixture *f = *state;
    gp_text grid = {0};
    for (int i = 0; i < 16; i++)
        gp_text_printf(&grid, "v %d %d 0\n", 50 + i % 4 * 100, 50 + i / 4 * 100);
    for (int i = 1; i < 12; i += i % 4 == 3 ? 2 : 1)
        gp_text_printf(&grid, "f %d %d %d %d\n", i, i + 1, i + 5, i + 4);
    write_file("grid.obj", gp_text_string(&grid));
    gp_text_free(&grid);
    open_file(f, "grid.obj");
    double_click_at(f, 152, 200, 0);
    assert_selected(f, "line 1-5 5-9 9-13");
}

static void sets_of_every_kind_survive_both_forms(void **state) {
    static const char *const kinds[][2] = {
        {"1", "pin"}, {"2", "=seam; é"}, {"6", "load face"}, {"7", "all"}, {"8", "plate"}};
    static const char expected[] = "pin: 1 vertex, =seam; é: 1 edge, load face: 1 face, all: 1 "
                                   "object, plate: 1 group";
    editor_fixture *f = *state;
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        key(f, kinds[i][0][0], 0);
        click(f, 153, 53, 0);
        name_it(f, kinds[i][1]);
        assert_selected(f, "none");
    }
    assert_string_equal(sets_of(f), expected);
    key(f, 'e', CTRL);
    key(f, 'e', CTRL | SHIFT);
    /* Saved files depend on this hash, which was worked out apart from the program. */
    assert_mentions(read_file(f, "sheet.selection.json"), "\"topology\":\"1543828da5e06921\"");
    for (int csv = 0; csv < 2; csv++) {
        reload(f, "sheet.obj", csv ? "sheet.selection.csv" : "sheet.selection.json");
        assert_string_equal(sets_of(f), expected);
        assert_string_equal(gp_text_string(&f->ed.notice.message), "");
        key(f, KEY_TAB, 0);
        click_widget(f, "load face");
        assert_selected(f, "face 1");
    }
}

static void used_name_adds_and_a_recalled_set_is_replaced(void **state) {
    editor_fixture *f = *state;
    click(f, 200, 100, 0);
    name_it(f, " wall ");
    click(f, 70, 280, 0);
    name_it(f, "wall");
    assert_string_equal(sets_of(f), "wall: 2 faces");
    click(f, 50, 50, 0);
    name_it(f, "wall");
    assert_message(f, "holds faces");
    assert_selected(f, "point 0");

    key(f, KEY_TAB, 0);
    click_widget(f, "wall");
    click(f, 70, 280, CTRL);
    key(f, 'g', 0);
    key(f, KEY_ENTER, 0);
    assert_string_equal(sets_of(f), "wall: 1 face");
    hover_widget(f, "wall");
    key(f, 'r', 0);
    enter(f, "inlet");
    key(f, KEY_DELETE, 0);
    assert_string_equal(sets_of(f), "");
    key(f, 'z', CTRL);
    assert_string_equal(sets_of(f), "inlet: 1 face");
    key(f, 'z', CTRL);
    key(f, 'z', CTRL);
    assert_string_equal(sets_of(f), "wall: 2 faces");
}

static void exported_sets_include_what_is_hidden(void **state) {
    editor_fixture *f = *state;
    click(f, 100, 100, 0);
    key(f, 'h', CTRL);
    click(f, 100, 100, 0);
    name_it(f, "inner wall");
    key(f, 'g', CTRL | SHIFT);
    assert_mentions(read_file(f, "sheet.sets.obj"),
                    "g plate\nf 1 2 3 4\nf 4 3 5 6\ng fin\nf 7 8 9\n"
                    "f 10 11 12 13 14\ng inner_wall\nf 15 16 17 18\n");
    click(f, 100, 100, 0);
    assert_selected(f, "face 4");
}

static void second_export_asks_before_it_drops_the_first(void **state) {
    editor_fixture *f = *state;
    click(f, 200, 100, 0);
    key(f, 'e', CTRL);
    click(f, 100, 100, SHIFT);
    key(f, 'e', CTRL);
    assert_mentions(read_file(f, "sheet.selection.json"), "[0,1]");
    click(f, 70, 280, 0);
    key(f, 'e', CTRL);
    assert_int_equal(f->ed.prompt.kind, PROMPT_REPLACE_SELECTION_FILE);
    key(f, KEY_ENTER, 0);
    assert_mentions(read_file(f, "sheet.selection.json"), "[0,1]");
    assert_mentions(read_file(f, "sheet.selection-2.json"), "[2]");
}

static void loaded_file_is_saved_back(void **state) {
    editor_fixture *f = *state;
    write_file("mine.json",
               "{\"kind\":\"face\",\"selection\":[{\"object\":0,\"elements\":[1,2]}]}");
    reload(f, "sheet.obj", "mine.json");
    click(f, 100, 100, SHIFT);
    key(f, 'e', CTRL);
    assert_mentions(read_file(f, "mine.json"), "[0,1,2]");
    click(f, 70, 280, CTRL);
    key(f, 'q', 0);
    key(f, 's', 0);
    assert_false(f->ed.finished);
    key(f, 'r', 0);
    assert_true(f->ed.finished);
    assert_mentions(read_file(f, "mine.json"), "[0,1]");
    assert_null(read_file(f, "sheet.selection.json"));
}

static void opening_a_selection_file_loads_it_and_can_be_undone(void **state) {
    editor_fixture *f = *state;
    write_file("mine.json", "{\"sets\":[{\"name\":\"a\",\"kind\":\"face\",\"selection\":"
                            "[{\"object\":0,\"elements\":[1,2]}]}]}");
    write_file("mine.csv", "kind,number\npoint,3\n");
    click(f, 100, 100, 0);
    key(f, 'o', CTRL);
    enter(f, "mine.json");
    assert_string_equal(sets_of(f), "a: 2 faces");
    key(f, 'z', CTRL);
    assert_selected(f, "face 0");
    input_open(&f->ed, (const char *[]){"mine.csv", "sheet.obj"}, 2);
    assert_selected(f, "point 3");
}

static void quitting_asks_about_a_selection_or_a_set_until_it_is_saved(void **state) {
    editor_fixture *f = *state;
    drag(f, SHIFT, 20, 20, 160, 160);
    key(f, 'q', 0);
    assert_int_equal(f->ed.prompt.kind, PROMPT_UNSAVED);
    key(f, KEY_ESCAPE, 0);
    name_it(f, "pins");
    key(f, 'q', 0);
    assert_false(f->ed.finished);
    key(f, 's', 0);
    assert_true(f->ed.finished);
    reload(f, "sheet.obj", "sheet.selection.json");
    assert_string_equal(sets_of(f), "pins: 4 vertices");
    key(f, 'q', 0);
    assert_true(f->ed.finished);
}

static void files_of_release_1_0_load_whole(void **state) {
#define STORED PROJECT_FOLDER "/tests/compatibility/stored/1.0/"
    editor_fixture *f = *state;
    assert_true(camera_read_file(STORED "cube.camera.json", &f->lens, NULL));
    for (int csv = 0; csv < 2; csv++) {
        reload(f, STORED "cube.obj",
               csv ? STORED "cube.selection.csv" : STORED "cube.selection.json");
        assert_string_equal(gp_text_string(&f->ed.notice.message), "");
        key(f, 'c', CTRL);
        assert_string_equal(gp_text_string(&f->clipboard), "2, 0, 3");
        const landmark_list *list = &f->ed.work.state.marked.landmarks;
        assert_int_equal(list->count, 2);
        assert_string_equal(list->items[0].name, "=tip, \"left\"");
        assert_vec3(landmark_position(f->ed.work.doc, &list->items[0]), -0.495, -0.505, 1, 1e-12);
        assert_vec3(landmark_position(f->ed.work.doc, &list->items[1]), 0.505, 0.195, 1, 1e-12);
        click(f, 300, 100, 0);
        assert_selected(f, "point 2");
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        EDITOR_TEST(double_click_takes_the_surface_even_from_a_diagonal),
        EDITOR_TEST(angle_reshapes_the_last_surface_as_one_step),
        EDITOR_TEST(point_mode_takes_the_surfaces_vertices),
        EDITOR_TEST(rim_is_taken_by_a_double_click_or_by_connected_creases),
        EDITOR_TEST(edge_of_a_smooth_quad_mesh_gives_its_loop),
        EDITOR_TEST(sets_of_every_kind_survive_both_forms),
        EDITOR_TEST(used_name_adds_and_a_recalled_set_is_replaced),
        EDITOR_TEST(exported_sets_include_what_is_hidden),
        EDITOR_TEST(second_export_asks_before_it_drops_the_first),
        EDITOR_TEST(loaded_file_is_saved_back),
        EDITOR_TEST(opening_a_selection_file_loads_it_and_can_be_undone),
        EDITOR_TEST(quitting_asks_about_a_selection_or_a_set_until_it_is_saved),
        EDITOR_TEST(files_of_release_1_0_load_whole),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
