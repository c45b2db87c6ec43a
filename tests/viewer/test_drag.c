#include "support/cameras.h"
#include "support/check.h"
#include "support/random.h"

#include <glpick/formats.h>
#include <glpick/glpick.h>

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

typedef struct drag_fixture {
    glpick_scene *scene;
    glpick_picker *picker;
    glpick_object object;
    glpick_view view;
    glpick_drag *drag;
} drag_fixture;

static const double fan[] = {0, 0, -5, 2, -2, -5, 2, 2, -5, -2, 2, -5};
static const double x_axis[] = {1, 0, 0}, z_axis[] = {0, 0, 1};

static int setup(void **state) {
    drag_fixture *f = *state = test_allocate(1, sizeof *f);
    f->scene = glpick_scene_create(NULL);
    f->picker = glpick_picker_create(f->scene, NULL, NULL);
    f->view = camera_p();
    return 0;
}

static int teardown(void **state) {
    drag_fixture *f = *state;
    glpick_drag_destroy(f->drag);
    glpick_picker_destroy(f->picker);
    glpick_scene_destroy(f->scene);
    free(f);
    return 0;
}

static glpick_mesh_desc fan_desc(void) {
    return (glpick_mesh_desc){GLPICK_SIZED(glpick_mesh_desc), .mode = GLPICK_TRIANGLE_FAN,
                              .position_type = GLPICK_DOUBLE, .positions = fan, .vertex_count = 4};
}

static void add_fan(drag_fixture *f) {
    const glpick_mesh_desc desc = fan_desc();
    assert_ok(glpick_scene_add(f->scene, &desc, &f->object));
}

static glpick_hit pick(drag_fixture *f, uint32_t mode, double x, double y) {
    glpick_hit hit = {GLPICK_SIZED(glpick_hit)};
    assert_ok(glpick_pick(f->picker, &f->view,
                          &(glpick_query){GLPICK_SIZED(glpick_query), .mode = mode, .x = x, .y = y},
                          &hit));
    return hit;
}

static glpick_hit grab(drag_fixture *f, uint32_t mode, double x, double y,
                       glpick_selection *selection) {
    const glpick_hit hit = pick(f, mode, x, y);
    glpick_error error;
    glpick_drag_destroy(f->drag);
    f->drag = glpick_drag_create(f->scene, &f->view, &hit, x, y, selection, &error);
    assert_that(f->drag, "%s", error.message);
    return hit;
}

static void move(drag_fixture *f, double x, double y, const double *axis) {
    assert_ok(glpick_drag_move(f->drag, x, y, axis, NULL));
}

static const double *local(drag_fixture *f, uint32_t vertex) {
    static double xyz[3];
    assert_ok(glpick_object_get_positions(f->scene, f->object, vertex, 1, xyz));
    return xyz;
}

static void vertex_neither_jumps_nor_drifts(void **state) {
    drag_fixture *f = *state;
    add_fan(f);
    grab(f, GLPICK_PICK_POINT, 52, 50, NULL);
    move(f, 52, 50, NULL);
    assert_xyz(local(f, 0), 0, 0, -5, 0);
    move(f, 82, 50, NULL);
    assert_xyz(local(f, 0), 3, 0, -5, 1e-12);
    move(f, 52, 50, NULL);
    assert_xyz(local(f, 0), 0, 0, -5, 0);
    for (int step = 1; step <= 30; step++)
        move(f, 52 + step, 50, NULL);
    assert_xyz(local(f, 0), 3, 0, -5, 1e-12);
    assert_xyz(local(f, 1), 2, -2, -5, 0);
    assert_ok(glpick_drag_reset(f->drag, NULL));
    assert_xyz(local(f, 0), 0, 0, -5, 0);
}

static void edge_and_face_move_their_own_vertices(void **state) {
    drag_fixture *f = *state;
    add_fan(f);
    grab(f, GLPICK_PICK_LINE, 71, 50, NULL);
    move(f, 81, 50, NULL);
    assert_xyz(local(f, 0), 0, 0, -5, 0);
    assert_xyz(local(f, 1), 3, -2, -5, 1e-12);
    assert_xyz(local(f, 2), 3, 2, -5, 1e-12);
    assert_ok(glpick_drag_reset(f->drag, NULL));

    grab(f, GLPICK_PICK_FACE, 50, 36, NULL);
    move(f, 50, 26, NULL);
    assert_xyz(local(f, 0), 0, 1, -5, 1e-12);
    assert_xyz(local(f, 1), 2, -2, -5, 0);
    assert_xyz(local(f, 3), -2, 3, -5, 1e-12);
}

static void cursor_scale_is_honoured(void **state) {
    drag_fixture *f = *state;
    add_fan(f);
    f->view.cursor_scale[0] = f->view.cursor_scale[1] = 2;
    grab(f, GLPICK_PICK_POINT, 26, 25, NULL);
    move(f, 41, 25, NULL);
    assert_xyz(local(f, 0), 3, 0, -5, 1e-12);
}

static void apply(const double matrix[16], double point[3]) {
    double result[3];
    for (int k = 0; k < 3; k++)
        result[k] = matrix[k] * point[0] + matrix[4 + k] * point[1] + matrix[8 + k] * point[2] +
                    matrix[12 + k];
    memcpy(point, result, sizeof result);
}

static void vertex_stays_under_the_cursor_under_any_transform(void **state) {
    drag_fixture *f = *state;
    test_random random = {7};
    for (int trial = 0; trial < 200; trial++) {
        /* Sheared, stretched and half of them mirrored, with the vertex near the view's axis. */
        double matrices[2][16] = {{TRANSLATION(0.1, 0.2, 0)}, {TRANSLATION(0, 0, -9)}};
        for (int m = 0; m < 2; m++)
            for (int i = 0; i < 12; i++)
                if (i % 4 < 3)
                    matrices[m][i] = i % 5 ? random_between(&random, -0.4, 0.4)
                                           : random_between(&random, 1, 3) *
                                                 (random_chance(&random, 0.5) ? -1 : 1);
        const glpick_mesh_desc desc = {
            GLPICK_SIZED(glpick_mesh_desc),   .position_type = GLPICK_DOUBLE,
            .positions = (double[]){0, 0, 0}, .vertex_count = 1,
            .instances = matrices[0],         .instance_count = 1,
            .transform = matrices[1]};
        assert_ok(glpick_scene_add(f->scene, &desc, &f->object));
        double start[3] = {0}, end[3];
        apply(matrices[0], start);
        apply(matrices[1], start);
        const double x = 50 - 50 * start[0] / start[2], y = 50 + 50 * start[1] / start[2];
        const double dx = random_between(&random, -40, 40), dy = random_between(&random, -40, 40);
        grab(f, GLPICK_PICK_POINT, x + 2, y - 1, NULL);
        move(f, x + 2 + dx, y - 1 + dy, NULL);
        memcpy(end, local(f, 0), sizeof end);
        apply(matrices[0], end);
        apply(matrices[1], end);
        assert_near(end[2], start[2], 1e-9);
        assert_near(50 - 50 * end[0] / end[2], x + dx, 1e-8);
        assert_near(50 + 50 * end[1] / end[2], y + dy, 1e-8);
        assert_ok(glpick_scene_remove(f->scene, f->object));
    }
}

static void axis_keeps_the_point_nearest_to_the_cursor(void **state) {
    drag_fixture *f = *state;
    add_fan(f);
    grab(f, GLPICK_PICK_POINT, 50, 50, NULL);
    move(f, 80, 20, (double[]){-7, 0, 0});
    assert_xyz(local(f, 0), 3, 0, -5, 1e-9);
    assert_ok(glpick_drag_reset(f->drag, NULL));

    /* (2, 2, z) lands at 50 - 100 / z across, so 10 px right of the middle is z = -10. */
    grab(f, GLPICK_PICK_POINT, 70, 30, NULL);
    move(f, 60, 40, z_axis);
    assert_xyz(local(f, 2), 2, 2, -10, 1e-9);
    move(f, 90 + 5, 10 + 5, z_axis);
    assert_xyz(local(f, 2), 2, 2, -2.5, 1e-9);
}

static void axis_stops_before_its_vanishing_point(void **state) {
    drag_fixture *f = *state;
    add_fan(f);
    grab(f, GLPICK_PICK_POINT, 70, 30, NULL);
    move(f, 10, 90, z_axis);
    assert_xyz(local(f, 2), 2, 2, -500, 1e-6);
}

static void axis_seen_end_on_moves_nothing(void **state) {
    drag_fixture *f = *state;
    add_fan(f);
    grab(f, GLPICK_PICK_POINT, 50, 50, NULL);
    move(f, 80, 20, z_axis);
    assert_xyz(local(f, 0), 0, 0, -5, 0);
}

static void snapping_skips_what_moves(void **state) {
    drag_fixture *f = *state;
    add_fan(f);
    grab(f, GLPICK_PICK_POINT, 50, 50, NULL);
    move(f, 67, 33, NULL);
    assert_int_equal(pick(f, GLPICK_PICK_POINT, 67, 33).vertices[0], 0);
    const glpick_query query = {
        GLPICK_SIZED(glpick_query),   .mode = GLPICK_PICK_POINT, .x = 67, .y = 33,
        .filter = glpick_drag_filter, .filter_context = f->drag};
    glpick_hit target = {GLPICK_SIZED(glpick_hit)};
    assert_ok(glpick_pick(f->picker, &f->view, &query, &target));
    assert_int_equal(target.kind, GLPICK_KIND_POINT);
    assert_int_equal(target.vertices[0], 2);
    assert_ok(glpick_drag_move_to(f->drag, target.position, NULL, NULL));
    assert_xyz(local(f, 0), 2, 2, -5, 1e-12);
    assert_ok(glpick_drag_move_to(f->drag, target.position, x_axis, NULL));
    assert_xyz(local(f, 0), 2, 0, -5, 1e-12);
}

static void filter_sees_every_corner_of_a_polygon(void **state) {
    drag_fixture *f = *state;
    const double hexagon[] = {O(20, 50), O(30, 80), O(70, 80), O(80, 50), O(70, 20), O(30, 20)};
    glpick_mesh_desc desc = fan_desc();
    desc.mode = GLPICK_POLYGON;
    desc.positions = hexagon;
    desc.vertex_count = 6;
    assert_ok(glpick_scene_add(f->scene, &desc, &f->object));
    f->view = camera_o();
    assert_int_equal(grab(f, GLPICK_PICK_POINT, 30, 20, NULL).vertices[0], 5);
    const glpick_hit face = pick(f, GLPICK_PICK_FACE, 50, 50);
    const glpick_hit far_edge = pick(f, GLPICK_PICK_LINE, 50, 80);
    assert_false(glpick_drag_filter(f->drag, &face));
    assert_true(glpick_drag_filter(f->drag, &far_edge));
}

static void shared_vertex_moves_once_and_follows_the_grabbed_instance(void **state) {
    drag_fixture *f = *state;
    const double instances[] = {
        TRANSLATION(-3, -3, 0), -0.5, 0, 0, 0, 0, 0.5, 0, 0, 0, 0, 1, 0, 3, 3, 0, 1};
    glpick_mesh_desc desc = fan_desc();
    desc.instances = instances;
    desc.instance_count = 2;
    assert_ok(glpick_scene_add(f->scene, &desc, &f->object));
    glpick_selection *both = glpick_selection_create(f->scene, GLPICK_ELEMENT_VERTEX);
    const glpick_element copies[] = {{f->object, 0, 0, 0}, {f->object, 1, 0, 0}};
    assert_ok(glpick_selection_edit(both, GLPICK_ADD, copies, 2));
    assert_int_equal(grab(f, GLPICK_PICK_POINT, 80, 20, both).instance, 1);
    glpick_selection_destroy(both);
    move(f, 90, 20, NULL);
    assert_xyz(local(f, 0), -2, 0, -5, 1e-12);

    glpick_dragged_vertex listed;
    assert_true(glpick_drag_get_vertex(f->drag, 0, &listed));
    assert_int_equal(listed.instance, 1);
    assert_xyz(listed.start, 0, 0, -5, 0);
    assert_false(glpick_drag_get_vertex(f->drag, 1, &listed));
}

static void selection_moves_together_across_objects(void **state) {
    drag_fixture *f = *state;
    glpick_mesh_desc desc = fan_desc();
    glpick_object large;
    desc.transform = (double[]){SCALING(4, 4, 4)};
    assert_ok(glpick_scene_add(f->scene, &desc, &large));
    add_fan(f);
    glpick_selection *faces = glpick_selection_create(f->scene, GLPICK_ELEMENT_FACE);
    const glpick_element chosen[] = {{large, 0, 1, 0}, {f->object, 0, 0, 0}};
    assert_ok(glpick_selection_edit(faces, GLPICK_ADD, chosen, 2));
    grab(f, GLPICK_PICK_FACE, 64, 50, faces);
    assert_int_equal(glpick_selection_kind(faces), GLPICK_ELEMENT_FACE);
    glpick_selection_destroy(faces);
    move(f, 74, 50, NULL);
    assert_xyz(local(f, 1), 3, -2, -5, 1e-12);
    assert_xyz(local(f, 3), -2, 2, -5, 0);
    f->object = large;
    assert_xyz(local(f, 1), 2, -2, -5, 0);
    assert_xyz(local(f, 3), -1.75, 2, -5, 1e-12);
}

static void millimetres_survive_survey_coordinates(void **state) {
    drag_fixture *f = *state;
    const double surveyed[] = {540000, 5094171, 0};
    glpick_mesh_desc desc = fan_desc();
    desc.mode = GLPICK_POINTS;
    desc.positions = surveyed;
    desc.vertex_count = 1;
    assert_ok(glpick_scene_add(f->scene, &desc, &f->object));
    assert_ok(glpick_view_look_at(&f->view, (double[]){540000, 5094171, 5}, surveyed,
                                  (double[]){0, 1, 0}, NULL));
    assert_ok(glpick_view_orthographic(&f->view, 0.1, 1, 10, NULL));
    grab(f, GLPICK_PICK_POINT, 50, 50, NULL);
    move(f, 53, 49, NULL);
    assert_xyz(local(f, 0), 540000.003, 5094171.001, 0, 1e-7);
    move(f, 53, 49, x_axis);
    assert_xyz(local(f, 0), 540000.003, 5094171, 0, 1e-7);
}

static void dragging_a_file_corner_moves_all_three_faces(void **state) {
    drag_fixture *f = *state;
    char path[] = "cube-XXXXXX";
    assert_non_null(mkdtemp(path));
    char name[64];
    snprintf(name, sizeof name, "%s/cube.obj", path);
    FILE *file = fopen(name, "w");
    assert_that(file, "cannot write %s", name);
    fputs("v 9 9 9\nv -1 -1 -1\nv 1 -1 -1\nv -1 1 -1\nv 1 1 -1\nv -1 -1 1\nv 1 -1 1\nv -1 1 1\n"
          "v 1 1 1\nvn 0 0 -1\nvn 0 0 1\nvn 0 -1 0\nvn 0 1 0\nvn -1 0 0\nvn 1 0 0\n"
          "f 2//1 4//1 5//1 3//1\nf 6//2 7//2 9//2 8//2\nf 2//3 3//3 7//3 6//3\n"
          "f 4//4 8//4 9//4 5//4\nf 2//5 6//5 8//5 4//5\nf 3//6 5//6 9//6 7//6\n",
          file);
    fclose(file);
    glpick_model *model;
    assert_ok(glpick_model_load(name, NULL, &model, NULL));
    remove(name);
    rmdir(path);
    assert_ok(glpick_model_add(model, f->scene, NULL, &f->object, NULL));
    assert_ok(glpick_view_look_at(&f->view, (double[]){3, 3, 3}, (double[]){0, 0, 0},
                                  (double[]){0, 1, 0}, NULL));

    /* The three faces meet in the middle of the view: above it, and below to each side. */
    const double beside[3][2] = {{0, -4}, {-4, 3}, {4, 3}};
    assert_int_equal(grab(f, GLPICK_PICK_POINT, 50, 50, NULL).vertices[0], 8);
    move(f, 53, 50, NULL);
    const int faces[] = {3, 1, 5};
    for (int i = 0; i < 3; i++) {
        const glpick_hit face = pick(f, GLPICK_PICK_FACE, 53 + beside[i][0], 50 + beside[i][1]);
        assert_int_equal(face.primitive, faces[i]);
        assert_int_equal(face.nearest_vertex, 8);
    }
    /* 3 px of 50, at a depth of 2 * sqrt(3), along (1, 0, -1) / sqrt(2). */
    const double step = 3.0 / 50 * sqrt(6);
    assert_xyz(local(f, 8), 1 + step, 1, 1 - step, 1e-6);
    assert_ok(glpick_scene_remove(f->scene, f->object));
    glpick_model_destroy(model);
}

static void bad_input_is_refused_and_moves_nothing(void **state) {
    drag_fixture *f = *state;
    add_fan(f);
    glpick_error error;
    const glpick_hit miss = pick(f, GLPICK_PICK_POINT, 5, 95);
    assert_null(glpick_drag_create(f->scene, &f->view, &miss, 5, 95, NULL, &error));
    assert_mentions(error.message, "miss");
    const glpick_hit hit = grab(f, GLPICK_PICK_POINT, 50, 50, NULL);
    assert_null(glpick_drag_create(f->scene, NULL, &hit, 50, 50, NULL, &error));
    assert_null(glpick_drag_create(f->scene, &f->view, NULL, 50, 50, NULL, &error));
    assert_null(glpick_drag_create(f->scene, &f->view, &hit, NAN, 50, NULL, &error));

    move(f, 60, 50, NULL);
    assert_status(glpick_drag_move(f->drag, NAN, 50, NULL, &error), GLPICK_ERROR_ARGUMENT);
    assert_status(glpick_drag_move(f->drag, 70, 50, (double[]){0, 0, 0}, &error),
                  GLPICK_ERROR_ARGUMENT);
    assert_mentions(error.message, "axis");
    assert_true(glpick_drag_move_to(f->drag, (double[]){1e200, 0, 0}, NULL, &error) < 0);
    assert_xyz(local(f, 0), 1, 0, -5, 1e-12);

    assert_ok(glpick_scene_remove(f->scene, f->object));
    assert_status(glpick_drag_move(f->drag, 70, 50, NULL, &error), GLPICK_ERROR_STALE);
}

typedef struct budget {
    int allowed, live;
} budget;

static void *limited_reallocate(void *context, void *block, size_t size) {
    budget *memory = context;
    if (size == 0) {
        memory->live -= block != NULL;
        free(block);
        return NULL;
    }
    if (memory->allowed-- == 0)
        return NULL;
    memory->live += block == NULL;
    return realloc(block, size);
}

static void drag_uses_the_scenes_allocator_and_survives_its_failure(void **state) {
    (void)state;
    budget memory = {-1, 0};
    drag_fixture f = {.scene = glpick_scene_create(&(glpick_scene_desc){
                          GLPICK_SIZED(glpick_scene_desc), .reallocate = limited_reallocate,
                          .reallocate_context = &memory}),
                      .view = camera_p()};
    f.picker = glpick_picker_create(f.scene, NULL, NULL);
    add_fan(&f);
    const glpick_hit hit = pick(&f, GLPICK_PICK_FACE, 64, 50);
    for (int allowed = 0; !f.drag; allowed++) {
        glpick_error error;
        memory.allowed = allowed;
        f.drag = glpick_drag_create(f.scene, &f.view, &hit, 64, 50, NULL, &error);
        assert_true(f.drag || error.status == GLPICK_ERROR_MEMORY);
    }
    const int with_drag = memory.live;
    glpick_drag_destroy(f.drag);
    assert_true(memory.live < with_drag);
    glpick_picker_destroy(f.picker);
    glpick_scene_destroy(f.scene);
    assert_int_equal(memory.live, 0);
}

#define TEST(name) cmocka_unit_test_setup_teardown(name, setup, teardown)

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(vertex_neither_jumps_nor_drifts),
        TEST(edge_and_face_move_their_own_vertices),
        TEST(cursor_scale_is_honoured),
        TEST(vertex_stays_under_the_cursor_under_any_transform),
        TEST(axis_keeps_the_point_nearest_to_the_cursor),
        TEST(axis_stops_before_its_vanishing_point),
        TEST(axis_seen_end_on_moves_nothing),
        TEST(snapping_skips_what_moves),
        TEST(filter_sees_every_corner_of_a_polygon),
        TEST(shared_vertex_moves_once_and_follows_the_grabbed_instance),
        TEST(selection_moves_together_across_objects),
        TEST(millimetres_survive_survey_coordinates),
        TEST(dragging_a_file_corner_moves_all_three_faces),
        TEST(bad_input_is_refused_and_moves_nothing),
        TEST(drag_uses_the_scenes_allocator_and_survives_its_failure),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
