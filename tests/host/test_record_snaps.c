/* Snaps in recorded draws. One unit is one pixel, so each snap point is known from the corners. */
#include "record_fixture.h"

#include <math.h>

/* Two triangles, a segment in front of them that crosses the first's top edge, and a triangle that
 * they cover. */
static void draw_scene(void) {
    glDrawArrays(GL_TRIANGLES, 0, 6);
    glDrawArrays(GL_LINES, 6, 2);
    glDrawArrays(GL_TRIANGLES, 8, 3);
}

static void add_scene(void) {
    record_array(record_link(PLAIN_VERTEX, NULL, WHITE),
                 XYZ(O_AT(20, 20, 10), O_AT(20, 80, 10), O_AT(80, 20, 10), O_AT(80, 20, 10),
                     O_AT(20, 80, 10), O_AT(80, 80, 10), O_AT(30.5f, 5, 5), O_AT(30.5f, 27, 5),
                     O_AT(60, 70, 20), O_AT(72, 70, 20), O_AT(72, 58, 20)));
}

static void each_kind_gives_its_own_point(void **state) {
    (void)state;
    if (!host_can(GLPICK_HOST_CAN_NARROW))
        skip();
    add_scene();
    static const struct {
        uint32_t snap, draw;
        double x, y;
        float point[3];
    } cases[] = {{GLPICK_SNAP_VERTEX, 0, 18, 82, {O_AT(20, 80, 10)}},
                 {GLPICK_SNAP_MIDPOINT, 0, 52, 18, {O_AT(50, 20, 10)}},
                 {GLPICK_SNAP_CENTER, 0, 42, 38, {O_AT(40, 40, 10)}},
                 {GLPICK_SNAP_CROSSING, 1, 31, 21, {O_AT(30.5f, 20, 5)}},
                 {GLPICK_SNAP_EDGE, 0, 65, 18, {O_AT(65.5f, 20, 10)}}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++)
        for (int alone = 0; alone < 2; alone++) {
            const uint32_t snaps = alone ? cases[i].snap : (uint32_t)GLPICK_SNAP_ALL;
            const glpick_hit hit =
                RECORD(draw_scene, cases[i].x, cases[i].y, 0, .radius_px = 5, .snaps = snaps);
            assert_int_equal(hit.snap, cases[i].snap);
            assert_int_equal(drawn_by(hit), cases[i].draw);
            for (int axis = 0; axis < 3; axis++)
                assert_true(fabs(hit.position[axis] - cases[i].point[axis]) < 1e-3);
        }
}

static void a_covered_draw_has_no_snap_points(void **state) {
    (void)state;
    if (!host_can(GLPICK_HOST_CAN_NARROW))
        skip();
    add_scene();
    for (uint32_t flags = 0; flags <= GLPICK_THROUGH; flags += GLPICK_THROUGH) {
        const glpick_hit hit =
            RECORD(draw_scene, 71, 69, 0, .radius_px = 5, .flags = flags, .snaps = GLPICK_SNAP_ALL);
        assert_int_equal(hit.kind, GLPICK_MISS);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        RECORD_TEST(each_kind_gives_its_own_point),
        RECORD_TEST(a_covered_draw_has_no_snap_points),
    };
    return cmocka_run_group_tests(tests, test_context_setup, test_context_teardown);
}
