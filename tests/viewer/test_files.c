#include "viewer/display/readout.h"
#include "viewer/editor_fixture.h"

#include <string.h>
#include <sys/stat.h>

static void move_a_vertex(editor_fixture *f) {
    key(f, '1', 0);
    drag(f, 0, 250, 50, 290, 20);
}

static void reload(editor_fixture *f, const char *selection) {
    glpick_error error;
    assert_that(try_open(f, "sheet.obj", (viewer_options){.selection_path = selection}, &error),
                "%s", error.message);
}

static const char *copied(editor_fixture *f) {
    key(f, 'c', CTRL);
    return gp_text_string(&f->clipboard);
}

static void clipboard_has_clicked_points_first_and_in_order(void **state) {
    editor_fixture *f = *state;
    click(f, 300, 200, 0);
    drag(f, SHIFT, 20, 20, 60, 160);
    click(f, 50, 200, SHIFT);
    click(f, 300, 200, SHIFT);
    assert_string_equal(copied(f), "13, 6, 0, 1");
    key(f, '2', 0);
    assert_string_equal(copied(f), "[0, 1]");
}

static void clipboard_labels_numbers_from_several_objects(void **state) {
    editor_fixture *f = *state;
    write_file("two.json", "{\"objects\":[{\"file\":\"sheet.obj\"},"
                           "{\"mode\":\"points\",\"positions\":[[350,50,0],[350,20,0]]}]}");
    open_file(f, "two.json");
    click(f, 50, 200, 0);
    drag(f, SHIFT, 330, 330, 390, 390);
    assert_string_equal(copied(f), "object 0: 6\nobject 1: 0, 1");
}

static void selection_order_and_landmarks_survive_both_forms(void **state) {
    static const char awkward[] = "=tip, \"left\"; é";
    editor_fixture *f = *state;
    click(f, 300, 200, 0);
    click(f, 50, 50, SHIFT);
    drag(f, SHIFT, 20, 180, 60, 320);
    hover(f, 230, 260);
    key(f, 'm', 0);
    key(f, 'r', 0);
    enter(f, awkward);
    key(f, 'e', CTRL);
    key(f, 'e', CTRL | SHIFT);
    assert_mentions(read_file(f, "sheet.selection.json"),
                    "{\"object\":0,\"instance\":0,\"vertex\":13,\"position\":[300,200,0]},\n"
                    "{\"object\":0,\"instance\":0,\"vertex\":0,\"position\":[50,350,0]}]");
    assert_mentions(read_file(f, "sheet.selection.csv"),
                    "point,0,0,13,,300,200,0,0,,,1\npoint,0,0,0,,50,350,0,1,,,1\n"
                    "point,0,0,6,,50,200,0,,,,1\n");
    assert_mentions(read_file(f, "sheet.selection.csv"), "\"'=tip, \"\"left\"\"; é\"");
    for (int csv = 0; csv < 2; csv++) {
        reload(f, csv ? "sheet.selection.csv" : "sheet.selection.json");
        assert_string_equal(copied(f), "13, 0, 6, 7");
        const annotations *loaded = &f->ed.work.state.marked;
        assert_int_equal(loaded->clicked.count, 2);
        assert_int_equal(loaded->landmarks.count, 1);
        assert_string_equal(loaded->landmarks.items[0].name, awkward);
        assert_vec3(landmark_position(f->ed.work.doc, loaded->landmarks.items), 230.5, 139.5, 0,
                    1e-6);
        assert_false(workspace_has_unsaved_annotations(&f->ed.work));
    }
}

static void every_kind_of_selection_survives_both_forms(void **state) {
    static const char *const expected[][2] = {
        {"2", "line 2-3"}, {"6", "face 1"}, {"7", "object 0"}, {"8", "group plate"}};
    editor_fixture *f = *state;
    for (size_t i = 0; i < 2 * COUNT_OF(expected); i++) {
        const char *path = i % 2 ? "sheet.selection.csv" : "sheet.selection.json";
        key(f, expected[i / 2][0][0], 0);
        click(f, 153, 100, 0);
        key(f, 'e', i % 2 ? CTRL | SHIFT : CTRL);
        reload(f, path);
        assert_selected(f, expected[i / 2][1]);
        remove(path);
    }
}

static void csv_loads_as_a_spreadsheet_saves_it(void **state) {
    editor_fixture *f = *state;
    write_file("sorted.CSV", "\xEF\xBB\xBFNumber;Kind;Click;note\r\n2;point;1;\"a\r\nb\"\r\n;;;\r\n"
                             "4.0;\"point\";;\r\n\r\n9;point;0");
    reload(f, "sorted.CSV");
    assert_string_equal(copied(f), "9, 2, 4");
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
    editor_fixture *f = *state;
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        glpick_error error;
        write_file(cases[i][0], cases[i][1]);
        assert_that(
            !try_open(f, "sheet.obj", (viewer_options){.selection_path = cases[i][0]}, &error),
            "accepted %s", cases[i][1]);
        assert_mentions(error.message, cases[i][2]);
    }
}

static void saved_camera_gives_the_same_view(void **state) {
    editor_fixture *f = *state;
    drag(f, ALT, 200, 100, 260, 130);
    key(f, 'o', 0);
    key(f, 'k', CTRL);
    const glpick_view saved = f->ed.work.view;
    assert_true(camera_read_file("sheet.camera.json", &f->lens, NULL));
    open_file(f, "sheet.obj");
    for (int i = 0; i < 16; i++) {
        assert_near(f->ed.work.view.view[i], saved.view[i], 1e-12);
        assert_near(f->ed.work.view.projection[i], saved.projection[i], 1e-12);
    }
}

static void save_goes_beside_the_original_and_replaces_no_older_file(void **state) {
    editor_fixture *f = *state;
    key(f, 's', CTRL);
    assert_message(f, "no vertex has moved");
    write_file("sheet.edited.obj", "yesterday's work");
    move_a_vertex(f);
    key(f, 's', CTRL);
    assert_message(f, "sheet.edited-2.obj");
    assert_false(workspace_has_unsaved_mesh(&f->ed.work));
    assert_mentions(read_file(f, "sheet.edited-2.obj"), "v 250 250 0\nv 290 380 0\n");
    assert_string_equal(read_file(f, "sheet.obj"), sheet_obj);
    assert_string_equal(read_file(f, "sheet.edited.obj"), "yesterday's work");

    key(f, 'z', CTRL);
    assert_true(workspace_has_unsaved_mesh(&f->ed.work));
    key(f, 's', CTRL);
    assert_string_equal(read_file(f, "sheet.edited-2.obj"), sheet_obj);
}

static void xyz_cloud_is_cut_out_and_saved_with_its_columns(void **state) {
    editor_fixture *f = *state;
    write_file("scan.xyz", "id,x,y,z\na,100,200,0\nb,300,200,0\n");
    open_file(f, "scan.xyz");
    click(f, 300, 200, 0);
    key(f, 'p', CTRL);
    assert_string_equal(read_file(f, "scan.part.xyz"), "id,x,y,z\nb,300,200,0\n");
    drag(f, 0, 300, 200, 320, 200);
    key(f, 's', CTRL);
    assert_mentions(read_file(f, "scan.edited.xyz"), "id,x,y,z\na,100,200,0\nb,3");
}

static void original_is_overwritten_only_when_asked(void **state) {
    editor_fixture *f = *state;
    move_a_vertex(f);
    key(f, 's', CTRL | SHIFT);
    key(f, KEY_ESCAPE, 0);
    assert_string_equal(read_file(f, "sheet.obj"), sheet_obj);
    key(f, 's', CTRL | SHIFT);
    key(f, 'y', 0);
    assert_mentions(read_file(f, "sheet.obj"), "v 290 380 0\n");

    write_file("sheet.obj", sheet_obj);
    assert_true(try_open(f, "sheet.obj", (viewer_options){.overwrite = true}, NULL));
    move_a_vertex(f);
    key(f, 's', CTRL);
    assert_mentions(read_file(f, "sheet.obj"), "v 290 380 0\n");
    assert_null(read_file(f, "sheet.edited.obj"));
}

static void edited_draw_of_a_scene_file_is_saved_as_obj(void **state) {
    editor_fixture *f = *state;
    write_file("draw.json", "{\"objects\":[{\"mode\":\"triangles\","
                            "\"positions\":[[250,350,0],[150,250,0],[250,250,0]]}]}");
    open_file(f, "draw.json");
    move_a_vertex(f);
    key(f, 's', CTRL);
    assert_mentions(read_file(f, "draw.object0.edited.obj"), "v 290 380 0\n");
}

static void quitting_with_unsaved_edits_asks_first(void **state) {
    editor_fixture *f = *state;
    move_a_vertex(f);
    input_quit(&f->ed);
    assert_false(f->ed.finished);
    key(f, KEY_ESCAPE, 0);
    assert_false(f->ed.finished);
    assert_at_pixel(f, 5, 290, 20);
    key(f, 'q', 0);
    key(f, 's', 0);
    assert_true(f->ed.finished);
    assert_mentions(read_file(f, "sheet.edited.obj"), "v 290 380 0\n");

    open_file(f, "sheet.obj");
    hover(f, 200, 100);
    key(f, 'm', 0);
    key(f, 'q', CTRL);
    assert_false(f->ed.finished);
    key(f, 'd', 0);
    assert_true(f->ed.finished);
    assert_null(read_file(f, "sheet.selection.json"));
}

static void failed_save_does_not_quit(void **state) {
    editor_fixture *f = *state;
    assert_true(try_open(f, "sheet.obj", (viewer_options){.overwrite = true}, NULL));
    move_a_vertex(f);
    assert_int_equal(remove("sheet.obj") || mkdir("sheet.obj", 0700), 0);
    key(f, 'q', 0);
    key(f, 's', 0);
    assert_false(f->ed.finished);
    assert_message(f, "not saved");
    assert_true(workspace_has_unsaved_mesh(&f->ed.work));
}

static void dropped_file_opens_and_a_bad_one_leaves_the_scene(void **state) {
    editor_fixture *f = *state;
    write_file("bad.obj", "v 0 0 0\nf 1 2 3\n");
    write_file("good.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n");
    move_a_vertex(f);
    drop(f, "bad.obj");
    assert_message(f, "bad.obj");
    assert_true(f->ed.notice.is_error);
    assert_int_equal(f->ed.prompt.kind, PROMPT_NONE);
    assert_selected(f, "point 5");

    drop(f, "good.obj");
    key(f, KEY_ESCAPE, 0);
    assert_at_pixel(f, 5, 290, 20);
    drop(f, "good.obj");
    key(f, 'd', 0);
    assert_mentions(readout_text(f, readout_title), "good.obj");
    key(f, '3', 0);
    click(f, 150, 250, 0);
    assert_selected(f, "face 0");

    key(f, 'o', CTRL);
    enter(f, "sheet.obj");
    assert_at_pixel(f, 5, 250, 50);
}

static void file_dropped_in_mid_drag_cancels_the_drag(void **state) {
    editor_fixture *f = *state;
    key(f, '1', 0);
    press_and_move(f, BUTTON_LEFT, 0, 250, 50, 290, 20);
    drop(f, "sheet.obj");
    hover(f, 300, 10);
    release(f);
    assert_at_pixel(f, 5, 250, 50);
}

static void names_stay_text_in_the_overlay(void **state) {
    editor_fixture *f = *state;
    write_file("odd\033[2J.obj", sheet_obj);
    open_file(f, "odd\033[2J.obj");
    hover(f, 200, 100);
    assert_null(strchr(readout_text(f, readout_hover), '\033'));
    assert_mentions(readout_text(f, readout_title), "odd\\x1b[2J.obj");
}

static void edit_that_gltf_cannot_hold_is_kept_as_obj(void **state) {
    editor_fixture *f = *state;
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
    open_file(f, "skinned.gltf");
    assert_mentions(readout_text(f, readout_status), "seams joined");
    move_a_vertex(f);
    key(f, 's', CTRL);
    assert_message(f, "by a skin");
    assert_mentions(read_file(f, "skinned.edited.obj"), "v 290 380 0\n");
    assert_false(workspace_has_unsaved_mesh(&f->ed.work));
}

static void read_only_folder_sends_files_to_the_working_folder(void **state) {
    editor_fixture *f = *state;
    assert_int_equal(mkdir("archive", 0700), 0);
    write_file("archive/old.obj", sheet_obj);
    assert_int_equal(chmod("archive", 0500), 0);
    open_file(f, "archive/old.obj");
    move_a_vertex(f);
    key(f, 's', CTRL);
    assert_int_equal(chmod("archive", 0700), 0);
    assert_mentions(read_file(f, "old.edited.obj"), "v 290 380 0\n");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        EDITOR_TEST(clipboard_has_clicked_points_first_and_in_order),
        EDITOR_TEST(clipboard_labels_numbers_from_several_objects),
        EDITOR_TEST(selection_order_and_landmarks_survive_both_forms),
        EDITOR_TEST(every_kind_of_selection_survives_both_forms),
        EDITOR_TEST(csv_loads_as_a_spreadsheet_saves_it),
        EDITOR_TEST(bad_selection_file_names_the_cause_and_the_place),
        EDITOR_TEST(saved_camera_gives_the_same_view),
        EDITOR_TEST(save_goes_beside_the_original_and_replaces_no_older_file),
        EDITOR_TEST(xyz_cloud_is_cut_out_and_saved_with_its_columns),
        EDITOR_TEST(original_is_overwritten_only_when_asked),
        EDITOR_TEST(edited_draw_of_a_scene_file_is_saved_as_obj),
        EDITOR_TEST(quitting_with_unsaved_edits_asks_first),
        EDITOR_TEST(failed_save_does_not_quit),
        EDITOR_TEST(dropped_file_opens_and_a_bad_one_leaves_the_scene),
        EDITOR_TEST(file_dropped_in_mid_drag_cancels_the_drag),
        EDITOR_TEST(names_stay_text_in_the_overlay),
        EDITOR_TEST(edit_that_gltf_cannot_hold_is_kept_as_obj),
        EDITOR_TEST(read_only_folder_sends_files_to_the_working_folder),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
