#include "support/random.h"
#include "viewer/display/readout.h"
#include "viewer/editor_fixture.h"
#include "viewer/input/commands.h"

#include <string.h>

static void assert_shown_at(editor_fixture *f, gp_vec3 world, double x, double y) {
    double pixel[3];
    assert_true(workspace_project(&f->ed.work, world, pixel));
    assert_near(pixel[0], x, 1e-6);
    assert_near(pixel[1], y, 1e-6);
}

static void use_perspective(editor_fixture *f) {
    /* At 90 degrees, 200 units from the sheet, its pixels are those of the orthographic view. */
    f->lens.given ^= CAMERA_ORTHO | CAMERA_FOV;
    f->lens.fov_degrees = 90;
    f->lens.eye[2] = 200;
    open_file(f, "sheet.obj");
}

static void vertex_edge_and_face_follow_the_cursor(void **state) {
    editor_fixture *f = *state;
    key(f, '1', 0);
    drag(f, 0, 253, 52, 283, 32);
    assert_at_pixel(f, 5, 280, 30);
    assert_selected(f, "point 5");
    key(f, '2', 0);
    drag(f, 0, 100, 302, 100, 332);
    assert_at_pixel(f, 7, 50, 330);
    assert_at_pixel(f, 8, 150, 330);
    assert_at_pixel(f, 6, 50, 200);
    key(f, '5', 0);
    drag(f, 0, 250, 250, 290, 250);
    assert_at_pixel(f, 9, 240, 200);
    assert_at_pixel(f, 13, 340, 200);
}

static void whole_selection_moves_with_the_grabbed_element(void **state) {
    editor_fixture *f = *state;
    click(f, 50, 50, 0);
    click(f, 300, 200, SHIFT);
    drag(f, 0, 300, 200, 310, 190);
    assert_at_pixel(f, 0, 60, 40);
    assert_at_pixel(f, 13, 310, 190);
    assert_selected(f, "point 0 13");
}

static void first_drag_in_auto_mode_orbits_and_edits_nothing(void **state) {
    editor_fixture *f = *state;
    drag(f, 0, 150, 150, 190, 150);
    assert_at_pixel(f, 2, 150, 150);
    assert_false(workspace_has_unsaved_mesh(&f->ed.work));
    assert_true(f->ed.work.nav.now.eye[0] < 150);
    assert_int_equal(f->hit_size, 0);
}

static void axis_key_constrains_and_frees(void **state) {
    editor_fixture *f = *state;
    key(f, '1', 0);
    press_and_move(f, BUTTON_LEFT, 0, 250, 50, 290, 20);
    key(f, 'x', 0);
    assert_at_pixel(f, 5, 290, 50);
    assert_mentions(readout_text(f, readout_hover), "along X");
    key(f, 'y', 0);
    assert_at_pixel(f, 5, 250, 20);
    key(f, 'y', 0);
    release(f);
    assert_at_pixel(f, 5, 290, 20);
}

static void ctrl_snaps_even_under_the_faces_that_follow(void **state) {
    editor_fixture *f = *state;
    write_file("step.obj", "v 50 350 0\nv 50 250 0\nv 150 300 0\n"
                           "v 250 300 -40\nv 350 250 -40\nv 350 350 -40\nf 1 2 3\nf 4 5 6\n");
    open_file(f, "step.obj");
    key(f, '1', 0);
    press_and_move(f, BUTTON_LEFT, 0, 150, 100, 260, 100);
    input_modifiers(&f->ed, CTRL);
    editor_update(&f->ed);
    assert_mentions(readout_text(f, readout_hover), "snapped to vertex 3");
    release(f);
    assert_xyz(position_of(f, 2), 250, 300, -40, 0);
}

static void snapped_face_lands_its_nearest_corner(void **state) {
    editor_fixture *f = *state;
    key(f, '3', 0);
    press_and_move(f, BUTTON_LEFT, 0, 55, 215, 245, 155);
    input_modifiers(&f->ed, CTRL);
    release(f);
    assert_at_pixel(f, 6, 250, 150);
    assert_at_pixel(f, 8, 350, 250);
}

static void escape_cancels_a_drag(void **state) {
    editor_fixture *f = *state;
    key(f, '1', 0);
    click(f, 50, 50, 0);
    press_and_move(f, BUTTON_LEFT, 0, 250, 50, 290, 20);
    key(f, KEY_ESCAPE, 0);
    hover(f, 300, 10);
    release(f);
    assert_xyz(position_of(f, 5), 250, 350, 0, 0);
    assert_selected(f, "point 0");
    assert_false(workspace_has_unsaved_mesh(&f->ed.work));
}

static void undo_and_redo_walk_the_moves(void **state) {
    editor_fixture *f = *state;
    key(f, '1', 0);
    drag(f, 0, 250, 50, 290, 20);
    drag(f, 0, 290, 20, 330, 60);
    assert_mentions(readout_text(f, readout_title), "sheet.obj*");
    key(f, 'z', CTRL);
    assert_at_pixel(f, 5, 290, 20);
    key(f, 'z', CTRL);
    assert_xyz(position_of(f, 5), 250, 350, 0, 0);
    assert_false(workspace_has_unsaved_mesh(&f->ed.work));
    key(f, 'z', CTRL);
    assert_message(f, "nothing to undo");
    key(f, 'z', CTRL | SHIFT);
    key(f, 'y', CTRL);
    assert_at_pixel(f, 5, 330, 60);
    key(f, 'z', CTRL);
    drag(f, 0, 50, 50, 30, 30);
    key(f, 'y', CTRL);
    assert_message(f, "nothing to redo");
}

static void landmarks_keep_their_order_and_follow_edits(void **state) {
    editor_fixture *f = *state;
    const double places[][2] = {{230, 260}, {75, 275}, {200, 100}, {380, 380}};
    for (size_t i = 0; i < COUNT_OF(places); i++) {
        hover(f, places[i][0], places[i][1]);
        key(f, 'm', 0);
    }
    assert_message(f, "point at a face");
    hover(f, 77, 277);
    key(f, 'r', 0);
    enter(f, "nose");
    hover(f, 230, 260);
    key(f, KEY_DELETE, 0);
    const annotations *now = &f->ed.work.state.marked;
    assert_int_equal(now->landmarks.count, 2);
    assert_string_equal(now->landmarks.items[0].name, "nose");
    assert_int_equal(now->landmarks.items[1].element.number, 1);

    /* Vertex 8 has a weight of 25.5 / 100 at (75.5, 275.5). */
    key(f, '1', 0);
    drag(f, 0, 150, 300, 190, 300);
    assert_vec3(landmark_position(f->ed.work.doc, &now->landmarks.items[0]), 75.5 + 0.255 * 40,
                400 - 275.5, 0, 1e-4);
    key(f, 'z', CTRL);
    key(f, 'z', CTRL);
    assert_int_equal(now->landmarks.count, 3);
    assert_int_equal(now->landmarks.items[0].element.number, 3);
}

static void backspace_erases_a_whole_character(void **state) {
    editor_fixture *f = *state;
    hover(f, 200, 100);
    key(f, 'm', 0);
    key(f, KEY_F2, 0);
    input_text(&f->ed, "né€");
    key(f, KEY_BACKSPACE, 0);
    key(f, 'q', 0);
    enter(f, "e");
    assert_string_equal(f->ed.work.state.marked.landmarks.items[0].name, "née");
    assert_false(f->ed.finished);
}

static void camera_moves_hold_the_point_under_the_cursor(void **state) {
    editor_fixture *f = *state;
    const gp_vec3 point = {220, 280, 0};
    for (int lens = 0; lens < 2; lens++) {
        press_and_move(f, BUTTON_RIGHT, 0, 220, 120, 260, 150);
        release(f);
        assert_shown_at(f, point, 220, 120);
        assert_true(f->ed.work.nav.now.eye[1] > f->ed.work.nav.now.target[1]);
        hover(f, 220, 120);
        const double *projection = f->ed.work.view.projection, *view = f->ed.work.view.view;
        const double before =
            lens ? -gp_plane_at(gp_matrix_row(view, 2), point) : 1 / projection[5];
        input_scroll(&f->ed, 0, 3);
        const double after = lens ? -gp_plane_at(gp_matrix_row(view, 2), point) : 1 / projection[5];
        assert_true(after < 0.7 * before);
        /* The pivot is at the depth of its pixel's centre, which on a slope is a little off. */
        double pixel[3];
        assert_true(workspace_project(&f->ed.work, point, pixel));
        assert_near(pixel[0], 220, 0.5);
        assert_near(pixel[1], 120, 0.5);
        press_and_move(f, BUTTON_MIDDLE, SHIFT, 220, 120, 180, 190);
        release(f);
        assert_true(workspace_project(&f->ed.work, point, pixel));
        assert_near(pixel[0], 180, 1);
        assert_near(pixel[1], 190, 1);
        if (lens == 0)
            use_perspective(f);
    }
}

static void orbit_stops_at_the_pole(void **state) {
    editor_fixture *f = *state;
    drag(f, ALT, 350, 10, 350, 2000);
    const camera_axes axes = navigation_axes(&f->ed.work.nav);
    assert_vec3(axes.forward, 0, -1, 0, 1e-9);
    assert_vec3(axes.right, 1, 0, 0, 1e-9);
    key(f, KEY_UP, 0);
    assert_near(navigation_axes(&f->ed.work.nav).forward.y, -cos(M_PI / 12), 1e-9);
}

static void axis_views_follow_the_up_axis(void **state) {
    editor_fixture *f = *state;
    const navigation *nav = &f->ed.work.nav;
    key(f, 'x', 0);
    assert_vec3(navigation_axes(nav).forward, -1, 0, 0, 1e-12);
    assert_vec3(navigation_axes(nav).up, 0, 1, 0, 1e-12);
    key(f, 'x', 0);
    assert_vec3(navigation_axes(nav).forward, 1, 0, 0, 1e-12);
    key(f, 'u', 0);
    assert_vec3(navigation_axes(nav).up, 0, 0, 1, 1e-12);
    key(f, 'z', 0);
    assert_vec3(navigation_axes(nav).forward, 0, 0, -1, 1e-12);
    assert_vec3(navigation_axes(nav).up, 0, 1, 0, 1e-12);
}

static void orthographic_keeps_the_size_of_what_is_looked_at(void **state) {
    editor_fixture *f = *state;
    use_perspective(f);
    key(f, 'o', 0);
    assert_near(f->ed.work.view.projection[11], 0, 0);
    assert_shown_at(f, (gp_vec3){50, 350, 0}, 50, 50);
    key(f, 'o', 0);
    assert_near(f->ed.work.view.projection[11], -1, 0);
    assert_shown_at(f, (gp_vec3){50, 350, 0}, 50, 50);
}

static void frame_fills_the_view_with_the_selection_or_all(void **state) {
    editor_fixture *f = *state;
    use_perspective(f);
    click(f, 200, 100, 0);
    key(f, 'f', 0);
    assert_shown_at(f, (gp_vec3){200, 300, 0}, 200, 200);
    double pixel[3];
    assert_true(workspace_project(&f->ed.work, (gp_vec3){250, 350, 0}, pixel));
    assert_true(pixel[0] > 300);
    key(f, KEY_HOME, 0);
    for (uint32_t vertex = 0; vertex < 18; vertex++)
        assert_true(workspace_project(&f->ed.work, gp_vec3_load(position_of(f, vertex)), pixel));
}

static void random_input_undoes_to_the_start(void **state) {
    editor_fixture *f = *state;
    test_random random = {11};
    use_perspective(f);
    double start[18][3];
    for (uint32_t vertex = 0; vertex < 18; vertex++)
        memcpy(start[vertex], position_of(f, vertex), sizeof start[vertex]);
    size_t moves = 0;
    for (int step = 0; step < 6000; step++) {
        const key_chord chord = command_table[random_below(&random, command_count)].chords[0];
        const input_button button = random_chance(&random, 0.85) ? BUTTON_LEFT : BUTTON_RIGHT;
        const uint32_t action = random_below(&random, 12);
        double pixel[3];
        if (action < 2 &&
            workspace_project(&f->ed.work, gp_vec3_load(position_of(f, random_below(&random, 18))),
                              pixel))
            hover(f, pixel[0], pixel[1]);
        else if (action < 4)
            hover(f, random_between(&random, -20, 420), random_between(&random, -20, 420));
        else if (action < 8)
            (action < 6 ? input_press : input_release)(&f->ed, button);
        else if (action == 8)
            input_modifiers(&f->ed, random_chance(&random, 0.7) ? 0 : random_below(&random, 8));
        else if (action == 9)
            input_scroll(&f->ed, random_between(&random, -1, 1), random_between(&random, -1, 1));
        else if (action == 10 && chord.key != 'q' && !(chord.key == 's' && chord.modifiers))
            key(f, chord.key, chord.modifiers);
        else if (f->ed.prompt.kind != PROMPT_NONE || random_chance(&random, 0.2))
            key(f, f->ed.prompt.kind != PROMPT_NONE ? KEY_ESCAPE : KEY_HOME, 0);
        moves += f->ed.held.kind == GESTURE_DRAG;
        assert_that(!f->ed.notice.is_error, "step %d: %s", step,
                    gp_text_string(&f->ed.notice.message));
    }
    assert_true(moves > 20);
    release(f);
    key(f, KEY_ESCAPE, 0);
    while (f->ed.work.history.undoable)
        key(f, 'z', CTRL);
    for (uint32_t vertex = 0; vertex < 18; vertex++)
        assert_xyz(position_of(f, vertex), start[vertex][0], start[vertex][1], start[vertex][2], 0);
    assert_selected(f, "none");
    assert_int_equal(f->ed.work.state.marked.landmarks.count, 0);
}

static void joined_seam_moves_every_copy_of_a_vertex(void **state) {
    editor_fixture *f = *state;
    write_file("soup.obj", "v 50 350 0\nv 50 250 0\nv 150 250 0\nv 150 250 0\nv 250 250 0\n"
                           "v 250 350 0\nv 150 250 0\nf 1 2 3\nf 4 5 6\n");
    open_file(f, "soup.obj");
    key(f, '3', 0);
    drag(f, 0, 70, 130, 70, 160);
    assert_at_pixel(f, 2, 150, 180);
    assert_at_pixel(f, 3, 150, 150);
    key(f, 'z', CTRL);
    key(f, 'j', 0);
    drag(f, 0, 70, 130, 70, 160);
    assert_at_pixel(f, 3, 150, 180);
    assert_at_pixel(f, 4, 250, 150);
    assert_selected(f, "face 0");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        EDITOR_TEST(vertex_edge_and_face_follow_the_cursor),
        EDITOR_TEST(whole_selection_moves_with_the_grabbed_element),
        EDITOR_TEST(first_drag_in_auto_mode_orbits_and_edits_nothing),
        EDITOR_TEST(axis_key_constrains_and_frees),
        EDITOR_TEST(ctrl_snaps_even_under_the_faces_that_follow),
        EDITOR_TEST(snapped_face_lands_its_nearest_corner),
        EDITOR_TEST(escape_cancels_a_drag),
        EDITOR_TEST(undo_and_redo_walk_the_moves),
        EDITOR_TEST(landmarks_keep_their_order_and_follow_edits),
        EDITOR_TEST(backspace_erases_a_whole_character),
        EDITOR_TEST(camera_moves_hold_the_point_under_the_cursor),
        EDITOR_TEST(orbit_stops_at_the_pole),
        EDITOR_TEST(axis_views_follow_the_up_axis),
        EDITOR_TEST(orthographic_keeps_the_size_of_what_is_looked_at),
        EDITOR_TEST(frame_fills_the_view_with_the_selection_or_all),
        EDITOR_TEST(random_input_undoes_to_the_start),
        EDITOR_TEST(joined_seam_moves_every_copy_of_a_vertex),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
