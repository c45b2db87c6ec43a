#include "support/random.h"
#include "viewer/commands.h"
#include "viewer/desk.h"
#include "viewer/elements.h"
#include "viewer/landmarks.h"
#include "viewer/readout.h"

#include <string.h>

static void assert_shown_at(desk *d, vector world, double x, double y) {
    double pixel[3];
    assert_ok(glpick_project(&d->ed.view, world.at, pixel, NULL));
    assert_near(pixel[0], x, 1e-6);
    assert_near(pixel[1], y, 1e-6);
}

static void use_perspective(desk *d) {
    /* At 90 degrees, 200 units from the sheet, its pixels are those of the orthographic view. */
    d->lens.given ^= CAMERA_ORTHO | CAMERA_FOV;
    d->lens.fov_degrees = 90;
    d->lens.eye[2] = 200;
    open_file(d, "sheet.obj");
}

static void vertex_edge_and_face_follow_the_cursor(void **state) {
    desk *d = *state;
    key(d, '1', 0);
    drag(d, 0, 253, 52, 283, 32);
    assert_at_pixel(d, 5, 280, 30);
    assert_selected(d, "point 5");
    key(d, '2', 0);
    drag(d, 0, 100, 302, 100, 332);
    assert_at_pixel(d, 7, 50, 330);
    assert_at_pixel(d, 8, 150, 330);
    assert_at_pixel(d, 6, 50, 200);
    key(d, '5', 0);
    drag(d, 0, 250, 250, 290, 250);
    assert_at_pixel(d, 9, 240, 200);
    assert_at_pixel(d, 13, 340, 200);
}

static void whole_selection_moves_with_the_grabbed_element(void **state) {
    desk *d = *state;
    click(d, 50, 50, 0);
    click(d, 300, 200, SHIFT);
    drag(d, 0, 300, 200, 310, 190);
    assert_at_pixel(d, 0, 60, 40);
    assert_at_pixel(d, 13, 310, 190);
    assert_selected(d, "point 0 13");
}

static void first_drag_in_auto_mode_orbits_and_edits_nothing(void **state) {
    desk *d = *state;
    drag(d, 0, 150, 150, 190, 150);
    assert_at_pixel(d, 2, 150, 150);
    assert_false(editor_has_unsaved_mesh(&d->ed));
    assert_true(d->ed.work.nav.now.eye[0] < 150);
    assert_int_equal(d->hit_size, 0);
}

static void axis_key_constrains_and_frees(void **state) {
    desk *d = *state;
    key(d, '1', 0);
    press_and_move(d, BUTTON_LEFT, 0, 250, 50, 290, 20);
    key(d, 'x', 0);
    assert_at_pixel(d, 5, 290, 50);
    assert_mentions(said(d, readout_hover), "along X");
    key(d, 'y', 0);
    assert_at_pixel(d, 5, 250, 20);
    key(d, 'y', 0);
    release(d);
    assert_at_pixel(d, 5, 290, 20);
}

static void ctrl_snaps_even_under_the_faces_that_follow(void **state) {
    desk *d = *state;
    write_file("step.obj", "v 50 350 0\nv 50 250 0\nv 150 300 0\n"
                           "v 250 300 -40\nv 350 250 -40\nv 350 350 -40\nf 1 2 3\nf 4 5 6\n");
    open_file(d, "step.obj");
    key(d, '1', 0);
    press_and_move(d, BUTTON_LEFT, 0, 150, 100, 260, 100);
    input_modifiers(&d->ed, CTRL);
    editor_update(&d->ed);
    assert_mentions(said(d, readout_hover), "snapped to vertex 3");
    release(d);
    assert_xyz(position_of(d, 2), 250, 300, -40, 0);
}

static void snapped_face_lands_its_nearest_corner(void **state) {
    desk *d = *state;
    key(d, '3', 0);
    press_and_move(d, BUTTON_LEFT, 0, 55, 215, 245, 155);
    input_modifiers(&d->ed, CTRL);
    release(d);
    assert_at_pixel(d, 6, 250, 150);
    assert_at_pixel(d, 8, 350, 250);
}

static void escape_cancels_a_drag(void **state) {
    desk *d = *state;
    key(d, '1', 0);
    click(d, 50, 50, 0);
    press_and_move(d, BUTTON_LEFT, 0, 250, 50, 290, 20);
    key(d, KEY_ESCAPE, 0);
    hover(d, 300, 10);
    release(d);
    assert_xyz(position_of(d, 5), 250, 350, 0, 0);
    assert_selected(d, "point 0");
    assert_false(editor_has_unsaved_mesh(&d->ed));
}

static void undo_and_redo_walk_the_moves(void **state) {
    desk *d = *state;
    key(d, '1', 0);
    drag(d, 0, 250, 50, 290, 20);
    drag(d, 0, 290, 20, 330, 60);
    assert_mentions(said(d, readout_title), "sheet.obj*");
    key(d, 'z', CTRL);
    assert_at_pixel(d, 5, 290, 20);
    key(d, 'z', CTRL);
    assert_xyz(position_of(d, 5), 250, 350, 0, 0);
    assert_false(editor_has_unsaved_mesh(&d->ed));
    key(d, 'z', CTRL);
    assert_message(d, "nothing to undo");
    key(d, 'z', CTRL | SHIFT);
    key(d, 'y', CTRL);
    assert_at_pixel(d, 5, 330, 60);
    key(d, 'z', CTRL);
    drag(d, 0, 50, 50, 30, 30);
    key(d, 'y', CTRL);
    assert_message(d, "nothing to redo");
}

static void landmarks_keep_their_order_and_follow_edits(void **state) {
    desk *d = *state;
    const double places[][2] = {{230, 260}, {75, 275}, {200, 100}, {380, 380}};
    for (size_t i = 0; i < COUNT_OF(places); i++) {
        hover(d, places[i][0], places[i][1]);
        key(d, 'm', 0);
    }
    assert_message(d, "point at a face");
    hover(d, 77, 277);
    key(d, 'r', 0);
    enter(d, "nose");
    hover(d, 230, 260);
    key(d, KEY_DELETE, 0);
    const picks *now = &d->ed.work.state;
    assert_int_equal(now->landmarks.count, 2);
    assert_string_equal(now->landmarks.items[0].name, "nose");
    assert_int_equal(now->landmarks.items[1].face.number, 1);

    /* Vertex 8 has a weight of 25.5 / 100 at (75.5, 275.5). */
    key(d, '1', 0);
    drag(d, 0, 150, 300, 190, 300);
    assert_xyz(landmark_position(d->ed.work.doc, &now->landmarks.items[0]).at, 75.5 + 0.255 * 40,
               400 - 275.5, 0, 1e-4);
    key(d, 'z', CTRL);
    key(d, 'z', CTRL);
    assert_int_equal(now->landmarks.count, 3);
    assert_int_equal(now->landmarks.items[0].face.number, 3);
}

static void backspace_erases_a_whole_character(void **state) {
    desk *d = *state;
    hover(d, 200, 100);
    key(d, 'm', 0);
    key(d, KEY_F2, 0);
    input_text(&d->ed, "né€");
    key(d, KEY_BACKSPACE, 0);
    key(d, 'q', 0);
    enter(d, "e");
    assert_string_equal(d->ed.work.state.landmarks.items[0].name, "née");
    assert_false(d->ed.finished);
}

static void camera_moves_hold_the_point_under_the_cursor(void **state) {
    desk *d = *state;
    const vector point = {{220, 280, 0}};
    for (int lens = 0; lens < 2; lens++) {
        press_and_move(d, BUTTON_RIGHT, 0, 220, 120, 260, 150);
        release(d);
        assert_shown_at(d, point, 220, 120);
        assert_true(d->ed.work.nav.now.eye[1] > d->ed.work.nav.now.target[1]);
        hover(d, 220, 120);
        const double *projection = d->ed.view.projection, *view = d->ed.view.view;
        const double before = lens ? -matrix_apply(view, point).at[2] : 1 / projection[5];
        input_scroll(&d->ed, 0, 3);
        const double after = lens ? -matrix_apply(view, point).at[2] : 1 / projection[5];
        assert_true(after < 0.7 * before);
        /* The pivot is at the depth of its pixel's centre, which on a slope is a little off. */
        double pixel[3];
        assert_ok(glpick_project(&d->ed.view, point.at, pixel, NULL));
        assert_near(pixel[0], 220, 0.5);
        assert_near(pixel[1], 120, 0.5);
        press_and_move(d, BUTTON_MIDDLE, SHIFT, 220, 120, 180, 190);
        release(d);
        assert_ok(glpick_project(&d->ed.view, point.at, pixel, NULL));
        assert_near(pixel[0], 180, 1);
        assert_near(pixel[1], 190, 1);
        if (lens == 0)
            use_perspective(d);
    }
}

static void orbit_stops_at_the_pole(void **state) {
    desk *d = *state;
    drag(d, ALT, 350, 10, 350, 2000);
    const camera_axes axes = navigation_axes(&d->ed.work.nav);
    assert_xyz(axes.forward.at, 0, -1, 0, 1e-9);
    assert_xyz(axes.right.at, 1, 0, 0, 1e-9);
    key(d, KEY_UP, 0);
    assert_near(navigation_axes(&d->ed.work.nav).forward.at[1], -cos(M_PI / 12), 1e-9);
}

static void axis_views_follow_the_up_axis(void **state) {
    desk *d = *state;
    const navigation *nav = &d->ed.work.nav;
    key(d, 'x', 0);
    assert_xyz(navigation_axes(nav).forward.at, -1, 0, 0, 1e-12);
    assert_xyz(navigation_axes(nav).up.at, 0, 1, 0, 1e-12);
    key(d, 'x', 0);
    assert_xyz(navigation_axes(nav).forward.at, 1, 0, 0, 1e-12);
    key(d, 'u', 0);
    assert_xyz(navigation_axes(nav).up.at, 0, 0, 1, 1e-12);
    key(d, 'z', 0);
    assert_xyz(navigation_axes(nav).forward.at, 0, 0, -1, 1e-12);
    assert_xyz(navigation_axes(nav).up.at, 0, 1, 0, 1e-12);
}

static void orthographic_keeps_the_size_of_what_is_looked_at(void **state) {
    desk *d = *state;
    use_perspective(d);
    key(d, 'o', 0);
    assert_near(d->ed.view.projection[11], 0, 0);
    assert_shown_at(d, (vector){{50, 350, 0}}, 50, 50);
    key(d, 'o', 0);
    assert_near(d->ed.view.projection[11], -1, 0);
    assert_shown_at(d, (vector){{50, 350, 0}}, 50, 50);
}

static void frame_fills_the_view_with_the_selection_or_all(void **state) {
    desk *d = *state;
    use_perspective(d);
    click(d, 200, 100, 0);
    key(d, 'f', 0);
    assert_shown_at(d, (vector){{200, 300, 0}}, 200, 200);
    double pixel[3];
    assert_true(editor_project(&d->ed, (vector){{250, 350, 0}}, pixel));
    assert_true(pixel[0] > 300);
    key(d, KEY_HOME, 0);
    for (uint32_t vertex = 0; vertex < 18; vertex++)
        assert_true(editor_project(&d->ed, vector_of(position_of(d, vertex)), pixel));
}

static void random_input_undoes_to_the_start(void **state) {
    desk *d = *state;
    test_random random = {11};
    use_perspective(d);
    double start[18][3];
    for (uint32_t vertex = 0; vertex < 18; vertex++)
        memcpy(start[vertex], position_of(d, vertex), sizeof start[vertex]);
    size_t moves = 0;
    for (int step = 0; step < 6000; step++) {
        const key_chord chord = command_table[random_below(&random, command_count)].chords[0];
        const input_button button = random_chance(&random, 0.85) ? BUTTON_LEFT : BUTTON_RIGHT;
        const uint32_t action = random_below(&random, 12);
        double pixel[3];
        if (action < 2 &&
            editor_project(&d->ed, vector_of(position_of(d, random_below(&random, 18))), pixel))
            hover(d, pixel[0], pixel[1]);
        else if (action < 4)
            hover(d, random_between(&random, -20, 420), random_between(&random, -20, 420));
        else if (action < 8)
            (action < 6 ? input_press : input_release)(&d->ed, button);
        else if (action == 8)
            input_modifiers(&d->ed, random_chance(&random, 0.7) ? 0 : random_below(&random, 8));
        else if (action == 9)
            input_scroll(&d->ed, random_between(&random, -1, 1), random_between(&random, -1, 1));
        else if (action == 10 && chord.key != 'q' && !(chord.key == 's' && chord.modifiers))
            key(d, chord.key, chord.modifiers);
        else if (d->ed.prompt != PROMPT_NONE || random_chance(&random, 0.2))
            key(d, d->ed.prompt != PROMPT_NONE ? KEY_ESCAPE : KEY_HOME, 0);
        moves += d->ed.held.kind == GESTURE_DRAG;
        assert_that(!d->ed.message_is_error, "step %d: %s", step, gp_text_string(&d->ed.message));
    }
    assert_true(moves > 20);
    release(d);
    key(d, KEY_ESCAPE, 0);
    while (d->ed.work.history_place)
        key(d, 'z', CTRL);
    for (uint32_t vertex = 0; vertex < 18; vertex++)
        assert_xyz(position_of(d, vertex), start[vertex][0], start[vertex][1], start[vertex][2], 0);
    assert_selected(d, "none");
    assert_int_equal(d->ed.work.state.landmarks.count, 0);
}

static void joined_seam_moves_every_copy_of_a_vertex(void **state) {
    desk *d = *state;
    write_file("soup.obj", "v 50 350 0\nv 50 250 0\nv 150 250 0\nv 150 250 0\nv 250 250 0\n"
                           "v 250 350 0\nv 150 250 0\nf 1 2 3\nf 4 5 6\n");
    open_file(d, "soup.obj");
    key(d, '3', 0);
    drag(d, 0, 70, 130, 70, 160);
    assert_at_pixel(d, 2, 150, 180);
    assert_at_pixel(d, 3, 150, 150);
    key(d, 'z', CTRL);
    key(d, 'j', 0);
    drag(d, 0, 70, 130, 70, 160);
    assert_at_pixel(d, 3, 150, 180);
    assert_at_pixel(d, 4, 250, 150);
    assert_selected(d, "face 0");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        DESK_TEST(vertex_edge_and_face_follow_the_cursor),
        DESK_TEST(whole_selection_moves_with_the_grabbed_element),
        DESK_TEST(first_drag_in_auto_mode_orbits_and_edits_nothing),
        DESK_TEST(axis_key_constrains_and_frees),
        DESK_TEST(ctrl_snaps_even_under_the_faces_that_follow),
        DESK_TEST(snapped_face_lands_its_nearest_corner),
        DESK_TEST(escape_cancels_a_drag),
        DESK_TEST(undo_and_redo_walk_the_moves),
        DESK_TEST(landmarks_keep_their_order_and_follow_edits),
        DESK_TEST(backspace_erases_a_whole_character),
        DESK_TEST(camera_moves_hold_the_point_under_the_cursor),
        DESK_TEST(orbit_stops_at_the_pole),
        DESK_TEST(axis_views_follow_the_up_axis),
        DESK_TEST(orthographic_keeps_the_size_of_what_is_looked_at),
        DESK_TEST(frame_fills_the_view_with_the_selection_or_all),
        DESK_TEST(random_input_undoes_to_the_start),
        DESK_TEST(joined_seam_moves_every_copy_of_a_vertex),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
