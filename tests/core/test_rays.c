/* Views, rays against shapes, and rays into a scene. */
#include "fixture.h"
#include "scene_data.h"

#include <math.h>
#include <string.h>

#define RAY(...) (&(glpick_ray){__VA_ARGS__})
#define V(...) ((double[]){__VA_ARGS__})
#define DOWN(x, y) RAY(.origin = {x, y, 0}, .direction = {0, 0, -3})
#define RAY_QUERY(...) (&(glpick_ray_query){GLPICK_SIZED(glpick_ray_query), __VA_ARGS__})

static void assert_same_matrix(const double *ours, const double *expected) {
    test_near_at(__FILE__, __LINE__, "the matrix", ours, expected, 16, 1e-12);
}

static void view_builders_give_the_textbook_matrices(void **state) {
    (void)state;
    for (uint32_t seed = 0; seed < 200; seed++) {
        camera cam = random_camera(&(test_random){seed});
        cam.shift[0] = cam.shift[1] = 0;
        const glpick_view expected = camera_view(&cam, UNMOVED);
        glpick_view view = cam.window;
        assert_ok(glpick_view_look_at(&view, cam.eye, cam.target, cam.up, NULL));
        if (cam.orthographic)
            assert_ok(glpick_view_orthographic(&view, 2 * cam.half_height, cam.near_depth,
                                               cam.far_depth, NULL));
        else
            assert_ok(glpick_view_perspective(&view, atan(cam.half_height) * 90 / atan(1),
                                              cam.near_depth, cam.far_depth, NULL));
        assert_same_matrix(view.view, expected.view);
        assert_same_matrix(view.projection, expected.projection);
    }
}

static void float_matrices_are_copied(void **state) {
    (void)state;
    glpick_view_set_matrices(&fixture.view, (float[]){TRANSLATION(1, 2, 3)},
                             (float[]){SCALING(4, 5, 6)});
    assert_same_matrix(fixture.view.view, V(TRANSLATION(1, 2, 3)));
    assert_same_matrix(fixture.view.projection, V(SCALING(4, 5, 6)));
}

static void a_pinhole_camera_has_pixel_centres_at_whole_numbers(void **state) {
    (void)state;
    glpick_view view = {GLPICK_SIZED(glpick_view), .viewport = {0, 0, 640, 480}};
    assert_ok(
        glpick_view_pinhole(&view, V(500, 400, 300, 250), V(TRANSLATION(0, 0, 1)), 0.1, 50, NULL));
    double seen[3];
    assert_ok(glpick_project(&view, V(1, 0.5, 4), seen, NULL));
    assert_xyz(seen, 400.5, 290.5, 5, 1e-9);
}

static void project_unproject_and_cursor_rays_agree_with_the_matrices(void **state) {
    (void)state;
    for (uint32_t seed = 0; seed < 300; seed++) {
        test_random random = {seed};
        const camera cam = random_camera(&random);
        const reference model = {.view = camera_view(&cam, UNMOVED)};
        double world[3], seen[3], back[3];
        for (int i = 0; i < 3; i++)
            world[i] = cam.target[i] + random_between(&random, -0.1, 0.1);
        const ref_point at = ref_project(&model, world);
        double cursor[] = {at.x / at.w, at.y / at.w};
        pixels_to_cursor(&model.view, cursor, 2);
        assert_ok(glpick_project(&model.view, world, seen, NULL));
        assert_xyz(seen, cursor[0], cursor[1], at.depth, 1e-9);
        assert_ok(glpick_unproject(&model.view, seen, back, NULL));
        assert_xyz(back, world[0], world[1], world[2], 1e-9);

        glpick_ray ray;
        assert_ok(glpick_cursor_ray(&model.view, cursor[0], cursor[1], &ray, NULL));
        assert_near(dot3(ray.direction, ray.direction), 1, 1e-12);
        assert_near(ref_project(&model, ray.origin).depth, cam.near_depth, 1e-9);
        const bool endless = ray.length == 0 || isinf(ray.length);
        assert_int_equal(endless, isinf(cam.far_depth) != 0);
        for (int i = 0; i < 3; i++)
            back[i] = ray.origin[i] + (endless ? 1 : ray.length) * ray.direction[i];
        const ref_point end = ref_project(&model, back);
        assert_near(point_distance_px(&end, at.x / at.w, at.y / at.w), 0, 1e-7);
        assert_true(endless ? end.depth > cam.near_depth : fabs(end.depth - cam.far_depth) < 1e-9);
    }
}

static void a_point_behind_the_eye_has_no_place_on_screen(void **state) {
    (void)state;
    const glpick_view view = camera_p();
    double seen[3];
    assert_ok(glpick_project(&view, V(1, 1, 2), seen, NULL));
    assert_true(isnan(seen[0]) && isnan(seen[1]));
    assert_near(seen[2], -2, 0);
}

static double distance;
#define assert_meets(call, expected) (assert_ok(call), assert_near(distance, expected, 1e-12))

static void a_ray_meets_a_sphere_from_either_side(void **state) {
    (void)state;
    assert_meets(glpick_ray_sphere(DOWN(3, 0), V(0, 0, -10), 5, &distance, NULL), 6);
    assert_meets(glpick_ray_sphere(DOWN(3, 0), V(0, 0, 1), 5, &distance, NULL), 3);
    assert_meets(glpick_ray_sphere(DOWN(3, 0), V(0, 0, 10), 5, &distance, NULL), INFINITY);
    assert_meets(glpick_ray_sphere(DOWN(6, 0), V(0, 0, -10), 5, &distance, NULL), INFINITY);
    assert_meets(
        glpick_ray_sphere(RAY({0, 0, 0}, {0, 0, -9}, 4.9), V(0, 0, -10), 5, &distance, NULL),
        INFINITY);
    assert_ok(glpick_ray_sphere(DOWN(0.003, 0), V(0, 0, -1e7), 0.005, &distance, NULL));
    assert_near(distance, 1e7 - 0.004, 1e-6);
}

static void a_ray_meets_a_box_from_either_side(void **state) {
    (void)state;
    assert_meets(glpick_ray_box(DOWN(0, 0), V(-1, -1, -6), V(1, 1, -4), &distance, NULL), 4);
    assert_meets(glpick_ray_box(DOWN(1, -1), V(-1, -1, -6), V(1, 1, -4), &distance, NULL), 4);
    assert_meets(glpick_ray_box(DOWN(0, 0), V(-1, -1, -6), V(1, 1, 4), &distance, NULL), 6);
    assert_meets(glpick_ray_box(DOWN(0, 0), V(-1, -1, -4), V(1, 1, -4), &distance, NULL), 4);
    assert_meets(glpick_ray_box(DOWN(2, 0), V(-1, -1, -6), V(1, 1, -4), &distance, NULL), INFINITY);
    assert_meets(glpick_ray_box(DOWN(0, 0), V(-1, -1, 4), V(1, 1, 6), &distance, NULL), INFINITY);
    assert_meets(
        glpick_ray_box(RAY({0, 0, 0}, {3, 4, 0}, 0), V(3, 0, -1), V(9, 9, 1), &distance, NULL), 5);
}

static void a_ray_meets_a_plane_and_a_triangle_from_either_side(void **state) {
    (void)state;
    assert_meets(glpick_ray_plane(DOWN(1, 2), V(0, 0, 2, 14), &distance, NULL), 7);
    assert_meets(glpick_ray_plane(DOWN(1, 2), V(0, 0, -2, -14), &distance, NULL), 7);
    assert_meets(glpick_ray_plane(DOWN(1, 2), V(0, 0, 2, -14), &distance, NULL), INFINITY);
    assert_meets(glpick_ray_plane(DOWN(1, 2), V(1, 0, 0, 5), &distance, NULL), INFINITY);
    double weights[3];
    assert_meets(
        glpick_ray_triangle(DOWN(1, 2), V(0, 0, -5, 4, 0, -9, 0, 4, -5), &distance, weights, NULL),
        6);
    assert_xyz(weights, 0.25, 0.25, 0.5, 1e-12);
    assert_meets(
        glpick_ray_triangle(DOWN(1, 2), V(0, 0, -5, 0, 4, -5, 4, 0, -9), &distance, NULL, NULL), 6);
    assert_meets(
        glpick_ray_triangle(DOWN(3, 2), V(0, 0, -5, 4, 0, -9, 0, 4, -5), &distance, NULL, NULL),
        INFINITY);
    assert_meets(
        glpick_ray_triangle(DOWN(1, 2), V(0, 0, 5, 4, 0, 9, 0, 4, 5), &distance, NULL, NULL),
        INFINITY);
}

static glpick_hit cast(const glpick_ray *ray, const glpick_ray_query *query) {
    glpick_hit hit = {GLPICK_SIZED(glpick_hit)};
    assert_ok(glpick_cast_ray(fixture.picker, ray, query, &hit));
    return hit;
}

static size_t cast_all(const glpick_ray *ray, const glpick_ray_query *query) {
    size_t count;
    assert_ok(glpick_cast_ray_all(fixture.picker, ray, query, &count));
    return count;
}

static void rays_at_shared_edges_and_vertices_never_slip_through(void **state) {
    (void)state;
    const scale_offset moves[] = {
        {1, {0}}, {1e6, {0}}, {1e-6, {0}}, {0.01, {540000, 5094171, 312}}};
    for (uint32_t seed = 0; seed < fixture_rounds(200); seed++) {
        const scale_offset *move = &moves[seed % COUNT_OF(moves)];
        test_random random = {seed};
        double frame[16], xyz[8][3]; /* a hub, six corners round it, and the rays' origin */
        random_matrix(&random, frame);
        for (int v = 0; v < 8; v++) {
            const double radius = v % 7 ? random_between(&random, 0.5, 1) : 0.01;
            matrix_apply(frame,
                         V(radius * cos(v * 1.047), radius * sin(v * 1.047), v == 7 ? 3 : 0.02 * v),
                         xyz[v]);
            for (int i = 0; i < 3; i++)
                xyz[v][i] = xyz[v][i] * move->scale + move->offset[i];
        }
        ADD(GLPICK_TRIANGLE_FAN, .position_type = GLPICK_DOUBLE, .positions = xyz,
            .vertex_count = 7, INDICES(0, 1, 2, 3, 4, 5, 6, 1));
        for (int spoke = 0; spoke <= 6; spoke++) {
            const double t = random_between(&random, 0, 0.9);
            glpick_ray ray = {.origin = {xyz[7][0], xyz[7][1], xyz[7][2]}};
            for (int i = 0; i < 3; i++)
                ray.direction[i] = xyz[0][i] - xyz[7][i] + t * (xyz[spoke][i] - xyz[0][i]);
            assert_that(cast(&ray, NULL).kind, "seed %u: spoke %d leaks in a scene", seed, spoke);
            double nearest = INFINITY, corners[9];
            for (int i = 1; i <= 6; i++) {
                for (int k = 0; k < 3; k++)
                    memcpy(corners + 3 * k, xyz[k == 0 ? 0 : k == 1 ? i : i % 6 + 1], sizeof *xyz);
                assert_ok(glpick_ray_triangle(&ray, corners, &distance, NULL, NULL));
                nearest = fmin(nearest, distance);
            }
            assert_that(isfinite(nearest), "seed %u: spoke %d leaks", seed, spoke);
        }
        fixture_clear();
    }
}

/* The vertices round a flat grid are corners of the tree's boxes, which such rays only just touch.
 */
static void rays_at_the_corners_of_boxes_hit_from_any_distance(void **state) {
    (void)state;
    enum { CELLS = 32 };
    const double scales[] = {1e-12, 1, 1e12};
    test_random random = {1};
    const glpick_object grid = fixture_add_grid(GLPICK_TRIANGLES, CELLS, 0, CELLS);
    for (uint32_t turn = 0; turn < fixture_rounds(6000); turn++) {
        const double scale = scales[turn % 3], away = pow(10, random_between(&random, -3, 7));
        const double along = floor(random_between(&random, 1, CELLS)),
                     side = turn & 2 ? CELLS - 1e-7 : 1e-7;
        const double vertex[] = {O(turn & 1 ? along : side, turn & 1 ? side : along)};
        glpick_ray ray = {.direction = {turn % 5 ? random_between(&random, -2, 2) : 0,
                                        turn % 7 ? random_between(&random, -2, 2) : 0, -1}};
        for (int i = 0; i < 3; i++)
            ray.origin[i] = scale * (vertex[i] - away * ray.direction[i]);
        assert_ok(
            glpick_object_set_transform(fixture.scene, grid, V(SCALING(scale, scale, scale))));
        const glpick_hit hit = cast(&ray, NULL);
        assert_that(hit.kind, "turn %u: the ray slips through", turn);
        assert_xyz(hit.local_position, vertex[0], vertex[1], vertex[2], 1e-5);
    }
}

static void a_cast_gives_the_nearest_face_or_all_in_order(void **state) {
    (void)state;
    ADD(GLPICK_QUADS, CUBE);
    ADD(GLPICK_POINTS, XYZ(0.5, 0.25, -1));
    const glpick_hit hit = cast(DOWN(0.5, 0.25), NULL);
    assert_element(hit, GLPICK_KIND_QUAD, 0, 1, 2, 3);
    assert_xyz(hit.position, 0.5, 0.25, -4, 1e-12);
    assert_xyz(hit.normal, 0, 0, 1, 1e-12);
    assert_near(hit.depth, 4, 1e-12);
    assert_int_equal(cast_all(DOWN(0, 0), NULL), 2); /* through both diagonals */
    assert_primitive(fixture_listed(0), 0, 0);
    assert_near(fixture_listed(1).depth, 6, 1e-12);
    assert_primitive(cast(RAY({0, 0, -5}, {1, 0, 0}, 0), NULL), 0, 4);
    assert_miss(cast(RAY({0, 0, 0}, {0, 0, -8}, 3.9), NULL));
    assert_miss(cast(RAY({0, 0, 0}, {0, 0, 1}, 0), NULL));
}

static bool refuse_face_0(void *context, const glpick_hit *candidate) {
    (void)context;
    return candidate->primitive != 0;
}

static void a_cast_honours_culling_mirrors_clip_planes_layers_and_filters(void **state) {
    (void)state;
    const glpick_object cube = ADD(GLPICK_QUADS, CUBE, .transform = V(SCALING(-1, 1, 1)),
                                   .style = STYLE(.cull = GLPICK_CULL_BACK));
    assert_int_equal(cast_all(DOWN(0.5, 0), NULL), 1);
    assert_xyz(cast(DOWN(0.5, 0), NULL).normal, 0, 0, 1, 1e-12);
    assert_miss(cast(RAY({0, 0, -5}, {1, 0, 0}, 0), NULL));
    assert_ok(glpick_object_set_style(fixture.scene, cube, STYLE(.layers = 2)));
    assert_miss(cast(DOWN(0.5, 0), RAY_QUERY(.layers = 1)));
    assert_miss(cast(DOWN(0.5, 0), RAY_QUERY(.filter = refuse_face_0)));
    assert_int_equal(cast_all(DOWN(0.5, 0), RAY_QUERY(.filter = refuse_face_0)), 1);
    assert_ok(glpick_scene_set_clip_planes(fixture.scene, V(0, 0, -1, -5), 1));
    assert_primitive(cast(DOWN(0.5, 0), NULL), 0, 1);
    ADD(GLPICK_QUADS, XYZ(SQUARE(1, -5.5)), .style = STYLE(.flags = GLPICK_UNPICKABLE));
    assert_miss(cast(DOWN(0.5, 0), NULL));
}

static void a_coarse_cast_gives_the_nearest_object_and_not_the_last(void **state) {
    (void)state;
    const double shifts[] = {-20, 0, -10};
    for (int i = 0; i < 3; i++)
        ADD(GLPICK_POINTS, XYZ(-1, -2, -8, 1, 2, -4), .transform = V(TRANSLATION(0, 0, shifts[i])));
    ADD(GLPICK_QUADS, XYZ(SQUARE(1, -2)), .style = STYLE(.flags = GLPICK_UNPICKABLE));
    const glpick_ray_query *boxes = RAY_QUERY(.target = GLPICK_RAY_BOXES);
    const glpick_ray_query *spheres = RAY_QUERY(.target = GLPICK_RAY_SPHERES);
    const glpick_hit hit = cast(DOWN(0, 0), boxes);
    assert_int_equal(hit.kind, GLPICK_KIND_BOUNDS);
    assert_int_equal(hit.object.index, 1);
    assert_xyz(hit.position, 0, 0, -4, 1e-5);
    assert_near(cast(DOWN(0, 0), spheres).depth, 3, 1e-5);
    assert_miss(cast(DOWN(2.5, 0), boxes));
    assert_int_equal(cast_all(DOWN(2.5, 0), spheres), 3);
    for (uint32_t i = 0; i < 3; i++)
        assert_int_equal(fixture_listed(i).object.index, (i + 1) % 3);
}

static void casts_through_pixels_match_the_reference(void **state) {
    (void)state;
    unsigned hits = 0;
    for (uint32_t seed = 0; seed < fixture_rounds(4 * MODE_COUNT); seed++) {
        test_random random = {seed};
        glpick_object handles[MAX_OBJECTS];
        scene_data scene = random_scene(&random, MODE_NUMBER(seed));
        const camera cam = random_camera(&random);
        const glpick_view view = camera_view(&cam, UNMOVED);
        reference *ref = reference_create(&scene, &view);
        load_scene(&scene, UNMOVED, handles);
        for (int i = 0; i < 100; i++) {
            double xy[2];
            for (int k = 0; k < 2; k++)
                xy[k] = random_between(&random, 0, view.viewport[2 + k]);
            const ref_front front = ref_front_at(ref, xy[0], xy[1], 1e-4);
            glpick_ray ray;
            pixels_to_cursor(&view, xy, 2);
            assert_ok(glpick_cursor_ray(&view, xy[0], xy[1], &ray, NULL));
            const glpick_hit hit = cast(&ray, NULL);
            bool allowed = !hit.kind && front.background;
            for (uint32_t k = 0; k < front.count; k++) {
                const ref_element *face = &ref->primitives.at[front.pieces[k]->face];
                allowed |= hit.kind
                               ? face->object == hit.user_value && face->instance == hit.instance &&
                                     face->number == hit.primitive
                               : face->drawn == NO;
            }
            assert_that(allowed, "seed %u: the ray at (%g, %g) is wrong", seed, xy[0], xy[1]);
            hits += hit.kind != GLPICK_MISS;
        }
        reference_destroy(ref);
        fixture_clear();
        scene_data_free(&scene);
    }
    assert_true(hits > 300);
}

static bool keep_candidate(void *kept, const glpick_hit *candidate) {
    *(glpick_hit *)kept = *candidate;
    return true;
}

static void casts_and_their_candidates_have_corners_in_the_world(void **state) {
    (void)state;
    ADD(GLPICK_TRIANGLES, XYZ(0, 0, -5, 4, 0, -5, 0, 4, -5), .transform = V(SCALING(2, 3, 1)),
        .instances = V(TRANSLATION(50, 0, 0), TRANSLATION(1, 1, 0)), .instance_count = 2);
    glpick_hit hits[3] = {{GLPICK_SIZED(glpick_hit)}};
    const glpick_ray_query *query = RAY_QUERY(.filter = keep_candidate, .filter_context = &hits[1]);
    size_t count;
    assert_ok(glpick_cast_ray(fixture.picker, DOWN(3, 4), query, &hits[0]));
    assert_ok(glpick_cast_ray_all(fixture.picker, DOWN(3, 4), NULL, &count));
    hits[2] = fixture_listed(0);
    for (size_t i = 0; i < COUNT_OF(hits); i++) {
        assert_xyz(hits[i].corners[0], 2, 3, -5, 0);
        assert_xyz(hits[i].corners[1], 10, 3, -5, 0);
        assert_xyz(hits[i].corners[2], 2, 15, -5, 0);
        assert_xyz(hits[i].corners[3], 0, 0, 0, 0);
    }
    assert_ok(glpick_cast_ray(fixture.picker, DOWN(3, 4), RAY_QUERY(.target = GLPICK_RAY_BOXES),
                              &hits[0]));
    assert_int_equal(hits[0].kind, GLPICK_KIND_BOUNDS);
    for (size_t i = 0; i < 4; i++)
        assert_xyz(hits[0].corners[i], 0, 0, 0, 0);
}

/* The size of glpick_hit in release 1.0's header. */
enum { RELEASED_HIT_SIZE = 224 };

static bool keep_as_released(void *kept, const glpick_hit *candidate) {
    memcpy(kept, candidate, RELEASED_HIT_SIZE);
    return true;
}

static void a_program_of_release_1_0_can_reuse_its_copy_of_a_candidate(void **state) {
    (void)state;
    ADD(GLPICK_QUADS, XYZ(RECT(0, 0, 50, 50, 10)));
    for (glpick_ray_target target = GLPICK_RAY_FACES; target <= GLPICK_RAY_BOXES; target++) {
        glpick_hit kept, hit = {GLPICK_SIZED(glpick_hit)};
        memset(&kept, 0xab, sizeof kept);
        assert_ok(glpick_cast_ray(
            fixture.picker, DOWN(20, 70),
            RAY_QUERY(.target = target, .filter = keep_as_released, .filter_context = &kept),
            &hit));
        assert_int_equal(kept.struct_size, RELEASED_HIT_SIZE);
        assert_ok(glpick_cast_ray(fixture.picker, DOWN(30, 70), NULL, &kept));
        assert_xyz(kept.position, 30, 70, -10, 1e-12);
        for (size_t i = RELEASED_HIT_SIZE; i < sizeof kept; i++)
            assert_int_equal(((const uint8_t *)&kept)[i], 0xab);
        glpick_drag *drag =
            glpick_drag_create(fixture.scene, &fixture.view, &kept, 30, 30, NULL, NULL);
        assert_non_null(drag);
        glpick_drag_destroy(drag);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        FIXTURE_TEST(view_builders_give_the_textbook_matrices),
        FIXTURE_TEST(float_matrices_are_copied),
        FIXTURE_TEST(a_pinhole_camera_has_pixel_centres_at_whole_numbers),
        FIXTURE_TEST(project_unproject_and_cursor_rays_agree_with_the_matrices),
        FIXTURE_TEST(a_point_behind_the_eye_has_no_place_on_screen),
        FIXTURE_TEST(a_ray_meets_a_sphere_from_either_side),
        FIXTURE_TEST(a_ray_meets_a_box_from_either_side),
        FIXTURE_TEST(a_ray_meets_a_plane_and_a_triangle_from_either_side),
        FIXTURE_TEST(rays_at_shared_edges_and_vertices_never_slip_through),
        FIXTURE_TEST(rays_at_the_corners_of_boxes_hit_from_any_distance),
        FIXTURE_TEST(a_cast_gives_the_nearest_face_or_all_in_order),
        FIXTURE_TEST(a_cast_honours_culling_mirrors_clip_planes_layers_and_filters),
        FIXTURE_TEST(a_coarse_cast_gives_the_nearest_object_and_not_the_last),
        FIXTURE_TEST(casts_through_pixels_match_the_reference),
        FIXTURE_TEST(casts_and_their_candidates_have_corners_in_the_world),
        FIXTURE_TEST(a_program_of_release_1_0_can_reuse_its_copy_of_a_candidate),
    };
    return RUN_WITHOUT_GL(tests);
}
