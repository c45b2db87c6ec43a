/* Exact coincidences and unusual views, which random scenes never make. */
#include "fixture.h"

#include "support/random.h"

#include <math.h>
#include <string.h>

#define FACE GLPICK_PICK_FACE
#define POINT GLPICK_PICK_POINT
#define LINE GLPICK_PICK_LINE

/* The cube's back lies exactly behind the outline of its front, and its sides are edge-on. */
static void the_outline_of_a_face_hides(void **state) {
    (void)state;
    for (int half = 0; half < 2; half++) {
        const double center = 50 + 0.5 * half;
        ADD(GLPICK_QUADS, CUBE,
            .transform = (double[]){20, 0, 0, 0, 0, 20, 0, 0, 0, 0, 5, 0, center, center, 0, 1});
        assert_vertex(PICK(70, 30, POINT), 3);
        assert_edge(PICK(73, 50, LINE), 2, 3);
        assert_near(PICK(73, 27, LINE).depth, 20, 1e-9);
        assert_int_equal(PICK_ALL(70, 30, POINT), 2);
        assert_int_equal(PICK_ALL(70, 30, LINE), 5);
        assert_int_equal(SELECT(GLPICK_ELEMENT_VERTEX, EVERYWHERE), 4);
        assert_int_equal(SELECT(GLPICK_ELEMENT_EDGE, EVERYWHERE), 4);
        assert_int_equal(SELECT(GLPICK_ELEMENT_FACE, EVERYWHERE), 1);
        assert_int_equal(SELECT(GLPICK_ELEMENT_FACE, EVERYWHERE, .flags = GLPICK_THROUGH), 6);
        fixture_clear();
    }
}

/* The camera looks along Y through a quarter turn in floats, whose cosine is not quite 0. */
static void a_cube_seen_through_a_float_quarter_turn_shows_only_its_front(void **state) {
    (void)state;
    const double cosine = cosf((float)acos(0));
    memcpy(fixture.view.view, (double[]){1, 0, 0, 0, 0, cosine, -1, 0, 0, 1, cosine, 0, 0, 0, 0, 1},
           sizeof fixture.view.view);
    ADD(GLPICK_QUADS, CUBE,
        .transform = (double[]){20, 0, 0, 0, 0, 0, 20, 0, 0, -15, 0, 0, 50, 0, 50, 1});
    for (int y = 24; y < 76; y++)
        for (int x = 24; x < 76; x += 7) {
            const glpick_hit hit = PICK(x, y, POINT | LINE, .radius_px = 25,
                                        .flags = fixture.loader && y % 2 ? GLPICK_PIXELS_ONLY : 0);
            assert_near(hit.depth, 60, 1e-4);
            assert_true(hit.vertices[0] < 4 && hit.vertices[hit.vertex_count - 1] < 4);
        }
    assert_int_equal(SELECT(GLPICK_ELEMENT_VERTEX, EVERYWHERE), 4);
    assert_int_equal(SELECT(GLPICK_ELEMENT_EDGE, EVERYWHERE), 4);
    assert_int_equal(SELECT(GLPICK_ELEMENT_FACE, EVERYWHERE), 1);
}

static void a_point_a_thousandth_of_a_pixel_beside_a_face_shows(void **state) {
    (void)state;
    ADD(GLPICK_POINTS, XYZ(O_AT(50.001, 50, 90)));
    ADD(GLPICK_QUADS, XYZ(RECT(0, 0, 50, 100, 10)));
    assert_primitive(PICK(50, 50, POINT), 0, 0);
    assert_int_equal(SELECT(GLPICK_ELEMENT_VERTEX, BOX(40, 40, 60, 60)), 1);
}

/* The cursor is always a fiftieth of a cell nearer to one vertex than to the next. */
static void vertices_a_thousandth_of_a_pixel_apart_are_told_apart(void **state) {
    (void)state;
    fixture_add_grid(GLPICK_TRIANGLES, 10, 50, 50.01);
    for (uint32_t i = 0; i < 10; i++)
        assert_vertex(PICK(50.00051 + 0.001 * i, 50, POINT, .engine = GLPICK_ENGINE_RAY,
                           .flags = GLPICK_SUBPIXEL),
                      i + 1);
}

static bool is_a_line_primitive(void *context, const glpick_hit *candidate) {
    (void)context;
    return candidate->dimension == GLPICK_DIMENSION_LINE;
}

static void a_visible_end_does_not_make_an_edge_visible(void **state) {
    (void)state;
    ADD(GLPICK_QUADS, XYZ(RECT(20, 20, 80, 80, 10), O_AT(50, 50, 30)), .count = 4,
        .lines = (uint32_t[]){0, 4}, .line_count = 1);
    assert_vertex(PICK(20, 20, POINT), 0);
    assert_miss(PICK(20, 20, LINE, .filter = is_a_line_primitive));
    assert_miss(PICK(18, 18, GLPICK_PICK_PRIMITIVE));
    assert_int_equal(SELECT(GLPICK_ELEMENT_EDGE, EVERYWHERE), 4);
}

static void a_face_seen_edge_on_has_edges_and_hides_nothing_beside_it(void **state) {
    (void)state;
    ADD(GLPICK_QUADS, XYZ(O_AT(50, 20, 10), O_AT(50, 80, 10), O_AT(50, 80, 30), O_AT(50, 20, 30)));
    ADD(GLPICK_POINTS, XYZ(O_AT(50.001, 50, 40)));
    assert_miss(PICK(50, 50, FACE));
    assert_edge(PICK(53, 50, LINE), 0, 1);
    assert_primitive(PICK(53, 50, POINT), 1, 0);
}

static void a_segment_seen_end_on_or_of_no_length_is_picked(void **state) {
    (void)state;
    ADD(GLPICK_LINES, XYZ(O_AT(20, 20, 30), O_AT(20, 20, 10), O(70, 70), O(70, 70)));
    assert_edge(PICK(22, 22, LINE), 0, 1);
    assert_near(PICK(22, 22, LINE).distance_px, hypot(2.5, 2.5), 1e-9);
    assert_edge(PICK(72, 72, GLPICK_PICK_PRIMITIVE), 2, 3);
    assert_int_equal(SELECT(GLPICK_ELEMENT_EDGE, EVERYWHERE), 2);
}

static void faces_that_repeat_a_position_do_not_hide_each_other(void **state) {
    (void)state;
    fixture.view = camera_p();
    ADD(GLPICK_TRIANGLES, XYZ(0.1, 0.2, -3, -1, -1, -5, 1, -1, -4, 0.1, 0.2, -3, 1, -1, -4, 0.3,
                              1.7, -6, 0.1, 0.2, -3, 0.3, 1.7, -6, -1, -1, -5));
    assert_int_equal(SELECT(GLPICK_ELEMENT_VERTEX, EVERYWHERE), 9);
    assert_int_equal(SELECT(GLPICK_ELEMENT_EDGE, EVERYWHERE), 9);
    assert_vertex(PICK(51, 46, POINT), 0);
}

static void a_point_primitive_nearer_than_an_edge_beats_it(void **state) {
    (void)state;
    ADD(GLPICK_LINES, XYZ(O(0, 50.5), O(100, 50.5)));
    ADD(GLPICK_POINTS, XYZ(O(50.5, 54.5)));
    assert_vertex(PICK(50, 53, GLPICK_PICK_AUTO), 0);
    assert_edge(PICK(50, 51, GLPICK_PICK_AUTO), 0, 1);
}

static void a_huge_floor_that_passes_behind_the_eye_is_hit_at_every_row(void **state) {
    (void)state;
    fixture.view = camera_p();
    fixture.view.projection[10] = -1; /* no far plane */
    fixture.view.projection[14] = -2;
    ADD(GLPICK_QUADS, XYZ(-1e7, -1, 1e7, 1e7, -1, 1e7, 1e7, -1, -1e7, -1e7, -1, -1e7),
        .style = STYLE(.cull = GLPICK_CULL_BACK));
    ADD(GLPICK_LINES, XYZ(0, -1, 1e7, 0, -1, -1e7, 1, -1.01, 1e7, 1, -1.01, -1e7));
    assert_miss(PICK(50, 49, FACE));
    for (int y = 50; y < 100; y++) {
        assert_near(PICK(10, y, FACE).depth, 50 / (y - 49.5), 1e-6);
        assert_primitive(PICK(52, y, GLPICK_PICK_PRIMITIVE), 1, 0);
    }
}

static void an_oblique_near_plane_cuts(void **state) {
    (void)state;
    fixture.view = camera_p();
    /* Keeps x - z - 5 >= 0, as a mirror's camera would. */
    fixture.view.projection[2] = 0.25;
    fixture.view.projection[10] = 0.75;
    fixture.view.projection[14] = -1.25;
    ADD(GLPICK_QUADS, XYZ(SQUARE(9, -5), SQUARE(9, -8)));
    assert_primitive(PICK(55, 50, FACE), 0, 0);
    assert_primitive(PICK(45, 50, FACE), 0, 1);
    assert_miss(PICK(5, 50, FACE));
}

static void depth_is_in_world_units_under_a_scaled_view_matrix(void **state) {
    (void)state;
    fixture.view = camera_p();
    memcpy(fixture.view.view, (double[]){SCALING(4, 4, 4)}, sizeof fixture.view.view);
    ADD(GLPICK_QUADS, XYZ(SQUARE(1, -0.2), SQUARE(1, -5)));
    const glpick_hit hit = PICK(50, 50, FACE);
    assert_xyz(hit.position, 0.05, -0.05, -5, 1e-9);
    assert_near(hit.depth, 5, 1e-9);
}

static void arrays_need_no_alignment(void **state) {
    (void)state;
    unsigned char bytes[1 + 3 * 25 + 12];
    for (int i = 0; i < 3; i++)
        memcpy(bytes + 1 + 25 * i, (double[]){O(i == 2 ? 90 : 10, i ? 90 : 10)}, 24);
    memcpy(bytes + 75 + 1, (uint32_t[]){2, 0, 1}, 12);
    ADD(GLPICK_TRIANGLES, .position_type = GLPICK_DOUBLE, .positions = bytes + 1,
        .position_stride = 25, .vertex_count = 3, .indices = bytes + 76, .index_count = 3,
        .flags = GLPICK_MESH_BORROW);
    assert_element(PICK(20, 80, FACE), GLPICK_KIND_TRIANGLE, 2, 0, 1);
    fixture_clear();
}

static void a_scan_hides_its_far_wall_as_discs_do(void **state) {
    (void)state;
    enum { COUNT = 1500 };
    static double seen[COUNT][3], xyz[COUNT][3];
    static bool visible[COUNT];
    test_random random = {8};
    for (int i = 0; i < COUNT; i++) {
        for (int k = 0; k < 3; k++)
            seen[i][k] = random_between(&random, 2, 98);
        memcpy(xyz[i],
               (double[]){(seen[i][0] - 50) * seen[i][2] / 50, (50 - seen[i][1]) * seen[i][2] / 50,
                          -seen[i][2]},
               sizeof *xyz);
    }
    fixture.view = camera_p();
    const glpick_object scan =
        ADD(GLPICK_POINTS, .position_type = GLPICK_DOUBLE, .positions = xyz, .vertex_count = COUNT,
            .style = STYLE(.flags = GLPICK_POINTS_OCCLUDE, .point_size_px = 6));
    assert_in_range(SELECT(GLPICK_ELEMENT_VERTEX, EVERYWHERE), COUNT / 10, COUNT / 2);
    for (uint32_t i = 0; i < COUNT; i++) {
        visible[i] = true;
        for (int k = 0; k < COUNT; k++)
            visible[i] &= seen[k][2] >= seen[i][2] ||
                          hypot(seen[k][0] - seen[i][0], seen[k][1] - seen[i][1]) > 3;
        assert_int_equal(
            glpick_selection_contains(fixture.selection, &(glpick_element){scan, 0, i, 0}),
            visible[i]);
    }
    for (int y = 5; y < 100; y += 7)
        for (int x = 5; x < 100; x += 7) {
            double nearest = INFINITY;
            for (int i = 0; i < COUNT; i++)
                nearest = visible[i]
                              ? fmin(nearest, hypot(seen[i][0] - x - 0.5, seen[i][1] - y - 0.5))
                              : nearest;
            assert_near(PICK(x, y, POINT, .radius_px = 20).distance_px, nearest, 1e-9);
        }
}

static void the_stitches_of_a_strip_are_counted_and_never_picked(void **state) {
    (void)state;
    ADD(GLPICK_TRIANGLE_STRIP,
        XYZ(O(10, 10), O(10, 50), O(30, 10), O(60, 50), O(60, 90), O(90, 50)),
        INDICES(0, 1, 2, 2, 3, 3, 4, 5));
    assert_miss(PICK(45, 30, LINE));
    assert_primitive(PICK(65, 60, FACE), 0, 5);
    assert_int_equal(SELECT(GLPICK_ELEMENT_FACE, EVERYWHERE), 2);
    assert_int_equal(SELECT(GLPICK_ELEMENT_EDGE, EVERYWHERE, .flags = GLPICK_THROUGH), 6);
}

static void a_culled_group_has_no_centre_to_select(void **state) {
    (void)state;
    fixture.view = camera_p();
    ADD(GLPICK_QUADS, CUBE, .face_tags = (uint32_t[]){7, 1, 2, 3, 4, 5},
        .style = STYLE(.cull = GLPICK_CULL_BACK));
    ADD(GLPICK_QUADS, XYZ(SQUARE(1, -3)), .style = STYLE(.cull = GLPICK_CULL_FRONT));
    assert_int_equal(
        SELECT(GLPICK_ELEMENT_GROUP, EVERYWHERE, .rule = GLPICK_CENTER, .flags = GLPICK_THROUGH),
        1);
    assert_int_equal(fixture_selected(0).number, 7);
    assert_int_equal(SELECT(GLPICK_ELEMENT_OBJECT, EVERYWHERE, .rule = GLPICK_CENTER), 1);
    assert_int_equal(fixture_selected(0).object.index, 0);
}

static void a_millimetre_hides_far_from_the_origin_in_a_wide_view(void **state) {
    (void)state;
    const double away[16] = {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 5e6, 1};
    fixture.view.view[14] -= 5e6;
    ADD(GLPICK_QUADS, XYZ(RECT(10, 10, 90, 90, 10)), .transform = away);
    ADD(GLPICK_POINTS, XYZ(O_AT(40, 50, 10.001), O_AT(60, 50, 9.999)), .transform = away);
    ADD(GLPICK_POINTS, XYZ(0, 0, 0));
    assert_miss(PICK(40, 50, POINT));
    assert_vertex(PICK(60, 50, POINT), 1);
}

static void setting_what_is_already_so_is_no_change(void **state) {
    (void)state;
    const double matrix[16] = {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 3, 0, 0, 1},
                 plane[4] = {1, 0, 0, 0};
    const glpick_object object = ADD(GLPICK_QUADS, XYZ(RECT(10, 10, 90, 90, 10)));
    for (uint64_t changes = 4;; changes = 0) {
        const uint64_t before = glpick_scene_revision(fixture.scene);
        assert_ok(glpick_object_set_transform(fixture.scene, object, matrix));
        assert_ok(glpick_object_set_instances(fixture.scene, object, matrix, 1));
        assert_ok(glpick_object_set_style(fixture.scene, object, STYLE(.user_value = 5)));
        assert_ok(glpick_scene_set_clip_planes(fixture.scene, plane, 1));
        assert_int_equal(glpick_scene_revision(fixture.scene), before + changes);
        if (!changes)
            break;
    }
    assert_ok(glpick_object_set_instances(fixture.scene, object, NULL, 0));
    assert_miss(PICK(50, 50, FACE));
}

int main(int argc, char **argv) {
    (void)argv;
    const struct CMUnitTest tests[] = {
        FIXTURE_TEST(the_stitches_of_a_strip_are_counted_and_never_picked),
        FIXTURE_TEST(a_culled_group_has_no_centre_to_select),
        FIXTURE_TEST(a_millimetre_hides_far_from_the_origin_in_a_wide_view),
        FIXTURE_TEST(setting_what_is_already_so_is_no_change),
        FIXTURE_TEST(the_outline_of_a_face_hides),
        FIXTURE_TEST(a_cube_seen_through_a_float_quarter_turn_shows_only_its_front),
        FIXTURE_TEST(vertices_a_thousandth_of_a_pixel_apart_are_told_apart),
        FIXTURE_TEST(a_point_a_thousandth_of_a_pixel_beside_a_face_shows),
        FIXTURE_TEST(a_visible_end_does_not_make_an_edge_visible),
        FIXTURE_TEST(a_face_seen_edge_on_has_edges_and_hides_nothing_beside_it),
        FIXTURE_TEST(a_segment_seen_end_on_or_of_no_length_is_picked),
        FIXTURE_TEST(faces_that_repeat_a_position_do_not_hide_each_other),
        FIXTURE_TEST(a_point_primitive_nearer_than_an_edge_beats_it),
        FIXTURE_TEST(a_huge_floor_that_passes_behind_the_eye_is_hit_at_every_row),
        FIXTURE_TEST(an_oblique_near_plane_cuts),
        FIXTURE_TEST(depth_is_in_world_units_under_a_scaled_view_matrix),
        FIXTURE_TEST(arrays_need_no_alignment),
        FIXTURE_TEST(a_scan_hides_its_far_wall_as_discs_do),
    };
    return RUN_ON_EITHER_ENGINE(tests, argc);
}
