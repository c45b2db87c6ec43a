/* Edits, handles, and scenes with many objects and layers. */
#include "fixture.h"

#include "support/random.h"

#include <stdlib.h>
#include <string.h>

#define FACE GLPICK_PICK_FACE
#define POINT GLPICK_PICK_POINT

static void move(glpick_object object, uint32_t vertex, double x, double y, double z) {
    assert_ok(glpick_object_move_vertices(
        fixture.scene, object,
        &(glpick_move_desc){GLPICK_SIZED(glpick_move_desc), .position_type = GLPICK_DOUBLE,
                            .positions = (double[]){x, y, z}, .vertices = &vertex, .count = 1}));
}

static void each_edit_is_seen_by_the_next_pick(void **state) {
    (void)state;
    const glpick_object back = ADD(GLPICK_QUADS, XYZ(RECT(0, 0, 100, 100, 50)));
    assert_primitive(PICK(50, 50, FACE), 0, 0);
    const glpick_object quad = ADD(GLPICK_QUADS, XYZ(RECT(40, 40, 60, 60, 10)));
    assert_primitive(PICK(50, 50, FACE), 1, 0);
    assert_ok(glpick_object_set_transform(fixture.scene, quad, (double[]){TRANSLATION(30, 0, 0)}));
    assert_primitive(PICK(50, 50, FACE), 0, 0);
    assert_ok(glpick_object_set_instances(
        fixture.scene, quad, (double[]){TRANSLATION(0, 0, 0), TRANSLATION(-30, 0, 0)}, 2));
    assert_int_equal(PICK(50, 50, FACE).instance, 1);
    assert_ok(
        glpick_object_set_instance(fixture.scene, quad, 1, (double[]){TRANSLATION(0, 30, 0)}));
    assert_primitive(PICK(50, 50, FACE), 0, 0);
    assert_int_equal(PICK(80, 20, FACE).instance, 1);
    move(quad, 0, O(0, 50));
    assert_primitive(PICK(50, 50, FACE), 1, 0);
    assert_ok(glpick_object_set_style(fixture.scene, quad, STYLE(.cull = GLPICK_CULL_FRONT)));
    assert_primitive(PICK(50, 50, FACE), 0, 0);
    assert_ok(glpick_object_set_flags(fixture.scene, back, GLPICK_HIDDEN, true));
    assert_miss(PICK(50, 50, FACE));
    assert_ok(glpick_object_set_flags(fixture.scene, back, GLPICK_HIDDEN, false));
    assert_primitive(PICK(50, 50, FACE), 0, 0);
    assert_ok(glpick_scene_remove(fixture.scene, back));
    assert_miss(PICK(50, 50, FACE));
}

static void a_moved_vertex_takes_all_its_faces_along(void **state) {
    (void)state;
    fixture.view = camera_p();
    const glpick_object cube = ADD(GLPICK_QUADS, CUBE);
    assert_int_equal(SELECT(GLPICK_ELEMENT_FACE, BOX(75, 0, 100, 25), .flags = GLPICK_THROUGH), 0);
    move(cube, 3, 3, 3, -4);
    assert_vertex(PICK(87, 12, POINT), 3);
    assert_int_equal(SELECT(GLPICK_ELEMENT_FACE, BOX(75, 0, 100, 25), .flags = GLPICK_THROUGH), 3);
}

static void a_face_that_a_move_makes_concave_is_cut_anew(void **state) {
    (void)state;
    const glpick_object mesh =
        ADD(GLPICK_FACE_LIST,
            XYZ(RECT(0, 0, 40, 40, 10), O(50, 50), O(50, 90), O(70, 95), O(90, 90), O(90, 50)),
            .face_sizes = (uint32_t[]){4, 5}, .face_count = 2);
    assert_primitive(PICK(15, 20, FACE), 0, 0);
    assert_primitive(PICK(70, 65, FACE), 0, 1);
    move(mesh, 1, O(30, 10));
    move(mesh, 6, O(70, 55));
    assert_miss(PICK(22, 18, FACE));
    assert_miss(PICK(70, 65, FACE));
    assert_primitive(PICK(35, 5, FACE), 0, 0);
    assert_primitive(PICK(55, 70, FACE), 0, 1);
}

static void many_small_moves_leave_every_vertex_pickable(void **state) {
    (void)state;
    test_random random = {5};
    const glpick_object grid = fixture_add_grid(GLPICK_TRIANGLES, 30, 35, 65);
    for (int i = 0; i < 400; i++) {
        const uint32_t vertex = random_below(&random, 31 * 31);
        const double x = random_below(&random, 100) + 0.5, y = random_below(&random, 100) + 0.5;
        move(grid, vertex, O_AT(x, y, 9 - i * 0.01));
        assert_vertex(PICK(x, y, POINT, .radius_px = 1), vertex);
    }
    assert_int_equal(SELECT(GLPICK_ELEMENT_FACE, EVERYWHERE, .flags = GLPICK_THROUGH), 1800);
}

static void arrays_are_copied_unless_borrowed_and_never_written(void **state) {
    (void)state;
    float copied[] = {O(10, 10)};
    static const float borrowed[] = {O(50, 50)};
    ADD(GLPICK_POINTS, .positions = copied, .vertex_count = 1);
    const glpick_object lender =
        ADD(GLPICK_POINTS, .positions = borrowed, .vertex_count = 1, .flags = GLPICK_MESH_BORROW);
    copied[0] = 90;
    assert_primitive(PICK(10, 10, POINT), 0, 0);
    move(lender, 0, O(80, 80));
    assert_primitive(PICK(80, 80, POINT), 1, 0);
    assert_miss(PICK(50, 50, POINT));
}

static void a_shared_mesh_moves_in_both_and_outlives_its_first_object(void **state) {
    (void)state;
    const glpick_object first = ADD(GLPICK_POINTS, XYZ(O(10, 10)));
    ADD(GLPICK_POINTS, .share_mesh = first, .transform = (double[]){TRANSLATION(50, 0, 0)});
    assert_primitive(PICK(60, 10, POINT), 1, 0);
    move(first, 0, O(20, 70));
    assert_primitive(PICK(20, 70, POINT), 0, 0);
    assert_primitive(PICK(70, 70, POINT), 1, 0);
    assert_ok(glpick_scene_remove(fixture.scene, first));
    assert_primitive(PICK(70, 70, POINT), 1, 0);
}

static void removal_keeps_numbers_and_makes_the_handle_stale(void **state) {
    (void)state;
    const glpick_object gone = ADD(GLPICK_POINTS, XYZ(O(10, 10)));
    const glpick_object kept = ADD(GLPICK_POINTS, XYZ(O(50, 50)));
    assert_int_equal(PICK_ALL(10, 10, POINT), 1);
    assert_ok(glpick_scene_remove(fixture.scene, gone));
    assert_int_equal(glpick_scene_object(fixture.scene, 0).generation, 0);
    glpick_hit hit = {GLPICK_SIZED(glpick_hit)};
    assert_status(glpick_picker_get_hit(fixture.picker, 0, &hit), GLPICK_ERROR_STALE);
    const glpick_object later = ADD(GLPICK_POINTS, XYZ(O(90, 90)));
    assert_status(glpick_scene_remove(fixture.scene, gone), GLPICK_ERROR_STALE);
    assert_status(glpick_object_set_transform(fixture.scene, gone, NULL), GLPICK_ERROR_STALE);
    hit = PICK(50, 50, POINT);
    assert_memory_equal(&hit.object, &kept, sizeof kept);
    hit = PICK(90, 90, POINT);
    assert_memory_equal(&hit.object, &later, sizeof later);
}

static void a_scene_tells_its_counts_bounds_and_matrices(void **state) {
    (void)state;
    double min[3], max[3], matrix[16];
    assert_false(glpick_scene_bounds(fixture.scene, min, max));
    const glpick_object cube = ADD(
        GLPICK_QUADS, CUBE, .transform = (double[]){SCALING(2, 2, 2)},
        .instances = (double[]){TRANSLATION(0, 0, 0), TRANSLATION(5, 0, 0)}, .instance_count = 2);
    ADD(GLPICK_POINTS, XYZ(99, 99, 99), .style = STYLE(.flags = GLPICK_HIDDEN));
    assert_true(glpick_scene_bounds(fixture.scene, min, max));
    assert_xyz(min, -2, -2, -12, 1e-5);
    assert_xyz(max, 12, 2, -8, 1e-5);
    assert_ok(glpick_object_get_matrix(fixture.scene, cube, 1, matrix));
    assert_xyz(matrix + 12, 10, 0, 0, 0);
    glpick_object_info info = {GLPICK_SIZED(glpick_object_info)};
    assert_ok(glpick_object_get_info(fixture.scene, cube, &info));
    const uint32_t counts[] = {info.instance_count, info.vertex_count, info.primitive_counts[0],
                               info.primitive_counts[1], info.primitive_counts[2]};
    assert_memory_equal(counts, ((uint32_t[]){2, 8, 0, 0, 6}), sizeof counts);
    uint32_t corners[] = {9, 9, 9};
    size_t count;
    assert_ok(glpick_object_get_primitive(fixture.scene, cube, GLPICK_DIMENSION_FACE, 1, corners, 2,
                                          &count));
    assert_int_equal(count, 4);
    assert_memory_equal(corners, ((uint32_t[]){7, 6, 9}), sizeof corners);
}

/* 400 by 250 places, one to a pixel. */
static void view_many_places(void) {
    fixture.view.viewport[2] = 400;
    fixture.view.viewport[3] = 250;
}

static void check_many_places(bool as_instances) {
    test_random random = {7};
    for (uint32_t i = 0; i < 60; i++) {
        const uint32_t n = i ? random_below(&random, 100000) : 99999, row = n / 400;
        const glpick_hit hit = PICK(n % 400, row, FACE);
        assert_primitive(hit, as_instances ? 0 : n, 0);
        assert_int_equal(hit.instance, as_instances ? n : 0);
    }
    assert_int_equal(SELECT(GLPICK_ELEMENT_OBJECT, BOX(0, 0, 400, 250), .flags = GLPICK_THROUGH),
                     100000);
}

static void a_hundred_thousand_objects_are_told_apart(void **state) {
    (void)state;
    view_many_places();
    for (int row = 0; row < 250; row++)
        for (int column = 0; column < 400; column++)
            ADD(GLPICK_QUADS, XYZ(RECT(0.25 * column + 0.05, 0.4 * row + 0.05, 0.25 * column + 0.2,
                                       0.4 * row + 0.35, 10)));
    check_many_places(false);
    assert_ok(glpick_scene_remove(fixture.scene, glpick_scene_object(fixture.scene, 70000)));
    assert_miss(PICK(0, 175, FACE));
    assert_primitive(PICK(1, 175, FACE), 70001, 0);
}

static void a_hundred_thousand_instances_are_told_apart(void **state) {
    (void)state;
    view_many_places();
    double(*matrices)[16] = test_allocate(100000, sizeof *matrices);
    for (int row = 0; row < 250; row++)
        for (int column = 0; column < 400; column++)
            memcpy(matrices[400 * row + column],
                   (double[]){TRANSLATION(0.25 * column, -0.4 * row, 0)}, sizeof *matrices);
    ADD(GLPICK_QUADS, XYZ(RECT(0.05, 0.05, 0.2, 0.35, 10)), .instances = matrices[0],
        .instance_count = 100000);
    free(matrices);
    check_many_places(true);
}

static void the_last_of_seventy_thousand_points_is_pickable(void **state) {
    (void)state;
    float(*xyz)[3] = test_allocate(70000, sizeof *xyz);
    for (int row = 0; row < 175; row++)
        for (int column = 0; column < 400; column++)
            memcpy(xyz[400 * row + column],
                   (float[]){O(0.25f * column + 0.125f, 0.4f * row + 0.2f)}, sizeof *xyz);
    ADD(GLPICK_POINTS, .positions = xyz, .vertex_count = 70000);
    free(xyz);
    view_many_places();
    assert_vertex(PICK(399, 174, POINT), 69999);
    assert_primitive(PICK(399, 180, GLPICK_PICK_PRIMITIVE), 0, 69999);
    assert_vertex(PICK(336, 163, POINT), 65536);
}

static void a_thousand_sheets_are_listed_in_order_without_a_pass_each(void **state) {
    (void)state;
    for (uint32_t i = 0; i < 1000; i++) {
        const double depth = 2 + 0.05 * (i * 377 % 1000);
        ADD(GLPICK_TRIANGLE_FAN, XYZ(RECT(10, 10, 90, 90, depth)), .face_tags = (uint32_t[]){1, 2});
    }
    assert_int_equal(PICK_ALL(30, 60, FACE), 1000);
    for (uint32_t i = 0; i < 1000; i++) {
        assert_int_equal(fixture_listed(i).object.index * 377 % 1000, i);
        assert_near(fixture_listed(i).depth, 2 + 0.05 * i, 1e-9);
    }
    assert_int_equal(PICK_ALL(10, 10, POINT), 1000);
    assert_int_equal(PICK_ALL(10, 10, GLPICK_PICK_LINE), 3000);
    assert_int_equal(PICK_ALL(50, 50, GLPICK_PICK_OBJECT, .radius_px = 3), 1000);
    assert_int_equal(PICK_ALL(50, 50, GLPICK_PICK_GROUP, .radius_px = 3), 2000);
    assert_true(fixture_stats().id_passes <= 5);
    assert_primitive(PICK(30, 60, FACE), 0, 0);
    assert_primitive(PICK(10, 10, POINT), 0, 0);
}

int main(int argc, char **argv) {
    (void)argv;
    const struct CMUnitTest tests[] = {
        FIXTURE_TEST(each_edit_is_seen_by_the_next_pick),
        FIXTURE_TEST(a_moved_vertex_takes_all_its_faces_along),
        FIXTURE_TEST(a_face_that_a_move_makes_concave_is_cut_anew),
        FIXTURE_TEST(many_small_moves_leave_every_vertex_pickable),
        FIXTURE_TEST(arrays_are_copied_unless_borrowed_and_never_written),
        FIXTURE_TEST(a_shared_mesh_moves_in_both_and_outlives_its_first_object),
        FIXTURE_TEST(removal_keeps_numbers_and_makes_the_handle_stale),
        FIXTURE_TEST(a_scene_tells_its_counts_bounds_and_matrices),
        FIXTURE_TEST(a_hundred_thousand_objects_are_told_apart),
        FIXTURE_TEST(a_hundred_thousand_instances_are_told_apart),
        FIXTURE_TEST(the_last_of_seventy_thousand_points_is_pickable),
        FIXTURE_TEST(a_thousand_sheets_are_listed_in_order_without_a_pass_each),
    };
    return RUN_ON_EITHER_ENGINE(tests, argc);
}
