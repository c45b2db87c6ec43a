/* Hard polygons. Triangles that keep the winding and sum to the polygon's area cover it exactly
 * if, besides, their sides cancel down to its outline. */
#include "fixture.h"
#include "scene_data.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define TAU 6.283185307179586

static double outline[100010][3];
static uint32_t corner_count;

static void corner(double x, double y) {
    memcpy(outline[corner_count++], (double[]){x, y, 0}, sizeof *outline);
}

static void corners(const double *xy, size_t count) {
    for (size_t i = 0; i < count; i += 2)
        corner(xy[i], xy[i + 1]);
}

#define CORNERS(...) corners((double[]){__VA_ARGS__}, COUNT_OF(((double[]){__VA_ARGS__})))

/* A side and its opposite sum to 0. */
static uint64_t side_hash(uint32_t from, uint32_t to) {
    test_random low = {(uint64_t)(from < to ? from : to) << 32 | (from < to ? to : from)};
    const uint64_t hash = random_below(&low, UINT32_MAX);
    return from < to ? hash : -hash;
}

/* `matrix` may be NULL. A polygon that is not `simple` has no area to speak of. */
static void check_from(uint32_t start, bool backwards, const double *matrix, bool simple) {
    const uint32_t n = corner_count;
    double(*flat)[3] = test_allocate(n, sizeof *flat),
    (*placed)[3] = test_allocate(n, sizeof *flat);
    uint32_t *triangles = test_allocate(3 * (size_t)n, sizeof *triangles);
    double area = 0, covered = 0, across[3];
    uint64_t sides = 0;
    for (uint32_t i = 0; i < n; i++) {
        memcpy(flat[i], outline[(start + (backwards ? n - i : i)) % n], sizeof *flat);
        matrix_apply(matrix, flat[i], placed[i]);
        area_vector(flat[0], flat[i ? i - 1 : 0], flat[i], across);
        area += across[2];
        sides += side_hash(i, (i + 1) % n);
    }
    const glpick_object face =
        ADD(GLPICK_POLYGON, .position_type = GLPICK_DOUBLE, .positions = placed, .vertex_count = n);
    size_t count;
    assert_ok(
        glpick_object_get_triangles(fixture.scene, face, 0, triangles, 3 * (size_t)n, &count));
    assert_int_equal(count, 3 * (n - 2));
    for (const uint32_t *t = triangles; t < triangles + count; t += 3) {
        assert_true(t[0] < n && t[1] < n && t[2] < n);
        area_vector(flat[t[0]], flat[t[1]], flat[t[2]], across);
        covered += fabs(across[2]);
        sides -= side_hash(t[0], t[1]) + side_hash(t[1], t[2]) + side_hash(t[2], t[0]);
    }
    fixture_clear();
    free(flat);
    free(placed);
    free(triangles);
    assert_that(sides == 0, "from corner %u, the triangles' sides are not the outline", start);
    assert_that(!simple || fabs(covered - fabs(area)) <= 1e-7 * fabs(area),
                "%u corners from corner %u%s%s: the area is %.9g, not %.9g", n, start,
                backwards ? ", backwards" : "", matrix ? ", tilted" : "", covered / 2,
                fabs(area) / 2);
}

/* From up to `starts` corners, both ways round, flat and tilted. */
static void check_outline(uint32_t starts, bool simple) {
    test_random random = {corner_count};
    for (uint32_t i = 0; i < 4 * starts && i < 4 * corner_count; i++) {
        double matrix[16];
        random_matrix(&random, matrix);
        check_from(starts < corner_count ? random_below(&random, corner_count) : i / 4, i % 2,
                   i / 2 % 2 ? matrix : NULL, simple);
    }
    corner_count = 0;
}

static int reset(void **state) {
    corner_count = 0;
    return fixture_setup(state);
}

static void convex_faces_are_fanned_from_their_first_corner(void **state) {
    (void)state;
    for (uint32_t n = 3; n < 12; n++) {
        for (corner_count = 0; corner_count < n;)
            corner(cos(TAU * corner_count / n), sin(TAU * corner_count / n));
        uint32_t got[30];
        size_t count;
        const glpick_object face =
            ADD(GLPICK_FACE_LIST, .position_type = GLPICK_DOUBLE, .positions = outline,
                .vertex_count = n, .face_sizes = &n, .face_count = 1);
        assert_ok(glpick_object_get_triangles(fixture.scene, face, 0, got, 30, &count));
        for (uint32_t i = 0; i + 2 < n; i++)
            assert_memory_equal(got + 3 * i, ((uint32_t[]){0, i + 1, i + 2}), sizeof(uint32_t[3]));
    }
}

static void darts_and_notches_are_covered(void **state) {
    (void)state;
    CORNERS(0, 0, 4, 2, 0, 4, 1, 2);
    check_outline(99, true);
    CORNERS(10, 10, 10, 90, 90, 90, 90, 10, 70, 10, 70, 70, 30, 70, 30, 10);
    check_outline(99, true);
}

static void repeated_and_collinear_corners_add_no_area(void **state) {
    (void)state;
    CORNERS(0, 0, 1, 0, 2, 0, 2, 0, 3, 0, 3, 1, 3, 3, 2, 3, 2, 1, 2, 1, 2, 1, 1, 1, 1, 3, 0, 3, 0,
            0);
    check_outline(99, true);
    CORNERS(0, 0, 4, 2, 0, 4, 1, 2, 1, 2);
    check_outline(99, true);
    CORNERS(0, 0, 4, 0, 4, 2, 7, 2, 4, 2, 4, 4, 2, 4, 2, 1, 2, 4, 0, 4); /* spikes out and in */
    check_outline(99, true);
}

static void keyholes_stay_open(void **state) {
    (void)state;
    CORNERS(0, 0, 9, 0, 9, 9, 0, 9, 0, 0, 3, 3, 3, 6, 6, 6, 6, 3, 3, 3);
    check_outline(99, true);
    CORNERS(0, 0, 9, 0, 9, 5, 7, 3, 7, 1, 5, 1, 5, 3, 7, 3, 9, 5, 0, 5, 0, 0, 1, 1, 1, 3, 3, 3, 3,
            1, 1, 1);
    check_outline(99, true);
    for (int i = 0; i <= 32; i++)
        corner(2 * cos(TAU * (i % 32) / 32), 2 * sin(TAU * (i % 32) / 32));
    for (int i = 32; i >= 0; i--)
        corner(cos(TAU * (i % 32) / 32), sin(TAU * (i % 32) / 32));
    check_outline(99, true);
}

static void parts_that_touch_at_a_corner_are_both_covered(void **state) {
    (void)state;
    CORNERS(0, 0, 2, 0, 2, 2, 4, 2, 4, 4, 2, 4, 2, 2, 0, 2);
    check_outline(99, true);
}

static void comb(int teeth) {
    CORNERS(0, 0, 2 * teeth, 0);
    for (int x = 2 * teeth; x > 0; x -= 2)
        CORNERS(x, 9, x - 1, 9, x - 1, 1, x - 2, 1);
}

static void spiral(int steps, double turns) {
    for (int i = 0; i < 2 * steps; i++) {
        const double turn = turns * (i < steps ? i : 2 * steps - 1 - i) / steps;
        const double radius = 1 + turn + (i < steps ? 0.5 : 0);
        corner(radius * cos(TAU * turn), radius * sin(TAU * turn));
    }
}

static void star(test_random *random, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        const double radius = random_between(random, 0.2, 1);
        corner(radius * cos(TAU * i / count), radius * sin(TAU * i / count));
    }
}

static void combs_spirals_and_stars_are_covered(void **state) {
    (void)state;
    comb(40);
    check_outline(20, true);
    spiral(150, 5);
    check_outline(20, true);
    for (uint32_t seed = 0; seed < fixture_rounds(100); seed++) {
        star(&(test_random){seed}, 4 + seed % 100);
        check_outline(2, true);
    }
}

static void a_hundred_thousand_corners_are_covered(void **state) {
    (void)state;
    comb(25000);
    check_from(0, false, NULL, true);
    corner_count = 0;
    spiral(50000, 40);
    check_from(777, true, NULL, true);
}

/* Halving the outline again and again adds one circumference each time. A fan adds far more. */
static void a_large_smooth_outline_gets_short_diagonals(void **state) {
    (void)state;
    enum { CORNER_COUNT = 4096 };
    static uint32_t triangles[CORNER_COUNT - 2][3];
    for (corner(0.5, 0); corner_count < CORNER_COUNT;)
        corner(cos(TAU * corner_count / (double)CORNER_COUNT),
               sin(TAU * corner_count / (double)CORNER_COUNT));
    const glpick_object face = ADD(GLPICK_POLYGON, .position_type = GLPICK_DOUBLE,
                                   .positions = outline, .vertex_count = CORNER_COUNT);
    assert_ok(glpick_object_get_triangles(fixture.scene, face, 0, *triangles,
                                          3 * COUNT_OF(triangles), NULL));
    double length = 0;
    for (size_t i = 0; i < COUNT_OF(triangles); i++) {
        const double *from = outline[triangles[i][0]], *to = outline[triangles[i][2]];
        length += hypot(to[0] - from[0], to[1] - from[1]);
    }
    assert_that(length < 2 * TAU * log2(CORNER_COUNT), "the diagonals are %g long", length);
}

static void faces_that_cross_themselves_or_have_no_area_still_get_triangles(void **state) {
    (void)state;
    CORNERS(0, 0, 2, 2, 2, 0, 0, 2);
    check_outline(99, false);
    CORNERS(0, 0, 1, 1, 3, 3, 2, 2, 5, 5);
    check_outline(99, false);
    CORNERS(1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1);
    check_outline(99, false);
    test_random random = {3};
    for (int i = 0; i < 2 * 500; i++)
        outline[i / 2][i % 2] = random_below(&random, 20);
    corner_count = 500;
    check_outline(3, false);
}

int main(void) {
#define OUTLINE_TEST(test) cmocka_unit_test_setup_teardown(test, reset, fixture_teardown)
    const struct CMUnitTest tests[] = {
        OUTLINE_TEST(convex_faces_are_fanned_from_their_first_corner),
        OUTLINE_TEST(darts_and_notches_are_covered),
        OUTLINE_TEST(repeated_and_collinear_corners_add_no_area),
        OUTLINE_TEST(keyholes_stay_open),
        OUTLINE_TEST(parts_that_touch_at_a_corner_are_both_covered),
        OUTLINE_TEST(combs_spirals_and_stars_are_covered),
        OUTLINE_TEST(a_hundred_thousand_corners_are_covered),
        OUTLINE_TEST(a_large_smooth_outline_gets_short_diagonals),
        OUTLINE_TEST(faces_that_cross_themselves_or_have_no_area_still_get_triangles),
    };
    return RUN_WITHOUT_GL(tests);
}
