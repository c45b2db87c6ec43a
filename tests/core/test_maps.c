/* ID and depth maps. */
#include "fixture.h"
#include "scene_data.h"

#include <math.h>
#include <stdlib.h>

typedef struct maps {
    int32_t (*ids)[4];
    float *depths;
    float (*weights)[3], (*normals)[3];
    int32_t (*corners)[3];
    double (*positions)[3];
} maps;

static maps render(uint64_t layers) {
    const size_t count = (size_t)fixture.view.viewport[2] * fixture.view.viewport[3];
    const maps m = {
        test_allocate(count, sizeof *m.ids),     test_allocate(count, sizeof *m.depths),
        test_allocate(count, sizeof *m.weights), test_allocate(count, sizeof *m.normals),
        test_allocate(count, sizeof *m.corners), test_allocate(count, sizeof *m.positions)};
    const glpick_map_desc desc = {GLPICK_SIZED(glpick_map_desc),
                                  .layers = layers,
                                  .ids = m.ids[0],
                                  .depths = m.depths,
                                  .weights = m.weights[0],
                                  .weight_corners = m.corners[0],
                                  .positions = m.positions[0],
                                  .normals = m.normals[0]};
    assert_that(glpick_render_maps(fixture.picker, &fixture.view, &desc) == GLPICK_OK, "%s",
                glpick_picker_error(fixture.picker));
    return m;
}

static void maps_free(maps m) {
    free(m.ids);
    free(m.depths);
    free(m.weights);
    free(m.normals);
    free(m.corners);
    free(m.positions);
}

#define assert_ids(pixel, ...) assert_memory_equal(pixel, ((int32_t[]){__VA_ARGS__}), 16)

static void a_map_has_its_top_row_first_and_shows_marks_at_their_size(void **state) {
    (void)state;
    ADD(GLPICK_QUADS, XYZ(RECT(0, 0, 1, 1, 5), RECT(0, 0, 50, 30, 10)));
    ADD(GLPICK_POINTS,
        XYZ(O(-9, -9), O_AT(70.5, 20.5, 7), O_AT(-0.5, 50.5, 7), O_AT(20.5, 20.5, 30)),
        .style = STYLE(.point_size_px = 5));
    ADD(GLPICK_LINES, XYZ(O_AT(10, 70.5, 9), O_AT(90, 70.5, 9)),
        .style = STYLE(.line_width_px = 3));
    ADD(GLPICK_QUADS, XYZ(RECT(40, 60, 50, 80, 8)), .style = STYLE(.flags = GLPICK_UNPICKABLE));
    const maps m = render(0);
    assert_ids(m.ids[0], 0, 0, 0, 2);
    assert_ids(m.ids[2949], 0, 0, 1, 2);
    assert_ids(m.ids[2020], 0, 0, 1, 2);
    assert_ids(m.ids[3049], -1, -1, -1, -1);
    assert_near(m.depths[2949], 10, 1e-5);
    assert_near(m.depths[3049], INFINITY, 0);
    for (int away = -3; away <= 3; away++) {
        assert_int_equal(m.ids[2070 + away][0], abs(away) <= 2 ? 1 : -1);
        assert_int_equal(m.ids[7030 + 100 * away][0], abs(away) <= 1 ? 2 : -1);
    }
    assert_ids(m.ids[2070], 1, 0, 1, 0);
    assert_ids(m.ids[5001], 1, 0, 2, 0); /* its centre is outside the viewport */
    assert_ids(m.ids[7030], 2, 0, 0, 1);
    assert_ids(m.ids[7045], -1, -1, -1, -1);
    assert_near(m.depths[2070], 7, 1e-5);
    assert_near(m.depths[7030], 9, 1e-5);
    maps_free(m);
}

static void a_struct_of_release_1_0_asks_for_no_later_map(void **state) {
    (void)state;
    static float depths[100 * 100], weights[3 * 100 * 100];
    ADD(GLPICK_QUADS, XYZ(RECT(0, 0, 100, 100, 10)));
    const glpick_map_desc old = {offsetof(glpick_map_desc, weights), .depths = depths,
                                 .weights = weights};
    assert_ok(glpick_render_maps(fixture.picker, &fixture.view, &old));
    assert_near(depths[0], 10, 1e-5);
    assert_near(weights[0] + weights[1] + weights[2], 0, 0);
}

static void a_map_shows_only_its_layers_and_may_be_asked_for_alone(void **state) {
    (void)state;
    ADD(GLPICK_QUADS, XYZ(RECT(0, 0, 100, 100, 10)));
    ADD(GLPICK_QUADS, XYZ(RECT(0, 0, 100, 100, 20)), .style = STYLE(.layers = 2));
    const maps m = render(2);
    assert_ids(m.ids[9999], 1, 0, 0, 2);
    assert_ok(
        glpick_render_maps(fixture.picker, &fixture.view,
                           &(glpick_map_desc){GLPICK_SIZED(glpick_map_desc), .depths = m.depths}));
    assert_near(m.depths[9999], 10, 1e-5);
    fixture.view.viewport[2] = fixture.view.viewport[3] = 16385;
    assert_status(
        glpick_render_maps(fixture.picker, &fixture.view,
                           &(glpick_map_desc){GLPICK_SIZED(glpick_map_desc), .ids = m.ids[0]}),
        GLPICK_ERROR_LIMIT);
    maps_free(m);
}

static bool has_surface_of(const maps *m, size_t at, const glpick_hit *hit) {
    bool same = true;
    for (int i = 0; i < 3; i++)
        same &= fabs(m->positions[at][i] - hit->position[i]) < 1e-9 &&
                fabs((double)m->weights[at][i] - hit->weights[i]) < 1e-6 &&
                fabs((double)m->normals[at][i] - hit->normal[i]) < 1e-6 &&
                m->corners[at][i] == (int32_t)hit->weight_corners[i];
    return same;
}

static bool equals_face_pick(const maps *m, int x, int y) {
    const size_t at = (size_t)y * fixture.view.viewport[2] + x;
    double cursor[] = {x + 0.5, y + 0.5};
    pixels_to_cursor(&fixture.view, cursor, 2);
    const glpick_hit hit = PICK(cursor[0], cursor[1], GLPICK_PICK_FACE);
    const int32_t *ids = m->ids[at];
    if (ids[3] == GLPICK_DIMENSION_POINT || ids[3] == GLPICK_DIMENSION_LINE)
        return true;
    if (!hit.kind)
        return ids[0] == -1 && isnan(m->positions[at][0]);
    return ids[0] == (int32_t)hit.object.index && ids[1] == (int32_t)hit.instance &&
           ids[2] == (int32_t)hit.primitive && fabs(m->depths[at] - hit.depth) < 1e-3 &&
           has_surface_of(m, at, &hit);
}

/* Returns how many pixels show a face. */
static size_t compare_with_picks(uint32_t seed) {
    const maps m = render(0);
    const int width = fixture.view.viewport[2], height = fixture.view.viewport[3];
    size_t faces = 0, wrong = 0;
    for (int y = 0; y < height; y++)
        for (int x = 0; x < width; x++) {
            faces += m.ids[y * width + x][3] == GLPICK_DIMENSION_FACE;
            if (!equals_face_pick(&m, x, y) && !wrong++)
                print_error("seed %u: (%d, %d) differs\n", seed, x, y);
        }
    maps_free(m);
    assert_int_equal(wrong, 0);
    return faces;
}

static void every_pixel_of_a_random_scene_is_its_face_pick(void **state) {
    (void)state;
    size_t faces = 0;
    for (uint32_t seed = 0; seed < fixture_rounds(MODE_COUNT); seed++) {
        test_random random = {seed};
        glpick_object handles[MAX_OBJECTS];
        scene_data scene = random_scene(&random, MODE_NUMBER(seed));
        const camera cam = random_camera(&random);
        for (uint32_t i = 0; i < scene.object_count; i++) /* its lines would blank the map */
            if (scene.objects[i].style.flags)
                scene.objects[i].style.flags = GLPICK_HIDDEN;
        load_scene(&scene, UNMOVED, handles);
        fixture.view = camera_view(&cam, UNMOVED);
        faces += compare_with_picks(seed);
        fixture_clear();
        scene_data_free(&scene);
    }
    assert_true(faces > 10000);
}

static void every_pixel_of_a_large_map_is_its_face_pick(void **state) {
    (void)state;
    glpick_object handle;
    scene_data scene = knot_scene(300, 24);
    camera cam = plain_camera(&(test_random){2}, 700, 530);
    cam.half_height = 0.25;
    load_scene(&scene, UNMOVED, &handle);
    scene_data_free(&scene);
    fixture.view = camera_view(&cam, UNMOVED);
    assert_true(compare_with_picks(2) > 100000);
}

/* A cold pick draws less than a tile, and must still rasterise alike. */
static void picks_on_a_cold_cache_equal_the_map(void **state) {
    (void)state;
    test_random random = {3};
    glpick_object handle;
    scene_data scene = knot_scene(600, 48);
    const camera cam = plain_camera(&random, 900, 600);
    load_scene(&scene, UNMOVED, &handle);
    scene_data_free(&scene);
    const glpick_view view = fixture.view = camera_view(&cam, UNMOVED);
    const maps m = render(0);
    for (uint32_t i = 0; i < fixture_rounds(300); i++) {
        const int x = 250 + (int)random_below(&random, 400),
                  y = 100 + (int)random_below(&random, 400);
        fixture.view = camera_o();
        PICK(0, 0, GLPICK_PICK_FACE);
        fixture.view = view;
        assert_that(equals_face_pick(&m, x, y), "(%d, %d) differs", x, y);
    }
    maps_free(m);
}

static void a_map_wider_than_any_framebuffer_is_tiled(void **state) {
    (void)state;
    fixture_add_grid(GLPICK_QUADS, 100, 0, 100);
    fixture.view.viewport[2] = 40000;
    fixture.view.viewport[3] = 4;
    const maps m = render(0);
    /* A cell is 1/25 pixel high, so a coarser grid than that moves its neighbours to the centre. */
    const int slack = (int)(25 * test_context_grid_px());
    for (int row = 0; row < 4; row++)
        for (int x = 0; x < 40000; x++) {
            const int32_t cell = m.ids[40000 * row + x][2];
            assert_int_equal(cell % 100, x / 400);
            assert_in_range(cell / 100, 25 * row + 12 - slack, 25 * row + 12 + slack);
        }
    maps_free(m);
}

static void a_wide_mark_shows_only_where_it_is_in_front(void **state) {
    (void)state;
    ADD(GLPICK_QUADS, XYZ(RECT(0, 0, 100, 49, 10)));
    ADD(GLPICK_LINES,
        XYZ(O_AT(10, 50.5, 30), O_AT(90, 50.5, 30), O_AT(10, 48.5, 20), O_AT(90, 48.5, 20)),
        .style = STYLE(.line_width_px = 9));
    const maps m = render(0);
    /* Line 1 is hidden along its middle, and line 0 is beside the cover and behind it. */
    for (int y = 44; y <= 48; y++)
        assert_ids(m.ids[100 * y + 50], 0, 0, 0, 2);
    for (int y = 49; y <= 54; y++)
        assert_ids(m.ids[100 * y + 50], 1, 0, 0, 1);
    maps_free(m);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        FIXTURE_TEST(a_wide_mark_shows_only_where_it_is_in_front),
        FIXTURE_TEST(a_map_has_its_top_row_first_and_shows_marks_at_their_size),
        FIXTURE_TEST(a_struct_of_release_1_0_asks_for_no_later_map),
        FIXTURE_TEST(a_map_shows_only_its_layers_and_may_be_asked_for_alone),
        FIXTURE_TEST(every_pixel_of_a_random_scene_is_its_face_pick),
        FIXTURE_TEST(every_pixel_of_a_large_map_is_its_face_pick),
        FIXTURE_TEST(picks_on_a_cold_cache_equal_the_map),
        FIXTURE_TEST(a_map_wider_than_any_framebuffer_is_tiled),
    };
    return RUN_WITH_GL(tests);
}
