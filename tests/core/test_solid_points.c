/* Solid points, on clouds whose true surface is known. */
#include "fixture.h"
#include "scene_data.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { BALL_POINTS = 20000, WALL_POINTS = 3000 };
#define SOLID STYLE(.flags = GLPICK_SOLID_POINTS)
#define TURN 6.283185307179586

typedef double point[3];

/* A ball of radius 1 at the origin: evenly covered, or at random and with noise. */
static point *make_ball(bool even, double noise, uint64_t seed) {
    test_random random = {seed};
    point *points = test_allocate(BALL_POINTS, sizeof(point));
    for (int i = 0; i < BALL_POINTS; i++) {
        const double z = even ? 1 - (2.0 * i + 1) / BALL_POINTS : random_between(&random, -1, 1);
        const double angle = TURN * (even ? 0.6180339887498949 * i : random_between(&random, 0, 1));
        const double radius = 1 + random_between(&random, -noise, noise),
                     ring = radius * sqrt(1 - z * z);
        memcpy(points[i], (point){ring * cos(angle), ring * sin(angle), radius * z}, sizeof(point));
    }
    return points;
}

static glpick_object add_cloud(point *points, size_t count) {
    return ADD(GLPICK_POINTS, .position_type = GLPICK_DOUBLE, .positions = points,
               .vertex_count = count, .style = SOLID);
}

static void look_from(const point eye, double fov_degrees, int32_t size) {
    fixture.view = (glpick_view){GLPICK_SIZED(glpick_view), .viewport = {0, 0, size, size}};
    assert_ok(glpick_view_look_at(&fixture.view, eye, (point){0, 0, 0}, (point){0, 1, 0}, NULL));
    assert_ok(glpick_view_perspective(&fixture.view, fov_degrees, 0.1, 1000, NULL));
}

/* A point is of the far side if the cosine between its normal and the way to the eye is below
 * `far_cosine`. */
static void check_ball(point *points, const point eye, int32_t size, double far_cosine) {
    look_from(eye, 75, size);
    SELECT(GLPICK_ELEMENT_VERTEX, BOX(0, 0, size, size));
    uint32_t facing = 0, taken = 0, far = 0;
    for (uint32_t i = 0; i < BALL_POINTS; i++) {
        const point way = {eye[0] - points[i][0], eye[1] - points[i][1], eye[2] - points[i][2]};
        const double cosine = dot3(way, points[i]) / sqrt(dot3(way, way));
        const bool selected = glpick_selection_contains(
            fixture.selection, &(glpick_element){glpick_scene_object(fixture.scene, 0), 0, i, 0});
        facing += cosine > 0;
        taken += cosine > 0 && selected;
        far += cosine < far_cosine && selected;
    }
    assert_that(taken > 0.95 * facing && !far,
                "at %d px: %u of %u that face the camera, and %u from the far side", size, taken,
                facing, far);
}

static void a_box_takes_the_near_side_of_a_ball(void **state) {
    (void)state;
    for (uint32_t round = 0; round < fixture_rounds(2); round++) {
        point *points = make_ball(round == 0, 0, round);
        fixture_clear();
        add_cloud(points, BALL_POINTS);
        check_ball(points, (point){0.4, 0.7, 1.9}, 64, 0);
        check_ball(points, (point){-30, 10, 5}, 4000, 0);
        free(points);
    }
}

static void noise_strays_and_repeats_leave_a_ball_solid(void **state) {
    (void)state;
    point *points = realloc(make_ball(false, 0.004, 7), 2 * BALL_POINTS * sizeof(point));
    assert_non_null(points);
    test_random random = {8};
    for (int i = BALL_POINTS; i < 2 * BALL_POINTS; i++)
        for (int axis = 0; axis < 3; axis++)
            points[i][axis] = i % 100 == 0 ? random_between(&random, -3, 3)
                              : i % 2      ? points[i % 500][axis]
                                           : 0;
    add_cloud(points, 2 * BALL_POINTS);
    check_ball(points, (point){1, 2, 3}, 500, -0.2);
    free(points);
}

/* A sparse wall at z = 0.3, before a dense one at z = -0.3. */
static void clicks_on_the_near_wall_land_on_it(void **state) {
    (void)state;
    static point points[4 * WALL_POINTS];
    test_random random = {1};
    for (int i = 0; i < 4 * WALL_POINTS; i++)
        memcpy(points[i],
               (point){random_between(&random, -1, 1), random_between(&random, -1, 1),
                       i < WALL_POINTS ? 0.3 : -0.3},
               sizeof(point));
    const glpick_object cloud = add_cloud(points, COUNT_OF(points));
    ADD(GLPICK_QUADS, XYZ(SQUARE(9, -2)));
    for (int zoom = 0; zoom < 3; zoom++) {
        look_from((point){0.2, 0.1, 3}, 30 / pow(3, zoom), 600);
        for (int i = 0; i < 81; i++) {
            const int column = i % 9, row = i / 9;
            const glpick_hit hit = PICK(60 + 60 * column, 60 + 60 * row,
                                        i % 2 ? GLPICK_PICK_POINT : GLPICK_PICK_PRIMITIVE);
            assert_that(hit.kind == GLPICK_KIND_POINT && hit.vertices[0] < WALL_POINTS,
                        "zoom %d, click %d: kind %d, z %g", zoom, i, hit.kind, hit.position[2]);
        }
    }
    assert_miss(PICK(300, 300, GLPICK_PICK_FACE));
    assert_primitive(PICK(300, 300, GLPICK_PICK_FACE, .flags = GLPICK_THROUGH), 1, 0);

    /* The surface follows its points, and goes with the flag. */
    const point between = {0, 0, 0};
    bool visible;
    assert_ok(glpick_are_visible(fixture.picker, &fixture.view, NULL, between, 1, &visible));
    assert_false(visible);
    for (int i = 0; i < WALL_POINTS; i++)
        points[i][2] = -1;
    assert_ok(glpick_object_move_vertices(
        fixture.scene, cloud,
        &(glpick_move_desc){GLPICK_SIZED(glpick_move_desc), .position_type = GLPICK_DOUBLE,
                            .positions = points, .count = WALL_POINTS}));
    assert_ok(glpick_are_visible(fixture.picker, &fixture.view, NULL, between, 1, &visible));
    assert_true(visible);
    assert_ok(glpick_object_set_flags(fixture.scene, cloud, GLPICK_SOLID_POINTS, false));
    assert_primitive(PICK(300, 300, GLPICK_PICK_FACE), 1, 0);
}

static void rough_ground_does_not_hide_itself(void **state) {
    (void)state;
    static point points[WALL_POINTS];
    test_random random = {2};
    for (int i = 0; i < WALL_POINTS; i++)
        memcpy(points[i],
               (point){random_between(&random, -1, 1), random_between(&random, -0.003, 0.003),
                       random_between(&random, -1, 1)},
               sizeof(point));
    add_cloud(points, WALL_POINTS);
    look_from((point){0, 0.5, 4}, 60, 400);
    const size_t taken = SELECT(GLPICK_ELEMENT_VERTEX, BOX(0, 0, 400, 400));
    assert_true(taken > WALL_POINTS * 95 / 100);
}

static void points_that_are_no_surface_hide_nothing(void **state) {
    (void)state;
    static point line[100];
    for (int i = 0; i < 100; i++)
        memcpy(line[i], (point){O(i, 50.5)}, sizeof(point));
    add_cloud(line, COUNT_OF(line));
    add_cloud(line, 1);
    ADD(GLPICK_QUADS, XYZ(RECT(0, 0, 100, 100, 20)), .style = SOLID);
    assert_primitive(PICK(50, 50, GLPICK_PICK_FACE), 2, 0);
}

int main(int argc, char **argv) {
    (void)argv;
    const struct CMUnitTest tests[] = {
        FIXTURE_TEST(a_box_takes_the_near_side_of_a_ball),
        FIXTURE_TEST(noise_strays_and_repeats_leave_a_ball_solid),
        FIXTURE_TEST(clicks_on_the_near_wall_land_on_it),
        FIXTURE_TEST(rough_ground_does_not_hide_itself),
        FIXTURE_TEST(points_that_are_no_surface_hide_nothing),
    };
    return RUN_ON_EITHER_ENGINE(tests, argc);
}
