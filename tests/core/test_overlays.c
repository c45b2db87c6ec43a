/* What gizmos and x-ray need: overlays, picks that look through, a radius for faces, and picking
 * several views by turns. */
#include "fixture.h"

static void an_overlay_wins_over_what_is_in_front(void **state) {
    (void)state;
    ADD(GLPICK_QUADS, XYZ(RECT(10, 10, 90, 90, 10)));
    const glpick_style *overlay = STYLE(.flags = GLPICK_OVERLAY);
    const glpick_object handle = ADD(
        GLPICK_QUADS, XYZ(RECT(20, 20, 40, 40, 30), RECT(30, 30, 50, 50, 20)), .style = overlay);
    ADD(GLPICK_LINES, XYZ(O_AT(70, 20, 30), O_AT(70, 80, 30)), .style = overlay);
    for (uint32_t flags = 0; flags <= (fixture.loader ? GLPICK_PIXELS_ONLY : 0u);
         flags += GLPICK_PIXELS_ONLY) {
        assert_primitive(PICK(25, 25, GLPICK_PICK_FACE, .flags = flags), 1, 0);
        assert_primitive(PICK(35, 35, GLPICK_PICK_FACE, .flags = flags), 1, 1);
        assert_primitive(PICK(73, 50, GLPICK_PICK_PRIMITIVE, .flags = flags), 2, 0);
        assert_primitive(PICK(60, 70, GLPICK_PICK_PRIMITIVE, .flags = flags), 0, 0);
        assert_miss(PICK(40, 40, GLPICK_PICK_POINT, .flags = flags));
    }
    int32_t objects[2];
    assert_ok(glpick_pick_many(
        fixture.picker, &fixture.view, QUERY(0, 0, GLPICK_PICK_FACE), (double[]){25, 25, 60, 70}, 2,
        &(glpick_hit_arrays){GLPICK_SIZED(glpick_hit_arrays), .objects = objects}));
    assert_true(objects[0] == 1 && objects[1] == 0);
    assert_ok(glpick_object_set_flags(fixture.scene, handle, GLPICK_HIDDEN, true));
    assert_primitive(PICK(25, 25, GLPICK_PICK_FACE), 0, 0);
}

static bool is_of_object_two(void *context, const glpick_hit *candidate) {
    (void)context;
    return candidate->object.index == 2;
}

static void a_pick_can_look_through(void **state) {
    (void)state;
    ADD(GLPICK_QUADS, XYZ(RECT(10, 10, 90, 90, 10)), .style = STYLE(.flags = GLPICK_UNPICKABLE));
    ADD(GLPICK_QUADS, XYZ(RECT(30, 30, 70, 70, 20)));
    ADD(GLPICK_TRIANGLES, XYZ(O_AT(33, 33, 30), O_AT(33, 69, 30), O_AT(69, 69, 30)));
    assert_miss(PICK(33, 33, GLPICK_PICK_AUTO));
    assert_primitive(PICK(33, 33, GLPICK_PICK_POINT, .flags = GLPICK_THROUGH), 2, 0);
    assert_edge(PICK(51, 50, GLPICK_PICK_LINE, .flags = GLPICK_THROUGH), 0, 2);
    assert_primitive(PICK(40, 60, GLPICK_PICK_FACE, .flags = GLPICK_THROUGH), 1, 0);
    assert_primitive(PICK(40, 60, GLPICK_PICK_TRIANGLE, .flags = GLPICK_THROUGH), 2, 0);
    assert_primitive(
        PICK(40, 60, GLPICK_PICK_FACE, .flags = GLPICK_THROUGH, .filter = is_of_object_two), 2, 0);
    assert_miss(PICK(20, 20, GLPICK_PICK_FACE, .flags = GLPICK_THROUGH));
}

static void faces_have_a_radius_of_their_own(void **state) {
    (void)state;
    ADD(GLPICK_QUADS, XYZ(RECT(10, 10, 60, 60, 10)));
    const uint32_t mode = GLPICK_PICK_POINT | GLPICK_PICK_FACE;
    assert_miss(PICK(64, 35, mode));
    assert_primitive(PICK(64, 35, mode, .face_radius_px = 6), 0, 0);
    assert_primitive(PICK(64, 35, mode, .radius_px = 12), 0, 0);
    assert_miss(PICK(64, 35, mode, .radius_px = 12, .face_radius_px = GLPICK_RADIUS_ZERO));
    assert_vertex(PICK(70, 60, mode, .radius_px = 12, .face_radius_px = GLPICK_RADIUS_ZERO), 2);
    glpick_hit hit = {GLPICK_SIZED(glpick_hit)};
    assert_status(
        glpick_pick(fixture.picker, &fixture.view, QUERY(1, 1, 0, .face_radius_px = -2), &hit),
        GLPICK_ERROR_ARGUMENT);
    assert_mentions(glpick_picker_error(fixture.picker), "face radius");
}

static void a_hit_says_whether_a_face_is_seen_from_behind(void **state) {
    (void)state;
    fixture.view = camera_p();
    const glpick_object cube = ADD(GLPICK_QUADS, CUBE);
    for (int mirror = 1; mirror >= -1; mirror -= 2) {
        assert_ok(
            glpick_object_set_transform(fixture.scene, cube, (double[]){SCALING(mirror, 1, 1)}));
        assert_int_equal(PICK_ALL(50, 50, GLPICK_PICK_FACE), 2);
        assert_true(!fixture_listed(0).back_facing && fixture_listed(1).back_facing);
        /* This ray leaves by a side, whose normal is square to the view's axis. */
        assert_int_equal(PICK_ALL(60, 50, GLPICK_PICK_FACE), 2);
        assert_true(fixture_listed(1).back_facing && fixture_listed(1).primitive > 1);
    }
}

static void a_list_is_copied_out_in_one_call(void **state) {
    (void)state;
    ADD(GLPICK_QUADS, XYZ(RECT(0, 0, 90, 90, 30), RECT(0, 0, 90, 90, 10), RECT(0, 0, 90, 90, 20)));
    assert_int_equal(PICK_ALL(40, 50, GLPICK_PICK_FACE), 3);
    int32_t primitives[2];
    double depths[2];
    const glpick_hit_arrays arrays = {GLPICK_SIZED(glpick_hit_arrays), .primitives = primitives,
                                      .depths = depths};
    assert_ok(glpick_picker_get_hits(fixture.picker, 1, 2, &arrays));
    assert_true(primitives[0] == 2 && primitives[1] == 0);
    assert_near(depths[1], 30, 1e-9);
    assert_status(glpick_picker_get_hits(fixture.picker, 2, 2, &arrays), GLPICK_ERROR_ARGUMENT);
    assert_mentions(glpick_picker_error(fixture.picker), "hit 3");
}

static void views_and_layers_that_take_turns_stay_cached(void **state) {
    (void)state;
    const glpick_object near =
        ADD(GLPICK_QUADS, XYZ(RECT(10, 10, 60, 60, 10)), .style = STYLE(.layers = 1));
    ADD(GLPICK_QUADS, XYZ(RECT(10, 10, 60, 60, 20)), .style = STYLE(.layers = 2));
    ADD(GLPICK_QUADS, XYZ(SQUARE(2, -4)), .style = STYLE(.layers = 3));
    for (int frame = 0; frame < 100; frame++) {
        fixture.view = camera_o();
        assert_primitive(PICK(45, 45, GLPICK_PICK_FACE, .layers = 1), 0, 0);
        assert_primitive(PICK(45, 45, GLPICK_PICK_FACE, .layers = 2), 1, 0);
        fixture.view = camera_p();
        assert_primitive(PICK(45, 45, GLPICK_PICK_FACE, .layers = 2), 2, 0);
    }
    assert_int_equal(fixture_stats().id_passes, fixture.loader ? 3 : 0);
    assert_ok(glpick_object_hide_faces(fixture.scene, near, NULL, 1, true));
    fixture.view = camera_o();
    assert_miss(PICK(45, 45, GLPICK_PICK_FACE, .layers = 1));
}

int main(int argc, char **argv) {
    (void)argv;
    const struct CMUnitTest tests[] = {
        FIXTURE_TEST(an_overlay_wins_over_what_is_in_front),
        FIXTURE_TEST(a_pick_can_look_through),
        FIXTURE_TEST(faces_have_a_radius_of_their_own),
        FIXTURE_TEST(a_hit_says_whether_a_face_is_seen_from_behind),
        FIXTURE_TEST(a_list_is_copied_out_in_one_call),
        FIXTURE_TEST(views_and_layers_that_take_turns_stay_cached),
    };
    return RUN_ON_EITHER_ENGINE(tests, argc);
}
