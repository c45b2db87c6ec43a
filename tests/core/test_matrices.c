/* Transforms and instances that are given as floats, or are singular. */
#include "fixture.h"
#include "support/random.h"

#include <math.h>
#include <string.h>

#define V(...) ((double[]){__VA_ARGS__})
#define F(...) ((float[]){__VA_ARGS__})
#define MATRICES(...) (&(glpick_matrices_desc){GLPICK_SIZED(glpick_matrices_desc), __VA_ARGS__})
#define SET(object, ...) glpick_object_set_matrices(fixture.scene, object, MATRICES(__VA_ARGS__))
#define PLACED(sx, sy, sz, x, y, z) (sx), 0, 0, 0, 0, (sy), 0, 0, 0, 0, (sz), 0, (x), (y), (z), 1
#define TILE XYZ(SQUARE(4, 0))
#define FACE GLPICK_PICK_FACE

static void expect_matrix(glpick_object object, uint32_t instance, const double *expected) {
    double matrix[16];
    assert_ok(glpick_object_get_matrix(fixture.scene, object, instance, matrix));
    test_near_at(__FILE__, __LINE__, "the matrix", matrix, expected, 16, 0);
}

static void a_new_mesh_takes_floats_by_columns_or_by_rows(void **state) {
    (void)state;
    const struct {
        float matrix[16], color[3];
    } instances[] = {{{1, 0, 0, 5, 0, 1, 0, 6, 0, 0, 1, 7, 0, 0, 0, 1}, {9, 9, 9}},
                     {{1, 2, 0, 20, 0, 1, 0, 30, 0, 0, 1, -10, 0, 0, 0, 1}, {9, 9, 9}}};
    const glpick_object rows =
        ADD(GLPICK_QUADS, TILE,
            .matrices = MATRICES(.flags = GLPICK_MATRICES_BY_ROWS, .instances = instances[0].matrix,
                                 .instance_count = 2, .instance_stride = sizeof *instances,
                                 .transform = F(1, 0, 0, 1, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1)));
    expect_matrix(rows, 0, V(TRANSLATION(6, 6, 7)));
    expect_matrix(rows, 1, V(1, 0, 0, 0, 2, 1, 0, 0, 0, 0, 1, 0, 21, 30, -10, 1));
    ADD(GLPICK_POINTS, .share_mesh = rows,
        .matrices = MATRICES(.transform = F(TRANSLATION(70, 80, -10))));
    assert_primitive(PICK(70, 20, FACE), 1, 0);
}

static void setting_floats_changes_only_what_is_given(void **state) {
    (void)state;
    const glpick_object tile = ADD(GLPICK_QUADS, TILE, .transform = V(SCALING(2, 2, 2)));
    assert_ok(SET(tile, .instances = F(TRANSLATION(0, 9, 0)), .instance_count = 1,
                  .instance_numbers = &(uint32_t){0}));
    expect_matrix(tile, 0, V(PLACED(2, 2, 2, 0, 18, 0)));
    assert_ok(
        SET(tile, .instance_count = 3,
            .instances = F(TRANSLATION(1, 0, 0), TRANSLATION(2, 0, 0), TRANSLATION(3, 0, 0))));
    expect_matrix(tile, 2, V(PLACED(2, 2, 2, 6, 0, 0)));
    assert_ok(SET(tile, .transform = F(TRANSLATION(0, 50, -10))));
    const glpick_matrices_desc *some =
        MATRICES(.instances = F(TRANSLATION(80, 0, 0), TRANSLATION(40, 0, 0)), .instance_count = 2,
                 .instance_numbers = (uint32_t[]){2, 0}, .transform = F(TRANSLATION(0, 50, -10)));
    assert_ok(glpick_object_set_matrices(fixture.scene, tile, some));
    expect_matrix(tile, 0, V(TRANSLATION(40, 50, -10)));
    expect_matrix(tile, 1, V(TRANSLATION(2, 50, -10)));
    assert_int_equal(PICK(80, 50, FACE).instance, 2);
    const uint64_t revision = glpick_scene_revision(fixture.scene);
    assert_ok(glpick_object_set_matrices(fixture.scene, tile, some));
    assert_int_equal(glpick_scene_revision(fixture.scene), revision);
    assert_ok(SET(tile, .instances = some->instances));
    assert_miss(PICK(80, 50, FACE));
}

static void bad_floats_are_refused_and_change_nothing(void **state) {
    (void)state;
    const glpick_object tile = ADD(GLPICK_QUADS, TILE, .instance_count = 2,
                                   .instances = V(SCALING(1, 1, 1), SCALING(1, 1, 1)));
    const uint64_t revision = glpick_scene_revision(fixture.scene);
    const float *good = F(TRANSLATION(1, 2, 3), TRANSLATION(4, 5, 6));
    const float *bad = F(TRANSLATION(1, 2, 3), SCALING(0, NAN, 0));
    const struct {
        const glpick_matrices_desc *matrices;
        const char *word;
    } cases[] = {
        {NULL, "NULL"},
        {MATRICES(.flags = 2), "flags"},
        {MATRICES(.instance_count = 1), "NULL"},
        {MATRICES(.instances = good, .instance_count = 2, .instance_stride = 16), "stride"},
        {MATRICES(.transform = good, .flags = GLPICK_MATRICES_BY_ROWS), "affine"},
        {MATRICES(.transform = F(SCALING(INFINITY, 0, 0)), .instances = good, .instance_count = 1),
         "transform"},
        {MATRICES(.transform = good, .instances = bad, .instance_count = 2), "instance 1"},
        {MATRICES(.instances = bad, .instance_count = 2, .instance_numbers = (uint32_t[]){1, 0}),
         "instance 0"},
        {MATRICES(.instances = good, .instance_count = 2, .instance_numbers = (uint32_t[]){1, 2}),
         "instance 2"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        assert_status(glpick_object_set_matrices(fixture.scene, tile, cases[i].matrices),
                      GLPICK_ERROR_ARGUMENT);
        assert_mentions(glpick_scene_error(fixture.scene), cases[i].word);
    }
    const glpick_mesh_desc *meshes[] = {
        MESH(GLPICK_QUADS, TILE, .transform = V(SCALING(1, 1, 1)),
             .matrices = MATRICES(.transform = good)),
        MESH(GLPICK_QUADS, TILE, .matrices = MATRICES(.instance_numbers = &(uint32_t){0}))};
    for (size_t i = 0; i < COUNT_OF(meshes); i++) {
        assert_status(glpick_scene_add(fixture.scene, meshes[i], NULL), GLPICK_ERROR_ARGUMENT);
        assert_mentions(glpick_scene_error(fixture.scene), "matrices");
    }
    assert_int_equal(glpick_scene_revision(fixture.scene), revision);
}

/* Each would put the tile, or what is left of it, at pixel (50, 50) and depth 5. The last two leave
 * a line, along an axis and aslant. */
static const double COLLAPSED[][16] = {{0},
                                       {PLACED(0, 0, 0, 50.5, 49.5, -5)},
                                       {PLACED(1e-200, 1e-200, 1e-200, 50.5, 49.5, -5)},
                                       {PLACED(0, 1, 0, 50.5, 49.5, -5)},
                                       {1, 2, 0, 0, 2, 4, 0, 0, 3, 6, 0, 0, 50.5, 49.5, -5, 1}};

static size_t count_selection_records(glpick_object object) {
    uint32_t buffer[64];
    int32_t hits;
    glpick_selector *selector = glpick_selector_create(fixture.scene);
    assert_ok(glpick_select_buffer(selector, COUNT_OF(buffer), buffer));
    assert_ok(glpick_render_mode(selector, GLPICK_SELECT, NULL));
    assert_ok(glpick_selector_set_view(selector, &fixture.view));
    assert_ok(glpick_selector_draw_object(selector, object, GLPICK_NAME_INSTANCES));
    assert_ok(glpick_render_mode(selector, GLPICK_RENDER, &hits));
    glpick_selector_destroy(selector);
    return (size_t)hits;
}

/* Every kind of query finds `count` instances at pixel (50, 50), and no others anywhere. */
static void expect_instances(glpick_object tile, size_t count) {
    const glpick_ray ray = {{50.5, 49.5, 0}, {0, 0, -1}, 0};
    double min[3], max[3];
    assert_int_equal(PICK_ALL(50, 50, GLPICK_PICK_POINT), 4 * count);
    assert_int_equal(PICK(50, 50, GLPICK_PICK_AUTO).kind != GLPICK_MISS, count);
    assert_int_equal(glpick_scene_bounds(fixture.scene, min, max), count);
    if (count) {
        assert_xyz(min, 46, 46, -10, 1e-5);
        assert_xyz(max, 54, 54, -10, 1e-5);
    }
    for (glpick_ray_target target = GLPICK_RAY_FACES; target <= GLPICK_RAY_SPHERES; target++) {
        const glpick_ray_query query = {GLPICK_SIZED(glpick_ray_query), .target = target};
        size_t listed;
        int32_t object;
        assert_ok(glpick_cast_ray_all(fixture.picker, &ray, &query, &listed));
        assert_int_equal(listed, count);
        assert_ok(glpick_cast_rays(
            fixture.picker,
            &(glpick_ray_arrays){GLPICK_SIZED(glpick_ray_arrays), .count = 1, .origins = ray.origin,
                                 .directions = ray.direction},
            &query, &(glpick_hit_arrays){GLPICK_SIZED(glpick_hit_arrays), .objects = &object}));
        assert_int_equal(object >= 0, count);
    }
    assert_int_equal(SELECT(GLPICK_ELEMENT_OBJECT, EVERYWHERE), count);
    assert_int_equal(SELECT(GLPICK_ELEMENT_VERTEX, EVERYWHERE, .flags = GLPICK_THROUGH), 4 * count);
    assert_ok(glpick_selection_invert(fixture.selection));
    assert_int_equal(glpick_selection_count(fixture.selection), 0);
    assert_int_equal(count_selection_records(tile), count);
    if (!fixture.loader)
        return;
    static float depths[100 * 100];
    size_t covered = 0;
    assert_ok(
        glpick_render_maps(fixture.picker, &fixture.view,
                           &(glpick_map_desc){GLPICK_SIZED(glpick_map_desc), .depths = depths}));
    for (size_t i = 0; i < COUNT_OF(depths); i++)
        covered += isfinite(depths[i]) != 0;
    assert_int_equal(covered, 64 * count);
}

static void what_is_scaled_to_nothing_is_hidden_until_it_grows(void **state) {
    (void)state;
    const double shown[] = {TRANSLATION(50, 50, -10)};
    for (size_t i = 0; i < COUNT_OF(COLLAPSED); i++) {
        const glpick_object tile = ADD(GLPICK_QUADS, TILE, .transform = COLLAPSED[i]);
        expect_instances(tile, 0);
        assert_ok(glpick_object_set_transform(fixture.scene, tile, shown));
        expect_instances(tile, 1);

        double pair[2][16];
        memcpy(pair[0], COLLAPSED[i], sizeof pair[0]);
        memcpy(pair[1], shown, sizeof pair[1]);
        assert_ok(glpick_object_set_transform(fixture.scene, tile, NULL));
        assert_ok(glpick_object_set_instances(fixture.scene, tile, (const double *)pair, 2));
        expect_instances(tile, 1);
        assert_int_equal(PICK(50, 50, FACE).instance, 1);
        assert_ok(glpick_object_set_instance(fixture.scene, tile, 1, COLLAPSED[i]));
        expect_instances(tile, 0);
        assert_ok(glpick_object_set_instance(fixture.scene, tile, 0, shown));
        expect_instances(tile, 1);
        assert_int_equal(PICK(50, 50, FACE).instance, 0);
        assert_ok(glpick_object_set_transform(fixture.scene, tile, COLLAPSED[i]));
        expect_instances(tile, 0);
        fixture_clear();
    }
}

/* A few changes are followed one by one, and many by a refit, so the rounds mix both. */
static void instances_come_and_go_in_any_order(void **state) {
    (void)state;
    enum { SIDE = 20, COUNT = SIDE * SIDE };
    static float matrices[COUNT][16];
    double xy[COUNT][2];
    bool shown[COUNT] = {0};
    test_random random = {1};
    for (uint32_t i = 0; i < COUNT; i++) {
        const uint32_t row = i / SIDE;
        xy[i][0] = 5 * (i % SIDE) + 2.5;
        xy[i][1] = 5 * row + 2.5;
    }
    const glpick_object tile =
        ADD(GLPICK_QUADS, TILE,
            .matrices = MATRICES(.instances = (const float *)matrices, .instance_count = COUNT));
    for (int round = 0; round < 300; round++) {
        const bool all = round % 50 == 49;
        const uint32_t changes = all ? COUNT : random_chance(&random, 0.2) ? 150 : 30;
        for (uint32_t k = 0; k < changes; k++) {
            const uint32_t i = all ? k : random_below(&random, COUNT);
            shown[i] = !all && !shown[i];
            const float s = shown[i] ? 0.5f : 0, x = (float)xy[i][0], y = (float)(100 - xy[i][1]);
            assert_ok(SET(tile, .instances = F(PLACED(s, s, s, x, y, -10)), .instance_count = 1,
                          .instance_numbers = &i));
        }
        int32_t found[COUNT];
        assert_ok(glpick_pick_many(
            fixture.picker, &fixture.view, QUERY(0, 0, FACE), (const double *)xy, COUNT,
            &(glpick_hit_arrays){GLPICK_SIZED(glpick_hit_arrays), .instances = found}));
        for (int32_t i = 0; i < COUNT; i++)
            assert_that(found[i] == (shown[i] ? i : -1), "round %d: instance %d", round, (int)i);
    }
}

/* Here the edits empty the BVH one instance at a time, and then fill it again. */
static void the_last_instance_may_go_and_come_back(void **state) {
    (void)state;
    const double *places = V(TRANSLATION(20, 50, -10), TRANSLATION(80, 50, -10));
    const glpick_object tile = ADD(GLPICK_QUADS, TILE, .instances = places, .instance_count = 2);
    for (uint32_t step = 0; step < 12; step++) {
        const uint32_t i = step % 2;
        const bool show = step % 4 >= 2;
        assert_int_equal(PICK(20 + 60 * i, 50, FACE).kind == GLPICK_MISS, show);
        assert_ok(glpick_object_set_instance(fixture.scene, tile, i,
                                             show ? places + 16 * i : COLLAPSED[0]));
    }
}

static void a_grown_instance_has_its_stated_precision_again(void **state) {
    (void)state;
    ADD(GLPICK_TRIANGLES, XYZ(10, 10, -10, 90, 10, -30, 10, 90, -10));
    const glpick_object sunk = ADD(GLPICK_POINTS, XYZ(30.3, 30.5, -15.1), .position_step = 0.1,
                                   .instances = COLLAPSED[0], .instance_count = 1);
    assert_ok(glpick_object_set_instance(fixture.scene, sunk, 0, V(SCALING(1, 1, 1))));
    assert_primitive(PICK(30, 69, GLPICK_PICK_POINT), 1, 0);
}

static void a_mesh_that_is_flattened_along_one_axis_answers_and_hides(void **state) {
    (void)state;
    ADD(GLPICK_POINTS, XYZ(O_AT(50, 50, 20)));
    const glpick_object cube = ADD(GLPICK_QUADS, CUBE, .style = STYLE(.cull = GLPICK_CULL_BACK),
                                   .transform = V(PLACED(20, 10, 0, 50, 50, -10)));
    const glpick_hit hit = PICK(50, 50, GLPICK_PICK_PRIMITIVE);
    assert_primitive(hit, 1, 0);
    assert_xyz(hit.position, 50.5, 49.5, -10, 1e-4);
    assert_xyz(hit.normal, 0, 0, 1, 1e-9);
    assert_xyz(hit.local_position, 0.025, -0.05, -4, 1e-9);
    assert_vertex(PICK(30, 40, GLPICK_PICK_POINT), 0);
    assert_int_equal(SELECT(GLPICK_ELEMENT_FACE, BOX(40, 45, 60, 55)), 1);

    /* This projects onto the plane z = x / 2 - 35, as a planar shadow's matrix does. The side that
     * OpenGL sees as counter-clockwise is still face 0. */
    assert_ok(glpick_object_set_transform(
        fixture.scene, cube, V(20, 0, 10, 0, 0, 10, 0, 0, 0.2, 0.3, 0.1, 0, 50, 50, -10, 1)));
    assert_primitive(PICK(50, 50, FACE), 1, 0);
    assert_near(PICK(50, 50, FACE).depth, 9.75, 1e-3);
}

/* The third column is a mix of the others, so the determinant is rounding of either sign. */
static void rounding_never_mirrors_a_flattened_mesh(void **state) {
    (void)state;
    const glpick_object tile = ADD(GLPICK_QUADS, TILE, .style = STYLE(.cull = GLPICK_CULL_BACK));
    test_random random = {1};
    for (int round = 0; round < 50; round++) {
        double matrix[] = {3, 0.7, 0.3, 0, -0.6, 2, 0.9, 0, 0, 0, 0, 0, 50, 50, -10, 1};
        const double a = random_between(&random, 0.1, 0.5), b = random_between(&random, 0.1, 0.5);
        for (int i = 0; i < 3; i++)
            matrix[8 + i] = a * matrix[i] + b * matrix[4 + i];
        assert_ok(glpick_object_set_transform(fixture.scene, tile, matrix));
        assert_primitive(PICK(50, 50, FACE), 0, 0);
    }
}

static void a_drag_goes_through_a_copy_that_is_not_collapsed(void **state) {
    (void)state;
    const glpick_object grabbed = ADD(GLPICK_POINTS, XYZ(O(10, 10)));
    const glpick_object other = ADD(GLPICK_POINTS, XYZ(O(30, 30), O(40, 40)), .instance_count = 2,
                                    .instances = V(SCALING(1, 1, 1), SCALING(2, 2, 2)));
    const glpick_hit hit = PICK(10, 10, GLPICK_PICK_POINT);
    const glpick_element elements[] = {
        {grabbed, 0, 0, 0}, {other, 0, 0, 0}, {other, 0, 1, 0}, {other, 1, 1, 0}};
    fixture.selection = glpick_selection_create(fixture.scene, GLPICK_ELEMENT_VERTEX);
    assert_ok(glpick_selection_edit(fixture.selection, GLPICK_ADD, elements, COUNT_OF(elements)));
    assert_ok(glpick_object_set_instance(fixture.scene, other, 0, COLLAPSED[1]));
    assert_int_equal(glpick_selection_count(fixture.selection), 4);
    glpick_drag *drag =
        glpick_drag_create(fixture.scene, &fixture.view, &hit, 10, 10, fixture.selection, NULL);
    double xyz[6];
    assert_ok(glpick_drag_move(drag, 18, 10, NULL, NULL));
    assert_ok(glpick_object_get_positions(fixture.scene, other, 0, 2, xyz));
    assert_xyz(xyz, 30, 70, -10, 0);
    assert_xyz(xyz + 3, 44, 60, -10, 1e-9);
    assert_ok(glpick_object_set_transform(fixture.scene, other, COLLAPSED[1]));
    assert_ok(glpick_drag_reset(drag, NULL));
    assert_ok(glpick_object_get_positions(fixture.scene, other, 0, 2, xyz));
    assert_xyz(xyz + 3, 40, 60, -10, 0);
    glpick_drag_destroy(drag);
}

int main(int argc, char **argv) {
    (void)argv;
    const struct CMUnitTest tests[] = {
        FIXTURE_TEST(a_new_mesh_takes_floats_by_columns_or_by_rows),
        FIXTURE_TEST(setting_floats_changes_only_what_is_given),
        FIXTURE_TEST(bad_floats_are_refused_and_change_nothing),
        FIXTURE_TEST(what_is_scaled_to_nothing_is_hidden_until_it_grows),
        FIXTURE_TEST(instances_come_and_go_in_any_order),
        FIXTURE_TEST(the_last_instance_may_go_and_come_back),
        FIXTURE_TEST(a_grown_instance_has_its_stated_precision_again),
        FIXTURE_TEST(a_mesh_that_is_flattened_along_one_axis_answers_and_hides),
        FIXTURE_TEST(rounding_never_mirrors_a_flattened_mesh),
        FIXTURE_TEST(a_drag_goes_through_a_copy_that_is_not_collapsed),
    };
    return RUN_ON_EITHER_ENGINE(tests, argc);
}
