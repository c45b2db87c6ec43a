/* Regions whose answers can be worked out on paper, and what can be done with a selection. */
#include "fixture.h"

#include "support/random.h"

#include <stdlib.h>
#include <string.h>

static void assert_numbers_at(int line, const uint32_t *expected, size_t count) {
    bool same = glpick_selection_count(fixture.selection) == count;
    for (size_t i = 0; i < count && same; i++)
        same = fixture_selected(i).number == expected[i];
    if (!same)
        test_fail_at(__FILE__, line, "the selection's %zu elements are not the %zu expected",
                     glpick_selection_count(fixture.selection), count);
}

#define assert_numbers(...)                                                                        \
    assert_numbers_at(__LINE__, (uint32_t[]){__VA_ARGS__}, COUNT_OF(((uint32_t[]){__VA_ARGS__})))
#define assert_count(count) assert_int_equal(glpick_selection_count(fixture.selection), count)

/* Quads 0 to 24 and vertices 0 to 35, ten pixels apart from (20, 20) on. */
static glpick_object add_board(void) {
    return fixture_add_grid(GLPICK_QUADS, 5, 20, 70);
}

static void a_box_may_overhang_and_have_swapped_corners(void **state) {
    (void)state;
    for (int row = 0; row < 110; row++)
        ADD(GLPICK_QUADS, XYZ(RECT(0, row, 100, row + 1, 10)));
    assert_int_equal(SELECT(GLPICK_ELEMENT_FACE, BOX(10, 95, 20, 105)), 5);
    assert_int_equal(fixture_selected(0).object.index, 95);
    assert_int_equal(SELECT(GLPICK_ELEMENT_FACE, BOX(20, 105, 10, 95), .flags = GLPICK_THROUGH), 5);
    assert_int_equal(SELECT(GLPICK_ELEMENT_FACE, BOX(10, 101, 20, 105), .flags = GLPICK_THROUGH),
                     0);
    assert_int_equal(SELECT(GLPICK_ELEMENT_FACE, BOX(-1e12, -1e12, 1e12, 1e12)), 100);
    assert_int_equal(SELECT(GLPICK_ELEMENT_FACE, BOX(10, 50.5, 10, 60.5)), 0);
}

static void a_box_is_half_open(void **state) {
    (void)state;
    add_board();
    SELECT(GLPICK_ELEMENT_VERTEX, BOX(30, 30, 50, 50));
    assert_numbers(7, 8, 13, 14);
    fixture_clear();
    ADD(GLPICK_POINTS, XYZ(O(0, 0), O(100, 50), O(50, 100)));
    SELECT(GLPICK_ELEMENT_VERTEX, EVERYWHERE);
    assert_numbers(0);
}

static void elements_smaller_than_a_pixel_are_all_selected(void **state) {
    (void)state;
    fixture_add_grid(GLPICK_TRIANGLES, 100, 45, 55);
    for (int rule = GLPICK_TOUCH; rule <= GLPICK_INSIDE; rule++) {
        assert_int_equal(
            SELECT(GLPICK_ELEMENT_FACE, BOX(40, 40, 60, 60), .rule = (glpick_rule)rule), 20000);
        assert_int_equal(
            SELECT(GLPICK_ELEMENT_VERTEX, BOX(40, 40, 60, 60), .rule = (glpick_rule)rule), 10201);
        assert_int_equal(
            SELECT(GLPICK_ELEMENT_EDGE, BOX(40, 40, 60, 60), .rule = (glpick_rule)rule), 30200);
    }
}

static void the_rules_take_touched_centred_and_enclosed_elements(void **state) {
    (void)state;
    add_board();
    SELECT(GLPICK_ELEMENT_FACE, BOX(28, 28, 47, 42));
    assert_numbers(0, 1, 2, 5, 6, 7, 10, 11, 12);
    SELECT(GLPICK_ELEMENT_FACE, BOX(28, 28, 47, 42), .rule = GLPICK_CENTER);
    assert_numbers(6, 7);
    SELECT(GLPICK_ELEMENT_FACE, BOX(28, 28, 47, 42), .rule = GLPICK_INSIDE);
    assert_numbers(6);
    SELECT(GLPICK_ELEMENT_FACE, BOX(41.1, 41.1, 41.2, 41.2), .flags = GLPICK_THROUGH);
    assert_numbers(12);
    SELECT(GLPICK_ELEMENT_FACE, SHAPE(GLPICK_CIRCLE, 45, 45, 7));
    assert_numbers(7, 11, 12, 13, 17);
}

static void a_box_touches_a_face_that_is_seen_edge_on(void **state) {
    (void)state;
    ADD(GLPICK_TRIANGLES, XYZ(O_AT(10, 50, 10), O_AT(90, 50, 10), O_AT(90, 50, 30)));
    for (uint32_t flags = 0; flags <= GLPICK_THROUGH; flags += GLPICK_THROUGH) {
        assert_int_equal(SELECT(GLPICK_ELEMENT_FACE, BOX(20, 45, 30, 55), .flags = flags), 1);
        assert_int_equal(SELECT(GLPICK_ELEMENT_FACE, BOX(20, 51, 30, 55), .flags = flags), 0);
    }
}

static void a_lasso_follows_the_even_odd_rule(void **state) {
    (void)state;
    ADD(GLPICK_POINTS, XYZ(O(50, 50), O(50, 20), O(20, 20), O(25, 40)));
    SELECT(GLPICK_ELEMENT_VERTEX, SHAPE(GLPICK_LASSO, 50, 5, 78, 90, 5, 36, 95, 36, 22, 90));
    assert_numbers(1, 3);
    fixture_clear();
    /* The lasso's slot enters the quad, though all four corners are inside. */
    ADD(GLPICK_QUADS, XYZ(RECT(20, 20, 80, 80, 10)));
    assert_int_equal(
        SELECT(GLPICK_ELEMENT_FACE, .rule = GLPICK_INSIDE,
               SHAPE(GLPICK_LASSO, 10, 10, 10, 90, 90, 90, 90, 10, 52, 10, 50, 30, 48, 10)),
        0);
}

static void groups_and_objects_follow_the_rules_as_wholes(void **state) {
    (void)state;
    ADD(GLPICK_QUADS,
        XYZ(RECT(10, 10, 20, 20, 10), RECT(30, 10, 40, 20, 10), RECT(50, 10, 60, 20, 10),
            RECT(70, 10, 80, 20, 10)),
        .face_tags = (uint32_t[]){4, 4, 2, GLPICK_NONE});
    SELECT(GLPICK_ELEMENT_GROUP, EVERYWHERE);
    assert_numbers(2, 4, GLPICK_NONE);
    SELECT(GLPICK_ELEMENT_GROUP, BOX(25, 0, 65, 30), .rule = GLPICK_INSIDE);
    assert_numbers(2);
    SELECT(GLPICK_ELEMENT_GROUP, BOX(22, 0, 28, 30), .rule = GLPICK_CENTER);
    assert_numbers(4);
    assert_int_equal(SELECT(GLPICK_ELEMENT_OBJECT, BOX(42, 0, 48, 30)), 0);
    assert_int_equal(SELECT(GLPICK_ELEMENT_OBJECT, BOX(42, 0, 48, 30), .rule = GLPICK_CENTER), 1);
    assert_int_equal(SELECT(GLPICK_ELEMENT_OBJECT, BOX(0, 0, 75, 30), .rule = GLPICK_INSIDE), 0);
    assert_int_equal(SELECT(GLPICK_ELEMENT_OBJECT, BOX(0, 0, 85, 30), .rule = GLPICK_INSIDE), 1);
}

static bool count_call(void *calls, const glpick_hit *candidate) {
    (void)candidate;
    ++*(size_t *)calls;
    return true;
}

static void an_object_or_a_group_is_not_searched_once_it_is_selected(void **state) {
    (void)state;
    enum { LINES = 20000, GROUPS = 4 };
    double(*xyz)[3] = test_allocate(2 * (size_t)LINES, sizeof *xyz);
    uint32_t *tags = test_allocate(LINES, sizeof *tags);
    for (size_t i = 0; i < 2 * (size_t)LINES; i++) {
        const double y = 5 + 45.0 * (double)i / LINES;
        memcpy(xyz[i], (double[]){O_AT(i % 2 ? 95 : 5, y, 10)}, sizeof *xyz);
        tags[i / 2] = (uint32_t)(i / 2 % GROUPS);
    }
    ADD(GLPICK_LINES, .position_type = GLPICK_DOUBLE, .positions = xyz,
        .vertex_count = 2 * (size_t)LINES, .line_tags = tags);
    free(xyz);
    free(tags);
    size_t calls = 0;
    assert_int_equal(
        SELECT(GLPICK_ELEMENT_OBJECT, EVERYWHERE, .filter = count_call, .filter_context = &calls),
        1);
    assert_int_equal(calls, 1);
    calls = 0;
    SELECT(GLPICK_ELEMENT_GROUP, EVERYWHERE, .filter = count_call, .filter_context = &calls);
    assert_numbers(0, 1, 2, 3);
    assert_int_equal(calls, GROUPS);
}

static void a_face_is_touched_through_a_gap_between_pixel_centres(void **state) {
    (void)state;
    ADD(GLPICK_QUADS,
        XYZ(RECT(10, 10, 90, 90, 12), RECT(0, 0, 31.1, 100, 10), RECT(31.2, 0, 100, 100, 10),
            RECT(0, 0, 100, 62.6, 9), RECT(0, 62.7, 100, 100, 9), RECT(10, 10, 30, 90, 11)));
    SELECT(GLPICK_ELEMENT_FACE, EVERYWHERE);
    assert_numbers(0, 1, 2, 3, 4);
    SELECT(GLPICK_ELEMENT_FACE, BOX(31.3, 0, 100, 100));
    assert_numbers(2, 3, 4);
}

static void a_face_thinner_than_a_pixel_shows_through_a_cut_out(void **state) {
    (void)state;
    const uint8_t alpha[10] = {255, 255, 0, 255, 255, 255, 255, 255, 255, 255};
    glpick_material *slotted;
    assert_ok(
        glpick_material_create(fixture.scene,
                               &(glpick_material_desc){GLPICK_SIZED(glpick_material_desc),
                                                       .alpha = alpha, .width = 10, .height = 1},
                               &slotted));
    ADD(GLPICK_QUADS, XYZ(RECT(0, 0, 100, 100, 10)), .uvs = (float[]){0, 0, 0, 1, 1, 1, 1, 0},
        .materials = &slotted, .material_count = 1, .style = STYLE(.flags = GLPICK_UNPICKABLE));
    glpick_material_release(slotted);
    ADD(GLPICK_QUADS, XYZ(RECT(5, 40.1, 95, 40.3, 11), RECT(35, 50.1, 95, 50.3, 11),
                          RECT(5, 60, 95, 70, 12), RECT(35, 60, 95, 70, 11)));
    SELECT(GLPICK_ELEMENT_FACE, EVERYWHERE);
    assert_numbers(0, 2);
}

static void a_closed_object_does_not_hide_its_own_centre(void **state) {
    (void)state;
    fixture.view = camera_p();
    ADD(GLPICK_QUADS, CUBE);
    assert_int_equal(SELECT(GLPICK_ELEMENT_OBJECT, BOX(48, 48, 52, 52), .rule = GLPICK_CENTER), 1);
    ADD(GLPICK_QUADS, XYZ(SQUARE(0.1, -2)), .style = STYLE(.flags = GLPICK_UNPICKABLE));
    assert_int_equal(SELECT(GLPICK_ELEMENT_OBJECT, BOX(48, 48, 52, 52), .rule = GLPICK_CENTER), 0);
}

enum { SLOTS = 2 * 2 * 25 }; /* objects, instances, faces */

static glpick_element slot_element(uint32_t slot) {
    return (glpick_element){glpick_scene_object(fixture.scene, slot / 50), slot / 25 % 2, slot % 25,
                            0};
}

static void set_operations_match_a_table_of_flags(void **state) {
    (void)state;
    for (int i = 0; i < 2; i++)
        assert_ok(glpick_object_set_instances(
            fixture.scene, add_board(), (double[]){SCALING(1, 1, 1), TRANSLATION(0, 0, -5)}, 2));
    fixture.selection = glpick_selection_create(fixture.scene, GLPICK_ELEMENT_FACE);
    glpick_selection *other = glpick_selection_create(fixture.scene, GLPICK_ELEMENT_FACE);
    test_random random = {11};
    bool held[SLOTS] = {false};
    for (int round = 0; round < 300; round++) {
        bool given[SLOTS] = {false};
        glpick_element elements[SLOTS];
        const uint32_t count = random_below(&random, SLOTS), op = random_below(&random, 6);
        for (uint32_t i = 0; i < count; i++) {
            const uint32_t slot = random_below(&random, round % 3 ? SLOTS : 25);
            given[slot] = true;
            elements[i] = slot_element(slot);
        }
        assert_ok(glpick_selection_edit(other, GLPICK_REPLACE, elements, count));
        assert_ok(op == 5     ? glpick_selection_invert(fixture.selection)
                  : round % 2 ? glpick_selection_edit(fixture.selection, op, elements, count)
                              : glpick_selection_combine(fixture.selection, op, other));
        size_t listed = 0;
        for (uint32_t slot = 0; slot < SLOTS; slot++) {
            const bool a = held[slot], b = given[slot];
            const glpick_element element = slot_element(slot);
            held[slot] = (bool[]){b, a || b, a && !b, a != b, a && b, !a}[op];
            assert_int_equal(glpick_selection_contains(fixture.selection, &element), held[slot]);
            if (held[slot]) {
                const glpick_element next = fixture_selected(listed++);
                assert_memory_equal(&next, &element, sizeof next);
            }
        }
        assert_count(listed);
        assert_false(glpick_selection_get(fixture.selection, listed, elements));
    }
    glpick_selection_destroy(other);
}

static void regions_and_a_selection_itself_combine_into_it(void **state) {
    (void)state;
    add_board();
    SELECT(GLPICK_ELEMENT_VERTEX, BOX(15, 15, 45, 25));
    assert_ok(glpick_select(fixture.picker, &fixture.view, REGION(BOX(35, 15, 55, 25)),
                            GLPICK_TOGGLE, fixture.selection));
    assert_numbers(0, 1, 3);
    assert_ok(glpick_select(fixture.picker, &fixture.view, REGION(BOX(25, 15, 35, 25)),
                            GLPICK_SUBTRACT, fixture.selection));
    assert_ok(glpick_selection_combine(fixture.selection, GLPICK_ADD, fixture.selection));
    assert_numbers(0, 3);
    assert_ok(glpick_selection_combine(fixture.selection, GLPICK_TOGGLE, fixture.selection));
    assert_count(0);
}

static void growing_and_shrinking_move_by_one_neighbour(void **state) {
    (void)state;
    const glpick_object board = add_board();
    SELECT(GLPICK_ELEMENT_VERTEX, BOX(39, 39, 41, 41));
    assert_ok(glpick_selection_grow(fixture.selection));
    assert_numbers(8, 13, 14, 15, 20);
    assert_ok(glpick_selection_shrink(fixture.selection));
    assert_numbers(14);

    SELECT(GLPICK_ELEMENT_FACE, BOX(44, 44, 46, 46));
    assert_ok(glpick_selection_grow(fixture.selection));
    assert_numbers(6, 7, 8, 11, 12, 13, 16, 17, 18);
    assert_ok(glpick_selection_shrink(fixture.selection));
    assert_numbers(12);

    SELECT(GLPICK_ELEMENT_EDGE, BOX(44, 39, 46, 41));
    assert_ok(glpick_selection_grow(fixture.selection));
    assert_numbers(8, 9, 13, 14, 14, 15, 15);
    assert_ok(glpick_selection_shrink(fixture.selection));
    assert_count(1);
    assert_int_equal(fixture_selected(0).other, 15);
    assert_true(glpick_selection_contains(fixture.selection, &(glpick_element){board, 0, 15, 14}));
}

static void connected_stays_within_a_part_and_an_instance(void **state) {
    (void)state;
    ADD(GLPICK_TRIANGLES,
        XYZ(O(10, 10), O(10, 20), O(20, 15), O(30, 10), O(30, 20), O(50, 10), O(50, 20), O(60, 15)),
        INDICES(0, 1, 2, 5, 6, 7, 2, 4, 3),
        .instances = (double[]){SCALING(1, 1, 1), TRANSLATION(0, -50, 0)}, .instance_count = 2);
    const size_t counts[] = {5, 6, 2};
    for (int kind = GLPICK_ELEMENT_VERTEX; kind <= GLPICK_ELEMENT_FACE; kind++) {
        SELECT((glpick_element_kind)kind, BOX(8, 58, 13, 66));
        assert_ok(glpick_selection_connected(fixture.selection));
        assert_count(counts[kind]);
        assert_int_equal(fixture_selected(0).instance, 1);
    }
}

static void conversion_goes_down_to_all_parts_and_up_to_wholes(void **state) {
    (void)state;
    add_board();
    SELECT(GLPICK_ELEMENT_FACE, BOX(44, 44, 56, 46));
    assert_ok(glpick_selection_convert(fixture.selection, GLPICK_ELEMENT_EDGE, false));
    assert_count(7);
    assert_ok(glpick_selection_convert(fixture.selection, GLPICK_ELEMENT_VERTEX, false));
    assert_int_equal(glpick_selection_kind(fixture.selection), GLPICK_ELEMENT_VERTEX);
    assert_numbers(14, 15, 16, 20, 21, 22);
    assert_ok(glpick_selection_convert(fixture.selection, GLPICK_ELEMENT_FACE, false));
    assert_numbers(12, 13);
    assert_ok(glpick_selection_convert(fixture.selection, GLPICK_ELEMENT_EDGE, false));
    assert_ok(glpick_selection_convert(fixture.selection, GLPICK_ELEMENT_FACE, true));
    assert_numbers(7, 8, 11, 12, 13, 14, 17, 18);
    SELECT(GLPICK_ELEMENT_VERTEX, BOX(39, 39, 41, 41));
    assert_ok(glpick_selection_convert(fixture.selection, GLPICK_ELEMENT_EDGE, true));
    assert_numbers(8, 13, 14, 14);
    assert_ok(glpick_selection_convert(fixture.selection, GLPICK_ELEMENT_GROUP, false));
    assert_numbers(GLPICK_NONE);
    assert_ok(glpick_selection_convert(fixture.selection, GLPICK_ELEMENT_OBJECT, false));
    assert_ok(glpick_selection_convert(fixture.selection, GLPICK_ELEMENT_EDGE, false));
    assert_count(60);
}

static void inverting_skips_unused_vertices_and_objects_that_cannot_answer(void **state) {
    (void)state;
    ADD(GLPICK_LINES, XYZ(O(10, 10), O(20, 20), O(30, 30), O(40, 40)), INDICES(0, 2));
    ADD(GLPICK_POINTS, XYZ(O(50, 50)), .style = STYLE(.flags = GLPICK_HIDDEN));
    ADD(GLPICK_POINTS, XYZ(O(50, 50)), .style = STYLE(.flags = GLPICK_UNPICKABLE));
    SELECT(GLPICK_ELEMENT_VERTEX, BOX(0, 0, 15, 15));
    assert_ok(glpick_selection_invert(fixture.selection));
    assert_numbers(2);
}

static void elements_of_removed_objects_and_instances_drop_out(void **state) {
    (void)state;
    const glpick_object first = add_board();
    const glpick_object second =
        ADD(GLPICK_POINTS, XYZ(O(5, 5)),
            .instances = (double[]){SCALING(1, 1, 1), TRANSLATION(1, 0, 0)}, .instance_count = 2);
    assert_int_equal(SELECT(GLPICK_ELEMENT_VERTEX, EVERYWHERE), 38);
    assert_ok(glpick_scene_remove(fixture.scene, first));
    add_board();
    assert_count(2);
    assert_ok(glpick_object_set_instances(fixture.scene, second, NULL, 1));
    assert_count(1);
}

static void elements_that_the_scene_lacks_are_refused(void **state) {
    (void)state;
    const glpick_object board = add_board();
    const struct {
        glpick_element_kind kind;
        glpick_element element;
    } cases[] = {
        {GLPICK_ELEMENT_VERTEX, {board, 0, 36, 0}}, {GLPICK_ELEMENT_VERTEX, {board, 1, 0, 0}},
        {GLPICK_ELEMENT_EDGE, {board, 0, 0, 7}},    {GLPICK_ELEMENT_EDGE, {board, 0, 0, 99}},
        {GLPICK_ELEMENT_FACE, {board, 0, 25, 0}},   {GLPICK_ELEMENT_GROUP, {board, 0, 3, 0}},
        {GLPICK_ELEMENT_OBJECT, {{7, 1}, 0, 0, 0}}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const size_t count = SELECT(cases[i].kind, EVERYWHERE);
        assert_that(glpick_selection_edit(fixture.selection, GLPICK_REPLACE, &cases[i].element, 1) <
                        0,
                    "case %zu was taken", i);
        assert_true(*glpick_selection_error(fixture.selection));
        assert_count(count);
    }
    glpick_selection *faces = glpick_selection_create(fixture.scene, GLPICK_ELEMENT_FACE);
    assert_status(glpick_selection_combine(fixture.selection, GLPICK_ADD, faces),
                  GLPICK_ERROR_ARGUMENT);
    assert_mentions(glpick_selection_error(fixture.selection), "kind");
    glpick_selection_destroy(faces);
    assert_null(glpick_selection_create(fixture.scene, (glpick_element_kind)5));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        FIXTURE_TEST(a_box_may_overhang_and_have_swapped_corners),
        FIXTURE_TEST(a_box_is_half_open),
        FIXTURE_TEST(elements_smaller_than_a_pixel_are_all_selected),
        FIXTURE_TEST(the_rules_take_touched_centred_and_enclosed_elements),
        FIXTURE_TEST(a_box_touches_a_face_that_is_seen_edge_on),
        FIXTURE_TEST(a_lasso_follows_the_even_odd_rule),
        FIXTURE_TEST(groups_and_objects_follow_the_rules_as_wholes),
        FIXTURE_TEST(an_object_or_a_group_is_not_searched_once_it_is_selected),
        FIXTURE_TEST(a_face_is_touched_through_a_gap_between_pixel_centres),
        FIXTURE_TEST(a_face_thinner_than_a_pixel_shows_through_a_cut_out),
        FIXTURE_TEST(a_closed_object_does_not_hide_its_own_centre),
        FIXTURE_TEST(set_operations_match_a_table_of_flags),
        FIXTURE_TEST(regions_and_a_selection_itself_combine_into_it),
        FIXTURE_TEST(growing_and_shrinking_move_by_one_neighbour),
        FIXTURE_TEST(connected_stays_within_a_part_and_an_instance),
        FIXTURE_TEST(conversion_goes_down_to_all_parts_and_up_to_wholes),
        FIXTURE_TEST(inverting_skips_unused_vertices_and_objects_that_cannot_answer),
        FIXTURE_TEST(elements_of_removed_objects_and_instances_drop_out),
        FIXTURE_TEST(elements_that_the_scene_lacks_are_refused),
    };
    return RUN_WITHOUT_GL(tests);
}
