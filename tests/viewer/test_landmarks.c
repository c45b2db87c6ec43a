/* Lists of landmarks, sliding them, and stepping through a folder. */
#include "viewer/display/readout.h"
#include "viewer/editor_fixture.h"

#include <string.h>

#define SQUARE "v 50 350 0\nv 50 50 0\nv 350 50 0\nv 350 350 0\n"

static const landmark *landmark_at(editor_fixture *f, size_t index) {
    assert_true(index < f->ed.work.state.marked.landmarks.count);
    return &f->ed.work.state.marked.landmarks.items[index];
}

/* Such as "nose 200,100|chin -", with pixels. */
static const char *rows(editor_fixture *f) {
    gp_text_clear(&f->scratch);
    for (size_t i = 0; i < f->ed.work.state.marked.landmarks.count; i++) {
        const landmark *point = landmark_at(f, i);
        gp_text_printf(&f->scratch, "%s%s ", i ? "|" : "", point->name);
        if (point->site == LANDMARK_UNPLACED) {
            gp_text_add(&f->scratch, "-");
            continue;
        }
        const gp_vec3 at = landmark_position(f->ed.work.doc, point);
        gp_text_printf(&f->scratch, "%.0f,%.0f", floor(at.x + 1e-6), floor(400 - at.y + 1e-6));
    }
    return gp_text_string(&f->scratch);
}

static void start(editor_fixture *f, const char *model, viewer_options options) {
    glpick_error error;
    assert_that(try_open(f, model, options, &error), "%s", error.message);
}

static void start_with_names(editor_fixture *f, const char *model, const char *names) {
    write_file("names.txt", names);
    start(f, model, (viewer_options){.landmark_names_path = "names.txt"});
}

static void dragged_landmark_slides_and_the_mesh_stays(void **state) {
    editor_fixture *f = *state;
    for (int mode = 0; mode < MODE_COUNT; mode++) {
        open_file(f, "sheet.obj");
        key(f, '0' + mode, 0);
        hover(f, 148, 148);
        key(f, 'm', 0);
        hover(f, 70, 280);
        key(f, 'm', 0);
        drag(f, 0, 148, 148, 220, 90);
        assert_string_equal(rows(f), "L0 220,90|L1 70,280");
        assert_int_equal(landmark_at(f, 0)->element.number, 1);
        assert_at_pixel(f, 2, 150, 150);
        assert_false(workspace_has_unsaved_mesh(&f->ed.work));
        key(f, 'z', CTRL);
        assert_string_equal(rows(f), "L0 148,148|L1 70,280");
    }
}

static void slide_stops_at_the_border_snaps_and_cancels(void **state) {
    editor_fixture *f = *state;
    hover(f, 200, 100);
    key(f, 'm', 0);
    drag(f, 0, 200, 100, 280, 100);
    assert_string_equal(rows(f), "L0 240,100");
    press_and_move(f, BUTTON_LEFT, 0, 240, 100, 100, 100);
    key(f, KEY_ESCAPE, 0);
    release(f);
    assert_string_equal(rows(f), "L0 240,100");
    press_and_move(f, BUTTON_LEFT, 0, 240, 100, 203, 145);
    input_modifiers(&f->ed, CTRL);
    release(f);
    assert_vec3(landmark_position(f->ed.work.doc, landmark_at(f, 0)), 200, 250, 0, 1e-9);
}

static void each_click_places_the_next_name_and_rows_keep_their_places(void **state) {
    editor_fixture *f = *state;
    start_with_names(f, "sheet.obj", "nose\neye\nchin\n");
    assert_readout(f, readout_hint, "place nose");
    click(f, 200, 100, 0);
    click(f, 390, 390, 0);
    key(f, ' ', 0);
    click(f, 70, 280, 0);
    assert_string_equal(rows(f), "nose 200,100|eye -|chin 70,280");
    assert_selected(f, "none");
    click(f, 250, 250, 0);
    click(f, 100, 100, 0);
    assert_message(f, "all are placed");
    hover(f, 200, 100);
    key(f, KEY_DELETE, 0);
    assert_string_equal(rows(f), "nose -|eye 250,250|chin 70,280");
    click(f, 100, 100, 0);
    assert_string_equal(rows(f), "nose 100,100|eye 250,250|chin 70,280");
}

static void names_are_read_as_people_save_them(void **state) {
    static const char *const files[][2] = {
        {"a.txt", "\xEF\xBB\xBF tip, 5\" \r\n\r\n\t=é\t\r\n"},
        {"b.txt", "tip, 5\"\r=é"},
        {"c.csv", "\"tip, 5\"\"\"\n'=é\n"},
        {"d.CSV", "id;Name\r\n1;\"tip, 5\"\"\"\r\n2;=é\r\n3;\r\n"}};
    editor_fixture *f = *state;
    for (size_t i = 0; i < COUNT_OF(files); i++) {
        write_file(files[i][0], files[i][1]);
        open_file(f, "sheet.obj");
        drop(f, files[i][0]);
        assert_string_equal(rows(f), "tip, 5\" -|=é -");
    }
    write_file("empty.txt", "\n \n");
    drop(f, "empty.txt");
    assert_message(f, "no names");
    assert_string_equal(rows(f), "tip, 5\" -|=é -");
}

static void duplicate_names_are_flagged(void **state) {
    editor_fixture *f = *state;
    write_file("names.txt", "eye\nnose\neye\n");
    drop(f, "names.txt");
    assert_message(f, "eye more than once");
    key(f, KEY_TAB, 0);
    assert_string_equal(find_widget(f, "eye")->detail, "duplicate");
    assert_false(find_widget(f, "nose")->warning);
    hover_widget(f, "nose");
    key(f, 'r', 0);
    enter(f, "eye");
    assert_message(f, "also called eye");
}

static void stepping_saves_and_resumes_in_natural_order(void **state) {
    static const char *const names[] = {"s1.obj", "s2.OBJ", "s10.obj", "s1.edited-2.obj",
                                        ".s3.obj"};
    editor_fixture *f = *state;
    for (size_t i = 0; i < COUNT_OF(names); i++)
        write_file(names[i], SQUARE "f 1 2 3 4\n");
    write_file("s3.obj", "f 1 2 3\n");
    assert_int_equal(remove("sheet.obj"), 0);
    start_with_names(f, "s1.obj", "nose\nchin\n");
    key(f, ' ', 0);
    click(f, 100, 300, 0);
    key(f, KEY_PAGE_DOWN, 0);
    assert_message(f, "s2.OBJ, file 2 of 4");
    assert_string_equal(rows(f), "nose -|chin -");
    assert_null(strstr(read_file(f, "s1.selection.json"), "nose"));
    key(f, KEY_PAGE_DOWN, 0);
    assert_message(f, "s3.obj");
    assert_readout(f, readout_title, "s2.OBJ");
    key(f, KEY_PAGE_DOWN, 0);
    assert_readout(f, readout_title, "s10.obj");
    click(f, 200, 200, 0);
    key(f, KEY_PAGE_DOWN, 0);
    assert_message(f, "no later file");
    assert_mentions(read_file(f, "s10.selection.json"), "nose");
    assert_null(read_file(f, "s2.selection.json"));

    start_with_names(f, "s1.obj", "nose\nchin\n");
    assert_string_equal(rows(f), "nose -|chin 100,300");
    click(f, 200, 100, 0);
    key(f, 'e', CTRL);
    assert_mentions(read_file(f, "s1.selection.json"), "nose");
}

static void stepping_without_a_list_asks_first(void **state) {
    editor_fixture *f = *state;
    write_file("top.obj", SQUARE "f 1 2 3 4\n");
    hover(f, 200, 100);
    key(f, 'm', 0);
    key(f, KEY_PAGE_DOWN, 0);
    assert_int_equal(f->ed.prompt.kind, PROMPT_UNSAVED);
    key(f, 's', 0);
    assert_readout(f, readout_title, "top.obj");
    key(f, KEY_PAGE_UP, 0);
    assert_string_equal(rows(f), "L0 200,100");
}

/* Leaves a.obj open, with its nose at 100,300 saved in a.selection.json. b.obj is the same mesh. */
static void start_a_series(editor_fixture *f) {
    write_file("a.obj", SQUARE "f 1 2 3 4\n");
    write_file("b.obj", SQUARE "f 1 2 3 4\n");
    start_with_names(f, "a.obj", "nose\n");
    click(f, 100, 300, 0);
    key(f, 'e', CTRL);
}

static const char *saved_rows(editor_fixture *f, const char *model) {
    start(f, model, (viewer_options){.landmark_names_path = "names.txt"});
    return rows(f);
}

static void another_models_file_is_a_template_and_is_left_alone(void **state) {
    editor_fixture *f = *state;
    start_a_series(f);
    for (int way = 0; way < 3; way++) {
        (void)remove("b.selection.json");
        start(f, "b.obj",
              (viewer_options){.selection_path = "a.selection.json",
                               .landmark_names_path = "names.txt"});
        if (way < 2)
            drag(f, 0, 100, 300, 120, 280);
        key(f, way ? KEY_PAGE_DOWN : 'e', way ? 0 : CTRL);
        assert_string_equal(saved_rows(f, "a.obj"), "nose 100,300");
        assert_string_equal(saved_rows(f, "b.obj"), way < 2 ? "nose 120,280" : "nose 100,300");
    }
}

static void file_whose_loading_was_undone_is_not_replaced_unasked(void **state) {
    editor_fixture *f = *state;
    hover(f, 200, 100);
    key(f, 'm', 0);
    key(f, 'e', CTRL);
    assert_int_equal(rename("sheet.selection.json", "other.json"), 0);
    open_file(f, "sheet.obj");
    hover(f, 70, 280);
    key(f, 'm', 0);
    drop(f, "other.json");
    key(f, 'z', CTRL);
    key(f, 'e', CTRL);
    assert_int_equal(f->ed.prompt.kind, PROMPT_REPLACE_SELECTION_FILE);
}

static void returning_to_a_file_shows_its_latest_landmarks(void **state) {
    editor_fixture *f = *state;
    start_a_series(f);
    drag(f, 0, 100, 300, 120, 280);
    key(f, 'e', CTRL | SHIFT);
    key(f, KEY_PAGE_DOWN, 0);
    key(f, KEY_PAGE_UP, 0);
    assert_message(f, "with a.selection.json");
    assert_string_equal(rows(f), "nose 120,280");

    start_with_names(f, "a.obj", "nose\n");
    drag(f, 0, 120, 280, 140, 260);
    drop(f, "a.obj");
    key(f, 's', 0);
    assert_string_equal(rows(f), "nose 140,260");

    write_file("b.obj", "f 1 2 3\n");
    start_with_names(f, "a.obj", "nose\n");
    drag(f, 0, 140, 260, 160, 240);
    key(f, KEY_PAGE_DOWN, 0);
    key(f, KEY_PAGE_UP, 0);
    assert_message(f, "no earlier file");
    assert_string_equal(rows(f), "nose 160,240");
}

static void deleting_the_last_landmark_can_be_saved(void **state) {
    editor_fixture *f = *state;
    start_a_series(f);
    key(f, KEY_DELETE, 0);
    key(f, KEY_PAGE_DOWN, 0);
    key(f, 'r', 0);
    assert_readout(f, readout_title, "b.obj");
    assert_string_equal(saved_rows(f, "a.obj"), "nose -");
}

static void discarding_a_stray_drag_keeps_the_landmarks_and_placing_goes_on(void **state) {
    editor_fixture *f = *state;
    start_a_series(f);
    drag(f, 0, 100, 300, 120, 280);
    key(f, '6', 0);
    drag(f, 0, 250, 100, 260, 100);
    key(f, KEY_PAGE_DOWN, 0);
    key(f, 'd', 0);
    assert_readout(f, readout_hint, "place nose");
    assert_string_equal(saved_rows(f, "a.obj"), "nose 120,280");
}

static void renaming_or_leaving_the_tool_lets_go_of_a_row(void **state) {
    editor_fixture *f = *state;
    hover(f, 70, 280);
    key(f, 'm', 0);
    key(f, KEY_TAB, 0);
    click_widget(f, "L0");
    key(f, 'r', 0);
    enter(f, "nose");
    click(f, 100, 100, 0);
    click_widget(f, "nose");
    key(f, KEY_ESCAPE, 0);
    hover(f, 60, 140);
    key(f, 'm', 0);
    assert_string_equal(rows(f), "nose 70,280|L1 60,140");
}

static void latin_1_name_finds_its_saved_landmark(void **state) {
    editor_fixture *f = *state;
    start_with_names(f, "sheet.obj",
                     "R\xFC"
                     "cken\n");
    click(f, 70, 280, 0);
    key(f, 'e', CTRL);
    assert_string_equal(saved_rows(f, "sheet.obj"), "Rücken 70,280");
}

static void earlier_work_is_offered(void **state) {
    editor_fixture *f = *state;
    start_a_series(f);
    open_file(f, "a.obj");
    assert_message(f, "a.selection.json has earlier work");
    key(f, 'o', CTRL);
    key(f, KEY_ENTER, 0);
    assert_string_equal(rows(f), "nose 100,300");
}

static void landmark_on_a_cloud_is_one_of_its_points(void **state) {
    editor_fixture *f = *state;
    gp_text obj = {0};
    /* Two sheets of 20 x 20 points, 10 apart. The far one comes first, and is offset by 5. */
    for (int i = 0; i < 800; i++)
        gp_text_printf(&obj, "v %d %d %d\n", 100 + i % 20 * 10 + (i < 400 ? 5 : 0),
                       300 - i / 20 % 20 * 10, i < 400 ? -100 : 0);
    write_file("cloud.obj", gp_text_string(&obj));
    gp_text_free(&obj);
    start_with_names(f, "cloud.obj", "tip\n");
    click(f, 154, 150, 0);
    assert_string_equal(rows(f), "tip 150,150");
    drag(f, 0, 150, 150, 203, 181);
    key(f, 'e', CTRL);
    key(f, 'e', CTRL | SHIFT);
    assert_mentions(read_file(f, "cloud.selection.json"),
                    "\"vertex\":570,\"position\":[200,220,0]}");
    for (int csv = 0; csv < 2; csv++) {
        start(f, "cloud.obj",
              (viewer_options){.selection_path =
                                   csv ? "cloud.selection.csv" : "cloud.selection.json"});
        assert_string_equal(rows(f), "tip 200,180");
    }
}

static void another_topology_is_warned_of_and_another_shape_is_not(void **state) {
    editor_fixture *f = *state;
    write_file("a.obj", SQUARE "f 1 2 3\nf 1 3 4\n");
    write_file("recut.obj", SQUARE "f 1 2 4\nf 2 3 4\n");
    write_file("larger.obj", SQUARE "v 0 0 0\nf 1 2 3\nf 1 3 4\nf 1 2 5\n");
    write_file("bent.obj", "v 50 350 90\nv 0 0 0\nv 350 50 0\nv 350 350 0\nf 1 2 3\nf 1 3 4\n");
    open_file(f, "a.obj");
    hover(f, 200, 300);
    key(f, 'm', 0);
    key(f, 'e', CTRL);
    key(f, 'e', CTRL | SHIFT);
    static const char *const cases[][3] = {
        {"recut.obj", "a.selection.json", "have other vertices"},
        {"larger.obj", "a.selection.json", "object 0 has 5 and 3"},
        {"recut.obj", "a.selection.csv", "another topology"},
        {"bent.obj", "a.selection.json", ""},
        {"a.obj", "a.selection.csv", ""}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        start(f, cases[i][0], (viewer_options){.selection_path = cases[i][1]});
        assert_int_equal(f->ed.notice.is_warning, *cases[i][2] != 0);
        if (*cases[i][2])
            assert_message(f, cases[i][2]);
    }
    assert_int_equal(remove("a.obj"), 0);
    for (int csv = 0; csv < 2; csv++) {
        start(f, "recut.obj",
              (viewer_options){.selection_path = csv ? "a.selection.csv" : "a.selection.json"});
        key(f, 'e', csv ? CTRL | SHIFT : CTRL);
        assert_int_equal(f->ed.prompt.kind, PROMPT_REPLACE_SELECTION_FILE);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        EDITOR_TEST(dragged_landmark_slides_and_the_mesh_stays),
        EDITOR_TEST(slide_stops_at_the_border_snaps_and_cancels),
        EDITOR_TEST(each_click_places_the_next_name_and_rows_keep_their_places),
        EDITOR_TEST(names_are_read_as_people_save_them),
        EDITOR_TEST(duplicate_names_are_flagged),
        EDITOR_TEST(stepping_saves_and_resumes_in_natural_order),
        EDITOR_TEST(stepping_without_a_list_asks_first),
        EDITOR_TEST(another_models_file_is_a_template_and_is_left_alone),
        EDITOR_TEST(file_whose_loading_was_undone_is_not_replaced_unasked),
        EDITOR_TEST(returning_to_a_file_shows_its_latest_landmarks),
        EDITOR_TEST(deleting_the_last_landmark_can_be_saved),
        EDITOR_TEST(discarding_a_stray_drag_keeps_the_landmarks_and_placing_goes_on),
        EDITOR_TEST(renaming_or_leaving_the_tool_lets_go_of_a_row),
        EDITOR_TEST(latin_1_name_finds_its_saved_landmark),
        EDITOR_TEST(earlier_work_is_offered),
        EDITOR_TEST(landmark_on_a_cloud_is_one_of_its_points),
        EDITOR_TEST(another_topology_is_warned_of_and_another_shape_is_not),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
