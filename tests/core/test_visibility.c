/* What hides, and what may answer. */
#include "fixture.h"

#include <math.h>
#include <stdlib.h>

#define FACE GLPICK_PICK_FACE
#define POINT GLPICK_PICK_POINT
#define LINE GLPICK_PICK_LINE

static void hidden_vertices_and_edges_are_not_picked(void **state) {
    (void)state;
    fixture.view = camera_p();
    ADD(GLPICK_QUADS, CUBE);
    assert_miss(PICK(58, 41, POINT, .radius_px = 3));
    assert_miss(PICK(58, 41, LINE, .radius_px = 3));
    assert_element(PICK(58, 41, GLPICK_PICK_AUTO, .radius_px = 3), GLPICK_KIND_QUAD, 0, 1, 2, 3);
    assert_vertex(PICK(58, 41, POINT), 3);
    assert_int_equal(PICK_ALL(58, 41, POINT, .radius_px = 3), 1);
    assert_vertex(fixture_listed(0), 7);
    assert_int_equal(SELECT(GLPICK_ELEMENT_VERTEX, EVERYWHERE), 4);
    assert_int_equal(SELECT(GLPICK_ELEMENT_EDGE, EVERYWHERE), 4);
    assert_int_equal(SELECT(GLPICK_ELEMENT_FACE, EVERYWHERE), 1);
    assert_int_equal(SELECT(GLPICK_ELEMENT_VERTEX, EVERYWHERE, .flags = GLPICK_THROUGH), 8);
}

static size_t floor_vertices_picked(double xyz[20][3]) {
    size_t count = 0;
    for (uint32_t v = 0; v < 20; v++) {
        const double x = 50 - 50 * xyz[v][0] / xyz[v][2], y = 50 + 50 * xyz[v][1] / xyz[v][2];
        const glpick_hit hit = PICK(x, y, POINT, .radius_px = 1);
        count += hit.kind && hit.object.index == 0;
    }
    return count;
}

static void grazing_vertices_are_visible_until_thinly_covered(void **state) {
    (void)state;
    double xyz[20][3];
    uint32_t quads[48], count = 0;
    for (uint32_t v = 0; v < 20; v++) {
        xyz[v][0] = v % 5 - 2.0;
        xyz[v][1] = -1;
        xyz[v][2] = -5.0 * (1 << v / 5);
        for (int i = 0; i < 4 && v < 15 && v % 5 < 4; i++)
            quads[count++] = v + (uint32_t[]){0, 1, 6, 5}[i];
    }
    fixture.view = camera_p();
    ADD(GLPICK_QUADS, .position_type = GLPICK_DOUBLE, .positions = xyz, .vertex_count = 20,
        .indices = quads, .index_count = count);
    assert_int_equal(SELECT(GLPICK_ELEMENT_VERTEX, EVERYWHERE), 20);
    assert_int_equal(floor_vertices_picked(xyz), 20);
    ADD(GLPICK_QUADS, XYZ(-3, -0.99, -4, 3, -0.99, -4, 3, -0.99, -41, -3, -0.99, -41));
    assert_int_equal(SELECT(GLPICK_ELEMENT_VERTEX, EVERYWHERE), 4);
    assert_int_equal(fixture_selected(0).object.index, 1);
    assert_int_equal(floor_vertices_picked(xyz), 0);
}

static void what_lies_in_a_tilted_face_within_float_rounding_is_visible(void **state) {
    (void)state;
    float xyz[44][3];
    for (int v = 0; v < 44; v++) {
        const double x = v < 4 ? (v < 2 ? -4 : 4) : (v - 24) * 0.113;
        const double y = v < 4 ? (v % 3 ? -4 : 4) : sin(v) * 2;
        xyz[v][0] = (float)x;
        xyz[v][1] = (float)y;
        xyz[v][2] = (float)(-7.3 + 0.71 * x - 0.37 * y);
    }
    fixture.view = camera_p();
    ADD(GLPICK_QUADS, .positions = xyz, .vertex_count = 4,
        .style = STYLE(.flags = GLPICK_UNPICKABLE));
    ADD(GLPICK_LINE_STRIP, .positions = xyz + 4, .vertex_count = 40);
    assert_int_equal(SELECT(GLPICK_ELEMENT_VERTEX, EVERYWHERE), 40);
    assert_int_equal(SELECT(GLPICK_ELEMENT_EDGE, EVERYWHERE), 39);
    for (int v = 4; v < 44; v++)
        assert_vertex(PICK(50 - 50 * xyz[v][0] / xyz[v][2], 50 + 50 * xyz[v][1] / xyz[v][2], POINT,
                           .radius_px = 1),
                      (uint32_t)v - 4);
}

static void a_partly_hidden_edge_is_measured_to_its_nearest_visible_point(void **state) {
    (void)state;
    ADD(GLPICK_LINES, XYZ(O_AT(0, 50.5, 20), O_AT(100, 50.5, 20)));
    ADD(GLPICK_QUADS, XYZ(RECT(30, 0, 70, 100, 10)), .style = STYLE(.flags = GLPICK_UNPICKABLE));
    const glpick_hit hit = PICK(34, 50, LINE);
    assert_edge(hit, 0, 1);
    assert_xyz(hit.position, 30, 49.5, -20, 1e-3);
    assert_near(hit.distance_px, 4.5, 1e-3);
    assert_miss(PICK(50, 50, LINE));
}

/* The line stays within float rounding of the quad's plane for its first tenth of a pixel. */
static void an_edge_that_dips_behind_a_face_from_its_corner_leaves_no_stub(void **state) {
    (void)state;
    ADD(GLPICK_QUADS, XYZ(RECT(10, 10, 90, 90, 10)));
    ADD(GLPICK_LINES, XYZ(O(10, 10), O_AT(60, 50, 10.001)));
    assert_miss(PICK(8, 8, GLPICK_PICK_PRIMITIVE));
}

/* The point lies between the pixel centres, so no ID leads to it. */
static void a_visible_point_is_found_beyond_hundreds_of_nearer_hidden_ones(void **state) {
    (void)state;
    fixture_add_grid(GLPICK_QUADS, 20, 46, 54);
    ADD(GLPICK_QUADS, XYZ(RECT(0, 0, 56, 100, 5)));
    ADD(GLPICK_POINTS, XYZ(O_AT(57, 50, 20)), .style = STYLE(.point_size_px = 0.5));
    assert_primitive(PICK(50, 50, POINT), 2, 0);
}

static void a_gap_narrower_than_a_pixel_shows_what_is_behind_it(void **state) {
    (void)state;
    ADD(GLPICK_POINTS, XYZ(O_AT(50.15, 50, 20), O_AT(50.25, 50, 20)));
    ADD(GLPICK_QUADS, XYZ(RECT(0, 0, 50.1, 100, 10), RECT(50.2, 0, 100, 100, 10)));
    assert_vertex(PICK(53, 50, POINT), 0);
    assert_primitive(PICK(53, 50, POINT), 0, 0);
}

static void a_cover_narrower_than_a_pixel_hides_what_is_behind_it(void **state) {
    (void)state;
    ADD(GLPICK_POINTS, XYZ(O_AT(50.15, 50, 20), O_AT(46, 50, 20)));
    ADD(GLPICK_QUADS, XYZ(RECT(50.1, 0, 50.2, 100, 10)));
    assert_vertex(PICK(50, 50, POINT), 1);
}

static void clipped_geometry_neither_answers_nor_hides(void **state) {
    (void)state;
    fixture.view = camera_p();
    ADD(GLPICK_QUADS, XYZ(SQUARE(1, -3), SQUARE(1, -5)));
    assert_primitive(PICK(50, 50, FACE), 0, 0);
    assert_ok(glpick_scene_set_clip_planes(fixture.scene, (double[]){0, 0, -1, -4}, 1));
    assert_primitive(PICK(50, 50, FACE), 0, 1);
    assert_vertex(PICK(60, 40, POINT), 7);
    assert_int_equal(PICK_ALL(50, 50, FACE), 1);
    assert_int_equal(SELECT(GLPICK_ELEMENT_FACE, EVERYWHERE, .flags = GLPICK_THROUGH), 1);
    assert_int_equal(fixture_selected(0).number, 1);
}

static void all_eight_clip_planes_cut(void **state) {
    (void)state;
    double planes[GLPICK_MAX_CLIP_PLANES][4] = {{0}};
    for (int i = 0; i < GLPICK_MAX_CLIP_PLANES; i++) {
        planes[i][0] = -cos(i * atan(1));
        planes[i][1] = -sin(i * atan(1));
        planes[i][3] = 30 - 50 * (planes[i][0] + planes[i][1]);
    }
    ADD(GLPICK_QUADS, XYZ(RECT(0, 0, 100, 100, 10)));
    assert_ok(glpick_scene_set_clip_planes(fixture.scene, planes[0], GLPICK_MAX_CLIP_PLANES));
    for (int i = 0; i < GLPICK_MAX_CLIP_PLANES; i++) {
        assert_primitive(PICK(50 - 28 * planes[i][0], 50 + 28 * planes[i][1], FACE), 0, 0);
        assert_miss(PICK(50 - 32 * planes[i][0], 50 + 32 * planes[i][1], FACE));
    }
}

static void nothing_outside_the_near_and_far_planes_answers_or_hides(void **state) {
    (void)state;
    fixture.view = camera_p();
    ADD(GLPICK_QUADS, XYZ(SQUARE(0.1, 3), SQUARE(0.1, -0.9), SQUARE(10, -101)));
    assert_miss(PICK(50, 50, GLPICK_PICK_AUTO, .radius_px = 20));
    assert_int_equal(SELECT(GLPICK_ELEMENT_VERTEX, EVERYWHERE, .flags = GLPICK_THROUGH), 0);
    ADD(GLPICK_POINTS, XYZ(0, 0, -50));
    assert_primitive(PICK(50, 50, GLPICK_PICK_AUTO), 1, 0);
}

static void add_with_material(const glpick_material_desc *desc, const glpick_mesh_desc *plain) {
    glpick_material *material;
    assert_ok(glpick_material_create(fixture.scene, desc, &material));
    glpick_mesh_desc mesh = *plain;
    mesh.materials = (glpick_material *[]){material, NULL};
    mesh.material_count = 2;
    fixture_add(&mesh);
    glpick_material_release(material);
}

#define MATERIAL(...) (&(glpick_material_desc){GLPICK_SIZED(glpick_material_desc), __VA_ARGS__})

/* Behind a cut-out, an edge's first visible point is found in steps. */
static void of_two_partly_hidden_edges_in_one_place_the_first_drawn_wins(void **state) {
    (void)state;
    ADD(GLPICK_LINES, XYZ(O(10, 20), O(90, 80), O(90, 80), O(10, 20)));
    add_with_material(MATERIAL(.alpha = (uint8_t[]){0, 255, 0}, .width = 3, .height = 1),
                      MESH(GLPICK_QUADS, XYZ(RECT(30.3, 0, 70.9, 100, 5)),
                           .uvs = (float[]){0, 0, 0, 1, 1, 1, 1, 0},
                           .style = STYLE(.flags = GLPICK_UNPICKABLE)));
    for (int y = 44; y < 56; y++)
        for (int x = 45; x < 56; x++)
            assert_primitive(PICK(x, y, LINE, .radius_px = 20), 0, 0);
}

static void holes_neither_answer_nor_hide(void **state) {
    (void)state;
    const uint8_t rgba[] = {255, 255, 255, 127, 0, 0, 0, 128};
    add_with_material(MATERIAL(.alpha = rgba + 3, .alpha_stride = 4, .width = 2, .height = 1),
                      MESH(GLPICK_QUADS, XYZ(RECT(0, 0, 100, 50, 10), RECT(0, 50, 100, 100, 10)),
                           .uvs = (float[]){0, 0, 0, 1, 1, 1, 1, 0, 0, 0, 0, 1, 1, 1, 1, 0},
                           .face_materials = (uint32_t[]){0, 1}));
    ADD(GLPICK_QUADS, XYZ(RECT(20, 20, 80, 80, 20)));
    assert_primitive(PICK(25, 30, FACE), 1, 0);
    assert_primitive(PICK(75, 30, FACE), 0, 0);
    assert_primitive(PICK(25, 70, FACE), 0, 1);
    assert_primitive(PICK(20, 20, POINT), 1, 0);
    assert_miss(PICK(80, 20, POINT));
    assert_int_equal(PICK_ALL(25, 30, FACE), 1);
}

static void translucent_faces_pick_unless_passed(void **state) {
    (void)state;
    add_with_material(MATERIAL(.flags = GLPICK_MATERIAL_BLENDED),
                      MESH(GLPICK_QUADS, XYZ(RECT(5, 5, 95, 95, 10))));
    ADD(GLPICK_QUADS, XYZ(RECT(20, 20, 80, 80, 20)));
    assert_primitive(PICK(50, 50, FACE), 0, 0);
    assert_miss(PICK(20, 20, POINT));
    assert_primitive(PICK(50, 50, FACE, .flags = GLPICK_PASS_BLENDED), 1, 0);
    assert_primitive(PICK(20, 20, POINT, .flags = GLPICK_PASS_BLENDED), 1, 0);
    assert_miss(PICK(5, 5, GLPICK_PICK_AUTO, .flags = GLPICK_PASS_BLENDED));
    assert_int_equal(SELECT(GLPICK_ELEMENT_OBJECT, EVERYWHERE, .flags = GLPICK_PASS_BLENDED), 1);
    assert_int_equal(fixture_selected(0).object.index, 1);
}

static void culled_faces_and_their_parts_neither_answer_nor_hide(void **state) {
    (void)state;
    fixture.view = camera_p();
    ADD(GLPICK_QUADS, CUBE, .style = STYLE(.cull = GLPICK_CULL_FRONT));
    assert_primitive(PICK(50, 50, FACE), 0, 1);
    assert_vertex(PICK(58, 41, POINT, .radius_px = 3), 7);
    fixture_clear();
    ADD(GLPICK_QUADS, XYZ(SQUARE(1, -4)), .style = STYLE(.cull = GLPICK_CULL_FRONT));
    assert_miss(PICK(62, 37, GLPICK_PICK_AUTO));
}

static void an_unpickable_object_hides_and_a_hidden_one_does_not(void **state) {
    (void)state;
    const glpick_object cover = ADD(GLPICK_QUADS, XYZ(RECT(10, 10, 90, 90, 10)));
    ADD(GLPICK_QUADS, XYZ(RECT(12, 12, 88, 88, 20)));
    assert_primitive(PICK(50, 50, FACE), 0, 0);
    assert_ok(glpick_object_set_flags(fixture.scene, cover, GLPICK_UNPICKABLE, true));
    assert_miss(PICK(50, 50, FACE));
    assert_miss(PICK(12, 12, GLPICK_PICK_AUTO));
    assert_int_equal(PICK_ALL(50, 50, FACE), 1);
    assert_int_equal(SELECT(GLPICK_ELEMENT_FACE, EVERYWHERE), 0);
    assert_ok(glpick_object_set_flags(fixture.scene, cover, GLPICK_HIDDEN, true));
    assert_primitive(PICK(50, 50, FACE), 1, 0);
    assert_primitive(PICK(10, 10, POINT), 1, 0);
}

static void objects_on_other_layers_neither_answer_nor_hide(void **state) {
    (void)state;
    const uint64_t top = UINT64_C(1) << 63;
    ADD(GLPICK_QUADS, XYZ(RECT(10, 10, 90, 90, 10)));
    ADD(GLPICK_QUADS, XYZ(RECT(12, 12, 88, 88, 20)), .style = STYLE(.layers = top | 2));
    assert_primitive(PICK(50, 50, FACE), 0, 0);
    assert_primitive(PICK(50, 50, FACE, .layers = top), 1, 0);
    assert_primitive(PICK(50, 50, FACE, .layers = 3), 0, 0);
    assert_miss(PICK(50, 50, FACE, .layers = 4));
    assert_primitive(PICK(10, 10, POINT, .layers = 2), 1, 0);
    assert_int_equal(PICK_ALL(50, 50, FACE, .layers = 1), 1);
    assert_int_equal(SELECT(GLPICK_ELEMENT_FACE, EVERYWHERE, .layers = top), 1);
    assert_int_equal(fixture_selected(0).object.index, 1);
}

static bool is_not_object(void *context, const glpick_hit *candidate) {
    return candidate->object.index != *(const uint32_t *)context;
}

static bool is_right_of_30(void *context, const glpick_hit *candidate) {
    (void)context;
    return candidate->position[0] > 30;
}

static void what_a_filter_refuses_still_hides(void **state) {
    (void)state;
    ADD(GLPICK_QUADS, XYZ(RECT(0, 0, 50, 100, 10)));
    ADD(GLPICK_QUADS, XYZ(RECT(45, 20, 80, 80, 20)));
#define NOT_THE_COVER .filter = is_not_object, .filter_context = &(uint32_t){0}
    assert_primitive(PICK(47, 50, FACE), 0, 0);
    assert_miss(PICK(47, 50, FACE, NOT_THE_COVER));
    assert_primitive(PICK(47, 50, FACE, .radius_px = 4, NOT_THE_COVER), 1, 0);
    assert_miss(PICK(45, 20, POINT, NOT_THE_COVER));
    assert_near(PICK(47, 20, LINE, NOT_THE_COVER).position[0], 50, 1e-3);
    assert_int_equal(PICK_ALL(47, 50, FACE, NOT_THE_COVER), 1);
    assert_int_equal(SELECT(GLPICK_ELEMENT_VERTEX, EVERYWHERE, NOT_THE_COVER), 2);
}

static void a_filter_passes_the_pick_to_the_next_nearest(void **state) {
    (void)state;
    ADD(GLPICK_POINTS, XYZ(O(28, 50), O(33, 50), O(35, 50)));
    assert_vertex(PICK(28, 50, POINT), 0);
    assert_vertex(PICK(28, 50, POINT, .filter = is_right_of_30), 1);
}

static void surface_tolerance_shows_a_curve_just_under_a_surface(void **state) {
    (void)state;
    const glpick_object objects[] = {
        ADD(GLPICK_QUADS, XYZ(RECT(0, 0, 100, 100, 10))),
        ADD(GLPICK_LINES, XYZ(O_AT(30, 50, 10.1), O_AT(70, 50, 10.1)))};
    for (int i = 0; i < 2; i++) {
        assert_miss(PICK(50, 50, LINE));
        assert_ok(
            glpick_object_set_style(fixture.scene, objects[i], STYLE(.surface_tolerance = 0.11)));
        assert_primitive(PICK(50, 50, GLPICK_PICK_PRIMITIVE), 1, 0);
        assert_primitive(PICK(30, 50, POINT), 1, 0);
        assert_int_equal(SELECT(GLPICK_ELEMENT_EDGE, BOX(20, 20, 80, 80)), 1);
        assert_ok(
            glpick_object_set_style(fixture.scene, objects[i], STYLE(.surface_tolerance = 0.09)));
    }
}

/* The point is 0.004 under the slope. Its step allows 0.0075 at full size, and less when shrunk. */
static void a_stated_precision_follows_the_transform_and_the_instances(void **state) {
    (void)state;
    ADD(GLPICK_QUADS, XYZ(O_AT(0, 0, 10), O_AT(0, 100, 10), O_AT(100, 100, 60), O_AT(100, 0, 60)));
    const double small[] = {0.1, 0, 0, 0, 0, 0.1, 0, 0, 0, 0, 0.1, 0, O_AT(50, 50, 35.004), 1},
                 full[] = {TRANSLATION(50, 50, -35.004)};
    const glpick_object point =
        ADD(GLPICK_POINTS, XYZ(0, 0, 0), .position_step = 0.01, .transform = small);
    assert_miss(PICK(50, 50, POINT));
    assert_ok(glpick_object_set_transform(fixture.scene, point, full));
    assert_primitive(PICK(50, 50, POINT), 1, 0);
    assert_ok(glpick_object_set_transform(fixture.scene, point, NULL));
    assert_ok(glpick_object_set_instances(fixture.scene, point, small, 1));
    assert_int_equal(SELECT(GLPICK_ELEMENT_VERTEX, BOX(40, 40, 60, 60)), 0);
    assert_ok(glpick_object_set_instance(fixture.scene, point, 0, full));
    assert_int_equal(SELECT(GLPICK_ELEMENT_VERTEX, BOX(40, 40, 60, 60)), 1);
}

static void points_hide_as_discs_only_when_asked(void **state) {
    (void)state;
    const glpick_object scan =
        ADD(GLPICK_POINTS, XYZ(O_AT(50.5, 50.5, 10), O_AT(53.5, 50.5, 50), O_AT(54.5, 54.5, 50)),
            .style = STYLE(.point_size_px = 10));
    assert_vertex(PICK(53, 50, POINT), 1);
    assert_int_equal(SELECT(GLPICK_ELEMENT_VERTEX, EVERYWHERE), 3);
    assert_ok(glpick_object_set_flags(fixture.scene, scan, GLPICK_POINTS_OCCLUDE, true));
    assert_vertex(PICK(53, 50, POINT), 0);
    assert_vertex(PICK(53, 50, GLPICK_PICK_PRIMITIVE), 0);
    assert_vertex(PICK(54, 54, POINT), 2); /* in the disc's square, but not in the disc */
    assert_int_equal(SELECT(GLPICK_ELEMENT_VERTEX, EVERYWHERE), 2);
    assert_int_equal(PICK_ALL(53, 50, POINT), 3);

    ADD(GLPICK_LINES, XYZ(O_AT(0, 50.5, 30), O_AT(100, 50.5, 30)));
    assert_near(PICK(49, 50, LINE).position[0], 45.5, 0.1);
    ADD(GLPICK_QUADS, XYZ(RECT(0, 0, 100, 100, 40)));
    assert_miss(PICK(48, 48, FACE));
    assert_primitive(PICK(46, 46, FACE), 2, 0);
}

static void lines_and_points_hide_nothing(void **state) {
    (void)state;
    ADD(GLPICK_LINES, XYZ(O(0, 50.5), O(100, 50.5)), .style = STYLE(.line_width_px = 9));
    ADD(GLPICK_POINTS, XYZ(O_AT(50.5, 50.5, 20)));
    ADD(GLPICK_QUADS, XYZ(RECT(0, 0, 100, 100, 30)));
    assert_primitive(PICK(50, 50, POINT), 1, 0);
    assert_primitive(PICK(50, 50, FACE), 2, 0);
    assert_primitive(PICK(20, 56, GLPICK_PICK_PRIMITIVE), 0, 0);
}

/* Four strips: flat, flat, sloping by 45 degrees, and flat. */
static void crease_keeps_sharp_edges_boundaries_and_lines(void **state) {
    (void)state;
#define RUNG(x, depth) O_AT(x, 10, depth), O_AT(x, 70, depth)
    const glpick_object roof = ADD(GLPICK_QUAD_STRIP, XYZ(RUNG(10, 10), RUNG(30, 10), RUNG(50, 10),
                                                          RUNG(70, 30), RUNG(90, 30)));
    ADD(GLPICK_LINES, XYZ(O(10, 90), O(90, 90)));
    assert_edge(PICK(30, 40, LINE), 2, 3);
    assert_miss(PICK(30, 40, LINE, .crease_degrees = 1));
    assert_edge(PICK(50, 40, LINE, .crease_degrees = 44), 4, 5);
    assert_miss(PICK(50, 40, LINE, .crease_degrees = 46));
    assert_edge(PICK(10, 40, LINE, .crease_degrees = 179), 0, 1);
    assert_primitive(PICK(50, 90, LINE, .crease_degrees = 179), 1, 0);
    assert_int_equal(PICK_ALL(30, 40, LINE, .crease_degrees = 1), 0);
    assert_int_equal(SELECT(GLPICK_ELEMENT_EDGE, BOX(0, 30, 100, 50), .crease_degrees = 44), 4);
    /* The angle is the one in the world. */
    assert_ok(glpick_object_set_transform(fixture.scene, roof, (double[]){SCALING(1, 1, 2)}));
    assert_edge(PICK(50, 40, LINE, .crease_degrees = 63), 4, 5);
}

static void a_flat_edge_is_no_crease_when_its_faces_are_wound_opposite_ways(void **state) {
    (void)state;
    ADD(GLPICK_TRIANGLES, XYZ(O(50, 10), O(50, 90), O(10, 50), O(90, 50)),
        INDICES(0, 1, 2, 0, 1, 3));
    assert_edge(PICK(50, 50, LINE), 0, 1);
    assert_miss(PICK(50, 50, LINE, .crease_degrees = 30));
}

/* A square of two triangles, many times over. Copies start at any corner, run either way, and may
 * have vertices of their own. */
static glpick_object add_stacked_square(uint32_t copies, bool split) {
    static const double square[4][3] = {{O(10, 10)}, {O(10, 90)}, {O(90, 90)}, {O(90, 10)}};
    const uint32_t count = 6 * copies;
    double(*xyz)[3] = test_allocate(count, sizeof *xyz);
    uint32_t *indices = test_allocate(count, sizeof *indices);
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t copy = i / 6, corner = (copy / 2 + (copy % 2 + 1) * i) % 3;
        indices[i] = corner ? corner + i / 3 % 2 : 0;
        for (int axis = 0; axis < 3; axis++)
            xyz[i][axis] = square[split ? indices[i] : i % 4][axis];
    }
    const glpick_object object = ADD(
        GLPICK_TRIANGLES, .position_type = GLPICK_DOUBLE, .positions = xyz, .vertex_count = count,
        .indices = split ? NULL : indices, .index_count = split ? 0 : count);
    free(xyz);
    free(indices);
    return object;
}

static void a_face_and_its_copies_are_one_face_for_creases(void **state) {
    (void)state;
    for (uint32_t copies = 2; copies < 1000; copies *= 13)
        for (int split = 0; split < 2; split++) {
            fixture_clear();
            add_stacked_square(copies, split);
            assert_miss(PICK(50, 50, LINE, .crease_degrees = 30));
            assert_edge(PICK(10, 50, LINE, .crease_degrees = 30), 0, 1);
            assert_int_equal(SELECT(GLPICK_ELEMENT_EDGE, EVERYWHERE, .crease_degrees = 30),
                             split ? 4 * copies : 4);
        }
}

static void a_crease_of_stacked_faces_follows_a_moved_vertex(void **state) {
    (void)state;
    const glpick_object stack = add_stacked_square(400, true);
    assert_miss(PICK(50, 50, LINE, .crease_degrees = 30));
    assert_ok(glpick_object_move_vertices(
        fixture.scene, stack,
        &(glpick_move_desc){GLPICK_SIZED(glpick_move_desc), .position_type = GLPICK_DOUBLE,
                            .positions = (double[]){O_AT(10, 90, 90)},
                            .vertices = &(uint32_t){6 * 300 + 1}, .count = 1}));
    assert_int_equal(PICK(50, 50, LINE, .crease_degrees = 30).kind, GLPICK_KIND_LINE);
}

/* The pages of a book. Two that lie together bend by 180 degrees, and only one pair is within 0.02.
 */
static void one_face_among_hundreds_at_an_edge_makes_it_a_crease(void **state) {
    (void)state;
    enum { PAGES = 600 };
    static double xyz[PAGES + 2][3] = {{O_AT(50, 10, 50)}, {O_AT(50, 90, 50)}};
    static uint32_t indices[PAGES][3];
    for (uint32_t i = 0; i < PAGES; i++) {
        const double angle = acos(-1) / 180 * (i == PAGES / 2 ? 0.01 : 20.0 * i / PAGES);
        xyz[i + 2][0] = 50 + 30 * cos(angle);
        xyz[i + 2][1] = 50;
        xyz[i + 2][2] = -50 - 30 * sin(angle);
        indices[i][1] = 1;
        indices[i][2] = i + 2;
    }
    ADD(GLPICK_TRIANGLES, .position_type = GLPICK_DOUBLE, .positions = xyz,
        .vertex_count = PAGES + 2, .indices = indices, .index_count = 3 * PAGES);
    assert_edge(PICK(48, 50, LINE, .crease_degrees = 179.985), 0, 1);
    assert_miss(PICK(48, 50, LINE, .crease_degrees = 179.995));
}

static void a_right_angle_that_was_rounded_passes_a_limit_of_ninety_degrees(void **state) {
    (void)state;
    for (int i = 0; i < 8; i++) {
        const double angle = 0.3 + 0.1 * i, x = round(3e3 * cos(angle)) / 100,
                     y = round(3e3 * sin(angle)) / 100;
        const double x2 = round(2e3 * sin(angle)) / 100, y2 = round(2e3 * cos(angle)) / 100;
        fixture_clear();
        ADD(GLPICK_TRIANGLES,
            XYZ(O(50, 10), O(50, 90), O_AT(50 + x, 50, 10 + y), O_AT(50 - x2, 50, 10 + y2)),
            INDICES(0, 1, 2, 1, 0, 3), .position_step = 0.01);
        assert_edge(PICK(50, 50, LINE, .radius_px = 1, .crease_degrees = 90), 0, 1);
        assert_miss(PICK(50, 50, LINE, .radius_px = 1, .crease_degrees = 90.2));
    }
}

static void a_vertex_names_a_visible_primitive(void **state) {
    (void)state;
    ADD(GLPICK_TRIANGLES, XYZ(O(50, 50), O_AT(45, 70, 20), O_AT(55, 70, 20), O(20, 90), O(80, 90)),
        INDICES(0, 1, 2, 0, 3, 4));
    assert_vertex(PICK(50, 48, POINT), 0);
    assert_primitive(PICK(50, 48, POINT), 0, 1);
    assert_int_equal(PICK_ALL(50, 48, POINT), 1);
    assert_primitive(fixture_listed(0), 0, 1);
}

static void an_edge_is_listed_where_it_leaves_a_hole(void **state) {
    (void)state;
    add_with_material(MATERIAL(.alpha = (uint8_t[]){0, 255}, .width = 2, .height = 1),
                      MESH(GLPICK_QUADS, XYZ(RECT(10, 20.5, 90, 80, 10)),
                           .uvs = (float[]){0.1f, 0.5f, 0.1f, 0.5f, 0.9f, 0.5f, 0.9f, 0.5f}));
    assert_near(PICK(45, 20, LINE).position[0], 50, 1e-3);
    assert_int_equal(PICK_ALL(45, 20, LINE), 1);
    assert_edge(fixture_listed(0), 0, 3);
    assert_near(fixture_listed(0).position[0], 50, 1e-3);
    assert_int_equal(PICK_ALL(30, 20, LINE), 0);
    assert_int_equal(PICK_ALL(10, 20, GLPICK_PICK_AUTO), 0);
}

static void
a_nearer_neighbour_hides_a_point_unless_a_farther_one_continues_the_slope(void **state) {
    (void)state;
    for (size_t count = 2; count <= 3; count++) {
        fixture_clear();
        ADD(GLPICK_POINTS, XYZ(O_AT(50.5, 50.5, 12), O_AT(52.5, 50.5, 10), O_AT(48.5, 50.5, 14)),
            .count = count,
            .style = STYLE(.point_size_px = 6,
                           .flags = GLPICK_POINTS_OCCLUDE | GLPICK_POINTS_ON_SURFACES));
        assert_vertex(PICK(50, 50, POINT), count == 2 ? 1 : 0);
    }
}

/* A slope of points one pixel apart, and a smaller wall of them far behind it. */
static void a_scanned_slope_hides_the_far_wall_but_not_itself(void **state) {
    (void)state;
    enum { SLOPE = 41 * 41, WALL = 20 * 20 };
    static double xyz[SLOPE + WALL][3];
    double(*next)[3] = xyz;
    for (int wall = 0; wall < 2; wall++)
        for (int row = 0; row < (wall ? 20 : 41); row++)
            for (int column = 0; column < (wall ? 20 : 41); column++, next++) {
                (*next)[0] = column + (wall ? 40.8 : 30.5);
                (*next)[1] = 100 - row - (wall ? 40.8 : 30.5);
                (*next)[2] = wall ? -95 : -5 - 0.7 * column - 0.4 * row;
            }
    const glpick_object scan =
        ADD(GLPICK_POINTS, .position_type = GLPICK_DOUBLE, .positions = xyz,
            .vertex_count = SLOPE + WALL,
            .style = STYLE(.flags = GLPICK_POINTS_OCCLUDE, .point_size_px = 4));
    assert_int_equal(SELECT(GLPICK_ELEMENT_VERTEX, BOX(35, 35, 65, 65)), 0);
    assert_ok(glpick_object_set_flags(fixture.scene, scan, GLPICK_POINTS_ON_SURFACES, true));
    assert_int_equal(SELECT(GLPICK_ELEMENT_VERTEX, BOX(35, 35, 65, 65)), 30 * 30);
    assert_true(fixture_selected(30 * 30 - 1).number < SLOPE);
    for (uint32_t i = 5; i < 35; i++) {
        assert_vertex(PICK(30 + i, 30 + i, POINT), 42 * i);
        assert_vertex(
            PICK(30.8 + i, 30.8 + i, POINT, .engine = GLPICK_ENGINE_RAY, .flags = GLPICK_SUBPIXEL),
            42 * i);
    }
}

int main(int argc, char **argv) {
    (void)argv;
    const struct CMUnitTest tests[] = {
        FIXTURE_TEST(hidden_vertices_and_edges_are_not_picked),
        FIXTURE_TEST(grazing_vertices_are_visible_until_thinly_covered),
        FIXTURE_TEST(what_lies_in_a_tilted_face_within_float_rounding_is_visible),
        FIXTURE_TEST(a_partly_hidden_edge_is_measured_to_its_nearest_visible_point),
        FIXTURE_TEST(of_two_partly_hidden_edges_in_one_place_the_first_drawn_wins),
        FIXTURE_TEST(an_edge_that_dips_behind_a_face_from_its_corner_leaves_no_stub),
        FIXTURE_TEST(a_visible_point_is_found_beyond_hundreds_of_nearer_hidden_ones),
        FIXTURE_TEST(a_gap_narrower_than_a_pixel_shows_what_is_behind_it),
        FIXTURE_TEST(a_cover_narrower_than_a_pixel_hides_what_is_behind_it),
        FIXTURE_TEST(clipped_geometry_neither_answers_nor_hides),
        FIXTURE_TEST(all_eight_clip_planes_cut),
        FIXTURE_TEST(nothing_outside_the_near_and_far_planes_answers_or_hides),
        FIXTURE_TEST(holes_neither_answer_nor_hide),
        FIXTURE_TEST(translucent_faces_pick_unless_passed),
        FIXTURE_TEST(culled_faces_and_their_parts_neither_answer_nor_hide),
        FIXTURE_TEST(an_unpickable_object_hides_and_a_hidden_one_does_not),
        FIXTURE_TEST(objects_on_other_layers_neither_answer_nor_hide),
        FIXTURE_TEST(what_a_filter_refuses_still_hides),
        FIXTURE_TEST(a_filter_passes_the_pick_to_the_next_nearest),
        FIXTURE_TEST(surface_tolerance_shows_a_curve_just_under_a_surface),
        FIXTURE_TEST(a_stated_precision_follows_the_transform_and_the_instances),
        FIXTURE_TEST(points_hide_as_discs_only_when_asked),
        FIXTURE_TEST(lines_and_points_hide_nothing),
        FIXTURE_TEST(crease_keeps_sharp_edges_boundaries_and_lines),
        FIXTURE_TEST(a_flat_edge_is_no_crease_when_its_faces_are_wound_opposite_ways),
        FIXTURE_TEST(a_face_and_its_copies_are_one_face_for_creases),
        FIXTURE_TEST(a_crease_of_stacked_faces_follows_a_moved_vertex),
        FIXTURE_TEST(one_face_among_hundreds_at_an_edge_makes_it_a_crease),
        FIXTURE_TEST(a_right_angle_that_was_rounded_passes_a_limit_of_ninety_degrees),
        FIXTURE_TEST(a_vertex_names_a_visible_primitive),
        FIXTURE_TEST(an_edge_is_listed_where_it_leaves_a_hole),
        FIXTURE_TEST(a_nearer_neighbour_hides_a_point_unless_a_farther_one_continues_the_slope),
        FIXTURE_TEST(a_scanned_slope_hides_the_far_wall_but_not_itself),
    };
    return RUN_ON_EITHER_ENGINE(tests, argc);
}
