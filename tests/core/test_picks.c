/* Cursors, numbering and modes, on scenes whose answers can be worked out on paper. */
#include "fixture.h"

#include "support/random.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define FACE GLPICK_PICK_FACE
#define POINT GLPICK_PICK_POINT
#define LINE GLPICK_PICK_LINE
#define NO_RADIUS .radius_px = GLPICK_RADIUS_ZERO

static void cursor_is_scaled_to_the_framebuffer(void **state) {
    (void)state;
    fixture_add_grid(GLPICK_QUADS, 2, 0, 100);
    for (int size = 150; size <= 200; size += 50) {
        fixture.view.viewport[2] = fixture.view.viewport[3] = size;
        fixture.view.cursor_scale[0] = fixture.view.cursor_scale[1] = size / 100.0;
        assert_primitive(PICK(60, 60, FACE), 0, 3);
        assert_primitive(PICK(49.9, 50, FACE), 0, 2);
        assert_miss(PICK(100, 60, FACE));
    }
}

static void rows_count_from_the_top_and_outside_is_a_miss(void **state) {
    (void)state;
    for (int row = 0; row < 100; row++)
        ADD(GLPICK_QUADS, XYZ(RECT(-20, row, 120, row + 1, 10)));
    ADD(GLPICK_QUADS, XYZ(RECT(-20, -20, 120, 120, 20)));
    assert_primitive(PICK(50, 0, FACE), 0, 0);
    assert_primitive(PICK(50, 10.7, FACE), 10, 0);
    assert_primitive(PICK(99.9, 99, FACE), 99, 0);
    const double outside[][2] = {{50, -0.5}, {50, 100}, {-0.5, 50}, {100, 50}, {1e18, -1e18}};
    for (size_t i = 0; i < COUNT_OF(outside); i++) {
        assert_miss(PICK(outside[i][0], outside[i][1], GLPICK_PICK_AUTO, .radius_px = 5));
        assert_int_equal(PICK_ALL(outside[i][0], outside[i][1], FACE), 0);
    }
}

static void viewport_may_be_inset(void **state) {
    (void)state;
    ADD(GLPICK_QUADS, XYZ(RECT(0, 0, 100, 100, 10)));
    memcpy(fixture.view.viewport, (int32_t[]){100, 0, 100, 50}, sizeof fixture.view.viewport);
    fixture.view.framebuffer_height = 100;
    const glpick_hit hit = PICK(150, 75, FACE);
    assert_primitive(hit, 0, 0);
    assert_xyz(hit.position, 50.5, 49, -10, 1e-9);
    assert_miss(PICK(150, 25, FACE));
    assert_miss(PICK(50, 75, FACE));
}

static void viewport_may_change_size_and_be_empty(void **state) {
    (void)state;
    ADD(GLPICK_QUADS, XYZ(RECT(90, 90, 100, 100, 20), RECT(90, 90, 100, 100, 10)));
    assert_primitive(PICK(95, 95, FACE), 0, 1);
    fixture.view.viewport[2] = 300;
    fixture.view.viewport[3] = 200;
    assert_primitive(PICK(290, 190, FACE), 0, 1);
    assert_miss(PICK(95, 95, FACE));
    fixture.view.viewport[2] = fixture.view.viewport[3] = 100000;
    assert_primitive(PICK(99000, 90010, FACE), 0, 1);
    assert_miss(PICK(99000, 89990, FACE));
    fixture.view.viewport[2] = fixture.view.viewport[3] = 0;
    assert_miss(PICK(0, 0, GLPICK_PICK_AUTO));
}

static void empty_scenes_and_meshes_miss(void **state) {
    (void)state;
    assert_miss(PICK(50, 50, GLPICK_PICK_AUTO));
    ADD(GLPICK_TRIANGLES, .vertex_count = 0);
    ADD(GLPICK_TRIANGLES, XYZ(O(50, 50), O(52, 50)));
    ADD(GLPICK_POINTS, XYZ(O(50, 50)), .instances = (double[]){SCALING(1, 1, 1)});
    assert_miss(PICK(50, 50, GLPICK_PICK_AUTO));
    assert_int_equal(PICK_ALL(50, 50, GLPICK_PICK_AUTO), 0);
}

static void a_radius_finds_the_nearest_covered_pixel(void **state) {
    (void)state;
    ADD(GLPICK_QUADS, XYZ(RECT(0, 0, 50, 100, 10)));
    ADD(GLPICK_TRIANGLES, XYZ(O(57, 0), O(57, 100), O(100, 50)));
    assert_miss(PICK(52, 50, FACE));
    assert_miss(PICK(52, 50, FACE, .radius_px = 2.9));
    const glpick_hit hit = PICK(52, 50, FACE, .radius_px = 5);
    assert_primitive(hit, 0, 0);
    assert_near(hit.distance_px, 3, 1e-9);
    assert_primitive(PICK(54, 50, FACE, .radius_px = 5), 1, 0);
    assert_primitive(PICK(52, 50, GLPICK_PICK_TRIANGLE, .radius_px = 5), 1, 0);
    assert_primitive(PICK(0, 0, GLPICK_PICK_TRIANGLE, .radius_px = 1000), 1, 0);
}

static void instances_go_through_their_matrix_and_then_the_transform(void **state) {
    (void)state;
    ADD(GLPICK_QUADS, XYZ(RECT(0, 0, 10, 10, 10)), .transform = (double[]){TRANSLATION(5, -5, 0)},
        .instances = (double[]){TRANSLATION(0, 0, 0), TRANSLATION(20, 0, 0), TRANSLATION(40, 0, 0)},
        .instance_count = 3);
    const glpick_hit hit = PICK(50, 10, FACE);
    assert_primitive(hit, 0, 0);
    assert_int_equal(hit.instance, 2);
    assert_xyz(hit.position, 50.5, 89.5, -10, 1e-9);
    assert_xyz(hit.local_position, 5.5, 94.5, -10, 1e-9);
    assert_miss(PICK(20, 10, FACE));
}

static void every_triangle_of_a_strip_faces_the_front(void **state) {
    (void)state;
    ADD(GLPICK_TRIANGLE_STRIP,
        XYZ(O(10, 10), O(10, 50), O(40, 10), O(40, 50), O(70, 10), O(70, 50)),
        .style = STYLE(.cull = GLPICK_CULL_BACK));
    assert_primitive(PICK(30, 36, FACE), 0, 1);
    assert_element(PICK(30, 36, FACE), GLPICK_KIND_TRIANGLE, 2, 1, 3);
    assert_primitive(PICK(60, 36, FACE), 0, 3);
    assert_element(PICK(60, 36, FACE), GLPICK_KIND_TRIANGLE, 4, 3, 5);
}

static void a_fan_turns_round_its_first_vertex(void **state) {
    (void)state;
    ADD(GLPICK_TRIANGLE_FAN, XYZ(RECT(10, 10, 90, 90, 10)));
    assert_primitive(PICK(70, 30, FACE), 0, 1);
    assert_element(PICK(70, 30, FACE), GLPICK_KIND_TRIANGLE, 0, 2, 3);
    assert_edge(PICK(50, 50, LINE), 0, 2);
}

static void restart_separates_strips_and_counting_goes_on(void **state) {
    (void)state;
    const void *indices[] = {(uint32_t[]){0, 1, 2, UINT32_MAX, 3, 4, 5, 6},
                             (uint16_t[]){0, 1, 2, UINT16_MAX, 3, 4, 5, 6},
                             (uint8_t[]){0, 1, 2, UINT8_MAX, 3, 4, 5, 6}};
    const uint32_t restarts[] = {UINT32_MAX, UINT16_MAX, UINT8_MAX};
    for (int type = GLPICK_UINT32; type <= GLPICK_UINT8; type++) {
        const glpick_object strips =
            ADD(GLPICK_TRIANGLE_STRIP,
                XYZ(O(10, 10), O(10, 50), O(30, 10), O(60, 10), O(60, 50), O(90, 10), O(90, 50)),
                .indices = indices[type], .index_count = 8, .index_type = (glpick_index_type)type,
                .flags = GLPICK_MESH_RESTART, .restart_index = restarts[type]);
        assert_primitive(PICK(80, 36, FACE), strips.index, 2);
        assert_element(PICK(80, 36, FACE), GLPICK_KIND_TRIANGLE, 5, 4, 6);
        assert_miss(PICK(45, 20, FACE));
        fixture_clear();
    }
}

static void degenerate_primitives_keep_their_numbers(void **state) {
    (void)state;
    ADD(GLPICK_TRIANGLE_STRIP,
        XYZ(O(10, 10), O(10, 50), O(30, 10), O(60, 10), O(60, 50), O(90, 10)),
        INDICES(0, 1, 2, 2, 3, 3, 3, 4, 5));
    assert_primitive(PICK(65, 20, FACE), 0, 6);
    assert_miss(PICK(45, 10, FACE));
}

static void base_vertex_is_added_to_the_range_drawn(void **state) {
    (void)state;
    ADD(GLPICK_TRIANGLES, XYZ(O(10, 10), O(10, 50), O(40, 10), O(60, 10), O(60, 50), O(90, 10)),
        INDICES(0, 1, 2, 0, 1, 2), .first = 3, .count = 3, .base_vertex = 3);
    assert_primitive(PICK(65, 20, FACE), 0, 0);
    assert_element(PICK(65, 20, FACE), GLPICK_KIND_TRIANGLE, 3, 4, 5);
    assert_miss(PICK(15, 15, GLPICK_PICK_AUTO));
}

static void adjacent_leftover_and_unused_vertices_are_never_picked(void **state) {
    (void)state;
    ADD(GLPICK_LINES_ADJACENCY, XYZ(O(10, 10), O(30, 10), O(50, 10), O(70, 10), O(90, 10)));
    ADD(GLPICK_POINTS, XYZ(O(10, 50), O(30, 50)), INDICES(1));
    for (int i = 0; i < 5; i++)
        assert_int_equal(PICK(10 + 20 * i, 10, POINT).kind != GLPICK_MISS, i == 1 || i == 2);
    assert_miss(PICK(10, 50, POINT));
    assert_vertex(PICK(30, 50, POINT), 1);
    assert_primitive(PICK(30, 50, POINT), 1, 0);
}

static void points_lines_and_faces_of_one_mesh_count_apart(void **state) {
    (void)state;
    ADD(GLPICK_TRIANGLES,
        XYZ(O(10, 60), O(10, 90), O(40, 90), O(10, 10), O(50, 10), O(90, 10), O(80, 80)),
        .count = 3, .lines = (uint32_t[]){3, 4, 4, 5}, .line_count = 2, .points = (uint32_t[]){6},
        .point_count = 1, .face_tags = (uint32_t[]){7}, .line_tags = (uint32_t[]){8, GLPICK_NONE},
        .style = STYLE(.user_value = 0xfedcba9876543210u));
    const uint32_t expected[][6] = {
        {15, 85, GLPICK_KIND_TRIANGLE, GLPICK_DIMENSION_FACE, 0, 7},
        {30, 12, GLPICK_KIND_LINE, GLPICK_DIMENSION_LINE, 0, 8},
        {70, 12, GLPICK_KIND_LINE, GLPICK_DIMENSION_LINE, 1, GLPICK_NONE},
        {82, 82, GLPICK_KIND_POINT, GLPICK_DIMENSION_POINT, 0, GLPICK_NONE}};
    for (size_t i = 0; i < COUNT_OF(expected); i++) {
        const glpick_hit hit = PICK(expected[i][0], expected[i][1], GLPICK_PICK_PRIMITIVE);
        const uint32_t got[] = {hit.kind, hit.dimension, hit.primitive, hit.tag};
        assert_memory_equal(got, expected[i] + 2, sizeof got);
        assert_true(hit.user_value == 0xfedcba9876543210u);
    }
}

static void faces_keep_their_input_order_and_the_input_is_left_alone(void **state) {
    (void)state;
    test_random random = {16};
    uint32_t cells[200], indices[600], copy[600];
    float xyz[121][3];
    for (int v = 0; v < 121; v++) {
        const int row = v / 11;
        memcpy(xyz[v], (float[]){O(10.0f * (v % 11), 10.0f * row)}, sizeof xyz[v]);
    }
    for (uint32_t i = 0; i < 200; i++) {
        const uint32_t other = random_below(&random, i + 1);
        cells[i] = other < i ? cells[other] : i;
        cells[other] = i;
    }
    for (uint32_t i = 0; i < 200; i++) {
        const uint32_t v = cells[i] / 20 * 11 + cells[i] / 2 % 10;
        memcpy(indices + 3 * i, (uint32_t[]){v, v + (cells[i] % 2 ? 1 : 11), v + 12}, 12);
    }
    memcpy(copy, indices, sizeof copy);
    ADD(GLPICK_TRIANGLES, .positions = xyz, .vertex_count = 121, .indices = indices,
        .index_count = 600, .flags = GLPICK_MESH_BORROW);
    for (uint32_t i = 0; i < 200; i++) {
        const uint32_t column = cells[i] / 2 % 10, row = cells[i] / 20, upper = cells[i] % 2;
        assert_primitive(PICK(10 * column + 3 + 3 * upper, 10 * row + 6 - 3 * upper, FACE), 0, i);
    }
    assert_memory_equal(copy, indices, sizeof copy);
    fixture_clear();
}

static void a_diagonal_is_not_an_edge(void **state) {
    (void)state;
    ADD(GLPICK_QUADS, XYZ(RECT(10, 10, 90, 90, 10)));
    assert_element(PICK(50, 50, GLPICK_PICK_AUTO, .radius_px = 5), GLPICK_KIND_QUAD, 0, 1, 2, 3);
    assert_miss(PICK(50, 50, LINE, .radius_px = 5));
    assert_int_equal(PICK_ALL(50, 50, GLPICK_PICK_AUTO, .radius_px = 5), 1);
    assert_int_equal(SELECT(GLPICK_ELEMENT_FACE, EVERYWHERE), 1);
    assert_int_equal(SELECT(GLPICK_ELEMENT_EDGE, EVERYWHERE), 4);
}

static void a_concave_face_is_hit_only_where_it_is(void **state) {
    (void)state;
    for (size_t start = 0; start < 16; start++) {
        const glpick_object u =
            ADD(GLPICK_POLYGON,
                XYZ(O(10, 10), O(10, 90), O(90, 90), O(90, 10), O(70, 10), O(70, 70), O(30, 70),
                    O(30, 10)),
                INDICES(0, 1, 2, 3, 4, 5, 6, 7, 0, 1, 2, 3, 4, 5, 6, 7), .first = start % 8,
                .count = 8 + start / 8, .style = STYLE(.cull = GLPICK_CULL_BACK));
        assert_miss(PICK(50, 40, FACE));
        assert_primitive(PICK(20, 40, GLPICK_PICK_POLYGON), u.index, 0);
        assert_int_equal(PICK(20, 40, FACE).vertex_count, 8 + start / 8);
        int covered = 0;
        for (int y = 5; y < 100; y += 10)
            for (int x = 5; x < 100; x += 10)
                covered += 100 * (PICK(x, y, FACE).kind != GLPICK_MISS);
        assert_int_equal(covered, 4000);
        fixture_clear();
    }
}

static void a_face_mode_takes_only_the_front_face_of_its_kind(void **state) {
    (void)state;
    ADD(GLPICK_QUADS, XYZ(RECT(0, 0, 50, 100, 10)));
    ADD(GLPICK_TRIANGLES, XYZ(O_AT(0, 0, 20), O_AT(0, 100, 20), O_AT(100, 50, 20)));
    ADD(GLPICK_POLYGON, XYZ(O(80, 0), O(80, 20), O(100, 0)));
    assert_miss(PICK(25, 50, GLPICK_PICK_TRIANGLE));
    assert_primitive(PICK(25, 50, GLPICK_PICK_QUAD), 0, 0);
    assert_primitive(PICK(75, 50, GLPICK_PICK_TRIANGLE | GLPICK_PICK_POLYGON), 1, 0);
    assert_miss(PICK(85, 5, GLPICK_PICK_TRIANGLE));
    assert_element(PICK(85, 5, FACE), GLPICK_KIND_POLYGON, 0, 1, 2);
}

static void nearest_on_screen_beats_nearest_in_depth(void **state) {
    (void)state;
    ADD(GLPICK_LINES,
        XYZ(O_AT(50.5, 0, 20), O_AT(50.5, 100, 20), O_AT(54.5, 0, 10), O_AT(54.5, 100, 10)));
    assert_edge(PICK(51, 50, LINE, .radius_px = 6), 0, 1);
    assert_edge(PICK(51, 50, GLPICK_PICK_PRIMITIVE, .radius_px = 6), 0, 1);
    assert_edge(PICK(53, 50, LINE, .radius_px = 6), 2, 3);
}

static void ties_go_to_the_nearer_and_then_to_the_first_drawn(void **state) {
    (void)state;
    ADD(GLPICK_POINTS, XYZ(O_AT(17.5, 20.5, 20), O_AT(23.5, 20.5, 10), O_AT(20.5, 23.5, 15)));
    ADD(GLPICK_POINTS, XYZ(O(83.5, 20.5), O(77.5, 20.5), O(80.5, 17.5)));
    for (int i = 0; i < 20; i++)
        ADD(GLPICK_QUADS, XYZ(RECT(0, 60, 100, 100, 10), RECT(0, 60, 100, 100, 10)));
    assert_vertex(PICK(20, 20, POINT), 1);
    assert_primitive(PICK(80, 20, POINT), 1, 0);
    assert_primitive(PICK(30, 80, FACE), 2, 0);
    assert_primitive(PICK(30, 58, LINE), 2, 0);
    assert_primitive(PICK(2, 62, POINT), 2, 0);
}

static void depths_that_differ_by_rounding_are_listed_in_the_order_drawn(void **state) {
    (void)state;
    for (int i = 0; i < 3; i++)
        ADD(GLPICK_POINTS, XYZ(O_AT(50, 50, 10 - i * 2e-15)));
    assert_int_equal(PICK_ALL(50, 50, POINT), 3);
    for (uint32_t i = 0; i < 3; i++)
        assert_primitive(fixture_listed(i), i, 0);
}

static void an_object_is_listed_at_its_frontmost_primitive_in_reach(void **state) {
    (void)state;
    ADD(GLPICK_POINTS, XYZ(O_AT(50.5, 50.5, 30), O_AT(55.5, 50.5, 10)));
    ADD(GLPICK_POINTS, XYZ(O_AT(50.5, 52.5, 20)));
    assert_int_equal(PICK_ALL(50, 50, GLPICK_PICK_OBJECT), 2);
    assert_primitive(fixture_listed(0), 0, 1);
}

static void short_edges_and_small_faces_stay_pickable(void **state) {
    (void)state;
    ADD(GLPICK_QUADS, XYZ(RECT(46.5, 50.5, 54.5, 58.5, 10)));
    assert_edge(PICK(50, 50, GLPICK_PICK_AUTO), 0, 3);
    assert_edge(PICK(49, 47, GLPICK_PICK_AUTO), 0, 3);
    assert_vertex(PICK(47, 50, GLPICK_PICK_AUTO), 0);
    assert_vertex(PICK(57, 48, GLPICK_PICK_AUTO), 3);
    assert_edge(PICK(50, 51, GLPICK_PICK_AUTO), 0, 3);
    assert_element(PICK(50, 53, GLPICK_PICK_AUTO), GLPICK_KIND_QUAD, 0, 1, 2, 3);
}

static void reach_is_the_radius_plus_half_the_drawn_size(void **state) {
    (void)state;
    ADD(GLPICK_POINTS, XYZ(O(50.5, 50.5)), .style = STYLE(.point_size_px = 11));
    ADD(GLPICK_LINES, XYZ(O(10.5, 0), O(10.5, 100)), .style = STYLE(.line_width_px = 7));
    ADD(GLPICK_POINTS, XYZ(O(80.5, 80.5)));
    assert_primitive(PICK(54, 50, GLPICK_PICK_PRIMITIVE, NO_RADIUS), 0, 0);
    assert_miss(PICK(57, 50, GLPICK_PICK_PRIMITIVE, NO_RADIUS));
    assert_primitive(PICK(63, 50, POINT), 0, 0);
    assert_miss(PICK(64, 50, POINT));
    assert_primitive(PICK(13, 50, LINE, NO_RADIUS), 1, 0);
    assert_miss(PICK(14, 50, LINE, NO_RADIUS));
    assert_primitive(PICK(88, 80, POINT), 2, 0);
    assert_miss(PICK(89, 80, POINT));
}

static void reversed_depth_keeps_the_near_face_in_front(void **state) {
    (void)state;
    fixture.view = camera_p();
    fixture.view.flags = GLPICK_VIEW_ZERO_TO_ONE | GLPICK_VIEW_REVERSED_Z;
    for (int i = 0; i < 4; i++) {
        const bool infinite = i / 2;
        fixture.view.projection[10] = infinite ? 0 : 1.0 / 99;
        fixture.view.projection[14] = infinite ? 1 : 100.0 / 99;
        ADD(GLPICK_QUADS, XYZ(SQUARE(9, i % 2 ? -2 : -50), SQUARE(9, i % 2 ? -50 : -2)));
        const glpick_hit hit = PICK(50, 50, FACE);
        assert_xyz(hit.position, 0.02, -0.02, -2, 1e-9);
        assert_near(hit.window_depth, infinite ? 0.5 : 49.0 / 99, 1e-9);
        fixture_clear();
    }
}

static void a_mirror_flips_the_front_side(void **state) {
    (void)state;
    fixture.view = camera_p();
    ADD(GLPICK_QUADS, CUBE, .transform = (double[]){SCALING(-1, 1, 1)},
        .style = STYLE(.cull = GLPICK_CULL_BACK));
    const glpick_hit hit = PICK(50, 50, FACE);
    assert_xyz(hit.position, 0.04, -0.04, -4, 1e-9);
    assert_xyz(hit.normal, 0, 0, 1, 1e-9);
}

static void points_a_decimetre_apart_in_survey_coordinates_pick_apart(void **state) {
    (void)state;
    ADD(GLPICK_POINTS, XYZ(540000, 5094171.0, 0, 540000, 5094171.1, 0));
    assert_ok(glpick_view_look_at(&fixture.view, (double[]){540000, 5094171, 10},
                                  (double[]){540000, 5094171, 0}, (double[]){0, 1, 0}, NULL));
    assert_ok(glpick_view_orthographic(&fixture.view, 1, 1, 100, NULL));
    for (uint32_t i = 0; i < 2; i++) {
        const glpick_hit hit = PICK(50, 50 - 10 * i, POINT, .radius_px = 2);
        assert_vertex(hit, i);
        assert_xyz(hit.position, 540000, 5094171 + 0.1 * i, 0, 1e-6);
        assert_near(hit.distance_px, sqrt(0.5), 1e-4);
    }
}

static void millimetres_survive_in_a_mesh_a_hundred_kilometres_wide(void **state) {
    (void)state;
    const double x = 640000.25, y = 5094171.5;
    ADD(GLPICK_QUADS, XYZ(540000, 5e6, 0, 540001, 5e6, 0, 540001, 5e6 + 1, 0, 540000, 5e6 + 1, 0, x,
                          y, 0, x + 0.001, y, 0, x + 0.001, y + 0.001, 0, x, y + 0.001, 0));
    assert_ok(glpick_view_look_at(&fixture.view, (double[]){x, y, 1}, (double[]){x, y, 0},
                                  (double[]){0, 1, 0}, NULL));
    assert_ok(glpick_view_orthographic(&fixture.view, 0.01, 0.1, 10, NULL));
    for (int column = 48; column < 62; column++)
        assert_int_equal(PICK(column, 45, FACE).kind != GLPICK_MISS, column >= 50 && column < 60);
    assert_vertex(PICK(59, 41, POINT), 6);
}

static void no_pixel_slips_between_triangles(void **state) {
    (void)state;
    fixture.view = camera_p();
    ADD(GLPICK_TRIANGLE_FAN, XYZ(SQUARE(3, -7)));
    for (int k = 30; k < 70; k++) {
        const glpick_hit hit = PICK(k, k, FACE);
        assert_int_equal(hit.kind, GLPICK_KIND_TRIANGLE);
        assert_xyz(hit.position, (k - 49.5) * 0.14, (49.5 - k) * 0.14, -7, 1e-9);
    }
    fixture_clear();
    fixture.view = camera_o();
    fixture_add_grid(GLPICK_TRIANGLES, 10, 20.5, 30.5); /* a vertex at each pixel's centre */
    for (int y = 20; y <= 30; y++)
        for (int x = 20; x <= 30; x++) {
            const glpick_hit hit = PICK(x, y, FACE);
            if (hit.kind || (x % 10 && y % 10))
                assert_xyz(hit.position, x + 0.5, 99.5 - y, -10, 1e-9);
        }
}

static void a_face_hit_has_its_uv_and_nearest_parts(void **state) {
    (void)state;
    ADD(GLPICK_QUADS, XYZ(RECT(0, 0, 100, 100, 10)), INDICES(3, 0, 1, 2),
        .uvs = (float[]){2, 0, 0, 0, 0, 4, 2, 4}, .flags = GLPICK_MESH_CORNER_UVS);
    const glpick_hit hit = PICK(79, 9, FACE);
    assert_true(hit.has_uv);
    assert_near(hit.uv[0], 1.59, 1e-9);
    assert_near(hit.uv[1], 0.38, 1e-9);
    assert_near(hit.depth, 10, 1e-9);
    assert_near(hit.window_depth, 9.0 / 99, 1e-9);
    assert_int_equal(hit.nearest_vertex, 3);
    assert_int_equal(hit.nearest_edge[0] + hit.nearest_edge[1], 3);
    assert_int_equal(hit.nearest_edge[0] * hit.nearest_edge[1], 0);
}

static void subpixel_samples_where_the_cursor_is(void **state) {
    (void)state;
    ADD(GLPICK_QUADS, XYZ(RECT(10.7, 0, 20, 100, 10)));
    assert_miss(PICK(10.9, 50.25, FACE));
    assert_xyz(
        PICK(10.9, 50.25, FACE, .engine = GLPICK_ENGINE_RAY, .flags = GLPICK_SUBPIXEL).position,
        10.9, 49.75, -10, 1e-9);
}

int main(int argc, char **argv) {
    (void)argv;
    const struct CMUnitTest tests[] = {
        FIXTURE_TEST(cursor_is_scaled_to_the_framebuffer),
        FIXTURE_TEST(rows_count_from_the_top_and_outside_is_a_miss),
        FIXTURE_TEST(viewport_may_be_inset),
        FIXTURE_TEST(viewport_may_change_size_and_be_empty),
        FIXTURE_TEST(empty_scenes_and_meshes_miss),
        FIXTURE_TEST(a_radius_finds_the_nearest_covered_pixel),
        FIXTURE_TEST(instances_go_through_their_matrix_and_then_the_transform),
        FIXTURE_TEST(every_triangle_of_a_strip_faces_the_front),
        FIXTURE_TEST(a_fan_turns_round_its_first_vertex),
        FIXTURE_TEST(restart_separates_strips_and_counting_goes_on),
        FIXTURE_TEST(degenerate_primitives_keep_their_numbers),
        FIXTURE_TEST(base_vertex_is_added_to_the_range_drawn),
        FIXTURE_TEST(adjacent_leftover_and_unused_vertices_are_never_picked),
        FIXTURE_TEST(points_lines_and_faces_of_one_mesh_count_apart),
        FIXTURE_TEST(faces_keep_their_input_order_and_the_input_is_left_alone),
        FIXTURE_TEST(a_diagonal_is_not_an_edge),
        FIXTURE_TEST(a_concave_face_is_hit_only_where_it_is),
        FIXTURE_TEST(a_face_mode_takes_only_the_front_face_of_its_kind),
        FIXTURE_TEST(nearest_on_screen_beats_nearest_in_depth),
        FIXTURE_TEST(ties_go_to_the_nearer_and_then_to_the_first_drawn),
        FIXTURE_TEST(depths_that_differ_by_rounding_are_listed_in_the_order_drawn),
        FIXTURE_TEST(an_object_is_listed_at_its_frontmost_primitive_in_reach),
        FIXTURE_TEST(short_edges_and_small_faces_stay_pickable),
        FIXTURE_TEST(reach_is_the_radius_plus_half_the_drawn_size),
        FIXTURE_TEST(reversed_depth_keeps_the_near_face_in_front),
        FIXTURE_TEST(a_mirror_flips_the_front_side),
        FIXTURE_TEST(points_a_decimetre_apart_in_survey_coordinates_pick_apart),
        FIXTURE_TEST(millimetres_survive_in_a_mesh_a_hundred_kilometres_wide),
        FIXTURE_TEST(no_pixel_slips_between_triangles),
        FIXTURE_TEST(a_face_hit_has_its_uv_and_nearest_parts),
        FIXTURE_TEST(subpixel_samples_where_the_cursor_is),
    };
    return RUN_ON_EITHER_ENGINE(tests, argc);
}
