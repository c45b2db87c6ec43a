/* Host draws and scene meshes hide each other, in picks and in regions. */
#include "host_fixture.h"

#include <stdlib.h>
#include <string.h>

#define FACE GLPICK_PICK_FACE
#define ANY GLPICK_PICK_PRIMITIVE
#define BOX(x0, y0, x1, y1, ...) REGION(GLPICK_BOX, NUMBERS(x0, y0, x1, y1), __VA_ARGS__)

static void crossing_faces_each_answer_where_they_are_in_front(void **state) {
    (void)state;
    host_add_draw(0, GL_TRIANGLE_FAN,
                  XYZ(O_AT(0, 10, 5), O_AT(0, 90, 5), O_AT(100, 90, 15), O_AT(100, 10, 15)));
    host_add_scene_mesh(GLPICK_QUADS, XYZ(RECT(0, 0, 100, 100, 10)));
    for (int x = 0; x < 100; x += 7)
        assert_int_equal(drawn_by(PICK(x, 50, FACE)), x < 50 ? 0 : OF_SCENE);
    assert_int_equal(drawn_by(PICK(50, 50, FACE)), OF_SCENE);
    assert_int_equal(drawn_by(PICK(20, 50, GLPICK_PICK_QUAD)), MISSED);
    assert_int_equal(drawn_by(PICK(70, 50, GLPICK_PICK_TRIANGLE)), MISSED);
    assert_near(PICK(45, 50, GLPICK_PICK_QUAD, .radius_px = 9).distance_px, 5, 1e-6);
    assert_near(PICK(55, 50, GLPICK_PICK_TRIANGLE, .radius_px = 9).distance_px, 6, 1e-6);
}

static void scene_counts_as_drawn_first_and_its_clip_planes_leave_host_draws_alone(void **state) {
    (void)state;
    host_add_draw(0, GL_TRIANGLE_FAN, XYZ(RECT(10, 10, 90, 90, 10)));
    host_add_scene_mesh(GLPICK_QUADS, XYZ(RECT(10, 10, 90, 90, 10)));
    assert_ok(glpick_scene_set_clip_planes(host.scene, (double[]){-1, 0, 0, 50}, 1));
    assert_int_equal(drawn_by(PICK(30, 40, FACE)), OF_SCENE);
    assert_xyz(PICK(70, 40, FACE).position, 70.5, 59.5, -10, 1e-4);
    assert_int_equal(drawn_by(PICK(70, 40, FACE)), 0);
}

/* The shader's floats put the host's point a little to one side of the scene's. */
static void a_scene_point_wins_from_every_side_over_a_host_point_in_its_place(void **state) {
    (void)state;
    if (!host_can(GLPICK_HOST_CAN_NARROW))
        skip();
    for (int i = 0; i < 3; i++)
        host_add_scene_mesh(GLPICK_POINTS, XYZ(O(90, 90)));
    host_add_scene_mesh(GLPICK_POINTS, XYZ(O(13.37f, 21.73f)));
    host_add_draw(0, GL_POINTS, XYZ(O(13.37f, 21.73f)));
    for (int i = 0; i < 4; i++)
        assert_int_equal(drawn_by(PICK(i & 1 ? 10 : 16, i & 2 ? 18 : 24, ANY)), OF_SCENE);
}

/* The cube's sides lean by the cosine of a quarter turn in floats, times its depth. */
static void a_cube_seen_through_a_float_quarter_turn_shows_only_its_front(void **state) {
    (void)state;
    if (!host_can(GLPICK_HOST_CAN_NARROW))
        skip();
    host_add_draw(0, GL_TRIANGLES,
                  XYZ(3, 90, 3, 70, 90, 3, 70, 90, 70, 3, 90, 70, 3, 10, 3, 70, 10, 3, 70, 10, 70,
                      3, 10, 70));
    host_set_indices(GL_UNSIGNED_INT,
                     INDICES(0, 2, 1, 0, 3, 2, 0, 1, 5, 0, 5, 4, 1, 2, 6, 1, 6, 5, 2, 3, 7, 2, 7, 6,
                             3, 0, 4, 3, 4, 7, 4, 5, 6, 4, 6, 7));
    glpick_view view = camera_o();
    const double cosine = -4.371139e-8;
    memcpy(view.view, (double[]){1, 0, 0, 0, 0, cosine, -1, 0, 0, 1, cosine, 0, 0, 0, 0, 1},
           sizeof view.view);
    host_set_view(view);
    for (int i = 0; i < 16; i++) {
        const double x = (i & 1 ? 70 : 3) + (i & 4 ? 2 : -2),
                     y = (i & 2 ? 30 : 97) + (i & 8 ? 2 : -3);
        assert_near(PICK(x, y, GLPICK_PICK_POINT).depth, 10, 1e-3);
        assert_near(PICK(x, y, GLPICK_PICK_LINE).depth, 10, 1e-3);
    }
    assert_int_equal(host_select(GLPICK_ELEMENT_VERTEX, BOX(0, 0, 100, 100)).count, 4);
    assert_int_equal(host_select(GLPICK_ELEMENT_EDGE, BOX(0, 0, 100, 100)).count, 5);
}

static void host_faces_hide_the_scenes_vertices_and_edges(void **state) {
    (void)state;
    host_add_draw(0, GL_TRIANGLE_FAN, XYZ(RECT(0, 0, 50, 100, 10)))->style =
        STYLE(.flags = GLPICK_UNPICKABLE);
    host_add_scene_mesh(GLPICK_LINES, XYZ(O_AT(46.2, 50.5, 20), O_AT(90, 50.5, 20)));
    assert_int_equal(drawn_by(PICK(46, 50, GLPICK_PICK_POINT)), MISSED);
    assert_near(PICK(46, 50, GLPICK_PICK_LINE).position[0], 50, 0.26);
    assert_int_equal(host_select(GLPICK_ELEMENT_VERTEX, BOX(0, 0, 100, 100)).scene_count, 1);
    assert_int_equal(host_select(GLPICK_ELEMENT_EDGE, BOX(0, 0, 49, 100)).scene_count, 0);
    assert_int_equal(
        host_select(GLPICK_ELEMENT_EDGE, BOX(0, 0, 49, 100, .flags = GLPICK_THROUGH)).scene_count,
        1);
}

static void scene_faces_hide_the_hosts_points_and_lines(void **state) {
    (void)state;
    host_add_scene_mesh(GLPICK_QUADS, XYZ(RECT(0, 0, 50, 100, 10)));
    host_add_draw(0, GL_LINES, XYZ(O_AT(10, 50.5, 20), O_AT(90, 50.5, 20)));
    host_add_draw(0, GL_POINTS, XYZ(O_AT(20.5, 20.5, 20), O_AT(30.5, 80.5, 10)));
    assert_int_equal(drawn_by(PICK(30, 50, ANY)), OF_SCENE);
    assert_int_equal(drawn_by(PICK(20, 20, ANY)), OF_SCENE);
    assert_int_equal(drawn_by(PICK(32, 80, ANY)), 1);
    const glpick_hit hit = PICK(46, 50, ANY);
    assert_int_equal(drawn_by(hit), 0);
    assert_near(hit.position[0], 50, host_can(GLPICK_HOST_CAN_NARROW) ? 1e-3 : 0.501);
    assert_int_equal(host_select(GLPICK_ELEMENT_OBJECT, BOX(0, 0, 45, 60)).count, 0);
}

static void a_scene_picked_by_pixels_only_and_host_draws_hide_each_other(void **state) {
    (void)state;
    enum { PIXELS = GLPICK_PIXELS_ONLY };
    host_add_draw(0, GL_TRIANGLE_FAN, XYZ(RECT(0, 0, 50, 40, 10)));
    host_add_draw(0, GL_LINES, XYZ(O_AT(10, 80.5, 20), O_AT(90, 80.5, 20)));
    host_add_scene_mesh(GLPICK_QUADS, XYZ(RECT(0, 60, 50, 100, 10), RECT(46, 10, 90, 30, 20)));
    host_add_scene_mesh(GLPICK_TRIANGLES, XYZ(O(60, 49.8), O(95, 50), O(60, 50.2)));
    assert_int_equal(drawn_by(PICK(48, 20, FACE, .flags = PIXELS)), 0);
    assert_int_equal(drawn_by(PICK(52, 20, FACE, .flags = PIXELS)), OF_SCENE);
    assert_int_equal(drawn_by(PICK(30, 80, ANY, .flags = PIXELS)), OF_SCENE);
    const glpick_hit line = PICK(46, 80, ANY, .flags = PIXELS);
    assert_int_equal(drawn_by(line), 1);
    assert_near(line.position[0], 50, host_can(GLPICK_HOST_CAN_NARROW) ? 1e-3 : 0.501);
    host.draw_count = 1;
    host.draws[0].style = STYLE(.flags = GLPICK_UNPICKABLE);
    assert_int_equal(drawn_by(PICK(46, 10, GLPICK_PICK_POINT, .flags = PIXELS)), MISSED);
    assert_xyz(PICK(46, 10, GLPICK_PICK_LINE, .flags = PIXELS).position, 50, 90, -20, 0.01);
    /* The thin triangle owns no pixel. */
    assert_int_equal(drawn_by(PICK(75, 48, GLPICK_PICK_LINE)), OF_SCENE);
    assert_int_equal(drawn_by(PICK(75, 48, GLPICK_PICK_LINE, .flags = PIXELS)), MISSED);
}

static void vertices_on_a_grazing_floor_show_and_those_under_a_thin_cover_do_not(void **state) {
    (void)state;
    float points[20][3];
    for (int i = 0; i < 20; i++)
        memcpy(points[i], (float[]){(float)(i % 5 - 2), -1, (float)-(5 << i / 5)}, sizeof *points);
    host_set_view(camera_p());
    host_add_scene_mesh(GLPICK_POINTS, *points, 20);
    host_add_draw(0, GL_TRIANGLE_FAN, XYZ(-9, -1, -3, 9, -1, -3, 9, -1, -90, -9, -1, -90))->style =
        STYLE(.flags = GLPICK_UNPICKABLE);
    assert_int_equal(host_select(GLPICK_ELEMENT_VERTEX, BOX(0, 0, 100, 100)).scene_count, 20);
    if (!host_can(GLPICK_HOST_CAN_NARROW))
        return;
    host_add_draw(0, GL_TRIANGLE_FAN,
                  XYZ(-9, -.99f, -3, 9, -.99f, -3, 9, -.99f, -90, -9, -.99f, -90));
    assert_int_equal(host_select(GLPICK_ELEMENT_VERTEX, BOX(0, 0, 100, 100)).scene_count, 0);
}

static void crease_keeps_a_hosts_sharp_and_boundary_edges(void **state) {
    (void)state;
    if (!host_can(GLPICK_HOST_CAN_NARROW))
        skip();
    /* Flat up to x = 50, then sloping at 45 degrees. */
    host_add_draw(
        0, GL_TRIANGLE_STRIP,
        XYZ(O(10, 10), O(10, 90), O(50, 10), O(50, 90), O_AT(90, 10, 50), O_AT(90, 90, 50)));
    assert_true(has_cycle(PICK(30, 50, GLPICK_PICK_LINE), INDICES(1, 2)));
    assert_int_equal(drawn_by(PICK(30, 50, GLPICK_PICK_LINE, .crease_degrees = 1)), MISSED);
    assert_true(has_cycle(PICK(52, 40, GLPICK_PICK_LINE, .crease_degrees = 45), INDICES(2, 3)));
    assert_int_equal(drawn_by(PICK(52, 40, GLPICK_PICK_LINE, .crease_degrees = 46)), MISSED);
    assert_int_equal(
        host_select(GLPICK_ELEMENT_EDGE, BOX(0, 0, 100, 100, .crease_degrees = 30)).count, 7);
}

static void objects_are_selected_by_each_rule_on_every_context(void **state) {
    (void)state;
    host_add_draw(0, GL_TRIANGLE_FAN, XYZ(RECT(0, 40, 10, 50, 10)))->instance_count = 5;
    host_add_scene_mesh(GLPICK_QUADS, XYZ(RECT(15, 0, 35, 100, 5)));
    const size_t expected[] = {[GLPICK_TOUCH] = 3, [GLPICK_CENTER] = 2, [GLPICK_INSIDE] = 1};
    for (int rule = 0; rule < 3; rule++) {
        const selected found =
            host_select(GLPICK_ELEMENT_OBJECT, BOX(2, 30, 63, 60, .rule = (glpick_rule)rule));
        assert_int_equal(found.count, expected[rule]);
        assert_int_equal(found.elements[found.count - 1].instance, rule == GLPICK_TOUCH ? 3 : 2);
    }
    const selected lassoed = host_select(
        GLPICK_ELEMENT_OBJECT, REGION(GLPICK_LASSO, NUMBERS(5, 45, 45, 10, 85, 45, 45, 20)));
    assert_true(lassoed.count == 2 && lassoed.elements[1].instance == 4);
}

static void box_selects_host_elements_that_are_smaller_than_pixels(void **state) {
    (void)state;
    enum { SIDE = 101 };
    if (!host_can(GLPICK_HOST_CAN_NARROW))
        skip();
    float(*xyz)[3] = test_allocate((size_t)SIDE * SIDE, sizeof *xyz);
    uint32_t(*indices)[6] = test_allocate((size_t)SIDE * SIDE, sizeof *indices);
    size_t quads = 0;
    for (uint32_t i = 0; i < SIDE * SIDE; i++) {
        const uint32_t x = i % SIDE, y = i / SIDE;
        memcpy(xyz[i], (float[]){O_AT(45 + x / 10.0f, 45 + y / 10.0f, 10 + x / 20.0f)},
               sizeof *xyz);
        if (x + 1 < SIDE && y + 1 < SIDE)
            memcpy(indices[quads++],
                   (uint32_t[]){i, i + SIDE, i + 1, i + 1, i + SIDE, i + SIDE + 1},
                   sizeof *indices);
    }
    host_add_draw(0, GL_TRIANGLES, *xyz, (size_t)SIDE * SIDE);
    host_set_indices(GL_UNSIGNED_INT, *indices, 6 * quads);
    assert_int_equal(host_select(GLPICK_ELEMENT_FACE, BOX(40, 40, 60, 60)).count, 20000);
    assert_int_equal(host_select(GLPICK_ELEMENT_VERTEX, BOX(40, 40, 60, 60)).count, 10201);
    host_add_draw(0, GL_TRIANGLE_FAN, XYZ(RECT(0, 0, 100, 100, 5)));
    assert_int_equal(host_select(GLPICK_ELEMENT_FACE, BOX(40, 40, 60, 60)).count, 2);
    free(xyz);
    free(indices);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        HOST_TEST(crossing_faces_each_answer_where_they_are_in_front),
        HOST_TEST(scene_counts_as_drawn_first_and_its_clip_planes_leave_host_draws_alone),
        HOST_TEST(a_scene_point_wins_from_every_side_over_a_host_point_in_its_place),
        HOST_TEST(a_cube_seen_through_a_float_quarter_turn_shows_only_its_front),
        HOST_TEST(host_faces_hide_the_scenes_vertices_and_edges),
        HOST_TEST(scene_faces_hide_the_hosts_points_and_lines),
        HOST_TEST(a_scene_picked_by_pixels_only_and_host_draws_hide_each_other),
        HOST_TEST(vertices_on_a_grazing_floor_show_and_those_under_a_thin_cover_do_not),
        HOST_TEST(crease_keeps_a_hosts_sharp_and_boundary_edges),
        HOST_TEST(objects_are_selected_by_each_rule_on_every_context),
        HOST_TEST(box_selects_host_elements_that_are_smaller_than_pixels),
    };
    return cmocka_run_group_tests(tests, test_context_setup, test_context_teardown);
}
