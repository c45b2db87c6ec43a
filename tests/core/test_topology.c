/* Topology on meshes whose answers are known by construction, its errors, and drags across seams
 * and edits. */
#include "fixture.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define VERTEX GLPICK_ELEMENT_VERTEX
#define EDGE GLPICK_ELEMENT_EDGE
#define FACE GLPICK_ELEMENT_FACE
#define TURN 6.283185307179586

static glpick_selection *select_none(glpick_element_kind kind) {
    glpick_selection_destroy(fixture.selection);
    return fixture.selection = glpick_selection_create(fixture.scene, kind);
}

static void also_select(glpick_object object, uint32_t instance, uint32_t number, uint32_t other) {
    assert_ok(glpick_selection_edit(fixture.selection, GLPICK_ADD,
                                    &(glpick_element){object, instance, number, other}, 1));
}

static glpick_selection *select_one(glpick_element_kind kind, glpick_object object, uint32_t number,
                                    uint32_t other) {
    select_none(kind);
    also_select(object, 0, number, other);
    return fixture.selection;
}

static size_t extend(glpick_extent extent, double degrees) {
    assert_ok(glpick_selection_extend(fixture.selection, extent, degrees));
    return glpick_selection_count(fixture.selection);
}

static glpick_measures measure(void) {
    glpick_measures measures = {GLPICK_SIZED(glpick_measures)};
    assert_ok(glpick_selection_measure(fixture.selection, &measures));
    return measures;
}

static glpick_health health_of(glpick_object object) {
    glpick_health health = {GLPICK_SIZED(glpick_health)};
    assert_ok(glpick_object_check(fixture.scene, object, &health, NULL));
    return health;
}

enum { SIDES = 24 };

/* An open tube of quads round the Z axis, with a radius of 2, and rings at z = 0, 1 and 2. */
static glpick_object add_tube(const double *transform) {
    double xyz[3 * SIDES][3];
    uint32_t quads[2 * SIDES][4];
    for (uint32_t ring = 0; ring < 3; ring++)
        for (uint32_t side = 0; side < SIDES; side++) {
            const uint32_t i = ring * SIDES + side, next = ring * SIDES + (side + 1) % SIDES;
            const uint32_t corners[] = {i, next, next + SIDES, i + SIDES};
            xyz[i][0] = 2 * cos(TURN * side / (double)SIDES);
            xyz[i][1] = 2 * sin(TURN * side / (double)SIDES);
            xyz[i][2] = ring;
            for (int k = 0; ring < 2 && k < 4; k++)
                quads[i][k] = corners[k];
        }
    return ADD(GLPICK_QUADS, .position_type = GLPICK_DOUBLE, .positions = xyz,
               .vertex_count = COUNT_OF(xyz), .indices = quads, .index_count = 4 * COUNT_OF(quads),
               .transform = transform);
}

static void a_rim_is_walked_in_order_and_fits_its_circle(void **state) {
    (void)state;
    /* It triples sizes, turns Z into (0, -0.8, 0.6), and goes far from the origin. */
    const glpick_object tube =
        add_tube((double[]){3, 0, 0, 0, 0, 1.8, 2.4, 0, 0, -2.4, 1.8, 0, 1e7, 5, 6, 1});
    select_one(EDGE, tube, 4, 3);
    assert_false(measure().has_circle);
    assert_int_equal(extend(GLPICK_EXTEND_LOOP, 0), SIDES);
    glpick_loop_vertex steps[SIDES + 1];
    size_t count;
    assert_ok(glpick_selection_loops(fixture.selection, steps, COUNT_OF(steps), &count));
    assert_int_equal(count, SIDES + 1);
    for (int i = 0; i < SIDES; i++)
        assert_int_equal(steps[i + 1].vertex, (steps[i].vertex + 1) % SIDES);
    const glpick_measures rim = measure();
    assert_true(rim.has_circle);
    assert_near(rim.diameter, 12, 1e-12);
    assert_near(rim.circle_error, 0, 1e-12);
    assert_near(rim.length, 12 * sin(TURN / 2 / (double)SIDES) * (double)SIDES, 1e-12);
    assert_xyz(rim.center, 1e7, 5, 6, 1e-8);
    assert_xyz(rim.normal, 0, 0.8, -0.6, 1e-12);

    also_select(tube, 0, SIDES, SIDES + 1);
    assert_int_equal(extend(GLPICK_EXTEND_LOOP, 0), 2 * SIDES);
    assert_false(measure().has_circle);
    assert_int_equal(health_of(tube).boundary_loops, 2);
}

static void a_circle_is_fitted_to_uneven_points_and_says_how_far_off_they_are(void **state) {
    (void)state;
    select_one(EDGE, ADD(GLPICK_LINE_LOOP, XYZ(6, 1, 7, 5, 4, 7, 4, 5, 7, 1, 6, 7)), 0, 1);
    extend(GLPICK_EXTEND_LOOP, 0);
    const glpick_measures arc = measure();
    assert_near(arc.diameter, 10, 1e-12);
    assert_xyz(arc.center, 1, 1, 7, 1e-12);

    select_one(EDGE, ADD(GLPICK_LINE_LOOP, XYZ(7, 0, 0, 0, 1, 0, -7, 0, 0, 0, -1, 0)), 0, 1);
    extend(GLPICK_EXTEND_LOOP, 0);
    assert_near(measure().diameter, 10, 1e-12);
    assert_near(measure().circle_error, 4, 1e-12);

    select_one(EDGE, ADD(GLPICK_LINE_LOOP, XYZ(0, 0, 0, 1, 1, 1, 3, 3, 3)), 0, 1);
    assert_int_equal(extend(GLPICK_EXTEND_LOOP, 0), 3);
    assert_false(measure().has_circle);
}

static void a_surface_ends_at_a_bend_of_exactly_the_crease_angle(void **state) {
    (void)state;
    const glpick_object tube = add_tube(NULL);
    select_one(FACE, tube, 0, 0);
    assert_int_equal(extend(GLPICK_EXTEND_SURFACE, 15), 2);
    assert_int_equal(extend(GLPICK_EXTEND_SURFACE, 15.1), 2 * SIDES);
}

/* A floor of two faces meets a wall of one, at a T-junction that face 3 closes with no area. */
static void a_sliver_neither_splits_a_surface_nor_leads_over_a_crease(void **state) {
    (void)state;
    for (int bent = 0; bent < 2; bent++) {
        const glpick_object object =
            ADD(GLPICK_TRIANGLES, XYZ(0, 0, 0, 1, 0, 0, 2, 0, 0, 1, 1, 0, 1, bent - 1, bent),
                INDICES(0, 1, 3, 1, 2, 3, 2, 0, 4, 0, 2, 1));
        select_one(FACE, object, 0, 0);
        assert_int_equal(extend(GLPICK_EXTEND_SURFACE, 0), bent ? 2 : 4);
        select_one(FACE, object, 2, 0);
        assert_int_equal(extend(GLPICK_EXTEND_SURFACE, 0), bent ? 2 : 4);
        assert_int_equal(health_of(object).degenerate_faces, 1);
    }
}

static void a_hub_and_a_large_polygon_have_all_their_neighbours(void **state) {
    (void)state;
    enum { RIM = 3000 };
    double(*xyz)[3] = test_allocate(RIM + 1, sizeof *xyz);
    uint32_t *corners = test_allocate(RIM, 4 * sizeof *corners),
             *sizes = test_allocate(RIM + 1, sizeof *sizes);
    for (uint32_t i = 0; i < RIM; i++) {
        xyz[i][0] = cos(TURN * i / (double)RIM);
        xyz[i][1] = sin(TURN * i / (double)RIM);
        corners[3 * i] = i;
        corners[3 * i + 1] = (i + 1) % RIM;
        corners[3 * i + 2] = RIM;
        corners[4 * RIM - 1 - i] = i;
        sizes[i] = 3;
    }
    xyz[RIM][2] = 1;
    sizes[RIM] = RIM;
    const glpick_object cone =
        ADD(GLPICK_FACE_LIST, .position_type = GLPICK_DOUBLE, .positions = xyz,
            .vertex_count = RIM + 1, .indices = corners, .index_count = (size_t)4 * RIM,
            .face_sizes = sizes, .face_count = RIM + 1);
    free(xyz);
    free(corners);
    free(sizes);
    for (int i = 0; i < 4; i++) {
        glpick_element found[3] = {[2].number = 77};
        size_t count;
        assert_ok(glpick_scene_neighbors(
            fixture.scene, i < 3 ? VERTEX : FACE, &(glpick_element){cone, 0, RIM, 0},
            i < 3 ? (glpick_element_kind)i : FACE, found, 2, &count, NULL));
        assert_int_equal(count, RIM);
        assert_int_equal(found[1].number, 1);
        assert_int_equal(found[2].number, 77);
    }
    select_one(FACE, cone, RIM, 0);
    assert_int_equal(extend(GLPICK_EXTEND_SURFACE, 0), 1);
    assert_near(measure().area, sin(TURN / (double)RIM) * (double)RIM / 2, 1e-10);
    assert_int_equal(extend(GLPICK_EXTEND_BOUNDARY, 0), RIM);
    assert_near(measure().diameter, 2, 1e-12);
}

static void each_instance_has_its_own_angles_and_measures(void **state) {
    (void)state;
    const glpick_object roof =
        ADD(GLPICK_QUAD_STRIP, XYZ(0, 0, 0, 0, 1, 0, 4, 0, 0, 4, 1, 0, 8, 0, 3, 8, 1, 3),
            .instances = (double[]){SCALING(1, 1, 1), SCALING(3, 1, 5.0 / 3)}, .instance_count = 2);
    ADD(GLPICK_QUADS, XYZ(SQUARE(1, 0)), .style = STYLE(.flags = GLPICK_HIDDEN));
    select_one(FACE, roof, 0, 0);
    also_select(roof, 1, 0, 0);
    assert_int_equal(extend(GLPICK_EXTEND_SURFACE, 0), 3);
    assert_near(measure().area, 4 + 12 + 13, 1e-12);
    assert_ok(glpick_selection_convert(fixture.selection, GLPICK_ELEMENT_OBJECT, false));
    assert_near(measure().area, 4 + 5 + 12 + 13, 1e-12);

    assert_ok(glpick_selection_find(select_none(EDGE), GLPICK_REPLACE, GLPICK_BOUNDARY_EDGES));
    glpick_loop_vertex steps[14];
    size_t count;
    assert_ok(glpick_selection_loops(fixture.selection, steps, COUNT_OF(steps), &count));
    assert_int_equal(count, 14);
    assert_int_equal(steps[7].instance, 1);
    assert_int_equal(steps[7].loop, 0);
    assert_int_equal(health_of(roof).boundary_loops, 1);
}

static void the_answers_follow_a_replaced_or_appended_mesh(void **state) {
    (void)state;
    const glpick_object object = ADD(GLPICK_QUADS, CUBE);
    assert_int_equal(health_of(object).boundary_loops, 0);
    assert_ok(glpick_object_set_mesh(fixture.scene, object,
                                     MESH(GLPICK_TRIANGLES, XYZ(0, 0, 0, 1, 0, 0, 0, 1, 0))));
    assert_int_equal(health_of(object).boundary_loops, 1);
    select_one(FACE, object, 0, 0);
    assert_ok(glpick_object_set_mesh(
        fixture.scene, object,
        MESH(GLPICK_TRIANGLES, XYZ(1, 0, 0, 0, 1, 0, 1, 1, 0), .flags = GLPICK_MESH_APPEND)));
    assert_int_equal(extend(GLPICK_EXTEND_SURFACE, 0), 2);
    assert_int_equal(health_of(object).flipped_faces, 1);

    const glpick_object cloud = ADD(GLPICK_POINTS, XYZ(0, 0, 0, 1, 1, 1));
    const glpick_health health = health_of(cloud), sound = {GLPICK_SIZED(glpick_health)};
    assert_memory_equal(&health, &sound, sizeof sound);
}

static void expect_element(glpick_hit hit, glpick_element_kind kind, uint32_t number,
                           uint32_t other) {
    glpick_element element;
    assert_ok(glpick_hit_element(&hit, kind, &element, NULL));
    const glpick_element expected = {glpick_scene_object(fixture.scene, 0), 1, number, other};
    assert_memory_equal(&element, &expected, sizeof element);
}

static void expect_no_element(glpick_hit hit, glpick_element_kind kind, const char *word) {
    glpick_element element = {.number = 77};
    glpick_error error;
    assert_status(glpick_hit_element(&hit, kind, &element, &error), GLPICK_ERROR_ARGUMENT);
    assert_mentions(error.message, word);
    assert_int_equal(element.number, 77);
}

static void a_hit_gives_the_elements_that_it_has(void **state) {
    (void)state;
    ADD(GLPICK_QUADS, XYZ(RECT(0, 0, 5, 5, 10), RECT(10, 10, 60, 60, 10)),
        .face_tags = (uint32_t[]){8, 9}, .lines = (uint32_t[]){2, 4}, .line_count = 1,
        .instances = (double[]){TRANSLATION(500, 0, 0), TRANSLATION(0, 0, 0)}, .instance_count = 2);
    const glpick_hit face = PICK(50, 15, GLPICK_PICK_FACE), edge = PICK(50, 11, GLPICK_PICK_LINE);
    expect_element(face, FACE, 1, 0);
    expect_element(face, EDGE, 4, 7);
    expect_element(face, VERTEX, 7, 0);
    expect_element(face, GLPICK_ELEMENT_GROUP, 9, 0);
    expect_element(face, GLPICK_ELEMENT_OBJECT, 0, 0);
    expect_element(edge, EDGE, 4, 7);
    expect_element(edge, FACE, 1, 0);
    expect_element(PICK(59, 59, GLPICK_PICK_POINT), VERTEX, 6, 0);
    expect_no_element(edge, VERTEX, "vertex");
    expect_no_element(PICK(59, 59, GLPICK_PICK_POINT), EDGE, "edge");
    expect_no_element(PICK(7, 7, GLPICK_PICK_LINE), FACE, "face");
    expect_no_element(PICK(90, 90, GLPICK_PICK_FACE), FACE, "miss");
    expect_no_element(face, (glpick_element_kind)5, "kind");
}

static void a_copy_stops_at_its_capacity_and_gives_the_true_count(void **state) {
    (void)state;
    ADD(GLPICK_QUADS, CUBE);
    assert_ok(glpick_selection_invert(select_none(EDGE)));
    glpick_element edges[3] = {[2].number = 77};
    size_t count;
    assert_ok(glpick_selection_copy(fixture.selection, edges, 2, &count));
    assert_int_equal(count, 12);
    assert_int_equal(edges[1].other, 3);
    assert_int_equal(edges[2].number, 77);
    assert_ok(glpick_selection_loops(fixture.selection, NULL, 0, &count));
    assert_in_range(count, 13, 24);
}

#define assert_refused(call, word)                                                                 \
    (assert_status(call, GLPICK_ERROR_ARGUMENT),                                                   \
     assert_mentions(glpick_selection_error(fixture.selection), word))

static void a_bad_call_on_a_selection_says_why_and_changes_nothing(void **state) {
    (void)state;
    glpick_selection *vertices = select_one(VERTEX, ADD(GLPICK_QUADS, CUBE), 3, 0);
    assert_refused(glpick_selection_extend(vertices, GLPICK_EXTEND_SURFACE, 0), "of faces");
    assert_refused(glpick_selection_extend(vertices, GLPICK_EXTEND_LOOP, 0), "of edges");
    assert_refused(glpick_selection_extend(vertices, GLPICK_EXTEND_BOUNDARY, 0), "has vertices");
    assert_refused(glpick_selection_extend(vertices, (glpick_extent)3, 0), "extent");
    assert_refused(glpick_selection_extend(vertices, GLPICK_EXTEND_LOOP, NAN), "crease");
    assert_refused(glpick_selection_find(vertices, GLPICK_REPLACE, GLPICK_FLIPPED_FACES),
                   "flipped");
    assert_refused(glpick_selection_find(vertices, GLPICK_REPLACE, (glpick_trait)6), "trait");
    assert_refused(glpick_selection_find(vertices, (glpick_set_op)9, GLPICK_LOOSE_VERTICES),
                   "operation");
    assert_refused(glpick_selection_loops(vertices, NULL, 0, NULL), "of edges");
    assert_refused(glpick_selection_loops(vertices, NULL, 1, NULL), "NULL");
    assert_refused(glpick_selection_copy(vertices, NULL, 1, NULL), "NULL");
    assert_refused(glpick_selection_measure(vertices, &(glpick_measures){0}), "struct_size");
    assert_int_equal(glpick_selection_kind(vertices), VERTEX);
    assert_int_equal(glpick_selection_count(vertices), 1);
    assert_int_equal(fixture_selected(0).number, 3);
    assert_status(glpick_selection_extend(NULL, GLPICK_EXTEND_LOOP, 0), GLPICK_ERROR_ARGUMENT);
    assert_status(glpick_selection_join_by_position(NULL, true), GLPICK_ERROR_ARGUMENT);
}

static void expect_no_neighbours(glpick_element_kind kind, glpick_element element,
                                 glpick_element_kind wanted, glpick_status status,
                                 const char *word) {
    glpick_error error;
    size_t count = 77;
    assert_status(
        glpick_scene_neighbors(fixture.scene, kind, &element, wanted, NULL, 0, &count, &error),
        status);
    assert_mentions(error.message, word);
    assert_int_equal(count, 77);
}

static void an_element_that_is_not_there_has_no_neighbours(void **state) {
    (void)state;
    const glpick_object cube = ADD(GLPICK_QUADS, CUBE);
    const glpick_status bad = GLPICK_ERROR_ARGUMENT;
    expect_no_neighbours(VERTEX, (glpick_element){cube, 0, 8, 0}, FACE, bad, "no vertex 8");
    expect_no_neighbours(EDGE, (glpick_element){cube, 0, 0, 2}, FACE, bad, "no edge");
    expect_no_neighbours(EDGE, (glpick_element){cube, 0, 0, 99}, FACE, bad, "no edge");
    expect_no_neighbours(FACE, (glpick_element){cube, 0, 6, 0}, FACE, bad, "no face 6");
    expect_no_neighbours(FACE, (glpick_element){cube, 1, 0, 0}, FACE, bad, "instance");
    expect_no_neighbours(FACE, (glpick_element){cube, 0, 0, 0}, EDGE, bad, "are faces");
    expect_no_neighbours(GLPICK_ELEMENT_OBJECT, (glpick_element){cube, 0, 0, 0}, FACE, bad,
                         "objects");
    assert_ok(glpick_scene_remove(fixture.scene, cube));
    expect_no_neighbours(FACE, (glpick_element){cube, 0, 0, 0}, FACE, GLPICK_ERROR_STALE,
                         "removed");
    assert_status(glpick_object_check(fixture.scene, cube,
                                      &(glpick_health){GLPICK_SIZED(glpick_health)}, NULL),
                  GLPICK_ERROR_STALE);
}

/* Two squares side by side. Vertices 2 and 5 are twins, and so are 3 and 4. */
#define SEAM XYZ(RECT(10, 10, 40, 40, 10), RECT(40, 10, 70, 40, 10))

static double x_of(glpick_object object, uint32_t vertex) {
    double xyz[3];
    assert_ok(glpick_object_get_positions(fixture.scene, object, vertex, 1, xyz));
    return xyz[0];
}

static glpick_drag *grab_first_square(glpick_object object, bool by_position) {
    const glpick_hit hit = PICK(20, 20, GLPICK_PICK_FACE);
    assert_ok(glpick_selection_join_by_position(select_one(FACE, object, 0, 0), by_position));
    glpick_drag *drag =
        glpick_drag_create(fixture.scene, &fixture.view, &hit, 20, 20, fixture.selection, NULL);
    assert_ok(glpick_drag_move(drag, 25, 20, NULL, NULL));
    return drag;
}

static void a_drag_keeps_a_seam_closed_only_if_asked(void **state) {
    (void)state;
    for (int joined = 0; joined < 2; joined++) {
        const glpick_object object = ADD(GLPICK_QUADS, SEAM);
        assert_int_equal(health_of(object).boundary_loops, 1);
        glpick_drag_destroy(grab_first_square(object, joined));
        assert_near(x_of(object, 2), 45, 1e-9);
        assert_near(x_of(object, 5), joined ? 45 : 40, 1e-9);
        assert_near(x_of(object, 6), 70, 0);
        assert_int_equal(health_of(object).boundary_loops, joined ? 1 : 2);
        assert_int_equal(glpick_selection_count(fixture.selection), 1);
        fixture_clear();
    }
}

static void a_drag_outlasts_hiding_and_appending_but_not_a_new_mesh(void **state) {
    (void)state;
    const glpick_object object = ADD(GLPICK_QUADS, SEAM);
    glpick_drag *drag = grab_first_square(object, false);
    assert_ok(glpick_object_hide_faces(fixture.scene, object, (uint32_t[]){1}, 1, true));
    assert_ok(glpick_object_set_mesh(
        fixture.scene, object,
        MESH(GLPICK_QUADS, XYZ(RECT(10, 60, 40, 90, 10)), .flags = GLPICK_MESH_APPEND)));
    assert_ok(glpick_drag_move(drag, 22, 20, NULL, NULL));
    assert_near(x_of(object, 0), 12, 1e-9);
    assert_miss(
        PICK(20, 20, GLPICK_PICK_FACE, .filter = glpick_drag_filter, .filter_context = drag));
    assert_primitive(
        PICK(20, 70, GLPICK_PICK_FACE, .filter = glpick_drag_filter, .filter_context = drag), 0, 2);

    assert_ok(glpick_object_set_mesh(fixture.scene, object, MESH(GLPICK_QUADS, CUBE)));
    glpick_error error;
    assert_status(glpick_drag_move(drag, 30, 20, NULL, &error), GLPICK_ERROR_STALE);
    assert_mentions(error.message, "replaced");
    assert_status(glpick_drag_reset(drag, NULL), GLPICK_ERROR_STALE);
    assert_near(x_of(object, 0), -1, 0);
    glpick_drag_destroy(drag);
}

/* A program that finds its faces in its own way fills in only what a drag needs. */
static void a_hit_made_by_hand_can_be_dragged(void **state) {
    (void)state;
    const glpick_object object = ADD(GLPICK_QUADS, SEAM);
    glpick_hit hit = {GLPICK_SIZED(glpick_hit), .kind = GLPICK_KIND_QUAD, .object = object,
                      .primitive = 1};
    memcpy(hit.position, PICK(50, 20, GLPICK_PICK_FACE).position, sizeof hit.position);
    glpick_drag *drag = glpick_drag_create(fixture.scene, &fixture.view, &hit, 50, 20, NULL, NULL);
    assert_ok(glpick_drag_move(drag, 55, 20, NULL, NULL));
    glpick_drag_destroy(drag);
    assert_near(x_of(object, 6), 75, 1e-9);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        FIXTURE_TEST(a_rim_is_walked_in_order_and_fits_its_circle),
        FIXTURE_TEST(a_circle_is_fitted_to_uneven_points_and_says_how_far_off_they_are),
        FIXTURE_TEST(a_surface_ends_at_a_bend_of_exactly_the_crease_angle),
        FIXTURE_TEST(a_sliver_neither_splits_a_surface_nor_leads_over_a_crease),
        FIXTURE_TEST(a_hub_and_a_large_polygon_have_all_their_neighbours),
        FIXTURE_TEST(each_instance_has_its_own_angles_and_measures),
        FIXTURE_TEST(the_answers_follow_a_replaced_or_appended_mesh),
        FIXTURE_TEST(a_hit_gives_the_elements_that_it_has),
        FIXTURE_TEST(a_copy_stops_at_its_capacity_and_gives_the_true_count),
        FIXTURE_TEST(a_bad_call_on_a_selection_says_why_and_changes_nothing),
        FIXTURE_TEST(an_element_that_is_not_there_has_no_neighbours),
        FIXTURE_TEST(a_drag_keeps_a_seam_closed_only_if_asked),
        FIXTURE_TEST(a_drag_outlasts_hiding_and_appending_but_not_a_new_mesh),
        FIXTURE_TEST(a_hit_made_by_hand_can_be_dragged),
    };
    return RUN_WITHOUT_GL(tests);
}
