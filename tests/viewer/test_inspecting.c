/* Measuring, checking, hiding and finding. */
#include "viewer/display/labels.h"
#include "viewer/display/readout.h"
#include "viewer/editor_fixture.h"

#include <string.h>

static void readout_measures_edges_faces_selections_and_the_model(void **state) {
    editor_fixture *f = *state;
    hover(f, 100, 250);
    assert_readout(f, readout_hover, "Length 141.42");
    hover(f, 70, 280);
    assert_readout(f, readout_hover, "Area 5000  ·  normal 0, 0, 1");
    click(f, 70, 280, 0);
    click(f, 250, 250, SHIFT);
    assert_readout(f, readout_measures, "2 faces  ·  area 14000");
    key(f, '2', 0);
    assert_readout(f, readout_measures, "8 edges  ·  length 709.12");
    assert_readout(f, readout_model, "18 vertices  ·  5 faces\nSize 250.00 × 250.00 × 20.00");
}

static void totals_follow_a_move_and_its_undo(void **state) {
    editor_fixture *f = *state;
    key(f, '2', 0);
    click(f, 100, 300, 0);
    click(f, 50, 250, SHIFT);
    assert_readout(f, readout_measures, "length 200.00");
    key(f, '1', 0);
    click(f, 150, 300, 0);
    drag(f, 0, 150, 300, 180, 300);
    assert_readout(f, readout_measures, "at 180.00, 100.00");
    key(f, 'z', CTRL);
    assert_readout(f, readout_measures, "at 150.00, 100.00");
}

static void three_clicked_vertices_give_the_angle_at_the_second(void **state) {
    editor_fixture *f = *state;
    click(f, 50, 300, 0);
    click(f, 150, 300, SHIFT);
    click(f, 50, 200, SHIFT);
    assert_readout(f, readout_measures, "Distances 100.00 and 141.42  ·  angle 45.00°");
}

static void measuring_tool_snaps_and_selects_nothing(void **state) {
    editor_fixture *f = *state;
    key(f, 'd', 0);
    click(f, 54, 47, 0);
    hover(f, 203, 104);
    assert_readout(f, readout_hover, "the centre of face 1");
    assert_readout(f, readout_measures, "Distance 158.11  ·  Δ 150.00, -50.00, 0.00");
    click(f, 197, 54, 0);
    assert_mentions(last_hit(f), "\"snap\":\"midpoint\"");
    click(f, 203, 104, 0);
    assert_readout(f, readout_measures, "Distances 150.00 and 50.00  ·  angle 90.00°");
    assert_selected(f, "none");
    click(f, 175, 75, 0);
    assert_readout(f, readout_hover, "On face 1");
    assert_int_equal(f->ed.measure.count, 1);
}

static void drag_snaps_to_a_midpoint(void **state) {
    editor_fixture *f = *state;
    key(f, '1', 0);
    press_and_move(f, BUTTON_LEFT, 0, 150, 300, 196, 237);
    input_modifiers(&f->ed, CTRL);
    editor_update(&f->ed);
    assert_readout(f, readout_hover, "snapped to the midpoint of edge 9 – 10");
    release(f);
    assert_at_pixel(f, 8, 200, 240);
}

static void locked_mesh_orbits_in_place_of_moving(void **state) {
    editor_fixture *f = *state;
    key(f, '1', 0);
    key(f, 'l', SHIFT);
    drag(f, 0, 250, 50, 290, 20);
    assert_at_pixel(f, 5, 250, 50);
    assert_true(f->ed.work.nav.now.eye[0] < 150);
}

/* A soup: a tetrahedron without its base (faces 0 to 2), and a closed one (3 to 6) whose face 5 is
 * flipped. Face 7 repeats face 3, and face 8 has two corners in one place. */
static void open_faulty_mesh(editor_fixture *f) {
    static const int corners[][3] = {{50, 50, 0},  {150, 50, 0}, {100, 150, 0}, {100, 90, 60},
                                     {250, 50, 0}, {350, 50, 0}, {300, 150, 0}, {300, 90, 60}};
    static const int faces[][3] = {{0, 1, 3}, {1, 2, 3}, {2, 0, 3}, {4, 5, 7}, {5, 6, 7},
                                   {7, 4, 6}, {4, 6, 5}, {5, 7, 4}, {4, 4, 5}};
    gp_text obj = {0};
    for (size_t i = 0; i < 3 * COUNT_OF(faces); i++) {
        const int *at = corners[faces[i / 3][i % 3]];
        gp_text_printf(&obj, "v %d %d %d\n%s", at[0], at[1], at[2],
                       i % 3 == 2 ? "f -3 -2 -1\n" : "");
    }
    write_file("faulty.obj", gp_text_string(&obj));
    gp_text_free(&obj);
    open_file(f, "faulty.obj");
}

static void check_lists_the_faults_and_steps_round_them(void **state) {
    static const char *const steps[][2] = {{"Hole 1 of 1", "line 0-1 3-4 6-7"},
                                           {"Flipped face 1 of 1", "face 5"},
                                           {"Duplicate face 1 of 1", "face 7"},
                                           {"Degenerate face 1 of 1", "face 8"},
                                           {"Hole 1 of 1", "line 0-1 3-4 6-7"}};
    editor_fixture *f = *state;
    open_faulty_mesh(f);
    key(f, 'v', 0);
    assert_message(f, "1 hole, 1 flipped face, 1 duplicate face, 1 degenerate face");
    for (size_t i = 0; i < COUNT_OF(steps); i++) {
        key(f, ' ', 0);
        assert_message(f, steps[i][0]);
        assert_selected(f, steps[i][1]);
    }
    key(f, ' ', SHIFT);
    key(f, ' ', SHIFT);
    key(f, ' ', SHIFT);
    key(f, '6', 0);
    hover(f, 200, 200);
    assert_readout(f, readout_hover, "Triangle 5");
    key(f, 'q', 0);
    assert_true(f->ed.finished);
}

static void check_finds_a_fin_and_tells_a_crack(void **state) {
    editor_fixture *f = *state;
    write_file("fin.obj",
               "v 0 0 0\nv 0 9 0\nv 9 0 0\nv -9 0 0\nv 0 0 9\nf 1 3 2\nf 1 2 4\nf 1 2 5\n");
    open_file(f, "fin.obj");
    key(f, 'v', 0);
    key(f, KEY_TAB, 0);
    click_widget(f, "1 non-manifold edge");
    assert_selected(f, "line 0-1");

    write_file("crack.obj", "v 0 0 0\nv 9 0 0\nv 0 9 0\nv 0 0 1e-9\nv 9 0 1e-9\nv 0 9 1e-9\n"
                            "v 3 3 9\nf 1 3 2\nf 4 5 7\nf 5 6 7\nf 6 4 7\n");
    open_file(f, "crack.obj");
    key(f, 'v', 0);
    assert_message(f, "2 holes (2 at cracks)");
    key(f, ' ', 0);
    assert_message(f, "Hole 1 of 2: a crack");
}

static void check_follows_which_objects_are_shown(void **state) {
    editor_fixture *f = *state;
    key(f, '7', 0);
    click(f, 100, 100, 0);
    key(f, 'h', CTRL);
    key(f, 'v', 0);
    assert_message(f, "no faults");
    key(f, 'h', ALT);
    assert_int_equal(f->ed.check.counts[GLPICK_BOUNDARY_EDGES], 4);
}

static void x_ray_reaches_culled_faces(void **state) {
    editor_fixture *f = *state;
    write_file("culled.json", "{\"objects\":[{\"file\":\"sheet.obj\",\"cull\":\"front\"}]}");
    open_file(f, "culled.json");
    key(f, '6', 0);
    for (int xray = 0; xray < 3; xray++) {
        key(f, 'b', 0);
        drag(f, 0, 40, 190, 160, 310);
        assert_selected(f, xray == 1 ? "face 2" : "none");
        key(f, 't', 0);
    }
}

static void export_says_that_the_mesh_was_dragged(void **state) {
    editor_fixture *f = *state;
    key(f, '6', 0);
    drag(f, 0, 70, 280, 90, 280);
    key(f, 'p', CTRL);
    assert_true(f->ed.notice.is_warning);
    assert_message(f, "where you dragged them");
    key(f, 'z', CTRL);
    click(f, 70, 280, 0);
    key(f, 'p', CTRL);
    assert_message(f, "Wrote");
}

static void check_ignores_hiding_and_follows_moves(void **state) {
    editor_fixture *f = *state;
    open_faulty_mesh(f);
    click(f, 315, 300, 0);
    key(f, 'h', CTRL);
    key(f, 'v', 0);
    assert_int_equal(f->ed.check.counts[GLPICK_BOUNDARY_EDGES], 1);
    click(f, 315, 300, 0);
    assert_selected(f, "face 6");
    key(f, '3', 0);
    drag(f, 0, 100, 335, 100, 385);
    assert_int_equal(f->ed.check.counts[GLPICK_BOUNDARY_EDGES], 2);
}

static void faces_are_hidden_isolated_shown_and_undone(void **state) {
    editor_fixture *f = *state;
    click(f, 100, 100, 0);
    key(f, 'h', CTRL);
    assert_selected(f, "none");
    click(f, 100, 100, 0);
    assert_selected(f, "face 4");
    key(f, 'h', SHIFT);
    key(f, '6', 0);
    key(f, 'a', 0);
    assert_selected(f, "face 4");
    key(f, 'h', ALT);
    key(f, 'a', 0);
    assert_selected(f, "face 0 1 2 3 4");
    for (int i = 0; i < 4; i++)
        key(f, 'z', CTRL);
    key(f, 'a', 0);
    assert_selected(f, "face 1 2 3 4");
}

static void parts_are_hidden_from_the_panel_and_found_by_name(void **state) {
    editor_fixture *f = *state;
    write_file("two.json",
               "{\"objects\":[{\"file\":\"sheet.obj\"},{\"name\":\"Top Cover\",\"mode\":"
               "\"triangles\",\"positions\":[[0,0,9],[900,0,9],[0,900,9]]}]}");
    open_file(f, "two.json");
    key(f, KEY_TAB, 0);
    click_widget(f, "hide");
    assert_true(find_widget(f, "Top Cover")->quiet);
    click(f, 70, 280, 0);
    assert_selected(f, "face 2");
    editor_resize(&f->ed, 800, 800, 2);
    click_widget(f, "plate");
    assert_selected(f, "group plate");
    key(f, 'h', CTRL);
    assert_true(find_widget(f, "plate")->quiet && find_widget(f, "Top Cover")->quiet);
    assert_false(find_widget(f, "fin")->quiet);

    key(f, '/', 0);
    enter(f, "PLAT");
    assert_selected(f, "group plate");
    assert_false(find_widget(f, "plate")->quiet);
    key(f, '/', 0);
    enter(f, "cover");
    assert_selected(f, "object 1");
    key(f, '/', 0);
    enter(f, "fin");
    assert_selected(f, "group fin");
}

static void found_face_shows_with_its_vertices_and_normal_clear_of_the_labels(void **state) {
    editor_fixture *f = *state;
    write_file("speck.obj", "v 0 0 0\nv 400 0 0\nv 0 400 0\nv 300 300 0\nv 301 300 0\nv 300 301 0\n"
                            "f 1 2 3\nf 4 5 6\n");
    open_file(f, "speck.obj");
    key(f, '/', 0);
    enter(f, "f1");
    const workspace *work = &f->ed.work;
    gp_vec3 arrow[2];
    double foot[3] = {0}, tip[3] = {0}, corner[3] = {0};
    assert_true(selected_face_arrow(work, arrow));
    assert_vec3(gp_unit(gp_sub(arrow[1], arrow[0])), 0, 0, 1, 1e-9);
    assert_true(workspace_project(work, arrow[0], foot) && workspace_project(work, arrow[1], tip));
    assert_true(hypot(tip[0] - foot[0], tip[1] - foot[1]) > 30);

    label_list list = {0};
    labels_update(&list, &f->ed.pick, work, f->ed.show.numbers);
    assert_int_equal(list.labels.count, 4);
    for (uint32_t i = 0; i < 4; i++) {
        const label *item = &list.labels.items[i];
        assert_string_equal(&list.strings.data[item->text_at],
                            ((const char *[]){"f1", "v3", "v4", "v5"})[i]);
        assert_false(rectangle_holds(item->area, foot));
        assert_true(workspace_project(work, gp_vec3_load(position_of(f, 3 + i % 3)), corner));
        assert_true(hypot(corner[0] - foot[0], corner[1] - foot[1]) > 20);
    }
    labels_release(&list);
}

static void changing_the_up_axis_keeps_the_part_in_view(void **state) {
    editor_fixture *f = *state;
    write_file("rod.obj", "v 190 190 -900\nv 210 190 -900\nv 200 210 400\nf 1 2 3\n");
    open_file(f, "rod.obj");
    key(f, 'u', 0);
    double pixel[3];
    for (uint32_t vertex = 0; vertex < 3; vertex++)
        assert_true(workspace_project(&f->ed.work, gp_vec3_load(position_of(f, vertex)), pixel));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        EDITOR_TEST(readout_measures_edges_faces_selections_and_the_model),
        EDITOR_TEST(totals_follow_a_move_and_its_undo),
        EDITOR_TEST(three_clicked_vertices_give_the_angle_at_the_second),
        EDITOR_TEST(measuring_tool_snaps_and_selects_nothing),
        EDITOR_TEST(drag_snaps_to_a_midpoint),
        EDITOR_TEST(locked_mesh_orbits_in_place_of_moving),
        EDITOR_TEST(check_lists_the_faults_and_steps_round_them),
        EDITOR_TEST(check_finds_a_fin_and_tells_a_crack),
        EDITOR_TEST(check_follows_which_objects_are_shown),
        EDITOR_TEST(x_ray_reaches_culled_faces),
        EDITOR_TEST(export_says_that_the_mesh_was_dragged),
        EDITOR_TEST(check_ignores_hiding_and_follows_moves),
        EDITOR_TEST(faces_are_hidden_isolated_shown_and_undone),
        EDITOR_TEST(parts_are_hidden_from_the_panel_and_found_by_name),
        EDITOR_TEST(found_face_shows_with_its_vertices_and_normal_clear_of_the_labels),
        EDITOR_TEST(changing_the_up_axis_keeps_the_part_in_view),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
