/* view --result and --mode, and the state that a document opens in. */
#include "viewer/display/readout.h"
#include "viewer/editor_fixture.h"

#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define START(f, file, ...) start(f, file, (viewer_options){__VA_ARGS__})

static const char point_five[] =
    "{\"kind\":\"point\",\"selection\":[{\"object\":0,\"elements\":[5]}]}";

static void start(editor_fixture *f, const char *file, viewer_options options) {
    glpick_error error;
    assert_that(try_open(f, file, options, &error), "%s", error.message);
}

static void quitting_writes_the_result_without_asking(void **state) {
    editor_fixture *f = *state;
    write_file("names.txt", "tip\n");
    for (int csv = 0; csv < 2; csv++) {
        const char *path = csv ? "out.csv" : "out.json";
        START(f, "sheet.obj", .result_path = path, .landmark_names_path = "names.txt");
        assert_mentions(readout_notice(&f->ed), "return the selection");
        click(f, 200, 100, 0);
        key(f, '6', 0);
        click(f, 70, 280, 0);
        key(f, 'g', 0);
        enter(f, "inlet");
        key(f, KEY_ESCAPE, 0);
        key(f, '1', 0);
        click(f, 300, 200, 0);
        click(f, 50, 200, SHIFT);
        assert_null(read_file(f, path));
        key(f, 'q', 0);
        assert_true(f->ed.finished);
        assert_int_equal(read_file(f, path)[0] == '{', !csv);

        START(f, "sheet.obj", .selection_path = path);
        const annotations *marked = &f->ed.work.state.marked;
        assert_selected(f, "point 6 13");
        assert_int_equal(marked->clicked.items[0].number, 13);
        assert_string_equal(marked->sets.items[0].name, "inlet");
        assert_string_equal(marked->landmarks.items[0].name, "tip");
        assert_string_equal(readout_notice(&f->ed), "");
    }
}

static void an_emptied_selection_replaces_the_file_that_it_came_from(void **state) {
    editor_fixture *f = *state;
    write_file("both.json", point_five);
    START(f, "sheet.obj", .result_path = "both.json", .selection_path = "both.json");
    assert_selected(f, "point 5");
    key(f, KEY_ESCAPE, 0);
    input_quit(&f->ed);
    assert_true(f->ed.finished);
    assert_mentions(read_file(f, "both.json"), "\"selection\":[]");
}

static void a_result_that_cannot_be_written_is_refused_at_the_start(void **state) {
    editor_fixture *f = *state;
    write_file("scene.json", "{\"objects\":[{\"file\":\"sheet.obj\"}]}");
    assert_int_equal(symlink("sheet.obj", "link.json") || mkdir("folder", 0777), 0);
    const char *const cases[][2] = {{"./scene.json", "would replace"},
                                    {"link.json", "would replace"},
                                    {"other.ply", "model's name"},
                                    {"folder", "is a folder"},
                                    {"absent/out.json", "cannot write"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        glpick_error error;
        assert_false(
            try_open(f, "scene.json", (viewer_options){.result_path = cases[i][0]}, &error));
        assert_mentions(error.message, cases[i][1]);
    }
}

static void a_failed_write_keeps_the_window_open_and_then_offers_a_way_out(void **state) {
    editor_fixture *f = *state;
    for (int repaired = 0; repaired < 2; repaired++) {
        assert_int_equal(mkdir("gone", 0777), 0);
        START(f, "sheet.obj", .result_path = "gone/out.json");
        assert_int_equal(rmdir("gone"), 0);
        key(f, 'q', 0);
        assert_false(f->ed.finished);
        assert_message(f, "gone/out.json: cannot write");
        assert_int_equal(f->ed.prompt.kind, PROMPT_NONE);
        key(f, 'q', 0);
        assert_false(f->ed.finished);
        assert_int_equal(repaired && mkdir("gone", 0777), 0);
        key(f, repaired ? 'q' : 'd', 0);
        assert_true(f->ed.finished);
        assert_int_equal(f->ed.result_failed, !repaired);
        assert_int_equal(read_file(f, "gone/out.json") != NULL, repaired);
    }
}

static void the_models_cannot_be_changed(void **state) {
    editor_fixture *f = *state;
    write_file("tower.obj", sheet_obj);
    START(f, "sheet.obj", .result_path = "out.json", .mode = GLPICK_PICK_POINT);
    drop(f, "tower.obj");
    assert_message(f, "cannot open other models");
    key(f, KEY_PAGE_DOWN, 0);
    assert_message(f, "cannot open other models");
    assert_string_equal(f->ed.work.path, "sheet.obj");
    key(f, 'l', SHIFT);
    assert_message(f, "cannot move vertices");
    drag(f, 0, 250, 50, 290, 20);
    assert_message(f, "cannot move vertices");
    assert_at_pixel(f, 5, 250, 50);
}

static void other_files_go_to_the_working_folder(void **state) {
    editor_fixture *f = *state;
    assert_int_equal(mkdir("lent", 0777), 0);
    write_file("lent/model.obj", sheet_obj);
    write_file("lent/start.json", point_five);
    START(f, "lent/model.obj", .result_path = "lent/out.json", .selection_path = "lent/start.json");
    click(f, 300, 200, SHIFT);
    key(f, 'e', CTRL);
    key(f, 'k', CTRL);
    key(f, 'p', CTRL);
    assert_string_equal(read_file(f, "lent/start.json"), point_five);
    assert_non_null(read_file(f, "model.selection.json"));
    assert_non_null(read_file(f, "model.camera.json"));
    assert_non_null(read_file(f, "model.part.ply"));

    write_file("names.txt", "tip\n");
    START(f, "lent/model.obj", .result_path = "lent/out.json", .landmark_names_path = "names.txt");
    assert_selected(f, "none");
}

static void it_starts_in_the_given_mode_with_the_given_title(void **state) {
    editor_fixture *f = *state;
    START(f, "sheet.obj", .result_path = "out.json", .mode = GLPICK_PICK_FACE, .title = "Inlet");
    assert_readout(f, readout_title, "glpick - Inlet - Face");
    key(f, 'z', CTRL);
    key(f, 'q', 0);
    assert_mentions(read_file(f, "out.json"), "\"kind\":\"face\"");

    write_file("fin.json", "{\"kind\":\"face\",\"selection\":[{\"object\":0,\"elements\":[2]}]}");
    START(f, "sheet.obj", .selection_path = "fin.json", .mode = GLPICK_PICK_POINT);
    assert_selected(f, "point 6 7 8");
    key(f, 'z', CTRL);
    assert_selected(f, "face 2");
}

static void faces_that_are_hidden_at_the_start_can_be_shown_and_hidden_again(void **state) {
    editor_fixture *f = *state;
    glpick_error error;
    const viewer_options options = {(const char *[]){"sheet.obj"}, 1, .camera = &f->lens};
    assert_true(editor_load_waiting(&f->ed, &options, &error));
    const document *doc = f->ed.waiting.doc;
    assert_ok(
        glpick_object_hide_faces(doc->scene, doc->objects[0].handle, (uint32_t[]){0}, 1, true));
    editor_adopt_waiting(&f->ed, false);
    key(f, '6', 0);
    click(f, 200, 100, 0);
    key(f, 'h', CTRL);
    key(f, 'z', CTRL);
    click(f, 100, 100, 0);
    assert_selected(f, "face 4");
    key(f, 'h', ALT);
    click(f, 100, 100, 0);
    assert_selected(f, "face 0");
    key(f, 'z', CTRL);
    key(f, 'z', CTRL);
    click(f, 100, 100, 0);
    assert_selected(f, "face 4");
}

static void a_resized_camera_shows_the_same_view_in_a_window_of_that_size(void **state) {
    editor_fixture *f = *state;
    f->lens.given |= CAMERA_RESIZE;
    memcpy(f->lens.resize, (int32_t[]){200, 100}, sizeof f->lens.resize);
    /* At the sheet's depth of 500, these show what the orthographic lens does. */
    const camera pinhole = {.given = CAMERA_INTRINSICS, .intrinsics = {500, 500, 199.5, 199.5}};
    for (int lens = 0; lens < 2; lens++, camera_merge(&f->lens, &pinhole)) {
        open_file(f, "sheet.obj");
        editor_resize(&f->ed, 200, 100, 1);
        double pixel[3];
        assert_true(workspace_project(&f->ed.work, (gp_vec3){300, 120, 0}, pixel));
        assert_xyz(pixel, 150, 70, 500, 1e-9);
        key(f, KEY_LEFT, 0);
        assert_int_equal(f->ed.work.view.viewport[2], 200);
    }
}

static void a_view_from_above_still_orbits_about_y(void **state) {
    editor_fixture *f = *state;
    gp_vec3_store(f->lens.eye, (gp_vec3){200, 900, 0});
    open_file(f, "sheet.obj");
    key(f, 'z', 0);
    assert_vec3(navigation_axes(&f->ed.work.nav).up, 0, 1, 0, 1e-9);
}

static void a_camera_that_sees_nothing_is_warned_of(void **state) {
    editor_fixture *f = *state;
    f->lens.target[2] = 900;
    open_file(f, "sheet.obj");
    assert_message(f, "sees nothing");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        EDITOR_TEST(quitting_writes_the_result_without_asking),
        EDITOR_TEST(an_emptied_selection_replaces_the_file_that_it_came_from),
        EDITOR_TEST(a_result_that_cannot_be_written_is_refused_at_the_start),
        EDITOR_TEST(a_failed_write_keeps_the_window_open_and_then_offers_a_way_out),
        EDITOR_TEST(the_models_cannot_be_changed),
        EDITOR_TEST(other_files_go_to_the_working_folder),
        EDITOR_TEST(it_starts_in_the_given_mode_with_the_given_title),
        EDITOR_TEST(faces_that_are_hidden_at_the_start_can_be_shown_and_hidden_again),
        EDITOR_TEST(a_resized_camera_shows_the_same_view_in_a_window_of_that_size),
        EDITOR_TEST(a_view_from_above_still_orbits_about_y),
        EDITOR_TEST(a_camera_that_sees_nothing_is_warned_of),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
