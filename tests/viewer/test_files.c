#include "viewer/desk.h"
#include "viewer/landmarks.h"
#include "viewer/readout.h"

#include <string.h>
#include <sys/stat.h>

static void move_a_vertex(desk *d) {
    key(d, '1', 0);
    drag(d, 0, 250, 50, 290, 20);
}

static void drop(desk *d, const char *path) {
    input_open(&d->ed, &path, 1);
    editor_update(&d->ed);
}

static void reload(desk *d, const char *selection) {
    glpick_error error;
    assert_that(try_open(d, "sheet.obj", (viewer_options){.selection_path = selection}, &error),
                "%s", error.message);
}

static const char *copied(desk *d) {
    key(d, 'c', CTRL);
    return gp_text_string(&d->clipboard);
}

static void clipboard_has_clicked_points_first_and_in_order(void **state) {
    desk *d = *state;
    click(d, 300, 200, 0);
    drag(d, SHIFT, 20, 20, 60, 160);
    click(d, 50, 200, SHIFT);
    click(d, 300, 200, SHIFT);
    assert_string_equal(copied(d), "13, 6, 0, 1");
    key(d, '2', 0);
    assert_string_equal(copied(d), "[0, 1]");
}

static void clipboard_labels_numbers_from_several_objects(void **state) {
    desk *d = *state;
    write_file("two.json", "{\"objects\":[{\"file\":\"sheet.obj\"},"
                           "{\"mode\":\"points\",\"positions\":[[350,50,0],[350,20,0]]}]}");
    open_file(d, "two.json");
    click(d, 50, 200, 0);
    drag(d, SHIFT, 330, 330, 390, 390);
    assert_string_equal(copied(d), "object 0: 6\nobject 1: 0, 1");
}

static void selection_order_and_landmarks_survive_both_forms(void **state) {
    static const char awkward[] = "=tip, \"left\"; é";
    desk *d = *state;
    click(d, 300, 200, 0);
    click(d, 50, 50, SHIFT);
    drag(d, SHIFT, 20, 180, 60, 320);
    hover(d, 230, 260);
    key(d, 'm', 0);
    key(d, 'r', 0);
    enter(d, awkward);
    key(d, 'e', CTRL);
    key(d, 'e', CTRL | SHIFT);
    assert_mentions(read_file(d, "sheet.selection.json"),
                    "{\"object\":0,\"instance\":0,\"vertex\":13,\"position\":[300,200,0]},\n"
                    "{\"object\":0,\"instance\":0,\"vertex\":0,\"position\":[50,350,0]}]");
    assert_mentions(read_file(d, "sheet.selection.csv"),
                    "point,0,0,13,,300,200,0,0,,,1\npoint,0,0,0,,50,350,0,1,,,1\n"
                    "point,0,0,6,,50,200,0,,,,1\n");
    assert_mentions(read_file(d, "sheet.selection.csv"), "\"'=tip, \"\"left\"\"; é\"");
    for (int csv = 0; csv < 2; csv++) {
        reload(d, csv ? "sheet.selection.csv" : "sheet.selection.json");
        assert_string_equal(copied(d), "13, 0, 6, 7");
        const picks *loaded = &d->ed.work.state;
        assert_int_equal(loaded->clicked.count, 2);
        assert_int_equal(loaded->landmarks.count, 1);
        assert_string_equal(loaded->landmarks.items[0].name, awkward);
        assert_xyz(landmark_position(d->ed.work.doc, loaded->landmarks.items).at, 230.5, 139.5, 0,
                   1e-6);
        assert_false(editor_has_unsaved_landmarks(&d->ed));
    }
}

static void every_kind_of_selection_survives_both_forms(void **state) {
    static const char *const expected[][2] = {
        {"2", "line 2-3"}, {"6", "face 1"}, {"7", "object 0"}, {"8", "group plate"}};
    desk *d = *state;
    for (size_t i = 0; i < 2 * COUNT_OF(expected); i++) {
        const char *path = i % 2 ? "sheet.selection.csv" : "sheet.selection.json";
        key(d, expected[i / 2][0][0], 0);
        click(d, 153, 100, 0);
        key(d, 'e', i % 2 ? CTRL | SHIFT : CTRL);
        reload(d, path);
        assert_selected(d, expected[i / 2][1]);
        remove(path);
    }
}

static void csv_loads_as_a_spreadsheet_saves_it(void **state) {
    desk *d = *state;
    write_file("sorted.CSV", "\xEF\xBB\xBFNumber;Kind;Click;note\r\n2;point;1;\"a\r\nb\"\r\n;;;\r\n"
                             "4.0;\"point\";;\r\n\r\n9;point;0");
    reload(d, "sorted.CSV");
    assert_string_equal(copied(d), "9, 2, 4");
}

static void bad_selection_file_names_the_cause_and_the_place(void **state) {
#define POINTS "{\"version\":1,\"kind\":\"point\",\"selection\":[]"
    static const char *const cases[][3] = {
        {"a.json", "{\"kind\":", "a.json"},
        {"a.json", POINTS ",\"points\":[{\"vertex\":3}]}", "point 3 of object 0 is not in"},
        {"a.json", POINTS ",\"landmark\":[]}", "landmark"},
        {"a.json", POINTS ",\"landmarks\":[{\"name\":\"\",\"face\":9,\"weights\":[1]}]}",
         "landmarks[0]: object 0 has no face 9"},
        {"a.json", POINTS ",\"landmarks\":[{\"name\":\"\",\"face\":0,\"weights\":[1,0,0]}]}",
         "4 corners"},
        {"a.json", POINTS ",\"landmarks\":[{\"name\":\"\",\"face\":2,\"weights\":[1,1,0]}]}",
         "add up to 2"},
        {"a.csv", "", "name the columns"},
        {"a.csv", "kind,number\npoint,1\npoint,x\n", "a.csv: line 3: number"},
        {"a.csv", "kind,number\npoint,1\nface,1\n", "one kind"},
        {"a.csv", "kind,number\npoint,18\n", "18"},
        {"a.csv", "kind,number,object\npoint,1,1\n", "no object 1"},
        {"a.csv", "kind,number,instance\npoint,1,1\n", "no instance 1"},
        {"a.csv", "kind,number,version\npoint,1,2\n", "newer"},
        {"a.csv", "kind,number,weights\nlandmark,2,nan 0 1\n", "add up"},
        {"a.csv", "kind,number\npoint,\"1\n", "never closed"}};
    desk *d = *state;
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        glpick_error error;
        write_file(cases[i][0], cases[i][1]);
        assert_that(
            !try_open(d, "sheet.obj", (viewer_options){.selection_path = cases[i][0]}, &error),
            "accepted %s", cases[i][1]);
        assert_mentions(error.message, cases[i][2]);
    }
}

static void saved_camera_gives_the_same_view(void **state) {
    desk *d = *state;
    drag(d, ALT, 200, 100, 260, 130);
    key(d, 'o', 0);
    key(d, 'k', CTRL);
    const glpick_view saved = d->ed.view;
    assert_true(camera_read_file("sheet.camera.json", &d->lens, NULL));
    open_file(d, "sheet.obj");
    for (int i = 0; i < 16; i++) {
        assert_near(d->ed.view.view[i], saved.view[i], 1e-12);
        assert_near(d->ed.view.projection[i], saved.projection[i], 1e-12);
    }
}

static void save_goes_beside_the_original_and_replaces_no_older_file(void **state) {
    desk *d = *state;
    key(d, 's', CTRL);
    assert_message(d, "no vertex has moved");
    write_file("sheet.edited.obj", "yesterday's work");
    move_a_vertex(d);
    key(d, 's', CTRL);
    assert_message(d, "sheet.edited-2.obj");
    assert_false(editor_has_unsaved_mesh(&d->ed));
    assert_mentions(read_file(d, "sheet.edited-2.obj"), "v 250 250 0\nv 290 380 0\n");
    assert_string_equal(read_file(d, "sheet.obj"), sheet_obj);
    assert_string_equal(read_file(d, "sheet.edited.obj"), "yesterday's work");

    key(d, 'z', CTRL);
    assert_true(editor_has_unsaved_mesh(&d->ed));
    key(d, 's', CTRL);
    assert_string_equal(read_file(d, "sheet.edited-2.obj"), sheet_obj);
}

static void original_is_overwritten_only_when_asked(void **state) {
    desk *d = *state;
    move_a_vertex(d);
    key(d, 's', CTRL | SHIFT);
    key(d, KEY_ESCAPE, 0);
    assert_string_equal(read_file(d, "sheet.obj"), sheet_obj);
    key(d, 's', CTRL | SHIFT);
    key(d, 'y', 0);
    assert_mentions(read_file(d, "sheet.obj"), "v 290 380 0\n");

    write_file("sheet.obj", sheet_obj);
    assert_true(try_open(d, "sheet.obj", (viewer_options){.overwrite = true}, NULL));
    move_a_vertex(d);
    key(d, 's', CTRL);
    assert_mentions(read_file(d, "sheet.obj"), "v 290 380 0\n");
    assert_null(read_file(d, "sheet.edited.obj"));
}

static void edited_draw_of_a_scene_file_is_saved_as_obj(void **state) {
    desk *d = *state;
    write_file("draw.json", "{\"objects\":[{\"mode\":\"triangles\","
                            "\"positions\":[[250,350,0],[150,250,0],[250,250,0]]}]}");
    open_file(d, "draw.json");
    move_a_vertex(d);
    key(d, 's', CTRL);
    assert_mentions(read_file(d, "draw.object0.edited.obj"), "v 290 380 0\n");
}

static void quitting_with_unsaved_edits_asks_first(void **state) {
    desk *d = *state;
    move_a_vertex(d);
    input_quit(&d->ed);
    assert_false(d->ed.finished);
    key(d, KEY_ESCAPE, 0);
    assert_false(d->ed.finished);
    assert_at_pixel(d, 5, 290, 20);
    key(d, 'q', 0);
    key(d, 's', 0);
    assert_true(d->ed.finished);
    assert_mentions(read_file(d, "sheet.edited.obj"), "v 290 380 0\n");

    open_file(d, "sheet.obj");
    hover(d, 200, 100);
    key(d, 'm', 0);
    key(d, 'q', CTRL);
    assert_false(d->ed.finished);
    key(d, 'd', 0);
    assert_true(d->ed.finished);
    assert_null(read_file(d, "sheet.selection.json"));
}

static void failed_save_does_not_quit(void **state) {
    desk *d = *state;
    assert_true(try_open(d, "sheet.obj", (viewer_options){.overwrite = true}, NULL));
    move_a_vertex(d);
    assert_int_equal(remove("sheet.obj") || mkdir("sheet.obj", 0700), 0);
    key(d, 'q', 0);
    key(d, 's', 0);
    assert_false(d->ed.finished);
    assert_message(d, "not saved");
    assert_true(editor_has_unsaved_mesh(&d->ed));
}

static void dropped_file_opens_and_a_bad_one_leaves_the_scene(void **state) {
    desk *d = *state;
    write_file("bad.obj", "v 0 0 0\nf 1 2 3\n");
    write_file("good.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n");
    move_a_vertex(d);
    drop(d, "bad.obj");
    assert_message(d, "bad.obj");
    assert_true(d->ed.message_is_error);
    assert_int_equal(d->ed.prompt, PROMPT_NONE);
    assert_selected(d, "point 5");

    drop(d, "good.obj");
    key(d, KEY_ESCAPE, 0);
    assert_at_pixel(d, 5, 290, 20);
    drop(d, "good.obj");
    key(d, 'd', 0);
    assert_mentions(said(d, readout_title), "good.obj");
    key(d, '3', 0);
    click(d, 150, 250, 0);
    assert_selected(d, "face 0");

    key(d, 'o', CTRL);
    enter(d, "sheet.obj");
    assert_at_pixel(d, 5, 250, 50);
}

static void file_dropped_in_mid_drag_cancels_the_drag(void **state) {
    desk *d = *state;
    key(d, '1', 0);
    press_and_move(d, BUTTON_LEFT, 0, 250, 50, 290, 20);
    drop(d, "sheet.obj");
    hover(d, 300, 10);
    release(d);
    assert_at_pixel(d, 5, 250, 50);
}

static void names_stay_text_in_the_overlay(void **state) {
    desk *d = *state;
    write_file("odd\033[2J.obj", sheet_obj);
    open_file(d, "odd\033[2J.obj");
    hover(d, 200, 100);
    assert_null(strchr(said(d, readout_hover), '\033'));
    assert_mentions(said(d, readout_title), "odd\\x1b[2J.obj");
}

static void edit_that_gltf_cannot_hold_is_kept_as_obj(void **state) {
    desk *d = *state;
    write_file(
        "skinned.gltf",
        "{\"asset\":{\"version\":\"2.0\"},\"scenes\":[{\"nodes\":[0,1]}],"
        "\"nodes\":[{\"mesh\":0,\"skin\":0},{}],\"skins\":[{\"joints\":[1]}],"
        "\"meshes\":[{\"primitives\":[{\"attributes\":"
        "{\"POSITION\":0,\"JOINTS_0\":1,\"WEIGHTS_0\":2}}]}],\"accessors\":["
        "{\"bufferView\":0,\"componentType\":5126,\"count\":3,\"type\":\"VEC3\"},"
        "{\"bufferView\":0,\"byteOffset\":36,\"componentType\":5121,\"count\":3,"
        "\"type\":\"VEC4\"},{\"bufferView\":0,\"byteOffset\":48,\"componentType\":5121,"
        "\"normalized\":true,\"count\":3,\"type\":\"VEC4\"}],"
        "\"bufferViews\":[{\"buffer\":0,\"byteLength\":60}],"
        "\"buffers\":[{\"byteLength\":60,\"uri\":\"data:application/octet-stream;base64,"
        "AAB6QwAAr0MAAAAAAAAWQwAAekMAAAAAAAB6QwAAekMAAAAAAAAAAAAAAAAAAAAA/wAAAP8AAAD/AAAA\"}]}");
    open_file(d, "skinned.gltf");
    assert_mentions(said(d, readout_status), "seams joined");
    move_a_vertex(d);
    key(d, 's', CTRL);
    assert_message(d, "by a skin");
    assert_mentions(read_file(d, "skinned.edited.obj"), "v 290 380 0\n");
    assert_false(editor_has_unsaved_mesh(&d->ed));
}

static void read_only_folder_sends_files_to_the_working_folder(void **state) {
    desk *d = *state;
    assert_int_equal(mkdir("archive", 0700), 0);
    write_file("archive/old.obj", sheet_obj);
    assert_int_equal(chmod("archive", 0500), 0);
    open_file(d, "archive/old.obj");
    move_a_vertex(d);
    key(d, 's', CTRL);
    assert_int_equal(chmod("archive", 0700), 0);
    assert_mentions(read_file(d, "old.edited.obj"), "v 290 380 0\n");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        DESK_TEST(clipboard_has_clicked_points_first_and_in_order),
        DESK_TEST(clipboard_labels_numbers_from_several_objects),
        DESK_TEST(selection_order_and_landmarks_survive_both_forms),
        DESK_TEST(every_kind_of_selection_survives_both_forms),
        DESK_TEST(csv_loads_as_a_spreadsheet_saves_it),
        DESK_TEST(bad_selection_file_names_the_cause_and_the_place),
        DESK_TEST(saved_camera_gives_the_same_view),
        DESK_TEST(save_goes_beside_the_original_and_replaces_no_older_file),
        DESK_TEST(original_is_overwritten_only_when_asked),
        DESK_TEST(edited_draw_of_a_scene_file_is_saved_as_obj),
        DESK_TEST(quitting_with_unsaved_edits_asks_first),
        DESK_TEST(failed_save_does_not_quit),
        DESK_TEST(dropped_file_opens_and_a_bad_one_leaves_the_scene),
        DESK_TEST(file_dropped_in_mid_drag_cancels_the_drag),
        DESK_TEST(names_stay_text_in_the_overlay),
        DESK_TEST(edit_that_gltf_cannot_hold_is_kept_as_obj),
        DESK_TEST(read_only_folder_sends_files_to_the_working_folder),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
