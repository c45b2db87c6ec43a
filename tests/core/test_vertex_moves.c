/* Queries follow long runs of vertex moves. */
#include "awkward_shapes.h"
#include "edit_runs.h"

#include <glpick/select_mode.h>
#include <math.h>
#include <string.h>

typedef struct shape {
    glpick_draw_mode mode;
    uint32_t corners; /* of each primitive */
    uint32_t (*make)(void);
} shape;

static glpick_object add_shape(const shape *kind, uint32_t index_count) {
    static double positions[VERTICES][3];
    static uint32_t sizes[VERTICES];
    for (uint32_t i = 0; i < VERTICES; i++) {
        memcpy(positions[i], (double[]){O(places[i][0], places[i][1])}, sizeof *positions);
        sizes[i] = kind->corners;
    }
    return ADD(kind->mode, .position_type = GLPICK_DOUBLE, .positions = positions,
               .vertex_count = VERTICES, .indices = indices, .index_count = index_count,
               .face_sizes = sizes, .face_count = index_count / kind->corners);
}

/* Moves a run of vertices a little, or together to anywhere, or onto vertex 0. */
static void move_some(test_random *random, glpick_object object) {
    enum { MOST = 60 };
    double positions[MOST][3], old[MOST][2], target[2];
    uint32_t vertices[MOST];
    const uint32_t count = 1 + random_below(random, random_chance(random, 0.05) ? MOST : 4);
    const uint32_t first = random_below(random, VERTICES), manner = random_below(random, 8);
    scatter(random, target);
    for (uint32_t i = 0; i < count; i++) {
        double *place = places[vertices[i] = (first + i) % VERTICES];
        memcpy(old[i], place, sizeof *old);
        for (int axis = 0; axis < 2; axis++)
            place[axis] = manner ? (manner < 4 ? place[axis] : target[axis]) +
                                       random_between(random, -0.3, 0.3)
                                 : places[0][axis];
        memcpy(positions[i], (double[]){O(place[0], place[1])}, sizeof *positions);
    }
    const glpick_move_desc move = {GLPICK_SIZED(glpick_move_desc), .position_type = GLPICK_DOUBLE,
                                   .positions = positions, .vertices = vertices, .count = count};
    if (RAN_OUT(glpick_object_move_vertices(fixture.scene, object, &move)))
        for (uint32_t i = 0; i < count; i++)
            memcpy(places[vertices[i]], old[i], sizeof *old);
}

static void check_bounds(glpick_object object) {
    glpick_object_info info = {GLPICK_SIZED(glpick_object_info)};
    assert_ok(glpick_object_get_info(fixture.scene, object, &info));
    for (int axis = 0; axis < 2; axis++) {
        double low = HUGE_VAL, high = -HUGE_VAL;
        for (uint32_t i = 0; i < VERTICES; i++) {
            const double position[3] = {O(places[i][0], places[i][1])};
            low = fmin(low, position[axis]);
            high = fmax(high, position[axis]);
        }
        assert_true(info.local_min[axis] <= low && info.local_max[axis] >= high);
        assert_near(info.local_min[axis], low, 1e-4);
        assert_near(info.local_max[axis], high, 1e-4);
    }
}

/* A box must find every vertex, and every face's centre, where it now is. */
static void check_box(const shape *kind, uint32_t index_count, const double box[4]) {
    size_t vertices = 0, faces = 0;
    for (uint32_t i = 0; i < VERTICES; i++)
        vertices += is_in_box(places[i], box);
    assert_int_equal(select_through(GLPICK_ELEMENT_VERTEX, box), vertices);
    for (uint32_t first = 0; kind->corners > 2 && first < index_count; first += kind->corners) {
        double center[2] = {0, 0};
        for (uint32_t i = 0; i < 2 * kind->corners; i++)
            center[i % 2] += places[indices[first + i / 2]][i % 2] / kind->corners;
        faces += is_in_box(center, box);
    }
    assert_int_equal(select_through(GLPICK_ELEMENT_FACE, box), faces);
}

/* Every piece must be found, so the faces under a pixel are those of a mesh that was never moved.
 */
static void check_against_a_new_mesh(const shape *kind, uint32_t index_count, test_random *random) {
    const glpick_object fresh = add_shape(kind, index_count);
    for (int i = 0; i < 10; i++) {
        double at[2];
        scatter(random, at);
        const size_t count = PICK_ALL(at[0], at[1], GLPICK_PICK_FACE);
        assert_int_equal(count % 2, 0);
        for (size_t k = 0; k < count / 2; k++) {
            const glpick_hit moved = fixture_listed(k), twin = fixture_listed(count / 2 + k);
            assert_int_equal(twin.object.index, fresh.index);
            assert_int_equal(moved.primitive, twin.primitive);
            assert_memory_equal(moved.weight_corners, twin.weight_corners, sizeof(uint32_t[3]));
            assert_int_equal(moved.nearest_vertex, twin.nearest_vertex);
        }
    }
    assert_ok(glpick_scene_remove(fixture.scene, fresh));
}

static void moved_vertices_are_found_where_they_now_are(void **state) {
    (void)state;
    static const shape SHAPES[] = {
        {GLPICK_POINTS, 1, make_heap},    {GLPICK_LINES, 2, make_heap},
        {GLPICK_TRIANGLES, 3, make_heap}, {GLPICK_QUADS, 4, make_heap},
        {GLPICK_FACE_LIST, 6, make_heap}, {GLPICK_POINTS, 1, make_rings},
        {GLPICK_QUADS, 4, make_rings},    {GLPICK_FACE_LIST, 100, make_rings},
        {GLPICK_TRIANGLES, 3, make_fan},  {GLPICK_QUADS, 4, make_slivers}};
    for (uint32_t seed = 0; seed < fixture_rounds(COUNT_OF(SHAPES)); seed++) {
        const shape *kind = &SHAPES[seed % COUNT_OF(SHAPES)];
        test_random random = {seed};
        const uint32_t index_count = kind->make();
        const glpick_object object = add_shape(kind, index_count);
        for (int step = 1; step <= 400; step++) {
            move_some(&random, object);
            /* Several moves may pile up, and a query may fail to catch up with them. */
            glpick_object_info info = {GLPICK_SIZED(glpick_object_info)};
            if (random_chance(&random, 0.2))
                RAN_OUT(glpick_object_get_info(fixture.scene, object, &info));
            if (step % 100 < 50)
                check_bounds(object);
            if (step % 10 && step > 20)
                continue;
            const double *near = places[random_below(&random, VERTICES)];
            check_box(
                kind, index_count,
                (double[]){near[0] - 4.321, near[1] - 3.217, near[0] + 2.173, near[1] + 1.732});
            if (step % 50 == 0)
                check_against_a_new_mesh(kind, index_count, &random);
        }
        fixture_clear();
    }
}

/* Moves the fan's rim vertex 1 beyond all the others, and its hub a little. */
static void stretch_fan(glpick_object fan, double x) {
    assert_ok(glpick_object_move_vertices(
        fixture.scene, fan,
        &(glpick_move_desc){GLPICK_SIZED(glpick_move_desc), .position_type = GLPICK_DOUBLE,
                            .positions = (double[]){O(x - 42, 50), O(x, 50)}, .count = 2}));
}

static void moves_that_wait_for_a_query_outlive_the_object_that_made_them(void **state) {
    (void)state;
    const shape fan = {GLPICK_TRIANGLES, 3, make_fan};
    glpick_object objects[3];
    for (int i = 0; i < 3; i++) {
        objects[i] = add_shape(&fan, make_fan());
        stretch_fan(objects[i], 98 - 2 * i);
    }
    const glpick_object heir = ADD(GLPICK_POINTS, .share_mesh = objects[2]);
    assert_ok(glpick_scene_remove(fixture.scene, objects[0]));
    assert_ok(glpick_scene_remove(fixture.scene, objects[2]));
    assert_ok(glpick_scene_remove(fixture.scene, objects[1]));
    double min[3], max[3];
    assert_true(glpick_scene_bounds(fixture.scene, min, max));
    assert_near(max[0], 94, 1e-4);
    assert_vertex(PICK(94, 50, GLPICK_PICK_POINT, .radius_px = 1), 1);

    stretch_fan(heir, 97);
    uint32_t records[8];
    int32_t hits;
    glpick_selector *selector = glpick_selector_create(fixture.scene);
    assert_ok(glpick_select_buffer(selector, COUNT_OF(records), records));
    assert_ok(glpick_render_mode(selector, GLPICK_SELECT, NULL));
    assert_ok(glpick_selector_set_view(selector, &fixture.view));
    assert_ok(glpick_pick_matrix(selector, 96, 50, 1, 1));
    assert_ok(glpick_selector_draw_object(selector, heir, 0));
    assert_ok(glpick_render_mode(selector, GLPICK_RENDER, &hits));
    assert_int_equal(hits, 1);
    glpick_selector_destroy(selector);
}

static double distance_to_side(const double at[2], const double from[2], const double to[2]) {
    const double dx = to[0] - from[0], dy = to[1] - from[1], x = at[0] - from[0],
                 y = at[1] - from[1];
    const double t = fmin(1, fmax(0, (x * dx + y * dy) / (dx * dx + dy * dy)));
    return hypot(x - t * dx, y - t * dy);
}

static void check_nearest(const glpick_hit *hit, const double at[2]) {
    double vertex = HUGE_VAL, edge = HUGE_VAL;
    for (uint32_t i = 0; i < VERTICES; i++) {
        vertex = fmin(vertex, hypot(places[i][0] - at[0], places[i][1] - at[1]));
        edge = fmin(edge, distance_to_side(at, places[i], places[(i + 1) % VERTICES]));
    }
    assert_int_equal(hit->kind, GLPICK_KIND_POLYGON);
    const double *nearest = places[hit->nearest_vertex];
    assert_near(hypot(nearest[0] - at[0], nearest[1] - at[1]), vertex, 1e-9);
    assert_int_equal(hit->nearest_edge[1], (hit->nearest_edge[0] + 1) % VERTICES);
    assert_near(distance_to_side(at, places[hit->nearest_edge[0]], places[hit->nearest_edge[1]]),
                edge, 1e-9);
}

static void a_hit_on_a_large_face_has_its_nearest_vertex_and_edge(void **state) {
    (void)state;
    test_random random = {2};
    for (uint32_t i = 0; i < VERTICES; i++)
        place_on_star(&random, i, 35);
    const glpick_object star = add_shape(&(shape){GLPICK_POLYGON, VERTICES, NULL}, VERTICES);
    for (int step = 0; step < 100; step++) {
        const uint32_t corner = random_below(&random, VERTICES);
        place_on_star(&random, corner, 22);
        assert_ok(glpick_object_move_vertices(
            fixture.scene, star,
            &(glpick_move_desc){GLPICK_SIZED(glpick_move_desc), .position_type = GLPICK_DOUBLE,
                                .positions = (double[]){O(places[corner][0], places[corner][1])},
                                .vertices = &corner, .count = 1}));
        double at[2];
        for (int axis = 0; axis < 2; axis++)
            at[axis] = 35.5 + random_below(&random, 30);
        glpick_hit hit = PICK(at[0], at[1], GLPICK_PICK_FACE);
        check_nearest(&hit, at);
        const glpick_ray ray = {{O_AT(at[0] - 7, at[1] - 4, 0)}, {7, -4, -10}, 0};
        assert_ok(glpick_cast_ray(fixture.picker, &ray, NULL, &hit));
        check_nearest(&hit, at);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        EDIT_TEST(moved_vertices_are_found_where_they_now_are),
        EDIT_TEST(moves_that_wait_for_a_query_outlive_the_object_that_made_them),
        EDIT_TEST(a_hit_on_a_large_face_has_its_nearest_vertex_and_edge),
    };
    return RUN_WITHOUT_GL(tests);
}
