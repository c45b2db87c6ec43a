#include "viewer/display/labels.h"
#include "viewer/display/readout.h"
#include "viewer/editor_fixture.h"
#include "viewer/input/commands.h"

#include <string.h>

static void each_mode_selects_its_own_kind(void **state) {
    static const struct {
        char key;
        double x, y;
        const char *selection, *printed;
    } cases[] = {{'0', 152, 148, "point 2", "\"vertices\":[2]"},
                 {'0', 152, 100, "line 2-3", "\"kind\":\"line\""},
                 {'0', 200, 100, "face 1", "\"kind\":\"quad\""},
                 {'1', 253, 303, "point 11", "\"kind\":\"point\""},
                 {'1', 200, 100, "none", "{\"hit\":false}"},
                 {'2', 100, 303, "line 7-8", "\"kind\":\"line\""},
                 {'2', 200, 100, "none", "{\"hit\":false}"},
                 {'3', 70, 280, "face 2", "\"kind\":\"triangle\""},
                 {'3', 200, 100, "none", "{\"hit\":false}"},
                 {'4', 100, 100, "face 0", "\"primitive\":0"},
                 {'5', 250, 250, "face 3", "\"kind\":\"polygon\""},
                 {'6', 70, 280, "face 2", "\"primitive\":2"},
                 {'7', 250, 250, "object 0", "\"name\":\"sheet\""},
                 {'8', 250, 250, "group fin", "\"group\":\"fin\""}};
    editor_fixture *f = *state;
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        key(f, cases[i].key, 0);
        click(f, cases[i].x, cases[i].y, 0);
        assert_selected(f, cases[i].selection);
        assert_mentions(last_hit(f), cases[i].printed);
    }
}

static void hover_names_the_element_and_selects_nothing(void **state) {
    editor_fixture *f = *state;
    hover(f, 200, 100);
    assert_mentions(readout_text(f, readout_hover), "Quad 1");
    assert_mentions(readout_text(f, readout_hover), "vertices 3, 2, 4, 5");
    assert_mentions(readout_text(f, readout_hover), "sheet");
    assert_mentions(readout_text(f, readout_hover), "200.50, 299.50, 0.00");
    assert_mentions(readout_text(f, readout_status), " ms");
    assert_selected(f, "none");
    assert_int_equal(f->hit_size, 0);
    input_leave(&f->ed);
    editor_update(&f->ed);
    assert_string_equal(readout_text(f, readout_hover), "");
}

static void triangle_mode_over_a_quad_names_the_key(void **state) {
    editor_fixture *f = *state;
    key(f, '3', 0);
    hover(f, 200, 100);
    assert_mentions(readout_text(f, readout_hover), "is a quad, not a triangle");
    assert_mentions(readout_text(f, readout_hover), "Press 4");
    hover(f, 250, 250);
    assert_mentions(readout_text(f, readout_hover), "Press 5");
    hover(f, 350, 350);
    assert_string_equal(readout_text(f, readout_hover), "");
}

static void shift_adds_and_ctrl_removes(void **state) {
    editor_fixture *f = *state;
    key(f, '1', 0);
    click(f, 250, 50, 0);
    click(f, 50, 50, SHIFT);
    click(f, 350, 350, SHIFT);
    click(f, 50, 200, SHIFT);
    assert_selected(f, "point 0 5 6");
    click(f, 50, 50, CTRL);
    assert_selected(f, "point 5 6");
    assert_mentions(readout_text(f, readout_status), "2 vertices selected");
    assert_mentions(readout_text(f, readout_status), "distance 250.00");
}

static void auto_mode_adds_only_the_selections_kind(void **state) {
    editor_fixture *f = *state;
    click(f, 100, 100, 0);
    click(f, 247, 147, SHIFT);
    assert_selected(f, "face 0 1");
}

static void shaky_click_is_still_a_click(void **state) {
    editor_fixture *f = *state;
    key(f, '1', 0);
    drag(f, 0, 150, 150, 152, 151);
    assert_selected(f, "point 2");
    assert_at_pixel(f, 2, 150, 150);
}

static void alt_click_steps_behind_and_round_again(void **state) {
    editor_fixture *f = *state;
    click(f, 100, 100, ALT);
    assert_selected(f, "face 4");
    assert_mentions(last_hit(f), "\"primitive\":4");
    assert_mentions(readout_text(f, readout_hover), "Quad 4");
    click(f, 101, 100, ALT);
    assert_selected(f, "face 0");
    key(f, '1', 0);
    click(f, 80, 80, ALT);
    assert_selected(f, "point 14");
}

static void box_takes_what_is_visible_unless_in_xray(void **state) {
    editor_fixture *f = *state;
    key(f, 'b', 0);
    drag(f, 0, 160, 160, 20, 20);
    assert_selected(f, "point 0 1 2 3");
    drag(f, CTRL, 20, 20, 60, 160);
    assert_selected(f, "point 2 3");
    key(f, 't', 0);
    drag(f, SHIFT, 70, 70, 130, 100);
    assert_selected(f, "point 2 3 14 17");
    click(f, 80, 120, SHIFT);
    assert_selected(f, "point 2 3 14 15 17");
}

static void box_in_a_face_mode_takes_that_kind_of_face(void **state) {
    editor_fixture *f = *state;
    const char *const expected[] = {"face 2", "face 0 1", "face 3", "face 0 1 2 3"};
    for (int i = 0; i < 4; i++) {
        key(f, '3' + i, 0);
        key(f, 'b', 0);
        drag(f, 0, 10, 10, 390, 390);
        assert_selected(f, expected[i]);
    }
}

static void lasso_follows_the_cursor(void **state) {
    editor_fixture *f = *state;
    key(f, 'l', 0);
    press_and_move(f, BUTTON_LEFT, 0, 30, 30, 210, 30);
    hover(f, 30, 210);
    release(f);
    assert_selected(f, "point 0 1 3");
}

static void quick_brush_stroke_leaves_no_gaps_and_undoes_as_one(void **state) {
    editor_fixture *f = *state;
    key(f, 'c', 0);
    drag(f, 0, 0, 160, 390, 160);
    assert_selected(f, "point 1 2 4");
    click(f, 160, 160, CTRL);
    assert_selected(f, "point 1 4");
    input_scroll(&f->ed, 0, 5);
    click(f, 175, 175, 0);
    assert_selected(f, "point 1 2 4 9");
    for (int i = 0; i < 3; i++)
        key(f, 'z', CTRL);
    assert_selected(f, "none");
}

static void escape_cancels_a_region(void **state) {
    editor_fixture *f = *state;
    click(f, 250, 300, 0);
    key(f, 'c', 0);
    press_and_move(f, BUTTON_LEFT, 0, 0, 160, 390, 160);
    key(f, KEY_ESCAPE, 0);
    release(f);
    assert_selected(f, "point 11");
}

static void selection_grows_shrinks_connects_and_inverts(void **state) {
    editor_fixture *f = *state;
    click(f, 50, 50, 0);
    key(f, '=', 0);
    assert_selected(f, "point 0 1 3");
    key(f, '-', 0);
    assert_selected(f, "point 0");
    key(f, 'l', CTRL);
    assert_selected(f, "point 0 1 2 3 4 5");
    key(f, '6', 0);
    assert_selected(f, "face 0 1");
    key(f, 'i', CTRL);
    assert_selected(f, "face 2 3 4");
    key(f, 'a', 0);
    assert_selected(f, "face 0 1 2 3 4");
    key(f, KEY_ESCAPE, 0);
    assert_selected(f, "none");
}

static void selection_lost_to_a_mode_change_comes_back_with_undo(void **state) {
    editor_fixture *f = *state;
    key(f, '1', 0);
    click(f, 250, 300, 0);
    click(f, 50, 50, SHIFT);
    key(f, '6', 0);
    assert_selected(f, "none");
    assert_message(f, "Ctrl+Z");
    key(f, 'z', CTRL);
    key(f, 'c', CTRL);
    assert_string_equal(gp_text_string(&f->clipboard), "11, 0");
    assert_int_equal(f->ed.pick.mode, MODE_POINT);
}

static void creases_leave_out_flat_edges(void **state) {
    editor_fixture *f = *state;
    key(f, 'k', 0);
    click(f, 150, 100, 0);
    assert_selected(f, "none");
    click(f, 250, 100, 0);
    assert_selected(f, "line 4-5");
    key(f, 'k', 0);
    click(f, 150, 100, 0);
    assert_selected(f, "line 2-3");
}

static void near_point_of_a_cloud_hides_the_far_one(void **state) {
    editor_fixture *f = *state;
    write_file("cloud.obj", "v 100.5 299.5 -50\nv 101.5 299.5 0\nv 300 100 0\n");
    open_file(f, "cloud.obj");
    click(f, 100, 100, 0);
    assert_selected(f, "point 1");
}

static void section_plane_uncovers_what_is_behind(void **state) {
    editor_fixture *f = *state;
    key(f, 's', 0);
    click(f, 100, 100, 0);
    assert_selected(f, "face 4");
    for (int i = 0; i < 26; i++)
        key(f, ',', 0);
    click(f, 100, 100, 0);
    assert_selected(f, "face 0");
}

static void reach_follows_the_screens_scale(void **state) {
    editor_fixture *f = *state;
    editor_resize(&f->ed, 800, 800, 2);
    click(f, 512, 100, 0);
    assert_selected(f, "point 5");
    key(f, '7', 0);
    click(f, 512, 200, 0);
    assert_selected(f, "none");
}

static void typed_number_is_found_and_shown(void **state) {
    editor_fixture *f = *state;
    key(f, '/', 0);
    enter(f, "12");
    assert_selected(f, "point 12");
    hover(f, 200, 200);
    assert_mentions(readout_text(f, readout_hover), "Vertex 12");
    label_list list = {0};
    labels_update(&list, &f->ed.pick, &f->ed.work, f->ed.show.numbers);
    assert_int_equal(list.labels.count, 1);
    assert_string_equal(list.strings.data, "12");
    labels_release(&list);

    key(f, 'f', CTRL);
    enter(f, "f 0:4");
    assert_selected(f, "face 4");
    key(f, '6', 0);
    hover(f, 200, 200);
    assert_mentions(readout_text(f, readout_hover), "Quad 4");
}

/* The labels' texts, with a space after each. */
static const char *label_texts(editor_fixture *f) {
    label_list list = {0};
    labels_update(&list, &f->ed.pick, &f->ed.work, true);
    gp_text_clear(&f->scratch);
    for (size_t i = 0; i < list.labels.count; i++)
        gp_text_printf(&f->scratch, "%s ", &list.strings.data[list.labels.items[i].text_at]);
    labels_release(&list);
    return gp_text_string(&f->scratch);
}

static void only_what_can_be_picked_is_labelled(void **state) {
    editor_fixture *f = *state;
    /* Face 1 and its vertices, 3 to 5, lie a hundredth of a pixel under face 0. */
    write_file("thin.obj", "v 20 380 0\nv 20 20 0\nv 380 20 0\n"
                           "v 50 250 -0.01\nv 50 50 -0.01\nv 250 50 -0.01\nf 1 2 3\nf 4 5 6\n");
    open_file(f, "thin.obj");
    key(f, 'a', 0);
    assert_string_equal(label_texts(f), "0 1 2 ");
    key(f, '2', 0);
    assert_string_equal(label_texts(f), "0–1 0–2 1–2 ");
    key(f, '6', 0);
    assert_string_equal(label_texts(f), "0 ");
    key(f, 't', 0);
    assert_string_equal(label_texts(f), "0 1 ");
}

static void landmark_is_labelled_unless_hidden_or_cut_away(void **state) {
    editor_fixture *f = *state;
    hover(f, 200, 100);
    key(f, 'm', 0);
    key(f, 's', 0);
    hover(f, 100, 100);
    key(f, 'm', 0);
    assert_string_equal(label_texts(f), "L1 ");
    key(f, 's', 0);
    assert_string_equal(label_texts(f), "L0 ");
}

static void bad_number_says_why_and_keeps_the_selection(void **state) {
    static const char *const cases[][2] = {{"18", "no vertex 18"},        {"f5", "no face 5"},
                                           {"1:0", "no object 1"},        {"-1", "not a number"},
                                           {"3x", "not a number"},        {"v", "not a number"},
                                           {"4294967296", "not a number"}};
    editor_fixture *f = *state;
    click(f, 50, 50, 0);
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        key(f, '/', 0);
        enter(f, cases[i][0]);
        assert_message(f, cases[i][1]);
        assert_selected(f, "point 0");
    }
}

static void mode_buttons_choose_the_mode_and_print_nothing(void **state) {
    editor_fixture *f = *state;
    editor_resize(&f->ed, 1000, 400, 1);
    click(f, 130, 20, 0);
    assert_int_equal(f->ed.pick.mode, MODE_LINE);
    assert_int_equal(f->hit_size, 0);
}

static void no_two_commands_share_a_key(void **state) {
    (void)state;
    for (size_t i = 0; i < 2 * command_count; i++) {
        const key_chord a = command_table[i / 2].chords[i % 2];
        for (size_t k = 0; a.key && k < i; k++) {
            const key_chord b = command_table[k / 2].chords[k % 2];
            assert_that(a.key != b.key || a.modifiers != b.modifiers, "key %d is bound twice",
                        a.key);
        }
    }
}

static void demo_labels_every_draw_mode(void **state) {
    static const char *const modes[] = {"points",
                                        "lines",
                                        "line_strip",
                                        "line_loop",
                                        "triangles",
                                        "triangle_strip",
                                        "triangle_fan",
                                        "quads",
                                        "quad_strip",
                                        "polygon",
                                        "lines_adjacency",
                                        "line_strip_adjacency",
                                        "triangles_adjacency",
                                        "triangle_strip_adjacency"};
    editor_fixture *f = *state;
    f->lens = (camera){0};
    open_file(f, NULL);
    label_list list = {0};
    labels_update(&list, &f->ed.pick, &f->ed.work, f->ed.show.numbers);
    for (size_t i = 0; i < COUNT_OF(modes); i++) {
        bool found = false;
        for (size_t k = 0; k < list.labels.count; k++)
            found |= !strcmp(&list.strings.data[list.labels.items[k].text_at], modes[i]);
        assert_that(found, "%s has no label in the window", modes[i]);
    }
    labels_release(&list);
}

static void all_invert_and_grow_keep_to_what_the_mode_can_pick(void **state) {
    editor_fixture *f = *state;
    key(f, '4', 0);
    key(f, 'a', 0);
    assert_selected(f, "face 0 1 4");
    click(f, 200, 100, 0);
    key(f, 'i', CTRL);
    assert_selected(f, "face 0 4");
    key(f, 'k', 0);
    click(f, 100, 50, 0);
    key(f, '+', 0);
    assert_selected(f, "line 0-1 0-3 3-5");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        EDITOR_TEST(each_mode_selects_its_own_kind),
        EDITOR_TEST(hover_names_the_element_and_selects_nothing),
        EDITOR_TEST(triangle_mode_over_a_quad_names_the_key),
        EDITOR_TEST(shift_adds_and_ctrl_removes),
        EDITOR_TEST(auto_mode_adds_only_the_selections_kind),
        EDITOR_TEST(shaky_click_is_still_a_click),
        EDITOR_TEST(alt_click_steps_behind_and_round_again),
        EDITOR_TEST(box_takes_what_is_visible_unless_in_xray),
        EDITOR_TEST(box_in_a_face_mode_takes_that_kind_of_face),
        EDITOR_TEST(lasso_follows_the_cursor),
        EDITOR_TEST(quick_brush_stroke_leaves_no_gaps_and_undoes_as_one),
        EDITOR_TEST(escape_cancels_a_region),
        EDITOR_TEST(selection_grows_shrinks_connects_and_inverts),
        EDITOR_TEST(selection_lost_to_a_mode_change_comes_back_with_undo),
        EDITOR_TEST(creases_leave_out_flat_edges),
        EDITOR_TEST(near_point_of_a_cloud_hides_the_far_one),
        EDITOR_TEST(section_plane_uncovers_what_is_behind),
        EDITOR_TEST(reach_follows_the_screens_scale),
        EDITOR_TEST(typed_number_is_found_and_shown),
        EDITOR_TEST(only_what_can_be_picked_is_labelled),
        EDITOR_TEST(landmark_is_labelled_unless_hidden_or_cut_away),
        EDITOR_TEST(bad_number_says_why_and_keeps_the_selection),
        EDITOR_TEST(mode_buttons_choose_the_mode_and_print_nothing),
        EDITOR_TEST(no_two_commands_share_a_key),
        EDITOR_TEST(demo_labels_every_draw_mode),
        EDITOR_TEST(all_invert_and_grow_keep_to_what_the_mode_can_pick),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
