/* The colours decide; hover is cached; picks need not wait. */
#include "scene_data.h"
#include "spy.h"

#include <math.h>
#include <string.h>

#define FACE GLPICK_PICK_FACE

static uint32_t paint[3];

static void repaint(uint32_t pixel[4]) {
    memcpy(pixel, paint, sizeof paint);
}

/* An edit that changes nothing but the cache. */
static void touch_scene(void) {
    assert_ok(glpick_scene_remove(fixture.scene, ADD(GLPICK_POINTS, XYZ(0, 0, 0))));
}

static glpick_status pick_painted(uint32_t object, uint32_t instance, uint32_t triangle,
                                  glpick_hit *hit) {
    memcpy(paint, (uint32_t[]){object + 1, instance, triangle}, sizeof paint);
    spy.repaint = repaint;
    touch_scene();
    *hit = (glpick_hit){GLPICK_SIZED(glpick_hit)};
    return glpick_pick(fixture.picker, &fixture.view, QUERY(30, 30, FACE), hit);
}

#define SHEET(depth) O_AT(0, 0, depth), O_AT(0, 100, depth), O_AT(100, 0, depth)

static void add_sheets(void) {
    ADD(GLPICK_TRIANGLES, XYZ(SHEET(10), SHEET(20)));
    ADD(GLPICK_TRIANGLES, XYZ(SHEET(30), SHEET(40)),
        .instances = (double[]){SCALING(1, 1, 1), TRANSLATION(0, 0, -5)}, .instance_count = 2);
}

static void the_colours_that_are_read_decide_the_face(void **state) {
    (void)state;
    add_sheets();
    assert_primitive(PICK(30, 30, FACE), 0, 0);
    glpick_hit hit;
    assert_ok(pick_painted(0, 0, 1, &hit));
    assert_primitive(hit, 0, 1);
    assert_ok(pick_painted(1, 1, 1, &hit));
    assert_primitive(hit, 1, 1);
    assert_int_equal(hit.instance, 1);
    assert_xyz(hit.position, 30.5, 69.5, -45, 1e-9);
    assert_ok(pick_painted(GLPICK_NONE, 0, 0, &hit));
    assert_miss(hit);
    assert_primitive(PICK(30, 30, FACE, .engine = GLPICK_ENGINE_RAY), 0, 0);
}

/* A rasteriser may give a face a pixel whose centre it just misses. */
static void a_list_holds_the_face_that_was_read_even_if_the_ray_misses_it(void **state) {
    (void)state;
    ADD(GLPICK_TRIANGLES, XYZ(O(30.51, 0), O(30.51, 90), O(90, 30)));
    ADD(GLPICK_TRIANGLES, XYZ(SHEET(20)), .style = STYLE(.flags = GLPICK_UNPICKABLE));
    glpick_hit hit;
    assert_ok(pick_painted(0, 0, 0, &hit));
    assert_int_equal(PICK_ALL(30, 30, FACE, .engine = GLPICK_ENGINE_RAY), 0);
    assert_int_equal(PICK_ALL(30, 30, FACE), 1);
    assert_xyz(fixture_listed(0).position, 30.51, 69.5, -10, 1e-9);
}

static void colours_that_name_nothing_are_refused(void **state) {
    (void)state;
    add_sheets();
    const uint32_t garbage[][3] = {{2, 0, 0},          {1 << 30, 0, 0}, {0, 1, 0},
                                   {1, UINT32_MAX, 0}, {0, 0, 2},       {1, 0, UINT32_MAX - 1}};
    static int32_t ids[100 * 100 * 4];
    for (size_t i = 0; i < COUNT_OF(garbage); i++) {
        glpick_hit hit;
        assert_status(pick_painted(garbage[i][0], garbage[i][1], garbage[i][2], &hit),
                      GLPICK_ERROR_GL);
        assert_true(*glpick_picker_error(fixture.picker));
        assert_status(
            glpick_render_maps(fixture.picker, &fixture.view,
                               &(glpick_map_desc){GLPICK_SIZED(glpick_map_desc), .ids = ids}),
            GLPICK_ERROR_GL);
    }
    spy.repaint = NULL;
    touch_scene();
    assert_primitive(PICK(30, 30, FACE), 0, 0);
}

static size_t pixels_read;

static void age_the_third_pixel(uint32_t pixel[4]) {
    pixel[3] -= (uint32_t)(++pixels_read == 3) << 16;
}

static void one_pixel_left_from_an_earlier_pass_is_refused(void **state) {
    (void)state;
    add_sheets();
    pixels_read = 0;
    spy.repaint = age_the_third_pixel;
    glpick_hit hit = {GLPICK_SIZED(glpick_hit)};
    assert_status(glpick_pick(fixture.picker, &fixture.view, QUERY(30, 30, FACE), &hit),
                  GLPICK_ERROR_GL);
    assert_primitive(PICK(30, 30, FACE), 0, 0);
}

static int32_t map[100 * 100][4];

static glpick_status render_map(void) {
    return glpick_render_maps(fixture.picker, &fixture.view,
                              &(glpick_map_desc){GLPICK_SIZED(glpick_map_desc), .ids = map[0]});
}

static uint32_t remembered;
static size_t repainted_pixel;

static void remember_one_pixel(uint32_t pixel[4]) {
    remembered = pixels_read++ == repainted_pixel ? pixel[0] : remembered;
}

static void put_it_back(uint32_t pixel[4]) {
    pixel[0] = pixels_read++ == repainted_pixel ? remembered : pixel[0];
}

static void a_map_refuses_one_pixel_left_from_an_earlier_map(void **state) {
    (void)state;
    ADD(GLPICK_QUADS, XYZ(RECT(0, 0, 3, 3, 10)));
    for (repainted_pixel = 0; repainted_pixel < 9; repainted_pixel++) {
        pixels_read = 0;
        spy.repaint = remember_one_pixel;
        assert_ok(render_map());
        pixels_read = 0;
        spy.repaint = put_it_back;
        assert_status(render_map(), GLPICK_ERROR_GL);
    }
}

static void a_map_reads_one_channel_unless_the_driver_cannot(void **state) {
    (void)state;
    spy.reads_only_rgba = true;
    fixture_add_grid(GLPICK_QUADS, 10, 0, 100);
    assert_ok(render_map());
    assert_int_equal(spy.narrow_reads, test_context_is_es() ? 0 : 1);
    for (int i = 0; i < 100 * 100; i++)
        assert_int_equal(map[i][2], i / 1000 * 10 + i % 100 / 10);
}

/* The instances are met in the BVH's order, and not in that of their numbers. Every third is
 * nearer by less than rounding. */
static void copies_are_drawn_once_and_as_the_first(void **state) {
    (void)state;
    enum { COPIES = 200 };
    static double instances[COPIES][16];
    for (int i = 0; i < COPIES; i++)
        memcpy(instances[i], (double[]){TRANSLATION(i < 7 ? 500 : 0, 0, i % 3 ? 0 : 1e-7)},
               sizeof *instances);
    ADD(GLPICK_TRIANGLES, XYZ(O(1, 1), O(1, 90), O(95, 1)), INDICES(0, 1, 2, 2, 1, 0, 1, 2, 0),
        .instances = instances[0], .instance_count = COPIES);
    const glpick_stats before = fixture_stats();
    assert_ok(render_map());
    assert_memory_equal(map[3030], ((int32_t[]){0, 7, 0, 2}), sizeof *map);
    assert_primitive(PICK(30, 30, FACE), 0, 0);
    assert_int_equal(PICK(30, 30, FACE).instance, 7);
    assert_int_equal(fixture_stats().triangles_drawn - before.triangles_drawn, 2);
}

static void each_of_512_triangles_has_its_own_number(void **state) {
    (void)state;
    fixture_add_grid(GLPICK_TRIANGLES, 16, 2, 98);
    for (uint32_t i = 0; i < 512; i++) {
        const uint32_t column = i / 2 % 16, row = i / 32, upper = i % 2;
        assert_primitive(PICK(3 + 6 * column + 3 * upper, 6 + 6 * row - 3 * upper, FACE), 0, i);
    }
}

static void only_what_is_near_the_cursor_is_drawn(void **state) {
    (void)state;
    fixture.view.viewport[2] = fixture.view.viewport[3] = 2000;
    fixture_add_grid(GLPICK_TRIANGLES, 200, 0, 100);
    const glpick_stats before = fixture_stats();
    assert_primitive(PICK(1001, 1008, FACE), 0, 2 * (100 * 200 + 100));
    assert_int_equal(fixture_stats().id_passes - before.id_passes, 1);
    assert_in_range(fixture_stats().triangles_drawn - before.triangles_drawn, 1, 200);
    assert_int_equal(spy.reads, 1);
}

/* Each runs diagonally between the pixel centres. */
static void triangles_that_cover_no_pixel_centre_are_not_drawn(void **state) {
    (void)state;
    for (int i = 0; i < 8; i++)
        ADD(GLPICK_TRIANGLES, XYZ(O(i + 0.4, 0), O(i + 0.6, 0), O(i + 90.5, 90)));
    const glpick_stats before = fixture_stats();
    assert_miss(PICK(40, 36, FACE));
    assert_int_equal(fixture_stats().triangles_drawn, before.triangles_drawn);
}

/* There are more sheets than a tile of the hover cache may look at. */
static void a_deep_stack_behind_the_front_face_costs_no_triangles_and_no_passes(void **state) {
    (void)state;
    enum { SHEETS = 10000 };
    static double sheets[SHEETS][9];
    for (int i = 0; i < SHEETS; i++)
        memcpy(sheets[i], (double[]){SHEET(10 + i * 0.008)}, sizeof sheets[i]);
    ADD(GLPICK_TRIANGLES, .position_type = GLPICK_DOUBLE, .positions = sheets,
        .vertex_count = (size_t)3 * SHEETS);
    const glpick_stats before = fixture_stats();
    for (int i = 16; i < 32; i++)
        assert_primitive(PICK(i, i, FACE), 0, 0);
    assert_in_range(fixture_stats().id_passes - before.id_passes, 1, 2);
    assert_in_range(fixture_stats().triangles_drawn - before.triangles_drawn, 1, 20);
}

/* Most sheets lie flat in a stack. A few cut through it, so that what is met first is not in front.
 * All are far larger than a pixel, where boxes are culled by their depth under the cursor. */
static void deep_stacks_at_a_slant_give_the_face_that_rays_do(void **state) {
    (void)state;
    enum { SHEETS = 400 };
    test_random random = {1};
    double sheets[SHEETS][12];
    for (int i = 0; i < SHEETS; i++) {
        const double half = random_between(&random, 0.3, 2), z = random_between(&random, -0.1, 0.1);
        memcpy(sheets[i], (double[]){SQUARE(half, z)}, sizeof sheets[i]);
        for (int corner = 0; corner < 4 && i % 40 == 0; corner++)
            sheets[i][3 * corner + 2] += 0.1 * sheets[i][3 * corner + i / 40 % 2];
    }
    ADD(GLPICK_QUADS, .position_type = GLPICK_DOUBLE, .positions = sheets,
        .vertex_count = (size_t)4 * SHEETS);
    fixture.view.viewport[2] = fixture.view.viewport[3] = 2000;
    /* A slanted sheet's depth moves with its corners, so the doubt grows with the driver's grid. */
    const double doubt = 1e-4 * 256 * test_context_grid_px();
    for (uint32_t turn = 0; turn < fixture_rounds(400); turn++) {
        const double eye[] = {random_between(&random, -3, 3), random_between(&random, -3, 3),
                              turn & 1 ? 1 : -1};
        assert_ok(glpick_view_look_at(&fixture.view, eye, (double[]){0, 0, 0}, (double[]){0, 0, 1},
                                      NULL));
        assert_ok(turn & 2 ? glpick_view_perspective(&fixture.view, 50, 0.05, 20, NULL)
                           : glpick_view_orthographic(&fixture.view, 3, -2, 20, NULL));
        const double x = random_between(&random, 500, 1500), y = random_between(&random, 800, 1200);
        const glpick_hit color = PICK(x, y, FACE),
                         ray = PICK(x, y, FACE, .engine = GLPICK_ENGINE_RAY);
        assert_that(color.kind == ray.kind && fabs(color.depth - ray.depth) < doubt,
                    "turn %u: face %u at depth %g, and by ray %u at %g", turn, color.primitive,
                    color.depth, ray.primitive, ray.depth);
    }
}

static void hover_costs_one_pass_for_each_tile_and_then_no_gl_call(void **state) {
    (void)state;
    fixture.view = camera_p();
    ADD(GLPICK_QUADS, XYZ(SQUARE(9, -5)));
    const glpick_stats before = fixture_stats();
    for (int lap = 0; lap < 3; lap++) {
        test_random random = {40};
        spy = (struct spy){0};
        for (int i = 0; i < 1000; i++) {
            const double x = random_below(&random, 100), y = random_below(&random, 100);
            assert_xyz(PICK(x, y, FACE).position, (x - 49.5) / 10, (49.5 - y) / 10, -5, 1e-9);
        }
    }
    assert_int_equal(spy.reads + spy.queries, 0);
    assert_in_range(fixture_stats().id_passes - before.id_passes, 1, 7 * 7 + 1);
    assert_true(fixture_stats().cache_hits - before.cache_hits >= 2950);
}

static void hover_on_vertices_and_edges_is_cached_too(void **state) {
    (void)state;
    fixture_add_grid(GLPICK_QUADS, 5, 20, 70);
    for (int lap = 0; lap < 3; lap++) {
        spy = (struct spy){0};
        for (int x = 38; x < 42; x++)
            assert_vertex(PICK(x, 40, GLPICK_PICK_POINT), 14);
        assert_edge(PICK(45, 40, GLPICK_PICK_AUTO), 14, 15);
    }
    assert_int_equal(spy.reads + spy.queries, 0);
}

static void any_change_of_view_is_seen_by_the_next_pick(void **state) {
    (void)state;
    fixture_add_grid(GLPICK_QUADS, 2, 0, 100);
    for (int change = 0; change < 5; change++) {
        fixture.view = camera_o();
        for (int i = 0; i < 3; i++)
            assert_primitive(PICK(52, 52, FACE), 0, 3);
        fixture.view.view[12] += change == 0 ? 5 : 0;
        fixture.view.projection[12] += change == 1 ? 0.1 : 0;
        fixture.view.viewport[0] += change == 2 ? 5 : 0;
        fixture.view.viewport[2] += change == 3 ? 10 : 0;
        fixture.view.cursor_scale[0] = change == 4 ? 0.9 : 0;
        assert_primitive(PICK(52, 52, FACE), 0, 2);
    }
}

static uint64_t request(const glpick_query *query) {
    uint64_t ticket;
    assert_ok(glpick_pick_request(fixture.picker, &fixture.view, query, &ticket));
    return ticket;
}

static glpick_status collect(uint64_t ticket, glpick_hit *hit) {
    *hit = (glpick_hit){GLPICK_SIZED(glpick_hit)};
    glFinish();
    return glpick_pick_poll(fixture.picker, ticket, hit);
}

static void a_requested_pick_belongs_to_the_view_of_its_request(void **state) {
    (void)state;
    fixture.view = camera_p();
    ADD(GLPICK_QUADS, XYZ(SQUARE(9, -5)));
    const uint64_t ticket = request(QUERY(50, 50, FACE));
    fixture.view.view[12] = 2;
    assert_xyz(PICK(50, 50, FACE).position, -1.95, -0.05, -5, 1e-9);
    glpick_hit hit;
    assert_ok(collect(ticket, &hit));
    assert_xyz(hit.position, 0.05, -0.05, -5, 1e-9);
    assert_xyz(PICK(50, 50, FACE).position, -1.95, -0.05, -5, 1e-9);
    assert_true(collect(ticket, &hit) < 0);
    assert_mentions(glpick_picker_error(fixture.picker), "ticket");
}

static void neither_a_request_nor_a_poll_waits_for_the_gpu(void **state) {
    (void)state;
    fixture_add_grid(GLPICK_QUADS, 5, 20, 70);
    spy.gpu_is_busy = true;
    const uint64_t ticket = request(QUERY(45, 45, GLPICK_PICK_AUTO));
    glpick_hit hit;
    for (int i = 0; i < 3; i++)
        assert_status(collect(ticket, &hit), GLPICK_PENDING);
    spy.gpu_is_busy = false;
    assert_ok(collect(ticket, &hit));
    assert_primitive(hit, 0, 12);
    assert_int_equal(spy.waits, 0);
}

static void many_picks_in_flight_give_what_blocking_ones_do(void **state) {
    (void)state;
    enum { COUNT = 24 };
    const uint32_t modes[] = {GLPICK_PICK_AUTO, FACE, GLPICK_PICK_POINT, GLPICK_PICK_PRIMITIVE};
    unsigned hits = 0;
    for (uint32_t seed = 0; seed < fixture_rounds(MODE_COUNT); seed++) {
        test_random random = {seed};
        glpick_object handles[MAX_OBJECTS];
        scene_data scene = random_scene(&random, MODE_NUMBER(seed));
        load_scene(&scene, UNMOVED, handles);
        glpick_view views[COUNT];
        glpick_query queries[COUNT];
        uint64_t tickets[COUNT];
        for (int i = 0; i < COUNT; i++) {
            const camera cam = plain_camera(&random, 100, 100);
            fixture.view = views[i] = i % 3 ? views[i - 1] : camera_view(&cam, UNMOVED);
            queries[i] = *QUERY(0, 0, modes[i % 4], .radius_px = i % 5 ? 0 : 30,
                                .engine = i % 7 ? GLPICK_ENGINE_COLOR : GLPICK_ENGINE_RAY);
            queries[i].x = random_between(&random, 30, 70);
            queries[i].y = random_between(&random, 30, 70);
            tickets[i] = request(&queries[i]);
        }
        for (int n = 0; n < COUNT; n++) {
            const int i = n * 7 % COUNT;
            glpick_hit hit;
            assert_ok(collect(tickets[i], &hit));
            fixture.view = views[i];
            const glpick_hit blocking = fixture_pick(&queries[i]);
            assert_int_equal(hit.kind, blocking.kind);
            if (hit.kind)
                assert_memory_equal(&hit, &blocking, sizeof hit);
            hits += hit.kind != GLPICK_MISS;
        }
        fixture_clear();
        scene_data_free(&scene);
    }
    assert_true(hits > 100);
}

static void a_result_says_when_its_scene_has_changed(void **state) {
    (void)state;
    const glpick_object quad = ADD(GLPICK_QUADS, XYZ(RECT(0, 0, 100, 100, 10)));
    const uint64_t stale = request(QUERY(50, 50, FACE)), cancelled = request(QUERY(5, 5, FACE));
    request(QUERY(90, 90, FACE)); /* dies with the picker */
    assert_ok(glpick_scene_remove(fixture.scene, quad));
    assert_ok(glpick_pick_cancel(fixture.picker, cancelled));
    glpick_hit hit;
    assert_status(collect(stale, &hit), GLPICK_ERROR_STALE);
    assert_true(collect(cancelled, &hit) < 0);
    assert_true(glpick_pick_cancel(fixture.picker, stale) < 0);
    assert_miss(PICK(50, 50, FACE));
}

static void a_driver_that_lacks_a_function_is_unsupported(void **state) {
    (void)state;
    glpick_error error;
    spy.missing = "glFenceSync";
    assert_null(glpick_picker_create(fixture.scene, spy_loader, &error));
    assert_status(error.status, GLPICK_ERROR_UNSUPPORTED);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SPY_TEST(the_colours_that_are_read_decide_the_face),
        SPY_TEST(a_list_holds_the_face_that_was_read_even_if_the_ray_misses_it),
        SPY_TEST(colours_that_name_nothing_are_refused),
        SPY_TEST(one_pixel_left_from_an_earlier_pass_is_refused),
        SPY_TEST(a_map_refuses_one_pixel_left_from_an_earlier_map),
        SPY_TEST(a_map_reads_one_channel_unless_the_driver_cannot),
        SPY_TEST(copies_are_drawn_once_and_as_the_first),
        SPY_TEST(each_of_512_triangles_has_its_own_number),
        SPY_TEST(only_what_is_near_the_cursor_is_drawn),
        SPY_TEST(triangles_that_cover_no_pixel_centre_are_not_drawn),
        SPY_TEST(a_deep_stack_behind_the_front_face_costs_no_triangles_and_no_passes),
        SPY_TEST(deep_stacks_at_a_slant_give_the_face_that_rays_do),
        SPY_TEST(hover_costs_one_pass_for_each_tile_and_then_no_gl_call),
        SPY_TEST(hover_on_vertices_and_edges_is_cached_too),
        SPY_TEST(any_change_of_view_is_seen_by_the_next_pick),
        SPY_TEST(a_requested_pick_belongs_to_the_view_of_its_request),
        SPY_TEST(neither_a_request_nor_a_poll_waits_for_the_gpu),
        SPY_TEST(many_picks_in_flight_give_what_blocking_ones_do),
        SPY_TEST(a_result_says_when_its_scene_has_changed),
        SPY_TEST(a_driver_that_lacks_a_function_is_unsupported),
    };
    return RUN_WITH_GL(tests);
}
