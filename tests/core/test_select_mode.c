/* Selection mode's rules, on scenes whose records can be worked out on paper. */
#include "fixture.h"

#include <glpick/select_mode.h>
#include <math.h>

#define UNTOUCHED 0xabababab

static glpick_selector *selector;
static uint32_t buffer[512];

static int setup(void **state) {
    fixture_setup(state);
    selector = glpick_selector_create(fixture.scene);
    for (size_t i = 0; i < COUNT_OF(buffer); i++)
        buffer[i] = UNTOUCHED;
    return 0;
}

static int teardown(void **state) {
    glpick_selector_destroy(selector);
    return fixture_teardown(state);
}

static void begin(size_t words) {
    assert_ok(glpick_select_buffer(selector, words, buffer));
    assert_ok(glpick_render_mode(selector, GLPICK_SELECT, NULL));
    assert_ok(glpick_selector_set_view(selector, &fixture.view));
}

static int32_t end(void) {
    int32_t hits = -7;
    assert_ok(glpick_render_mode(selector, GLPICK_RENDER, &hits));
    return hits;
}

static glpick_status draw_quad(double x0, double x1, double depth) {
    return glpick_selector_draw_arrays(selector,
                                       MESH(GLPICK_QUADS, XYZ(RECT(x0, 40, x1, 60, depth))), 0);
}

static size_t count_records(void) {
    size_t count = 0;
    glpick_select_record record;
    for (size_t place = 0; glpick_selector_next_record(selector, &place, &record);)
        count++;
    return count;
}

static void hidden_primitives_are_hit_with_their_depths(void **state) {
    (void)state;
    const double quads[][3] = {{0, 20, 10}, {40, 60, 10}, {80, 100, 10}, {40, 60, 20}};
    begin(64);
    assert_ok(glpick_pick_matrix(selector, 50, 50, 10, 10));
    assert_ok(glpick_push_name(selector, 0));
    for (uint32_t i = 0; i < 4; i++) {
        assert_ok(glpick_load_name(selector, i + 1));
        assert_ok(draw_quad(quads[i][0], quads[i][1], quads[i][2]));
    }
    assert_int_equal(end(), 2);
    size_t place = 0;
    glpick_select_record record;
    for (uint32_t i = 0; i < 2; i++) {
        assert_true(glpick_selector_next_record(selector, &place, &record));
        assert_int_equal(record.name_count, 1);
        assert_int_equal(record.names[0], 2 + 2 * i);
        assert_near(record.min_depth, (9.0 + 10 * i) / 99 * UINT32_MAX, 0.51);
        assert_int_equal(record.max_depth, record.min_depth);
    }
    assert_false(glpick_selector_next_record(selector, &place, &record));
}

static int32_t select_100_quads(size_t words) {
    begin(words);
    for (uint32_t i = 0; i < 100; i++) {
        assert_ok(glpick_push_name(selector, i));
        assert_ok(draw_quad(i + 0.2, i + 0.8, 10));
        assert_ok(glpick_pop_name(selector));
    }
    return end();
}

static void overflow_gives_minus_one_and_writes_nothing_past_the_end(void **state) {
    (void)state;
    assert_int_equal(select_100_quads(0), -1);
    assert_int_equal(buffer[0], UNTOUCHED);
    assert_int_equal(select_100_quads(399), -1);
    assert_int_equal(buffer[396], 1);
    assert_int_equal(buffer[399], UNTOUCHED);
    assert_int_equal(count_records(), 99);
    assert_int_equal(select_100_quads(400), 100);
    assert_int_equal(buffer[399], 99);
    assert_int_equal(buffer[400], UNTOUCHED);
    assert_int_equal(count_records(), 100);
}

static void a_region_needs_no_buffer(void **state) {
    (void)state;
    for (int i = 0; i < 100; i++)
        ADD(GLPICK_QUADS, XYZ(RECT(i + 0.2, 40, i + 0.8, 60, 10)));
    assert_int_equal(SELECT(GLPICK_ELEMENT_OBJECT, EVERYWHERE), 100);
}

static void depths_are_those_of_the_clipped_primitive(void **state) {
    (void)state;
    begin(64);
    assert_ok(glpick_pick_matrix(selector, 50, 50, 10, 10));
    assert_ok(glpick_selector_draw_arrays(
        selector, MESH(GLPICK_LINES, XYZ(O_AT(0, 50, 1), O_AT(100, 50, 100))), 0));
    assert_int_equal(end(), 1);
    assert_int_equal(buffer[0], 0);
    assert_near(buffer[1], 0.45 * UINT32_MAX, 0.51);
    assert_near(buffer[2], 0.55 * UINT32_MAX, 0.51);
}

static void concave_polygons_are_not_hit_in_their_notch(void **state) {
    (void)state;
    const glpick_mesh_desc *u =
        MESH(GLPICK_POLYGON, XYZ(O(10, 10), O(10, 90), O(90, 90), O(90, 10), O(70, 10), O(70, 70),
                                 O(30, 70), O(30, 10)));
    for (int x = 20; x <= 50; x += 30) {
        begin(64);
        assert_ok(glpick_pick_matrix(selector, x, 60, 4, 4));
        assert_ok(glpick_selector_draw_arrays(selector, u, 0));
        assert_int_equal(end(), x == 20);
    }
}

static void instances_and_primitives_can_be_named(void **state) {
    (void)state;
    const glpick_object grid = fixture_add_grid(GLPICK_QUADS, 100, 0, 100);
    const double instances[] = {TRANSLATION(0, 0, 0), TRANSLATION(200, 0, 0), TRANSLATION(1, 0, 0)};
    assert_ok(glpick_object_set_instances(fixture.scene, grid, instances, 3));
    begin(64);
    assert_ok(glpick_pick_matrix(selector, 31, 79.5, 0.5, 0.5));
    assert_ok(glpick_push_name(selector, 9));
    assert_ok(glpick_selector_draw_object(selector, grid,
                                          GLPICK_NAME_INSTANCES | GLPICK_NAME_PRIMITIVES));
    assert_int_equal(end(), 4);
    const uint32_t stacks[][3] = {{9, 0, 2030}, {9, 0, 2031}, {9, 2, 2029}, {9, 2, 2030}};
    for (int i = 0; i < 4; i++)
        assert_memory_equal(buffer + 6 * i + 3, stacks[i], sizeof stacks[i]);
}

static void hidden_unpickable_and_removed_objects_are_not_hit(void **state) {
    (void)state;
    const glpick_object quad = ADD(GLPICK_QUADS, XYZ(RECT(0, 0, 50, 50, 10)));
    for (uint32_t flags = 0; flags <= GLPICK_UNPICKABLE; flags++) {
        assert_ok(glpick_object_set_style(fixture.scene, quad, STYLE(.flags = flags)));
        begin(64);
        assert_ok(glpick_selector_draw_object(selector, quad, 0));
        assert_int_equal(end(), !flags);
    }
    assert_ok(glpick_scene_remove(fixture.scene, quad));
    begin(64);
    assert_status(glpick_selector_draw_object(selector, quad, 0), GLPICK_ERROR_STALE);
}

static void arrays_take_floats_and_skip_instances_that_are_scaled_to_nothing(void **state) {
    (void)state;
    const float instances[] = {SCALING(0, 0, 0), SCALING(1, 0, 0), SCALING(1, 1, 0)};
    const glpick_matrices_desc matrices = {GLPICK_SIZED(glpick_matrices_desc),
                                           .transform = (float[]){TRANSLATION(50, 50, -10)},
                                           .instances = instances, .instance_count = 3};
    begin(64);
    assert_ok(glpick_selector_draw_arrays(
        selector, MESH(GLPICK_QUADS, XYZ(SQUARE(4, 0)), .matrices = &matrices),
        GLPICK_NAME_INSTANCES));
    assert_int_equal(end(), 1);
    assert_near(buffer[1], 9.0 / 99 * UINT32_MAX, 0.51);
    assert_int_equal(buffer[3], 2);
}

static void names_and_draws_do_nothing_in_render_mode(void **state) {
    (void)state;
    assert_ok(glpick_pop_name(selector));
    assert_ok(glpick_load_name(selector, 1));
    assert_ok(glpick_push_name(selector, 2));
    assert_ok(draw_quad(0, 100, 10));
    assert_int_equal(end(), 0);
    begin(64);
    assert_ok(draw_quad(0, 100, 10));
    assert_int_equal(end(), 1);
    assert_int_equal(buffer[0], 0);
}

#define assert_refused(call, status, word)                                                         \
    (assert_status(call, status), assert_mentions(glpick_selector_error(selector), word))

static void stack_overflow_and_underflow_are_errors_that_change_nothing(void **state) {
    (void)state;
    begin(512);
    assert_ok(draw_quad(0, 100, 10));
    assert_refused(glpick_pop_name(selector), GLPICK_ERROR_STATE, "underflow");
    assert_refused(glpick_load_name(selector, 1), GLPICK_ERROR_STATE, "empty");
    assert_ok(draw_quad(0, 100, 20));
    for (uint32_t i = 0; i < GLPICK_MAX_NAME_STACK_DEPTH; i++)
        assert_ok(glpick_push_name(selector, i));
    assert_ok(draw_quad(0, 100, 10));
    assert_refused(glpick_push_name(selector, 99), GLPICK_ERROR_LIMIT, "overflow");
    assert_refused(glpick_selector_draw_arrays(selector, MESH(GLPICK_POINTS, XYZ(O(5, 5))),
                                               GLPICK_NAME_PRIMITIVES),
                   GLPICK_ERROR_LIMIT, "overflow");
    assert_ok(draw_quad(0, 100, 10));
    assert_int_equal(end(), 2);
    assert_int_equal(buffer[3], 64);
    assert_int_equal(buffer[69], 63);
}

static void calls_out_of_order_are_errors(void **state) {
    (void)state;
    assert_refused(glpick_render_mode(selector, GLPICK_SELECT, NULL), GLPICK_ERROR_STATE, "buffer");
    assert_ok(glpick_select_buffer(selector, 64, buffer));
    assert_ok(glpick_render_mode(selector, GLPICK_SELECT, NULL));
    assert_refused(glpick_select_buffer(selector, 64, buffer), GLPICK_ERROR_STATE, "buffer");
    assert_refused(draw_quad(0, 100, 10), GLPICK_ERROR_STATE, "view");
    assert_int_equal(end(), 0);
}

static void bad_arguments_are_errors_that_hit_nothing(void **state) {
    (void)state;
    const glpick_status bad = GLPICK_ERROR_ARGUMENT;
    assert_refused(glpick_select_buffer(selector, 64, NULL), bad, "NULL");
    assert_refused(glpick_select_buffer(selector, SIZE_MAX, buffer), bad, "size");
    assert_refused(glpick_render_mode(selector, (glpick_selector_mode)GL_FEEDBACK, NULL), bad,
                   "mode");
    begin(64);
    fixture.view.projection[0] = 0;
    assert_refused(glpick_selector_set_view(selector, &fixture.view), bad, "singular");
    assert_refused(glpick_pick_matrix(selector, 50, 50, 0, 10), bad, "positive");
    assert_refused(glpick_pick_matrix(selector, NAN, 50, 10, 10), bad, "NaN");
    const struct {
        const glpick_mesh_desc *mesh;
        const char *word;
    } draws[] = {
        {NULL, "NULL"},
        {MESH(GLPICK_POINTS, XYZ(O(5, 5), O(NAN, 5))), "position 1"},
        {MESH(GLPICK_POINTS, XYZ(O(5, 5)), INDICES(0, 1)), "index 1"},
        {MESH(GLPICK_POINTS, .vertex_count = 1), "NULL"},
        {MESH((glpick_draw_mode)14, XYZ(O(5, 5))), "mode"},
        {MESH(GLPICK_POINTS, XYZ(O(5, 5)), .style = STYLE(.cull = (glpick_cull)3)), "cull"},
        {MESH(GLPICK_POINTS, XYZ(O(5, 5)), .lines = (uint32_t[]){0, 0}, .line_count = 1), "loose"},
        {MESH(GLPICK_POINTS, XYZ(O(5, 5)), .instance_count = 2,
              .instances = (double[]){SCALING(1, 1, 1), SCALING(1, NAN, 1)}),
         "instance 1"},
    };
    for (size_t i = 0; i < COUNT_OF(draws); i++)
        assert_refused(glpick_selector_draw_arrays(selector, draws[i].mesh, 0), bad, draws[i].word);
    assert_int_equal(end(), 0);
}

static void only_vertices_are_allowed_between_begin_and_end(void **state) {
    (void)state;
    const glpick_status order = GLPICK_ERROR_STATE;
    const glpick_object quad = ADD(GLPICK_QUADS, XYZ(RECT(0, 0, 50, 50, 50)));
    begin(64);
    assert_ok(glpick_push_name(selector, 7));
    assert_refused(glpick_vertex(selector, O(5, 5)), order, "glpick_begin");
    assert_refused(glpick_end(selector), order, "glpick_begin");
    assert_ok(glpick_begin(selector, GLPICK_LINES));
    assert_ok(glpick_vertex(selector, O_AT(10, 50, 10)));
    assert_refused(glpick_begin(selector, GLPICK_POINTS), order, "glpick_end");
    assert_refused(glpick_init_names(selector), order, "glpick_init_names");
    assert_refused(glpick_push_name(selector, 1), order, "glpick_push_name");
    assert_refused(glpick_load_name(selector, 1), order, "glpick_load_name");
    assert_refused(glpick_pop_name(selector), order, "glpick_pop_name");
    assert_refused(glpick_pick_matrix(selector, 1, 1, 1, 1), order, "glpick_pick_matrix");
    assert_refused(glpick_selector_set_view(selector, &fixture.view), order, "set_view");
    assert_refused(glpick_cull_face(selector, GLPICK_CULL_BACK), order, "glpick_cull_face");
    assert_refused(glpick_select_buffer(selector, 64, buffer), order, "glpick_select_buffer");
    assert_refused(draw_quad(0, 100, 50), order, "draw_arrays");
    assert_refused(glpick_selector_draw_object(selector, quad, 0), order, "draw_object");
    assert_refused(glpick_render_mode(selector, GLPICK_RENDER, NULL), order, "glpick_render_mode");
    assert_ok(glpick_vertex(selector, O_AT(90, 50, 20)));
    assert_ok(glpick_end(selector));
    assert_int_equal(end(), 1);
    assert_int_equal(buffer[0], 1);
    assert_near(buffer[1], 9.0 / 99 * UINT32_MAX, 0.51);
    assert_near(buffer[2], 19.0 / 99 * UINT32_MAX, 0.51);
    assert_int_equal(buffer[3], 7);
}

static void a_bad_vertex_loses_its_draw_and_end_says_why(void **state) {
    (void)state;
    const glpick_status bad = GLPICK_ERROR_ARGUMENT;
    const struct {
        int size;
        const float *v;
        const char *word;
    } vertices[] = {{3, (float[]){5, NAN, -10}, "vertex 1 is NaN"},
                    {3, NULL, "NULL"},
                    {1, (float[]){5}, "size"},
                    {5, (float[]){5}, "size"},
                    {4, (float[]){5, 5, -10, 0}, "positive"}};
    begin(64);
    assert_refused(glpick_begin(selector, GLPICK_FACE_LIST), bad, "mode");
    assert_refused(glpick_begin(selector, (glpick_draw_mode)14), bad, "mode");
    assert_refused(glpick_cull_face(selector, (glpick_cull)3), bad, "cull");
    for (size_t i = 0; i < COUNT_OF(vertices); i++) {
        assert_ok(glpick_begin(selector, GLPICK_POINTS));
        assert_ok(glpick_vertex(selector, O(5, 5)));
        assert_refused(glpick_vertex_fv(selector, vertices[i].size, vertices[i].v), bad,
                       vertices[i].word);
        assert_ok(glpick_vertex(selector, O(6, 6)));
        assert_refused(glpick_vertex(selector, INFINITY, 0, 0), bad, "vertex 2");
        assert_refused(glpick_end(selector), bad, vertices[i].word);
    }
    assert_ok(glpick_begin(selector, GLPICK_POLYGON));
    assert_ok(glpick_end(selector));
    assert_int_equal(end(), 0);
}

static void immediate_mode_does_nothing_in_render_mode_and_needs_a_view_to_select(void **state) {
    (void)state;
    assert_ok(glpick_end(selector));
    assert_ok(glpick_vertex(selector, O(5, 5)));
    assert_ok(glpick_begin(selector, GLPICK_POINTS));
    assert_ok(glpick_select_buffer(selector, 64, buffer));
    assert_ok(glpick_render_mode(selector, GLPICK_SELECT, NULL));
    assert_ok(glpick_begin(selector, GLPICK_POINTS));
    assert_refused(glpick_end(selector), GLPICK_ERROR_STATE, "view");
    assert_int_equal(end(), 0);
}

int main(void) {
#define SELECTOR_TEST(test) cmocka_unit_test_setup_teardown(test, setup, teardown)
    const struct CMUnitTest tests[] = {
        SELECTOR_TEST(hidden_primitives_are_hit_with_their_depths),
        SELECTOR_TEST(overflow_gives_minus_one_and_writes_nothing_past_the_end),
        SELECTOR_TEST(a_region_needs_no_buffer),
        SELECTOR_TEST(depths_are_those_of_the_clipped_primitive),
        SELECTOR_TEST(concave_polygons_are_not_hit_in_their_notch),
        SELECTOR_TEST(instances_and_primitives_can_be_named),
        SELECTOR_TEST(hidden_unpickable_and_removed_objects_are_not_hit),
        SELECTOR_TEST(arrays_take_floats_and_skip_instances_that_are_scaled_to_nothing),
        SELECTOR_TEST(names_and_draws_do_nothing_in_render_mode),
        SELECTOR_TEST(stack_overflow_and_underflow_are_errors_that_change_nothing),
        SELECTOR_TEST(calls_out_of_order_are_errors),
        SELECTOR_TEST(bad_arguments_are_errors_that_hit_nothing),
        SELECTOR_TEST(only_vertices_are_allowed_between_begin_and_end),
        SELECTOR_TEST(a_bad_vertex_loses_its_draw_and_end_says_why),
        SELECTOR_TEST(immediate_mode_does_nothing_in_render_mode_and_needs_a_view_to_select),
    };
    return RUN_WITHOUT_GL(tests);
}
